/* Finds where roads lie on one another, and brings their heights together there. */
#include "network.h"

#include <stdlib.h>

/* Across a junction of roads that meet squarely; the more they run alike, the less. */
#define STEEPEST_CROSS_SLOPE 0.5
/* The steepest that a road crosses another, arrives at one, and turns a sharp corner. */
#define CROSSING_GRADE 0.1
#define SIDE_ROAD_GRADE 0.06
#define LANDING_GRADE 0.02
/* The sine of the angle from which two roads cross, and do not just run side by side. */
#define CROSSING_SINE 0.3
#define SQUARE_SINE 0.9
/* The legs of a sharp corner overlap for about so many widths. */
#define CORNER_WIDTHS 8
/* Heights that differ by fewer meters are the same. */
#define AGREEMENT 1e-6

static double half_width_of(const piece *p)
{
    return p->half_width + oro_max(p->widening, 0);
}

/* So that a station on each side of a road is tied to it, however narrow it is. */
static double margin_of(const network *n)
{
    return oro_max(n->carve->shoulder, 1.5 * n->works->step);
}

/* Whether two stations are on the two legs of one corner, which may be the start of a lap. */
static bool share_a_corner(const network *n, int64_t path, int32_t a, int32_t b, double reach)
{
    const int64_t *starts = n->works->stations.starts;
    const int64_t apart = abs(a - b), around = starts[path + 1] - starts[path] - apart;
    const bool is_lap = n->partners[2 * path] == 2 * path + 1;
    return (double)(is_lap && around < apart ? around : apart) * n->works->step <
           CORNER_WIDTHS * reach;
}

static void tie_station(network *n, const piece *own, int32_t i, const piece *p)
{
    const earthworks *e = n->works;
    const double x = n->at[i].x - p->x, y = n->at[i].y - p->y;
    const double along = x * p->east + y * p->south, across = y * p->east - x * p->south;
    const double nearest = oro_clamp(along, 0, p->length),
                 position = nearest / p->length * p->parts;
    const int32_t other = p->first + (int32_t)oro_min(position, p->parts - 1);
    const double distance = sqrt(across * across + (along - nearest) * (along - nearest));
    const double half = e->stations.widths[other] / 2, both = half + e->stations.widths[i] / 2;
    const int64_t *starts = e->stations.starts;
    const bool is_square = along == nearest, is_apart = own->path != p->path;
    const bool is_end = i == starts[own->path] || i + 1 == starts[own->path + 1];
    if (distance > both + (is_square && is_apart ? margin_of(n) : 0) ||
        !(is_square || (is_end && is_apart)))
        return;
    tie t = {.station = i,
             .other = other,
             .share = (float)(position - (other - p->first)),
             .across = (float)across};
    const road_station here = e->roads[i], there = e->roads[nearest_other(t)];
    if (storey_of(here) != storey_of(there) || (!is_apart && abs(nearest_other(t) - i) <= 1))
        return;

    const double sine = is_square ? fabs(own->east * p->south - own->south * p->east) : 1;
    t.allowed = t.wanted =
        distance > both ? INFINITY : (float)(STEEPEST_CROSS_SLOPE * sine * distance);
    /* A corner has one tilt for both legs, so it cannot lean, and is a landing. */
    const bool is_corner = !is_apart && share_a_corner(n, p->path, i, other, both);
    if (distance <= half && !here.is_own && (is_corner || there.is_through)) {
        const double grade = is_corner         ? LANDING_GRADE
                             : here.is_through ? CROSSING_GRADE
                                               : SIDE_ROAD_GRADE;
        t.wanted = oro_minf(t.allowed, (float)(grade * distance));
        t.yields = !is_corner && sine > CROSSING_SINE;
    }
    t.tilts_other = is_square && !is_corner && distance > half / 4 + e->step / 16 &&
                    distance <= (sine > CROSSING_SINE ? half + margin_of(n) : both);
    if (distance <= both || t.tilts_other)
        ARRAY_PUSH(n->node, &n->ties, t);
    if (along > 0 && along < p->length && distance <= half)
        check_crowd(n, 1 + ++n->covers[i], n->at[i]);
    e->roads[i].is_tied |= distance <= both;
    e->roads[i].is_oblique |=
        distance <= both && distance > half / 4 && (sine < SQUARE_SINE || is_corner);
}

