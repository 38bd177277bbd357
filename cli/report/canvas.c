#include "cli/report/canvas.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <orograph/math.h>

static const oro_color background = {0.93f, 0.92f, 0.89f, 1}, ink = {0.13f, 0.36f, 0.62f, 1};

static void set_pixel(const canvas *picture, int64_t x, int64_t y, oro_color color)
{
    if (x < 0 || y < 0 || x >= picture->grid.width || y >= picture->grid.height)
        return;
    oro_view_row(&picture->pixels, 0, y)[x] = oro_clampf(color.r, 0, 1);
    oro_view_row(&picture->pixels, 1, y)[x] = oro_clampf(color.g, 0, 1);
    oro_view_row(&picture->pixels, 2, y)[x] = oro_clampf(color.b, 0, 1);
}

static oro_color plus(oro_color sum, oro_color color, float share)
{
    return (oro_color){sum.r + color.r * share, sum.g + color.g * share, sum.b + color.b * share,
                       1};
}

static oro_color tint_at(float fraction)
{
    static const oro_color stops[] = {{0.33f, 0.50f, 0.42f, 1},
                                      {0.58f, 0.66f, 0.44f, 1},
                                      {0.80f, 0.72f, 0.52f, 1},
                                      {0.70f, 0.60f, 0.54f, 1},
                                      {0.97f, 0.96f, 0.95f, 1}};
    const float along = oro_clampf(fraction, 0, 0.9999f) * 4, beyond = along - floorf(along);
    return plus(plus((oro_color){0, 0, 0, 1}, stops[(int32_t)along], 1 - beyond),
                stops[(int32_t)along + 1], beyond);
}

static float fraction_of(float value, float low, float high)
{
    return high > low ? (float)(((double)value - low) / ((double)high - low)) : 0.5f;
}

static double height_near(const canvas *picture, oro_view heights, int64_t x, int64_t y,
                          float otherwise)
{
    const float height = oro_view_row(
        &heights, 0,
        oro_clampi(y, 0, picture->grid.height - 1))[oro_clampi(x, 0, picture->grid.width - 1)];
    return isnan(height) ? otherwise : height;
}

/* A hillshade, colored by height within low..high. NaN heights are left as background. */
static void paint_relief(const canvas *picture, oro_view heights, float low, float high)
{
    /* The relief is scaled to the picture, so that any quantity shows its shape. */
    const double scale = high > low ? 0.09 * (double)picture->grid.width / ((double)high - low) : 0;
    for (int64_t y = 0; y < picture->grid.height; y++)
        for (int64_t x = 0; x < picture->grid.width; x++) {
            const float here = oro_view_row(&heights, 0, y)[x];
            if (isnan(here))
                continue;
            const double east = scale * (height_near(picture, heights, x + 1, y, here) -
                                         height_near(picture, heights, x - 1, y, here));
            const double south = scale * (height_near(picture, heights, x, y + 1, here) -
                                          height_near(picture, heights, x, y - 1, here));
            const double light =
                (0.5 * east + 0.5 * south + 0.7) / sqrt(east * east + south * south + 1);
            set_pixel(picture, x, y,
                      plus((oro_color){0, 0, 0, 1}, tint_at(fraction_of(here, low, high)),
                           (float)(0.4 + 0.8 * fmax(light, 0))));
        }
}

