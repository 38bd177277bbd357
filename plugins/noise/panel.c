#include "panel.h"

static int32_t at_most(int32_t value, int32_t limit)
{
    return value < limit ? value : limit;
}

/* The last sample of a wrapped grid is given the position of the first, and so its very bits. */
static void wrap_positions(double *positions, int32_t count, int64_t first, int64_t samples,
                           double spacing)
{
    const int64_t period = samples - 1;
    int64_t index = (first % period + period) % period;
    for (int32_t i = 0; i < count; i++) {
        positions[i] = (double)index * spacing;
        index = index + 1 == period ? 0 : index + 1;
    }
}

/* The same as oro_grid_x, in a form that vectorizes without 64-bit conversions. */
static void world_positions(double *positions, int32_t count, int64_t first, double origin,
                            double spacing)
{
    for (int32_t i = 0; i < count; i++)
        positions[i] = origin + ((double)first + i) * spacing;
}

static void start_panel(panel *p, const octave_series *series)
{
    const oro_grid *grid = &p->block->node->grid;
    const oro_rect rect = p->block->rect;
    p->width = at_most(rect.width - p->left, PANEL_WIDTH);
    p->height = at_most(rect.height - p->top, PANEL_HEIGHT);
    p->padded = (p->width + STRIP - 1) / STRIP * STRIP;
    if (series->wrap) {
        wrap_positions(p->x, PANEL_WIDTH, rect.x + p->left, grid->width, grid->spacing);
        wrap_positions(p->y, PANEL_HEIGHT, rect.y + p->top, grid->height, grid->spacing);
    } else {
        world_positions(p->x, PANEL_WIDTH, rect.x + p->left, grid->origin_x, grid->spacing);
        world_positions(p->y, PANEL_HEIGHT, rect.y + p->top, grid->origin_y, grid->spacing);
    }
    const float offset = series->offset;
    for (int32_t y = 0; y < p->height; y++)
        for (int32_t x = 0; x < PANEL_WIDTH; x++)
            p->sum[y][x] = offset;
}

void paint_panels(const void *self, const oro_block *block, panel_painter *paint)
{
    panel *p = oro_scratch(block->node, 1, sizeof *p);
    const uint64_t mark = oro_scratch_mark(block->node);
    p->block = block;
    for (p->top = 0; p->top < block->rect.height; p->top += PANEL_HEIGHT) {
        for (p->left = 0; p->left < block->rect.width; p->left += PANEL_WIDTH) {
            start_panel(p, self);
            paint(self, p);
            for (int32_t y = 0; y < p->height; y++)
                memcpy(oro_view_row(&block->out[0], 0, p->top + y) + p->left, p->sum[y],
                       (size_t)p->width * sizeof(float));
            oro_scratch_rewind(block->node, mark);
        }
    }
}

static void locate(lattice_axis axis, const double *positions, int32_t count, int32_t lines_back,
                   panel_axis *restrict found)
{
    for (int32_t i = 0; i < count; i++) {
        const noise_place place = lattice_place(&axis, positions[i], lines_back);
        found->cell[i] = place.cell;
        found->fraction[i] = place.fraction;
    }
    memset(found->fraction + count, 0, LANES * sizeof(float));

    /* Marking in one loop and searching in another lets both work on many samples at once. */
    uint8_t begins[PANEL_WIDTH + 1];
    for (int32_t i = 1; i < count; i++)
        begins[i] = found->cell[i] != found->cell[i - 1];
    begins[count] = 1;
    found->runs = 0;
    found->start[0] = 0;
    for (int32_t at = 0; at < count; found->start[++found->runs] = at)
        at = (int32_t)((uint8_t *)memchr(begins + at + 1, 1, (size_t)(count - at)) - begins);
}

void locate_columns(const panel *p, const lattice *octave, int32_t lines_back, panel_axis *columns)
{
    locate(octave->x, p->x, p->padded, lines_back, columns);
}

void locate_rows(const panel *p, const lattice *octave, int32_t lines_back, panel_axis *rows)
{
    locate(octave->y, p->y, p->height, lines_back, rows);
}
