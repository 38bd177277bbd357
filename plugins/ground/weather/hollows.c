/* Hollows and rills. Water gathers in chance dips and cuts by its amount and the slope. Each level
 * runs over the cuts of the one before, so that it deepens their beds and branches from them. */
#include "ground/runoff.h"
#include "ground/weather/weather.h"

enum { TILE = 304 /* cells a side: two of them span a usual block, with its rim */ };

typedef struct {
    int32_t steps;
    float steering; /* the height of the chance dips, in cells, on a slope of 1 */
    float onset;    /* the water at which cutting starts; an even slope has 1 */
    float half;     /* and how much more it takes to cut to half the depth */
    float depth;    /* in cells, on the steepest slopes */
    float gentlest; /* the slope below which it cuts nothing */
    float least;    /* and likewise the dissection */
} level_model;

static const level_model models[MOST_LEVELS] = {
    {.steps = 11, .steering = 1.5f, .onset = 0.3f, .half = 2, .depth = 1.05f, .gentlest = 0},
    {.steps = 11, .steering = 1.0f, .onset = 0.9f, .half = 3, .depth = 0.8f, .gentlest = 0.015f},
    {.steps = 7,
     .steering = 0.8f,
     .onset = 1.5f,
     .half = 2.4f,
     .depth = 0.55f,
     .gentlest = 0.05f,
     .least = 0.75f},
};

#define DIP_DEPTH 0x1.8p-37f /* from hashes that were added up 64 times over, to about 0.3 */
#define HALF_SLOPE 0.22f     /* on which water cuts half as deep as on the steepest */

int32_t run_length(int32_t level)
{
    return models[level].steps;
}

void plan_levels(const weather *w, patch block, patch levels[MOST_LEVELS])
{
    const int32_t last = w->levels > 0 ? w->levels - 1 : 0;
    levels[last] = patch_around(block, w->cell / (1 << last), 0);
    for (int32_t level = last; level > 0; level--) {
        patch needed = levels[level];
        const int32_t rim = models[level].steps + RUNOFF_RIM;
        needed.rect = oro_rect_grown(needed.rect, rim, rim);
        levels[level - 1] = patch_around(needed, 2 * needed.cell, 0);
    }
}

typedef struct {
    oro_node *node;
    const hillsides *sides;
    patch ground;
    patch before; /* all that coarser levels have cut, or no samples */
    int32_t level;
    float strength;
} cutting;

/* Chance dips some cells wide: white noise, blurred by weights of 1, 3, 3 and 1 each way. */
static patch make_dips(oro_node *node, uint32_t key, patch model)
{
    const int32_t width = model.rect.width;
    const patch dips = patch_like(node, model);
    const oro_view lines = oro_scratch_view(node, 1, (oro_rect){0, 0, width, 4});
    float *restrict white = oro_scratch(node, width + 3, sizeof *white);
    for (int32_t y = 0; y < model.rect.height + 3; y++) {
        const uint32_t west = (uint32_t)model.rect.x, north = (uint32_t)(model.rect.y + y);
        for (int32_t x = 0; x < width + 3; x++)
            white[x] = (float)(int32_t)oro_hash32(key, west + (uint32_t)x, north);
        float *restrict line = oro_view_row(&lines, 0, y % 4);
        for (int32_t x = 0; x < width; x++)
            line[x] = (white[x] + white[x + 3]) + 3 * (white[x + 1] + white[x + 2]);
        if (y < 3)
            continue;
        const float *a = oro_view_row(&lines, 0, (y + 1) % 4),
                    *b = oro_view_row(&lines, 0, (y + 2) % 4),
                    *c = oro_view_row(&lines, 0, (y + 3) % 4);
        float *restrict row = patch_row(&dips, y - 3);
        for (int32_t x = 0; x < width; x++)
            row[x] = DIP_DEPTH * ((a[x] + line[x]) + 3 * (b[x] + c[x]));
    }
    return dips;
}

