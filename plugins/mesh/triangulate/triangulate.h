/* The stages of triangulate: choose triangles, regular or adaptive, then dress their vertices. */
#ifndef MESH_TRIANGULATE_H
#define MESH_TRIANGULATE_H

#include "mesh/mesh.h"

enum { IN_HEIGHTS, IN_COLORS, IN_WEIGHTS, IN_TEXTURE, IN_NORMAL_MAP };
enum { HIGHEST_SUM, HIGHEST_VERTEX, FIXED, FLIPPED, ALTERNATE };

/* The samples from one corner to the other, both included. */
typedef struct {
    int32_t west, north, east, south;
} region;

/* The map to be meshed. */
typedef struct {
    oro_grid grid;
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

/* Two triangles a cell, split by one of the diagonal rules. */
network regular_network(oro_node *node, const terrain *map, int32_t diagonal);

/* Few triangles that stay within max_errors[level] meters of every sample. */
network adaptive_network(oro_node *node, const terrain *map, const double *max_errors);

/* Gives the vertices their positions, normals, UVs, colors and weights. */
oro_mesh *dress_network(oro_node *node, const terrain *map, const network *net);

/* From prepare: chooses the textures' grid, and returns their bytes. */
uint64_t plan_textures(oro_node *node);

/* Gives all parts of the mesh one material, if there is a texture or a normal map for it. */
void add_textures(oro_node *node, const network *net, oro_mesh *mesh);

#endif
