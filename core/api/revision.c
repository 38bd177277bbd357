/* Loads and checks a graph, again whenever it has changed. */
#include "api/graph.h"
#include "base/path.h"
#include "io/georef.h"
#include "plan/plan.h"

#include <stdlib.h>

static void let_go(revision *held)
{
    if (!held || --held->holders > 0)
        return;
    for (size_t i = 0; i < held->diagnostic_count; i++)
        free(held->diagnostics[i]);
    free_evaluation(held->checked);
    arena_empty(&held->memory);
    free(held);
}

void see_revision(caller *own, revision *next)
{
    if (next && next == own->seen && own->log.borrowed == next->diagnostic_count) {
        log_truncate(&own->log, next->diagnostic_count);
        return;
    }
    log_borrow(&own->log, next ? next->diagnostics : NULL, next ? next->diagnostic_count : 0);
    if (next)
        next->holders++;
    let_go(own->seen);
    own->seen = next;
}

void retire_revision(orograph_graph *handle)
{
    revision *now = handle->now;
    wait_for_windows(handle);
    end_run(handle);
    for (size_t i = 0; now && i < now->idle_count && i < MOST_IDLE_READINGS; i++)
        lru_drop(&handle->context->shared.cache, now->idle[i]);
    let_go(now);
    handle->now = NULL;
}

void drop_revision(orograph_graph *handle)
{
    retire_revision(handle);
    see_revision(this_caller(), NULL);
}

static string_list ids_in(const char *setting)
{
    string_list ids = {0};
    for (const char *id = setting; id && *id; id += strlen(id) + 1)
        APPEND(ids, id);
    return ids;
}

static load_request *request_of(const orograph_graph *handle, const char *working_folder)
{
    const graph_settings *settings = &handle->settings;
    const runtime *shared = &handle->context->shared;
    load_request *request = NEW(load_request);
    *request =
        (load_request){.plugins = &shared->plugins,
                       .file = path_given_in(handle->opened_in, working_folder, handle->file),
                       .off = ids_in(settings->off),
                       .includes = includes_of(handle->context),
                       .seed = settings->seed,
                       .samples = settings->samples,
                       .unpinned = settings->unpinned,
                       .stamps_exactly = shared->remembers};
    for (const named_setting *one = settings->params; one; one = one->next)
        if (one->value)
            APPEND(request->params,
                   (param_setting){one->name, one->value,
                                   path_given_in(one->folder, working_folder, ".")});
    for (const named_setting *one = settings->arrays; one; one = one->next)
        if (one->value)
            APPEND(request->arrays, (const given_array *)one->value);
    for (const named_setting *one = settings->sub_graphs; one; one = one->next)
        if (one->value)
            APPEND(request->sub_graphs, (given_text){one->name, {one->value, one->length, 0}});
    return request;
}

static const string_list *writers_of(const graph_settings *settings)
{
    string_list *ids = settings->writers ? NEW(string_list) : NULL;
    if (ids)
        *ids = ids_in(settings->writers);
    return ids;
}

/* Gives the files that it looked at, since the graph has no node for it if it fails. */
static stamp_list measure_world(orograph_graph *handle, half_loaded *begun)
{
    evaluation *run = handle->measuring =
        new_evaluation(&handle->context->shared, NULL, &handle->unfinished);
    run->world = begun->world;
    arena *usual = use_arena(&run->memory);
    current_frame()->hides_warnings = true;
    const step *giver = prepare_alone(run, begun->world_giver);
    current_frame()->hides_warnings = false;
    use_arena(usual);

    begun->world_giver->is_broken = !giver;
    if (giver) {
        begun->world = giver->node.grid;
        begun->frame = copy_georef(giver->node.out[0]->georef);
    }
    stamp_list seen = {0};
    for (size_t i = 0; i < run->inputs.count; i++) {
        APPEND(seen, run->inputs.items[i]);
        seen.items[i].path = format("%s", seen.items[i].path);
    }
    handle->measuring = NULL;
    free_evaluation(run);
    return seen;
}

