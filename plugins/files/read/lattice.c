#include "files/read/lattice.h"

#include <math.h>
#include <orograph/kit/spline.h>

#include "common/source.h"

enum { KNOT_SPACING = 16, FOOTPRINT_STEPS = 32 };

/* Files round their corners and cell sizes, so this much of a cell is no difference. */
static const double SLIVER = 0.01;

/* Meridians that fan out by more than this from one knot to the next are near a pole. */
static const double MOST_DEGREES_PER_KNOT = 2;

lattice lattice_of_source(const oro_source *source)
{
    const oro_georef *g = source->georef;
    return (lattice){g ? g : &NOWHERE,
                     g ? placement_in(g, (oro_point){0}, source->spacing_x, source->spacing_y)
                       : (placement){.across = 1, .down = 1},
                     source->width, source->height, source->path};
}

lattice lattice_of_grid(const oro_grid *grid, const oro_georef *frame, const char *path)
{
    return (lattice){frame, placement_of(&(oro_dataset){.grid = *grid, .georef = frame}),
                     grid->width, grid->height, path};
}

lattice lattice_within(const lattice *whole, oro_rect rect)
{
    const oro_point first = sample_place(whole->at, (double)rect.x, (double)rect.y);
    lattice within = *whole;
    within.at.east = first.x;
    within.at.north = first.y;
    within.width = rect.width;
    within.height = rect.height;
    return within;
}

oro_point middle_of(const lattice *l)
{
    return sample_place(l->at, (double)(l->width - 1) / 2, (double)(l->height - 1) / 2);
}

int64_t columns_around(const lattice *l)
{
    if (!l->system->in_degrees || l->system->turn != 0)
        return 0;
    const double columns = oro_round(360 / l->at.across);
    return columns <= (double)l->width ? (int64_t)columns : 0;
}

/* Makes longitudes run on across the date line, on the side where the lattice is. Returns whether
 * they cannot, since they go round the globe. */
static bool unwrap(oro_point *points, int64_t count, const lattice *on, bool are_continuous)
{
    int64_t middle = count / 2;
    while (middle > 0 && isnan(points[middle].x))
        middle--;
    const double center = middle_of(on).x, shift = turns_toward(points[middle].x, center),
                 goal = points[middle].x + shift;
    double west = INFINITY, east = -INFINITY;
    for (oro_point *p = points; p < points + count; p++) {
        p->x += are_continuous ? shift : turns_toward(p->x, goal);
        west = p->x < west ? p->x : west;
        east = p->x > east ? p->x : east;
    }
    const bool go_round = !are_continuous && east - west > 180;
    for (oro_point *p = points; go_round && p < points + count; p++)
        p->x += turns_toward(p->x, center);
    return go_round;
}

/* Turns coordinates into columns and rows. NULL for `system` is longitude and latitude. Returns as
 * `unwrap` does. */
static bool locate(oro_node *node, const oro_georef *system, const char *path, const lattice *on,
                   oro_point *points, int64_t count)
{
    const bool is_same =
        system ? is_same_system(node, path, system, on->system) : on->system->epsg == EPSG_WGS84;
    if (!is_same)
        need_gis(node, path)->transform(node, system, on->system, points, count);
    const bool go_round = on->system->in_degrees && unwrap(points, count, on, is_same);
    const placement at = on->at;
    const double area = cell_area(at);
    for (oro_point *p = points; p < points + count; p++) {
        const double east = p->x - at.east, south = at.north - p->y;
        p->x = (east * at.down - south * at.row_east) / area;
        p->y = (south * at.across + east * at.column_north) / area;
    }
    return go_round;
}

