#include "compute/program.h"

#include "compute/activity.h"

enum { WIDEST_HALO = 1 << 28 };

static result *block_input(const step *reader, int32_t port)
{
    const input *in = &reader->inputs[port];
    return is_raster(&in->port) && in->port.access == ORO_HALO ? in->from : NULL;
}

static bool is_fetched(const result *raster)
{
    return raster->stored.exists || raster->maker->is_tiled;
}

static int32_t add_value(program *code, result *of)
{
    of->in_program.epoch = of->maker->run->program_epoch;
    of->in_program.number = (int32_t)code->values.count;
    APPEND(code->values, (block_value){.of = of});
    return of->in_program.number;
}

static void emit_fetch(program *code, result *stored)
{
    int32_t *out = NEW(int32_t);
    *out = add_value(code, stored);
    APPEND(code->instructions, (instruction){.out = out});
}

static void emit_step(program *code, step *one, bool is_root)
{
    const instruction added = {one, 0, NEW_ARRAY(int32_t, one->node.in_count),
                               NEW_ARRAY(int32_t, one->result_count)};
    for (int32_t i = 0; i < one->node.in_count; i++) {
        result *from = block_input(one, i);
        if (from && from->in_program.epoch != one->run->program_epoch)
            emit_fetch(code, from);
        added.in[i] = from ? from->in_program.number : NO_VALUE;
        if (from)
            code->values.items[added.in[i]].reads_left++;
    }
    for (int32_t i = 0; i < one->result_count; i++) {
        result *out = &one->results[i];
        const bool is_made_here = is_raster(&out->port) && !out->port.samples;
        added.out[i] = is_made_here ? add_value(code, out) : NO_VALUE;
        if (is_made_here && out->stored.exists && !is_root)
            out->in_program.epoch = 0;
    }
    APPEND(code->instructions, added);
}

/* The input that takes the most buffers to compute, or 0. */
static int32_t neediest_input(const step *one)
{
    int32_t neediest = 0, most = 0;
    for (int32_t i = 0; i < one->node.in_count; i++) {
        const result *from = block_input(one, i);
        if (from && from->maker->buffers_needed > most) {
            neediest = i;
            most = from->maker->buffers_needed;
        }
    }
    return neediest;
}

void count_buffers(step *one)
{
    const int32_t first = neediest_input(one);
    one->buffers_needed = 1;
    for (int32_t i = 0, held = 1; i < one->node.in_count; i++) {
        const result *from = block_input(one, i);
        const int32_t needed = !from ? 0 : from->maker->buffers_needed + (i == first ? 0 : held++);
        one->buffers_needed = needed > one->buffers_needed ? needed : one->buffers_needed;
    }
}

/* Depth first and the neediest input first, which keeps few values alive at once (Sethi and Ullman,
 * "The generation of optimal code for arithmetic expressions", 1970). Without recursion, as chains
 * are long. */
static void emit_upstream(program *code, step *root)
{
    typedef struct {
        step *one;
        int32_t next_port; /* -1 for the neediest */
    } visit;
    const uint64_t epoch = ++root->run->program_epoch;
    LIST(visit) way = {0};
    APPEND(way, (visit){root, -1});
    while (way.count) {
        visit *last = &way.items[way.count - 1];
        if (!last->one->node.in_count || last->next_port == last->one->node.in_count) {
            emit_step(code, last->one, --way.count == 0);
            continue;
        }
        const int32_t port = last->next_port++;
        const result *from = block_input(last->one, port < 0 ? neediest_input(last->one) : port);
        if (from && !is_fetched(from) && from->maker->program_epoch != epoch) {
            from->maker->program_epoch = epoch;
            APPEND(way, (visit){from->maker, -1});
        }
    }
}

static int32_t output_count(const instruction *one)
{
    return one->computes ? one->computes->result_count : 1;
}

static int32_t input_count(const instruction *one)
{
    return one->computes ? one->computes->node.in_count : 0;
}

static int32_t larger(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static void add_up_halos(program *code)
{
    block_value *values = code->values.items;
    for (size_t n = code->instructions.count; n-- > 0;) {
        instruction *one = &code->instructions.items[n];
        for (int32_t i = 0; i < output_count(one); i++)
            if (one->out[i] != NO_VALUE)
                one->halo = larger(one->halo, values[one->out[i]].halo);
        if (one->halo > WIDEST_HALO)
            fail_step(this_worker()->current,
                      "the halos of the nodes before it add up to more than %d samples",
                      WIDEST_HALO);
        for (int32_t i = 0; i < output_count(one); i++)
            if (one->out[i] != NO_VALUE)
                values[one->out[i]].halo = one->halo;
        for (int32_t i = 0; i < input_count(one); i++)
            if (one->in[i] != NO_VALUE)
                values[one->in[i]].halo =
                    larger(values[one->in[i]].halo, one->halo + one->computes->inputs[i].port.halo);
        code->widest_halo = larger(code->widest_halo, one->halo);
    }
}

static void assign_buffers(program *code)
{
    LIST(int32_t) spare = {0};
    block_value *values = code->values.items;
    for (size_t n = 0; n < code->instructions.count; n++) {
        const instruction *one = &code->instructions.items[n];
        for (int32_t i = 0; i < output_count(one); i++) {
            if (one->out[i] == NO_VALUE)
                continue;
            block_value *made = &values[one->out[i]];
            made->buffer = spare.count ? spare.items[--spare.count] : (int32_t)code->buffers.count;
            if ((size_t)made->buffer == code->buffers.count)
                APPEND(code->buffers, (block_buffer){0, 0});
            block_buffer *buffer = &code->buffers.items[made->buffer];
            *buffer = (block_buffer){larger(buffer->halo, made->halo),
                                     larger(buffer->channels, made->of->port.channels)};
        }
        for (int32_t i = 0; i < output_count(one); i++)
            if (one->out[i] != NO_VALUE && values[one->out[i]].reads_left == 0)
                APPEND(spare, values[one->out[i]].buffer);
        for (int32_t i = 0; i < input_count(one); i++)
            if (one->in[i] != NO_VALUE && --values[one->in[i]].reads_left == 0)
                APPEND(spare, values[one->in[i]].buffer);
    }
}

const program *program_of(step *root)
{
    if (root->program)
        return root->program;
    oro_cleanup held;
    hold_lock(&root->run->compiling, &held);
    if (!root->program) {
        program *code = NEW(program);
        emit_upstream(code, root);
        add_up_halos(code);
        assign_buffers(code);
        for (size_t i = 0; i < code->buffers.count; i++)
            code->channels += code->buffers.items[i].channels;
        root->program = code;
    }
    undo(&held);
    return root->program;
}
