/* Parcels follow the interpolated gradient, as in the flow tracing of Lea (1992), so no track
 * follows the grid. A track's length is limited, which keeps the result local. */
#include "ground/runoff.h"
#include "common/quads.h"
#include "common/ramps.h"
#include "ground/zeros.h"

/* The share of its heading that a parcel keeps. It damps zigzags in a bed. */
#define INERTIA 0.35f

/* Columns between parcels that are taken in turn. Neighbors often share a cell, and the second must
 * then wait for the first. */
enum { STAGGER = 8 };

/* One row's parcels. Each is placed from its own start, so that its bits are those of any block.
 * Those past `count` only fill the last vector. */
typedef struct {
    int32_t count;
    float *column; /* where it starts */
    float *x, *y, *east, *south, *load;
    float *across, *down; /* where it is in its cell */
    int32_t *cell;
    float *pull_east, *pull_south;
} parcels;

typedef struct {
    int32_t width, height;
    gradient *gradients;
    quad *passed; /* by cell, for its north-west, south-west, north-east and south-east corners */
} hillside;

static parcels make_parcels(oro_node *node, int32_t count)
{
    return (parcels){.column = zeros(node, count),
                     .x = zeros(node, count),
                     .y = zeros(node, count),
                     .east = zeros(node, count),
                     .south = zeros(node, count),
                     .load = zeros(node, count),
                     .across = zeros(node, count),
                     .down = zeros(node, count),
                     .cell = oro_scratch(node, count, sizeof(int32_t)),
                     .pull_east = zeros(node, count),
                     .pull_south = zeros(node, count)};
}

static hillside make_hillside(oro_node *node, patch ground)
{
    hillside side = {ground.rect.width, ground.rect.height, NULL, NULL};
    const int64_t cells = (int64_t)side.width * side.height;
    side.gradients = oro_scratch(node, cells, sizeof(gradient));
    side.passed = memset(oro_scratch(node, cells, sizeof(quad)), 0, (size_t)cells * sizeof(quad));
    const float per_cell = (float)(1 / ground.cell);
    for (int64_t y = 0; y < side.height; y++) {
        const float *z = patch_row(&ground, y);
        gradient *restrict row = side.gradients + y * side.width;
        for (int32_t x = 0; x < side.width; x++)
            row[x] = gradient_at(z + x, ground.view.stride, per_cell);
    }
    return side;
}

/* They start in the black cells of a chessboard, each with the supply of two, if there is any. */
static void release_parcels(parcels *all, uint32_t key, const patch *supply, int32_t row)
{
    const uint32_t west = (uint32_t)supply->rect.x, north = (uint32_t)(supply->rect.y + row);
    parcels p = *all;
    p.count = 0;
    for (uint32_t first = north & 1; first < STAGGER; first += 2)
        for (int32_t x = (int32_t)((first - west) % STAGGER); x < supply->rect.width;
             x += STAGGER) {
            p.column[p.count] = (float)x;
            p.load[p.count] = supply->view.data ? 2 * patch_row(supply, row)[x] : 2;
            p.count += p.load[p.count] > 0;
        }
    for (int32_t i = p.count; i < whole_vectors(p.count); i++)
        p.load[i] = 0;
    all->count = p.count;
    INDEPENDENT
    for (int32_t i = 0; i < whole_vectors(p.count); i++) {
        const uint32_t bits = oro_hash32(key, west + (uint32_t)(int32_t)p.column[i], north);
        p.x[i] = 0.25f + oro_unitf(bits) / 2;
        p.y[i] = 0.25f + oro_unitf(bits << 16) / 2;
        p.east[i] = p.south[i] = 0;
    }
}

/* One that has left the hillside is held at its rim, too far out to reach the result again. */
static void locate_parcels(parcels p, hillside side, int32_t row)
{
    INDEPENDENT
    for (int32_t i = 0; i < whole_vectors(p.count); i++) {
        const float left = oro_floorf(p.x[i]), top = oro_floorf(p.y[i]);
        const float column = held_to(p.column[i] + left, 0, (float)(side.width - 2));
        const float line = held_to((float)row + top, 0, (float)(side.height - 2));
        p.across[i] = p.x[i] - left;
        p.down[i] = p.y[i] - top;
        p.cell[i] = (int32_t)line * side.width + (int32_t)column;
    }
}

