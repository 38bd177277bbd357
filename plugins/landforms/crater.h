/* What crater's shape, and the planes under replacing craters, share. */
#ifndef LANDFORMS_CRATER_H
#define LANDFORMS_CRATER_H

#include "landform.h"

/* In radii: where a crater ends, and where that which a replacing one wipes out does. */
enum { REACH = 3 };
#define WIPED 1.5f

/* In radii: within this a replacing crater leaves nothing of the ground. */
#define WIPED_CLEAN 0.7f

/* The plane that stands in for the ground under a replacing crater: meters, and meters a radius. */
typedef struct {
    float level, east, south;
} datum;

typedef struct {
    double x, y, radius;
    float depth, rim, roughness, floor, peak, peak_radius, wear;
    int32_t terraces, mode;

    site_list sites;
    datum *datums; /* one a site, under MODE_REPLACE */
} crater;

/* What a replacing crater leaves of the ground, so many radii from its center. */
ORO_INLINE float share_kept(float distance)
{
    return ease((distance - WIPED_CLEAN) * (1 / (WIPED - WIPED_CLEAN)));
}

/* The ground at a sample of a batch, once a replacing crater has wiped it. */
ORO_INLINE float wiped_ground(datum plane, const batch *samples, int32_t i, float ground)
{
    const float flat = plane.level + plane.east * samples->x[i] + plane.south * samples->y[i];
    const float kept = share_kept(samples->distance[i]);
    return kept < 1 ? oro_mixf(flat, ground, kept) : ground;
}

/* Holds all that a crater wipes, with a little to spare for rounding. */
static inline box wiped_box(const site *place)
{
    const oro_point center = {place->x, place->y, 0};
    return box_around(center, center, 1.001 * WIPED * place->radius);
}

/* Adds a crater, without its roughness, to the ground of a batch. */
void add_smooth_crater(const crater *c, int32_t index, batch *samples);

/* From how many radii of the largest crater another can still change its datum. */
double datum_reach(void);

/* From prepare: asks for the levels of the ground that fit_datums reads. */
void prepare_datums(const crater *c, oro_node *node);

/* From build: sets the datums of the craters that wipe some of the node's area. */
void fit_datums(crater *c, oro_node *node);

#endif
