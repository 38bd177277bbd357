/* Rock as blocks between sets of planes, each of which has worn back by an amount of its own. */
#ifndef GROUND_JOINTS_H
#define GROUND_JOINTS_H

#include "common/speckle.h"
#include "ground/weather/weather.h"

#define NEXT_BED 0x632be5abu /* what the next bed adds to a hash */
#define HIGHEST_ROCK 1e15f   /* meters, so that the planes below it can be counted */

/* A set of parallel planes on a tile. Each column and each row has crossed some since 0 0, which is
 * kept as a whole number and a rest, so that samples need no doubles. */
typedef struct {
    const uint32_t *wholes; /* by column */
    const float *rests;
    double south;  /* the planes that are crossed in a meter */
    float up;      /* likewise */
    float bend;    /* how far noise moves them, in planes */
    float samples; /* from one to the next, across them */
} plane_set;

static inline plane_set make_planes(oro_node *node, const patch *tile, double toward, double tilt,
                                    double apart, double bend)
{
    const double level = oro_sin_turns(tilt) / apart, east = level * oro_sin_turns(toward);
    const int32_t count = whole_vectors(tile->rect.width);
    uint32_t *wholes = oro_scratch(node, count, sizeof *wholes);
    float *rests = oro_scratch(node, count, sizeof *rests);
    for (int32_t x = 0; x < count; x++) {
        const double planes = patch_x(tile, x) * east;
        wholes[x] = oro_low_bits(oro_floor(planes));
        rests[x] = (float)(planes - oro_floor(planes));
    }
    return (plane_set){wholes,
                       rests,
                       -level * oro_cos_turns(toward),
                       (float)(oro_cos_turns(tilt) / apart),
                       (float)(bend / apart),
                       (float)(apart / tile->cell)};
}

/* The same along a row, from one of its samples on. */
typedef struct {
    plane_set set;
    uint32_t whole;
    float rest;
} plane_row;

ORO_INLINE plane_row planes_from(plane_set set, int32_t column, double y)
{
    const double planes = y * set.south;
    set.wholes += column;
    set.rests += column;
    return (plane_row){set, oro_low_bits(oro_floor(planes)), (float)(planes - oro_floor(planes))};
}

/* A place among a set of planes: the block before the nearest one, and the share of the next. */
typedef struct {
    uint32_t block;
    float next, past; /* `past` is that share if blocks had no edges */
} plane_place;

ORO_INLINE plane_place place_among(plane_row row, int32_t i, float z, float bend, float sharpness)
{
    const float planes = (row.set.rests[i] + row.rest + bend * row.set.bend) + z * row.set.up;
    const float whole = oro_floorf(planes), past = planes - whole;
    const float counter = 0x1.8p23f; /* a whole number that is added to it is in its lowest bits */
    return (plane_place){row.set.wholes[i] + row.whole + oro_bitsf(whole + counter),
                         held_to(0.5f + (past - 0.5f) * sharpness, 0, 1), past};
}

/* Within one bed. A part of the wear is the bed's own, so that ledges run on across joints. */
ORO_INLINE float wear_in_bed(uint32_t bed, plane_place u, plane_place v)
{
    const uint32_t along = SPECKLE_SOUTH, across = SPECKLE_EAST;
    const uint32_t bits = bed + u.block * along + v.block * across;
    const float a = speckle_at(bits), b = speckle_at(bits + along), c = speckle_at(bits + across),
                d = speckle_at(bits + along + across);
    const float near = a + (b - a) * u.next, far = c + (d - c) * u.next;
    return 0.95f * (near + (far - near) * v.next) + 0.2f * speckle_at(~bed);
}

/* What bends the planes. */
static inline patch smooth_noise(oro_node *node, const weather *w, int32_t stream, patch model)
{
    const fbm noise = {oro_hash(node->seed, stream), 16 * w->unit, 3, 0.7f};
    return patch_filter(node, sparse_noise(node, w, noise, 2, model), model);
}

#endif