/* Edges bend, and a pole may lie within them, so points are spread over the whole area. */
static box footprint_of_area(oro_node *node, const oro_georef *system, const char *path,
                             placement at, double columns, double rows, const lattice *on)
{
    const bool is_straight = system && is_same_system(node, path, system, on->system);
    const int32_t steps = is_straight ? 2 : FOOTPRINT_STEPS, count = (steps + 1) * (steps + 1);
    oro_point points[(FOOTPRINT_STEPS + 1) * (FOOTPRINT_STEPS + 1)];
    for (int32_t y = 0; y <= steps; y++)
        for (int32_t x = 0; x <= steps; x++)
            points[y * (steps + 1) + x] = sample_place(at, columns * x / steps, rows * y / steps);
    const bool goes_round = locate(node, system, path, on, points, count);
    box all = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (const oro_point *p = points; p < points + count; p++)
        if (isfinite(p->x + p->y))
            all = box_around(all, (box){p->x, p->y, p->x, p->y});
    if (!goes_round || !system || system->in_degrees)
        return all;
    const double pole = sample_place(on->at, 0, (all.top + all.bottom) / 2).y > 0 ? 90 : -90;
    const double row = (on->at.north - pole) / on->at.down;
    return (box){0, oro_min(all.top, row), (double)on->width - 1, oro_max(all.bottom, row)};
}

box footprint(oro_node *node, const lattice *of, const lattice *on)
{
    return footprint_of_area(node, of->system, of->path, of->at, (double)(of->width - 1),
                             (double)(of->height - 1), on);
}

box footprint_of_bounds(oro_node *node, const double *bounds, const oro_georef *system,
                        const lattice *on)
{
    const double east = bounds[2] < bounds[0] ? bounds[2] + 360 : bounds[2];
    const placement at = {bounds[0], bounds[3], east - bounds[0], bounds[3] - bounds[1], 0, 0};
    return footprint_of_area(node, system, on->path, at, 1, 1, on);
}

static oro_rect samples_between(box area, double margin, box limits)
{
    const double left = oro_max(ceil(area.left - margin - SLIVER), limits.left),
                 top = oro_max(ceil(area.top - margin - SLIVER), limits.top);
    const double right = oro_min(floor(area.right + margin + SLIVER), limits.right);
    const double bottom = oro_min(floor(area.bottom + margin + SLIVER), limits.bottom);
    if (!(left <= right && top <= bottom))
        return (oro_rect){0};
    return (oro_rect){(int64_t)left, (int64_t)top, (int32_t)(right - left + 1),
                      (int32_t)(bottom - top + 1)};
}

oro_rect samples_in(box area, double margin, const lattice *within)
{
    return samples_between(area, margin, box_of(within));
}

oro_rect samples_around(box area, double margin, const lattice *within)
{
    const double turn = (double)columns_around(within);
    const box all = box_of(within);
    return samples_between(area, margin, (box){-turn, 0, all.right + turn, all.bottom});
}

oro_rect samples_under(box area, double margin)
{
    const double far = 2.0 * MOST_SAMPLES_A_SIDE;
    return samples_between(area, margin, (box){-far, -far, far, far});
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

static warp warp_in_steps(oro_node *node, const lattice *from, const lattice *to, int32_t step)
{
    const int64_t columns = (from->width - 1) / step + 2, rows = (from->height - 1) / step + 2;
    const warp w = {oro_alloc(node, columns * rows, sizeof *w.knots), columns, rows, step};
    for (int64_t y = 0; y < rows; y++)
        for (int64_t x = 0; x < columns; x++)
            w.knots[y * columns + x] =
                sample_place(from->at, (double)(x * step), (double)(y * step));
    locate(node, from->system, to->path, to, w.knots, columns * rows);
    return w;
}

static bool fans_out(const warp *w, double most_columns)
{
    for (int64_t y = 0; y + 1 < w->rows; y++)
        for (const oro_point *p = w->knots + y * w->columns, *end = p + w->columns - 1; p < end;
             p++)
            if (fabs(p[1].x - p->x) > most_columns || fabs(p[w->columns].x - p->x) > most_columns)
                return true;
    return false;
}

warp make_warp(oro_node *node, const lattice *from, const lattice *to)
{
    const warp w = warp_in_steps(node, from, to, KNOT_SPACING);
    if (!to->system->in_degrees || from->system->in_degrees || to->system->turn != 0 ||
        !fans_out(&w, MOST_DEGREES_PER_KNOT / to->at.across))
        return w;
    oro_release(node, w.knots);
    return warp_in_steps(node, from, to, 1);
}

oro_point warped(const warp *w, int64_t x, int64_t y)
{
    if (w->step == 1)
        return w->knots[y * w->columns + x];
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
