/* The shore in section: a platform, a cliff with a talus at its foot, and a beach over them. */
#include "erosion/coast/shore.h"

#include <orograph/kit/noise.h>
#include <stdbool.h>

enum {
    SEED_STRIKE,
    SEED_COVES,
    SEED_CLEFTS,
    SEED_STACKS,
    SEED_RIBS,
    SEED_CRAGS,
    SEED_JOINTS,
    SEED_BEDS,
    SEED_FALLS
};

#define CLIFF_SLOPE 3.0f    /* about 72 degrees */
#define CLIFF_FOOT 1.0f     /* meters above the sea: the reach of the tide */
#define PLATFORM_FALL 2.8f  /* meters from there to the old shoreline */
#define SPRAY 6.0f          /* meters above the sea below which a stack is bare */
#define TALUS_SLOPE 0.65f   /* about 33 degrees */
#define BED_THICKNESS 14.0f /* meters between the ledges of a cliff */
#define STACK_RARITY 0.5f   /* the level that noise must pass for a stack to stand */
#define CLEFT 0.3f          /* how much further a weak bed is cut, against the retreat around it */
#define FACE_RELIEF 45      /* meters: the most that crags and ledges lower a face */
#define MOST_COVE 2.0f      /* the most that a cove and a cleft are cut together */
#define BERM 2.5f           /* meters above the sea to which storms throw sand */
#define BEACH_SLOPE 0.09f   /* at the waterline: medium sand */

bedrock bedrock_for(const oro_node *node, const coast *c)
{
    const double strike = oro_unit(oro_hash(node->seed, SEED_STRIKE));
    return (bedrock){node->seed, 1.3 * (40 + c->retreat), oro_cos_turns(strike),
                     oro_sin_turns(strike), (float)node->grid.spacing};
}

/* Octaves of noise in the axes of the beds, less those that the grid cannot show. */
static float grain(const bedrock *rock, int32_t stream, double along, double across,
                   double wavelength, int32_t octaves)
{
    float sum = 0, height = 1;
    for (int32_t octave = 0; octave < octaves && wavelength >= 2 * rock->spacing; octave++) {
        sum += height * noise_at(oro_hash2(rock->seed, stream, octave), along / wavelength,
                                 across / wavelength);
        wavelength /= 2.1;
        height *= 0.58f;
    }
    return sum;
}

/* 0 up to -width, x from width on, and a parabola between. */
static float eased(float x, float width)
{
    const float within = oro_clampf(x + width, 0, 2 * width);
    return within * within / (4 * width) + oro_maxf(x - width, 0);
}

/* A place in the axes of the beds, and its place in the coast's plan. */
typedef struct {
    double along, across;
    double folded; /* `across`, as the beds bend */
    float height, inland, retreat;
    float coves, cleft; /* noise, and a mask of the weak beds */
    float cut;          /* the retreat with those */
} rock_site;

/* What beds of one thickness add to a face that has risen so far, if the grid can show them. */
static float ledges_at(const bedrock *rock, const rock_site *s, float rise, float thickness)
{
    const float shown = oro_smoothstepf(1.5f, 5, thickness / (CLIFF_SLOPE * rock->spacing));
    return shown == 0 ? 0
                      : 0.65f * thickness * shown *
                            noise_at(oro_hash(rock->seed, SEED_BEDS),
                                     rise / thickness + 0.5f * s->coves, thickness);
}

/* How far a cliff has risen `behind` its foot. The crags shift with the height, or they would hang
 * like a curtain. */
static float cliff_rise(const bedrock *rock, const rock_site *s, float behind)
{
    const float plain = CLIFF_SLOPE * eased(behind, 1 + 0.6f * rock->spacing);
    if (plain <= 0 || plain > s->height + FACE_RELIEF + 2 * rock->spacing)
        return plain;
    const float blocks = grain(rock, SEED_CRAGS, s->along / 2 + 0.2 * plain, s->across / 2, 12, 4);
    const float joints =
        grain(rock, SEED_JOINTS, s->along / 1.5, s->across / 1.5 + 0.08 * plain, 19, 2);
    const float crags =
        8 * oro_clampf(2.2f * blocks, -1, 1) + 32 * (oro_minf(fabsf(joints), 0.6f) - 0.24f);
    const float ledges = ledges_at(rock, s, plain + crags, BED_THICKNESS) +
                         ledges_at(rock, s, plain + crags, 3 * BED_THICKNESS);
    return oro_maxf(plain + (crags + ledges) * oro_smoothstepf(0, 12, plain), 0.25f * plain);
}

