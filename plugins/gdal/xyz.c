#include "gdal/xyz.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "common/source.h"
#include "gdal/xyz_rows.h"

/* Fewer rows than one in so many samples are loose points. */
enum { MOST_SAMPLES_PER_ROW = 64 };

/* Files round their coordinates by up to this much of a cell. */
static const double MOST_ROUNDING = 0.1;

/* Evenly spaced coordinates. */
typedef struct {
    double first, step, count;
} axis;

static int by_value(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Rounding would add up over many steps, so each gap is counted by itself. Sorts the values. */
static axis axis_through(double *values, int64_t count)
{
    qsort(values, (size_t)count, sizeof *values, by_value);
    const double span = values[count - 1] - values[0], noise = span * 1e-8;
    double least = INFINITY, cells = 0;
    for (int64_t i = 1; i < count; i++)
        if (values[i] - values[i - 1] > noise)
            least = oro_min(least, values[i] - values[i - 1]);
    for (int64_t i = 1; i < count; i++)
        cells += oro_round((values[i] - values[i - 1]) / least);
    return (axis){values[0], span / cells, cells + 1};
}

/* A grid repeats each coordinate many times. Most of those are dropped before the sort, by a table
 * of the latest value for each hash. */
static axis axis_of(oro_node *node, const oro_point *points, int64_t count, bool is_north)
{
    enum { SLOTS = 1 << 16 };
    double *values = oro_alloc(node, count, sizeof *values);
    double *latest = oro_alloc(node, SLOTS, sizeof *latest);
    for (int32_t i = 0; i < SLOTS; i++)
        latest[i] = NAN;
    int64_t kept = 0;
    for (const oro_point *p = points; p < points + count; p++) {
        const double value = values[kept] = is_north ? p->y : p->x;
        double *slot = &latest[oro_scramble(oro_bits(value)) % SLOTS];
        kept += *slot != value;
        *slot = value;
    }
    oro_release(node, latest);
    const axis found = axis_through(values, kept);
    oro_release(node, values);
    return found;
}

static ORO_NORETURN void refuse_points(oro_node *node, const char *path)
{
    oro_fail(node,
             "the points of \"%s\" make no regular grid of 2 x 2 or more; make one with gdal_grid, "
             "or use read-points",
             path);
}

static int64_t index_on(oro_node *node, const char *path, axis a, double value)
{
    const double steps = (value - a.first) / a.step, index = oro_round(steps);
    if (!(fabs(steps - index) <= MOST_ROUNDING && index < a.count))
        refuse_points(node, path);
    return (int64_t)index;
}

xyz_grid parse_xyz(oro_node *node, const char *path, const char *text)
{
    int64_t count;
    oro_point *points = parse_rows(node, path, text, &count);
    const axis east = axis_of(node, points, count, false),
               north = axis_of(node, points, count, true);
    if (!(east.count >= 2 && north.count >= 2 && east.count + north.count <= MOST_SAMPLES_A_SIDE &&
          east.count * north.count <= (double)count * MOST_SAMPLES_PER_ROW))
        refuse_points(node, path);
    xyz_grid grid = {
        NULL,
        (int64_t)east.count,
        (int64_t)north.count,
        {east.first, north.first + north.step * (north.count - 1), east.step, north.step, 0, 0}};
    grid.heights = oro_alloc(node, grid.width * grid.height, sizeof *grid.heights);
    oro_view_fill((oro_view){grid.heights, grid.width, 0},
                  (oro_rect){0, 0, (int32_t)grid.width, (int32_t)grid.height}, NAN);
    for (const oro_point *p = points; p < points + count; p++) {
        const int64_t row = grid.height - 1 - index_on(node, path, north, p->y);
        float *sample = &grid.heights[row * grid.width + index_on(node, path, east, p->x)];
        if (!(fabs(p->z) <= FLT_MAX))
            continue;
        if (!isnan(*sample) && *sample != (float)p->z)
            oro_fail(node, "\"%s\" has two heights at %.12g %.12g; remove one", path, p->x, p->y);
        *sample = (float)p->z;
    }
    oro_release(node, points);
    return grid;
}
