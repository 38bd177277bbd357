/* Geometry as arrays of 4-byte values, one after another. The field "arrays" lists the name and the
 * length of each. Positions are (x, height, y), about the corner of the reply's grid. */
#include "server.h"

#include <orograph/scalar.h>

void pack_color(oro_color color, uint8_t into[4])
{
    const float parts[] = {color.r, color.g, color.b, color.a};
    for (int32_t k = 0; k < 4; k++)
        into[k] = (uint8_t)(oro_clampf(parts[k], 0, 1) * 255 + 0.5f);
}

/* Zeroed, and valid until the next; or NULL. */
static void *add_array(reply *answer, const char *name, int64_t length)
{
    json_array_append_new(json_object_get(answer->fields, "arrays"),
                          json_pack("[sI]", name, (json_int_t)length));
    void *room = extend_reply(answer, 4 * (size_t)length);
    return room ? memset(room, 0, 4 * (size_t)length) : NULL;
}

static void put_point(float *into, oro_point point, const oro_grid *grid)
{
    into[0] = (float)(point.x - grid->origin_x);
    into[1] = (float)point.z;
    into[2] = (float)(point.y - grid->origin_y);
}

static void add_points(reply *answer, const oro_point *points, int64_t count, const oro_grid *grid)
{
    float *positions = add_array(answer, "positions", 3 * count);
    for (int64_t i = 0; positions && i < count; i++)
        put_point(positions + 3 * i, points[i], grid);
}

static const oro_field *field_named(const oro_points *points, const char *name, bool is_text)
{
    for (int32_t f = 0; f < points->field_count; f++)
        if ((points->fields[f].type == ORO_FIELD_TEXT) == is_text &&
            strcmp(points->fields[f].name, name) == 0)
            return &points->fields[f];
    return NULL;
}

/* The field "names" lists the kinds. Points of any more than so many get the index past its end. */
static void add_kinds(reply *answer, const oro_points *points)
{
    enum { MOST_KINDS = 64 };
    const oro_field *field = field_named(points, "kind", true);
    const char *const *names = field ? field->values : NULL, *seen[MOST_KINDS];
    uint32_t *kinds = names ? add_array(answer, "kinds", points->count) : NULL, count = 0;
    for (int64_t i = 0; kinds && i < points->count; i++) {
        while (kinds[i] < count && strcmp(seen[kinds[i]], names[i]) != 0)
            kinds[i]++;
        if (kinds[i] == count && count < MOST_KINDS)
            seen[count++] = names[i];
    }
    json_t *list = json_array();
    for (uint32_t k = 0; k < count; k++)
        json_array_append_new(list, json_of_text(seen[k]));
    json_object_set_new(answer->fields, "names", list);
}

static void add_numbers(reply *answer, const oro_points *points, const char *name)
{
    const oro_field *field = field_named(points, name, false);
    float *numbers = field ? add_array(answer, name, points->count) : NULL;
    for (int64_t i = 0; numbers && i < points->count; i++)
        numbers[i] = field->type == ORO_FIELD_FLOAT
                         ? ((const float *)field->values)[i * field->components]
                         : (float)((const double *)field->values)[i * field->components];
}

static void add_props(reply *answer, const oro_points *points, const oro_grid *grid)
{
    add_points(answer, points->points, points->count, grid);
    add_kinds(answer, points);
    add_numbers(answer, points, "size");
    add_numbers(answer, points, "direction");
}

static void add_paths(reply *answer, const oro_paths *paths, const oro_grid *grid)
{
    const int64_t count = paths->count ? paths->starts[paths->count] : 0;
    add_points(answer, paths->points, count, grid);
    float *widths = add_array(answer, "widths", count);
    for (int64_t i = 0; widths && i < count; i++)
        widths[i] = (float)paths->widths[i];
    uint32_t *ends = add_array(answer, "ends", paths->count);
    for (int64_t p = 0; ends && p < paths->count; p++)
        ends[p] = (uint32_t)paths->starts[p + 1];
    uint32_t *flags = add_array(answer, "flags", paths->count);
    for (int64_t p = 0; flags && p < paths->count; p++)
        flags[p] = paths->flags[p];
}

