/* The preview's attributes, and the scene that its stages hand on to one another. */
#ifndef PREVIEW_PREVIEW_H
#define PREVIEW_PREVIEW_H

#include "stroke.h"
#include <math.h>
#include <orograph/kit/palette.h>
#include <orograph/math.h>

enum { IN_GROUND, IN_WEIGHTS, IN_COLORS, IN_WATER, IN_PATHS, IN_POINTS };
enum { VIEW_MAP, VIEW_OBLIQUE };

typedef struct {
    int32_t in;
    oro_color color;
    float width;
} overlay;

typedef struct {
    const char *file;
    int32_t view, width, height, palette, sea, scale_bar;
    double sea_level;
    float exaggeration, sun, sun_height, shadows, occlusion, grain;
    float heading, tilt, zoom;
    oro_numbers focus;
    oro_color background;
    oro_children overlay;
} preview;

/* The terrain on a grid that follows the picture's size. Lengths and heights are in its cells, and
 * heights start at 0, so that no stage meets a number that a float cannot hold. Each array is a
 * plane of width * height samples. */
typedef struct {
    oro_node *node;
    const preview *look;
    oro_grid grid;
    int32_t width, height;
    double lowest;        /* the height in meters that is 0 here */
    double cells_a_meter; /* of height, with the exaggeration */
    float top;            /* the highest ground */
    float sea;            /* its level, or -1 if there is none */
    float *ground;
    float *surface;   /* the water's level, or the ground's where that is higher */
    float *wet;       /* how much of a sample is water, in 0..1 */
    float *sun, *sky; /* how much of each a sample sees, in 0..1 */
    picture color;    /* first the ground's own, then as it is lit */
} scene;

typedef struct {
    float low, high;
} height_range;

/* scene.c */
typedef void row_job(const scene *s, void *context, int32_t y);
typedef void tile_job(const scene *s, const void *context, oro_rect rect, const oro_view *input);
float *new_plane(const scene *s);
void for_each_row(const scene *s, row_job *job, void *context);
void for_each_tile(const scene *s, int32_t input, tile_job *job, const void *context);
void slope_row(const scene *s, const float *heights, int32_t y, float *east, float *south);
void read_ground(scene *s);
height_range edge_range(const scene *s);
int64_t overlay_count(const scene *s);
overlay overlay_at(const scene *s, int64_t index);

static inline float *row_of(const scene *s, float *plane, int64_t y)
{
    return plane + y * s->width;
}

static inline float *scratch_row(const scene *s)
{
    return oro_scratch(s->node, s->width, sizeof(float));
}

/* A place in the world, in the scene's cells. */
static inline oro_point in_cells(const scene *s, oro_point p)
{
    const double far = 1e15;
    return (oro_point){oro_clamp((p.x - s->grid.origin_x) / s->grid.spacing, -far, far),
                       oro_clamp((p.y - s->grid.origin_y) / s->grid.spacing, -far, far),
                       oro_clamp((p.z - s->lowest) * s->cells_a_meter, -far, far)};
}

/* The stages, in order. */
void flood(scene *s);
void light(scene *s);
void cover_ground(scene *s);
void shade(const scene *s);
void draw_overlays(const scene *s);
/* Returns the cells that a pixel spans at the middle of the map. */
double draw_oblique(const scene *s, const picture *into);
void draw_scale_bar(oro_node *node, const picture *onto, double meters_a_pixel);

/* overlay.c: marks one path on a plane of the scene, no thinner than `thinnest` cells. */
void stroke_path(const scene *s, float *plane, const oro_paths *paths, int64_t path,
                 double thinnest, double widest);

/* The cells of the scene that a hairline spans. */
static inline double hairline(const scene *s)
{
    return oro_max(oro_max(s->width, s->height) / 1200, 1);
}

#endif
