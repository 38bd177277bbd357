#include "compute/pull.h"

#include "compute/activity.h"
#include "compute/area.h"
#include "compute/program.h"
#include "compute/store.h"
#include "compute/tiles.h"
#include "compute/view.h"
#include "os/os.h"

#include <math.h>

/* A few buffers of this size fit in the second-level cache together. */
enum { BLOCK_WIDTH = 256, BLOCK_HEIGHT = 128, LARGEST_BLOCK = 2048, SIDES_PER_HALO = 4 };
enum { SMALLEST_BLOCK = 16, PLANES_OF_A_NODE = 6 /* in its own scratch memory, at a guess */ };

/* Equal parts of about `ideal` samples, so that 257 does not leave a sliver. */
static int32_t even_part(int32_t length, int32_t ideal, int32_t multiple)
{
    const int64_t parts = oro_clampi(((int64_t)length + ideal * 3 / 4) / ideal, 1, length);
    return (int32_t)(((length + parts - 1) / parts + multiple - 1) / multiple * multiple);
}

static oro_rect ideal_block(step *maker)
{
    oro_rect ideal = {0, 0, BLOCK_WIDTH, BLOCK_HEIGHT};
    if (!makes_blocks(maker) || maker->work == FROM_CACHE)
        return ideal;
    const program *code = program_of(maker);
    const int64_t wide = (int64_t)code->widest_halo * SIDES_PER_HALO;
    ideal.width = (int32_t)oro_clampi(wide, BLOCK_WIDTH, LARGEST_BLOCK);
    ideal.height = (int32_t)oro_clampi(wide, BLOCK_HEIGHT, LARGEST_BLOCK);

    /* The blocks of all threads together get half of the budget. */
    const runtime *shared = maker->run->runtime;
    const double room = (double)shared->memory.limit / 2 / (shared->threads.wanted + 1) /
                        (double)(code->channels + PLANES_OF_A_NODE) / sizeof(float);
    const double rims = 2.0 * code->widest_halo;
    for (int32_t *longer; (ideal.width + rims) * (ideal.height + rims) > room; *longer /= 2) {
        longer = ideal.width > ideal.height ? &ideal.width : &ideal.height;
        if (*longer < 2 * SMALLEST_BLOCK || *longer < code->widest_halo)
            break;
    }
    return ideal;
}

blocking blocks_of(step *maker, oro_rect rect)
{
    const int32_t chosen = maker->run->runtime->block;
    blocking cut = {rect, chosen, chosen, 0, 0};
    if (!chosen) {
        const oro_rect ideal = ideal_block(maker);
        cut.width = even_part(rect.width, ideal.width, 16);
        cut.height = even_part(rect.height, ideal.height, 1);
    }
    cut.columns = ((int64_t)rect.width + cut.width - 1) / cut.width;
    cut.count = cut.columns * (((int64_t)rect.height + cut.height - 1) / cut.height);
    return cut;
}

oro_rect block_at(const blocking *cut, int64_t index)
{
    const int64_t x = index % cut->columns * cut->width, y = index / cut->columns * cut->height;
    return (oro_rect){cut->rect.x + x, cut->rect.y + y,
                      (int32_t)oro_clampi(cut->rect.width - x, 1, cut->width),
                      (int32_t)oro_clampi(cut->rect.height - y, 1, cut->height)};
}

void check_finite(result *raster, oro_view view, oro_rect rect)
{
    int64_t x, y;
    if (!find_non_finite(view, raster->port.channels, rect, &x, &y))
        return;
    const oro_grid *grid = &raster->maker->node.grid;
    fail_step(raster->maker,
              "\"%s\" is NaN or infinite at x = %s, y = %s; look for a division by zero or a huge "
              "attribute",
              raster->maker->type->outputs.items[raster->index]->name,
              number_text(oro_grid_x(grid, rect.x + x)), number_text(oro_grid_y(grid, rect.y + y)));
}

