/* Brings a mosaic's samples onto a read's grid. */
#include <orograph/kit/spline.h>

#include "files/read/layout.h"

/* The four samples around a position, and how far it lies between the middle two. */
typedef struct {
    int64_t at[4];
    float fraction;
} taps;

static taps taps_at(int64_t index, double step, int64_t count)
{
    const double position = (double)index * step;
    const int64_t i = (int64_t)position;
    return (taps){{oro_clampi(i - 1, 0, count - 1), oro_clampi(i, 0, count - 1),
                   oro_clampi(i + 1, 0, count - 1), oro_clampi(i + 2, 0, count - 1)},
                  (float)(position - (double)i)};
}

static oro_view values_of(oro_node *node, const mosaic *m, oro_rect rect)
{
    const oro_view view = oro_scratch_view(node, 1, rect);
    part_values(node, &m->joined, rect, &view);
    return view;
}

static void add_columns(oro_node *node, const layout *l, const mosaic *m, oro_rect rect,
                        const oro_view *into)
{
    taps *columns = oro_scratch(node, rect.width, sizeof *columns);
    for (int32_t x = 0; x < rect.width; x++)
        columns[x] = taps_at(rect.x + x, l->step_x, m->whole.width);
    const int64_t left = columns[0].at[0], right = columns[rect.width - 1].at[3];
    const oro_view file =
        values_of(node, m, (oro_rect){left, rect.y, (int32_t)(right - left + 1), rect.height});
    for (int32_t y = 0; y < rect.height; y++) {
        const float *from = oro_view_row(&file, 0, y);
        float *row = oro_view_row(into, 0, y);
        for (int32_t x = 0; x < rect.width; x++) {
            const int64_t *at = columns[x].at;
            const float a = from[at[0] - left], b = from[at[1] - left], c = from[at[2] - left],
                        d = from[at[3] - left];
            row[x] = l->may_overshoot ? catmull_rom(a, b, c, d, columns[x].fraction)
                                      : monotone_cubic(a, b, c, d, columns[x].fraction);
        }
    }
}

static void add_rows(oro_node *node, const layout *l, const mosaic *m, oro_rect rect,
                     const oro_view *into)
{
    const int64_t top = taps_at(rect.y, l->step_y, m->whole.height).at[0];
    const int64_t bottom = taps_at(rect.y + rect.height - 1, l->step_y, m->whole.height).at[3];
    const oro_view file =
        values_of(node, m, (oro_rect){rect.x, top, rect.width, (int32_t)(bottom - top + 1)});
    for (int32_t y = 0; y < rect.height; y++) {
        const taps t = taps_at(rect.y + y, l->step_y, m->whole.height);
        const float *from[4];
        for (int32_t k = 0; k < 4; k++)
            from[k] = oro_view_row(&file, 0, t.at[k] - top);
        float *restrict row = oro_view_row(into, 0, y);
        if (l->may_overshoot)
            for (int32_t x = 0; x < rect.width; x++)
                row[x] = catmull_rom(from[0][x], from[1][x], from[2][x], from[3][x], t.fraction);
        else
            for (int32_t x = 0; x < rect.width; x++)
                row[x] = monotone_cubic(from[0][x], from[1][x], from[2][x], from[3][x], t.fraction);
    }
}

static void reproject(const layout *l, const mosaic *m, oro_rect rect, const oro_view *into)
{
    for (int32_t y = 0; y < rect.height; y++) {
        float *row = oro_view_row(into, 0, y);
        for (int32_t x = 0; x < rect.width; x++)
            row[x] = value_between(m->joined.samples, m->whole.width, m->whole.height,
                                   warped(&l->warp, rect.x + x, rect.y + y), l->may_overshoot);
    }
}

void laid_values(oro_node *node, const layout *l, const mosaic *m, oro_rect rect,
                 const oro_view *into)
{
    if (l->is_reprojected)
        reproject(l, m, rect, into);
    else if (l->step_x < 1)
        add_columns(node, l, m, rect, into);
    else if (l->step_y < 1)
        add_rows(node, l, m, rect, into);
    else
        part_values(node, &m->joined, rect, into);
}

static float validity(const layout *l, const mosaic *m, int64_t x, int64_t y)
{
    const oro_point place = l->is_reprojected
                                ? warped(&l->warp, x, y)
                                : (oro_point){(double)x * l->step_x, (double)y * l->step_y, 0};
    if (l->is_reprojected && !is_within(place, m->whole.width, m->whole.height))
        return 0;
    if (l->feather.meters > 0)
        return feather_at(&l->feather, place);
    return !m->is_void || !m->is_void[nearest_sample(place, m->whole.width, m->whole.height)];
}

void laid_validity(const layout *l, const mosaic *m, oro_rect rect, const oro_view *into)
{
    for (int32_t y = 0; y < rect.height; y++) {
        float *row = oro_view_row(into, 0, y);
        for (int32_t x = 0; x < rect.width; x++)
            row[x] = validity(l, m, rect.x + x, rect.y + y);
    }
}
