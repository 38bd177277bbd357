/* What the parts of the voronoi node share. */
#ifndef RIVERS_VORONOI_H
#define RIVERS_VORONOI_H

#include "lattice.h"

enum { VORONOI_HEIGHT, VORONOI_CELLS, VORONOI_DISTANCE, VORONOI_BORDER };

/* The sites of a window with the heights of their cells. */
typedef struct {
    site_window window;
    const float *heights; /* at the window's first square */
    int64_t stride;
} plateaus;

static inline float plateau_height(const plateaus *land, int64_t column, int64_t row)
{
    return land->heights[row * land->stride + column];
}

/* The cells that have some area within `bounds`, cut to it. */
const oro_cells *voronoi_diagram(oro_node *node, const plateaus *land, box bounds);

/* Fills a block from every cell that comes within `blend` of it. */
void voronoi_paint(const oro_block *block, const plateaus *land, double blend);

#endif
