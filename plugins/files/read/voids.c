/* Solves Laplace's equation in the voids by multigrid (Briggs, Henson and McCormick, "A Multigrid
 * Tutorial"), so that the time follows their area, however wide they are. */
#include "files/read/voids.h"

#include <math.h>
#include <string.h>

#include "files/read/holes.h"

enum { MOST_LEVELS = 26, CYCLES = 5, SWEEPS = 2 };

/* Each level has half the samples a side of the one before. A sample of it is a void only if all
 * that it covers are. */
typedef struct {
    int64_t width, height;
    float *values; /* heights; in a cycle, corrections to the finer level */
    float *loads;  /* the equation's right side; NULL stands for zeros */
    const uint8_t *is_void;
    void_run *runs;
    int64_t run_count;
} level;

static int64_t before(int64_t i)
{
    return i > 0 ? i - 1 : i;
}

static int64_t after(int64_t i, int64_t count)
{
    return i + 1 < count ? i + 1 : i;
}

/* The next level, whose known samples are means of those that they cover. */
static level coarsen(oro_node *node, const level *fine)
{
    level l = {.width = (fine->width + 1) / 2, .height = (fine->height + 1) / 2};
    uint8_t *is_void = oro_alloc(node, l.width * l.height, 1);
    l.is_void = is_void;
    l.values = oro_alloc(node, l.width * l.height, sizeof *l.values);
    for (int64_t y = 0; y < l.height; y++) {
        oro_progress(node, 0);
        const int64_t rows[] = {2 * y * fine->width, after(2 * y, fine->height) * fine->width};
        for (int64_t x = 0; x < l.width; x++) {
            double sum = 0;
            int32_t known = 0;
            for (int32_t corner = 0; corner < 4; corner++) {
                const int64_t i =
                    rows[corner / 2] + (corner % 2 ? after(2 * x, fine->width) : 2 * x);
                known += !fine->is_void[i];
                sum += fine->is_void[i] ? 0 : fine->values[i];
            }
            is_void[y * l.width + x] = known == 0;
            l.values[y * l.width + x] = known ? (float)(sum / known) : 0;
        }
    }
    l.runs = find_runs(node, is_void, l.width, l.height, &l.run_count);
    return l;
}

/* How far a sample lies below where its neighbors and its load would put it. */
static inline float residual(const level *l, int64_t x, int64_t y)
{
    const float *row = l->values + y * l->width;
    const float north = l->values[before(y) * l->width + x] - row[x];
    const float south = l->values[after(y, l->height) * l->width + x] - row[x];
    const float west = row[before(x)] - row[x], east = row[after(x, l->width)] - row[x];
    return ((north + south) + (west + east)) * 0.25f + (l->loads ? l->loads[y * l->width + x] : 0);
}

/* Red-black Gauss-Seidel. */
static void relax(oro_node *node, const level *l)
{
    for (int32_t color = 0; color < 2 * SWEEPS; color++)
        for (const void_run *r = l->runs; r < l->runs + l->run_count; r++) {
            if ((r - l->runs) % 1024 == 1023)
                oro_progress(node, 0);
            for (int64_t x = r->first + (r->first + r->y + color) % 2; x < r->end; x += 2)
                l->values[r->y * l->width + x] += residual(l, x, r->y);
        }
}

/* Adds the next level, enlarged bilinearly, to the voids of this one. */
static void add_enlarged(const level *l)
{
    const level *coarse = l + 1;
    for (const void_run *r = l->runs; r < l->runs + l->run_count; r++) {
        const int64_t y = r->y / 2;
        const float *near = coarse->values + y * coarse->width;
        const float *far =
            coarse->values + (r->y % 2 ? after(y, coarse->height) : before(y)) * coarse->width;
        for (int64_t x = r->first; x < r->end; x++) {
            const int64_t a = x / 2, b = x % 2 ? after(a, coarse->width) : before(a);
            l->values[r->y * l->width + x] +=
                (0.5625f * near[a] + 0.0625f * far[b]) + 0.1875f * (near[b] + far[a]);
        }
    }
}

