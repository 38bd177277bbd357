/* Wavefront OBJ, in world coordinates. Where a number goes depends on the length of the last, which
 * would have each wait for that one's digits. So those of a batch of lines are found first. */
#include "common/counts.h"
#include "mesh/mesh.h"
#include <orograph/kit/decimal.h>
#include <orograph/kit/records.h>
#include <orograph/math.h>

enum { BATCH_LINES = 32, LINE_ROOM = 128 };
enum { UV_DECIMALS = 7, NORMAL_DECIMALS = 6, LARGEST_DIGIT = 9 };

typedef struct {
    const oro_mesh *mesh;
    const uint32_t *indices;
    int64_t count;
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

/* A space, and what put_rounded gives for a number of one whole digit. */
ORO_INLINE char *print_fraction(char *into, bool is_negative, uint64_t word, int32_t decimals)
{
    const int32_t kept = decimals - __builtin_clzll(word | 1) / 8;
    into[0] = ' ';
    into[1] = '-';
    into += 1 + (is_negative & (word != 0));
    decimal_print_word(into, word, decimals + 1);
    into[1] = '.';
    decimal_print_word(into + 2, word, decimals);
    return into + (kept > 0 ? 2 + kept : 1);
}

/* Lines of `width` numbers, which are mostly below 1. `scale` is 10^decimals. */
ORO_INLINE void put_fractions(byte_buffer *out, const char *key, const double *values,
                              int32_t lines, int32_t width, int32_t decimals, double scale)
{
    uint64_t words[3 * BATCH_LINES] = {0};
    bool are_short = true;
    for (int32_t i = 0; i < lines * width; i++) {
        are_short &= fabs(values[i]) < LARGEST_DIGIT;
        words[i] = decimal_word((uint32_t)(oro_min(fabs(values[i]), LARGEST_DIGIT) * scale + 0.5));
    }
    for (int32_t first = 0; first < lines * width; first += width) {
        put_text(out, key);
        if (are_short) {
            char *const start = buffer_room(out, LINE_ROOM), *end = start;
            for (int32_t i = first; i < first + width; i++)
                end = print_fraction(end, values[i] < 0, words[i], decimals);
            out->length += end - start;
        } else {
            for (int32_t i = first; i < first + width; i++) {
                put_char(out, ' ');
                put_rounded(out, values[i], decimals);
            }
        }
        put_char(out, '\n');
    }
}

static int32_t lines_in(int64_t batch, int64_t lines)
{
    return at_most(lines - batch * BATCH_LINES, BATCH_LINES);
}

/* OBJ counts v from the bottom of a picture, which is south. */
static void put_uvs(byte_buffer *out, const void *context, int64_t batch)
{
    const oro_mesh *mesh = context;
    const float *uvs = mesh->uvs + batch * 2 * BATCH_LINES;
    const int32_t lines = lines_in(batch, mesh->vertex_count);
    double values[2 * BATCH_LINES] = {0};
    for (int32_t i = 0; i < 2 * lines; i++)
        values[i] = i % 2 ? 1.0 - uvs[i] : uvs[i];
    put_fractions(out, "vt", values, lines, 2, UV_DECIMALS, 1e7);
}

static void put_normals(byte_buffer *out, const void *context, int64_t batch)
{
    const oro_mesh *mesh = context;
    const float *normals = mesh->normals + batch * 3 * BATCH_LINES;
    const int32_t lines = lines_in(batch, mesh->vertex_count);
    double values[3 * BATCH_LINES] = {0};
    for (int32_t i = 0; i < 3 * lines; i++)
        values[i] = normals[i];
    put_fractions(out, "vn", values, lines, 3, NORMAL_DECIMALS, 1e6);
}

ORO_INLINE char *print_index(char *into, char before, uint64_t number, uint64_t word)
{
    const int32_t count = decimal_word_digits(word, 1);
    *into++ = before;
    if (number >= DECIMAL_WORD_END)
        return into + decimal_print(into, number, 0);
    decimal_print_word(into, word, count);
    return into + count;
}

static void put_faces(byte_buffer *out, const void *context, int64_t batch)
{
    const face_run *run = context;
    const bool has_uvs = run->mesh->uvs, has_normals = run->mesh->normals;
    const uint32_t *corners = run->indices + batch * 3 * BATCH_LINES;
    const int32_t count = 3 * lines_in(batch, run->count);
    uint64_t words[3 * BATCH_LINES];
    for (int32_t i = 0; i < count; i++)
        words[i] = decimal_word(corners[i] + 1);
    char *const start = buffer_room(out, (int64_t)BATCH_LINES * LINE_ROOM), *end = start;
    for (int32_t i = 0; i < count; i++) {
        const uint64_t number = (uint64_t)corners[i] + 1, word = words[i];
        if (i % 3 == 0)
            *end++ = 'f';
        end = print_index(end, ' ', number, word);
        if (has_uvs)
            end = print_index(end, '/', number, word);
        else if (has_normals)
            *end++ = '/';
        if (has_normals)
            end = print_index(end, '/', number, word);
        if (i % 3 == 2)
            *end++ = '\n';
    }
    out->length += end - start;
}

static void write_obj(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    const oro_mesh *mesh = data->geometry;
    oro_print(node, stream, "# orograph: meters; x is east, y is up, z is south\n");
    write_records(node, stream, mesh->vertex_count, put_position, mesh);
    if (mesh->uvs)
        write_batches(node, stream, mesh->vertex_count, BATCH_LINES, put_uvs, mesh);
    if (mesh->normals)
        write_batches(node, stream, mesh->vertex_count, BATCH_LINES, put_normals, mesh);

    const part_list parts = list_parts(node, mesh);
    for (const oro_part *part = parts.items; part < parts.items + parts.count; part++) {
        if (parts.count > 1)
            oro_print(node, stream, "g %s\n",
                      plain_name(node, part_name(node, mesh, part, parts.is_divided)));
        if (mesh->material_count > 0)
            oro_print(node, stream, "usemtl %s\n",
                      plain_name(node, part_name(node, mesh, part, false)));
        const face_run run = {mesh, mesh->indices + 3 * part->first, part->count};
        write_batches(node, stream, part->count, BATCH_LINES, put_faces, &run);
    }
}

const oro_codec obj_codec =
    ORO_CODEC(.name = "OBJ", .extensions = "obj", .writes = ORO_MESH, .write = write_obj,
              .doc = "Wavefront text in world coordinates, Y up, with normals, UVs, vertex colors "
                     "and the names of materials.");
