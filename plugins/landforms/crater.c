/* Impact craters. The default proportions are those of fresh simple craters: from rim to floor a
 * fifth of the diameter, under ejecta that thin with the cube of the distance. */
#include "landform.h"

enum { MODE_ADD, MODE_REPLACE };

enum { REACH = 3 /* radii */, PROBES = 8 };

/* What a replacing crater wipes out ends at this many radii. */
#define WIPED 1.5f

/* The plane that stands in for the ground under a replacing crater: meters, and meters a radius. */
typedef struct {
    float level, east, south;
} datum;

typedef struct {
    double x, y, radius;
    float depth, rim, roughness, floor, peak, peak_radius, wear;
    int32_t terraces, mode;

    site_list sites;
    datum *datums; /* one a site, under MODE_REPLACE */
} crater;

static const oro_attr attrs[] = {
    LANDFORM_ATTRS(crater),
    ORO_DOUBLE(crater, radius, NULL, .min = "1e-6", .max = "1e9", .unit = "m", .slider = "10 5000",
               .handle = ORO_HANDLE_RADIUS,
               .doc = "From the center to the rim. Ejecta reach three times as far. Default: 1200, "
                      "or 120 with \"at\"."),
    ORO_FLOAT(crater, depth, NULL, .min = "0", .max = "1e9", .unit = "m", .slider = "0 1500",
              .doc = "How far the center lies below the ground. Default: 0.3 of the radius, less "
                     "the share that \"floor\" takes."),
    ORO_FLOAT(crater, rim, NULL, .min = "0", .max = "1e9", .unit = "m", .slider = "0 400",
              .doc = "How far the rim stands above the ground. Default: a quarter of the depth."),
    ORO_FLOAT(crater, roughness, "0.5", .min = "0", .max = "1",
              .doc = "Scallops the rim and streaks the walls and ejecta. 0 is exactly round."),
    ORO_FLOAT(crater, floor, "0", .min = "0", .max = "0.9",
              .doc = "The radius of a flat floor, as a fraction of the crater's."),
    ORO_FLOAT(crater, peak, "0", .min = "0", .max = "1e9", .unit = "m", .slider = "0 600",
              .doc = "The height of a central peak above the floor."),
    ORO_FLOAT(crater, peak_radius, "0.25", .min = "0.01", .max = "1",
              .doc = "The radius of the central peak, as a fraction of the crater's."),
    ORO_INT(crater, terraces, "0", .min = "0", .max = "16",
            .doc = "Slumped steps in the inner wall, as large craters have."),
    ORO_FLOAT(crater, wear, "0", .min = "0", .max = "1",
              .doc = "Makes it shallower and rounder, as age does. Points with an \"age\" from 0 "
                     "to 1, as scatter gives, get that share of it."),
    ORO_CHOICE(crater, mode, "add", "add replace",
               .doc = "\"replace\" wipes out what a crater lands on, earlier craters included, and "
                      "keeps only the ground's level and tilt."),
};

static void crater_prepare(void *self, oro_node *node)
{
    crater *c = self;
    c->radius = landform_prepare(node, c->x, c->y, c->radius, 1200);
    if (!oro_given(c->depth))
        c->depth = (float)(0.3 * c->radius) * (1 - c->floor);
    if (!oro_given(c->rim))
        c->rim = c->depth / 4;
}

/* What makes one crater differ from a round one, each in about -1..1. */
typedef struct {
    float outline[PATCH_SIZE], hummocks[PATCH_SIZE], streaks[PATCH_SIZE];
} texture;

static void make_texture(const site *place, const patch *samples, texture *out)
{
    patch_noise(samples, oro_hash(place->seed, 0), 0.9f, 2, out->outline);
    patch_noise(samples, oro_hash(place->seed, 1), 0.26f, 4, out->hummocks);

    /* Noise on a ring that grows only slowly with the distance is drawn out along the radii. */
    float x[PATCH_SIZE], y[PATCH_SIZE];
    for (int32_t i = 0; i < samples->count; i++) {
        const float stretch = 0.2f + 1 / oro_maxf(samples->distance[i], 0.01f);
        x[i] = samples->x[i] * stretch + 0.025f * out->outline[i] + 0.008f * out->hummocks[i];
        y[i] = samples->y[i] * stretch;
    }
    site_noise(oro_hash(place->seed, 2), 0.13f, 2, x, y, samples->count, out->streaks);
}

