/* A stroke's weight follows the distance to its line, so it does not pile up where the line crosses
 * itself or has many points. That distance has a crease wherever two parts of the line are equally
 * near. So its square is taken on a lattice in meters, and a spline rounds it off. The square is
 * smooth elsewhere, and there the spline only adds a constant. */
#include "brush/spline.h"
#include "brush/stroke.h"

#include <orograph/kit/noise.h>

enum { CELLS_AN_EDGE = 8 /* across the soft edge */ };

/* A knot is the mean of four probes, since a crease that slants across single ones leaves beads. */
#define PROBE_OFFSET 0.25 /* cells to each side of the knot */
#define PROBE_REACH 3.2   /* cells from a sample to its farthest probe, rounded up */

static double cell_of(const action *act)
{
    return act->radius * act->softness / CELLS_AN_EDGE;
}

double footprint_rim(const action *act)
{
    return 2 * PROBE_REACH * cell_of(act);
}

/* A test by circles, which keeps a long slanting segment from claiming all of its box. */
static bool may_reach(const run *part, box area)
{
    const oro_point corner = {area.west, area.north, 0};
    const oro_point center = segment_point(corner, (oro_point){area.east, area.south, 0}, 0.5);
    const double reach = part->of->action.radius + plan_distance(center, corner);
    for (int32_t i = 0; i < part->segment_count; i++)
        if (segment_distance_squared(part->points[i], part->points[i + 1], center) <= reach * reach)
            return true;
    return false;
}

footprint take_footprint(const painting *all, bucket_hits *hits, const oro_grid *grid,
                         oro_rect rect)
{
    footprint print = {all->runs[hits->items[0]].of, all->runs, {hits->items, 0}, {0}};
    const box area = box_of_rect(grid, rect);
    box covered = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (; hits->count && all->runs[hits->items[0]].of == print.of; hits->count--) {
        const run *part = &all->runs[*hits->items++];
        if (boxes_meet(part->bounds, area) && may_reach(part, area))
            covered = box_union(covered, part->bounds);
        print.near.count++;
    }
    if (covered.west <= covered.east)
        print.rect = grid_rect_within(grid, rect, covered);
    return print;
}

/* What the knots know of the line. Lengths are in cells. */
typedef struct {
    spline spline;
    double *columns, *rows;    /* of the probes */
    double *alongs, *acrosses; /* room for each column's part of a place, as a segment sees it */
    double cell, radius, reach;
    oro_view squares;           /* of each probe's distance, which stops at `reach` */
    oro_view strengths, shares; /* sums for a mean in which near segments count most */
} survey;

static void add_strength(const survey *s, oro_point from, oro_point to, oro_rect knots)
{
    const double length = oro_min(plan_distance(from, to), s->radius);
    const double per_square = 1 / (s->reach * s->reach);
    for (int64_t y = knots.y; y < knots.y + knots.height; y++) {
        float *strengths = oro_view_row(&s->strengths, 0, y);
        float *shares = oro_view_row(&s->shares, 0, y);
        for (int64_t x = knots.x; x < knots.x + knots.width; x++) {
            const oro_point at = {s->columns[2 * x] + PROBE_OFFSET, s->rows[2 * y] + PROBE_OFFSET,
                                  0};
            const oro_point nearest = segment_point(from, to, segment_nearest(from, to, at));
            const double near = oro_max(1 - plan_distance_squared(nearest, at) * per_square, 0);
            const double fourth = near * near * (near * near), share = length * fourth * fourth;
            strengths[x] += (float)(share * nearest.z);
            shares[x] += (float)share;
        }
    }
}

static void add_distances(const survey *s, oro_point from, oro_point to, oro_rect knots)
{
    const oro_point way = same_place(from, to) ? (oro_point){1, 0, 0} : plan_heading(from, to);
    const float length = (float)plan_distance(from, to);
    const int64_t west = 2 * knots.x, east = 2 * (knots.x + knots.width);
    double *restrict alongs = s->alongs, *restrict acrosses = s->acrosses;
    for (int64_t x = west; x < east; x++) {
        alongs[x] = (s->columns[x] - from.x) * way.x;
        acrosses[x] = (s->columns[x] - from.x) * way.y;
    }
    for (int64_t y = 2 * knots.y; y < 2 * (knots.y + knots.height); y++) {
        const double south = s->rows[y] - from.y;
        float *restrict squares = oro_view_row(&s->squares, 0, y);
        for (int64_t x = west; x < east; x++) {
            const float along = (float)(alongs[x] + south * way.y),
                        across = (float)(acrosses[x] - south * way.x);
            const float past = oro_maxf(oro_maxf(-along, along - length), 0);
            squares[x] = oro_minf(squares[x], past * past + across * across);
        }
    }
}

