/* Turns a graph's nodes into steps: chooses their grids, and calls prepare. */
#include "compute/activity.h"
#include "io/files.h"
#include "plan/checks.h"
#include "plan/drafts.h"
#include "plan/plan.h"
#include "plan/wiring.h"

result *result_of(const evaluation *run, const edge *link)
{
    step *const *of_node = run->draft ? run->draft->of_node : run->of_node;
    const step *maker = link->from ? of_node[link->from->index] : NULL;
    return maker ? shown_result(maker, link->port) : NULL;
}

/* False if something that it reads is broken or of the wrong type. */
static bool connect_inputs(step *one)
{
    const graph_node *node = one->origin;
    bool is_sound = true;
    for (size_t i = 0; i < edge_count(node); i++) {
        const bool is_port = i < node->inputs.count;
        const edge *link = edge_at(node, i);
        result *source =
            link->draft ? drafted(one->run, link, *link->draft) : result_of(one->run, link);
        is_sound &= source || !link->from;
        if (source && link->attr->types && !(source->port.type & link->attr->types)) {
            complain_of_type(node, link, source->port.type);
            is_sound = false;
        }
        if (source && link->attr->flags & ORO_IN_METERS && source->port.type == ORO_HEIGHTMAP &&
            source->port.kind == ORO_KIND_MASK) {
            complain_of_mask(node, link);
            is_sound = false;
        }
        if (!is_port)
            continue;
        if (source && source->port.refusal) {
            complain(&source->maker->origin->about, "%s", source->port.refusal);
            is_sound = false;
        }
        input *in = &one->inputs[i];
        if (source)
            describe_input(in, source);
        else if (link->is_number)
            describe_number(in, link->number);
        in->port.access = link->attr->access;
        in->port.halo = link->attr->halo;
    }
    return is_sound;
}

/* The raster whose grid a step starts from, or NULL for the world's. */
static const result *grid_giver(const step *one)
{
    const graph_node *node = one->origin;
    if (node->like.typed)
        return result_of(one->run, &node->like);
    if (one->type->declared.flags & ORO_GENERATOR)
        return NULL;
    const result *finest = NULL;
    for (int32_t i = 0; i < one->node.in_count; i++) {
        const result *source = one->inputs[i].source;
        if (!source || !is_raster(&source->port))
            continue;
        if (same(node->inputs.items[i].attr->name, "in"))
            return source;
        if (!finest || source->maker->node.grid.spacing < finest->maker->node.grid.spacing)
            finest = source;
    }
    return finest;
}

static void choose_grid(step *one)
{
    const result *home = result_of(one->run, &one->origin->home), *giver = grid_giver(one);
    if (home)
        one->node.world = &home->maker->node.grid;
    one->node.grid = giver ? giver->maker->node.grid : *one->node.world;
    const grid_request *own = &one->origin->own_grid;
    const char *fault = own->size > 0 || own->samples.count || own->origin.count
                            ? apply_grid_request(&one->node.grid, own)
                            : NULL;
    if (fault)
        fail_step(one, "%s", fault);
    one->node.finest = one->node.grid;
    for (int32_t i = 0; i < one->node.in_count; i++) {
        oro_port *in = one->node.in[i];
        in->finest = in->grid = one->node.grid;
        if (in->is_number)
            in->source = in->grid;
    }
}

/* Georeferencing belongs to the world, so that of any input will do. A file that was left where it
 * does not belong has one of its own, which goes before the frame. */
static const oro_georef *inherited_georef(const step *one)
{
    const oro_georef *of_world = one->node.frame;
    for (int32_t i = 0; i < one->node.in_count; i++)
        if (one->node.in[i]->georef && one->node.in[i]->georef != of_world)
            return one->node.in[i]->georef;
    const result *like = result_of(one->run, &one->origin->like);
    return like && like->port.georef ? like->port.georef : of_world;
}

