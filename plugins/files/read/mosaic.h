/* One channel of all of a read's files: joined on the lattice of the first, cut to what is wanted,
 * and with voids filled. */
#ifndef FILES_MOSAIC_H
#define FILES_MOSAIC_H

#include "files/read/lattice.h"
#include "files/read/part.h"

typedef struct {
    part *parts;
    int64_t count;
    oro_source whole; /* its size, spacing and georef, as if it were one file */
    part joined; /* from build on: its samples, which are the part's own if there is one only */
    uint8_t *is_void; /* by sample; NULL if there are no voids */
} mosaic;

/* From prepare. `color` is as for probe_part. */
void probe_mosaic(oro_node *node, const read_options *o, int32_t color, mosaic *m);

/* From prepare: keeps only a rectangle of a georeferenced mosaic. */
void cut_mosaic(oro_node *node, mosaic *m, oro_rect rect);

/* The most bytes that loading will take, unless there are voids. */
uint64_t mosaic_memory(const mosaic *m, bool must_be_held);

/* From build. Voids get `void_value`, in meters, or a smooth filling if that is NaN. */
void load_mosaic(oro_node *node, const read_options *o, double void_value, mosaic *m);

#endif
