/* What `snow` and `dunes` share: each lays a blanket on its first input. */
#ifndef GROUND_BLANKET_H
#define GROUND_BLANKET_H

#include <orograph/plugin.h>

enum { HEIGHT, DEPTH, COVER };

/* Fills a block on which nothing lies. */
static inline void leave_bare(const oro_block *b)
{
    oro_view_fill(b->out[DEPTH], b->rect, 0);
    oro_view_fill(b->out[COVER], b->rect, 0);
    for (int32_t y = 0; y < b->rect.height; y++) {
        const float *ground = oro_view_row(b->in, 0, y);
        float *restrict height = oro_view_row(&b->out[HEIGHT], 0, y);
        /* Adding turns -0 into 0, as it does in any other block. */
        for (int32_t x = 0; x < b->rect.width; x++)
            height[x] = ground[x] + 0;
    }
}

#endif
