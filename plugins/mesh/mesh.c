#include "mesh/mesh.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

static bool continues(const oro_part *part, const oro_part *next)
{
    return part->first + part->count == next->first && part->material == next->material &&
           part->column == next->column && part->row == next->row && part->level == next->level;
}

part_list list_parts(oro_node *node, const oro_mesh *mesh)
{
    const oro_part whole = {.count = mesh->triangle_count, .material = -1};
    const oro_part *parts = mesh->part_count ? mesh->parts : &whole;
    const int32_t count = mesh->part_count ? mesh->part_count : 1;
    part_list list = {oro_scratch(node, count, sizeof(oro_part)), 0};
    for (int32_t i = 0; i < count; i++) {
        if (list.count > 0 && continues(&list.items[list.count - 1], &parts[i]))
            list.items[list.count - 1].count += parts[i].count;
        else if (parts[i].count > 0)
            list.items[list.count++] = parts[i];
    }
    return list;
}

void set_normal(float *normal, double x, double up, double y)
{
    const double length = sqrt(x * x + up * up + y * y);
    const bool usable = length > 1e-150 && length < 1e150;
    const double scale = usable ? 1 / length : 0;
    normal[0] = usable ? (float)(x * scale) : 0;
    normal[1] = usable ? (float)(up * scale) : 1;
    normal[2] = usable ? (float)(y * scale) : 0;
}

void smooth_normals(const float *positions, const uint32_t *indices, int64_t triangle_count,
                    float *normals)
{
    for (int64_t i = 0; i < 3 * triangle_count; i++)
        memset(normals + 3 * (int64_t)indices[i], 0, 3 * sizeof *normals);
    for (const uint32_t *corners = indices; corners < indices + 3 * triangle_count; corners += 3) {
        const float *a = positions + 3 * (int64_t)corners[0];
        const float *b = positions + 3 * (int64_t)corners[1];
        const float *c = positions + 3 * (int64_t)corners[2];
        for (int32_t axis = 0; axis < 3; axis++) {
            const int32_t u = (axis + 1) % 3, v = (axis + 2) % 3;
            const float area = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
            for (int32_t k = 0; k < 3; k++)
                normals[3 * (int64_t)corners[k] + axis] += area;
        }
    }
    for (int64_t i = 0; i < 3 * triangle_count; i++) {
        float *normal = normals + 3 * (int64_t)indices[i];
        set_normal(normal, normal[0], normal[1], normal[2]);
    }
}

char *plain_name(oro_node *node, const char *name)
{
    const size_t length = strlen(name);
    char *plain = oro_scratch(node, (int64_t)length + 2, 1);
    strcpy(plain, length ? name : "_");
    for (unsigned char *c = (unsigned char *)plain; *c; c++) {
        const bool letter = (*c | 32) >= 'a' && (*c | 32) <= 'z';
        if (!letter && (*c < '0' || *c > '9') && *c < 128)
            *c = '_';
    }
    return plain;
}
