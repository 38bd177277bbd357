#include <orograph/kit/buckets.h>

#include <math.h>
#include <orograph/kit/array.h>
#include <orograph/math.h>
#include <string.h>

enum {
    MEMBERS_PER_BOX = 8,      /* in one grid: on average, at most */
    ALL_MEMBERS_PER_BOX = 32, /* from which no more squares are divided */
    CROWD = 64,               /* members of a square */
    FEW_HITS = 48
};
#define SMALL_BOX 0.25 /* of a square's side */

static int64_t square_at(double position, int64_t count)
{
    return position >= (double)count ? count - 1 : position > 0 ? (int64_t)position : 0;
}

static bucket_squares squares_of(const bucket_grid *grid, box area)
{
    return (bucket_squares){square_at((area.west - grid->west) * grid->per_meter, grid->columns),
                            square_at((area.north - grid->north) * grid->per_meter, grid->rows),
                            square_at((area.east - grid->west) * grid->per_meter, grid->columns),
                            square_at((area.south - grid->north) * grid->per_meter, grid->rows)};
}

typedef struct {
    oro_node *node;
    const box *boxes;
    ARRAY(bucket_grid) grids;
    ARRAY(int64_t) starts; /* with one more than its count */
    ARRAY(int32_t) members;
} builder;

/* Some of the boxes: those of a square, from its `first` member on, or all if that is negative. */
typedef struct {
    int64_t first, count;
} subset;

static int32_t number_in(const builder *b, subset some, int64_t i)
{
    return some.first < 0 ? (int32_t)i : b->members.items[some.first + i];
}

/* Starts from a square for each box, and coarsens while large boxes would fill too many. */
static bucket_grid choose_squares(const builder *b, subset some, box bounds)
{
    const double width = bounds.east - bounds.west, height = bounds.south - bounds.north;
    const int64_t count = some.count > 0 ? some.count : 1;
    const double most = (double)count;
    double side = fmax(fmax(sqrt(width * height / most), fmax(width, height) / most), 1e-9);
    for (;;) {
        const bucket_grid grid = {bounds.west,
                                  bounds.north,
                                  1 / side,
                                  square_at(width / side, count) + 1,
                                  square_at(height / side, count) + 1,
                                  .first = b->starts.count};
        int64_t members = 0;
        for (int64_t i = 0; i < some.count && members <= MEMBERS_PER_BOX * count; i++) {
            const bucket_squares s = squares_of(&grid, b->boxes[number_in(b, some, i)]);
            members += (s.right - s.left + 1) * (s.bottom - s.top + 1);
        }
        if (members <= MEMBERS_PER_BOX * count)
            return grid;
        side *= 2;
    }
}

static void add_grid(builder *b, bucket_grid grid, subset some)
{
    const int64_t square_count = grid.columns * grid.rows;
    b->starts.count += square_count;
    /* The first holds the members so far already. */
    int64_t *starts = ARRAY_RESERVE(b->node, &b->starts, b->starts.count + 1) + grid.first;
    for (int64_t i = 0; i < some.count; i++) {
        const box one = b->boxes[number_in(b, some, i)];
        const bucket_squares s = squares_of(&grid, one);
        grid.bounds = i ? box_union(grid.bounds, one) : one;
        for (int64_t y = s.top; y <= s.bottom; y++)
            for (int64_t x = s.left; x <= s.right; x++)
                starts[y * grid.columns + x]++;
    }
    for (int64_t i = 0; i < square_count; i++)
        starts[i + 1] += starts[i];
    ARRAY_PUSH(b->node, &b->grids, grid);

    /* Filling each square from its end leaves its start behind. */
    b->members.count = starts[square_count];
    int32_t *members = ARRAY_RESERVE(b->node, &b->members, b->members.count + 1);
    for (int64_t i = some.count - 1; i >= 0; i--) {
        const int32_t number = number_in(b, some, i);
        const bucket_squares s = squares_of(&grid, b->boxes[number]);
        for (int64_t y = s.top; y <= s.bottom; y++)
            for (int64_t x = s.left; x <= s.right; x++)
                members[--starts[y * grid.columns + x]] = number;
    }
}

