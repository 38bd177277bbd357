#include "mesh_builder.h"

#include <stdbool.h>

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

static bool is_centered_in(const mesh_builder *builder, const uint32_t *corners, oro_box area)
{
    double x = builder->node->grid.origin_x, y = builder->node->grid.origin_y;
    for (int k = 0; k < 3; k++) {
        x += builder->positions.items[3 * (size_t)corners[k]] / 3.0;
        y += builder->positions.items[3 * (size_t)corners[k] + 2] / 3.0;
    }
    return x >= area.west && x < area.east && y >= area.north && y < area.south;
}

void mesh_keep_within(mesh_builder *builder, oro_box area)
{
    const int64_t vertex_count = builder->uvs.count / 2;
    uint32_t *indices = builder->indices.items;
    uint32_t *numbers = oro_alloc(builder->node, vertex_count, sizeof *numbers);
    int64_t kept = 0;
    for (int64_t i = 0; i < builder->indices.count; i += 3)
        if (is_centered_in(builder, indices + i, area))
            for (int k = 0; k < 3; k++)
                numbers[indices[kept++] = indices[i + k]] = 1;
    builder->indices.count = kept;

    kept = 0;
    for (int64_t i = 0; i < vertex_count; i++) {
        if (!numbers[i])
            continue;
        memmove(builder->positions.items + 3 * kept, builder->positions.items + 3 * i,
                3 * sizeof(float));
        memmove(builder->normals.items + 3 * kept, builder->normals.items + 3 * i,
                3 * sizeof(float));
        memmove(builder->uvs.items + 2 * kept, builder->uvs.items + 2 * i, 2 * sizeof(float));
        numbers[i] = (uint32_t)kept++;
    }
    builder->positions.count = builder->normals.count = 3 * kept;
    builder->uvs.count = 2 * kept;
    for (int64_t i = 0; i < builder->indices.count; i++)
        indices[i] = numbers[indices[i]];
    oro_release(builder->node, numbers);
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
