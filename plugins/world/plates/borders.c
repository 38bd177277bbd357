/* Where plates meet, and how fast. */
#include "world/plates/plates.h"

#include <orograph/kit/paths.h>
#include <orograph/kit/reach.h>

/* With this much jitter, a plate's neighbors and all that can cut its sides lie within NEAR. */
#define JITTER 0.8
enum { NEAR = 2, AROUND = (2 * NEAR + 1) * (2 * NEAR + 1), MIDDLE = AROUND / 2 };

#define WIDEST_PLATE 1.3 /* from a plate's site to its farthest corner */
#define SHORTEST_STEP (1.0 / 64)

typedef struct {
    int64_t column, row;
    double x, y; /* from its own point of the lattice */
    uint64_t hash;
} plate;

enum { DRAW_X, DRAW_Y, DRAW_HEADING, DRAW_SPEED, DRAW_BUOYANCY };

static double draw(const plate *p, int32_t what)
{
    return oro_unit(oro_hash(p->hash, what));
}

static plate plate_at(uint64_t seed, int64_t column, int64_t row)
{
    plate p = {.column = column, .row = row, .hash = oro_hash2(seed, column, row)};
    p.x = JITTER * (draw(&p, DRAW_X) - 0.5);
    p.y = JITTER * (draw(&p, DRAW_Y) - 0.5);
    return p;
}

static oro_point between(const plate *from, const plate *to)
{
    return (oro_point){(double)(to->column - from->column) + (to->x - from->x),
                       (double)(to->row - from->row) + (to->y - from->y), 0};
}

static double speed_along(const plate *p, oro_point way)
{
    const double heading = draw(p, DRAW_HEADING);
    return (0.5 + 0.5 * draw(p, DRAW_SPEED)) *
           (oro_cos_turns(heading) * way.x + oro_sin_turns(heading) * way.y);
}

/* Where three plates meet. They are taken in the order in which they lie in memory, which is that
 * of the lattice, so that all three borders end on the very same point. */
static oro_point corner_of(const plate *a, const plate *b, const plate *third)
{
    const plate *first = third < a ? third : a, *last = third > b ? third : b;
    const oro_point u = between(first, third < a   ? a
                                       : third > b ? b
                                                   : third),
                    v = between(first, last);
    const double uu = u.x * u.x + u.y * u.y, vv = v.x * v.x + v.y * v.y,
                 twice_area = 2 * (u.x * v.y - u.y * v.x);
    return (oro_point){(double)first->column + first->x + (v.y * uu - u.y * vv) / twice_area,
                       (double)first->row + first->y + (u.x * vv - v.x * uu) / twice_area, 0};
}

/* The side between the middle plate and a later one, if they have one. */
static bool find_border(const plate *around, const plate *other, border *side)
{
    const plate *own = &around[MIDDLE], *ends[2] = {NULL, NULL};
    const oro_point gap = between(own, other);
    double low = -INFINITY, high = INFINITY;
    for (const plate *third = around; third < around + AROUND && low < high; third++) {
        if (third == own || third == other)
            continue;
        const oro_point to = between(own, third);
        const double room = to.x * (to.x - gap.x) + to.y * (to.y - gap.y),
                     approach = 2 * (to.x * gap.y - to.y * gap.x);
        if (approach >= 0 && room < high * approach)
            high = room / approach, ends[1] = third;
        else if (approach < 0 && room < low * approach)
            low = room / approach, ends[0] = third;
    }
    if (!(low < high && ends[0] && ends[1]))
        return false;

    const double distance = sqrt(gap.x * gap.x + gap.y * gap.y);
    const oro_point across = {gap.x / distance, gap.y / distance, 0};
    const bool other_rides = draw(other, DRAW_BUOYANCY) > draw(own, DRAW_BUOYANCY);
    const oro_point from = corner_of(own, other, ends[!other_rides]),
                    to = corner_of(own, other, ends[other_rides]);
    const double way = other_rides ? 1 : -1;
    *side = (border){from.x,
                     from.y,
                     to.x,
                     to.y,
                     .east = (float)(way * across.y),
                     .south = (float)(-way * across.x),
                     .length = (float)((high - low) * distance),
                     .closing = (float)(speed_along(own, across) - speed_along(other, across)),
                     .breadth = (float)(0.8 + 0.7 * oro_unit(own->hash ^ other->hash))};
    return true;
}

