/* What the parts of the voronoi node share. */
#ifndef VORONOI_H
#define VORONOI_H

#include "lattice.h"

enum { VORONOI_HEIGHT, VORONOI_CELLS, VORONOI_DISTANCE, VORONOI_BORDER };

/* A side of a cell: a place (x, y) from its site lies offset - x * east - y * south inside it.
 * Lengths are in squares of the lattice. */
typedef struct {
    float east, south, offset;
} side_line;

typedef struct {
    box inside, reach; /* around the cell, without its cliffs and with them */
    int32_t side_count;
    const side_line *sides;
} outline;

/* The sites of a window with the heights of their cells. */
typedef struct {
    site_window window;
    const float *heights;    /* at the window's first square */
    const outline *outlines; /* likewise, or NULL if they are made as needed */
    int64_t stride;          /* of both */
    double blend;
} plateaus;

static inline float plateau_height(const plateaus *land, int64_t column, int64_t row)
{
    return land->heights[row * land->stride + column];
}

/* The cells that have some area within `bounds`, cut to it. */
const oro_cells *voronoi_diagram(oro_node *node, const plateaus *land, box bounds);

/* The outline of every cell of the window, in row order. */
const outline *outline_all(oro_node *node, const plateaus *land);

/* The outline of a cell if it or its cliffs may reach into an area, and otherwise NULL. */
const outline *outline_near(oro_node *node, const plateaus *land, int64_t column, int64_t row,
                            box area);

/* Fills a block. The window must have every cell that comes within `blend` of it. */
void voronoi_paint(const oro_block *block, const plateaus *land);

#endif
