/* Lattices that grow coarser, each of which starts from the next. They let a node see hundreds of
 * kilometers around a block at little cost, and give every level the same large forms. */
#ifndef WORLD_PYRAMID_H
#define WORLD_PYRAMID_H

#include "common/tiles.h"

/* The least cell of a lattice, in samples of the grid that it is read from or shown on. */
#define FINEST_CELL 1.4

/* The first of cell, cell * factor and so on that is not too fine for a grid, counted from 0. */
int32_t first_lattice(double cell, double factor, const oro_grid *grid);

/* Whether an input has a level that is coarse enough to fill a lattice from. */
bool has_level_for(const oro_port *input, double cell);

/* From prepare: asks for that level. */
void ask_for_lattice(oro_port *input, double cell);

/* The samples of that level which patch_filter needs to fill `lattice`. They are read-only. */
patch read_under(oro_node *node, int32_t input, patch lattice);

typedef struct {
    const void *self;
    plane_maker *make; /* its `level` is the lattice's number */
    int32_t channels;
    int32_t side; /* cells along a tile, an even number */
} pyramid;

/* Each channel where `lattice` lies, from tiles that the host keeps. */
void pyramid_read(oro_node *node, pyramid from, int32_t number, patch lattice, patch *into);

/* The same, from the lattice with that number and `cell`, smoothed onto a finer `model`. */
void pyramid_enlarge(oro_node *node, pyramid from, int32_t number, double cell, patch model,
                     patch *into);

/* Noise with one octave for each lattice from `coarsest` meters a cell down to that of `lattice`,
 * which is finer by a power of two. Only the last octave is worked out at every sample. The first
 * has a peak of 1. */
patch pyramid_noise(oro_node *node, uint64_t seed, double coarsest, float gain, patch lattice);

/* Fills one of a block's outputs from a lattice. */
void show_lattice(const oro_block *block, int32_t output, patch lattice, patch samples);

#endif
