/* Puts the surface together on the node's grid. There are two: the cover of soil or scree, and the
 * bedrock. Exposure strips the one or sinks the other, and the ground is whichever is higher, so
 * outcrops get their outlines from their own crags. Heights here are in units. */
#include "ground/weather/weather.h"

/* The heights of small forms, where the slope and the roughness are 1. */
#define HUMMOCK 0.2f
#define MOUND 0.3f /* left by a fallen tree, or around a buried block */
#define CLOD 0.024f
#define STONE 0.012f
#define BOULDER 0.15f
#define RARE 0.35f /* the noise above which there is a mound or a boulder */

#define BANK 0.09f       /* the height of a gully's cut bank */
#define BANK_ONSET 0.14f /* the depth of a channel from which it has banks */
#define LOBE_RISE 1.8f   /* from one step of creeping soil to the next */
#define LOBE 0.22f       /* and the height of its front */

/* What is known of one sample. */
typedef struct {
    float soil, slope, exposure, debris, roughness, dissection;
    float excess; /* of the smoothed ground over the ground */
    float level;  /* the smoothed ground, in steps of creeping soil */
    float hollows, rills, slides, crags;
    float hummocks, stones; /* noise */
} site;

/* How much of each small form is wanted, and can be shown. */
typedef struct {
    float creep, bumps, banks, lobes;
    float sample; /* the grid's spacing */
} amounts;

typedef struct {
    float change, rock, scree;
} surface;

/* Creep takes all of a crest's excess, but fills only part of a valley, which its stream keeps
 * open. */
ORO_INLINE float creep_of(float excess)
{
    return excess * (0.65f - 0.35f * excess / (fabsf(excess) + 0.05f));
}

/* Where much water gathers it breaks through the turf, and cuts a bed between steep banks. */
ORO_INLINE float gully_of(site s, amounts a)
{
    const float depth = (0.25f * s.hollows + s.rills) * (1 + 0.6f * s.hummocks);
    const float onset = BANK_ONSET * (0.25f + s.slope), edge = onset * (0.3f + 2 * a.sample);
    return a.banks * at_least(2 * s.dissection - 2, 0) *
           oro_clampf(5 * s.slope - 0.5f, 0, 0.5f + s.slope) * ramp(0, 1, (depth - onset) / edge);
}

/* Soil that moves in sheets piles up in lobes, whose steep fronts face down the slope. */
ORO_INLINE float lobes_of(site s, amounts a)
{
    const float level = s.level + 2 * s.roughness + s.hummocks * (0.12f + 0.6f * s.slope);
    const float place = level - oro_floorf(level);
    const float front =
        oro_clampf(2.5f * a.sample / LOBE_RISE * s.slope, 0.08f + 0.4f * s.slope, 1);
    const float step = ramp(0, 1, place / front) - place - (1 - front) / 2;
    return a.lobes * ramp(1.1f, 2, s.roughness + 1.2f * s.hummocks) * ramp(0.03f, 0.25f, s.slope) *
           step;
}

ORO_INLINE float soil_of(site s, amounts a)
{
    const float bumps =
        HUMMOCK * s.hummocks + CLOD * s.stones +
        MOUND * at_least(s.stones - RARE, 0) * at_least(s.roughness + s.hummocks - 1.3f, 0);
    return s.slides - s.rills - gully_of(s, a) + lobes_of(s, a) +
           a.bumps * s.roughness * (0.05f + 1.1f * s.slope) * bumps;
}

/* Stones partly fill the hollows that they fall into, and water soaks away in them. */
ORO_INLINE float scree_of(site s, amounts a, float rocky)
{
    return 0.4f * (s.hollows * (1 - rocky) * at_most(s.debris, 1) - s.rills) +
           a.bumps * (STONE * s.stones + BOULDER * s.roughness * at_least(s.stones - RARE, 0));
}

ORO_INLINE surface surface_at(site s, amounts a)
{
    const float ragged = 0.5f * s.hummocks + 0.3f * s.stones;
    const float rocky = ramp(BURIED, -BURIED, s.exposure);

    /* Stones come to rest on the slope, short of level ground. Without soil they are everywhere. */
    const float bare = ramp(0.3f, 0, s.soil);
    const float heaped = s.debris * ramp(0.1f, 0.6f, s.slope) * ramp(1, 0.8f, s.soil);
    const float stony =
        oro_maxf(heaped * (1 + 2 * ragged + 2.5f * s.rills), bare * (0.7f + 0.25f * ragged));
    const float soil = soil_of(s, a), scree = scree_of(s, a, rocky);
    const float cover = soil + (scree - soil) * ramp(0.05f, 0.6f, oro_maxf(heaped, bare));

    /* The rock's height over the cover grows ever faster, so that cliffs hold none. Where stones
     * gather on ground below their angle of repose, they bury it. */
    const float burial = ramp(0.5f, 1.3f, heaped) * ramp(1, 0.65f, s.slope);
    const float lift = s.exposure * (0.9f + oro_maxf(-2 * s.exposure, 1.5f * s.exposure)) +
                       0.2f * ragged * s.slope - 0.15f * s.hollows - 0.9f * burial;
    const float near = ramp(BURIED, BURIED / 2, s.exposure),
                bedrock = near * s.crags * (0.45f + 0.55f * s.roughness) - s.rills;
    const float edge = 0.04f + 0.1f * a.sample;
    const float rock = near * ramp(-1, 1, (bedrock + lift - cover) * (1 / edge));
    const float sunk = bedrock + at_most(lift, 0), stripped = cover - held_to(lift, 0, 4);
    return (surface){(1 - rocky) * a.creep * creep_of(s.excess) - s.hollows + stripped +
                         (sunk - stripped) * rock,
                     rock, (1 - rock) * ramp(0.12f, 0.4f, stony)};
}

