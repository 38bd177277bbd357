#include "erosion/field.h"

#include <orograph/math.h>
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
