#include "kernel.h"

enum { RUN = 32 /* samples that are convolved together */ };

/* Fills in a bell curve that is lowered to end at zero, and returns its variance. */
static double shape_kernel(float *kernel, int32_t reach, double width)
{
    const double scale = -0.5 / (width * width), foot = oro_exp(scale * (reach + 1) * (reach + 1));
    double total = 1 - foot, moment = 0;
    for (int32_t k = 1; k <= reach; k++) {
        const double weight = oro_exp(scale * k * k) - foot;
        total += 2 * weight;
        moment += 2 * weight * k * k;
    }
    for (int32_t k = 0; k <= reach; k++)
        kernel[k] = (float)((oro_exp(scale * k * k) - foot) / total);
    return moment / total;
}

void fit_kernel(oro_node *node, gaussian_axis *axis, double variance)
{
    axis->reach = (int32_t)(3 * sqrt(variance)) + 1;
    float *kernel = oro_alloc(node, axis->reach + 1, sizeof *kernel);
    double low = 0.01, high = axis->reach;
    for (int32_t round = 0; round < 32; round++) {
        const double width = (low + high) / 2;
        *(shape_kernel(kernel, axis->reach, width) < variance ? &low : &high) = width;
    }
    axis->kernel = kernel;
}

/* Summing differences keeps flat ground flat. With a constant count the sums stay in registers. */
ORO_INLINE void convolve_run(const gaussian_axis *axis, const float *in, int64_t pitch,
                             int32_t count, float *restrict out)
{
    float sums[RUN] = {0};
    for (int32_t k = axis->reach; k > 0; k--) {
        const float *before = in - k * pitch, *after = in + k * pitch, weight = axis->kernel[k];
        for (int32_t i = 0; i < count; i++)
            sums[i] += weight * ((before[i] - in[i]) + (after[i] - in[i]));
    }
    for (int32_t i = 0; i < count; i++)
        out[i] = in[i] + sums[i];
}

/* Along a row if `pitch` is 1, or across rows. The last run overlaps the one before. */
static void convolve_row(const gaussian_axis *axis, const float *in, int64_t pitch, int32_t count,
                         float *restrict out)
{
    if (count < RUN) {
        convolve_run(axis, in, pitch, count, out);
        return;
    }
    for (int32_t done = 0; done < count; done += RUN) {
        const int32_t first = done < count - RUN ? done : count - RUN;
        convolve_run(axis, in + first, pitch, RUN, out + first);
    }
}

void convolve(const gaussian *g, oro_node *node, oro_view in, oro_rect rect, oro_view out)
{
    const int32_t reach = g->x.reach;
    float *line = oro_scratch(node, rect.width + 2 * reach, sizeof *line);
    for (int32_t y = 0; y < rect.height; y++) {
        convolve_row(&g->y, oro_view_row(&in, 0, y) - reach, in.stride, rect.width + 2 * reach,
                     line);
        convolve_row(&g->x, line + reach, 1, rect.width, oro_view_row(&out, 0, y));
    }
}
