/* Since kn = (k^2 + n^2 - (n - k)^2) / 2, the sum is a convolution with a chirp. */
#include "fourier.h"
#include "common/lanes.h"

#include <orograph/math.h>

static complex_number unit_circle(double turns)
{
    return (complex_number){(float)oro_cos_turns(turns), (float)oro_sin_turns(turns)};
}

ORO_INLINE complex_number times(complex_number a, complex_number b)
{
    return (complex_number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static void multiply(complex_batch *restrict values, const complex_number *restrict factors,
                     int64_t count)
{
    for (int64_t k = 0; k < count; k++) {
        FOR_LANES (i, BATCH) {
            const complex_number product =
                times((complex_number){values[k].re[i], values[k].im[i]}, factors[k]);
            values[k].re[i] = product.re;
            values[k].im[i] = product.im;
        }
    }
}

ORO_INLINE void split(complex_batch *restrict a, complex_batch *restrict b, complex_number twiddle)
{
    FOR_LANES (i, BATCH) {
        const complex_number odd =
            times((complex_number){a->re[i] - b->re[i], a->im[i] - b->im[i]}, twiddle);
        a->re[i] += b->re[i];
        a->im[i] += b->im[i];
        b->re[i] = odd.re;
        b->im[i] = odd.im;
    }
}

ORO_INLINE void join(complex_batch *restrict a, complex_batch *restrict b, complex_number twiddle)
{
    FOR_LANES (i, BATCH) {
        const complex_number odd =
            times((complex_number){b->re[i], b->im[i]}, (complex_number){twiddle.re, -twiddle.im});
        b->re[i] = a->re[i] - odd.re;
        b->im[i] = a->im[i] - odd.im;
        a->re[i] += odd.re;
        a->im[i] += odd.im;
    }
}

/* The FFT, leaving its results in bit-reversed order. Those for `count` start at twiddles[count /
 * 2]. */
static void forward(complex_batch *values, int64_t count, const complex_number *twiddles)
{
    const int64_t half = count / 2;
    for (int64_t k = 0; k < half; k++)
        split(&values[k], &values[half + k], twiddles[half + k]);
    if (half > 1) {
        forward(values, half, twiddles);
        forward(values + half, half, twiddles);
    }
}

/* Undoes `forward`, but for a factor of `count`. */
static void backward(complex_batch *values, int64_t count, const complex_number *twiddles)
{
    const int64_t half = count / 2;
    if (half > 1) {
        backward(values, half, twiddles);
        backward(values + half, half, twiddles);
    }
    for (int64_t k = 0; k < half; k++)
        join(&values[k], &values[half + k], twiddles[half + k]);
}

int64_t fourier_room(const fourier_series *series)
{
    int64_t room = 2;
    while (room < series->terms + series->results - 1)
        room *= 2;
    return room;
}

static const complex_number *make_twiddles(oro_node *node, int64_t room)
{
    complex_number *twiddles = oro_alloc(node, room, sizeof *twiddles);
    for (int64_t half = 1; half < room; half *= 2)
        for (int64_t k = 0; k < half; k++)
            twiddles[half + k] = unit_circle(-0.5 * (double)k / (double)half);
    return twiddles;
}

/* exp(pi i * n * (n + 2 * lowest) / period), for n from 0. */
static const complex_number *make_chirp(oro_node *node, int64_t count, int64_t lowest,
                                        double period)
{
    complex_number *chirp = oro_alloc(node, count, sizeof *chirp);
    for (int64_t n = 0; n < count; n++)
        chirp[n] = unit_circle((double)(n * (n + 2 * lowest)) / (2 * period));
    return chirp;
}

static const complex_number *make_filter(oro_node *node, const fourier_series *series, int64_t room)
{
    complex_batch *chirp = oro_alloc(node, room, sizeof *chirp);
    for (int64_t lag = 1 - series->terms; lag < series->results; lag++) {
        const complex_number value = unit_circle((double)(-lag * lag) / (2 * series->period));
        chirp[(lag + room) % room].re[0] = value.re;
        chirp[(lag + room) % room].im[0] = value.im;
    }
    forward(chirp, room, series->twiddles);
    complex_number *filter = oro_alloc(node, room, sizeof *filter);
    for (int64_t k = 0; k < room; k++)
        filter[k] = (complex_number){chirp[k].re[0] / (float)room, chirp[k].im[0] / (float)room};
    oro_release(node, chirp);
    return filter;
}

void fourier_plan(oro_node *node, fourier_series *series)
{
    const int64_t room = fourier_room(series);
    series->twiddles = make_twiddles(node, room);
    series->before = make_chirp(node, series->terms, 0, series->period);
    series->filter = make_filter(node, series, room);
    series->after = make_chirp(node, series->results, series->lowest, series->period);
}

void fourier_sum(const fourier_series *series, complex_batch *room)
{
    const int64_t count = fourier_room(series);
    multiply(room, series->before, series->terms);
    memset(room + series->terms, 0, (size_t)(count - series->terms) * sizeof *room);
    forward(room, count, series->twiddles);
    multiply(room, series->filter, count);
    backward(room, count, series->twiddles);
    multiply(room, series->after, series->results);
}
