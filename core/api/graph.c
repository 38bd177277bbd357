/* Opening and closing a graph, and what each call on it does first and last. */
#include "api/graph.h"

#include "base/path.h"
#include "base/sized.h"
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
                             .observer = context->log.observer,
                             .observers_turn = PTHREAD_MUTEX_INITIALIZER,
                             .turn = PTHREAD_MUTEX_INITIALIZER,
                             .windows_lock = PTHREAD_MUTEX_INITIALIZER,
                             .windows_done = PTHREAD_COND_INITIALIZER,
                             .last_caller = &made->first_caller,
                             .unfinished.outputs = NOTHING_STAGED};
    return made;
}

void let_reading_go(orograph_graph *handle, caller *own, bool is_spoiled)
{
    lru *cache = &handle->context->shared.cache;
    free_parts(&own->geometry);
    if (own->reading && is_spoiled)
        lru_drop(cache, own->reading->key);
    lru_unpin(cache, own->reading);
    own->reading = NULL;
}

static void forget_last_call(orograph_graph *handle, caller *own)
{
    let_reading_go(handle, own, false);
    free_evaluation(own->written);
    own->written = NULL;
    arena_empty(&own->memory);
    see_revision(own, handle->now);
}

void orograph_graph_close(orograph_graph *handle)
{
    if (!handle)
        return;
    retire_revision(handle);
    for (caller *one = handle->callers, *next; one; one = next) {
        next = one->next;
        forget_last_call(handle, one);
        log_end(&one->log);
        if (one != &handle->first_caller)
            free(one);
    }
    while (handle->idle_scratch_count)
        scratch_free(&handle->idle_scratch[--handle->idle_scratch_count]);
    free_settings(&handle->settings);
    end_input_files(&handle->inputs);
    free(handle);
}

/* A new thread mostly gets the address of one that has ended, and so takes over what that held. */
static const void *this_thread(void)
{
    return this_worker();
}

static caller *find_caller(const orograph_graph *handle)
{
    caller *one = handle->callers;
    while (one && one->thread != this_thread())
        one = one->next;
    return one;
}

/* NULL for want of memory. */
static caller *add_caller(orograph_graph *handle)
{
    caller *added = handle->callers ? malloc(sizeof *added) : &handle->first_caller;
    if (!added)
        return NULL;
    *added = (caller){.calling = {.log = &added->log, .inputs = &handle->inputs},
                      .next = handle->callers,
                      .thread = this_thread(),
                      .memory = EMPTY_ARENA};
    log_start(&added->log, NULL);
    added->log.observers_turn = &handle->observers_turn;
    handle->callers = added;
    return added;
}

static orograph_status call_as(orograph_graph *handle, caller *own, void (*work)(void *data),
                               void *data)
{
    scratch_stack scratch = {0};
    if (handle->idle_scratch_count)
        scratch = handle->idle_scratch[--handle->idle_scratch_count];
    const worker before = begin_work(&handle->context->shared, &scratch);
    own->log.observer = handle->observer;
    progress followed;
    follow_progress(&followed, &handle->observer);
    const orograph_status status = enter(&own->calling, &own->memory, work, data);
    scratch_rewind(0);
    *this_worker() = before;
    if (handle->idle_scratch_count < MOST_IDLE_SCRATCH)
        handle->idle_scratch[handle->idle_scratch_count++] = scratch;
    else
        scratch_free(&scratch);
    return status;
}

static void clear_up(orograph_graph *handle, caller *own, bool has_failed)
{
    if (has_failed || !own->geometry)
        let_reading_go(handle, own, has_failed);
    free_evaluation(handle->measuring);
    handle->measuring = NULL;
    if (has_failed)
        end_run(handle);
    else if (handle->stage == RUN_COMMITTED)
        own->written = hand_over_run(handle);
}

orograph_status call_on_graph(orograph_graph *handle, void (*work)(void *data), void *data)
{
    pthread_mutex_lock(&handle->turn);
    caller *own = find_caller(handle);
    orograph_status status = OROGRAPH_FAILED;
    if (own || (own = add_caller(handle))) {
        forget_last_call(handle, own);
        status = call_as(handle, own, work, data);
        clear_up(handle, own, status != OROGRAPH_OK);
    }
    handle->last_caller = own;
    pthread_mutex_unlock(&handle->turn);
    return status;
}

static void count_window(orograph_graph *handle, int32_t change)
{
    pthread_mutex_lock(&handle->windows_lock);
    if ((handle->windows += change) == 0)
        pthread_cond_signal(&handle->windows_done);
    pthread_mutex_unlock(&handle->windows_lock);
}

static void take_turn_again(void *data)
{
    orograph_graph *handle = data;
    count_window(handle, -1);
    pthread_mutex_lock(&handle->turn);
}

void give_way(orograph_graph *handle, oro_cleanup *back)
{
    count_window(handle, 1);
    pthread_mutex_unlock(&handle->turn);
    *back = (oro_cleanup){take_turn_again, handle, NULL};
    defer(back);
}

void wait_for_windows(orograph_graph *handle)
{
    pthread_mutex_lock(&handle->windows_lock);
    while (handle->windows)
        pthread_cond_wait(&handle->windows_done, &handle->windows_lock);
    pthread_mutex_unlock(&handle->windows_lock);
}

void orograph_observe(orograph_graph *handle, const orograph_observer *observer)
{
    pthread_mutex_lock(&handle->turn);
    wait_for_windows(handle);
    copy_sized(&handle->observer, sizeof handle->observer, observer);
    for (caller *one = handle->callers; one; one = one->next)
        one->log.observer = handle->observer;
    pthread_mutex_unlock(&handle->turn);
}

const orograph_diagnostic *const *orograph_diagnostics(orograph_graph *handle)
{
    static const diagnostic_log lost = {.has_lost_error = true};
    pthread_mutex_lock(&handle->turn);
    const caller *own = find_caller(handle);
    own = own ? own : handle->last_caller;
    const orograph_diagnostic *const *items = log_items(own ? &own->log : &lost);
    pthread_mutex_unlock(&handle->turn);
    return items;
}

void orograph_stop(orograph_graph *handle)
{
    for (caller *one = handle->callers; one; one = one->next)
        one->calling.should_stop = true;
}

void orograph_abandon(orograph_graph *handle)
{
    const char *cache_entry = handle->unfinished.cache_entry;
    if (cache_entry)
        os_remove(cache_entry);
    abandon_staged_files(&handle->unfinished.outputs);
}
