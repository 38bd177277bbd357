/* Stanford PLY, binary, in world coordinates. */
#include "mesh/mesh.h"
#include <orograph/kit/field.h>
#include <orograph/kit/records.h>

#include <inttypes.h>
#include <orograph/math.h>

typedef struct {
    const oro_mesh *mesh;
    field_list fields;
    bool needs_doubles; /* floats would lose detail far from world zero */
} ply;

static void put_header(byte_buffer *out, const ply *file)
{
    const oro_mesh *mesh = file->mesh;
    put_text(out, "ply\nformat binary_little_endian 1.0\n"
                  "comment orograph: meters; x is east, y is up, z is south\n");
    put_format(out, "element vertex %" PRId64 "\n", mesh->vertex_count);
    for (const char *axis = "xyz"; *axis; axis++)
        put_format(out, "property %s %c\n", file->needs_doubles ? "double" : "float", *axis);
    if (mesh->normals)
        put_text(out, "property float nx\nproperty float ny\nproperty float nz\n");
    if (mesh->uvs)
        put_text(out, "property float s\nproperty float t\n");
    if (mesh->colors)
        put_text(out, "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                      "property uchar alpha\n");
    for (int32_t f = 0; f < file->fields.count; f++) {
        const oro_field *field = &file->fields.items[f];
        for (int32_t c = 0; c < field->components; c++) {
            put_format(out, "property float %s", field->name);
            if (field->components > 1)
                put_format(out, ".%" PRId32, c);
            put_char(out, '\n');
        }
    }
    put_format(out, "element face %" PRId64 "\n", mesh->triangle_count);
    put_text(out, "property list uchar uint vertex_indices\nend_header\n");
}

static void put_color(byte_buffer *out, oro_color color)
{
    const float parts[4] = {color.r, color.g, color.b, color.a};
    for (int32_t i = 0; i < 4; i++)
        put_little(out, (uint64_t)(oro_clampf(parts[i], 0, 1) * 255 + 0.5f), 1);
}

static void put_vertex(byte_buffer *out, const void *context, int64_t vertex)
{
    const ply *file = context;
    const oro_mesh *mesh = file->mesh;
    const double origin[3] = {mesh->origin.x, mesh->origin.z, mesh->origin.y};
    for (int32_t axis = 0; axis < 3; axis++) {
        if (file->needs_doubles)
            put_float64(out, origin[axis] + mesh->positions[3 * vertex + axis]);
        else
            put_float32(out, mesh->positions[3 * vertex + axis]);
    }
    for (int32_t axis = 0; mesh->normals && axis < 3; axis++)
        put_float32(out, mesh->normals[3 * vertex + axis]);
    if (mesh->uvs) {
        put_float32(out, mesh->uvs[2 * vertex]);
        put_float32(out, 1 - mesh->uvs[2 * vertex + 1]);
    }
    if (mesh->colors)
        put_color(out, mesh->colors[vertex]);
    for (int32_t f = 0; f < file->fields.count; f++) {
        const oro_field *field = &file->fields.items[f];
        for (int32_t c = 0; c < field->components; c++)
            put_float32(out, to_float(field_number(field, vertex * field->components + c)));
    }
}

static void put_face(byte_buffer *out, const void *context, int64_t triangle)
{
    put_char(out, 3);
    for (int32_t k = 0; k < 3; k++)
        put_little(out, ((const uint32_t *)context)[3 * triangle + k], 4);
}

static void write_ply(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    const oro_mesh *mesh = data->geometry;
    const ply file = {
        mesh, list_number_fields(node, mesh, false, " x y z nx ny nz s t red green blue alpha "),
        mesh->origin.x != 0 || mesh->origin.y != 0 || mesh->origin.z != 0};
    byte_buffer header = {.node = node};
    put_header(&header, &file);
    buffer_flush(&header, stream);
    write_records(node, stream, mesh->vertex_count, put_vertex, &file);
    write_records(node, stream, mesh->triangle_count, put_face, mesh->indices);
}

const oro_codec ply_codec =
    ORO_CODEC(.name = "PLY", .extensions = "ply", .writes = ORO_MESH, .write = write_ply,
              .doc = "Binary PLY in world coordinates, Y up, with normals, UVs, vertex colors and "
                     "a property for each weight.");
