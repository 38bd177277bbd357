#include "crossings.h"
#include "within.h"
#include <orograph/kit/segment.h>
#include <orograph/kit/stop.h>

/* In meters. Places or heights that are nearer than this are the same. */
#define HAIR 1e-3

/* Lines that cross at a small angle stay close for longer, and give way further, up to this sine.
 */
#define LEAST_SINE 0.25

static bool is_open_line(const linework *work, const line_segment *s)
{
    return !work->lines[s->line].inner_side && !same_place(s->from, s->to);
}

static void add_crossing(oro_node *node, crossing_list *list, const line_segment *a,
                         const line_segment *b, oro_point at, double falloff)
{
    const double t = segment_nearest(b->from, b->to, at);
    const oro_point other = segment_point(b->from, b->to, t);
    const double radii =
        oro_max(a->from_radius, a->to_radius) + oro_max(b->from_radius, b->to_radius);
    if (plan_distance(at, other) > radii + HAIR || fabs(at.z - other.z) < HAIR)
        return;
    const double sine = fabs(
        side_of((oro_point){0, 0, 0}, plan_heading(a->from, a->to), plan_heading(b->from, b->to)));
    ARRAY_PUSH(node, &list->all,
               (crossing){at.x, at.y, (falloff + radii) / oro_max(sine, LEAST_SINE)});
}

/* Where `a` goes through the middle of `b`, or its line ends on `b`. Each crossing is thus found
 * from both lines, so their order does not count. */
static void cross(oro_node *node, crossing_list *list, const linework *work, const line_segment *a,
                  const line_segment *b, double falloff)
{
    const double before = side_of(b->from, b->to, a->from), after = side_of(b->from, b->to, a->to);
    if (before != after && before * after <= 0)
        add_crossing(node, list, a, b, segment_point(a->from, a->to, before / (before - after)),
                     falloff);
    if (a == &work->segments[work->lines[a->line].first])
        add_crossing(node, list, a, b, a->from, falloff);
    if (a == &work->segments[work->lines[a->line].end - 1])
        add_crossing(node, list, a, b, a->to, falloff);
}

static box box_of_crossing(crossing c)
{
    const oro_point at = {c.x, c.y, 0};
    return box_around(at, at, c.reach);
}

crossing_list find_crossings(oro_node *node, const linework *work, double falloff)
{
    crossing_list list = {0};
    for (int64_t i = 0; work->line_count > 1 && i < work->segment_count; i++) {
        const line_segment *a = &work->segments[i];
        if (!is_open_line(work, a))
            continue;
        const uint64_t mark = oro_scratch_mark(node);
        const bucket_hits near =
            buckets_find(node, &work->index, box_grown(work->index.boxes[i], HAIR));
        for (int64_t k = 0; k < near.count; k++) {
            const line_segment *b = &work->segments[near.items[k]];
            if (b->line != a->line && is_open_line(work, b))
                cross(node, &list, work, a, b, falloff);
        }
        oro_scratch_rewind(node, mark);
        heed_stop(node);
    }
    box *boxes = oro_alloc(node, list.all.count, sizeof *boxes);
    for (int64_t i = 0; i < list.all.count; i++)
        boxes[i] = box_of_crossing(list.all.items[i]);
    list.index = buckets_build(node, boxes, list.all.count);
    return list;
}

static bucket_hits crossings_in(oro_node *node, const crossing_list *crossings, box area)
{
    return crossings->all.count ? buckets_find(node, &crossings->index, area) : (bucket_hits){0};
}

const double *give_way(oro_node *node, const crossing_list *crossings, const pull_map *samples)
{
    const oro_rect rect = samples->rect;
    const bucket_hits near = crossings_in(node, crossings, box_of_rect(samples->grid, rect));
    if (!near.count)
        return NULL;
    double *give = oro_scratch(node, (int64_t)rect.width * rect.height, sizeof *give);
    memset(give, 0, (size_t)rect.width * (size_t)rect.height * sizeof *give);
    for (int64_t k = 0; k < near.count; k++) {
        const crossing c = crossings->all.items[near.items[k]];
        const window w = window_of(samples->grid, rect, box_of_crossing(c));
        const double per_square = 1 / (c.reach * c.reach);
        for (int64_t y = w.top; y < w.bottom; y++) {
            const double south = oro_grid_y(samples->grid, rect.y + y) - c.y;
            double *restrict row = give + y * rect.width;
            for (int32_t x = w.left; x < w.right; x++) {
                const double east = samples->x[x] - c.x;
                const double left = oro_max(1 - (east * east + south * south) * per_square, 0);
                row[x] = oro_max(row[x], left * left * left);
            }
        }
        heed_stop(node);
    }
    return give;
}

void describe_crossings(oro_node *node, const crossing_list *crossings, box area, oro_key *key)
{
    const bucket_hits near = crossings_in(node, crossings, area);
    for (int64_t k = 0; k < near.count; k++)
        oro_key_add(node, key, &crossings->all.items[near.items[k]], sizeof(crossing));
}
