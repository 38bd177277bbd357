/* From positions in meters to samples, and back. Each of these is safe for any finite position, and
 * on a grid that is oblong or not at the origin. */
#ifndef OROGRAPH_KIT_GRID_H
#define OROGRAPH_KIT_GRID_H

#include <orograph/kit/buckets.h>
#include <orograph/math.h>

/* The column of a position, with its fraction. It may lie off the grid. */
static inline double grid_column(const oro_grid *grid, double x)
{
    return (x - grid->origin_x) / grid->spacing;
}

static inline double grid_row(const oro_grid *grid, double y)
{
    return (y - grid->origin_y) / grid->spacing;
}

/* Whether a point lies on the grid, edges included. */
static inline bool grid_holds(const oro_grid *grid, oro_point at)
{
    return boxes_meet(box_of_rect(grid, oro_grid_rect(grid)), box_around(at, at, 0));
}

/* The nearest sample, numbered row * width + column as in a port's `samples`. */
static inline int64_t grid_nearest(const oro_grid *grid, oro_point at)
{
    const double column = oro_clamp(grid_column(grid, at.x), 0, (double)(grid->width - 1)),
                 row = oro_clamp(grid_row(grid, at.y), 0, (double)(grid->height - 1));
    return (int64_t)(row + 0.5) * grid->width + (int64_t)(column + 0.5);
}

/* Where the sample of that number lies. z is 0. */
static inline oro_point grid_point(const oro_grid *grid, int64_t sample)
{
    return (oro_point){oro_grid_x(grid, sample % grid->width),
                       oro_grid_y(grid, sample / grid->width), 0};
}

/* A whole raster at a point, bilinearly. Past the edge the nearest sample repeats. */
static inline double grid_value(const oro_grid *grid, const float *samples, oro_point at)
{
    const double u = oro_clamp(grid_column(grid, at.x), 0, (double)(grid->width - 1)),
                 v = oro_clamp(grid_row(grid, at.y), 0, (double)(grid->height - 1));
    const int64_t column = oro_clampi((int64_t)u, 0, grid->width - 2),
                  row = oro_clampi((int64_t)v, 0, grid->height - 2);
    const float *above = samples + row * grid->width + column, *below = above + grid->width;
    return oro_mix(oro_mix(above[0], above[1], u - (double)column),
                   oro_mix(below[0], below[1], u - (double)column), v - (double)row);
}

/* The samples of a rectangle that lie within a box. A side is 0 if there are none. */
static inline oro_rect grid_rect_within(const oro_grid *grid, oro_rect rect, box area)
{
    const double x = (double)rect.x, y = (double)rect.y;
    const double west = oro_clamp(-oro_floor(-grid_column(grid, area.west)), x, x + rect.width),
                 north = oro_clamp(-oro_floor(-grid_row(grid, area.north)), y, y + rect.height);
    const double east =
                     oro_clamp(oro_floor(grid_column(grid, area.east)) + 1, west, x + rect.width),
                 south =
                     oro_clamp(oro_floor(grid_row(grid, area.south)) + 1, north, y + rect.height);
    return (oro_rect){(int64_t)west, (int64_t)north, (int32_t)(east - west),
                      (int32_t)(south - north)};
}

#endif