/* How far behind the foot of the cliff, or of a stack, a place lies. */
static float behind_foot(const bedrock *rock, const rock_site *s)
{
    const float behind = s->inland - s->cut;
    if (behind > 75 * (1 - STACK_RARITY))
        return behind;
    const float knob = grain(rock, SEED_STACKS, 0.7 * s->along, s->folded, 48, 1);
    return oro_maxf(behind, 75 * (knob - STACK_RARITY) + 0.03f * oro_minf(behind, 0));
}

static float talus_rise(const bedrock *rock, const rock_site *s)
{
    const float longest = oro_clampf(s->height, 0, 40) / 2, behind = s->inland - s->cut - 2;
    if (behind + longest < -2)
        return 0;
    const float fallen =
        oro_clampf(0.2f + 2 * grain(rock, SEED_FALLS, s->along, s->across, 45, 2), 0, 1);
    return TALUS_SLOPE * eased(behind + fallen * longest, 2);
}

/* Whether a place is well below the face, even if that lies `cut` inland. */
static bool is_spared(const bedrock *rock, const rock_site *s, float cut)
{
    return s->inland - cut >
           10 + rock->spacing + (oro_maxf(s->height, 0) + FACE_RELIEF) / CLIFF_SLOPE;
}

shore_sample cut_rock(const bedrock *rock, oro_point at, float inland, float retreat)
{
    rock_site s = {.along = at.x * rock->strike_east + at.y * rock->strike_south,
                   .across = at.y * rock->strike_east - at.x * rock->strike_south,
                   .height = (float)at.z,
                   .inland = inland,
                   .retreat = retreat};
    const float acting =
        oro_smoothstepf(0, 4, retreat) * oro_smoothstepf(-30 - rock->spacing, -5, inland);
    if (acting == 0 || is_spared(rock, &s, MOST_COVE * retreat))
        return (shore_sample){.height = s.height};

    /* Waves open the weak beds into coves and clefts, and leave ribs and stacks between. */
    s.coves = grain(rock, SEED_COVES, 0.7 * s.along, s.across, rock->cove_size, 4);
    const float cove = oro_clampf(0.95f + 0.75f * s.coves, 0, MOST_COVE - CLEFT);
    if (is_spared(rock, &s, (cove + CLEFT) * retreat))
        return (shore_sample){.height = s.height};
    s.folded = s.across + 14 * s.coves;
    s.cleft = oro_smoothstepf(
        0.15f, 0.5f, grain(rock, SEED_CLEFTS, 0.3 * s.along, s.folded, 0.4 * rock->cove_size, 2));
    s.cut = (cove + CLEFT * s.cleft) * retreat;
    const float ribs = grain(rock, SEED_RIBS, 0.25 * s.along, s.folded, 17, 4);
    const float behind = behind_foot(rock, &s) + oro_minf(0.1f * retreat, 5) * ribs;
    const float rise = oro_maxf(cliff_rise(rock, &s, behind), talus_rise(rock, &s));
    const float seaward = oro_clampf((s.cut - inland) / (s.cut + 10), 0, 1.5f);
    const float platform = CLIFF_FOOT + (1.2f * s.coves - PLATFORM_FALL) * seaward + 1.3f * ribs -
                           1.2f * s.cleft * sqrtf(seaward);

    /* Weather rounds the top. */
    const float rounding = oro_minf(0.25f * rise, 1.5f + 0.4f * rock->spacing) + 1e-6f;
    const float lost = acting * eased(s.height - platform - rise, rounding);
    const float awash = acting * oro_smoothstepf(2 * SPRAY, SPRAY, s.height) *
                        oro_smoothstepf(0, -8, inland - s.cut);
    const float bared = oro_maxf(oro_smoothstepf(0, 0.3f + 0.3f * rounding, lost), awash);
    const float steep = oro_smoothstepf(0.5f, 3, rise);
    return (shore_sample){s.height - lost, bared * steep, 0, bared * (1 - steep)};
}

/* The face rises to a berm, with lower ground behind it. Offshore it is concave, as Dean (1977)
 * found, and ends in a steeper toe. */
static float beach_height(float strand, float width)
{
    const float face = strand > 0 ? BERM * (1 - oro_expf(-strand * BEACH_SLOPE / BERM))
                                  : -BERM * (sqrtf(1 - 2 * strand * BEACH_SLOPE / BERM) - 1);
    return face - 0.05f * eased(strand - 2 * width - 40, width + 20) -
           0.5f * eased(-strand - width - 40, 25);
}

shore_sample lay_sand(shore_sample bare, float strand, float width, float spacing)
{
    if (bare.height >= BERM)
        return bare;
    const float depth = beach_height(strand, width) - bare.height,
                thin = oro_minf(0.1f + 0.02f * spacing, 0.4f);
    const float beach = oro_smoothstepf(0, 2 * thin, depth);
    return (shore_sample){bare.height + eased(depth - thin, thin), bare.cliff * (1 - beach), beach,
                          bare.platform * (1 - beach)};
}
