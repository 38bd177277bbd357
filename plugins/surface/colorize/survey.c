/* The traits of a block's ground. Each even level adds the hollows, streaks and patches of its own
 * size. The coarser ones are kept in tiles, so a sample sees far at little cost, and a level has
 * the shades of those below it, less their detail. */
#include "common/tiles.h"
#include "surface/colorize/colorize.h"

enum { TILE_OF_TRAITS, TILE_OF_SHARES };

enum {
    TILE = 48,       /* samples a side */
    TILE_OFFSET = 8, /* so that the rim of a finite map needs no tiles of its own */
    BROADEST = 6,    /* the level up to which the finest ones look */
    FALL_STEPS = 8   /* samples up the slope, over which scree seeks its cliff */
};

#define CROWN 7.0     /* meters from one tree to the next */
#define GRAIN_CELL 60 /* meters: the cell on which grain has lost half of what it will */
#define FALL_CELL 8   /* meters: the least that those samples lie apart */

void plan_survey(colorize *c, oro_node *node)
{
    require_lattice(node);
    node->in[GROUND]->halo = RELIEF_HALO;
    c->first_level = node->level / 2 * 2 + 2;
    c->last_level = (int32_t)oro_clampi(c->first_level + 2, BROADEST, ORO_COARSEST_LEVEL);
    for (int32_t level = c->first_level; level <= c->last_level; level += 2)
        node->in[GROUND]->other_levels |= 1u << level;
    c->cliff_level = c->first_level;
    while (c->cliff_level < c->last_level &&
           node->finest.spacing * (1 << c->cliff_level) < FALL_CELL)
        c->cliff_level += 2;
    if (c->first_level > c->last_level)
        c->cliff_count = c->cliff_count > 0;
    if (c->cliff_count > 1)
        node->in[IN]->other_levels = 1u << c->cliff_level;
}

/* ---- Levels ---- */

static oro_grid grid_of(const oro_node *node, int32_t level)
{
    return oro_grid_on_shared_level(node->finest, level);
}

/* Its rectangle starts at the grid's first sample. */
static patch lattice_of(const oro_node *node, int32_t level)
{
    const oro_grid grid = grid_of(node, level);
    return patch_on_grid(&grid, (oro_rect){0}, (oro_view){0});
}

/* A rectangle of a level's lattice, with a halo, as its grid counts. */
static oro_rect on_grid(const oro_node *node, int32_t level, oro_rect rect, int32_t halo)
{
    const oro_rect first = lattice_of(node, level).rect;
    return oro_rect_grown((oro_rect){rect.x - first.x, rect.y - first.y, rect.width, rect.height},
                          halo, halo);
}

static patch ground_of_tile(oro_node *node, int32_t level, patch tile, int32_t halo)
{
    const oro_grid grid = grid_of(node, level);
    const oro_rect rect = on_grid(node, level, tile.rect, halo);
    return patch_extended(
        node, patch_on_grid(&grid, rect, oro_read_level(node, GROUND, level, rect)), &grid, rect);
}

/* Two octaves, of the four times as long wavelengths that a level has beyond the one before. */
static patch noise_of_level(oro_node *node, int32_t stream, int32_t level, patch model)
{
    return patch_noise(node, (fbm){oro_hash2(node->seed, stream, level), 5.2 * model.cell, 2, 1.1f},
                       model);
}

static void make_traits(const void *self, oro_node *node, int32_t level, patch tile, patch *traits)
{
    static const float gains[] = {[TRAIT_DAMP] = 0.75f, 0.8f, 1.4f, 1.4f};
    const relief r =
        measure_relief(node, ground_of_tile(node, level, tile, RELIEF_HALO), level, (gradient){0});
    (void)self;
    traits[TRAIT_DAMP] = r.damp;
    traits[TRAIT_STREAKS] = r.streaks;
    traits[TRAIT_PATCHES] = noise_of_level(node, SEED_PATCHES, level, tile);
    traits[TRAIT_HUE] = noise_of_level(node, SEED_HUE, level, tile);
    for (int32_t k = 0; k < BROAD_TRAITS; k++)
        for (int32_t y = 0; y < TILE; y++)
            for (int32_t x = 0; x < TILE; x++)
                patch_row(&traits[k], y)[x] *= gains[k];
}

