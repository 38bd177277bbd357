/* The view of someone who stands on the ground.
 *
 * The lens shifts and never tilts, so a column of the picture sees one straight line across the
 * map, and what mirrors in water lies in the same column. Lengths are in the scene's cells, and
 * `ahead` is the distance along the direction of view. Colors are linear. */
#ifndef PREVIEW_EYE_H
#define PREVIEW_EYE_H

#include "solids.h"

/* Farther than any ground. */
#define SKY_AHEAD 1e9f

typedef struct prop prop;

typedef struct {
    const scene *s;
    const picture *into;
    float *level; /* a plane: the water's, carried on under its banks; below 0 elsewhere */
    oro_point eye;
    double ahead_x, ahead_y; /* the direction of view */
    float focal;             /* the lens's focal length, in pixels */
    float horizon;           /* its row, counted up from the picture's bottom */
    float extinction;        /* the share of green light that a cell of air scatters */
    lighting light;
    rgb sun, sky; /* the same light, as colors */
    solid_view solids;
    const prop *props;
    int64_t *prop_starts;  /* by strip of STRIP_COLUMNS, into prop_numbers */
    int32_t *prop_numbers; /* of the props that reach into each strip */
} viewer;

enum { STRIP_COLUMNS = 8, SAMPLES_A_ROW = 2 };

/* What one sample of the picture sees. */
typedef struct {
    float ahead;
    rgb color;    /* before the air has dimmed it */
    float mirror; /* the share of its light that is a reflection in water */
    float ripple; /* how much waves there steepen the reflected ray */
    bool is_solid;
} fragment;

/* The samples of one upright slice through the view, from the bottom up. */
typedef struct {
    double column; /* of the picture */
    double dx, dy; /* the slice is at (eye.x + dx * ahead, eye.y + dy * ahead) */
    float stretch; /* the length of (dx, dy) */
    float first;   /* the row of sample 0 */
    int32_t count;
    fragment *fragments;
    const fragment *land; /* the same, before solids and props were drawn */
    section solids;
    rgb air;             /* the sky at the horizon, which is also what endless haze looks like */
    const float *clouds; /* how much of the sky they hide, from the horizon up */
} slice;

static inline float row_of_sample(const slice *cut, int32_t sample)
{
    return cut->first + (float)sample / SAMPLES_A_ROW;
}

/* The row at which a height appears. */
static inline float row_of_height(const viewer *v, float ahead, float z)
{
    return v->horizon + v->focal * (z - (float)v->eye.z) / ahead;
}

/* How much the ray through a row rises for each cell ahead. */
static inline float rise_of_row(const viewer *v, float row)
{
    return (row - v->horizon) / v->focal;
}

/* eye_ground.c */
float *find_water_level(const scene *s);
float smooth_ground(const scene *s, double x, double y);
float bilinear(const scene *s, const float *plane, double x, double y);
fragment shade_ground(const viewer *v, const slice *cut, float ahead, float rise, bool is_water);
fragment shade_solid(const viewer *v, const slice *cut, const solid_hit *found, float rise);

/* eye_sky.c: look_at_sky sets `air` and `clouds`, which the others need. */
void look_at_sky(const viewer *v, slice *cut, const slice *before);
rgb sky_color(const viewer *v, const slice *cut, float rise);
rgb through_haze(const viewer *v, const slice *cut, rgb color, float ahead);

/* eye_props.c and eye_silhouettes.c: plant_props also casts their shadows on the scene. */
void plant_props(viewer *v);
void draw_props(const viewer *v, const slice *cut);

#endif