typedef struct {
    double from, to; /* meters along a piece */
} stretch;

/* Where `own` is within `reach` of the endless line through `near`. */
static stretch stretch_beside(const piece *own, const piece *near, double reach)
{
    const double across = (own->y - near->y) * near->east - (own->x - near->x) * near->south;
    const double sine = own->south * near->east - own->east * near->south;
    if (sine == 0)
        return (stretch){fabs(across) <= reach ? -INFINITY : INFINITY, INFINITY};
    const double a = (-reach - across) / sine, b = (reach - across) / sine;
    return (stretch){oro_min(a, b), oro_max(a, b)};
}

/* Only the stations of `own` that are abreast of `near`, and close to its line, are tried. */
static void tie_pieces(network *n, const piece *own, const piece *near)
{
    const double reach = half_width_of(own) + half_width_of(near) + margin_of(n);
    const bool is_same_bend =
        own->path == near->path && own->east * near->east + own->south * near->south > 0 &&
        (own->first + own->parts == near->first || near->first + near->parts == own->first);
    if (own == near || is_same_bend)
        return;
    const double a = (near->x - own->x) * own->east + (near->y - own->y) * own->south;
    const double b = (near->end_x - own->x) * own->east + (near->end_y - own->y) * own->south;
    const double per_meter = own->parts / own->length;
    const bool is_last = own->first + own->parts + 1 == n->works->stations.starts[own->path + 1];
    /* The places and widths of stations may stray from their pieces by the slack. */
    const stretch close = stretch_beside(own, near, reach + 2 * n->carve->slack);
    if (close.from > own->length + n->carve->slack || close.to < -n->carve->slack)
        return;
    const double from = oro_max(oro_min(a, b) - reach, close.from),
                 to = oro_min(oro_max(a, b) + reach, close.to);
    const int32_t first = (int32_t)oro_clamp(from * per_meter, 0, own->parts);
    const int32_t last = (int32_t)oro_clamp(to * per_meter + 1, 0, own->parts - !is_last);
    for (int32_t k = first; k <= last; k++)
        tie_station(n, own, own->first + k, near);
}

static void find_pins(network *n)
{
    const earthworks *e = n->works;
    for (int64_t end = 0; end < 2 * e->stations.count; end++) {
        const int32_t i = (int32_t)point_at_end(&e->stations, end);
        if (n->rings[i] == i && !e->roads[i].is_tied &&
            (n->carve->ends == ENDS_GROUND || e->roads[i].is_own))
            ARRAY_PUSH(n->node, &n->pins, i);
    }
}

void tie_roads(network *n)
{
    const earthworks *e = n->works;
    box *boxes = oro_alloc(n->node, e->pieces.count, sizeof *boxes);
    for (int64_t k = 0; k < e->pieces.count; k++) {
        const piece *p = &e->pieces.items[k];
        boxes[k] = box_around(n->at[p->first], n->at[p->first + p->parts],
                              half_width_of(p) + margin_of(n) / 2);
    }
    const buckets index = buckets_build(n->node, boxes, e->pieces.count);
    n->covers = oro_alloc(n->node, n->count, sizeof *n->covers);
    for (int64_t k = 0; k < e->pieces.count; k++) {
        const uint64_t mark = oro_scratch_mark(n->node);
        const bucket_hits hits = buckets_find(n->node, &index, boxes[k]);
        for (int64_t h = 0; h < hits.count; h++)
            tie_pieces(n, &e->pieces.items[k], &e->pieces.items[hits.items[h]]);
        oro_scratch_rewind(n->node, mark);
        oro_progress(n->node, 0.25 * (double)k / (double)e->pieces.count);
    }
    buckets_release(n->node, &index);
    oro_release(n->node, boxes);
    oro_release(n->node, n->covers);
    find_pins(n);
}

