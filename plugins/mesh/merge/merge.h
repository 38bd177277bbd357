#ifndef MESH_MERGE_H
#define MESH_MERGE_H

#include "mesh/mesh.h"

#include <string.h>

/* The fields of one input, and where its entries go. */
typedef struct {
    const oro_field *fields;
    int32_t field_count;
    int64_t first, count;
    const oro_point *props; /* if the entries are loose points; else NULL */
} share;

typedef struct {
    oro_children with;
    int32_t count;
    const void **inputs;
    share *shares;
    int64_t total; /* vertices or points */
} merge;

static inline void copy_into(void *array, int64_t first, const void *items, int64_t count,
                             size_t size)
{
    if (items && count > 0)
        memcpy((char *)array + (size_t)first * size, items, (size_t)count * size);
}

/* Every field that any input has, over all entries. */
const oro_field *merge_fields(const merge *m, oro_node *node, int32_t *count);

const oro_mesh *merge_meshes(const merge *m, oro_node *node);

#endif
