/* What the parts of `colorize` share. */
#ifndef SURFACE_COLORIZE_H
#define SURFACE_COLORIZE_H

#include "common/patch.h"
#include "common/ramps.h"
#include "surface/layers.h"

enum { IN, GROUND, DAMP, BEDS };
enum { COLORS, ROUGHNESS };
enum { SEED_STREAKS, SEED_PATCHES, SEED_HUE, SEED_GRAIN, SEED_CROWNS, SEED_BEDS };

typedef struct {
    float at;
    oro_color color;
    const char *layer;
} stop;

typedef struct {
    const char *name;
    int32_t material, picture;
} layer;

/* What a color can depend on. Each is about 0 on usual ground, and seldom passes 2 either way. */
enum {
    TRAIT_DAMP,    /* hollows and shade, against spurs and sun */
    TRAIT_STREAKS, /* drawn out down the slope */
    TRAIT_PATCHES, /* chance, at every size */
    TRAIT_HUE,     /* likewise, but another */
    BROAD_TRAITS,  /* those above are summed over levels */
    TRAIT_STEEP = BROAD_TRAITS,
    TRAIT_GRAIN,  /* from one sample to the next */
    TRAIT_CROWNS, /* of trees and bushes, against the gaps between them */
    TRAIT_BEDS,   /* the shade of the rock's bed */
    TRAIT_FALLEN, /* that of the beds above */
    TRAITS
};

#define MATERIAL_NAMES "soil grass scrub forest rock scree sand snow plain"
enum { SOIL, GRASS, SCRUB, FOREST, ROCK, SCREE, SAND, SNOW, PLAIN, MATERIALS };

/* A layer's color times `gain`, and mixed with another. */
typedef struct {
    float gain;
    uint32_t toward;
    float share;
} shade;

enum { SHADES = 5 };

/* How one kind of ground looks from the air. The arrays say how much each trait counts. */
typedef struct {
    const char *names; /* how those of its layers start */
    shade shades[SHADES];
    float tone[TRAITS];   /* the place on its gradient, from damp and deep to dry and worn */
    float spread[TRAITS]; /* how it gains on the other layers where they mix */
    float grain, crowns;  /* on its brightness */
    float hue;            /* on its warmth */
    float roughness[2];   /* at the ends of its gradient */
} material;

enum { TONES = 256, MOST_CLIFFS = 8, NO_CLIFF = -1 };

/* Colors that are no layer's are shaded as soil of this gray would be. */
#define NEUTRAL 0.625f

/* How a layer is drawn. Scree has one of these for each kind of cliff that it can fall from. */
typedef struct {
    int32_t channel, cliff;
    const material *material;
    float tones[TONES][4]; /* red, green, blue and roughness */
} look;

typedef struct {
    int32_t palette;
    oro_numbers range;
    float variation, sun, dip, dip_direction;
    oro_children stop, layer, paint;

    /* From prepare. */
    int32_t first_level, last_level;  /* the coarser ones on which the ground is read */
    int32_t cliffs[MOST_CLIFFS];      /* the channels that are rock */
    int32_t cliff_count, cliff_level; /* scree seeks its cliff if there are several */

    /* From build. */
    look *looks;
    int32_t look_count;
} colorize;

static inline bool has_weights(const oro_port *in)
{
    return in->type == ORO_LAYERS && in->kind != ORO_KIND_COLOR;
}

/* One row of colors, and a spare one that says how much of a color to mix in. */
typedef struct {
    int32_t count, channels;
    float *parts[4];
    float *amount;
} canvas;

/* flat.c: row y of the first input, in colors that do not depend on the ground. */
void color_flatly(const colorize *c, const oro_block *block, int32_t y, const canvas *row);
void color_by_stops(const canvas *row, const float *values, const stop *stops, int64_t count);

/* materials.c */
extern const material materials[MATERIALS];
int32_t material_named(const char *name);

/* looks.c: from prepare, checks the layers' children and finds the cliffs; from build, sets
 * `looks`. */
void plan_looks(colorize *c, oro_node *node);
void make_looks(colorize *c, oro_node *node);

/* picture.c: a gradient of the colors in a picture, from its darkest to its palest. */
enum { PICTURE_STOPS = 16 };
void ask_for_picture(oro_node *node, const layer *owner);
void stops_of_picture(oro_node *node, int32_t input, stop stops[PICTURE_STOPS]);

/* relief.c. `ground` needs RELIEF_HALO samples around the result. */
enum { RELIEF_HALO = 3 };
typedef struct {
    patch damp, streaks, slope;
} relief;

relief measure_relief(oro_node *node, patch ground, int32_t level, gradient sunward);
patch white_noise(oro_node *node, int32_t stream, patch model);

/* A tent over the samples that lie `step` apart, with that many fewer all round. */
patch blur(oro_node *node, patch from, int32_t step);

/* survey.c. The shares are those of each cliff in the scree, if there are several. */
typedef struct {
    patch traits[TRAIT_BEDS], slope, shares[MOST_CLIFFS];
} survey;

void plan_survey(colorize *c, oro_node *node);
survey survey_ground(const colorize *c, const oro_block *block);
void describe_survey(const colorize *c, oro_node *node, oro_rect rect, oro_key *key);

/* shading.c: colors weights, or shades the colors that the block already has. */
void shade_ground(const colorize *c, const oro_block *block);

#endif
