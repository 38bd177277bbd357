/* The parts of carve that cut beds. */
#ifndef CARVE_RIVERS_H
#define CARVE_RIVERS_H

#include "carve/carve.h"

/* A flag of the stations only: the path's z is of no use, as it was drawn uphill. */
enum { PATH_TURNED_ROUND = 1 << 30 };

static inline section section_of(const earthworks *e, const piece *p)
{
    const carve *c = e->carve;
    return (section){p->fill, (float)(1 / oro_max(c->bank - c->slack, 1e-18)), e->banks,
                     (float)c->slope, (float)c->slack};
}

/* How far the water goes from the line: on under the bank, which has only samples to meet it. */
static inline double water_reach(const earthworks *e, int64_t station)
{
    return e->stations.widths[station] / 2 + oro_min(e->carve->bank, e->carve->spacing);
}

/* Lays the stations, sets their heights and indexes the pieces. */
void lay_beds(earthworks *e, oro_node *node, const oro_paths *paths);

/* For the pieces of them that lie around the node's area. */
const earthworks *plan_endless_rivers(const carve *c, oro_node *node, const oro_paths *given);

/* How far around its area that needs rivers of up to this width. */
double endless_reach(const carve *c, double widest);

/* Lowers the z of each tributary, so that its water meets its stem's. */
void approach_stems(const carve *c, oro_node *node, const oro_paths *paths, oro_point *points);

/* A bed that was not planned on the fine ground may pass hollows in it, where levees hold its
 * water. Lakes and the sea need none. */
void raise_levees(earthworks *e, oro_node *node);

/* The paths, with each river that was drawn uphill turned round. */
oro_paths turned_downhill(const earthworks *e, oro_node *node, const oro_paths *paths);

/* The paths, with each river cut off a little past its last land. */
oro_paths end_in_the_sea(const earthworks *e, oro_node *node, const oro_paths *paths);

/* Sets z to the ground, or to the top of a lake on it: a river that ran along a lake's floor would
 * drain it. Unless `is_in_lake` is NULL, it marks the probes that met a lake. */
void probe_ground(const earthworks *e, oro_node *node, oro_point *probes, int64_t count,
                  bool *is_in_lake);

/* Lowers z to the top of the water or of the bank, as the pieces nearby will leave it. Unless
 * `ceilings` is NULL, a z that stays above its ceiling may be too high. */
void cut_probes(const earthworks *e, oro_node *node, oro_point *probes, const float *ceilings,
                int64_t count);

/* At least the pieces that cut any of an area to below a height. In scratch memory. */
bucket_hits pieces_below(const earthworks *e, oro_node *node, box area, double ceiling);

typedef void link_visitor(const void *context, chain_link link);

/* Visits the samples nearest to a segment, in order. */
void walk_samples(const oro_grid *grid, oro_point a, oro_point b, link_visitor *visit,
                  const void *context);

/* In a dry valley that the grid can show, a chain would be a notch. */
bool needs_chain(const earthworks *e, bool holds_water, int64_t station);

/* Makes the chain and its index, for a plan on level 0. */
void lay_chain(earthworks *e, oro_node *node);

void add_water(const earthworks *e, mesh_builder *water);

/* The wear along a piece of up to so many parts follows from its ends. */
enum { MOST_EVEN_PARTS = 24 };

bool is_worn(const carve *c, const oro_node *node);

/* The samples around a block that wear_banks looks at. */
int32_t wear_rim(const oro_node *node);

/* The shift of the banks at each sample. In scratch memory. */
oro_view wear_banks(const canvas *on);

/* `rain` may have no data. */
void lower_plains(const canvas *on, oro_view rain, oro_view height);

/* `height` starts as the ground. */
void cut_beds(const canvas *c, oro_view ground, oro_view rain, oro_view height);

#endif
