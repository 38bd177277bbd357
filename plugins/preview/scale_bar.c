/* A bar of a round length with its label, in the picture's lower left corner. */
#include "lettering.h"
#include "preview.h"

static void draw_bar(stencil onto, double unit, double radius, double length, const char *label)
{
    const oro_point left = {4 * unit, 17 * unit, radius}, right = {left.x + length, left.y, radius};
    stroke(onto, left, right);
    stroke(onto, left, (oro_point){left.x, left.y - 3 * unit, radius});
    stroke(onto, right, (oro_point){right.x, right.y - 3 * unit, radius});
    draw_text((pen){onto, {left.x + 4 * unit, 4 * unit, radius}, unit}, label);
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
