#include "api/reading.h"

#include "cache/keys.h"
#include "compute/progress.h"
#include "plan/plan.h"

static digest key_of(const revision *now, const reading *asked)
{
    digest key = now->identity;
    const int64_t facts[] = {(int64_t)asked->port.from->index,
                             asked->port.port,
                             asked->east,
                             asked->south,
                             asked->mode,
                             asked->level};
    DIGEST_ADD(&key, facts);
    if (asked->grid)
        DIGEST_ADD(&key, *asked->grid);
    return key;
}

static void dispose_of_evaluation(void *run)
{
    free_evaluation(run);
}

oro_grid chunk_at(oro_grid world, int64_t east, int64_t south)
{
    if ((east || south) && !world.margin)
        die(OROGRAPH_MISUSE, "only an endless world has other chunks; give <world> a margin");
    world.origin_x += (double)east * oro_grid_length(&world, world.width);
    world.origin_y += (double)south * oro_grid_length(&world, world.height);
    const char *fault = check_grid(&world);
    if (fault)
        die(OROGRAPH_MISUSE, "%s", fault);
    return world;
}

static void evaluate(evaluation *run, const reading *asked)
{
    run->world = chunk_at(run->world, asked->east, asked->south);
    current_frame()->hides_warnings = true;
    prepare_upstream(run, asked->port.from);
    current_frame()->hides_warnings = false;
    result *source = result_of(run, &asked->port);
    if (!source)
        give_up(OROGRAPH_INVALID);
    run->reads_in_part = asked->mode == READS_WINDOW || asked->mode == READS_SMALL_WINDOW;
    run->keeps_for_edits = run->runtime->remembers && asked->mode != READS_SMALL_WINDOW;
    add_reader(run, source, asked->grid, asked->level, asked->mode == READS_RANGE);
    run_steps(run);
}

static uint64_t bytes_of(const evaluation *run)
{
    uint64_t bytes = run->memory.bytes;
    for (size_t n = 0; n < run->steps.count; n++)
        bytes += memory_held(&run->steps.items[n]->memory) +
                 memory_held(&run->steps.items[n]->prepared_memory);
    return bytes;
}

/* Only a few wait, since each may hold files open. */
static void let_wait(orograph_graph *handle)
{
    revision *now = handle->now;
    const caller *own = this_caller();
    lru *cache = &handle->context->shared.cache;
    digest *slot = &now->idle[now->idle_count % MOST_IDLE_READINGS];
    if (now->idle_count++ >= MOST_IDLE_READINGS)
        lru_drop(cache, *slot);
    *slot = own->reading->key;
    own->reading->bytes = bytes_of(own->reading->value);
    lru_offer(cache, own->reading);
}

/* Another thread's window may be adding to them. */
static void warn_again(evaluation *run)
{
    pthread_mutex_lock(&run->lock);
    for (size_t i = 0; i < run->warnings.count; i++)
        warn(&run->warnings.items[i].about->origin->about, "%s", run->warnings.items[i].message);
    pthread_mutex_unlock(&run->lock);
}

evaluation *begin_reading(orograph_graph *handle, const reading *asked)
{
    runtime *shared = &handle->context->shared;
    const digest key = key_of(handle->now, asked);
    caller *own = this_caller();
    let_reading_go(handle, own, false);
    if ((own->reading = lru_find(&shared->cache, key))) {
        evaluation *run = own->reading->value;
        for (size_t n = 0; n < run->steps.count; n++) {
            run->steps.items[n]->nanoseconds = 0;
            run->steps.items[n]->has_made_block = false;
        }
        run->is_reused = true;
        use_arena(&run->memory);
        progress_begin(run->reader, 1, 1);
        warn_again(run);
        return run;
    }
    if (!(own->reading = lru_new_entry(&shared->cache, key)))
        die_for_memory();
    own->reading->dispose = dispose_of_evaluation;
    evaluation *run = own->reading->value =
        new_evaluation(shared, handle->now->loaded, &handle->unfinished);
    use_arena(&run->memory);
    evaluate(run, asked);
    let_wait(handle);
    return run;
}

void end_reading(orograph_graph *handle, evaluation *run)
{
    caller *own = this_caller();
    if (!keys_still_hold(run))
        lru_drop(&handle->context->shared.cache, own->reading->key);
    record_work(own->seen, run);
    use_arena(&own->memory);
}
