/* Carries out the plan, step by step. */
#include "base/path.h"
#include "cache/cache.h"
#include "cache/geometry.h"
#include "cache/keys.h"
#include "compute/activity.h"
#include "compute/progress.h"
#include "compute/pull.h"
#include "compute/store.h"
#include "io/files.h"
#include "plan/keep.h"
#include "plan/plan.h"

static void hand_over_inputs(step *one)
{
    for (int32_t i = 0; i < one->node.in_count; i++) {
        input *in = &one->inputs[i];
        if (!in->from)
            continue;
        in->port.geometry = in->from->port.geometry;
        if (is_raster(&in->port) && in->port.access == ORO_WHOLE)
            in->port.samples = in->from->stored.samples;
        in->port.low = in->source ? in->source->range[0] : (float)in->port.number;
        in->port.high = in->source ? in->source->range[1] : (float)in->port.number;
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
    checkpoint();
    close_created_streams(one);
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

/* Geometry may point into an input's. A copy lets that go, and all that the build used too. */
static void let_inputs_go(step *one)
{
    bool reads_geometry = false, is_detached = true, makes_rasters = false, makes_geometry = false;
    for (int32_t i = 0; i < one->node.in_count; i++)
        reads_geometry |= one->inputs[i].from && !is_raster(one->node.in[i]);
    for (int32_t i = 0; i < one->result_count; i++) {
        result *made = &one->results[i];
        makes_rasters |= made->port.wanted && is_raster(&made->port);
        if (!made->port.wanted || is_raster(&made->port))
            continue;
        makes_geometry = true;
        is_detached &= reads_geometry ? detach_geometry(made) : made->entry != NULL;
    }
    for (int32_t i = 0; i < one->node.in_count && !is_detached; i++)
        if (one->inputs[i].from && !is_raster(one->node.in[i]))
            one->inputs[i].from->maker->last_use = one->run->steps.count - 1;
    if (makes_geometry && is_detached && !makes_rasters && !one->cleanups)
        memory_give_back_all(&one->memory);
}

static void carry_out(step *one)
{
    const int64_t start = os_clock();
    switch_step(one);
    if (!one->is_cached && one->is_selected == one->is_writing) {
        build(one);
        if (one->is_kept)
            keep_rasters(one);
        cache_save_results(one);
        let_inputs_go(one);
    }
    for (int32_t i = 0; i < one->result_count; i++)
        if (one->results[i].needs_range && !one->results[i].has_range) {
            measure_range(&one->results[i]);
            cache_save_range(&one->results[i]);
        }
    switch_step(NULL);
    if (is_graph_step(one) && (one->is_cached || one->type->declared.build))
        detail("%s %s in %.3f s", one->is_cached ? "cached" : "built", one->origin->id,
               (double)(os_clock() - start) / 1e9);
}

static bool takes_time(const step *one)
{
    bool measures = false;
    for (int32_t i = 0; i < one->result_count; i++)
        measures |= one->results[i].needs_range;
    return one->is_needed && !one->is_cached &&
           (one->type->declared.build || one->is_kept || measures || one == one->run->reader);
}

static void check_targets(const evaluation *run)
{
    for (size_t i = 0; i < run->outputs.count; i++) {
        const output_file *file = run->outputs.items[i];
        if (file->is_ours && is_folder(file->path))
            fail_step(file->writer, "cannot write %s: it is a folder",
                      path_join(run->options.folder, file->name));
    }
}

static void carry_out_all(evaluation *run)
{
    step_list *freed_after = NEW_ARRAY(step_list, run->steps.count);
    size_t total = 0, number = 0;
    for (size_t n = 0; n < run->steps.count; n++)
        total += takes_time(run->steps.items[n]);
    for (size_t n = 0; n < run->steps.count; n++) {
        step *one = run->steps.items[n];
        if (!one->is_needed)
            continue;
        if (takes_time(one))
            progress_begin(one, ++number, total);
        carry_out(one);
        if (one == run->reader)
            return;
        APPEND(freed_after[one->last_use], one);
        for (size_t i = 0; i < freed_after[n].count; i++)
            if (freed_after[n].items[i]->last_use == n)
                release_step(freed_after[n].items[i]);
    }
    for (size_t n = 0; n < run->steps.count; n++)
        release_step(run->steps.items[n]);
}

void run_steps(evaluation *run)
{
    make_keys(run);
    reselect_by_cache(run);
    check_targets(run);
    plan_demand(run);
    plan_check_memory(run);
    plan_materialization(run);
    carry_out_all(run);
    keys_still_hold(run);
    cache_close(run);
    detail("threads: %d, instruction set: %s", run->runtime->threads.started + 1,
           isa_name(current_isa()));
}

void finish_run(evaluation *run)
{
    if (run->options.is_shared_stage)
        cache_save_shared_stage(run);
    for (size_t n = 0; n < run->steps.count; n++)
        if (run->steps.items[n]->is_writing)
            cache_save_files_of(run->steps.items[n]);
}
