/* Finds the hollows of a whole map and fills those that are large enough to be lakes, or those
 * at some points. */
#include "lakes.h"

#include <orograph/kit/drainage.h>
#include <orograph/kit/grid.h>

#include <orograph/math.h>

/* Within this factor of `min-area` or `min-depth`, the lattice says whether a pit is a lake. */
#define DOUBT 2.0

typedef struct {
    oro_node *node;
    const float *ground;
    float *surface;
    oro_grid grid;
    bool *is_seen;
    lake_runs runs; /* of the present pit */
} pit_finder;

static bool is_new_water(const pit_finder *f, int64_t cell)
{
    return f->surface[cell] > f->ground[cell] && !f->is_seen[cell];
}

static void take_run(pit_finder *f, int64_t lake, int64_t column, int64_t row)
{
    const int64_t start = row * f->grid.width;
    lake_run run = {lake, row, column, column, f->surface[start + column]};
    while (run.left > 0 && is_new_water(f, start + run.left - 1))
        run.left--;
    while (run.right + 1 < f->grid.width && is_new_water(f, start + run.right + 1))
        run.right++;
    for (int64_t x = run.left; x <= run.right; x++)
        f->is_seen[start + x] = true;
    ARRAY_PUSH(f->node, &f->runs, run);
}

/* Gathers the water that is connected to a sample, over eight neighbors. */
static void gather_pit(pit_finder *f, int64_t cell)
{
    f->runs.count = 0;
    take_run(f, cell, cell % f->grid.width, cell / f->grid.width);
    for (int64_t i = 0; i < f->runs.count; i++) {
        const lake_run run = f->runs.items[i];
        const int64_t left = run.left - (run.left > 0),
                      right = run.right + (run.right + 1 < f->grid.width);
        for (int64_t row = run.row - 1; row <= run.row + 1; row += 2)
            for (int64_t x = left; row >= 0 && row < f->grid.height && x <= right; x++)
                if (is_new_water(f, row * f->grid.width + x))
                    take_run(f, cell, x, row);
    }
}

/* Whether the lattice has a lake at the present pit. */
static bool is_on_lattice(const pit_finder *f, const pit_finder *lattice)
{
    const oro_grid *grid = &lattice->grid;
    for (const lake_run *run = f->runs.items; run < f->runs.items + f->runs.count; run++) {
        const oro_point middle =
            grid_point(&f->grid, run->row * f->grid.width + (run->left + run->right) / 2);
        const int64_t cell = (int64_t)oro_round(grid_row(grid, middle.y)) * grid->width +
                             (int64_t)oro_round(grid_column(grid, middle.x));
        if (lattice->surface[cell] > lattice->ground[cell])
            return true;
    }
    return false;
}

/* `lattice` is NULL where the map is its own. */
static bool is_large_enough(const lakes *l, const pit_finder *f, const pit_finder *lattice)
{
    int64_t samples = 0;
    float lowest = INFINITY;
    for (const lake_run *run = f->runs.items; run < f->runs.items + f->runs.count; run++) {
        samples += run->right - run->left + 1;
        for (int64_t x = run->left; x <= run->right; x++)
            lowest = oro_minf(lowest, f->ground[run->row * f->grid.width + x]);
    }
    const double area = (double)samples * f->grid.spacing * f->grid.spacing;
    const double depth = (double)f->runs.items[0].level - lowest, doubt = lattice ? DOUBT : 1;
    if (area * doubt < l->min_area || depth * doubt < l->min_depth)
        return false;
    return (area >= l->min_area * doubt && depth >= l->min_depth * doubt) ||
           (lattice && is_on_lattice(f, lattice));
}

static void drain_run(const pit_finder *f, lake_run run)
{
    for (int64_t x = run.left; x <= run.right; x++)
        f->surface[run.row * f->grid.width + x] = f->ground[run.row * f->grid.width + x];
}

/* Gives the finder its surface, with the lakes on it. */
static void find_lakes(const lakes *l, pit_finder *f, const pit_finder *lattice, lake_runs *wet)
{
    oro_node *node = f->node;
    const int64_t count = f->grid.width * f->grid.height;
    f->surface = oro_alloc(node, count, sizeof *f->surface);
    drainage water = drainage_find(node, f->ground, f->grid.width, f->grid.height,
                                   (float)l->sea_level, f->surface);
    drainage_release(node, &water);

    f->is_seen = oro_alloc(node, count, sizeof *f->is_seen);
    for (int64_t cell = 0; cell < count; cell++) {
        if (!is_new_water(f, cell))
            continue;
        gather_pit(f, cell);
        const bool is_lake = is_large_enough(l, f, lattice);
        for (int64_t i = 0; i < f->runs.count; i++)
            if (!is_lake)
                drain_run(f, f->runs.items[i]);
            else if (wet)
                ARRAY_PUSH(node, wet, f->runs.items[i]);
    }
    oro_release(node, f->is_seen);
    oro_release(node, f->runs.items);
}

