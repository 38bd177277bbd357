/* Where a read lies in the world, and how its grid's samples come from its files'. */
#ifndef FILES_LAYOUT_H
#define FILES_LAYOUT_H

#include "files/read/mosaic.h"

typedef struct {
    /* The mosaic's samples for each of the grid's. One is exactly 1, and the other is no more. */
    double step_x, step_y;
    cell_size cell;      /* of the mosaic, in the world's meters */
    bool is_in_frame;    /* it lies where it belongs under <world like> */
    bool is_reprojected; /* in place of the steps, `warp` leads from `grid` to `files` */
    lattice grid, files;
    oro_rect kept; /* if it is not empty: all that is needed of the mosaic */
    warp warp;
    feather feather;
    bool may_overshoot;
} layout;

/* From prepare: sets the node's grid and its outputs' georef. */
layout lay_out(oro_node *node, const read_options *o, const mosaic *m);

/* From build, once the mosaic is loaded. */
void finish_layout(oro_node *node, const read_options *o, const mosaic *m, layout *l);

/* The stored values on a rectangle of the grid. */
void laid_values(oro_node *node, const layout *l, const mosaic *m, oro_rect rect,
                 const oro_view *into);

/* 1 where the nearest sample of the files was no void, and 0 elsewhere; or the feather. */
void laid_validity(const layout *l, const mosaic *m, oro_rect rect, const oro_view *into);

#endif
