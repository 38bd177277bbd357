/* Reads a heightmap at points, in as few pulls as their order allows. */
#include "compute/pull.h"

#include "compute/activity.h"

#include <math.h>

enum { BLOCK_WIDTH = 256, BLOCK_HEIGHT = 128 /* of the pulls for sorted points */ };

/* A pull costs about as much to start as a thousand samples do to compute. */
enum { POINTS_PER_TASK = 256, SAMPLES_PER_PULL = 1024 };

typedef struct {
    result *heights;
    oro_point *points;
    int64_t count;
} draping;

/* A position in samples, kept on the grid. */
static double sample_position(double meters, double spacing, int64_t samples, int64_t margin)
{
    const double position = meters / spacing, last = (double)(samples - 1 + margin);
    return position > (double)-margin ? (position < last ? position : last) : (double)-margin;
}

/* Where a point lies on a grid: in the cell at (column, row), and how far across it. */
typedef struct {
    int64_t column, row;
    double across, down;
} spot;

static spot spot_of(const oro_grid *grid, const oro_point *point)
{
    const double u =
        sample_position(point->x - grid->origin_x, grid->spacing, grid->width, grid->margin);
    const double v =
        sample_position(point->y - grid->origin_y, grid->spacing, grid->height, grid->margin);
    return (spot){(int64_t)floor(u), (int64_t)floor(v), u - floor(u), v - floor(v)};
}

/* How many spots, from the first on, lie close enough together to share one rectangle. */
static int64_t gather_spots(const spot *spots, int64_t count, oro_rect *rect)
{
    int64_t left = spots->column, right = left, top = spots->row, bottom = top, taken = 0;
    for (; taken < count; taken++) {
        left = spots[taken].column < left ? spots[taken].column : left;
        right = spots[taken].column > right ? spots[taken].column : right;
        top = spots[taken].row < top ? spots[taken].row : top;
        bottom = spots[taken].row > bottom ? spots[taken].row : bottom;
        if ((double)(right - left + 2) * (double)(bottom - top + 2) > SAMPLES_PER_PULL)
            break;
        *rect = (oro_rect){left, top, (int32_t)(right - left + 2), (int32_t)(bottom - top + 2)};
    }
    return taken;
}

static double height_at(const oro_view *view, oro_rect rect, spot at)
{
    const float *above = oro_view_row(view, 0, at.row - rect.y) + (at.column - rect.x);
    const float *below = above + view->stride;
    const double north = above[0] + ((double)above[1] - above[0]) * at.across;
    const double south = below[0] + ((double)below[1] - below[0]) * at.across;
    return north + (south - north) * at.down;
}

static void drape_some(oro_node *node, void *context, int64_t index)
{
    (void)node;
    const draping *all = context;
    oro_point *points = all->points + index * POINTS_PER_TASK;
    const int64_t left = all->count - index * POINTS_PER_TASK;
    const int64_t count = left < POINTS_PER_TASK ? left : POINTS_PER_TASK;
    spot spots[POINTS_PER_TASK];
    for (int64_t i = 0; i < count; i++)
        spots[i] = spot_of(&all->heights->maker->node.grid, &points[i]);

    for (int64_t i = 0; i < count;) {
        const uint64_t mark = scratch_mark();
        oro_rect rect = {0};
        oro_view view = {0};
        const int64_t end = i + gather_spots(spots + i, count - i, &rect);
        pull(all->heights, rect, &view);
        for (; i < end; i++)
            points[i].z = height_at(&view, rect, spots[i]);
        scratch_rewind(mark);
    }
}

/* An endless world has too many blocks to number them. */
typedef struct {
    int64_t row, column;
} block_place;

/* Points in no order, as `scatter` gives them, would each compute all the halos behind their own
 * four samples. So they are sorted into blocks, and each block is pulled once. */
typedef struct {
    block_place block;
    int64_t point;
} sorted_point;

typedef struct {
    const draping *all;
    const sorted_point *sorted;
    const int64_t *starts; /* by task, into `sorted` */
} sorted_draping;

static spot spot_of_point(const draping *all, int64_t point)
{
    return spot_of(&all->heights->maker->node.grid, &all->points[point]);
}

static block_place block_of_point(const draping *all, int64_t point)
{
    const int64_t margin = all->heights->maker->node.grid.margin;
    const spot at = spot_of_point(all, point);
    return (block_place){(at.row + margin) / BLOCK_HEIGHT, (at.column + margin) / BLOCK_WIDTH};
}