/* The ground as the water finds it. */
static patch steering_surface(const cutting *job, patch slope, patch before)
{
    oro_node *node = job->node;
    const patch surface =
        make_dips(node, (uint32_t)oro_hash(node->seed, SEED_STEERING + job->level), slope);
    const patch ground = job->level == 0 ? patch_part(job->sides->ground, slope.rect)
                                         : patch_filter(node, job->ground, slope);
    const float height = models[job->level].steering * (float)slope.cell;
    for (int32_t y = 0; y < slope.rect.height; y++) {
        const float *z = patch_row(&ground, y), *s = patch_row(&slope, y),
                    *cut = patch_row(&before, y);
        float *restrict row = patch_row(&surface, y);
        for (int32_t x = 0; x < slope.rect.width; x++)
            row[x] = z[x] + (height * s[x] * row[x] - cut[x]);
    }
    return surface;
}

/* No water need run where it will cut nothing. */
static patch find_rain(oro_node *node, level_model model, patch slope, patch dissection)
{
    const patch rain = patch_like(node, slope);
    for (int32_t y = 0; y < rain.rect.height; y++) {
        const float *s = patch_row(&slope, y), *local = patch_row(&dissection, y);
        float *restrict row = patch_row(&rain, y);
        for (int32_t x = 0; x < rain.rect.width; x++)
            row[x] = ((s[x] > model.gentlest) & (local[x] > model.least)) ? 1.0f : 0.0f;
    }
    return rain;
}

/* Fills `cut` with this level's depth, and `kept` times that of the coarser ones. */
static void cut_tile(const cutting *job, patch cut, float kept)
{
    oro_node *node = job->node;
    const level_model model = models[job->level];
    patch wide = cut;
    wide.rect = oro_rect_grown(cut.rect, model.steps + RUNOFF_RIM, model.steps + RUNOFF_RIM);
    patch dissection = patch_filter(node, job->sides->dissection, job->level ? wide : cut);
    patch slope, before, rain = {0};
    if (job->level == 0) {
        slope = patch_part(job->sides->slope, wide.rect);
        before = patch_filled(node, wide, 0);
    } else {
        slope = patch_filter(node, job->sides->slope, wide);
        before = patch_filter(node, job->before, wide);
        rain = find_rain(node, model, slope, dissection);
    }
    run_off(node, steering_surface(job, slope, before), rain, model.steps, cut);

    slope = patch_part(slope, cut.rect);
    before = patch_part(before, cut.rect);
    dissection = patch_part(dissection, cut.rect);
    const float depth = job->strength * model.depth * (float)cut.cell * 2 / (2 - model.least);
    for (int32_t y = 0; y < cut.rect.height; y++) {
        const float *s = patch_row(&slope, y), *local = patch_row(&dissection, y),
                    *coarse = patch_row(&before, y);
        float *restrict row = patch_row(&cut, y);
        for (int32_t x = 0; x < cut.rect.width; x++) {
            const float water = at_least(row[x] - model.onset, 0);
            /* A cut fades faster than the slope, or it would end in a puddle. Only the widest goes
             * on over flats, as a swale. */
            const float slope_left = at_least(s[x] - model.gentlest, 0),
                        power = slope_left * (slope_left + 0.09f);
            row[x] =
                kept * coarse[x] + depth * at_least(local[x] - model.least, 0) * power * water /
                                       ((power + HALF_SLOPE * HALF_SLOPE) * (water + model.half));
        }
    }
}

void cut_hollows(oro_node *node, const weather *w, patch ground, const patch levels[MOST_LEVELS],
                 hillsides *sides)
{
    for (int32_t level = 0; level < w->levels; level++) {
        const bool is_rills = level == MOST_LEVELS - 1;
        const cutting job = {node,           sides, ground,
                             sides->hollows, level, is_rills ? w->rills : w->hollows};
        const patch cut = patch_like(node, levels[level]);
        for (int32_t i = 0; i < tile_count(cut.rect, TILE); i++) {
            const uint64_t mark = oro_scratch_mark(node);
            cut_tile(&job, patch_part(cut, tile_at(cut.rect, TILE, i)), is_rills ? 0 : 1);
            oro_scratch_rewind(node, mark);
        }
        *(is_rills ? &sides->rills : &sides->hollows) = cut;
    }
}
