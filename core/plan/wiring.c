#include "plan/wiring.h"

#include "compute/area.h"
#include "compute/program.h"
#include "plan/levels.h"

step *new_step(evaluation *run, const graph_node *origin, const node_type *type, size_t input_count)
{
    step *one = NEW(step);
    oro_port **in = NEW_ARRAY(oro_port *, input_count),
             **out = NEW_ARRAY(oro_port *, type->outputs.count);
    one->node = (oro_node){.size = sizeof(oro_node),
                           .in_count = (int32_t)input_count,
                           .host = run->runtime->host,
                           .in = in,
                           .out = out,
                           .world = &run->world,
                           .area = EVERYWHERE};
    one->finest = one;
    one->run = run;
    one->memory = one->prepared_memory = (owner){&run->runtime->memory, NULL};
    one->origin = origin;
    one->type = type;
    one->inputs = NEW_ARRAY(input, input_count);
    one->result_count = (int32_t)type->outputs.count;
    one->results = NEW_ARRAY(result, one->result_count);
    for (size_t i = 0; i < input_count; i++) {
        in[i] = &one->inputs[i].port;
        in[i]->size = sizeof(oro_port);
        one->inputs[i].number = (int32_t)i;
    }
    for (int32_t i = 0; i < one->result_count; i++) {
        const oro_attr *attr = type->outputs.items[i];
        one->results[i] = (result){.maker = one,
                                   .index = i,
                                   .port = {.size = sizeof(oro_port),
                                            .type = attr->types,
                                            .kind = attr->kind,
                                            .channels = attr->types == ORO_HEIGHTMAP}};
        out[i] = &one->results[i].port;
    }
    APPEND(run->all_steps, one);
    return one;
}

void describe_input(input *in, result *source)
{
    in->source = source;
    in->port = source->port;
    in->port.finest = in->port.source = in->port.grid = source->maker->node.grid;
    in->port.reach = NAN;
}

void describe_number(input *in, double number)
{
    in->port = (oro_port){.size = sizeof(oro_port),
                          .type = ORO_HEIGHTMAP,
                          .channels = 1,
                          .is_number = 1,
                          .number = number};
}

static bool is_endless_geometry(const input *in)
{
    return is_of_areas(&in->from->port) && in->from->maker->node.grid.margin;
}

/* A step that is built once, for a whole chunk, cannot give another chunk's results. */
static void find_chunk_and_area(step *one)
{
    bool follows_chunk = false, reads_endless = false;
    for (size_t i = 0; i < one->links.count; i++) {
        const input *in = one->links.items[i];
        follows_chunk |=
            in->from->depends_on_chunk || (!is_raster(&in->port) && !oro_given(in->port.reach));
        reads_endless |= is_endless_geometry(in);
    }
    for (int32_t i = 0; i < one->result_count; i++) {
        const oro_port *out = one->node.out[i];
        follows_chunk |= reads_endless && (is_raster(out) ? !makes_blocks(one) : !is_of_areas(out));
    }
    for (int32_t i = 0; i < one->result_count; i++) {
        const oro_port *out = one->node.out[i];
        one->results[i].depends_on_chunk =
            follows_chunk || (!is_raster(out) && out->extent == ORO_EXTENT_GRID);
    }
    if (one->run->world.margin && (reads_endless || is_writer(one)))
        one->node.area = box_of_samples(&one->node.grid, oro_grid_rect(&one->node.grid));
}

static void append_step(step *one)
{
    one->phase = PREPARED;
    one->depends_on_files = one->files_read.count > 0;
    for (size_t i = 0; i < one->links.count; i++)
        one->depends_on_files |= one->links.items[i]->from->maker->depends_on_files;
    find_chunk_and_area(one);
    count_buffers(one);
    one->order = one->run->steps.count;
    APPEND(one->run->steps, one);
}

step *new_own_step(const step *client, const oro_node_type *declared, const oro_grid *grid)
{
    evaluation *run = client->run;
    const node_type *type = table_get(&run->own_types, declared->name);
    if (!type)
        table_add(&run->own_types, declared->name,
                  (void *)(type = adopt_node_type(declared, NULL, NULL)));
    step *one = new_step(run, client->origin, type, type->inputs.count);
    one->node.finest = one->node.grid = *grid;
    return one;
}

