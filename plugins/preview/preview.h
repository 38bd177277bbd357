/* The preview's attributes, and the scene that its stages hand on to one another. */
#ifndef PREVIEW_PREVIEW_H
#define PREVIEW_PREVIEW_H

#include "stroke.h"
#include <math.h>
#include <orograph/kit/palette.h>
#include <orograph/math.h>
#include <stdbool.h>

enum { IN_GROUND, IN_WEIGHTS, IN_COLORS, IN_WATER, IN_PATHS, IN_POINTS, IN_BRIDGES, IN_ROADWAY };
enum { WIDEST_USUAL_DOT = 6 }; /* hairlines */
enum { VIEW_MAP, VIEW_OBLIQUE, VIEW_EYE };

typedef struct {
    int32_t in;
    oro_color color;
    float width;
    const char *kind;
} overlay;

typedef struct {
    const char *file;
    int32_t view, width, height, palette, sea, scale_bar, grid;
    double sea_level, grid_step;
    float exaggeration, sun, sun_height, shadows, occlusion, grain, bedding;
    float heading, tilt, zoom;
    oro_numbers focus, eye;
    double eye_height, range, visibility;
    float pitch, field_of_view;
    oro_color background;
    oro_children overlay;
} preview;

typedef struct solid_face solid_face;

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
    float *surface;    /* the water's level, or the ground's where that is higher */
    float *wet;        /* how much of a sample is water, in 0..1 */
    float *sun, *sky;  /* how much of each a sample sees, in 0..1 */
    picture color;     /* first the ground's own, then as it is lit */
    solid_face *faces; /* of the solid meshes */
    int64_t face_count;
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

/* A place between four samples. */
typedef struct {
    int32_t index, stride;
    float east, south;
} spot;

static inline spot spot_near(const scene *s, double x, double y)
{
    const double east = oro_clamp(x, 0, s->width - 1.001),
                 south = oro_clamp(y, 0, s->height - 1.001);
    const int32_t column = (int32_t)east, row = (int32_t)south;
    return (spot){row * s->width + column, s->width, (float)(east - column), (float)(south - row)};
}

static inline float sample(const float *plane, spot at)
{
    const int32_t above = at.index, below = above + at.stride;
    const float north = plane[above] + (plane[above + 1] - plane[above]) * at.east;
    const float south = plane[below] + (plane[below + 1] - plane[below]) * at.east;
    return north + (south - north) * at.south;
}

typedef struct {
    float east, south, up; /* toward the sun */
    float sun[3], sky[3];  /* on level, open ground they sum to 1 */
    float per_depth;       /* makes 1 of the depth at which the sea looks deep */
} lighting;

/* shade.c */
lighting choose_lighting(const scene *s);
void develop(int32_t count, float *restrict r, float *restrict g, float *restrict b);

/* A mesh seen from above: how much of each sample it covers, and the sum of cover times height. */
typedef struct {
    float *cover, *level;
} sheet;

/* meshes.c. What is not water is solid. */
int32_t part_count(const oro_mesh *mesh);
oro_part part_at(const oro_mesh *mesh, int32_t index);
bool is_water_part(const oro_mesh *mesh, oro_part part, overlay item);
void corners_of(const scene *s, const oro_mesh *mesh, int64_t triangle, oro_point corners[3]);
void add_triangle(const scene *s, sheet *onto, const oro_point corners[3]);

/* The stages, in order. */
void flood(scene *s);
void light(scene *s);
void raise_solids(scene *s);
void cover_ground(scene *s);
void shade(const scene *s);
void draw_overlays(const scene *s);
/* Returns the cells that a pixel spans at the middle of the map. */
double draw_oblique(const scene *s, const picture *into);
void draw_from_eye(const scene *s, const picture *into);
void draw_graticule(const scene *s, const picture *onto);
void draw_scale_bar(oro_node *node, const picture *onto, double meters_a_pixel);

/* overlay.c: marks one path on a plane of the scene, no thinner than `thinnest` cells. */
void stroke_path(const scene *s, float *plane, const oro_paths *paths, int64_t path,
                 double thinnest, double widest);

/* The cells of the scene that a hairline spans. */
static inline double hairline(const scene *s)
{
    if (s->look->view == VIEW_EYE)
        return 0.5;
    return oro_max(oro_max(s->width, s->height) / 1200, 1);
}

#endif
