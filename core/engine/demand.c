/* Which writers run, and what they need. */
#include "engine/cache.h"
#include "engine/plan.h"

static void select_by_id(engine *run, const char *id)
{
    suggestion search = {id, NULL};
    const char *inside = format("%s/", id);
    bool is_found = false;
    for (size_t i = 0; i < run->steps.count; i++) {
        step *one = run->steps.items[i];
        if (!is_writer(one))
            continue;
        suggest(&search, one->origin->id);
        if (same(one->origin->id, id) || starts_with(one->origin->id, inside))
            one->is_selected = is_found = true;
    }
    if (!is_found)
        die(EXIT_USAGE, "--only: no writer has the id \"%s\"%s", id, did_you_mean(&search, ""));
}

/* A shard takes a run of each writer's tiles, which are neighbors and so share their inputs. */
int32_t shard_of(const output_file *tile, int32_t shards)
{
    return (int32_t)(tile->tile * shards / tile->writer->tile_count) + 1;
}

static void share_out(step *writer, const run_options *options, bool writes_untiled)
{
    writer->is_writing = !writer->files_written.count;
    for (size_t i = 0; i < writer->files_written.count; i++) {
        output_file *file = writer->files_written.items[i];
        if (!file->is_tile)
            file->is_ours = writes_untiled;
        else
            file->is_ours = !options->is_shared_stage &&
                            (!options->shards || shard_of(file, options->shards) == options->shard);
        writer->is_writing |= file->is_ours;
    }
    /* The shared stage prepares for the tiles that it does not write. */
    writer->is_selected = writer->is_writing || options->is_shared_stage;
}

void engine_select(engine *run, bool is_for_listing)
{
    const run_options *options = &run->options;
    for (size_t i = 0; i < options->only.count; i++)
        select_by_id(run, options->only.items[i]);
    for (size_t i = 0; i < run->steps.count && !options->only.count; i++)
        run->steps.items[i]->is_selected = is_writer(run->steps.items[i]);

    cache_open(run);
    for (size_t i = 0; i < run->steps.count; i++)
        if (run->steps.items[i]->is_selected && cache_has_files_of(run->steps.items[i]))
            run->steps.items[i]->is_selected = false;
    const bool lacks_shared_stage =
        options->shards && !is_for_listing && !cache_has_shared_stage(run);
    if (lacks_shared_stage)
        warn(NULL, "the cache has no shared stage, so each shard computes what it needs; run "
                   "--stage shared first, with the same --cache and -o");
    for (size_t i = 0; i < run->steps.count; i++)
        if (run->steps.items[i]->is_selected)
            share_out(run->steps.items[i], options,
                      !options->shards || (lacks_shared_stage && options->shard == 1));
}

static void demand_range(result *raster)
{
    if (raster->needs_range)
        return;
    raster->needs_range = true;
    if (!cache_load_range(raster))
        raster->port.wanted = 1;
}

static void demand_inputs(step *one)
{
    for (int32_t i = 0; i < one->node.in_count; i++) {
        const input *in = &one->inputs[i];
        if (!in->from)
            continue;
        in->from->port.wanted = 1;
        in->from->is_needed_whole |= is_raster(&in->port) && in->port.access == ORO_WHOLE;
        const bool is_for_manifest = i == 0 && one->is_selected &&
                                     one->engine->options.measures_outputs && is_raster(&in->port);
        if (in->source && (in->port.needs_range || is_for_manifest))
            demand_range(in->source);
    }
}

void plan_demand(engine *run)
{
    for (size_t n = run->steps.count; n-- > 0;) {
        step *one = run->steps.items[n];
        one->is_needed = one->is_selected;
        for (int32_t i = 0; i < one->result_count; i++)
            one->is_needed |= one->results[i].port.wanted != 0;
        one->is_cached = one->is_needed && !one->is_selected && cache_load_results(one);
        if (one->is_needed && !one->is_cached)
            demand_inputs(one);
    }
}

void plan_check_memory(const engine *run)
{
    for (size_t n = 0; n < run->steps.count; n++) {
        const step *one = run->steps.items[n];
        if (!one->is_needed || one->is_cached || (one->is_selected && !one->is_writing))
            continue;
        double bytes = (double)one->node.memory;
        for (int32_t i = 0; i < one->node.in_count; i++)
            if (is_raster(one->node.in[i]) && one->node.in[i]->access == ORO_WHOLE)
                bytes += raster_bytes(one->inputs[i].from);
        if (bytes > (double)memory_budget())
            complain(&one->origin->about,
                     "it needs %s at %lld x %lld samples, but the budget is %s; give it a coarser "
                     "grid and resample the result, or raise --memory",
                     size_text(bytes), (long long)one->node.grid.width,
                     (long long)one->node.grid.height, size_text((double)memory_budget()));
    }
    if (error_count())
        quit(EXIT_FAILED);
}
