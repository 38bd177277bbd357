/* Turns a graph's nodes into steps: chooses their grids, calls prepare and checks what it said. */
#include "base/path.h"
#include "engine/activity.h"
#include "engine/files.h"
#include "engine/wiring.h"

enum { WIDEST_HALO = 1 << 24, MOST_CHANNELS = 4096, COARSEST_ENDLESS = 1024 };
static const double MOST_SAMPLES_WHOLE = 0x1p32 - 1;

static result *result_of(const engine *run, const edge *link)
{
    step *maker = link->from ? run->of_node[link->from->index] : NULL;
    return !maker ? NULL : link->port == 0 ? maker->first_output : &maker->results[link->port];
}

/* False if something that it reads is broken or of the wrong type. */
static bool connect_inputs(step *one)
{
    const graph_node *node = one->origin;
    const edge *const others[] = {&node->mask, &node->like, &node->home};
    bool is_sound = true;
    for (size_t i = 0; i < node->inputs.count + ORO_COUNT(others); i++) {
        const bool is_port = i < node->inputs.count;
        const edge *link = is_port ? &node->inputs.items[i] : others[i - node->inputs.count];
        result *source = result_of(one->engine, link);
        is_sound &= source || !link->from;
        if (source && link->attr->types && !(source->port.type & link->attr->types)) {
            complain_of_type(node, link, source->port.type);
            is_sound = false;
        }
        if (!is_port)
            continue;
        input *in = &one->inputs[i];
        if (source)
            describe_input(in, source);
        else if (link->is_number)
            in->port = (oro_port){.size = sizeof(oro_port),
                                  .type = ORO_HEIGHTMAP,
                                  .channels = 1,
                                  .is_number = 1,
                                  .number = link->number};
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
        return result_of(one->engine, &node->like);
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
    const result *home = result_of(one->engine, &one->origin->home), *giver = grid_giver(one);
    if (home)
        one->node.world = &home->maker->node.grid;
    one->node.grid = giver ? giver->maker->node.grid : *one->node.world;
    const grid_request *own = &one->origin->own_grid;
    const char *fault = own->size > 0 || own->samples.count || own->origin.count
                            ? apply_grid_request(&one->node.grid, own)
                            : NULL;
    if (fault)
        fail_step(one, "%s", fault);
    for (int32_t i = 0; i < one->node.in_count; i++) {
        oro_port *in = one->node.in[i];
        in->grid = one->node.grid;
        if (in->is_number)
            in->source = in->grid;
    }
}

/* Georeferencing belongs to the world, so that of any input will do. */
static const oro_georef *inherited_georef(const step *one)
{
    for (int32_t i = 0; i < one->node.in_count; i++)
        if (one->node.in[i]->georef)
            return one->node.in[i]->georef;
    const result *like = result_of(one->engine, &one->origin->like);
    return like ? like->port.georef : NULL;
}

static void preset_outputs(step *one)
{
    static const oro_port nothing = {.type = ORO_HEIGHTMAP, .channels = 1};
    const oro_port *first =
        one->node.in_count && one->node.in[0]->type ? one->node.in[0] : &nothing;
    for (int32_t i = 0; i < one->result_count; i++) {
        oro_port *out = one->node.out[i];
        out->georef = inherited_georef(one);
        if (out->kind == ORO_KIND_SAME)
            out->kind = first->kind;
        if (out->type & (out->type - 1) && out->type & first->type) {
            out->type = first->type;
            out->channels = first->channels;
            out->names = first->names;
            out->colors = first->colors;
        }
    }
}

static void check_layers(step *one, const oro_port *out)
{
    if (out->channels < 1 || out->channels > MOST_CHANNELS || !out->names)
        fail_step(one, "layers need 1 to %d named channels, and these have %d", MOST_CHANNELS,
                  out->channels);
    table seen = {0};
    for (int32_t c = 0; c < out->channels; c++) {
        const char *name = out->names[c];
        if (!name || !*name || has_control_character(name) || strpbrk(name, "/\\"))
            fail_step(one, "the name of layer %d is empty, or has a slash or a control character",
                      c + 1);
        if (table_add(&seen, name, &seen))
            fail_step(one, "two layers are named \"%s\"", name);
    }
}

static void check_results(step *one)
{
    for (int32_t i = 0; i < one->result_count; i++) {
        oro_port *out = one->node.out[i];
        if (!out->type || out->type & (out->type - 1))
            fail_step(one, "the plugin did not settle the type of \"%s\"",
                      one->type->outputs.items[i]->name);
        if (out->type == ORO_LAYERS)
            check_layers(one, out);
        else
            out->channels = out->type == ORO_HEIGHTMAP;
        if (!one->type->declared.build && !(is_raster(out) && makes_blocks(one)))
            fail_step(one, "the plugin has no callback that makes \"%s\"",
                      one->type->outputs.items[i]->name);
    }
}

static void check_grid_of(step *one, const oro_grid *grid, bool is_whole)
{
    const char *fault = check_grid(grid);
    if (fault)
        fail_step(one, "%s", fault);
    if (is_whole && (double)grid->width * (double)grid->height > MOST_SAMPLES_WHOLE)
        fail_step(one, "it needs the whole map at once, which is limited to 2^32 - 1 samples; give "
                       "it a coarser grid, and resample the result");
}

static void check_inputs(step *one)
{
    const bool is_endless = one->engine->graph->world.margin > 0;
    for (int32_t i = 0; i < one->node.in_count; i++) {
        oro_port *in = one->node.in[i];
        in->needs_range = in->needs_range && is_raster(in);
        if (!is_raster(in))
            continue;
        if (in->access == ORO_HALO)
            in->grid = one->node.grid;
        if (in->halo < 0 || in->halo > WIDEST_HALO)
            fail_step(one,
                      "it would read %d samples around each, past the limit of %d; use a smaller "
                      "radius or a coarser grid",
                      in->halo, WIDEST_HALO);
        if (in->needs_range && is_endless && !in->is_number)
            fail_step(one, "an automatic range would differ from chunk to chunk of an endless "
                           "world; give the range");
        /* Without an edge to stop it, one averaged sample could cover any area. */
        if (in->source.margin && in->grid.spacing > COARSEST_ENDLESS * in->source.spacing)
            fail_step(one,
                      "in an endless world an input may be at most %d times as fine as the grid "
                      "that it is read on; give it fewer samples",
                      COARSEST_ENDLESS);
        one->node.is_whole_map |= in->access == ORO_WHOLE;
        check_grid_of(one, &in->grid, in->access == ORO_WHOLE);
    }
    if (one->node.is_whole_map && is_endless)
        fail_step(one, "it needs the whole map, and an endless world has none; remove the world's "
                       "margin, or use a local node");
}

static void check_mask(step *one)
{
    const oro_port *in = one->node.in[0], *out = one->node.out[0];
    if (in->type && (in->type != out->type || in->channels != out->channels))
        fail_step(one, "\"mask\" needs a result of the same type as its input");
}

static void prepare_step(step *one)
{
    const graph_node *node = one->origin;
    one->self = node->self;
    one->node.seed = node->seed;
    choose_grid(one);
    preset_outputs(one);
    for (size_t i = 0; i < node->files.count; i++)
        close_stream(&one->node, open_stream(&one->node, node->files.items[i], 0));
    if (one->type->declared.prepare)
        one->type->declared.prepare(one->self, &one->node);
    /* What build makes whole ends at the grid's edge. */
    if (!makes_blocks(one) && one->result_count && is_raster(one->node.out[0]))
        one->node.grid.margin = 0;
    check_results(one);
    check_inputs(one);
    check_grid_of(one, &one->node.grid, one->node.is_whole_map);
    if (node->mask.typed)
        check_mask(one);
}

static step *add_step(engine *run, const graph_node *node)
{
    step *one = new_step(run, node, node->type, node->inputs.count);
    const bool is_sound = connect_inputs(one) && attempt(one, prepare_step);
    suspend_streams(one);
    if (!is_sound) {
        memory_give_back_all(&one->prepared_memory);
        return NULL;
    }
    wire_step(one);
    if (node->mask.typed)
        wire_mask(one, result_of(run, &node->mask), node->mask.number);
    return one;
}

static void warn_of_twins(const engine *run)
{
    table seen = {0};
    for (size_t n = 0; n < run->steps.count; n++) {
        const step *one = run->steps.items[n];
        const uint32_t random_generator = ORO_SEEDED | ORO_GENERATOR;
        if ((one->type->declared.flags & random_generator) != random_generator)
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

static engine *new_engine(const graph *checked, const run_options *options)
{
    engine *run = NEW(engine);
    *run = (engine){
        .graph = checked, .options = *options, .of_node = NEW_ARRAY(step *, checked->nodes.count)};
    if (!options->out_folder)
        run->options.out_folder = ".";
    return run;
}

engine *engine_prepare(const graph *checked, const run_options *options)
{
    engine *run = new_engine(checked, options);
    for (size_t i = 0; i < checked->nodes.count; i++)
        if (!checked->nodes.items[i]->is_broken)
            run->of_node[i] = add_step(run, checked->nodes.items[i]);
    check_outputs(run);
    warn_of_twins(run);
    return run;
}

bool engine_measure(graph_node *node, const oro_grid *world, oro_grid *grid)
{
    /* The node is prepared again with the rest, and gives its warnings then. */
    const verbosity usual = current_verbosity();
    set_verbosity(QUIET);
    graph *alone = NEW(graph);
    alone->world = *world;
    step *one = add_step(new_engine(alone, &(run_options){0}), node);
    set_verbosity(usual);
    node->is_broken = !one;
    if (one) {
        *grid = one->node.grid;
        memory_give_back_all(&one->prepared_memory);
    }
    return one != NULL;
}
