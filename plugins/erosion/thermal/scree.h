/* What the parts of `thermal` share. */
#ifndef EROSION_SCREE_H
#define EROSION_SCREE_H

#include "erosion/lattice.h"

typedef struct {
    float angle;
    double chutes;
    int32_t top_level;   /* the coarsest, on which rock starts at rest */
    int32_t chute_level; /* whose scree steers the chutes; 0 for none */
} thermal;

enum { THERMAL_GROUND, THERMAL_HARDNESS };

/* The cells that a level looks around, so many above the node's own: one more than its iterations.
 * Levels with few cells can afford more. */
static inline int32_t slide_reach(int32_t levels_above)
{
    return levels_above < 2 ? 25 : 49;
}

/* The planes of settled ground: the rock that crosses the eastern and southern side of each cell,
 * in meters of a cell's height; its height; and what that has gained. */
enum { SCREE_EAST, SCREE_SOUTH, SCREE_HEIGHT, SCREE_GAIN, SCREE_PLANES };

/* The meters that a slope of so many degrees falls over a cell. */
ORO_INLINE float fall_at(float angle, float cell)
{
    return cell * oro_tanf(angle * (float)(ORO_PI / 180));
}

/* slide.c: sets `planes` for `rect`, from inputs that reach slide_reach further or to the map's
 * edge. `hardness` may have no samples. */
void settle_scree(oro_node *node, const thermal *t, const lattice *on, patch ground, patch hardness,
                  oro_rect rect, patch *planes);

typedef enum { ACROSS, DOWN } axis;

/* edges.c: by column or row of a rectangle, 1 over the width of its cells, in usual ones. */
const float *per_width_of_cells(oro_node *node, const lattice *on, oro_rect rect, axis along);

/* Carries the rock that crosses cells' sides on past the map's edge, so that it is 0 there. */
void extend_flux(const oro_node *node, const lattice *on, patch crossing, axis along);

/* levels.c: the same planes on a level above the node's own. Only the chutes' level has the last
 * two. */
void gather_scree(oro_node *node, const thermal *t, const lattice *on, oro_rect rect,
                  patch *planes);

/* chutes.c: cuts chutes into a block's `height` where `gain` is below 0, and heaps cones on it
 * where that is above. */
void add_chutes(const thermal *t, const oro_block *block, patch gain, patch height);

#endif
