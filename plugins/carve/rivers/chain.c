/* The samples that each line passes through. A grid can miss a narrow bed, and rounds a wide one
 * unevenly, so these are set one by one: along a river they never rise. */
#include "rivers.h"

#include "common/course.h"
#include "common/places.h"
#include <orograph/kit/segment.h>

enum { LINKS_A_RUN = 32 };

typedef struct {
    earthworks *works;
    oro_node *node;
    int64_t *starts; /* by path, into the chain */
    int64_t path;    /* the one being walked */
} chain_maker;

static bool is_on_grid(const oro_grid *grid, int64_t column, int64_t row)
{
    return column >= -grid->margin && column - grid->width < grid->margin && row >= -grid->margin &&
           row - grid->height < grid->margin;
}

static void add_link(const void *context, chain_link link)
{
    const chain_maker *m = context;
    earthworks *e = m->works;
    if (!is_on_grid(&m->node->finest, link.column, link.row))
        return;
    const chain_link *last = e->chain.count > m->starts[m->path] ? &ARRAY_LAST(&e->chain) : NULL;
    const double gap = last ? oro_max(fabs((double)(link.column - last->column)),
                                      fabs((double)(link.row - last->row)))
                            : INFINITY;
    if (gap == 0)
        return;
    if (gap > 1 || e->chain.count - ARRAY_LAST(&e->runs).first == LINKS_A_RUN)
        ARRAY_PUSH(m->node, &e->runs, (chain_run){e->chain.count, 0});
    ARRAY_PUSH(m->node, &e->chain, link);
    ARRAY_LAST(&e->runs).end = e->chain.count;
}

/* A line's way along one axis of the grid, in samples. */
typedef struct {
    double from, to;
    int64_t at, last, step;
} axis_walk;

static axis_walk start_walk(double from, double to, double origin, double spacing)
{
    axis_walk w = {.from = oro_clamp((from - origin) / spacing, -1e15, 1e15),
                   .to = oro_clamp((to - origin) / spacing, -1e15, 1e15)};
    w.at = (int64_t)oro_floor(w.from + 0.5);
    w.last = (int64_t)oro_floor(w.to + 0.5);
    w.step = w.last > w.at ? 1 : -1;
    return w;
}

/* How far along the line it comes nearer to the next sample than to this one. */
static double next_crossing(const axis_walk *w)
{
    return w->at == w->last ? INFINITY
                            : ((double)w->at + 0.5 * (double)w->step - w->from) / (w->to - w->from);
}

/* Amanatides and Woo's traversal. */
void walk_samples(const oro_grid *grid, oro_point a, oro_point b, link_visitor *visit,
                  const void *context)
{
    axis_walk x = start_walk(a.x, b.x, grid->origin_x, grid->spacing);
    axis_walk y = start_walk(a.y, b.y, grid->origin_y, grid->spacing);
    for (;;) {
        const oro_point sample = {oro_grid_x(grid, x.at), oro_grid_y(grid, y.at), 0};
        visit(context,
              (chain_link){x.at, y.at, (float)oro_mix(a.z, b.z, segment_nearest(a, b, sample))});
        if (x.at == x.last && y.at == y.last)
            return;
        const double across = next_crossing(&x), down = next_crossing(&y);
        x.at += across <= down ? x.step : 0;
        y.at += down <= across ? y.step : 0;
    }
}

static oro_rect run_rect(const earthworks *e, chain_run run)
{
    const chain_link *first = &e->chain.items[run.first];
    int64_t left = first->column, right = left, top = first->row, bottom = top;
    for (const chain_link *link = first; link < e->chain.items + run.end; link++) {
        left = link->column < left ? link->column : left;
        right = link->column > right ? link->column : right;
        top = link->row < top ? link->row : top;
        bottom = link->row > bottom ? link->row : bottom;
    }
    return (oro_rect){left, top, (int32_t)(right - left + 1), (int32_t)(bottom - top + 1)};
}

