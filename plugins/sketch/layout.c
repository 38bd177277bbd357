/* Lays out sculpt's figures, and says which parts of them a rectangle depends on. */
#include "sculpt.h"
#include <orograph/kit/segment.h>

#include <stddef.h>
#include <stdlib.h>

static int compare_zones(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(zone));
}

static int compare_chords(const void *a, const void *b)
{
    return memcmp(a, b, offsetof(chord, clear));
}

/* Returns the distance within which the nearest point's z is to be preferred. */
static double lay_out_line(sculpt *s, oro_node *node, const polyline *line)
{
    const linework *work = &s->figures.work;
    const bool is_ring = s->is_in_pieces ? line->end - line->first > 1 &&
                                               same_place(work->segments[line->first].from,
                                                          work->segments[line->end - 1].to)
                                         : line->inner_side != 0;
    if (is_ring && s->is_in_pieces)
        start_ring_at_chord(node, work, line, s->falloff);
    add_zones(node, work, line, is_ring, s->falloff, &s->zones);
    return add_chords(node, work, line, s->falloff, &s->chords);
}

/* Lists a figure's zones and its chords. Of lines in pieces nothing may count that differs between
 * areas: not their order, nor the widths and heights that happen to be there. */
static void lay_out(sculpt *s, oro_node *node, figure *f)
{
    const linework *work = &s->figures.work;
    f->first_zone = s->zones.count;
    f->first_chord = s->chords.count;
    double near = 0;
    const double z = work->segments[work->lines[f->line].first].from.z;
    f->is_level = !s->is_in_pieces;
    for (int32_t k = f->line; k >= 0; k = s->figures.next_line[k]) {
        near = oro_max(near, lay_out_line(s, node, &work->lines[k]));
        for (int64_t i = work->lines[k].first; i < work->lines[k].end; i++)
            f->is_level &= work->segments[i].from.z == z && work->segments[i].to.z == z;
    }
    f->z = f->is_level ? z : 0;
    f->zone_end = s->zones.count;
    f->chord_end = s->chords.count;
    if (s->is_in_pieces) {
        near = CHORD_SHOWS * s->falloff;
        qsort(s->zones.items, (size_t)s->zones.count, sizeof(zone), compare_zones);
        qsort(s->chords.items, (size_t)s->chords.count, sizeof(chord), compare_chords);
    } else if (!f->is_level && work->lines[f->line].inner_side) {
        f->surface = span_outline(node, work, s->figures.next_line, f->line);
    } else if (!f->is_level) {
        f->crosses_itself =
            add_own_crossings(node, s->chords.items + f->first_chord, f->chord_end - f->first_chord,
                              s->falloff, &s->crossings);
    }
    /* A thousandth of the full pull, so that the line itself always has its own z. */
    f->near_pull = oro_min(pull_at(oro_min(near / s->falloff, 0.5), s->sharpness), FULL_PULL / 1e3);
}

static box reach_of(const sculpt *s, const figure *f)
{
    box reach = s->zones.items[f->first_zone].bounds;
    for (int64_t i = f->first_zone; i < f->zone_end; i++)
        reach = box_union(reach, s->zones.items[i].bounds);
    return reach;
}

void sculpt_build(void *self, oro_node *node)
{
    sculpt *s = self;
    const bool is_one_way = s->mode == MODE_RAISE || s->mode == MODE_LOWER;
    const linework work = linework_build(node, IN_PATHS, is_one_way);
    s->figures = s->is_in_pieces ? join_figures(node, work) : group_figures(node, work);
    check_outlines(node, &work);
    if (s->mode == MODE_FLATTEN)
        level_figures(node, IN_GROUND, &s->figures, s->falloff);
    box *reaches = oro_alloc(node, s->figures.count, sizeof *reaches);
    for (int64_t k = 0; k < s->figures.count; k++) {
        lay_out(s, node, &s->figures.items[k]);
        reaches[k] = reach_of(s, &s->figures.items[k]);
        oro_progress(node, (double)k / (double)s->figures.count);
    }
    s->index = buckets_build(node, reaches, s->figures.count);
    if (!is_one_way && !s->is_in_pieces && s->figures.count > 1) {
        const neighborhood segments = index_neighbors(node, work.index.boxes, work.segment_count);
        add_crossings(node, &work, &segments, s->falloff, &s->crossings);
        add_overlaps(node, &s->figures, &segments, s->falloff, &s->crossings);
        release_neighbors(node, &segments);
    }
    index_crossings(node, &s->crossings);
}

/* Where one point of a long line moves, the zones and chords of the rest stay as they were. */
static void describe_figure(const sculpt *s, oro_node *node, const figure *f, oro_rect rect,
                            oro_key *key)
{
    const box area = box_grown(box_of_rect(&node->grid, rect), node->grid.spacing);
    const bool is_outline = s->figures.work.lines[f->line].inner_side != 0;
    bool is_touched = is_outline && describe_outline(node, &s->figures, f, rect, key);
    for (const zone *z = s->zones.items + f->first_zone; z < s->zones.items + f->zone_end; z++)
        if (boxes_meet(z->bounds, area)) {
            oro_key_add(node, key, z, sizeof *z);
            is_touched = true;
        }
    if (!is_touched)
        return;
    for (int64_t k = f->first_chord; !f->is_level && k < f->chord_end; k++) {
        const chord *c = &s->chords.items[k];
        const oro_point terms[] = {
            c->from,
            c->to,
            {c->reach, s->is_in_pieces ? 0 : c->clear,
             s->is_in_pieces ? -1 : (k == f->first_chord) + 2 * (k + 1 == f->chord_end)}};
        if (boxes_meet(box_around(c->from, c->to, c->reach), area))
            oro_key_add(node, key, terms, sizeof terms);
    }
    const double whole[] = {s->mode, s->falloff, s->sharpness, f->near_pull,     f->is_level,
                            f->z,    is_outline, s->side,      f->crosses_itself};
    oro_key_add(node, key, whole, sizeof whole);
}

void sculpt_describe(const void *self, oro_node *node, const oro_rect *rect, oro_key *key)
{
    const sculpt *s = self;
    const bucket_hits hits = buckets_find(node, &s->index, box_of_rect(&node->grid, *rect));
    for (int64_t i = 0; i < hits.count; i++)
        describe_figure(s, node, &s->figures.items[hits.items[i]], *rect, key);
    describe_crossings(node, &s->crossings, box_of_rect(&node->grid, *rect), key);
}
