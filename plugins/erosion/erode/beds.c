/* Brings the rivers that were handed down and the ground of this level together. */
#include "erosion/erode/search.h"

/* A river moves up or down by no more than it can spare of its fall over so many cells, so no
 * change travels far along it. */
enum { WASHED_FREE_STEPS = 6, ROUTED_FREE_STEPS = 14 };

enum { LARGE_RIVER = 1024 /* cells drained, from which it cuts in full */ };

enum { LONGEST_BACKWATER = 128 /* cells */ };

#define KEPT_FALL 0.25f  /* of each drop */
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

/* A station, while its river is fitted. */
typedef struct {
    int32_t next; /* its own number at the end */
    float slack;  /* what it can spare of the drop to that one */
    float rise;
} grading;

static grading *find_slack(const landscape *land)
{
    const network *net = &land->rivers;
    grading *all = oro_scratch(land->node, net->count, sizeof *all);
    for (int32_t i = 0; i < net->count; i++) {
        const station *one = &net->stations[i];
        /* No cut goes on through a lake, whose level stays. */
        const station *next = is_wet(land->role[cell_of(net, one)]) ? NULL : lower_after(net, one);
        const float drop = next ? one->z - next->z : 0;
        const float kept = oro_maxf(KEPT_FALL * drop, 2 * least_fall(land->spacing, one->z));
        all[i] = (grading){next ? (int32_t)(next - net->stations) : i, oro_maxf(drop - kept, 0), 0};
    }
    return all;
}

void grade_rivers(const landscape *land, float cutting)
{
    const network *net = &land->rivers;
    const uint64_t mark = oro_scratch_mark(land->node);
    const int32_t free_steps = is_washed(land->level) ? WASHED_FREE_STEPS : ROUTED_FREE_STEPS;
    const float large = LARGE_RIVER * land->spacing * land->spacing;
    grading *all = find_slack(land);
    for (int32_t i = 0; i < net->count; i++) {
        const int32_t cell = cell_of(net, &net->stations[i]);
        all[i].rise = is_wet(land->role[cell]) ? 0 : surface_at(land, cell) - net->stations[i].z;
        if (all[i].rise >= 0 && cutting == 0)
            continue;
        float spare = 0;
        for (int32_t step = 0, k = i; step < free_steps; step++, k = all[k].next)
            spare += all[k].slack;
        const float size = sqrtf(oro_minf(net->stations[i].water / large, 1));
        const float cut = oro_minf(cutting * land->freedom[cell] * size, 1) * spare;
        all[i].rise = oro_clampf(all[i].rise, -spare, cutting > 0 ? -cut : 0);
    }
    for (int32_t i = 0; i < net->count; i++) {
        float most = 0;
        int32_t k = i;
        for (int32_t step = 0; step < free_steps; step++, k = all[k].next)
            most += all[k].slack;
        all[k].rise = oro_minf(all[k].rise, most);
    }
    for (int32_t i = 0; i < net->count; i++)
        for (grading *one = &all[i]; all[one->next].rise > one->rise + one->slack;
             one = &all[one->next])
            all[one->next].rise = one->rise + one->slack;
    for (int32_t i = 0; i < net->count; i++) {
        net->stations[i].z += all[i].rise;
        net->stations[i].bed += all[i].rise;
    }
    oro_scratch_rewind(land->node, mark);
}

/* A river that has run into a higher one backs up to `z`, with a gentler fall than it had. */
static void back_up(const landscape *land, station *one, float z, int32_t steps)
{
    const network *net = &land->rivers;
    const float before = one->z;
    one->z = z;
    for (int32_t k = 0; k < 8 && steps > 0; k++) {
        station *donor =
            station_at(net, cell_of(net, one) + steps_east[k] + steps_south[k] * land->width);
        if (!donor || donor->direction != (k ^ 1))
            continue;
        const float above = oro_clampf(z + KEPT_FALL * (donor->z - before), z, just_above(land, z));
        if (donor->z < above)
            back_up(land, donor, above, steps - 1);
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
    const int32_t count = find_way_out(finder, start, last->z, land->pad - 2, false);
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
        const station added = {.z = z,
                               .bed = z,
                               .water = first.water,
                               .column = (uint16_t)(cells[i] % width),
                               .row = (uint16_t)(cells[i] / width)};
        (i ? network_add(&land->rivers, added) : last)->direction = finder->ways[cells[i + 1]];
    }
    for (station *joined = station_at(&land->rivers, cells[count - 1]);
         joined && joined->water < first.water; joined = station_after(&land->rivers, joined))
        joined->water = first.water;
}

void fit_rivers(landscape *land)
{
    const network *net = &land->rivers;
    for (station *one = net->stations; one < net->stations + net->count; one++) {
        const station *next = station_after(net, one);
        if (next && next->z > one->z)
            back_up(land, one, just_above(land, next->z), LONGEST_BACKWATER);
    }
    const uint64_t mark = oro_scratch_mark(land->node);
    center_stations(land);
    oro_scratch_rewind(land->node, mark);
    search finder = {.land = land};
    for (int32_t i = 0, count = land->rivers.count; i < count; i++)
        if (!has_way_on(land, &land->rivers.stations[i]))
            lead_on(land, &finder, &land->rivers.stations[i]);
    search_end(&finder);
    for (int32_t i = 0; i < land->rivers.count; i++) {
        uint8_t *role = &land->role[cell_of(&land->rivers, &land->rivers.stations[i])];
        *role = *role == LAND ? HELD : *role;
    }
}

float *measure_nearness(const landscape *land)
{
    float *nearness = plane_of_value(land, 0);
    for (int32_t i = 0; i < land->rivers.count; i++)
        nearness[cell_of(&land->rivers, &land->rivers.stations[i])] = 1 / ON_A_LINE;
    blur_plane(land->node, as_patch(land, nearness), PIN_DEVIATION);
    return nearness;
}

/* Turns what the rivers lack into a change that fades away from them. */
static void spread_residuals(const landscape *land, float *restrict residuals)
{
    const float *nearness = land->nearness;
    blur_plane(land->node, as_patch(land, residuals), PIN_DEVIATION);
    for (int32_t i = 0; i < land->cells; i++)
        residuals[i] /= ON_A_LINE * oro_maxf(nearness[i], 1);
}

static void add_plane(const landscape *land, float *restrict plane, const float *added)
{
    for (int32_t i = 0; i < land->cells; i++)
        plane[i] += added[i];
}

void pin_rock(const landscape *land)
{
    const network *net = &land->rivers;
    float *residuals = memset(land->spare, 0, (size_t)land->cells * sizeof(float));
    for (const station *one = net->stations; one < net->stations + net->count; one++) {
        const int32_t cell = cell_of(net, one);
        residuals[cell] = land->role[cell] == HELD ? one->bed - land->rock[cell] : 0;
    }
    spread_residuals(land, residuals);
    add_plane(land, land->rock, residuals);
    for (const station *one = net->stations; one < net->stations + net->count; one++)
        if (land->role[cell_of(net, one)] == HELD)
            land->rock[cell_of(net, one)] = one->bed;
}

void pin_surface(const landscape *land)
{
    const network *net = &land->rivers;
    float *residuals = memset(land->spare, 0, (size_t)land->cells * sizeof(float));
    for (const station *one = net->stations; one < net->stations + net->count; one++) {
        const int32_t cell = cell_of(net, one);
        residuals[cell] = land->role[cell] == HELD ? one->z - surface_at(land, cell) : 0;
    }
    spread_residuals(land, residuals);
    add_plane(land, land->rock, residuals);
    if (land->floor)
        add_plane(land, land->floor, residuals);
}