/* All that one tile is made from, in meters. */
typedef struct {
    patch ground, soil, smooth, slope, exposure, debris, roughness, dissection;
    patch hollows, rills, hummocks, stones, slides, crags;
} layers;

static patch filter_or_zero(oro_node *node, patch from, patch model)
{
    return from.view.data ? patch_filter(node, from, model) : patch_filled(node, model, 0);
}

/* Crags follow the smoothed ground, which is steep on the rim of a cliff and at its foot too. There
 * they would be parapets and moats, so they fade where the ground itself is much gentler. */
static void spare_rims(oro_node *node, patch ground, patch smoothed_slope, patch crags)
{
    const patch slope = patch_slope(node, patch_part(ground, oro_rect_grown(ground.rect, 1, 1)));
    for (int32_t y = 0; y < slope.rect.height; y++) {
        const float *own = patch_row(&slope, y), *smoothed = patch_row(&smoothed_slope, y);
        float *restrict row = patch_row(&crags, y);
        for (int32_t x = 0; x < slope.rect.width; x++) {
            const float share = at_most((own[x] + 0.2f) / (smoothed[x] + 0.05f), 1);
            row[x] *= share * share;
        }
    }
}

static layers gather_layers(oro_node *node, const weather *w, const hillsides *sides, patch ground,
                            patch soil)
{
    const fbm hummocks = {oro_hash(node->seed, SEED_HUMMOCKS), 3.2 * w->unit, 3, 0.5f};
    const fbm stones = {oro_hash(node->seed, SEED_STONES), 0.6 * w->unit, 3, 0.65f};
    layers l = {.ground = ground,
                .soil = soil,
                .smooth = patch_filter(node, sides->ground, ground),
                .slope = patch_filter(node, sides->slope, ground),
                .exposure = patch_filter(node, sides->exposure, ground),
                .debris = patch_filter(node, sides->debris, ground),
                .roughness = patch_filter(node, sides->roughness, ground),
                .dissection = patch_filter(node, sides->dissection, ground),
                .hollows = filter_or_zero(node, sides->hollows, ground),
                .rills = filter_or_zero(node, sides->rills, ground),
                .hummocks = patch_noise(node, hummocks, ground),
                .stones = patch_noise(node, stones, ground)};
    l.slides = slide_soil(node, w, sides, l.hummocks);
    l.crags = break_rock(node, w, l.smooth, l.slope, l.exposure);
    spare_rims(node, ground, l.slope, l.crags);
    l.ground = cut_cliffs(node, w, sides, ground, l.slope, l.exposure);
    return l;
}

static void shape_row(layers l, amounts a, float unit, int32_t y, float *const *out)
{
    float *height = out[HEIGHT], *soil = out[SOIL_MASK], *rock = out[ROCK_MASK],
          *scree = out[SCREE_MASK], *channels = out[CHANNELS];
    const float per_unit = 1 / unit;
    INDEPENDENT
    for (int32_t x = 0; x < l.ground.rect.width; x++) {
        const float ground = patch_row(&l.ground, y)[x], smooth = patch_row(&l.smooth, y)[x];
        const site s = {.soil = patch_row(&l.soil, y)[x],
                        .slope = at_most(patch_row(&l.slope, y)[x], 1),
                        .exposure = patch_row(&l.exposure, y)[x],
                        .debris = patch_row(&l.debris, y)[x],
                        .roughness = patch_row(&l.roughness, y)[x],
                        .dissection = patch_row(&l.dissection, y)[x],
                        .excess = (smooth - ground) * per_unit,
                        .level = smooth * (per_unit / LOBE_RISE),
                        .hollows = patch_row(&l.hollows, y)[x] * per_unit,
                        .rills = patch_row(&l.rills, y)[x] * per_unit,
                        .slides = patch_row(&l.slides, y)[x] * per_unit,
                        .crags = patch_row(&l.crags, y)[x] * per_unit,
                        .hummocks = patch_row(&l.hummocks, y)[x],
                        .stones = patch_row(&l.stones, y)[x]};
        const surface made = surface_at(s, a);
        height[x] = ground + unit * made.change;
        rock[x] = made.rock;
        scree[x] = made.scree;
        soil[x] = (1 - made.rock) - made.scree;
        channels[x] = held_to(1.5f * s.hollows + 10 * s.rills - 0.2f, 0, 1);
    }
}

void shape_surface(oro_node *node, const weather *w, const hillsides *sides, patch ground,
                   patch soil, const oro_view *out)
{
    const layers l = gather_layers(node, w, sides, ground, soil);
    const float shown = (float)(w->unit / w->cell),
                sample = (float)oro_min(ground.cell / w->unit, 100);
    const amounts a = {.creep = w->creep * shown * shown,
                       .bumps = w->roughness,
                       .banks = BANK * at_most(w->rills, 2) * ramp(1, 0.4f, sample),
                       .lobes = LOBE * at_most(w->roughness, 2),
                       .sample = sample};
    for (int32_t y = 0; y < ground.rect.height; y++) {
        float *rows[OUTPUTS];
        for (int32_t port = 0; port < OUTPUTS; port++)
            rows[port] = oro_view_row(&out[port], 0, y);
        shape_row(l, a, (float)w->unit, y, rows);
    }
}
