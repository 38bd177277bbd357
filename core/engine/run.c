/* Carries out the plan, step by step. */
#include "base/path.h"
#include "engine/activity.h"
#include "engine/cache.h"
#include "engine/files.h"
#include "engine/geometry.h"
#include "engine/jobserver.h"
#include "engine/plan.h"
#include "engine/pool.h"
#include "engine/progress.h"
#include "engine/pull.h"
#include "engine/scratch.h"
#include "engine/store.h"
#include "engine/view.h"

static void hand_over_inputs(step *one)
{
    for (int32_t i = 0; i < one->node.in_count; i++) {
        input *in = &one->inputs[i];
        if (!in->from)
            continue;
        in->port.geometry = in->from->port.geometry;
        if (is_raster(&in->port) && in->port.access == ORO_WHOLE)
            in->port.samples = in->from->stored.samples;
        in->port.low = in->source ? in->source->low : (float)in->port.number;
        in->port.high = in->source ? in->source->high : (float)in->port.number;
    }
}

static void take_result(step *one, result *made)
{
    const char *name = one->type->outputs.items[made->index]->name;
    if (is_raster(&made->port) ? !made->port.samples && !makes_blocks(one) : !made->port.geometry)
        fail_step(one, "the plugin did not make \"%s\"", name);
    if (!is_raster(&made->port)) {
        const char *fault = adopt_geometry(made->port.type, &made->port.geometry);
        if (fault)
            fail_step(one, "\"%s\" has %s", name, fault);
    } else if (made->port.samples) {
        const oro_rect all = oro_grid_rect(&one->node.grid);
        oro_view view;
        store_adopt(made, made->port.samples);
        store_view(made, all, &view);
        check_finite(made, view, all);
    }
}

static void build(step *one)
{
    const uint64_t mark = scratch_mark();
    hand_over_inputs(one);
    resume_streams(one);
    one->phase = BUILDING;
    if (one->type->declared.build)
        one->type->declared.build(one->self, &one->node);
    close_streams(one, true);
    one->phase = BUILT;
    scratch_rewind(mark);
    for (int32_t i = 0; i < one->result_count; i++)
        if (one->results[i].port.wanted)
            take_result(one, &one->results[i]);
    for (size_t i = 0; i < one->files_written.count; i++)
        if (one->files_written.items[i]->is_ours && !one->files_written.items[i]->was_created)
            fail_step(one, "the plugin declared \"%s\" but did not write it",
                      one->files_written.items[i]->name);
}

static void carry_out(step *one)
{
    const int64_t start = clock_nanoseconds();
    switch_step(one);
    if (!one->is_cached && one->is_selected == one->is_writing) {
        build(one);
        if (one->is_kept)
            store_keep(one);
        cache_save_results(one);
    }
    for (int32_t i = 0; i < one->result_count; i++)
        if (one->results[i].needs_range && !one->results[i].has_range) {
            measure_range(&one->results[i]);
            cache_save_range(&one->results[i]);
        }
    switch_step(NULL);
    if (is_graph_step(one) && (one->is_cached || one->type->declared.build))
        tell(VERBOSE, "%s %s in %.3f s", one->is_cached ? "cached" : "built", one->origin->id,
             (double)(clock_nanoseconds() - start) / 1e9);
}

static void release(step *one)
{
    close_streams(one, false);
    for (int32_t i = 0; i < one->result_count; i++)
        store_close(&one->results[i]);
    memory_give_back_all(&one->memory);
}

static bool takes_time(const step *one)
{
    bool measures = false;
    for (int32_t i = 0; i < one->result_count; i++)
        measures |= one->results[i].needs_range;
    return one->is_needed && !one->is_cached &&
           (one->type->declared.build || one->is_kept || measures);
}

static void check_targets(const engine *run)
{
    for (size_t i = 0; i < run->outputs.count; i++) {
        const output_file *file = run->outputs.items[i];
        if (file->is_ours && is_folder(file->path))
            fail_step(file->writer, "cannot write %s: it is a folder",
                      path_join(run->options.out_folder, file->name));
    }
}

void engine_run(engine *run)
{
    pool_set_threads(run->options.threads);
    if (run->options.measures_time)
        measure_steps();
    check_targets(run);
    plan_demand(run);
    plan_check_memory(run);
    plan_storage(run);

    typedef LIST(step *) step_list;
    step_list *freed_after = NEW_ARRAY(step_list, run->steps.count);
    size_t total = 0, number = 0;
    for (size_t n = 0; n < run->steps.count; n++)
        total += takes_time(run->steps.items[n]);
    for (size_t n = 0; n < run->steps.count; n++) {
        step *one = run->steps.items[n];
        if (!one->is_needed)
            continue;
        if (takes_time(one))
            progress_begin(one->origin->about.title, ++number, total);
        carry_out(one);
        APPEND(freed_after[one->last_use], one);
        for (size_t i = 0; i < freed_after[n].count; i++)
            release(freed_after[n].items[i]);
    }
    progress_end();
    jobserver_release_all();
    tell(VERBOSE, "threads: %d, instruction set: %s", pool_threads(), isa_name(chosen_isa()));
}

void engine_finish(engine *run)
{
    if (run->options.is_shared_stage)
        cache_save_shared_stage(run);
    for (size_t n = 0; n < run->steps.count; n++)
        if (run->steps.items[n]->is_writing)
            cache_save_files_of(run->steps.items[n]);
    cache_close(run);
}