/* Each sample's place on the profile. The rim is level, which rounds it. */
typedef struct {
    float radius[PATCH_SIZE];  /* its distance, as the uneven outline measures it */
    float wall[PATCH_SIZE];    /* 0 on the floor, 1 from the rim outward */
    float outside[PATCH_SIZE]; /* radii beyond the rim */
} profile;

static void place_on_profile(const crater *c, float wear, const texture *noise,
                             const patch *samples, profile *restrict out)
{
    const float softness = 0.012f + wear * (0.05f + 0.4f * wear);
    const float wall_length = soft_abs(1 - c->floor, softness);
    const float lobed = 0.09f * c->roughness, scalloped = 0.028f * c->roughness * (1 - wear);
    for (int32_t i = 0; i < samples->count; i++) {
        const float r =
            samples->distance[i] * (1 + lobed * noise->outline[i] + scalloped * noise->hummocks[i]);
        const float from_rim = soft_abs(r - 1, softness), outside = r > 1 ? from_rim : 0;
        out->radius[i] = r;
        out->wall[i] = oro_maxf(1 - (from_rim - outside) / wall_length, 0);
        out->outside[i] = outside;
    }
}

static void slump_wall(const crater *c, float wear, const texture *noise, int32_t count,
                       profile *restrict at)
{
    const float steps = (float)c->terraces, slump = 0.15f * (1 - wear) / steps;
    const float roughness = c->roughness;
    for (int32_t i = 0; i < count; i++) {
        const float wall = at->wall[i], midway = oro_minf(6 * wall * (1 - wall), 1);
        const float drift = roughness * (2.8f * noise->outline[i] + 0.6f * noise->hummocks[i]);
        at->wall[i] += slump * midway * oro_sin_turnsf(steps * wall + drift);
    }
}

static void dig_bowl(const crater *c, float wear, const texture *noise, const profile *at,
                     const patch *samples, float *restrict relief)
{
    const float depth = c->depth, rim = c->rim, roughness = c->roughness;
    const float coarseness = roughness * (depth + rim) * (1 - 0.7f * wear);
    for (int32_t i = 0; i < samples->count; i++) {
        const float up = bowl(at->wall[i]), thinning = 1 / (1 + at->outside[i]);
        const float exposed = up * thinning * thinning, ejecta = thinning * thinning * thinning;
        const float crest = rim * (1 + 0.5f * roughness * noise->outline[i]);
        const float r = at->radius[i];
        const float rubble = 0.05f * noise->hummocks[i] * (0.3f * ease(4 * r) + 0.7f * exposed) +
                             0.035f * noise->streaks[i] * exposed * oro_minf(r, 1);

        const float beyond = oro_clampf((samples->distance[i] - 1) / (REACH - 1), 0, 1);
        const float taper = (1 - beyond * beyond) * (1 - beyond * beyond);
        relief[i] = (crest * up * ejecta - depth * (1 - up) + coarseness * rubble) * taper;
    }
}

static void raise_peak(const crater *c, const texture *noise, const profile *at, int32_t count,
                       float *restrict relief)
{
    const float peak = c->peak, per_radius = 1 / c->peak_radius, roughness = c->roughness;
    for (int32_t i = 0; i < count; i++) {
        const float crags = roughness * noise->hummocks[i];
        const float out = soft_abs(at->radius[i] * per_radius, 0.1f);
        const float mound = oro_maxf(1 - out * oro_maxf(1.1f - crags, 0.7f), 0);
        relief[i] += peak * mound * mound * (1 + 4 * crags * (1 - mound));
    }
}

static void wipe_ground(const datum *plane, patch *samples)
{
    const datum p = *plane;
    for (int32_t i = 0; i < samples->count; i++) {
        const float flat = p.level + p.east * samples->x[i] + p.south * samples->y[i];
        const float kept = ease((samples->distance[i] - 0.7f) * (1 / (WIPED - 0.7f)));
        samples->ground[i] = oro_mixf(flat, samples->ground[i], kept);
    }
}

static void strike(const crater *c, int32_t index, const texture *noise, patch *samples)
{
    const site *place = &c->sites.items[index];
    const float wear = c->wear * place->age;
    profile at;
    float relief[PATCH_SIZE];
    place_on_profile(c, wear, noise, samples, &at);
    if (c->terraces)
        slump_wall(c, wear, noise, samples->count, &at);
    dig_bowl(c, wear, noise, &at, samples, relief);
    if (c->peak > 0)
        raise_peak(c, noise, &at, samples->count, relief);

    if (c->mode == MODE_REPLACE)
        wipe_ground(&c->datums[index], samples);
    patch_add(samples, relief, place->size * (1 - 0.8f * wear));
}

