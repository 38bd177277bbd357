/* Which writers run, and what they need. */
#include "cache/cache.h"
#include "compute/activity.h"
#include "plan/plan.h"

static bool is_or_is_inside(const char *id, const char *named)
{
    return starts_with(id, named) && (!id[strlen(named)] || id[strlen(named)] == '/');
}

bool names_writer(const string_list *writers, const char *id)
{
    for (size_t i = 0; writers && i < writers->count; i++)
        if (is_or_is_inside(id, writers->items[i]))
            return true;
    return !writers;
}

static void check_writer_id(const evaluation *run, const char *id)
{
    suggestion search = {id, NULL};
    for (size_t i = 0; i < run->graph->switched_off.count; i++) {
        const char *off = run->graph->switched_off.items[i]->id;
        if (is_or_is_inside(off, id) || is_or_is_inside(id, off))
            return;
    }
    for (size_t i = 0; i < run->graph->nodes.count; i++) {
        const graph_node *node = run->graph->nodes.items[i];
        if (run->of_node[i] && !is_writer(run->of_node[i]))
            continue;
        if (is_or_is_inside(node->id, id))
            return;
        suggest(&search, node->id);
    }
    die_of(OROGRAPH_MISUSE, OF_SETTING(OROGRAPH_SETTING_WRITERS), "no writer has the id \"%s\"%s",
           id, did_you_mean(&search, ""));
}

/* A shard takes a run of each writer's tiles, which are neighbors and so share their inputs. */
static int32_t shard_of(const output_file *tile, int32_t shards)
{
    return (int32_t)(tile->tile * shards / tile->writer->tile_count) + 1;
}

/* A node that writes no file, such as a check, goes with the untiled files. */
static void share_out(step *writer, bool writes_untiled)
{
    const orograph_write_options *options = &writer->run->options;
    writer->is_writing = !writer->files_written.count && writes_untiled;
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

static void share_out_all(evaluation *run, bool writes_untiled)
{
    for (size_t i = 0; i < run->steps.count; i++)
        if (run->steps.items[i]->is_named)
            share_out(run->steps.items[i], writes_untiled);
}

void select_writers(evaluation *run, const string_list *writers)
{
    for (size_t i = 0; writers && i < writers->count; i++)
        check_writer_id(run, writers->items[i]);
    for (size_t i = 0; i < run->steps.count; i++) {
        step *one = run->steps.items[i];
        one->is_named = is_writer(one) && names_writer(writers, one->origin->id);
    }
    share_out_all(run, !run->options.shards);
}

void reselect_by_cache(evaluation *run)
{
    for (size_t i = 0; i < run->steps.count; i++) {
        step *one = run->steps.items[i];
        if (!one->is_named || !cache_has_files_of(one))
            continue;
        one->is_named = one->is_selected = one->is_writing = false;
        for (size_t k = 0; k < one->files_written.count; k++)
            one->files_written.items[k]->is_ours = false;
    }
    if (!run->options.shards || cache_has_shared_stage(run))
        return;
    warn(&(subject){.setting = OROGRAPH_SETTING_SHARED_STAGE},
         "the cache has no shared stage, so each shard computes what it needs; run that stage "
         "first, with the same cache and output folder");
    share_out_all(run, run->options.shard == 1);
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
        /* A caller that asks for the range does not go on to read. */
        in->from->port.wanted |= one != one->run->reader || !in->port.needs_range;
        in->from->is_needed_whole |= is_raster(&in->port) && in->port.access == ORO_WHOLE;
        const bool is_for_manifest =
            i == 0 && one->is_selected && one->run->options.measures_files && is_raster(&in->port);
        if (in->source && (in->port.needs_range || is_for_manifest))
            demand_range(in->source);
    }
}

void plan_demand(evaluation *run)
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

void plan_check_memory(const evaluation *run)
{
    const double limit = (double)run->runtime->memory.limit;
    bool fits = true;
    for (size_t n = 0; n < run->steps.count; n++) {
        const step *one = run->steps.items[n];
        if (!one->is_needed || one->is_cached || (one->is_selected && !one->is_writing))
            continue;
        double bytes = (double)one->node.memory;
        for (int32_t i = 0; i < one->node.in_count; i++)
            if (is_raster(one->node.in[i]) && one->node.in[i]->access == ORO_WHOLE)
                bytes += raster_bytes(one->inputs[i].from);
        if (bytes <= limit)
            continue;
        const subject about = helped_by(&one->origin->about, OROGRAPH_SETTING_MEMORY);
        const oro_grid *grid = &one->node.grid;
        const bool is_for_grid = one->node.is_whole_map && !one->node.memory_advice;
        complain(&about, "it needs %s%s, but the budget is %s; %sraise the budget",
                 size_text(bytes),
                 is_for_grid ? format(" at %lld x %lld samples", (long long)grid->width,
                                      (long long)grid->height)
                             : "",
                 size_text(limit), memory_advice(one));
        fits = false;
    }
    if (!fits)
        give_up(OROGRAPH_FAILED);
}
