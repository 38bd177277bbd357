/* The core's small pure parts. */
#include "base/literal.h"
#include "base/lru.h"
#include "base/path.h"
#include "base/table.h"
#include "compute/scratch.h"
#include "compute/view.h"
#include "graph/grid.h"
#include "in_a_call.h"

#include <math.h>
#include <orograph/hash.h>
#include <stdlib.h>

static void numbers_read_back_as_they_were(void)
{
    for (int64_t i = 0; i < 20000; i++) {
        const uint64_t bits = oro_hash(1, i);
        double number, parsed = 0;
        memcpy(&number, &bits, sizeof number);
        if (isfinite(number))
            CU_ASSERT(
                !parse_number(number_text(number), &(oro_attr){.role = ORO_ROLE_DOUBLE}, &parsed) &&
                parsed == number);
    }
    CU_ASSERT_STRING_EQUAL(number_text(0.1), "0.1");
    CU_ASSERT_STRING_EQUAL(number_text(-0.0), "0");
    CU_ASSERT_STRING_EQUAL(number_text(3e18), "3000000000000000000");
    CU_ASSERT_STRING_EQUAL(number_text(0x1p60), "1152921504606846976");
    CU_ASSERT_STRING_EQUAL(number_text(1.5e20), "150000000000000000000");
    CU_ASSERT_STRING_EQUAL(number_text(1e21), "1e+21");
    CU_ASSERT_STRING_EQUAL(number_text(-0.000125), "-0.000125");
    CU_ASSERT_STRING_EQUAL(number_text(1.25e-5), "1.25e-05");
    CU_ASSERT_STRING_EQUAL(number_text(5e-324), "5e-324");
}

static void seeds_keep_all_their_bits(void)
{
    uint64_t seed = 0;
    CU_ASSERT(!parse_seed("18446744073709551615", &seed) && seed == UINT64_MAX);
    CU_ASSERT(!parse_seed("-9007199254740993", &seed) && (int64_t)seed == -9007199254740993);
    CU_ASSERT_PTR_NOT_NULL(parse_seed("18446744073709551616", &seed));
}

static void a_table_finds_all_that_it_was_given(void)
{
    static char values[5000];
    table map = {0};
    for (size_t i = 0; i < sizeof values; i++)
        CU_ASSERT_PTR_NULL(table_add(&map, format("k%zu", i), &values[i]));
    for (size_t i = 0; i < sizeof values; i++)
        CU_ASSERT_PTR_EQUAL(table_add(&map, format("k%zu", i), &map), &values[i]);
    CU_ASSERT_PTR_NULL(table_get(&map, "k5000"));
}

static void paths_resolve_before_they_exist(void)
{
    CU_ASSERT_STRING_EQUAL(path_resolved("/no such/./a/../b//c"), "/no such/b/c");
}

static float sample_at(int64_t x, int64_t y)
{
    return (float)(10 * y + x);
}

static void edges_repeat_around_any_rectangle(void)
{
    const oro_grid grid = {.width = 5, .height = 4, .spacing = 1};
    for (int64_t i = 0; i < 2000; i++) {
        const uint64_t mark = scratch_mark();
        const oro_rect outer = {
            (int64_t)(oro_hash(1, i) % 24) - 12, (int64_t)(oro_hash(2, i) % 24) - 12,
            (int32_t)(oro_hash(3, i) % 12) + 1, (int32_t)(oro_hash(4, i) % 12) + 1};
        const oro_rect inner = rect_within(outer, &grid);
        const oro_view view = scratch_view(outer, 1), part = view_of_part(view, outer, inner);
        for (int32_t y = 0; y < inner.height; y++)
            for (int32_t x = 0; x < inner.width; x++)
                oro_view_row(&part, 0, y)[x] = sample_at(inner.x + x, inner.y + y);
        repeat_edges(view, 1, outer, inner);
        for (int32_t y = 0; y < outer.height; y++)
            for (int32_t x = 0; x < outer.width; x++)
                CU_ASSERT(oro_view_row(&view, 0, y)[x] ==
                          sample_at(oro_clampi(outer.x + x, 0, 4), oro_clampi(outer.y + y, 0, 3)));
        scratch_rewind(mark);
    }
}

