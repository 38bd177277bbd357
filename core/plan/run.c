/* Carries out the plan, step by step. */
#include "base/path.h"
#include "cache/cache.h"
#include "cache/keys.h"
#include "cache/written.h"
#include "compute/activity.h"
#include "compute/area.h"
#include "compute/progress.h"
#include "io/files.h"
#include "plan/keep.h"
#include "plan/plan.h"

static void build(step *one)
{
    build_step(one);
    close_created_streams(one);
    for (size_t i = 0; i < one->files_written.count; i++) {
        const output_file *file = one->files_written.items[i];
        if (file->is_ours && !file->was_created && !file->is_current)
            fail_step(one, "the plugin declared \"%s\" but did not write it", file->name);
    }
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
    for (size_t n = 0; n < one->order && !is_detached && reads_geometry; n++)
        one->run->steps.items[n]->last_use = one->run->steps.count - 1;
    if (makes_geometry && is_detached && !makes_rasters && !one->cleanups)
        free_built(one);
}

static void carry_out(step *one)
{
    const int64_t start = os_clock();
    switch_step(one);
    if (is_computed(one)) {
        finish_preparing(one, one->put_off);
        resume_streams(one);
        if (is_built_itself(one) && one != one->run->reader)
            build(one);
        one->phase = BUILT;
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
    scratch_trim();
    if (is_graph_step(one) &&
        (one->work == FROM_CACHE || (one->type->declared.build && is_built_itself(one))))
        detail("%s %s%s in %.3f s", one->work == FROM_CACHE ? "cached" : "built",
               one->node.is_draft ? "a draft of " : "", one->origin->id,
               (double)(os_clock() - start) / 1e9);
}

static bool takes_time(const step *one)
{
    bool measures = false;
    for (int32_t i = 0; i < one->result_count; i++)
        measures |= one->results[i].needs_range;
    return one->work == TO_COMPUTE &&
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
        if (one->work == NOT_NEEDED)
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
        if (run->steps.items[n]->duty == WRITING)
            cache_save_files_of(run->steps.items[n]);
    cache_close(run);
}
