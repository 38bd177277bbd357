/* Routes rivers along the true drainage: the longest stems first, then their tributaries. */
#include "river.h"

#include "common/discharge.h"
#include "common/places.h"
#include <orograph/kit/drainage.h>
#include <orograph/kit/heap.h>
#include <orograph/kit/segment.h>

#include <orograph/math.h>
#include <stdlib.h>

enum { MOST_RAIN = 1000000 };

typedef struct {
    const river *options;
    oro_node *node;
    const oro_grid *grid, *map;
    const float *lakes; /* or NULL */
    drainage water;
    float *drained; /* by cell: the cells that drain through it, each times its rain */
    routing *result;
    uint32_t *point_at;    /* by cell: one more than the number of the river point there, or 0 */
    uint32_t *captor_at;   /* by cell: one more than the cell of a river nearby, or 0 */
    ARRAY(uint32_t) cells; /* of the river being traced */
    ARRAY(bool) is_end;    /* by river point: a source or a mouth */
    place_table source_squares;
    ARRAY(oro_point) sources; /* by square */
} tracer;

/* The longest way by which water comes to a cell. */
typedef struct {
    float length; /* in cells; 0 until something drains here */
    uint32_t head;
} stem;

static bool is_mouth(const tracer *t, uint32_t cell)
{
    return drainage_is_outlet(&t->water, cell) || (t->lakes && is_lake(t->lakes[cell]));
}

static oro_point position_of(const tracer *t, uint32_t cell)
{
    return (oro_point){
        oro_min(oro_grid_x(t->grid, cell % t->water.width), oro_grid_x(t->map, t->map->width - 1)),
        oro_min(oro_grid_y(t->grid, cell / t->water.width), oro_grid_y(t->map, t->map->height - 1)),
        0};
}

static uint64_t lot_of(const tracer *t, uint32_t cell)
{
    const oro_point at = position_of(t, cell);
    return place_hash(t->node->seed, at.x, at.y);
}

static void offer(const tracer *t, heap *heads, stem branch)
{
    if (branch.length > 0 && branch.length * t->grid->spacing >= t->result->min_length) {
        const double luck = oro_unit(lot_of(t, branch.head));
        heap_push(t->node, heads, -branch.length * (1 + luck / 4), branch.head);
    }
}

static void gather_rain(tracer *t, const float *rain)
{
    const int64_t count = t->water.width * t->water.height;
    t->drained = oro_alloc(t->node, count, sizeof *t->drained);
    for (int64_t i = 0; i < count; i++) {
        const uint32_t cell = t->water.order[i];
        t->drained[cell] += rain ? oro_clampf(rain[cell], 0, MOST_RAIN) : 1;
        if (!is_mouth(t, cell))
            t->drained[drainage_receiver(&t->water, cell)] += t->drained[cell];
    }
}

static double area_drained(const tracer *t, uint32_t cell)
{
    return t->drained[cell] * t->grid->spacing * t->grid->spacing;
}

/* Splits the drainage into branches, of which the longer goes on wherever two meet. Returns their
 * heads, roughly the longest first: luck keeps a symmetric island from favoring a direction. */
static heap rank_heads(const tracer *t)
{
    const int64_t count = t->water.width * t->water.height;
    stem *stems = oro_alloc(t->node, count, sizeof *stems);
    heap heads = {0};
    t->result->is_too_dry = true;
    for (int64_t i = 0; i < count; i++) {
        const uint32_t cell = t->water.order[i];
        stem own = stems[cell];
        if (is_mouth(t, cell)) {
            offer(t, &heads, own);
            continue;
        }
        const double area = area_drained(t, cell);
        if (area == 0 || area < t->options->catchment * SQUARE_METERS_A_KM2)
            continue;
        t->result->is_too_dry = false;
        own.head = own.length > 0 ? own.head : cell;
        own.length += t->water.direction[cell] >= DRAINAGE_DIAGONAL ? (float)ORO_SQRT2 : 1;
        stem *below = &stems[drainage_receiver(&t->water, cell)];
        const bool goes_on =
            own.length != below->length ? own.length > below->length : lot_of(t, cell) & 1;
        offer(t, &heads, goes_on ? *below : own);
        *below = goes_on ? own : *below;
    }
    oro_release(t->node, stems);
    return heads;
}