/* Row by row, the order in which tiles are best reused. */
static int32_t order_of(block_place a, block_place b)
{
    return a.row != b.row ? (a.row > b.row) - (a.row < b.row)
                          : (a.column > b.column) - (a.column < b.column);
}

static bool is_scattered(const draping *all)
{
    int64_t jumps = 0;
    for (int64_t i = 1; i < POINTS_PER_TASK && i < all->count; i++)
        jumps += order_of(block_of_point(all, i), block_of_point(all, i - 1)) != 0;
    /* A reader may probe several places around each point. */
    return jumps > POINTS_PER_TASK / 16;
}

static uint64_t block_index(const sorted_point *p, bool is_row)
{
    return (uint64_t)(is_row ? p->block.row : p->block.column);
}

/* A radix sort by column and then by row, which skips the digits that all share. Returns whichever
 * of the two arrays ends up with the points. */
static sorted_point *sort_by_blocks(sorted_point *points, sorted_point *spare, int64_t count)
{
    enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };
    for (int32_t is_row = 0; is_row < 2; is_row++) {
        uint64_t differing = 0;
        for (int64_t i = 0; i < count; i++)
            differing |= block_index(points + i, is_row) ^ block_index(points, is_row);
        for (int32_t shift = 0; differing; shift += DIGIT_BITS, differing /= DIGITS) {
            int64_t starts[DIGITS + 1] = {0};
            for (int64_t i = 0; i < count; i++)
                starts[(block_index(points + i, is_row) >> shift) % DIGITS + 1]++;
            for (int32_t digit = 0; digit < DIGITS; digit++)
                starts[digit + 1] += starts[digit];
            for (int64_t i = 0; i < count; i++)
                spare[starts[(block_index(points + i, is_row) >> shift) % DIGITS]++] = points[i];
            sorted_point *const sorted = spare;
            spare = points;
            points = sorted;
        }
    }
    return points;
}

static void drape_block(oro_node *node, void *context, int64_t index)
{
    (void)node;
    const sorted_draping *job = context;
    const sorted_point *first = job->sorted + job->starts[index],
                       *end = job->sorted + job->starts[index + 1];
    spot low = spot_of_point(job->all, first->point), high = low;
    for (const sorted_point *p = first; p < end; p++) {
        const spot at = spot_of_point(job->all, p->point);
        low.column = at.column < low.column ? at.column : low.column;
        low.row = at.row < low.row ? at.row : low.row;
        high.column = at.column > high.column ? at.column : high.column;
        high.row = at.row > high.row ? at.row : high.row;
    }
    const oro_rect rect = {low.column, low.row, (int32_t)(high.column - low.column + 2),
                           (int32_t)(high.row - low.row + 2)};
    oro_view view = {0};
    pull(job->all->heights, rect, &view);
    for (const sorted_point *p = first; p < end; p++)
        job->all->points[p->point].z = height_at(&view, rect, spot_of_point(job->all, p->point));
}

static void drape_by_blocks(const draping *all, oro_node *reader)
{
    const uint64_t mark = scratch_mark();
    sorted_point *sorted = scratch_take(2 * (uint64_t)all->count * sizeof *sorted);
    for (int64_t i = 0; i < all->count; i++)
        sorted[i] = (sorted_point){block_of_point(all, i), i};
    sorted = sort_by_blocks(sorted, sorted + all->count, all->count);
    int64_t *starts = scratch_take((uint64_t)(all->count + 1) * sizeof *starts), blocks = 0;
    for (int64_t i = 0; i < all->count; i++)
        if (!i || order_of(sorted[i].block, sorted[i - 1].block) != 0)
            starts[blocks++] = i;
    starts[blocks] = all->count;
    pool_run(reader, blocks, drape_block, &(sorted_draping){all, sorted, starts});
    scratch_rewind(mark);
}

void drape(result *heights, oro_node *reader, oro_point *points, int64_t count)
{
    draping all = {heights, points, count};
    if (!heights->maker->is_kept && is_scattered(&all)) {
        drape_by_blocks(&all, reader);
        return;
    }
    pool_run(reader, (count + POINTS_PER_TASK - 1) / POINTS_PER_TASK, drape_some, &all);
}
