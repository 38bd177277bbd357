/* Puts the colors together, a short run of a row at a time. Each layer that is present there finds
 * its tone from the traits, and looks it up. Where layers mix, each gains on the others where the
 * ground suits it, so that borders break up along hollows, crowns and beds. */
#include "common/speckle.h"
#include "surface/colorize/colorize.h"

enum { RUN = 64 };

#define LEAST_WEIGHT 0x1p-9f /* below which a layer cannot be seen, and so is not shaded */
#define COLUMN 4096.0        /* meters of rock after which the beds repeat */
#define LEAST_CROSSING 0.3f  /* meters of beds that a meter of ground is taken to cross */
#define FALL 30.0f           /* meters: about how far above scree its stones broke off */

typedef struct {
    const colorize *c;
    const oro_block *block;
    const survey *ground;
    double sink_east, sink_south, rise; /* of the column of beds, for a meter each way and up */
    uint32_t beds_key;
    int32_t x, y, count;

    const float *traits[TRAITS];
    _Alignas(64) float beds[RUN], fallen[RUN];
    bool has_beds, has_fallen; /* yet */

    struct {
        _Alignas(64) float weight[RUN], brightness[RUN], warmth[RUN];
        quad color[RUN];
    } sum; /* by weight */
} run;

/* Beds of four thicknesses, with sharp contacts. Those too thin for the grid fade. */
static void find_beds(run *r, float lift, float *restrict beds)
{
    static const float counts[] = {59, 223, 787, 2609}, gains[] = {0.9f, 1, 0.9f, 0.7f};
    const patch *lattice = &r->ground->traits[TRAIT_DAMP];
    const float *z = oro_view_row(&r->block->in[GROUND], 0, r->y) + r->x;
    const float *slope = patch_row(&r->ground->slope, r->y) + r->x, *folds = r->traits[TRAIT_HUE],
                *streaks = r->traits[TRAIT_STREAKS];
    const double west = (double)(lattice->rect.x + r->x),
                 down = patch_y(lattice, r->y) * r->sink_south;
    const float cell = (float)oro_min(lattice->cell / COLUMN, 1),
                tilt = (float)sqrt(1 - r->rise * r->rise);
    const int32_t count = r->count;
    float place[RUN], crossed[RUN];
    INDEPENDENT
    for (int32_t i = 0; i < count; i++) {
        const double level =
            ((lattice->shift_x + (west + i) * lattice->cell) * r->sink_east + down +
             z[i] * r->rise + 0.8f * folds[i] + lift * (1 + 0.5f * streaks[i])) *
            (1 / COLUMN);
        place[i] = (float)(level - oro_floor(level));
        crossed[i] = cell * (LEAST_CROSSING + 0.7f * slope[i] + 0.4f * tilt);
        beds[i] = 0;
    }
    const size_t sizes = lift > 0 ? 2 : ORO_COUNT(counts);
    for (size_t k = 0; k < sizes && LEAST_CROSSING * cell * counts[k] < 1; k++) {
        const uint32_t first = (r->beds_key + (uint32_t)k * 4096) * SPECKLE_EAST,
                       last = first + (uint32_t)counts[k] * SPECKLE_EAST;
        for (int32_t i = 0; i < count; i++) {
            const float level = place[i] * counts[k], width = crossed[i] * counts[k];
            const int32_t bed = (int32_t)level;
            const uint32_t at = first + (uint32_t)bed * SPECKLE_EAST;
            const float past = at_most((level - (float)bed) / (width + 0.08f), 1);
            const float below = speckle_at(bed ? at : last), own = speckle_at(at + SPECKLE_EAST);
            beds[i] += gains[k] * unit_clamp(1.5f - 1.5f * width) * (below + (own - below) * past);
        }
    }
    if (!r->block->node->in[BEDS]->type || lift > 0)
        return;
    const float *given = oro_view_row(&r->block->in[BEDS], 0, r->y) + r->x;
    for (int32_t i = 0; i < count; i++)
        beds[i] = 0.5f * beds[i] + 5 * (unit_clamp(given[i]) - 0.45f);
}

static void begin_run(run *r)
{
    for (int32_t k = 0; k < TRAIT_BEDS; k++)
        r->traits[k] = patch_row(&r->ground->traits[k], r->y) + r->x;
    r->traits[TRAIT_BEDS] = r->beds;
    r->traits[TRAIT_FALLEN] = r->fallen;
    r->has_beds = r->has_fallen = false;
    memset(&r->sum, 0, sizeof r->sum);
}

/* Returns whether any is above 0. */
static bool find_weights(const run *r, const look *l, float *restrict weights)
{
    const int32_t count = r->count;
    const float *given = oro_view_row(&r->block->in[IN], l->channel, r->y) + r->x;
    const float least = has_weights(r->block->node->in[IN]) ? 0 : 1;
    uint32_t any = 0;
    for (int32_t i = 0; i < count; i++) {
        weights[i] = oro_maxf(unit_clamp(given[i] - LEAST_WEIGHT), least);
        any |= oro_bitsf(weights[i]);
    }
    for (int32_t i = 0; any && l->cliff != NO_CLIFF && i < count; i++)
        weights[i] *= oro_maxf(patch_row(&r->ground->shares[l->cliff], r->y)[r->x + i], 0);
    return any;
}

