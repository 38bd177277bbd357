/* Gathers the meshes' solid triangles, lights them, and casts their shadows on the scene. */
#include "solids.h"
#include <orograph/kit/array.h>
#include <orograph/kit/segment.h>

/* The cells that a ray of sunlight advances at a time. */
#define RAY_STEP 0.5

/* The least upward part of a floor's normal. */
#define FLOOR_NORMAL 0.7

/* Where the ray of sunlight that passes a place meets the land. */
static oro_point shadow_of(const scene *s, const lighting *l, oro_point at)
{
    const double skipped = oro_max(at.z - oro_maxf(s->top, s->sea), 0) / l->up;
    for (double step = skipped;;) {
        at = (oro_point){at.x - l->east * step, at.y - l->south * step, at.z - l->up * step};
        const double gap = at.z - sample(s->surface, spot_near(s, at.x, at.y));
        if (gap < RAY_STEP / 16 || at.x < 0 || at.y < 0 || at.x > s->width || at.y > s->height)
            return at;
        step = oro_min(gap, RAY_STEP);
    }
}

/* East, south and up. */
static oro_point normal_of(const oro_point corners[3])
{
    const oro_point a = corners[0], b = corners[1], c = corners[2];
    const oro_point u = {c.x - a.x, c.y - a.y, c.z - a.z}, v = {b.x - a.x, b.y - a.y, b.z - a.z};
    const oro_point n = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    const double length = oro_max(sqrt(n.x * n.x + n.y * n.y + n.z * n.z), 1e-100);
    return (oro_point){n.x / length, n.y / length, n.z / length};
}

static double toward_sun(const lighting *l, oro_point normal)
{
    return normal.x * l->east + normal.y * l->south + normal.z * l->up;
}

static rgb lit_corner(const lighting *l, oro_color color, oro_point normal, float sunlight)
{
    /* The ground throws some light back up. */
    const float sky = 0.8f + 0.2f * (float)normal.z;
    const float sun = (float)oro_max(toward_sun(l, normal), 0) * sunlight;
    return (rgb){color.r * color.r * (l->sun[0] * sun + l->sky[0] * sky),
                 color.g * color.g * (l->sun[1] * sun + l->sky[1] * sky),
                 color.b * color.b * (l->sun[2] * sun + l->sky[2] * sky)};
}

typedef struct {
    const scene *s;
    lighting light;
    ARRAY(solid_face) faces;
    sheet shadows;
} gathering;

static void gather_face(gathering *into, const oro_mesh *mesh, int64_t triangle, overlay item,
                        oro_color of_material)
{
    const scene *s = into->s;
    solid_face made;
    corners_of(s, mesh, triangle, made.corners);
    const oro_point flat = normal_of(made.corners);
    made.is_floor = flat.z > FLOOR_NORMAL;
    oro_point shadow[3];
    bool is_raised = false;
    for (int32_t k = 0; k < 3; k++) {
        const int64_t vertex = mesh->indices[3 * triangle + k];
        const float *n = mesh->normals ? mesh->normals + 3 * vertex : NULL;
        const oro_color color = oro_given(item.color.r) ? item.color
                                : mesh->colors          ? mesh->colors[vertex]
                                                        : of_material;
        shadow[k] = shadow_of(s, &into->light, made.corners[k]);
        is_raised |= made.corners[k].z - shadow[k].z > RAY_STEP / 2;
        made.light[k] = lit_corner(&into->light, color, n ? (oro_point){n[0], n[2], n[1]} : flat,
                                   sample(s->sun, spot_near(s, shadow[k].x, shadow[k].y)));
    }
    ARRAY_PUSH(s->node, &into->faces, made);
    if (!is_raised || toward_sun(&into->light, flat) <= 0)
        return;
    if (!into->shadows.cover)
        into->shadows = (sheet){new_plane(s), new_plane(s)};
    add_triangle(s, &into->shadows, shadow);
}

static void gather_mesh(gathering *into, const oro_mesh *mesh, overlay item)
{
    for (int32_t p = 0; p < part_count(mesh); p++) {
        const oro_part part = part_at(mesh, p);
        if (part.level > 0 || is_water_part(mesh, part, item))
            continue;
        const oro_color color =
            part.material < 0 ? item.color : mesh->materials[part.material].color;
        for (int64_t t = part.first; t < part.first + part.count; t++) {
            gather_face(into, mesh, t, item, color);
            if (t % 4096 == 0)
                oro_progress(into->s->node, 0.5);
        }
    }
}

static void darken_row(const scene *s, void *context, int32_t y)
{
    const float *cover = row_of(s, context, y);
    float *sun = row_of(s, s->sun, y);
    for (int32_t x = 0; x < s->width; x++)
        sun[x] *= 1 - s->look->shadows * oro_minf(cover[x], 1);
}

void raise_solids(scene *s)
{
    gathering all = {.s = s, .light = choose_lighting(s)};
    for (int64_t k = 0; k < overlay_count(s); k++) {
        const overlay item = overlay_at(s, k);
        if (s->node->in[item.in]->type == ORO_MESH)
            gather_mesh(&all, s->node->in[item.in]->geometry, item);
    }
    s->faces = all.faces.items;
    s->face_count = all.faces.count;
    if (all.shadows.cover)
        for_each_row(s, darken_row, all.shadows.cover);
    oro_release(s->node, all.shadows.cover);
    oro_release(s->node, all.shadows.level);
}

double floor_height(const scene *s, double x, double y)
{
    double highest = -1;
    for (int64_t i = 0; i < s->face_count; i++) {
        const oro_point *at = s->faces[i].corners;
        double area = 0, volume = 0;
        bool is_inside = s->faces[i].is_floor;
        for (int32_t k = 0; k < 3 && is_inside; k++) {
            const oro_point a = at[(k + 1) % 3], b = at[(k + 2) % 3];
            const double share = (b.x - x) * (a.y - y) - (a.x - x) * (b.y - y);
            is_inside = share >= 0;
            area += share;
            volume += share * at[k].z;
        }
        if (is_inside && area > 0)
            highest = oro_max(highest, volume / area);
    }
    return highest;
}