/* Sets the next level the task of removing this one's residuals. */
static void hand_down(const level *l)
{
    const level *coarse = l + 1;
    for (const void_run *r = coarse->runs; r < coarse->runs + coarse->run_count; r++) {
        const int64_t top = 2 * (int64_t)r->y, bottom = after(top, l->height);
        for (int64_t x = r->first; x < r->end; x++) {
            const int64_t left = 2 * x, right = after(left, l->width);
            coarse->values[r->y * coarse->width + x] = 0;
            coarse->loads[r->y * coarse->width + x] =
                (residual(l, left, top) + residual(l, right, top)) +
                (residual(l, left, bottom) + residual(l, right, bottom));
        }
    }
}

/* A W-cycle: coarse levels see smaller holes than there are, and one visit corrects too little. */
static void cycle(oro_node *node, const level *l)
{
    const level *coarse = l + 1;
    relax(node, l);
    if (coarse->run_count == 0)
        return;
    hand_down(l);
    cycle(node, coarse);
    /* In a long thin map a level has half the work of the last, too much to do twice. */
    if (coarse->width > 1 && coarse->height > 1)
        cycle(node, coarse);
    add_enlarged(l);
    relax(node, l);
}

/* Fills each level from the next, which is a good start for the cycles. */
static void guess(oro_node *node, level *levels, int32_t count)
{
    for (int32_t i = count - 2; i >= 0; i--) {
        add_enlarged(&levels[i]);
        relax(node, &levels[i]);
        level *coarse = &levels[i + 1];
        memset(coarse->values, 0, (size_t)(coarse->width * coarse->height) * sizeof(float));
        coarse->loads = oro_alloc(node, coarse->width * coarse->height, sizeof(float));
    }
}

typedef struct {
    float low, high;
} bounds;

static void include_rim(const level *l, const void_run *r, bounds *rim)
{
    for (int64_t x = r->first; x < r->end; x++) {
        const int64_t row = r->y * l->width;
        const int64_t around[] = {row + before(x), row + after(x, l->width),
                                  before(r->y) * l->width + x,
                                  after(r->y, l->height) * l->width + x};
        for (int32_t k = 0; k < 4; k++)
            if (!l->is_void[around[k]]) {
                const float value = l->values[around[k]];
                *rim = (bounds){value < rim->low ? value : rim->low,
                                value > rim->high ? value : rim->high};
            }
    }
}

/* The exact solution never overshoots. This makes sure of it, so that a hole in a lake is flat. */
static void hold_within_rims(oro_node *node, const level *l)
{
    int64_t *holes = label_holes(node, l->runs, l->run_count);
    bounds *rims = oro_alloc(node, l->run_count, sizeof *rims);
    for (int64_t i = 0; i < l->run_count; i++)
        rims[i] = (bounds){INFINITY, -INFINITY};
    for (int64_t i = 0; i < l->run_count; i++)
        include_rim(l, &l->runs[i], &rims[holes[i]]);
    for (int64_t i = 0; i < l->run_count; i++) {
        const bounds rim = rims[holes[i]];
        float *row = l->values + l->runs[i].y * l->width;
        for (int64_t x = l->runs[i].first; x < l->runs[i].end; x++)
            row[x] = row[x] > rim.high ? rim.high : row[x] > rim.low ? row[x] : rim.low;
    }
    oro_release(node, holes);
    oro_release(node, rims);
}

void fill_voids(oro_node *node, float *samples, const uint8_t *is_void, int64_t width,
                int64_t height)
{
    for (int64_t i = 0; i < width * height; i++)
        samples[i] = is_void[i] ? 0 : samples[i];
    level levels[MOST_LEVELS] = {
        {.width = width, .height = height, .values = samples, .is_void = is_void}};
    levels->runs = find_runs(node, is_void, width, height, &levels->run_count);
    int32_t count = 1;
    for (; levels[count - 1].run_count > 0; count++)
        levels[count] = coarsen(node, &levels[count - 1]);

    guess(node, levels, count);
    for (int32_t i = 0; i < CYCLES; i++)
        cycle(node, levels);
    hold_within_rims(node, levels);

    oro_release(node, levels[0].runs);
    for (int32_t i = 1; i < count; i++) {
        oro_release(node, levels[i].values);
        oro_release(node, levels[i].loads);
        oro_release(node, levels[i].is_void);
        oro_release(node, levels[i].runs);
    }
}
