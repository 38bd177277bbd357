/* The samples of a block that lie in some part of the world. */
#ifndef SKETCH_WITHIN_H
#define SKETCH_WITHIN_H

#include "common/window.h"

/* The part of `rect` that lies in `area`. It may have no width or no height. */
static inline oro_rect rect_within(const oro_grid *grid, oro_rect rect, box area)
{
    const window w = window_of(grid, rect, area);
    return (oro_rect){rect.x + w.left, rect.y + w.top, w.right - w.left, w.bottom - w.top};
}

#endif
