#include "mesh_builder.h"

const oro_material water_material = {"water", {0.16f, 0.42f, 0.58f, 0.75f}, 0.1f, 0};

oro_point mesh_rounded(const mesh_builder *builder, oro_point at)
{
    const oro_grid *grid = &builder->node->grid;
    return (oro_point){grid->origin_x + (float)(at.x - grid->origin_x),
                       grid->origin_y + (float)(at.y - grid->origin_y), at.z};
}

uint32_t mesh_vertex(mesh_builder *builder, oro_point at, oro_point normal, double u, double v)
{
    oro_node *node = builder->node;
    const int64_t number = builder->uvs.count / 2;
    if (number == UINT32_MAX)
        oro_fail(node, "the mesh would have 2^32 vertices or more; use a coarser grid");
    const double position[] = {at.x - node->grid.origin_x, at.z, at.y - node->grid.origin_y};
    const double facing[] = {normal.x, normal.z, normal.y};
    for (int axis = 0; axis < 3; axis++) {
        ARRAY_PUSH(node, &builder->positions, (float)position[axis]);
        ARRAY_PUSH(node, &builder->normals, (float)facing[axis]);
    }
    ARRAY_PUSH(node, &builder->uvs, (float)u);
    ARRAY_PUSH(node, &builder->uvs, (float)v);
    return (uint32_t)number;
}

void mesh_triangle(mesh_builder *builder, uint32_t a, uint32_t b, uint32_t c)
{
    const uint32_t corners[] = {a, b, c};
    for (int k = 0; k < 3; k++)
        ARRAY_PUSH(builder->node, &builder->indices, corners[k]);
}

const oro_mesh *mesh_finish(mesh_builder *builder)
{
    oro_node *node = builder->node;
    const int64_t triangles = builder->indices.count / 3;
    oro_part *part = oro_alloc(node, 1, sizeof *part);
    part->count = triangles;
    oro_mesh *mesh = oro_alloc(node, 1, sizeof *mesh);
    *mesh = (oro_mesh){.size = sizeof *mesh,
                       .origin = {node->grid.origin_x, node->grid.origin_y, 0},
                       .vertex_count = builder->uvs.count / 2,
                       .triangle_count = triangles,
                       .positions = ARRAY_RESERVE(node, &builder->positions, 1),
                       .indices = ARRAY_RESERVE(node, &builder->indices, 1),
                       .normals = ARRAY_RESERVE(node, &builder->normals, 1),
                       .uvs = ARRAY_RESERVE(node, &builder->uvs, 1),
                       .material_count = 1,
                       .part_count = triangles > 0,
                       .materials = builder->material,
                       .parts = part};
    return mesh;
}
