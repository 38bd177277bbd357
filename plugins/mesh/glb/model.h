/* A mesh as a GLB file lays it out. The buffer holds one view for each attribute, which the parts
 * share, then each part's indices, then the images. */
#ifndef MESH_GLB_MODEL_H
#define MESH_GLB_MODEL_H

#include "mesh/glb/images.h"
#include <orograph/math.h>

typedef struct {
    oro_field field; /* under its name in the file */
    bool is_srgb;
} attribute;

typedef struct {
    oro_part part;
    const uint32_t *indices;
    uint32_t lowest;      /* vertex, from which its indices count */
    int64_t vertex_count; /* from that one to the highest */
    int32_t index_size;
    float least[3], most[3];
} primitive;

typedef struct {
    const oro_mesh *mesh;
    attribute *attributes;
    primitive *primitives;
    int32_t attribute_count, primitive_count;
    glb_images images;
    bool is_divided;
    bool has_default_material; /* it follows the mesh's own */
} model;

static inline int64_t padded(int64_t bytes)
{
    return (bytes + 3) / 4 * 4;
}

static inline int64_t attribute_bytes(const model *m, int32_t index)
{
    return m->mesh->vertex_count * m->attributes[index].field.components * 4;
}

static inline int64_t index_bytes(const primitive *p)
{
    return padded(3 * p->part.count * p->index_size);
}

static inline float linear_from_srgb(float value)
{
    const float v = oro_clampf(value, 0, 1);
    return v <= 0.04045f ? v / 12.92f
           : v == 1      ? 1
                         : oro_minf(oro_powf((v + 0.055f) / 1.055f, 2.4f), 1);
}

/* The text of the JSON chunk, in scratch memory. Sets the length of the buffer. */
oro_bytes describe_model(oro_node *node, const model *m, int64_t *buffer_length);

#endif
