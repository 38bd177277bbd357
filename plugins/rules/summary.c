#include "summary.h"

#include <stdbool.h>

/* The pieces are the same however the work is shared out, so sums keep their bits. */
enum { PIECE_COLUMNS = 256, PIECE_ROWS = 128, PIECES_PER_TASK = 8 };

/* Takes each run of chosen samples in a row. */
typedef void run_visitor(void *own, const float *values, int32_t count, int64_t x, int64_t y);

static int64_t parts_of(int64_t length, int64_t part)
{
    return (length + part - 1) / part;
}

static int64_t piece_count(const oro_grid *grid)
{
    return parts_of(grid->width, PIECE_COLUMNS) * parts_of(grid->height, PIECE_ROWS);
}

static int64_t task_count(const oro_grid *grid)
{
    return parts_of(piece_count(grid), PIECES_PER_TASK);
}

static void visit_piece(oro_node *node, map_ports ports, oro_rect rect, run_visitor *visit,
                        void *own)
{
    const uint64_t mark = oro_scratch_mark(node);
    const oro_view values = oro_read(node, ports.values, rect);
    const oro_view where =
        node->in[ports.where]->type ? oro_read(node, ports.where, rect) : (oro_view){0};
    for (int32_t y = 0; y < rect.height; y++) {
        const float *chosen = where.data ? oro_view_row(&where, 0, y) : NULL;
        for (int32_t x = 0, end; x < rect.width; x = end + 1) {
            for (end = chosen ? x : rect.width; end < rect.width && chosen[end] >= 0.5f;)
                end++;
            visit(own, oro_view_row(&values, 0, y) + x, end - x, rect.x + x, rect.y + y);
        }
    }
    oro_scratch_rewind(node, mark);
}

static void visit_task(oro_node *node, map_ports ports, int64_t task, run_visitor *visit, void *own)
{
    const oro_grid *grid = &node->grid;
    const int64_t columns = parts_of(grid->width, PIECE_COLUMNS);
    for (int64_t i = task * PIECES_PER_TASK;
         i < (task + 1) * PIECES_PER_TASK && i < piece_count(grid); i++) {
        const int64_t x = i % columns * PIECE_COLUMNS, y = i / columns * PIECE_ROWS;
        visit_piece(node, ports,
                    (oro_rect){x, y, (int32_t)oro_clampi(grid->width - x, 1, PIECE_COLUMNS),
                               (int32_t)oro_clampi(grid->height - y, 1, PIECE_ROWS)},
                    visit, own);
    }
}

typedef struct {
    map_ports ports;
    summary all; /* with columns and rows for places, until the end */
} summing;

static void add_run(void *own, const float *values, int32_t count, int64_t x, int64_t y)
{
    summary part = *(summary *)own;
    for (int32_t i = 0; i < count; i++)
        if (values[i] < part.lowest.z || values[i] > part.highest.z) {
            summary_add(&part, (oro_point){(double)(x + i), (double)y, values[i]});
        } else {
            part.sum += values[i];
            part.count++;
        }
    *(summary *)own = part;
}

static void sum_task(oro_node *node, void *context, int64_t task)
{
    summing *work = context;
    summary part = empty_summary(), *all = &work->all;
    visit_task(node, work->ports, task, add_run, &part);
    oro_take_turn(node);
    all->lowest = part.lowest.z < all->lowest.z ? part.lowest : all->lowest;
    all->highest = part.highest.z > all->highest.z ? part.highest : all->highest;
    all->sum += part.sum;
    all->count += part.count;
}

static oro_point in_meters(const oro_grid *grid, oro_point sample)
{
    return (oro_point){oro_grid_x(grid, (int64_t)sample.x), oro_grid_y(grid, (int64_t)sample.y),
                       sample.z};
}

summary summarize_map(oro_node *node, map_ports ports)
{
    summing work = {ports, empty_summary()};
    oro_parallel(node, task_count(&node->grid), sum_task, &work);
    work.all.lowest = in_meters(&node->grid, work.all.lowest);
    work.all.highest = in_meters(&node->grid, work.all.highest);
    return work.all;
}

/* Radix selection: one pass counts the upper halves of the floats' bits, and another the lower
 * halves of those that can still have one of the two ranks. */
enum { HALF_BITS = 16, BINS = 1 << HALF_BITS, RANKS = 2 };
static const uint32_t SIGN = (uint32_t)1 << 31;

typedef struct {
    map_ports ports;
    bool counts_lower;
    uint32_t upper[RANKS];
    int64_t *totals; /* BINS for each rank */
} selection;

typedef struct {
    const selection *search;
    uint32_t *bins;
} tally;

/* Orders as the floats do. */
static uint32_t key_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & SIGN ? ~bits : bits | SIGN;
}

static float value_of(uint32_t key)
{
    const uint32_t bits = key & SIGN ? key & ~SIGN : ~key;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void count_run(void *own, const float *values, int32_t count, int64_t x, int64_t y)
{
    (void)x, (void)y;
    const tally *counted = own;
    const selection search = *counted->search;
    for (int32_t i = 0; i < count; i++) {
        const uint32_t key = key_of(values[i]), upper = key >> HALF_BITS;
        if (!search.counts_lower)
            counted->bins[upper]++;
        for (uint32_t rank = 0; search.counts_lower && rank < RANKS; rank++)
            if (upper == search.upper[rank])
                counted->bins[rank * BINS + key % BINS]++;
    }
}

static void count_task(oro_node *node, void *context, int64_t task)
{
    const selection *search = context;
    const int32_t used = search->counts_lower ? RANKS * BINS : BINS;
    tally counted = {search, oro_scratch(node, used, sizeof(uint32_t))};
    memset(counted.bins, 0, (size_t)used * sizeof(uint32_t));
    visit_task(node, search->ports, task, count_run, &counted);
    oro_take_turn(node);
    for (int32_t i = 0; i < used; i++)
        search->totals[i] += counted.bins[i];
}

/* Leaves the rank within that bin. */
static uint32_t bin_of(const int64_t *totals, int64_t *rank)
{
    uint32_t bin = 0;
    for (; bin < BINS - 1 && *rank >= totals[bin]; bin++)
        *rank -= totals[bin];
    return bin;
}

double map_quantile(oro_node *node, map_ports ports, int64_t count, double share)
{
    const double position = share * (double)(count - 1);
    int64_t ranks[RANKS] = {(int64_t)position, oro_clampi((int64_t)position + 1, 0, count - 1)};
    selection search = {.ports = ports, .totals = oro_alloc(node, RANKS * BINS, sizeof(int64_t))};
    oro_parallel(node, task_count(&node->grid), count_task, &search);
    for (int32_t i = 0; i < RANKS; i++)
        search.upper[i] = bin_of(search.totals, &ranks[i]);

    search.counts_lower = true;
    memset(search.totals, 0, BINS * sizeof(int64_t));
    oro_parallel(node, task_count(&node->grid), count_task, &search);
    double values[RANKS];
    for (int32_t i = 0; i < RANKS; i++)
        values[i] =
            value_of(search.upper[i] << HALF_BITS | bin_of(search.totals + i * BINS, &ranks[i]));
    oro_release(node, search.totals);
    return values[0] + (values[1] - values[0]) * (position - floor(position));
}