static void preset_outputs(step *one)
{
    static const oro_port nothing = {.type = ORO_HEIGHTMAP, .channels = 1};
    const oro_port *first =
        one->node.in_count && one->node.in[0]->type ? one->node.in[0] : &nothing;
    for (int32_t i = 0; i < one->result_count; i++) {
        oro_port *out = one->node.out[i];
        out->georef = inherited_georef(one);
        out->resampling = first->resampling & ORO_RESAMPLE_MONOTONE;
        if (out->kind == ORO_KIND_SAME)
            out->kind = first->kind;
        if (out->type & (out->type - 1) && out->type & first->type && !one->origin->pin) {
            out->type = first->type;
            out->channels = first->channels;
            out->names = first->names;
            out->colors = first->colors;
        }
    }
}

/* prepare may change a node's struct, and a graph is prepared more than once. */
static void *copy_filled(const void *filled, size_t size, size_t count, const oro_attr *attrs,
                         uint32_t attr_count)
{
    char *copy = arena_alloc(count, size);
    if (filled && count)
        memcpy(copy, filled, count * size);
    for (const oro_attr *attr = attrs; attr < attrs + attr_count; attr++)
        for (size_t i = 0; attr->role == ORO_ROLE_CHILDREN && i < count; i++) {
            oro_children *children = (oro_children *)(copy + i * size + attr->offset);
            children->items =
                copy_filled(children->items, attr->child_size, (size_t)children->count,
                            attr->children, attr->child_count);
        }
    return copy;
}

void call_prepare(step *one)
{
    const graph_node *node = one->origin;
    const oro_node_type *declared = &one->type->declared;
    one->self =
        copy_filled(node->self, declared->self_size, 1, declared->attrs, declared->attr_count);
    preset_outputs(one);
    one->put_off = prepare_or_put_off(one);
    /* What build makes whole ends at the grid's edge. */
    if (!makes_blocks(one) && one->result_count && is_raster(one->node.out[0]))
        one->node.grid.margin = 0;
    check_inputs(one);
    check_results(one);
    check_grid_of(one, &one->node.grid, one->node.is_whole_map);
    bool can_have_parts = makes_by_area(one);
    for (int32_t i = 0; i < one->node.in_count; i++)
        can_have_parts |= is_of_areas(one->node.in[i]);
    if (can_have_parts)
        one->prepared_self =
            memcpy(arena_alloc(1, declared->self_size), one->self, declared->self_size);
}

/* Those whose grid stays where it is, whichever chunk of an endless world is made. */
static void mark_fixed_rasters(step *one)
{
    const result *giver = grid_giver(one);
    const bool is_fixed = !one->node.grid.margin || one->origin->own_grid.origin.count ||
                          (giver && giver->port.extent == ORO_EXTENT_FIXED);
    for (int32_t i = 0; i < one->result_count && is_fixed; i++)
        if (is_raster(one->node.out[i]))
            one->node.out[i]->extent = ORO_EXTENT_FIXED;
}

static void prepare_step(void *data)
{
    step *one = data;
    const graph_node *node = one->origin;
    const graph *loaded = one->run->graph;
    one->node.seed = node->seed;
    one->node.frame = loaded && node != loaded->world_giver ? loaded->frame : NULL;
    choose_grid(one);
    inherit_drafts(one);
    call_prepare(one);
    check_places(one);
    one->node.finest = one->node.grid;
    mark_fixed_rasters(one);
    if (node->mask.typed)
        check_mask(one);
    list_links(one);
    link_drafts(one);
    wire_step(one);
}

step *add_step(evaluation *run, const graph_node *node)
{
    step *one = new_step(run, node, node->type, node->inputs.count);
    one->node.is_draft = run->draft != NULL;
    one->node.world = run->draft ? &run->draft->world : &run->world;
    const bool is_sound = connect_inputs(one) && attempt(one, prepare_step);
    suspend_streams(one);
    if (!is_sound) {
        release_step(one);
        memory_give_back_all(&one->prepared_memory);
        return NULL;
    }
    if (node->mask.typed)
        wire_mask(one, result_of(run, &node->mask), node->mask.number);
    if (node->pin)
        wire_to_world(one);
    return one;
}

