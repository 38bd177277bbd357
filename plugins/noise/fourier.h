/* Fourier series at evenly spaced places, by the chirp z-transform (Rabiner, Schafer and Rader,
 * 1969), which allows any length and any period with power-of-two FFTs alone.
 *
 * No library would keep the same bits everywhere: FFTW picks its algorithm by CPU, and it and the
 * smaller ones take their twiddle factors from libm. */
#ifndef NOISE_FOURIER_H
#define NOISE_FOURIER_H

#include <orograph/plugin.h>

/* Series are summed this many at a time, one in each lane of a vector. */
enum { BATCH = 16 };

typedef struct {
    float re[BATCH], im[BATCH];
} complex_batch;

typedef struct {
    float re, im;
} complex_number;

/* result[n] = the sum over k of term[k] * exp(2 pi i * (lowest + k) * n / period) */
typedef struct {
    int64_t terms, results;
    int64_t lowest;
    double period;
    const complex_number *twiddles, *before, *filter, *after; /* set by fourier_plan */
} fourier_series;

/* How many batches of room fourier_sum needs. */
int64_t fourier_room(const fourier_series *series);

/* Makes the tables, which take up to 32 bytes for each batch of room. */
void fourier_plan(oro_node *node, fourier_series *series);

/* Replaces the terms at the start of `room` with the results. */
void fourier_sum(const fourier_series *series, complex_batch *room);

#endif
