/* Rock as blocks between sets of planes, each of which has worn back by an amount of its own. */
#ifndef GROUND_JOINTS_H
#define GROUND_JOINTS_H

#include "ground/weather/weather.h"

/* A set of parallel planes: how many are crossed in a meter east, south and up. */
typedef struct {
    double east, south, up;
    float bend;    /* and how far noise moves them, in planes */
    float samples; /* from one to the next, across them */
} plane_set;

static inline plane_set make_planes(double toward, double tilt, double apart, double spacing,
                                    double bend)
{
    const double level = oro_sin_turns(tilt) / apart;
    return (plane_set){level * oro_sin_turns(toward), -level * oro_cos_turns(toward),
                       oro_cos_turns(tilt) / apart, (float)(bend / apart),
                       (float)(apart / spacing)};
}

/* A place among a set of planes: the block before the nearest one, and the share of the next. */
typedef struct {
    uint32_t block;
    float next, past; /* `past` is that share if blocks had no edges */
} plane_place;

ORO_INLINE plane_place place_among(plane_set set, double x, double y, float z, float bend,
                                   float sharpness)
{
    const double planes = x * set.east + y * set.south + z * set.up + bend * set.bend;
    const double whole = oro_floor(planes);
    const float past = (float)(planes - whole) - 0.5f;
    return (plane_place){oro_low_bits(whole), oro_clampf(0.5f + past * sharpness, 0, 1),
                         0.5f + past};
}

ORO_INLINE float wear_of(uint32_t bits)
{
    bits = (bits ^ (bits >> 15)) * 0x85ebca6bu;
    return (float)(int32_t)((bits ^ (bits >> 13)) * 0xc2b2ae35u) * 0x1p-31f;
}

/* Within one bed. A part of the wear is the bed's own, so that ledges run on across joints. */
ORO_INLINE float wear_in_bed(uint32_t bed, plane_place u, plane_place v)
{
    const uint32_t along = 0x9e3779b9u, across = 0x2c1b3c6du;
    const uint32_t bits = bed + u.block * along + v.block * across;
    const float a = wear_of(bits), b = wear_of(bits + along), c = wear_of(bits + across),
                d = wear_of(bits + along + across);
    const float near = a + (b - a) * u.next, far = c + (d - c) * u.next;
    return 0.95f * (near + (far - near) * v.next) + 0.2f * wear_of(~bed);
}

/* What bends the planes. */
static inline patch smooth_noise(oro_node *node, const weather *w, int32_t stream, patch model)
{
    const fbm noise = {oro_hash(node->seed, stream), 16 * w->unit, 3, 0.7f};
    return patch_filter(node, sparse_noise(node, w, noise, 2, model), model);
}

#endif
