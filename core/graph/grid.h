/* Grids as a graph asks for them. */
#ifndef GRAPH_GRID_H
#define GRAPH_GRID_H

#include "base/text.h"

/* `size`, `samples` and `origin`. Zeroed, it asks for no change. */
typedef struct {
    double size;
    oro_numbers samples, origin;
} grid_request;

/* Changes a grid, keeping its shape where one number of samples is asked for. */
const char *apply_grid_request(oro_grid *grid, const grid_request *request);

/* Narrows a survey's grid to the part that is asked for, which must lie within it. */
const char *cut_grid(oro_grid *grid, const grid_request *request);

/* Says which limit a grid breaks, or gives NULL. */
const char *check_grid(const oro_grid *grid);

/* Moves a grid by a few parts in 10^8 if that is needed for neighboring chunks to compute exactly
 * the same positions. */
void snap_to_lattice(oro_grid *grid);

bool grids_match(const oro_grid *a, const oro_grid *b);

#endif