static result *number_on(const step *client, double number, const oro_grid *grid)
{
    step *one = new_own_step(client, &number_step, grid);
    float *self = one->self = NEW(float);
    *self = (float)number;
    append_step(one);
    return one->results;
}

result *on_grid(const step *client, result *source, const oro_grid *grid)
{
    if (grids_match(&source->maker->node.grid, grid))
        return source;
    for (size_t i = 0; i < source->resampled.count; i++)
        if (grids_match(&source->resampled.items[i]->maker->node.grid, grid))
            return source->resampled.items[i];
    step *one = new_own_step(client, &resample_step, grid);
    describe_input(one->inputs, source);
    one->inputs->from = source;
    one->inputs->port.access = ORO_ANYWHERE;
    APPEND(one->links, one->inputs);
    one->results->port = source->port;
    append_step(one);
    APPEND(source->resampled, one->results);
    return one->results;
}

static input *other_level_of(const input *in, int32_t number)
{
    const detail_level level = {number, in->port.finest.margin >= ORO_ENDLESS};
    input *other = NEW(input);
    *other = (input){.port = in->port, .source = in->source, .number = in->number, .level = level};
    other->port.grid = grid_on(in->port.finest, level);
    other->port.access = in->port.access == ORO_IN_BUILD ? ORO_IN_BUILD : ORO_ANYWHERE;
    other->port.needs_range = 0;
    return other;
}

static const void *no_geometry(uint32_t type)
{
    static const int64_t no_starts[1];
    static const oro_paths paths = {.size = sizeof paths, .starts = no_starts};
    static const oro_points points = {.size = sizeof points};
    static const oro_mesh mesh = {.size = sizeof mesh};
    return type == ORO_PATHS    ? (const void *)&paths
           : type == ORO_POINTS ? (const void *)&points
                                : (const void *)&mesh;
}

void list_links(step *one)
{
    for (int32_t i = 0; i < one->node.in_count; i++) {
        input *in = &one->inputs[i];
        const bool is_geometry = in->port.type & ORO_GEOMETRY;
        in->level = is_geometry && in->port.other_levels & 1 ? (detail_level){0} : level_of(one);
        if (is_geometry && in->port.reach < 0 && in->port.type != ORO_CELLS)
            in->port.geometry = no_geometry(in->port.type);
        else if (in->port.type)
            APPEND(one->links, in);
    }
    for (int32_t i = 0; i < one->node.in_count; i++)
        for (int32_t level = 0; is_raster(one->node.in[i]) && level <= ORO_COARSEST_LEVEL; level++)
            if (one->node.in[i]->other_levels >> level & 1)
                APPEND(one->links, other_level_of(&one->inputs[i], level));
}

void wire_step(step *one)
{
    for (size_t i = 0; i < one->links.count; i++) {
        input *in = one->links.items[i];
        in->from = in->port.is_number ? number_on(one, in->port.number, &in->port.grid)
                                      : on_level(in->source, level_of_source(in));
        if (is_raster(&in->port))
            in->from = on_grid(one, in->from, &in->port.grid);
    }
    append_step(one);
}

enum { BLEND_INPUTS = 3 };

/* Each of the sources that is NULL has its number in its place. */
static void replace_with_blend(result *made, const oro_grid *grid,
                               result *const sources[BLEND_INPUTS],
                               const double numbers[BLEND_INPUTS])
{
    step *blend = new_own_step(made->maker, &mask_step, grid);
    for (int32_t i = 0; i < BLEND_INPUTS; i++) {
        input *in = &blend->inputs[i];
        if (sources[i])
            describe_input(in, sources[i]);
        else
            describe_number(in, numbers[i]);
        in->port.finest = in->port.grid = blend->node.grid;
    }
    blend->results->port = made->port;
    list_links(blend);
    wire_step(blend);
    made->replacement = blend->results;
}

void wire_mask(step *one, result *mask, double number)
{
    replace_with_blend(one->results, &one->node.grid,
                       (result *[]){one->inputs->source, one->results, mask},
                       (double[]){one->inputs->port.number, 0, number});
}

/* A blend of a raster with itself has levels, as a resampler alone does not. */
void wire_to_world(step *one)
{
    for (result *made = one->results; made < one->results + one->result_count; made++)
        if (is_raster(&made->port) && !grids_match(&one->node.grid, one->node.world))
            replace_with_blend(made, one->node.world, (result *[]){made, made, NULL},
                               (double[]){0, 0, 1});
}
