#include "compute/geometry_check.h"

#include "base/sized.h"
#include "compute/view.h"

#include <math.h>

enum { MOST_COMPONENTS = 4, MOST_POINTS = 100000000 };

static const char non_finite[] = "a NaN or an infinity";
static const char no_array[] = "a count that is negative, or that has no array";

static bool holds(const void *items, int64_t count)
{
    return count == 0 || (count > 0 && items);
}

static bool is_index(int64_t index, int64_t least, int64_t count)
{
    return index >= least && index < count;
}

static bool are_finite_doubles(const double *values, int64_t count)
{
    bool all = true;
    for (int64_t i = 0; i < count; i++)
        all &= fabs(values[i]) < HUGE_VAL;
    return all;
}

static bool are_finite_points(const oro_point *points, int64_t count)
{
    return are_finite_doubles((const double *)points, 3 * count);
}

static bool are_finite_colors(const oro_color *colors, int64_t count)
{
    return are_finite_floats((const float *)colors, 4 * count);
}

static const char *field_fault(const oro_field *field, int64_t entries)
{
    const bool is_text = field->type == ORO_FIELD_TEXT;
    if (!field->name || field->type > ORO_FIELD_TEXT || field->components < 1 ||
        field->components > (is_text ? 1 : MOST_COMPONENTS))
        return "a field with no name, an unknown type or a wrong number of components";
    if (!holds(field->values, entries))
        return no_array;
    if (field->type == ORO_FIELD_FLOAT)
        return are_finite_floats(field->values, entries * field->components) ? NULL : non_finite;
    if (field->type == ORO_FIELD_DOUBLE)
        return are_finite_doubles(field->values, entries * field->components) ? NULL : non_finite;
    for (int64_t i = 0; i < entries; i++)
        if (!((const char *const *)field->values)[i])
            return "a text that is NULL";
    return NULL;
}

static const char *fields_fault(const oro_field *fields, int32_t count, int64_t entries)
{
    const char *fault = holds(fields, count) ? NULL : no_array;
    for (int32_t i = 0; !fault && i < count; i++)
        fault = field_fault(&fields[i], entries);
    return fault;
}

static bool has_every_vertex(const oro_mesh *mesh)
{
    uint32_t highest = 0;
    for (int64_t i = 0; i < 3 * mesh->triangle_count; i++)
        highest = mesh->indices[i] > highest ? mesh->indices[i] : highest;
    return !mesh->triangle_count || highest < mesh->vertex_count;
}

static bool are_coherent_parts(const oro_mesh *mesh)
{
    int64_t unclaimed = mesh->triangle_count;
    for (int32_t i = 0; i < mesh->part_count; i++) {
        const oro_part *part = &mesh->parts[i];
        if (!is_index(part->count, 0, unclaimed + 1) ||
            !is_index(part->first, 0, mesh->triangle_count - part->count + 1) ||
            !is_index(part->material, -1, mesh->material_count))
            return false;
        unclaimed -= part->count;
    }
    return true;
}

static bool are_coherent_textures(const oro_mesh *mesh)
{
    bool all = holds(mesh->textures, mesh->texture_count);
    for (int32_t i = 0; all && i < mesh->texture_count; i++) {
        const oro_texture *texture = &mesh->textures[i];
        all = holds(mesh->uvs, mesh->vertex_count) && texture->pixels && texture->width > 0 &&
              texture->height > 0 && texture->use <= ORO_TEXTURE_ORM &&
              is_index(texture->material, 0, mesh->material_count);
    }
    return all;
}

static const char *mesh_fault(const oro_mesh *mesh)
{
    const int64_t vertices = mesh->vertex_count;
    if (!holds(mesh->positions, vertices) || !holds(mesh->indices, mesh->triangle_count) ||
        !holds(mesh->materials, mesh->material_count) || !holds(mesh->parts, mesh->part_count))
        return no_array;
    if (!has_every_vertex(mesh))
        return "a triangle with a vertex that does not exist";
    if (!are_coherent_parts(mesh))
        return "a part with triangles or a material that do not exist";
    if (!are_coherent_textures(mesh))
        return "a texture without pixels, UVs or a material";
    for (int32_t i = 0; i < mesh->material_count; i++) {
        const oro_material *material = &mesh->materials[i];
        if (!material->name)
            return "a material with no name";
        if (!are_finite_colors(&material->color, 1) || !isfinite(material->roughness) ||
            !isfinite(material->metalness))
            return non_finite;
    }
    if (!are_finite_points(&mesh->origin, 1) || !are_finite_floats(mesh->positions, 3 * vertices) ||
        (mesh->normals && !are_finite_floats(mesh->normals, 3 * vertices)) ||
        (mesh->uvs && !are_finite_floats(mesh->uvs, 2 * vertices)) ||
        (mesh->colors && !are_finite_colors(mesh->colors, vertices)))
        return non_finite;
    return fields_fault(mesh->fields, mesh->field_count, vertices);
}

