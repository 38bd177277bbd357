/* A weight that rises from 0 at a survey's outline to 1 within it. The outline runs along the
 * map's edge and along the voids that touch that; an enclosed hole is filled, and so no part of it.
 */
#ifndef FILES_FEATHER_H
#define FILES_FEATHER_H

#include "files/read/lattice.h"

/* The meters between a file's columns and between its rows. */
typedef struct {
    double x, y;
} cell_size;

typedef struct {
    double meters; /* over which it rises */
    cell_size cell;
    int64_t width, height;
    float *from_voids; /* the meters from each sample to a void outside; or NULL for none */
} feather;

/* Fills in `from_voids`. `is_void` may be NULL. */
void measure_outline(oro_node *node, feather *f, const uint8_t *is_void);

/* At a place in columns and rows. */
float feather_at(const feather *f, oro_point place);

#endif
