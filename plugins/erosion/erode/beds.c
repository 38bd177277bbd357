/* Brings the rivers that were handed down and the ground of this level together. */
#include "erosion/erode/search.h"

enum { SINKING_STEPS = 4 /* a river sinks no lower than it will be so many cells on */ };

#define SINKING 0.7f     /* of the way to there; the rest keeps it falling */
#define MOST_SLIDE 0.45f /* of the way to a neighbor, so that stations keep their order */
#define PIN_DEVIATION 1  /* cells over which a river draws the ground along */
#define ON_A_LINE 0.4f   /* what that bell gathers on a straight river */

/* Slides each station along its river, toward the middle of its cell. */
static void center_stations(const landscape *land)
{
    const network *net = &land->rivers;
    const station **donors = find_main_donors(land->node, net);
    station *moved = oro_scratch(land->node, net->count, sizeof *moved);
    for (int32_t i = 0; i < net->count; i++) {
        const station *one = &net->stations[i], *donor = donors[i];
        moved[i] = *one;
        if (!donor || donor->z < one->z)
            continue;
        const float east = (float)(donor->column - one->column) + donor->east - one->east,
                    south = (float)(donor->row - one->row) + donor->south - one->south;
        const float t = oro_clampf(-(one->east * east + one->south * south) /
                                       (east * east + south * south + 1e-6f),
                                   0, MOST_SLIDE);
        moved[i].east += t * east;
        moved[i].south += t * south;
        moved[i].z += t * (donor->z - one->z);
        moved[i].bed += t * (donor->bed - one->bed);
    }
    for (const station *one = net->stations; one < net->stations + net->count; one++) {
        const station *next = station_after(net, one);
        if (next && next->z <= one->z) {
            station *slid = &moved[next - net->stations];
            slid->z = oro_minf(slid->z, next->z + MOST_SLIDE * (one->z - next->z));
        }
    }
    memcpy(net->stations, moved, (size_t)net->count * sizeof *moved);
}

static const station *lower_after(const network *net, const station *one)
{
    const station *next = station_after(net, one);
    return next && next->z <= one->z ? next : NULL;
}

/* Where the ground has a new hollow, the river goes down into it, rather than over a dike. */
static void sink_rivers(const landscape *land)
{
    const network *net = &land->rivers;
    float *sunk = oro_scratch(land->node, net->count, sizeof *sunk);
    for (int32_t i = 0; i < net->count; i++)
        sunk[i] = net->stations[i].z;
    for (const station *one = net->stations; one < net->stations + net->count; one++) {
        const int32_t cell = cell_of(net, one);
        if (land->role[cell] != LAND || surface_at(land, cell) >= one->z)
            continue;
        const station *way[SINKING_STEPS + 1] = {one};
        int32_t last = 0;
        while (last < SINKING_STEPS && (way[last + 1] = lower_after(net, way[last])))
            last++;
        const float z = oro_maxf(surface_at(land, cell), way[last]->z);
        for (int32_t k = 0; k < last; k++)
            sunk[way[k] - net->stations] = oro_minf(sunk[way[k] - net->stations], z);
    }
    for (int32_t i = 0; i < net->count; i++) {
        station *one = &net->stations[i];
        one->z = (float)oro_mix(one->z, sunk[i], SINKING);
        one->bed = oro_minf(one->bed, one->z);
    }
}

static bool has_way_on(const landscape *land, const station *one)
{
    const int32_t cell = cell_after(&land->rivers, one);
    return is_wet(land->role[cell_of(&land->rivers, one)]) || lower_after(&land->rivers, one) ||
           (cell >= 0 && land->role[cell] >= RIM && !station_at(&land->rivers, cell));
}

static void lead_on(landscape *land, search *finder, station *last)
{
    const int32_t start = cell_of(&land->rivers, last), width = land->width;
    const int32_t count = find_way_out(finder, start, last->z, land->pad / 2, false);
    if (!count) {
        last->direction = DRAINAGE_OUTLET;
        dig_pond(land, start, last->z);
        return;
    }
    const int32_t *cells = finder->cells;
    const station first = *last;
    const float end = oro_minf(level_at(land, cells[count - 1]), first.z);
    for (int32_t i = 0; i < count - 1; i++) {
        const float z = oro_mixf(first.z, end, (float)i / (float)(count - 1));
        station added = {
            0, 0, z, z, first.water, (uint16_t)(cells[i] % width), (uint16_t)(cells[i] / width), 0};
        (i ? network_add(&land->rivers, added) : last)->direction = finder->ways[cells[i + 1]];
    }
}

void fit_rivers(landscape *land)
{
    const uint64_t mark = oro_scratch_mark(land->node);
    center_stations(land);
    sink_rivers(land);
    oro_scratch_rewind(land->node, mark);
    search finder = {.land = land};
    for (int32_t i = 0, count = land->rivers.count; i < count; i++)
        if (!has_way_on(land, &land->rivers.stations[i]))
            lead_on(land, &finder, &land->rivers.stations[i]);
    search_end(&finder);
}

/* Adds to a plane what its rivers lack, and ever less of that further from them. */
static void spread_residuals(const landscape *land, float *restrict plane, float *residuals)
{
    float *weights = plane_of_value(land, 0);
    for (int32_t i = 0; i < land->rivers.count; i++)
        weights[cell_of(&land->rivers, &land->rivers.stations[i])] = 1;
    blur_plane(land->node, as_patch(land, weights), PIN_DEVIATION);
    blur_plane(land->node, as_patch(land, residuals), PIN_DEVIATION);
    for (int32_t i = 0; i < land->cells; i++)
        plane[i] += residuals[i] / oro_maxf(weights[i], ON_A_LINE);
}

void pin_rock(landscape *land)
{
    const network *net = &land->rivers;
    const uint64_t mark = oro_scratch_mark(land->node);
    float *residuals = plane_of_value(land, 0);
    for (const station *one = net->stations; one < net->stations + net->count; one++) {
        const int32_t cell = cell_of(net, one);
        land->role[cell] = land->role[cell] == LAND ? HELD : land->role[cell];
        residuals[cell] = land->role[cell] == HELD ? one->bed - land->rock[cell] : 0;
    }
    spread_residuals(land, land->rock, residuals);
    for (const station *one = net->stations; one < net->stations + net->count; one++)
        if (land->role[cell_of(net, one)] == HELD)
            land->rock[cell_of(net, one)] = one->bed;
    oro_scratch_rewind(land->node, mark);
}

/* A floor far beneath a river on bare rock is left there. */
void pin_floor(const landscape *land)
{
    const network *net = &land->rivers;
    const uint64_t mark = oro_scratch_mark(land->node);
    float *residuals = plane_of_value(land, 0);
    for (const station *one = net->stations; one < net->stations + net->count; one++)
        residuals[cell_of(net, one)] =
            oro_minf(one->z - land->floor[cell_of(net, one)], 2 * (one->z - one->bed));
    spread_residuals(land, land->floor, residuals);
    oro_scratch_rewind(land->node, mark);
}
