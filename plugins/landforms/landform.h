/* What crater and volcano share: a round shape that is put on the ground at one or many sites. */
#ifndef LANDFORMS_LANDFORM_H
#define LANDFORMS_LANDFORM_H

#include "common/placing.h"

enum { PORT_GROUND, PORT_AT };

enum { BATCH_SIZE = 256, BATCH_LANES = 16 };

/* One place where the shape stands. */
typedef struct {
    double x, y;
    double radius; /* in meters, already scaled */
    float size;    /* scales its heights */
    float age;     /* 0 to 1 */
    uint64_t seed; /* follows the position, so chunks of an endless world agree */
} site;

/* All sites, in the order in which they are applied. */
typedef struct {
    site *items;
    int64_t count;
    double reach; /* in radii; nothing changes beyond it */
    buckets index;
} site_list;

/* Samples around one site, gathered from many rows so that even a tiny shape fills
 * whole vectors. */
typedef struct {
    int32_t count;
    float x[BATCH_SIZE], y[BATCH_SIZE]; /* from the site, in radii */
    float distance[BATCH_SIZE];         /* likewise */
    float ground[BATCH_SIZE];           /* in meters */
} batch;

/* Changes the ground of a batch around one site. */
typedef void shaper(const void *self, int32_t site_index, batch *samples);

/* The rows that both nodes' tables start with. */
#define LANDFORM_ATTRS(self)                                                                       \
    ORO_INPUT("in", ORO_HEIGHTMAP, .preset = "0", .flags = ORO_IN_METERS,                          \
              .doc = "The ground to stand on."),                                                   \
        ORO_INPUT("at", ORO_POINTS, .flags = ORO_OPTIONAL,                                         \
                  .doc = "Places one at each point, in order, scaled by the point's size."),       \
        ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The ground with the " #self " on it."),        \
        ORO_DOUBLE(self, x, NULL, .unit = "m", .handle = ORO_HANDLE_X,                             \
                   .doc = "The center, going east. Default: the middle of the map."),              \
        ORO_DOUBLE(self, y, NULL, .unit = "m", .handle = ORO_HANDLE_Y,                             \
                   .doc = "The center, going south. Default: the middle of the map.")

/* From prepare: settles x and y. Gives the radius, or where that is absent the default, which is a
 * tenth of `lone_radius` for shapes at points. */
double landform_prepare(oro_node *node, double *x, double *y, double radius, double lone_radius);

/* From build: the points of `at`, or else the one site at x and y. */
site_list landform_sites(oro_node *node, double x, double y, double radius, double reach);

/* From describe: adds the sites that show in a rectangle, and the attributes if there are any.
 * Returns them. */
bucket_hits landform_describe(const site_list *sites, oro_node *node, oro_rect rect, oro_key *key);

/* Copies the ground, and lets `shape` change it around each site that reaches into the block. */
void landform_block(const site_list *sites, shaper *shape, const void *self,
                    const oro_block *block);

/* Fills in the distances of a batch from its x and y. */
void batch_measure(batch *samples);

/* Octaves of noise, in about -1..1, at `count` places within a few radii of a site. The first
 * wavelength is in radii, and each further octave has half the wavelength and half the height. */
void site_noise(uint64_t seed, float wavelength, int32_t octaves, const float *x, const float *y,
                int32_t count, float *restrict out);

static inline void batch_noise(const batch *samples, uint64_t seed, float wavelength,
                               int32_t octaves, float *out)
{
    site_noise(seed, wavelength, octaves, samples->x, samples->y, samples->count, out);
}

static inline void batch_add(batch *samples, const float *restrict heights, float scale)
{
    for (int32_t i = 0; i < samples->count; i++)
        samples->ground[i] += heights[i] * scale;
}

/* A crater's inside, from 0 at t = 0 to 1 at t = 1: a round bottom that goes over into a straight
 * wall. */
ORO_INLINE float bowl(float t)
{
    return t * t * (1.5f - 0.5f * t);
}

/* The size of x, with its point at 0 rounded over about `softness`, which is above 0. */
ORO_INLINE float soft_abs(float x, float softness)
{
    return sqrtf(x * x + softness * softness) - softness;
}

/* From 0 at t = 0 to 1 at t = 1, level at both. */
ORO_INLINE float ease(float t)
{
    const float held = oro_clampf(t, 0, 1);
    return held * held * (3 - 2 * held);
}

#endif
