#include "plan/wiring.h"

#include "compute/program.h"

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
                           .world = &run->world};
    one->run = run;
    one->memory = one->prepared_memory = (owner){&run->runtime->memory, NULL};
    one->origin = origin;
    one->type = type;
    one->inputs = NEW_ARRAY(input, input_count);
    one->result_count = (int32_t)type->outputs.count;
    one->first_output = one->results = NEW_ARRAY(result, one->result_count);
    for (size_t i = 0; i < input_count; i++) {
        in[i] = &one->inputs[i].port;
        in[i]->size = sizeof(oro_port);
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
    in->port.source = in->port.grid = source->maker->node.grid;
}

static void append_step(step *one)
{
    one->phase = PREPARED;
    one->depends_on_files = one->files_read.count > 0;
    for (int32_t i = 0; i < one->node.in_count; i++) {
        const result *from = one->inputs[i].from;
        one->depends_on_files |= from && from->maker->depends_on_files;
        one->depends_on_chunk |= from && (!is_raster(&from->port) || from->maker->depends_on_chunk);
    }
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
    one->node.grid = *grid;
    return one;
}

static void connect(input *in, result *source)
{
    describe_input(in, source);
    in->from = source;
}

static result *number_on(const step *client, double number, const oro_grid *grid)
{
    step *one = new_own_step(client, &number_step, grid);
    float *self = one->self = NEW(float);
    *self = (float)number;
    append_step(one);
    return one->results;
}

static result *on_grid(const step *client, result *source, const oro_grid *grid)
{
    if (grids_match(&source->maker->node.grid, grid))
        return source;
    for (size_t i = 0; i < source->resampled.count; i++)
        if (grids_match(&source->resampled.items[i]->maker->node.grid, grid))
            return source->resampled.items[i];
    step *one = new_own_step(client, &resample_step, grid);
    connect(one->inputs, source);
    one->inputs->port.access = ORO_ANYWHERE;
    one->results->port = source->port;
    append_step(one);
    APPEND(source->resampled, one->results);
    return one->results;
}

void wire_step(step *one)
{
    for (int32_t i = 0; i < one->node.in_count; i++) {
        input *in = &one->inputs[i];
        if (in->port.is_number)
            in->from = number_on(one, in->port.number, &in->port.grid);
        else
            in->from = is_raster(&in->port) ? on_grid(one, in->source, &in->port.grid) : in->source;
    }
    append_step(one);
}

void wire_mask(step *one, result *mask, double number)
{
    const oro_grid *grid = &one->node.grid;
    const input *first = one->inputs;
    step *blend = new_own_step(one, &mask_step, grid);
    connect(&blend->inputs[0], first->source ? on_grid(one, first->source, grid)
                                             : number_on(one, first->port.number, grid));
    connect(&blend->inputs[1], one->results);
    connect(&blend->inputs[2], mask ? on_grid(one, mask, grid) : number_on(one, number, grid));
    blend->results->port = one->results->port;
    append_step(blend);
    one->first_output = blend->results;
}
