/* The shore in section: a platform, a cliff with a talus at its foot, and a beach over them. */
#include "erosion/coast/shore.h"

enum {
    SEED_STRIKE,
    SEED_COVES,
    SEED_CLEFTS,
    SEED_STACKS,
    SEED_RIBS,
    SEED_JOINTS,
    SEED_THICK_BEDS,
    SEED_THIN_BEDS,
    SEED_FALLS
};

#define CLIFF_FOOT 1.0f    /* meters above the sea: the reach of the tide */
#define PLATFORM_FALL 2.8f /* meters from there to the old shoreline */
#define SPRAY 6.0f         /* meters above the sea below which a stack is bare */
#define TALUS_SLOPE 0.65f  /* about 33 degrees */
#define THICK_BED 16.0f    /* meters between the ledges of a cliff */
#define THIN_BED 4.5f
#define STACK_RARITY 0.5f /* the level that noise must pass for a stack to stand */
#define CLEFT 0.3f        /* how much further a weak bed is cut, against the retreat around it */
#define FACE_RELIEF 30    /* meters: the most that crags and ledges lower a face */
#define MOST_COVE 2.0f    /* the most that a cove and a cleft are cut together */
#define STACK_SPACING 48  /* meters: the wavelength of the noise for stacks */
#define RIB_SPACING 17    /* meters between the hard beds that cross a platform */
#define FOLDING 14        /* meters that they bend to the side */
#define CRAG_SIZE 24.0    /* meters */
#define LONGEST_TALUS 20  /* meters */
#define OFFSHORE 30       /* meters beyond the old shoreline that waves plane */
#define GAIN 0.58f        /* of each octave of the rock's noise */
#define BERM 2.5f         /* meters above the sea to which storms throw sand */
#define BEACH_SLOPE 0.09f /* at the waterline: medium sand */

bedrock bedrock_for(const oro_node *node, const coast *c)
{
    const double strike = oro_unit(oro_hash(node->seed, SEED_STRIKE));
    return (bedrock){node->seed, 1.3 * (40 + c->retreat), oro_cos_turns(strike),
                     oro_sin_turns(strike), (float)node->grid.spacing};
}

/* 0 up to -width, x from width on, and a parabola between. */
ORO_INLINE float eased(float x, float width)
{
    const float within = oro_clampf(x + width, 0, 2 * width);
    return within * within / (4 * width) + oro_maxf(x - width, 0);
}

/* Samples that the waves may reach, packed together. */
typedef struct {
    int32_t count, columns[NOISE_BATCH];
    double along[NOISE_BATCH], across[NOISE_BATCH]; /* in the axes of the beds */
    double folded[NOISE_BATCH];                     /* `across`, as the beds bend */
    float height[NOISE_BATCH], inland[NOISE_BATCH], retreat[NOISE_BATCH];
    float coves[NOISE_BATCH];    /* noise */
    float cut[NOISE_BATCH];      /* the retreat, with coves and clefts */
    float platform[NOISE_BATCH]; /* its height */
    float rise[NOISE_BATCH];     /* of the cliff above it */
} rock_batch;

/* Noise that is drawn out along the beds, less the octaves that the grid cannot show. */
static void grain(const bedrock *rock, const rock_batch *b, fbm noise, double stretch,
                  const double *across, float *into)
{
    double along[NOISE_BATCH];
    for (int32_t i = 0; i < b->count; i++)
        along[i] = b->along[i] * (1 / stretch);
    noise.seed = oro_hash(rock->seed, (int64_t)noise.seed);
    while (noise.octaves > 0 && noise.wavelength < rock->spacing * oro_powi(2, noise.octaves))
        noise.octaves--;
    fbm_points(&noise, along, across, b->count, into);
}

/* Waves open the weak beds into coves and clefts, and leave ribs and stacks between. */
static void cut_platform(const bedrock *rock, rock_batch *b)
{
    float weak[NOISE_BATCH], ribs[NOISE_BATCH], knobs[NOISE_BATCH];
    const int32_t count = b->count;
    const float foot = 1 + 0.6f * rock->spacing;
    grain(rock, b, (fbm){SEED_COVES, rock->cove_size, 3, GAIN}, 1.4, b->across, b->coves);
    for (int32_t i = 0; i < count; i++)
        b->folded[i] = b->across[i] + FOLDING * b->coves[i];
    grain(rock, b, (fbm){SEED_CLEFTS, 0.4 * rock->cove_size, 1, GAIN}, 3.3, b->folded, weak);
    grain(rock, b, (fbm){SEED_RIBS, RIB_SPACING, 4, GAIN}, 4, b->folded, ribs);
    grain(rock, b, (fbm){SEED_STACKS, STACK_SPACING, 1, GAIN}, 1.4, b->folded, knobs);
    for (int32_t i = 0; i < count; i++) {
        const float cleft = oro_smoothstepf(0.1f, 0.6f, weak[i]), retreat = b->retreat[i];
        const float cove = oro_clampf(0.95f + 0.75f * b->coves[i], 0, MOST_COVE - CLEFT);
        const float cut = (cove + CLEFT * cleft) * retreat, behind = b->inland[i] - cut;
        const float stack =
            1.5f * STACK_SPACING * (knobs[i] - STACK_RARITY) + 0.03f * oro_minf(behind, 0);
        const float seaward = oro_clampf(-behind / (cut + 10), 0, 1.5f);
        b->cut[i] = cut;
        b->platform[i] = CLIFF_FOOT + (1.2f * b->coves[i] - PLATFORM_FALL) * seaward +
                         1.3f * ribs[i] - 1.2f * cleft * sqrtf(seaward);
        b->rise[i] =
            CLIFF_SLOPE *
            eased(oro_maxf(behind, stack) + oro_minf(0.03f * retreat, 1.5f) * ribs[i], foot);
    }
}

