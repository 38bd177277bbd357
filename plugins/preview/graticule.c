/* Lines at round coordinates over a map, each labeled with its x or y in meters. */
#include "lettering.h"
#include "preview.h"

/* Lines are at least this many steps of the font apart, so that their labels have room. */
#define LEAST_GAP 64.0

typedef struct {
    oro_node *node;
    const picture *onto;
    stencil layer;
    double unit;  /* pixels in a step of the font */
    double pixel; /* meters */
    double origin[2], step;
} graticule;

static void draw_line(const graticule *g, int32_t axis, double at)
{
    const double radius = 0.5 * g->unit;
    if (axis == 0)
        stroke(g->layer, (oro_point){at, 0, radius}, (oro_point){at, g->onto->height, radius});
    else
        stroke(g->layer, (oro_point){0, at, radius}, (oro_point){g->onto->width, at, radius});
}

/* x is told along the top, to the right of its line, and y along the left, under its line. Labels
 * that would run off the picture or into a corner's label or scale bar are left out. */
static void draw_label(const graticule *g, int32_t axis, double at, double meters, double radius)
{
    const char *text = oro_format(g->node, "%.12g", meters + 0.0);
    const double margin = 3 * g->unit;
    const oro_point corner = {margin + (axis == 0 ? at : 0), margin + (axis == 1 ? at : 0), radius};
    if (corner.x + text_width(text) * g->unit < g->onto->width &&
        corner.y + (axis == 0 ? 1 : 5) * LETTER_HEIGHT * g->unit < g->onto->height &&
        (axis == 0 || at > 2 * LETTER_HEIGHT * g->unit))
        draw_text((pen){g->layer, corner, g->unit}, text);
    oro_release(g->node, text);
}

/* Draws the labels with a pen of this radius, or the lines if it is 0. */
static void draw_layer(const graticule *g, double radius, oro_color color)
{
    for (int32_t axis = 0; axis < 2; axis++) {
        const double first = ceil(g->origin[axis] / g->step);
        const double room = LEAST_GAP * g->unit * (1 + (fabs(first * g->step) >= 1e7));
        const int64_t labeled_every = round_length(oro_max(2 * room * g->pixel / g->step, 1));
        const int32_t pixels = axis == 0 ? g->onto->width : g->onto->height;
        for (int32_t k = 0; k < pixels; k++) {
            const double meters = (first + k) * g->step, at = (meters - g->origin[axis]) / g->pixel;
            if (at > pixels - 1)
                break;
            if (radius == 0)
                draw_line(g, axis, at);
            else if (fmod(first + k, (double)labeled_every) == 0)
                draw_label(g, axis, at, meters, radius);
            oro_progress(g->node, 0.9);
        }
    }
    ink(g->onto, g->layer, 0, 0, color);
}

void draw_graticule(const scene *s, const picture *onto)
{
    const double unit = oro_max(onto->width / 800.0, 1), pixel = s->grid.spacing;
    const double millimeters = oro_clamp(2.5 * LEAST_GAP * unit * pixel * 1000, 1, 1e17);
    const double step = oro_given(s->look->grid_step) ? s->look->grid_step
                                                      : (double)round_length(millimeters) / 1000;
    const graticule g = {s->node, onto,  {onto->width, onto->height, new_plane(s)},
                         unit,    pixel, {s->grid.origin_x, s->grid.origin_y},
                         step};
    draw_layer(&g, 0, (oro_color){0.05f, 0.07f, 0.09f, 0.35f});
    draw_layer(&g, 1.6 * unit, (oro_color){0.05f, 0.07f, 0.09f, 0.6f});
    draw_layer(&g, 0.55 * unit, (oro_color){1, 1, 1, 1});
    oro_release(s->node, g.layer.cover);
}
