#include "ranks.h"

#include <orograph/kit/stop.h>
#include <orograph/math.h>

/* A side of a tile with its halo. Larger ones sort fewer samples twice, but the median walks
 * farther.
 */
enum { SIDE = 96, SAMPLES = SIDE * SIDE };

/* Ranks are counted in groups, whose marks are the bytes of a word. */
enum { GROUP = 8 };

typedef struct {
    uint64_t sorted[2]
                   [SAMPLES]; /* a sample's bits, in an order that integers have, and its place */
    float of_rank[SAMPLES];
    int16_t rank[SAMPLES];
    uint8_t is_held[SAMPLES];
} tile;

static uint32_t in_order(float value)
{
    const uint32_t bits = oro_bitsf(value);
    return bits >> 31 ? ~bits : bits | 1u << 31;
}

/* A radix sort, which skips the digits that all samples share. */
static void rank_samples(oro_view in, int32_t width, int32_t height, tile *t)
{
    enum { DIGITS = 4, VALUES = 256 };
    uint64_t *from = t->sorted[0], *to = t->sorted[1];
    uint16_t starts[DIGITS][VALUES] = {0};
    const int32_t count = width * height;
    for (int32_t y = 0, i = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++) {
            const uint32_t key = in_order(oro_view_row(&in, 0, y)[x]);
            from[i++] = (uint64_t)(y * SIDE + x) << 32 | key;
            for (int32_t digit = 0; digit < DIGITS; digit++)
                starts[digit][key >> 8 * digit & 255]++;
        }
    for (int32_t digit = 0; digit < DIGITS; digit++) {
        uint16_t *start = starts[digit];
        if (start[from[0] >> 8 * digit & 255] == count)
            continue;
        for (int32_t value = 0, sum = 0; value < VALUES; value++) {
            sum += start[value];
            start[value] = (uint16_t)(sum - start[value]);
        }
        for (int32_t i = 0; i < count; i++)
            to[start[from[i] >> 8 * digit & 255]++] = from[i];
        uint64_t *const spare = from;
        from = to;
        to = spare;
    }
    for (int32_t i = 0; i < count; i++) {
        const uint32_t key = (uint32_t)from[i];
        t->rank[from[i] >> 32] = (int16_t)i;
        t->of_rank[i] = oro_from_bitsf(key >> 31 ? key ^ 1u << 31 : ~key);
    }
}

/* Where the search for the median stands. */
typedef struct {
    int32_t first; /* rank of a group */
    int32_t below; /* how many of the square's ranks are lower */
} cursor;

/* The square lets go of one line of ranks, and takes another. */
ORO_INLINE void slide(uint8_t *restrict is_held, const int16_t *leaving, const int16_t *entering,
                      int32_t side, int64_t step, cursor *at)
{
    int32_t gain = 0;
    for (int64_t i = 0; i < side; i++)
        gain += (entering[i * step] < at->first) - (leaving[i * step] < at->first);
    at->below += gain;
#pragma GCC unroll 4
    for (int64_t i = 0; i < side; i++) {
        is_held[leaving[i * step]] = 0;
        is_held[entering[i * step]] = 1;
    }
}

ORO_INLINE int32_t held_in_group(const uint8_t *first)
{
    uint64_t marks;
    memcpy(&marks, first, GROUP);
    return (int32_t)(marks * 0x0101010101010101u >> 56);
}

/* The rank that has `lower` of the square's below it. */
ORO_INLINE int32_t find_rank(const uint8_t *is_held, int32_t lower, cursor *at)
{
    while (at->below > lower) {
        at->first -= GROUP;
        at->below -= held_in_group(is_held + at->first);
    }
    for (int32_t held; at->below + (held = held_in_group(is_held + at->first)) <= lower;) {
        at->below += held;
        at->first += GROUP;
    }
    int32_t rank = at->first;
    for (int32_t i = 0, passed = at->below; i < GROUP - 1; i++) {
        passed += is_held[at->first + i];
        rank += passed <= lower;
    }
    return rank;
}

/* The square goes down one column and up the next. */
static void sweep_tile(tile *t, int32_t side, int32_t width, int32_t height, oro_view out)
{
    memset(t->is_held, 0, sizeof t->is_held);
    for (int32_t y = 0; y < side; y++)
        for (int32_t x = 0; x < side; x++)
            t->is_held[t->rank[y * SIDE + x]] = 1;
    cursor at = {0, 0};
    for (int64_t x = 0, y = 0; x < width; x++) {
        const int64_t way = x % 2 ? -1 : 1, last = x % 2 ? 0 : height - 1;
        for (;; y += way) {
            oro_view_row(&out, 0, y)[x] = t->of_rank[find_rank(t->is_held, side * side / 2, &at)];
            if (y == last)
                break;
            const int16_t *top = t->rank + (way > 0 ? y : y - 1) * SIDE + x,
                          *bottom = top + (int64_t)side * SIDE;
            slide(t->is_held, way > 0 ? top : bottom, way > 0 ? bottom : top, side, 1, &at);
        }
        const int16_t *left = t->rank + y * SIDE + x;
        if (x + 1 < width)
            slide(t->is_held, left, left + side, side, SIDE, &at);
    }
}

/* The size of the fewest tiles of equal size that fill a length. */
static int32_t tile_length(int32_t length, int32_t halo)
{
    const int32_t most = SIDE - 2 * halo, count = (length + most - 1) / most;
    return (length + count - 1) / count;
}

void find_medians_by_rank(const oro_block *block)
{
    const oro_rect rect = block->rect;
    const int32_t halo = block->node->in[0]->halo;
    const int32_t across = tile_length(rect.width, halo), down = tile_length(rect.height, halo);
    tile *t = oro_scratch(block->node, 1, sizeof *t);
    for (int32_t y = 0; y < rect.height; y += down)
        for (int32_t x = 0; x < rect.width; x += across) {
            const int32_t width = (int32_t)oro_clampi(rect.width - x, 1, across),
                          height = (int32_t)oro_clampi(rect.height - y, 1, down);
            heed_stop(block->node);
            rank_samples(oro_view_at(block->in[0], x - halo, y - halo), width + 2 * halo,
                         height + 2 * halo, t);
            sweep_tile(t, 2 * halo + 1, width, height, oro_view_at(block->out[0], x, y));
        }
}
