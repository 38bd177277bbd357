/* A mesh's textures as a GLB holds them. */
#ifndef MESH_GLB_IMAGES_H
#define MESH_GLB_IMAGES_H

#include "mesh/mesh.h"

/* A PNG file of the part of a texture that the mesh uses. */
typedef struct {
    int32_t material;
    uint32_t use;
    const uint8_t *bytes;
    int64_t size;
} glb_image;

typedef struct {
    glb_image *items;
    int32_t count;
    const float *uvs, *normals, *tangents; /* to write in place of the mesh's; each may be NULL */
} glb_images;

/* The arrays are in scratch memory, and the files from oro_alloc. */
glb_images encode_images(oro_node *node, const oro_mesh *mesh, part_list parts);

/* The number of a material's image for one use, or -1. */
int32_t find_image(const glb_images *images, int32_t material, uint32_t use);

#endif