/* Beds that have not been found for this run count 0. Sums of three do not wait for each other. */
ORO_INLINE float weigh_traits(const run *r, const float counts[TRAITS], int32_t i)
{
    _Static_assert(TRAITS % 3 == 0, "traits are summed in threes");
    float sum = -0.0f;
#pragma GCC unroll 16
    for (int32_t k = 0; k < TRAITS; k += 3)
        sum += counts[k] * r->traits[k][i] + counts[k + 1] * r->traits[k + 1][i] +
               counts[k + 2] * r->traits[k + 2][i];
    return sum;
}

static void add_look(run *r, const look *l)
{
    _Alignas(64) float weights[RUN];
    _Alignas(64) int32_t index[RUN];
    if (!find_weights(r, l, weights))
        return;
    const material m = *l->material;
    if (m.tone[TRAIT_BEDS] != 0 && !r->has_beds)
        find_beds(r, 0, r->beds);
    if (m.tone[TRAIT_FALLEN] != 0 && !r->has_fallen)
        find_beds(r, FALL, r->fallen);
    r->has_beds |= m.tone[TRAIT_BEDS] != 0;
    r->has_fallen |= m.tone[TRAIT_FALLEN] != 0;
    const float variation = r->c->variation;
    const int32_t count = r->count;
    INDEPENDENT
    for (int32_t i = 0; i < count; i++) {
        const float tone = variation * weigh_traits(r, m.tone, i),
                    spread = variation * weigh_traits(r, m.spread, i);
        /* Nearly an exponential of the spread. */
        const float root = 1 + 0.125f * held_around_zero(spread, -5, 8), square = root * root;
        const float weight = weights[i] *= (square * square) * (square * square);
        index[i] = (int32_t)held_to((0.5f + tone) * TONES + 0.5f, 0, TONES - 1);
        r->sum.weight[i] += weight;
        r->sum.brightness[i] +=
            weight * (m.grain * r->traits[TRAIT_GRAIN][i] + m.crowns * r->traits[TRAIT_CROWNS][i]);
        r->sum.warmth[i] += weight * m.hue;
    }
#pragma GCC unroll 4
    for (int32_t i = 0; i < count; i++)
        r->sum.color[i] += quad_at(l->tones[index[i]]) * weights[i];
}

static void end_run(const run *r)
{
    const oro_view *out = r->block->out;
    float *red = oro_view_row(&out[COLORS], 0, r->y) + r->x,
          *green = oro_view_row(&out[COLORS], 1, r->y) + r->x,
          *blue = oro_view_row(&out[COLORS], 2, r->y) + r->x,
          *roughness = oro_view_row(&out[ROUGHNESS], 0, r->y) + r->x;
    const float variation = r->c->variation, *sums = (const float *)r->sum.color;
    const float *first = r->c->looks->tones[TONES / 2];
    const int32_t count = r->count;
    _Alignas(64) float parts[3][RUN];
    INDEPENDENT
    for (int32_t i = 0; i < count; i++) {
        /* Where no layer has any weight, the first lies. */
        const float lack = r->sum.weight[i] > 0 ? 0.0f : 1.0f,
                    scale = 1 / (r->sum.weight[i] + lack);
        const float gain = scale * (1 + variation * scale * r->sum.brightness[i]);
        const float warmth = variation * scale * r->sum.warmth[i] * r->traits[TRAIT_HUE][i];
        parts[0][i] = (sums[4 * i] + lack * first[0]) * gain * (1 + warmth);
        parts[1][i] = (sums[4 * i + 1] + lack * first[1]) * gain;
        parts[2][i] = (sums[4 * i + 2] + lack * first[2]) * gain * (1 - 0.6f * warmth);
        roughness[i] = at_most((sums[4 * i + 3] + lack * first[3]) * scale, 1);
    }
    float *const rows[] = {red, green, blue};
    for (int32_t k = 0; k < 3; k++)
        if (has_weights(r->block->node->in[IN]))
            for (int32_t i = 0; i < count; i++)
                rows[k][i] = unit_clamp(parts[k][i]);
        else
            for (int32_t i = 0; i < count; i++)
                rows[k][i] = unit_clamp((1 / NEUTRAL) * parts[k][i] * rows[k][i]);
}

void shade_ground(const colorize *c, const oro_block *block)
{
    const survey ground = survey_ground(c, block);
    const gradient toward = gradient_toward(c->dip_direction);
    const double sine = oro_sin_turns(c->dip / 360.0);
    run r = {.c = c,
             .block = block,
             .ground = &ground,
             .sink_east = sine * toward.east,
             .sink_south = sine * toward.south,
             .rise = oro_cos_turns(c->dip / 360.0),
             .beds_key = (uint32_t)oro_hash(block->node->seed, SEED_BEDS)};
    for (r.y = 0; r.y < block->rect.height; r.y++)
        for (r.x = 0; r.x < block->rect.width; r.x += RUN) {
            r.count = (int32_t)oro_clampi(block->rect.width - r.x, 1, RUN);
            begin_run(&r);
            for (int32_t k = 0; k < c->look_count; k++)
                add_look(&r, &c->looks[k]);
            end_run(&r);
        }
}