/* A finer grid is laid over just the small boxes, since none would part the others. */
static void divide_if_crowded(builder *b, int64_t parent, int64_t square)
{
    const bucket_grid coarse = b->grids.items[parent];
    const int64_t *start = b->starts.items + coarse.first + square;
    const subset some = {start[0], start[1] - start[0]};
    if (some.count < CROWD)
        return;
    box bounds = {0};
    int64_t small = 0;
    for (int64_t i = 0; i < some.count; i++) {
        const box one = b->boxes[number_in(b, some, i)];
        if (fmax(one.east - one.west, one.south - one.north) * coarse.per_meter < SMALL_BOX)
            bounds = small++ ? box_union(bounds, one) : one;
    }
    if (2 * small <= some.count)
        return;
    bucket_grid fine = choose_squares(b, some, bounds);
    if (fine.columns * fine.rows == 1)
        return;
    fine.parent = parent;
    fine.column = square % coarse.columns;
    fine.row = square / coarse.columns;
    add_grid(b, fine, some);
    b->members.items[some.first] = (int32_t)(1 - b->grids.count);
}

buckets buckets_build(oro_node *node, const box *boxes, int64_t count)
{
    if (count > INT32_MAX)
        oro_fail(node, "%lld shapes are too many; the limit is %d", (long long)count, INT32_MAX);
    box bounds = {0};
    for (int64_t i = 0; i < count; i++)
        bounds = i ? box_union(bounds, boxes[i]) : boxes[i];
    builder b = {.node = node, .boxes = boxes};
    const subset all = {-1, count};
    add_grid(&b, choose_squares(&b, all, bounds), all);
    for (int64_t g = 0; g < b.grids.count; g++) {
        const int64_t square_count = b.grids.items[g].columns * b.grids.items[g].rows;
        for (int64_t i = 0; i < square_count && b.members.count < ALL_MEMBERS_PER_BOX * count; i++)
            divide_if_crowded(&b, g, i);
    }
    return (buckets){boxes,          bounds,         b.grids.items,  b.grids.count,
                     b.starts.count, b.starts.items, b.members.items};
}

