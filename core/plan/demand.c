/* Which writers run, and what they need. */
#include "cache/cache.h"
#include "cache/written.h"
#include "compute/activity.h"
#include "plan/plan.h"

#include <math.h>

static const double MOST_SAMPLES_AT_ONCE = 0x1p27;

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
    bool has_work = !writer->files_written.count && writes_untiled;
    for (size_t i = 0; i < writer->files_written.count; i++) {
        output_file *file = writer->files_written.items[i];
        if (!file->is_tile)
            file->is_ours = writes_untiled;
        else
            file->is_ours = !options->is_shared_stage &&
                            (!options->shards || shard_of(file, options->shards) == options->shard);
        has_work |= file->is_ours;
    }
    /* The shared stage prepares for the tiles that it does not write. */
    writer->duty = has_work ? WRITING : options->is_shared_stage ? PROVIDED_FOR : LEFT_TO_OTHERS;
}

static void share_out_all(evaluation *run, bool writes_untiled)
{
    for (size_t i = 0; i < run->steps.count; i++)
        if (run->steps.items[i]->duty != NOT_ASKED)
            share_out(run->steps.items[i], writes_untiled);
}

void select_writers(evaluation *run, const string_list *writers)
{
    for (size_t i = 0; writers && i < writers->count; i++)
        check_writer_id(run, writers->items[i]);
    for (size_t i = 0; i < run->steps.count; i++) {
        step *one = run->steps.items[i];
        one->duty = is_writer(one) && names_writer(writers, one->origin->id) ? WRITING : NOT_ASKED;
    }
    share_out_all(run, !run->options.shards);
}

void reselect_by_cache(evaluation *run)
{
    for (size_t i = 0; i < run->steps.count; i++) {
        step *one = run->steps.items[i];
        if (one->duty == NOT_ASKED || !cache_has_files_of(one))
            continue;
        one->duty = NOT_ASKED;
        for (size_t k = 0; k < one->files_written.count; k++)
            one->files_written.items[k]->is_ours = false;
    }
    run->reads_in_part |=
        run->options.shards || run->options.is_shared_stage || cache_may_have_tiles(run);
    if (!run->options.shards || cache_has_shared_stage(run))
        return;
    /* An endless world has no whole-map node and no automatic range, so nothing costly is shared.
     */
    if (!run->world.margin)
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

static bool wants_geometry(const step *one)
{
    bool wants_any = false;
    for (int32_t i = 0; i < one->result_count; i++)
        wants_any |= one->results[i].port.wanted && !is_raster(&one->results[i].port);
    return wants_any;
}

/* Where all is read of a modest map, one build for all of it is quicker than many. */
static bool may_split(const step *one)
{
    const evaluation *run = one->run;
    const oro_grid *grid = &one->node.finest;
    const bool is_in_part = run->reads_in_part || run->world.margin ||
                            (double)grid->width * (double)grid->height > MOST_SAMPLES_AT_ONCE;
    return is_in_part && (one == run->reader || (makes_blocks(one) && !one->node.is_whole_map &&
                                                 !is_writer(one) && !wants_geometry(one)));
}

bool is_built_itself(const step *one)
{
    bool is_wanted = one->duty == WRITING;
    for (int32_t i = 0; i < one->result_count; i++)
        is_wanted |= one->results[i].port.wanted != 0;
    return is_wanted && is_computed(one) && !one->is_split;
}

static void demand_geometry(const step *reader, input *in)
{
    const bool is_endless = in->from->maker->node.grid.margin > 0;
    const bool is_for_all = is_built_itself(reader) && !may_split(reader);
    const bool can_be_in_part =
        isfinite(in->port.reach) && !(is_for_all && isinf(reader->node.area.west));
    in->is_by_area = is_of_areas(&in->from->port) && (is_endless || can_be_in_part);
    in->from->is_made_by_area |= in->is_by_area;
    in->from->port.wanted |= !in->is_by_area;
}

static void demand_inputs(step *one)
{
    for (size_t i = 0; i < one->links.count; i++) {
        input *in = one->links.items[i];
        if (!is_raster(&in->port)) {
            demand_geometry(one, in);
            continue;
        }
        /* A caller that asks for the range does not go on to read. */
        in->from->port.wanted |= one != one->run->reader || !in->port.needs_range;
        in->from->is_needed_whole |= in->port.access == ORO_WHOLE;
        const bool is_for_manifest =
            in == one->inputs && one->duty >= PROVIDED_FOR && one->run->options.measures_files;
        if (in->source && (in->port.needs_range || is_for_manifest))
            demand_range(in->source);
    }
}

/* A caller that reads one output of a node is likely to come back for another. */
static void want_other_rasters(step *one)
{
    const evaluation *run = one->run;
    if (!run->reader || !run->runtime->remembers ||
        !(run->reads_in_part || one->origin == run->reader->origin))
        return;
    bool wants_any = false;
    for (int32_t i = 0; i < one->result_count; i++)
        wants_any |= one->results[i].port.wanted && is_raster(&one->results[i].port);
    for (int32_t i = 0; wants_any && i < one->result_count; i++)
        one->results[i].port.wanted |= is_raster(one->node.out[i]) && !one->node.out[i]->refusal;
}

static void demand_step(step *one)
{
    const bool is_asked = one->duty >= PROVIDED_FOR;
    bool is_needed = is_asked;
    for (int32_t i = 0; i < one->result_count; i++) {
        result *made = &one->results[i];
        /* What is made whole anyway serves every area, except that a mesh must end with that. */
        made->is_made_by_area &= !made->port.wanted || made->port.type == ORO_MESH;
        is_needed |= made->port.wanted || made->is_made_by_area;
    }
    if (!is_needed)
        return;
    one->work = !is_asked && !has_parts(one) && cache_load_results(one) ? FROM_CACHE : TO_COMPUTE;
    if (one->work == FROM_CACHE)
        return;
    want_other_rasters(one);
    demand_inputs(one);
}

void plan_demand(evaluation *run)
{
    for (size_t n = run->steps.count; n-- > 0;)
        demand_step(run->steps.items[n]);
    for (size_t n = 0; n < run->steps.count; n++) {
        step *one = run->steps.items[n];
        for (size_t i = 0; i < one->links.count; i++) {
            input *in = one->links.items[i];
            in->is_by_area &= in->from->is_made_by_area;
            one->is_split |= in->is_by_area && isfinite(in->port.reach) && may_split(one);
        }
    }
}

void plan_check_memory(const evaluation *run)
{
    const double limit = (double)run->runtime->memory.limit;
    bool fits = true;
    for (size_t n = 0; n < run->steps.count; n++) {
        const step *one = run->steps.items[n];
        if (!is_built_itself(one))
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
