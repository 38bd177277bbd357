/* A choice of way hangs on small differences, so nodes make it on a lattice that is fixed in
 * meters. A preview and the final then choose from the same numbers, as far as their levels agree.
 */
#ifndef COMMON_DECIDING_H
#define COMMON_DECIDING_H

#include <orograph/plugin.h>
#include <stdbool.h>

/* The coarsest level of a map whose samples are at most `spacing` apart; ORO_OWN_GRID for level 0.
 */
int32_t level_within(const oro_grid *map, double spacing);

static inline oro_grid grid_on(const oro_grid *map, int32_t level)
{
    return level == ORO_OWN_GRID ? *map : oro_grid_on_level(*map, level);
}

/* From prepare. The input need not be connected. */
void ask_for_level(oro_port *input, int32_t level);

/* `pitch`, or less where a small map would have fewer than 128 cells each way. */
double deciding_pitch(const oro_grid *map, double pitch);

/* Halves the map's longer side until the cells are at most that wide. The last row or column may
 * lie past the map. A map that is no finer is its own lattice. */
oro_grid deciding_lattice(const oro_grid *map, double pitch);

static inline bool is_coarser(const oro_grid *lattice, const oro_grid *map)
{
    return lattice->spacing > map->spacing;
}

/* An input's values on a lattice, from the level within its spacing. From oro_alloc. */
float *read_lattice(oro_node *node, int32_t input, const oro_grid *lattice);

#endif
