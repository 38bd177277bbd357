/* The roads while they are graded together. */
#ifndef CARVE_NETWORK_H
#define CARVE_NETWORK_H

#include "roads.h"

/* Roads that share a place are compared in pairs. */
enum { MOST_ROADS_AT_A_PLACE = 100 };

/* The input's fields; any may be NULL. */
typedef struct {
    const oro_field *bridge, *tunnel, *layer, *banking;
} road_fields;

/* A station that lies on or right beside another road, whose heights must agree with it. */
typedef struct {
    int32_t station,
        other;           /* it is square to a place `share` of the way from `other` to the next */
    float share, across; /* and lies so far to the right of that */
    float allowed;       /* by how much their heights may differ */
    float wanted;        /* the same or less, to ease a steep junction */
    bool yields;         /* it alone is moved for that */
    bool tilts_other;
} tie;

/* Two stations at one place, on different storeys. */
typedef struct {
    int32_t upper, lower;
} overpass;

typedef struct {
    earthworks *works;
    const carve *carve;
    oro_node *node;
    road_fields fields;
    int64_t count; /* of stations, by which the next arrays go */
    oro_point *at;
    float *grounds, *edge_grounds; /* the second has the left and the right of each */
    bool *is_wet;
    int32_t *rings;    /* the next station at the same junction, which may be itself */
    uint8_t *covers;   /* how many other roads lie on it, while the ties are made */
    int32_t *partners; /* by end: the one with which its stroke goes on, or -1 */
    ARRAY(tie) ties;
    ARRAY(overpass) overpasses;
    ARRAY(int32_t) junctions; /* a station of each ring that is more than a joint in a stroke */
    ARRAY(int32_t) joints;    /* and of each of the others */
    ARRAY(int32_t) pins;      /* the ends that must stay at their height */
    int32_t *tie_starts, *ties_by_station; /* made when they are first needed */
} network;

road_fields road_fields_of(const oro_paths *paths);

/* What the fields say of a place along the input. */
road_station station_from(const road_fields *fields, double source);

/* Fails if `count` roads are too many for one place. */
void check_crowd(const network *n, int64_t count, oro_point at);

/* The paths without the tangles that a GPS leaves where it stands still. `sources` gets an entry
 * for each point: its number in the input. */
oro_paths without_standstills(oro_node *node, const oro_paths *paths, const int32_t *numbers,
                              double **sources);

/* The paths with a point wherever two cross or touch. `sources` is replaced by that of the result.
 */
oro_paths cut_at_crossings(const network *n, const oro_paths *paths, double **sources);

/* Makes the rings, overpasses and strokes. */
void join_roads(network *n);

/* Makes the ties and the pins, from pieces that take in the bridges too. */
void tie_roads(network *n);

/* Rounds values, which go by station, over `length` meters. Those that are `sided` change sign with
 * the direction of their path. */
void round_along(const network *n, stroke s, double *values, bool sided, double length);

/* Adds to `values` each of `changes` that is not NaN, fading out along its stroke before the next.
 */
void spread_changes(const network *n, const double *changes, bool sided, double *values);

/* Moves the heights until they agree at the junctions and ties. Returns the greatest move. */
double reconcile(const network *n, double *z);

/* By station: how far a road may rise on its way to the next, at a grade. */
double *rises_at(const network *n, double grade);

/* Lowers values until none is above a neighbor by more than `rises`, or than a tie allows. */
void lower_to_envelope(network *n, const double *rises, double *values);

/* Changes heights that are too steep, as much up as down. Where the pins forbid that it fails if a
 * grade was asked for, and else does nothing. `floors` are kept as far as they can be. */
void limit_grade(network *n, const double *floors, double *z);

/* Takes bridges and tunnels straight from end to end. Returns by station the least height of a
 * bridge over water, or NULL if there is none. */
double *lay_spans(const network *n, double *z);

/* Lifts bridges to their `floors` and above other roads, and sinks tunnels, with ramps. */
void clear_spans(network *n, const double *floors, double *z);

/* Marks the bridges over water, and takes them on over land until their fills keep out of it. */
void set_back_abutments(const network *n);

/* Sets `tilts`, first for the bends, and at last so that a junction lies in one plane. */
void bank_bends(const network *n);
void lean_junctions(const network *n, const double *z);

/* By station, from oro_alloc. */
static inline double *filled_with(const network *n, double value)
{
    double *values = oro_alloc(n->node, n->count, sizeof *values);
    for (int64_t i = 0; i < n->count; i++)
        values[i] = value;
    return values;
}

static inline double height_beside(const double *z, tie t)
{
    return oro_mix(z[t.other], z[t.other + 1], t.share);
}

static inline int32_t nearest_other(tie t)
{
    return t.other + (t.share > 0.5f);
}

#endif
