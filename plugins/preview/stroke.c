#include "stroke.h"
#include <orograph/kit/segment.h>
#include <orograph/math.h>
#include <string.h>

picture new_picture(oro_node *node, int32_t width, int32_t height)
{
    const int64_t area = (int64_t)width * height;
    float *planes = oro_alloc(node, 3 * area, sizeof(float));
    return (picture){width, height, {planes, planes + area, planes + 2 * area}};
}

void stroke(stencil onto, oro_point from, oro_point to)
{
    const double reach = oro_max(from.z, to.z) + 1, rise = to.y - from.y;
    const int32_t top = (int32_t)oro_clamp(oro_min(from.y, to.y) - reach, 0, onto.height);
    const int32_t bottom = (int32_t)oro_clamp(oro_max(from.y, to.y) + reach + 1, 0, onto.height);
    for (int32_t y = top; y < bottom; y++) {
        /* Only the part of the line within reach of this row counts, so long lines stay cheap. */
        const int is_level = fabs(rise) < 1;
        const double first = is_level ? 0 : oro_clamp((y - reach - from.y) / rise, 0, 1);
        const double last = is_level ? 1 : oro_clamp((y + reach - from.y) / rise, 0, 1);
        const double a = oro_mix(from.x, to.x, first), b = oro_mix(from.x, to.x, last);
        const int32_t left = (int32_t)oro_clamp(oro_min(a, b) - reach, 0, onto.width);
        const int32_t right = (int32_t)oro_clamp(oro_max(a, b) + reach + 1, 0, onto.width);
        float *cover = onto.cover + (int64_t)y * onto.width;
        for (int32_t x = left; x < right; x++) {
            const oro_point pixel = {x, y, 0};
            const oro_point nearest = segment_point(from, to, segment_nearest(from, to, pixel));
            const double inside = nearest.z + 0.5 - plan_distance(nearest, pixel);
            cover[x] = oro_maxf(cover[x], (float)oro_clamp(inside, 0, 1));
        }
    }
}

void ink(const picture *onto, stencil through, int32_t x, int32_t y, oro_color color)
{
    const float parts[] = {color.r, color.g, color.b};
    for (int64_t row = 0; row < through.height; row++) {
        float *cover = through.cover + row * through.width;
        for (int k = 0; k < 3; k++) {
            float *restrict pixels = onto->rgb[k] + (y + row) * onto->width + x;
            for (int32_t i = 0; i < through.width; i++)
                pixels[i] += (parts[k] - pixels[i]) * cover[i] * color.a;
        }
        memset(cover, 0, (size_t)through.width * sizeof *cover);
    }
}
