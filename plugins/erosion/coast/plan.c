/* Where the waves cut and where they leave sand. It is worked out on a level that is chosen in
 * meters, so that a preview has the same cliffs and beaches. */
#include "erosion/coast/shore.h"

#define LEAST_CELL 15     /* meters */
#define NEARSHORE 80      /* meters around a place that count as its own stretch of shore */
#define HEADLAND 300      /* meters around it that make it a headland or a bay */
#define MOST_FOCUS 1.7f   /* the factor by which refraction gathers waves on a headland */
#define MOST_RETREAT 3.5f /* against the usual, with that and the weakest rock */

/* In cells: how far from the shoreline anything changes at most, and where waves are measured. */
enum { LONGEST_REACH = 64, OFFSHORE = 2 };
enum { SEED_ROCK = 16, SEED_SAND };

/* The planes of a tile. The last two are times SHORELINE, which is above 0 where that passes. */
enum { INLAND, SHORELINE, RETREAT, SAND, PLANES };

float shore_reach(const coast *c)
{
    return MOST_RETREAT * c->retreat + 4 * c->beach_width + 3 * NEARSHORE;
}

int32_t level_of_plan(const oro_node *node, const coast *c)
{
    return level_with_cells(
        node, oro_max(oro_max(LEAST_CELL, shore_reach(c) / LONGEST_REACH), 2 * node->grid.spacing));
}

/* The surroundings of each cell of a tile. */
typedef struct {
    patch sea, openness; /* the share of water within NEARSHORE, and within HEADLAND */
    patch land, depth;   /* means near the shore, each times the share of its own side */
    patch hardness;
    waters waves;
} setting;

static double nearshore_of(patch plan)
{
    return NEARSHORE + plan.cell;
}

static void measure_nearshore(oro_node *node, patch heights, patch tile, setting *s)
{
    const patch sea = patch_like(node, heights), land = patch_like(node, heights),
                depth = patch_like(node, heights);
    for (int32_t y = 0; y < heights.rect.height; y++)
        for (int32_t x = 0; x < heights.rect.width; x++) {
            const float height = patch_row(&heights, y)[x];
            patch_row(&sea, y)[x] = height <= 0 ? 1 : 0;
            patch_row(&land, y)[x] = oro_maxf(height, 0);
            patch_row(&depth, y)[x] = oro_maxf(-height, 0);
        }
    s->sea = patch_blur(node, sea, nearshore_of(tile), tile);
    s->land = patch_blur(node, land, nearshore_of(tile), tile);
    s->depth = patch_blur(node, depth, nearshore_of(tile), tile);
}

static setting find_setting(oro_node *node, const coast *c, const lattice *on, patch heights,
                            patch tile)
{
    setting s = {.waves = chart_waters(node, c, tile),
                 .hardness = node->in[COAST_HARDNESS]->type
                                 ? read_lattice(node, COAST_HARDNESS, on, tile.rect)
                                 : patch_filled(node, tile, 0)};
    measure_nearshore(node, heights, tile, &s);
    /* The second chart reaches far enough for that; so does the first, where it is the only one. */
    const patch chart = s.waves.charts[s.waves.count > 1];
    s.openness = patch_blur(node, chart, HEADLAND + tile.cell, tile);
    return s;
}

/* How far the waves cut at a cell on the shoreline, and the supply for beaches, from 0 to 1. */
typedef struct {
    float retreat, sand;
} stretch;

static stretch plan_stretch(uint64_t seed, const coast *c, const setting *s, patch inland,
                            int32_t x, int32_t y)
{
    const double east = patch_x(&inland, x), south = patch_y(&inland, y);
    const gradient landward = gradient_at(patch_row(&inland, y) + x, inland.view.stride, 1);
    const double out = -OFFSHORE * inland.cell / (gradient_length(landward) + 1e-6);
    const float energy =
        wave_energy(&s->waves, east + out * landward.east, south + out * landward.south);
    const float weakness = noise_at(oro_hash(seed, SEED_ROCK), east / 420, south / 420);
    const float plenty = noise_at(oro_hash(seed, SEED_SAND), east / 700, south / 700);
    const float sea = patch_row(&s->sea, y)[x], depth = patch_row(&s->depth, y)[x] / (sea + 0.004f);
    const float focus =
        oro_clampf(1 + 4 * (patch_row(&s->openness, y)[x] - 0.5f), 0.15f, MOST_FOCUS);
    const float relief = oro_maxf(patch_row(&s->land, y)[x], 0) / oro_maxf(1 - sea, 0.05f);
    const float bold = oro_smoothstepf(1.5f, 9, relief); /* low land makes beaches, not cliffs */
    const float softness = 1 - oro_clampf(patch_row(&s->hardness, y)[x], 0, 1);
    const float bay =
        oro_smoothstepf(1.15f, 0.55f, focus * (0.75f + 0.3f * energy) - 0.5f * plenty);
    /* A tall cliff has more rock to shed for each meter. */
    const float pace = 1.15f * energy * sqrtf(focus) * (1 + weakness) / sqrtf(1 + relief / 100);
    return (stretch){c->retreat * pace * bold * softness,
                     oro_maxf(bay, 1 - bold) * oro_smoothstepf(0.005f, 0.06f, energy) *
                         oro_smoothstepf(45, 12, depth)};
}

