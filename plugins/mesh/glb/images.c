#include "mesh/glb/images.h"

#include <orograph/kit/array.h>

#include "files/png/encoder.h"
#include "mesh/glb/normals.h"

/* Each strip of a normal map goes through the triangles of hundreds of rows, so none is thin. */
enum { BYTES_A_STRIP = 1 << 18, FEWEST_STRIP_ROWS = 64 };

/* Pixels kept around the part that is used, for filtering at its edges. */
enum { SPARE_PIXELS = 1 };

typedef struct {
    png_encoder png;
    const oro_texture *texture;
    const shaded_surface *surface; /* under a normal map; else NULL */
    oro_rect crop;
    int32_t strip_rows;
    ARRAY(uint8_t) file;
} picture;

static void append_in_memory(oro_node *node, void *sink, const void *bytes, int64_t size)
{
    picture *p = sink;
    ARRAY_RESERVE(node, &p->file, p->file.count + size);
    memcpy(p->file.items + p->file.count, bytes, (size_t)size);
    p->file.count += size;
}

static void encode_strip(oro_node *node, void *context, int64_t index)
{
    picture *p = context;
    const int64_t first = index * p->strip_rows, row_bytes = png_row_bytes(&p->png);
    const oro_rect rect = {p->crop.x, p->crop.y + first, p->crop.width,
                           capped(p->crop.height - first, p->strip_rows)};
    uint8_t *rows = oro_scratch(node, rect.height, (uint64_t)row_bytes);
    for (int32_t y = 0; y < rect.height; y++)
        memcpy(rows + y * row_bytes + FILTER_BYTES,
               p->texture->pixels + ((rect.y + y) * p->texture->width + rect.x) * PIXEL_RGB,
               (size_t)rect.width * PIXEL_RGB);
    if (p->surface)
        to_tangent_space(node, p->surface, rect, rows + FILTER_BYTES, row_bytes);
    add_png_strip(
        node, &p->png,
        (strip){rows, rect.height * row_bytes, rect.height, first + rect.height == p->crop.height});
}

static glb_image encode_png(oro_node *node, const oro_texture *texture, oro_rect crop,
                            const shaded_surface *surface)
{
    const int32_t rows = BYTES_A_STRIP / PIXEL_RGB / crop.width + 1;
    picture p = {{crop.width, crop.height, PIXEL_RGB, .append = append_in_memory, .sink = &p},
                 texture,
                 surface,
                 crop,
                 .strip_rows = surface && rows < FEWEST_STRIP_ROWS ? FEWEST_STRIP_ROWS : rows};
    begin_png(node, &p.png);
    begin_png_pixels(node, &p.png);
    oro_parallel(node, parts_of(crop.height, p.strip_rows), encode_strip, &p);
    end_png(node, &p.png);
    return (glb_image){texture->material, texture->use, p.file.items, p.file.count};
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

/* glTF counts UVs from the corner of the first pixel. */
static void fit_uvs(const oro_mesh *mesh, part_list parts, const oro_texture *texture,
                    oro_rect crop, float *uvs)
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
        }
    }
}

glb_images encode_images(oro_node *node, const oro_mesh *mesh, part_list parts)
{
    glb_images images = {.uvs = mesh->uvs, .normals = mesh->normals};
    if (!mesh->texture_count || !parts.count)
        return images;
    float *uvs = oro_scratch(node, mesh->vertex_count, 2 * sizeof *uvs);
    images.uvs = memcpy(uvs, mesh->uvs, (size_t)mesh->vertex_count * 2 * sizeof *uvs);
    images.items = oro_scratch(node, mesh->texture_count, sizeof(glb_image));
    for (int32_t i = 0; i < mesh->texture_count; i++) {
        const oro_texture *texture = &mesh->textures[i];
        const oro_rect crop = used_pixels(mesh, parts, texture);
        if (!crop.width)
            continue;
        fit_uvs(mesh, parts, texture, crop, uvs);
        const shaded_surface *surface = NULL;
        if (texture->use == ORO_TEXTURE_NORMAL) {
            images.normals = vertex_normals(node, mesh);
            images.tangents = eastward_tangents(node, images.normals, mesh->vertex_count);
            surface = surface_under(node, mesh, images.normals, parts, texture);
        }
        images.items[images.count++] = encode_png(node, texture, crop, surface);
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