/* Sources are filed in squares so small that none holds two. */
static double source_square(const tracer *t, double offset)
{
    return floor(offset / oro_max(t->options->clearance / 1.5, t->grid->spacing / 1.5));
}

static bool is_near_a_source(const tracer *t, oro_point p)
{
    const double column = source_square(t, p.x), row = source_square(t, p.y);
    for (int y = -2; y <= 2; y++)
        for (int x = -2; x <= 2; x++) {
            const int32_t found = place_find(&t->source_squares, column + x, row + y);
            if (found >= 0 && plan_distance(t->sources.items[found], p) < t->options->clearance)
                return true;
        }
    return false;
}

static void file_source(tracer *t, oro_point p)
{
    if (place_number(t->node, &t->source_squares, source_square(t, p.x), source_square(t, p.y)) ==
        t->sources.count)
        ARRAY_PUSH(t->node, &t->sources, p);
}

/* point_at of the cell in a direction, or 0 off the map. */
static uint32_t point_beside(const tracer *t, uint32_t cell, int direction)
{
    static const int8_t east[] = {1, -1, 0, 0, 1, -1, -1, 1}, south[] = {0, 0, 1, -1, 1, -1, 1, -1};
    const int64_t x = cell % t->water.width + east[direction];
    const int64_t y = cell / t->water.width + south[direction];
    const bool is_on_map = x >= 0 && y >= 0 && x < t->water.width && y < t->water.height;
    return is_on_map ? t->point_at[y * t->water.width + x] : 0;
}

static void cut_back_to(tracer *t, int64_t count)
{
    while (t->cells.count > count)
        t->point_at[t->cells.items[--t->cells.count]] = 0;
}

/* Adds a cell to the river. If that touches its earlier course, the loop between is dropped. */
static void extend(tracer *t, uint32_t cell)
{
    const int64_t first = t->result->lines.open;
    if (t->point_at[cell] > first)
        cut_back_to(t, t->point_at[cell] - first - 1);
    for (int direction = 0; direction < 8; direction++) {
        const uint32_t point = point_beside(t, cell, direction);
        if (point > first)
            cut_back_to(t, point - first);
    }
    ARRAY_PUSH(t->node, &t->cells, cell);
    t->point_at[cell] = (uint32_t)(first + t->cells.count);
}

/* The point of an earlier river that lies straight beside a cell, or -1. Joining there, before any
 * diagonal step, rules out an X. */
static int64_t river_beside(const tracer *t, uint32_t cell)
{
    int64_t found = -1;
    for (int direction = 0; direction < DRAINAGE_DIAGONAL; direction++) {
        const int64_t point = (int64_t)point_beside(t, cell, direction) - 1;
        if (point < t->result->lines.open && point > found)
            found = point;
    }
    return found;
}

/* The neighbor of a cell that lies most nearly on the way to another. */
static uint32_t step_towards(const tracer *t, uint32_t cell, uint32_t goal)
{
    const int64_t width = t->water.width;
    const int64_t east = goal % width - cell % width, south = goal / width - cell / width;
    const int64_t across = 2 * llabs(east) > llabs(south) ? (east > 0 ? 1 : -1) : 0;
    const int64_t down = 2 * llabs(south) > llabs(east) ? (south > 0 ? 1 : -1) : 0;
    return (uint32_t)(cell + down * width + across);
}

/* Follows the water from a head. Returns the point of the river that it joins, or -1. */
static int64_t trace(tracer *t, uint32_t cell)
{
    for (uint32_t captor = 0;;) {
        extend(t, cell);
        const int64_t joined = river_beside(t, cell);
        if (joined >= 0 || is_mouth(t, cell))
            return joined;
        captor = captor ? captor : t->captor_at[cell];
        cell = captor ? step_towards(t, cell, captor - 1) : drainage_receiver(&t->water, cell);
        if (t->point_at[cell] && t->point_at[cell] <= t->result->lines.open)
            return t->point_at[cell] - 1;
    }
}

