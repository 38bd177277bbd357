#include "plan/keep.h"

#include "compute/activity.h"
#include "compute/pull.h"
#include "compute/store.h"
#include "compute/view.h"

#include <math.h>

static bool is_being_kept(const result *raster)
{
    return raster->port.wanted && is_raster(&raster->port) && !raster->stored.exists;
}

static void make_room(result *raster, oro_rect rect)
{
    const double bytes = (double)rect.width * rect.height * raster->port.channels * sizeof(float);
    step *maker = raster->maker;
    raster->stored = (store){.rect = rect};
    budget *memory = maker->memory.budget;
    /* Half of the budget is left to the nodes themselves. */
    if (raster->is_needed_whole || budget_make_room(memory, bytes, memory->limit / 2))
        raster->stored.samples = memory_take_raw(&maker->memory, (uint64_t)bytes);
    if (!raster->stored.samples && raster->is_needed_whole)
        fail_for_memory(bytes);
    if (!raster->stored.samples) {
        raster->stored.spill = open_nameless_file(spill_folder(maker->run));
        raster->stored.is_spilled = true;
    }
    detail("%s %s (%s)", raster->stored.samples ? "keeping" : "spilling", maker->origin->id,
           size_text(bytes));
}

static void keep_block(oro_node *node, void *context, int64_t index)
{
    step *maker = step_of(node);
    const oro_rect rect = block_at(context, index);
    oro_view *into = SCRATCH(oro_view, maker->result_count);
    for (int32_t i = 0; i < maker->result_count; i++)
        into[i] = is_being_kept(&maker->results[i]) ? store_place(&maker->results[i], rect)
                                                    : (oro_view){NULL, 0, 0};
    compute_block(maker, rect, into);
    for (int32_t i = 0; i < maker->result_count; i++)
        if (into[i].data)
            store_filled(&maker->results[i], rect, into[i]);
}

void keep_rasters(step *maker)
{
    const oro_grid *grid = &maker->node.grid;
    const oro_rect rect =
        rect_within(oro_rect_grown(oro_grid_rect(grid), maker->kept_rim, maker->kept_rim), grid);
    bool has_work = false;
    for (int32_t i = 0; i < maker->result_count; i++)
        if (is_being_kept(&maker->results[i])) {
            make_room(&maker->results[i], rect);
            has_work = true;
        }
    if (!has_work)
        return;
    blocking cut = blocks_of(maker, rect);
    pool_run(&maker->node, cut.count, keep_block, &cut);
    for (int32_t i = 0; i < maker->result_count; i++)
        maker->results[i].stored.exists |= is_being_kept(&maker->results[i]);
}

typedef struct {
    result *raster;
    blocking cut;
    pthread_mutex_t lock;
    float range[2];
} measuring;

static void measure_block(oro_node *node, void *context, int64_t index)
{
    (void)node;
    measuring *all = context;
    const oro_rect rect = block_at(&all->cut, index);
    oro_view view = {NULL, 0, 0};
    float range[2] = {INFINITY, -INFINITY};
    pull(all->raster, rect, &view);
    widen_range(view, all->raster->port.channels, rect, range);
    pthread_mutex_lock(&all->lock);
    widen_range((oro_view){range, 2, 2}, 1, (oro_rect){0, 0, 2, 1}, all->range);
    pthread_mutex_unlock(&all->lock);
}

void measure_range(result *raster)
{
    step *maker = raster->maker;
    measuring all = {raster,
                     blocks_of(maker, oro_grid_rect(&maker->node.grid)),
                     PTHREAD_MUTEX_INITIALIZER,
                     {INFINITY, -INFINITY}};
    pool_run(&maker->node, all.cut.count, measure_block, &all);
    raster->range[0] = all.range[0] + 0.0f;
    raster->range[1] = all.range[1] + 0.0f;
    raster->has_range = true;
}
