/* How the roads lean: into their bends, and with the roads that they cross. */
#include "network.h"

#include <orograph/kit/field.h>

/* Meters over which a road rolls into a bend. */
#define ROLLING_LENGTH 40
/* A road with no tighter bend than this radius does not get all of its banking. */
#define WIDEST_BEND 5000
#define STEEPEST_BANKING 60

/* By station: the turn to the right, over the length. */
static void measure_bends(const earthworks *e, stroke s, double *bends)
{
    for (int64_t k = s.first; k < s.end; k++) {
        const oro_point before = place_of(e, stop_beside(e, s, k, -1)), at = place_of(e, k);
        const oro_point after = place_of(e, stop_beside(e, s, k, 1));
        const oro_point in = plan_heading(before, at), out = plan_heading(at, after);
        const double sine = in.x * out.y - in.y * out.x;
        const double turn = sine == 0 ? 0 : copysign(plan_distance(in, out), sine);
        const double length = (plan_distance(before, at) + plan_distance(at, after)) / 2;
        bends[e->stops.items[k].station] = e->stops.items[k].way * turn / length;
    }
}

static void bank_stroke(const network *n, stroke s, double *bends)
{
    const earthworks *e = n->works;
    measure_bends(e, s, bends);
    /* Twice, or the corners of a polygon would show. */
    round_along(n, s, bends, true, ROLLING_LENGTH);
    round_along(n, s, bends, true, 0.7 * ROLLING_LENGTH);
    double tightest = 1.0 / WIDEST_BEND;
    for (int64_t k = s.first; k < s.end; k++)
        tightest = oro_max(tightest, fabs(bends[e->stops.items[k].station]));
    for (int64_t k = s.first; k < s.end; k++) {
        const int32_t i = e->stops.items[k].station;
        e->tilts[i] = (float)slope_of(n->carve->banking * bends[i] / tightest);
    }
}

static double given_banking(const oro_field *field, double source)
{
    const int64_t point = (int64_t)source;
    const double share = source - (double)point;
    const double degrees =
        oro_mix(field_or(field, point, 0), field_or(field, point + (share > 0), 0), share);
    return oro_clamp(degrees, -STEEPEST_BANKING, STEEPEST_BANKING);
}

void bank_bends(const network *n)
{
    earthworks *e = n->works;
    e->tilts = oro_alloc(n->node, n->count, sizeof *e->tilts);
    if (!oro_given(n->carve->banking)) {
        for (int64_t i = 0; n->fields.banking && i < n->count; i++)
            e->tilts[i] = (float)slope_of(given_banking(n->fields.banking, e->roads[i].source));
        return;
    }
    double *bends = filled_with(n, 0);
    for (int64_t k = 0; k < e->strokes.count; k++)
        bank_stroke(n, e->strokes.items[k], bends);
    oro_release(n->node, bends);
}

/* Each tilt is the least-squares fit to the stations of other roads that lie square to it. */
void lean_junctions(const network *n, const double *z)
{
    if (!n->ties.count)
        return;
    float *tilts = n->works->tilts;
    double *changes = filled_with(n, 0), *sums = filled_with(n, 0);
    for (int64_t k = 0; k < n->ties.count; k++) {
        const tie t = n->ties.items[k];
        if (!t.tilts_other)
            continue;
        changes[nearest_other(t)] += t.across * (height_beside(z, t) - z[t.station]);
        sums[nearest_other(t)] += (double)t.across * t.across;
    }
    for (int64_t i = 0; i < n->count; i++) {
        changes[i] = sums[i] > 0 ? changes[i] / sums[i] - tilts[i] : NAN;
        sums[i] = 0;
    }
    spread_changes(n, changes, true, sums);
    for (int64_t k = 0; k < n->works->strokes.count; k++)
        round_along(n, n->works->strokes.items[k], sums, true, ROLLING_LENGTH / 4.0);
    const double steepest = slope_of(STEEPEST_BANKING);
    for (int64_t i = 0; i < n->count; i++)
        tilts[i] = (float)oro_clamp(tilts[i] + sums[i], -steepest, steepest);
    oro_release(n->node, changes);
    oro_release(n->node, sums);
}
