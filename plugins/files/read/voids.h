/* Fills the holes in a survey. */
#ifndef FILES_VOIDS_H
#define FILES_VOIDS_H

#include <orograph/plugin.h>

/* Stretches a membrane over the samples whose `is_void` is 1. Each hole stays within the heights
 * on its own rim. At least one sample must be known. */
void fill_voids(oro_node *node, float *samples, const uint8_t *is_void, int64_t width,
                int64_t height);

#endif
