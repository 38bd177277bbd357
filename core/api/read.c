/* Reading windows, ranges and geometry. */
#include "api/reading.h"
#include "base/port_type.h"
#include "compute/activity.h"
#include "compute/area.h"
#include "compute/pull.h"
#include "plan/plan.h"

#include <orograph/scalar.h>

/* On level 0. Well within ORO_ENDLESS, so that no halo meets an edge. */
static const int64_t FARTHEST_SAMPLE = ORO_ENDLESS / 2;
enum { LONGEST_WINDOW_SIDE = 1 << 24 };

/* Of an endless world, a smaller window is not asked for again after an edit, but once by a game.
 */
enum { LARGE_WINDOW_SAMPLES = 256 * 256 };

/* Of a sample. A chunk has those on both of its edges. */
static const double SLACK = 1e-6;

typedef struct {
    orograph_graph *handle;
    const char *name;
    const oro_grid *grid;
    int32_t level;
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

static oro_grid checked_level(const oro_grid *finest, int32_t level)
{
    if (level < 0 || level > ORO_COARSEST_LEVEL)
        die(OROGRAPH_MISUSE, "there is no level %d; they go from 0 to %d", level,
            ORO_COARSEST_LEVEL);
    const oro_grid grid = oro_grid_on_level(*finest, level);
    if (check_grid(&grid))
        die(OROGRAPH_MISUSE, "on level %d %s", level, check_grid(&grid));
    return grid;
}

static oro_rect checked_window(const request *asked, const oro_grid *grid)
{
    const oro_rect window = asked->window ? *asked->window : oro_grid_rect(grid);
    const int64_t farthest = FARTHEST_SAMPLE >> asked->level;
    if (window.width < 1 || window.height < 1)
        die(OROGRAPH_MISUSE, "a window of %d x %d samples is empty", window.width, window.height);
    if (window.width > LONGEST_WINDOW_SIDE || window.height > LONGEST_WINDOW_SIDE)
        die(OROGRAPH_MISUSE, "a window is limited to 2^24 samples a side");
    if (window.x < -farthest || window.x > farthest || window.y < -farthest ||
        window.y > farthest ||
        (grid->margin && (window.width > farthest || window.height > farthest)))
        die(OROGRAPH_MISUSE, "a window is limited to 2^39 samples of level 0 from the origin");
    return window;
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
    oro_cleanup back;
    if (!how->keeps_turn)
        give_way(handle, &back);
    switch_step(run->reader);
    pull(run->reader->inputs->from, window, &into);
    switch_step(NULL);
    if (!how->keeps_turn)
        undo(&back);
    end_reading(handle, run);
}

/* Samples along one axis that belong to one chunk. */
typedef struct {
    int64_t chunk;
    int32_t count;
} chunk_share;

/* `start` and `size` are in samples. */
static chunk_share share_from(int64_t first, int32_t most, double start, double size)
{
    const double chunk = floor(((double)first - start + SLACK) / size);
    const double last = floor(start + (chunk + 1) * size + SLACK);
    return (chunk_share){(int64_t)chunk, (int32_t)oro_clamp(last - (double)first + 1, 1, most)};
}

static void read_by_chunks(orograph_graph *handle, reading how, const oro_grid *grid,
                           oro_rect window, oro_view into)
{
    const oro_grid world = handle->now->loaded->world;
    const double west = (world.origin_x - grid->origin_x) / grid->spacing,
                 north = (world.origin_y - grid->origin_y) / grid->spacing,
                 width = oro_grid_length(&world, world.width) / grid->spacing,
                 height = oro_grid_length(&world, world.height) / grid->spacing;
    if (how.level && (fabs(width - round(width)) > SLACK || fabs(height - round(height)) > SLACK))
        die(OROGRAPH_MISUSE,
            "the port is made chunk by chunk, so it is limited to levels whose samples divide a "
            "chunk; give the world a margin of \"auto\", and use nodes that know of windows");
    chunk_share down, across;
    for (int32_t y = 0; y < window.height; y += down.count) {
        down = share_from(window.y + y, window.height - y, north, height);
        for (int32_t x = 0; x < window.width; x += across.count) {
            across = share_from(window.x + x, window.width - x, west, width);
            how.east = across.chunk;
            how.south = down.chunk;
            how.keeps_turn = x + across.count < window.width || y + down.count < window.height;
            read_part(handle, &how, grid,
                      (oro_rect){window.x + x, window.y + y, across.count, down.count},
                      oro_view_at(into, x, y));
        }
    }
}

static bool is_made_by_chunks(const result *found)
{
    /* A finite grid may follow the chunk. */
    const bool is_anchored = found->maker->node.grid.margin == ORO_ENDLESS ||
                             (!is_raster(&found->port) && found->port.extent == ORO_EXTENT_FIXED);
    return found->maker->run->world.margin && (found->depends_on_chunk || !is_anchored);
}

static void read_window(void *data)
{
    const request *asked = data;
    reading how = {.level = asked->level, .channels = asked->channels};
    const result *found = find_result(asked, ORO_RASTER, &how);
    oro_grid grid = checked_level(&found->maker->node.grid, asked->level);
    if (asked->grid) {
        grid = *asked->grid;
        grid.margin = 0;
        how.grid = &grid;
        if (check_grid(&grid))
            die(OROGRAPH_MISUSE, "%s", check_grid(&grid));
    }
    const oro_rect window = checked_window(asked, &grid);
    if (!asked->into || !asked->into->data)
        die(OROGRAPH_MISUSE, "there is no memory to read into");
    how.mode = mode_for(window, &grid, asked->handle->now->loaded->world.margin > 0);
    if (is_made_by_chunks(found))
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

orograph_status orograph_read_level(orograph_graph *handle, const char *port, int32_t level,
                                    const oro_rect *window, const oro_view *into, int32_t channels)
{
    return call_on_graph(handle, read_window,
                         &(request){.handle = handle,
                                    .name = port,
                                    .level = level,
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

static void read_area(const request *asked, const reading *how, oro_box area)
{
    evaluation *run = begin_reading(asked->handle, how);
    oro_cleanup back;
    give_way(asked->handle, &back);
    const step *part = build_part(run->reader, area, NULL, &this_caller()->geometry);
    undo(&back);
    *asked->geometry = part->inputs->port.geometry;
    end_reading(asked->handle, run);
}

static void read_chunk(void *data)
{
    const request *asked = data;
    reading how = {.mode = READS_ALL};
    const result *found = find_result(asked, ORO_GEOMETRY, &how);
    const oro_grid home = asked->handle->now->loaded->world,
                   chunk = chunk_at(home, asked->east, asked->south);
    if (is_made_by_chunks(found)) {
        how.east = asked->east;
        how.south = asked->south;
    } else if (home.margin) {
        how.mode = READS_SMALL_WINDOW;
    }
    const bool is_all = !home.margin || found->port.extent == ORO_EXTENT_GRID;
    read_area(asked, &how, is_all ? EVERYWHERE : box_of_samples(&chunk, oro_grid_rect(&chunk)));
}

orograph_status orograph_read_geometry(orograph_graph *handle, const char *port, int64_t east,
                                       int64_t south, const void **geometry)
{
    *geometry = NULL;
    return call_on_graph(
        handle, read_chunk,
        &(request){
            .handle = handle, .name = port, .east = east, .south = south, .geometry = geometry});
}

/* The chunk that holds a stretch of one axis. */
static int64_t chunk_around(double low, double high, double origin, double size)
{
    const double chunk = floor((low - origin) / size + SLACK);
    if ((high - origin) / size > chunk + 1 + SLACK)
        die(OROGRAPH_MISUSE, "the port is made chunk by chunk, so a window of it must lie within "
                             "one chunk");
    return (int64_t)chunk;
}

static void read_geometry_window(void *data)
{
    const request *asked = data;
    reading how = {.level = asked->level};
    const result *found = find_result(asked, ORO_GEOMETRY, &how);
    const oro_grid world = asked->handle->now->loaded->world,
                   grid = checked_level(&found->maker->node.grid, asked->level);
    const oro_rect window = checked_window(asked, &grid);
    if (window.width < 2 || window.height < 2)
        die(OROGRAPH_MISUSE, "a window of geometry needs at least 2 samples a side");
    const oro_box area = area_of_samples(found->maker->run, &grid, window);
    how.mode = is_everywhere(area) ? READS_ALL : READS_SMALL_WINDOW;
    if (found->port.type == ORO_CELLS && asked->window && how.mode != READS_ALL)
        die(OROGRAPH_MISUSE, "cells cannot be cut to a window; read their outlines");
    if (is_made_by_chunks(found)) {
        how.east = chunk_around(area.west, area.east, world.origin_x,
                                oro_grid_length(&world, world.width));
        how.south = chunk_around(area.north, area.south, world.origin_y,
                                 oro_grid_length(&world, world.height));
    }
    read_area(asked, &how, area);
}

orograph_status orograph_read_geometry_in(orograph_graph *handle, const char *port, int32_t level,
                                          const oro_rect *window, const void **geometry)
{
    *geometry = NULL;
    return call_on_graph(handle, read_geometry_window,
                         &(request){.handle = handle,
                                    .name = port,
                                    .level = level,
                                    .window = window,
                                    .geometry = geometry});
}
