/* What the rest of the way will cost, from anywhere: Dijkstra's search outward from the goal, over
 * sixteen directions as in Galin et al., "Procedural Generation of Roads" (2010). It knows no
 * bends. A step that is too steep counts as the length of the switchbacks that would climb it. */
#include "route.h"

#include <orograph/kit/grid.h>

typedef struct {
    int8_t x, y;
} cell_step;

static const cell_step steps[] = {{1, 0},  {2, 1},  {1, 1},  {1, 2},   {0, 1},   {-1, 2},
                                  {-1, 1}, {-2, 1}, {-1, 0}, {-2, -1}, {-1, -1}, {-1, -2},
                                  {0, -1}, {1, -2}, {1, -1}, {2, -1}};

typedef struct {
    const landscape *land;
    const cost_field *field;
} averaging;

static void average_row(oro_node *node, void *context, int64_t row)
{
    (void)node;
    const averaging *a = context;
    const oro_grid *grid = &a->field->grid;
    const double third = grid->spacing / 3;
    for (int64_t column = 0, i = row * grid->width; column < grid->width; column++, i++)
        for (int y = -1; y <= 1; y++)
            for (int x = -1; x <= 1; x++) {
                const plot s =
                    plot_at(&a->land->map, (oro_point){oro_grid_x(grid, column) + x * third,
                                                       oro_grid_y(grid, row) + y * third, 0});
                a->field->heights[i] += s.ground / 9;
                a->field->tolls[i] += s.value / 9;
            }
}

cost_field cost_field_create(oro_node *node, const landscape *land)
{
    const box *b = &land->bounds;
    cost_field field = {.grid = {.width = (int64_t)((b->east - b->west) / land->step) + 2,
                                 .height = (int64_t)((b->south - b->north) / land->step) + 2,
                                 .spacing = land->step,
                                 .origin_x = b->west,
                                 .origin_y = b->north}};
    const int64_t count = field.grid.width * field.grid.height;
    field.heights = oro_alloc(node, 3 * count, sizeof *field.heights);
    field.tolls = field.heights + count;
    field.costs = field.tolls + count;
    field.goals = oro_alloc(node, count, sizeof *field.goals);
    forget_goals(&field);
    oro_parallel(node, field.grid.height, average_row, &(averaging){land, &field});
    return field;
}

void cost_field_release(oro_node *node, cost_field *field)
{
    oro_release(node, field->heights);
    oro_release(node, field->goals);
    heap_release(node, &field->open);
}

void forget_goals(cost_field *field)
{
    for (int64_t i = 0; i < field->grid.width * field->grid.height; i++)
        field->costs[i] = INFINITY;
}

static float run_per_rise(const landscape *land)
{
    return (float)(1 / oro_max(land->options->max_grade, 1e-4));
}

static void offer(oro_node *node, cost_field *field, int64_t cell, float cost, int32_t goal)
{
    if (cost < field->costs[cell]) {
        field->costs[cell] = cost;
        field->goals[cell] = goal;
        heap_push(node, &field->open, cost, cell);
    }
}

void add_goal(oro_node *node, cost_field *field, oro_point at, double debt, int32_t number)
{
    const oro_grid *grid = &field->grid;
    for (int k = 0; k < 4; k++) {
        const int64_t cell = grid_place_of(grid, at).index + k % 2 + k / 2 * grid->width;
        const double cost = plan_distance(grid_point(grid, cell), at) * field->tolls[cell] + debt;
        offer(node, field, cell, (float)cost, number);
    }
}

void spread_costs(oro_node *node, const landscape *land, cost_field *field)
{
    const int64_t width = field->grid.width, height = field->grid.height;
    const float *tolls = field->tolls, *heights = field->heights, per_rise = run_per_rise(land);
    float lengths[ORO_COUNT(steps)];
    for (size_t k = 0; k < ORO_COUNT(steps); k++)
        lengths[k] = (float)(sqrt(steps[k].x * steps[k].x + steps[k].y * steps[k].y) * land->step);
    for (int64_t done = 0; field->open.count; done++) {
        const heap_entry next = heap_pop(&field->open);
        const int64_t from = next.item, column = from % width, row = from / width;
        if (done % 16384 == 0)
            oro_progress(node, 0);
        for (size_t k = 0; k < ORO_COUNT(steps) && next.key == field->costs[from]; k++) {
            const cell_step s = steps[k];
            const int64_t to = from + s.y * width + s.x, half = s.y / 2 * width + s.x / 2;
            if ((uint64_t)(column + s.x) >= (uint64_t)width ||
                (uint64_t)(row + s.y) >= (uint64_t)height || field->costs[to] <= next.key)
                continue;
            /* A knight's move pays for the two cells that it passes as well. */
            const float toll =
                (tolls[from] + tolls[from + half] + tolls[to - half] + tolls[to]) / 4;
            const float run = oro_maxf(lengths[k], fabsf(heights[to] - heights[from]) * per_rise);
            offer(node, field, to, field->costs[from] + run * toll, field->goals[from]);
        }
    }
}

double cost_to_goal(const landscape *land, const cost_field *field, oro_point at)
{
    const grid_place p = grid_place_of(&field->grid, at);
    int64_t cells[4], best = p.index;
    for (int k = 0; k < 4; k++) {
        cells[k] = p.index + k % 2 + k / 2 * field->grid.width;
        best = field->costs[cells[k]] < field->costs[best] ? cells[k] : best;
    }
    /* A cell inside a costly wall must not make the way along the wall look costly. */
    float costs[4];
    for (int k = 0; k < 4; k++) {
        const float rise = fabsf(field->heights[cells[k]] - field->heights[best]);
        const float run = oro_maxf((float)land->step, rise * run_per_rise(land));
        costs[k] =
            oro_minf(field->costs[cells[k]], field->costs[best] + 3 * run * field->tolls[best]);
    }
    return oro_mixf(oro_mixf(costs[0], costs[1], p.east), oro_mixf(costs[2], costs[3], p.east),
                    p.south);
}
