/* The kit's index of boxes, against looking at every box. */
#include "suite.h"

#include <math.h>
#include <orograph/hash.h>
#include <orograph/kit/buckets.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 4000, SEARCHES = 400, SCRATCH_BYTES = 1 << 20 };

static void *resize(oro_node *node, void *memory, int64_t count, uint64_t size)
{
    (void)node;
    uint64_t *old = memory ? (uint64_t *)memory - 1 : NULL, bytes = (uint64_t)count * size;
    uint64_t *made = calloc(1, sizeof *made + bytes);
    if (old)
        memcpy(made + 1, memory, *old < bytes ? *old : bytes);
    free(old);
    *made = bytes;
    return made + 1;
}

static void release(oro_node *node, const void *memory)
{
    (void)node;
    free((uint64_t *)memory - 1);
}

/* A search takes two pieces at most. */
static void *scratch(oro_node *node, int64_t count, uint64_t size)
{
    static int32_t pieces[2][SCRATCH_BYTES / sizeof(int32_t)], turn;
    (void)node;
    CU_ASSERT_FATAL((uint64_t)count * size <= SCRATCH_BYTES);
    return pieces[turn ^= 1];
}

static const oro_host host = {.resize = resize, .release = release, .scratch = scratch};
static oro_node node = {.host = &host};

static box somewhere(int64_t i, double corner, double spread, double side)
{
    const oro_point at = {corner + spread * oro_unit(oro_hash(1, i)),
                          corner + spread * oro_unit(oro_hash(2, i)), 0};
    return box_around(at, at, side / 2);
}

static box even(int64_t i)
{
    return somewhere(i, 0, 1000, 10);
}

static box with_a_stray(int64_t i)
{
    return i == 7 ? somewhere(i, -1e9, 0, 10) : even(i);
}

static box with_lines_to_a_stray(int64_t i)
{
    return i % 500 ? even(i) : box_union(even(i), somewhere(i, 1e9, 0, 0));
}

static box with_ever_farther_strays(int64_t i)
{
    return i < 6 ? somewhere(i, ldexp(1, 20 + 8 * (int)i), 0, 0) : even(i);
}

static box in_far_towns(int64_t i)
{
    return somewhere(i, 1e7 * (double)(i % 4 * (i % 4)), 500, 10);
}

/* A square of the first grid ends in the middle of it. */
static box in_a_town_across_squares(int64_t i)
{
    const double far = 1e6;
    return i < 2 ? somewhere(i, far * (double)i, 0, 0)
                 : somewhere(i, 9 * far / sqrt(COUNT) - 500, 1000, 10);
}

static box in_heaps(int64_t i)
{
    return i < 2 ? somewhere(i, 1e9, 0, 0) : somewhere(i % 5, 0, 100, (double)(i % 3));
}

static box at_every_scale(int64_t i)
{
    return somewhere(i, 0, ldexp(1, (int)(i % 200) - 30), ldexp(1, (int)(i % 200) - 35));
}

static bool finds_just_what_meets(const buckets *index, box area, int64_t end, bool is_point)
{
    int32_t walked[COUNT] = {0}, wrong = 0;
    bucket_walk walk = buckets_walk(index, area, end);
    for (int32_t k, before = COUNT; (k = buckets_next(&walk)) >= 0; before = k) {
        walked[k]++;
        wrong += is_point && k >= before;
    }
    const bucket_hits hits = buckets_find(&node, index, area);
    int64_t found = 0;
    for (int32_t k = 0; k < COUNT; k++) {
        const bool meets = boxes_meet(index->boxes[k], area);
        wrong += walked[k] != (meets && k < end);
        wrong += meets && (found >= hits.count || hits.items[found++] != k);
    }
    return !wrong && found == hits.count;
}

static buckets index_of(box (*make)(int64_t i))
{
    static box boxes[COUNT];
    for (int64_t i = 0; i < COUNT; i++)
        boxes[i] = make(i);
    return buckets_build(&node, boxes, COUNT);
}

static void a_search_gives_each_box_that_meets_it_once(void)
{
    box (*const layouts[])(int64_t) = {even,
                                       with_a_stray,
                                       with_lines_to_a_stray,
                                       with_ever_farther_strays,
                                       in_far_towns,
                                       in_a_town_across_squares,
                                       in_heaps,
                                       at_every_scale};
    for (size_t k = 0; k < ORO_COUNT(layouts); k++) {
        const buckets index = index_of(layouts[k]);
        int32_t wrong = 0;
        for (int64_t i = 0; i < SEARCHES; i++) {
            const box own = index.boxes[i];
            const box corner = {own.east, own.north, own.east, own.north};
            wrong += !finds_just_what_meets(&index, corner, COUNT - i, true);
            wrong +=
                !finds_just_what_meets(&index, box_grown(own, (double)i), COUNT - 9 * i, false);
            wrong +=
                !finds_just_what_meets(&index, box_union(own, index.boxes[i + 1]), COUNT, false);
        }
        CU_ASSERT_EQUAL(wrong, 0);
        CU_ASSERT(index.starts[index.square_count] <= 40 * COUNT);
        buckets_release(&node, &index);
    }
}

static void far_boxes_leave_the_others_in_small_squares(void)
{
    box (*const layouts[])(int64_t) = {with_a_stray, with_lines_to_a_stray,
                                       with_ever_farther_strays, in_far_towns,
                                       in_a_town_across_squares};
    for (size_t k = 0; k < ORO_COUNT(layouts); k++) {
        const buckets index = index_of(layouts[k]);
        int64_t most_tried = 0;
        for (int64_t i = 0; i < COUNT; i++) {
            const bucket_walk walk = buckets_walk(&index, index.boxes[i], COUNT);
            most_tried = oro_clampi(walk.next - walk.first, most_tried, INT64_MAX);
        }
        CU_ASSERT(most_tried < 100);
        buckets_release(&node, &index);
    }
}

static void no_boxes_give_no_hits(void)
{
    const buckets index = buckets_build(&node, NULL, 0);
    bucket_walk walk = buckets_walk(&index, even(0), COUNT);
    CU_ASSERT(buckets_next(&walk) == -1 && !buckets_find(&node, &index, even(0)).count);
    buckets_release(&node, &index);
}

SUITE(TEST(a_search_gives_each_box_that_meets_it_once),
      TEST(far_boxes_leave_the_others_in_small_squares), TEST(no_boxes_give_no_hits))
