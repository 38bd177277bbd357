/* Octaves of noise.h at many positions. Neighboring positions mostly share a cell of the
 * longer octaves, and then its corners are hashed only once. */
#ifndef OROGRAPH_KIT_FBM_H
#define OROGRAPH_KIT_FBM_H

#include <orograph/kit/noise.h>

#include <stdbool.h>

enum { NOISE_BATCH = 256, NOISE_RUN = 16 };

/* Many a noise_place, along one axis. */
typedef struct {
    _Alignas(64) uint32_t cell[NOISE_BATCH];
    uint32_t next[NOISE_BATCH];
    float fraction[NOISE_BATCH];
} noise_places;

ORO_INLINE noise_place noise_place_at(const noise_places *places, int32_t i)
{
    return (noise_place){places->cell[i], places->next[i], places->fraction[i]};
}

ORO_INLINE void noise_set_place(noise_places *places, int32_t i, noise_place place)
{
    places->cell[i] = place.cell;
    places->next[i] = place.next;
    places->fraction[i] = place.fraction;
}

/* Whether the NOISE_RUN places from `first` on all lie in the cell of place `model`. */
ORO_INLINE bool noise_run_shares_cell(const noise_places *x, const noise_places *y, int32_t first,
                                      int32_t model)
{
    const uint32_t *columns = x->cell + first, *rows = y->cell + first;
    uint32_t differences = 0;
#pragma GCC unroll 2
    for (int32_t i = 0; i < NOISE_RUN; i++)
        differences |= (columns[i] ^ x->cell[model]) | (rows[i] ^ y->cell[model]);
    return differences == 0;
}

/* The end of the whole runs, from `first` on, that lie in its cell. */
ORO_INLINE int32_t noise_cell_end(const noise_places *x, const noise_places *y, int32_t first,
                                  int32_t count)
{
    int32_t end = first;
    while (end + NOISE_RUN <= count && noise_run_shares_cell(x, y, end, first))
        end += NOISE_RUN;
    return end;
}

/* Adds `scale` times noise_in_cell at each of `count` places. */
static inline void noise_add(uint32_t key, float peak, float scale, const noise_places *x,
                             const noise_places *y, int32_t count, float *restrict sum)
{
    for (int32_t first = 0, end; first < count; first = end) {
        end = noise_cell_end(x, y, first, count);
        if (end - first > NOISE_RUN) {
            const noise_place east = noise_place_at(x, first), down = noise_place_at(y, first);
            const noise_side north = noise_side_at(key, east.cell, east.next, down.cell, peak);
            const noise_side south = noise_side_at(key, east.cell, east.next, down.next, peak);
            /* `end` is at most `count`. NOLINTBEGIN(clang-analyzer-core.CallAndMessage) */
            for (int32_t i = first; i < end; i++)
                sum[i] += scale * noise_within(north, south, x->fraction[i], y->fraction[i]);
            /* NOLINTEND(clang-analyzer-core.CallAndMessage) */
        } else {
            end = first + NOISE_RUN < count ? first + NOISE_RUN : count;
            for (int32_t i = first; i < end; i++)
                sum[i] +=
                    scale * noise_in_cell(key, noise_place_at(x, i), noise_place_at(y, i), peak);
        }
    }
}

/* Octaves, each of half the wavelength of the last. The first has a peak of 1. */
typedef struct {
    uint64_t seed;
    double wavelength; /* of the first octave, in the units of the positions; above 0 */
    int32_t octaves;
    float gain; /* each octave's height as a fraction of the last's; 0.5 is usual */
} fbm;

/* The first octave's lattice is turned by 16.3 degrees, and each next by 36.9 more, so that none
 * lines up with the grid or another. These angles of the 7-24-25 and 3-4-5 triangles need no libm.
 */
#define FBM_FIRST_COSINE 0.96
#define FBM_FIRST_SINE 0.28
#define FBM_TURN_COSINE 0.8
#define FBM_TURN_SINE 0.6

/* The sum at up to NOISE_BATCH positions. Each octave is turned, so no direction stands out. */
static inline void fbm_batch(const fbm *noise, const double *x, const double *y, int32_t count,
                             float *restrict out)
{
    const double frequency = oro_min(1 / noise->wavelength, 1e100);
    double along = FBM_FIRST_COSINE * frequency, across = FBM_FIRST_SINE * frequency;
    float height = 1;
    memset(out, 0, (size_t)count * sizeof *out);
    for (int32_t octave = 0; octave < noise->octaves; octave++) {
        const noise_seeding own = noise_seeding_of(oro_hash(noise->seed, octave));
        noise_places east, south;
        for (int32_t i = 0; i < count; i++) {
            noise_set_place(&east, i, noise_place_of(x[i] * along + y[i] * across + own.east));
            noise_set_place(&south, i, noise_place_of(y[i] * along - x[i] * across + own.south));
        }
        noise_add(own.key, 1, height, &east, &south, count, out);
        const double next = 2 * FBM_TURN_COSINE * along - 2 * FBM_TURN_SINE * across;
        across = 2 * FBM_TURN_SINE * along + 2 * FBM_TURN_COSINE * across;
        along = next;
        height *= noise->gain;
    }
}

/* The same at any number of positions. */
static inline void fbm_points(const fbm *noise, const double *x, const double *y, int64_t count,
                              float *out)
{
    for (int64_t done = 0; done < count; done += NOISE_BATCH)
        fbm_batch(noise, x + done, y + done, (int32_t)oro_clampi(count - done, 1, NOISE_BATCH),
                  out + done);
}

/* The same bits at `count` samples of a grid, eastward from (column, row). */
static inline void fbm_row(const fbm *noise, const oro_grid *grid, int64_t column, int64_t row,
                           int64_t count, float *out)
{
    double x[NOISE_BATCH], y[NOISE_BATCH];
    for (int64_t done = 0; done < count; done += NOISE_BATCH) {
        const int32_t length = (int32_t)oro_clampi(count - done, 1, NOISE_BATCH);
        for (int32_t i = 0; i < length; i++) {
            x[i] = oro_grid_x(grid, column + done + i);
            y[i] = oro_grid_y(grid, row);
        }
        fbm_batch(noise, x, y, length, out + done);
    }
}

#endif
