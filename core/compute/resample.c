/* The step that brings a raster onto another grid, by world position: Catmull-Rom when enlarging,
 * an area average when reducing, and a copy where the lattices coincide. */
#include <orograph/kit/spline.h>

#include "compute/kernel.h"
#include "compute/scratch.h"
#include "compute/step.h"
#include "compute/view.h"

#include <math.h>

enum { SOURCE_COLUMNS = 1024, SOURCE_ROWS = 256, BAND_SAMPLES = 1 << 20 };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_RASTER, .access = ORO_ANYWHERE, .doc = "The raster on its own grid."),
    ORO_OUTPUT("out", ORO_RASTER, .doc = "The same on this one."),
};

/* Sample i is pivot + the sum of weights[i][k] * (source[first[i] + k] - pivot), where the pivot is
 * one of those sources. Flat ground thus stays exactly flat. */
typedef struct {
    int32_t count, taps, pivot;
    int64_t start; /* the first source sample of any */
    int32_t span;
    int32_t *first; /* counted from start */
    float *weights;
    float *fractions; /* in place of weights for a monotone cubic, or NULL */
} filter;

/* One axis of the two grids. */
typedef struct {
    double origin, spacing, source_origin, source_spacing;
    double lowest, highest; /* source samples that exist */
    bool is_nearest, is_monotone;
} axis;

static bool reduces(const axis *along)
{
    return !along->is_nearest && along->spacing > along->source_spacing * (1 + 1e-9);
}

/* Rounded, so that lattices that were meant to coincide do. */
static double source_position(const axis *along, int64_t index)
{
    const double position =
        (along->origin + (double)index * along->spacing - along->source_origin) /
        along->source_spacing;
    return round(position * 0x1p20) / 0x1p20;
}

static double limited(const axis *along, double position)
{
    return fmin(fmax(position, along->lowest), along->highest);
}

static int64_t cubic_taps(const axis *along, double position, float *weights)
{
    position = limited(along, position);
    const double cell = floor(position), t = position - cell;
    weights[0] = (float)(((2 - t) * t - 1) * t / 2);
    weights[1] = 0;
    weights[2] = (float)(((4 - 3 * t) * t + 1) * t / 2);
    weights[3] = (float)((t - 1) * t * t / 2);
    return (int64_t)cell - 1;
}

/* Each source sample covers a cell around itself, and those at the edges all that lies beyond. */
static int64_t area_taps(const axis *along, double position, int32_t taps, float *weights)
{
    const double width = along->spacing / along->source_spacing;
    const double from = position - width / 2, to = position + width / 2;
    const double first = limited(along, floor(from + 0.5));
    for (int32_t k = 0; k < taps; k++) {
        const double sample = first + k;
        const double end = sample == along->highest ? to : fmin(to, sample + 0.5);
        weights[k] =
            sample > along->highest ? 0 : (float)(fmax(0, end - fmax(from, sample - 0.5)) / width);
    }
    return (int64_t)first;
}

static filter make_filter(const axis *along, int64_t from, int32_t count)
{
    const double ratio = along->spacing / along->source_spacing;
    bool coincides = !reduces(along);
    for (int32_t i = 0; i < count && coincides && !along->is_nearest; i++) {
        const double position = source_position(along, from + i);
        coincides = position == floor(position);
    }
    filter made = {.count = count, .taps = coincides ? 1 : 4, .pivot = !coincides};
    if (reduces(along)) {
        made.taps = (int32_t)fmin(fmin(ceil(ratio), along->highest - along->lowest), 0x1p28) + 1;
        made.pivot = 0;
    }
    made.first = SCRATCH(int32_t, count);
    made.weights = SCRATCH(float, (int64_t)count *made.taps);
    if (along->is_monotone && !coincides && !reduces(along))
        made.fractions = SCRATCH(float, count);
    for (int32_t i = 0; i < count; i++) {
        const double position = source_position(along, from + i);
        float *weights = made.weights + (int64_t)i * made.taps;
        const int64_t first = coincides        ? (int64_t)limited(along, floor(position + 0.5))
                              : reduces(along) ? area_taps(along, position, made.taps, weights)
                                               : cubic_taps(along, position, weights);
        if (made.fractions)
            made.fractions[i] = (float)(limited(along, position) - (double)(first + 1));
        if (i == 0)
            made.start = first;
        made.first[i] = (int32_t)(first - made.start);
        made.span = made.first[i] + made.taps;
    }
    return made;
}

static void monotone_row(const filter *across, const float *source, float *restrict out)
{
    for (int32_t i = 0; i < across->count; i++) {
        const float *taps = source + across->first[i];
        out[i] = monotone_cubic(taps[0], taps[1], taps[2], taps[3], across->fractions[i]);
    }
}

KERNEL blend_monotone(float *restrict out, const float *rows, int64_t stride, float fraction,
                      int32_t count)
{
    const float *a = rows, *b = a + stride, *c = b + stride, *d = c + stride;
    for (int32_t i = 0; i < count; i++)
        out[i] = monotone_cubic(a[i], b[i], c[i], d[i], fraction);
}
FOR_EACH_ISA(blend_monotone,
             (float *restrict out, const float *rows, int64_t stride, float fraction,
              int32_t count),
             (out, rows, stride, fraction, count));

