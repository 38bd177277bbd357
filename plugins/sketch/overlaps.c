/* The parts of figures that lie within another's outline, at another height. */
#include "crossings.h"
#include <orograph/kit/segment.h>
#include <orograph/kit/stop.h>

#include <stdlib.h>

/* Of the outlines around a place, only so many of the innermost are compared with it. */
enum { MOST_AROUND = 64 };

/* Where the side of another figure's outline crosses a segment. */
typedef struct {
    int64_t segment;
    double share; /* of its length */
} cut;

typedef struct {
    oro_node *node;
    const figure_list *figures;
    const figure **owned_by; /* by the number of a figure's first line */
    double falloff;
    crossing_list *list;
    ARRAY(cut) cuts;
    int32_t *cut_counts; /* by segment; above MOST_CROSSINGS if it gives way all along */
} search;

static bool is_rival(const linework *work, int32_t own, int32_t other)
{
    return work->lines[other].inner_side && work->lines[other].owner != work->lines[own].owner;
}

static bool agrees(const figure *f, oro_point place)
{
    double z = f->z;
    if (!f->is_level)
        span_heights(&f->surface, &place.x, &place.y, 1, &z);
    return fabs(z - place.z) < HAIR;
}

static bool is_among(int32_t line, const int32_t *lines, int32_t count)
{
    while (count > 0 && lines[count - 1] != line)
        count--;
    return count > 0;
}

/* For a part of a line that crosses no outline. A hole comes before the outline that it is in. */
static bool is_in_conflict(const search *s, int32_t line, oro_point from, oro_point to)
{
    const linework *work = &s->figures->work;
    const oro_point middle = segment_point(from, to, 0.5);
    int32_t holed[MOST_AROUND], holed_count = 0;
    bucket_walk around = buckets_walk(&work->outlines, box_around(middle, middle, 0), INT64_MAX);
    for (int32_t k, tried = 0; tried < MOST_AROUND && (k = buckets_next(&around)) >= 0; tried++) {
        const int32_t other = work->outline_lines[k], owner = work->lines[other].owner;
        if (!is_rival(work, line, other) || is_among(owner, holed, holed_count) ||
            !linework_winding(work, other, middle))
            continue;
        if (owner != other)
            holed[holed_count++] = owner;
        else if (!agrees(s->owned_by[owner], segment_point(from, to, 0.3)))
            return true;
    }
    return false;
}

static void note_cut(search *s, int64_t segment, int64_t side)
{
    const linework *work = &s->figures->work;
    const line_segment *a = &work->segments[segment], *b = &work->segments[side];
    double share;
    if (s->cut_counts[segment] > MOST_CROSSINGS || !is_rival(work, a->line, b->line) ||
        !find_cut(a->from, a->to, b->from, b->to, &share))
        return;
    s->cut_counts[segment]++;
    ARRAY_PUSH(s->node, &s->cuts, (cut){segment, share});
}

static void find_cuts(search *s, const neighborhood *segments, int64_t number)
{
    const line_segment *a = &s->figures->work.segments[number];
    if (same_place(a->from, a->to))
        return;
    neighbors near;
    find_neighbors(segments, number, 0, &near);
    for (int32_t k = 0; k < near.count; k++) {
        note_cut(s, number, near.numbers[k]);
        if (is_larger(segments, near.numbers[k], number))
            note_cut(s, near.numbers[k], number);
    }
}

static int compare_cuts(const void *first, const void *second)
{
    const cut *a = first, *b = second;
    const double gap =
        a->segment != b->segment ? (double)(a->segment - b->segment) : a->share - b->share;
    return (gap > 0) - (gap < 0);
}

/* Its cuts are `count` of the sorted ones, from `first`. */
static void add_conflicts(const search *s, const line_segment *a, int64_t first, int32_t count)
{
    if (count > MOST_CROSSINGS) {
        add_part(s->node, a, a->from, a->to, s->falloff, s->list);
        return;
    }
    oro_point from = a->from;
    for (int32_t k = 0; k <= count; k++) {
        const oro_point to =
            k < count ? segment_point(a->from, a->to, s->cuts.items[first + k].share) : a->to;
        if ((count == 0 || !same_place(from, to)) && is_in_conflict(s, a->line, from, to))
            add_part(s->node, a, from, to, s->falloff, s->list);
        from = to;
    }
}

void add_overlaps(oro_node *node, const figure_list *figures, const neighborhood *segments,
                  double falloff, crossing_list *list)
{
    const linework *work = &figures->work;
    if (!work->has_outlines || figures->count < 2)
        return;
    search s = {
        node,    figures, oro_alloc(node, work->line_count, sizeof(figure *)),
        falloff, list,    .cut_counts = oro_alloc(node, work->segment_count, sizeof(int32_t))};
    ARRAY_RESERVE(node, &s.cuts, 1);
    for (const figure *f = figures->items; f < figures->items + figures->count; f++)
        s.owned_by[f->line] = f;
    for (int64_t i = 0; i < work->segment_count; i++) {
        find_cuts(&s, segments, i);
        heed_stop(node);
    }
    qsort(s.cuts.items, (size_t)s.cuts.count, sizeof(cut), compare_cuts);
    for (int64_t i = 0, first = 0; i < work->segment_count; first += s.cut_counts[i++]) {
        add_conflicts(&s, &work->segments[i], first, s.cut_counts[i]);
        heed_stop(node);
    }
    oro_release(node, s.cuts.items);
    oro_release(node, s.cut_counts);
    oro_release(node, (void *)s.owned_by);
}
