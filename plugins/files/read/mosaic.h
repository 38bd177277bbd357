/* One channel of all of a read's files: joined on the lattice of the first, cut to what is wanted,
 * and with voids filled. */
#ifndef FILES_MOSAIC_H
#define FILES_MOSAIC_H

#include "files/read/feather.h"
#include "files/read/tiles.h"

/* A cubic reaches this many samples from a place. */
enum { CUBIC_REACH = 2 };

typedef struct {
    part *parts;
    int64_t count;
    seams seams;
    oro_source whole; /* its size, spacing and georef, as if it were one file */
    lattice lattice;
    box wanted;       /* all of it, or the bounds that are to be turned */
    bool is_pasted;   /* it is no window of a single file */
    bool is_mask;     /* heights were asked for, but nothing gives it a scale */
    part joined;      /* from build on: its samples, which are the part's own unless it is pasted */
    uint8_t *is_void; /* by sample; NULL if there are no voids */
} mosaic;

/* From prepare. `color` is as for probe_part. */
void probe_mosaic(oro_node *node, const read_options *o, int32_t color, mosaic *m);

/* What `whole` would be after cut_mosaic. */
oro_source source_within(oro_node *node, const mosaic *m, oro_rect rect);

/* From prepare: keeps only a rectangle. */
void cut_mosaic(oro_node *node, mosaic *m, oro_rect rect);

/* The most bytes that loading will take, unless there are voids. */
uint64_t mosaic_memory(const mosaic *m, bool must_be_held);

/* From build. Voids get `void_value`, in meters; if that is NaN, the sea or a smooth filling. */
void load_mosaic(oro_node *node, const read_options *o, double void_value, mosaic *m);

#endif