static void filter_row(const filter *across, const float *source, float *restrict out)
{
    for (int32_t i = 0; i < across->count; i++) {
        const float *taps = source + across->first[i],
                    *weights = across->weights + (int64_t)i * across->taps;
        const float pivot = taps[across->pivot];
        float sum = 0;
        for (int32_t k = 0; k < across->taps; k++)
            if (k != across->pivot)
                sum += weights[k] * (taps[k] - pivot);
        out[i] = pivot + sum; /* turns -0 into 0 with any number of taps */
    }
}

KERNEL blend_rows(float *restrict out, const float *rows, int64_t stride, const float *weights,
                  int32_t count)
{
    const float *a = rows, *b = a + stride, *c = b + stride, *d = c + stride;
    const float wa = weights[0], wc = weights[2], wd = weights[3];
    for (int32_t i = 0; i < count; i++)
        out[i] = b[i] + (((0 + wa * (a[i] - b[i])) + wc * (c[i] - b[i])) + wd * (d[i] - b[i]));
}
FOR_EACH_ISA(blend_rows,
             (float *restrict out, const float *rows, int64_t stride, const float *weights,
              int32_t count),
             (out, rows, stride, weights, count));

KERNEL add_row(float *restrict sum, const float *row, const float *pivot, float weight,
               int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        sum[i] += weight * (row[i] - pivot[i]);
}
FOR_EACH_ISA(add_row,
             (float *restrict sum, const float *row, const float *pivot, float weight,
              int32_t count),
             (sum, row, pivot, weight, count));

/* Across first, since there are few source rows. */
static void enlarge(oro_node *node, const filter *across, const filter *down, oro_view out)
{
    const oro_view source =
        oro_read(node, 0, (oro_rect){across->start, down->start, across->span, down->span});
    const oro_view rows = scratch_view((oro_rect){0, 0, across->count, down->span}, 1);
    for (int32_t c = 0; c < node->out[0]->channels; c++) {
        for (int32_t y = 0; y < down->span; y++)
            (across->fractions ? monotone_row : filter_row)(across, oro_view_row(&source, c, y),
                                                            oro_view_row(&rows, 0, y));
        for (int32_t y = 0; y < down->count; y++) {
            const float *first = oro_view_row(&rows, 0, down->first[y]);
            if (down->taps == 1)
                memcpy(oro_view_row(&out, c, y), first, (size_t)across->count * sizeof(float));
            else if (down->fractions)
                blend_monotone_for[current_isa()](oro_view_row(&out, c, y), first, rows.stride,
                                                  down->fractions[y], across->count);
            else
                blend_rows_for[current_isa()](oro_view_row(&out, c, y), first, rows.stride,
                                              down->weights + 4 * y, across->count);
        }
    }
}

/* Adds source rows `top` and on to the sums of the rows that they fall in. */
static void add_band(const filter *down, oro_view source, int32_t top, oro_rect band, oro_view sums,
                     oro_view pivots)
{
    for (int32_t y = 0; y < down->count; y++) {
        const int32_t first = down->first[y] - top;
        float *sum = oro_view_row(&sums, 0, y), *pivot = oro_view_row(&pivots, 0, y);
        for (int32_t k = first < 0 ? -first : 0; k < down->taps && first + k < band.height; k++) {
            const float *row = oro_view_row(&source, 0, first + k);
            if (k > 0) {
                add_row_for[current_isa()](sum, row, pivot,
                                           down->weights[(int64_t)y * down->taps + k], band.width);
            } else {
                memcpy(pivot, row, (size_t)band.width * sizeof(float));
                memset(sum, 0, (size_t)band.width * sizeof(float));
            }
        }
    }
}

static oro_view channel_of(oro_view view, int32_t channel)
{
    view.data += channel * view.plane;
    return view;
}

/* Down first, since that vectorizes, and in bands, since one sample may cover a vast area. */
static void reduce(oro_node *node, const filter *across, const filter *down, oro_view out)
{
    const int32_t channels = node->out[0]->channels, band_rows = BAND_SAMPLES / across->span + 1;
    const oro_rect narrow = {0, 0, across->span, down->count};
    const oro_view sums = scratch_view(narrow, channels), pivots = scratch_view(narrow, channels);
    for (int32_t top = 0; top < down->span; top += band_rows) {
        const uint64_t mark = scratch_mark();
        const oro_rect band = {across->start, down->start + top, across->span,
                               (int32_t)oro_clampi(down->span - top, 1, band_rows)};
        const oro_view source = oro_read(node, 0, band);
        for (int32_t c = 0; c < channels; c++)
            add_band(down, channel_of(source, c), top, band, channel_of(sums, c),
                     channel_of(pivots, c));
        scratch_rewind(mark);
    }
    for (int32_t c = 0; c < channels; c++)
        for (int32_t y = 0; y < down->count; y++) {
            float *row = oro_view_row(&sums, c, y);
            const float *pivot = oro_view_row(&pivots, c, y);
            for (int32_t x = 0; x < across->span; x++)
                row[x] += pivot[x];
            filter_row(across, row, oro_view_row(&out, c, y));
        }
}

