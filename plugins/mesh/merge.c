/* Joins meshes, paths or points into one. */
#include "common/places.h"
#include "mesh/mesh.h"
#include <orograph/kit/field.h>
#include <orograph/kit/reach.h>

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

enum { LETTERED_INPUTS = 4, MERGEABLE = ORO_MESH | ORO_PATHS | ORO_POINTS };

/* The fields of one input, and where its entries go. */
typedef struct {
    const oro_field *fields;
    int32_t field_count;
    int64_t first, count;
    const oro_point *props; /* if the entries are loose points; else NULL */
} share;

typedef struct {
    int32_t from;
} further_input;

typedef struct {
    oro_children with;
    int32_t count;
    const void **inputs;
    share *shares;
    int64_t total; /* vertices or points */
} merge;

static const oro_attr with_attrs[] = {
    ORO_CHILD_INPUT(further_input, from, MERGEABLE, .doc = "More of the same type."),
};

static const oro_attr attrs[] = {
    ORO_INPUT("a", MERGEABLE, .flags = ORO_OPTIONAL, .doc = "A mesh, paths or points."),
    ORO_INPUT("b", MERGEABLE, .flags = ORO_OPTIONAL, .doc = "More of the same type."),
    ORO_INPUT("c", MERGEABLE, .flags = ORO_OPTIONAL, .doc = "More of the same type."),
    ORO_INPUT("d", MERGEABLE, .flags = ORO_OPTIONAL, .doc = "More of the same type."),
    ORO_OUTPUT("merged", MERGEABLE,
               .doc = "All of them, in order. An attribute that an input lacks is 0 or empty, but "
                      "a \"size\" or an \"age\" is 1, and a point's \"id\" comes from its place."),
    ORO_CHILDREN(merge, with, further_input, with_attrs, .doc = "A further input."),
};

static const char *input_name(oro_node *node, int32_t port)
{
    return port < LETTERED_INPUTS ? oro_format(node, "\"%s\"", attrs[port].name)
                                  : oro_format(node, "<with> %d", port - LETTERED_INPUTS + 1);
}

static const char *type_name(uint32_t type)
{
    return type == ORO_MESH ? "a mesh" : type == ORO_PATHS ? "paths" : "points";
}

static bool same_count(int32_t a, int32_t b)
{
    return a == b || (a <= 1 && b <= 1);
}

/* The result comes by area if any input does. Other points and paths then go along whole, since
 * their sizes are not known, while of other meshes the host gives what lies in the area. */
static void choose_extent(oro_node *node)
{
    oro_port *out = node->out[0];
    bool is_by_area = false, is_fixed = true;
    for (int32_t i = 0; i < node->in_count; i++) {
        is_by_area |= comes_by_area(node->in[i]);
        is_fixed &= !node->in[i]->type || node->in[i]->extent == ORO_EXTENT_FIXED;
        out->largest = oro_max(out->largest, node->in[i]->largest);
        pass_on(node->in[i]);
    }
    for (int32_t i = 0; is_by_area && out->type == ORO_MESH && i < node->in_count; i++)
        node->in[i]->reach = 0;
    out->extent = is_by_area ? ORO_EXTENT_AREA : is_fixed ? ORO_EXTENT_FIXED : ORO_EXTENT_GRID;
}