/* The nearest rock up the slope counts most. Without any, scree is of the first kind. */
static void find_cliffs(const colorize *c, gradient up, oro_view weights, oro_view shares)
{
    const float step = 1 / (gradient_length(up) + 1e-6f);
    float sums[MOST_CLIFFS] = {1e-3f}, all = sums[0], hidden = 0;
    for (int32_t i = 0; i <= FALL_STEPS; i++) {
        const oro_view at = oro_view_at(weights, (int64_t)oro_roundf((float)i * step * up.east),
                                        (int64_t)oro_roundf((float)i * step * up.south));
        for (int32_t k = 0; k < c->cliff_count; k++) {
            const float seen = (1 - hidden) * unit_clamp(*oro_view_row(&at, c->cliffs[k], 0));
            sums[k] += seen;
            all += seen;
        }
        hidden = at_most(0.7f * all, 1);
    }
    for (int32_t k = 0; k < c->cliff_count; k++)
        *oro_view_row(&shares, k, 0) = sums[k] / all;
}

static void make_shares(const void *self, oro_node *node, int32_t level, patch tile, patch *into)
{
    const colorize *c = self;
    const patch ground = patch_part(ground_of_tile(node, level, tile, 1), tile.rect);
    const oro_view weights =
        oro_read_level(node, IN, level, on_grid(node, level, tile.rect, FALL_STEPS));
    const oro_view shares = oro_scratch_view(node, c->cliff_count, tile.rect);
    for (int32_t y = 0; y < TILE; y++)
        for (int32_t x = 0; x < TILE; x++)
            find_cliffs(c,
                        gradient_at(patch_row(&ground, y) + x, ground.view.stride,
                                    (float)(1 / ground.cell)),
                        oro_view_at(weights, x + FALL_STEPS, y + FALL_STEPS),
                        oro_view_at(shares, x, y));
    for (int32_t k = 0; k < c->cliff_count; k++) {
        into[k] = tile;
        into[k].view = (oro_view){oro_view_row(&shares, k, 0), shares.stride, 0};
    }
}

/* The planes of a level that are needed to fill `target`, from its tiles. */
static void gather(const colorize *c, oro_node *node, int32_t purpose, int32_t level, patch target,
                   patch *into)
{
    const bool is_traits = purpose == TILE_OF_TRAITS;
    const tiled_planes from = {.purpose = purpose,
                               .level = level,
                               .count = is_traits ? BROAD_TRAITS : c->cliff_count,
                               .layout = {TILE, TILE_OFFSET, NO_BOUNDS},
                               .make = is_traits ? make_traits : make_shares,
                               .self = c};
    read_tiled_planes(node, from, patch_covering(lattice_of(node, level), target), into);
}

static void add_to(patch sum, patch term, float gain)
{
    for (int32_t y = 0; y < sum.rect.height; y++) {
        const float *from = patch_row(&term, y);
        float *restrict row = patch_row(&sum, y);
        for (int32_t x = 0; x < sum.rect.width; x++)
            row[x] += gain * from[x];
    }
}

/* Sets `into` to the sum of the levels from `level` up, where `target` lies. */
static void sum_levels(const colorize *c, oro_node *node, int32_t level, patch target,
                       patch into[BROAD_TRAITS])
{
    if (level > c->last_level) {
        for (int32_t k = 0; k < BROAD_TRAITS; k++)
            into[k] = patch_filled(node, target, 0);
        return;
    }
    patch own[BROAD_TRAITS];
    gather(c, node, TILE_OF_TRAITS, level, target, own);
    sum_levels(c, node, level + 2, own[0], into);
    for (int32_t k = 0; k < BROAD_TRAITS; k++) {
        add_to(into[k], own[k], 1);
        into[k] = patch_filter(node, into[k], target);
    }
}

/* Crowns that the grid cannot show leave a grain, which fades as they are averaged. */
static patch find_crowns(oro_node *node, patch model, float *gain)
{
    const bool are_shown = model.cell < CROWN / 2.5;
    *gain = are_shown ? 3.5f : 1.9f * (float)sqrt(CROWN / (CROWN + model.cell));
    return are_shown
               ? patch_noise(node, (fbm){oro_hash(node->seed, SEED_CROWNS), CROWN, 1, 0}, model)
               : white_noise(node, SEED_CROWNS, model);
}

/* Adds the node's own level. Plants grow in stands with ragged borders, and so patches and hues
 * mostly change in steps; a smooth change would look sprayed on. */
