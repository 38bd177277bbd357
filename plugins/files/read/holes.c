#include "files/read/holes.h"

#include <math.h>
#include <orograph/math.h>
#include <string.h>

/* Ground is a shore if it is this near the sea, or would reach it within so many more cells. */
static const double SHORE_METERS = 3, SHORE_CELLS = 2;

/* Cliffs and borders on land may make up the rest of a sea's rim. */
static const double LEAST_SHARE_OF_SHORE = 0.25;

/* A speck at the map's edge is no sea, even on low ground. In samples. */
enum { SHORTEST_SHORE = 32 };

/* Counts the runs, and stores them if there is room. */
static int64_t scan_runs(const uint8_t *is_void, int64_t width, int64_t height, void_run *runs)
{
    int64_t count = 0;
    for (int32_t y = 0; y < height; y++) {
        const uint8_t *row = is_void + y * width, *end = row + width;
        for (const uint8_t *at = row; (at = memchr(at, 1, (size_t)(end - at))); count++) {
            const uint8_t *known = memchr(at, 0, (size_t)(end - at));
            const uint8_t *stop = known ? known : end;
            if (runs)
                runs[count] = (void_run){y, (int32_t)(at - row), (int32_t)(stop - row)};
            at = stop;
        }
    }
    return count;
}

void_run *find_runs(oro_node *node, const uint8_t *is_void, int64_t width, int64_t height,
                    int64_t *count)
{
    *count = scan_runs(is_void, width, height, NULL);
    void_run *runs = oro_alloc(node, *count, sizeof *runs);
    scan_runs(is_void, width, height, runs);
    return runs;
}

static int64_t hole_of(int64_t *parents, int64_t i)
{
    for (; parents[i] != i; i = parents[i])
        parents[i] = parents[parents[i]];
    return i;
}

int64_t *label_holes(oro_node *node, const void_run *runs, int64_t count)
{
    int64_t *parents = oro_alloc(node, count, sizeof *parents);
    for (int64_t i = 0, above = 0; i < count; i++) {
        parents[i] = i;
        while (runs[above].y < runs[i].y - 1 ||
               (runs[above].y == runs[i].y - 1 && runs[above].end <= runs[i].first))
            above++;
        for (int64_t j = above; runs[j].y < runs[i].y && runs[j].first < runs[i].end; j++) {
            const int64_t hole = hole_of(parents, j);
            parents[hole_of(parents, i)] = hole;
        }
    }
    for (int64_t i = 0; i < count; i++)
        parents[i] = hole_of(parents, i);
    return parents;
}

uint8_t *find_voids(oro_node *node, const float *samples, int64_t count)
{
    uint8_t *is_void = oro_alloc(node, count, 1);
    for (int64_t i = 0; i < count; i++)
        is_void[i] = (bool)isnan(samples[i]);
    if (memchr(is_void, 1, (size_t)count))
        return is_void;
    oro_release(node, is_void);
    return NULL;
}

outside find_outside(oro_node *node, const uint8_t *is_void, int64_t width, int64_t height)
{
    int64_t count;
    void_run *runs = find_runs(node, is_void, width, height, &count);
    outside found = {runs, label_holes(node, runs, count), 0, count};
    bool *is_open = oro_alloc(node, count, sizeof *is_open);
    for (int64_t i = 0; i < count; i++)
        is_open[found.holes[i]] |=
            runs[i].y == 0 || runs[i].y == height - 1 || runs[i].first == 0 || runs[i].end == width;
    for (int64_t i = 0; i < count; i++)
        if (is_open[found.holes[i]]) {
            runs[found.count] = runs[i];
            found.holes[found.count++] = found.holes[i];
        }
    oro_release(node, is_open);
    return found;
}

void release_outside(oro_node *node, const outside *found)
{
    oro_release(node, found->runs);
    oro_release(node, found->holes);
}

typedef struct {
    const float *samples;
    int64_t width, height;
    double sea_level;
} coast;

typedef struct {
    int64_t length, shore;
} rim;

static float height_at(const coast *c, int64_t x, int64_t y)
{
    return x >= 0 && y >= 0 && x < c->width && y < c->height ? c->samples[y * c->width + x] : NAN;
}

/* Looks from a void at the two samples that lie next in one direction. */
static void add_to_rim(const coast *c, int64_t x, int64_t y, int64_t east, int64_t south, rim *r)
{
    const double edge = height_at(c, x + east, y + south);
    if (isnan(edge))
        return;
    const double inland = height_at(c, x + 2 * east, y + 2 * south);
    const double above = edge - c->sea_level, rise = inland > edge ? inland - edge : 0;
    r->length++;
    r->shore += above >= -SHORE_METERS && above <= SHORE_METERS + SHORE_CELLS * rise;
}

bool flood_sea(oro_node *node, float *samples, const uint8_t *is_void, int64_t width,
               int64_t height, double sea_level)
{
    const coast c = {samples, width, height, sea_level};
    const outside voids = find_outside(node, is_void, width, height);
    rim *rims = oro_alloc(node, voids.hole_count, sizeof *rims);
    for (int64_t i = 0; i < voids.count; i++) {
        const void_run r = voids.runs[i];
        rim *own = &rims[voids.holes[i]];
        add_to_rim(&c, r.first, r.y, -1, 0, own);
        add_to_rim(&c, r.end - 1, r.y, 1, 0, own);
        for (int64_t x = r.first; x < r.end; x++) {
            add_to_rim(&c, x, r.y, 0, -1, own);
            add_to_rim(&c, x, r.y, 0, 1, own);
        }
    }
    const int64_t least_shore = oro_clampi((width + height) / 4, 1, SHORTEST_SHORE);
    bool has_sea = false;
    for (int64_t i = 0; i < voids.count; i++) {
        const void_run r = voids.runs[i];
        const rim own = rims[voids.holes[i]];
        if (own.shore < least_shore ||
            (double)own.shore < LEAST_SHARE_OF_SHORE * (double)own.length)
            continue;
        has_sea = true;
        for (int64_t x = r.first; x < r.end; x++)
            samples[r.y * width + x] = (float)sea_level;
    }
    oro_release(node, rims);
    release_outside(node, &voids);
    return has_sea;
}
