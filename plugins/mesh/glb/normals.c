#include "mesh/glb/normals.h"

#include <math.h>
#include <orograph/math.h>
#include <string.h>

enum { TRIANGLES_A_BATCH = 512 };

/* In pixels: more than the error of a UV, so that a pixel on an edge counts as under it. */
static const double TOLERANCE = 0.02;

/* Consecutive triangles, and the rows that they touch. */
typedef struct {
    int64_t first, count;
    double north, south;
} batch;

struct shaded_surface {
    const oro_mesh *mesh;
    const float *normals;
    double last_x, last_y; /* pixels at a UV of 1 */
    batch *batches;
    int64_t batch_count;
    oro_box bounds; /* in pixels */
};

typedef struct {
    double x, y; /* in pixels */
    const float *normal;
} corner;

const float *vertex_normals(oro_node *node, const oro_mesh *mesh)
{
    if (mesh->normals)
        return mesh->normals;
    float *normals = oro_scratch(node, mesh->vertex_count, 3 * sizeof *normals);
    for (int64_t v = 0; v < mesh->vertex_count; v++)
        set_normal(normals + 3 * v, 0, 1, 0);
    smooth_normals(mesh->positions, mesh->indices, mesh->triangle_count, normals);
    return normals;
}

const float *eastward_tangents(oro_node *node, const float *normals, int64_t count)
{
    float *tangents = oro_scratch(node, count, 4 * sizeof *tangents);
    for (int64_t v = 0; v < count; v++) {
        set_normal(tangents + 4 * v, normals[3 * v + 1], -normals[3 * v], 0);
        tangents[4 * v + 3] = 1;
    }
    return tangents;
}

static corner corner_at(const shaded_surface *s, int64_t index)
{
    const int64_t v = s->mesh->indices[index];
    return (corner){oro_clampf(s->mesh->uvs[2 * v], 0, 1) * s->last_x,
                    oro_clampf(s->mesh->uvs[2 * v + 1], 0, 1) * s->last_y, s->normals + 3 * v};
}

static void add_batch(shaded_surface *s, int64_t first, int64_t count)
{
    batch b = {first, count, INFINITY, -INFINITY};
    oro_box bounds = s->bounds;
    for (int64_t i = 3 * first; i < 3 * (first + count); i++) {
        const corner c = corner_at(s, i);
        b.north = oro_min(b.north, c.y);
        b.south = oro_max(b.south, c.y);
        bounds.west = oro_min(bounds.west, c.x);
        bounds.east = oro_max(bounds.east, c.x);
    }
    bounds.north = oro_min(bounds.north, b.north);
    bounds.south = oro_max(bounds.south, b.south);
    s->bounds = bounds;
    s->batches[s->batch_count++] = b;
}

const shaded_surface *surface_under(oro_node *node, const oro_mesh *mesh, const float *normals,
                                    part_list parts, const oro_texture *texture)
{
    shaded_surface *s = oro_scratch(node, 1, sizeof *s);
    *s = (shaded_surface){
        mesh,
        normals,
        texture->width - 1,
        texture->height - 1,
        oro_scratch(node, mesh->triangle_count / TRIANGLES_A_BATCH + parts.count, sizeof(batch)),
        .bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY}};
    for (const oro_part *part = parts.items; part < parts.items + parts.count; part++)
        if (part->material == texture->material)
            for (int64_t done = 0; done < part->count; done += TRIANGLES_A_BATCH)
                add_batch(s, part->first + done,
                          oro_clampi(part->count - done, 0, TRIANGLES_A_BATCH));
    return s;
}

/* The first pixel at or past a place, and the last at or before one. Places are not negative. */
static int64_t first_pixel(double from)
{
    return (int64_t)(from + 1 - TOLERANCE);
}

static int64_t last_pixel(double to)
{
    return (int64_t)(to + TOLERANCE);
}

static void order_corners(corner *upper, corner *lower)
{
    if (upper->y > lower->y) {
        const corner other = *upper;
        *upper = *lower;
        *lower = other;
    }
}

/* Where an edge crosses a row. A level one gives `to`. */
static double crossing(corner from, corner to, double y)
{
    return from.y == to.y ? to.x : to.x + (from.x - to.x) * (y - to.y) / (from.y - to.y);
}

