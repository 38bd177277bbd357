/* Wavefront OBJ, in world coordinates. Most of the work is finding digits, which is done for a
 * batch of lines side by side. */
#include "common/bytes.h"
#include "common/counts.h"
#include "mesh/mesh.h"
#include <orograph/kit/decimal.h>
#include <orograph/kit/records.h>
#include <orograph/math.h>

enum { BATCH_LINES = 64, BATCH_NUMBERS = 3 * BATCH_LINES, LINE_ROOM = 128 };
enum { UV_DECIMALS = 7, NORMAL_DECIMALS = 6, COLOR_DECIMALS = 4, LARGEST_DIGIT = 9 };
enum { DIGITS = 8, FIRST_TOO_LONG = 100000000 };

typedef struct {
    uint32_t numbers[BATCH_NUMBERS];
    /* Each with leading zeros. DIGITS bytes may be copied from anywhere in one. */
    uint8_t text[DIGITS * (BATCH_NUMBERS + 1)];
} number_batch;

typedef struct {
    const oro_mesh *mesh;
    const uint32_t *indices;
    int64_t count;
} face_run;

/* Halves the numbers three times over. Each step is a loop over narrow lanes, which vectorizes. */
static void spell_batch(number_batch *batch, int64_t count)
{
    memset(batch->numbers + count, 0, (size_t)(BATCH_NUMBERS - count) * sizeof *batch->numbers);
    uint16_t fours[2 * BATCH_NUMBERS], pairs[4 * BATCH_NUMBERS];
    for (size_t i = 0; i < BATCH_NUMBERS; i++) {
        fours[2 * i] = (uint16_t)(batch->numbers[i] / 10000);
        fours[2 * i + 1] = (uint16_t)((uint16_t)batch->numbers[i] - fours[2 * i] * 10000);
    }
    for (size_t i = 0; i < ORO_COUNT(fours); i++) {
        pairs[2 * i] = fours[i] / 100;
        pairs[2 * i + 1] = fours[i] % 100;
    }
    for (size_t i = 0; i < ORO_COUNT(pairs); i++) {
        const uint16_t tens = pairs[i] / 10, ones = pairs[i] % 10;
        put_little16(batch->text + 2 * i, (uint16_t)(('0' + tens) | ('0' + ones) << 8));
    }
    memset(batch->text + sizeof batch->text - DIGITS, 0, DIGITS);
}

/* The value of a digit in each byte, the first in the lowest. */
ORO_INLINE uint64_t digit_values(const uint8_t *digits)
{
    return (get32(digits, false) | (uint64_t)get32(digits + 4, false) << 32) ^ 0x3030303030303030u;
}

static int32_t lines_in(int64_t batch, int64_t lines)
{
    return capped(lines - batch * BATCH_LINES, BATCH_LINES);
}

static void put_color(byte_buffer *out, oro_color color)
{
    const float parts[3] = {color.r, color.g, color.b};
    for (int32_t i = 0; i < 3; i++) {
        put_char(out, ' ');
        put_rounded(out, parts[i], COLOR_DECIMALS);
    }
}

static void put_positions(byte_buffer *out, const void *context, int64_t batch)
{
    const oro_mesh *mesh = context;
    const int64_t first = batch * BATCH_LINES, end = first + lines_in(batch, mesh->vertex_count);
    int64_t south_start = 0, south_length = 0; /* of the text that a row of vertices shares */
    for (int64_t vertex = first; vertex < end; vertex++) {
        const float *position = mesh->positions + 3 * vertex;
        put_text(out, "v ");
        put_offset(out, mesh->origin.x, position[0]);
        put_char(out, ' ');
        put_offset(out, mesh->origin.z, position[1]);
        put_char(out, ' ');
        if (vertex > first && position[2] == position[-1]) {
            char *const room = buffer_room(out, ORO_NUMBER_SIZE);
            memmove(room, out->bytes + south_start, ORO_NUMBER_SIZE);
            out->length += south_length;
        } else {
            south_start = out->length;
            put_offset(out, mesh->origin.y, position[2]);
            south_length = out->length - south_start;
        }
        if (mesh->colors)
            put_color(out, mesh->colors[vertex]);
        put_char(out, '\n');
    }
}

/* A space, and what put_rounded gives for a number of one whole digit. */
ORO_INLINE char *print_fraction(char *into, bool is_negative, const uint8_t *digits,
                                int32_t decimals)
{
    const uint64_t values = digit_values(digits);
    const int32_t kept = decimals - __builtin_clzll(values | 1) / 8;
    into[0] = ' ';
    into[1] = '-';
    into += 1 + (is_negative & (values != 0));
    into[0] = (char)digits[DIGITS - decimals - 1];
    into[1] = '.';
    memcpy(into + 2, digits + DIGITS - decimals, DIGITS);
    return into + (kept > 0 ? 2 + kept : 1);
}

