/* How strongly a line pulls the ground around it.
 *
 * The nearest point alone would leave a crease wherever two parts of a line are equally near. So
 * the pull is a sum: each place along the line where the distance has a minimum adds its own, and
 * each maximum takes its own away. Beside a lone straight line that is just the nearest point's,
 * however many pieces the line has; inside a bend it is a smooth fillet. Minima and maxima lie
 * within segments or at joints, and each is seen only from a convex zone of the map. */
#ifndef SKETCH_PULL_H
#define SKETCH_PULL_H

#include <orograph/kit/array.h>
#include <orograph/kit/linework.h>
#include <orograph/math.h>

/* Pulls are odds: a pull of p moves the ground p / (1 + p) of the way. This one is on the line. */
#define FULL_PULL 1e12

/* The places p for which (p - (x, y)) . (east, south) > least. */
typedef struct {
    double x, y, east, south, least;
} half_plane;

enum { ZONE_SIDES = 4 };

/* One term of the sum. u is meters from `origin` along (east, south). */
typedef struct {
    half_plane sides[ZONE_SIDES];
    box bounds;
    oro_point origin;
    double east, south;
    double roundness;        /* 1 if distance is from `origin`, and 0 if from the line through it */
    double sign;             /* 1 for a minimum, -1 for a maximum */
    double grade;            /* what z gains with u */
    double radius, widening; /* half of the line's width, and what that gains with u */
    double is_corner;        /* 1 around a joint between two segments, and otherwise 0 */
} zone;

typedef ARRAY(zone) zone_list;

/* How the pull fades from a line's edge. */
typedef struct {
    double falloff, sharpness;
} flank;

/* The pull at `t` of the way across the flank: the odds of a smoothstep, or of a parabola. */
ORO_INLINE double pull_at(double t, double sharpness)
{
    const double left = 1 - t, bulge = 2 * (1 - sharpness);
    const double share = left * left * (1 + bulge * t);
    return share / oro_max(t * (1 + left - bulge * left * left), 1 / FULL_PULL);
}

/* Columns `first` to `end` - 1. */
typedef struct {
    int32_t first, end;
} column_range;

/* The sums over some samples of a block. */
typedef struct {
    const oro_grid *grid;
    oro_rect rect;
    const double *x; /* of its columns */
    double *pull;
    double *moment; /* of each term's pull times its z */
} pull_map;

/* Appends a line's zones. Those of an outline lie outside its area. A ring has no ends. */
void add_zones(oro_node *node, const linework *work, const polyline *line, bool is_ring,
               double falloff, zone_list *zones);

/* Drops what rounding has left below 0. Returns, in scratch memory, the columns of each row outside
 * which nothing pulls. */
const column_range *finish_pulls(oro_node *node, const pull_map *map);

void add_pull(const zone *term, flank profile, const pull_map *onto);

/* Finds how far each sample lies behind a line: past its edge, on the side that is not `side` (1
 * for the right, -1 for the left, 0 for neither). Past an end, the line goes straight on. `nearest`
 * starts as infinity, and keeps the least distance so far. */
void measure_behind(const zone *term, double side, const pull_map *samples, double *nearest,
                    double *behind);

#endif