static void add_detail(const survey *s, const relief *r, patch mottle, float crown_gain)
{
    /* A wide sample is the mean of much, and so is more like its neighbors. */
    const float most = (float)(0.4 + 0.6 / (1 + r->damp.cell / GRAIN_CELL));
    for (int32_t y = 0; y < r->damp.rect.height; y++) {
        float *damp = patch_row(&s->traits[TRAIT_DAMP], y),
              *streaks = patch_row(&s->traits[TRAIT_STREAKS], y),
              *patches = patch_row(&s->traits[TRAIT_PATCHES], y),
              *hue = patch_row(&s->traits[TRAIT_HUE], y),
              *crowns = patch_row(&s->traits[TRAIT_CROWNS], y),
              *steep = patch_row(&s->traits[TRAIT_STEEP], y),
              *grain = patch_row(&s->traits[TRAIT_GRAIN], y);
        const float *own_damp = patch_row(&r->damp, y), *own_streaks = patch_row(&r->streaks, y),
                    *mottles = patch_row(&mottle, y), *slope = patch_row(&r->slope, y);
        INDEPENDENT
        for (int32_t x = 0; x < r->damp.rect.width; x++) {
            /* A cliff stretches each sample into an upright line. */
            const float fine = held_to(1.75f - 0.6f * slope[x], 0.25f, most),
                        spots = fine * mottles[x];
            const float wet = damp[x] + own_damp[x];
            damp[x] = wet / (0.8f + 0.22f * fabsf(wet));
            streaks[x] = fine * (streaks[x] + own_streaks[x]);
            steep[x] = at_most(2.5f * slope[x], 3) - 0.8f;
            grain[x] *= fine;
            crowns[x] *= crown_gain;
            const float stand = patches[x] + 1.6f * spots + 0.3f * streaks[x] - 0.4f * wet;
            patches[x] = 0.4f * patches[x] + 1.3f * spots +
                         0.55f * fine * held_around_zero(3 * stand - 1.5f, -0.8f, 1.8f);
            hue[x] =
                0.35f * hue[x] +
                0.6f * fine * held_around_zero(3 * (hue[x] - 1.6f * spots + 0.3f * wet), -1, 1);
        }
    }
}

survey survey_ground(const colorize *c, const oro_block *block)
{
    oro_node *node = block->node;
    const relief r =
        measure_relief(node, patch_of_ground(block, GROUND), node->level, gradient_toward(c->sun));
    const patch grain =
        white_noise(node, SEED_GRAIN, (patch){.rect = oro_rect_grown(r.damp.rect, 1, 1)});
    float crown_gain;
    survey s = {.slope = r.slope,
                .traits = {[TRAIT_STEEP] = patch_like(node, r.slope),
                           [TRAIT_GRAIN] = patch_part(grain, r.damp.rect),
                           [TRAIT_CROWNS] = find_crowns(node, r.damp, &crown_gain)}};
    sum_levels(c, node, c->first_level, r.damp, s.traits);
    if (node->in[DAMP]->type)
        add_to(s.traits[TRAIT_DAMP], patch_of_block(block, block->in[DAMP]), 2);
    add_detail(&s, &r, blur(node, grain, 1), crown_gain);
    if (c->cliff_count > 1) {
        gather(c, node, TILE_OF_SHARES, c->cliff_level, r.damp, s.shares);
        for (int32_t k = 0; k < c->cliff_count; k++)
            s.shares[k] = patch_filter(node, s.shares[k], r.damp);
    }
    return s;
}

/* Adds what the tiles that fill `target` read of an input, and returns the part that is used. */
static patch describe_tiles(oro_node *node, oro_key *key, int32_t input, int32_t level,
                            patch target, int32_t halo)
{
    const patch p = patch_covering(lattice_of(node, level), target);
    const oro_rect rect = on_grid(node, level, p.rect, halo);
    oro_key_add_input(node, key, input, level, &rect);
    return p;
}

void describe_survey(const colorize *c, oro_node *node, oro_rect rect, oro_key *key)
{
    patch target = patch_on_grid(&node->grid, rect, (oro_view){0});
    if (c->cliff_count > 1) {
        describe_tiles(node, key, IN, c->cliff_level, target, FALL_STEPS);
        describe_tiles(node, key, GROUND, c->cliff_level, target, 1);
    }
    /* Twice the halo, for the ground that is mirrored past a finite map's edge. */
    for (int32_t level = c->first_level; level <= c->last_level; level += 2)
        target = describe_tiles(node, key, GROUND, level, target, 2 * RELIEF_HALO);
}
