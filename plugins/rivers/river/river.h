/* What the parts of the river node share. */
#ifndef RIVERS_RIVER_H
#define RIVERS_RIVER_H

#include "common/deciding.h"
#include <orograph/kit/paths.h>

#include <stdbool.h>

enum { RIVER_GROUND, RIVER_CELLS, RIVER_LAKES, RIVER_RAIN };
enum { RIVER_PATHS, RIVER_TILES };
enum { ROUTE_CENTERS, ROUTE_EDGES, ROUTE_FLOW, ROUTE_AUTO };
enum { CHOOSE_LOWEST, CHOOSE_RANDOM };

typedef struct {
    int32_t route, choose, count;
    double sea_level, clearance, width, source_width, min_length, catchment;

    oro_grid lattice;  /* on which the flow route follows the water */
    int32_t bed_level; /* of the ground, on which its lines find their beds, after the draft */
    bool is_natural;   /* widths follow from the discharge alone */
    bool wants_all;    /* that drain `catchment`, so that `count` is no aim */
} river;

/* The courses found so far, still without widths, and what stood in the way of more. */
typedef struct {
    paths_builder lines;
    ARRAY(double) discharges; /* by point, of the flow route */
    bool has_land, has_sea, is_too_dry;
    double min_length; /* as applied */
} routing;

static inline bool is_lake(double mask)
{
    return mask >= 0.5;
}

/* Routes along the sites or the edges of a Voronoi diagram. */
void route_over_cells(const river *r, oro_node *node, routing *result);

/* Routes along the drainage of the whole map, and leaves z to be draped. */
void route_by_flow(const river *r, oro_node *node, routing *result);

/* Moves the inner points of a line off the lattice, by less than half a cell, so that no two lines
 * can cross. */
void ease_line(const river *r, oro_node *node, oro_point *line, int64_t count);

/* The map's own sample of water that is nearest to a mouth. The lattice's shore is only near the
 * true one. */
oro_point true_mouth(const river *r, oro_node *node, oro_point mouth);

/* Each cell, with the sides that these rivers take and those on the coast. */
const oro_points *list_sides(const river *r, oro_node *node, const oro_paths *paths);

#endif
