/* The perspective of an oblique view.
 *
 * Distance ignores height, as it does through a shift lens, so a column of the picture sees one
 * straight line across the map. `ahead` is always in cells past the map's center. */
#ifndef PREVIEW_CAMERA_H
#define PREVIEW_CAMERA_H

#include "preview.h"

/* A sample's lit color and the height of its surface, together, since a track needs them all. */
enum { TEXEL_Z = 3, TEXEL_PARTS };
typedef struct {
    _Alignas(16) float part[TEXEL_PARTS];
} texel;

typedef struct {
    const scene *s;
    texel *texels;
    const picture *into;
    double center_x, center_y; /* of the map, in cells */
    double ahead_x, ahead_y;   /* the direction of view */
    double sin_tilt, cos_tilt;
    double distance;            /* from the eye to the center */
    double per_distance;        /* what a cell ahead adds to that, as a share of it */
    double base;                /* the height of the floor */
    double scale, left, bottom; /* pixels a cell, and the picture's corner in projected cells */
    float haze;                 /* how fast distance pales colors */
    int is_at_sea;              /* 1 if the floor is an open sea, and there are no walls */
} camera;

/* The line across the map that one ray of a column sees. */
typedef struct {
    double x, y, dx, dy; /* it is at (x + dx * ahead, y + dy * ahead) */
    double enter, leave; /* values of `ahead`; it misses the map unless enter < leave */
    int through_x;       /* 1 if it enters by the west or east wall */
} track;

camera aim_camera(const scene *s, const picture *into);
track track_at(const camera *c, double column);

/* The row, counted up from the picture's bottom, at which a height appears. */
static inline float row_at(const camera *c, double ahead, double z)
{
    const double up = (ahead * c->sin_tilt + z * c->cos_tilt) / (1 + ahead * c->per_distance);
    return (float)((up - c->bottom) * c->scale);
}

/* Where a row sees the floor: very far ahead, if it is above the horizon. */
static inline double floor_ahead(const camera *c, double row)
{
    const double up = c->bottom + row / c->scale;
    const double below_horizon = c->sin_tilt * c->distance - up * c->cos_tilt;
    return (up - c->base * c->cos_tilt) * c->distance / oro_max(below_horizon, 1e-3);
}

#endif
