/* Strokes as they are painted. Each acts on a sample alone: what `smooth` and `flatten` need of the
 * ground around is worked out beforehand, in targets.c. */
#ifndef BRUSH_STROKE_H
#define BRUSH_STROKE_H

#include <orograph/kit/grid.h>
#include <orograph/kit/segment.h>

enum { RAISE, LOWER, SET, FLATTEN, SMOOTH, ROUGHEN, PAINT, ERASE };

/* How a stroke acts. It goes into keys, so it has no padding, and what is unused is 0. */
typedef struct {
    double radius, softness, wavelength;
    double amount; /* the meters that are added, or the value that is reached */
    int32_t mode;
    int32_t level; /* on which `smooth` and `flatten` see the ground */
} action;

/* A part of the smoothed ground, on the stroke's level. */
typedef struct {
    oro_rect rect;
    float *knots;
    uint64_t hash;
} patch;

typedef struct {
    action action;
    bool is_even;   /* has one strength all along */
    float strength; /* that one, or else 1 */
    int32_t first_run, run_count;
    patch *patches; /* at most one on each page, in the order of those */
    int64_t patch_count;
} stroke;

/* A few segments of a stroke. */
typedef struct {
    const stroke *of;
    const oro_point *points; /* with the strength as z; a dab has its point twice */
    int32_t segment_count;
    box bounds; /* with the radius */
    uint64_t hash;
} run;

typedef struct {
    stroke *strokes;
    int64_t stroke_count;
    run *runs;     /* stroke after stroke */
    buckets index; /* of the runs, each with its footprint_rim */
} painting;

/* Samples to paint on. `touched` may have no data. */
typedef struct {
    const oro_grid *grid;
    oro_rect rect;
    oro_view values, touched;
} canvas;

/* The part of one stroke that is near a rectangle. */
typedef struct {
    const stroke *of;
    const run *runs; /* which `near` numbers */
    bucket_hits near;
    oro_rect rect; /* the samples that it may change; a side is 0 if there are none */
} footprint;

static inline bool paints_mask(const oro_node *node)
{
    return node->out[0]->kind == ORO_KIND_MASK;
}

static inline oro_grid lattice_of(const oro_node *node, int32_t level)
{
    return oro_grid_on_shared_level(node->in[0]->finest, level);
}

/* footprint.c */

/* How far past the radius a segment has a say in the shape of its stroke. */
double footprint_rim(const action *act);

/* Takes the first stroke's runs off a list, which must have some. */
footprint take_footprint(const painting *all, bucket_hits *hits, const oro_grid *grid,
                         oro_rect rect);

/* How far the stroke acts on each sample of its rectangle, in 0..1 and in scratch memory. */
oro_view footprint_weights(oro_node *node, const footprint *print, const oro_grid *grid);

/* paint.c */

/* Paints the strokes of a list that come before `end`, and takes them off it. */
void paint_until(oro_node *node, const painting *all, bucket_hits *hits, const stroke *end,
                 const canvas *onto);

void hold_if_mask(const oro_node *node, const canvas *onto);

void describe_painting(oro_node *node, const painting *all, oro_rect rect, oro_key *key);

/* targets.c */

static inline bool reads_ground(const action *act)
{
    return act->mode == SMOOTH || act->mode == FLATTEN;
}

/* The standard deviation of a smoothing stroke's blur, in meters. */
static inline double smoothing_deviation(const action *act)
{
    return act->wavelength / 2;
}

int32_t choose_level(const oro_node *node, const action *act);

/* The first patch from number `from` on that meets an area, or else the count of patches. */
int64_t next_patch(const stroke *of, const oro_grid *lattice, box area, int64_t from);

/* From build: gives each `smooth` its patches, and each `flatten` its height. */
void find_targets(oro_node *node, painting *all);

#endif
