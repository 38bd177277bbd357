/* Impact craters. The default proportions are those of fresh simple craters: from rim to floor a
 * fifth of the diameter, under ejecta that thin with the cube of the distance. */
#include "crater.h"

enum { MODE_ADD, MODE_REPLACE };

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
    c->radius = landform_prepare(node, &c->x, &c->y, c->radius, 1200);
    ask_for_places(node, node->in[PORT_AT], c->radius,
                   c->radius * (c->mode == MODE_REPLACE ? datum_reach() : REACH));
    if (c->mode == MODE_REPLACE)
        prepare_datums(c, node);
    if (!oro_given(c->depth))
        c->depth = (float)(0.3 * c->radius) * (1 - c->floor);
    if (!oro_given(c->rim))
        c->rim = c->depth / 4;
}

/* What makes one crater differ from a round one, each in about -1..1. */
typedef struct {
    float outline[BATCH_SIZE], hummocks[BATCH_SIZE], streaks[BATCH_SIZE];
} texture;

static void make_texture(const site *place, const batch *samples, texture *out)
{
    batch_noise(samples, oro_hash(place->seed, 0), 0.9f, 2, out->outline);
    batch_noise(samples, oro_hash(place->seed, 1), 0.26f, 4, out->hummocks);

    /* Noise on a ring that grows only slowly with the distance is drawn out along the radii. */
    float x[BATCH_SIZE], y[BATCH_SIZE];
    for (int32_t i = 0; i < samples->count; i++) {
        const float stretch = 0.2f + 1 / oro_maxf(samples->distance[i], 0.01f);
        x[i] = samples->x[i] * stretch + 0.025f * out->outline[i] + 0.008f * out->hummocks[i];
        y[i] = samples->y[i] * stretch;
    }
    site_noise(oro_hash(place->seed, 2), 0.13f, 2, x, y, samples->count, out->streaks);
}

/* Each sample's place on the profile. The rim is level, which rounds it. */
typedef struct {
    float radius[BATCH_SIZE];  /* its distance, as the uneven outline measures it */
    float wall[BATCH_SIZE];    /* 0 on the floor, 1 from the rim outward */
    float outside[BATCH_SIZE]; /* radii beyond the rim */
} profile;

static void place_on_profile(const crater *c, float wear, const texture *noise,
                             const batch *samples, profile *restrict out)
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
                     const batch *samples, float *restrict relief)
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

static void strike(const crater *c, int32_t index, const texture *noise, batch *samples)
{
    const site *place = &c->sites.items[index];
    const float wear = c->wear * place->age;
    profile at;
    float relief[BATCH_SIZE];
    place_on_profile(c, wear, noise, samples, &at);
    if (c->terraces)
        slump_wall(c, wear, noise, samples->count, &at);
    dig_bowl(c, wear, noise, &at, samples, relief);
    if (c->peak > 0)
        raise_peak(c, noise, &at, samples->count, relief);
    batch_add(samples, relief, place->size * (1 - 0.8f * wear));
}

static void shape_crater(const void *self, int32_t index, batch *samples)
{
    const crater *c = self;
    texture noise = {0};
    if (c->roughness > 0)
        make_texture(&c->sites.items[index], samples, &noise);
    if (c->mode == MODE_REPLACE) {
        const datum plane = c->datums[index];
        for (int32_t i = 0; i < samples->count; i++)
            samples->ground[i] = wiped_ground(plane, samples, i, samples->ground[i]);
    }
    strike(c, index, &noise, samples);
}

void add_smooth_crater(const crater *c, int32_t index, batch *samples)
{
    static const texture none = {0};
    strike(c, index, &none, samples);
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

static void crater_describe(const void *self, oro_node *node, const oro_rect *rect, oro_key *key)
{
    const crater *c = self;
    const bucket_hits hits = landform_describe(&c->sites, node, *rect, key);
    for (int64_t i = 0; c->datums && i < hits.count; i++)
        if (boxes_meet(wiped_box(&c->sites.items[hits.items[i]]), box_of_rect(&node->grid, *rect)))
            oro_key_add(node, key, &c->datums[hits.items[i]], sizeof(datum));
}

const oro_node_type crater_node = ORO_NODE(
    crater, attrs, .name = "crater", .flags = ORO_SEEDED | ORO_LOCAL, .prepare = crater_prepare,
    .build = crater_build, .block = crater_block, .describe = crater_describe,
    .doc = "Adds impact craters: a bowl, an upturned rim and a slope of ejecta.",
    .example = "<perlin id=\"plain\" wavelength=\"3000\" amplitude=\"40\"/>\n"
               "<crater id=\"impact\" in=\"plain\" radius=\"1800\" floor=\"0.4\" "
               "peak=\"180\" terraces=\"3\"/>\n"
               "<preview in=\"impact\" palette=\"moon\" file=\"example.png\"/>");
