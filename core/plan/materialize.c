/* Keep, tile or recompute. Going from the writers up, it counts how often each step would be
 * computed. */
#include "plan/plan.h"

#include <math.h>

enum { MOST_PULLERS = 4 };

/* A rim of this many samples adds a quarter to the work of a block. */
enum { WIDEST_REPEATED_RIM = 10 };

/* Writers go from north to south, so tiles are wanted again within a band of about so many rows. */
enum { ROWS_IN_FLIGHT = 512 };

/* How far past its block a read at any place is expected to go, unless its halo says more: a
 * spline's samples and a small move. Tiles round each read up, which adds to that. */
enum { LEAST_NESTED_RIM = 3, WIDEST_NESTED_RIM = 16, RIM_OF_TILES = 8 };

/* Each read within a read overlaps its neighbors', so the work multiplies. */
enum { DEEPEST_UNTILED_NESTING = 2 };

/* Tiles that only save a rim's work are not worth more. */
static const double MOST_BYTES_FOR_RIMS = 128 << 20;

/* Keeping a raster up to this size costs less than nearly any repeated work: 4097 squared fits. */
static const double MODEST_BYTES = 72 << 20;

/* When to keep a modest raster or to tile any, and when to keep any at all, on disk if need be. */
typedef struct {
    double passes;   /* over the raster, if it were computed for each */
    int32_t reach;   /* the sum of the halos after it, which each block computes again */
    int32_t halo;    /* its own, which each block reads again */
    int32_t nesting; /* reads within reads, each of which widens the rectangle */
} threshold;

/* A copy costs less than a second pass, or than a wide rim around each block. */
static const threshold for_modest = {
    .passes = 1.75, .reach = WIDEST_REPEATED_RIM, .halo = 16, .nesting = 8};

/* A disk costs several passes. Up to these rims, tiles do nearly as well in bounded memory. */
static const threshold for_any = {.passes = 8, .reach = 768, .halo = 576, .nesting = 32};

/* One that pulls rectangles. Steps that it reaches by several ways are still computed once. */
typedef struct {
    const void *who;
    double passes;
} puller;

