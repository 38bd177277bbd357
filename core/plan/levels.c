/* A step on a coarser level is another step: a local one is prepared again on that level's grid,
 * and of any other the host averages each raster down. */
#include "plan/levels.h"

#include "compute/activity.h"
#include "io/files.h"
#include "plan/plan.h"
#include "plan/wiring.h"

/* Without an edge to stop it, one averaged sample could cover any area. */
enum { COARSEST_ENDLESS_AVERAGE = 10 };

/* The last level of a result that is as fine as a spacing. A reader's level 0 gets level 0, so that
 * a coarse grid has true averages. */
static detail_level level_for(const result *source, double spacing, detail_level reader)
{
    const double finest = source->maker->node.grid.spacing;
    const int32_t coarsest = is_raster(&source->port) && is_local(source->maker) && reader.number
                                 ? ORO_COARSEST_LEVEL
                                 : reader.number;
    int32_t level = 0;
    while (level < coarsest && finest * (double)((int64_t)2 << level) <= spacing * (1 + 1e-9))
        level++;
    return (detail_level){level, reader.is_shared};
}

detail_level level_of_source(const input *in)
{
    return level_for(in->source, in->port.grid.spacing, in->level);
}

static void describe_on_level(step *one, int32_t port)
{
    const input *finest = &one->finest->inputs[port];
    input *in = &one->inputs[port];
    if (finest->source)
        describe_input(in, finest->source);
    else if (finest->port.is_number)
        describe_number(in, finest->port.number);
    const detail_level level = level_of(one);
    in->port.finest = is_raster(&in->port) ? finest->port.finest : one->node.finest;
    in->port.grid = grid_on(in->port.finest, level);
    if (!in->source)
        in->port.source = in->port.grid;
    else if (is_raster(&in->port) || is_local(in->source->maker))
        in->port.source =
            grid_on(in->port.source, level_for(in->source, in->port.grid.spacing, level));
    if (is_graph_step(one)) {
        in->port.access = one->origin->inputs.items[port].attr->access;
        in->port.halo = one->origin->inputs.items[port].attr->halo;
    }
}

/* It is not wired yet. */
static step *prepare_on_level(const step *finest, detail_level level)
{
    step *one = new_step(finest->run, finest->origin, finest->type, (size_t)finest->node.in_count);
    const oro_grid grid = grid_on(finest->node.grid, level);
    one->finest = finest->finest;
    one->node.level = level.number;
    one->is_on_shared_level = level.is_shared;
    one->node.grid = grid;
    one->node.finest = finest->node.grid;
    one->node.world = finest->node.world;
    one->node.seed = finest->node.seed;
    one->node.is_draft = finest->node.is_draft;
    one->node.frame = finest->node.frame;
    for (int32_t i = 0; i < one->node.in_count; i++)
        describe_on_level(one, i);
    if (is_graph_step(one)) {
        const uint64_t mark = scratch_mark();
        step *before = switch_step(one);
        call_prepare(one);
        suspend_streams(one);
        if (!grids_match(&one->node.grid, &grid) || one->node.is_whole_map)
            fail_step(one, "the plugin did not keep to its grid on level %d", level.number);
        switch_step(before);
        scratch_rewind(mark);
    } else {
        one->results->port = finest->results->port;
    }
    list_links(one);
    return one;
}

static step **slot_of(step *finest, detail_level level)
{
    if (!finest->levels)
        finest->levels = NEW_ARRAY(step *, 2 * (ORO_COARSEST_LEVEL + 1));
    return &finest->levels[2 * level.number + level.is_shared];
}

/* The local step that a link still lacks, and its level; or NULL. */
static step *lacking_for(const step *reader, detail_level *level)
{
    for (size_t i = 0; i < reader->links.count; i++) {
        const input *in = reader->links.items[i];
        step *maker = in->source ? in->source->maker : NULL;
        *level = maker ? level_of_source(in) : (detail_level){0};
        if (level->number && is_local(maker) && !*slot_of(maker, *level))
            return maker;
    }
    return NULL;
}

/* Without recursion, as chains are long. */
static step *local_step_on(step *finest, detail_level level)
{
    LIST(step *) unwired = {0};
    step **wanted = slot_of(finest, level);
    if (!*wanted)
        APPEND(unwired, prepare_on_level(finest, level));
    while (unwired.count) {
        step *last = unwired.items[unwired.count - 1], *lacking = lacking_for(last, &level);
        if (lacking) {
            step *added = prepare_on_level(lacking, level);
            APPEND(unwired, added);
            continue;
        }
        wire_step(last);
        *slot_of(last->finest, level_of(last)) = last;
        unwired.count--;
    }
    return *wanted;
}

static result *averaged(result *source, detail_level level)
{
    step *maker = source->maker;
    if (maker->node.grid.margin && level.number > COARSEST_ENDLESS_AVERAGE)
        fail_step(maker,
                  "it knows no levels, so it is averaged down, which in an endless world is "
                  "limited to level %d",
                  COARSEST_ENDLESS_AVERAGE);
    const oro_grid grid = grid_on(maker->node.grid, level);
    result *average = on_grid(maker, source, &grid);
    average->maker->node.level = level.number;
    return average;
}

result *on_level(result *source, detail_level level)
{
    if (level.number && is_local(source->maker))
        return &local_step_on(source->maker, level)->results[source->index];
    return level.number && is_raster(&source->port) ? averaged(source, level) : source;
}
