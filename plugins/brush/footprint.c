/* A stroke's weight follows the distance to its line, so it does not pile up where the line crosses
 * itself or has many points. That distance has a crease wherever two parts of the line are equally
 * near. So its square is taken on a lattice in meters, and a spline rounds it off. The square is
 * smooth elsewhere, and there the spline only adds a constant. */
#include "brush/spline.h"
#include "brush/stroke.h"

#include <orograph/kit/noise.h>

enum {
    CELLS_AN_EDGE = 8, /* across the soft edge */
    KNOT_REACH = 3     /* cells from a sample to its farthest knot, rounded up */
};

static double cell_of(const action *act)
{
    return act->radius * act->softness / CELLS_AN_EDGE;
}

double footprint_reach(const action *act)
{
    return act->radius + 2 * KNOT_REACH * cell_of(act);
}

/* A test by circles, which keeps a long slanting segment from claiming all of its box. */
static bool may_reach(const segment *line, double radius, box area)
{
    const oro_point corner = {area.west, area.north, 0};
    const oro_point center = segment_point(corner, (oro_point){area.east, area.south, 0}, 0.5);
    const double reach = radius + plan_distance(center, corner);
    return segment_distance_squared(line->from, line->to, center) <= reach * reach;
}

footprint take_footprint(const painting *all, bucket_hits *hits, const oro_grid *grid,
                         oro_rect rect)
{
    footprint print = {all->segments[hits->items[0]].of, all->segments, {hits->items, 0}, {0}};
    const double radius = print.of->action.radius;
    const box area = box_of_rect(grid, rect);
    box covered = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (; hits->count && all->segments[hits->items[0]].of == print.of; hits->count--) {
        const segment *line = &all->segments[*hits->items++];
        const box around = box_around(line->from, line->to, radius);
        if (boxes_meet(around, area) && may_reach(line, radius, area))
            covered = box_union(covered, around);
        print.near.count++;
    }
    if (covered.west <= covered.east)
        print.rect = grid_rect_within(grid, rect, covered);
    return print;
}

/* What the knots know of the line. Lengths are in cells. */
typedef struct {
    spline spline;
    double *columns; /* of the knots */
    double cell, radius, reach;
    oro_view squares;           /* of the distance, which stops at `reach` */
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
            const oro_point at = {s->columns[x], (double)s->spline.y.knots[y], 0};
            const oro_point nearest = segment_point(from, to, segment_nearest(from, to, at));
            const double near = oro_max(1 - plan_distance_squared(nearest, at) * per_square, 0);
            const double fourth = near * near * (near * near), share = length * fourth * fourth;
            strengths[x] += (float)(share * nearest.z);
            shares[x] += (float)share;
        }
    }
}

static void add_segment(const survey *s, const segment *line)
{
    const oro_point from = {line->from.x / s->cell, line->from.y / s->cell, line->from.z},
                    to = {line->to.x / s->cell, line->to.y / s->cell, line->to.z};
    const box around = box_around(from, to, s->reach);
    const int32_t west = knots_before(&s->spline.x, around.west),
                  east = knots_before(&s->spline.x, around.east),
                  north = knots_before(&s->spline.y, around.north),
                  south = knots_before(&s->spline.y, around.south);
    const double *columns = s->columns;
    for (int32_t y = north; y < south; y++) {
        const double row = (double)s->spline.y.knots[y];
        float *squares = oro_view_row(&s->squares, 0, y);
        for (int32_t x = west; x < east; x++)
            squares[x] = oro_minf(squares[x], (float)segment_distance_squared(
                                                  from, to, (oro_point){columns[x], row, 0}));
    }
    if (!line->of->is_even)
        add_strength(s, from, to, (oro_rect){west, north, east - west, south - north});
}

static survey survey_line(oro_node *node, const footprint *print, const oro_grid *grid)
{
    survey s = {.cell = cell_of(&print->of->action)};
    s.radius = print->of->action.radius / s.cell;
    s.reach = s.radius + KNOT_REACH;
    s.spline = spline_between(node, &(oro_grid){.spacing = s.cell}, grid, print->rect);
    s.columns = oro_scratch(node, s.spline.x.count, sizeof *s.columns);
    for (int32_t x = 0; x < s.spline.x.count; x++)
        s.columns[x] = (double)s.spline.x.knots[x];
    s.squares = spline_knots(node, &s.spline, (float)(s.reach * s.reach));
    if (!print->of->is_even) {
        s.strengths = spline_knots(node, &s.spline, 0);
        s.shares = spline_knots(node, &s.spline, 0);
    }
    for (int64_t i = 0; i < print->near.count; i++)
        add_segment(&s, &print->segments[print->near.items[i]]);
    return s;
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
    const oro_view weights = spline_evaluate(node, &s.spline, s.squares);

    /* Less `added`, the spline is never above the true square, so the core is whole. Knots lie
     * within sqrt(added) of a sample on average, so at the radius it is never below rim^2. */
    const float added = (float)(2 * SPLINE_VARIANCE);
    const float rim = (float)sqrt(s.radius * (s.radius - 2 * sqrtf(added)));
    const float core = (float)(s.radius - CELLS_AN_EDGE), per_cell = 1 / (rim - core);
    const float strength =
        print->of->is_even ? (float)print->segments[print->near.items[0]].from.z : 1;
    for (int64_t i = 0; i < weights.plane; i++) {
        const float distance = sqrtf(oro_maxf(weights.data[i] - added, 0));
        const float inward = oro_clampf((rim - distance) * per_cell, 0, 1);
        weights.data[i] = strength * oro_minf(noise_fade(inward), 1);
    }
    if (!print->of->is_even)
        scale_by_strengths(node, &s, weights);
    return weights;
}
