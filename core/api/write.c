/* A run: plan, compute and commit. */
#include "api/graph.h"
#include "base/sized.h"
#include "io/files.h"
#include "plan/plan.h"

evaluation *hand_over_run(orograph_graph *handle)
{
    evaluation *run = handle->writing;
    if (!run)
        return NULL;
    release_results(run);
    discard_staged_files(&handle->unfinished.outputs);
    handle->writing = NULL;
    handle->run = NULL;
    handle->stage = RUN_PLANNED;
    /* The outline points into the evaluation that checked the graph. */
    return run == handle->now->checked ? NULL : run;
}

void end_run(orograph_graph *handle)
{
    free_evaluation(hand_over_run(handle));
}

static orograph_write_options checked_options(const orograph_write_options *given)
{
    orograph_write_options options;
    copy_sized(&options, sizeof options, given);
    if (options.shards < 0 || options.shard > options.shards ||
        options.shard < (options.shards > 0))
        die(OROGRAPH_MISUSE, "there is no shard %d of %d", options.shard, options.shards);
    if (options.shards && options.is_shared_stage)
        die(OROGRAPH_MISUSE, "the shared stage and a shard are separate runs");
    options.folder = format("%s", options.folder && *options.folder ? options.folder : ".");
    return options;
}

/* The first run takes over what checking has prepared. */
static evaluation *start_run(orograph_graph *handle)
{
    end_run(handle);
    revision *now = valid_revision(handle);
    const bool is_first = !now->has_run_checked;
    now->has_run_checked = true;
    evaluation *run = handle->writing =
        is_first ? now->checked
                 : new_evaluation(&handle->context->shared, now->loaded, &handle->unfinished);
    use_arena(&run->memory);
    current_frame()->hides_warnings = true;
    if (!is_first)
        prepare_graph(run, now->writers);
    current_frame()->hides_warnings = false;
    return run;
}

static const orograph_file *const *list_files(const evaluation *run)
{
    const orograph_file **files = NEW_ARRAY(const orograph_file *, run->outputs.count + 1);
    orograph_file *all = NEW_ARRAY(orograph_file, run->outputs.count);
    for (size_t i = 0; i < run->outputs.count; i++) {
        const output_file *file = run->outputs.items[i];
        all[i] = (orograph_file){.size = sizeof *all,
                                 .is_written = file->is_ours,
                                 .name = file->name,
                                 .path = file->path,
                                 .writer = file->writer->origin->id,
                                 .tile = file->is_tile ? file->tile : -1,
                                 .tile_count = file->writer->tile_count};
        files[i] = &all[i];
    }
    return files;
}

typedef struct {
    orograph_graph *handle;
    const orograph_write_options *options;
    const orograph_run **run;
} request;

static void plan(void *data)
{
    const request *asked = data;
    orograph_graph *handle = asked->handle;
    evaluation *run = start_run(handle);
    run->options = checked_options(asked->options);
    run->keeps_for_edits = run->runtime->remembers;
    const int64_t errors = error_count();
    place_outputs(run);
    for (size_t n = 0; n < run->graph->nodes.count; n++)
        if (!run->of_node[n] && handle->now->checked->of_node[n])
            give_up(OROGRAPH_INVALID);
    if (error_count() != errors)
        give_up(OROGRAPH_INVALID);
    select_writers(run, handle->now->writers);
    handle->run = NEW(orograph_run);
    *handle->run = (orograph_run){.size = sizeof(orograph_run), .files = list_files(run)};
    if (asked->run)
        *asked->run = handle->run;
}

static void add_measures(orograph_file *shown, const output_file *file)
{
    const step *writer = file->writer;
    const oro_port *first =
        writer->node.in_count && is_raster(writer->node.in[0]) ? writer->node.in[0] : NULL;
    const bool has_scale = file->low < file->high;
    shown->hash = digest_text(file->contents);
    shown->grid = file->has_grid ? &file->grid : first ? &first->source : NULL;
    shown->has_range = has_scale || first;
    shown->low = has_scale || !first ? file->low : first->low;
    shown->high = has_scale || !first ? file->high : first->high;
}

static const char *changed_graph_file(const orograph_graph *handle)
{
    const file_stamp *own = &handle->settings.read_from;
    const char *changed =
        own->path && has_changed(own) ? own->path : first_changed(&handle->now->loaded->sought);
    if (changed)
        warn(IN_FILE(changed, 0),
             "it was saved after it had been read, so the result may be out of date; run again");
    return changed;
}

static void compute(void *data)
{
    orograph_graph *handle = data;
    evaluation *run = handle->writing;
    if (!run || handle->stage != RUN_PLANNED)
        die(OROGRAPH_MISUSE, "orograph_compute must follow orograph_plan");
    if (run->options.is_shared_stage && !run->runtime->cache_folder)
        die(OROGRAPH_MISUSE, "the shared stage needs a cache folder, where the shards find it");
    use_arena(&run->memory);
    run_steps(run);
    record_work(handle->now, run);
    handle->leftovers = find_leftover_tiles(run);
    handle->run->changed_input =
        run->changed_input ? run->changed_input : changed_graph_file(handle);
    for (size_t i = 0; i < run->outputs.count; i++) {
        orograph_file *shown = (orograph_file *)handle->run->files[i];
        shown->is_written = run->outputs.items[i]->is_ours;
        if (shown->is_written && run->options.measures_files)
            add_measures(shown, run->outputs.items[i]);
    }
    handle->stage = RUN_COMPUTED;
}

static void commit(void *data)
{
    orograph_graph *handle = data;
    if (!handle->writing || handle->stage != RUN_COMPUTED)
        die(OROGRAPH_MISUSE, "orograph_commit must follow orograph_compute");
    use_arena(&handle->writing->memory);
    checkpoint();
    commit_staged_files(&handle->unfinished.outputs);
    replace_leftover_tiles(handle->writing, &handle->leftovers);
    finish_run(handle->writing);
    handle->stage = RUN_COMMITTED;
}

static void write_all(void *data)
{
    const request *asked = data;
    plan(&(request){asked->handle, asked->options, NULL});
    compute(asked->handle);
    commit(asked->handle);
    if (asked->run)
        *asked->run = asked->handle->run;
}

orograph_status orograph_plan(orograph_graph *handle, const orograph_write_options *options,
                              const orograph_run **run)
{
    return call_on_graph(handle, plan, &(request){handle, options, run});
}

orograph_status orograph_compute(orograph_graph *handle)
{
    return call_on_graph(handle, compute, handle);
}

orograph_status orograph_commit(orograph_graph *handle)
{
    return call_on_graph(handle, commit, handle);
}

orograph_status orograph_write(orograph_graph *handle, const orograph_write_options *options,
                               const orograph_run **run)
{
    return call_on_graph(handle, write_all, &(request){handle, options, run});
}