static oro_color color_of_layers(const orograph_port *port, oro_view samples, int64_t x, int64_t y)
{
    static const oro_color primaries[] = {
        {1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {0.8f, 0.8f, 0.8f, 1}};
    oro_color sum = {0, 0, 0, 1};
    for (int32_t c = 0; c < port->channels && (port->kind != ORO_KIND_COLOR || c < 3); c++) {
        const float value = oro_view_row(&samples, c, y)[x];
        const bool has_color =
            port->colors && port->kind == ORO_KIND_WEIGHTS && !isnan(port->colors[c].r);
        sum = plus(sum, has_color ? port->colors[c] : primaries[c % 4],
                   port->kind == ORO_KIND_NORMAL ? value / 2 + 0.5f : value);
    }
    return sum;
}

void paint_raster(const canvas *picture, const orograph_port *port, oro_view samples, float low,
                  float high)
{
    if (port->type == ORO_HEIGHTMAP && port->kind == ORO_KIND_HEIGHT) {
        paint_relief(picture, samples, low, high);
        return;
    }
    for (int64_t y = 0; y < picture->grid.height; y++)
        for (int64_t x = 0; x < picture->grid.width; x++) {
            const float value = oro_view_row(&samples, 0, y)[x];
            const float gray = port->kind == ORO_KIND_MASK ? value : fraction_of(value, low, high);
            set_pixel(picture, x, y,
                      port->type == ORO_LAYERS ? color_of_layers(port, samples, x, y)
                                               : (oro_color){gray, gray, gray, 1});
        }
}

/* In pixels, and not far off the picture. */
static oro_point on_picture(const canvas *picture, oro_point point)
{
    const oro_grid *grid = &picture->grid;
    return (oro_point){oro_clamp((point.x - grid->origin_x) / grid->spacing, -2048, 2048),
                       oro_clamp((point.y - grid->origin_y) / grid->spacing, -2048, 2048), point.z};
}

static void draw_line(const canvas *picture, oro_point from, oro_point to)
{
    from = on_picture(picture, from);
    to = on_picture(picture, to);
    const int32_t steps = (int32_t)fmax(fabs(to.x - from.x), fabs(to.y - from.y)) + 1;
    for (int32_t i = 0; i <= steps; i++)
        set_pixel(picture, llround(from.x + (to.x - from.x) * i / steps),
                  llround(from.y + (to.y - from.y) * i / steps), ink);
}

static double turn(oro_point a, oro_point b, double x, double y)
{
    return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

static void raise_to_triangle(const canvas *picture, oro_view heights, const oro_point corner[3])
{
    const oro_point a = corner[0], b = corner[1], c = corner[2];
    const double area = turn(a, b, c.x, c.y);
    const int64_t west = (int64_t)fmax(0, ceil(fmin(a.x, fmin(b.x, c.x)))),
                  east = (int64_t)fmin((double)picture->grid.width - 1, fmax(a.x, fmax(b.x, c.x)));
    const int64_t north = (int64_t)fmax(0, ceil(fmin(a.y, fmin(b.y, c.y)))),
                  south =
                      (int64_t)fmin((double)picture->grid.height - 1, fmax(a.y, fmax(b.y, c.y)));
    for (int64_t y = north; area != 0 && y <= south; y++)
        for (int64_t x = west; x <= east; x++) {
            const double u = turn(b, c, (double)x, (double)y) / area,
                         v = turn(c, a, (double)x, (double)y) / area;
            float *height = &oro_view_row(&heights, 0, y)[x];
            if (fmin(fmin(u, v), 1 - u - v) >= -1e-6)
                *height = fmaxf(*height, (float)(u * a.z + v * b.z + (1 - u - v) * c.z));
        }
}

static const char *paint_mesh(const canvas *picture, const oro_mesh *mesh)
{
    const int64_t pixels = picture->grid.width * picture->grid.height;
    const oro_view heights = {NEW_ARRAY(float, pixels), picture->grid.width, pixels};
    for (int64_t i = 0; i < pixels; i++)
        heights.data[i] = NAN;
    float low = INFINITY, high = -INFINITY;
    for (int64_t t = 0; t < mesh->triangle_count; t++) {
        oro_point corner[3];
        for (int32_t k = 0; k < 3; k++) {
            const float *at = &mesh->positions[3 * (int64_t)mesh->indices[3 * t + k]];
            corner[k] =
                on_picture(picture, (oro_point){mesh->origin.x + at[0], mesh->origin.y + at[2],
                                                mesh->origin.z + at[1]});
            low = fminf(low, (float)corner[k].z);
            high = fmaxf(high, (float)corner[k].z);
        }
        raise_to_triangle(picture, heights, corner);
    }
    paint_relief(picture, heights, low, high);
    return format("%" PRId64 " triangles", mesh->triangle_count);
}

const char *paint_geometry(const canvas *picture, uint32_t type, const void *geometry)
{
    for (int64_t y = 0; y < picture->grid.height; y++)
        for (int64_t x = 0; x < picture->grid.width; x++)
            set_pixel(picture, x, y, background);
    if (type == ORO_MESH)
        return paint_mesh(picture, geometry);
    if (type == ORO_PATHS) {
        const oro_paths *paths = geometry;
        for (int64_t p = 0; p < paths->count; p++)
            for (int64_t i = paths->starts[p] + 1; i < paths->starts[p + 1]; i++)
                draw_line(picture, paths->points[i - 1], paths->points[i]);
        return format("%" PRId64 " paths", paths->count);
    }
    if (type == ORO_POINTS) {
        const oro_points *points = geometry;
        for (int64_t i = 0; i < points->count; i++) {
            const oro_point at = on_picture(picture, points->points[i]);
            for (int32_t k = 0; k < 4; k++)
                set_pixel(picture, (int64_t)floor(at.x) + k % 2, (int64_t)floor(at.y) + k / 2, ink);
        }
        return format("%" PRId64 " points", points->count);
    }
    const oro_cells *cells = geometry;
    for (int32_t i = 0; i < cells->edge_count; i++)
        draw_line(picture, cells->corners[cells->edges[i].corners[0]],
                  cells->corners[cells->edges[i].corners[1]]);
    return format("%d cells", cells->site_count);
}
