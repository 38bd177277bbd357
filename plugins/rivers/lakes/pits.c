/* Finds the hollows of a whole map and fills those that are large enough to be lakes. */
#include "lakes.h"

#include <orograph/kit/drainage.h>

#include <orograph/math.h>

typedef struct {
    oro_node *node;
    const float *ground;
    float *surface;
    int64_t width;
    bool *is_seen;
    lake_runs runs; /* of the present pit */
} pit_finder;

static bool is_new_water(const pit_finder *f, int64_t cell)
{
    return f->surface[cell] > f->ground[cell] && !f->is_seen[cell];
}

/* The map's edge is never under water, so nothing here can step off the map. */
static void take_run(pit_finder *f, int64_t lake, int64_t column, int64_t row)
{
    const int64_t start = row * f->width;
    lake_run run = {lake, row, column, column, f->surface[start + column]};
    while (is_new_water(f, start + run.left - 1))
        run.left--;
    while (is_new_water(f, start + run.right + 1))
        run.right++;
    for (int64_t x = run.left; x <= run.right; x++)
        f->is_seen[start + x] = true;
    ARRAY_PUSH(f->node, &f->runs, run);
}

/* Gathers the water that is connected to a sample, over eight neighbors. */
static void gather_pit(pit_finder *f, int64_t cell)
{
    f->runs.count = 0;
    take_run(f, cell, cell % f->width, cell / f->width);
    for (int64_t i = 0; i < f->runs.count; i++) {
        const lake_run run = f->runs.items[i];
        for (int64_t row = run.row - 1; row <= run.row + 1; row += 2)
            for (int64_t x = run.left - 1; x <= run.right + 1; x++)
                if (is_new_water(f, row * f->width + x))
                    take_run(f, cell, x, row);
    }
}

static bool is_large_enough(const lakes *l, const pit_finder *f)
{
    const double spacing = f->node->grid.spacing;
    int64_t samples = 0;
    float lowest = INFINITY;
    for (const lake_run *run = f->runs.items; run < f->runs.items + f->runs.count; run++) {
        samples += run->right - run->left + 1;
        for (int64_t x = run->left; x <= run->right; x++)
            lowest = oro_minf(lowest, f->ground[run->row * f->width + x]);
    }
    return (double)samples * spacing * spacing >= l->min_area &&
           (double)f->runs.items[0].level - lowest >= l->min_depth;
}

static void drain_run(const pit_finder *f, lake_run run)
{
    for (int64_t x = run.left; x <= run.right; x++)
        f->surface[run.row * f->width + x] = f->ground[run.row * f->width + x];
}

void fill_pits(lakes *l, oro_node *node, lake_runs *wet)
{
    const int64_t width = node->grid.width, count = width * node->grid.height;
    const float *ground = node->in[LAKES_GROUND]->samples;
    l->surface = oro_alloc(node, count, sizeof *l->surface);
    drainage water =
        drainage_find(node, ground, width, node->grid.height, (float)l->sea_level, l->surface);
    drainage_release(node, &water);

    pit_finder f = {node, ground, l->surface, width, oro_alloc(node, count, sizeof(bool)), {0}};
    bool has_land = false;
    for (int64_t cell = 0; cell < count; cell++) {
        has_land |= ground[cell] > l->sea_level;
        if (!is_new_water(&f, cell))
            continue;
        gather_pit(&f, cell);
        const bool is_lake = is_large_enough(l, &f);
        for (int64_t i = 0; i < f.runs.count; i++)
            if (!is_lake)
                drain_run(&f, f.runs.items[i]);
            else if (wet)
                ARRAY_PUSH(node, wet, f.runs.items[i]);
    }
    if (!has_land)
        oro_warn(node, "there are no lakes, because no land rises above the sea level of %g m",
                 l->sea_level);
    oro_release(node, f.is_seen);
    oro_release(node, f.runs.items);
}
