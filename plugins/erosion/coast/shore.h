/* What the parts of `coast` share. */
#ifndef EROSION_SHORE_H
#define EROSION_SHORE_H

#include "erosion/lattice.h"

typedef struct {
    float sea_level, waves_from, retreat, beach_width;
    int32_t level; /* on which the coast is planned */
    float shown;   /* 1, or down to 0 on a grid that is too coarse for a shore */
} coast;

enum { COAST_GROUND, COAST_HARDNESS };

/* The plan of the new coast, on a block. All are in meters. */
typedef struct {
    patch inland;  /* from the old shoreline; negative at sea */
    patch retreat; /* how far the waves have cut */
    patch strand;  /* from the beaches' waterline, which is buried inland where there is none */
} shore;

/* shoreline.c: `ground`, less the cells along its rim, as heights above the sea. */
patch heights_above_sea(oro_node *node, patch ground, float sea_level);

/* The distance from where those are 0, negative at sea and held to `reach`. */
patch distance_to_shoreline(oro_node *node, patch heights, float reach);

/* waves.c: the sea around a tile, on ever coarser levels. */
enum { WAVE_DIRECTIONS = 16, LEVELS_A_CHART = 2, MOST_CHARTS = 4 };
typedef struct {
    int32_t count;
    patch charts[MOST_CHARTS]; /* 1 for water, and 0 for land */
    oro_box map;               /* beyond which is open sea */
    struct {
        float east, south, weight;
    } swells[WAVE_DIRECTIONS];
} waters;

/* The levels that they take, as a port's `other_levels`. */
uint32_t levels_of_charts(const oro_node *node, const coast *c);
waters chart_waters(oro_node *node, const coast *c, patch tile);

/* The energy of the waves at a place in the tile, or next to it: about 1 off a shore that faces
 * them. */
float wave_energy(const waters *sea, double x, double y);

/* plan.c: how far from the shoreline anything changes; and the level that suits that. */
float shore_reach(const coast *c);
int32_t level_of_plan(const oro_node *node, const coast *c);

/* False, and no plan, where no shore is within that reach. */
bool plan_shore(oro_node *node, const coast *c, patch model, shore *plan);

/* The grain of the rock, and how much of it the grid can show. */
typedef struct {
    uint64_t seed;
    double cove_size;
    double strike_east, strike_south; /* the way that the beds run */
    float spacing;
} bedrock;

#define CLIFF_SLOPE 2.15f /* about 65 degrees, over its ledges */

/* Samples of a cliff. */
typedef struct {
    int32_t count;
    const double *along, *across; /* meters, in the axes of the beds */
    const float *even;            /* its height above its foot, if it had no beds */
    float *rise;                  /* and with them */
} cliff_face;

/* beds.c: adds beds of about a thickness to `rise`, as far as the grid can show them. At a
 * `boldness` of 1 their ledges are level. */
void break_beds(uint64_t seed, float thickness, float boldness, float spacing,
                const cliff_face *face);

/* A row of a block: its plan, and the new shore. */
typedef struct {
    const oro_grid *grid;
    int64_t x, y;
    int32_t count;
    const float *inland, *retreat, *strand;
    float *height; /* above the sea */
    float *cliff, *beach, *platform;
} shore_row;

/* profile.c: each changes a row that holds the ground, and masks of 0, as its plan says. */
bedrock bedrock_for(const oro_node *node, const coast *c);
void cut_rock(const bedrock *rock, const shore_row *row);
void lay_sand(float width, const shore_row *row);

#endif
