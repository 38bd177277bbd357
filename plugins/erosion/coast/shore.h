/* What the parts of `coast` share. */
#ifndef EROSION_SHORE_H
#define EROSION_SHORE_H

#include "erosion/field.h"

typedef struct {
    float sea_level, waves_from, retreat, beach_width;
} coast;

/* The plan of the new coast, on the node's grid. All are in meters. */
typedef struct {
    field inland;  /* from the old shoreline; negative at sea */
    field retreat; /* how far the waves have cut */
    field strand;  /* from the beaches' waterline, which is buried inland where there is none */
} shore;

/* shoreline.c: the distance from the contour at `level`, negative below it and held to `reach`. */
field distance_to_shoreline(oro_node *node, field ground, float level, float reach);

/* waves.c: by cell, the energy of the waves, which is about 1 off a shore that faces them. `sea` is
 * the share of each cell that is water, and its cells are `cell` meters wide. */
field spread_waves(oro_node *node, field sea, double cell, float waves_from);

/* plan.c: how far from the shoreline anything changes; and the plan, given those distances. */
float shore_reach(const coast *c);
shore plan_shore(oro_node *node, const coast *c, field ground, field hardness, field inland);

/* The grain of the rock, and how much of it the grid can show. */
typedef struct {
    uint64_t seed;
    double cove_size;
    double strike_east, strike_south; /* the way that the beds run */
    float spacing;
} bedrock;

/* A row of the new shore. */
typedef struct {
    float *height; /* above the sea */
    float *cliff, *beach, *platform;
} shore_row;

/* profile.c: each changes a row that holds the ground, and masks of 0, as a row of the plan says.
 */
bedrock bedrock_for(const oro_node *node, const coast *c);
void cut_rock(const bedrock *rock, const oro_grid *grid, int64_t y, const float *inland,
              const float *retreat, const shore_row *row);
void lay_sand(const oro_grid *grid, const float *strand, float width, const shore_row *row);

#endif
