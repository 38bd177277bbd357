/* A narrow blur is a separable convolution. A wide one averages the input onto a lattice of knots
 * with a tent, convolves those, and draws a cubic B-spline through them: a one-level form of Burt's
 * pyramid ("Fast filter transforms for image processing", 1981). The lattice is anchored to the
 * world and every sum has a fixed order, so no block's outline reaches the result. */
#include "gaussian.h"

#include "common/cubic.h"
#include "kernel.h"

enum {
    KNOTS_PER_DEVIATION = 3,
    LEAST_STEP = 2, /* closer knots cost more than they save */
    MAX_BUILT_KNOTS = 1 << 18,
    MAX_HALO = 8192,
    TILE = 256 /* samples a side that build reads at once */
};

static int64_t floor_divide(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

/* One channel of a view, from another corner. */
static oro_view part_of(const oro_view *view, int32_t channel, int64_t x, int64_t y)
{
    return (oro_view){oro_view_row(view, channel, y) + x, view->stride, 0};
}

/* ---- Planning ---- */

/* `deviation` is in samples. */
static gaussian_axis plan_axis(oro_node *node, double deviation, bool is_wide, int64_t samples,
                               double origin)
{
    const bool is_bounded = node->grid.margin == 0;
    gaussian_axis axis = {.step = 1};
    if (!is_wide) {
        fit_kernel(node, &axis, deviation * deviation);
        return axis;
    }
    /* Past the edge there is only more edge: keep the knots, and the work, near the map. */
    deviation = oro_min(deviation, is_bounded ? 4 * (double)samples : MAX_HALO);
    const double widest = is_bounded ? oro_max((double)samples / 16, 1) : MAX_HALO;
    const double step = oro_floor(oro_min(deviation / KNOTS_PER_DEVIATION, widest));
    axis.step = (int64_t)step;
    /* The odd fraction keeps origins at whole and half samples away from a tie. */
    const double first = oro_floor(oro_clamp(origin / node->grid.spacing + 0.382, -0x1p62, 0x1p62));
    axis.phase = (int64_t)first - floor_divide((int64_t)first, axis.step) * axis.step;
    const double of_tent = (1 - 1 / (step * step)) / 6, of_spline = 1 / 3.0;
    fit_kernel(node, &axis, deviation * deviation / (step * step) - of_tent - of_spline);
    return axis;
}

/* The knots that the spline needs over a rectangle of samples. */
static oro_rect knots_under(const gaussian *g, oro_rect rect)
{
    const int64_t west = floor_divide(rect.x + g->x.phase, g->x.step) - 1;
    const int64_t north = floor_divide(rect.y + g->y.phase, g->y.step) - 1;
    const int64_t east = floor_divide(rect.x + rect.width - 1 + g->x.phase, g->x.step) + 2;
    const int64_t south = floor_divide(rect.y + rect.height - 1 + g->y.phase, g->y.step) + 2;
    return (oro_rect){west, north, (int32_t)(east - west + 1), (int32_t)(south - north + 1)};
}

gaussian gaussian_prepare(oro_node *node, double radius)
{
    const oro_grid *grid = &node->grid;
    const double deviation = radius / 2 / grid->spacing;
    gaussian g = {.is_wide = deviation >= LEAST_STEP * KNOTS_PER_DEVIATION};
    g.x = plan_axis(node, deviation, g.is_wide, grid->width, grid->origin_x);
    g.y = plan_axis(node, deviation, g.is_wide, grid->height, grid->origin_y);
    g.span = knots_under(&g, oro_grid_rect(grid));
    g.is_built =
        g.is_wide && grid->margin == 0 && (int64_t)g.span.width * g.span.height <= MAX_BUILT_KNOTS;
    if (g.is_built)
        return g;

    const int32_t beyond = g.is_wide ? 3 : 0; /* knots: two for the spline, one for the tent */
    const int64_t across = (g.x.reach + beyond) * g.x.step, down = (g.y.reach + beyond) * g.y.step;
    if (across > MAX_HALO || down > MAX_HALO)
        oro_fail(
            node,
            "a radius of %g m reaches past the limit of %d samples around each block; lower it, or "
            "resample to a coarser grid first",
            radius, MAX_HALO);
    g.halo = (int32_t)(across > down ? across : down);
    return g;
}

/* ---- From samples to knots ---- */

typedef double pair __attribute__((vector_size(2 * sizeof(double))));
enum { NORTH, SOUTH };

/* What the samples between four knots give to each of them. */
typedef struct {
    pair west, east;
} cell;

typedef struct {
    oro_rect span; /* cell (i, j) lies south-east of knot (i, j) */
    cell *items;
} cells;

static oro_rect samples_of(const gaussian *g, oro_rect span)
{
    return (oro_rect){span.x * g->x.step - g->x.phase, span.y * g->y.step - g->y.phase,
                      (int32_t)(span.width * g->x.step), (int32_t)(span.height * g->y.step)};
}

/* The cells that some blurred knots depend on. */
static oro_rect cells_under(const gaussian *g, oro_rect span)
{
    const oro_rect all = oro_rect_grown(span, g->x.reach, g->y.reach);
    return (oro_rect){all.x - 1, all.y - 1, all.width + 1, all.height + 1};
}

/* Shares out a row of cells' column sums between their west and east knots. */
static void share_columns(int64_t step, const double *north, const double *south, int32_t count,
                          int64_t skipped, cell *into)
{
    for (int32_t i = 0; i < count; into++, skipped = 0) {
        pair total = {0}, east = {0};
        double k = (double)skipped;
        for (const int64_t end = oro_clampi(i + step - skipped, 0, count); i < end; i++, k += 1) {
            const pair column = {north[i], south[i]};
            total += column;
            east += column * k;
        }
        into->west += total * (double)step - east;
        into->east += east;
    }
}

/* Adds a rectangle of samples to the cells that it touches. */
static void gather(const gaussian *g, oro_node *node, oro_view in, oro_rect rect, const cells *into)
{
    const oro_rect all = samples_of(g, into->span);
    const int32_t count = rect.width;
    const int64_t x = rect.x - all.x, step = g->y.step;
    double *restrict north = oro_scratch(node, count, sizeof *north);
    double *restrict south = oro_scratch(node, count, sizeof *south);
    for (int32_t y = 0; y < rect.height;) {
        const int64_t top = rect.y + y - all.y;
        memset(north, 0, (size_t)count * sizeof *north);
        memset(south, 0, (size_t)count * sizeof *south);
        for (int64_t k = top % step; k < step && y < rect.height; k++, y++) {
            const float *row = oro_view_row(&in, 0, y);
            for (int32_t i = 0; i < count; i++) {
                north[i] += (double)row[i] * (double)(step - k);
                south[i] += (double)row[i] * (double)k;
            }
        }
        cell *first = into->items + top / step * into->span.width + x / g->x.step;
        share_columns(g->x.step, north, south, count, x % g->x.step, first);
    }
}

/* The outermost cells stand for all beyond them. */
static void sum_cells(const cells *from, oro_rect span, double scale, float *restrict knots)
{
    const int64_t width = from->span.width, last_row = from->span.height - 1;
    for (int64_t y = span.y - from->span.y, end = y + span.height; y < end; y++) {
        const cell *above = from->items + oro_clampi(y - 1, 0, last_row) * width;
        const cell *below = from->items + oro_clampi(y, 0, last_row) * width;
        int64_t x = span.x - from->span.x, left = oro_clampi(x - 1, 0, width - 1);
        for (int32_t i = 0; i < span.width; i++, x++) {
            const int64_t right = oro_clampi(x, 0, width - 1);
            *knots++ = (float)(((below[right].west[NORTH] + below[left].east[NORTH]) +
                                (above[right].west[SOUTH] + above[left].east[SOUTH])) *
                               scale);
            left = right;
        }
    }
}

/* Fills `out` with the blurred knots of `span`. */
static void blur_knots(const gaussian *g, oro_node *node, const cells *from, oro_rect span,
                       oro_view out)
{
    const oro_rect all = oro_rect_grown(span, g->x.reach, g->y.reach);
    const double area = (double)g->x.step * (double)g->y.step;
    const oro_view knots = oro_scratch_view(node, 1, all);
    sum_cells(from, all, 1 / (area * area), knots.data);
    convolve(g, node, oro_view_at(knots, g->x.reach, g->y.reach), span, out);
}

/* ---- From knots to samples ---- */

/* Between `knot` and the next. Again differences keep flat ground flat. */
ORO_INLINE float spline_value(quad weights, const float *knot, int64_t pitch)
{
    return *knot + (weights[0] * (knot[-pitch] - *knot) + weights[2] * (knot[pitch] - *knot) +
                    weights[3] * (knot[2 * pitch] - *knot));
}

/* `knots` starts at the corner of knots_under(rect). */
static void enlarge(const gaussian *g, oro_node *node, oro_view knots, oro_rect rect, oro_view out)
{
    const oro_rect span = knots_under(g, rect), covered = samples_of(g, span);
    const int32_t count = rect.width;
    quad *weights = oro_scratch(node, count, sizeof *weights);
    int32_t *columns = oro_scratch(node, count, sizeof *columns);
    for (int32_t i = 0; i < count; i++) {
        const int64_t x = rect.x + i - covered.x;
        columns[i] = (int32_t)(x / g->x.step);
        weights[i] = b_spline_weights((float)(x % g->x.step) / (float)g->x.step);
    }
    const oro_view lines = oro_scratch_view(node, 1, (oro_rect){0, 0, count, span.height});
    for (int32_t j = 0; j < span.height; j++) {
        float *restrict line = oro_view_row(&lines, 0, j);
        for (int32_t i = 0; i < count; i++)
            line[i] = spline_value(weights[i], oro_view_row(&knots, 0, j) + columns[i], 1);
    }
    for (int32_t j = 0; j < rect.height; j++) {
        const int64_t y = rect.y + j - covered.y;
        const quad weight = b_spline_weights((float)(y % g->y.step) / (float)g->y.step);
        const float *line = oro_view_row(&lines, 0, y / g->y.step);
        float *restrict row = oro_view_row(&out, 0, j);
        for (int32_t i = 0; i < count; i++)
            row[i] = spline_value(weight, line + i, count);
    }
}

/* ---- The two ways to a wide blur ---- */

typedef struct {
    const gaussian *g;
    cells *channels;
    oro_rect samples;
    int32_t band; /* rows that a task reads: whole cells, so that no two tasks share one */
} survey;

static void survey_band(oro_node *node, void *context, int64_t index)
{
    const survey *s = context;
    const int64_t east = s->samples.x + s->samples.width;
    const int64_t south = s->samples.y + oro_clampi((index + 1) * s->band, 0, s->samples.height);
    for (int64_t y = s->samples.y + index * s->band; y < south; y += TILE)
        for (int64_t x = s->samples.x; x < east; x += 2 * TILE) {
            const uint64_t mark = oro_scratch_mark(node);
            const oro_rect tile = {x, y, (int32_t)oro_clampi(east - x, 1, 2 * TILE),
                                   (int32_t)oro_clampi(south - y, 1, TILE)};
            oro_view in = oro_read(node, 0, tile);
            for (int32_t channel = 0; channel < node->in[0]->channels;
                 channel++, in.data += in.plane)
                gather(s->g, node, in, tile, &s->channels[channel]);
            oro_scratch_rewind(node, mark);
        }
}

/* Where the radius is a good part of the map, halos would cover it many times over; but then the
 * knots are few, and one pass over the input finds them all. */
void gaussian_build(gaussian *g, oro_node *node)
{
    if (!g->is_built)
        return;
    const int32_t channels = node->in[0]->channels;
    const oro_rect span = {g->span.x, g->span.y, g->span.width - 1, g->span.height - 1};
    survey s = {g, oro_scratch(node, channels, sizeof(cells)), samples_of(g, span),
                (int32_t)(g->y.step * (1 + 64 / g->y.step))};
    for (int32_t channel = 0; channel < channels; channel++)
        s.channels[channel] =
            (cells){span, oro_alloc(node, span.width * span.height, sizeof(cell))};
    oro_parallel(node, (s.samples.height + s.band - 1) / s.band, survey_band, &s);

    const int64_t plane = g->span.width * g->span.height;
    g->knots = (oro_view){oro_alloc(node, plane * channels, sizeof(float)), g->span.width, plane};
    for (int32_t channel = 0; channel < channels; channel++) {
        const uint64_t mark = oro_scratch_mark(node);
        blur_knots(g, node, &s.channels[channel], g->span, part_of(&g->knots, channel, 0, 0));
        oro_release(node, s.channels[channel].items);
        oro_scratch_rewind(node, mark);
    }
}

void gaussian_describe(const gaussian *g, oro_node *node, const oro_rect *rect, oro_key *key)
{
    oro_key_add_attributes(node, key);
    if (!g->is_built)
        return;
    const oro_rect reached = samples_of(g, cells_under(g, knots_under(g, *rect)));
    const int64_t west = oro_clampi(reached.x, 0, rect->x),
                  north = oro_clampi(reached.y, 0, rect->y);
    const oro_rect on_map = {
        west, north, (int32_t)(oro_clampi(reached.x + reached.width, 1, node->grid.width) - west),
        (int32_t)(oro_clampi(reached.y + reached.height, 1, node->grid.height) - north)};
    oro_key_add_input(node, key, 0, node->level, &on_map);
}

static oro_view knots_from_halo(const gaussian *g, const oro_block *block, int32_t channel)
{
    oro_node *node = block->node;
    const oro_rect span = knots_under(g, block->rect);
    cells gathered = {.span = cells_under(g, span)};
    const int64_t count = (int64_t)gathered.span.width * gathered.span.height;
    gathered.items =
        memset(oro_scratch(node, count, sizeof(cell)), 0, (size_t)count * sizeof(cell));
    const oro_rect rect = samples_of(g, gathered.span);
    gather(g, node, part_of(block->in, channel, rect.x - block->rect.x, rect.y - block->rect.y),
           rect, &gathered);
    const oro_view knots = oro_scratch_view(node, 1, span);
    blur_knots(g, node, &gathered, span, knots);
    return knots;
}

void gaussian_block(const gaussian *g, const oro_block *block, int32_t channel, const oro_view *out)
{
    oro_node *node = block->node;
    const uint64_t mark = oro_scratch_mark(node);
    const oro_rect rect = block->rect, span = knots_under(g, rect);
    const oro_view into = part_of(out, channel, 0, 0);
    if (g->is_built)
        enlarge(g, node, part_of(&g->knots, channel, span.x - g->span.x, span.y - g->span.y), rect,
                into);
    else if (g->is_wide)
        enlarge(g, node, knots_from_halo(g, block, channel), rect, into);
    else
        convolve(g, node, part_of(block->in, channel, 0, 0), rect, into);
    oro_scratch_rewind(node, mark);
}
