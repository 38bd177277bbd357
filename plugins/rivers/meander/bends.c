/* The shape of a bend. Its direction is a cosine of the distance along it, as in Langbein and
 * Leopold, "River Meanders: Theory of Minimum Variance" (1966), with a third harmonic that leans
 * it upstream, as in Kinoshita's curve. */
#include "meander.h"

#define SKEW 0.03125 /* Kinoshita's coefficient, times the cube of the angle */

/* `bulge` turns the middle alone, to bring the end back onto the axis. */
static oro_point walk_bend(double leaving, double reaching, double bulge, oro_point *points)
{
    const double swing = (leaving - reaching) / 2, lean = SKEW * swing * swing * swing;
    points[0] = (oro_point){0, 0, 0};
    for (int32_t k = 0; k < BEND_STEPS; k++) {
        const double turns = (k + 0.5) / (2 * BEND_STEPS);
        const double cosine = oro_cos_turns(turns), sine_squared = 1 - cosine * cosine;
        const double angle = (leaving + reaching) / 2 + swing * cosine +
                             sine_squared * (bulge + 4 * lean * (1 - 2 * sine_squared));
        points[k + 1] = plan_step(points[k], (oro_point){oro_cos(angle), oro_sin(angle), 0}, 1);
    }
    return points[BEND_STEPS];
}

double length_of_bend(double leaving, double reaching)
{
    oro_point points[BEND_STEPS + 1];
    const oro_point end = walk_bend(leaving, reaching, -(leaving + reaching), points);
    return BEND_STEPS / oro_max(plan_distance(points[0], end), 1);
}

/* The points of a bend from (0, 0) to (1, 0), which it leaves and reaches at these angles. */
static void shape_bend(double leaving, double reaching, oro_point points[BEND_STEPS + 1])
{
    double bulge = -(leaving + reaching);
    oro_point end = walk_bend(leaving, reaching, bulge, points);
    /* Newton's method: turning the middle moves the end sideways by about this much. */
    for (int round = 0; round < 3; round++) {
        bulge -= end.y / (0.45 * BEND_STEPS);
        end = walk_bend(leaving, reaching, bulge, points);
    }
    const double scale = 1 / oro_max(end.x * end.x + end.y * end.y, 1);
    for (int32_t k = 0; k <= BEND_STEPS; k++) {
        const oro_point p = points[k];
        points[k] = (oro_point){(p.x * end.x + p.y * end.y) * scale,
                                (p.y * end.x - p.x * end.y) * scale, 0};
    }
}

static void add_point(stretch *s, oro_point at, double width, double source, int64_t bend)
{
    const course_point *before = bend < 0 ? NULL : &ARRAY_LAST(&s->course);
    const double along = before ? before->along + plan_distance(before->at, at) : 0;
    ARRAY_PUSH(s->node, &s->course, (course_point){at, width, summable(source), along, bend});
}

/* At its ends a stretch goes the way of the given line, as the next one does. */
static oro_point way_at(const stretch *s, const inflection *f)
{
    if (f > s->inflections.items && f < &ARRAY_LAST(&s->inflections))
        return plan_tangent(f[-1].at, f->at, f[1].at);
    const oro_paths *paths = s->given->paths;
    const oro_point *first = paths->points + paths->starts[s->path];
    const oro_point *last = paths->points + paths->starts[s->path + 1] - 1;
    const oro_point *at = paths->points + f->next_point - 1;
    if ((at == first || at == last) && same_place(*first, *last))
        return plan_tangent(last[-1], *at, first[1]);
    return plan_tangent(at[-(at > first)], *at, at[at < last]);
}

/* The river's angle at an inflection, from a direction. */
static double angle_at(const stretch *s, const inflection *f, oro_point from)
{
    const oro_point way = way_at(s, f);
    return f->angle + oro_atan2(from.x * way.y - from.y * way.x, from.x * way.x + from.y * way.y);
}

static void draw_bend(stretch *s, int64_t bend)
{
    const inflection *from = &s->inflections.items[bend], *to = from + 1;
    const oro_point way = plan_heading(from->at, to->at);
    const double chord = plan_distance(from->at, to->at);
    oro_point shape[BEND_STEPS + 1];
    shape_bend(angle_at(s, from, way), angle_at(s, to, way), shape);
    for (int32_t k = 1; k < BEND_STEPS; k++) {
        const double share = (double)k / BEND_STEPS;
        oro_point at = plan_step(plan_step(from->at, way, shape[k].x * chord), plan_right(way),
                                 shape[k].y * chord);
        at.z = oro_mix(from->at.z, to->at.z, share);
        add_point(s, at, oro_mix(from->width, to->width, share),
                  oro_mix(from->source, to->source, share), bend);
    }
}

void draw_course(stretch *s)
{
    const oro_paths *given = s->given->paths;
    s->course.count = 0;
    for (int64_t bend = 0; bend < s->inflections.count; bend++) {
        const inflection *f = &s->inflections.items[bend];
        add_point(s, f->at, f->width, f->source, bend - 1);
        if (bend % 4096 == 0)
            oro_progress(s->node, 0.5);
        if (f == &ARRAY_LAST(&s->inflections))
            break;
        if (!f->is_plain)
            draw_bend(s, bend);
        for (int64_t i = f->next_point; f->is_plain && i < f[1].next_point; i++)
            if (!same_place(given->points[i], f[1].at))
                add_point(s, given->points[i], given->widths[i], (double)(i - s->first), bend);
    }
}
