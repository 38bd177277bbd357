/* Cuts a block into panels: pieces small enough to stay in the first-level cache while octave after
 * octave is added, and padded so that no loop has a remainder. No size here changes any bit. */
#ifndef NOISE_PANEL_H
#define NOISE_PANEL_H

#include "lanes.h"
#include "octaves.h"

/* A strip is as many columns as can keep their constants in registers. */
enum { PANEL_WIDTH = 128, PANEL_HEIGHT = 64, STRIP = 2 * LANES };

typedef struct {
    _Alignas(64) float sum[PANEL_HEIGHT][PANEL_WIDTH]; /* starts as the series' offset */
    double x[PANEL_WIDTH],
        y[PANEL_HEIGHT]; /* positions, all set; from the grid's corner if it wraps */
    const oro_block *block;
    int32_t left, top;     /* of the panel in the block */
    int32_t width, height; /* samples wanted */
    int32_t padded;        /* the width, rounded up to whole strips */
} panel;

/* Adds a noise to the first `height` rows of `sum`. It may fill the padding with anything. */
typedef void panel_painter(const void *self, panel *p);

/* Fills a block's output. `self` starts with an octave_series. */
void paint_panels(const void *self, const oro_block *block, panel_painter *paint);

/* Where a panel's columns or rows lie on a lattice. A run is neighbors that share a cell. */
typedef struct {
    _Alignas(64) float fraction[PANEL_WIDTH + LANES];
    _Alignas(64) uint32_t cell[PANEL_WIDTH];
    int32_t runs;
    int32_t start[PANEL_WIDTH + 1]; /* of each run, and then the end of the last */
} panel_axis;

/* Cells are counted as by lattice_place. */
void locate_columns(const panel *p, const lattice *octave, int32_t lines_back, panel_axis *columns);
void locate_rows(const panel *p, const lattice *octave, int32_t lines_back, panel_axis *rows);

#endif
