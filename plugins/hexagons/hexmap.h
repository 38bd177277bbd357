/* The state of a hexridge node, and the steps that fill it in. Lengths within the map are in radii
 * of a hexagon; heights, attributes and outputs are in meters. */
#ifndef HEXAGONS_HEXMAP_H
#define HEXAGONS_HEXMAP_H

#include "hexagon.h"
#include <orograph/kit/array.h>

#include <orograph/math.h>
#include <stdbool.h>

enum { IN_TYPE_NOISE, IN_RIDGE_NOISE, IN_PLAIN_NOISE };
enum { OUT_HEIGHT, OUT_MESH, OUT_RIDGES, OUT_TYPES, OUT_TILES, OUT_GRID, OUT_CELLS };

/* Also the numbers of the four built-in types. */
enum { PROFILE_WATER, PROFILE_PLAIN, PROFILE_HILL, PROFILE_MOUNTAIN, PROFILES };

/* What each of the node's hashes decides. */
enum { DRAW_TYPE, DRAW_RIDGE, DRAW_PLAIN, DRAW_TREE, DRAW_JOINT };

enum { MOST_TYPES = 64, MOST_TILES_A_SIDE = 1024, NO_TILE = -1 };

/* A <type> element, or a type with all its gaps filled. */
typedef struct {
    const char *name, *letter;
    int32_t profile;
    float level;
    double share;
    oro_color color;
} tile_type;

/* A segment as seen from a tile's center. */
typedef struct {
    float x, y, dx, dy, per_length_squared;
} local_segment;

/* Some of a map's local segments. */
typedef struct {
    int32_t first, count;
} segment_range;

typedef struct {
    int32_t group;
    uint8_t type;
    uint8_t borders; /* a bit for each side with no neighbor of the same group */
    uint8_t links;   /* a bit for each side that a ridge crosses */
    /* All that can shape the ground somewhere on this tile. */
    segment_range near_borders, near_ridges;
} tile;

typedef struct {
    int32_t columns, rows, divisions;
    double radius;
    const char *map;
    oro_children type;
    float water_bottom, plain_level, hill_level, mountain_top, curvature, roughness, blend;
    oro_numbers variation, noise_range;
    double type_wavelength, ridge_wavelength, plain_wavelength;
    int32_t type_seed, ridge_seed, plain_seed;
    int32_t clip, clip_west, clip_north, clip_east, clip_south;

    uint64_t seed;
    tile_type types[MOST_TYPES];
    int32_t type_count;
    knot north_west, south_east; /* of the rectangle around all that is left after clipping */
    tile *tiles;                 /* row after row */
    ARRAY(local_segment) segments;
} hexmap;

static inline int32_t tile_count(const hexmap *m)
{
    return m->columns * m->rows;
}

static inline hexagon hexagon_at(const hexmap *m, int32_t index)
{
    return (hexagon){index % m->columns, index / m->columns};
}

static inline int32_t tile_at(const hexmap *m, hexagon h)
{
    const bool inside = h.column >= 0 && h.column < m->columns && h.row >= 0 && h.row < m->rows;
    return inside ? h.row * m->columns + h.column : NO_TILE;
}

static inline int32_t tile_beside(const hexmap *m, int32_t index, int32_t side)
{
    return tile_at(m, hexagon_beside(hexagon_at(m, index), side));
}

static inline const tile_type *type_of(const hexmap *m, int32_t index)
{
    return &m->types[m->tiles[index].type];
}

static inline bool has_ridges(const hexmap *m, int32_t index)
{
    const int32_t profile = type_of(m, index)->profile;
    return profile == PROFILE_MOUNTAIN || profile == PROFILE_WATER;
}

static inline bool has_side(uint8_t sides, int32_t side)
{
    return sides >> side & 1;
}

static inline oro_point in_meters(const hexmap *m, oro_point p)
{
    return (oro_point){p.x * m->radius, p.y * m->radius, 0};
}

/* A sample of one of the noise inputs, brought into -1..1. */
ORO_INLINE float input_noise(const hexmap *m, double sample)
{
    const double low = m->noise_range.values[0], high = m->noise_range.values[1];
    return (float)(2 * (oro_clamp(sample, low, high) - low) / (high - low) - 1);
}

/* types.c */

/* From prepare: merges the <type> elements with the built-in types. */
void define_types(hexmap *m, oro_node *node);

/* From prepare: checks `map` and takes the size from it. */
void measure_layout(hexmap *m, oro_node *node);

void assign_types(hexmap *m, oro_node *node);

/* groups.c */

void group_tiles(hexmap *m, oro_node *node);
void grow_ridges(hexmap *m, oro_node *node);

/* Where a ridge crosses a side. Both tiles get the same point. */
oro_point ridge_joint(const hexmap *m, int32_t index, int32_t side);

/* End 0 or 1 of the ridge of a tile that has no links. */
oro_point lone_ridge_end(const hexmap *m, int32_t index, int32_t end);

/* nearest.c */

void find_near_segments(hexmap *m, oro_node *node);

/* ground.c */

enum { SPOTS = 256 };

/* Places at which to find the ground. It is fastest where neighbors lie on the same tile. */
typedef struct {
    int32_t count;
    double x[SPOTS], y[SPOTS];
    int32_t tiles[SPOTS];                   /* the tile that each lies on, or NO_TILE */
    const float *ridge_input, *plain_input; /* those inputs at each, or NULL if unconnected */
} spots;

/* One past the last of the spots from `first` on that share its tile. */
int32_t run_end(const spots *at, int32_t first);

void ground_heights(const hexmap *m, const spots *at, float *heights);

/* Sets the z of points, in meters, that lie on the given tiles. */
void drape_on_ground(const hexmap *m, oro_node *node, oro_point *points, const int32_t *tiles,
                     int64_t count);

/* rasters.c */

void fill_rasters(const void *self, const oro_block *block);

/* mesh.c */

/* Fails if it would have too many triangles, which is known before any tile is. */
void check_mesh_size(const hexmap *m, oro_node *node);

const oro_mesh *make_mesh(const hexmap *m, oro_node *node);

/* features.c */

const oro_paths *trace_ridges(const hexmap *m, oro_node *node);
const oro_paths *trace_grid(const hexmap *m, oro_node *node);
const oro_points *list_tiles(const hexmap *m, oro_node *node);

/* In meters, on the ground. */
const oro_point *tile_centers(const hexmap *m, oro_node *node);

/* cells.c */

const oro_cells *make_cells(const hexmap *m, oro_node *node);

#endif
