/* Standing water. While a tile is worn its surface stands in for the rock, and is never cut. */
#include "erosion/erode/search.h"

/* In cells. A smaller lake would be left standing on a mound, as finer levels cut around it. */
enum { SMALLEST_BASIN = 2, SMALLEST_KEPT_LAKE = 3, BASIN_RADIUS = 12 };

#define STEEPEST_COAST                                                                             \
    2.5f                 /* times the input's height above the sea, so that a shore has no step */
#define BRIMMING 0.9f    /* of a basin's depth, what its lake fills */
#define DEEPER 1.6f      /* than it was, since a worn basin is blurred and slopes to its outflow */
#define POND_DEPTH 0.01f /* as a slope over a cell */

/* Of the cells around on the level above, the share in a lake from which a hollow is part of it. */
#define LAKE_EDGE 0.2f
#define LAKE_BODY 0.4f

/* A lake's shores are not worn, or they would sink below it. */
#define SHORE_CELLS 1     /* that count as lake, so that a small one has a shield too */
#define SHORE_DEVIATION 2 /* cells */
#define SHIELDED 0.15f    /* the share of lake within that, from which they are not at all */

static bool is_lake(const landscape *land, int32_t cell)
{
    return is_wet(land->role[cell]) && land->ground[cell] > land->setting->sea_level;
}

static void move_surface(const landscape *land, int32_t cell, float by)
{
    land->rock[cell] += by;
    if (land->floor)
        land->floor[cell] += by;
}

static void flood_cell(landscape *land, int32_t cell, float level, uint8_t role)
{
    if (!land->drowned_rock) {
        land->drowned_rock = new_plane(land);
        land->drowned_floor = new_plane(land);
    }
    if (!is_wet(land->role[cell])) {
        land->drowned_rock[cell] = land->rock[cell];
        land->drowned_floor[cell] = (land->floor ? land->floor : land->rock)[cell];
        land->base[cell] = level;
        land->role[cell] = role;
    }
    land->base[cell] = oro_maxf(land->base[cell], level);
}

static bool lies_beside_lower_water(const landscape *land, int32_t cell)
{
    const bool is_outflow = station_at(&land->rivers, cell);
    bool does = false;
    for (int32_t k = 0; k < 8; k++) {
        const int32_t next = cell + steps_east[k] + steps_south[k] * land->width;
        const station *river = is_outflow ? NULL : station_at(&land->rivers, next);
        does |= is_wet(land->role[next]) ? land->base[next] < land->base[cell]
                                         : river && river->z < land->base[cell];
    }
    return does;
}

void part_waters(const landscape *land)
{
    if (!land->drowned_rock)
        return;
    float *is_sill = land->spare;
    for (int32_t i = 0; i < land->cells; i++)
        is_sill[i] = is_lake(land, i) && lies_beside_lower_water(land, i) ? 1.0f : 0.0f;
    for (int32_t i = 0; i < land->cells; i++)
        if (is_sill[i] > 0) {
            move_surface(land, i, just_above(land, land->base[i]) - surface_at(land, i));
            land->role[i] = station_at(&land->rivers, i) ? HELD : LAND;
        }
}

/* How much of the level above is lake around a place, and the highest such lake's level. */
static float lake_share(const layer *above, double x, double y, float *level)
{
    const int32_t column = (int32_t)x, row = (int32_t)y;
    float share = 0;
    for (int32_t corner = 0; corner < 4; corner++) {
        const float lake =
            oro_view_row(&above->planes[LAKE_PLANE], 0, row + corner / 2)[column + corner % 2];
        const double weight =
            (corner % 2 ? x - column : column + 1 - x) * (corner / 2 ? y - row : row + 1 - y);
        share += lake > ABSENT ? (float)weight : 0;
        *level = weight > 0 ? oro_maxf(*level, lake) : *level;
    }
    return share;
}

