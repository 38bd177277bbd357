/* Keep, tile or recompute. Going from the writers up, it adds up the load on each step. Where
 * storing pays, a raster that is read whole and is modest is kept, and any other is tiled. A large
 * one is kept, on disk if need be, only where tiles would not hold what is read again. */
#include "cache/cache.h"
#include "compute/area.h"
#include "plan/plan.h"

enum { MOST_PULLERS = 4 };

/* A copy costs less than a second pass, than a rim that adds a quarter to each block's work, or
 * than reading a wide halo again for each block. */
static const double PASSES_WORTH_A_COPY = 1.75;
enum { WIDEST_REPEATED_RIM = 10, WIDEST_REPEATED_HALO = 16 };

/* A disk costs several passes. Up to this rim, tiles do nearly as well in bounded memory. */
enum { PASSES_WORTH_A_DISK = 8, WIDEST_TILED_RIM = 576 };

/* Reads within reads overlap their neighbors', so the work multiplies; and they use the stack. */
enum { DEEPEST_UNTILED = 2, DEEPEST_UNKEPT = 32 };

/* How far past its block a read at any place is expected to go, unless its halo says more: a
 * spline's samples and a small move. Tiles round each read up, which adds to that. */
enum { LEAST_NESTED_RIM = 3, WIDEST_NESTED_RIM = 16, RIM_OF_TILES = 8 };

/* A block with its rims is about so many rims wide, and takes about so many bytes a sample. */
enum { RIMS_ACROSS_A_BLOCK = 6, BLOCK_BYTES_A_SAMPLE = 32 };

/* Writers go from north to south, so tiles are wanted again within a band of about so many rows. */
enum { ROWS_IN_FLIGHT = 512 };

/* Tiles that only save a rim's work are not worth more. */
static const double MOST_BYTES_FOR_RIMS = 128 << 20;

/* A modest raster takes at most this part of the budget. Beside a costly step, so do all
 * endless ones together. */
enum { KEPT_SHARE = 8 };

/* Keeping a raster up to this size costs less than nearly any repeated work: 4097 squared fits. */
static const double MODEST_BYTES = 72 << 20;

/* One that pulls rectangles. Steps that it reaches by several ways are still computed once. */
typedef struct {
    const void *who;
    double passes;
} puller;

