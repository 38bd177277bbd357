/* Cuts a block into panels, and those into strips. What columns and rows have in common is worked
 * out once a panel; a strip then stays in the first-level cache while octave after octave is added.
 * No size here changes any bit. */
#ifndef NOISE_PANEL_H
#define NOISE_PANEL_H

#include "common/lanes.h"
#include "octaves.h"

/* A strip is as many columns as can keep their constants in registers. */
enum { PANEL_WIDTH = 256, PANEL_HEIGHT = 128, STRIP = 2 * LANES };

typedef struct {
    /* All are set, also past the block's edge. They count from the grid's corner if it wraps. */
    _Alignas(64) double x[PANEL_WIDTH], y[PANEL_HEIGHT];
    float offset; /* the series' */
    const oro_block *block;
    int32_t left, top;     /* of the panel in the block */
    int32_t width, height; /* samples wanted */
    int32_t padded;        /* the width, rounded up to whole strips */
} panel;

typedef struct {
    _Alignas(64) float at[PANEL_HEIGHT][STRIP];
} strip;

/* Fills a panel's part of the output. Its scratch memory is given back after it. */
typedef void panel_painter(const void *self, const panel *p);

/* Fills a block's output. `self` starts with an octave_series. */
void paint_panels(const void *self, const oro_block *block, panel_painter *paint);

/* Where a panel's row starts in an input or output. */
static inline float *panel_row(const panel *p, const oro_view *view, int64_t y)
{
    return oro_view_row(view, 0, p->top + y) + p->left;
}

void fill_strip(const panel *p, float value, strip *values);

/* Copies a strip to the output from the panel's column x on, but for its padding. */
void store_strip(const panel *p, int32_t x, const strip *sum);

/* Where a panel's columns lie on a lattice. */
typedef struct {
    _Alignas(64) float fraction[PANEL_WIDTH];
    uint32_t cell[PANEL_WIDTH];
} panel_columns;

/* The same for its rows. A band is neighboring rows that share a cell. */
typedef struct {
    _Alignas(64) float fraction[PANEL_HEIGHT];
    uint32_t cell[PANEL_HEIGHT];
    int32_t bands;
    int32_t start[PANEL_HEIGHT + 1]; /* of each band, and then the end of the last */
} panel_rows;

typedef struct {
    panel_columns columns;
    panel_rows rows;
} panel_cells;

/* Finds the panel on each of `count` lattices, as locate_points does. The array is scratch. */
const panel_cells *locate_panel(const panel *p, const lattice *lattices, int32_t count,
                                int32_t lines_back);

/* Adds one octave to the strip that starts at the panel's column x. */
typedef void octave_painter(const void *self, const lattice *octave, const panel_cells *cells,
                            int32_t x, strip *sum);

/* Fills a panel with the sum of a series whose octaves need nothing but their cells. */
void paint_octaves(const void *self, const panel *p, const lattice *lattices, int32_t lines_back,
                   octave_painter *add);

#endif