void visit_borders(uint64_t seed, box area, border_visitor *visit, void *context)
{
    const double reach = WIDEST_PLATE + JITTER / 2;
    const int64_t west = (int64_t)oro_floor(area.west - reach) + 1,
                  east = (int64_t)oro_floor(area.east + reach),
                  north = (int64_t)oro_floor(area.north - reach) + 1,
                  south = (int64_t)oro_floor(area.south + reach);
    for (int64_t row = north; row <= south; row++)
        for (int64_t column = west; column <= east; column++) {
            plate around[AROUND];
            for (int32_t k = 0; k < AROUND; k++)
                around[k] = plate_at(seed, column + k % (2 * NEAR + 1) - NEAR,
                                     row + k / (2 * NEAR + 1) - NEAR);
            border side;
            for (int32_t k = MIDDLE + 1; k < AROUND; k++)
                if (find_border(around, &around[k], &side))
                    visit(context, &side);
        }
}

/* ---- As paths ---- */

typedef struct {
    paths_builder lines;
    ARRAY(float) closing;
    double cell, step;
    oro_point home;
    box area;
} tracing;

/* Finds the places that the warp takes to these. */
static void unwarp(oro_node *node, double *x, double *y, int32_t count)
{
    enum { ROUNDS = 12 };
    const double damping = 0.6;
    const fbm eastward = warp_noise(node, SEED_EAST, 1),
              southward = warp_noise(node, SEED_SOUTH, 1);
    double goal_x[NOISE_BATCH], goal_y[NOISE_BATCH];
    memcpy(goal_x, x, (size_t)count * sizeof *x);
    memcpy(goal_y, y, (size_t)count * sizeof *y);
    for (int32_t round = 0; round < ROUNDS; round++) {
        float east[NOISE_BATCH], south[NOISE_BATCH];
        fbm_batch(&eastward, x, y, count, east);
        fbm_batch(&southward, x, y, count, south);
        for (int32_t i = 0; i < count; i++) {
            x[i] += damping * (goal_x[i] - WARP * east[i] - x[i]);
            y[i] += damping * (goal_y[i] - WARP * south[i] - y[i]);
        }
    }
}

static void trace_border(void *context, const border *side)
{
    tracing *t = context;
    const oro_point from = {side->x, side->y, 0}, to = {side->end_x, side->end_y, 0};
    if (!boxes_meet(box_around(from, to, DEEPEST_BOW), t->area))
        return;
    const int32_t steps = (int32_t)oro_min(side->length / t->step + 1, NOISE_BATCH - 1);
    double x[NOISE_BATCH], y[NOISE_BATCH];
    for (int32_t i = 0; i <= steps; i++) {
        const double share = (double)i / steps, bow = bow_at(side, (float)share * side->length);
        x[i] = oro_mix(from.x, to.x, share) + bow * side->south;
        y[i] = oro_mix(from.y, to.y, share) - bow * side->east;
    }
    unwarp(t->lines.node, x, y, steps + 1);
    for (int32_t i = 0; i <= steps; i++) {
        paths_add(&t->lines,
                  (oro_point){x[i] * t->cell - t->home.x, y[i] * t->cell - t->home.y, t->home.z},
                  0);
        ARRAY_PUSH(t->lines.node, &t->closing, side->closing);
    }
    paths_end(&t->lines, ORO_PATH_OUTLINE);
}

const oro_paths *trace_borders(oro_node *node, double cell, oro_point home)
{
    const box meters = box_of_rect(&node->grid, area_samples(node));
    const box area = {(meters.west + home.x) / cell - FARTHEST_WARP,
                      (meters.north + home.y) / cell - FARTHEST_WARP,
                      (meters.east + home.x) / cell + FARTHEST_WARP,
                      (meters.south + home.y) / cell + FARTHEST_WARP};
    const double spacing = node->grid.spacing / cell;
    tracing t = {.lines = {.node = node},
                 .cell = cell,
                 .step = oro_max(SHORTEST_STEP, spacing),
                 .home = home,
                 .area = area};
    ARRAY_RESERVE(node, &t.closing, 1);
    if (spacing <= COARSEST_BORDERS)
        visit_borders(oro_hash(node->seed, SEED_YOUNG), area, trace_border, &t);
    oro_paths *paths = paths_finish(&t.lines);
    oro_field *closing = oro_alloc(node, 1, sizeof *closing);
    *closing = (oro_field){"closing", ORO_FIELD_FLOAT, 1, t.closing.items};
    paths->fields = closing;
    paths->field_count = 1;
    return paths;
}
