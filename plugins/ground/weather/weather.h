/* What the parts of `weather` share. Its forms are worked out on lattices whose cells are fixed in
 * meters, each level twice as fine as the last, and are then put together on the node's grid.
 * A unit is an eighth of `feature-size`. */
#ifndef GROUND_WEATHER_H
#define GROUND_WEATHER_H

#include "common/patch.h"
#include "common/ramps.h"

enum { GROUND, SOIL };
enum { HEIGHT, SOIL_MASK, ROCK_MASK, SCREE_MASK, CHANNELS, OUTPUTS };
enum { MOST_LEVELS = 3 };

/* The streams of random numbers. The last three take one for each level or octave. */
enum {
    SEED_OUTCROPS,
    SEED_DISSECTION,
    SEED_ROUGHNESS,
    SEED_HUMMOCKS,
    SEED_STONES,
    SEED_SLIDES,
    SEED_FOLDS,
    SEED_BENDS,
    SEED_BEDDING,
    SEED_STEERING = 16,
    SEED_JOINTS = 32,
    SEED_SLABS = 48
};

typedef struct {
    double feature_size;
    float creep, hollows, rills, slides, crags, roughness, dip, dip_direction;

    /* From prepare. */
    double unit;    /* the first level's cell where the grid can show it; all forms scale with it */
    double cell;    /* that cell as it is: `unit`, or a multiple on a coarse grid */
    int32_t levels; /* of runoff that the grid can show */
} weather;

/* The hillsides around a block, on the first level. */
typedef struct {
    patch ground, slope;
    patch soil;     /* the input */
    patch exposure; /* above 0 where rock comes through, in units of slope */
    patch debris;   /* the share of the ground just above that sheds stones */

    /* On a coarser lattice. */
    patch dissection; /* how deep water cuts here, about 1 */
    patch roughness;  /* how bumpy soil is here, about 1 */

    /* What water has cut, in meters. They have no samples where the grid is too coarse. */
    patch hollows; /* on the second level, or on the first if there is no other */
    patch rills;   /* on the third */
} hillsides;

/* hollows.c: how many cells water runs on a level, and where a block needs each level. */
int32_t run_length(int32_t level);
void plan_levels(const weather *w, patch block, patch levels[MOST_LEVELS]);

/* hillsides.c: all but what water has cut, on `first` at least. `soil` is the block's part of that
 * input. */
hillsides survey_hillsides(oro_node *node, const weather *w, patch ground, patch soil, patch first);

/* hillsides.c: noise that covers `model`, on a lattice of so many units, or of two cells. */
patch sparse_noise(oro_node *node, const weather *w, fbm noise, double units, patch model);

/* hollows.c: sets `hollows` and `rills`. */
void cut_hollows(oro_node *node, const weather *w, patch ground, const patch levels[MOST_LEVELS],
                 hillsides *sides);

/* slides.c: the change of height where `hummocks` lies, which is noise for the slid ground. */
enum { SLIDE_REACH = 12 /* first-level cells from a slide's middle */ };
patch slide_soil(oro_node *node, const weather *w, const hillsides *sides, patch hummocks);

/* crags.c: how far jointed rock stands out of `ground`; 0 where the exposure is BURIED or less. */
#define BURIED (-0.4f)
patch break_rock(oro_node *node, const weather *w, patch ground, patch slope, patch exposure);

/* cliffs.c: `ground` with joints and ledges in its cliffs. It reads up to 2.1 units around. */
patch cut_cliffs(oro_node *node, const weather *w, const hillsides *sides, patch ground,
                 patch slope, patch exposure);

/* surface.c: fills the outputs where `ground` and `soil` lie. */
void shape_surface(oro_node *node, const weather *w, const hillsides *sides, patch ground,
                   patch soil, const oro_view *out);

#endif
