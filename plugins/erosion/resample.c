/* Resampling and blurring of fields, one axis at a time. */
#include "erosion/field.h"

#include "common/cubic.h"
#include <stdbool.h>
#include <string.h>

enum { STRIP = 16 /* rows that are filtered across at once */ };

/* How each new sample along one axis is mixed from `taps` old ones. */
typedef struct {
    int64_t taps;
    int64_t *first; /* the first old sample, by new sample */
    float *weights; /* `taps` for each new sample */
} filter;

static double weight_at(int64_t sample, double center, double scale)
{
    return b_spline((float)(((double)sample - center) / scale));
}

/* Weights for a window that reaches past an end, beyond which the samples are reflected through the
 * last one. A slope thus stays a slope. */
static void reflect_weights(filter f, int64_t i, int64_t from, double center, double scale)
{
    float *weights = f.weights + i * f.taps;
    memset(weights, 0, (size_t)f.taps * sizeof(float));
    const int64_t first = (int64_t)ceil(center - 2 * scale),
                  end = (int64_t)ceil(center + 2 * scale);
    double sum = 0;
    for (int64_t k = first; k < end; k++)
        sum += weight_at(k, center, scale);
    for (int64_t k = first; k < end; k++) {
        const float weight = (float)(weight_at(k, center, scale) / sum);
        const int64_t pivot = oro_clampi(k, 0, from - 1) - f.first[i];
        const int64_t image = 2 * pivot - (k - f.first[i]);
        weights[oro_clampi(pivot, 0, f.taps - 1)] += 2 * weight;
        weights[oro_clampi(image, 0, f.taps - 1)] -= weight;
    }
}

static filter make_filter(oro_node *node, int64_t from, int64_t to, uint32_t flags)
{
    const bool of_cells = flags & (CELLS_ACROSS | CELLS_DOWN);
    const double rim = of_cells ? 0.5 : 0;
    const double stride = ((double)from - 1 + 2 * rim) / ((double)to - 1 + 2 * rim),
                 scale = oro_max(stride, 1);
    filter f = {.taps = (int64_t)oro_min(ceil(4 * scale), (double)from)};
    f.first = oro_alloc(node, to, sizeof(int64_t));
    f.weights = oro_alloc(node, to * f.taps, sizeof(float));
    for (int64_t i = 0; i < to; i++) {
        const double center = ((double)i + rim) * stride - rim;
        f.first[i] = (int64_t)oro_clamp(center - 2 * scale + 1, 0, (double)(from - f.taps));
        double sum = 0;
        for (int64_t k = 0; k < f.taps; k++)
            sum += weight_at(f.first[i] + k, center, scale);
        for (int64_t k = 0; k < f.taps; k++)
            f.weights[i * f.taps + k] = (float)(weight_at(f.first[i] + k, center, scale) / sum);
        if (flags & SLOPING_EDGE && (center < 2 * scale || center > (double)from - 1 - 2 * scale))
            reflect_weights(f, i, from, center, scale);
    }
    return f;
}

static void release_filter(oro_node *node, const filter *f)
{
    oro_release(node, f->first);
    oro_release(node, f->weights);
}

typedef struct {
    field from, to;
    filter filter;
} filtering;

static void filter_down(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const filtering job = *(const filtering *)context;
    const float *base = field_row(job.from, job.filter.first[y]);
    float *restrict out = field_row(job.to, y);
    /* Summing differences keeps level ground exactly level. */
    const float *weights = job.filter.weights + y * job.filter.taps;
    const int64_t width = job.to.width;
    int64_t k = 1;
    memset(out, 0, (size_t)width * sizeof(float));
    for (; k + 3 <= job.filter.taps; k += 3) {
        const float *a = base + k * width, *b = a + width, *c = b + width;
        const float of_a = weights[k], of_b = weights[k + 1], of_c = weights[k + 2];
        for (int64_t x = 0; x < width; x++)
            out[x] = out[x] + of_a * (a[x] - base[x]) + of_b * (b[x] - base[x]) +
                     of_c * (c[x] - base[x]);
    }
    for (; k < job.filter.taps; k++)
        for (int64_t x = 0; x < width; x++)
            out[x] += weights[k] * (base[k * width + x] - base[x]);
    for (int64_t x = 0; x < width; x++)
        out[x] += base[x];
}