static void put_long_fractions(byte_buffer *out, const char *key, const double *values,
                               int32_t lines, int32_t width, int32_t decimals)
{
    for (int32_t line = 0; line < lines; line++) {
        put_text(out, key);
        for (int32_t k = 0; k < width; k++) {
            put_char(out, ' ');
            put_rounded(out, *values++, decimals);
        }
        put_char(out, '\n');
    }
}

/* Lines of two letters and `width` numbers, which are mostly below 1. `scale` is 10^decimals. */
ORO_INLINE void put_fractions(byte_buffer *out, const char *key, const double *values,
                              int32_t lines, int32_t width, int32_t decimals, double scale)
{
    for (int32_t i = 0; i < lines * width; i++)
        if (fabs(values[i]) >= LARGEST_DIGIT) {
            put_long_fractions(out, key, values, lines, width, decimals);
            return;
        }
    number_batch units;
    for (int32_t i = 0; i < lines * width; i++)
        units.numbers[i] = (uint32_t)(int32_t)(fabs(values[i]) * scale + 0.5);
    spell_batch(&units, (int64_t)lines * width);
    char *const start = buffer_room(out, (int64_t)BATCH_LINES * LINE_ROOM), *end = start;
    for (int64_t first = 0; first < lines * width; first += width) {
        *end++ = key[0];
        *end++ = key[1];
        for (int64_t i = first; i < first + width; i++)
            end = print_fraction(end, values[i] < 0, units.text + DIGITS * i, decimals);
        *end++ = '\n';
    }
    out->length += end - start;
}

/* OBJ counts v from the bottom of a picture, which is south. */
static void put_uvs(byte_buffer *out, const void *context, int64_t batch)
{
    const oro_mesh *mesh = context;
    const float *uvs = mesh->uvs + batch * 2 * BATCH_LINES;
    const int32_t lines = lines_in(batch, mesh->vertex_count);
    double values[2 * BATCH_LINES] = {0};
    for (int64_t i = 0; i < lines; i++) {
        values[2 * i] = uvs[2 * i];
        values[2 * i + 1] = 1.0 - uvs[2 * i + 1];
    }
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

/* A corner gives it up to three times, so it is kept in registers. */
typedef struct {
    uint32_t number, length;
    char text[DIGITS];
} vertex_index;

ORO_INLINE vertex_index index_in(const number_batch *batch, int64_t i)
{
    const uint8_t *digits = batch->text + DIGITS * i;
    const uint64_t last_digit = (uint64_t)1 << 8 * (DIGITS - 1);
    const uint32_t zeros = (uint32_t)__builtin_ctzll(digit_values(digits) | last_digit) / 8;
    vertex_index index = {.number = batch->numbers[i], .length = DIGITS - zeros};
    memcpy(index.text, digits + zeros, DIGITS);
    return index;
}

ORO_INLINE char *print_index(char *into, char before, vertex_index index)
{
    *into++ = before;
    if (index.number >= FIRST_TOO_LONG)
        return into + decimal_print(into, index.number, 0);
    memcpy(into, index.text, DIGITS);
    return into + index.length;
}

static void put_faces(byte_buffer *out, const void *context, int64_t batch)
{
    const face_run *run = context;
    const bool has_uvs = run->mesh->uvs, has_normals = run->mesh->normals;
    const uint32_t *corners = run->indices + batch * 3 * BATCH_LINES;
    const int32_t count = 3 * lines_in(batch, run->count);
    number_batch indices;
    for (int32_t i = 0; i < count; i++)
        indices.numbers[i] = corners[i] + 1;
    spell_batch(&indices, count);
    char *const start = buffer_room(out, (int64_t)BATCH_LINES * LINE_ROOM), *end = start;
    for (int64_t first = 0; first < count; first += 3) {
        *end++ = 'f';
        for (int64_t i = first; i < first + 3; i++) {
            const vertex_index index = index_in(&indices, i);
            end = print_index(end, ' ', index);
            if (has_uvs)
                end = print_index(end, '/', index);
            else if (has_normals)
                *end++ = '/';
            if (has_normals)
                end = print_index(end, '/', index);
        }
        *end++ = '\n';
    }
    out->length += end - start;
}

static void write_obj(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    const oro_mesh *mesh = data->geometry;
    oro_print(node, stream, "# orograph: meters; x is east, y is up, z is south\n");
    write_batches(node, stream, mesh->vertex_count, BATCH_LINES, put_positions, mesh);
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
