/* Dart throwing in rounds. In each, every empty cell throws one dart, and a dart stays unless it is
 * too near to an earlier point or to a stronger dart of the same round. A round looks only four
 * cells far, so a square of cells can be settled from a rim of known width around it. */
#include "poisson.h"

#include <orograph/math.h>

enum { NEAR = 2 /* cells */, WIDEST_RIM = 2 * NEAR * FULL_ROUNDS, SQUARE = 256 };

/* A cell's diagonal is the spacing, so it holds one point at most. The excess covers rounding. */
#define TOO_NEAR_SQUARED 2.00001f
#define NOWHERE 100.0f

/* A square of cells with its rim. Positions are within the cell, in cells, or NOWHERE. */
typedef struct {
    int64_t column, row; /* of its first cell */
    int32_t width, height;
    float *point_x, *point_y, *dart_x, *dart_y, *strength;
} board;

typedef struct {
    uint64_t seed;
    int32_t rounds;
    box area;
    double cell;                        /* its side, in meters */
    int64_t column, row, columns, rows; /* the cells that cover the area */
    dart_list *found;
} throwing;

ORO_INLINE bool too_near(float dx, float dy)
{
    return dx * dx + dy * dy < TOO_NEAR_SQUARED;
}

/* Sets `blocked` where a dart of row y lies too near to a point in the row `dy` from it. */
static void meet_points(const board *b, int32_t y, int32_t dy, int32_t inset,
                        int32_t *restrict blocked)
{
    const float *x0 = b->dart_x + y * b->width, *y0 = b->dart_y + y * b->width;
    const float *x1 = b->point_x + (y + dy) * b->width, *y1 = b->point_y + (y + dy) * b->width;
    for (int32_t i = inset, end = b->width - inset; i < end; i++)
        for (int32_t dx = -NEAR; dx <= NEAR; dx++)
            blocked[i] |= too_near(x1[i + dx] - x0[i] + (float)dx, y1[i + dx] - y0[i] + (float)dy);
}

/* Counts the darts in that row that are too near and no weaker. Each dart also meets itself. */
static void meet_darts(const board *b, int32_t y, int32_t dy, int32_t inset,
                       int32_t *restrict rivals)
{
    const float *x0 = b->dart_x + y * b->width, *y0 = b->dart_y + y * b->width;
    const float *x1 = x0 + dy * b->width, *y1 = y0 + dy * b->width;
    const float *own = b->strength + y * b->width, *other = own + dy * b->width;
    for (int32_t i = inset, end = b->width - inset; i < end; i++)
        for (int32_t dx = -NEAR; dx <= NEAR; dx++)
            rivals[i] += too_near(x1[i + dx] - x0[i] + (float)dx, y1[i + dx] - y0[i] + (float)dy) &
                         (other[i + dx] >= own[i]);
}

static void throw_row(const board *b, uint32_t seed, int32_t y, int32_t inset)
{
    float *restrict x0 = b->dart_x + y * b->width, *restrict y0 = b->dart_y + y * b->width;
    float *restrict strength = b->strength + y * b->width;
    const int32_t end = b->width - inset;
    for (int32_t i = inset; i < end; i++) {
        const uint32_t bits =
            oro_hash32(seed, (uint32_t)b->column + (uint32_t)i, (uint32_t)(b->row + y));
        x0[i] = oro_unitf(bits);
        y0[i] = oro_unitf(oro_scramble32(bits + 1));
        strength[i] = oro_unitf(oro_scramble32(bits + 2));
    }
    int32_t blocked[SQUARE + 2 * WIDEST_RIM] = {0};
    for (int32_t dy = -NEAR; dy <= NEAR; dy++)
        meet_points(b, y, dy, inset, blocked);
    for (int32_t i = inset; i < end; i++)
        strength[i] = blocked[i] ? -1 : strength[i];
}

static void settle_row(const board *b, int32_t y, int32_t inset)
{
    int32_t rivals[SQUARE + 2 * WIDEST_RIM] = {0};
    for (int32_t dy = -NEAR; dy <= NEAR; dy++)
        meet_darts(b, y, dy, inset, rivals);
    float *restrict x1 = b->point_x + y * b->width, *restrict y1 = b->point_y + y * b->width;
    const float *x0 = b->dart_x + y * b->width, *y0 = b->dart_y + y * b->width;
    const float *strength = b->strength + y * b->width;
    for (int32_t i = inset, end = b->width - inset; i < end; i++) {
        const bool stays = (rivals[i] == 1) & (strength[i] >= 0);
        const float new_x = x0[i], new_y = y0[i], old_x = x1[i], old_y = y1[i];
        x1[i] = stays ? new_x : old_x;
        y1[i] = stays ? new_y : old_y;
    }
}

