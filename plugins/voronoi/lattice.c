/* A cell is found by gift wrapping: from the nearest site, turn to the next Delaunay neighbor. */
#include "lattice.h"

#include <orograph/math.h>

/* Another site as seen from a cell's own, in lattice steps. Below 2^14, so nothing overflows. */
typedef struct {
    int64_t x, y;
    lattice_step square;
} neighbor;

enum { NEIGHBORS = (2 * LATTICE_RINGS + 1) * (2 * LATTICE_RINGS + 1) - 1 };

/* The sites around one, nearer rings first. Outer rings are fetched only when they can matter. */
typedef struct {
    const lattice_step *own;
    int64_t stride;
    int32_t rings, count;
    neighbor sites[NEIGHBORS];
} neighborhood;

/* The circle through a cell's site and two neighbors. Its center lies on the bisector of the
 * first of them, rise / (2 * run) of that one's distance along. */
typedef struct {
    const neighbor *second;
    int64_t rise, run;
} circle;

static int64_t square_at(double position, double cell)
{
    return (int64_t)oro_clamp(floor(position / cell), -1e18, 1e18);
}

square_range lattice_range(const lattice *sites, box area, double reach)
{
    /* No place is farther from its nearest site than a square's diagonal. */
    const double far = reach + ORO_SQRT2 * sites->cell;
    const int64_t left = square_at(area.west - far, sites->cell);
    const int64_t top = square_at(area.north - far, sites->cell);
    return (square_range){left, top, square_at(area.east + far, sites->cell) - left + 1,
                          square_at(area.south + far, sites->cell) - top + 1};
}

static int32_t jittered(uint64_t bits, double jitter)
{
    const int32_t middle = LATTICE_STEPS / 2;
    return middle + (int32_t)(jitter * ((int32_t)(bits % LATTICE_STEPS) - middle));
}

int64_t lattice_window_size(square_range range)
{
    return (range.columns + 2 * LATTICE_RINGS) * (range.rows + 2 * LATTICE_RINGS);
}

site_window lattice_window(const lattice *sites, square_range range, lattice_step *offsets)
{
    const int64_t stride = range.columns + 2 * LATTICE_RINGS, rows = range.rows + 2 * LATTICE_RINGS;
    for (int64_t y = 0; y < rows; y++)
        for (int64_t x = 0; x < stride; x++) {
            const uint64_t bits = oro_hash2(sites->seed, range.left - LATTICE_RINGS + x,
                                            range.top - LATTICE_RINGS + y);
            offsets[y * stride + x] =
                (lattice_step){jittered(bits, sites->jitter), jittered(bits >> 32, sites->jitter)};
        }
    return (site_window){*sites, range, stride, offsets + LATTICE_RINGS * (stride + 1)};
}

site_window window_part(const site_window *window, square_range range)
{
    const int64_t first =
        (range.top - window->range.top) * window->stride + range.left - window->range.left;
    return (site_window){window->lattice, range, window->stride, window->offsets + first};
}

static double in_meters(const site_window *window, int64_t square, double steps)
{
    return ((double)square + steps / LATTICE_STEPS) * window->lattice.cell;
}

oro_point window_site(const site_window *window, int64_t column, int64_t row)
{
    const lattice_step offset = window->offsets[row * window->stride + column];
    return (oro_point){in_meters(window, window->range.left + column, offset.x),
                       in_meters(window, window->range.top + row, offset.y), 0};
}

static int32_t sites_within(int32_t rings)
{
    return 4 * rings * (rings + 1);
}

static void fetch_rings(neighborhood *near, int32_t rings)
{
    while (near->rings < rings) {
        const int32_t ring = ++near->rings;
        for (int32_t y = -ring; y <= ring; y++)
            for (int32_t x = -ring; x <= ring; x += y == -ring || y == ring ? 1 : 2 * ring) {
                const lattice_step offset = near->own[y * near->stride + x];
                near->sites[near->count++] = (neighbor){x * LATTICE_STEPS + offset.x - near->own->x,
                                                        y * LATTICE_STEPS + offset.y - near->own->y,
                                                        {x, y}};
            }
    }
}

static int64_t dot(const neighbor *a, const neighbor *b)
{
    return a->x * b->x + a->y * b->y;
}

static int64_t cross(const neighbor *a, const neighbor *b)
{
    return a->x * b->y - a->y * b->x;
}

static const neighbor *nearest_site(neighborhood *near)
{
    fetch_rings(near, 2);
    const neighbor *nearest = near->sites;
    for (const neighbor *site = nearest + 1; site < near->sites + sites_within(2); site++)
        nearest = dot(site, site) < dot(nearest, nearest) ? site : nearest;
    return nearest;
}

/* Whether a circle through the cell's site is too small to hold a site beyond some rings. */
static bool stays_within(const neighbor *first, circle c, int32_t rings)
{
    const double run = (double)c.run, rise = (double)c.rise, gap = rings * LATTICE_STEPS;
    return (double)dot(first, first) * (run * run + rise * rise) < gap * gap * run * run;
}

/* The empty circle through `first` and the next neighbor clockwise. Of several sites on that
 * circle the last is taken, since the cell shares only a corner with the others. */
static circle next_circle(neighborhood *near, const neighbor *first)
{
    circle best = {first, 1, 0};
    for (int32_t ring = 1; ring <= LATTICE_RINGS && !stays_within(first, best, ring - 1); ring++) {
        fetch_rings(near, ring);
        for (int32_t i = sites_within(ring - 1); i < sites_within(ring); i++) {
            const neighbor *site = &near->sites[i];
            const circle c = {site, dot(site, site) - dot(first, site), cross(first, site)};
            const int64_t beyond = c.rise * best.run - best.rise * c.run;
            if ((c.run > 0) & (beyond <= 0) && (beyond < 0 || cross(best.second, site) > 0))
                best = c;
        }
    }
    return best;
}

/* square + numerator / denominator, by a way that depends on its value alone. */
static double corner_meters(const site_window *window, int64_t square, int64_t numerator,
                            int64_t denominator)
{
    const int64_t whole = (int64_t)oro_floor((double)numerator / (double)denominator);
    const double rest = (double)(numerator - whole * denominator) / (double)denominator;
    return ((double)(square + whole) + rest) * window->lattice.cell;
}

void window_cell(const site_window *window, int64_t column, int64_t row, polygon *cell)
{
    neighborhood near;
    near.own = window->offsets + row * window->stride + column;
    near.stride = window->stride;
    near.rings = near.count = 0;

    const neighbor *const start = nearest_site(&near), *site = start;
    cell->count = 0;
    do {
        const circle c = next_circle(&near, site);
        const int64_t x = (2 * near.own->x + site->x) * c.run - site->y * c.rise;
        const int64_t y = (2 * near.own->y + site->y) * c.run + site->x * c.rise;
        const int64_t denominator = 2 * c.run * LATTICE_STEPS;
        site = c.second;
        cell->sides[cell->count++] =
            (polygon_side){{corner_meters(window, window->range.left + column, x, denominator),
                            corner_meters(window, window->range.top + row, y, denominator), 0},
                           site->square};
    } while (site != start);
}
