#include "crossings.h"
#include "within.h"
#include <orograph/kit/segment.h>
#include <orograph/kit/stop.h>

/* Lines that cross at a small angle stay close for longer, and give way further, up to this sine.
 */
#define LEAST_SINE 0.25

/* As a share of the falloff: the side of the squares within which short parts join. */
#define JOINING_SQUARE 0.2

static void check_outline(oro_node *node, const line_segment *sides, const box *boxes,
                          int64_t count)
{
    const neighborhood index = index_neighbors(node, boxes, count);
    neighbors near;
    for (const line_segment *s = sides; s < sides + count; s++) {
        find_neighbors(&index, s - sides, 0, &near);
        for (int32_t k = 0; k < near.count; k++)
            if (segments_cross(s->from, s->to, sides[near.numbers[k]].from,
                               sides[near.numbers[k]].to))
                oro_fail(
                    node,
                    "an outline crosses itself between %g %g and %g %g, so it has no one inside; "
                    "put its points in order around it",
                    s->from.x, s->from.y, s->to.x, s->to.y);
        heed_stop(node);
    }
    release_neighbors(node, &index);
}

void check_outlines(oro_node *node, const linework *work)
{
    for (const polyline *line = work->lines; line < work->lines + work->line_count; line++) {
        if (!line->inner_side)
            continue;
        const line_segment *sides = work->segments + line->first;
        const int64_t count = line->end - line->first;
        box *boxes = oro_alloc(node, count, sizeof *boxes);
        for (int64_t i = 0; i < count; i++)
            boxes[i] = box_around(sides[i].from, sides[i].to, 0);
        check_outline(node, sides, boxes, count);
        oro_release(node, boxes);
    }
}

static bool share_square(oro_point a, oro_point b, double side)
{
    return oro_floor(a.x / side) == oro_floor(b.x / side) &&
           oro_floor(a.y / side) == oro_floor(b.y / side);
}

void add_part(oro_node *node, const line_segment *own, oro_point from, oro_point to, double falloff,
              crossing_list *list)
{
    const double reach = falloff + oro_max(own->from_radius, own->to_radius);
    crossing *last = list->all.count ? &ARRAY_LAST(&list->all) : NULL;
    const bool goes_on = last && own->along > 0 && same_place(last->to, from) &&
                         share_square(last->from, to, JOINING_SQUARE * falloff);
    if (goes_on)
        *last = (crossing){last->from, to, oro_max(last->reach, reach)};
    else
        ARRAY_PUSH(node, &list->all, (crossing){from, to, reach});
}

static bool is_open_line(const linework *work, const line_segment *s)
{
    return !work->lines[s->line].inner_side && !same_place(s->from, s->to);
}

static crossing crossing_at(oro_point at, oro_point way, oro_point other_way, double reach)
{
    const double sine = fabs(side_of((oro_point){0, 0, 0}, way, other_way));
    return (crossing){at, at, reach / oro_max(sine, LEAST_SINE)};
}

static void add_crossing(oro_node *node, crossing_list *list, const line_segment *a,
                         const line_segment *b, oro_point at, double falloff)
{
    const oro_point other = segment_point(b->from, b->to, segment_nearest(b->from, b->to, at));
    const double radii =
        oro_max(a->from_radius, a->to_radius) + oro_max(b->from_radius, b->to_radius);
    if (plan_distance(at, other) <= radii + HAIR && fabs(at.z - other.z) >= HAIR)
        ARRAY_PUSH(node, &list->all,
                   crossing_at(at, plan_heading(a->from, a->to), plan_heading(b->from, b->to),
                               falloff + radii));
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
    return box_around(c.from, c.to, c.reach);
}

static void cross_segment(oro_node *node, const linework *work, const neighborhood *segments,
                          int64_t number, double falloff, crossing_list *list)
{
    const line_segment *a = &work->segments[number];
    const int64_t first = list->all.count;
    neighbors near;
    find_neighbors(segments, number, HAIR, &near);
    for (int32_t k = 0; k < near.count; k++) {
        const line_segment *b = &work->segments[near.numbers[k]];
        if (b->line == a->line || !is_open_line(work, b))
            continue;
        cross(node, list, work, a, b, falloff);
        if (is_larger(segments, near.numbers[k], number))
            cross(node, list, work, b, a, falloff);
        if (near.count == MOST_NEIGHBORS || list->all.count - first > MOST_CROSSINGS) {
            list->all.count = first;
            add_part(node, a, a->from, a->to, falloff, list);
            return;
        }
    }
}

void add_crossings(oro_node *node, const linework *work, const neighborhood *segments,
                   double falloff, crossing_list *list)
{
    for (int64_t i = 0; i < work->segment_count; i++) {
        if (is_open_line(work, &work->segments[i]))
            cross_segment(node, work, segments, i, falloff, list);
        heed_stop(node);
    }
}