static void play_rounds(oro_node *node, const throwing *t, board *b)
{
    const int32_t cells = b->width * b->height;
    float **planes[] = {&b->point_x, &b->point_y, &b->dart_x, &b->dart_y, &b->strength};
    for (size_t i = 0; i < ORO_COUNT(planes); i++)
        *planes[i] = oro_scratch(node, cells, sizeof(float));
    for (int32_t i = 0; i < cells; i++)
        b->point_x[i] = b->point_y[i] = NOWHERE;

    for (int32_t round = 0, inset = 0; round < t->rounds; round++) {
        const uint32_t seed = (uint32_t)oro_hash(t->seed, round);
        inset += NEAR;
        for (int32_t y = inset; y < b->height - inset; y++)
            throw_row(b, seed, y, inset);
        inset += NEAR;
        for (int32_t y = inset; y < b->height - inset; y++)
            settle_row(b, y, inset);
    }
}

static int64_t squares_in(int64_t cells)
{
    return (cells + SQUARE - 1) / SQUARE;
}

static void settle_square(oro_node *node, void *context, int64_t index)
{
    throwing *t = context;
    const int64_t left = index % squares_in(t->columns) * SQUARE;
    const int64_t top = index / squares_in(t->columns) * SQUARE;
    const int32_t rim = 2 * NEAR * t->rounds;
    board b = {.column = t->column + left - rim,
               .row = t->row + top - rim,
               .width =
                   (int32_t)(t->columns - left < SQUARE ? t->columns - left : SQUARE) + 2 * rim,
               .height = (int32_t)(t->rows - top < SQUARE ? t->rows - top : SQUARE) + 2 * rim};
    play_rounds(node, t, &b);

    oro_take_turn(node);
    const uint64_t seed = oro_hash(t->seed, t->rounds);
    for (int32_t j = rim; j < b.height - rim; j++)
        for (int32_t i = rim; i < b.width - rim; i++) {
            const int32_t at = j * b.width + i;
            const double x = ((double)(b.column + i) + b.point_x[at]) * t->cell;
            const double y = ((double)(b.row + j) + b.point_y[at]) * t->cell;
            if (b.point_x[at] != NOWHERE && area_holds(t->area, x, y))
                ARRAY_PUSH(
                    node, t->found,
                    (dart){.x = x, .y = y, .hash = oro_hash2(seed, b.column + i, b.row + j)});
        }
}

/* Hashes are uniform, so sorting by their high bits leaves only a few neighbors to swap. */
dart_list sort_by_hash(oro_node *node, dart_list darts)
{
    const uint64_t count = (uint64_t)darts.count;
    int64_t *starts = oro_alloc(node, darts.count + 1, sizeof *starts);
    for (uint64_t i = 0; i < count; i++)
        starts[((darts.items[i].hash >> 32) * count >> 32) + 1]++;
    for (uint64_t i = 0; i < count; i++)
        starts[i + 1] += starts[i];

    dart *sorted = oro_alloc(node, darts.count, sizeof *sorted);
    for (uint64_t i = 0; i < count; i++)
        sorted[starts[(darts.items[i].hash >> 32) * count >> 32]++] = darts.items[i];
    for (uint64_t i = 1; i < count; i++)
        for (dart *at = sorted + i; at > sorted && at[-1].hash > at->hash; at--) {
            const dart lesser = *at;
            *at = at[-1];
            at[-1] = lesser;
        }
    oro_release(node, starts);
    oro_release(node, darts.items);
    return (dart_list){sorted, darts.count, darts.count};
}

void add_poisson_darts(oro_node *node, uint64_t seed, box area, double spacing, int32_t rounds,
                       dart_list *darts)
{
    throwing t = {seed, rounds, area, .cell = spacing / ORO_SQRT2, .found = darts};
    t.column = (int64_t)floor(area.west / t.cell);
    t.row = (int64_t)floor(area.north / t.cell);
    t.columns = (int64_t)floor(area.east / t.cell) - t.column + 1;
    t.rows = (int64_t)floor(area.south / t.cell) - t.row + 1;
    /* A cell is half a square of the spacing. Asking now refuses too many before any work. */
    ARRAY_RESERVE(node, darts,
                  darts->count + (int64_t)(POISSON_DENSITY / 1.9 * (double)(t.columns * t.rows)));
    oro_parallel(node, squares_in(t.columns) * squares_in(t.rows), settle_square, &t);
}
