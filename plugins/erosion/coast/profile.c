/* The shore in section: a platform, a cliff with a talus at its foot, and a beach over them. */
#include "erosion/coast/shore.h"

#include <orograph/kit/noise.h>

enum {
    SEED_STRIKE,
    SEED_COVES,
    SEED_CLEFTS,
    SEED_STACKS,
    SEED_RIBS,
    SEED_CRAGS,
    SEED_BEDS,
    SEED_FALLS
};

#define CLIFF_SLOPE 3.0f    /* about 72 degrees */
#define CLIFF_FOOT 1.0f     /* meters above the sea: the reach of the tide */
#define PLATFORM_FALL 2.8f  /* meters from there to the old shoreline */
#define SPRAY 6.0f /* meters above the sea below which a stack is bare */
#define TALUS_SLOPE 0.65f   /* about 33 degrees */
#define BED_THICKNESS 11.0f /* meters between the ledges of a cliff */
#define STACK_RARITY 0.5f   /* the level that noise must pass for a stack to stand */
#define MOST_COVE 2.2f      /* how far a cove can be cut, against the retreat around it */
#define BERM 2.2f           /* meters above the sea to which storms throw sand */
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

/* How far a cliff has risen `behind` its foot. The crags shift with the height, or they would hang
 * like a curtain. */
static float cliff_rise(const bedrock *rock, double along, double across, float behind, float warp)
{
    const float foot = 1 + 0.6f * rock->spacing, plain = CLIFF_SLOPE * eased(behind, foot);
    if (plain <= 0)
        return 0;
    const float crags =
        7 * grain(rock, SEED_CRAGS, along + 0.8 * plain, across - 0.5 * plain, 16, 3);
    const float ledges =
        0.8f * BED_THICKNESS * oro_smoothstepf(4, 1.5f, rock->spacing) *
        noise_at(oro_hash(rock->seed, SEED_BEDS), (plain + crags) / BED_THICKNESS + warp, 0);
    return oro_maxf(plain + (crags + ledges) * oro_smoothstepf(0, 12, plain), 0);
}

shore_sample cut_rock(const bedrock *rock, oro_point at, float inland, float retreat)
{
    const float height = (float)at.z, spacing = rock->spacing;
    const float acting =
        oro_smoothstepf(0, 4, retreat) * oro_smoothstepf(-30 - spacing, -5, inland);
    /* Here the ground is well below the face, wherever that is. */
    if (acting == 0 ||
        inland - MOST_COVE * retreat > 20 + 2 * spacing + oro_maxf(height, 0) / CLIFF_SLOPE)
        return (shore_sample){.height = height};
    const double along = at.x * rock->strike_east + at.y * rock->strike_south;
    const double across = at.y * rock->strike_east - at.x * rock->strike_south;

    /* Waves open the weak beds into clefts and coves, and leave ribs and stacks between. */
    const float coves = grain(rock, SEED_COVES, 0.7 * along, across, rock->cove_size, 5);
    const double folded = across + 14 * coves;
    const float weak = grain(rock, SEED_CLEFTS, 0.3 * along, folded, 0.4 * rock->cove_size, 2);
    const float cleft = oro_smoothstepf(0.15f, 0.5f, weak);
    const float ribs = grain(rock, SEED_RIBS, 0.25 * along, folded, 17, 4);
    const float cut = retreat * oro_clampf(0.95f + 0.75f * coves + 0.3f * cleft, 0, MOST_COVE);
    const float stack = 75 * (grain(rock, SEED_STACKS, 0.7 * along, folded, 48, 1) - STACK_RARITY) -
                        0.03f * oro_maxf(cut - inland, 0);
    const float behind = oro_maxf(inland - cut, stack) + oro_minf(0.1f * retreat, 5) * ribs;

    const float seaward = oro_clampf((cut - inland) / (cut + 10), 0, 1.5f);
    const float floor = CLIFF_FOOT - PLATFORM_FALL * seaward + 1.3f * ribs +
                        1.2f * coves * seaward - 1.2f * cleft * sqrtf(seaward);
    const float fallen = oro_clampf(0.1f + grain(rock, SEED_FALLS, along, across, 45, 2), 0, 0.5f);
    const float talus =
        TALUS_SLOPE * eased(inland - cut + fallen * oro_clampf(height, 0, 40) - 2, 2);
    const float rise = oro_maxf(cliff_rise(rock, along, across, behind, coves), talus);

    /* Weather rounds the top. */
    const float rounding = oro_minf(0.25f * rise, 1.5f + 0.4f * spacing) + 1e-6f;
    const float lost = acting * eased(height - floor - rise, rounding);
    const float awash = acting * oro_smoothstepf(2 * SPRAY, SPRAY, height) * oro_smoothstepf(0, -8, inland - cut);
    const float bared = oro_maxf(oro_smoothstepf(0, 0.3f + rounding, lost), awash);
    const float steep = oro_smoothstepf(0.5f, 3, rise);
    return (shore_sample){height - lost, bared * steep, 0, bared * (1 - steep)};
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
    const float depth = beach_height(strand, width) - bare.height, thin = 0.25f + 0.02f * spacing;
    const float beach = oro_smoothstepf(-thin, thin, depth);
    return (shore_sample){bare.height + eased(depth, thin), bare.cliff * (1 - beach), beach,
                          bare.platform * (1 - beach)};
}
