/* Bridges and tunnels: where the roads leave the ground, and how they clear what they pass. */
#include "network.h"

/* Meters from one road up to another that passes over it. */
#define CLEARANCE 5.5
#define LEVEL_REACH 10
/* By which the way up to a bridge is steeper than the road would be. */
#define RAMP 0.08
/* Ground that climbs faster from a shore is the river's bank, which a bridge spans too. */
#define STEEP_BANK 0.2
/* A fill needs more room than its angle says: its toe is rounded, and the shore may be oblique. */
#define TOE_MARGIN 2

static bool is_span(const network *n, stop at)
{
    return n->is_wet[at.station] || leaves_ground(&n->works->roads[at.station]);
}

static bool climbs_steeply(const network *n, const stop *from, int64_t way)
{
    return n->grounds[from[way].station] - n->grounds[from->station] >=
           STEEP_BANK * fabs(from[way].along - from->along);
}

/* A span over water starts from the top of its banks, as far as both go. */
static void climb_banks(const network *n, stroke s, const stop **from, const stop **to)
{
    const stop *first = n->works->stops.items + s.first, *last = n->works->stops.items + s.end - 1;
    for (;;) {
        const bool from_is_lower = n->grounds[(*from)->station] <= n->grounds[(*to)->station];
        const stop **lower = from_is_lower ? from : to;
        const int64_t way = from_is_lower ? -1 : 1;
        if (*lower == (from_is_lower ? first : last) || !climbs_steeply(n, *lower, way))
            return;
        *lower += way;
    }
}

/* The water stands no higher than the lower of its shores. A road with heights of its own is lifted
 * only if it would drown. */
static bool set_floors(const network *n, const stop *from, const stop *to, double *floors)
{
    bool is_wet = false;
    for (const stop *shore = from, *at; shore < to; shore = at) {
        for (at = shore + 1; at < to && n->is_wet[at->station];)
            at++;
        const double level = oro_minf(n->grounds[shore->station], n->grounds[at->station]);
        for (const stop *over = shore + 1; over < at; over++) {
            is_wet = true;
            if (!n->works->roads[over->station].is_own || n->at[over->station].z < level)
                floors[over->station] = level + n->carve->headroom;
        }
    }
    return is_wet;
}

double *lay_spans(const network *n, double *z)
{
    const earthworks *e = n->works;
    double *floors = n->node->in[CARVE_CROSSED]->type ? filled_with(n, -INFINITY) : NULL;
    for (const stroke *s = e->strokes.items; s && s < e->strokes.items + e->strokes.count; s++) {
        const stop *last = e->stops.items + s->end - 1;
        for (const stop *from = e->stops.items + s->first, *to; from < last; from = to) {
            for (to = from + 1; to < last && is_span(n, *to);)
                to++;
            const stop *start = from, *end = to;
            if (to == from + 1)
                continue;
            if (floors && set_floors(n, from, to, floors))
                climb_banks(n, *s, &start, &end);
            for (const stop *at = start + 1; at < end && !e->roads[at->station].is_own; at++)
                z[at->station] = oro_mix(z[start->station], z[end->station],
                                         (at->along - start->along) /
                                             oro_max(end->along - start->along, 1e-300));
        }
    }
    return floors;
}

/* Moves the roads by `side` times what they lack, which is kept negated. Pins hold them back. */
static void ramp_roads(network *n, double *lacks, double side, double *z)
{
    bool lacks_any = false;
    for (int64_t i = 0; i < n->count; i++)
        lacks_any |= lacks[i] < -HEIGHT_TOLERANCE;
    if (lacks_any) {
        double *rises = rises_at(n, RAMP), *room = filled_with(n, INFINITY);
        for (int64_t k = 0; k < n->pins.count; k++)
            room[n->pins.items[k]] = 0;
        lower_to_envelope(n, rises, lacks);
        lower_to_envelope(n, rises, room);
        for (int64_t i = 0; i < n->count; i++)
            z[i] += side * oro_min(-lacks[i], room[i]);
        oro_release(n->node, rises);
        oro_release(n->node, room);
    }
    oro_release(n->node, lacks);
}

/* A span is clear for some way to each side of a road that it passes, or it would have a peak. */
static void hold_level(const network *n, const double *z, int32_t middle, double side, double spare,
                       double *lacks)
{
    for (int32_t way = -1; way <= 1; way += 2)
        for (int32_t i = middle; i >= 0 && i < n->count && leaves_ground(&n->works->roads[i]) &&
                                 plan_distance(n->at[i], n->at[middle]) <= LEVEL_REACH;
             i += way)
            lacks[i] = oro_min(lacks[i], spare + side * (z[i] - z[middle]));
}

void clear_spans(network *n, const double *floors, double *z)
{
    if (!floors && !n->overpasses.count)
        return;
    const road_station *roads = n->works->roads;
    double *lifts = filled_with(n, 0), *drops = filled_with(n, 0);
    for (int64_t i = 0; floors && i < n->count; i++)
        lifts[i] = oro_min(z[i] - floors[i], 0);
    for (int64_t k = 0; k < n->overpasses.count; k++) {
        const overpass o = n->overpasses.items[k];
        const double spare = z[o.upper] - z[o.lower] - CLEARANCE;
        if (roads[o.upper].is_bridge && !roads[o.upper].is_own)
            hold_level(n, z, o.upper, 1, spare, lifts);
        else if (roads[o.lower].is_tunnel && !roads[o.lower].is_own)
            hold_level(n, z, o.lower, -1, spare, drops);
    }
    ramp_roads(n, lifts, 1, z);
    ramp_roads(n, drops, -1, z);
}

/* From the stop `shore` by `way`. Returns the stop after the bridge's new end. */
static int64_t set_back(const network *n, stroke s, int64_t shore, int64_t way)
{
    const earthworks *e = n->works;
    const stop *stops = e->stops.items;
    const double slope = has_angle(n->carve) ? n->carve->slope : 1;
    int64_t k = shore;
    for (; k >= s.first && k < s.end && !leaves_ground(&e->roads[stops[k].station]); k += way) {
        const int32_t i = stops[k].station;
        const double z = n->at[i].z,
                     fill = z > n->grounds[i] ? z - n->grounds[stops[shore].station] : 0;
        if (fabs(stops[k].along - stops[shore].along) >
            e->stations.widths[i] / 2 + n->carve->shoulder + oro_max(TOE_MARGIN * fill / slope, 0))
            break;
        e->roads[i].is_bridge = true;
    }
    return k;
}

/* A bridge that is a path of its own ends where it was drawn to, and so does one that was carved
 * before, which has its banking. */
void set_back_abutments(const network *n)
{
    const earthworks *e = n->works;
    const stop *stops = e->stops.items;
    for (int64_t i = 0; i < n->count; i++)
        e->roads[i].is_bridge |= n->is_wet[i];
    for (int64_t number = 0; number < e->strokes.count; number++) {
        const stroke s = e->strokes.items[number];
        for (int64_t k = s.first; k + 1 < s.end; k++) {
            const bool here = e->roads[stops[k].station].is_bridge,
                       next = e->roads[stops[k + 1].station].is_bridge;
            const bool is_as_drawn = n->fields.banking || stops[k].along == stops[k + 1].along;
            if (here == next || (is_as_drawn && !n->is_wet[stops[k + next].station]))
                continue;
            if (here)
                k = oro_clampi(set_back(n, s, k + 1, 1) - 1, k, s.end);
            else
                set_back(n, s, k, -1);
        }
    }
}
