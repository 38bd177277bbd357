/* Opening and closing a graph, and what each call on it does first and last. */
#include "api/graph.h"

#include "base/path.h"
#include "compute/activity.h"
#include "compute/area.h"
#include "compute/progress.h"
#include "plan/plan.h"

#include <stdlib.h>

orograph_graph *orograph_graph_open(orograph_context *context, const char *file)
{
    char folder[OS_PATH_SIZE];
    const size_t file_size = strlen(file) + 1, folder_size = strlen(working_folder(folder)) + 1;
    orograph_graph *made = malloc(sizeof *made + file_size + folder_size);
    if (!made)
        return NULL;
    char *names = (char *)(made + 1);
    *made = (orograph_graph){.context = context,
                             .file = memcpy(names, file, file_size),
                             .opened_in = memcpy(names + file_size, folder, folder_size),
                             .inputs = NO_INPUT_FILES(context->shared.remembers),
                             .now.memory = EMPTY_ARENA,
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .calling = {.log = &made->log, .inputs = &made->inputs},
                             .call_memory = EMPTY_ARENA,
                             .unfinished.outputs = NOTHING_STAGED};
    log_start(&made->log, &context->log.observer);
    return made;
}

static void let_reading_go(orograph_graph *handle, bool is_spoiled)
{
    lru *cache = &handle->context->shared.cache;
    free_parts(&handle->geometry);
    if (handle->reading && is_spoiled)
        lru_drop(cache, handle->reading->key);
    lru_unpin(cache, handle->reading);
    handle->reading = NULL;
}

void orograph_graph_close(orograph_graph *handle)
{
    if (!handle)
        return;
    let_reading_go(handle, true);
    drop_revision(handle);
    free_settings(&handle->settings);
    end_input_files(&handle->inputs);
    scratch_free(&handle->scratch);
    arena_empty(&handle->call_memory);
    log_end(&handle->log);
    free(handle);
}

static void clear_up_failure(orograph_graph *handle)
{
    let_reading_go(handle, true);
    free_evaluation(handle->measuring);
    handle->measuring = NULL;
    end_run(handle);
}

orograph_status call_on_graph(orograph_graph *handle, void (*work)(void *data), void *data)
{
    pthread_mutex_lock(&handle->lock);
    let_reading_go(handle, false);
    if (handle->stage == RUN_COMMITTED)
        end_run(handle);
    log_truncate(&handle->log, handle->now.diagnostic_count);
    arena_empty(&handle->call_memory);

    const worker before = begin_work(&handle->context->shared, &handle->scratch);
    progress own;
    follow_progress(&own, &handle->log.observer);
    const orograph_status status = enter(&handle->calling, &handle->call_memory, work, data);
    scratch_rewind(0);
    *this_worker() = before;

    if (status != OROGRAPH_OK)
        clear_up_failure(handle);
    pthread_mutex_unlock(&handle->lock);
    return status;
}

void orograph_observe(orograph_graph *handle, const orograph_observer *observer)
{
    pthread_mutex_lock(&handle->lock);
    log_observe(&handle->log, observer);
    pthread_mutex_unlock(&handle->lock);
}

const orograph_diagnostic *const *orograph_diagnostics(orograph_graph *handle)
{
    pthread_mutex_lock(&handle->lock);
    const orograph_diagnostic *const *items = log_items(&handle->log);
    pthread_mutex_unlock(&handle->lock);
    return items;
}

void orograph_stop(orograph_graph *handle)
{
    handle->calling.should_stop = true;
}

void orograph_abandon(orograph_graph *handle)
{
    const char *cache_entry = handle->unfinished.cache_entry;
    if (cache_entry)
        os_remove(cache_entry);
    abandon_staged_files(&handle->unfinished.outputs);
}