/* Marks the cells so near to the new river that another there would touch it, and must join it. */
static void claim_banks(const tracer *t)
{
    const int64_t width = t->water.width, height = t->water.height;
    const double radius =
        oro_min(t->options->width / t->grid->spacing + 1, (double)(width + height));
    const int64_t reach = (int64_t)radius, stride = reach / 4 + 1;
    for (int64_t i = 0; i < t->cells.count; i += stride) {
        const uint32_t cell = t->cells.items[i];
        const int64_t column = cell % width, row = cell / width;
        for (int64_t y = row > reach ? row - reach : 0; y <= row + reach && y < height; y++) {
            const int64_t half = (int64_t)sqrt(radius * radius - (double)((y - row) * (y - row)));
            for (int64_t x = column > half ? column - half : 0; x <= column + half && x < width;
                 x++)
                t->captor_at[y * width + x] = cell + 1;
        }
    }
}

static bool is_worth_keeping(const tracer *t, int64_t joined)
{
    double length = 0;
    for (int64_t i = 1; i < t->cells.count; i++)
        length +=
            plan_distance(position_of(t, t->cells.items[i - 1]), position_of(t, t->cells.items[i]));
    const bool shares_an_end =
        joined >= 0 && (t->is_end.items[joined] || is_mouth(t, ARRAY_LAST(&t->cells)));
    return length > 0 && length >= t->result->min_length && !shares_an_end;
}

static void try_head(tracer *t, uint32_t head)
{
    if (t->point_at[head] || t->captor_at[head] || is_near_a_source(t, position_of(t, head)))
        return;
    t->cells.count = 0;
    const int64_t joined = trace(t, head);
    if (!is_worth_keeping(t, joined)) {
        cut_back_to(t, 0);
        return;
    }

    paths_builder *lines = &t->result->lines;
    for (int64_t i = 0; i < t->cells.count; i++) {
        paths_add(lines, position_of(t, t->cells.items[i]), 0);
        ARRAY_PUSH(t->node, &t->result->discharges,
                   discharge_of(area_drained(t, t->cells.items[i])));
        ARRAY_PUSH(t->node, &t->is_end, i == 0 || (joined < 0 && i + 1 == t->cells.count));
    }
    ease_line(t->options, t->node, lines->points.items + lines->open, t->cells.count);
    const oro_point last = ARRAY_LAST(&lines->points);
    const oro_point end = joined >= 0 ? lines->points.items[joined]
                          : is_own_draft(t->node) && t->grid->spacing == t->map->spacing
                              ? last
                              : true_mouth(t->options, t->node, last);
    if (!same_place(end, last)) {
        paths_add(lines, end, 0);
        ARRAY_PUSH(t->node, &t->result->discharges, 0);
        ARRAY_PUSH(t->node, &t->is_end, true);
    }
    paths_end(lines, ORO_PATH_DOWNHILL);
    file_source(t, position_of(t, head));
    claim_banks(t);
}

void route_by_flow(const river *r, oro_node *node, routing *result)
{
    const oro_grid *grid = &r->lattice;
    const float *ground = read_draft(node, RIVER_GROUND, grid), sea_level = (float)r->sea_level;
    const int64_t count = grid->width * grid->height;
    for (int64_t i = 0; i < count; i++) {
        result->has_land |= ground[i] > sea_level;
        result->has_sea |= ground[i] <= sea_level;
    }
    result->min_length = oro_given(r->min_length) ? r->min_length : 8 * grid->spacing;

    tracer t = {.options = r,
                .node = node,
                .grid = grid,
                .map = &node->in[RIVER_GROUND]->grid,
                .lakes = read_draft(node, RIVER_LAKES, grid),
                .result = result};
    t.water = drainage_find(node, ground, grid->width, grid->height, sea_level, NULL);
    const float *rain = read_draft(node, RIVER_RAIN, grid);
    gather_rain(&t, rain);
    t.source_squares = place_table_create(node, 0);
    heap heads = rank_heads(&t);
    t.point_at = oro_alloc(node, count, sizeof *t.point_at);
    t.captor_at = oro_alloc(node, count, sizeof *t.captor_at);
    while (heads.count && result->lines.flags.count < r->count) {
        oro_progress(node, (double)result->lines.flags.count / r->count);
        try_head(&t, (uint32_t)heap_pop(&heads).item);
    }

    oro_release(node, ground);
    oro_release(node, t.lakes);
    oro_release(node, rain);
    heap_release(node, &heads);
    drainage_release(node, &t.water);
    place_table_release(node, &t.source_squares);
    oro_release(node, t.drained);
    oro_release(node, t.point_at);
    oro_release(node, t.captor_at);
    oro_release(node, t.cells.items);
    oro_release(node, t.is_end.items);
    oro_release(node, t.sources.items);
}
