#include "seam.h"

#include <orograph/math.h>

/* The narrowest band is taken out over at least this many samples. */
#define NARROWEST 3.0

static int64_t neighbor(const seam *join, int64_t at)
{
    const int64_t period = join->abutting ? join->length : join->length - 1;
    if (join->wraps && period > 0)
        return (at % period + period) % period;
    return at < 0 ? 0 : at < join->length ? at : join->length - 1;
}

/* Blurs `band` with taps `gap` apart, and leaves in it only what the blur took away. */
static float *split_band(oro_node *node, const seam *join, float *band, int64_t gap)
{
    static const float taps[] = {1 / 16.0f, 4 / 16.0f, 6 / 16.0f, 4 / 16.0f, 1 / 16.0f};
    float *rest = oro_alloc(node, join->length, sizeof *rest);
    for (int64_t i = 0; i < join->length; i++)
        for (int32_t k = 0; k < 5; k++)
            rest[i] += taps[k] * band[neighbor(join, i + (k - 2) * gap)];
    for (int64_t i = 0; i < join->length; i++)
        band[i] -= rest[i];
    return rest;
}

static double square(double x)
{
    return x * x;
}

/* Gives whether the ground bends more across the seam than just beside it. */
static bool find_mismatch(const seam *join, const float *const *first, const float *const *last,
                          float *step, float *kink)
{
    double across = 0, beside = 0;
    for (int64_t i = 0; i < join->length; i++) {
        const double arriving = (double)last[0][i] - last[1][i];
        const double leaving = (double)first[1][i] - first[0][i];
        const double jump = (double)first[0][i] - last[0][i];
        step[i] = (float)(join->abutting ? jump - (arriving + leaving) / 2 : jump);
        kink[i] = (float)(leaving - arriving);
        across += join->abutting ? square(jump - arriving) + square(leaving - jump)
                                 : 2 * square(leaving - arriving);
        beside += square((double)first[2][i] - first[1][i] - leaving) +
                  square((double)last[1][i] - last[2][i] - arriving);
    }
    return across > 2 * beside;
}

void seam_measure(oro_node *node, seam *join, const float *const first[SEAM_DEPTH],
                  const float *const last[SEAM_DEPTH])
{
    float *step = oro_alloc(node, join->length, sizeof *step);
    float *kink = oro_alloc(node, join->length, sizeof *kink);
    /* Every surface bends a little. Taking that for a fault would change a map that
     * already tiles. */
    if (!find_mismatch(join, first, last, step, kink)) {
        memset(kink, 0, (size_t)join->length * sizeof *kink);
        if (join->abutting)
            return;
    }

    double width = join->width;
    for (join->band_count = 1; width >= 2 * NARROWEST; join->band_count++)
        width /= 2;
    for (int32_t b = 0; b < join->band_count; b++) {
        join->bands[b].width = width;
        join->bands[b].step = step;
        join->bands[b].kink = kink;
        if (b + 1 < join->band_count) {
            step = split_band(node, join, step, (int64_t)1 << b);
            kink = split_band(node, join, kink, (int64_t)1 << b);
        }
        width *= 2;
    }
}

/* How much of a band's step and kink is added at a sample. Each side takes half. */
typedef struct {
    float step, kink;
} shares;

static shares shares_at(const seam *join, int32_t band, int64_t sample)
{
    const int64_t to_last = join->samples - 1 - sample;
    const double distance = (double)(sample < to_last ? sample : to_last) + 0.5 * join->abutting;
    const double left = oro_max(1 - distance / join->bands[band].width, 0);
    return (shares){(float)((sample < to_last ? -0.5 : 0.5) * left * left * (3 - 2 * left)),
                    (float)(-0.5 * distance * left * left * left)};
}

static bool reaches(shares part)
{
    return part.step != 0;
}

void seam_correct_columns(oro_node *node, const seam *join, oro_rect rect, const oro_view *view)
{
    float *steps = oro_scratch(node, rect.width, sizeof *steps);
    float *kinks = oro_scratch(node, rect.width, sizeof *kinks);
    for (int32_t b = 0; b < join->band_count; b++)
        for (int32_t start = 0, end = 0; start < rect.width; start = ++end) {
            for (; end < rect.width; end++) {
                const shares part = shares_at(join, b, rect.x + end);
                if (!reaches(part))
                    break;
                steps[end] = part.step;
                kinks[end] = part.kink;
            }
            for (int32_t j = 0; start < end && j < rect.height; j++) {
                const float step = join->bands[b].step[rect.y + j];
                const float kink = join->bands[b].kink[rect.y + j];
                float *row = oro_view_row(view, 0, j);
                for (int32_t i = start; i < end; i++)
                    row[i] += step * steps[i] + kink * kinks[i];
            }
        }
}

void seam_correct_rows(const seam *join, oro_rect rect, const oro_view *view)
{
    for (int32_t j = 0; j < rect.height; j++)
        for (int32_t b = 0; b < join->band_count; b++) {
            const shares part = shares_at(join, b, rect.y + j);
            if (!reaches(part))
                continue;
            const float *step = join->bands[b].step + rect.x, *kink = join->bands[b].kink + rect.x;
            float *row = oro_view_row(view, 0, j);
            for (int32_t i = 0; i < rect.width; i++)
                row[i] += step[i] * part.step + kink[i] * part.kink;
        }
}
