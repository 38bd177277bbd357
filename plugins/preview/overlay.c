/* Draws roads, outlines, cells and points over the lit scene. */
#include "preview.h"
#include <orograph/kit/segment.h>

static stencil stencil_on(const scene *s, float *plane)
{
    return (stencil){s->width, s->height, plane};
}

/* A place in the world, as the center of a pen that is `width` cells wide. */
static oro_point pen_at(const scene *s, oro_point place, double width)
{
    oro_point pen = in_cells(s, place);
    pen.z = width / 2;
    return pen;
}

void stroke_path(const scene *s, float *plane, const oro_paths *paths, int64_t path,
                 double thinnest, double widest)
{
    const int64_t first = paths->starts[path], last = paths->starts[path + 1] - 1;
    oro_point from = {0};
    for (int64_t i = first; i <= last; i++) {
        const double width = oro_clamp(paths->widths[i] / s->grid.spacing, thinnest, widest);
        const oro_point to = pen_at(s, paths->points[i], width);
        /* Steps far shorter than the width would cover the same samples again and again. */
        if (i > first && i < last && plan_distance(from, to) < width / 8)
            continue;
        if (i > first)
            stroke(stencil_on(s, plane), from, to);
        from = to;
    }
    oro_progress(s->node, 0.7);
}

static oro_color color_or(overlay item, uint32_t rgb, float alpha)
{
    oro_color usual = hex_color(rgb);
    usual.a = alpha;
    return oro_given(item.color.r) ? item.color : usual;
}

static double width_or(const scene *s, overlay item, double usual)
{
    return (oro_given(item.width) ? item.width : usual) * hairline(s);
}

static void paint(const scene *s, float *plane, oro_color color)
{
    ink(&s->color, stencil_on(s, plane), 0, 0, color);
}

static oro_color outline_color(overlay item)
{
    return color_or(item, 0x1c2024, 0.45f);
}

/* Rivers without a color of their own are water, and have been drawn as such. */
static void draw_paths(const scene *s, float *plane, const oro_paths *paths, overlay item)
{
    const uint32_t not_roads = ORO_PATH_OUTLINE | (oro_given(item.color.r) ? 0 : ORO_PATH_DOWNHILL);
    const double road = width_or(s, item, 2), outline = width_or(s, item, 1.1);
    for (int64_t p = 0; p < paths->count; p++)
        if (!(paths->flags[p] & not_roads))
            stroke_path(s, plane, paths, p, road, oro_given(item.width) ? road : 1e6);
    paint(s, plane, color_or(item, s->look->view == VIEW_EYE ? 0xa8977a : 0xe8d9b5, 0.9f));
    for (int64_t p = 0; p < paths->count; p++)
        if (paths->flags[p] & ORO_PATH_OUTLINE)
            stroke_path(s, plane, paths, p, outline, outline);
    paint(s, plane, outline_color(item));
}

static void draw_cells(const scene *s, float *plane, const oro_cells *cells, overlay item)
{
    const double width = width_or(s, item, 1.1);
    for (int32_t e = 0; e < cells->edge_count; e++) {
        const int32_t *ends = cells->edges[e].corners;
        stroke(stencil_on(s, plane), pen_at(s, cells->corners[ends[0]], width),
               pen_at(s, cells->corners[ends[1]], width));
    }
    paint(s, plane, outline_color(item));
}

static void draw_dots(const scene *s, float *plane, const oro_points *points, double width,
                      oro_color color)
{
    for (int64_t i = 0; i < points->count; i++) {
        const oro_point dot = pen_at(s, points->points[i], width);
        stroke(stencil_on(s, plane), dot, dot);
        if (i % 4096 == 0)
            oro_progress(s->node, 0.7);
    }
    paint(s, plane, color);
}

static void draw_points(const scene *s, float *plane, const oro_points *points, overlay item)
{
    const double room = sqrt((double)s->width * s->height / (double)(points->count + 1));
    const double width =
        width_or(s, item, oro_clamp(room / hairline(s) / 5, 1.5, WIDEST_USUAL_DOT));
    draw_dots(s, plane, points, width * 1.4, (oro_color){0.08f, 0.09f, 0.1f, 0.6f});
    draw_dots(s, plane, points, width, color_or(item, 0xffffff, 1));
}

void draw_overlays(const scene *s)
{
    float *plane = NULL;
    for (int64_t k = 0; k < overlay_count(s); k++) {
        const overlay item = overlay_at(s, k);
        const oro_port *port = s->node->in[item.in];
        if (!(port->type & (ORO_PATHS | ORO_POINTS | ORO_CELLS)))
            continue;
        plane = plane ? plane : new_plane(s);
        if (port->type == ORO_PATHS)
            draw_paths(s, plane, port->geometry, item);
        else if (port->type == ORO_CELLS)
            draw_cells(s, plane, port->geometry, item);
        else if (s->look->view != VIEW_EYE)
            draw_points(s, plane, port->geometry, item);
    }
    oro_release(s->node, plane);
}
