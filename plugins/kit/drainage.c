/* Flow routing on the graph of basins, after Cordonnier, Bovy and Braun (2019). A priority flood
 * visits each pit once, not each cell; the work per cell is plain scans, on all threads. */
#include <orograph/kit/drainage.h>

#include <orograph/kit/heap.h>
#include <orograph/kit/stop.h>

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum {
    STRIP = 64,      /* rows to a task */
    OPEN_BASIN = 1,  /* all the cells that reach an outlet by going down; 0 is "not known yet" */
    MARKED = 16,     /* added to a direction for a while */
    RECENT_BITS = 13 /* log2 of the pairs of basins that a task remembers */
};

/* A step from one basin into another. */
typedef struct {
    uint32_t cell[2];
    uint32_t next[2]; /* the next pass of each side's basin, as 2 * index + side; or 0 */
    float height;
} pass;

typedef struct {
    pass *items;
    int64_t count, capacity;
} pass_list;

typedef struct {
    uint32_t first_pass; /* as pass.next */
    float level;         /* of its lake once drained; until then, of the lowest way out seen */
    bool is_drained;
} basin;

typedef struct {
    oro_node *node; /* for the steps on one thread */
    drainage *d;
    const float *heights;
    float *filled;
    float sea_level;
    _Atomic uint32_t *basin_of; /* by cell. Threads may both label a cell, but then alike. */
    uint32_t basin_count;
    basin *basins;
    pass_list *strips; /* the passes that each task found */
    pass *passes;
} routing;

static int64_t strip_count(const drainage *d)
{
    return (d->height + STRIP - 1) / STRIP;
}

/* The first cell of a strip, or the end of the last one. */
static int64_t strip_start(const drainage *d, int64_t strip)
{
    return (strip * STRIP < d->height ? strip * STRIP : d->height) * d->width;
}

static uint32_t basin_at(const routing *r, int64_t cell)
{
    return atomic_load_explicit(&r->basin_of[cell], memory_order_relaxed);
}

static void set_basin(const routing *r, int64_t cell, uint32_t label)
{
    atomic_store_explicit(&r->basin_of[cell], label, memory_order_relaxed);
}

static void descend_row(const float *restrict h, int64_t width, float sea_level,
                        uint8_t *restrict direction)
{
    const int64_t step[8] = {1, -1, width, -width, width + 1, -width - 1, width - 1, 1 - width};
    for (int64_t x = 1; x < width - 1; x++) {
        float steepest = 0;
        int32_t best = DRAINAGE_STUCK;
#pragma GCC unroll 8
        for (int32_t k = 0; k < 8; k++) {
            const float slope = (h[x] - h[x + step[k]]) * (k < DRAINAGE_DIAGONAL ? 1.4142135f : 1);
            best = slope > steepest ? k : best;
            steepest = slope > steepest ? slope : steepest;
        }
        direction[x] = (uint8_t)(h[x] <= sea_level ? DRAINAGE_OUTLET : best);
    }
}

static void descend_strip(oro_node *node, void *context, int64_t strip)
{
    (void)node;
    const routing *r = context;
    const drainage *d = r->d;
    for (int64_t at = strip_start(d, strip); at < strip_start(d, strip + 1); at += d->width) {
        memset(d->direction + at, DRAINAGE_OUTLET, (size_t)d->width);
        if (at > 0 && at < (d->height - 1) * d->width)
            descend_row(r->heights + at, d->width, r->sea_level, d->direction + at);
    }
}

/* The first stuck cell from `cell` on, or -1. */
static int64_t next_stuck(const drainage *d, int64_t cell)
{
    const uint8_t *found =
        memchr(d->direction + cell, DRAINAGE_STUCK, (size_t)(d->width * d->height - cell));
    return found ? found - d->direction : -1;
}

/* Spreads breadth first from the `count` cells in `order`, over stuck neighbors of the same height,
 * and points each back the way it was reached. */
static void cross_flats(const routing *r, int64_t count)
{
    const drainage *d = r->d;
    for (int64_t head = 0; head < count; head++) {
        const int64_t cell = d->order[head];
        heed_stop_at(r->node, head);
        for (int32_t k = 0; k < 8; k++) {
            const int64_t next = cell + d->step[k];
            if (d->direction[next] == DRAINAGE_STUCK && r->heights[next] == r->heights[cell]) {
                d->direction[next] = (uint8_t)(k ^ 1);
                d->order[count++] = (uint32_t)next;
            }
        }
    }
}

/* Drains the flats that touch a cell of their own height with a way down. */
static void drain_open_flats(const routing *r)
{
    const drainage *d = r->d;
    int64_t count = 0;
    for (int64_t cell = next_stuck(d, 0), seen = 0; cell >= 0; cell = next_stuck(d, cell + 1)) {
        heed_stop_at(r->node, seen++);
        for (int32_t k = 0; k < 8; k++) {
            const int64_t next = cell + d->step[k];
            if (r->heights[next] == r->heights[cell] && d->direction[next] <= DRAINAGE_OUTLET) {
                d->direction[cell] = (uint8_t)(k + MARKED); /* so that it drains no other yet */
                d->order[count++] = (uint32_t)cell;
                break;
            }
        }
    }
    for (int64_t i = 0; i < count; i++)
        d->direction[d->order[i]] -= MARKED;
    cross_flats(r, count);
}

