#include <zlib.h>

#include "common/bytes.h"
#include "files/png/deflate.h"
#include "mesh/glb_images.h"
#include <orograph/kit/array.h>
#include <orograph/math.h>

enum { PIXEL_BYTES = 3, BYTES_A_STRIP = 1 << 19, PNG_RGB = 2, PNG_FILTER_UP = 2 };

/* Pixels kept around the part that is used, for filtering at its edges. */
enum { SPARE_PIXELS = 1 };

typedef struct {
    const oro_texture *texture;
    oro_rect crop;
    int32_t strip_rows;
    uLong adler; /* of the strips so far */
    ARRAY(uint8_t) file;
} png_encoder;

static void append_bytes(oro_node *node, png_encoder *png, const void *bytes, int64_t size)
{
    ARRAY_RESERVE(node, &png->file, png->file.count + size);
    memcpy(png->file.items + png->file.count, bytes, (size_t)size);
    png->file.count += size;
}

static void append_chunk(oro_node *node, png_encoder *png, const char *type, const void *data,
                         int64_t size)
{
    uint8_t number[4];
    put_big32(number, (uint32_t)size);
    append_bytes(node, png, number, sizeof number);
    const int64_t start = png->file.count;
    append_bytes(node, png, type, 4);
    append_bytes(node, png, data, size);
    put_big32(number, crc_of(png->file.items + start, 4 + size));
    append_bytes(node, png, number, sizeof number);
}

static void encode_strip(oro_node *node, void *context, int64_t strip)
{
    png_encoder *png = context;
    const oro_rect crop = png->crop;
    const int64_t first = strip * png->strip_rows;
    const int64_t end = oro_clampi(first + png->strip_rows, 0, crop.height);
    const int64_t stride = (int64_t)png->texture->width * PIXEL_BYTES;
    const int64_t row_bytes = (int64_t)crop.width * PIXEL_BYTES,
                  size = (end - first) * (1 + row_bytes);
    uint8_t *filtered = oro_scratch(node, size, 1), *into = filtered;
    for (int64_t y = first; y < end; y++, into += row_bytes) {
        const uint8_t *row = png->texture->pixels + (crop.y + y) * stride + crop.x * PIXEL_BYTES;
        *into++ = PNG_FILTER_UP;
        for (int64_t i = 0; i < row_bytes; i++)
            into[i] = (uint8_t)(row[i] - (y > 0 ? row[i - stride] : 0));
    }
    uint8_t *deflated = oro_scratch(node, deflate_bound(size), 1);
    const int64_t deflated_size = deflate_piece(node, filtered, size, end == crop.height, deflated);
    const uint32_t adler = adler_of(filtered, size);

    oro_take_turn(node);
    png->adler = adler32_combine(png->adler, adler, (z_off_t)size);
    append_chunk(node, png, "IDAT", deflated, deflated_size);
}

static glb_image encode_png(oro_node *node, const oro_texture *texture, oro_rect crop)
{
    png_encoder png = {texture, crop, BYTES_A_STRIP / PIXEL_BYTES / crop.width + 1, .adler = 1};
    uint8_t header[13] = {[8] = 8, [9] = PNG_RGB}, adler[4];
    put_big32(header, (uint32_t)crop.width);
    put_big32(header + 4, (uint32_t)crop.height);
    append_bytes(node, &png, "\x89PNG\r\n\x1a\n", 8);
    append_chunk(node, &png, "IHDR", header, sizeof header);
    append_chunk(node, &png, "IDAT", "\x78\x01", 2); /* zlib's header */
    oro_parallel(node, (crop.height + png.strip_rows - 1) / png.strip_rows, encode_strip, &png);
    put_big32(adler, (uint32_t)png.adler);
    append_chunk(node, &png, "IDAT", adler, sizeof adler);
    append_chunk(node, &png, "IEND", "", 0);
    return (glb_image){texture->material, texture->use, png.file.items, png.file.count};
}

/* The pixels under a material's triangles, so that each tile's file holds only its own. Gives no
 * width if there are no such triangles. */