static void plan_tile(oro_node *node, const void *self, const lattice *on, oro_rect rect,
                      patch *planes)
{
    const coast *c = self;
    const patch tile = lattice_part(on, rect);
    const int32_t pad = (int32_t)(oro_max(shore_reach(c), 4 * nearshore_of(tile)) / tile.cell) + 3;
    const patch heights = heights_above_sea(
        node, read_lattice(node, COAST_GROUND, on, oro_rect_grown(rect, pad, pad)), c->sea_level);
    planes[INLAND] = patch_part(distance_to_shoreline(node, heights, shore_reach(c)), rect);
    for (int32_t i = SHORELINE; i < PLANES; i++)
        planes[i] = patch_filled(node, tile, 0);
    setting s = {0};
    for (int32_t y = 0; y < rect.height; y++)
        for (int32_t x = 0; x < rect.width; x++) {
            const float share = 1 - fabsf(patch_row(&planes[INLAND], y)[x]) / (float)tile.cell;
            if (share <= 0)
                continue;
            if (!s.sea.view.data)
                s = find_setting(node, c, on, heights, tile);
            const stretch planned = plan_stretch(node->seed, c, &s, planes[INLAND], x, y);
            patch_row(&planes[SHORELINE], y)[x] = share;
            patch_row(&planes[RETREAT], y)[x] = share * planned.retreat;
            patch_row(&planes[SAND], y)[x] = share * planned.sand;
        }
}

/* A tile has fewer cells on a coarse level, or a glance at it would ask for a province of ground.
 */
static tiling tiling_for(const lattice *on)
{
    enum { METERS = 6144, FEWEST_CELLS = 32, MOST_CELLS = 192 };
    return (tiling){0, (int32_t)oro_clamp(METERS / on->all.cell, FEWEST_CELLS, MOST_CELLS), PLANES,
                    plan_tile};
}

/* The mean of a plane's values on the shoreline within about `meters`, where `model` lies. */
static patch spread_from_shore(oro_node *node, const patch *planes, int32_t plane, double meters,
                               patch model)
{
    const patch values = patch_blur(node, planes[plane], meters, model),
                weights = patch_blur(node, planes[SHORELINE], meters, model);
    const float least = (float)(2e-3 * model.cell / meters);
    for (int32_t y = 0; y < model.rect.height; y++)
        for (int32_t x = 0; x < model.rect.width; x++)
            patch_row(&values, y)[x] =
                oro_maxf(0, patch_row(&values, y)[x]) / (fabsf(patch_row(&weights, y)[x]) + least);
    return values;
}

bool plan_shore(oro_node *node, const coast *c, patch model, shore *plan)
{
    const lattice on = lattice_of(node, c->level);
    const tiling plan_tiles = tiling_for(&on);
    patch planes[PLANES];
    gather_tiles(node, c, &plan_tiles, &on, lattice_covering(&on, model), planes);
    if (!patch_differs(planes[INLAND], shore_reach(c)) ||
        !patch_differs(planes[INLAND], -shore_reach(c)))
        return false;

    const double drift = nearshore_of(on.all);
    const double cutting = oro_max(drift, c->retreat + on.all.cell),
                 filling = oro_max(drift, c->beach_width + on.all.cell);
    const patch wide = lattice_part(&on, lattice_covering(&on, patch_around(model, drift, 0)));
    const int32_t pad = (int32_t)(4 * oro_max(cutting, filling) / wide.cell) + 2;
    gather_tiles(node, c, &plan_tiles, &on, oro_rect_grown(wide.rect, pad, pad), planes);
    const patch retreat = spread_from_shore(node, planes, RETREAT, cutting, wide),
                sand = spread_from_shore(node, planes, SAND, filling, wide);
    plan->inland = patch_filter(node, planes[INLAND], model);
    plan->retreat = patch_filter(node, retreat, model);

    /* Drift smooths a beach into an arc, which lies seaward of a cove and inland of a point. */
    const patch strand = patch_part(planes[INLAND], wide.rect);
    for (int32_t y = 0; y < wide.rect.height; y++)
        for (int32_t x = 0; x < wide.rect.width; x++)
            patch_row(&strand, y)[x] +=
                (c->beach_width + NEARSHORE / 2.0f) * patch_row(&sand, y)[x] - NEARSHORE / 2.0f -
                patch_row(&retreat, y)[x];
    plan->strand = patch_blur(node, strand, drift, model);
    return true;
}
