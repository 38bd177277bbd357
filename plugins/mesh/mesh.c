#include "mesh/mesh.h"

#include <inttypes.h>
#include <orograph/math.h>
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
    part_list list = {oro_scratch(node, count, sizeof(oro_part)), 0, false};
    for (int32_t i = 0; i < count; i++) {
        list.is_divided |= parts[i].column > 0 || parts[i].row > 0 || parts[i].level > 0;
        if (list.count > 0 && continues(&list.items[list.count - 1], &parts[i]))
            list.items[list.count - 1].count += parts[i].count;
        else if (parts[i].count > 0)
            list.items[list.count++] = parts[i];
    }
    return list;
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

void find_bounds(const float *positions, int64_t count, float *least, float *most)
{
    float low[3], high[3];
    memcpy(low, positions, sizeof low);
    memcpy(high, positions, sizeof high);
    for (int64_t v = 1; v < count; v++)
        for (int32_t axis = 0; axis < 3; axis++) {
            low[axis] = oro_minf(low[axis], positions[3 * v + axis]);
            high[axis] = oro_maxf(high[axis], positions[3 * v + axis]);
        }
    memcpy(least, low, sizeof low);
    memcpy(most, high, sizeof high);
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

const char *part_name(oro_node *node, const oro_mesh *mesh, const oro_part *part, bool is_divided)
{
    const char *name = part->material < 0 ? DEFAULT_MATERIAL : mesh->materials[part->material].name;
    if (!is_divided)
        return name;
    return oro_format(node, "%s_x%" PRId32 "_y%" PRId32 "_lod%" PRId32, name, part->column,
                      part->row, part->level);
}

field_list list_number_fields(oro_node *node, const oro_mesh *mesh, bool in_capitals,
                              const char *reserved)
{
    field_list list = {oro_scratch(node, mesh->field_count, sizeof(oro_field)), 0};
    for (int32_t i = 0; i < mesh->field_count; i++) {
        oro_field field = mesh->fields[i];
        if (field.type == ORO_FIELD_TEXT)
            continue;
        char *word = plain_name(node, field.name);
        for (char *c = word; *c; c++) {
            if ((unsigned char)*c > 127)
                *c = '_';
            else if (in_capitals && *c >= 'a' && *c <= 'z')
                *c = (char)(*c - 'a' + 'A');
        }
        field.name = word;
        for (int32_t copy = i + 1; strstr(reserved, oro_format(node, " %s ", field.name)); copy++)
            field.name = oro_format(node, "%s_%" PRId32, word, copy);
        reserved = oro_format(node, "%s %s ", reserved, field.name);
        list.items[list.count++] = field;
    }
    return list;
}
