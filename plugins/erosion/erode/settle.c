/* The last of each level: sediment buries the rock, and today's water finds its way over both. */
#include "erosion/erode/landscape.h"

#define STRAIGHTENING 0.5 /* as in `straightened`: it takes out the steps from cell to cell */
#define FARTHEST 0.45     /* that a station lies from the middle of its cell */

static void straighten_from(const landscape *land, int32_t first)
{
    const network *net = &land->rivers;
    const uint64_t mark = oro_scratch_mark(land->node);
    const station **donors = find_main_donors(land->node, net);
    spot *spots = oro_scratch(land->node, net->count, sizeof *spots);
    for (int32_t i = first; i < net->count; i++)
        spots[i] = straightened(net, &net->stations[i], donors[i], STRAIGHTENING);
    for (int32_t i = first; i < net->count; i++) {
        const spot middle = spot_of(net, &net->stations[i]);
        net->stations[i].east = (float)oro_clamp(spots[i].x - middle.x, -FARTHEST, FARTHEST);
        net->stations[i].south = (float)oro_clamp(spots[i].y - middle.y, -FARTHEST, FARTHEST);
    }
    oro_scratch_rewind(land->node, mark);
}

/* From the mouths up. A tributary is never lower than the river that it joins, nor larger. */
void find_new_rivers(landscape *land, const float *surface, const float *drained)
{
    const drainage *d = &land->drainage;
    const int32_t first = land->rivers.count;
    for (int32_t i = land->cells; i-- > 0;) {
        const uint32_t cell = d->order[i];
        if (drained[cell] < RIVER_CELLS || land->role[cell] >= HELD)
            continue;
        const station *next = station_at(&land->rivers, (int32_t)drainage_receiver(d, cell));
        const float z = oro_maxf(surface[cell], next ? next->z : ABSENT);
        const float water = land->water[cell] * land->spacing * land->spacing;
        network_add(&land->rivers, (station){.z = z,
                                             .bed = oro_minf(land->rock[cell], z),
                                             .water = oro_minf(water, next ? next->water : water),
                                             .column = (uint16_t)(cell % (uint32_t)land->width),
                                             .row = (uint16_t)(cell / (uint32_t)land->width),
                                             .direction = d->direction[cell],
                                             .is_new = land->level > land->setting->top});
    }
    straighten_from(land, first);
}

static float *find_surface(const landscape *land)
{
    float *restrict surface = new_plane(land);
    const float *rock = land->rock, *floor = land->floor ? land->floor : rock;
    for (int32_t i = 0; i < land->cells; i++)
        surface[i] = oro_maxf(rock[i], floor[i]);
    for (int32_t i = 0; i < land->rivers.count; i++)
        surface[cell_of(&land->rivers, &land->rivers.stations[i])] = land->rivers.stations[i].z;
    raise_shores(land, surface);
    return surface;
}

/* Whichever of the rock and the floor lay on top becomes the surface, and neither lies above it. */
static void adopt_surface(const landscape *land, const float *surface)
{
    float *restrict rock = land->rock, *restrict floor = land->floor;
    if (!floor) {
        memcpy(rock, surface, (size_t)land->cells * sizeof *rock);
        return;
    }
    for (int32_t i = 0; i < land->cells; i++) {
        const bool is_buried = floor[i] > rock[i];
        rock[i] = is_buried ? oro_minf(rock[i], surface[i]) : surface[i];
        floor[i] = is_buried ? surface[i] : oro_minf(floor[i], surface[i]);
    }
}

void settle(landscape *land)
{
    float *surface = find_surface(land);
    swap_planes(&land->rock, &surface);
    hold_kept(land);
    if (!is_washed(land->level)) {
        breach_pits(land);
    } else {
        silt_up(land); /* since a cut would be a narrow slot */
        if (finds_rivers(land)) {
            route_water(land);
            gather_water(land);
        }
    }
    swap_planes(&land->rock, &surface);
    adopt_surface(land, surface);
    if (finds_rivers(land)) {
        float *restrict drained = land->spare;
        for (int32_t i = 0; i < land->cells; i++)
            drained[i] = land->rain[i] > 0 ? 1 : 0;
        pass_downstream(land, drained);
        find_new_rivers(land, surface, drained);
    }
}
