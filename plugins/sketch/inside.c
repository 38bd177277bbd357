/* Which of distance's samples lie on or inside an outline. */
#include "distance.h"

/* Whether a sample at no distance lies on an outline, and not on an open path. */
static bool is_on_outline(const distance *d, oro_node *node, oro_point place)
{
    const uint64_t mark = oro_scratch_mark(node);
    const bucket_hits hits =
        buckets_find(node, &d->work.index, box_around(place, place, ON_THE_LINE));
    bool found = false;
    for (int64_t i = 0; i < hits.count; i++)
        found |= d->work.lines[d->work.segments[hits.items[i]].line].inner_side &&
                 (float)squared_distance_from(d->rulers[hits.items[i]], place.x, place.y) <=
                     ON_THE_LINE * ON_THE_LINE;
    oro_scratch_rewind(node, mark);
    return found;
}

void mark_inside(const distance *d, const oro_block *block)
{
    oro_node *node = block->node;
    const oro_rect rect = block->rect;
    const int64_t area = (int64_t)rect.width * rect.height;
    int32_t *steps =
        memset(oro_scratch(node, area, sizeof *steps), 0, (size_t)area * sizeof *steps);
    box to_the_west = box_grown(box_of_rect(&node->grid, rect), node->grid.spacing);
    to_the_west.west = oro_min(to_the_west.west, d->work.index.bounds.west);
    const bucket_hits hits = buckets_find(node, &d->work.index, to_the_west);
    for (int64_t i = 0; i < hits.count; i++)
        linework_cross_rows(&d->work, hits.items[i], &node->grid, rect, steps);

    for (int32_t y = 0; y < rect.height; y++, steps += rect.width) {
        float *meters = oro_view_row(&block->out[OUT_DISTANCE], 0, y);
        float *inside = oro_view_row(&block->out[OUT_INSIDE], 0, y);
        for (int32_t x = 0, winding = 0; x < rect.width; x++) {
            winding += steps[x];
            const bool is_inside =
                winding || (meters[x] == 0 &&
                            is_on_outline(d, node,
                                          (oro_point){oro_grid_x(&node->grid, rect.x + x),
                                                      oro_grid_y(&node->grid, rect.y + y), 0}));
            inside[x] = is_inside;
            meters[x] = is_inside ? 0 - meters[x] : meters[x];
        }
    }
}