static const char *paths_fault(const oro_paths *paths)
{
    if (!holds(paths->flags, paths->count) || !paths->starts)
        return no_array;
    if (paths->starts[0] != 0)
        return "a first path that does not start at point 0";
    for (int64_t p = 0; p < paths->count; p++)
        if (paths->starts[p + 1] < 2 || paths->starts[p + 1] - 2 < paths->starts[p])
            return "a path of fewer than two points";
    const int64_t points = paths->starts[paths->count];
    if (!holds(paths->points, points) || !holds(paths->widths, points))
        return no_array;
    if (!are_finite_points(paths->points, points) || !are_finite_doubles(paths->widths, points))
        return non_finite;
    return fields_fault(paths->fields, paths->field_count, points);
}

static const char *places_fault(const oro_point *places, int64_t count)
{
    return !holds(places, count)               ? no_array
           : count > MOST_POINTS               ? "more than the limit of 100000000 points"
           : !are_finite_points(places, count) ? non_finite
                                               : NULL;
}

static const char *points_fault(const oro_points *points)
{
    const char *fault = places_fault(points->points, points->count);
    return fault ? fault : fields_fault(points->fields, points->field_count, points->count);
}

static bool are_coherent_edges(const oro_cells *cells)
{
    bool all = true;
    for (int32_t i = 0; all && i < cells->edge_count; i++) {
        const oro_edge *edge = &cells->edges[i];
        all = is_index(edge->sites[0], 0, cells->site_count) &&
              is_index(edge->sites[1], -1, cells->site_count) &&
              is_index(edge->corners[0], 0, cells->corner_count) &&
              is_index(edge->corners[1], 0, cells->corner_count);
    }
    for (int32_t i = 0; all && i < cells->site_count; i++)
        all = cells->starts[i] >= 0 && cells->starts[i] <= cells->starts[i + 1];
    const int32_t sides = all && cells->starts ? cells->starts[cells->site_count] : 0;
    all = all && holds(cells->cell_edges, sides);
    for (int32_t i = 0; all && i < sides; i++)
        all = is_index(cells->cell_edges[i], 0, cells->edge_count);
    return all;
}

static const char *cells_fault(const oro_cells *cells)
{
    if (!holds(cells->starts, cells->site_count) || !holds(cells->corners, cells->corner_count) ||
        !holds(cells->edges, cells->edge_count))
        return no_array;
    if (!are_coherent_edges(cells))
        return "an edge, a corner or a cell that does not exist";
    if (!are_finite_points(cells->corners, cells->corner_count))
        return non_finite;
    return places_fault(cells->sites, cells->site_count);
}

const char *geometry_fault(uint32_t type, const void *geometry)
{
    return type == ORO_MESH     ? mesh_fault(geometry)
           : type == ORO_PATHS  ? paths_fault(geometry)
           : type == ORO_POINTS ? points_fault(geometry)
                                : cells_fault(geometry);
}

size_t geometry_size(uint32_t type)
{
    return type == ORO_MESH     ? sizeof(oro_mesh)
           : type == ORO_PATHS  ? sizeof(oro_paths)
           : type == ORO_POINTS ? sizeof(oro_points)
                                : sizeof(oro_cells);
}

/* A plugin may leave out the arrays that would hold only zeros. */
static void complete_paths(oro_node *node, oro_paths *paths)
{
    static const int64_t no_starts[1];
    if (!paths->count)
        paths->starts = no_starts;
    if (paths->count < 0 || !paths->starts || paths->starts[paths->count] < 0)
        return;
    if (!paths->widths)
        paths->widths = oro_alloc(node, paths->starts[paths->count], sizeof(double));
    if (!paths->flags)
        paths->flags = oro_alloc(node, paths->count, sizeof(uint32_t));
}

const char *adopt_geometry(oro_node *node, uint32_t type, const void **geometry)
{
    if (*(const uint32_t *)*geometry == 0)
        return "a struct whose size the plugin did not set";
    void *copy = oro_alloc(node, 1, geometry_size(type));
    copy_sized(copy, geometry_size(type), *geometry);
    *(uint32_t *)copy = (uint32_t)geometry_size(type);
    *geometry = copy;
    if (type == ORO_PATHS)
        complete_paths(node, copy);
    return geometry_fault(type, copy);
}
