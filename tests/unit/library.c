/* orograph.h, as a program that embeds it sees it. */
#include "api/context.h"
#include "fixture.h"
#include "suite.h"

#include <fenv.h>
#include <orograph/hash.h>
#include <stdio.h>

enum { SIDE = 129, SAMPLES = SIDE * SIDE };
static const oro_rect whole = {0, 0, SIDE, SIDE};

#define LAND                                                                                       \
    "<param name='relief' default='300'/><param name='lift' default='0'/><world size='1024' "      \
    "samples='129'/>"                                                                              \
    "<perlin id='n' wavelength='400' amplitude='{relief}'/><thermal id='e' in='n'/>"               \
    "<blur id='b' in='e' radius='20'/><expr id='t' a='b' formula='a + {lift}'/>"

/* Gives each sample its column, and counts them. */
static _Atomic int64_t samples_made;

static void count_row(const void *self, const oro_row *row)
{
    (void)self;
    samples_made += row->count;
    for (int32_t i = 0; i < row->count; i++)
        row->out[0][i] = (float)(row->x + i);
}

static const oro_attr count_attrs[] = {ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The column.")};
static const oro_node_type counter =
    ORO_NODE(char, count_attrs, .name = "test.counter", .flags = ORO_GENERATOR, .row = count_row);
static const oro_node_type *const own_nodes[] = {&counter, NULL};
static const oro_plugin own_plugin = {
    .size = sizeof own_plugin, .abi = ORO_ABI, .nodes = own_nodes};
static const oro_plugin *const linked[] = {&own_plugin, NULL};

static void a_window_computes_only_what_it_needs(void)
{
    orograph_context *context = context_with((orograph_options){.plugins = linked});
    orograph_graph *terrain =
        graph_of(context, "<world size='1048576' samples='1048577'/><test.counter id='c'/>"
                          "<blur id='b' in='c' radius='3'/>");
    float window[16 * 16];
    samples_made = 0;
    CU_ASSERT(read_window(terrain, "b", (oro_rect){5000, 70000, 16, 16}, window) == OROGRAPH_OK);
    CU_ASSERT_DOUBLE_EQUAL(window[3], 5003, 0.01);
    CU_ASSERT(samples_made >= 16 * 16 && samples_made <= 64 * 64);
    samples_made = 0;
    CU_ASSERT(read_window(terrain, "b", (oro_rect){5004, 70004, 8, 8}, window) == OROGRAPH_OK &&
              samples_made == 0);
    orograph_graph_close(terrain);
    orograph_context_close(context);
}

static void any_window_is_a_part_of_the_whole(void)
{
    static float all[SAMPLES], part[SAMPLES];
    orograph_context *plain = context_with((orograph_options){.memory_cache = -1}),
                     *caching = context_with((orograph_options){.threads = 3});
    orograph_graph *reference = graph_of(plain, LAND), *terrain = graph_of(caching, LAND);
    CU_ASSERT_FATAL(read_window(reference, "t", whole, all) == OROGRAPH_OK);
    int64_t wrong = 0;
    for (int64_t i = 0; i < 200; i++) {
        const oro_rect window = {
            (int64_t)(oro_hash(1, i) % 200) - 50, (int64_t)(oro_hash(2, i) % 200) - 50,
            (int32_t)(oro_hash(3, i) % 90) + 1, (int32_t)(oro_hash(4, i) % 90) + 1};
        wrong += read_window(i % 2 ? terrain : reference, "t", window, part) != OROGRAPH_OK;
        for (int32_t y = 0; y < window.height; y++)
            for (int32_t x = 0; x < window.width; x++)
                wrong +=
                    part[y * window.width + x] != all[oro_clampi(window.y + y, 0, SIDE - 1) * SIDE +
                                                      oro_clampi(window.x + x, 0, SIDE - 1)];
    }
    CU_ASSERT_EQUAL(wrong, 0);
    orograph_graph_close(terrain);
    orograph_graph_close(reference);
    orograph_context_close(caching);
    orograph_context_close(plain);
}

static void an_edit_recomputes_only_what_it_touched(void)
{
    static float before[SAMPLES], after[SAMPLES];
    orograph_context *context = context_with((orograph_options){0});
    orograph_graph *terrain = graph_of(context, LAND);
    CU_ASSERT(read_window(terrain, "t", whole, before) == OROGRAPH_OK &&
              work_of(terrain, "e") == OROGRAPH_COMPUTED);
    orograph_set_param(terrain, "lift", "64");
    CU_ASSERT(read_window(terrain, "t", whole, after) == OROGRAPH_OK &&
              after[77] == before[77] + 64);
    CU_ASSERT(work_of(terrain, "t") == OROGRAPH_COMPUTED &&
              work_of(terrain, "b") == OROGRAPH_CACHED &&
              work_of(terrain, "e") != OROGRAPH_COMPUTED);
    orograph_set_param(terrain, "relief", "100");
    CU_ASSERT(read_window(terrain, "t", whole, after) == OROGRAPH_OK &&
              work_of(terrain, "e") == OROGRAPH_COMPUTED);
    orograph_graph_close(terrain);
    orograph_context_close(context);
}

static void changed_files_are_noticed_at_once(void)
{
    enter_new_folder();
    orograph_context *context = context_with((orograph_options){0});
    orograph_graph *terrain =
        graph_of(context, "<read id='r' file='a.r32'/><use id='t' graph='sub.xml' in='r'/>");
    float got = 0;
    CU_ASSERT(read_window(terrain, "t", (oro_rect){0, 0, 1, 1}, &got) == OROGRAPH_INVALID);
    for (int32_t i = 1; i < 20; i++) {
        const int32_t height = (i + 1) / 2, lift = 100 * (i / 2);
        const float heights[] = {(float)height, (float)height, (float)height, (float)height};
        char sub_graph[256];
        snprintf(sub_graph, sizeof sub_graph,
                 "<graph version='1'><input name='in'/><expr id='e' a='in' formula='a + %4d'/>"
                 "<output name='out' from='e'/></graph>",
                 lift);
        if (i % 2)
            save_file("a.r32", heights, sizeof heights);
        if (i % 2 == 0 || i == 1)
            save_file("sub.xml", sub_graph, strlen(sub_graph));
        CU_ASSERT(read_window(terrain, "t", (oro_rect){0, 0, 1, 1}, &got) == OROGRAPH_OK &&
                  got == (float)(height + lift));
    }
    orograph_graph_close(terrain);
    orograph_context_close(context);
    leave_folder();
}

static void the_cache_stays_within_the_budget(void)
{
    static float all[SAMPLES];
    orograph_context *context = context_with((orograph_options){.memory = 4 << 20});
    orograph_graph *terrain = graph_of(context, LAND);
    for (int32_t i = 1; i < 30; i++) {
        char relief[16];
        snprintf(relief, sizeof relief, "%d", 10 * i);
        orograph_set_param(terrain, "relief", relief);
        CU_ASSERT(read_window(terrain, "t", whole, all) == OROGRAPH_OK &&
                  context->shared.cache.bytes <= 2 << 20);
    }
    CU_ASSERT(context->shared.cache.bytes > 1 << 20);
    orograph_graph_close(terrain);
    orograph_context_close(context);
}

typedef struct {
    orograph_context *context; /* or NULL for one of its own */
    float heights[SAMPLES];
    orograph_status status;
} errand;

static void *run_errand(void *data)
{
    errand *own = data;
    orograph_context *context = own->context;
    if (!context)
        orograph_context_open(NULL, &context);
    orograph_graph *terrain = graph_of(context, LAND);
    own->status = read_window(terrain, "t", (oro_rect){0, 0, SIDE, 40}, own->heights);
    own->status = own->status ? own->status : read_window(terrain, "t", whole, own->heights);
    orograph_graph_close(terrain);
    if (!own->context)
        orograph_context_close(context);
    return NULL;
}

static void graphs_and_contexts_run_at_once(void)
{
    enum { THREADS = 6 };
    static errand errands[THREADS];
    pthread_t threads[THREADS];
    orograph_context *shared = context_with((orograph_options){.threads = 3});
    for (int32_t i = 0; i < THREADS; i++) {
        errands[i].context = i < 4 ? shared : NULL;
        CU_ASSERT_FATAL(pthread_create(&threads[i], NULL, run_errand, &errands[i]) == 0);
    }
    for (int32_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        CU_ASSERT(errands[i].status == OROGRAPH_OK &&
                  memcmp((const void *)errands[i].heights, (const void *)errands[0].heights,
                         sizeof errands->heights) == 0);
    }
    orograph_context_close(shared);
}

/* Waits in each block until another thread is in one too. */
static _Atomic int32_t in_blocks;

static void meet_block(const void *self, const oro_block *block)
{
    (void)self;
    in_blocks++;
    for (int32_t naps = 0; in_blocks < 2 && naps < 20000; naps++)
        os_sleep(1000000);
    oro_view_fill(block->out[0], block->rect, (float)in_blocks);
}

typedef struct {
    orograph_graph *terrain;
    int64_t number, wrong;
    const float *reference;
} visitor;

static void *meet(void *data)
{
    visitor *own = data;
    float met = 0;
    read_window(own->terrain, "m", (oro_rect){100 * own->number, 0, 1, 1}, &met);
    own->wrong = met != 2;
    return NULL;
}

enum { MOST_VISITORS = 4 };

static int64_t wrong_in_visits(orograph_graph *terrain, int32_t count, void *(*visit)(void *data),
                               const float *reference)
{
    visitor visitors[MOST_VISITORS];
    pthread_t threads[MOST_VISITORS];
    int64_t wrong = 0;
    for (int32_t i = 0; i < count; i++) {
        visitors[i] = (visitor){terrain, i, 0, reference};
        CU_ASSERT_FATAL(pthread_create(&threads[i], NULL, visit, &visitors[i]) == 0);
    }
    for (int32_t i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
        wrong += visitors[i].wrong;
    }
    return wrong;
}

static void two_windows_of_one_graph_are_computed_at_once(void)
{
    static const oro_node_type meeting = ORO_NODE(char, count_attrs, .name = "test.meeting",
                                                  .flags = ORO_GENERATOR, .block = meet_block);
    static const oro_node_type *const nodes[] = {&meeting, NULL};
    static const oro_plugin plugin = {.size = sizeof plugin, .abi = ORO_ABI, .nodes = nodes};
    orograph_context *context =
        context_with((orograph_options){.plugins = (const oro_plugin *[]){&plugin, NULL}});
    orograph_graph *terrain = graph_of(context, "<test.meeting id='m'/>");
    CU_ASSERT_EQUAL(wrong_in_visits(terrain, 2, meet, NULL), 0);
    orograph_graph_close(terrain);
    orograph_context_close(context);
}

/* A window is all of one revision, and geometry and diagnostics stay while others go on. */
static void *read_while_one_edits(void *data)
{
    enum { WIDTH = 24 };
    visitor *own = data;
    for (int64_t i = 0; i < 40; i++) {
        if (own->number == 0)
            own->wrong += orograph_set_param(own->terrain, "lift", i % 2 ? "64" : "0");
        const oro_rect window = {(int64_t)(oro_hash((uint64_t)own->number, i) % (SIDE - WIDTH)),
                                 2 * i, WIDTH, WIDTH};
        const float *expected = own->reference + window.y * SIDE + window.x;
        float got[WIDTH * WIDTH];
        own->wrong += read_window(own->terrain, "t", window, got);
        const float lift = got[0] == expected[0] ? 0 : 64;
        for (int32_t n = 0; n < WIDTH * WIDTH; n++)
            own->wrong += got[n] != expected[n / WIDTH * SIDE + n % WIDTH] + lift;
        const void *geometry;
        own->wrong += orograph_read_geometry_in(own->terrain, "p", 0, &window, &geometry);
        os_yield();
        const oro_points *points = geometry;
        own->wrong +=
            !points || !points->count || points->points[points->count - 1].x < 8 * (double)window.x;
        const char name[] = {'x', (char)('0' + own->number), '\0'};
        read_window(own->terrain, name, window, got);
        os_yield();
        own->wrong += !strstr(last_error(own->terrain), name);
    }
    return NULL;
}

static void threads_read_one_graph_while_it_changes(void)
{
    static float all[SAMPLES];
    orograph_context *context = context_with((orograph_options){.threads = 2});
    orograph_graph *terrain = graph_of(context, LAND "<scatter id='p' in='t' spacing='30'/>");
    CU_ASSERT_FATAL(read_window(terrain, "t", whole, all) == OROGRAPH_OK);
    CU_ASSERT_EQUAL(wrong_in_visits(terrain, MOST_VISITORS, read_while_one_edits, all), 0);
    orograph_graph_close(terrain);
    orograph_context_close(context);
}

static int32_t note_rounding(const orograph_progress *progress)
{
    *(int *)progress->user = fegetround();
    return 0;
}

static void the_callers_rounding_stays_and_changes_no_bit(void)
{
    static errand plain, rounded;
    run_errand(&plain);
    int in_callback = FE_TONEAREST;
    const orograph_observer observer = {
        .size = sizeof observer, .user = &in_callback, .progress = note_rounding};
    fesetround(FE_UPWARD);
    rounded.context = context_with((orograph_options){.observer = &observer});
    run_errand(&rounded);
    orograph_context_close(rounded.context);
    CU_ASSERT(fegetround() == FE_UPWARD && in_callback == FE_UPWARD);
    fesetround(FE_TONEAREST);
    CU_ASSERT(memcmp((const void *)plain.heights, (const void *)rounded.heights,
                     sizeof plain.heights) == 0);
}

static void diagnostics_are_data_and_sound_nodes_can_be_read(void)
{
    orograph_context *context = context_with((orograph_options){0});
    orograph_graph *terrain = graph_of(
        context, "<expr id='good' formula='7'/>\n<blur id='bad' in='good'\n  radius='wide'/>");
    CU_ASSERT_FATAL(orograph_check(terrain) == OROGRAPH_INVALID);
    const orograph_diagnostic *const *told = orograph_diagnostics(terrain);
    CU_ASSERT(!told[1] && told[0]->place.line == 3 && told[0]->place.column == 3);
    CU_ASSERT(strcmp(told[0]->node, "bad") == 0 && strcmp(told[0]->attribute, "radius") == 0);
    float got = 0;
    CU_ASSERT(read_window(terrain, "bad", (oro_rect){0, 0, 1, 1}, &got) == OROGRAPH_INVALID);
    CU_ASSERT(read_window(terrain, "good", (oro_rect){0, 0, 1, 1}, &got) == OROGRAPH_OK &&
              got == 7);
    CU_ASSERT(orograph_write(terrain, NULL, NULL) == OROGRAPH_INVALID);
    orograph_graph_close(terrain);
    orograph_context_close(context);
}

static void misuse_is_refused(void)
{
    orograph_context *context;
    CU_ASSERT(
        orograph_context_open(&(orograph_options){.size = sizeof(orograph_options), .isa = "mmx"},
                              &context) == OROGRAPH_MISUSE);
    CU_ASSERT(orograph_context_diagnostics(context)[0]->setting == OROGRAPH_SETTING_ISA);
    orograph_context_close(context);

    context = context_with((orograph_options){0});
    orograph_graph *terrain = graph_of(context, LAND "<weights id='w' in='t'/><scatter id='p'/>");
    const oro_rect one = {0, 0, 1, 1};
    const void *geometry;
    float got;
    CU_ASSERT(read_window(terrain, "tt", one, &got) == OROGRAPH_MISUSE &&
              strstr(last_error(terrain), "\"t\""));
    CU_ASSERT(read_window(terrain, "t.flow", one, &got) == OROGRAPH_MISUSE);
    CU_ASSERT(read_window(terrain, "p", one, &got) == OROGRAPH_MISUSE);
    CU_ASSERT(read_window(terrain, "w", one, &got) == OROGRAPH_MISUSE &&
              strstr(last_error(terrain), "channels"));
    CU_ASSERT(read_window(terrain, "t", (oro_rect){0, 0, 0, 1}, &got) == OROGRAPH_MISUSE);
    CU_ASSERT(read_window(terrain, "t", (oro_rect){INT64_MAX, 0, 1, 1}, &got) == OROGRAPH_MISUSE);
    CU_ASSERT(orograph_read_geometry(terrain, "p", 1, 0, &geometry) == OROGRAPH_MISUSE);
    CU_ASSERT(orograph_compute(terrain) == OROGRAPH_MISUSE &&
              orograph_commit(terrain) == OROGRAPH_MISUSE);
    CU_ASSERT(read_window(terrain, "t", one, &got) == OROGRAPH_OK &&
              !*orograph_diagnostics(terrain));
    orograph_graph_close(terrain);
    orograph_context_close(context);
}

static void files_take_their_names_only_at_the_commit(void)
{
    enter_new_folder();
    orograph_context *context = context_with((orograph_options){0});
    orograph_graph *terrain = graph_of(context, LAND "<write in='t' file='t.r32'/>");
    const orograph_run *run;
    CU_ASSERT(orograph_plan(terrain, NULL, &run) == OROGRAPH_OK &&
              strcmp(run->files[0]->name, "t.r32") == 0);
    CU_ASSERT(orograph_compute(terrain) == OROGRAPH_OK && os_status_of("t.r32").kind == OS_ABSENT);
    orograph_set_param(terrain, "lift", "1");
    CU_ASSERT(count_files(".") == 0 && orograph_commit(terrain) == OROGRAPH_MISUSE);
    CU_ASSERT(orograph_write(terrain, NULL, NULL) == OROGRAPH_OK &&
              os_status_of("t.r32").size == 4 * SAMPLES);
    CU_ASSERT(count_files(".") == 1);
    orograph_graph_close(terrain);
    orograph_context_close(context);
    leave_folder();
}

SUITE(TEST(a_window_computes_only_what_it_needs), TEST(any_window_is_a_part_of_the_whole),
      TEST(an_edit_recomputes_only_what_it_touched), TEST(changed_files_are_noticed_at_once),
      TEST(the_cache_stays_within_the_budget), TEST(graphs_and_contexts_run_at_once),
      TEST(two_windows_of_one_graph_are_computed_at_once),
      TEST(threads_read_one_graph_while_it_changes),
      TEST(the_callers_rounding_stays_and_changes_no_bit),
      TEST(diagnostics_are_data_and_sound_nodes_can_be_read), TEST(misuse_is_refused),
      TEST(files_take_their_names_only_at_the_commit))
