/* A choice of way hangs on small differences, so nodes make it from a draft of their inputs, on a
 * lattice that is fixed in meters. A preview and the final then choose from the same bits. */
#ifndef COMMON_DECIDING_H
#define COMMON_DECIDING_H

#include <orograph/plugin.h>
#include <stdbool.h>

/* The coarsest level of a map whose samples are at most `spacing` apart; ORO_OWN_GRID for level 0.
 */
int32_t level_within(const oro_grid *map, double spacing);

/* `level` may be ORO_OWN_GRID or ORO_DRAFT. */
static inline oro_grid grid_on(const oro_port *input, int32_t level)
{
    return level == ORO_DRAFT      ? input->draft
           : level == ORO_OWN_GRID ? input->grid
                                   : oro_grid_on_level(input->grid, level);
}

/* From prepare. The input need not be connected. */
void ask_for_level(oro_port *input, int32_t level);

/* `pitch`, or less where a small map would have fewer than 128 cells each way. */
double deciding_pitch(const oro_grid *map, double pitch);

/* The pitch that leads to a lattice of over half of so many cells on the longer side, and no more.
 */
double pitch_of_cells(const oro_grid *map, int32_t cells);

/* Halves the width of the node's first input until the cells are at most the deciding pitch. The
 * last row may lie past the map. For a preview's sake it may be finer than the map, with up to
 * `preview_cells` a side; failing that, a coarse map is its own lattice. */
oro_grid deciding_lattice(const oro_node *node, double pitch, int32_t preview_cells);

/* Whether the draft of the node's first input is just that input. */
static inline bool is_own_draft(const oro_node *node)
{
    const oro_port *map = node->in[0];
    return !node->is_draft && map->draft.spacing == map->grid.spacing &&
           map->grid.spacing == node->world->spacing;
}

/* Every second, fourth or further sample of a draft, as long as they are at most `pitch` apart. */
oro_grid thinned_lattice(oro_grid draft, double pitch);

/* An input's draft on its own lattice or a thinned one, from oro_alloc. NULL if it is not
 * connected. */
float *read_draft(oro_node *node, int32_t input, const oro_grid *lattice);

#endif