typedef struct {
    puller pullers[MOST_PULLERS];
    int32_t puller_count;
    double passes;
    int32_t nesting;      /* reads within reads, since the last step that is kept or tiled */
    int32_t depth;        /* the same and tiles, since the last that is kept: they use the stack */
    int32_t chain;        /* the same, up to the writers */
    int64_t spread;       /* how far past an endless grid those reads are expected to go */
    bool is_read_whole;   /* and not only in a window */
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

static void extend_reach(step *maker, int64_t reach)
{
    if (reach > maker->reach)
        maker->reach = (int32_t)(reach < 1 << 24 ? reach : 1 << 24);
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

/* Of its wanted rasters, with the rim that an endless world adds. */
static double wanted_bytes(const step *one, double reach)
{
    const oro_grid *grid = &one->node.grid;
    const double rim = 2 * fmin((double)grid->margin, reach);
    double bytes = 0;
    for (int32_t i = 0; i < one->result_count; i++)
        if (one->results[i].port.wanted)
            bytes += ((double)grid->width + rim) * ((double)grid->height + rim) *
                     one->results[i].port.channels * sizeof(float);
    return bytes;
}

static bool is_needed_whole(const step *one)
{
    for (int32_t i = 0; i < one->result_count; i++)
        if (one->results[i].is_needed_whole)
            return true;
    return false;
}

static void choose_for_window(step *one, const load *on)
{
    const bool is_too_deep = on->depth >= for_any.nesting;
    one->is_kept = is_too_deep && !one->node.grid.margin;
    one->is_tiled =
        !one->is_kept && (on->is_read_in_bits || passes_threshold(one, on, &for_modest) ||
                          (one->run->keeps_for_edits && on->depth < for_any.nesting / 2));
}

/* Several channels on a modest grid take more memory, but a step that looks around it is costly. */
static bool is_worth_its_channels(const step *one, const load *on, double bytes)
{
    const oro_grid *grid = &one->node.grid;
    return on->passes >= for_modest.passes && widest_halo(one) > WIDEST_REPEATED_RIM &&
           (double)grid->width * (double)grid->height * sizeof(float) <= MODEST_BYTES &&
           bytes <= (double)one->run->runtime->memory.limit / 8;
}

/* `spare` is what may still be kept only so that an edit finds it. */
static void choose_for_grid(step *one, const load *on, double bytes, double *spare)
{
    const evaluation *run = one->run;
    const bool is_endless = one->node.grid.margin > 0;
    const bool pays_to_copy = on->is_read_in_bits || passes_threshold(one, on, &for_modest);
    if (bytes <= fmin(MODEST_BYTES, (double)run->runtime->memory.limit / 8)) {
        const bool is_for_edits = run->keeps_for_edits && !is_endless && bytes <= *spare;
        one->is_kept = pays_to_copy || is_for_edits;
        *spare -= one->is_kept ? bytes : 0;
    } else if (run->options.shards) {
        /* A shard reads only its own part, which is all that it may compute. */
        one->is_kept = on->depth >= for_any.nesting;
        one->is_tiled = !one->is_kept && pays_to_copy;
    } else {
        one->is_kept = on->passes >= 0.5 &&
                       (passes_threshold(one, on, &for_any) || on->depth >= for_any.nesting ||
                        is_worth_its_channels(one, on, bytes));
        one->is_tiled = !one->is_kept &&
                        (one->reach > WIDEST_REPEATED_RIM || on->nesting > DEEPEST_UNTILED_NESTING);
    }
    /* In an endless world a read may go past what was kept. */
    one->is_tiled |= one->is_kept && is_endless;
    if (one->is_kept)
        extend_reach(one, on->spread);
}

static void choose_materialization(step *one, const load *on, double *spare)
{
    const double bytes = wanted_bytes(one, one->reach);
    if (is_needed_whole(one))
        one->is_kept = true;
    else if (one->type->declared.row == number_step.row || bytes == 0 || on->passes == 0)
        return;
    else if (on->is_read_whole)
        choose_for_grid(one, on, bytes, spare);
    else
        choose_for_window(one, on);

    one->tile_key = one->key;
    for (int32_t i = 0; one->is_tiled && i < one->result_count; i++)
        DIGEST_ADD(&one->tile_key, one->results[i].port.wanted);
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
        onto->is_read_whole |= reader != reader->run->reader || !reader->run->reads_window;
        return;
    }
    if (own->passes == 0)
        return;
    const bool is_nested = in->port.access == ORO_ANYWHERE;
    if (own->nesting + is_nested > onto->nesting)
        onto->nesting = own->nesting + is_nested;
    if (own->depth + is_nested > onto->depth)
        onto->depth = own->depth + is_nested;
    const bool is_link = is_nested && is_graph_step(reader);
    if (own->chain + is_link > onto->chain)
        onto->chain = own->chain + is_link;
    /* A kept step covers its reach only where the grid has a margin to hold it. */
    const bool absorbs_reach = reader->is_kept ? !reader->node.grid.margin : reader->is_tiled;
    const int64_t reach = absorbs_reach ? 0 : reader->reach;
    const int64_t rim = is_link && reader->node.grid.margin
                            ? oro_clampi(in->port.halo, LEAST_NESTED_RIM, WIDEST_NESTED_RIM)
                            : 0;
    if (rim)
        extend_reach(maker, reach + rim);
    if (is_graph_step(reader) && own->spread + rim > onto->spread)
        onto->spread = own->spread + rim;
    onto->is_read_whole |= own->is_read_whole;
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
    extend_reach(maker, reach + in->port.halo);
}

static size_t later(size_t a, size_t b)
{
    return a > b ? a : b;
}

static void extend_lives(step *one)
{
    one->last_use = later(one->last_use, one->order);
    /* In an endless world a read may go past what was kept, and must then compute. */
    const bool computes_later = makes_blocks(one) && (!one->is_kept || one->node.grid.margin);
    for (int32_t i = 0; i < one->node.in_count && !one->is_cached; i++) {
        const input *in = &one->inputs[i];
        if (!in->from)
            continue;
        const bool is_held =
            computes_later && (!is_raster(&in->port) || in->port.access != ORO_IN_BUILD);
        in->from->maker->last_use =
            later(in->from->maker->last_use, is_held ? one->last_use : one->order);
    }
}

/* A chain whose tiles do not fit would compute each again for every step after it. */
static void make_room_for_tiles(const evaluation *run, const load *loads)
{
    double for_rims = 0, for_chains = 0;
    for (size_t n = 0; n < run->steps.count; n++) {
        const step *one = run->steps.items[n];
        const double reach =
            one->reach + (double)(WIDEST_NESTED_RIM + RIM_OF_TILES) * loads[n].chain;
        const double rows = ROWS_IN_FLIGHT + 2 * reach;
        if (one->is_tiled)
            *(loads[n].chain > DEEPEST_UNTILED_NESTING ? &for_chains : &for_rims) +=
                wanted_bytes(one, reach) * rows / (double)one->node.grid.height;
    }
    lru_grow(&run->runtime->cache, fmin(for_rims, MOST_BYTES_FOR_RIMS) + for_chains);
}

void plan_materialization(evaluation *run)
{
    double spare = (double)run->runtime->cache.capacity / 2;
    load *loads = NEW_ARRAY(load, run->steps.count);
    for (size_t n = run->steps.count; n-- > 0;) {
        step *one = run->steps.items[n];
        if (!one->is_needed)
            continue;
        load *own = &loads[n];
        for (int32_t i = 0; i < one->result_count; i++)
            if (one->results[i].needs_range && !one->results[i].has_range) {
                add_puller(own, (puller){&one->results[i], 1});
                own->is_read_whole = true;
            }
        if (!one->is_cached && makes_blocks(one))
            choose_materialization(one, own, &spare);
        if (one->is_kept || one->is_tiled)
            *own = (load){.pullers = {{one, 1}},
                          .puller_count = 1,
                          .passes = 1,
                          .depth = one->is_kept ? 0 : own->depth + 1,
                          .chain = own->chain,
                          .spread = own->spread + (!one->is_kept && own->spread ? RIM_OF_TILES : 0),
                          .is_read_whole = one->is_kept || own->is_read_whole};
        extend_lives(one);
        for (int32_t i = 0;
             i < one->node.in_count && !one->is_cached && one->is_selected == one->is_writing; i++)
            if (is_raster(one->node.in[i]) && !(one == run->reader && one->node.in[i]->needs_range))
                pass_load_on(one, own, &one->inputs[i], &loads[one->inputs[i].from->maker->order]);
    }
    make_room_for_tiles(run, loads);
}