static void insertion_sort(int32_t *items, int64_t count)
{
    for (int64_t i = 1; i < count; i++) {
        const int32_t item = items[i];
        int64_t at = i;
        for (; at > 0 && items[at - 1] > item; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

static void radix_sort(oro_node *node, int32_t *items, int64_t count)
{
    int32_t *spare = oro_scratch(node, count, sizeof *spare);
    for (int shift = 0; shift < 32; shift += 8) {
        int64_t starts[257] = {0};
        for (int64_t i = 0; i < count; i++)
            starts[(items[i] >> shift & 255) + 1]++;
        if (starts[1] == count)
            continue;
        for (int digit = 0; digit < 256; digit++)
            starts[digit + 1] += starts[digit];
        for (int64_t i = 0; i < count; i++)
            spare[starts[items[i] >> shift & 255]++] = items[i];
        memcpy(items, spare, (size_t)count * sizeof *items);
    }
}

static const int64_t *start_of(const buckets *index, const bucket_grid *grid, int64_t x, int64_t y)
{
    return index->starts + grid->first + y * grid->columns + x;
}

/* The grid that divides a square, or NULL. */
static const bucket_grid *finer_grid(const buckets *index, const int64_t *start)
{
    const bool is_divided = start[1] - start[0] >= CROWD && index->members[*start] < 0;
    return is_divided ? index->grids - index->members[*start] : NULL;
}

/* Whether the square that a grid divides is the first that a box reaches into, and so on up. */
static bool starts_within(const buckets *index, const bucket_grid *grid, box shared)
{
    for (; grid != index->grids; grid = index->grids + grid->parent) {
        const bucket_squares first = squares_of(index->grids + grid->parent, shared);
        if (first.left != grid->column || first.top != grid->row)
            return false;
    }
    return true;
}

/* A box counts only in the first square that it shares with an area, whose squares are `s`. */
ORO_INLINE bool counts_in(const buckets *index, const box *own, const box *area,
                          const bucket_grid *grid, bucket_squares s, int64_t x, int64_t y)
{
    if (!boxes_meet(*own, *area))
        return false;
    if (x != s.left || y != s.top) {
        const bucket_squares first = squares_of(grid, *own);
        if ((x != s.left && x != first.left) || (y != s.top && y != first.top))
            return false;
    }
    return grid == index->grids || starts_within(index, grid, box_overlap(*own, *area));
}

/* Returns the end of the hits. */
static int32_t *add_hits(const buckets *index, const bucket_grid *grid, box area, int32_t *hits)
{
    if (!boxes_meet(grid->bounds, area))
        return hits;
    const bucket_squares s = squares_of(grid, area);
    for (int64_t y = s.top; y <= s.bottom; y++)
        for (int64_t x = s.left; x <= s.right; x++) {
            const int64_t *start = start_of(index, grid, x, y);
            const bucket_grid *finer = finer_grid(index, start);
            if (finer)
                hits = add_hits(index, finer, area, hits);
            else
                for (int64_t i = start[0]; i < start[1]; i++)
                    if (counts_in(index, &index->boxes[index->members[i]], &area, grid, s, x, y))
                        *hits++ = index->members[i];
        }
    return hits;
}

bucket_hits buckets_find(oro_node *node, const buckets *index, box area)
{
    const bucket_squares s = squares_of(index->grids, area);
    int64_t most = 0;
    for (int64_t y = s.top; y <= s.bottom; y++)
        most += *start_of(index, index->grids, s.right + 1, y) -
                *start_of(index, index->grids, s.left, y);

    bucket_hits hits = {oro_scratch(node, most > 0 ? most : 1, sizeof(int32_t)), 0};
    hits.count = add_hits(index, index->grids, area, hits.items) - hits.items;
    if (hits.count <= FEW_HITS)
        insertion_sort(hits.items, hits.count);
    else
        radix_sort(node, hits.items, hits.count);
    return hits;
}

/* Where the members of a square that are numbered below `end` stop. */
static int64_t end_of_members(const buckets *index, const int64_t *start, int64_t end)
{
    int64_t low = start[0], high = start[1];
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (index->members[middle] < end)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void enter_grid(bucket_walk *w, const bucket_grid *grid)
{
    w->grid = grid;
    w->squares = squares_of(grid, w->area);
    w->x = w->squares.left;
    w->y = w->squares.top;
}

static void enter_square(bucket_walk *w)
{
    const int64_t *start = start_of(w->index, w->grid, w->x, w->y);
    const bucket_grid *finer = finer_grid(w->index, start);
    if (!finer) {
        w->first = *start;
        w->next =
            end_of_members(w->index, start, boxes_meet(w->grid->bounds, w->area) ? w->end : 0);
    } else {
        enter_grid(w, finer);
        enter_square(w);
    }
}

/* False if there is none. */
static bool enter_next_square(bucket_walk *w)
{
    while (w->x >= w->squares.right && w->y >= w->squares.bottom) {
        const bucket_grid *done = w->grid;
        if (done == w->index->grids)
            return false;
        enter_grid(w, w->index->grids + done->parent);
        w->x = done->column;
        w->y = done->row;
    }
    if (w->x++ >= w->squares.right) {
        w->x = w->squares.left;
        w->y++;
    }
    enter_square(w);
    return true;
}

bucket_walk buckets_walk(const buckets *index, box area, int64_t end)
{
    bucket_walk w = {index, area, .end = end};
    enter_grid(&w, index->grids);
    enter_square(&w);
    return w;
}

int32_t buckets_next(bucket_walk *w)
{
    do {
        while (w->next > w->first) {
            const int32_t member = w->index->members[--w->next];
            if (counts_in(w->index, &w->index->boxes[member], &w->area, w->grid, w->squares, w->x,
                          w->y))
                return member;
        }
    } while (enter_next_square(w));
    return -1;
}

void buckets_release(oro_node *node, const buckets *index)
{
    oro_release(node, index->grids);
    oro_release(node, index->starts);
    oro_release(node, index->members);
}
