#include "erosion/field.h"

#include <orograph/math.h>
#include <stdbool.h>
#include <string.h>

enum { ROWS_A_TASK = 16, RANGE_ROWS = 128 };

field field_create(oro_node *node, int64_t width, int64_t height)
{
    return (field){oro_alloc(node, width * height, sizeof(float)), width, height};
}

field field_of_input(const oro_node *node, int32_t input)
{
    return (field){(float *)node->in[input]->samples, node->grid.width, node->grid.height};
}

void field_release(oro_node *node, field *f)
{
    oro_release(node, f->at);
    f->at = NULL;
}

typedef struct {
    field f;
    float least, most;
} ranging;

/* By columns, since a running minimum of floats does not vectorize. */
static void range_strip(oro_node *node, void *context, int64_t strip)
{
    ranging *job = context;
    const field f = job->f;
    float *restrict least = oro_scratch(node, f.width, sizeof(float)), *restrict most = oro_scratch(
                                                                           node, f.width,
                                                                           sizeof(float));
    for (int64_t x = 0; x < f.width; x++)
        least[x] = most[x] = f.at[0];
    for (int64_t y = strip * RANGE_ROWS; y < (strip + 1) * RANGE_ROWS && y < f.height; y++)
        for (int64_t x = 0; x < f.width; x++) {
            least[x] = oro_minf(least[x], field_row(f, y)[x]);
            most[x] = oro_maxf(most[x], field_row(f, y)[x]);
        }
    oro_take_turn(node);
    for (int64_t x = 0; x < f.width; x++) {
        job->least = oro_minf(job->least, least[x]);
        job->most = oro_maxf(job->most, most[x]);
    }
}

void field_range(oro_node *node, field f, float *low, float *high)
{
    ranging job = {f, f.at[0], f.at[0]};
    oro_parallel(node, (f.height + RANGE_ROWS - 1) / RANGE_ROWS, range_strip, &job);
    const float least = job.least, most = job.most;
    if (least < -1e16f || most > 1e16f)
        oro_fail(node, "heights from %g to %g m are too large; scale them to within 1e16 m", least,
                 most);
    *low = least;
    *high = most;
}

typedef struct {
    int64_t height;
    row_visitor *visit;
    const void *context;
} row_job;

static void visit_strip(oro_node *node, void *context, int64_t strip)
{
    const row_job *job = context;
    const uint64_t mark = oro_scratch_mark(node);
    for (int64_t y = strip * ROWS_A_TASK; y < (strip + 1) * ROWS_A_TASK && y < job->height; y++) {
        job->visit(node, job->context, y);
        oro_scratch_rewind(node, mark);
    }
}

void visit_rows(oro_node *node, int64_t height, row_visitor *visit, const void *context)
{
    oro_parallel(node, (height + ROWS_A_TASK - 1) / ROWS_A_TASK, visit_strip,
                 &(row_job){height, visit, context});
}

/* How each new sample along one axis is mixed from `taps` old ones. */
typedef struct {
    int64_t taps;
    int64_t *first; /* the first old sample, by new sample */
    float *weights; /* `taps` for each new sample */
} filter;