void fill_pits(lakes *l, oro_node *node, lake_runs *wet)
{
    pit_finder lattice = {node, .grid = node->in[LAKES_GROUND]->draft};
    if (lattice.grid.width) {
        lattice.ground = read_draft(node, LAKES_GROUND, &lattice.grid);
        find_lakes(l, &lattice, NULL, NULL);
    }
    pit_finder map = {node, node->in[LAKES_GROUND]->samples, .grid = node->grid};
    find_lakes(l, &map, lattice.ground ? &lattice : NULL, wet);
    l->surface = map.surface;
    oro_release(node, lattice.ground);
    oro_release(node, lattice.surface);

    for (int64_t cell = 0; cell < node->grid.width * node->grid.height; cell++)
        if (map.ground[cell] > l->sea_level)
            return;
    oro_warn(node, "there are no lakes, because no land rises above the sea level of %g m",
             l->sea_level);
}

/* The lowest of the four samples around a point, which must lie under the water. */
static int64_t spring_at(const lakes *l, const pit_finder *f, oro_point at)
{
    const oro_grid *grid = &f->grid;
    if (!boxes_meet(box_of_rect(grid, oro_grid_rect(grid)), box_around(at, at, 0)))
        oro_fail(f->node, "\"at\" has a point at %g %g, off the map", at.x, at.y);
    const int64_t corner =
        oro_clampi((int64_t)grid_row(grid, at.y), 0, grid->height - 2) * grid->width +
        oro_clampi((int64_t)grid_column(grid, at.x), 0, grid->width - 2);
    int64_t lowest = corner;
    for (int64_t k = 1; k < 4; k++) {
        const int64_t cell = corner + k % 2 + k / 2 * grid->width;
        lowest = f->ground[cell] < f->ground[lowest] ? cell : lowest;
    }
    if (!f->node->is_draft && f->ground[lowest] >= (float)l->level)
        oro_fail(f->node, "the ground at %g %g is %g m high, so a \"level\" of %g m leaves it dry",
                 at.x, at.y, f->ground[lowest], l->level);
    return lowest;
}

static bool reaches_open_sea(const lakes *l, const pit_finder *f)
{
    const int64_t width = f->grid.width;
    for (const lake_run *run = f->runs.items; run < f->runs.items + f->runs.count; run++) {
        const bool is_edge_row = run->row == 0 || run->row + 1 == f->grid.height;
        for (int64_t x = run->left; x <= run->right; x++)
            if ((is_edge_row || x == 0 || x + 1 == width) &&
                f->ground[run->row * width + x] <= l->sea_level)
                return true;
    }
    return false;
}

/* Says how high the water can stand. */
static void refuse_spill(const lakes *l, const pit_finder *f, oro_point at, int64_t spring)
{
    drainage_find(f->node, f->ground, f->grid.width, f->grid.height, (float)l->sea_level,
                  f->surface);
    oro_fail(f->node,
             "a \"level\" of %g m runs out to the sea: the valley at %g %g holds water up to %g m; "
             "lower it, or `sculpt` a dam",
             l->level, at.x, at.y, f->surface[spring]);
}

void flood_valleys(lakes *l, oro_node *node, lake_runs *wet)
{
    const oro_points *at = node->in[LAKES_AT]->geometry;
    const int64_t count = node->grid.width * node->grid.height;
    l->surface = oro_alloc(node, count, sizeof *l->surface);
    for (int64_t cell = 0; cell < count; cell++)
        l->surface[cell] = (float)l->level;
    pit_finder f = {node,       node->in[LAKES_GROUND]->samples,      l->surface,
                    node->grid, oro_alloc(node, count, sizeof(bool)), {0}};
    for (int64_t i = 0; i < at->count; i++) {
        const int64_t spring = spring_at(l, &f, at->points[i]);
        if (!is_new_water(&f, spring))
            continue;
        gather_pit(&f, spring);
        const bool spills = f.ground[spring] > l->sea_level && reaches_open_sea(l, &f);
        if (spills && !node->is_draft)
            refuse_spill(l, &f, at->points[i], spring);
        /* A draft may lack a thin dam. */
        for (; spills && f.runs.count; f.runs.count--)
            drain_run(&f, ARRAY_LAST(&f.runs));
        for (int64_t k = 0; wet && k < f.runs.count; k++) {
            /* All share one level, so they are one sheet, whatever the order of the points. */
            f.runs.items[k].lake = 0;
            ARRAY_PUSH(node, wet, f.runs.items[k]);
        }
    }
    for (int64_t cell = 0; cell < count; cell++)
        l->surface[cell] = f.is_seen[cell] ? l->surface[cell] : f.ground[cell];
    oro_release(node, f.is_seen);
    oro_release(node, f.runs.items);
}