static void inherit_lakes(landscape *land, const layer *above, bending bend)
{
    const patch *coarse = &above->frame;
    for (int32_t y = 1; y < land->height - 1; y++)
        for (int32_t x = 1; x < land->width - 1; x++) {
            const int32_t cell = y * land->width + x;
            const double east = bend.east ? bend.east[cell] * land->spacing : 0,
                         south = bend.east ? bend.south[cell] * land->spacing : 0;
            float level = ABSENT;
            const float share = lake_share(
                above, (patch_x(&land->frame, x) + east) / coarse->cell - (double)coarse->rect.x,
                (patch_y(&land->frame, y) + south) / coarse->cell - (double)coarse->rect.y, &level);
            if (land->role[cell] != LAND || surface_at(land, cell) > level)
                continue;
            move_surface(land, cell,
                         (level + least_fall(land->spacing, level) - surface_at(land, cell)) *
                             oro_smoothstepf(LAKE_BODY, LAKE_EDGE, share));
            if (surface_at(land, cell) <= level)
                flood_cell(land, cell, level, FLOODED);
        }
}

void flood_ground(landscape *land, const layer *above, bending bend)
{
    const float sea = land->setting->sea_level, *ground = land->ground;
    const int32_t width = land->width, cells = land->cells;
    uint8_t *restrict role = land->role;
    land->base = plane_of_value(land, sea);
    memset(role, RIM, (size_t)cells);
    for (int32_t row = width; row < cells - width; row += width)
        for (int32_t i = row + 1; i < row + width - 1; i++)
            role[i] = ground[i] <= sea ? FLOODED : LAND;
    float *restrict rock = land->rock;
    for (int32_t i = 0; i < cells; i++)
        rock[i] = ground[i] <= sea ? sea : rock[i];
    if (above && above->has_lakes)
        inherit_lakes(land, above, bend);
}

/* Lists the cells in the order in which a rising lake reaches them, and returns its highest level.
 * It ends where it would spill into something lower than its pit, and a river lets it out too. */
static float let_rise(search *finder, int32_t most_cells, bool heeds_rivers, int32_t *count)
{
    const landscape *land = finder->land;
    const float lowest = surface_at(land, finder->start);
    float level = lowest, limit = INFINITY;
    heap_push(land->node, &finder->queue, lowest, finder->start);
    for (*count = 0; finder->queue.count;) {
        const int32_t cell = (int32_t)heap_pop(&finder->queue).item;
        const station *river = station_at(&land->rivers, cell);
        level = oro_maxf(level, surface_at(land, cell));
        limit = river && heeds_rivers ? oro_minf(limit, river->z) : limit;
        if (surface_at(land, cell) < lowest || land->role[cell] >= RIM || level >= limit ||
            *count == most_cells)
            break;
        finder->cells[(*count)++] = cell;
        for (int32_t k = 0, next; k < 8; k++)
            if (search_reaches(finder, cell, k, &next))
                heap_push(land->node, &finder->queue, surface_at(land, next), next);
            else if (finder->seen[next] != finder->number)
                limit = oro_minf(limit, oro_maxf(level, surface_at(land, next)));
    }
    return oro_mixf(lowest, oro_minf(level, limit), BRIMMING);
}

/* Leaves the cells under water in `cells`, and returns their count. */
static int32_t find_basin(search *finder, int32_t pit, int32_t most_cells, int32_t radius,
                          bool heeds_rivers, float *level)
{
    int32_t count, under = 0;
    search_begin(finder, pit, radius);
    *level = let_rise(finder, most_cells, heeds_rivers, &count);
    while (under < count && surface_at(finder->land, finder->cells[under]) <= *level)
        under++;
    return under;
}

void flood_basin(landscape *land, search *finder, int32_t pit, lake_size size)
{
    float level;
    const int32_t count = find_basin(finder, pit, size.most, size.radius, true, &level);
    for (int32_t i = 0; count >= size.fewest && i < count; i++)
        flood_cell(land, finder->cells[i], level, NEW_LAKE);
}

static bool is_dry_pit(const landscape *land, int32_t cell)
{
    return (land->role[cell] == LAND || land->role[cell] == HELD) && is_pit(land, cell);
}

float *choose_basins(const landscape *land)
{
    search finder = {.land = land};
    float *depths = plane_of_value(land, 0), level;
    const uint64_t seed = oro_hash(land->seed, LAKES);
    for (int32_t pit = 0; pit < land->cells; pit++) {
        if (!is_dry_pit(land, pit) ||
            oro_unit(oro_hash2(seed, land->frame.rect.x + pit % land->width,
                               land->frame.rect.y + pit / land->width)) >= land->setting->lakes)
            continue;
        const int32_t count = find_basin(&finder, pit, INT32_MAX, BASIN_RADIUS, false, &level);
        for (int32_t i = 0; count >= SMALLEST_BASIN && i < count; i++)
            depths[finder.cells[i]] =
                oro_maxf(depths[finder.cells[i]], level - surface_at(land, finder.cells[i]));
    }
    search_end(&finder);
    return depths;
}

