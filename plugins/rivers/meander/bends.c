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

double shape_bend(double leaving, double reaching, oro_point points[BEND_STEPS + 1])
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
    return BEND_STEPS * sqrt(scale);
}

static void add_point(meandering *m, oro_point at, double width, double source, int64_t bend)
{
    const course_point *before = bend < 0 ? NULL : &ARRAY_LAST(&m->course);
    const double along = before ? before->along + plan_distance(before->at, at) : 0;
    ARRAY_PUSH(m->node, &m->course, (course_point){at, width, bend, along, source});
}

/* The angle of the given line at an inflection, from a direction. */
static double line_angle(const inflection *f, oro_point from)
{
    const oro_point before = f->along > 0 ? f[-1].at : f->at, after = f->is_last ? f->at : f[1].at;
    const oro_point way = plan_tangent(before, f->at, after);
    return oro_atan2(from.x * way.y - from.y * way.x, from.x * way.x + from.y * way.y);
}

static void draw_bend(meandering *m, int64_t bend)
{
    const inflection *from = &m->inflections.items[bend], *to = from + 1;
    const oro_point way = plan_heading(from->at, to->at);
    const double chord = plan_distance(from->at, to->at);
    oro_point shape[BEND_STEPS + 1];
    shape_bend(from->angle + line_angle(from, way), to->angle + line_angle(to, way), shape);
    for (int32_t k = 1; k < BEND_STEPS; k++) {
        const double share = (double)k / BEND_STEPS;
        oro_point at = plan_step(plan_step(from->at, way, shape[k].x * chord), plan_right(way),
                                 shape[k].y * chord);
        at.z = oro_mix(from->at.z, to->at.z, share);
        add_point(m, at, oro_mix(from->width, to->width, share),
                  oro_mix(from->source, to->source, share), bend);
    }
}

void draw_course(meandering *m)
{
    m->course.count = 0;
    for (int64_t bend = 0; bend < m->inflections.count; bend++) {
        const inflection *f = &m->inflections.items[bend];
        add_point(m, f->at, f->width, f->source, bend && !f[-1].is_last ? bend - 1 : -1);
        if (bend % 4096 == 0)
            oro_progress(m->node, 0.5);
        if (f->is_last)
            continue;
        if (!f->is_plain)
            draw_bend(m, bend);
        for (int64_t i = f->next_point; f->is_plain && i < f[1].next_point; i++)
            if (!same_place(m->given->points[i], f[1].at))
                add_point(m, m->given->points[i], m->given->widths[i], (double)i, bend);
    }
}