/* A column of a strip of rows, which makes one vector. */
typedef float strip_column[STRIP];

static void filter_across(oro_node *node, void *context, int64_t strip)
{
    const filtering job = *(const filtering *)context;
    const int64_t top = strip * STRIP, rows = oro_clampi(job.to.height - top, 1, STRIP);
    strip_column *restrict old = oro_scratch(node, job.from.width, sizeof(strip_column));
    strip_column *restrict mixed = oro_scratch(node, job.to.width, sizeof(strip_column));
    for (int64_t x = 0; x < job.from.width; x++)
        for (int64_t i = 0; i < STRIP; i++)
            old[x][i] = field_row(job.from, top + (i < rows ? i : 0))[x];
    for (int64_t x = 0; x < job.to.width; x++) {
        strip_column *in = old + job.filter.first[x], sum = {0};
        for (int64_t k = 1; k < job.filter.taps; k++) {
            const float weight = job.filter.weights[x * job.filter.taps + k];
#pragma GCC unroll 1
            for (int32_t i = 0; i < STRIP; i++)
                sum[i] += weight * (in[k][i] - in[0][i]);
        }
        for (int32_t i = 0; i < STRIP; i++)
            mixed[x][i] = in[0][i] + sum[i];
    }
    for (int64_t i = 0; i < rows; i++)
        for (int64_t x = 0; x < job.to.width; x++)
            field_row(job.to, top + i)[x] = mixed[x][i];
}

static void copy_row(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const filtering *job = context;
    memcpy(field_row(job->to, y), field_row(job->from, y), (size_t)job->to.width * sizeof(float));
}

/* Between fields that differ in width or in height, not in both. */
static void filter_one_way(oro_node *node, field from, field to, uint32_t flags)
{
    if (field_cells(from) == field_cells(to)) {
        visit_rows(node, to.height, copy_row, &(filtering){.from = from, .to = to});
        return;
    }
    filtering job = {
        from, to,
        from.width == to.width
            ? make_filter(node, from.height, to.height, flags & (CELLS_DOWN | SLOPING_EDGE))
            : make_filter(node, from.width, to.width, flags & (CELLS_ACROSS | SLOPING_EDGE))};
    if (from.width == to.width)
        visit_rows(node, to.height, filter_down, &job);
    else
        oro_parallel(node, (to.height + STRIP - 1) / STRIP, filter_across, &job);
    release_filter(node, &job.filter);
}

/* The pass down the columns is the faster, so the other one gets the fewer rows. */
static void resample_into(oro_node *node, field from, field to, uint32_t flags)
{
    field between = to.height < from.height ? field_create(node, from.width, to.height)
                                            : field_create(node, to.width, from.height);
    filter_one_way(node, from, between, flags);
    filter_one_way(node, between, to, flags);
    field_release(node, &between);
}

field field_resample_cells(oro_node *node, field from, int64_t width, int64_t height,
                           uint32_t flags)
{
    const field to = field_create(node, width, height);
    if (width == from.width || height == from.height)
        filter_one_way(node, from, to, flags);
    else
        resample_into(node, from, to, flags);
    return to;
}

field field_resample(oro_node *node, field from, int64_t width, int64_t height)
{
    return field_resample_cells(node, from, width, height, 0);
}

void field_blur(oro_node *node, field f, double cells)
{
    const double shrink = oro_max(cells, 1);
    field small = field_resample(node, f, (int64_t)ceil((double)(f.width - 1) / shrink) + 1,
                                 (int64_t)ceil((double)(f.height - 1) / shrink) + 1);
    resample_into(node, small, f, 0);
    field_release(node, &small);
}
