/* Finds the bends that have no room: in their valley, on the map, or between other waters. */
#include "meander.h"

#include <orograph/kit/buckets.h>

/* A bend may cut into the valley's side by this share of the river's width. */
#define USUAL_CUT 0.2
/* The lines of two waters stay this many of their mean width apart, which leaves a neck of land. */
#define NECK 1.5
/* Nearer than this many widths, along the river or to a junction, waters are meant to touch. */
enum { WIDTHS_OF_CONTACT = 3 };

/* The place on the given line that a point of a bend lies beside. */
static oro_point place_on_given_line(const meandering *m, const course_point *p)
{
    const inflection *from = &m->inflections.items[p->bend], *to = from + 1;
    double left = segment_nearest(from->home, to->home, p->at) * (to->along - from->along);
    oro_point at = from->home;
    for (int64_t i = from->next_point; i < to->next_point; at = m->given->points[i++]) {
        if (plan_distance(at, m->given->points[i]) > left)
            return plan_step(at, plan_heading(at, m->given->points[i]), left);
        left -= plan_distance(at, m->given->points[i]);
    }
    return plan_step(at, plan_heading(at, to->home), left);
}

void find_bends_outside_valley(const meandering *m, bool *is_cramped)
{
    const oro_grid *grid = &m->node->in[MEANDER_GROUND]->grid;
    const box map = box_of_rect(grid, oro_grid_rect(grid));
    const course_point *course = m->course.items;
    oro_point *pairs = oro_alloc(m->node, 2 * m->course.count, sizeof *pairs);
    for (int64_t i = 0; i < m->course.count; i++) {
        pairs[2 * i] = course[i].at;
        pairs[2 * i + 1] = course[i].bend < 0 ? course[i].at : place_on_given_line(m, &course[i]);
    }
    oro_drape(m->node, MEANDER_GROUND, pairs, 2 * m->course.count);
    for (int64_t i = 0; i < m->course.count; i++) {
        const oro_point bent = pairs[2 * i], given = pairs[2 * i + 1];
        const double most =
            oro_given(m->options->max_cut) ? m->options->max_cut : USUAL_CUT * course[i].width;
        const bool leaves_map = !grid->margin && !boxes_meet(map, box_around(bent, bent, 0)) &&
                                boxes_meet(map, box_around(given, given, 0));
        if (course[i].bend >= 0 && (leaves_map || fabs(bent.z - given.z) > most))
            is_cramped[course[i].bend] = true;
    }
    oro_release(m->node, pairs);
}

static bool is_by_fixed_point(const meandering *m, const course_point *p, double reach)
{
    const inflection *f = &m->inflections.items[p->bend];
    return (f[0].is_fixed && plan_distance(f[0].at, p->at) < reach) ||
           (f[1].is_fixed && plan_distance(f[1].at, p->at) < reach);
}

/* Each segment is given by its second point, and `a` comes first. */
static bool collide(const meandering *m, const course_point *a, const course_point *b)
{
    const double width = (a->width + b->width) / 2, contact = WIDTHS_OF_CONTACT * width;
    const bool is_one_river =
        m->inflections.items[a->bend].path == m->inflections.items[b->bend].path;
    const bool may_touch =
        is_one_river ? b[-1].along - a->along <= contact
                     : is_by_fixed_point(m, a, contact) || is_by_fixed_point(m, b, contact);
    return may_touch ? segments_cross(a[-1].at, a->at, b[-1].at, b->at)
                     : segments_distance(a[-1].at, a->at, b[-1].at, b->at) <= NECK * width;
}

void find_colliding_bends(const meandering *m, bool *is_cramped)
{
    oro_node *node = m->node;
    const course_point *course = m->course.items;
    box *boxes = oro_alloc(node, m->course.count, sizeof *boxes);
    for (int64_t i = 0; i < m->course.count; i++)
        boxes[i] = box_around(course[i - (course[i].bend >= 0)].at, course[i].at,
                              NECK * fabs(course[i].width) / 2);
    const buckets index = buckets_build(node, boxes, m->course.count);
    for (int64_t i = 0; i < m->course.count; i++) {
        if (i % 256 == 0)
            oro_progress(node, 0.5);
        if (course[i].bend < 0)
            continue;
        const uint64_t mark = oro_scratch_mark(node);
        const bucket_hits near = buckets_find(node, &index, boxes[i]);
        for (int64_t k = near.count - 1; k >= 0 && near.items[k] > i; k--) {
            const course_point *other = &course[near.items[k]];
            if (other->bend >= 0 && collide(m, &course[i], other))
                is_cramped[course[i].bend] = is_cramped[other->bend] = true;
        }
        oro_scratch_rewind(node, mark);
    }
    buckets_release(node, &index);
    oro_release(node, boxes);
}
