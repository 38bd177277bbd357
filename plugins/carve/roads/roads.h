/* What the rest of carve sees of its roads. */
#ifndef CARVE_ROADS_H
#define CARVE_ROADS_H

#include "carve/carve.h"
#include "common/profile.h"

/* See size_banks. */
#define ROAD_BANK_TAPER 0.2

extern const oro_material bridge_material, roadway_material;

/* Lays the stations, sets their heights and indexes the pieces. `numbers` tells which of the
 * input's paths these are, or is NULL for all. */
void lay_roads(earthworks *e, oro_node *node, const oro_paths *paths, const int32_t *numbers);

/* `height` starts as the ground. `water` may have no data. */
void grade_ground(const canvas *c, oro_view height, oro_view water);

/* The road's surface at a place on it, as the pieces nearby make it. `at.z` is a guess. */
double road_height_at(const earthworks *e, bucket_hits near, oro_point at);

void add_bridges(const earthworks *e, mesh_builder *mesh);
void add_roadway(const earthworks *e, mesh_builder *mesh);

static inline oro_point place_of(const earthworks *e, int64_t stop_number)
{
    return e->stations.points[e->stops.items[stop_number].station];
}

/* The nearest stop at another place, by `way`; or `k` at the end of an open stroke. */
int64_t stop_beside(const earthworks *e, stroke s, int64_t k, int64_t way);

static inline oro_point stroke_tangent(const earthworks *e, stroke s, int64_t k)
{
    return plan_tangent(place_of(e, stop_beside(e, s, k, -1)), place_of(e, k),
                        place_of(e, stop_beside(e, s, k, 1)));
}

/* Roads meet only on the same storey. */
static inline int32_t storey_of(road_station at)
{
    return at.layer ? at.layer : at.is_bridge - at.is_tunnel;
}

#endif
