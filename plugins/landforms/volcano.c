/* Stratovolcanoes: a concave cone with a summit crater, ribbed by branching gullies.
 *
 * The gullies are drawn, not simulated, so that any block can be computed alone. Ridges and valleys
 * alternate around the cone. Each valley side is then ribbed in the same way by smaller gullies
 * that slant down to the valley's floor, and so are their sides. */
#include "landform.h"

enum { GENERATIONS = 4 };

/* How many times narrower each generation of gullies is than the last. */
#define BRANCHING 2.2f

/* Of a generation's cuts, where its deeper floors have 1. */
#define MEAN_DEPTH 0.3f

typedef struct {
    double x, y, radius, vent;
    float height, vent_depth, roughness, concavity;
    int32_t gullies;

    site_list sites;
} volcano;

static const oro_attr attrs[] = {
    LANDFORM_ATTRS(volcano),
    ORO_DOUBLE(volcano, radius, NULL, .min = "1e-6", .max = "1e9", .unit = "m",
               .slider = "100 10000", .handle = ORO_HANDLE_RADIUS,
               .doc = "From the center to the foot. Default: 3800, or 380 with \"at\"."),
    ORO_FLOAT(volcano, height, NULL, .min = "0", .max = "1e9", .unit = "m", .slider = "0 4000",
              .doc =
                  "How far the vent's lip stands above the ground. Default: 0.36 of the radius."),
    ORO_DOUBLE(volcano, vent, NULL, .min = "0", .max = "1e9", .unit = "m", .slider = "0 1000",
               .doc = "The radius of the summit crater; 0 for none. Default: 0.06 of the radius."),
    ORO_FLOAT(volcano, vent_depth, NULL, .min = "0", .max = "1e9", .unit = "m", .slider = "0 500",
              .doc = "How far the summit crater's floor lies below its lip. Default: half of "
                     "\"vent\", and at most half of the height."),
    ORO_FLOAT(volcano, roughness, "0.5", .min = "0", .max = "1",
              .doc = "Deepens the gullies and makes the outline uneven. 0 is exactly round."),
    ORO_INT(volcano, gullies, "22", .min = "3", .max = "256", .slider = "3 64",
            .doc =
                "The main valleys around the cone. More of them are also narrower and shallower."),
    ORO_FLOAT(volcano, concavity, "2", .min = "1", .max = "8",
              .doc = "The flank's exponent: 1 is a straight cone, and more steepens the summit."),
};

static void volcano_prepare(void *self, oro_node *node)
{
    volcano *v = self;
    v->radius = landform_prepare(node, &v->x, &v->y, v->radius, 3800);
    ask_for_places(node, node->in[PORT_AT], v->radius, v->radius);
    if (!oro_given(v->height))
        v->height = (float)(0.36 * v->radius);
    if (!oro_given(v->vent))
        v->vent = 0.06 * v->radius;
    if (!oro_given(v->vent_depth))
        v->vent_depth = oro_minf((float)v->vent, v->height) / 2;
    if (v->vent > 0.99 * v->radius)
        oro_fail(node,
                 "a \"vent\" of %g m leaves no flank within a \"radius\" of %g m; make it smaller",
                 v->vent, v->radius);
}

/* Where each sample lies on the slope that the next generation of gullies will cut. Lengths are in
 * valley sides of that generation. */
typedef struct {
    float across[BATCH_SIZE], along[BATCH_SIZE];
    uint32_t slope[BATCH_SIZE]; /* names the slope, so that no two are cut alike */
    float room[BATCH_SIZE];     /* 0 on earlier crests and floors, which stay whole, up to 1 */
    float depth[BATCH_SIZE];    /* the sum of the cuts so far; about 1 on a main floor */
} flank;

/* A line down a slope: a valley's floor if its number is even, and a crest if it is odd. */
typedef struct {
    float across, depth;
} rib;

ORO_INLINE uint32_t wrap_rib(int32_t number, int32_t period)
{
    return (uint32_t)(number + (number < 0 ? period : 0) - (number >= period ? period : 0));
}

/* Each rib wanders and swells at its own pace, but never so far as to meet the next. */
ORO_INLINE rib find_rib(uint32_t slope, int32_t number, int32_t period, float along)
{
    const uint32_t bits = oro_scramble32(slope + wrap_rib(number, period) * 0x9e3779b9u);
    const float a = oro_unitf(bits), b = oro_unitf(bits << 8), c = oro_unitf(bits << 16);
    const float phase = along * (0.07f + 0.1f * b) + 9 * c, part = phase - oro_floorf(phase);
    const float sway = 2 * ease(fabsf(2 * part - 1)) - 1;
    const float floor_depth = (0.35f + 0.9f * b * b) * (1 + 0.2f * sway);
    return (rib){(float)number + 0.5f * (a - 0.5f) + 0.17f * sway,
                 number & 1 ? 0.2f * b - 0.15f * sway : floor_depth};
}

