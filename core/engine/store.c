#include "engine/store.h"

#include "base/path.h"
#include "engine/activity.h"
#include "engine/engine.h"
#include "engine/pool.h"
#include "engine/pull.h"
#include "engine/scratch.h"
#include "engine/staging.h"
#include "engine/view.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <unistd.h>

/* In floats, from the start of the store. */
static int64_t offset_of(const store *stored, int32_t channel, int64_t x, int64_t y)
{
    return ((int64_t)channel * stored->rect.height + y - stored->rect.y) * stored->rect.width + x -
           stored->rect.x;
}

static oro_view view_of(const store *stored, oro_rect rect)
{
    return (oro_view){(float *)stored->samples + offset_of(stored, 0, rect.x, rect.y),
                      stored->rect.width, (int64_t)stored->rect.width * stored->rect.height};
}

bool store_view(const result *raster, oro_rect rect, oro_view *view)
{
    const store *stored = &raster->stored;
    if (!stored->exists || !stored->samples || !rect_holds(stored->rect, rect))
        return false;
    *view = view_of(stored, rect);
    return true;
}

static void transfer_spilled(const result *raster, oro_rect rect, oro_view view, bool is_writing)
{
    const store *stored = &raster->stored;
    const size_t bytes = (size_t)rect.width * sizeof(float);
    for (int32_t c = 0; c < raster->port.channels; c++)
        for (int32_t y = 0; y < rect.height; y++) {
            const int64_t at = offset_of(stored, c, rect.x, rect.y + y) * (int64_t)sizeof(float);
            float *row = oro_view_row(&view, c, y);
            if (is_writing ? !write_at(stored->spill, row, bytes, at)
                           : read_at(stored->spill, row, bytes, at) != (int64_t)bytes)
                fail_step(raster->maker,
                          "cannot spill %s to %s: %s; free some space there, or raise --memory",
                          size_text(raster_bytes(raster)),
                          raster->maker->engine->options.out_folder, strerror(errno));
        }
}

bool store_read(const result *raster, oro_rect rect, oro_view into)
{
    const store *stored = &raster->stored;
    if (!stored->exists || !rect_holds(stored->rect, rect))
        return false;
    if (stored->samples)
        oro_view_copy(into, view_of(stored, rect), raster->port.channels, rect);
    else
        transfer_spilled(raster, rect, into, false);
    return true;
}

void store_adopt(result *raster, const float *samples)
{
    raster->stored = (store){true, oro_grid_rect(&raster->maker->node.grid), samples, -1};
}

static bool is_being_kept(const result *raster)
{
    return raster->port.wanted && is_raster(&raster->port) && !raster->stored.exists;
}

static void make_room(result *raster, oro_rect rect)
{
    const double bytes = (double)rect.width * rect.height * raster->port.channels * sizeof(float);
    step *maker = raster->maker;
    raster->stored = (store){.rect = rect, .spill = -1};
    /* Half of the budget is left to the nodes themselves. */
    if (raster->is_needed_whole || (double)memory_in_use() + bytes <= (double)memory_budget() / 2)
        raster->stored.samples = memory_take(&maker->memory, (uint64_t)bytes);
    if (!raster->stored.samples && raster->is_needed_whole)
        fail_for_memory(bytes);
    if (!raster->stored.samples)
        raster->stored.spill = open_nameless_file(maker->engine->options.out_folder);
    tell(VERBOSE, "%s %s (%s)", raster->stored.samples ? "keeping" : "spilling", maker->origin->id,
         size_text(bytes));
}

static void keep_block(oro_node *node, void *context, int64_t index)
{
    step *maker = step_of(node);
    const oro_rect rect = block_at(context, index);
    oro_view *into = SCRATCH(oro_view, maker->result_count);
    for (int32_t i = 0; i < maker->result_count; i++) {
        const result *raster = &maker->results[i];
        if (!is_being_kept(raster))
            into[i] = (oro_view){NULL, 0, 0};
        else
            into[i] = raster->stored.samples ? view_of(&raster->stored, rect)
                                             : scratch_view(rect, raster->port.channels);
    }
    compute_block(maker, rect, into);
    for (int32_t i = 0; i < maker->result_count; i++)
        if (into[i].data && !maker->results[i].stored.samples)
            transfer_spilled(&maker->results[i], rect, into[i], true);
}

void store_keep(step *maker)
{
    const oro_grid *grid = &maker->node.grid;
    const oro_rect rect =
        rect_within(oro_rect_grown(oro_grid_rect(grid), maker->reach, maker->reach), grid);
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

void store_close(result *raster)
{
    if (raster->stored.exists && !raster->stored.samples)
        close(raster->stored.spill);
    raster->stored.exists = false;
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
    raster->low = all.range[0] + 0.0f;
    raster->high = all.range[1] + 0.0f;
    raster->has_range = true;
}
