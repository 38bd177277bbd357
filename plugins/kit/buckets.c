#include <orograph/kit/buckets.h>

#include <math.h>
#include <string.h>

enum { MEMBERS_PER_BOX = 8 /* on average, at most */, FEW_HITS = 48 };

static int64_t square_at(double position, int64_t count)
{
    return position >= (double)count ? count - 1 : position > 0 ? (int64_t)position : 0;
}

static bucket_squares squares_of(const buckets *index, box area)
{
    const double west = index->bounds.west, north = index->bounds.north;
    return (bucket_squares){square_at((area.west - west) * index->per_meter, index->columns),
                            square_at((area.north - north) * index->per_meter, index->rows),
                            square_at((area.east - west) * index->per_meter, index->columns),
                            square_at((area.south - north) * index->per_meter, index->rows)};
}

/* Starts from a square for each box, and coarsens while large boxes would fill too many. */
static void choose_squares(buckets *index, int64_t count)
{
    const double width = index->bounds.east - index->bounds.west;
    const double height = index->bounds.south - index->bounds.north;
    const double most = (double)count;
    double side = fmax(fmax(sqrt(width * height / most), fmax(width, height) / most), 1e-9);
    for (;;) {
        index->per_meter = 1 / side;
        index->columns = square_at(width / side, count) + 1;
        index->rows = square_at(height / side, count) + 1;
        int64_t members = 0;
        for (int64_t i = 0; i < count && members <= MEMBERS_PER_BOX * count; i++) {
            const bucket_squares s = squares_of(index, index->boxes[i]);
            members += (s.right - s.left + 1) * (s.bottom - s.top + 1);
        }
        if (members <= MEMBERS_PER_BOX * count)
            return;
        side *= 2;
    }
}

buckets buckets_build(oro_node *node, const box *boxes, int64_t count)
{
    if (count > INT32_MAX)
        oro_fail(node, "%lld shapes are too many; the limit is %d", (long long)count, INT32_MAX);
    buckets index = {.boxes = boxes, .columns = 1, .rows = 1};
    for (int64_t i = 0; i < count; i++)
        index.bounds = i ? box_union(index.bounds, boxes[i]) : boxes[i];
    if (count)
        choose_squares(&index, count);

    const int64_t square_count = index.columns * index.rows;
    index.starts = oro_alloc(node, square_count + 1, sizeof *index.starts);
    for (int64_t i = 0; i < count; i++) {
        const bucket_squares s = squares_of(&index, boxes[i]);
        for (int64_t y = s.top; y <= s.bottom; y++)
            for (int64_t x = s.left; x <= s.right; x++)
                index.starts[y * index.columns + x]++;
    }
    for (int64_t i = 0; i < square_count; i++)
        index.starts[i + 1] += index.starts[i];

    /* Filling each square from its end leaves its start behind. */
    index.members = oro_alloc(node, index.starts[square_count], sizeof *index.members);
    for (int64_t i = count - 1; i >= 0; i--) {
        const bucket_squares s = squares_of(&index, boxes[i]);
        for (int64_t y = s.top; y <= s.bottom; y++)
            for (int64_t x = s.left; x <= s.right; x++)
                index.members[--index.starts[y * index.columns + x]] = (int32_t)i;
    }
    return index;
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

/* A box counts only in the first square that it shares with an area, whose squares are `s`. */
static inline bool counts_in(const buckets *index, int32_t member, box area, bucket_squares s,
                             int64_t x, int64_t y)
{
    if (!boxes_meet(index->boxes[member], area))
        return false;
    if (x == s.left && y == s.top)
        return true;
    const bucket_squares own = squares_of(index, index->boxes[member]);
    return (x == s.left || x == own.left) && (y == s.top || y == own.top);
}

bucket_hits buckets_find(oro_node *node, const buckets *index, box area)
{
    const bucket_squares s = squares_of(index, area);
    int64_t most = 0;
    for (int64_t y = s.top; y <= s.bottom; y++) {
        const int64_t *row = index->starts + y * index->columns;
        most += row[s.right + 1] - row[s.left];
    }

    bucket_hits hits = {oro_scratch(node, most > 0 ? most : 1, sizeof(int32_t)), 0};
    for (int64_t y = s.top; y <= s.bottom; y++)
        for (int64_t x = s.left; x <= s.right; x++) {
            const int64_t *start = index->starts + y * index->columns + x;
            for (int64_t i = start[0]; i < start[1]; i++)
                if (counts_in(index, index->members[i], area, s, x, y))
                    hits.items[hits.count++] = index->members[i];
        }
    if (hits.count <= FEW_HITS)
        insertion_sort(hits.items, hits.count);
    else
        radix_sort(node, hits.items, hits.count);
    return hits;
}

/* Where the members of a square that are numbered below `end` stop. */
static int64_t end_of_members(const buckets *index, int64_t square, int64_t end)
{
    int64_t low = index->starts[square], high = index->starts[square + 1];
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (index->members[middle] < end)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void enter_square(bucket_walk *w, int64_t x, int64_t y)
{
    w->x = x;
    w->y = y;
    w->first = w->index->starts[y * w->index->columns + x];
    w->next = end_of_members(w->index, y * w->index->columns + x, w->end);
}

bucket_walk buckets_walk(const buckets *index, box area, int64_t end)
{
    bucket_walk w = {index, area, end, .squares = squares_of(index, area)};
    enter_square(&w, w.squares.left, w.squares.top);
    return w;
}

int32_t buckets_next(bucket_walk *w)
{
    for (;;) {
        while (w->next > w->first) {
            const int32_t member = w->index->members[--w->next];
            if (counts_in(w->index, member, w->area, w->squares, w->x, w->y))
                return member;
        }
        if (w->x < w->squares.right)
            enter_square(w, w->x + 1, w->y);
        else if (w->y < w->squares.bottom)
            enter_square(w, w->squares.left, w->y + 1);
        else
            return -1;
    }
}

void buckets_release(oro_node *node, const buckets *index)
{
    oro_release(node, index->starts);
    oro_release(node, index->members);
}