/* The slope between a valley's floor and the next crest, and a sample's place on it. */
typedef struct {
    float floor_depth, crest_depth, width, from_floor;
    uint32_t name;
} valley_side;

/* `period` is the number of ribs around the cone, or 0 on the side of a larger valley. */
ORO_INLINE valley_side find_side(uint32_t slope, int32_t period, float across, float along)
{
    const int32_t nearest = (int32_t)oro_roundf(across);
    const rib own = find_rib(slope, nearest, period, along);
    const int32_t beside = across < own.across ? nearest - 1 : nearest + 1;
    const rib other = find_rib(slope, beside, period, along);
    const bool on_crest = nearest & 1;
    return (valley_side){.floor_depth = on_crest ? other.depth : own.depth,
                         .crest_depth = on_crest ? own.depth : other.depth,
                         .width = fabsf(other.across - own.across),
                         .from_floor = fabsf(across - (on_crest ? other.across : own.across)),
                         .name = wrap_rib(nearest, period) + wrap_rib(beside, period)};
}

/* Cuts one generation, and turns each sample's axes down the side that it now lies on. */
static void cut_gullies(flank *f, int32_t count, int32_t period, float strength)
{
    for (int32_t i = 0; i < count; i++) {
        const float along = f->along[i], room = f->room[i];
        const valley_side side = find_side(f->slope[i], period, f->across[i], along);
        const float up = side.from_floor / side.width, bulging = up * (1.6f - 0.6f * up);
        const float depth = side.floor_depth + (side.crest_depth - side.floor_depth) * bulging;
        f->depth[i] += strength * room * (depth - MEAN_DEPTH);

        const float midway =
            ease(2.5f * side.from_floor) * ease(5 * (side.width - side.from_floor));
        f->room[i] = oro_minf(1.5f * room, 1) * midway * oro_minf(0.15f + side.floor_depth, 1);
        f->across[i] = BRANCHING * (0.6f * along + 0.8f * side.from_floor);
        f->along[i] = BRANCHING * (0.8f * along - 0.6f * side.from_floor);
        f->slope[i] = oro_scramble32(f->slope[i] ^ side.name);
    }
}

/* What makes one volcano differ from a round one. */
typedef struct {
    float lobes[BATCH_SIZE], lumps[BATCH_SIZE]; /* in about -1..1 */
    flank gullies;
} texture;

static void make_texture(const volcano *v, const site *place, const batch *samples, texture *out)
{
    float bends[BATCH_SIZE];
    batch_noise(samples, oro_hash(place->seed, 0), 0.45f, 2, out->lobes);
    batch_noise(samples, oro_hash(place->seed, 1), 0.06f, 3, out->lumps);
    batch_noise(samples, oro_hash(place->seed, 2), 0.22f, 2, bends);

    /* The logarithm of the distance keeps gullies in proportion as they fan out. */
    flank *f = &out->gullies;
    const int32_t period = 2 * v->gullies;
    const float per_radian = (float)(period / (2 * ORO_PI));
    const uint32_t seed = (uint32_t)oro_hash(place->seed, 3);
    for (int32_t i = 0; i < samples->count; i++) {
        const float angle = oro_atan2f(samples->y[i], samples->x[i]) + (float)ORO_PI;
        f->across[i] = (angle + 0.07f * bends[i] + 0.012f * out->lumps[i]) * per_radian;
        f->along[i] = oro_logf(samples->distance[i] + 1e-3f) * per_radian;
        f->slope[i] = seed;
        f->room[i] = 1;
        f->depth[i] = MEAN_DEPTH;
    }
    float strength = 1;
    for (int32_t generation = 0; generation < GENERATIONS; generation++) {
        cut_gullies(f, samples->count, generation ? 0 : period, strength);
        strength *= 0.4f;
    }
}

/* Each sample's place on the profile. Both are 0 at the lip, and level there, which rounds it. */
typedef struct {
    float down[BATCH_SIZE];   /* 1 at the foot */
    float inward[BATCH_SIZE]; /* 1 at the center */
} profile;

