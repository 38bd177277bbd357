/* Stratovolcanoes: a concave cone with a summit crater, ribbed by branching gullies.
 *
 * The gullies are drawn, not simulated, so that any block can be computed alone. Ridges and valleys
 * alternate around the cone. Each valley side is then ribbed in the same way by smaller gullies
 * that slant down to the valley's floor, and so are their sides. */
#include "landform.h"

enum { GENERATIONS = 4 };

typedef struct {
    double x, y, radius, vent;
    float height, vent_depth, roughness, concavity;
    int32_t gullies;

    site_list sites;
} volcano;

static const oro_attr attrs[] = {
    LANDFORM_ATTRS(volcano),
    ORO_DOUBLE(volcano, radius, NULL, .min = "1e-6", .max = "1e9", .unit = "m",
               .doc = "From the center to the foot. Default: 3800, or 380 with \"at\"."),
    ORO_FLOAT(volcano, height, NULL, .min = "0", .max = "1e9", .unit = "m",
              .doc =
                  "How far the vent's lip stands above the ground. Default: 0.36 of the radius."),
    ORO_DOUBLE(volcano, vent, NULL, .min = "0", .max = "1e9", .unit = "m",
               .doc = "The radius of the summit crater; 0 for none. Default: 0.06 of the radius."),
    ORO_FLOAT(volcano, vent_depth, NULL, .min = "0", .max = "1e9", .unit = "m",
              .doc = "How far the summit crater's floor lies below its lip. Default: half of "
                     "\"vent\", and at most half of the height."),
    ORO_FLOAT(volcano, roughness, "0.5", .min = "0", .max = "1",
              .doc = "Deepens the gullies and makes the outline uneven. 0 is exactly round."),
    ORO_INT(volcano, gullies, "22", .min = "3", .max = "256",
            .doc =
                "The main valleys around the cone. More of them are also narrower and shallower."),
    ORO_FLOAT(volcano, concavity, "2", .min = "1", .max = "8",
              .doc = "The flank's exponent: 1 is a straight cone, and more steepens the summit."),
};

