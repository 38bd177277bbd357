#include "cli/check_plugin/guard.h"

#include "cli/check_plugin/fence.h"
#include "compute/pull.h"
#include "compute/scratch.h"
#include "compute/view.h"
#include "os/program.h"
#include "plan/host.h"

enum { RIM = 16, PATIENCE_CPU_SECONDS = 1, PATIENCE_SECONDS = 10 };

/* What each guarded type was before. */
static const module *guarded;
static oro_node_type *originals;

/* That the thread is computing for a guarded node, or NULL. */
static _Thread_local const oro_block *under_way;

static const oro_node_type *unguarded(oro_node *node)
{
    size_t i = 0;
    while (guarded->nodes.items[i] != step_of(node)->type)
        i++;
    return &originals[i];
}

/* Scratch memory for a rectangle, with rubbish in it and all around it. */
static oro_view surrounded(oro_rect rect, int32_t channels, float rubbish)
{
    const oro_view view = scratch_view(oro_rect_grown(rect, RIM, RIM), channels);
    for (int64_t i = 0; i < view.plane * channels; i++)
        view.data[i] = rubbish;
    return oro_view_at(view, RIM, RIM);
}

static bool rim_is_intact(oro_view view, int32_t channels, oro_rect rect, float rubbish)
{
    bool is_intact = true;
    for (int32_t c = 0; c < channels; c++)
        for (int32_t y = -RIM; y < rect.height + RIM; y++)
            for (int32_t x = -RIM; x < rect.width + RIM; x++)
                is_intact &= (x >= 0 && x < rect.width && y >= 0 && y < rect.height) ||
                             oro_view_row(&view, c, y)[x] == rubbish;
    return is_intact;
}

static bool views_match(oro_view a, oro_view b, int32_t channels, oro_rect rect)
{
    bool match = true;
    for (int32_t c = 0; c < channels; c++)
        for (int32_t y = 0; y < rect.height; y++)
            match &=
                memcmp((const void *)oro_view_row(&a, c, y), (const void *)oro_view_row(&b, c, y),
                       (size_t)rect.width * sizeof(float)) == 0;
    return match;
}

static bool holds(oro_view view, int32_t channels, oro_rect rect, float rubbish)
{
    bool is_found = false;
    for (int32_t c = 0; c < channels; c++)
        for (int32_t y = 0; y < rect.height; y++)
            for (int32_t x = 0; x < rect.width; x++)
                is_found |= oro_view_row(&view, c, y)[x] == rubbish;
    return is_found;
}

static oro_view *compute_amid(const void *self, const oro_block *block, float around_inputs,
                              float in_outputs)
{
    oro_node *node = block->node;
    const step *one = step_of(node);
    oro_view *in = SCRATCH(oro_view, node->in_count), *out = SCRATCH(oro_view, one->result_count);
    for (int32_t i = 0; i < node->in_count; i++) {
        const int32_t halo = node->in[i]->halo, channels = node->in[i]->channels;
        in[i] = block->in[i];
        if (!in[i].data)
            continue;
        in[i] = oro_view_at(
            surrounded(oro_rect_grown(block->rect, halo, halo), channels, around_inputs), halo,
            halo);
        oro_view_copy(oro_view_at(in[i], -halo, -halo), oro_view_at(block->in[i], -halo, -halo),
                      channels, oro_rect_grown(block->rect, halo, halo));
    }
    for (int32_t i = 0; i < one->result_count; i++)
        out[i] = block->out[i].data ? surrounded(block->rect, node->out[i]->channels, in_outputs)
                                    : block->out[i];

    const oro_block *outer = under_way;
    under_way = block;
    call_block(unguarded(node), self, &(oro_block){sizeof *block, node, block->rect, in, out});
    under_way = outer;

    for (int32_t i = 0; i < node->in_count; i++)
        if (in[i].data && !views_match(in[i], block->in[i], node->in[i]->channels, block->rect))
            oro_fail(node, "it writes into input %d", i);
    for (int32_t i = 0; i < one->result_count; i++) {
        const char *name = one->type->outputs.items[i]->name;
        if (out[i].data && !rim_is_intact(out[i], node->out[i]->channels, block->rect, in_outputs))
            oro_fail(node, "it writes outside its block of \"%s\"", name);
        if (out[i].data && node->out[i]->wanted &&
            holds(out[i], node->out[i]->channels, block->rect, in_outputs))
            oro_fail(node, "it leaves samples of \"%s\" unwritten", name);
    }
    return out;
}

static void guarded_block(const void *self, const oro_block *block)
{
    const step *one = step_of(block->node);
    const oro_view *first = compute_amid(self, block, 765432.1f, 1.234567e33f),
                   *second = compute_amid(self, block, -876543.2f, 1.234567e33f);
    for (int32_t i = 0; i < one->result_count; i++) {
        const oro_port *out = block->node->out[i];
        if (!first[i].data || !out->wanted)
            continue;
        if (!views_match(first[i], second[i], out->channels, block->rect))
            oro_fail(
                block->node,
                "\"%s\" differs between two calls: it reads past its declared halo, or keeps state",
                one->type->outputs.items[i]->name);
        oro_view_copy(block->out[i], first[i], out->channels, block->rect);
    }
}

static void guarded_build(void *self, oro_node *node)
{
    if (unguarded(node)->build)
        unguarded(node)->build(self, node);
    check_fences(node);
}

static void guarded_read(oro_node *node, int32_t port, const oro_rect *rect, oro_view *view)
{
    host_services.read(node, port, rect, view);
    const oro_port *in = node->in[port];
    if (under_way && under_way->node == node && is_local(step_of(node)) && in->access == ORO_HALO &&
        !rect_holds(oro_rect_grown(under_way->rect, in->halo, in->halo), *rect))
        oro_fail(node, "it is ORO_LOCAL, but reads input %d past the halo; declare ORO_ANYWHERE",
                 port);
}

void guard_nodes(runtime *shared, const module *tested)
{
    guarded = tested;
    originals = NEW_ARRAY(oro_node_type, tested->nodes.count);
    for (size_t i = 0; i < tested->nodes.count; i++) {
        oro_node_type *declared = (oro_node_type *)&tested->nodes.items[i]->declared;
        originals[i] = *declared;
        if (declared->block || declared->row)
            declared->block = guarded_block;
        if (declared->block || declared->build)
            declared->build = guarded_build;
    }
    static oro_host host;
    host = host_services;
    host.read = guarded_read;
    fence_allocations(&host, tested);
    shared->host = &host;
}

static void (*original_build)(void *self, oro_node *node);

static void cancelled_build(void *self, oro_node *node)
{
    current_frame()->call->should_stop = true;
    os_limit_time(PATIENCE_SECONDS, PATIENCE_CPU_SECONDS);
    original_build(self, node);
    os_exit(OROGRAPH_OK);
}

void cancel_in_build(node_type *type)
{
    original_build = type->declared.build;
    type->declared.build = cancelled_build;
}