/* Clefts part the face into buttresses, whose beds break, and shed a talus. */
static void break_face(const bedrock *rock, rock_batch *b)
{
    float joints[NOISE_BATCH], falls[NOISE_BATCH], even[NOISE_BATCH];
    const cliff_face face = {b->count, b->along, b->folded, even, b->rise};
    grain(rock, b, (fbm){SEED_JOINTS, 1.5 * CRAG_SIZE, 1, GAIN}, 1, b->folded, joints);
    grain(rock, b, (fbm){SEED_FALLS, 2 * CRAG_SIZE, 2, GAIN}, 1, b->across, falls);
    for (int32_t i = 0; i < face.count; i++)
        even[i] = b->rise[i] +=
            14 * (oro_minf(fabsf(joints[i]), 0.6f) - 0.24f) * oro_smoothstepf(0, 12, b->rise[i]);
    break_beds(oro_hash(rock->seed, SEED_THICK_BEDS), THICK_BED, 0.85f, rock->spacing, &face);
    break_beds(oro_hash(rock->seed, SEED_THIN_BEDS), THIN_BED, 0.4f, rock->spacing, &face);
    for (int32_t i = 0; i < face.count; i++) {
        const float run =
            oro_clampf(0.2f + 2 * falls[i], 0, 1) * oro_clampf(b->height[i] / 2, 0, LONGEST_TALUS);
        b->rise[i] =
            oro_maxf(b->rise[i], TALUS_SLOPE * eased(b->inland[i] - b->cut[i] - 2 + run, 2));
    }
}

static void cut_batch(const bedrock *rock, rock_batch *b, const shore_row *row)
{
    if (b->count == 0)
        return;
    cut_platform(rock, b);
    break_face(rock, b);
    float lost[NOISE_BATCH], bared[NOISE_BATCH];
    const float spacing = rock->spacing;
    for (int32_t i = 0; i < b->count; i++) {
        const float height = b->height[i], inland = b->inland[i], rise = b->rise[i];
        const float acting =
            oro_smoothstepf(0, 4, b->retreat[i]) * oro_smoothstepf(-OFFSHORE - spacing, -5, inland);
        /* Weather rounds the top. */
        const float rounding = oro_minf(0.25f * rise, 1.5f + 0.4f * spacing) + 1e-6f;
        const float awash =
            oro_smoothstepf(2 * SPRAY, SPRAY, height) * oro_smoothstepf(0, -8, inland - b->cut[i]);
        lost[i] = acting * eased(height - b->platform[i] - rise, rounding);
        bared[i] = oro_maxf(oro_smoothstepf(0, 0.3f + 0.3f * rounding, lost[i]), acting * awash);
    }
    for (int32_t i = 0; i < b->count; i++) {
        const float steep = oro_smoothstepf(0.5f, 3, b->rise[i]);
        row->height[b->columns[i]] -= lost[i];
        row->cliff[b->columns[i]] = bared[i] * steep;
        row->platform[b->columns[i]] = bared[i] * (1 - steep);
    }
    b->count = 0;
}

void cut_rock(const bedrock *rock, const shore_row *row)
{
    rock_batch b = {0};
    const float *inland = row->inland, *retreat = row->retreat;
    const double south = oro_grid_y(row->grid, row->y);
    for (int32_t x = 0; x < row->count; x++) {
        /* Further inland the ground is below the face, however deep a cove is cut. */
        const float farthest = MOST_COVE * retreat[x] + 10 + rock->spacing +
                               (oro_maxf(row->height[x], 0) + FACE_RELIEF) * (1 / CLIFF_SLOPE);
        if (retreat[x] <= 0 || inland[x] <= -OFFSHORE - rock->spacing || inland[x] > farthest)
            continue;
        const int32_t i = b.count++;
        const double east = oro_grid_x(row->grid, row->x + x);
        b.columns[i] = x;
        b.along[i] = east * rock->strike_east + south * rock->strike_south;
        b.across[i] = south * rock->strike_east - east * rock->strike_south;
        b.height[i] = row->height[x];
        b.inland[i] = inland[x];
        b.retreat[i] = retreat[x];
        if (b.count == NOISE_BATCH)
            cut_batch(rock, &b, row);
    }
    cut_batch(rock, &b, row);
}

/* The face rises to a berm, with lower ground behind it. Offshore it is concave, as Dean (1977)
 * found, and ends in a steeper toe. */
ORO_INLINE float beach_height(float strand, float width)
{
    const float steps = fabsf(strand) * (BEACH_SLOPE / BERM);
    const float face =
        BERM * (strand > 0 ? 1 - 1 / (1 + steps * (1 + steps * 0.7f)) : 1 - sqrtf(1 + 2 * steps));
    return face - 0.05f * eased(strand - 2 * width - 40, width + 20) -
           0.5f * eased(-strand - width - 40, 25);
}

void lay_sand(float width, const shore_row *row)
{
    const float thin = oro_minf(0.1f + 0.02f * (float)row->grid->spacing, 0.4f);
    const shore_row r = *row;
    INDEPENDENT
    for (int32_t x = 0; x < r.count; x++) {
        const float depth = beach_height(r.strand[x], width) - r.height[x];
        r.beach[x] = oro_smoothstepf(0, 2 * thin, depth);
        r.height[x] += eased(depth - thin, thin);
        r.cliff[x] *= 1 - r.beach[x];
        r.platform[x] *= 1 - r.beach[x];
    }
}