static void place_on_profile(const volcano *v, const texture *noise, const batch *samples,
                             profile *restrict out)
{
    const float vent = oro_maxf((float)(v->vent / v->radius), 1e-6f), roughness = v->roughness;
    const float softness = oro_minf(0.1f * vent + 0.001f, 0.004f);
    const float flank_length = soft_abs(1 - vent, softness), wall_length = soft_abs(1, 0.06f);
    const float scallops = roughness * oro_minf(0.3f, 0.03f / vent);
    for (int32_t i = 0; i < samples->count; i++) {
        const float r = samples->distance[i], near_lip = oro_maxf(1 - r / oro_minf(3 * vent, 1), 0);
        const float from_lip = r * (1 + scallops * noise->lumps[i] * near_lip) - vent;
        out->down[i] = oro_minf(soft_abs(oro_maxf(from_lip, 0), softness) / flank_length, 1);
        out->inward[i] = soft_abs(oro_minf(from_lip, 0) / vent, 0.06f) / wall_length;
    }
}

/* A gully lowers the flank to what it would otherwise be farther down. So gullies start below the
 * lip, are deepest on the steep middle, and run out on the apron. */
static void raise_flank(const volcano *v, const texture *noise, const profile *at, int32_t count,
                        float *restrict heights)
{
    const float roughness = v->roughness, concavity = v->concavity, height = v->height;
    const float gully_depth = oro_minf(7.0f / (float)v->gullies, 0.6f);
    for (int32_t i = 0; i < count; i++) {
        const float down = at->down[i], lobes = noise->lobes[i];
        const float cut = gully_depth * noise->gullies.depth[i] * (1 + 0.9f * lobes);
        const float exposure = down * (1 + 1.2f * down * down) + 0.045f * ease(14 * down);
        const float shift = (cut + 0.25f * lobes) * exposure + 0.02f * noise->lumps[i] * down;
        heights[i] = oro_maxf((1 - down) * (1 - roughness * shift), 0);
    }
    for (int32_t i = 0; i < count; i++)
        heights[i] = height * oro_exp2f(concavity * oro_log2f(heights[i]));
}

static void sink_vent(const volcano *v, const texture *noise, const profile *at, int32_t count,
                      float *restrict heights)
{
    const float depth = v->vent > 0 ? v->vent_depth : 0, roughness = v->roughness;
    for (int32_t i = 0; i < count; i++) {
        const float wall = oro_maxf(1 - at->inward[i], 0);
        const float summit = oro_maxf(1 - 8 * at->down[i], 0);
        const float notches = 0.35f * roughness * noise->lumps[i] * ease(wall) * summit * summit;
        const float chutes = (noise->gullies.depth[i] - MEAN_DEPTH) * wall * wall * (1 - wall);
        heights[i] -= depth * (1 - bowl(wall) + notches + 0.6f * roughness * chutes);
    }
}

static void shape_volcano(const void *self, int32_t index, batch *samples)
{
    const volcano *v = self;
    const site *place = &v->sites.items[index];
    texture noise = {0};
    if (v->roughness > 0)
        make_texture(v, place, samples, &noise);

    profile at;
    float heights[BATCH_SIZE];
    place_on_profile(v, &noise, samples, &at);
    raise_flank(v, &noise, &at, samples->count, heights);
    sink_vent(v, &noise, &at, samples->count, heights);
    batch_add(samples, heights, place->size);
}

static void volcano_build(void *self, oro_node *node)
{
    volcano *v = self;
    v->sites = landform_sites(node, v->x, v->y, v->radius, 1);
}

static void volcano_block(const void *self, const oro_block *block)
{
    landform_block(&((const volcano *)self)->sites, shape_volcano, self, block);
}

static void volcano_describe(const void *self, oro_node *node, const oro_rect *rect, oro_key *key)
{
    landform_describe(&((const volcano *)self)->sites, node, *rect, key);
}

const oro_node_type volcano_node = ORO_NODE(
    volcano, attrs, .name = "volcano", .flags = ORO_SEEDED | ORO_LOCAL, .prepare = volcano_prepare,
    .build = volcano_build, .block = volcano_block, .describe = volcano_describe,
    .doc = "Adds stratovolcanoes: a concave, gullied cone with a summit crater.",
    .example = "<perlin id=\"sea-bed\" wavelength=\"3000\" amplitude=\"60\" offset=\"-120\"/>\n"
               "<volcano id=\"peak\" in=\"sea-bed\"/>\n"
               "<preview in=\"peak\" file=\"example.png\"/>");