static graph *load(orograph_graph *handle)
{
    load_request *request = request_of(handle, handle->now->working_folder);
    handle->now->request = request;
    handle->inputs.supply.hidden_folder = request->file == handle->file ? NULL : handle->opened_in;
    if (!read_own_text(handle, request->file)) {
        graph *unread = NEW(graph);
        APPEND(unread->files, request->file);
        APPEND(unread->sought, handle->settings.read_from);
        return unread;
    }
    request->contents = (text){handle->settings.text, handle->settings.length, 0};
    half_loaded begun = begin_loading(request);
    const stamp_list seen = begun.world_giver && !begun.world_giver->is_broken
                                ? measure_world(handle, &begun)
                                : (stamp_list){0};
    graph *loaded = finish_loading(&begun);
    for (size_t i = 0; i < seen.count; i++)
        APPEND(loaded->sought, seen.items[i]);
    return loaded;
}

static bool is_current(const revision *now)
{
    char folder[OS_PATH_SIZE];
    return now && now->is_complete && same(now->working_folder, working_folder(folder)) &&
           !first_changed(&now->loaded->sought) && !first_changed(&now->checked->inputs);
}

static void take_diagnostics(revision *now, diagnostic_log *log)
{
    now->diagnostics = NEW_ARRAY(orograph_diagnostic *, log->count);
    for (size_t i = 0; i < log->count; i++)
        now->diagnostics[i] = log->items[i];
    now->diagnostic_count = log->borrowed = log->count;
}

revision *current_revision(orograph_graph *handle)
{
    revision *now = handle->now;
    if (handle->writing || is_current(now))
        return now;
    drop_revision(handle);
    if (!(now = handle->now = malloc(sizeof *now)))
        die_for_memory();
    *now = (revision){.holders = 1, .memory = EMPTY_ARENA};
    see_revision(this_caller(), now);
    const int64_t errors = error_count();
    arena *usual = use_arena(&now->memory);
    poll_input_files();
    now->identity = unique_digest();
    now->working_folder = format("%s", path_resolved("."));
    now->writers = writers_of(&handle->settings);
    now->loaded = load(handle);
    now->work = NEW_ARRAY(node_work, now->loaded->nodes.count);
    now->checked = new_evaluation(&handle->context->shared, now->loaded, &handle->unfinished);
    use_arena(&now->checked->memory);
    prepare_graph(now->checked, now->writers);
    use_arena(&now->memory);
    now->is_valid = error_count() == errors;
    take_diagnostics(now, &this_caller()->log);
    use_arena(usual);
    now->is_complete = true;
    return now;
}

revision *valid_revision(orograph_graph *handle)
{
    /* Some errors pass without a change, such as a want of memory or of permission. */
    if (handle->now && !handle->now->is_valid)
        drop_revision(handle);
    revision *now = current_revision(handle);
    if (!now->is_valid)
        give_up(OROGRAPH_INVALID);
    return now;
}

static void check(void *handle)
{
    valid_revision(handle);
}

orograph_status orograph_check(orograph_graph *handle)
{
    return call_on_graph(handle, check, handle);
}

static int32_t work_of(const step *one)
{
    if (one->work == NOT_NEEDED)
        return OROGRAPH_NOT_NEEDED;
    const bool is_stored = one->is_kept || !makes_blocks(one);
    const bool has_all_tiles = one->is_tiled && !one->has_made_block;
    return one->work == FROM_CACHE || has_all_tiles || (one->run->is_reused && is_stored)
               ? OROGRAPH_CACHED
               : OROGRAPH_COMPUTED;
}

void record_work(revision *now, evaluation *run)
{
    for (size_t n = 0; n < now->loaded->nodes.count; n++) {
        const step *one = run->of_node[n];
        now->work[n].work = one ? work_of(one) : OROGRAPH_NOT_NEEDED;
        if (now->work[n].work == OROGRAPH_COMPUTED)
            now->work[n].seconds = 0;
    }
    /* Resampling and masking count toward the node that they are done for. */
    for (size_t n = 0; n < run->steps.count; n++) {
        const step *one = run->steps.items[n];
        node_work *its = &now->work[one->origin->index];
        if (its->work == OROGRAPH_COMPUTED)
            its->seconds += (double)one->nanoseconds / 1e9;
    }
}
