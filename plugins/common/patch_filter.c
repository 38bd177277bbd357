/* From one lattice to another through a cubic B-spline, along one axis and then the other. Both
 * passes add up differences from the first tap, so that flat ground stays exactly flat. */
#include "common/patch.h"
#include "common/quads.h"

/* One axis of a patch. */
typedef struct {
    double cell, shift;
    int64_t first;
    int32_t count;
} axis;

/* Along one axis, what each sample of the result takes from the source. Its arrays go on to the end
 * of a vector by repeating the last sample. */
typedef struct {
    int32_t taps;       /* a multiple of four; those past a sample's count weigh nothing */
    int32_t samples;    /* with that padding */
    int32_t start, end; /* all that is read, counted from the source's corner */
    int32_t *first;     /* by sample: its first tap, counted from `start` */
    int32_t *count;     /* by sample */
    float *weights;     /* by tap, and then by sample */
} kernel;

static float *weights_of(const kernel *k, int64_t tap)
{
    return k->weights + tap * k->samples;
}

/* `starts` has the distance of each sample's first tap, and `step` that between taps, as shares of
 * the spline's width. */
static void weigh_taps(oro_node *node, const kernel *k, const float *starts, float step)
{
    const int32_t samples = k->samples, *count = k->count;
    float *restrict sums = oro_scratch(node, samples, sizeof *sums);
    memset(sums, 0, (size_t)samples * sizeof *sums);
    for (int32_t t = 0; t < k->taps; t++) {
        float *restrict weights = weights_of(k, t);
        for (int32_t i = 0; i < samples; i++) {
            weights[i] = t < count[i] ? b_spline(starts[i] + (float)t * step) : 0;
            sums[i] += weights[i];
        }
    }
    for (int32_t t = 0; t < k->taps; t++) {
        float *restrict weights = weights_of(k, t);
        for (int32_t i = 0; i < samples; i++)
            weights[i] /= sums[i];
    }
}

static kernel make_kernel(oro_node *node, axis from, axis to)
{
    const double width = oro_max(from.cell, to.cell);
    const int32_t samples = whole_vectors(to.count),
                  taps = 4 * (int32_t)-oro_floor(-width / from.cell);
    int32_t *restrict firsts = oro_scratch(node, samples, sizeof *firsts);
    int32_t *restrict counts = oro_scratch(node, samples, sizeof *counts);
    float *restrict starts = oro_scratch(node, samples, sizeof *starts);
    for (int32_t i = 0; i < samples; i++) {
        const double sample = (double)to.first + (i < to.count ? i : to.count - 1);
        const double place = to.shift + sample * to.cell - from.shift;
        const double first = oro_floor((place - 2 * width) / from.cell) + 1,
                     last = oro_floor((place + 2 * width) / from.cell);
        starts[i] = (float)((first * from.cell - place) / width);
        firsts[i] = (int32_t)(first - (double)from.first);
        counts[i] = (int32_t)oro_clamp(last - first + 1, 1, taps);
    }
    const kernel k = {.taps = taps,
                      .samples = samples,
                      .start = firsts[0],
                      .end = firsts[samples - 1] + counts[samples - 1],
                      .first = firsts,
                      .count = counts,
                      .weights = oro_scratch(node, (int64_t)samples * taps, sizeof(float))};
    for (int32_t i = 0; i < samples; i++)
        firsts[i] -= k.start;
    weigh_taps(node, &k, starts, (float)(from.cell / width));
    return k;
}

/* Room for what a kernel reads of a row, and zeros for the taps that weigh nothing. */
static float *make_line(oro_node *node, const kernel *k)
{
    float *line = oro_scratch(node, k->end - k->start + k->taps, sizeof *line);
    memset(line + k->end - k->start, 0, (size_t)k->taps * sizeof *line);
    return line;
}

