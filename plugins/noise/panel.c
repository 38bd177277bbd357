#include "panel.h"

/* The last sample of a wrapped grid is given the position of the first, and so its very bits. */
static void wrap_positions(double *positions, int32_t count, int64_t first, int64_t samples,
                           const oro_node *node)
{
    const int64_t period = samples - 1, step = ((int64_t)1 << node->level) % period;
    const double spacing = node->finest.spacing;
    int64_t index = (first % period + period) * step % period;
    for (int32_t i = 0; i < count; i++) {
        positions[i] = (double)index * spacing;
        index += index + step < period ? step : step - period;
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
    const oro_node *node = p->block->node;
    const oro_grid *grid = &node->grid;
    const oro_rect rect = p->block->rect;
    p->width = (int32_t)oro_clampi(rect.width - p->left, 0, PANEL_WIDTH);
    p->height = (int32_t)oro_clampi(rect.height - p->top, 0, PANEL_HEIGHT);
    p->padded = (p->width + STRIP - 1) / STRIP * STRIP;
    if (series->wrap) {
        wrap_positions(p->x, PANEL_WIDTH, rect.x + p->left, node->finest.width, node);
        wrap_positions(p->y, PANEL_HEIGHT, rect.y + p->top, node->finest.height, node);
    } else {
        world_positions(p->x, PANEL_WIDTH, rect.x + p->left, grid->origin_x, grid->spacing);
        world_positions(p->y, PANEL_HEIGHT, rect.y + p->top, grid->origin_y, grid->spacing);
    }
}

void paint_panels(const void *self, const oro_block *block, panel_painter *paint)
{
    const uint64_t mark = oro_scratch_mark(block->node);
    const octave_series *series = self;
    panel p = {.block = block, .offset = series->offset};
    for (p.top = 0; p.top < block->rect.height; p.top += PANEL_HEIGHT) {
        for (p.left = 0; p.left < block->rect.width; p.left += PANEL_WIDTH) {
            start_panel(&p, series);
            paint(self, &p);
            oro_scratch_rewind(block->node, mark);
        }
    }
}

void fill_strip(const panel *p, float value, strip *values)
{
    for (int32_t y = 0; y < p->height; y++)
        FOR_LANES (i, STRIP)
            values->at[y][i] = value;
}

void store_strip(const panel *p, int32_t x, const strip *sum)
{
    const int32_t height = p->height, count = (int32_t)oro_clampi(p->width - x, 0, STRIP);
    const int64_t stride = p->block->out[0].stride;
    float *corner = panel_row(p, &p->block->out[0], 0) + x;
    for (int32_t y = 0; y < height; y++) {
        /* A copy of a constant length takes no call. */
        if (count == STRIP)
            memcpy(corner + y * stride, sum->at[y], sizeof sum->at[y]);
        else
            memcpy(corner + y * stride, sum->at[y], (size_t)count * sizeof(float));
    }
}

static void find_bands(panel_rows *rows, int32_t height)
{
    int32_t bands = 1;
    rows->start[0] = 0;
    for (int32_t y = 1; y < height; y++) {
        rows->start[bands] = y;
        bands += rows->cell[y] != rows->cell[y - 1];
    }
    rows->start[bands] = height;
    rows->bands = bands;
}

const panel_cells *locate_panel(const panel *p, const lattice *lattices, int32_t count,
                                int32_t lines_back)
{
    panel_cells *found = oro_scratch(p->block->node, count, sizeof *found);
    for (int32_t k = 0; k < count; k++) {
        panel_columns *columns = &found[k].columns;
        panel_rows *rows = &found[k].rows;
        locate_points(lattices[k].x, p->x, p->padded, lines_back, columns->cell, columns->fraction);
        locate_points(lattices[k].y, p->y, p->height, lines_back, rows->cell, rows->fraction);
        find_bands(rows, p->height);
    }
    return found;
}

void paint_octaves(const void *self, const panel *p, const lattice *lattices, int32_t lines_back,
                   octave_painter *add)
{
    const int32_t octaves = ((const octave_series *)self)->octaves;
    const panel_cells *cells = locate_panel(p, lattices, octaves, lines_back);
    for (int32_t x = 0; x < p->width; x += STRIP) {
        strip sum;
        fill_strip(p, p->offset, &sum);
        for (int32_t k = 0; k < octaves; k++)
            add(self, &lattices[k], &cells[k], x, &sum);
        store_strip(p, x, &sum);
    }
}
