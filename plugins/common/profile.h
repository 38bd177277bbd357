/* A road's profile: its height along its length, within a grade. */
#ifndef COMMON_PROFILE_H
#define COMMON_PROFILE_H

#include <orograph/plugin.h>
#include <stdbool.h>

/* The fields of a road. The first two are 1 or 0. Roads meet only within a layer. Banking is in
 * degrees, and positive where the right-hand edge is the lower. */
#define BRIDGE_FIELD "bridge"
#define TUNNEL_FIELD "tunnel"
#define LAYER_FIELD "layer"
#define BANKING_FIELD "banking"

/* Heights come from floats, so a slope of just the grade may seem a little steeper. */
#define HEIGHT_TOLERANCE 1e-3

typedef struct {
    double along;     /* meters from the start */
    double ground;    /* what the road should follow */
    double low, high; /* what it must stay between; either may be infinite */
    double z;         /* the result */
    double envelope;  /* working space */
    bool is_wet;      /* over water, where it follows nothing */
} profile_point;

/* Carries each point's bounds to the others at the grade. Returns the height by which they
 * cannot all be kept, or 0. */
double spread_bounds(profile_point *road, int64_t count, double grade);

/* After spread_bounds: lifts the road `headroom` above each water that it crosses, or as far as its
 * bounds allow. Returns a point at which they hold it under the water, or -1. */
int64_t clear_water(profile_point *road, int64_t count, double grade, double headroom);

/* After spread_bounds: sets z to the mean of the highest profile below the ground and the lowest
 * above it that keep to the grade. That keeps to it too, cuts as deep as it fills, and leaves
 * gentle ground alone. Some point must be dry. */
void balance_profile(profile_point *road, int64_t count, double grade);

/* Rounds the crests and dips of z over `length` meters. It keeps the grade, ends and bounds. */
void round_profile(oro_node *node, profile_point *road, int64_t count, double length);

static inline void pin_height(profile_point *point, double z)
{
    point->low = point->high = z;
}

#endif
