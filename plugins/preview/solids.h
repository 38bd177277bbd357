/* Opaque meshes, such as bridges and roadways.
 *
 * In every view a column of the picture sees one upright plane. That cuts each triangle in a line,
 * which the column's samples then meet. Lengths are in the scene's cells. */
#ifndef PREVIEW_SOLIDS_H
#define PREVIEW_SOLIDS_H

#include "preview.h"
#include "rgb.h"

#include <orograph/kit/buckets.h>

struct solid_face {
    oro_point corners[3];
    rgb light[3]; /* that each corner gives off */
    bool is_floor;
};

/* A place that lies `ahead` and `right` of the origin, and `z` above it, is seen at
 *   column = middle + scale * right / w
 *   row = horizon + scale * (sin_tilt * ahead + cos_tilt * z) / w, counted from the bottom,
 * where w = near_w + w_ahead * ahead. */
typedef struct {
    oro_point origin;
    double ahead_x, ahead_y, sin_tilt, cos_tilt, near_w, w_ahead;
    double scale, middle, horizon;
} lens;

typedef struct {
    const scene *s;
    lens lens;
    buckets by_column;
} solid_view;

/* A place in a column's plane. */
typedef struct {
    double ahead, z;
} plane_point;

typedef struct {
    plane_point ends[2];
    rgb light[2];
    bool is_floor;
} cut_face;

/* What a column's plane cuts. The plane is at (x + dx * ahead, y + dy * ahead). */
typedef struct {
    double x, y, dx, dy;
    double enter, leave; /* values of `ahead` over the map */
    cut_face *faces;
    int64_t count;
} section;

/* A column's samples, from the bottom up. */
typedef struct {
    double first_row, per_row;
    int32_t count;
    const plane_point *land; /* what each sees without the solids; `ahead` never falls */
} sample_column;

typedef struct {
    bool is_hit;
    double depth, ahead;
    rgb light;
} solid_hit;

/* solids.c: the highest floor at a place, or -1. */
double floor_height(const scene *s, double x, double y);

/* sections.c */
solid_view view_solids(const scene *s, lens through, int32_t columns);
double row_through(const lens *l, plane_point at);

/* These give scratch memory. */
section cut_solids(const solid_view *v, double column);
const solid_hit *hit_solids(const solid_view *v, const section *cut, sample_column samples);

/* For reflections in water, which never show a floor: the first face that a rising ray meets. */
void drop_floors(section *cut);
solid_hit cast_on_solids(const section *cut, plane_point from, double rise);

/* solids_over.c: draws them on a finished map or oblique view. Their light must be developed. */
void develop_solids(const scene *s);
void draw_solids_over(const scene *s, lens through, const picture *onto);

#endif