void call_block(const oro_node_type *type, const void *self, const oro_block *block)
{
    if (type->block) {
        type->block(self, block);
        return;
    }
    const step *one = step_of(block->node);
    const float **in = SCRATCH(const float *, one->node.in_count);
    float **out = SCRATCH(float *, one->result_count);
    oro_row row = {sizeof row, block->rect.width, block->node, block->rect.x, block->rect.y, in,
                   out};
    const uint64_t mark = scratch_mark();
    for (int32_t y = 0; y < block->rect.height; y++, row.y++) {
        for (int32_t i = 0; i < one->node.in_count; i++)
            in[i] = block->in[i].data ? oro_view_row(&block->in[i], 0, y) : NULL;
        for (int32_t i = 0; i < one->result_count; i++)
            out[i] = block->out[i].data ? oro_view_row(&block->out[i], 0, y) : NULL;
        type->row(self, &row);
        scratch_rewind(mark);
    }
}

/* The state of a program on one block. Each view's corner is the block's, whatever its halo. */
typedef struct {
    const program *code;
    oro_rect rect;
    oro_view *buffers, *values;
} block_state;

static oro_view buffer_for(const block_state *at, int32_t value)
{
    const int32_t number = at->code->values.items[value].buffer,
                  halo = at->code->buffers.items[number].halo;
    return oro_view_at(at->buffers[number], halo, halo);
}

static void fetch(const block_state *at, const instruction *one)
{
    result *stored = at->code->values.items[one->out[0]].of;
    const oro_rect outer = oro_rect_grown(at->rect, one->halo, one->halo);
    oro_view view;
    if (!store_view(stored, outer, &view)) {
        view = oro_view_at(buffer_for(at, one->out[0]), -one->halo, -one->halo);
        pull(stored, outer, &view);
    }
    at->values[one->out[0]] = oro_view_at(view, one->halo, one->halo);
}

static oro_view *views_of(const block_state *at, const int32_t *values, int32_t count,
                          oro_rect rect)
{
    oro_view *views = SCRATCH(oro_view, count);
    for (int32_t i = 0; i < count; i++)
        views[i] = values[i] == NO_VALUE ? (oro_view){NULL, 0, 0}
                                         : oro_view_at(at->values[values[i]], rect.x - at->rect.x,
                                                       rect.y - at->rect.y);
    return views;
}

static oro_view *moved_views(const oro_view *views, int32_t count, int64_t x, int64_t y)
{
    oro_view *moved = SCRATCH(oro_view, count);
    for (int32_t i = 0; i < count; i++)
        moved[i] = views[i].data ? oro_view_at(views[i], x, y) : views[i];
    return moved;
}

static void compute_piece(step *built, oro_rect piece, void *context)
{
    const oro_block *all = context;
    const int64_t x = piece.x - all->rect.x, y = piece.y - all->rect.y;
    call_block(&built->type->declared, built->self,
               &(oro_block){sizeof *all, &built->node, piece,
                            moved_views(all->in, built->node.in_count, x, y),
                            moved_views(all->out, built->result_count, x, y)});
}

static void compute(const block_state *at, const instruction *one, const oro_view *into)
{
    step *maker = one->computes;
    for (int32_t i = 0; i < maker->result_count; i++)
        if (one->out[i] != NO_VALUE)
            at->values[one->out[i]] = into && into[i].data ? into[i] : buffer_for(at, one->out[i]);

    const uint64_t mark = scratch_mark();
    const oro_rect outer = oro_rect_grown(at->rect, one->halo, one->halo),
                   inner = rect_within(outer, &maker->node.grid);
    oro_block block = {sizeof block, &maker->node, inner,
                       views_of(at, one->in, maker->node.in_count, inner),
                       views_of(at, one->out, maker->result_count, inner)};
    switch_step(maker);
    maker->has_made_block = true;
    visit_pieces(maker, inner, compute_piece, &block);

    for (int32_t i = 0; i < maker->result_count; i++) {
        result *made = &maker->results[i];
        if (one->out[i] == NO_VALUE || !made->port.wanted)
            continue;
        check_finite(made, block.out[i], inner);
        repeat_edges(oro_view_at(at->values[one->out[i]], -one->halo, -one->halo),
                     made->port.channels, outer, inner);
    }
    scratch_rewind(mark);
}

