#include "engine/coherence.h"

#include <orograph/plugin.h>

enum { MOST_COMPONENTS = 4 };

static bool holds(const void *items, int64_t count)
{
    return count == 0 || (count > 0 && items);
}

static bool is_index(int64_t index, int64_t least, int64_t count)
{
    return index >= least && index < count;
}

static bool is_coherent_field(const oro_field *field, int64_t entries)
{
    const bool is_text = field->type == ORO_FIELD_TEXT;
    bool all = field->name && field->type <= ORO_FIELD_TEXT && holds(field->values, entries) &&
               field->components >= 1 && field->components <= (is_text ? 1 : MOST_COMPONENTS);
    for (int64_t i = 0; all && is_text && i < entries; i++)
        all = ((const char *const *)field->values)[i] != NULL;
    return all;
}

static bool are_coherent_fields(const oro_field *fields, int32_t count, int64_t entries)
{
    bool all = holds(fields, count);
    for (int32_t i = 0; all && i < count; i++)
        all = is_coherent_field(&fields[i], entries);
    return all;
}

static bool are_coherent_parts(const oro_mesh *mesh)
{
    bool all = holds(mesh->parts, mesh->part_count);
    int64_t unclaimed = mesh->triangle_count;
    for (int32_t i = 0; all && i < mesh->part_count; i++) {
        const oro_part *part = &mesh->parts[i];
        all = is_index(part->count, 0, unclaimed + 1) &&
              is_index(part->first, 0, mesh->triangle_count - part->count + 1) &&
              is_index(part->material, -1, mesh->material_count);
        unclaimed -= all ? part->count : 0;
    }
    return all;
}

static bool is_coherent_mesh(const oro_mesh *mesh)
{
    bool all = holds(mesh->positions, mesh->vertex_count) &&
               holds(mesh->indices, mesh->triangle_count) &&
               holds(mesh->materials, mesh->material_count);
    for (int64_t i = 0; all && i < 3 * mesh->triangle_count; i++)
        all = mesh->indices[i] < mesh->vertex_count;
    for (int32_t i = 0; all && i < mesh->material_count; i++)
        all = mesh->materials[i].name != NULL;
    return all && are_coherent_parts(mesh) &&
           are_coherent_fields(mesh->fields, mesh->field_count, mesh->vertex_count);
}

static bool are_coherent_paths(const oro_paths *paths)
{
    if (!holds(paths->flags, paths->count) || !paths->starts || paths->starts[0] != 0)
        return false;
    for (int64_t p = 0; p < paths->count; p++)
        if (paths->starts[p + 1] < 2 || paths->starts[p + 1] - 2 < paths->starts[p])
            return false;
    const int64_t points = paths->starts[paths->count];
    return holds(paths->points, points) && holds(paths->widths, points) &&
           are_coherent_fields(paths->fields, paths->field_count, points);
}

static bool are_coherent_points(const oro_points *points)
{
    return holds(points->points, points->count) &&
           are_coherent_fields(points->fields, points->field_count, points->count);
}

static bool are_coherent_cells(const oro_cells *cells)
{
    bool all = holds(cells->sites, cells->site_count) && holds(cells->starts, cells->site_count) &&
               holds(cells->corners, cells->corner_count) && holds(cells->edges, cells->edge_count);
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

bool is_coherent(uint32_t type, const void *geometry)
{
    return type == ORO_MESH     ? is_coherent_mesh(geometry)
           : type == ORO_PATHS  ? are_coherent_paths(geometry)
           : type == ORO_POINTS ? are_coherent_points(geometry)
                                : are_coherent_cells(geometry);
}