/* As paths: each edge is an outline of two points. */
static void add_cells(reply *answer, const oro_cells *cells, const oro_grid *grid)
{
    const int64_t count = cells->edge_count;
    float *positions = add_array(answer, "positions", 6 * count);
    for (int64_t i = 0; positions && i < 2 * count; i++)
        put_point(positions + 3 * i, cells->corners[cells->edges[i / 2].corners[i % 2]], grid);
    uint32_t *ends = add_array(answer, "ends", count);
    for (int64_t p = 0; ends && p < count; p++)
        ends[p] = (uint32_t)(2 * p + 2);
    uint32_t *flags = add_array(answer, "flags", count);
    for (int64_t p = 0; flags && p < count; p++)
        flags[p] = ORO_PATH_OUTLINE;
}

static oro_part part_at(const oro_mesh *mesh, int32_t index)
{
    return mesh->part_count ? mesh->parts[index]
                            : (oro_part){.count = mesh->triangle_count, .material = -1};
}

static bool is_in_sheet(const oro_mesh *mesh, oro_part part, bool is_water)
{
    return part.level == 0 &&
           is_water == (part.material >= 0 && mesh->materials[part.material].color.a < 1);
}

/* The finest level's solid triangles, or its translucent ones. */
static void add_triangles(reply *answer, const oro_mesh *mesh, bool is_water)
{
    const int32_t parts = mesh->part_count ? mesh->part_count : 1;
    int64_t count = 0;
    for (int32_t p = 0; p < parts; p++)
        count += is_in_sheet(mesh, part_at(mesh, p), is_water) ? part_at(mesh, p).count : 0;
    uint32_t *indices = add_array(answer, is_water ? "water" : "solid", 3 * count);
    for (int32_t p = 0; indices && p < parts; p++) {
        const oro_part part = part_at(mesh, p);
        for (int64_t i = 0; is_in_sheet(mesh, part, is_water) && i < 3 * part.count; i++)
            *indices++ = mesh->indices[3 * part.first + i];
    }
}

static bool has_plain_color(const oro_mesh *mesh, int32_t material)
{
    for (int32_t t = 0; t < mesh->texture_count; t++)
        if (mesh->textures[t].material == material && mesh->textures[t].use == ORO_TEXTURE_COLOR)
            return false;
    return material >= 0;
}

/* A vertex without a color of its own or of a material is clear, and so is one under a picture. */
static void add_colors(reply *answer, const oro_mesh *mesh)
{
    uint8_t *colors = add_array(answer, "colors", mesh->vertex_count);
    for (int64_t i = 0; colors && mesh->colors && i < mesh->vertex_count; i++)
        pack_color(mesh->colors[i], colors + 4 * i);
    for (int32_t p = 0; colors && !mesh->colors && p < mesh->part_count; p++) {
        const oro_part part = mesh->parts[p];
        const int64_t corners = has_plain_color(mesh, part.material) ? 3 * part.count : 0;
        for (int64_t i = 0; i < corners; i++)
            pack_color(mesh->materials[part.material].color,
                       colors + 4 * (int64_t)mesh->indices[3 * part.first + i]);
    }
}

static void add_mesh(reply *answer, const oro_mesh *mesh, const oro_grid *grid)
{
    float *positions = add_array(answer, "positions", 3 * mesh->vertex_count);
    for (int64_t i = 0; positions && i < mesh->vertex_count; i++) {
        const float *at = mesh->positions + 3 * i;
        put_point(
            positions + 3 * i,
            (oro_point){mesh->origin.x + at[0], mesh->origin.y + at[2], mesh->origin.z + at[1]},
            grid);
    }
    add_colors(answer, mesh);
    add_triangles(answer, mesh, false);
    add_triangles(answer, mesh, true);
}

void append_geometry(reply *answer, uint32_t type, const void *geometry, const oro_grid *grid)
{
    json_object_set_new(answer->fields, "arrays", json_array());
    if (type == ORO_MESH)
        add_mesh(answer, geometry, grid);
    else if (type == ORO_PATHS)
        add_paths(answer, geometry, grid);
    else if (type == ORO_CELLS)
        add_cells(answer, geometry, grid);
    else
        add_props(answer, geometry, grid);
}
