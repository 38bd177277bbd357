#include "geometry.h"

#include "fuzz.h"

#include <math.h>
#include <orograph/plugin.h>
#include <string.h>

static volatile size_t sink;

/* The sanitizer objects if either end is not there. */
static void use_array(const void *items, int64_t count, size_t size)
{
    REQUIRE(count >= 0 && (items || count == 0));
    if (count > 0)
        sink = *(const uint8_t *)items + ((const uint8_t *)items)[(size_t)count * size - 1];
}

static void use_text(const char *text)
{
    REQUIRE(text);
    sink = strlen(text);
}

static void use_places(const oro_point *places, int64_t count)
{
    use_array(places, count, sizeof *places);
    for (int64_t i = 0; i < count; i++)
        REQUIRE(isfinite(places[i].x) && isfinite(places[i].y) && isfinite(places[i].z));
}

static void use_fields(const oro_field *fields, int32_t count, int64_t entries)
{
    use_array(fields, count, sizeof *fields);
    for (int32_t n = 0; n < count; n++) {
        const oro_field *field = &fields[n];
        use_text(field->name);
        REQUIRE(field->type <= ORO_FIELD_TEXT && field->components >= 1);
        REQUIRE(field->components <= (field->type == ORO_FIELD_TEXT ? 1 : 4));
        use_array(field->values, entries * field->components,
                  field->type == ORO_FIELD_DOUBLE ? sizeof(double) : sizeof(float));
        for (int64_t i = 0; field->type == ORO_FIELD_TEXT && i < entries; i++)
            use_text(((const char *const *)field->values)[i]);
    }
}

static void use_mesh(const oro_mesh *mesh)
{
    use_array(mesh->positions, mesh->vertex_count, 3 * sizeof(float));
    use_array(mesh->indices, mesh->triangle_count, 3 * sizeof(uint32_t));
    for (int64_t i = 0; i < 3 * mesh->triangle_count; i++)
        REQUIRE(mesh->indices[i] < mesh->vertex_count);
    use_fields(mesh->fields, mesh->field_count, mesh->vertex_count);
    use_array(mesh->materials, mesh->material_count, sizeof(oro_material));
    for (int32_t i = 0; i < mesh->material_count; i++)
        use_text(mesh->materials[i].name);
    use_array(mesh->parts, mesh->part_count, sizeof(oro_part));
    for (int32_t i = 0; i < mesh->part_count; i++) {
        const oro_part part = mesh->parts[i];
        REQUIRE(part.first >= 0 && part.count >= 0);
        REQUIRE(part.count <= mesh->triangle_count - part.first);
        REQUIRE(part.material >= -1 && part.material < mesh->material_count);
    }
}

static void use_paths(const oro_paths *paths)
{
    use_array(paths->flags, paths->count, sizeof *paths->flags);
    use_array(paths->starts, paths->count + 1, sizeof *paths->starts);
    for (int64_t p = 0; p < paths->count; p++)
        REQUIRE(paths->starts[p] >= 0 && paths->starts[p + 1] >= paths->starts[p] + 2);
    const int64_t points = paths->starts[paths->count];
    use_places(paths->points, points);
    use_array(paths->widths, points, sizeof *paths->widths);
    use_fields(paths->fields, paths->field_count, points);
}

static void use_points(const oro_points *points)
{
    use_places(points->points, points->count);
    use_fields(points->fields, points->field_count, points->count);
}

static void use_cells(const oro_cells *cells)
{
    use_places(cells->sites, cells->site_count);
    use_places(cells->corners, cells->corner_count);
    use_array(cells->edges, cells->edge_count, sizeof(oro_edge));
    for (int32_t i = 0; i < cells->edge_count; i++)
        for (int32_t end = 0; end < 2; end++) {
            const oro_edge edge = cells->edges[i];
            REQUIRE(edge.sites[end] >= -end && edge.sites[end] < cells->site_count);
            REQUIRE(edge.corners[end] >= 0 && edge.corners[end] < cells->corner_count);
        }
    for (int32_t site = 0; site < cells->site_count; site++)
        for (int32_t side = cells->starts[site]; side != cells->starts[site + 1]; side++)
            REQUIRE(cells->cell_edges[side] >= 0 && cells->cell_edges[side] < cells->edge_count);
}

void use_geometry(uint32_t type, const void *geometry)
{
    if (type == ORO_MESH)
        use_mesh(geometry);
    else if (type == ORO_PATHS)
        use_paths(geometry);
    else if (type == ORO_POINTS)
        use_points(geometry);
    else
        use_cells(geometry);
}
