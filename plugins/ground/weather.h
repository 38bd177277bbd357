/* What the parts of `weather` share. Its forms are worked out on lattices whose cells are fixed in
 * meters, each level twice as fine as the last, and are then put together on the node's grid. */
#ifndef GROUND_WEATHER_H
#define GROUND_WEATHER_H

#include "ground/patch.h"

enum { MOST_LEVELS = 3 };

/* The streams of random numbers. The last two take one for each level or octave. */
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
    SEED_JOINTS = 32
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
    patch soil;       /* the input */
    patch exposure;   /* above 0 where rock comes through, in units of slope */
    patch debris;     /* the share of the ground just above that sheds stones */
    patch dissection; /* how deep water cuts here, about 1 */
    patch roughness;  /* how bumpy soil is here, about 1 */
} hillsides;

/* What water has cut, in meters. */
typedef struct {
    patch hollows; /* on the second level, or on the first if there is no other */
    patch rills;   /* on the third level, or without samples */
} incision;

/* hillsides.c: the first level's cells that the others need around what the grid needs of it. */
hillsides survey_hillsides(oro_node *node, const weather *w, patch ground, patch soil, patch first);

/* hollows.c */
int32_t run_length(int32_t level);
/* Where each level's result is needed, for a block. The first is always set. */
void plan_levels(const weather *w, patch block, patch levels[MOST_LEVELS]);
incision cut_hollows(oro_node *node, const weather *w, patch ground, const hillsides *sides,
                     const patch levels[MOST_LEVELS]);

/* slides.c: the change of height where `hummocks` lies, which is noise for the slid ground. */
enum { SLIDE_REACH = 12 /* first-level cells from a slide's middle */ };
patch slide_soil(oro_node *node, const weather *w, const hillsides *sides, patch hummocks);

/* crags.c: how far jointed rock stands out of `ground`; 0 where the exposure is BURIED or less. */
#define BURIED (-0.4f)
patch break_rock(oro_node *node, const weather *w, patch ground, patch slope, patch exposure);

#endif
