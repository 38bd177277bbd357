#include "mesh/triangulate/greedy.h"

#include <orograph/kit/heap.h>

#include <orograph/math.h>

enum { INSERTIONS_PER_REPORT = 4096, FRACTION_BITS = 32, GLANCE_ROWS = 16 };

/* Heights along a row, as start + slope * x. */
typedef struct {
    double start, slope;
} ramp;

/* The sample in first..end - 1 that is furthest from a ramp. Ties go to the middle, so that a
 * straight cliff is halved and not nibbled. */
static int32_t furthest_sample(const float *heights, int64_t step, ramp line, int32_t first,
                               int32_t end, double *error)
{
    const int32_t middle = (first + end) / 2;
    int32_t furthest = first;
    double most = 0;
    for (int32_t i = first; i < end; i++) {
        const double off = fabs(heights[i * step] - (line.start + line.slope * i));
        const bool wins = (off > most) | ((off == most) & (i <= middle));
        furthest = wins ? i : furthest;
        most = off > most ? off : most;
    }
    *error = most;
    return furthest;
}

int32_t refine_profile(profile line, double max_error, uint8_t *kept)
{
    int32_t added = 0;
    for (int32_t from = 0; from < line.cells;) {
        int32_t cells = 1;
        while (!kept[from + cells])
            cells++;
        const float *heights = line.heights + from * line.step;
        const ramp chord = {heights[0], ((double)heights[cells * line.step] - heights[0]) / cells};
        double error;
        const int32_t worst = furthest_sample(heights, line.step, chord, 1, cells, &error);
        if (error > max_error) {
            kept[from + worst] = 1;
            added++;
        } else {
            from += cells;
        }
    }
    return added;
}

/* Where an edge crosses each row, in fixed point. */
typedef struct {
    int64_t start, step;
} crossing;

/* The true crossing is a multiple of 1 / rows, so a bias of half that absorbs all rounding. */
static crossing crossing_of(spot top, spot bottom)
{
    const int64_t one = (int64_t)1 << FRACTION_BITS;
    const int32_t rows = bottom.y > top.y ? bottom.y - top.y : 1;
    const int64_t step = (int64_t)((double)((bottom.x - top.x) * one) / rows);
    return (crossing){top.x * one + one - one / (2 * LONGEST_SIDE) - step * top.y, step};
}

/* The first column on or east of an edge. */
static int32_t column_at(crossing edge, int32_t y)
{
    return (int32_t)((edge.start + edge.step * y) >> FRACTION_BITS);
}

static void order_by_row(spot *upper, spot *lower)
{
    const spot a = *upper, b = *lower;
    *upper = a.y <= b.y ? a : b;
    *lower = a.y <= b.y ? b : a;
}

/* Two running maxima, so that neither waits for the other. */
static double largest_error(const float *heights, ramp line, int32_t first, int32_t end)
{
    double western = 0, eastern = 0;
    for (int32_t w = first, e = end - 1; w <= e; w++, e--) {
        western = oro_max(fabs(heights[w] - (line.start + line.slope * w)), western);
        eastern = oro_max(fabs(heights[e] - (line.start + line.slope * e)), eastern);
    }
    return oro_max(western, eastern);
}

/* A triangle's height, as start + east * x + south * y. */
typedef struct {
    double start, east, south;
} plane;

static plane plane_through(const oro_view *heights, const spot *corners)
{
    const spot a = corners[0], b = corners[1], c = corners[2];
    const double base = oro_view_row(heights, 0, a.y)[a.x];
    const double to_b = oro_view_row(heights, 0, b.y)[b.x] - base;
    const double to_c = oro_view_row(heights, 0, c.y)[c.x] - base;
    const double area = turn(a, b, c);
    const double east = (to_b * (c.y - a.y) - to_c * (b.y - a.y)) / area;
    const double south = (to_c * (b.x - a.x) - to_b * (c.x - a.x)) / area;
    return (plane){base - east * a.x - south * a.y, east, south};
}

static ramp row_of(plane surface, int32_t y)
{
    return (ramp){surface.start + surface.south * y, surface.east};
}

/* A triangle, ready to be scanned row by row. */
typedef struct {
    plane surface;
    int32_t top, bend, bottom;
    crossing straight, upper, lower;
} facet;

