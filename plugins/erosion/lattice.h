/* The levels of a node's inputs as lattices, and what is worked out on them in square tiles. A
 * sample belongs to one tile, so it is the same for every window that asks for it. */
#ifndef EROSION_LATTICE_H
#define EROSION_LATTICE_H

#include "common/patch.h"

/* Samples are numbered from a finite map's corner, or from an endless world's 0, 0. So sample i of
 * one level lies on sample 2i of the next finer. */
typedef struct {
    int32_t level; /* or ORO_OWN_GRID */
    oro_grid grid;
    patch all; /* without samples: where `grid` lies */
} lattice;

/* From prepare: fails for a grid so fine that no level has cells of kilometers. */
void require_levels(oro_node *node);

lattice lattice_of(const oro_node *node, int32_t level);

/* The first level whose cells are at least so wide, or else the last. */
int32_t level_with_cells(const oro_node *node, double meters);

/* The meters along the map's longer side, with its margin. */
double longer_side(const oro_node *node);

/* As a port's `other_levels`: `first` to `last`. */
static inline uint32_t levels_between(int32_t first, int32_t last)
{
    return first > last ? 0 : (2U << last) - (1U << first);
}

/* A rectangle of it, without samples. */
static inline patch lattice_part(const lattice *on, oro_rect rect)
{
    patch part = on->all;
    part.rect = rect;
    return part;
}

/* One of a block's views, on the lattice of ORO_OWN_GRID. */
patch own_patch(const oro_block *block, oro_view view);

/* What patch_filter needs of it to fill `target`, with a cell to spare. */
oro_rect lattice_covering(const lattice *on, patch target);

/* The samples of the map that are nearest to a rectangle's. */
oro_rect on_map(const lattice *on, oro_rect rect);

/* An input, which is read-only. Past the map's edge the nearest sample repeats. */
patch read_lattice(oro_node *node, int32_t input, const lattice *on, oro_rect rect);

/* The same for ground, which goes on at its own slope. The rectangle must touch the map. */
patch read_ground(oro_node *node, int32_t input, const lattice *on, oro_rect rect);

/* Blurs `from` onto `model`, with a deviation of about 0.8 `meters`. It needs of `from` what
 * covers patch_around(model, meters, 0). */
patch patch_blur(oro_node *node, patch from, double meters, patch model);

/* The tiles of `side` samples that have the samples of the map nearest to a rectangle's. */
oro_rect tiles_within(const lattice *on, int32_t side, oro_rect rect);

/* The samples of the map that a tile has. */
oro_rect rect_of_tile(const lattice *on, int32_t side, oro_tile_id id);

/* A kind of tile that has several planes of samples. */
typedef struct {
    int32_t purpose; /* unlike the node's others */
    int32_t side, planes;
    /* Gives each plane of `rect`, as a patch that has at least those samples. */
    void (*work_out)(oro_node *node, const void *self, const lattice *on, oro_rect rect,
                     patch *planes);
} tiling;

/* Sets `planes` to copies of a rectangle. Past the map's edge the nearest sample repeats. */
void gather_tiles(oro_node *node, const void *self, const tiling *kind, const lattice *on,
                  oro_rect rect, patch *planes);

#endif
