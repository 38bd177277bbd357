/* A bar of a round length with its label, in the picture's lower left corner. */
#include "preview.h"
#include <orograph/kit/segment.h>

/* A glyph is strokes of quadratic curves: a start, then a handle and an end for each curve. A point
 * is two digits, x and then y, with the baseline at y = 8. */
static const struct {
    char letter;
    double advance;
    const char *strokes[3];
} glyphs[] = {{'0', 6.4, {"04 00 20 40 44 48 28 08 04"}},
              {'1', 4.8, {"02 11 20 24 28"}},
              {'2', 6.4, {"01 10 20 40 42 44 08 28 48"}},
              {'5', 6.4, {"40 20 00 02 03 43 45 48 28 18 07"}},
              {'k', 6.0, {"00 04 08", "43 24 06", "25 36 48"}},
              {'m', 8.0, {"03 05 08", "05 03 23 33 35 36 38", "35 33 53 63 65 66 68"}},
              {' ', 3.0, {NULL}}};

/* Where the text goes: the next glyph's corner, with the pen's radius as z. */
typedef struct {
    stencil onto;
    oro_point at;
    double unit; /* pixels in a step of a glyph's grid */
} pen;

static oro_point place(const pen *p, const char *digits)
{
    return (oro_point){p->at.x + (digits[0] - '0') * p->unit, p->at.y + (digits[1] - '0') * p->unit,
                       p->at.z};
}

static void draw_curves(const pen *p, const char *points)
{
    const int steps = 6;
    for (; points[2]; points += 6) {
        const oro_point start = place(p, points), handle = place(p, points + 3);
        const oro_point end = place(p, points + 6);
        oro_point from = start;
        for (int step = 1; step <= steps; step++) {
            const double t = (double)step / steps;
            const oro_point to =
                segment_point(segment_point(start, handle, t), segment_point(handle, end, t), t);
            stroke(p->onto, from, to);
            from = to;
        }
    }
}

static void draw_text(pen p, const char *text)
{
    for (; *text; text++) {
        size_t g = 0;
        while (g + 1 < ORO_COUNT(glyphs) && glyphs[g].letter != *text)
            g++;
        for (int k = 0; k < 3 && glyphs[g].strokes[k]; k++)
            draw_curves(&p, glyphs[g].strokes[k]);
        p.at.x += glyphs[g].advance * p.unit;
    }
}

static void draw_bar(stencil onto, double unit, double radius, double length, const char *label)
{
    const oro_point left = {4 * unit, 17 * unit, radius}, right = {left.x + length, left.y, radius};
    stroke(onto, left, right);
    stroke(onto, left, (oro_point){left.x, left.y - 3 * unit, radius});
    stroke(onto, right, (oro_point){right.x, right.y - 3 * unit, radius});
    draw_text((pen){onto, {left.x + 4 * unit, 4 * unit, radius}, unit}, label);
}

/* The longest of 1, 2, 5, 10, 20, ... that is at most `limit`, which is 1 or more. */
static int64_t round_length(double limit)
{
    int64_t decade = 1;
    while ((double)decade * 10 <= limit)
        decade *= 10;
    return decade * ((double)decade * 5 <= limit ? 5 : (double)decade * 2 <= limit ? 2 : 1);
}

void draw_scale_bar(oro_node *node, const picture *onto, double meters_a_pixel)
{
    const double unit = oro_max(onto->width / 640.0, 1), room = onto->width / 5.0;
    const double limit = room * meters_a_pixel * 1000;
    const int32_t margin = (int32_t)(8 * unit);
    stencil corner = {onto->width - margin, (int32_t)(21 * unit), NULL};
    if (onto->width < 160 || onto->height < 3 * corner.height || limit < 1 || limit > 1e12)
        return;

    const int64_t millimeters = round_length(limit);
    const long long in_unit = millimeters < 1000 ? 1 : millimeters < 1000000 ? 1000 : 1000000;
    const char *label = oro_format(node, "%lld %s", millimeters / in_unit,
                                   in_unit == 1      ? "mm"
                                   : in_unit == 1000 ? "m"
                                                     : "km");
    const double length = (double)millimeters / 1000 / meters_a_pixel;
    const int32_t top = onto->height - margin - corner.height;
    corner.cover = oro_alloc(node, (int64_t)corner.width * corner.height, sizeof(float));
    draw_bar(corner, unit, 1.5 * unit, length, label);
    ink(onto, corner, margin, top, (oro_color){0.05f, 0.07f, 0.09f, 0.5f});
    draw_bar(corner, unit, 0.6 * unit, length, label);
    ink(onto, corner, margin, top, (oro_color){1, 1, 1, 1});
    oro_release(node, corner.cover);
}
