/* The short way through a block on which a node does nothing. */
#ifndef GROUND_UNTOUCHED_H
#define GROUND_UNTOUCHED_H

#include <orograph/plugin.h>

/* Copies the first input to the first output, and fills the other outputs with 0. */
static inline void leave_ground(const oro_block *b, int32_t outputs)
{
    for (int32_t port = 1; port < outputs; port++)
        oro_view_fill(b->out[port], b->rect, 0);
    for (int32_t y = 0; y < b->rect.height; y++) {
        const float *ground = oro_view_row(b->in, 0, y);
        float *restrict height = oro_view_row(b->out, 0, y);
        /* Adding turns -0 into 0, as it does in any other block. */
        for (int32_t x = 0; x < b->rect.width; x++)
            height[x] = ground[x] + 0;
    }
}

#endif