static double b_spline(double t)
{
    const double near = oro_max(1 - fabs(t), 0), far = oro_max(2 - fabs(t), 0);
    return far * far * far - 4 * near * near * near;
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
        sum += b_spline(((double)k - center) / scale);
    for (int64_t k = first; k < end; k++) {
        const float weight = (float)(b_spline(((double)k - center) / scale) / sum);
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
            sum += b_spline(((double)(f.first[i] + k) - center) / scale);
        for (int64_t k = 0; k < f.taps; k++)
            f.weights[i * f.taps + k] =
                (float)(b_spline(((double)(f.first[i] + k) - center) / scale) / sum);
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
typedef float strip_column[ROWS_A_TASK];

static void filter_across(oro_node *node, void *context, int64_t strip)
{
    const filtering job = *(const filtering *)context;
    const int64_t top = strip * ROWS_A_TASK, rows = oro_clampi(job.to.height - top, 1, ROWS_A_TASK);
    strip_column *restrict old = oro_scratch(node, job.from.width, sizeof(strip_column));
    strip_column *restrict mixed = oro_scratch(node, job.to.width, sizeof(strip_column));
    for (int64_t x = 0; x < job.from.width; x++)
        for (int64_t i = 0; i < ROWS_A_TASK; i++)
            old[x][i] = field_row(job.from, top + (i < rows ? i : 0))[x];
    for (int64_t x = 0; x < job.to.width; x++) {
        strip_column *in = old + job.filter.first[x], sum = {0};
        for (int64_t k = 1; k < job.filter.taps; k++) {
            const float weight = job.filter.weights[x * job.filter.taps + k];
#pragma GCC unroll 1
            for (int32_t i = 0; i < ROWS_A_TASK; i++)
                sum[i] += weight * (in[k][i] - in[0][i]);
        }
        for (int32_t i = 0; i < ROWS_A_TASK; i++)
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
static void filter_one_way(oro_node *node, field from, field to, uint32_t cells)
{
    if (field_cells(from) == field_cells(to)) {
        visit_rows(node, to.height, copy_row, &(filtering){.from = from, .to = to});
        return;
    }
    filtering job = {
        from, to,
        from.width == to.width
            ? make_filter(node, from.height, to.height, cells & (CELLS_DOWN | SLOPING_EDGE))
            : make_filter(node, from.width, to.width, cells & (CELLS_ACROSS | SLOPING_EDGE))};
    if (from.width == to.width)
        visit_rows(node, to.height, filter_down, &job);
    else
        oro_parallel(node, (to.height + ROWS_A_TASK - 1) / ROWS_A_TASK, filter_across, &job);
    release_filter(node, &job.filter);
}

/* The pass down the columns is the faster, so the other one gets the fewer rows. */
static void resample_into(oro_node *node, field from, field to, uint32_t cells)
{
    field between = to.height < from.height ? field_create(node, from.width, to.height)
                                            : field_create(node, to.width, from.height);
    filter_one_way(node, from, between, cells);
    filter_one_way(node, between, to, cells);
    field_release(node, &between);
}

field field_resample_cells(oro_node *node, field from, int64_t width, int64_t height,
                           uint32_t cells)
{
    const field to = field_create(node, width, height);
    if (width == from.width || height == from.height)
        filter_one_way(node, from, to, cells);
    else
        resample_into(node, from, to, cells);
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

typedef struct {
    field from, to;
} dilation;

/* The old samples, `first` to `last`, that lie within a new cell of new sample `i`. */
static void find_window(int64_t i, int64_t from, int64_t to, int64_t *first, int64_t *last)
{
    *first = i > 0 ? (i - 1) * (from - 1) / (to - 1) + 1 : 0;
    *last = oro_clampi(((i + 1) * (from - 1) - 1) / (to - 1), 0, from - 1);
}

static void dilate_row(oro_node *node, const void *context, int64_t y)
{
    const dilation job = *(const dilation *)context;
    int64_t first, last;
    find_window(y, job.from.height, job.to.height, &first, &last);
    float *restrict most = oro_scratch(node, job.from.width, sizeof(float));
    memcpy(most, field_row(job.from, first), (size_t)job.from.width * sizeof(float));
    for (int64_t row = first + 1; row <= last; row++)
        for (int64_t x = 0; x < job.from.width; x++)
            most[x] = oro_maxf(most[x], field_row(job.from, row)[x]);
    float *out = field_row(job.to, y);
    for (int64_t x = 0; x < job.to.width; x++) {
        find_window(x, job.from.width, job.to.width, &first, &last);
        out[x] = most[first];
        for (int64_t column = first + 1; column <= last; column++)
            out[x] = oro_maxf(out[x], most[column]);
    }
}

field field_dilate(oro_node *node, field from, int64_t width, int64_t height)
{
    const dilation job = {from, field_create(node, width, height)};
    visit_rows(node, height, dilate_row, &job);
    return job.to;
}

typedef struct {
    field f;
    float factor;
} scaling;

static void scale_row(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const scaling job = *(const scaling *)context;
    float *row = field_row(job.f, y);
    for (int64_t x = 0; x < job.f.width; x++)
        row[x] *= job.factor;
}

void field_scale(oro_node *node, field f, float factor)
{
    visit_rows(node, f.height, scale_row, &(scaling){f, factor});
}
