#include "engine/program.h"

#include "engine/activity.h"

#include <pthread.h>

enum { WIDEST_HALO = 1 << 28 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t epoch; /* tells this compilation's marks from earlier ones */

static result *block_input(const step *reader, int32_t port)
{
    const input *in = &reader->inputs[port];
    return is_raster(&in->port) && in->port.access == ORO_HALO ? in->from : NULL;
}

static int32_t add_value(program *code, result *of)
{
    of->in_program.epoch = epoch;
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
        if (from && from->in_program.epoch != epoch)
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

/* Depth first, which keeps few values alive at once; and without recursion, as chains are long. */
static void emit_upstream(program *code, step *root)
{
    typedef struct {
        step *one;
        int32_t next_port;
    } frame;
    LIST(frame) way = {0};
    APPEND(way, (frame){root, 0});
    while (way.count) {
        frame *last = &way.items[way.count - 1];
        if (last->next_port == last->one->node.in_count) {
            emit_step(code, last->one, --way.count == 0);
            continue;
        }
        const result *from = block_input(last->one, last->next_port++);
        if (from && !from->stored.exists && from->maker->program_epoch != epoch) {
            from->maker->program_epoch = epoch;
            APPEND(way, (frame){from->maker, 0});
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
            fail_step(current_step(),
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
    pthread_mutex_lock(&lock);
    if (!root->program) {
        program *code = NEW(program);
        epoch++;
        emit_upstream(code, root);
        add_up_halos(code);
        assign_buffers(code);
        root->program = code;
    }
    pthread_mutex_unlock(&lock);
    return root->program;
}