static void filter_across(kernel k, const float *line, int32_t count, float *restrict into)
{
    AROUND_LANES
    for (int32_t x = 0; x < count; x += LANES) {
        const members near = gather_quads(line, sizeof *line, k.first + x);
        const float *w = k.weights + x, *z = near.of[0];
        const int64_t next = k.samples;
        float sums[LANES];
        FOR_LANES (i, LANES)
            sums[i] =
                w[next + i] * (near.of[1][i] - z[i]) + (w[2 * next + i] * (near.of[2][i] - z[i]) +
                                                        w[3 * next + i] * (near.of[3][i] - z[i]));
        for (int32_t t = 4; t < k.taps; t += 4) {
            const members far = gather_quads(line + t, sizeof *line, k.first + x);
            w += 4 * next;
            FOR_LANES (i, LANES)
                sums[i] += (w[i] * (far.of[0][i] - z[i]) + w[next + i] * (far.of[1][i] - z[i])) +
                           (w[2 * next + i] * (far.of[2][i] - z[i]) +
                            w[3 * next + i] * (far.of[3][i] - z[i]));
        }
        FOR_LANES (i, LANES)
            sums[i] += z[i];
        if (x + LANES <= count)
            memcpy(into + x, sums, sizeof sums);
        else
            memcpy(into + x, sums, (size_t)(count - x) * sizeof *sums);
    }
}

/* `from` begins at the kernel's start. */
static void filter_down(const kernel *k, int32_t y, oro_view from, int32_t count,
                        float *restrict into)
{
    const float *z = oro_view_row(&from, 0, k->first[y]);
    const int64_t down = from.stride;
    if (k->count[y] == 4) {
        const float b = weights_of(k, 1)[y], c = weights_of(k, 2)[y], d = weights_of(k, 3)[y];
        for (int32_t x = 0; x < count; x++)
            into[x] = z[x] + (b * (z[down + x] - z[x]) + c * (z[2 * down + x] - z[x]) +
                              d * (z[3 * down + x] - z[x]));
        return;
    }
    memset(into, 0, (size_t)count * sizeof *into);
    for (int32_t t = 1; t < k->count[y]; t++) {
        const float weight = weights_of(k, t)[y];
        for (int32_t x = 0; x < count; x++)
            into[x] += weight * (z[t * down + x] - z[x]);
    }
    for (int32_t x = 0; x < count; x++)
        into[x] += z[x];
}

static axis across_of(patch p)
{
    return (axis){p.cell, p.shift_x, p.rect.x, p.rect.width};
}

static axis down_of(patch p)
{
    return (axis){p.cell, p.shift_y, p.rect.y, p.rect.height};
}

/* The pass along rows costs more, so it is done on the lattice that has fewer. */
patch patch_filter(oro_node *node, patch from, patch model)
{
    const patch to = patch_like(node, model);
    const uint64_t mark = oro_scratch_mark(node);
    const kernel across = make_kernel(node, across_of(from), across_of(model));
    const kernel down = make_kernel(node, down_of(from), down_of(model));
    const oro_view source = oro_view_at(from.view, across.start, down.start);
    const int32_t columns = across.end - across.start, rows = down.end - down.start;
    float *line = make_line(node, &across);
    if (from.cell <= to.cell) {
        for (int32_t y = 0; y < to.rect.height; y++) {
            filter_down(&down, y, source, columns, line);
            filter_across(across, line, to.rect.width, patch_row(&to, y));
        }
    } else {
        const oro_view lines = oro_scratch_view(node, 1, (oro_rect){0, 0, to.rect.width, rows});
        for (int32_t y = 0; y < rows; y++) {
            memcpy(line, oro_view_row(&source, 0, y), (size_t)columns * sizeof *line);
            filter_across(across, line, to.rect.width, oro_view_row(&lines, 0, y));
        }
        for (int32_t y = 0; y < to.rect.height; y++)
            filter_down(&down, y, lines, to.rect.width, patch_row(&to, y));
    }
    oro_scratch_rewind(node, mark);
    return to;
}
