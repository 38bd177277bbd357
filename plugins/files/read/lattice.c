#include "files/read/lattice.h"

#include <math.h>
#include <orograph/kit/spline.h>

enum { KNOT_SPACING = 16, FOOTPRINT_STEPS = 32 };

/* Files round their corners and cell sizes, so this much of a cell is no difference. */
static const double SLIVER = 0.01;

lattice lattice_of_source(const oro_source *source)
{
    const oro_georef *g = source->georef;
    return (lattice){g,
                     {g->east, g->north, source->spacing_x * g->east_step,
                      source->spacing_y * g->north_step, 0, 0},
                     source->width,
                     source->height,
                     source->path};
}

lattice lattice_of_grid(const oro_grid *grid, const oro_georef *frame, const char *path)
{
    return (lattice){frame, placement_of(&(oro_dataset){.grid = *grid, .georef = frame}),
                     grid->width, grid->height, path};
}

lattice lattice_within(const lattice *whole, oro_rect rect)
{
    lattice within = *whole;
    within.at.east += (double)rect.x * whole->at.across;
    within.at.north -= (double)rect.y * whole->at.down;
    within.width = rect.width;
    within.height = rect.height;
    return within;
}

/* Makes longitudes run on across the date line, on the side where the lattice is. */
static void unwrap(oro_point *points, int64_t count, const lattice *on)
{
    int64_t middle = count / 2;
    while (middle > 0 && isnan(points[middle].x))
        middle--;
    const double center = on->at.east + on->at.across * (double)(on->width - 1) / 2;
    const double goal = points[middle].x + turns_toward(points[middle].x, center);
    for (int64_t i = 0; i < count; i++)
        points[i].x += turns_toward(points[i].x, goal);
}

/* Turns coordinates into columns and rows. NULL for `system` is longitude and latitude. */
static void locate(oro_node *node, const oro_georef *system, const char *path, const lattice *on,
                   oro_point *points, int64_t count)
{
    if (system ? !is_same_system(node, path, system, on->system) : on->system->epsg != EPSG_WGS84)
        need_gis(node, path)->transform(node, system, on->system, points, count);
    if (on->system->in_degrees)
        unwrap(points, count, on);
    for (int64_t i = 0; i < count; i++) {
        points[i].x = (points[i].x - on->at.east) / on->at.across;
        points[i].y = (on->at.north - points[i].y) / on->at.down;
    }
}

/* Edges bend, and a pole may lie within them, so points are spread over the whole area. */
static box footprint_of_area(oro_node *node, const oro_georef *system, const char *path, box area,
                             const lattice *on)
{
    enum { SIDE = FOOTPRINT_STEPS + 1 };
    oro_point points[SIDE * SIDE];
    for (int32_t y = 0; y < SIDE; y++)
        for (int32_t x = 0; x < SIDE; x++)
            points[y * SIDE + x] =
                (oro_point){area.left + (area.right - area.left) * x / FOOTPRINT_STEPS,
                            area.top + (area.bottom - area.top) * y / FOOTPRINT_STEPS, 0};
    locate(node, system, path, on, points, ORO_COUNT(points));
    box all = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (const oro_point *p = points; p < points + ORO_COUNT(points); p++)
        if (isfinite(p->x + p->y))
            all = (box){oro_min(all.left, p->x), oro_min(all.top, p->y), oro_max(all.right, p->x),
                        oro_max(all.bottom, p->y)};
    return all;
}

box footprint(oro_node *node, const lattice *of, const lattice *on)
{
    const placement at = of->at;
    const box area = {at.east, at.north, at.east + at.across * (double)(of->width - 1),
                      at.north - at.down * (double)(of->height - 1)};
    return footprint_of_area(node, of->system, of->path, area, on);
}

box footprint_of_bounds(oro_node *node, const double *bounds, const lattice *on)
{
    const double east = bounds[2] < bounds[0] ? bounds[2] + 360 : bounds[2];
    return footprint_of_area(node, NULL, on->path, (box){bounds[0], bounds[3], east, bounds[1]},
                             on);
}