static void mark_cells(parcels p, hillside side)
{
    for (int32_t first = 0; first < p.count; first += LANES) {
        members corners;
        FOR_LANES (i, LANES) {
            const float load = p.load[first + i], across = p.across[first + i];
            const float lower = load * p.down[first + i], upper = load - lower;
            corners.of[0][i] = upper - upper * across;
            corners.of[1][i] = lower - lower * across;
            corners.of[2][i] = upper * across;
            corners.of[3][i] = lower * across;
        }
        add_quads(side.passed, p.cell + first, &corners);
    }
}

/* One part of the gradient within a cell, from its four corners. */
ORO_INLINE float pull_within(const members *north, const members *south, int32_t part, int32_t i,
                             float across, float down)
{
    const float west = north->of[part][i] * (1 - down) + south->of[part][i] * down,
                east = north->of[part + 2][i] * (1 - down) + south->of[part + 2][i] * down;
    return west * (1 - across) + east * across;
}

static void find_pulls(parcels p, hillside side)
{
    AROUND_LANES
    for (int32_t first = 0; first < p.count; first += LANES) {
        const members north = gather_quads(side.gradients, sizeof(gradient), p.cell + first),
                      south = gather_quads(side.gradients + side.width, sizeof(gradient),
                                           p.cell + first);
        FOR_LANES (i, LANES) {
            const float across = p.across[first + i], down = p.down[first + i];
            p.pull_east[first + i] = pull_within(&north, &south, 0, i, across, down);
            p.pull_south[first + i] = pull_within(&north, &south, 1, i, across, down);
        }
    }
}

/* A parcel that is turned back has met a pit, and soaks away instead of deepening it. As one loop,
 * this would be too long a chain for the processor to overlap its turns. */
static void move_parcels(parcels p)
{
    INDEPENDENT
    for (int32_t i = 0; i < whole_vectors(p.count); i++) {
        const gradient pull = {p.pull_east[i], p.pull_south[i]};
        const float per_pull = -1 / (gradient_length(pull) + 1e-6f);
        p.pull_east[i] = pull.east * per_pull;
        p.pull_south[i] = pull.south * per_pull;
    }
    INDEPENDENT
    for (int32_t i = 0; i < whole_vectors(p.count); i++) {
        const float east = p.pull_east[i], south = p.pull_south[i];
        const gradient was = {p.east[i], p.south[i]},
                       way = {INERTIA * was.east + (1 - INERTIA) * east,
                              INERTIA * was.south + (1 - INERTIA) * south};
        p.load[i] *= held_to(1 + 2 * (east * was.east + south * was.south), 0, 1);
        p.east[i] = way.east;
        p.south[i] = way.south;
        p.x[i] += way.east;
        p.y[i] += way.south;
    }
}

/* A cell's sum is in the order of rows, steps and staggered columns, whatever the rectangle. */
void run_off(oro_node *node, patch ground, patch supply, int32_t steps, patch passed)
{
    const uint64_t mark = oro_scratch_mark(node);
    const int32_t rim = steps + RUNOFF_RIM - 1;
    const oro_rect rect = oro_rect_grown(passed.rect, rim, rim);
    const hillside side = make_hillside(node, patch_part(ground, rect));
    parcels p = make_parcels(node, whole_vectors(side.width));
    supply = supply.view.data ? patch_part(supply, rect) : (patch){.rect = rect};
    for (int32_t row = 0; row < side.height; row++) {
        release_parcels(&p, (uint32_t)node->seed, &supply, row);
        for (int32_t step = 0; step < steps; step++) {
            locate_parcels(p, side, row);
            mark_cells(p, side);
            if (step + 1 < steps) {
                find_pulls(p, side);
                move_parcels(p);
            }
        }
    }
    for (int64_t y = 0; y < passed.rect.height; y++) {
        const quad *below = side.passed + (y + rim) * side.width + rim, *above = below - side.width;
        float *restrict row = patch_row(&passed, y);
        for (int32_t x = 0; x < passed.rect.width; x++)
            row[x] =
                ((below[x][0] + below[x - 1][2]) + (above[x][1] + above[x - 1][3])) / (float)steps;
    }
    oro_scratch_rewind(node, mark);
}