void compute_block(step *maker, oro_rect rect, const oro_view *into)
{
    const program *code = program_of(maker);
    const uint64_t mark = scratch_mark();
    worker *self = this_worker();
    check_stack(maker);
    const bool was_serial = self->stays_serial;
    step *before = self->current;
    self->stays_serial = true;
    const block_state at = {code, rect, SCRATCH(oro_view, code->buffers.count),
                            SCRATCH(oro_view, code->values.count)};
    for (size_t i = 0; i < code->buffers.count; i++)
        at.buffers[i] = scratch_view(
            oro_rect_grown(rect, code->buffers.items[i].halo, code->buffers.items[i].halo),
            code->buffers.items[i].channels);
    for (size_t i = 0; i < code->instructions.count; i++) {
        const instruction *one = &code->instructions.items[i];
        if (one->computes)
            compute(&at, one, i + 1 == code->instructions.count ? into : NULL);
        else
            fetch(&at, one);
    }
    switch_step(before);
    self->stays_serial = was_serial;
    scratch_rewind(mark);
}

typedef struct {
    result *raster;
    blocking cut;
    oro_view view;
    bool *is_done; /* by block, if some may be put off */
    bool may_wait;
} request;

static void pull_block(oro_node *node, void *context, int64_t index)
{
    const request *asked = context;
    if (asked->is_done && asked->is_done[index])
        return;
    const oro_rect rect = block_at(&asked->cut, index);
    step *maker = step_of(node);
    oro_view *into = memset(SCRATCH(oro_view, maker->result_count), 0,
                            (size_t)maker->result_count * sizeof *into);
    into[asked->raster->index] =
        oro_view_at(asked->view, rect.x - asked->cut.rect.x, rect.y - asked->cut.rect.y);
    const tiles_outcome outcome = maker->is_tiled
                                      ? read_tiles(asked->raster, rect, into[asked->raster->index],
                                                   compute_block, asked->may_wait)
                                      : TILES_NO_ROOM;
    if (outcome == TILES_NO_ROOM)
        compute_block(maker, rect, into);
    if (asked->is_done)
        asked->is_done[index] = outcome != TILES_BUSY;
}

/* Threads on neighboring blocks want the same tiles at the same time. So each first does what
 * nobody else is doing, and only then waits. */
static void pull_blocks(result *raster, oro_rect rect, oro_view view)
{
    step *maker = raster->maker;
    request asked = {raster, blocks_of(maker, rect), view, NULL, false};
    const uint64_t mark = scratch_mark();
    if (maker->is_tiled && asked.cut.count > 1) {
        asked.is_done = memset(SCRATCH(bool, asked.cut.count), 0, (size_t)asked.cut.count);
        pool_run(&maker->node, asked.cut.count, pull_block, &asked);
    }
    asked.may_wait = true;
    if (!asked.is_done || memchr(asked.is_done, false, (size_t)asked.cut.count))
        pool_run(&maker->node, asked.cut.count, pull_block, &asked);
    scratch_rewind(mark);
}

void pull(result *raster, oro_rect rect, oro_view *view)
{
    if (!view->data && store_view(raster, rect, view))
        return;
    if (!view->data)
        *view = scratch_view(rect, raster->port.channels);
    const oro_rect inner = rect_within(rect, &raster->maker->node.grid);
    const oro_view part = view_of_part(*view, rect, inner);
    if (!store_read(raster, inner, part))
        pull_blocks(raster, inner, part);
    repeat_edges(*view, raster->port.channels, rect, inner);
}
