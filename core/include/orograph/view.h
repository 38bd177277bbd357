/* Finding one's way on a grid, and among samples in memory. Include <orograph/plugin.h>. */
#ifndef OROGRAPH_VIEW_H
#define OROGRAPH_VIEW_H

#include <orograph/data.h>

#include <string.h>

/* The world position of a column. Always take positions from here, never from a block's corner. */
static inline double oro_grid_x(const oro_grid *grid, int64_t column)
{
    return grid->origin_x + (double)column * grid->spacing;
}

/* The world position of a row. */
static inline double oro_grid_y(const oro_grid *grid, int64_t row)
{
    return grid->origin_y + (double)row * grid->spacing;
}

/* Meters from the first to the last of so many samples. */
static inline double oro_grid_length(const oro_grid *grid, int64_t samples)
{
    return (double)(samples - 1) * grid->spacing;
}

/* The nearest whole number in low..high. */
static inline int64_t oro_clampi(int64_t value, int64_t low, int64_t high)
{
    return value < low ? low : value > high ? high : value;
}

/* All of a grid, without its margin. */
static inline oro_rect oro_grid_rect(const oro_grid *grid)
{
    const oro_rect all = {0, 0, (int32_t)grid->width, (int32_t)grid->height};
    return all;
}

/* The last level. Level k has every 2^k-th sample of level 0, from the same origin. */
enum { ORO_COARSEST_LEVEL = 24 };

/* The margin of a grid that has no end. */
#define ORO_ENDLESS ((int64_t)1 << 40)

/* A level of a grid. One too coarse for two samples a side has them, past the grid's edge. */
static inline oro_grid oro_grid_on_level(oro_grid grid, int32_t level)
{
    const int64_t step = (int64_t)1 << level;
    grid.width = oro_clampi((grid.width - 1) / step + 1, 2, INT64_MAX);
    grid.height = oro_clampi((grid.height - 1) / step + 1, 2, INT64_MAX);
    grid.spacing *= (double)step;
    grid.margin = grid.margin >= ORO_ENDLESS ? grid.margin : (grid.margin + step - 1) / step;
    return grid;
}

/* The same, but every chunk of an endless world has the same samples on it. So there it starts on
 * the last of those that is not past the grid's origin. */
static inline oro_grid oro_grid_on_shared_level(oro_grid grid, int32_t level)
{
    double *const origins[] = {&grid.origin_x, &grid.origin_y};
    for (int32_t i = 0; i < 2 && grid.margin >= ORO_ENDLESS; i++) {
        const double index = *origins[i] / grid.spacing + 1.0 / 4096;
        const int64_t whole = (int64_t)index - (index < (double)(int64_t)index);
        *origins[i] -= (double)(whole & (((int64_t)1 << level) - 1)) * grid.spacing;
    }
    return oro_grid_on_level(grid, level);
}

/* A rectangle with `x` more columns and `y` more rows on each side. */
static inline oro_rect oro_rect_grown(oro_rect rect, int32_t x, int32_t y)
{
    const oro_rect grown = {rect.x - x, rect.y - y, rect.width + 2 * x, rect.height + 2 * y};
    return grown;
}

/* Row y of one channel, counted from the view's corner. */
static inline float *oro_view_row(const oro_view *view, int32_t channel, int64_t y)
{
    return view->data + channel * view->plane + y * view->stride;
}

/* The same samples, counted from another corner. */
static inline oro_view oro_view_at(oro_view view, int64_t x, int64_t y)
{
    view.data += y * view.stride + x;
    return view;
}

/* Copies as many samples as `rect` has, from corner to corner. */
static inline void oro_view_copy(oro_view into, oro_view from, int32_t channels, oro_rect rect)
{
    for (int32_t channel = 0; channel < channels; channel++)
        for (int32_t y = 0; y < rect.height; y++)
            memcpy(oro_view_row(&into, channel, y), oro_view_row(&from, channel, y),
                   (size_t)rect.width * sizeof(float));
}

/* Sets as many samples as `rect` has, in the first channel. */
static inline void oro_view_fill(oro_view view, oro_rect rect, float value)
{
    for (int32_t y = 0; y < rect.height; y++) {
        float *row = oro_view_row(&view, 0, y);
        for (int32_t x = 0; x < rect.width; x++)
            row[x] = value;
    }
}

#endif
