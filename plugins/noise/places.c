#include "places.h"

/* Each doubling costs a bit of a place's fraction. */
enum { MOST_DOUBLINGS = 7 };

void plan_patch_octaves(const lattice *lattices, int32_t count, double direction,
                        patch_octave *octaves)
{
    const double cosine = oro_cos_turns(direction / 360), sine = oro_sin_turns(direction / 360);
    for (int32_t k = 0; k < count; k++) {
        const double x = lattices[k].x.frequency, y = lattices[k].y.frequency;
        if (k > 0 && octaves[k - 1].doublings < MOST_DOUBLINGS &&
            x == 2 * lattices[k - 1].x.frequency && y == 2 * lattices[k - 1].y.frequency) {
            octaves[k] = octaves[k - 1];
            octaves[k].doublings++;
        } else {
            octaves[k] = (patch_octave){.leads = {{x * GRAINS * cosine, x * GRAINS * sine},
                                                  {y * GRAINS * -sine, y * GRAINS * cosine}}};
        }
        octaves[k].own = lattices[k];
    }
}

/* Rounding never changes the order of numbers, so a box's corners bound all that is in it. */
static void bound_places(box b, grain_axis axis, axis_places *places)
{
    const bool eastward = axis.east > 0, southward = axis.south > 0;
    places->least = grains_at(axis, eastward ? b.west : b.east, southward ? b.north : b.south);
    places->most = grains_at(axis, eastward ? b.east : b.west, southward ? b.south : b.north);
}

void start_places(const patch *p, const patch_octave *lead, lead_places *places)
{
    bound_places(p->bounds, lead->leads[0], &places->axes[0]);
    bound_places(p->bounds, lead->leads[1], &places->axes[1]);
    places->has_samples = places->has_leaves = false;
}

ORO_INLINE void place_samples(const patch *p, bool is_warped, const patch_octave *octave,
                              uint32_t *restrict x, uint32_t *restrict y)
{
    const grain_axis along = octave->leads[0], across = octave->leads[1];
    for (int64_t row = 0; row < p->down; row++)
        for (int64_t column = 0; column < p->across; column++, x += LEAF_SAMPLES, y += LEAF_SAMPLES)
            FOR_LANES (i, LEAF_SAMPLES) {
                x[i] = oro_low_bits(grains_of(p, is_warped, along, column, row, i));
                y[i] = oro_low_bits(grains_of(p, is_warped, across, column, row, i));
            }
}

/* The same without a turn, which saves adding zeros. */
static void place_upright_samples(const patch *p, const patch_octave *octave, uint32_t *restrict x,
                                  uint32_t *restrict y)
{
    const double east = octave->leads[0].east, south = octave->leads[1].south;
    for (int64_t row = 0, at = 0; row < p->down; row++)
        for (int64_t column = 0; column < p->across; column++, at += LEAF_SAMPLES)
            FOR_LANES (i, LEAF_SAMPLES) {
                x[at + i] = oro_low_bits((p->x[column][i] + p->warps[WARP_X][at + i]) * east);
                y[at + i] = oro_low_bits((p->y[row][i] + p->warps[WARP_Y][at + i]) * south);
            }
}

void need_sample_places(const patch *p, const patch_octave *octave, lead_places *places)
{
    if (places->has_samples)
        return;
    if (p->is_warped && octave->leads[0].south == 0)
        place_upright_samples(p, octave, places->axes[0].of_sample, places->axes[1].of_sample);
    else if (p->is_warped)
        place_samples(p, true, octave, places->axes[0].of_sample, places->axes[1].of_sample);
    else
        place_samples(p, false, octave, places->axes[0].of_sample, places->axes[1].of_sample);
    places->has_samples = true;
}

ORO_INLINE int32_t lesser(int32_t a, int32_t b)
{
    return b < a ? b : a;
}

ORO_INLINE int32_t greater(int32_t a, int32_t b)
{
    return b > a ? b : a;
}

/* Halves the samples of each leaf until one is left. They count from the middle of the places that
 * the patch can have, so that none wraps around. */
static void bound_warped_leaves(axis_places *restrict places, int32_t leaves,
                                int32_t *restrict lows, int32_t *restrict highs)
{
    enum { HALF = LEAF_SAMPLES / 2 };
    const uint32_t middle = oro_low_bits(places->least) + (1u << 31);
    for (int64_t leaf = 0; leaf < leaves; leaf++)
        FOR_LANES (i, HALF) {
            const int32_t a = (int32_t)(places->of_sample[leaf * LEAF_SAMPLES + i] - middle),
                          b = (int32_t)(places->of_sample[leaf * LEAF_SAMPLES + HALF + i] - middle);
            lows[leaf * HALF + i] = lesser(a, b);
            highs[leaf * HALF + i] = greater(a, b);
        }
    for (int32_t left = HALF / 2; left > 0; left /= 2)
        FOR_LANES (i, left * leaves) {
            lows[i] = lesser(lows[2 * i], lows[2 * i + 1]);
            highs[i] = greater(highs[2 * i], highs[2 * i + 1]);
        }
    for (int32_t leaf = 0; leaf < leaves; leaf++) {
        places->leaf_first[leaf] = (uint32_t)lows[leaf] + middle;
        places->leaf_last[leaf] = (uint32_t)highs[leaf] + middle;
    }
}

/* Without a warp they lie at opposite corners. */
static void bound_turned_leaves(axis_places *restrict places, int32_t leaves, grain_axis axis)
{
    const int64_t first = (LEAF_SIDE - 1) * ((axis.east < 0) + LEAF_SIDE * (axis.south < 0));
    for (int64_t leaf = 0; leaf < leaves; leaf++) {
        places->leaf_first[leaf] = places->of_sample[leaf * LEAF_SAMPLES + first];
        places->leaf_last[leaf] = places->of_sample[(leaf + 1) * LEAF_SAMPLES - 1 - first];
    }
}

void need_leaf_places(const patch *p, const patch_octave *octave, lead_places *places)
{
    for (int32_t axis = 0; axis < 2 && !places->has_leaves; axis++)
        if (p->is_warped)
            bound_warped_leaves(&places->axes[axis], p->leaves, places->lows, places->highs);
        else
            bound_turned_leaves(&places->axes[axis], p->leaves, octave->leads[axis]);
    places->has_leaves = true;
}
