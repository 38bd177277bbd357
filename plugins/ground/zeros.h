#ifndef GROUND_ZEROS_H
#define GROUND_ZEROS_H

#include <orograph/plugin.h>
#include <string.h>

/* In scratch memory. */
static inline float *zeros(oro_node *node, int32_t count)
{
    return memset(oro_scratch(node, count, sizeof(float)), 0, (size_t)count * sizeof(float));
}

#endif
