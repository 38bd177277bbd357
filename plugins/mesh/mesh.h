/* What the nodes and formats for meshes share. */
#ifndef MESH_MESH_H
#define MESH_MESH_H

#include <orograph/plugin.h>

/* What formats call the material of a part that has none. */
#define DEFAULT_MATERIAL "ground"

extern const oro_node_type triangulate_node, merge_node;
extern const oro_codec obj_codec;

typedef struct {
    oro_part *items;
    int32_t count;
} part_list;

/* A mesh's parts in scratch memory, without empty ones, and with like neighbors joined. */
part_list list_parts(oro_node *node, const oro_mesh *mesh);

/* Sets the normal of each vertex of these triangles to their mean there, weighted by area. */
void smooth_normals(const float *positions, const uint32_t *indices, int64_t triangle_count,
                    float *normals);

/* Scales a vector to length 1. One without a length points up. */
void set_normal(float *normal, double x, double up, double y);

/* A name in scratch memory, with an underscore for each space or other sign. */
char *plain_name(oro_node *node, const char *name);

#endif