static void add_run(const survey *s, const run *part)
{
    for (int32_t i = 0; i < part->segment_count; i++) {
        const oro_point *ends = &part->points[i];
        const oro_point from = {ends[0].x / s->cell, ends[0].y / s->cell, ends[0].z},
                        to = {ends[1].x / s->cell, ends[1].y / s->cell, ends[1].z};
        const box around = box_around(from, to, s->reach + 2 * PROBE_OFFSET);
        const int32_t west = knots_before(&s->spline.x, around.west),
                      north = knots_before(&s->spline.y, around.north);
        const oro_rect knots = {west, north, knots_before(&s->spline.x, around.east) - west,
                                knots_before(&s->spline.y, around.south) - north};
        if (!knots.width || !knots.height)
            continue;
        add_distances(s, from, to, knots);
        if (!part->of->is_even)
            add_strength(s, from, to, knots);
    }
}

static double *probes_along(oro_node *node, const spline_axis *axis)
{
    double *probes = oro_scratch(node, axis->count, 2 * sizeof *probes);
    for (int64_t i = 0; i < axis->count; i++) {
        probes[2 * i] = (double)axis->knots[i] - PROBE_OFFSET;
        probes[2 * i + 1] = (double)axis->knots[i] + PROBE_OFFSET;
    }
    return probes;
}

static survey survey_line(oro_node *node, const footprint *print, const oro_grid *grid)
{
    survey s = {.cell = cell_of(&print->of->action)};
    s.radius = print->of->action.radius / s.cell;
    s.reach = s.radius + PROBE_REACH;
    s.spline = spline_between(node, &(oro_grid){.spacing = s.cell}, grid, print->rect);
    s.columns = probes_along(node, &s.spline.x);
    s.rows = probes_along(node, &s.spline.y);
    const oro_rect probes = {0, 0, 2 * s.spline.x.count, 2 * s.spline.y.count};
    s.alongs = oro_scratch(node, probes.width, sizeof *s.alongs);
    s.acrosses = oro_scratch(node, probes.width, sizeof *s.acrosses);
    s.squares = oro_scratch_view(node, 1, probes);
    oro_view_fill(s.squares, probes, (float)(s.reach * s.reach));
    if (!print->of->is_even) {
        s.strengths = spline_knots(node, &s.spline);
        s.shares = spline_knots(node, &s.spline);
    }
    for (int64_t i = 0; i < print->near.count; i++)
        add_run(&s, &print->runs[print->near.items[i]]);
    return s;
}

static oro_view mean_of_probes(oro_node *node, const survey *s)
{
    const oro_view knots = spline_knots(node, &s->spline);
    for (int64_t y = 0; y < s->spline.y.count; y++) {
        const float *above = oro_view_row(&s->squares, 0, 2 * y),
                    *below = above + s->squares.stride;
        float *row = oro_view_row(&knots, 0, y);
        for (int64_t x = 0; x < s->spline.x.count; x++)
            row[x] = ((above[2 * x] + above[2 * x + 1]) + (below[2 * x] + below[2 * x + 1])) / 4;
    }
    return knots;
}

static void scale_by_strengths(oro_node *node, const survey *s, oro_view weights)
{
    for (int64_t i = 0; i < s->shares.plane; i++)
        s->strengths.data[i] /= oro_maxf(s->shares.data[i], 1e-30f);
    const oro_view strengths = spline_evaluate(node, &s->spline, s->strengths);
    for (int64_t i = 0; i < weights.plane; i++)
        weights.data[i] *= oro_clampf(strengths.data[i], 0, 1);
}

oro_view footprint_weights(oro_node *node, const footprint *print, const oro_grid *grid)
{
    const survey s = survey_line(node, print, grid);
    const oro_view weights = spline_evaluate(node, &s.spline, mean_of_probes(node, &s));

    /* Less `added`, the spline is never above the true square, so the core is whole. Probes lie
     * within sqrt(added) of a sample on average, so at the radius it is never below rim^2. */
    const float added = (float)(2 * (SPLINE_VARIANCE + PROBE_OFFSET * PROBE_OFFSET));
    const float rim = (float)sqrt(s.radius * (s.radius - 2 * sqrtf(added)));
    const float core = (float)(s.radius - CELLS_AN_EDGE), per_cell = 1 / (rim - core);
    const float strength = print->of->strength;
    for (int64_t i = 0; i < weights.plane; i++) {
        const float distance = sqrtf(oro_maxf(weights.data[i] - added, 0));
        const float inward = oro_clampf((rim - distance) * per_cell, 0, 1);
        weights.data[i] = strength * oro_minf(noise_fade(inward), 1);
    }
    if (!print->of->is_even)
        scale_by_strengths(node, &s, weights);
    return weights;
}
