/* Fails and stops runs at every Nth host call, in one process. A sanitizer finds what then leaks
 * outside the budget. */
#include "api/context.h"
#include "fixture.h"
#include "saboteur.h"
#include "suite.h"

#include <stdio.h>

/* A run with more calls is broken at evenly spread ones. */
enum { MOST_TRIES = 48 };

#define GROUND "<world size='640' samples='65'/><perlin id='n' wavelength='200' amplitude='50'/>"
#define LINES GROUND "<path id='p' in='n' points='10 10 300 200 600 600'/>"
#define MESH GROUND "<triangulate id='m' in='n' max-error='4'/>"

static const char *const samples_to_read =
    LINES "<write in='n' file='a.png'/><write in='n' file='a.tif'/><write in='n' file='a.exr'/>"
          "<write in='n' file='a.asc'/><write in='n' file='a.r32'/><write in='p' file='a.csv'/>"
          "<write in='p' file='a.geojson'/>";

static const char *const codecs[] = {
    GROUND "<write in='n' file='b.png'/>",
    GROUND "<write in='n' file='b.tif'/>",
    GROUND "<write in='n' file='b.exr'/>",
    GROUND "<write in='n' file='b.asc'/><write in='n' file='b.r16'/>",
    MESH "<write in='m' file='b.glb'/><write in='m' file='b.obj'/>",
    MESH "<write in='m' file='b.ply'/><write in='m' file='b.stl'/>",
    LINES
    "<write in='p' file='b.csv'/><write in='p' file='b.svg'/><write in='p' file='b.geojson'/>",
    "<read id='r' file='in/a.png'/><stats in='r' file='s.json'/>",
    "<read id='r' file='in/a.tif'/><stats in='r' file='s.json'/>",
    "<read id='r' file='in/a.exr'/><stats in='r' file='s.json'/>",
    "<read id='r' file='in/a.asc'/><stats in='r' file='s.json'/>",
    "<read id='r' file='in/a.r32'/><stats in='r' file='s.json'/>",
    "<read-paths id='r' file='in/a.csv'/><write in='r' file='b.csv'/>",
    "<read-paths id='r' file='in/a.geojson'/><write in='r' file='b.csv'/>",
};

/* Between them: whole maps, geometry, kept and resampled rasters, tiles, and turns at a file. */
static const char *const engines[] = {
    GROUND
    "<thermal id='e' in='n'/><river id='r' in='e' route='flow'/><carve id='c' in='e' paths='r'/>"
    "<write in='c' file='b.r32'/>",
    "<world size='4000' samples='520 140'/><perlin id='n' octaves='2' samples='90 45'/>"
    "<resample id='b' in='n'/><write in='b' file='b.png'/><measure id='m' in='b'/>"
    "<write in='m.peak' file='p.csv'/>",
    "<world size='640' samples='65' margin='auto'/><perlin id='n' octaves='2'/>"
    "<warp id='w' in='n' distance='30'/><warp id='v' in='w' distance='30' seed='1'/>"
    "<write in='v' file='b.r32'/>",
};

static orograph_status write_into(orograph_graph *terrain, const char *folder)
{
    return orograph_write(
        terrain,
        &(orograph_write_options){.size = sizeof(orograph_write_options), .folder = folder}, NULL);
}

/* Each try loads the graph afresh, so that prepare is broken too. */
static void break_call(orograph_context *context, const char *nodes, int64_t number, bool stops,
                       uint64_t right)
{
    const int64_t open_files = count_open_files();
    orograph_graph *terrain = graph_of(context, nodes);
    sabotage_call(number, stops ? terrain : NULL);
    const orograph_status status = write_into(terrain, "broken");
    const bool is_reported = stops ? status == OROGRAPH_STOPPED
                                   : status == OROGRAPH_FAILED || status == OROGRAPH_INVALID;
    const bool is_clean = is_reported &&
                          strstr(last_error(terrain), stops ? "stopped" : SABOTAGE) &&
                          count_files("broken") == 0;
    if (!is_clean)
        printf("\n%s\ncall %d: status %d, %s\n", nodes, (int)number, status, last_error(terrain));
    CU_ASSERT_FATAL(is_clean);

    sabotage_call(0, NULL);
    if (number % 5 == 1)
        CU_ASSERT(write_into(terrain, "right") == OROGRAPH_OK && hash_files("right") == right);
    orograph_graph_close(terrain);
    lru_drop_all(&context->shared.cache);
    CU_ASSERT(context->shared.memory.in_use == 0 && count_open_files() == open_files);
}

static void break_calls(orograph_context *context, const char *nodes)
{
    orograph_graph *terrain = graph_of(context, nodes);
    /* Once before counting, since a library may keep a file open from its first use on. */
    sabotage_call(0, NULL);
    const orograph_status status = write_into(terrain, "right");
    if (status != OROGRAPH_OK)
        printf("\n%s\n%s\n", nodes, last_error(terrain));
    CU_ASSERT_FATAL(status == OROGRAPH_OK);
    const uint64_t right = hash_files("right");
    orograph_set_writers(terrain, NULL);
    lru_drop_all(&context->shared.cache);
    sabotage_call(0, NULL);
    write_into(terrain, "right");
    orograph_graph_close(terrain);
    lru_drop_all(&context->shared.cache);

    /* On several threads tiles are shared differently each time, so the last calls may not come. */
    const bool varies = context->shared.threads.wanted && strstr(nodes, "margin");
    const int64_t calls = calls_so_far() / (varies ? 4 : 1), stride = calls / MOST_TRIES + 1;
    CU_ASSERT(calls >= 3);
    for (int64_t number = 1; number <= calls; number += stride) {
        break_call(context, nodes, number, false, right);
        break_call(context, nodes, number, true, right);
    }
}

static void break_all(const char *const *graphs, size_t count, orograph_options options)
{
    enter_new_folder();
    orograph_context *context = context_with(options);
    orograph_graph *maker = graph_of(context, samples_to_read);
    CU_ASSERT_FATAL(write_into(maker, "in") == OROGRAPH_OK);
    orograph_graph_close(maker);
    install_saboteur(context);
    for (size_t i = 0; i < count; i++)
        break_calls(context, graphs[i]);
    orograph_context_close(context);
    leave_folder();
}

static void every_codec_on_one_thread(void)
{
    break_all(codecs, ORO_COUNT(codecs), (orograph_options){.threads = 1, .memory_cache = -1});
}

static void every_codec_on_several_threads(void)
{
    break_all(codecs, ORO_COUNT(codecs), (orograph_options){.threads = 3, .block = 24});
}

static void the_engine_on_one_thread(void)
{
    break_all(engines, ORO_COUNT(engines), (orograph_options){.threads = 1});
}

static void the_engine_on_several_threads(void)
{
    break_all(engines, ORO_COUNT(engines),
              (orograph_options){.threads = 3, .memory_cache = -1, .block = 40});
}

SUITE(TEST(every_codec_on_one_thread), TEST(every_codec_on_several_threads),
      TEST(the_engine_on_one_thread), TEST(the_engine_on_several_threads))