/* Scales the channels of each sample to a sum, or a length, of 1. */
static void renormalize_row(oro_view row, int32_t channels, int32_t count, bool by_length,
                            float *restrict totals)
{
    memset(totals, 0, (size_t)count * sizeof(float));
    for (int32_t c = 0; c < channels; c++) {
        const float *values = oro_view_row(&row, c, 0);
        for (int32_t x = 0; x < count; x++)
            totals[x] += values[x] * (by_length ? values[x] : 1);
    }
    /* A sample that is right to within rounding stays as it is, so that a copy is exact. */
    for (int32_t x = 0; x < count; x++) {
        const float total = by_length ? sqrtf(totals[x]) : totals[x];
        totals[x] = ((total > 0) & (fabsf(total - 1) > 1e-6f)) ? total : 1;
    }
    for (int32_t c = 0; c < channels; c++) {
        float *values = oro_view_row(&row, c, 0);
        for (int32_t x = 0; x < count; x++)
            values[x] /= totals[x];
    }
}

static void restore_kind(const oro_port *port, oro_view out, oro_rect rect)
{
    const bool is_bounded = port->kind == ORO_KIND_MASK || port->kind == ORO_KIND_COLOR ||
                            port->kind == ORO_KIND_WEIGHTS;
    const bool is_scaled =
        port->channels > 1 && (port->kind == ORO_KIND_WEIGHTS || port->kind == ORO_KIND_NORMAL);
    float *totals = SCRATCH(float, rect.width);
    for (int32_t y = 0; y < rect.height; y++) {
        for (int32_t c = 0; is_bounded && c < port->channels; c++) {
            float *row = oro_view_row(&out, c, y);
            for (int32_t x = 0; x < rect.width; x++)
                row[x] = row[x] < 0 ? 0 : row[x] > 1 ? 1 : row[x];
        }
        if (is_scaled)
            renormalize_row(oro_view_at(out, 0, y), port->channels, rect.width,
                            port->kind == ORO_KIND_NORMAL, totals);
    }
}

static bool is_outside(const axis *along, int64_t index)
{
    const double position = source_position(along, index);
    return position < along->lowest - 0.5 || position > along->highest + 0.5;
}

static void zero_outside(const axis *east, const axis *south, const oro_block *block)
{
    const oro_rect rect = block->rect;
    int32_t left = 0, right = rect.width;
    while (left < right && is_outside(east, rect.x + left))
        left++;
    while (left < right && is_outside(east, rect.x + right - 1))
        right--;
    for (int32_t c = 0; c < block->node->out[0]->channels; c++)
        for (int32_t y = 0; y < rect.height; y++) {
            float *row = oro_view_row(&block->out[0], c, y);
            memset(row, 0, (size_t)(is_outside(south, rect.y + y) ? right : left) * sizeof *row);
            memset(row + right, 0, (size_t)(rect.width - right) * sizeof *row);
        }
}

static void resample_block(const void *self, const oro_block *block)
{
    (void)self;
    oro_node *node = block->node;
    const oro_grid *to = &node->grid, *from = &node->in[0]->grid;
    const oro_rect rect = block->rect;
    const bool is_label = node->out[0]->kind == ORO_KIND_LABEL;
    const bool is_monotone = node->out[0]->resampling & ORO_RESAMPLE_MONOTONE;
    const double margin = (double)from->margin, ratio = fmax(1, to->spacing / from->spacing);
    const axis east = {to->origin_x,  to->spacing, from->origin_x,
                       from->spacing, -margin,     (double)from->width - 1 + margin,
                       is_label,      is_monotone};
    const axis south = {to->origin_y,  to->spacing, from->origin_y,
                        from->spacing, -margin,     (double)from->height - 1 + margin,
                        is_label,      is_monotone};
    const int32_t columns = (int32_t)fmax(1, SOURCE_COLUMNS / ratio),
                  rows = (int32_t)fmax(1, SOURCE_ROWS / ratio);
    for (int32_t y = 0; y < rect.height; y += rows)
        for (int32_t x = 0; x < rect.width; x += columns) {
            const uint64_t mark = scratch_mark();
            const filter across =
                make_filter(&east, rect.x + x, (int32_t)oro_clampi(rect.width - x, 1, columns));
            const filter down =
                make_filter(&south, rect.y + y, (int32_t)oro_clampi(rect.height - y, 1, rows));
            (reduces(&east) ? reduce : enlarge)(node, &across, &down,
                                                oro_view_at(block->out[0], x, y));
            scratch_rewind(mark);
        }
    restore_kind(node->out[0], block->out[0], rect);
    if (node->out[0]->resampling & ORO_RESAMPLE_ZERO_OUTSIDE)
        zero_outside(&east, &south, block);
}

const oro_node_type resample_step =
    ORO_NODE(char, attrs, .name = "(resample)", .block = resample_block);
