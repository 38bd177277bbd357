/* Points and straight segments as seen from above: z is carried along but never measured. */
#ifndef OROGRAPH_KIT_SEGMENT_H
#define OROGRAPH_KIT_SEGMENT_H

#include <math.h>
#include <orograph/plugin.h>
#include <stdbool.h>

static inline double plan_distance_squared(oro_point a, oro_point b)
{
    return (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
}

static inline double plan_distance(oro_point a, oro_point b)
{
    return sqrt(plan_distance_squared(a, b));
}

static inline bool same_place(oro_point a, oro_point b)
{
    return a.x == b.x && a.y == b.y;
}

/* The direction from a to b: of length 1, or zero if they are at one place. */
static inline oro_point plan_heading(oro_point a, oro_point b)
{
    const double length = plan_distance(a, b), scale = length > 0 ? 1 / length : 0;
    return (oro_point){(b.x - a.x) * scale, (b.y - a.y) * scale, 0};
}

/* A quarter turn clockwise, on a north-up map. */
static inline oro_point plan_right(oro_point way)
{
    return (oro_point){-way.y, way.x, 0};
}

static inline oro_point plan_step(oro_point from, oro_point way, double distance)
{
    return (oro_point){from.x + way.x * distance, from.y + way.y * distance, from.z};
}

/* The direction that halves the turn at b. Where the line doubles back, it turns to the right. */
static inline oro_point plan_tangent(oro_point a, oro_point b, oro_point c)
{
    const oro_point in = plan_heading(a, b);
    const oro_point way = plan_heading((oro_point){-in.x, -in.y, 0}, plan_heading(b, c));
    return way.x != 0 || way.y != 0 ? way : plan_right(in);
}

/* Twice the area of a triangle: positive if, on a north-up map, p is to the right of a -> b. */
static inline double side_of(oro_point a, oro_point b, oro_point p)
{
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

/* The point that is `t` of the way from a to b. */
static inline oro_point segment_point(oro_point a, oro_point b, double t)
{
    return (oro_point){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t};
}

/* How far from a to b, in 0..1, the point nearest to p lies. A segment may have no length. */
static inline double segment_nearest(oro_point a, oro_point b, oro_point p)
{
    const double length_squared = plan_distance_squared(a, b);
    const double scale = length_squared > 1e-300 ? 1 / length_squared : 0;
    const double t = ((p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y)) * scale;
    const double from_start = t > 0 ? t : 0;
    return from_start < 1 ? from_start : 1;
}

/* Has no branches, so a loop over p vectorizes. */
static inline double segment_distance_squared(oro_point a, oro_point b, oro_point p)
{
    const double t = segment_nearest(a, b, p);
    const double dx = p.x - a.x - (b.x - a.x) * t, dy = p.y - a.y - (b.y - a.y) * t;
    return dx * dx + dy * dy;
}

static inline double segment_distance(oro_point a, oro_point b, oro_point p)
{
    return sqrt(segment_distance_squared(a, b, p));
}

/* Whether a -> b and c -> d form an X. To touch is not to cross. */
static inline bool segments_cross(oro_point a, oro_point b, oro_point c, oro_point d)
{
    return side_of(a, b, c) * side_of(a, b, d) < 0 && side_of(c, d, a) * side_of(c, d, b) < 0;
}

/* The least distance between a -> b and c -> d: 0 if they touch or cross. */
static inline double segments_distance(oro_point a, oro_point b, oro_point c, oro_point d)
{
    const double ends[] = {segment_distance_squared(a, b, c), segment_distance_squared(a, b, d),
                           segment_distance_squared(c, d, a), segment_distance_squared(c, d, b)};
    double least = ends[0];
    for (int i = 1; i < 4; i++)
        least = ends[i] < least ? ends[i] : least;
    return segments_cross(a, b, c, d) ? 0 : sqrt(least);
}

#endif
