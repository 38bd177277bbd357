/* The parts of figures that lie within another's outline, at another height. */
#include "crossings.h"
#include <orograph/kit/segment.h>
#include <orograph/kit/stop.h>

#include <stdlib.h>

/* As a share of the falloff: the side of the squares within which short parts join. */
#define JOINING_SQUARE 0.2

/* A segment that crosses more sides gives way all along, or a heap of outlines would take hours. */
enum { MOST_CUTS = 64 };

typedef struct {
    oro_node *node;
    const figure_list *figures;
    const figure **owned_by; /* by the number of a figure's first line */
    double falloff;
    crossing_list *list;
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

/* For a part of a line that crosses no outline. */
static bool is_in_conflict(const search *s, int32_t line, oro_point from, oro_point to)
{
    const linework *work = &s->figures->work;
    const oro_point middle = segment_point(from, to, 0.5);
    const bucket_hits around =
        buckets_find(s->node, &work->outlines, box_around(middle, middle, 0));
    for (int64_t i = 0; i < around.count; i++) {
        const int32_t other = around.items[i];
        if (!is_rival(work, line, other) || work->lines[other].owner != other ||
            agrees(s->owned_by[other], segment_point(from, to, 0.3)))
            continue;
        int32_t winding = 0;
        for (int32_t k = other; k >= 0; k = s->figures->next_line[k])
            winding += linework_winding(s->node, work, k, middle);
        if (winding)
            return true;
    }
    return false;
}

static bool share_square(oro_point a, oro_point b, double side)
{
    return oro_floor(a.x / side) == oro_floor(b.x / side) &&
           oro_floor(a.y / side) == oro_floor(b.y / side);
}

static void add_part(const search *s, const line_segment *own, oro_point from, oro_point to)
{
    const double reach = s->falloff + oro_max(own->from_radius, own->to_radius),
                 side = JOINING_SQUARE * s->falloff;
    crossing *last = s->list->all.count ? &ARRAY_LAST(&s->list->all) : NULL;
    const bool goes_on =
        last && own > s->figures->work.segments + s->figures->work.lines[own->line].first &&
        same_place(last->to, from) && share_square(last->from, to, side);
    if (goes_on)
        *last = (crossing){last->from, to, oro_max(last->reach, reach)};
    else
        ARRAY_PUSH(s->node, &s->list->all, (crossing){from, to, reach});
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void search_segment(const search *s, const line_segment *a)
{
    const linework *work = &s->figures->work;
    const bucket_hits near = buckets_find(s->node, &work->index, box_around(a->from, a->to, 0));
    double *cuts = oro_scratch(s->node, near.count + 1, sizeof *cuts);
    int64_t count = 0;
    for (int64_t k = 0; k < near.count; k++) {
        const line_segment *b = &work->segments[near.items[k]];
        if (is_rival(work, a->line, b->line) &&
            find_cut(a->from, a->to, b->from, b->to, &cuts[count]))
            count++;
    }
    if (count > MOST_CUTS) {
        add_part(s, a, a->from, a->to);
        return;
    }
    qsort(cuts, (size_t)count, sizeof *cuts, compare_doubles);
    oro_point from = a->from;
    for (int64_t k = 0; k <= count; k++) {
        const oro_point to = k < count ? segment_point(a->from, a->to, cuts[k]) : a->to;
        if ((count == 0 || !same_place(from, to)) && is_in_conflict(s, a->line, from, to))
            add_part(s, a, from, to);
        from = to;
    }
}

void add_overlaps(oro_node *node, const figure_list *figures, double falloff, crossing_list *list)
{
    const linework *work = &figures->work;
    if (!work->has_outlines || figures->count < 2)
        return;
    const search s = {node, figures, oro_alloc(node, work->line_count, sizeof(figure *)), falloff,
                      list};
    for (const figure *f = figures->items; f < figures->items + figures->count; f++)
        s.owned_by[f->line] = f;
    for (int64_t i = 0; i < work->segment_count; i++) {
        const uint64_t mark = oro_scratch_mark(node);
        search_segment(&s, &work->segments[i]);
        oro_scratch_rewind(node, mark);
        heed_stop(node);
    }
    oro_release(node, (void *)s.owned_by);
}
