/* Keep or recompute. Going from the writers up, it counts how often each step would be computed. */
#include "engine/plan.h"

#include <math.h>

enum { MOST_PULLERS = 4 };

/* Keeping a raster up to this size costs less than nearly any repeated work: 4097 squared fits. */
static const double MODEST_BYTES = 72 << 20;

/* When to keep a modest raster, and when any at all, on disk if need be. */
typedef struct {
    double passes;
    int32_t reach, halo, nesting;
} threshold;

static const threshold for_modest = {.passes = 1.75, .reach = 16, .halo = 16, .nesting = 8};
static const threshold for_any = {.passes = 8, .reach = 192, .halo = 96, .nesting = 32};

/* One that pulls rectangles. Steps that it reaches by several ways are still computed once. */
typedef struct {
    const void *who;
    double passes;
} puller;

typedef struct {
    puller pullers[MOST_PULLERS];
    int32_t puller_count;
    double passes;
    int32_t nesting;      /* reads within reads, which use the stack */
    bool is_read_in_bits; /* in small or overlapping rectangles */
} load;

static void add_puller(load *on, puller added)
{
    for (int32_t i = 0; i < on->puller_count; i++)
        if (on->pullers[i].who == added.who)
            return;
    on->passes += added.passes;
    if (on->puller_count < MOST_PULLERS)
        on->pullers[on->puller_count++] = added;
    else
        on->pullers[MOST_PULLERS - 1] =
            (puller){&on->passes, on->pullers[MOST_PULLERS - 1].passes + added.passes};
}

static int32_t widest_halo(const step *one)
{
    int32_t widest = 0;
    for (int32_t i = 0; i < one->node.in_count; i++)
        if (is_raster(one->node.in[i]) && one->node.in[i]->access == ORO_HALO &&
            one->node.in[i]->halo > widest)
            widest = one->node.in[i]->halo;
    return widest;
}

/* Computing such a step twice is as quick as storing it. */
static bool is_bare_generator(const step *one)
{
    bool has_inputs = false;
    for (int32_t i = 0; i < one->node.in_count; i++)
        has_inputs |= one->inputs[i].source != NULL;
    return one->type->declared.flags & ORO_GENERATOR && !has_inputs;
}

static bool passes_threshold(const step *one, const load *on, const threshold *limit)
{
    return on->passes >= limit->passes + is_bare_generator(one) || one->reach > limit->reach ||
           widest_halo(one) > limit->halo || on->nesting >= limit->nesting;
}

static bool should_keep(const step *one, const load *on)
{
    const run_options *options = &one->engine->options;
    const oro_grid *grid = &one->node.grid;
    const double rim = 2 * fmin((double)grid->margin, one->reach);
    double bytes = 0;
    for (int32_t i = 0; i < one->result_count; i++) {
        if (one->results[i].is_needed_whole)
            return true;
        if (one->results[i].port.wanted)
            bytes += ((double)grid->width + rim) * ((double)grid->height + rim) *
                     one->results[i].port.channels * sizeof(float);
    }
    if (one->type->declared.row == number_step.row || bytes == 0 || on->passes == 0)
        return false;
    if (bytes <= fmin(MODEST_BYTES, (double)memory_budget() / 8))
        return on->is_read_in_bits || options->caches_everything ||
               passes_threshold(one, on, &for_modest);
    /* A shard reads only its own part, which is all that it may compute. */
    return (!options->shards || on->passes >= 64 || on->nesting >= for_any.nesting) &&
           on->passes >= 0.5 && passes_threshold(one, on, &for_any);
}

/* The share of its source that a step reads. Only a resampler's can be known. */
static double coverage(const step *reader, const oro_grid *source)
{
    if (is_graph_step(reader))
        return 1;
    const oro_grid *grid = &reader->node.grid;
    const double scale = grid->spacing / source->spacing;
    return fmin(1, (double)grid->width * scale / (double)source->width) *
           fmin(1, (double)grid->height * scale / (double)source->height);
}

static void pass_load_on(const step *reader, const load *own, const input *in, load *onto)
{
    step *maker = in->from->maker;
    const bool is_in_blocks =
        makes_blocks(reader) && (in->port.access == ORO_HALO || in->port.access == ORO_ANYWHERE);
    if (!is_in_blocks) {
        add_puller(onto, (puller){in, 1});
        return;
    }
    if (own->passes == 0)
        return;
    const bool is_nested = in->port.access == ORO_ANYWHERE;
    if (own->nesting + is_nested > onto->nesting)
        onto->nesting = own->nesting + is_nested;
    if (is_nested) {
        const double share = coverage(reader, &maker->node.grid);
        add_puller(onto, (puller){in, own->passes * share});
        onto->is_read_in_bits |=
            share > 0.5 &&
            (is_graph_step(reader) || reader->node.grid.spacing < maker->node.grid.spacing);
        return;
    }
    for (int32_t i = 0; i < own->puller_count; i++)
        add_puller(onto, own->pullers[i]);
    /* A kept step covers its reach only where the grid has a margin to hold it. */
    const int64_t reach =
        (int64_t)(reader->is_kept && !reader->node.grid.margin ? 0 : reader->reach) + in->port.halo;
    if (reach > maker->reach)
        maker->reach = (int32_t)(reach < 1 << 24 ? reach : 1 << 24);
}

static size_t later(size_t a, size_t b)
{
    return a > b ? a : b;
}

static void extend_lives(step *one)
{
    bool passes_geometry_on = false;
    one->last_use = later(one->last_use, one->order);
    for (int32_t i = 0; i < one->result_count; i++)
        passes_geometry_on |= !is_raster(&one->results[i].port);
    /* In an endless world a read may go past what was kept, and must then compute. */
    const bool computes_later = makes_blocks(one) && (!one->is_kept || one->node.grid.margin);
    for (int32_t i = 0; i < one->node.in_count && !one->is_cached; i++) {
        const input *in = &one->inputs[i];
        if (!in->from)
            continue;
        const bool is_held = is_raster(&in->port)
                                 ? computes_later && in->port.access != ORO_IN_BUILD
                                 : computes_later || passes_geometry_on;
        in->from->maker->last_use =
            later(in->from->maker->last_use, is_held ? one->last_use : one->order);
    }
}

void plan_storage(engine *run)
{
    load *loads = NEW_ARRAY(load, run->steps.count);
    for (size_t n = run->steps.count; n-- > 0;) {
        step *one = run->steps.items[n];
        if (!one->is_needed)
            continue;
        load *own = &loads[n];
        for (int32_t i = 0; i < one->result_count; i++)
            if (one->results[i].needs_range && !one->results[i].has_range)
                add_puller(own, (puller){&one->results[i], 1});
        one->is_kept = !one->is_cached && makes_blocks(one) && should_keep(one, own);
        if (one->is_kept)
            *own = (load){.pullers = {{one, 1}}, .puller_count = 1, .passes = 1};
        extend_lives(one);
        for (int32_t i = 0;
             i < one->node.in_count && !one->is_cached && one->is_selected == one->is_writing; i++)
            if (is_raster(one->node.in[i]))
                pass_load_on(one, own, &one->inputs[i], &loads[one->inputs[i].from->maker->order]);
    }
}
