/* The stages of triangulate: choose triangles, regular or adaptive, then dress their vertices. */
#ifndef MESH_TRIANGULATE_H
#define MESH_TRIANGULATE_H

#include "mesh/mesh.h"

enum { IN_HEIGHTS, IN_COLORS, IN_WEIGHTS, IN_TEXTURE, IN_NORMAL_MAP, IN_OCCLUSION, IN_ROUGHNESS };
enum { HIGHEST_SUM, HIGHEST_VERTEX, FIXED, FLIPPED, ALTERNATE };

/* The samples from one corner to the other, both included. */
typedef struct {
    int32_t west, north, east, south;
} region;

enum { NORTH, SOUTH, WEST, EAST, SIDES };

/* Samples of the world's lattice that lie so far apart are vertices of any rim that passes them. */
enum { RIM_ANCHORS = 16 };

/* Up to this level a rim is that of level 0. From it on, a skirt hangs from the rim. */
enum { LAST_EXACT_LEVEL = 3 };

/* A side of a window, from its north or west end. Its vertices follow from its own samples alone,
 * so the window across it finds the same. */
typedef struct {
    bool is_open; /* there is ground across it; nothing else is set otherwise */
    int32_t step; /* its samples for each of the window's */
    const float *heights;
    uint8_t *kept; /* whether each is a vertex */
} rim;

/* The window to be meshed, which may be all of a map. */
typedef struct {
    oro_rect window; /* on the node's grid */
    oro_grid grid;   /* of just the window */
    rim rims[SIDES];
    oro_view heights;   /* with a halo of one sample */
    int32_t tile_cells; /* along each side of a full tile */
    int32_t columns, rows, levels;
} terrain;

/* Triangles over a terrain. Vertices are samples, numbered row by row. */
typedef struct {
    int64_t vertex_count, triangle_count;
    uint32_t *samples;   /* row * width + column of each vertex; NULL if every sample is one */
    int64_t *row_starts; /* with `samples`: the first vertex of each row, then the count */
    uint32_t *indices;
    oro_part *parts; /* level by level, then row by row of tiles */
} network;

static inline region tile_region(const terrain *map, int32_t column, int32_t row)
{
    const int32_t west = column * map->tile_cells, north = row * map->tile_cells;
    return (region){west, north,
                    column + 1 < map->columns ? west + map->tile_cells
                                              : (int32_t)map->grid.width - 1,
                    row + 1 < map->rows ? north + map->tile_cells : (int32_t)map->grid.height - 1};
}

/* A bit for each open side that a sample lies on. */
static inline uint32_t rims_at(const terrain *map, int64_t x, int64_t y)
{
    const bool is_on[SIDES] = {y == 0, y == map->grid.height - 1, x == 0, x == map->grid.width - 1};
    uint32_t sides = 0;
    for (int32_t side = 0; side < SIDES; side++)
        sides |= (uint32_t)(is_on[side] && map->rims[side].is_open) << side;
    return sides;
}

static inline bool has_rims(const terrain *map)
{
    return rims_at(map, 0, 0) || rims_at(map, map->grid.width - 1, map->grid.height - 1);
}

/* Sets the rims of a terrain. Without a max_error all their samples are vertices. */
void find_rims(oro_node *node, terrain *map, double max_error);

/* Joins a coarse level's mesh to its rims, and hangs skirts from them. */
void hem_mesh(oro_node *node, const terrain *map, const network *net, double max_error,
              oro_mesh *mesh);

/* Two triangles a cell, split by one of the diagonal rules. */
network regular_network(oro_node *node, const terrain *map, int32_t diagonal);

/* Few triangles that stay within max_errors[level] meters of every sample. */
network adaptive_network(oro_node *node, const terrain *map, const double *max_errors);

/* Gives the vertices their positions, normals, UVs, colors and weights. */
oro_mesh *dress_network(oro_node *node, const terrain *map, const network *net);

/* From prepare: chooses the textures' grid, and returns their bytes. */
uint64_t plan_textures(oro_node *node);

/* Gives all parts of the mesh one material, if there is a texture or a normal map for it. */
void add_textures(oro_node *node, oro_rect window, const network *net, oro_mesh *mesh);

#endif