typedef struct {
    puller pullers[MOST_PULLERS];
    int32_t puller_count;
    double passes;  /* over the raster, if it were computed for each puller */
    int64_t rim;    /* around each block: the halos since the last step that is stored */
    int64_t spread; /* around all that is read: all rims since the last that a finite grid keeps */
    int32_t depth;  /* reads within reads, and tiles, since the last step that is kept */
    bool
        is_read_whole; /* and not only in a window, a shard's tiles or those that an edit touched */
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

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static int64_t widest_halo(const step *one)
{
    int64_t widest = 0;
    for (int32_t i = 0; i < one->node.in_count; i++)
        if (is_raster(one->node.in[i]) && one->node.in[i]->access == ORO_HALO)
            widest = larger(widest, one->node.in[i]->halo);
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

static int32_t wanted_rasters(const step *one)
{
    int32_t count = 0;
    for (int32_t i = 0; i < one->result_count; i++)
        count += one->results[i].port.wanted && is_raster(&one->results[i].port);
    return count;
}

/* Of its wanted rasters, with what is read of them past an endless grid. */
static double wanted_bytes(const step *one, const load *on)
{
    const oro_grid *grid = &one->node.grid;
    const double rims = 2 * (double)oro_clampi(on->spread, 0, grid->margin);
    double bytes = 0;
    for (int32_t i = 0; i < one->result_count; i++)
        if (one->results[i].port.wanted)
            bytes += ((double)grid->width + rims) * ((double)grid->height + rims) *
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

static bool pays_to_store(const step *one, const load *on)
{
    return on->is_read_in_bits || on->passes >= PASSES_WORTH_A_COPY + is_bare_generator(one) ||
           on->rim > WIDEST_REPEATED_RIM || widest_halo(one) > WIDEST_REPEATED_HALO;
}

/* Its tiles would save little, and fill fresh memory with each new chunk. */
static bool is_lightly_warped(const step *one, const load *on)
{
    return is_bare_generator(one) && on->is_read_in_bits && on->depth == 1 && on->passes <= 1 &&
           on->rim == 0;
}

/* For another output of the same window, another level's average, or a call after an edit. */
static bool is_asked_for_again(const step *one, const load *on)
{
    const evaluation *run = one->run;
    const bool is_average = one->node.level && one->finest == one;
    return (run->reader && run->runtime->remembers && (is_average || wanted_rasters(one) > 1)) ||
           (run->keeps_for_edits && on->depth < DEEPEST_UNKEPT / 2);
}

/* Stacked halos have every step's tiles in use at once, where kept rasters go one by one. */
static bool outgrows_tiles(const step *one, const load *on)
{
    const runtime *shared = one->run->runtime;
    const double room = (double)shared->memory.limit / 2 / (shared->threads.wanted + 1);
    const double widest = sqrt(room / BLOCK_BYTES_A_SAMPLE) / RIMS_ACROSS_A_BLOCK;
    const int64_t halo = widest_halo(one);
    return larger(on->spread, halo) > WIDEST_TILED_RIM ||
           (halo > WIDEST_REPEATED_RIM && (double)on->spread > widest);
}

/* Several channels on a modest grid take more memory, but a step that looks around it is costly. */
static bool is_worth_its_channels(const step *one, const load *on)
{
    const oro_grid *grid = &one->node.grid;
    return on->passes >= PASSES_WORTH_A_COPY && widest_halo(one) > WIDEST_REPEATED_RIM &&
           (double)grid->width * (double)grid->height * sizeof(float) <= MODEST_BYTES;
}

/* The bytes that may still be kept. */
typedef struct {
    double for_later_calls;
    double for_endless; /* which stay to the end, and would leave costly tiles no room */
} allowance;

static void choose(step *one, const load *on, allowance *left)
{
    const bool is_endless = one->node.grid.margin > 0, pays = pays_to_store(one, on);
    const double bytes = wanted_bytes(one, on),
                 room = (double)one->run->runtime->memory.limit / KEPT_SHARE;
    const bool is_modest = bytes <= fmin(MODEST_BYTES, room), again = is_asked_for_again(one, on);
    /* Only tiles can be told apart by their keys. */
    if (!on->is_read_whole || (one->has_region_keys && one->run->keeps_for_edits && is_modest) ||
        (is_endless && bytes > left->for_endless)) {
        one->is_kept = on->depth >= DEEPEST_UNKEPT && !is_endless;
        one->is_tiled = !one->is_kept && ((pays && !is_lightly_warped(one, on)) || again);
    } else if (is_modest) {
        one->is_kept = pays || (again && !is_endless && bytes <= left->for_later_calls);
        left->for_later_calls -= one->is_kept ? bytes : 0;
    } else {
        one->is_kept =
            on->passes >= 0.5 && (on->passes >= PASSES_WORTH_A_DISK + is_bare_generator(one) ||
                                  on->depth >= DEEPEST_UNKEPT || outgrows_tiles(one, on) ||
                                  (bytes <= room && is_worth_its_channels(one, on)));
        one->is_tiled = !one->is_kept && (on->rim > WIDEST_REPEATED_RIM ||
                                          (on->is_read_in_bits && on->depth > DEEPEST_UNTILED));
    }
    /* In an endless world a read may go past what was kept. */
    one->is_tiled |= one->is_kept && is_endless;
    left->for_endless -= one->is_kept && is_endless ? bytes : 0;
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

static void pass_on_from_blocks(const step *reader, const load *own, const input *in, load *onto)
{
    const bool is_nested = in->port.access == ORO_ANYWHERE;
    onto->depth = (int32_t)larger(onto->depth, own->depth + is_nested);
    onto->is_read_whole |= own->is_read_whole;
    if (!is_nested) {
        for (int32_t i = 0; i < own->puller_count; i++)
            add_puller(onto, own->pullers[i]);
        onto->rim = larger(onto->rim, own->rim + in->port.halo);
        onto->spread = larger(onto->spread, own->spread + in->port.halo);
        return;
    }
    const oro_grid *source = &in->from->maker->node.grid;
    const double share = coverage(reader, source);
    add_puller(onto, (puller){in, own->passes * share});
    onto->is_read_in_bits |=
        share > 0.5 && (is_graph_step(reader) || reader->node.grid.spacing < source->spacing);
    if (is_graph_step(reader))
        onto->spread =
            larger(onto->spread,
                   own->spread + oro_clampi(in->port.halo, LEAST_NESTED_RIM, WIDEST_NESTED_RIM));
}

static void pass_load_on(const step *reader, const load *own, const input *in, load *onto)
{
    const evaluation *run = reader->run;
    const bool is_other_level = in != &reader->inputs[in->number];
    const bool is_in_blocks = makes_blocks(reader) && is_raster(&in->port) && !is_other_level &&
                              (in->port.access == ORO_HALO || in->port.access == ORO_ANYWHERE);
    if (is_in_blocks && own->passes > 0)
        pass_on_from_blocks(reader, own, in, onto);
    if (is_in_blocks || !is_raster(&in->port) || (reader == run->reader && in->port.needs_range))
        return;
    add_puller(onto, (puller){in, 1});
    const bool is_probed_once = reader->inputs[in->number].port.access == ORO_IN_BUILD &&
                                is_bare_generator(in->from->maker);
    onto->is_read_in_bits |=
        (is_other_level && !is_probed_once) || (has_parts(reader) && reader != run->reader);
    const bool writes_all = reader->files_written.count && !reader->tile_count;
    onto->is_read_whole |= !is_other_level && (!run->reads_in_part || writes_all);
}

static void extend_lives(step *one)
{
    one->last_use = one->last_use > one->order ? one->last_use : one->order;
    /* In an endless world a read may go past what was kept, and must then compute. */
    const bool computes_later = makes_blocks(one) && (!one->is_kept || one->node.grid.margin);
    for (size_t i = 0; i < one->links.count && one->work != FROM_CACHE; i++) {
        const input *in = one->links.items[i];
        const bool is_held =
            has_parts(one) || one->has_region_keys ||
            (computes_later && (!is_raster(&in->port) || in->port.access != ORO_IN_BUILD));
        const size_t until = is_held ? one->last_use : one->order;
        step *maker = in->from->maker;
        maker->last_use = maker->last_use > until ? maker->last_use : until;
    }
}

/* A chain whose tiles do not fit would compute each again for every step after it. */
typedef struct {
    double for_rims, for_chains;
} tile_room;

/* Gives the load that the step puts on its inputs. */
static load plan_step(step *one, load on, allowance *left, tile_room *room)
{
    for (int32_t i = 0; i < one->result_count; i++)
        if (one->results[i].needs_range && !one->results[i].has_range) {
            add_puller(&on, (puller){&one->results[i], 1});
            on.is_read_whole = true;
        }
    if (one->work == FROM_CACHE || !makes_blocks(one))
        return on;
    if (is_needed_whole(one) || (is_worth_caching(one) && !one->run->reader && wanted_rasters(one)))
        one->is_kept = true;
    else if (one->type->declared.row != number_step.row && wanted_rasters(one) && on.passes > 0)
        choose(one, &on, left);
    if (!one->is_kept && !one->is_tiled)
        return on;
    one->kept_rim = (int32_t)oro_clampi(on.spread, 0, 1 << 24);
    const bool is_chain = on.depth > DEEPEST_UNTILED && on.is_read_in_bits;
    if (one->is_tiled)
        *(is_chain ? &room->for_chains : &room->for_rims) +=
            wanted_bytes(one, &on) * (ROWS_IN_FLIGHT + 4 * (double)on.spread) /
            (double)one->node.grid.height;
    return (load){.pullers = {{one, 1}},
                  .puller_count = 1,
                  .passes = 1,
                  .spread = !one->is_kept ? on.spread + (on.is_read_in_bits ? RIM_OF_TILES : 0)
                                          : oro_clampi(on.spread, 0, one->node.grid.margin),
                  .depth = one->is_kept ? 0 : on.depth + 1,
                  .is_read_whole = one->is_kept || on.is_read_whole};
}

static bool has_costly_step(const evaluation *run)
{
    bool has_any = false;
    for (size_t n = 0; n < run->steps.count; n++)
        has_any |= is_computed(run->steps.items[n]) &&
                   run->steps.items[n]->type->declared.flags & ORO_COSTLY;
    return has_any;
}

void plan_materialization(evaluation *run)
{
    allowance left = {(double)run->runtime->cache.capacity / 2,
                      has_costly_step(run) ? (double)run->runtime->memory.limit / KEPT_SHARE
                                           : INFINITY};
    tile_room room = {0, 0};
    load *loads = NEW_ARRAY(load, run->steps.count);
    for (size_t n = run->steps.count; n-- > 0;) {
        step *one = run->steps.items[n];
        if (one->work == NOT_NEEDED)
            continue;
        const load own = plan_step(one, loads[n], &left, &room);
        extend_lives(one);
        for (size_t i = 0; i < one->links.count && is_computed(one); i++)
            pass_load_on(one, &own, one->links.items[i],
                         &loads[one->links.items[i]->from->maker->order]);
    }
    lru_grow(&run->runtime->cache, fmin(room.for_rims, MOST_BYTES_FOR_RIMS) + room.for_chains);
}
