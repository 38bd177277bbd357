/* An evaluation's beginning and end. */
#include "compute/area.h"
#include "compute/store.h"
#include "io/files.h"
#include "plan/plan.h"

#include <stdlib.h>

evaluation *new_evaluation(runtime *shared, const graph *loaded, unfinished_files *unfinished)
{
    evaluation *run = malloc(sizeof *run);
    if (!run)
        die_for_memory();
    *run = (evaluation){.identity = unique_digest(),
                        .runtime = shared,
                        .graph = loaded,
                        .unfinished = unfinished,
                        .memory = EMPTY_ARENA,
                        .world = loaded ? loaded->world : (oro_grid){0},
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .compiling = PTHREAD_MUTEX_INITIALIZER};
    return run;
}

void release_step(step *one)
{
    lru *cache = &one->run->runtime->cache;
    if (one->is_split)
        lru_drop_group(cache, one);
    one->is_split = false;
    free_built(one);
    drop_streams(one);
    for (int32_t i = 0; i < one->result_count; i++) {
        store_close(&one->results[i]);
        lru_unpin(cache, one->results[i].entry);
        one->results[i].entry = NULL;
    }
}

void release_results(evaluation *run)
{
    for (size_t n = run->all_steps.count; n-- > 0;)
        release_step(run->all_steps.items[n]);
    if (run->has_spare_entries && !run->runtime->remembers)
        lru_drop_group(&run->runtime->cache, run);
}

void free_evaluation(evaluation *run)
{
    if (!run)
        return;
    release_results(run);
    for (size_t n = 0; n < run->all_steps.count; n++)
        memory_give_back_all(&run->all_steps.items[n]->prepared_memory);
    arena_empty(&run->memory);
    free(run);
}
