/* Files that are joined by the numbers in their names, such as height_%x_%y.png. */
#ifndef FILES_TILES_H
#define FILES_TILES_H

#include "files/read/part.h"

/* How tiles that do not say where they lie were put together, and what their seams then showed. */
typedef struct {
    bool is_guessed; /* the graph does not say whether they share their edges */
    bool share_edges;
    int64_t alike, unlike; /* samples on both sides of a seam, where the ground is not level */
} seams;

/* From prepare: probes the tiles, row after row, and gives those with no place a lattice. Their
 * array has room for `spare` more. */
part *probe_tiles(oro_node *node, const read_options *o, int32_t color, int64_t spare,
                  int64_t *count, seams *s);

/* From build: compares a tile's scaled samples with those to its west and north, before it is
 * pasted at `into`, which is column x and row y of the mosaic. */
void compare_seams(seams *s, const part *tile, oro_view into, int64_t x, int64_t y);

/* Fails if the seams show that the guess was wrong. */
void check_seams(oro_node *node, const read_options *o, const seams *s);

#endif