/* What is still stuck is the bottom of a basin: one cell, or a closed flat. Two such cells that
 * touch are equally high, or one would not be stuck. */
static void number_pits(routing *r)
{
    const drainage *d = r->d;
    r->basin_count = OPEN_BASIN + 1;
    for (int64_t pit = next_stuck(d, 0); pit >= 0; pit = next_stuck(d, pit + 1)) {
        if (basin_at(r, pit))
            continue;
        d->order[0] = (uint32_t)pit;
        set_basin(r, pit, r->basin_count);
        for (int64_t head = 0, count = 1; head < count; head++) {
            heed_stop_at(r->node, head + r->basin_count);
            for (int32_t k = 0; k < 8; k++) {
                const int64_t next = d->order[head] + d->step[k];
                if (d->direction[next] == DRAINAGE_STUCK && !basin_at(r, next)) {
                    set_basin(r, next, r->basin_count);
                    d->order[count++] = (uint32_t)next;
                }
            }
        }
        r->basin_count++;
    }
}

static void label_strip(oro_node *node, void *context, int64_t strip)
{
    (void)node;
    const routing r = *(const routing *)context;
    const drainage d = *r.d;
    const int64_t end = strip_start(&d, strip + 1);
    for (int64_t start = strip_start(&d, strip); start < end; start++) {
        uint32_t last = (uint32_t)start, label;
        while (!(label = basin_at(&r, last)) && !drainage_is_outlet(&d, last))
            last = drainage_receiver(&d, last);
        label = label ? label : OPEN_BASIN;
        set_basin(&r, start, label);
        for (uint32_t cell = (uint32_t)start; cell != last; cell = drainage_receiver(&d, cell))
            set_basin(&r, cell, label);
    }
}

/* The pass last found between two basins. */
typedef struct {
    uint64_t pair;
    int64_t index;
} recent_pass;

/* Keeps the lowest pass of each pair that `recent` remembers; a forgotten pair is listed again. */
static void offer_pass(oro_node *node, const routing *r, pass_list *list, recent_pass *recent,
                       uint32_t from, uint32_t to)
{
    const uint64_t a = basin_at(r, from), b = basin_at(r, to);
    const uint64_t pair = a < b ? a << 32 | b : b << 32 | a;
    const float height = r->heights[from] > r->heights[to] ? r->heights[from] : r->heights[to];
    recent += pair * 0x9e3779b97f4a7c15u >> (64 - RECENT_BITS);
    if (recent->pair != pair) {
        if (list->count == list->capacity) {
            list->capacity += list->capacity / 2 + 64;
            list->items = oro_resize(node, list->items, list->capacity, sizeof(pass));
        }
        *recent = (recent_pass){pair, list->count++};
    } else if (height >= list->items[recent->index].height) {
        return;
    }
    list->items[recent->index] = (pass){.cell = {from, to}, .height = height};
}

static void find_passes(oro_node *node, void *context, int64_t strip)
{
    const routing r = *(const routing *)context;
    const drainage d = *r.d;
    recent_pass *recent = oro_scratch(node, 1 << RECENT_BITS, sizeof(recent_pass));
    memset(recent, 0, sizeof(recent_pass) << RECENT_BITS);
    /* Steps that wrap round a row join two edge cells, which share the open basin. */
    const int64_t last = (d.height - 1) * d.width - 1, end = strip_start(&d, strip + 1);
    for (int64_t cell = strip_start(&d, strip); cell < end && cell < last; cell++) {
        const uint32_t here = basin_at(&r, cell);
#pragma GCC unroll 4
        for (int32_t k = 0; k < 8; k += 2)
            if (basin_at(&r, cell + d.step[k]) != here)
                offer_pass(node, &r, &r.strips[strip], recent, (uint32_t)cell,
                           (uint32_t)(cell + d.step[k]));
    }
}

/* Gathers the strips' passes, and threads each on the lists of its two basins. */
static void link_passes(oro_node *node, routing *r)
{
    int64_t total = 1;
    for (int64_t strip = 0; strip < strip_count(r->d); strip++)
        total += r->strips[strip].count;
    if (total > INT32_MAX)
        oro_fail(node, "the map has too many pits to drain; smooth it or use fewer samples");
    r->passes = oro_alloc(node, total, sizeof(pass));
    uint32_t index = 1;
    for (int64_t strip = 0; strip < strip_count(r->d); strip++) {
        for (int64_t i = 0; i < r->strips[strip].count; i++, index++) {
            pass *p = &r->passes[index];
            *p = r->strips[strip].items[i];
            for (uint32_t side = 0; side < 2; side++) {
                basin *b = &r->basins[basin_at(r, p->cell[side])];
                p->next[side] = b->first_pass;
                b->first_pass = 2 * index + side;
            }
        }
        oro_release(node, r->strips[strip].items);
        heed_stop(node);
    }
}