/* Lowers a run's links to what the ground will be there without them. */
static void lower_run(oro_node *node, void *context, int64_t index)
{
    const earthworks *e = context;
    const chain_run run = e->runs.items[index];
    const oro_rect rect = run_rect(e, run);
    const oro_view grounds = oro_read_level(node, CARVE_GROUND, 0, rect);
    const oro_view lakes =
        node->in[CARVE_LAKES]->type ? oro_read_level(node, CARVE_LAKES, 0, rect) : (oro_view){0};
    double highest = -INFINITY;
    for (int64_t i = run.first; i < run.end; i++)
        highest = oro_max(highest, e->chain.items[i].height);
    const bucket_hits near = pieces_below(e, node, box_of_rect(&node->finest, rect), highest);

    for (chain_link *link = e->chain.items + run.first; link < e->chain.items + run.end; link++) {
        const int64_t x = link->column - rect.x, y = link->row - rect.y;
        const oro_point at = {oro_grid_x(&node->finest, link->column),
                              oro_grid_y(&node->finest, link->row), 0};
        float ground = oro_view_row(&grounds, 0, y)[x];
        if (lakes.data)
            ground += oro_maxf(oro_view_row(&lakes, 0, y)[x], 0);
        link->height = oro_minf(link->height, ground);
        for (int64_t k = 0; k < near.count; k++) {
            const piece *p = &e->pieces.items[near.items[k]];
            if (past_piece(p, at.x, at.y) > 0)
                continue;
            const section shape = section_of(e, p);
            const bearing b = bearing_of(p, e->beds, at.x, at.y);
            link->height =
                oro_minf(link->height, any_bank_height(shape, b, trough_height(shape, b), ground));
        }
    }
}

/* One pass down a river, over heights that are kept by sample. Returns whether any fell. */
static bool settle(const int32_t *samples, int64_t count, float *heights)
{
    bool changed = false;
    for (int64_t i = 1; i < count; i++)
        if (heights[samples[i]] > heights[samples[i - 1]]) {
            heights[samples[i]] = heights[samples[i - 1]];
            changed = true;
        }
    return changed;
}

/* Gives each link its sample's number, and returns how many numbers there are. Samples are numbered
 * in squares of 4 by 4, so that most links need no search. */
static int64_t number_samples(const earthworks *e, oro_node *node, int32_t *numbers)
{
    place_table squares = place_table_create(node, e->chain.count / 4);
    known_place last = {NAN, NAN};
    int32_t square = 0;
    for (int64_t i = 0; i < e->chain.count; i++) {
        const chain_link link = e->chain.items[i];
        const known_place corner = {(double)(link.column & ~3), (double)(link.row & ~3)};
        if (corner.x != last.x || corner.y != last.y)
            square = place_number(node, &squares, corner.x, corner.y);
        numbers[i] = 16 * square + (int32_t)(4 * (link.row & 3) + (link.column & 3));
        last = corner;
    }
    const int64_t count = 16 * squares.places.count;
    place_table_release(node, &squares);
    return count;
}

/* Lines share samples where they join, cross or pass closely, so one may lower another. */
static void run_chain_downhill(const chain_maker *m)
{
    const earthworks *e = m->works;
    oro_node *node = m->node;
    int32_t *samples = oro_alloc(node, e->chain.count, sizeof *samples);
    const int64_t count = number_samples(e, node, samples);
    float *heights = oro_alloc(node, count, sizeof *heights);
    for (int64_t i = 0; i < count; i++)
        heights[i] = INFINITY;
    for (int64_t i = 0; i < e->chain.count; i++)
        heights[samples[i]] = oro_minf(heights[samples[i]], e->chain.items[i].height);

    const confluences joins = find_confluences(node, &e->stations);
    for (bool changed = true; changed;) {
        changed = false;
        oro_progress(node, 1);
        for (const int64_t *p = joins.order; p < joins.order + e->stations.count; p++)
            if (is_river(&e->stations, *p))
                changed |=
                    settle(samples + m->starts[*p], m->starts[*p + 1] - m->starts[*p], heights);
    }
    for (int64_t i = 0; i < e->chain.count; i++)
        e->chain.items[i].height = heights[samples[i]];
    oro_release(node, samples);
    oro_release(node, heights);
}

bool needs_chain(const earthworks *e, bool holds_water, int64_t station)
{
    const double bank = e->banks ? e->banks[station] / 2 : e->carve->bank;
    return holds_water || e->stations.widths[station] / 2 + bank < e->carve->spacing;
}

void lay_chain(earthworks *e, oro_node *node)
{
    const oro_paths *paths = &e->stations;
    chain_maker m = {e, node, oro_scratch(node, paths->count + 1, sizeof(int64_t)), 0};
    for (; m.path < paths->count; m.path++) {
        const int64_t first = paths->starts[m.path];
        m.starts[m.path] = e->chain.count;
        if (!needs_chain(e, is_river(paths, m.path), first))
            continue;
        for (int64_t i = first + 1; i < end_on_land(e, m.path); i++)
            walk_samples(&node->finest, paths->points[i - 1], paths->points[i], add_link, &m);
    }
    m.starts[paths->count] = e->chain.count;
    oro_parallel(node, e->runs.count, lower_run, e);
    run_chain_downhill(&m);

    box *boxes = oro_alloc(node, e->runs.count, sizeof *boxes);
    for (int64_t i = 0; i < e->runs.count; i++)
        boxes[i] = box_of_rect(&node->finest, run_rect(e, e->runs.items[i]));
    e->run_index = buckets_build(node, boxes, e->runs.count);
}
