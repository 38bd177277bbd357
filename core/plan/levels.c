/* A step on a coarser level is another step: a local one is prepared again on that level's grid,
 * and of any other the host averages each raster down. */
#include "plan/levels.h"

#include "compute/activity.h"
#include "plan/wiring.h"

/* Without an edge to stop it, one averaged sample could cover any area. */
enum { COARSEST_ENDLESS_AVERAGE = 10 };

detail_level level_for(const result *source, double spacing, detail_level coarsest)
{
    const double finest = source->maker->node.grid.spacing;
    int32_t level = 0;
    while (level < coarsest.number &&
           finest * (double)((int64_t)2 << level) <= spacing * (1 + 1e-9))
        level++;
    return (detail_level){level, coarsest.is_shared};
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
