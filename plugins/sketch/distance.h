/* What distance measures from, and how. */
#ifndef SKETCH_DISTANCE_H
#define SKETCH_DISTANCE_H

#include <orograph/kit/linework.h>
#include <orograph/kit/segment.h>
#include <orograph/math.h>

enum { OUT_DISTANCE, OUT_INSIDE, OUT_ALONG, OUT_Z };

/* In meters: a sample that is nearer to a line is on it, but for rounding. */
#define ON_THE_LINE 1e-7f

/* A segment, in the form that is quickest to measure. */
typedef struct {
    double x, y, dx, dy, per_length_squared;
} ruler;

typedef struct {
    double limit;

    linework work;
    ruler *rulers;
    uint8_t *standings; /* by segment */
} distance;

/* From a segment's nearest point to a place. z is how far along the segment that is, in 0..1. */
ORO_INLINE oro_point offset_from(ruler r, double x, double y)
{
    const double east = x - r.x, south = y - r.y;
    const double t = oro_clamp((east * r.dx + south * r.dy) * r.per_length_squared, 0, 1);
    return (oro_point){east - r.dx * t, south - r.dy * t, t};
}

ORO_INLINE double squared_distance_from(ruler r, double x, double y)
{
    const oro_point offset = offset_from(r, x, y);
    return offset.x * offset.x + offset.y * offset.y;
}

/* A GPS that stands still leaves segments that lie exactly on others, all of which culling keeps.
 */
enum { NEEDED, NEEDED_FOR_Z, SPARE };

/* One of those for each segment. */
uint8_t *find_spares(oro_node *node, const linework *work);

/* Fills a block's `inside`, and makes its distances negative there. */
void mark_inside(const distance *d, const oro_block *block);

#endif
