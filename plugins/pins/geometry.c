/* Geometry as a record. The host checks the indices and numbers of what is read, as of any node's.
 */
#include "pins/record.h"

enum { MOST_COMPONENTS = 4 };

static const oro_point *pass_places(record *r, const oro_point *places, int64_t count)
{
    return pass_array(r, places, count, 3, sizeof(double));
}

static void pass_field(record *r, oro_field *field, int64_t entries)
{
    field->name = pass_text(r, field->name);
    PASS(r, field->type);
    PASS(r, field->components);
    require_intact(r->file, field->components >= 1 && field->components <= MOST_COMPONENTS);
    if (field->type != ORO_FIELD_TEXT) {
        const int32_t width = field->type == ORO_FIELD_FLOAT ? sizeof(float) : sizeof(double);
        field->values = pass_array(r, field->values, entries, field->components, width);
        return;
    }
    const char **texts = pass_list(r, field->values, entries, sizeof *texts);
    for (int64_t i = 0; i < entries; i++)
        texts[i] = pass_text(r, texts[i]);
    field->values = texts;
}

static const oro_field *pass_fields(record *r, const oro_field *given, int32_t *count,
                                    int64_t entries)
{
    PASS(r, *count);
    oro_field *fields = pass_list(r, given, *count, sizeof *fields);
    for (int32_t i = 0; i < *count; i++)
        pass_field(r, &fields[i], entries);
    return fields;
}

static void pass_materials(record *r, oro_mesh *mesh)
{
    PASS(r, mesh->material_count);
    oro_material *all = pass_list(r, mesh->materials, mesh->material_count, sizeof *all);
    for (oro_material *one = all; one < all + mesh->material_count; one++) {
        one->name = pass_text(r, one->name);
        pass_values(r, &one->color, 4, sizeof(float));
        PASS(r, one->roughness);
        PASS(r, one->metalness);
    }
    mesh->materials = all;
}

static void pass_parts(record *r, oro_mesh *mesh)
{
    PASS(r, mesh->part_count);
    oro_part *all = pass_list(r, mesh->parts, mesh->part_count, sizeof *all);
    for (oro_part *one = all; one < all + mesh->part_count; one++) {
        PASS(r, one->first);
        PASS(r, one->count);
        PASS(r, one->material);
        PASS(r, one->column);
        PASS(r, one->row);
        PASS(r, one->level);
    }
    mesh->parts = mesh->part_count ? all : NULL;
}

static void pass_textures(record *r, oro_mesh *mesh)
{
    PASS(r, mesh->texture_count);
    oro_texture *all = pass_list(r, mesh->textures, mesh->texture_count, sizeof *all);
    for (oro_texture *one = all; one < all + mesh->texture_count; one++) {
        PASS(r, one->material);
        PASS(r, one->use);
        PASS(r, one->width);
        PASS(r, one->height);
        one->pixels = pass_array(r, one->pixels, (int64_t)one->width * one->height, 3, 1);
    }
    mesh->textures = all;
}

static void pass_mesh(record *r, oro_mesh *mesh)
{
    pass_values(r, &mesh->origin, 3, sizeof(double));
    PASS(r, mesh->vertex_count);
    PASS(r, mesh->triangle_count);
    const int64_t vertices = mesh->vertex_count;
    mesh->positions = pass_array(r, mesh->positions, vertices, 3, sizeof(float));
    mesh->indices = pass_array(r, mesh->indices, mesh->triangle_count, 3, sizeof(uint32_t));
    mesh->normals = pass_array(r, mesh->normals, vertices, 3, sizeof(float));
    mesh->uvs = pass_array(r, mesh->uvs, vertices, 2, sizeof(float));
    mesh->colors = pass_array(r, mesh->colors, vertices, 4, sizeof(float));
    mesh->fields = pass_fields(r, mesh->fields, &mesh->field_count, vertices);
    pass_materials(r, mesh);
    pass_parts(r, mesh);
    pass_textures(r, mesh);
}

static void pass_paths(record *r, oro_paths *paths)
{
    PASS(r, paths->count);
    require_intact(r->file, paths->count >= 0 && paths->count < INT64_MAX);
    paths->starts = pass_array(r, paths->starts, paths->count + 1, 1, sizeof(int64_t));
    const int64_t points = paths->starts ? paths->starts[paths->count] : 0;
    paths->points = pass_places(r, paths->points, points);
    paths->widths = pass_array(r, paths->widths, points, 1, sizeof(double));
    paths->flags = pass_array(r, paths->flags, paths->count, 1, sizeof(uint32_t));
    paths->fields = pass_fields(r, paths->fields, &paths->field_count, points);
}

static void pass_points(record *r, oro_points *points)
{
    PASS(r, points->count);
    points->points = pass_places(r, points->points, points->count);
    points->fields = pass_fields(r, points->fields, &points->field_count, points->count);
}

static void pass_cells(record *r, oro_cells *cells)
{
    PASS(r, cells->site_count);
    PASS(r, cells->corner_count);
    PASS(r, cells->edge_count);
    require_intact(r->file, cells->site_count >= 0);
    cells->sites = pass_places(r, cells->sites, cells->site_count);
    cells->corners = pass_places(r, cells->corners, cells->corner_count);
    cells->edges = pass_array(r, cells->edges, cells->edge_count, 4, sizeof(int32_t));
    cells->starts =
        pass_array(r, cells->starts, (int64_t)cells->site_count + 1, 1, sizeof(int32_t));
    const int32_t sides = cells->starts ? cells->starts[cells->site_count] : 0;
    cells->cell_edges = pass_array(r, cells->cell_edges, sides, 1, sizeof(int32_t));
}

const void *pass_geometry(record *r, uint32_t type, const void *geometry)
{
    const size_t size = type == ORO_MESH     ? sizeof(oro_mesh)
                        : type == ORO_PATHS  ? sizeof(oro_paths)
                        : type == ORO_POINTS ? sizeof(oro_points)
                                             : sizeof(oro_cells);
    void *copy = pass_list(r, geometry, 1, size);
    *(uint32_t *)copy = (uint32_t)size;
    if (type == ORO_MESH)
        pass_mesh(r, copy);
    else if (type == ORO_PATHS)
        pass_paths(r, copy);
    else if (type == ORO_POINTS)
        pass_points(r, copy);
    else
        pass_cells(r, copy);
    return copy;
}