static void shape_crater(const void *self, int32_t index, patch *samples)
{
    const crater *c = self;
    texture noise = {0};
    if (c->roughness > 0)
        make_texture(&c->sites.items[index], samples, &noise);
    strike(c, index, &noise, samples);
}

/* Where, in radii, the ground under a crater's rim is measured. */
static oro_point probe_offset(int32_t probe)
{
    const double turns = (double)probe / PROBES;
    return (oro_point){oro_cos_turns(turns), oro_sin_turns(turns), 0};
}

/* The heights at a crater's probes, as the craters before it left them. */
static void replay_earlier(const crater *c, oro_node *node, int32_t index, const oro_point *probes,
                           patch *ring)
{
    static const texture no_texture = {0};
    ring->count = PROBES;
    for (int32_t k = 0; k < PROBES; k++)
        ring->ground[k] = (float)probes[k].z;

    const site *place = &c->sites.items[index];
    const oro_point center = {place->x, place->y, 0};
    const uint64_t mark = oro_scratch_mark(node);
    const bucket_hits hits =
        buckets_find(node, &c->sites.index, box_around(center, center, place->radius));
    for (int64_t i = 0; i < hits.count && hits.items[i] < index; i++) {
        const site *earlier = &c->sites.items[hits.items[i]];
        const double per_radius = 1 / earlier->radius;
        for (int32_t k = 0; k < PROBES; k++) {
            ring->x[k] = (float)oro_clamp((probes[k].x - earlier->x) * per_radius, -REACH, REACH);
            ring->y[k] = (float)oro_clamp((probes[k].y - earlier->y) * per_radius, -REACH, REACH);
        }
        patch_measure(ring);
        strike(c, hits.items[i], &no_texture, ring);
    }
    oro_scratch_rewind(node, mark);
}

static void fit_datums(crater *c, oro_node *node)
{
    const int64_t count = c->sites.count;
    oro_point offsets[PROBES], *probes = oro_alloc(node, count * PROBES, sizeof *probes);
    for (int32_t k = 0; k < PROBES; k++)
        offsets[k] = probe_offset(k);
    for (int64_t i = 0; i < count * PROBES; i++) {
        const site *place = &c->sites.items[i / PROBES];
        probes[i].x = place->x + offsets[i % PROBES].x * place->radius;
        probes[i].y = place->y + offsets[i % PROBES].y * place->radius;
    }
    oro_drape(node, PORT_GROUND, probes, count * PROBES);

    c->datums = oro_alloc(node, count, sizeof *c->datums);
    patch ring;
    for (int32_t i = 0; i < count; i++) {
        oro_progress(node, (double)i / (double)count);
        replay_earlier(c, node, i, probes + (int64_t)i * PROBES, &ring);
        double level = 0, east = 0, south = 0;
        for (int32_t k = 0; k < PROBES; k++) {
            level += ring.ground[k];
            east += ring.ground[k] * offsets[k].x;
            south += ring.ground[k] * offsets[k].y;
        }
        c->datums[i] = (datum){(float)(level / PROBES), (float)(2 * east / PROBES),
                               (float)(2 * south / PROBES)};
    }
    oro_release(node, probes);
}

static void crater_build(void *self, oro_node *node)
{
    crater *c = self;
    c->sites = landform_sites(node, c->x, c->y, c->radius, REACH);
    if (c->mode == MODE_REPLACE)
        fit_datums(c, node);
}

static void crater_block(const void *self, const oro_block *block)
{
    landform_block(&((const crater *)self)->sites, shape_crater, self, block);
}

const oro_node_type crater_node =
    ORO_NODE(crater, attrs, .name = "crater", .flags = ORO_SEEDED, .prepare = crater_prepare,
             .build = crater_build, .block = crater_block,
             .doc = "Adds impact craters: a bowl, an upturned rim and a slope of ejecta.",
             .example = "<perlin id=\"plain\" wavelength=\"3000\" amplitude=\"40\"/>\n"
                        "<crater id=\"impact\" in=\"plain\" radius=\"1800\" floor=\"0.4\" "
                        "peak=\"180\" terraces=\"3\"/>\n"
                        "<preview in=\"impact\" palette=\"moon\" file=\"example.png\"/>");
