#include "mesh/merge/merge.h"

#include <inttypes.h>

static bool has_texture(const oro_mesh *mesh, int32_t material)
{
    for (int32_t i = 0; i < mesh->texture_count; i++)
        if (mesh->textures[i].material == material)
            return true;
    return false;
}

static bool look_alike(const oro_material *a, const oro_material *b)
{
    return strcmp(a->name, b->name) == 0 && a->color.r == b->color.r && a->color.g == b->color.g &&
           a->color.b == b->color.b && a->color.a == b->color.a && a->roughness == b->roughness &&
           a->metalness == b->metalness;
}

/* The index in `out` of one of an input's materials. It is added, with its textures, unless a plain
 * one of that name and look is there. `materials` and `textures` are those of `out`. */
static int32_t adopt_material(oro_mesh *out, oro_material *materials, oro_texture *textures,
                              const oro_mesh *in, int32_t wanted)
{
    for (int32_t i = 0; i < out->material_count && !has_texture(in, wanted); i++)
        if (look_alike(&materials[i], &in->materials[wanted]) && !has_texture(out, i))
            return i;
    for (int32_t i = 0; i < in->texture_count; i++)
        if (in->textures[i].material == wanted) {
            textures[out->texture_count] = in->textures[i];
            textures[out->texture_count++].material = out->material_count;
        }
    materials[out->material_count] = in->materials[wanted];
    return out->material_count++;
}

static void merge_triangles(const merge *m, oro_node *node, oro_mesh *out)
{
    int64_t triangle_count = 0, part_count = 0, material_count = 0, texture_count = 0;
    for (int32_t i = 0; i < m->count; i++) {
        const oro_mesh *in = m->inputs[i];
        triangle_count += in->triangle_count;
        part_count += in->part_count + 1;
        material_count += in->material_count;
        texture_count += in->texture_count;
    }
    uint32_t *indices = oro_alloc(node, 3 * triangle_count, sizeof *indices);
    oro_part *parts = oro_alloc(node, part_count, sizeof *parts);
    oro_material *materials = oro_alloc(node, material_count, sizeof *materials);
    oro_texture *textures = oro_alloc(node, texture_count, sizeof *textures);
    out->textures = textures;
    for (int32_t i = 0; i < m->count; i++) {
        const oro_mesh *in = m->inputs[i];
        const part_list own = list_parts(node, in);
        int32_t *adopted = oro_alloc(node, in->material_count, sizeof *adopted); /* index + 1 */
        for (int32_t p = 0; p < own.count; p++) {
            oro_part part = own.items[p];
            part.first += out->triangle_count;
            if (part.material >= 0 && !adopted[part.material])
                adopted[part.material] =
                    adopt_material(out, materials, textures, in, part.material) + 1;
            part.material = part.material >= 0 ? adopted[part.material] - 1 : -1;
            parts[out->part_count++] = part;
        }
        for (int64_t k = 0; k < 3 * in->triangle_count; k++)
            indices[3 * out->triangle_count + k] = in->indices[k] + (uint32_t)m->shares[i].first;
        out->triangle_count += in->triangle_count;
    }
    out->indices = indices;
    out->parts = parts;
    out->materials = materials;
}

static void move_positions(const oro_mesh *in, oro_point origin, float *positions)
{
    const double shift[3] = {in->origin.x - origin.x, in->origin.z - origin.z,
                             in->origin.y - origin.y};
    for (int64_t v = 0; v < in->vertex_count; v++)
        for (int32_t axis = 0; axis < 3; axis++)
            positions[3 * v + axis] = (float)(in->positions[3 * v + axis] + shift[axis]);
}

static void fill_normals(const oro_mesh *in, float *normals)
{
    copy_into(normals, 0, in->normals, 3 * in->vertex_count, sizeof *normals);
    if (in->normals || in->triangle_count == 0)
        return;
    for (int64_t v = 0; v < in->vertex_count; v++)
        normals[3 * v + 1] = 1;
    smooth_normals(in->positions, in->indices, in->triangle_count, normals);
}

/* What one input has, all get: normals from their faces, UVs of 0, and white, which
 * tints nothing. */
static void merge_vertices(const merge *m, oro_node *node, oro_mesh *out)
{
    float *positions = oro_alloc(node, 3 * m->total, sizeof *positions);
    float *normals = NULL, *uvs = NULL;
    oro_color *colors = NULL;
    for (int32_t i = m->count - 1; i >= 0; i--) {
        const oro_mesh *in = m->inputs[i];
        if (in->vertex_count > 0)
            out->origin = in->origin;
        if (in->normals && !normals)
            normals = oro_alloc(node, 3 * m->total, sizeof *normals);
        if (in->uvs && !uvs)
            uvs = oro_alloc(node, 2 * m->total, sizeof *uvs);
        if (in->colors && !colors)
            colors = oro_alloc(node, m->total, sizeof *colors);
    }
    for (int32_t i = 0; i < m->count; i++) {
        const oro_mesh *in = m->inputs[i];
        const int64_t first = m->shares[i].first;
        move_positions(in, out->origin, positions + 3 * first);
        if (normals)
            fill_normals(in, normals + 3 * first);
        if (uvs)
            copy_into(uvs, 2 * first, in->uvs, 2 * in->vertex_count, sizeof *uvs);
        for (int64_t v = 0; colors && v < in->vertex_count; v++)
            colors[first + v] = in->colors ? in->colors[v] : (oro_color){1, 1, 1, 1};
    }
    out->positions = positions;
    out->normals = normals;
    out->uvs = uvs;
    out->colors = colors;
}

const oro_mesh *merge_meshes(const merge *m, oro_node *node)
{
    if (m->total > UINT32_MAX)
        oro_fail(node,
                 "%" PRId64 " vertices are over the limit of 2^32 - 1 for a mesh; use max-error",
                 m->total);
    oro_mesh *out = oro_alloc(node, 1, sizeof *out);
    *out = (oro_mesh){.size = sizeof *out, .vertex_count = m->total};
    merge_vertices(m, node, out);
    merge_triangles(m, node, out);
    out->fields = merge_fields(m, node, &out->field_count);
    return out;
}