static void volcano_prepare(void *self, oro_node *node)
{
    volcano *v = self;
    v->radius = landform_prepare(node, v->x, v->y, v->radius, 3800);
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
    float across[PATCH_SIZE], along[PATCH_SIZE];
    uint32_t slope[PATCH_SIZE]; /* names the slope, so that no two are cut alike */
    float room[PATCH_SIZE];     /* 0 on earlier crests and floors, which stay whole, up to 1 */
    float depth[PATCH_SIZE];    /* the sum of the cuts so far; about 1 on a main floor */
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

/* Cuts one generation. `period` is the number of ribs around the cone, or 0 on a valley's side. */
static void cut_gullies(flank *f, int32_t count, int32_t period, float strength)
{
    for (int32_t i = 0; i < count; i++) {
        const float across = f->across[i], along = f->along[i];
        const int32_t nearest = (int32_t)oro_roundf(across);
        const rib own = find_rib(f->slope[i], nearest, period, along);
        const int32_t beside = across < own.across ? nearest - 1 : nearest + 1;
        const rib other = find_rib(f->slope[i], beside, period, along);

        const float width = fabsf(other.across - own.across);
        const float t = fabsf(across - own.across) / width;
        const float up = nearest & 1 ? 1 - t : t, from_floor = up * width;
        const float floor_depth = nearest & 1 ? other.depth : own.depth;
        const float crest_depth = nearest & 1 ? own.depth : other.depth;
        const float side = up * (1.6f - 0.6f * up);
        f->depth[i] +=
            strength * f->room[i] * (floor_depth + (crest_depth - floor_depth) * side - 0.3f);

        f->room[i] = oro_minf(1.5f * f->room[i], 1) * ease(2.5f * from_floor) *
                     ease(5 * (width - from_floor)) * oro_minf(0.15f + floor_depth, 1);
        f->across[i] = 2.2f * (0.6f * along + 0.8f * from_floor);
        f->along[i] = 2.2f * (0.8f * along - 0.6f * from_floor);
        const uint32_t sum = wrap_rib(nearest, period) + wrap_rib(beside, period);
        f->slope[i] = oro_scramble32(f->slope[i] ^ sum);
    }
}

/* What makes one volcano differ from a round one. */
typedef struct {
    float lobes[PATCH_SIZE], lumps[PATCH_SIZE]; /* in about -1..1 */
    flank gullies;
} texture;

static void make_texture(const volcano *v, const site *place, const patch *samples, texture *out)
{
    float bends[PATCH_SIZE];
    patch_noise(samples, oro_hash(place->seed, 0), 0.45, 2, out->lobes);
    patch_noise(samples, oro_hash(place->seed, 1), 0.07, 3, out->lumps);
    patch_noise(samples, oro_hash(place->seed, 2), 0.22, 3, bends);

    /* The logarithm of the distance keeps gullies in proportion as they fan out. */
    flank *f = &out->gullies;
    const int32_t period = 2 * v->gullies;
    const float per_radian = (float)(period / (2 * ORO_PI));
    const uint32_t seed = (uint32_t)oro_hash(place->seed, 3);
    for (int32_t i = 0; i < samples->count; i++) {
        const float r = oro_maxf(samples->distance[i], 1e-3f);
        const float angle = oro_atan2f((float)samples->y[i], (float)samples->x[i]);
        const float bent =
            (angle + (float)ORO_PI + 0.06f * bends[i] + 0.011f * out->lumps[i]) * per_radian;
        f->across[i] = bent;
        f->along[i] = oro_logf(r) * per_radian;
        f->slope[i] = seed;
        f->room[i] = 1;
        f->depth[i] = 0.3f;
    }
    float strength = 1;
    for (int32_t generation = 0; generation < GENERATIONS; generation++, strength *= 0.38f)
        cut_gullies(f, samples->count, generation ? 0 : period, strength);
}

static void raise_cone(const volcano *self, float size, const texture *noise, patch *samples)
{
    const volcano v = *self;
    const float vent = oro_maxf((float)(v.vent / v.radius), 1e-6f), per_vent = 1 / vent;
    const float vent_depth = v.vent > 0 ? v.vent_depth : 0;
    const float softness = oro_minf(0.004f, 0.1f * vent + 0.001f);
    const float per_flank = 1 / soft_abs(1 - vent, softness), per_wall = 1 / soft_abs(1, 0.06f);
    const float gully_depth = v.roughness * oro_minf(7.0f / (float)v.gullies, 0.6f);

    for (int32_t i = 0; i < samples->count; i++) {
        const float lobes = v.roughness * noise->lobes[i], lumps = v.roughness * noise->lumps[i];
        const float r = samples->distance[i];
        const float cut = gully_depth * noise->gullies.depth[i] * (1 + 0.9f * noise->lobes[i]);
        const float from_lip =
            r * (1 + 0.25f * lumps * oro_maxf(1 - r * per_vent * 0.4f, 0)) - vent;

        /* A gully is where the cone is as low as it would otherwise be farther down. */
        const float down = oro_minf(soft_abs(oro_maxf(from_lip, 0), softness) * per_flank, 1);
        const float left = 1 - down;
        const float shift =
            (cut + 0.25f * lobes) * (down * (1 + 1.2f * down * down) + 0.07f * ease(14 * down)) +
            0.025f * lumps * down;
        const float cone = oro_powf(oro_maxf(left * (1 - shift), 0), v.concavity);

        const float wall =
            oro_maxf(1 - soft_abs(oro_minf(from_lip, 0) * per_vent, 0.06f) * per_wall, 0);
        const float bowl = 1 - wall * wall * (1.5f - 0.5f * wall);
        const float summit = 0.25f * vent_depth * lumps * ease(2 * wall) *
                             oro_maxf(1 - 8 * down, 0) * oro_maxf(1 - 8 * down, 0);
        samples->ground[i] += r < 1 ? size * (v.height * cone - vent_depth * bowl + summit) : 0;
    }
}

static void shape_volcano(const void *self, int32_t index, patch *samples)
{
    static const texture no_texture = {.lobes = {0}};
    const volcano *v = self;
    const site *place = &v->sites.items[index];
    texture noise;
    if (v->roughness > 0)
        make_texture(v, place, samples, &noise);
    raise_cone(v, place->size, v->roughness > 0 ? &noise : &no_texture, samples);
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

const oro_node_type volcano_node =
    ORO_NODE(volcano, attrs, .name = "volcano", .flags = ORO_SEEDED, .prepare = volcano_prepare,
             .build = volcano_build, .block = volcano_block,
             .doc = "Adds stratovolcanoes: a concave, gullied cone with a summit crater.",
             .example = "<perlin id=\"plain\" wavelength=\"3000\" amplitude=\"40\"/>\n"
                        "<volcano id=\"peak\" in=\"plain\"/>\n"
                        "<preview in=\"peak\" file=\"example.png\"/>");
