/* Where the waves cut and where they leave sand. It is worked out on a grid that is fixed in
 * meters, so that a preview has the same cliffs and beaches. */
#include "erosion/coast/shore.h"

#include <orograph/kit/noise.h>

#define PLAN_CELL 24      /* meters */
#define NEARSHORE 80      /* meters around a place that count as its own stretch of shore */
#define HEADLAND 300      /* meters around it that make it a headland or a bay */
#define MOST_FOCUS 1.7f   /* the factor by which refraction gathers waves on a headland */
#define MOST_RETREAT 3.5f /* against the usual, with that and the weakest rock */

enum { SEED_ROCK = 16, SEED_SAND };

float shore_reach(const coast *c)
{
    return MOST_RETREAT * c->retreat + 4 * c->beach_width + 3 * NEARSHORE;
}

/* The surroundings of each cell of the plan. */
typedef struct {
    double cell;
    field shoreline;           /* above 0 in the cells that it crosses */
    field sea, openness;       /* the share of water within NEARSHORE, and within HEADLAND */
    field energy, land, depth; /* means near the shore, each times the share of its own side */
    field hardness;
} setting;

/* A part of the ground on the plan's grid: 1 for water, the height of land, or the depth of water.
 */
typedef enum { WATER, LAND, DEPTH } part;

static field coarse_part(oro_node *node, const coast *c, field ground, field like, part which)
{
    field fine = field_create(node, ground.width, ground.height);
    const float level = c->sea_level, sign = which == LAND ? 1 : -1;
    for (int64_t i = 0; i < field_cells(fine); i++)
        fine.at[i] = which == WATER ? (float)(ground.at[i] <= level)
                                    : oro_clampf(sign * (ground.at[i] - level), 0, 1e4f);
    const field coarse = field_resample(node, fine, like.width, like.height);
    field_release(node, &fine);
    return coarse;
}

static int64_t plan_samples(const oro_grid *grid, int64_t samples)
{
    return 2 +
           (int64_t)(oro_grid_length(grid, samples) / oro_max(PLAN_CELL, 2 * grid->spacing) - 0.5);
}

static setting find_setting(oro_node *node, const coast *c, field ground, field hardness)
{
    const field like = {NULL, plan_samples(&node->grid, ground.width),
                        plan_samples(&node->grid, ground.height)};
    setting s = {.cell = oro_max(PLAN_CELL, 2 * node->grid.spacing),
                 .sea = coarse_part(node, c, ground, like, WATER),
                 .land = coarse_part(node, c, ground, like, LAND),
                 .depth = coarse_part(node, c, ground, like, DEPTH),
                 .hardness = hardness.at ? field_resample(node, hardness, like.width, like.height)
                                         : field_create(node, like.width, like.height)};
    s.energy = spread_waves(node, s.sea, s.cell, c->waves_from);
    s.shoreline = field_create(node, like.width, like.height);
    for (int64_t i = 0; i < field_cells(like); i++)
        s.shoreline.at[i] = oro_maxf(s.sea.at[i] * (1 - s.sea.at[i]), 0);
    s.openness = field_resample(node, s.sea, like.width, like.height);
    field_blur(node, s.openness, 1 + HEADLAND / s.cell);
    const field nearshore[] = {s.sea, s.energy, s.land, s.depth};
    for (size_t i = 0; i < ORO_COUNT(nearshore); i++)
        field_blur(node, nearshore[i], 1 + NEARSHORE / s.cell);
    return s;
}

