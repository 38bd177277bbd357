/* Stripes that run down the slope, made as phasor noise (Tricard and others, 2019). Each octave
 * runs down the sides of the one before, and so they branch. */
#ifndef EROSION_STRIPES_H
#define EROSION_STRIPES_H

#include <orograph/plugin.h>

enum { MOST_OCTAVES = 32 };

/* As the attributes of `gullies`. */
typedef struct {
    double wavelength;
    int32_t octaves;
    float strength, gain, branching;
} stripes;

/* One size of gully over a block. Each point of its lattice has a wave of its own phase. */
typedef struct {
    uint32_t key;
    double frequency, shift; /* from meters to lattice cells */
    float depth;             /* meters from the mean, on a slope of 1 */
    float steering;          /* the slope of its sides, as the next octave feels it */
    float share;             /* of the mask */
    uint32_t *column;        /* by sample: the lattice column to its west */
    float *across;           /* and how far past that it lies, in 0..1 */
    float *phases[4]; /* by sample, in turns: north-west, north-east, south-west, south-east */
    double row;       /* the lattice row of `phases` */
} stripe_octave;

/* One row of a block, as the octaves work on it. */
typedef struct {
    int32_t count;
    float *east, *south; /* the slope that steers the next octave */
    float *scale;        /* of the depth: the ground's own slope, within limits */
    float *height, *channels;
} hillside;

/* Columns `first` up to `end` of a row. */
typedef struct {
    int32_t first, end;
} column_range;

/* Fills `octaves` for `width` samples from `column` on, with scratch memory. Returns how many of
 * them the grid can show. */
int32_t plan_octaves(oro_node *node, const stripes *g, int64_t column, int32_t width,
                     stripe_octave *octaves);

/* With room for its slopes and scale; `height` and `channels` are the caller's to set. */
hillside scratch_hillside(oro_node *node, int32_t width);

/* Adds one octave to the row that lies at `y` meters, and turns its slopes for the next. */
void cut_octave(stripe_octave *o, double y, hillside side, column_range steep);

#endif
