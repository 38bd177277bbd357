#include "mesh/triangulate/greedy.h"

#include "common/heap.h"

#include <math.h>

enum { INSERTIONS_PER_REPORT = 4096, FRACTION_BITS = 32 };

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

/* The first column at or past an edge, row by row, in fixed point. The true crossing is a
 * multiple of 1 / rows, so a bias of half that absorbs all rounding. */
typedef struct {
    int64_t x, step;
} edge_walk;

static edge_walk walk_edge(spot top, spot bottom)
{
    const int64_t one = (int64_t)1 << FRACTION_BITS;
    const double step = (double)((bottom.x - top.x) * one) / (bottom.y - top.y);
    return (edge_walk){top.x * one + one - one / (2 * LONGEST_SIDE), (int64_t)step};
}

static int32_t next_column(edge_walk *edge)
{
    const int32_t column = (int32_t)(edge->x >> FRACTION_BITS);
    edge->x += edge->step;
    return column;
}

static void order_by_row(spot *upper, spot *lower)
{
    const spot a = *upper, b = *lower;
    *upper = a.y <= b.y ? a : b;
    *lower = a.y <= b.y ? b : a;
}

static double largest_error(const float *heights, ramp line, int32_t first, int32_t end)
{
    double most = 0;
    for (int32_t x = first; x < end; x++) {
        const double off = fabs(heights[x] - (line.start + line.slope * x));
        most = off > most ? off : most;
    }
    return most;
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

/* Finds a triangle's worst sample, if that is over max_error. A sample on an edge belongs to the
 * triangle south or east of it, and one on the rim to none. */
static void measure(triangle *t, const oro_view *heights, double max_error)
{
    spot top = t->corners[0], bend = t->corners[1], bottom = t->corners[2];
    order_by_row(&top, &bend);
    order_by_row(&bend, &bottom);
    order_by_row(&top, &bend);
    const plane surface = plane_through(heights, t->corners);
    edge_walk straight = walk_edge(top, bottom);
    edge_walk bent = walk_edge(top, bend.y > top.y ? bend : bottom);

    struct {
        int32_t y, first, end;
    } worst = {0};
    double most = 0;
    for (int32_t y = top.y; y < bottom.y; y++) {
        if (y == bend.y)
            bent = walk_edge(bend, bottom);
        const int32_t a = next_column(&straight), b = next_column(&bent);
        const int32_t west = a < b ? a : b, end = y == 0 ? 0 : a < b ? b : a;
        const int32_t first = west > 1 ? west : 1;
        const double off =
            largest_error(oro_view_row(heights, 0, y), row_of(surface, y), first, end);
        const bool wins = (off > most) | ((off == most) & (2 * y <= top.y + bottom.y));
        worst.y = wins ? y : worst.y;
        worst.first = wins ? first : worst.first;
        worst.end = wins ? end : worst.end;
        most = off > most ? off : most;
    }
    t->error = 0;
    if (most <= max_error)
        return;
    const int32_t x = furthest_sample(oro_view_row(heights, 0, worst.y), 1,
                                      row_of(surface, worst.y), worst.first, worst.end, &t->error);
    t->worst = (spot){(int16_t)x, (int16_t)worst.y};
    /* If a corner is the worst, only rounding is left. */
    for (int32_t k = 0; k < 3; k++)
        if (t->corners[k].x == x && t->corners[k].y == worst.y)
            t->error = 0;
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
