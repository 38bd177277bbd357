/* Loads and checks a graph, again whenever it has changed. */
#include "api/graph.h"
#include "base/sized.h"
#include "plan/plan.h"

void drop_revision(orograph_graph *handle)
{
    revision *now = &handle->now;
    end_run(handle);
    for (size_t i = 0; i < now->idle_count && i < MOST_IDLE_READINGS; i++)
        lru_drop(&handle->context->shared.cache, now->idle[i]);
    free_evaluation(now->checked);
    arena_empty(&now->memory);
    *now = (revision){.memory = EMPTY_ARENA};
    log_truncate(&handle->log, 0);
}

static load_request *request_of(const orograph_graph *handle)
{
    const graph_settings *settings = &handle->settings;
    const runtime *shared = &handle->context->shared;
    load_request *request = NEW(load_request);
    *request = (load_request){.plugins = &shared->plugins,
                              .file = handle->file,
                              .contents = {settings->text, settings->length, 0},
                              .includes = handle->context->includes,
                              .seed = settings->seed,
                              .samples = settings->samples,
                              .stamps_exactly = shared->remembers};
    for (const struct given_param *param = settings->params; param; param = param->next)
        if (param->value)
            APPEND(request->params, (param_setting){param->name, param->value});
    return request;
}

static const string_list *writers_of(const graph_settings *settings)
{
    string_list *ids = settings->writers ? NEW(string_list) : NULL;
    for (const char *id = settings->writers; id && *id; id += strlen(id) + 1)
        APPEND(*ids, id);
    return ids;
}

static void *copy_array(const void *items, int64_t count, size_t size)
{
    return items ? memcpy(arena_alloc((size_t)count, size), items, (size_t)count * size) : NULL;
}

static const oro_georef *copy_georef(const oro_georef *from)
{
    if (!from)
        return NULL;
    oro_georef *copy = NEW(oro_georef);
    copy_sized(copy, sizeof *copy, from);
    copy->keys = copy_array(copy->keys, copy->key_count, sizeof *copy->keys);
    copy->key_numbers = copy_array(copy->key_numbers, copy->key_number_count, sizeof(double));
    copy->key_text = copy->key_text ? format("%s", copy->key_text) : NULL;
    copy->wkt = copy->wkt ? format("%s", copy->wkt) : NULL;
    return copy;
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
    if (!read_own_text(handle)) {
        graph *unread = NEW(graph);
        APPEND(unread->files, handle->file);
        APPEND(unread->sought, handle->settings.read_from);
        return unread;
    }
    half_loaded begun = begin_loading(request_of(handle));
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
    return now->is_complete && !first_changed(&now->loaded->sought) &&
           !first_changed(&now->checked->inputs);
}

revision *current_revision(orograph_graph *handle)
{
    revision *now = &handle->now;
    if (handle->writing || is_current(now))
        return now;
    drop_revision(handle);
    const int64_t errors = error_count();
    arena *usual = use_arena(&now->memory);
    now->identity = unique_digest();
    now->writers = writers_of(&handle->settings);
    now->loaded = load(handle);
    now->work = NEW_ARRAY(node_work, now->loaded->nodes.count);
    now->checked = new_evaluation(&handle->context->shared, now->loaded, &handle->unfinished);
    use_arena(&now->checked->memory);
    prepare_graph(now->checked, now->writers);
    use_arena(usual);
    now->is_valid = error_count() == errors;
    now->diagnostic_count = handle->log.count;
    now->is_complete = true;
    return now;
}

revision *valid_revision(orograph_graph *handle)
{
    /* Some errors pass without a change, such as a want of memory or of permission. */
    if (!handle->now.is_valid)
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
    if (!one->is_needed)
        return OROGRAPH_NOT_NEEDED;
    const bool is_stored = one->is_kept || !makes_blocks(one);
    return one->is_cached || (one->run->is_reused && is_stored) ? OROGRAPH_CACHED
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
