/* Reading windows, ranges and geometry. */
#include "api/reading.h"
#include "base/port_type.h"
#include "compute/activity.h"
#include "compute/pull.h"
#include "plan/plan.h"

#include <math.h>
#include <orograph/scalar.h>

/* Well within ENDLESS_MARGIN, so that no halo meets an edge. */
static const int64_t FARTHEST_SAMPLE = ENDLESS_MARGIN / 2;

/* Of an endless world, a smaller window is not asked for again after an edit, but once by a game.
 */
enum { LARGE_WINDOW_SAMPLES = 256 * 256 };

typedef struct {
    orograph_graph *handle;
    const char *name;
    const oro_grid *grid;
    const oro_rect *window;
    const oro_view *into;
    int32_t channels;
    float *low, *high;
    int64_t east, south;
    const void **geometry;
} request;

/* Gives the port as it was checked. */
static const result *find_result(const request *asked, uint32_t types, reading *how)
{
    const revision *now = current_revision(asked->handle);
    how->port = sound_port(now, asked->name);
    const result *found = result_of(now->checked, &how->port);
    if (!(found->port.type & types))
        die(OROGRAPH_MISUSE, "\"%s\" gives %s, and this call reads %s", asked->name,
            type_names(found->port.type), type_names(types));
    return found;
}

static void check_window(oro_rect window, const oro_view *into)
{
    if (window.width < 1 || window.height < 1)
        die(OROGRAPH_MISUSE, "a window of %d x %d samples is empty", window.width, window.height);
    if (window.x < -FARTHEST_SAMPLE || window.x > FARTHEST_SAMPLE || window.y < -FARTHEST_SAMPLE ||
        window.y > FARTHEST_SAMPLE)
        die(OROGRAPH_MISUSE, "a window is limited to 2^39 samples from the origin");
    if (!into || !into->data)
        die(OROGRAPH_MISUSE, "there is no memory to read into");
}

static reading_mode mode_for(oro_rect window, const oro_grid *grid, bool is_endless)
{
    const double samples = (double)window.width * window.height;
    if (is_endless)
        return samples < LARGE_WINDOW_SAMPLES ? READS_SMALL_WINDOW : READS_WINDOW;
    return 2 * samples >= (double)grid->width * (double)grid->height ? READS_ALL : READS_WINDOW;
}

/* `window` is on `grid`, which the reader's own may lie beside by whole samples. */
static void read_part(orograph_graph *handle, const reading *how, const oro_grid *grid,
                      oro_rect window, oro_view into)
{
    evaluation *run = begin_reading(handle, how);
    const oro_grid *own = &run->reader->node.grid;
    if (run->reader->inputs->port.channels != how->channels)
        die(OROGRAPH_MISUSE, "the port has %d channels, but there is room for %d",
            run->reader->inputs->port.channels, how->channels);
    window.x -= llround((own->origin_x - grid->origin_x) / grid->spacing);
    window.y -= llround((own->origin_y - grid->origin_y) / grid->spacing);
    switch_step(run->reader);
    pull(run->reader->inputs->from, window, &into);
    switch_step(NULL);
    end_reading(handle, run);
}

/* Samples along one axis that belong to one chunk. */
typedef struct {
    int64_t chunk;
    int32_t count;
} chunk_span;

/* `start` and `size` are in samples; a chunk has the samples on both of its edges. */
static chunk_span span_from(int64_t first, int32_t most, double start, double size)
{
    static const double slack = 1e-6;
    const double chunk = floor(((double)first - start + slack) / size);
    const double last = floor(start + (chunk + 1) * size + slack);
    return (chunk_span){(int64_t)chunk, (int32_t)oro_clamp(last - (double)first + 1, 1, most)};
}

static void read_by_chunks(orograph_graph *handle, reading how, const oro_grid *grid,
                           oro_rect window, oro_view into)
{
    const oro_grid *world = &handle->now.loaded->world;
    const double west = (world->origin_x - grid->origin_x) / grid->spacing,
                 north = (world->origin_y - grid->origin_y) / grid->spacing,
                 width = oro_grid_length(world, world->width) / grid->spacing,
                 height = oro_grid_length(world, world->height) / grid->spacing;
    chunk_span down, across;
    for (int32_t y = 0; y < window.height; y += down.count) {
        down = span_from(window.y + y, window.height - y, north, height);
        for (int32_t x = 0; x < window.width; x += across.count) {
            across = span_from(window.x + x, window.width - x, west, width);
            how.east = across.chunk;
            how.south = down.chunk;
            read_part(handle, &how, grid,
                      (oro_rect){window.x + x, window.y + y, across.count, down.count},
                      oro_view_at(into, x, y));
        }
    }
}

static void read_window(void *data)
{
    const request *asked = data;
    reading how = {0};
    const result *found = find_result(asked, ORO_RASTER, &how);
    const step *maker = found->maker;
    how.channels = asked->channels;
    const oro_grid *world = &asked->handle->now.loaded->world;
    oro_grid grid = maker->node.grid;
    if (asked->grid) {
        grid = *asked->grid;
        grid.margin = 0;
        how.grid = &grid;
        if (check_grid(&grid))
            die(OROGRAPH_MISUSE, "%s", check_grid(&grid));
    }
    const oro_rect window = asked->window ? *asked->window : oro_grid_rect(&grid);
    check_window(window, asked->into);
    how.mode = mode_for(window, &grid, world->margin > 0);
    if (world->margin && (maker->depends_on_chunk || maker->node.grid.margin < ENDLESS_MARGIN))
        read_by_chunks(asked->handle, how, &grid, window, *asked->into);
    else
        read_part(asked->handle, &how, &grid, window, *asked->into);
}

orograph_status orograph_read(orograph_graph *handle, const char *port, const oro_grid *grid,
                              const oro_rect *window, const oro_view *into, int32_t channels)
{
    return call_on_graph(handle, read_window,
                         &(request){.handle = handle,
                                    .name = port,
                                    .grid = grid,
                                    .window = window,
                                    .into = into,
                                    .channels = channels});
}

static void read_range(void *data)
{
    const request *asked = data;
    reading how = {.mode = READS_RANGE};
    find_result(asked, ORO_RASTER, &how);
    evaluation *run = begin_reading(asked->handle, &how);
    *asked->low = run->reader->inputs->source->range[0];
    *asked->high = run->reader->inputs->source->range[1];
    end_reading(asked->handle, run);
}

orograph_status orograph_read_range(orograph_graph *handle, const char *port, float *low,
                                    float *high)
{
    return call_on_graph(handle, read_range,
                         &(request){.handle = handle, .name = port, .low = low, .high = high});
}

static void read_geometry(void *data)
{
    const request *asked = data;
    reading how = {.east = asked->east, .south = asked->south, .mode = READS_ALL};
    find_result(asked, ORO_GEOMETRY, &how);
    evaluation *run = begin_reading(asked->handle, &how);
    *asked->geometry = run->reader->inputs->from->port.geometry;
    end_reading(asked->handle, run);
}

orograph_status orograph_read_geometry(orograph_graph *handle, const char *port, int64_t east,
                                       int64_t south, const void **geometry)
{
    *geometry = NULL;
    return call_on_graph(
        handle, read_geometry,
        &(request){
            .handle = handle, .name = port, .east = east, .south = south, .geometry = geometry});
}