/* Fills a row of `retreat`, and one of `sand` with the supply for beaches, from 0 to 1. */
static void plan_row(oro_node *node, const coast *c, const setting *s, int64_t y, float *retreat,
                     float *sand)
{
    const oro_grid *grid = &node->grid;
    const double across = oro_grid_length(grid, grid->width) / (double)(s->sea.width - 1);
    const double south = grid->origin_y + oro_grid_length(grid, grid->height) * (double)y /
                                              (double)(s->sea.height - 1);
    for (int64_t x = 0, i = y * s->sea.width; x < s->sea.width; x++, i++) {
        if (s->shoreline.at[i] <= 0)
            continue;
        const double east = grid->origin_x + across * (double)x;
        const float weakness = noise_at(oro_hash(node->seed, SEED_ROCK), east / 420, south / 420);
        const float plenty = noise_at(oro_hash(node->seed, SEED_SAND), east / 700, south / 700);
        const float per_sea = 1 / (s->sea.at[i] + 0.004f),
                    energy = oro_minf(s->energy.at[i] * per_sea, 1);
        const float focus = oro_clampf(1 + 4 * (s->openness.at[i] - 0.5f), 0.15f, MOST_FOCUS);
        const float relief = s->land.at[i] / oro_maxf(1 - s->sea.at[i], 0.05f);
        const float bold =
            oro_smoothstepf(1.5f, 9, relief); /* low land makes beaches, not cliffs */

        /* A tall cliff has more rock to shed for each meter. */
        retreat[x] = c->retreat * energy * sqrtf(focus) * (1 + weakness) * bold *
                     (1 - oro_clampf(s->hardness.at[i], 0, 1)) * 1.15f / sqrtf(1 + relief / 100);
        const float bay =
            oro_smoothstepf(1.15f, 0.55f, focus * (0.75f + 0.3f * energy) - 0.5f * plenty);
        sand[x] = oro_maxf(bay, 1 - bold) * oro_smoothstepf(0.005f, 0.06f, energy) *
                  oro_smoothstepf(45, 12, s->depth.at[i] * per_sea);
    }
}

/* Replaces each value by the mean of those on the shoreline within about `cells`. */
static void spread_from_shore(oro_node *node, field values, field shoreline, double cells)
{
    field weights = field_resample(node, shoreline, shoreline.width, shoreline.height);
    for (int64_t i = 0; i < field_cells(values); i++)
        values.at[i] *= weights.at[i];
    field_blur(node, values, cells);
    field_blur(node, weights, cells);
    for (int64_t i = 0; i < field_cells(values); i++)
        values.at[i] = oro_maxf(values.at[i], 0) / (fabsf(weights.at[i]) + (float)(1e-3 / cells));
    field_release(node, &weights);
}

shore plan_shore(oro_node *node, const coast *c, field ground, field hardness, field inland)
{
    setting s = find_setting(node, c, ground, hardness);
    field retreat = field_create(node, s.sea.width, s.sea.height);
    field sand = field_create(node, s.sea.width, s.sea.height);
    for (int64_t y = 0; y < s.sea.height; y++) {
        plan_row(node, c, &s, y, field_row(retreat, y), field_row(sand, y));
        oro_progress(node, 0.6);
    }

    spread_from_shore(node, retreat, s.shoreline, 1 + oro_max(NEARSHORE, c->retreat) / s.cell);
    spread_from_shore(node, sand, s.shoreline, 1 + oro_max(NEARSHORE, c->beach_width) / s.cell);

    /* Drift smooths a beach into an arc, which lies seaward of a cove and inland of a point. */
    field strand = field_resample(node, inland, s.sea.width, s.sea.height);
    for (int64_t i = 0; i < field_cells(strand); i++)
        strand.at[i] +=
            (c->beach_width + NEARSHORE / 2.0f) * sand.at[i] - NEARSHORE / 2.0f - retreat.at[i];
    field_blur(node, strand, 1 + NEARSHORE / s.cell);

    const shore plan = {inland, field_resample(node, retreat, ground.width, ground.height),
                        field_resample(node, strand, ground.width, ground.height)};
    field *const spent[] = {&s.shoreline, &s.sea,      &s.openness, &s.energy, &s.land,
                            &s.depth,     &s.hardness, &retreat,    &sand,     &strand};
    for (size_t i = 0; i < ORO_COUNT(spent); i++)
        field_release(node, spent[i]);
    return plan;
}
