/* Geometry as src/geometry.ts has it, bit for bit. In the field "geometry", each array stands as
 * the name of its class, and its offset and length in the reply's bytes. */
#include "engine.h"

typedef enum { FLOAT32, FLOAT64, INT32, UINT32 } number_type;

/* Dies for want of memory. */
static json_t *add_array(reply *answer, number_type type, const void *values, int64_t length)
{
    static const char *const classes[] = {"Float32Array", "Float64Array", "Int32Array",
                                          "Uint32Array"};
    const size_t offset = answer->length, bytes = (size_t)length * (type == FLOAT64 ? 8 : 4);
    void *room = extend_reply(answer, bytes);
    if (!room)
        die_for_memory();
    if (values)
        memcpy(room, values, bytes);
    return json_pack("{ss sI sI}", "$array", classes[type], "offset", (json_int_t)offset, "bytes",
                     (json_int_t)bytes);
}

static json_t *add_if_present(reply *answer, const void *floats, int64_t length)
{
    return floats ? add_array(answer, FLOAT32, floats, length) : json_null();
}

static json_t *add_points(reply *answer, const oro_point *points, int64_t count)
{
    return add_array(answer, FLOAT64, points, 3 * count);
}

static json_t *add_field(reply *answer, const oro_field *field, int64_t count)
{
    if (field->type == ORO_FIELD_TEXT)
        return json_of_texts(
            (string_list){.items = (const char **)field->values, .count = (size_t)count});
    return add_array(answer, field->type == ORO_FIELD_DOUBLE ? FLOAT64 : FLOAT32, field->values,
                     count * field->components);
}

static json_t *add_fields(reply *answer, const oro_field *fields, int32_t field_count,
                          int64_t count)
{
    json_t *all = json_object();
    for (int32_t f = 0; f < field_count; f++)
        json_object_set_new(all, fields[f].name, add_field(answer, &fields[f], count));
    return all;
}

static json_t *json_of_parts(const oro_mesh *mesh)
{
    const oro_part whole = {.count = mesh->triangle_count, .material = -1};
    json_t *parts = json_array();
    for (int32_t p = 0; p < (mesh->part_count ? mesh->part_count : 1); p++) {
        const oro_part part = mesh->part_count ? mesh->parts[p] : whole;
        const char *material = part.material < 0 ? NULL : mesh->materials[part.material].name;
        json_append(parts,
                    json_pack("{sI sI so s[ii] si}", "first", (json_int_t)part.first, "count",
                              (json_int_t)part.count, "material", json_of_text(material), "tile",
                              part.column, part.row, "level", part.level));
    }
    return parts;
}

static json_t *add_mesh(reply *answer, const oro_mesh *mesh)
{
    const int64_t count = mesh->vertex_count;
    return json_pack("{ss s[fff] so so so so so so so}", "type", "mesh", "origin", mesh->origin.x,
                     mesh->origin.z, mesh->origin.y, "vertices",
                     add_array(answer, FLOAT32, mesh->positions, 3 * count), "triangles",
                     add_array(answer, UINT32, mesh->indices, 3 * mesh->triangle_count), "normals",
                     add_if_present(answer, mesh->normals, 3 * count), "uvs",
                     add_if_present(answer, mesh->uvs, 2 * count), "colors",
                     add_if_present(answer, mesh->colors, 4 * count), "fields",
                     add_fields(answer, mesh->fields, mesh->field_count, count), "parts",
                     json_of_parts(mesh));
}

static json_t *add_paths(reply *answer, const oro_paths *paths)
{
    uint32_t *starts = NEW_ARRAY(uint32_t, (size_t)paths->count + 1);
    for (int64_t p = 0; paths->count && p <= paths->count; p++)
        starts[p] = (uint32_t)paths->starts[p];
    const int64_t count = starts[paths->count];
    return json_pack("{ss so so so so so}", "type", "paths", "points",
                     add_points(answer, paths->points, count), "starts",
                     add_array(answer, UINT32, starts, paths->count + 1), "widths",
                     add_array(answer, FLOAT64, paths->widths, count), "flags",
                     add_array(answer, UINT32, paths->flags, paths->count), "fields",
                     add_fields(answer, paths->fields, paths->field_count, count));
}

static json_t *add_cells(reply *answer, const oro_cells *cells)
{
    return json_pack("{ss so so so so so}", "type", "cells", "sites",
                     add_points(answer, cells->sites, cells->site_count), "corners",
                     add_points(answer, cells->corners, cells->corner_count), "edges",
                     add_array(answer, INT32, cells->edges, 4 * (int64_t)cells->edge_count),
                     "starts", add_array(answer, INT32, cells->starts, cells->site_count + 1),
                     "cellEdges",
                     add_array(answer, INT32, cells->cell_edges, cells->starts[cells->site_count]));
}

static json_t *add_loose_points(reply *answer, const oro_points *points)
{
    return json_pack("{ss so so}", "type", "points", "points",
                     add_points(answer, points->points, points->count), "fields",
                     add_fields(answer, points->fields, points->field_count, points->count));
}

void append_exact_geometry(reply *answer, uint32_t type, const void *geometry)
{
    json_object_set_new(answer->fields, "geometry",
                        type == ORO_MESH    ? add_mesh(answer, geometry)
                        : type == ORO_PATHS ? add_paths(answer, geometry)
                        : type == ORO_CELLS ? add_cells(answer, geometry)
                                            : add_loose_points(answer, geometry));
}