bool find_cut(oro_point a, oro_point b, oro_point c, oro_point d, double *share)
{
    const double before = side_of(c, d, a), after = side_of(c, d, b);
    if (before == after || before * after > 0 || side_of(a, b, c) * side_of(a, b, d) > 0)
        return false;
    *share = before / (before - after);
    return true;
}

/* Where a place on `a` meets `b`. It has no reach if their heights agree. */
static crossing crossing_of_chords(const chord *a, const chord *b, oro_point at, double falloff)
{
    const oro_point other = segment_point(b->from, b->to, segment_nearest(b->from, b->to, at));
    return crossing_at(at, plan_heading(a->from, a->to), plan_heading(b->from, b->to),
                       fabs(at.z - other.z) < HAIR ? 0 : falloff + a->radius + b->radius);
}

/* Where a line ends on itself, once it has been away. `step` leads from that end's chord inward. */
static void add_landing(oro_node *node, const chord *own, int64_t step, int64_t count,
                        double falloff, crossing_list *list)
{
    const oro_point end = step > 0 ? own->from : own->to;
    crossing widest = {0};
    bool has_left = false;
    for (const chord *b = own; count-- > 0; b += count ? step : 0) {
        const double touching =
            own->radius + b->radius + (b->is_run ? CHORD_SHOWS * falloff : HAIR);
        if (has_left && segment_distance(b->from, b->to, end) <= touching) {
            const crossing c = crossing_of_chords(own, b, end, falloff);
            widest = c.reach > widest.reach ? c : widest;
        }
        has_left |= plan_distance(step > 0 ? b->to : b->from, end) > 2 * touching;
    }
    if (widest.reach > 0)
        ARRAY_PUSH(node, &list->all, widest);
}

/* A run keeps only the widest of its crossings, so that a scribble has no more than it has chords.
 */
static void cross_chord(oro_node *node, const chord *all, const neighborhood *chords,
                        int64_t number, double falloff, crossing_list *list)
{
    const chord *a = &all[number];
    const int64_t first = list->all.count;
    neighbors near;
    find_neighbors(chords, number, 0, &near);
    bool is_heaped = near.count == MOST_NEIGHBORS;
    for (int32_t k = 0; k < near.count && !is_heaped; k++) {
        const int32_t other = near.numbers[k];
        const chord *b = &all[other];
        const bool is_mine =
            other > number + 1 || (other < number - 1 && is_larger(chords, other, number));
        double share;
        if (!is_mine || !find_cut(a->from, a->to, b->from, b->to, &share))
            continue;
        const crossing c = crossing_of_chords(a, b, segment_point(a->from, a->to, share), falloff);
        if (a->is_run && list->all.count > first)
            ARRAY_LAST(&list->all) =
                c.reach > ARRAY_LAST(&list->all).reach ? c : ARRAY_LAST(&list->all);
        else if (c.reach > 0)
            ARRAY_PUSH(node, &list->all, c);
        is_heaped = list->all.count - first > MOST_CROSSINGS;
    }
    if (is_heaped) {
        list->all.count = first;
        ARRAY_PUSH(node, &list->all, (crossing){a->from, a->to, falloff + a->radius});
    }
}

bool add_own_crossings(oro_node *node, const chord *chords, int64_t count, double falloff,
                       crossing_list *list)
{
    const int64_t before = list->all.count;
    if (count < 3)
        return false;
    box *boxes = oro_alloc(node, count, sizeof *boxes);
    for (int64_t i = 0; i < count; i++)
        boxes[i] = box_around(chords[i].from, chords[i].to, 0);
    const neighborhood index = index_neighbors(node, boxes, count);
    oro_release(node, boxes);
    for (int64_t i = 0; i < count; i++) {
        cross_chord(node, chords, &index, i, falloff, list);
        heed_stop(node);
    }
    release_neighbors(node, &index);
    add_landing(node, chords, 1, count, falloff, list);
    add_landing(node, chords + count - 1, -1, count, falloff, list);
    return list->all.count > before;
}

void index_crossings(oro_node *node, crossing_list *list)
{
    box *boxes = oro_alloc(node, list->all.count, sizeof *boxes);
    for (int64_t i = 0; i < list->all.count; i++)
        boxes[i] = box_of_crossing(list->all.items[i]);
    list->index = buckets_build(node, boxes, list->all.count);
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
            const double south = oro_grid_y(samples->grid, rect.y + y);
            double *restrict row = give + y * rect.width;
            for (int32_t x = w.left; x < w.right; x++) {
                const oro_point place = {samples->x[x], south, 0};
                const double left =
                    oro_max(1 - segment_distance_squared(c.from, c.to, place) * per_square, 0);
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
