/* Finds the bends that have no room: in their valley, on the map, or between other waters. */
#include "meander.h"

#include "common/course.h"

/* A bend may cut into the valley's side by this share of the river's width. */
#define USUAL_CUT 0.2
/* The lines of two waters stay this many of their mean width apart, which leaves a neck of land. */
#define NECK 1.5
/* A bend without room keeps this share of its size, or the next if it is far out of its valley. */
#define SHRINKAGE 0.75
#define MOST_SHRINKAGE 0.5
/* Where waters touch, a bend strays by at most this share of its distance from the other line. */
#define SHARE_AT_CONTACT 0.75
/* Nearer than this many widths, along the river or to a junction, waters are meant to touch. */
enum { WIDTHS_OF_CONTACT = 3 };

typedef struct {
    const stretch *s;
    oro_point *pairs; /* by point of the course: itself, and the place on the given line by it */
    double *kept;
} survey;

static void shrink(const survey *v, int64_t bend, double share)
{
    v->kept[bend] = oro_min(v->kept[bend], share);
}

static oro_point place_on_given_line(const stretch *s, const course_point *p)
{
    const oro_point *given = s->given->paths->points;
    const inflection *from = &s->inflections.items[p->bend], *to = from + 1;
    double left = segment_nearest(from->home, to->home, p->at) * (to->along - from->along);
    oro_point at = from->home;
    for (int64_t i = from->next_point; i < to->next_point; at = given[i++]) {
        if (plan_distance(at, given[i]) > left)
            return plan_step(at, plan_heading(at, given[i]), left);
        left -= plan_distance(at, given[i]);
    }
    return plan_step(at, plan_heading(at, to->home), left);
}

/* Where a river cuts through a ridge, the ground beside it is as high as that over it, but is no
 * valley's floor. */
static void keep_to_valley(const survey *v)
{
    const stretch *s = v->s;
    const oro_grid *grid = &s->node->in[MEANDER_GROUND]->finest;
    const box map = box_of_rect(grid, oro_grid_rect(grid));
    oro_drape_level(s->node, MEANDER_GROUND, s->options->ground_level, v->pairs,
                    2 * s->course.count);
    double lowest = v->pairs[1].z;
    for (int64_t i = 1; i < s->course.count; i++) {
        const course_point *p = &s->course.items[i];
        const oro_point bent = v->pairs[2 * i], given = v->pairs[2 * i + 1];
        const double most =
            oro_given(s->options->max_cut) ? s->options->max_cut : USUAL_CUT * p->width;
        const double cut = fabs(bent.z - given.z);
        lowest = oro_min(lowest, given.z);
        if (is_river(s->given->paths, s->path) && given.z - lowest > most + p->width / 2)
            shrink(v, p->bend, 0);
        if (cut > most)
            shrink(v, p->bend, oro_clamp(most / cut, MOST_SHRINKAGE, SHRINKAGE));
        if (!grid->margin && !boxes_meet(map, box_around(bent, bent, 0)) &&
            boxes_meet(map, box_around(given, given, 0)))
            shrink(v, p->bend, SHRINKAGE);
    }
}

static double half_neck(const meander *m, double width)
{
    return oro_min(NECK * fabs(width), m->farthest) / 2;
}

buckets index_segments(oro_node *node, const meander *m, const oro_paths *paths)
{
    box *boxes = oro_scratch(node, point_count(paths) + 1, sizeof *boxes);
    for (int64_t p = 0; p < paths->count; p++)
        for (int64_t i = paths->starts[p]; i < paths->starts[p + 1]; i++)
            boxes[i] = box_around(paths->points[i - (i > paths->starts[p])], paths->points[i],
                                  half_neck(m, paths->widths[i]));
    return buckets_build(node, boxes, point_count(paths));
}

/* The segment from a box of the index, which may have no length. */
static double distance_to_segment(const valleys *given, int64_t end, oro_point at)
{
    const oro_point *points = given->paths->points;
    return segment_distance(points[end - !given->is_start[end]], points[end], at);
}

/* Whether point i of the course has left its own side of the land between it and a segment. */
static bool trespasses(const survey *v, int64_t i, int64_t segment)
{
    const stretch *s = v->s;
    const course_point *p = &s->course.items[i];
    const double other_width = s->given->paths->widths[segment];
    const double own = plan_distance(v->pairs[2 * i], v->pairs[2 * i + 1]);
    const double other = distance_to_segment(s->given, segment, p->at);
    const double neck = half_neck(s->options, p->width) + half_neck(s->options, other_width);
    const double step = oro_min(p->along - p[-1].along, s->options->farthest);
    if (own + oro_max(neck, step) < other)
        return false;
    const double to_end = oro_min(plan_distance(p->at, s->course.items->at),
                                  plan_distance(p->at, ARRAY_LAST(&s->course).at));
    const double contact = WIDTHS_OF_CONTACT * oro_max((p->width + other_width) / 2, step);
    return to_end > contact || own > SHARE_AT_CONTACT * other;
}