/* Samples first..end - 1 of a row, and the largest error among them. */
typedef struct {
    int32_t y, first, end;
    double error;
} row_error;

static facet facet_of(const triangle *t, const oro_view *heights)
{
    spot top = t->corners[0], bend = t->corners[1], bottom = t->corners[2];
    order_by_row(&top, &bend);
    order_by_row(&bend, &bottom);
    order_by_row(&top, &bend);
    return (facet){.surface = plane_through(heights, t->corners),
                   .top = top.y,
                   .bend = bend.y,
                   .bottom = bottom.y,
                   .straight = crossing_of(top, bottom),
                   .upper = crossing_of(top, bend),
                   .lower = crossing_of(bend, bottom)};
}

/* Looks at every `step`th row. A sample on an edge belongs to the triangle south or east of it,
 * and one on the rim to none. */
static row_error worst_row(const facet *f, const oro_view *heights, int32_t step)
{
    const int32_t start = f->top + step / 2;
    row_error worst = {0};
    for (int32_t y = start > 1 ? start : 1; y < f->bottom; y += step) {
        const int32_t a = column_at(f->straight, y);
        const int32_t b = column_at(y < f->bend ? f->upper : f->lower, y);
        const int32_t west = a < b ? a : b;
        row_error row = {y, west > 1 ? west : 1, a < b ? b : a, 0};
        row.error =
            largest_error(oro_view_row(heights, 0, y), row_of(f->surface, y), row.first, row.end);
        if (row.error > worst.error || (row.error == worst.error && 2 * y <= f->top + f->bottom))
            worst = row;
    }
    return worst;
}

/* Sets a triangle's worst sample and its error, which is left at 0 unless it is over max_error. */
static void find_worst(triangle *t, const facet *f, const oro_view *heights, int32_t step,
                       double max_error)
{
    const row_error row = worst_row(f, heights, step);
    t->error = 0;
    if (row.error <= max_error)
        return;
    const int32_t x = furthest_sample(oro_view_row(heights, 0, row.y), 1, row_of(f->surface, row.y),
                                      row.first, row.end, &t->error);
    t->worst = (spot){(int16_t)x, (int16_t)row.y};
    /* If a corner is the worst, only rounding is left. */
    for (int32_t k = 0; k < 3; k++)
        if (t->corners[k].x == x && t->corners[k].y == row.y)
            t->error = 0;
}

/* A few rows show that a large triangle must be split, and nearly where. Only one that passes this
 * glance has all its samples checked. */
static void measure(triangle *t, const oro_view *heights, double max_error)
{
    const facet f = facet_of(t, heights);
    const int32_t step = 1 + (f.bottom - f.top) / GLANCE_ROWS;
    find_worst(t, &f, heights, step, max_error);
    if (step > 1 && t->error == 0)
        find_worst(t, &f, heights, 1, max_error);
}

void refine_surface(delaunay *mesh, oro_view heights, double max_error, double progress)
{
    heap queue = {0};
    mesh->changed.count = 0;
    for (int32_t i = 0; i < mesh->triangles.count; i++)
        ARRAY_PUSH(mesh->node, &mesh->changed, i);

    for (int64_t inserted = 0;; inserted++) {
        if (inserted % INSERTIONS_PER_REPORT == 0)
            oro_progress(mesh->node, progress);
        for (int64_t i = 0; i < mesh->changed.count; i++) {
            triangle *t = &mesh->triangles.items[mesh->changed.items[i]];
            measure(t, &heights, max_error);
            if (t->error > max_error)
                heap_push(mesh->node, &queue, -t->error, mesh->changed.items[i]);
        }
        /* An entry outlives the triangle that it was made for, and then shows another error. */
        const triangle *worst = NULL;
        while (!worst && queue.count > 0) {
            const heap_entry entry = heap_pop(&queue);
            if (mesh->triangles.items[entry.item].error == -entry.key)
                worst = &mesh->triangles.items[entry.item];
        }
        if (!worst)
            break;
        delaunay_insert(mesh, (int32_t)(worst - mesh->triangles.items), worst->worst);
    }
    heap_release(mesh->node, &queue);
}