/* Gives the pixels of `rect` that lie under a triangle its interpolated normal. */
static void paint_triangle(const shaded_surface *s, int64_t triangle, oro_rect rect, oro_view into)
{
    corner a = corner_at(s, 3 * triangle), b = corner_at(s, 3 * triangle + 1),
           c = corner_at(s, 3 * triangle + 2);
    order_corners(&a, &b);
    order_corners(&b, &c);
    order_corners(&a, &b);
    const int64_t top = oro_clampi(first_pixel(a.y), rect.y, INT64_MAX);
    const int64_t bottom = oro_clampi(last_pixel(c.y), 0, rect.y + rect.height - 1);
    const double area = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
    if (top > bottom || fabs(area) < TOLERANCE * TOLERANCE)
        return;
    float eastward[3], southward[3];
    for (int32_t k = 0; k < 3; k++) {
        const double to_b = b.normal[k] - a.normal[k], to_c = c.normal[k] - a.normal[k];
        eastward[k] = (float)((to_b * (c.y - a.y) - to_c * (b.y - a.y)) * (1 / area));
        southward[k] = (float)((to_c * (b.x - a.x) - to_b * (c.x - a.x)) * (1 / area));
    }
    for (int64_t row = top; row <= bottom; row++) {
        const double y = oro_clamp((double)row, a.y, c.y);
        const double one = crossing(a, c, y), other = crossing(y < b.y ? a : c, b, y);
        const int64_t left = oro_clampi(first_pixel(oro_min(one, other)), rect.x, INT64_MAX);
        const int64_t right =
            oro_clampi(last_pixel(oro_max(one, other)), 0, rect.x + rect.width - 1);
        const float east = (float)((double)rect.x - a.x), south = (float)(y - a.y);
        for (int32_t k = 0; k < 3; k++) {
            float *normals = oro_view_row(&into, k, row - rect.y);
            const float start = a.normal[k] + southward[k] * south;
            for (int32_t x = (int32_t)(left - rect.x); x <= (int32_t)(right - rect.x); x++)
                normals[x] = start + eastward[k] * (east + (float)x);
        }
    }
}

/* The surface's normal at each pixel, not of length 1. It is upright where there is no surface. */
static oro_view paint_normals(oro_node *node, const shaded_surface *s, oro_rect rect)
{
    const oro_view normals = oro_scratch_view(node, 3, rect);
    for (int32_t k = 0; k < 3; k++)
        for (int64_t i = 0; i < normals.plane; i++)
            normals.data[k * normals.plane + i] = (float)(k == 1);
    for (const batch *b = s->batches; b < s->batches + s->batch_count; b++)
        if (last_pixel(b->south) >= rect.y && first_pixel(b->north) < rect.y + rect.height)
            for (int64_t triangle = b->first; triangle < b->first + b->count; triangle++)
                paint_triangle(s, triangle, rect, normals);
    return normals;
}

/* Spare pixels beside the surface take the normal at its edge. */
static void spread_row(const shaded_surface *s, oro_rect rect, float *row)
{
    const int64_t first = oro_clampi(first_pixel(s->bounds.west) - rect.x, 0, rect.width - 1);
    const int64_t last = oro_clampi(last_pixel(s->bounds.east) - rect.x, first, rect.width - 1);
    for (int64_t x = 0; x < first; x++)
        row[x] = row[first];
    for (int64_t x = last + 1; x < rect.width; x++)
        row[x] = row[last];
}

/* From east, north and up to the tangent, the bitangent and the normal, each about its middle. */
static void turn_row(const float *restrict nx, const float *restrict nup,
                     const float *restrict nsouth, int32_t count, float *restrict east,
                     float *restrict north, float *restrict up)
{
    const float tiny = 1e-12f;
    for (int32_t i = 0; i < count; i++) {
        const float across = nx[i] * nx[i] + nup[i] * nup[i] + tiny;
        const float per_across = 1 / sqrtf(across);
        const float per_length = 1 / sqrtf(across + nsouth[i] * nsouth[i]);
        const float along = east[i] * nx[i] + up[i] * nup[i];
        east[i] = (east[i] * nup[i] - up[i] * nx[i]) * per_across;
        up[i] = oro_maxf((along - north[i] * nsouth[i]) * per_length, 0);
        north[i] = (along * nsouth[i] + north[i] * across) * per_across * per_length;
    }
}

void to_tangent_space(oro_node *node, const shaded_surface *surface, oro_rect rect, uint8_t *pixels,
                      int64_t stride)
{
    const float middle = UINT8_MAX / 2.0f;
    const int64_t first = first_pixel(surface->bounds.north);
    const int64_t last = oro_clampi(last_pixel(surface->bounds.south), first, INT64_MAX);
    const int64_t top = oro_clampi(rect.y, first, last);
    const int64_t bottom = oro_clampi(rect.y + rect.height - 1, first, last);
    const oro_view normals = paint_normals(
        node, surface, (oro_rect){rect.x, top, rect.width, (int32_t)(bottom - top + 1)});
    const int64_t width = rect.width;
    float *map = oro_scratch(node, 3 * width, sizeof *map);
    for (int32_t y = 0; y < rect.height; y++, pixels += stride) {
        const oro_view under = oro_view_at(normals, 0, oro_clampi(rect.y + y, top, bottom) - top);
        for (int32_t k = 0; k < 3; k++) {
            spread_row(surface, rect, oro_view_row(&under, k, 0));
            for (int64_t x = 0; x < width; x++)
                map[k * width + x] = (float)pixels[3 * x + k] - middle;
        }
        turn_row(under.data, under.data + under.plane, under.data + 2 * under.plane, rect.width,
                 map, map + width, map + 2 * width);
        for (int64_t i = 0; i < 3 * width; i++)
            map[i] = oro_clampf(map[i] + (middle + 0.5f), 0, UINT8_MAX);
        for (int64_t x = 0; x < width; x++)
            for (int32_t k = 0; k < 3; k++)
                pixels[3 * x + k] = (uint8_t)map[k * width + x];
    }
}