static oro_rect used_pixels(const oro_mesh *mesh, part_list parts, const oro_texture *texture)
{
    double low[2] = {1, 1}, high[2] = {0, 0};
    bool is_used = false;
    for (const oro_part *part = parts.items; part < parts.items + parts.count; part++) {
        if (part->material != texture->material)
            continue;
        is_used = true;
        for (int64_t i = 3 * part->first; i < 3 * (part->first + part->count); i++)
            for (int32_t axis = 0; axis < 2; axis++) {
                const double uv = oro_clamp(mesh->uvs[2 * (int64_t)mesh->indices[i] + axis], 0, 1);
                low[axis] = oro_min(low[axis], uv);
                high[axis] = oro_max(high[axis], uv);
            }
    }
    const double last_x = texture->width - 1, last_y = texture->height - 1;
    const int32_t west = (int32_t)oro_max(oro_round(low[0] * last_x) - SPARE_PIXELS, 0);
    const int32_t north = (int32_t)oro_max(oro_round(low[1] * last_y) - SPARE_PIXELS, 0);
    const int32_t east = (int32_t)oro_min(oro_round(high[0] * last_x) + SPARE_PIXELS, last_x);
    const int32_t south = (int32_t)oro_min(oro_round(high[1] * last_y) + SPARE_PIXELS, last_y);
    return (oro_rect){west, north, is_used ? east - west + 1 : 0, south - north + 1};
}

/* glTF counts UVs from the corner of the first pixel. It also takes a normal map as relative to the
 * vertices' normals, so those point straight up: the map then shades every level of detail alike,
 * and no slope counts twice. */
static void fit_vertices(const oro_mesh *mesh, part_list parts, const oro_texture *texture,
                         oro_rect crop, float *uvs, float *normals)
{
    for (const oro_part *part = parts.items; part < parts.items + parts.count; part++) {
        if (part->material != texture->material)
            continue;
        for (int64_t i = 3 * part->first; i < 3 * (part->first + part->count); i++) {
            const int64_t v = mesh->indices[i];
            const double x = (double)mesh->uvs[2 * v] * (texture->width - 1) - (double)crop.x;
            const double y = (double)mesh->uvs[2 * v + 1] * (texture->height - 1) - (double)crop.y;
            uvs[2 * v] = to_float((x + 0.5) / crop.width);
            uvs[2 * v + 1] = to_float((y + 0.5) / crop.height);
            if (texture->use == ORO_TEXTURE_NORMAL && normals)
                set_normal(normals + 3 * v, 0, 1, 0);
        }
    }
}

static float *scratch_copy(oro_node *node, const float *values, int64_t count)
{
    return values ? memcpy(oro_scratch(node, count, sizeof *values), values,
                           (size_t)count * sizeof *values)
                  : NULL;
}

/* East, so that with an upright normal the map's green is north. */
static const float *eastward_tangents(oro_node *node, int64_t count)
{
    float *tangents = oro_scratch(node, 4 * count, sizeof *tangents);
    for (int64_t i = 0; i < 4 * count; i++)
        tangents[i] = i % 4 == 0 || i % 4 == 3;
    return tangents;
}

glb_images encode_images(oro_node *node, const oro_mesh *mesh, part_list parts)
{
    glb_images images = {.uvs = mesh->uvs, .normals = mesh->normals};
    if (!mesh->texture_count || !parts.count)
        return images;
    float *uvs = scratch_copy(node, mesh->uvs, 2 * mesh->vertex_count);
    float *normals = scratch_copy(node, mesh->normals, 3 * mesh->vertex_count);
    images = (glb_images){oro_scratch(node, mesh->texture_count, sizeof(glb_image)), 0, uvs,
                          normals, NULL};
    for (int32_t i = 0; i < mesh->texture_count; i++) {
        const oro_texture *texture = &mesh->textures[i];
        const oro_rect crop = used_pixels(mesh, parts, texture);
        if (!crop.width)
            continue;
        fit_vertices(mesh, parts, texture, crop, uvs, normals);
        images.items[images.count++] = encode_png(node, texture, crop);
        if (texture->use == ORO_TEXTURE_NORMAL && normals && !images.tangents)
            images.tangents = eastward_tangents(node, mesh->vertex_count);
    }
    return images;
}

int32_t find_image(const glb_images *images, int32_t material, uint32_t use)
{
    for (int32_t i = 0; i < images->count; i++)
        if (images->items[i].material == material && images->items[i].use == use)
            return i;
    return -1;
}
