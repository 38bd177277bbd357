/* How the search drives a road: a few corners at a time, within the limits, adding up its cost. */
#ifndef ROADS_DRIVE_H
#define ROADS_DRIVE_H

#include "route.h"

/* Some corners, each with the same turn before a leg of the same length. */
typedef struct {
    double turn, length;
    int32_t corners;
    bool arrives;  /* at the goal */
    int32_t joins; /* the stretch at which it does, in a network */
} move;

/* The end of a road so far. */
typedef struct {
    oro_point at;
    double heading; /* in radians */
    double cost;
    double lowest, highest; /* the z that any profile so far can have reached */
    move last;              /* from the parent to here */
    float span;             /* the length of the bridge that it is on */
    float opening;          /* the heading of the first leg */
    int32_t parent;         /* or -1 */
    /* A far ancestor, as in Myers, "An Applicative Random-Access Stack" (1983). */
    int32_t jump, jump_depth, depth;
} pose;

/* Where a road is to go. */
typedef struct {
    const landscape *land;
    const road_map *roads; /* that it is to join, or NULL */
    waypoint goal;
} journey;

static inline oro_point direction_of(double radians)
{
    return (oro_point){oro_cos(radians), oro_sin(radians), 0};
}

static inline oro_point turned(oro_point way, oro_point by)
{
    return (oro_point){way.x * by.x - way.y * by.y, way.x * by.y + way.y * by.x, 0};
}

/* Takes a pose one leg further, to a plot. Its z stays as near to the ground as the grade allows.
 * Where that is not near enough, it is taken to have left the ground in time. */
static inline bool climb(const landscape *land, pose *p, plot here, double length, double rise)
{
    const route *o = land->options;
    const double z = p->at.z, wanted = is_wet(here) ? oro_max(z, here.ground) : here.ground;
    p->lowest = oro_max(p->lowest - rise, here.ground - (is_wet(here) ? 0 : o->max_cut));
    p->highest = oro_min(p->highest + rise, is_wet(here) ? INFINITY : here.ground + o->max_cut);
    p->at.z = oro_clamp(oro_clamp(wanted, z - rise, z + rise), p->lowest, p->highest);
    p->span = is_wet(here) ? p->span + (float)length : 0;
    p->cost += length * (here.value + (is_wet(here) ? 0 : earthwork_cost(land, p->at.z - wanted)));
    return p->lowest <= p->highest && p->span <= o->max_bridge;
}

static inline bool land_on(const landscape *land, pose *p, double z)
{
    if (z < p->lowest - 1e-4 || z > p->highest + 1e-4)
        return false;
    p->cost += debt_of(land, z - p->at.z);
    p->at.z = p->lowest = p->highest = z;
    return true;
}

/* Drives a pose through a move. `way` is its heading and `by` the move's turn, as directions. Notes
 * the corners in `trail`, unless that is NULL. Returns whether the move can be built. */
static inline bool drive(const journey *s, pose *p, move m, oro_point way, oro_point by,
                         plan_corner *trail)
{
    const landscape *land = s->land;
    const double run = m.length * share_after_rounding(by.y / (1 + by.x));
    for (int32_t k = 0; k < m.corners; k++) {
        way = turned(way, by);
        const bool is_goal = m.arrives && k + 1 == m.corners;
        const bool nears_road = m.arrives && s->roads;
        const double share =
            nears_road
                ? share_that_climbs(land->options, plan_distance(p->at, s->goal.at), m.length)
                : 1;
        p->at = is_goal ? (oro_point){s->goal.at.x, s->goal.at.y, p->at.z}
                        : plan_step(p->at, way, m.length);
        const plot here = plot_at(&land->map, p->at);
        if (!climb(land, p, here, m.length, land->options->max_grade * run * share) ||
            !(is_goal ? s->goal.is_wet || land_on(land, p, s->goal.at.z)
                      : is_passable(land, p->at, here)))
            return false;
        if (s->roads && !is_goal && !keeps_clear(s->roads, p->at, nears_road ? &s->goal.at : NULL))
            return false;
        if (trail)
            trail[k] = (plan_corner){p->at, is_goal};
    }
    p->cost += m.corners * bend_cost(land, m.turn, m.length);
    p->opening = p->depth > 0 ? p->opening : (float)(p->heading + m.turn);
    p->heading += m.turn * m.corners;
    p->last = m;
    return true;
}

#endif
