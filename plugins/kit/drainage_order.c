/* Puts cells in the order in which water passes them, by Kahn's algorithm.
 *
 * Most cells have all their water from their own band of rows, and pass it on within that band. So
 * the bands are sorted, and later swept, side by side. Only the trunks that cross them are not. */
#include <orograph/kit/drainage.h>

#include <orograph/kit/stop.h>

#include <string.h>

enum { SORTED = UINT8_MAX };

typedef struct {
    const drainage *d;
    uint8_t *donors; /* by cell: the neighbors that drain to it and are not in order yet */
} sorting;

/* Cells `first` up to `end`: whole rows. */
typedef struct {
    int64_t first, end;
} band;

static int64_t band_count(const drainage *d)
{
    return (d->height + DRAINAGE_BAND - 1) / DRAINAGE_BAND;
}

static band band_at(const drainage *d, int64_t index)
{
    return (band){index * DRAINAGE_BAND * d->width,
                  oro_clampi((index + 1) * DRAINAGE_BAND, 0, d->height) * d->width};
}

static void count_donors(drainage d, band rows, uint8_t *restrict donors)
{
    const int64_t cells = d.width * d.height;
    /* A neighbor that wraps round a row is an edge cell, which drains to none. */
    for (uint8_t k = 0; k < 8; k++) {
        const int64_t step = d.step[k];
        const int64_t from = rows.first > step ? rows.first : step;
        const int64_t to = rows.end < cells + step ? rows.end : cells + step;
        for (int64_t cell = from; cell < to; cell++)
            donors[cell] = (uint8_t)(donors[cell] + (d.direction[cell - step] == k));
    }
}

/* Adds `change` to the donors of a row's cells that drain out of their band. */
static void hold_leavers(const sorting *s, band rows, int64_t row, int32_t change)
{
    for (int64_t cell = row; cell < row + s->d->width; cell++) {
        const int64_t next = drainage_receiver(s->d, (uint32_t)cell);
        if (next < rows.first || next >= rows.end)
            s->donors[cell] = (uint8_t)(s->donors[cell] + change);
    }
}

/* Appends the ready cells of a row, and all that become ready through them, and returns the new
 * end. A row at a time stays in cache. Each cell is written at the queue's tail whether or not it
 * is ready, which spares a branch that cannot be predicted. */
static uint32_t *sort_from_row(const sorting *s, int64_t row, uint32_t *queue, uint32_t *sorted)
{
    const drainage d = *s->d;
    uint8_t *donors = s->donors;
    int64_t count = 0;
    for (int64_t cell = row; cell < row + d.width; cell++) {
        queue[count] = (uint32_t)cell;
        count += donors[cell] == 0;
    }
    while (count) {
        const int64_t ready = count;
        count = 0;
        for (int64_t i = 0; i < ready; i++) {
            const uint32_t cell = queue[i], next = drainage_receiver(&d, cell);
            *sorted++ = cell;
            donors[cell] = SORTED;
            queue[count] = next;
            count += --donors[next] == 0;
        }
    }
    return sorted;
}

static void sort_band(oro_node *node, void *context, int64_t index)
{
    const sorting *s = context;
    const drainage *d = s->d;
    const band rows = band_at(d, index);
    count_donors(*d, rows, s->donors);
    hold_leavers(s, rows, rows.first, 1);
    hold_leavers(s, rows, rows.end - d->width, 1);

    uint32_t *queue = oro_scratch(node, d->width + 1, sizeof *queue);
    uint32_t *sorted = oro_scratch(node, rows.end - rows.first, sizeof *sorted), *end = sorted;
    for (int64_t row = rows.first; row < rows.end; row += d->width)
        end = sort_from_row(s, row, queue, end);

    oro_take_turn(node);
    memcpy(d->order + d->band_starts[index], sorted, (size_t)(end - sorted) * sizeof *sorted);
    d->band_starts[index + 1] = d->band_starts[index] + (end - sorted);
}

void drainage_sort(oro_node *node, drainage *d)
{
    sorting s = {d, oro_alloc(node, d->width * d->height, sizeof(uint8_t))};
    oro_parallel(node, band_count(d), sort_band, &s);

    uint32_t *queue = oro_alloc(node, d->width + 1, sizeof *queue);
    uint32_t *end = d->order + d->band_starts[band_count(d)];
    for (int64_t index = 0; index < band_count(d); index++) {
        const band rows = band_at(d, index);
        heed_stop(node);
        const int64_t rims[] = {rows.first, rows.end - d->width};
        for (size_t i = 0; i < ORO_COUNT(rims); i++) {
            hold_leavers(&s, rows, rims[i], -1);
            end = sort_from_row(&s, rims[i], queue, end);
        }
    }
    oro_release(node, queue);
    oro_release(node, s.donors);
}

typedef struct {
    const drainage *d;
    drainage_sweeper *sweep;
    void *context;
} sweeping;

static void sweep_band(oro_node *node, void *context, int64_t index)
{
    (void)node;
    const sweeping *s = context;
    s->sweep(s->context, *s->d, s->d->band_starts[index], s->d->band_starts[index + 1]);
}

void drainage_downstream(oro_node *node, const drainage *d, drainage_sweeper *sweep, void *context)
{
    oro_parallel(node, band_count(d), sweep_band, &(sweeping){d, sweep, context});
    const int64_t cells = d->width * d->height;
    for (int64_t first = d->band_starts[band_count(d)]; first < cells; first += STOP_PERIOD) {
        heed_stop(node);
        sweep(context, *d, first, oro_clampi(first + STOP_PERIOD, first, cells));
    }
}

void drainage_upstream(oro_node *node, const drainage *d, drainage_sweeper *sweep, void *context)
{
    const int64_t trunks = d->band_starts[band_count(d)];
    for (int64_t end = d->width * d->height; end > trunks; end -= STOP_PERIOD) {
        heed_stop(node);
        sweep(context, *d, oro_clampi(end - STOP_PERIOD, trunks, end), end);
    }
    oro_parallel(node, band_count(d), sweep_band, &(sweeping){d, sweep, context});
}

static void count_drained(void *context, drainage d, int64_t first, int64_t end)
{
    uint32_t *drained = context;
    for (int64_t i = first; i < end; i++) {
        const uint32_t cell = d.order[i], total = ++drained[cell];
        drained[drainage_receiver(&d, cell)] += drainage_is_outlet(&d, cell) ? 0 : total;
    }
}

uint32_t *drainage_accumulate(oro_node *node, const drainage *d)
{
    uint32_t *drained = oro_alloc(node, d->width * d->height, sizeof(uint32_t));
    drainage_downstream(node, d, count_drained, drained);
    return drained;
}