/* The bend's points are `first` up to `end`. */
static bool leaves_own_land(const survey *v, int64_t first, int64_t end)
{
    const stretch *s = v->s;
    box area = box_around(v->pairs[2 * first], v->pairs[2 * first], 0);
    for (int64_t i = first; i < end; i++) {
        const course_point *p = &s->course.items[i];
        const double own = plan_distance(p->at, v->pairs[2 * i + 1]);
        if (own > s->options->farthest)
            return true;
        const double spare = half_neck(s->options, p->width) + p->along - p[-1].along;
        area = box_union(area, box_around(p->at, p->at, own + spare));
    }
    const uint64_t mark = oro_scratch_mark(s->node);
    const bucket_hits near = buckets_find(s->node, &s->given->segments, area);
    bool leaves = false;
    for (int64_t k = 0; k < near.count && !leaves; k++) {
        const bool is_own =
            near.items[k] > s->first - s->given->is_start[s->first] && near.items[k] <= s->last;
        for (int64_t i = first; i < end && i + 1 < s->course.count && !is_own && !leaves; i++)
            leaves = trespasses(v, i, near.items[k]);
    }
    oro_scratch_rewind(s->node, mark);
    return leaves;
}

static void keep_from_others(const survey *v)
{
    const course_point *course = v->s->course.items;
    for (int64_t first = 1, end; first < v->s->course.count; first = end) {
        const int64_t bend = course[first].bend;
        for (end = first; end < v->s->course.count && course[end].bend == bend;)
            end++;
        if (!v->s->inflections.items[bend].is_plain && leaves_own_land(v, first, end))
            shrink(v, bend, SHRINKAGE);
    }
}

/* Each segment is given by its second point, and `a` comes first. */
static bool collide(const course_point *a, const course_point *b)
{
    const double width = (a->width + b->width) / 2;
    return b[-1].along - a->along <= WIDTHS_OF_CONTACT * width
               ? segments_cross(a[-1].at, a->at, b[-1].at, b->at)
               : segments_distance(a[-1].at, a->at, b[-1].at, b->at) <= NECK * width;
}

static void keep_from_itself(const survey *v)
{
    oro_node *node = v->s->node;
    const course_point *course = v->s->course.items;
    const int64_t count = v->s->course.count;
    box *boxes = oro_scratch(node, count, sizeof *boxes);
    for (int64_t i = 0; i < count; i++)
        boxes[i] =
            box_around(course[i - (i > 0)].at, course[i].at, NECK * fabs(course[i].width) / 2);
    const buckets index = buckets_build(node, boxes, count);
    for (int64_t i = 1; i < count; i++) {
        if (i % 4096 == 0)
            oro_progress(node, 0.5);
        if (v->s->inflections.items[course[i].bend].is_plain)
            continue;
        const uint64_t mark = oro_scratch_mark(node);
        const bucket_hits near = buckets_find(node, &index, boxes[i]);
        for (const int32_t *k = near.items; k < near.items + near.count; k++) {
            const bool is_tested =
                *k < i && *k && !v->s->inflections.items[course[*k].bend].is_plain;
            if (*k && *k != i && !is_tested &&
                collide(course + (*k < i ? *k : i), course + (*k < i ? i : *k))) {
                shrink(v, course[i].bend, SHRINKAGE);
                shrink(v, course[*k].bend, SHRINKAGE);
            }
        }
        oro_scratch_rewind(node, mark);
    }
    buckets_release(node, &index);
}

const double *find_room(const stretch *s)
{
    const survey v = {s, oro_scratch(s->node, 2 * s->course.count, sizeof *v.pairs),
                      oro_scratch(s->node, s->inflections.count, sizeof *v.kept)};
    for (int64_t k = 0; k < s->inflections.count; k++)
        v.kept[k] = 1;
    for (int64_t i = 0; i < s->course.count; i++) {
        const course_point *p = &s->course.items[i];
        const bool is_bent = i && !s->inflections.items[p->bend].is_plain;
        v.pairs[2 * i] = p->at;
        v.pairs[2 * i + 1] = is_bent ? place_on_given_line(s, p) : p->at;
    }
    if (s->node->in[MEANDER_GROUND]->type)
        keep_to_valley(&v);
    keep_from_others(&v);
    keep_from_itself(&v);
    return v.kept;
}
