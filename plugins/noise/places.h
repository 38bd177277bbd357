/* Where a patch's samples lie on turned lattices, in fixed point. */
#ifndef NOISE_PLACES_H
#define NOISE_PLACES_H

#include "patch.h"

/* A place has 32 bits: the last of its cell's number, and the grains within that cell. */
enum { CELL_BITS = 4, GRAINS = 1 << (32 - CELL_BITS) };

/* One direction of a turned lattice, as the grains that a meter east and a meter south add. */
typedef struct {
    double east, south;
} grain_axis;

/* Octaves whose frequencies double share the places of the first of them, their lead. */
typedef struct {
    lattice own;
    grain_axis leads[2];
    int32_t doublings;
} patch_octave;

/* Fills `octaves` for lattices that are turned by so many degrees. */
void plan_patch_octaves(const lattice *lattices, int32_t count, double direction,
                        patch_octave *octaves);

/* A patch's samples along one direction of a lead's lattice. */
typedef struct {
    _Alignas(64) uint32_t of_sample[PATCH_SAMPLES];
    uint32_t leaf_first[LEAVES], leaf_last[LEAVES];
    double least, most; /* in grains, however many */
} axis_places;

/* What one octave over a patch hands to the next. */
typedef struct {
    axis_places axes[2];
    _Alignas(64) int32_t lows[PATCH_SAMPLES / 2], highs[PATCH_SAMPLES / 2]; /* to work in */
    bool has_samples, has_leaves;
} lead_places;

ORO_INLINE double grains_at(grain_axis axis, double east, double south)
{
    return east * axis.east + south * axis.south;
}

/* Of sample i of a leaf. */
ORO_INLINE double grains_of(const patch *p, bool is_warped, grain_axis axis, int64_t column,
                            int64_t row, int64_t i)
{
    const int64_t at = (row * p->across + column) * LEAF_SAMPLES + i;
    return is_warped ? grains_at(axis, p->x[column][i] + p->warps[WARP_X][at],
                                 p->y[row][i] + p->warps[WARP_Y][at])
                     : grains_at(axis, p->x[column][i], p->y[row][i]);
}

/* Starts a lead's places with their least and most. The rest is found only if it is needed. */
void start_places(const patch *p, const patch_octave *lead, lead_places *places);

/* These are for a patch that spans fewer grains than a place can count. */
void need_sample_places(const patch *p, const patch_octave *octave, lead_places *places);
void need_leaf_places(const patch *p, const patch_octave *octave, lead_places *places);

#endif
