#include "span.h"

#include <orograph/kit/segment.h>
#include <orograph/math.h>

/* In diagonals of a run: between these distances it gives way to its halves. */
#define HALVED_WITHIN 1.5
#define WHOLE_BEYOND 2.25

static double above_plane(const spanning *s, oro_point p)
{
    return p.z - s->middle.z - s->east * (p.x - s->middle.x) - s->south * (p.y - s->middle.y);
}

/* By least squares through the corners. An outline without breadth gets a level one. */
static void fit_plane(const line_segment *first, const line_segment *end, spanning *s)
{
    const double share = 1 / (double)(end - first);
    oro_point mean = {0, 0, 0};
    for (const line_segment *side = first; side < end; side++)
        mean = (oro_point){mean.x + side->from.x * share, mean.y + side->from.y * share,
                           mean.z + side->from.z * share};
    double xx = 0, xy = 0, yy = 0, xz = 0, yz = 0;
    for (const line_segment *side = first; side < end; side++) {
        const double x = side->from.x - mean.x, y = side->from.y - mean.y,
                     z = side->from.z - mean.z;
        xx += x * x;
        xy += x * y;
        yy += y * y;
        xz += x * z;
        yz += y * z;
    }
    const double spread = xx * yy - xy * xy;
    s->middle = mean;
    if (spread > 1e-10 * (xx + yy) * (xx + yy)) {
        s->east = (xz * yy - yz * xy) / spread;
        s->south = (yz * xx - xz * xy) / spread;
    }
}

/* What a run hands to the one that it is a half of. */
typedef struct {
    box bounds;
    double length, height; /* the mean above the plane */
} run_sums;

static run_sums add_runs(spanning *s, const line_segment *first, int64_t count, double sense)
{
    side_run *run = &s->runs[s->run_count++];
    oro_point from = first->from, to = first[count - 1].to;
    from.z = above_plane(s, from);
    to.z = above_plane(s, to);
    const double between_ends = (from.z + to.z) / 2;
    run_sums sums = {box_around(from, to, 0), plan_distance(from, to), between_ends};
    if (count > 1) {
        const run_sums a = add_runs(s, first, count / 2, sense),
                       b = add_runs(s, first + count / 2, count - count / 2, sense);
        sums = (run_sums){box_union(a.bounds, b.bounds), a.length + b.length,
                          oro_mix(a.height, b.height, b.length / (a.length + b.length))};
    }
    /* Its ends alone would miss whatever lies between. */
    from.z += sums.height - between_ends;
    to.z += sums.height - between_ends;
    const oro_point corner = {sums.bounds.west, sums.bounds.north, 0},
                    opposite = {sums.bounds.east, sums.bounds.south, 0};
    *run = (side_run){from,
                      to,
                      sense,
                      (corner.x + opposite.x) / 2,
                      (corner.y + opposite.y) / 2,
                      1 / oro_max(plan_distance_squared(corner, opposite), 1e-100),
                      2 * count - 1};
    return sums;
}

spanning span_outline(oro_node *node, const linework *work, const int32_t *next_line, int32_t line)
{
    spanning s = {0};
    fit_plane(work->segments + work->lines[line].first, work->segments + work->lines[line].end, &s);
    int64_t sides = 0;
    for (int32_t k = line; k >= 0; k = next_line[k])
        sides += work->lines[k].end - work->lines[k].first;
    s.runs = oro_alloc(node, 2 * sides, sizeof *s.runs);
    for (int32_t k = line; k >= 0; k = next_line[k]) {
        const polyline *own = &work->lines[k];
        add_runs(&s, work->segments + own->first, own->end - own->first, own->inner_side);
    }
    return s;
}

typedef struct {
    const double *x, *y;
    int32_t count;
    box bounds;
    double weights[SPAN_BATCH], moments[SPAN_BATCH];
} batch;

static void add_side(const side_run *side, const double *shares, batch *restrict all)
{
    const double tiny = 1e-30, sense = side->sense;
    const oro_point a = side->from, b = side->to;
    for (int32_t i = 0; i < all->count; i++) {
        const double ax = a.x - all->x[i], ay = a.y - all->y[i], bx = b.x - all->x[i],
                     by = b.y - all->y[i];
        const double to_a = sqrt(ax * ax + ay * ay), to_b = sqrt(bx * bx + by * by);
        const double cross = ax * by - ay * bx, dot = ax * bx + ay * by, both = to_a * to_b;
        /* The tangent of half the angle that the side spans, in the form that does not cancel. */
        const double above = dot < 0 ? both - dot : cross, below = dot < 0 ? cross : both + dot;
        const double weight = shares[i] * sense * above / (below * both + tiny);
        all->weights[i] += weight * (to_a + to_b);
        all->moments[i] += weight * (to_b * a.z + to_a * b.z);
    }
}

/* From 0 to 1 as a run goes from halved to whole. It never falls as a gap grows. */
ORO_INLINE double farness(const side_run *run, double east, double south)
{
    const double near = HALVED_WITHIN * HALVED_WITHIN, far = WHOLE_BEYOND * WHOLE_BEYOND;
    return oro_clamp(((east * east + south * south) * run->per_size - near) * (1 / (far - near)), 0,
                     1);
}

/* The shortcuts for a whole batch leave out only terms that are 0, so they change no bit. */
static void add_run(const side_run *run, const double *shares, batch *all)
{
    const box b = {all->bounds.west - run->x, all->bounds.north - run->y, all->bounds.east - run->x,
                   all->bounds.south - run->y};
    if (run->size == 1 ||
        farness(run, oro_clamp(0, b.west, b.east), oro_clamp(0, b.north, b.south)) == 1) {
        add_side(run, shares, all);
        return;
    }
    double rest[SPAN_BATCH];
    if (farness(run, oro_max(-b.west, b.east), oro_max(-b.north, b.south)) > 0) {
        double own[SPAN_BATCH];
        for (int32_t i = 0; i < all->count; i++) {
            const double t = farness(run, all->x[i] - run->x, all->y[i] - run->y);
            own[i] = shares[i] * (t * t * (3 - 2 * t));
            rest[i] = shares[i] - own[i];
        }
        add_side(run, own, all);
        shares = rest;
    }
    add_run(run + 1, shares, all);
    add_run(run + 1 + run[1].size, shares, all);
}

void span_heights(const spanning *surface, const double *x, const double *y, int32_t count,
                  double *heights)
{
    batch all = {x, y, count, .bounds = {x[0], y[0], x[0], y[0]}};
    double shares[SPAN_BATCH];
    for (int32_t i = 0; i < count; i++)
        all.bounds = box_union(all.bounds, (box){x[i], y[i], x[i], y[i]});
    for (int32_t i = 0; i < SPAN_BATCH; i++)
        shares[i] = 1;
    for (int64_t k = 0; k < surface->run_count; k += surface->runs[k].size)
        add_run(&surface->runs[k], shares, &all);
    for (int32_t i = 0; i < count; i++)
        heights[i] = (all.weights[i] != 0 ? all.moments[i] / all.weights[i] : 0) -
                     above_plane(surface, (oro_point){x[i], y[i], 0});
}
