/* Wavefront OBJ, in world coordinates. */
#include "mesh/mesh.h"
#include <orograph/kit/decimal.h>
#include <orograph/kit/records.h>

enum { NUMBER_ROOM = 16 };

typedef struct {
    const oro_mesh *mesh;
    const uint32_t *indices;
} face_run;

static void put_position(byte_buffer *out, const void *context, int64_t vertex)
{
    const oro_mesh *mesh = context;
    const double origin[3] = {mesh->origin.x, mesh->origin.z, mesh->origin.y};
    put_char(out, 'v');
    for (int32_t axis = 0; axis < 3; axis++) {
        put_char(out, ' ');
        put_offset(out, origin[axis], mesh->positions[3 * vertex + axis]);
    }
    if (mesh->colors) {
        const oro_color color = mesh->colors[vertex];
        const float parts[3] = {color.r, color.g, color.b};
        for (int32_t i = 0; i < 3; i++) {
            put_char(out, ' ');
            put_rounded(out, parts[i], 4);
        }
    }
    put_char(out, '\n');
}

/* OBJ counts v from the bottom of a picture, which is south. */
static void put_uv(byte_buffer *out, const void *context, int64_t vertex)
{
    const float *uv = (const float *)context + 2 * vertex;
    put_text(out, "vt ");
    put_rounded(out, uv[0], 7);
    put_char(out, ' ');
    put_rounded(out, 1.0 - uv[1], 7);
    put_char(out, '\n');
}

static void put_normal(byte_buffer *out, const void *context, int64_t vertex)
{
    put_text(out, "vn");
    for (int32_t axis = 0; axis < 3; axis++) {
        put_char(out, ' ');
        put_rounded(out, ((const float *)context)[3 * vertex + axis], 6);
    }
    put_char(out, '\n');
}

/* Copying all of the room takes no call. */
static char *copy_index(char *into, char before, const char number[NUMBER_ROOM], size_t length)
{
    into[0] = before;
    memcpy(into + 1, number, NUMBER_ROOM);
    return into + 1 + length;
}

static void put_face(byte_buffer *out, const void *context, int64_t triangle)
{
    const face_run *run = context;
    const bool has_uvs = run->mesh->uvs, has_normals = run->mesh->normals;
    char numbers[3][NUMBER_ROOM];
    size_t lengths[3];
    for (int32_t k = 0; k < 3; k++)
        lengths[k] = decimal_print(numbers[k], (uint64_t)run->indices[3 * triangle + k] + 1, 0);
    char *const start = buffer_room(out, 10 * NUMBER_ROOM), *end = start;
    *end++ = 'f';
    for (int32_t k = 0; k < 3; k++) {
        end = copy_index(end, ' ', numbers[k], lengths[k]);
        if (has_uvs || has_normals)
            end = copy_index(end, '/', numbers[k], has_uvs ? lengths[k] : 0);
        if (has_normals)
            end = copy_index(end, '/', numbers[k], lengths[k]);
    }
    *end++ = '\n';
    out->length += end - start;
}

static void write_obj(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    const oro_mesh *mesh = data->geometry;
    oro_print(node, stream, "# orograph: meters; x is east, y is up, z is south\n");
    write_records(node, stream, mesh->vertex_count, put_position, mesh);
    if (mesh->uvs)
        write_records(node, stream, mesh->vertex_count, put_uv, mesh->uvs);
    if (mesh->normals)
        write_records(node, stream, mesh->vertex_count, put_normal, mesh->normals);

    const part_list parts = list_parts(node, mesh);
    for (const oro_part *part = parts.items; part < parts.items + parts.count; part++) {
        if (parts.count > 1)
            oro_print(node, stream, "g %s\n",
                      plain_name(node, part_name(node, mesh, part, parts.is_divided)));
        if (mesh->material_count > 0)
            oro_print(node, stream, "usemtl %s\n",
                      plain_name(node, part_name(node, mesh, part, false)));
        const face_run run = {mesh, mesh->indices + 3 * part->first};
        write_records(node, stream, part->count, put_face, &run);
    }
}

const oro_codec obj_codec =
    ORO_CODEC(.name = "OBJ", .extensions = "obj", .writes = ORO_MESH, .write = write_obj,
              .doc = "Wavefront text in world coordinates, Y up, with normals, UVs, vertex colors "
                     "and the names of materials.");
