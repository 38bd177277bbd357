#include "files/export/axes.h"

#include "common/vector_file.h"
#include "files/export/poses.h"
#include <orograph/kit/field.h>

static const oro_point *placed(oro_node *node, const engine *e, const terrain *t,
                               const oro_point *points, int64_t count)
{
    oro_point *moved = oro_scratch(node, count, sizeof *moved);
    for (int64_t i = 0; i < count; i++)
        moved[i] = e->place(t, points[i]);
    return moved;
}

static const double *lengths(oro_node *node, const engine *e, const oro_field *field, int64_t count)
{
    double *scaled = oro_scratch(node, count, sizeof *scaled);
    for (int64_t i = 0; i < count; i++)
        scaled[i] = field_number(field, i) * e->units_per_meter;
    return scaled;
}

static bool is_length(const oro_field *field)
{
    return field->type != ORO_FIELD_TEXT &&
           is_one_of(field->name, WORDS("width", "length", "drop", "level", ABOVE_GROUND_FIELD));
}

static const oro_field *scaled_fields(oro_node *node, const engine *e, const oro_field *fields,
                                      int32_t field_count, int64_t count)
{
    oro_field *scaled = oro_scratch(node, field_count, sizeof *scaled);
    for (int32_t i = 0; i < field_count; i++) {
        scaled[i] = fields[i];
        if (is_length(&fields[i]) && e->units_per_meter != 1) {
            scaled[i].values = lengths(node, e, &fields[i], count * fields[i].components);
            scaled[i].type = ORO_FIELD_DOUBLE;
        }
    }
    return scaled;
}

static const void *convert_points(oro_node *node, const engine *e, const terrain *t,
                                  const oro_points *from)
{
    oro_points *points = oro_scratch(node, 1, sizeof *points);
    *points = *from;
    points->points = placed(node, e, t, from->points, from->count);
    points->fields = scaled_fields(node, e, from->fields, from->field_count, from->count);
    add_poses(node, e, t, from, points);
    return points;
}

static const void *convert_paths(oro_node *node, const engine *e, const terrain *t,
                                 const oro_paths *from)
{
    const int64_t count = from->count > 0 ? from->starts[from->count] : 0;
    oro_paths *paths = oro_scratch(node, 1, sizeof *paths);
    *paths = *from;
    paths->points = placed(node, e, t, from->points, count);
    paths->widths =
        lengths(node, e, &(oro_field){"width", ORO_FIELD_DOUBLE, 1, from->widths}, count);
    paths->fields = scaled_fields(node, e, from->fields, from->field_count, count);
    add_spline_fields(node, e, paths);
    return paths;
}

static const float *half_turned(oro_node *node, const float *vectors, int64_t count)
{
    if (!vectors)
        return NULL;
    float *turned = oro_scratch(node, 3 * count, sizeof *turned);
    for (int64_t i = 0; i < 3 * count; i++)
        turned[i] = i % 3 == 1 ? vectors[i] : -vectors[i];
    return turned;
}

/* Half a turn here and the importer's mirror in x together reverse z, as the engine's axes do. */
static const void *convert_mesh(oro_node *node, const engine *e, const terrain *t,
                                const oro_mesh *from)
{
    const oro_point origin = e->place(t, from->origin);
    oro_mesh *mesh = oro_scratch(node, 1, sizeof *mesh);
    *mesh = *from;
    mesh->origin = (oro_point){-origin.x, origin.z, origin.y};
    mesh->positions = half_turned(node, from->positions, from->vertex_count);
    mesh->normals = half_turned(node, from->normals, from->vertex_count);
    return mesh;
}

const void *in_engine_axes(oro_node *node, const engine *e, const terrain *t, const oro_port *port)
{
    if (port->type == ORO_POINTS)
        return convert_points(node, e, t, port->geometry);
    if (port->type == ORO_PATHS)
        return convert_paths(node, e, t, port->geometry);
    /* Importers bring a glTF file into their own axes and units. */
    return e->mirrors_meshes ? convert_mesh(node, e, t, port->geometry) : port->geometry;
}