static void prepare(void *self, oro_node *node)
{
    (void)self;
    node->memory_advice = "merge less";
    int32_t first = 0;
    while (first < node->in_count && !node->in[first]->type)
        first++;
    if (first == node->in_count)
        oro_fail(node, "it has nothing to merge; give it \"a\" and \"b\", or <with from=\"ID\"/>");
    const oro_port *a = node->in[first];
    oro_port *out = node->out[0];
    out->type = a->type;
    for (int32_t i = first + 1; i < node->in_count; i++) {
        const oro_port *in = node->in[i];
        if (!in->type)
            continue;
        if (in->type != a->type)
            oro_fail(node, "%s gives %s, but %s gives %s; merge things of one type",
                     input_name(node, first), type_name(a->type), input_name(node, i),
                     type_name(in->type));
        if (!same_count(in->tile_columns, a->tile_columns) ||
            !same_count(in->tile_rows, a->tile_rows) || !same_count(in->levels, a->levels))
            oro_fail(node,
                     "%s and %s differ in their tiles or levels of detail; write each to "
                     "files of its own",
                     input_name(node, first), input_name(node, i));
        if (!out->georef)
            out->georef = in->georef;
    }
    out->tile_columns = a->tile_columns;
    out->tile_rows = a->tile_rows;
    out->levels = a->levels;
    choose_extent(node);
}

static void copy_into(void *array, int64_t first, const void *items, int64_t count, size_t size)
{
    if (items && count > 0)
        memcpy((char *)array + (size_t)first * size, items, (size_t)count * size);
}

static oro_field *find_field(oro_field *fields, int32_t count, const char *name)
{
    for (int32_t i = 0; i < count; i++)
        if (strcmp(fields[i].name, name) == 0)
            return &fields[i];
    return NULL;
}

/* Lists each name once, without values. Returns how many there are. */
static int32_t unite_fields(const merge *m, oro_node *node, oro_field *united)
{
    int32_t count = 0;
    for (const share *s = m->shares; s < m->shares + m->count; s++) {
        for (int32_t f = 0; f < s->field_count; f++) {
            const oro_field *field = &s->fields[f];
            oro_field *known = find_field(united, count, field->name);
            if (!known)
                united[count++] = *field;
            else if (known->components != field->components ||
                     (known->type == ORO_FIELD_TEXT) != (field->type == ORO_FIELD_TEXT))
                oro_fail(
                    node,
                    "the inputs hold different kinds of value under \"%s\"; rename one of them",
                    field->name);
            else if (known->type != field->type)
                known->type = ORO_FIELD_DOUBLE;
        }
    }
    return count;
}

static void copy_field(const oro_field *into, void *values, const share *s)
{
    const oro_field *from = NULL;
    for (int32_t f = 0; f < s->field_count; f++)
        if (strcmp(s->fields[f].name, into->name) == 0)
            from = &s->fields[f];
    const double absent = strcmp(into->name, "size") == 0 || strcmp(into->name, "age") == 0;
    const bool needs_ids =
        !from && s->props && strcmp(into->name, "id") == 0 && into->components == 1;
    const int64_t first = s->first * into->components;
    for (int64_t i = 0; i < s->count * into->components; i++) {
        if (into->type == ORO_FIELD_TEXT)
            ((const char **)values)[first + i] = from ? field_text(from, i) : "";
        else if (into->type == ORO_FIELD_FLOAT)
            ((float *)values)[first + i] = (float)(from ? field_number(from, i) : absent);
        else if (needs_ids)
            ((double *)values)[first + i] = place_id(0, s->props[i].x, s->props[i].y);
        else
            ((double *)values)[first + i] = from ? field_number(from, i) : absent;
    }
}

static const oro_field *merge_fields(const merge *m, oro_node *node, int32_t *count)
{
    int64_t most = 0;
    for (int32_t i = 0; i < m->count; i++)
        most += m->shares[i].field_count;
    oro_field *fields = oro_alloc(node, most, sizeof *fields);
    *count = unite_fields(m, node, fields);
    for (oro_field *field = fields; field < fields + *count; field++) {
        const size_t size = field->type == ORO_FIELD_FLOAT ? sizeof(float) : sizeof(double);
        void *values = oro_alloc(node, m->total * field->components, size);
        for (int32_t i = 0; i < m->count; i++)
            copy_field(field, values, &m->shares[i]);
        field->values = values;
    }
    return fields;
}