static void scratch_survives_growing_past_a_chunk(void)
{
    const uint64_t start = scratch_mark();
    char *first = memset(scratch_take(1000), 1, 1000);
    const uint64_t mark = scratch_mark();
    for (uint64_t size = 1; size < 64 << 20; size *= 5)
        memset(scratch_take(size), 2, size);
    scratch_rewind(mark);
    CU_ASSERT(scratch_mark() == mark && first[0] == 1 && first[999] == 1);
    scratch_rewind(start);
    CU_ASSERT_PTR_EQUAL(scratch_take(1), first);
}

static void neighboring_chunks_agree_on_their_edge(void)
{
    for (int64_t i = 0; i < 2000; i++) {
        const double size = 1 + floor(oro_unit(oro_hash(1, i)) * 9000),
                     chunk = floor(oro_unit(oro_hash(2, i)) * 2e4) - 1e4;
        const int64_t samples = 2 + (int64_t)(oro_hash(3, i) % 3000);
        oro_grid west = {samples, samples, size / (double)(samples - 1), chunk * size, 0, 1},
                 east = west;
        east.origin_x += size;
        snap_to_lattice(&west);
        snap_to_lattice(&east);
        CU_ASSERT(oro_grid_x(&west, samples - 1) == oro_grid_x(&east, 0));
    }
}

static void extended_memory_keeps_its_bytes_and_its_place_among_its_owners(void)
{
    enum { LARGE = 3 << 20 };
    budget limit;
    budget_start(&limit, (uint64_t)30 * LARGE);
    owner all = {&limit, NULL};
    char *before = memory_take(&all, 10), *large = memory_take(&all, LARGE);
    char *after = memory_take(&all, 10);
    memset(large, 7, LARGE);
    char *longer = memory_extend(large, 20 * LARGE);
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__ || !defined __linux__
    /* Only Linux moves pages, and under a sanitizer nothing is mapped. */
    CU_ASSERT(!longer && limit.in_use == 20 + LARGE && large[LARGE - 1] == 7);
#else
    CU_ASSERT_PTR_NOT_NULL_FATAL(longer);
    CU_ASSERT(limit.in_use == 20 + 20 * (uint64_t)LARGE && memory_is_held(&all, longer));
    CU_ASSERT(longer && longer[LARGE - 1] == 7 && !longer[LARGE] && !longer[20 * LARGE - 1]);
    CU_ASSERT_PTR_NULL(memory_extend(longer, 31 * LARGE));
#endif
    CU_ASSERT(!memory_extend(before, 20));
    memory_give_back(before);
    memory_give_back(after);
    memory_give_back_all(&all);
    CU_ASSERT(limit.in_use == 0);
}

static void the_least_recently_used_goes_first_and_the_pinned_never(void)
{
    budget limit;
    budget_start(&limit, 1000);
    lru cache;
    lru_start(&cache, &limit, UINT64_MAX);
    char bytes[300] = {1};
    for (uint64_t i = 1; i <= 3; i++)
        lru_put_bytes(&cache, (digest){0, i}, bytes, sizeof bytes);
    lru_entry *first = lru_find(&cache, (digest){0, 1});
    CU_ASSERT(lru_get_bytes(&cache, (digest){0, 2}, bytes, sizeof bytes));
    lru_put_bytes(&cache, (digest){0, 4}, bytes, sizeof bytes);
    CU_ASSERT(!lru_get_bytes(&cache, (digest){0, 3}, bytes, sizeof bytes));
    CU_ASSERT(!budget_make_room(&limit, 900, limit.limit) && limit.in_use == sizeof bytes);
    CU_ASSERT(first && *(const char *)first->value == 1);
    lru_unpin(&cache, first);
    lru_end(&cache);
    CU_ASSERT(limit.in_use == 0);
}

SUITE_IN_A_CALL(TEST(the_least_recently_used_goes_first_and_the_pinned_never),
                TEST(extended_memory_keeps_its_bytes_and_its_place_among_its_owners),
                TEST(numbers_read_back_as_they_were), TEST(seeds_keep_all_their_bits),
                TEST(a_table_finds_all_that_it_was_given), TEST(paths_resolve_before_they_exist),
                TEST(edges_repeat_around_any_rectangle),
                TEST(scratch_survives_growing_past_a_chunk),
                TEST(neighboring_chunks_agree_on_their_edge))
