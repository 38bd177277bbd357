#include "files/read/stretch.h"

#include <orograph/kit/spline.h>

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

static oro_view values_of(oro_node *node, const survey *s, oro_rect rect)
{
    const oro_view view = {oro_scratch(node, (int64_t)rect.width * rect.height, sizeof(float)),
                           rect.width, 0};
    survey_values(node, s, rect, &view);
    return view;
}

static void add_columns(oro_node *node, const survey *s, double step, oro_rect rect,
                        const oro_view *into)
{
    taps *columns = oro_scratch(node, rect.width, sizeof *columns);
    for (int32_t x = 0; x < rect.width; x++)
        columns[x] = taps_at(rect.x + x, step, s->source.width);
    const int64_t left = columns[0].at[0], right = columns[rect.width - 1].at[3];
    const oro_view file =
        values_of(node, s, (oro_rect){left, rect.y, (int32_t)(right - left + 1), rect.height});
    for (int32_t y = 0; y < rect.height; y++) {
        const float *from = oro_view_row(&file, 0, y);
        float *row = oro_view_row(into, 0, y);
        for (int32_t x = 0; x < rect.width; x++) {
            const int64_t *at = columns[x].at;
            row[x] = catmull_rom(from[at[0] - left], from[at[1] - left], from[at[2] - left],
                                 from[at[3] - left], columns[x].fraction);
        }
    }
}

static void add_rows(oro_node *node, const survey *s, double step, oro_rect rect,
                     const oro_view *into)
{
    const int64_t top = taps_at(rect.y, step, s->source.height).at[0];
    const int64_t bottom = taps_at(rect.y + rect.height - 1, step, s->source.height).at[3];
    const oro_view file =
        values_of(node, s, (oro_rect){rect.x, top, rect.width, (int32_t)(bottom - top + 1)});
    for (int32_t y = 0; y < rect.height; y++) {
        const taps t = taps_at(rect.y + y, step, s->source.height);
        const float *from[4];
        for (int32_t k = 0; k < 4; k++)
            from[k] = oro_view_row(&file, 0, t.at[k] - top);
        float *restrict row = oro_view_row(into, 0, y);
        for (int32_t x = 0; x < rect.width; x++)
            row[x] = catmull_rom(from[0][x], from[1][x], from[2][x], from[3][x], t.fraction);
    }
}

void stretched_values(oro_node *node, const survey *s, stretch by, oro_rect rect,
                      const oro_view *into)
{
    if (by.x < 1)
        add_columns(node, s, by.x, rect, into);
    else if (by.y < 1)
        add_rows(node, s, by.y, rect, into);
    else
        survey_values(node, s, rect, into);
}

static int64_t nearest(int64_t index, double step, int64_t count)
{
    return oro_clampi((int64_t)((double)index * step + 0.5), 0, count - 1);
}

void stretched_validity(const survey *s, stretch by, oro_rect rect, const oro_view *into)
{
    const int64_t width = s->source.width;
    for (int32_t y = 0; y < rect.height; y++) {
        float *row = oro_view_row(into, 0, y);
        const int64_t start = nearest(rect.y + y, by.y, s->source.height) * width;
        for (int32_t x = 0; x < rect.width; x++)
            row[x] = s->is_void && s->is_void[start + nearest(rect.x + x, by.x, width)] ? 0 : 1;
    }
}