/* The higher rank keeps its height. */
static int32_t rank_of(const network *n, int32_t station)
{
    return 2 * n->works->roads[station].is_own + n->works->roads[station].is_through;
}

static double height_of_ring(const network *n, int32_t first, const double *z)
{
    int32_t best = -1, count = 0, i = first;
    double mean = 0;
    do {
        if (rank_of(n, i) > best) {
            best = rank_of(n, i);
            count = 0;
        }
        if (rank_of(n, i) == best)
            mean = count++ ? mean + (z[i] - mean) / count : z[i];
    } while ((i = n->rings[i]) != first);
    return mean;
}

/* Junctions and pins stay as they are, unless they have a change of their own. */
static double apply_changes(const network *n, double *changes, double *z)
{
    double most = 0;
    for (int64_t i = 0; i < n->count; i++)
        most = oro_given(changes[i]) ? oro_max(most, fabs(changes[i])) : most;
    for (int64_t k = 0; k < n->junctions.count; k++) {
        int32_t i = n->junctions.items[k];
        do
            changes[i] = oro_given(changes[i]) ? changes[i] : 0;
        while ((i = n->rings[i]) != n->junctions.items[k]);
    }
    for (int64_t k = 0; k < n->pins.count; k++)
        changes[n->pins.items[k]] = 0;
    if (most > AGREEMENT)
        spread_changes(n, changes, false, z);
    oro_release(n->node, changes);
    return most;
}

static double meet_at_junctions(const network *n, double *z)
{
    double *changes = filled_with(n, NAN);
    for (int64_t k = 0; k < n->junctions.count + n->joints.count; k++) {
        const bool is_joint = k >= n->junctions.count;
        int32_t i = is_joint ? n->joints.items[k - n->junctions.count] : n->junctions.items[k];
        const double height = height_of_ring(n, i, z);
        if (is_joint && fabs(height - z[i]) <= AGREEMENT)
            continue;
        for (; !oro_given(changes[i]); i = n->rings[i])
            changes[i] = height - z[i];
    }
    return apply_changes(n, changes, z);
}

static void add_to_mean(double *means, int32_t *counts, int32_t i, double value)
{
    means[i] = counts[i]++ ? means[i] + (value - means[i]) / counts[i] : value;
}

static double level_overlaps(const network *n, double *z)
{
    double *changes = filled_with(n, NAN);
    int32_t *counts = oro_alloc(n->node, n->count, sizeof *counts);
    for (int64_t k = 0; k < n->ties.count; k++) {
        const tie t = n->ties.items[k];
        const int32_t other = nearest_other(t);
        const int32_t lead = t.yields ? -1 : rank_of(n, t.station) - rank_of(n, other);
        const double above =
            z[t.station] - (height_beside(z, t) - n->works->tilts[other] * t.across);
        const double excess = above - oro_clamp(above, -t.wanted, t.wanted);
        if (fabs(excess) <= HEIGHT_TOLERANCE)
            continue;
        if (lead <= 0)
            add_to_mean(changes, counts, t.station, lead ? -excess : -excess / 2);
        if (lead >= 0)
            add_to_mean(changes, counts, other, lead ? excess : excess / 2);
    }
    oro_release(n->node, counts);
    return apply_changes(n, changes, z);
}

double reconcile(const network *n, double *z)
{
    if (!n->ties.count && !n->junctions.count && !n->joints.count)
        return 0;
    const double met = meet_at_junctions(n, z), leveled = level_overlaps(n, z);
    if (leveled > 0)
        meet_at_junctions(n, z);
    return oro_max(met, leveled);
}