static const oro_points *merge_points(const merge *m, oro_node *node)
{
    oro_point *places = oro_alloc(node, m->total, sizeof *places);
    for (int32_t i = 0; i < m->count; i++) {
        const oro_points *in = m->inputs[i];
        copy_into(places, m->shares[i].first, in->points, in->count, sizeof *places);
    }
    oro_points *out = oro_alloc(node, 1, sizeof *out);
    *out = (oro_points){.size = sizeof *out, .count = m->total, .points = places};
    out->fields = merge_fields(m, node, &out->field_count);
    return out;
}

static const oro_paths *merge_paths(const merge *m, oro_node *node)
{
    int64_t count = 0;
    for (int32_t i = 0; i < m->count; i++)
        count += ((const oro_paths *)m->inputs[i])->count;
    int64_t *starts = oro_alloc(node, count + 1, sizeof *starts);
    uint32_t *flags = oro_alloc(node, count, sizeof *flags);
    oro_point *places = oro_alloc(node, m->total, sizeof *places);
    double *widths = oro_alloc(node, m->total, sizeof *widths);

    oro_paths *out = oro_alloc(node, 1, sizeof *out);
    *out = (oro_paths){
        .size = sizeof *out, .starts = starts, .points = places, .widths = widths, .flags = flags};
    for (int32_t i = 0; i < m->count; i++) {
        const oro_paths *in = m->inputs[i];
        const share *s = &m->shares[i];
        copy_into(places, s->first, in->points, s->count, sizeof *places);
        copy_into(widths, s->first, in->widths, s->count, sizeof *widths);
        copy_into(flags, out->count, in->flags, in->count, sizeof *flags);
        for (int64_t p = 0; p < in->count; p++)
            starts[++out->count] = s->first + in->starts[p + 1];
    }
    out->fields = merge_fields(m, node, &out->field_count);
    return out;
}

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

static const oro_mesh *merge_meshes(const merge *m, oro_node *node)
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

static share share_of(const oro_port *port, int64_t first)
{
    if (port->type == ORO_MESH) {
        const oro_mesh *mesh = port->geometry;
        return (share){mesh->fields, mesh->field_count, first, mesh->vertex_count, NULL};
    }
    if (port->type == ORO_PATHS) {
        const oro_paths *paths = port->geometry;
        return (share){paths->fields, paths->field_count, first,
                       paths->count ? paths->starts[paths->count] : 0, NULL};
    }
    const oro_points *points = port->geometry;
    return (share){points->fields, points->field_count, first, points->count, points->points};
}

static void build(void *self, oro_node *node)
{
    merge *m = self;
    m->inputs = oro_scratch(node, node->in_count, sizeof *m->inputs);
    m->shares = oro_scratch(node, node->in_count, sizeof *m->shares);
    for (int32_t i = 0; i < node->in_count; i++) {
        if (!node->in[i]->type)
            continue;
        m->inputs[m->count] = node->in[i]->geometry;
        m->shares[m->count] = share_of(node->in[i], m->total);
        m->total += m->shares[m->count++].count;
    }
    oro_port *out = node->out[0];
    if (out->type == ORO_MESH)
        out->geometry = merge_meshes(m, node);
    else if (out->type == ORO_PATHS)
        out->geometry = merge_paths(m, node);
    else
        out->geometry = merge_points(m, node);
}

const oro_node_type merge_node = ORO_NODE(
    merge, attrs, .name = "merge", .flags = ORO_LOCAL, .prepare = prepare, .build = build,
    .doc = "Joins meshes, paths or points into one. Meshes keep their materials, so that ground "
           "and water can share a file.",
    .example = "<perlin id=\"hills\"/>\n"
               "<lakes id=\"lakes\" in=\"hills\"/>\n"
               "<triangulate id=\"ground\" in=\"lakes\" max-error=\"4\"/>\n"
               "<merge id=\"scene\" a=\"ground\" b=\"lakes.water\"/>\n"
               "<write in=\"scene\" file=\"example.glb\"/>\n"
               "<preview in=\"lakes\" water=\"lakes.water\" file=\"example.png\"/>");
