/* One channel of one file, through its codec. */
#ifndef FILES_PART_H
#define FILES_PART_H

#include <orograph/math.h>

#include "files/read/lattice.h"
#include "files/read/options.h"

/* A stored value v is low + rise * v / full_scale meters. */
typedef struct {
    double low, rise, full_scale;
} scale;

typedef struct {
    const oro_codec *codec;
    oro_source source;
    scale scale;
    lattice lattice;
    double feather;   /* meters; 0 for a hard edge */
    bool is_fraction; /* nothing gives it a scale, so it runs from 0 to 1 */
    oro_rect window;  /* what is used of the file; its columns may run on round the globe */
    float *samples;   /* those of the window; NULL while the file is read by region */
    bool has_voids;   /* they are NaN among the samples */
} part;

/* From prepare. `color` is 1 to 4 for red to alpha under as="color", and otherwise 0. */
void probe_part(oro_node *node, const read_options *o, const char *file, int32_t color, part *p);

/* Whether loading will keep the window in memory even if it has no voids. */
bool is_held(const part *p);

/* From build: decodes the window, unless it can be read by region, and finds its voids.
 * `is_mask` says that values past 0 to 1 would be lost. */
void load_part(oro_node *node, const read_options *o, bool is_mask, part *p);

/* Makes sure of `samples`. */
void hold_part(oro_node *node, part *p);

/* The stored values of a rectangle, counted from the window's corner. */
void part_values(oro_node *node, const part *p, oro_rect rect, const oro_view *into);

void apply_scale(scale by, float *values, int64_t count);

#endif
