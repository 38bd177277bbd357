/* A level shows the real world's ground, which nodes may have measured on its finest samples. A
 * draft is the graph prepared again in a world of its own, so it has the same bits at any size. */
#include "plan/drafts.h"

#include "compute/activity.h"
#include "plan/checks.h"
#include "plan/plan.h"

#include <math.h>

/* Lengths that differ by less than this factor are the same, but for rounding. */
static const double SLACK = 1 + 1e-9;

static step *real_step(const evaluation *run, const graph_node *node)
{
    return run->of_node[node->index];
}

void inherit_drafts(step *one)
{
    for (int32_t i = 0; i < one->node.in_count; i++)
        one->node.in[i]->draft = one->node.is_draft
                                     ? real_step(one->run, one->origin)->inputs[i].port.draft
                                     : (oro_grid){0};
}

/* The world with its width halved until a source is as fine as a grid. One that has a size of its
 * own, and the world's count of samples, needs fewer. */
static oro_grid world_for(const oro_grid *real, const oro_grid *source, const oro_grid *wanted)
{
    const oro_grid *scaled = source->width == real->width ? source : real;
    const double needed = oro_grid_length(scaled, scaled->width) / wanted->spacing;
    if (needed * SLACK >= (double)(real->width - 1) && wanted->width <= real->width)
        return *real;
    const double most = (double)oro_clampi(real->width, wanted->width, INT64_MAX) - 1;
    double cells = 1;
    while (cells * SLACK < fmin(needed, most))
        cells *= 2;
    const double samples = cells + 1;
    oro_grid world = *real;
    const bool is_sound = !apply_grid_request(&world, &(grid_request){.samples = {&samples, 1}});
    /* The width is a product, whose last bit follows the count of samples. */
    if (fabs(world.spacing / wanted->spacing - 1) < SLACK - 1)
        world.spacing = wanted->spacing;
    return is_sound ? world : *real;
}

static draft *draft_of(evaluation *run, oro_grid world)
{
    for (size_t i = 0; i < run->drafts.count; i++)
        if (grids_match(&run->drafts.items[i]->world, &world))
            return run->drafts.items[i];
    draft *added = NEW(draft);
    *added = (draft){world, NEW_ARRAY(step *, run->graph->nodes.count)};
    APPEND(run->drafts, added);
    return added;
}

/* Only a local node promises the same land at any spacing. Points stay too: a draft with other
 * craters or villages would be of another land. */
static bool is_prepared_again(const step *real)
{
    const uint32_t first = real->result_count ? real->results->port.type : 0;
    bool has_sources = false;
    for (int32_t i = 0; i < real->node.in_count; i++)
        has_sources |= real->inputs[i].source != NULL;
    return !is_writer(real) &&
           (first & ORO_RASTER ? real->type->declared.flags & ORO_LOCAL
                               : first == ORO_PATHS && (has_sources || real->origin->pin));
}

/* A pin may hold drafts of its own. */
static bool is_the_same_step(const step *again, const step *real)
{
    if (real->origin->pin)
        return false;
    for (size_t i = 0; i < edge_count(real->origin); i++) {
        const graph_node *from = edge_at(real->origin, i)->from;
        if (from && again->run->draft->of_node[from->index] != real_step(real->run, from))
            return false;
    }
    return grids_match(&shown_result(again, 0)->maker->node.grid,
                       &shown_result(real, 0)->maker->node.grid);
}

/* Wherever a node cannot be drafted, or need not be, its real step serves. */
static void fill_draft(evaluation *run, const graph_node *last)
{
    step **of_node = run->draft->of_node;
    bool *is_wanted = NEW_ARRAY(bool, last->index + 1);
    is_wanted[last->index] = true;
    for (size_t n = last->index + 1; n-- > 0;) {
        const graph_node *node = run->graph->nodes.items[n];
        if (is_wanted[n] && !of_node[n] && run->of_node[n] && !is_prepared_again(run->of_node[n]))
            of_node[n] = run->of_node[n];
        is_wanted[n] &= !of_node[n] && run->of_node[n];
        for (size_t i = 0; is_wanted[n] && i < edge_count(node); i++)
            if (edge_at(node, i)->from)
                is_wanted[edge_at(node, i)->from->index] = true;
    }
    for (size_t n = 0; n <= last->index; n++) {
        if (!is_wanted[n] || of_node[n])
            continue;
        step *again = add_step(run, run->graph->nodes.items[n]);
        of_node[n] = again && !is_the_same_step(again, run->of_node[n]) ? again : run->of_node[n];
    }
}

/* What the real world has to say of a node has been said, and a fault here is none of the user's.
 */
result *drafted(evaluation *run, const edge *link, oro_grid world)
{
    frame *here = current_frame();
    const bool hid_faults = here->hides_faults, hid_warnings = here->hides_warnings;
    draft *outer = run->draft;
    run->draft = draft_of(run, world);
    here->hides_faults = here->hides_warnings = true;
    fill_draft(run, link->from);
    result *made = result_of(run, link);
    here->hides_faults = hid_faults;
    here->hides_warnings = hid_warnings;
    run->draft = outer;
    return made;
}

static bool has_pins(const graph *loaded)
{
    bool has_any = false;
    for (size_t n = 0; n < loaded->nodes.count; n++)
        has_any |= loaded->nodes.items[n]->pin != NULL;
    return has_any;
}

static input *draft_link(step *one, input *in)
{
    evaluation *run = one->run;
    result *real =
        (one->node.is_draft ? real_step(run, one->origin) : one)->inputs[in->number].source;
    input *link = NEW(input);
    *link = (input){.port = in->port, .source = real, .number = in->number, .is_draft = true};
    if (real) {
        const oro_grid world = world_for(&run->world, &real->maker->node.grid, &in->port.draft);
        if (!grids_match(&world, &run->world) || has_pins(run->graph))
            link->source = drafted(run, edge_at(one->origin, (size_t)in->number), world);
    }
    if (is_raster(&in->port)) {
        link->level.number = ORO_COARSEST_LEVEL;
        link->port.grid = in->port.draft;
        link->port.access = ORO_IN_BUILD;
        link->port.needs_range = 0;
    }
    return link;
}

void link_drafts(step *one)
{
    for (int32_t i = 0; i < one->node.in_count; i++) {
        input *in = &one->inputs[i];
        if (!in->port.type || !in->port.draft.width)
            continue;
        if (!one->node.is_whole_map)
            fail_step(one, "the plugin asked for a draft, but does not work on the whole map");
        check_grid_of(one, &in->port.draft, false);
        input *link = draft_link(one, in);
        APPEND(one->links, link);
    }
}