oro_rect samples_in(box area, double margin, const lattice *within)
{
    const double left = oro_max(ceil(area.left - margin - SLIVER), 0),
                 top = oro_max(ceil(area.top - margin - SLIVER), 0);
    const double right = oro_min(floor(area.right + margin + SLIVER), (double)within->width - 1);
    const double bottom = oro_min(floor(area.bottom + margin + SLIVER), (double)within->height - 1);
    if (!(left <= right && top <= bottom))
        return (oro_rect){0};
    return (oro_rect){(int64_t)left, (int64_t)top, (int32_t)(right - left + 1),
                      (int32_t)(bottom - top + 1)};
}

bool is_aligned(oro_node *node, const lattice *of, const lattice *on, int64_t *x, int64_t *y)
{
    if (!is_same_system(node, of->path, of->system, on->system))
        return false;
    const box area = footprint(node, of, on);
    const double left = oro_round(area.left), top = oro_round(area.top);
    if (!(fabs(left) + fabs(top) < 1e15))
        return false;
    *x = (int64_t)left;
    *y = (int64_t)top;
    return fabs(area.left - left) < SLIVER &&
           fabs(area.right - left - (double)(of->width - 1)) < SLIVER &&
           fabs(area.top - top) < SLIVER &&
           fabs(area.bottom - top - (double)(of->height - 1)) < SLIVER;
}

warp make_warp(oro_node *node, const lattice *from, const lattice *to)
{
    const int64_t columns = (from->width - 1) / KNOT_SPACING + 2,
                  rows = (from->height - 1) / KNOT_SPACING + 2;
    const warp w = {oro_alloc(node, columns * rows, sizeof *w.knots), columns};
    for (int64_t y = 0; y < rows; y++)
        for (int64_t x = 0; x < columns; x++)
            w.knots[y * columns + x] =
                (oro_point){from->at.east + (double)(x * KNOT_SPACING) * from->at.across,
                            from->at.north - (double)(y * KNOT_SPACING) * from->at.down, 0};
    locate(node, from->system, to->path, to, w.knots, columns * rows);
    return w;
}

oro_point warped(const warp *w, int64_t x, int64_t y)
{
    const oro_point *above = w->knots + y / KNOT_SPACING * w->columns + x / KNOT_SPACING,
                    *below = above + w->columns;
    const double east = (double)(x % KNOT_SPACING) / KNOT_SPACING,
                 south = (double)(y % KNOT_SPACING) / KNOT_SPACING;
    return (oro_point){oro_mix(oro_mix(above[0].x, above[1].x, east),
                               oro_mix(below[0].x, below[1].x, east), south),
                       oro_mix(oro_mix(above[0].y, above[1].y, east),
                               oro_mix(below[0].y, below[1].y, east), south),
                       0};
}

/* NaN becomes 0. */
static double limited(double position, int64_t count)
{
    return position > 0 ? oro_min(position, (double)count - 1) : 0;
}

int64_t nearest_sample(oro_point place, int64_t width, int64_t height)
{
    return (int64_t)(limited(place.y, height) + 0.5) * width +
           (int64_t)(limited(place.x, width) + 0.5);
}

float value_between(const float *samples, int64_t width, int64_t height, oro_point place,
                    bool may_overshoot)
{
    const double x = limited(place.x, width), y = limited(place.y, height);
    const int64_t column = (int64_t)x, row = (int64_t)y;
    const int64_t before = oro_clampi(column - 1, 0, width - 1),
                  next = oro_clampi(column + 1, 0, width - 1),
                  after = oro_clampi(column + 2, 0, width - 1);
    const float east = (float)(x - (double)column), south = (float)(y - (double)row);
    float rows[4], sum = 0;
    for (int32_t k = 0; k < 4; k++) {
        const float *at = samples + oro_clampi(row + k - 1, 0, height - 1) * width;
        sum += at[before] + at[column] + at[next] + at[after];
        rows[k] = may_overshoot ? catmull_rom(at[before], at[column], at[next], at[after], east)
                                : monotone_cubic(at[before], at[column], at[next], at[after], east);
    }
    if (isnan(sum))
        return samples[nearest_sample(place, width, height)];
    return may_overshoot ? catmull_rom(rows[0], rows[1], rows[2], rows[3], south)
                         : monotone_cubic(rows[0], rows[1], rows[2], rows[3], south);
}