static void warn_of_twins(const evaluation *run)
{
    table seen = {0};
    for (size_t n = 0; n < run->steps.count; n++) {
        const step *one = run->steps.items[n];
        const uint32_t random_generator = ORO_SEEDED | ORO_GENERATOR;
        if ((one->type->declared.flags & random_generator) != random_generator || one->node.level ||
            one->node.is_draft)
            continue;
        digest identity = one->origin->attributes;
        DIGEST_ADD(&identity, one->node.seed);
        DIGEST_ADD(&identity, one->node.grid);
        for (int32_t i = 0; i < one->node.in_count; i++) {
            DIGEST_ADD(&identity, one->inputs[i].source);
            DIGEST_ADD(&identity, one->inputs[i].port.number);
        }
        const graph_node *twin = table_add(&seen, digest_text(identity), (void *)one->origin);
        if (twin)
            warn(&one->origin->about,
                 "it comes out identical to \"%s\" (%s:%d); give one of them, or its <use>, a seed",
                 twin->id, twin->about.at.file, twin->about.at.line);
    }
}

static void add_chosen_steps(evaluation *run, const bool *is_chosen, bool excuses_dormant)
{
    const graph *loaded = run->graph;
    run->of_node = NEW_ARRAY(step *, loaded->nodes.count);
    frame *here = current_frame();
    const bool hid_warnings = here->hides_warnings;
    for (size_t i = 0; i < loaded->nodes.count; i++) {
        const graph_node *node = loaded->nodes.items[i];
        here->hides_faults = excuses_dormant && node->is_dormant;
        here->hides_warnings = hid_warnings || here->hides_faults;
        if (is_chosen[i] && !node->is_broken)
            run->of_node[i] = add_step(run, node);
    }
    here->hides_faults = false;
    here->hides_warnings = hid_warnings;
}

void prepare_graph(evaluation *run, const string_list *writers)
{
    bool *is_chosen = NEW_ARRAY(bool, run->graph->nodes.count);
    for (size_t i = 0; i < run->graph->nodes.count; i++) {
        const graph_node *node = run->graph->nodes.items[i];
        is_chosen[i] = !node->type || node->type->outputs.count || names_writer(writers, node->id);
    }
    add_chosen_steps(run, is_chosen, true);
    warn_of_twins(run);
}

void prepare_upstream(evaluation *run, const graph_node *last)
{
    bool *is_chosen = NEW_ARRAY(bool, run->graph->nodes.count);
    is_chosen[last->index] = true;
    for (size_t n = last->index + 1; n-- > 0;) {
        graph_node *node = run->graph->nodes.items[n];
        for (size_t i = 0; is_chosen[n] && i < edge_count(node); i++)
            if (edge_at(node, i)->from)
                is_chosen[edge_at(node, i)->from->index] = true;
    }
    add_chosen_steps(run, is_chosen, false);
}

const step *prepare_alone(evaluation *run, const graph_node *node)
{
    return add_step(run, node);
}

void add_reader(evaluation *run, result *source, const oro_grid *grid, int32_t level,
                bool needs_range)
{
    static const oro_attr attrs[] = {ORO_INPUT("in", ORO_RASTER | ORO_GEOMETRY, .doc = "Read.")};
    static const oro_node_type reader = ORO_NODE(char, attrs, .name = "(reader)");
    if (source->port.refusal)
        die_of(OROGRAPH_INVALID, &source->maker->origin->about, "%s", source->port.refusal);
    const oro_grid read_on = grid ? *grid : oro_grid_on_level(source->maker->node.grid, level);
    step *one = new_own_step(source->maker, &reader, &read_on);
    oro_port *in = &one->inputs->port;
    describe_input(one->inputs, source);
    one->node.level = level;
    in->source = oro_grid_on_level(in->source, level);
    in->grid = read_on;
    in->access = ORO_IN_BUILD;
    in->reach = 0;
    check_inputs(one);
    in->needs_range = needs_range;
    list_links(one);
    wire_step(one);
    one->duty = WRITING;
    run->reader = one;
}