void restore_basins(landscape *land, float *depths)
{
    blur_plane(land->node, as_patch(land, depths), 1);
    for (int32_t i = 0; i < land->cells; i++)
        if (land->role[i] == LAND || land->role[i] == HELD)
            move_surface(land, i,
                         -oro_minf(DEEPER * depths[i],
                                   oro_maxf(surface_at(land, i) - land->base[i], 0) / 2));
    search finder = {.land = land};
    for (int32_t pit = 0; pit < land->cells; pit++)
        if (depths[pit] > 0 && is_dry_pit(land, pit))
            flood_basin(land, &finder, pit,
                        (lake_size){SMALLEST_KEPT_LAKE, INT32_MAX, BASIN_RADIUS});
    search_end(&finder);
    part_waters(land);
    for (int32_t i = 0; i < land->rivers.count; i++) {
        station *one = &land->rivers.stations[i];
        const int32_t cell = cell_of(&land->rivers, one);
        if (land->role[cell] == NEW_LAKE) {
            one->z = oro_minf(one->z, land->base[cell]);
            land->role[cell] = FLOODED;
        }
    }
}

void shield_shores(const landscape *land)
{
    float *near = land->spare;
    for (int32_t i = 0; i < land->cells; i++)
        near[i] = is_lake(land, i) ? 1.0f : 0.0f;
    dilate_plane(land->node, as_patch(land, near), SHORE_CELLS);
    blur_plane(land->node, as_patch(land, near), SHORE_DEVIATION);
    for (int32_t i = 0; i < land->cells; i++) {
        const float exposure = oro_smoothstepf(SHIELDED, 0, near[i]);
        land->erodibility[i] *= exposure;
        land->freedom[i] *= exposure;
    }
}

void dig_pond(landscape *land, int32_t cell, float level)
{
    for (int32_t k = 0; k <= DRAINAGE_OUTLET; k++) {
        const int32_t next = cell + steps_east[k] + steps_south[k] * land->width;
        if (land->role[next] != LAND || (next != cell && k >= DRAINAGE_DIAGONAL))
            continue;
        move_surface(land, next,
                     oro_minf(level - POND_DEPTH * land->spacing - surface_at(land, next), 0));
        flood_cell(land, next, level, FLOODED);
    }
}

void raise_shores(const landscape *land, float *heights)
{
    const uint8_t *role = land->role;
    for (int32_t cell = 0; land->drowned_rock && cell < land->cells; cell++)
        for (int32_t k = 0; k < 8 && is_wet(role[cell]); k++) {
            const int32_t next = cell + steps_east[k] + steps_south[k] * land->width;
            if (role[next] == LAND)
                land->base[next] = oro_maxf(land->base[next], land->base[cell]);
        }
    const float *base = land->base, *ground = land->ground, spacing = land->spacing,
                sea = land->setting->sea_level;
    for (int32_t i = 0; i < land->cells; i++) {
        const float coast = oro_minf(heights[i], sea + STEEPEST_COAST * (ground[i] - sea));
        const float shore =
            oro_maxf(coast, base[i] + oro_minf(least_fall(spacing, base[i]) / 2, ground[i] - sea));
        heights[i] = is_wet(role[i]) ? base[i] : role[i] == LAND ? shore : heights[i];
    }
}

float *drain_off(landscape *land)
{
    const float sea = land->setting->sea_level, *ground = land->ground;
    float *lakes = land->drowned_rock ? plane_of_value(land, ABSENT) : NULL;
    for (int32_t i = 0; lakes && i < land->cells; i++)
        if (is_lake(land, i)) {
            lakes[i] = land->base[i];
            land->rock[i] = land->drowned_rock[i];
            if (land->floor)
                land->floor[i] = land->drowned_floor[i];
        }
    float *restrict rock = land->rock;
    for (int32_t i = 0; i < land->cells; i++)
        rock[i] = ground[i] <= sea ? ground[i] : rock[i];
    memset(land->role, LAND, (uint32_t)land->cells);
    hold_kept(land);
    for (int32_t i = 0; lakes && i < land->cells; i++)
        lakes[i] = surface_at(land, i) <= lakes[i] ? lakes[i] : ABSENT;
    return lakes;
}