/* Sends a basin's water out from `cell` to its neighbor `beyond`. */
static void open_basin(const routing *r, int64_t cell, int64_t beyond)
{
    const drainage *d = r->d;
    uint8_t way = 0;
    while (cell + d->step[way] != beyond)
        way++;
    while (d->direction[cell] != DRAINAGE_STUCK) {
        const uint8_t down = d->direction[cell];
        d->direction[cell] = way;
        way = down ^ 1;
        cell += d->step[down];
    }
    d->direction[cell] = way;
    d->order[0] = (uint32_t)cell;
    cross_flats(r, 1);
}

/* Marks a basin as drained, and queues its passes into those that are not. */
static void reach_basin(oro_node *node, const routing *r, heap *queue, basin *b, float level)
{
    b->is_drained = true;
    b->level = level;
    for (uint32_t link = b->first_pass; link; link = r->passes[link / 2].next[link % 2]) {
        const pass *p = &r->passes[link / 2];
        basin *other = &r->basins[basin_at(r, p->cell[1 - link % 2])];
        if (!other->is_drained && p->height < other->level) {
            other->level = p->height;
            heap_push(node, queue, p->height, link);
        }
    }
}

/* Prim's algorithm: the tree of lowest passes, grown from the outlets. */
static void flood_basins(oro_node *node, const routing *r)
{
    heap queue = {0};
    for (uint32_t b = 0; b < r->basin_count; b++)
        r->basins[b].level = INFINITY;
    reach_basin(node, r, &queue, &r->basins[OPEN_BASIN], -INFINITY);
    for (int64_t turn = 0; queue.count; turn++) {
        heed_stop_at(node, turn);
        const int64_t link = heap_pop(&queue).item;
        const pass *p = &r->passes[link / 2];
        const uint32_t outside = p->cell[link % 2], inside = p->cell[1 - link % 2];
        basin *b = &r->basins[basin_at(r, inside)];
        if (b->is_drained)
            continue;
        const float below = r->basins[basin_at(r, outside)].level;
        open_basin(r, inside, outside);
        reach_basin(node, r, &queue, b, below > p->height ? below : p->height);
    }
    heap_release(node, &queue);
}

static void fill_strip(oro_node *node, void *context, int64_t strip)
{
    (void)node;
    const routing r = *(const routing *)context;
    const int64_t end = strip_start(r.d, strip + 1);
    for (int64_t cell = strip_start(r.d, strip); cell < end; cell++) {
        const float level = r.basins[basin_at(&r, cell)].level;
        r.filled[cell] = level > r.heights[cell] ? level : r.heights[cell];
    }
}

drainage drainage_create(oro_node *node, int64_t width, int64_t height)
{
    return (drainage){
        .width = width,
        .height = height,
        .step = {1, -1, width, -width, width + 1, -width - 1, width - 1, 1 - width, 0, 0},
        .direction = oro_alloc(node, width * height, sizeof(uint8_t)),
        .order = oro_alloc(node, width * height, sizeof(uint32_t)),
        .band_starts = oro_alloc(node, height / DRAINAGE_BAND + 2, sizeof(int64_t)),
    };
}

void drainage_connect(oro_node *node, drainage *d, const float *heights, float *filled)
{
    routing r = {.node = node, .d = d, .heights = heights, .filled = filled};
    r.basin_of = oro_alloc(node, d->width * d->height, sizeof(*r.basin_of));
    r.strips = oro_alloc(node, strip_count(d), sizeof(pass_list));
    drain_open_flats(&r);
    number_pits(&r);
    r.basins = oro_alloc(node, r.basin_count, sizeof(basin));
    oro_parallel(node, strip_count(d), label_strip, &r);
    oro_parallel(node, strip_count(d), find_passes, &r);
    link_passes(node, &r);
    flood_basins(node, &r);
    if (filled)
        oro_parallel(node, strip_count(d), fill_strip, &r);
    oro_release(node, r.passes);
    oro_release(node, r.basins);
    oro_release(node, r.strips);
    oro_release(node, (void *)r.basin_of);
}

drainage drainage_find(oro_node *node, const float *heights, int64_t width, int64_t height,
                       float sea_level, float *filled)
{
    drainage d = drainage_create(node, width, height);
    routing r = {.d = &d, .heights = heights, .sea_level = sea_level};
    oro_parallel(node, strip_count(&d), descend_strip, &r);
    drainage_connect(node, &d, heights, filled);
    drainage_sort(node, &d);
    return d;
}

void drainage_release(oro_node *node, drainage *d)
{
    oro_release(node, d->direction);
    oro_release(node, d->order);
    oro_release(node, d->band_starts);
    *d = (drainage){0};
}
