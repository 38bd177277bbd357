/* A coarse copy of the ground, of a second map and of the water, which are a node's first inputs.
 */
#ifndef ROADS_SURVEY_H
#define ROADS_SURVEY_H

#include "common/deciding.h"
#include <orograph/kit/buckets.h>

#include <orograph/math.h>

enum { SURVEY_GROUND, SURVEY_VALUE, SURVEY_WATER };

typedef struct {
    float ground;
    float value; /* of the second map, or 0 */
    float water; /* 1 in water, and 0 on land */
    float slope; /* 0 in water */
} plot;

typedef struct {
    oro_grid grid;
    plot *plots;
} survey;

/* A draft with up to so many cells a side is made even for a preview that has fewer. */
enum { PREVIEW_CELLS = 512 };

/* From prepare: of the three inputs, with samples at most `pitch` meters apart. */
void ask_for_drafts(oro_node *node, double pitch);

/* Reads the inputs within `bounds`, into plots that are about `pitch` meters wide. `level` is
 * ORO_DRAFT or ORO_OWN_GRID. */
survey take_survey(oro_node *node, int32_t level, box bounds, double pitch, double sea_level);

/* By plot, the meters to water, or else to land, too long by at most this share. From oro_alloc. */
#define CHAMFER_ERROR 0.03
float *distances_to(oro_node *node, const survey *land, bool water);

/* Sets z to a level's ground, and says which places lie in water. In scratch memory. */
bool *probe_land(oro_node *node, int32_t level, double sea_level, oro_point *places, int64_t count);

static inline box map_bounds(const oro_node *node)
{
    const oro_grid *grid = &node->in[SURVEY_GROUND]->grid;
    return box_of_rect(grid, oro_grid_rect(grid));
}

static inline bool is_coarser_than_draft(const oro_node *node)
{
    return node->in[SURVEY_GROUND]->grid.spacing > node->in[SURVEY_GROUND]->draft.spacing;
}

static inline double longer_side(box b)
{
    return oro_max(b.east - b.west, b.south - b.north);
}

ORO_INLINE plot plot_mix(plot a, plot b, float t)
{
    return (plot){a.ground + (b.ground - a.ground) * t, a.value + (b.value - a.value) * t,
                  a.water + (b.water - a.water) * t, a.slope + (b.slope - a.slope) * t};
}

/* The north-western of the four samples around a place, and how far past it the place lies. */
typedef struct {
    int64_t index;
    float east, south;
} grid_place;

ORO_INLINE grid_place grid_place_of(const oro_grid *grid, oro_point at)
{
    const double scale = 1 / grid->spacing;
    const double x = (at.x - grid->origin_x) * scale, y = (at.y - grid->origin_y) * scale;
    const int64_t column = oro_clampi((int64_t)x, 0, grid->width - 2);
    const int64_t row = oro_clampi((int64_t)y, 0, grid->height - 2);
    return (grid_place){row * grid->width + column, oro_clampf((float)(x - (double)column), 0, 1),
                        oro_clampf((float)(y - (double)row), 0, 1)};
}

ORO_INLINE plot plot_at(const survey *land, oro_point at)
{
    const grid_place p = grid_place_of(&land->grid, at);
    const plot *north = land->plots + p.index, *south = north + land->grid.width;
    return plot_mix(plot_mix(north[0], north[1], p.east), plot_mix(south[0], south[1], p.east),
                    p.south);
}

ORO_INLINE bool is_wet(plot s)
{
    return s.water >= 0.5f;
}

#endif
