/* Writes the files that plan_rasters declared. */
#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>

#include "common/counts.h"
#include "files/write/channels.h"
#include "files/write/kinds.h"
#include "files/write/names.h"
#include "files/write/rasters.h"

/* A tile of this many rows has enough strips to keep the threads busy by itself. */
enum { LARGE_TILE = 2048 };

typedef struct {
    const raster_files *files;
    const oro_port *port;
    double low, high; /* what 0 and full scale stand for */
    bool clips;       /* whether a sample may lie outside them */
    atomic_int_least64_t clipped;
} job;

/* One file of a job. */
typedef struct {
    job *job;
    oro_rect tile; /* on the port's grid */
    oro_rect own;  /* the same, less the edges that the next tiles share */
    int32_t group;
} sheet;

static int64_t count_outside(const float *row, int32_t count, float low, float high)
{
    int32_t outside = 0;
    for (int32_t x = 0; x < count; x++)
        outside += (row[x] < low) | (row[x] > high);
    return outside;
}

static void count_clipped(const sheet *s, const oro_view *view, int32_t channels, oro_rect rect)
{
    const int32_t width = capped(s->own.x + s->own.width - rect.x, rect.width);
    const int32_t height = capped(s->own.y + s->own.height - rect.y, rect.height);
    int64_t count = 0;
    for (int32_t c = 0; c < channels; c++)
        for (int32_t y = 0; y < height; y++)
            count += count_outside(oro_view_row(view, c, y), width, (float)s->job->low,
                                   (float)s->job->high);
    if (count > 0)
        atomic_fetch_add(&s->job->clipped, count);
}

static oro_view with_voids(oro_node *node, const raster_files *files, oro_view view,
                           int32_t channels, oro_rect rect)
{
    const oro_view valid = oro_read(node, files->valid, rect),
                   marked = oro_scratch_view(node, channels, rect);
    for (int32_t c = 0; c < channels; c++)
        for (int32_t y = 0; y < rect.height; y++) {
            const float *from = oro_view_row(&view, c, y), *mask = oro_view_row(&valid, 0, y);
            float *row = oro_view_row(&marked, c, y);
            for (int32_t x = 0; x < rect.width; x++)
                row[x] = mask[x] < 0.5f ? NAN : from[x];
        }
    return marked;
}

static oro_view read_sheet(const oro_dataset *data, oro_node *node, oro_rect rect)
{
    const sheet *s = data->context;
    const raster_files *files = s->job->files;
    const oro_port *port = s->job->port;
    rect.x += s->tile.x;
    rect.y = s->tile.y + (files->south_first ? s->tile.height - rect.y - rect.height : rect.y);
    oro_view view = oro_read(node, files->input, rect);

    const int32_t first = s->group * files->group_size;
    if (port->kind == ORO_KIND_WEIGHTS && port->type == ORO_LAYERS &&
        files->codec->flags & ORO_CODEC_RGBA)
        view = weights_in_255ths(node, view, port->channels, first, data->channels, rect);
    else
        view.data += first * view.plane;
    if (s->job->clips)
        count_clipped(s, &view, files->encoding ? 1 : data->channels, rect);
    if (files->valid)
        view = with_voids(node, files, view, data->channels, rect);
    if (files->encoding)
        view = heights_as_colors(node, view, files->encoding, rect);
    if (files->alpha)
        view = with_alpha(node, view, files->alpha, rect);
    if (files->south_first)
        view = (oro_view){oro_view_row(&view, 0, rect.height - 1), -view.stride, view.plane};
    return view;
}

static sheet sheet_at(job *j, int64_t index)
{
    const raster_files *files = j->files;
    const oro_grid *grid = &j->port->grid;
    sheet s = {j, oro_grid_rect(grid), oro_grid_rect(grid), (int32_t)(index % files->groups)};
    if (!files->tile)
        return s;
    const int64_t column = index / files->groups % files->columns;
    const int64_t row = index / files->groups / files->columns;
    const int64_t x = column * tile_step(files), y = row * tile_step(files);
    s.tile = (oro_rect){x, y, capped(grid->width - x, files->tile),
                        capped(grid->height - y, files->tile)};
    s.own = (oro_rect){x, y, column + 1 < files->columns ? tile_step(files) : s.tile.width,
                       row + 1 < files->rows ? tile_step(files) : s.tile.height};
    return s;
}

static void describe_channels(oro_dataset *data, const sheet *s)
{
    static const char *const rgba[] = {"r", "g", "b", "a"};
    const raster_files *files = s->job->files;
    const oro_port *port = s->job->port;
    const int32_t first = s->group * files->group_size;
    data->kind = files->encoding || files->as_red ? ORO_KIND_COLOR : port->kind;
    if (files->drops_alpha) {
        data->channels = files->alpha ? 4 : 3;
        data->names = rgba;
        data->bits = files->alpha ? 8 : RGB_BITS;
    } else if (port->type == ORO_LAYERS) {
        data->channels = capped(port->channels - first, files->group_size);
        data->names = port->names + first;
        data->bits = has_own_range(port->kind) ? 8 : files->bits;
    } else {
        data->channels = files->encoding ? 3 : 1;
        data->names = files->type == ORO_LAYERS ? rgba : NULL;
        data->bits = files->bits;
    }
}

void write_text_file(oro_node *node, const char *name, const char *text)
{
    if (!oro_should_write(node, name))
        return;
    oro_stream *stream = oro_create(node, name);
    oro_print(node, stream, "%s\n", text);
    oro_close(node, stream);
}

/* Whether an earlier run left this file of a sheet as it would be written now. */
static bool is_current(oro_node *node, const raster_files *files, const char *name,
                       const oro_grid *grid)
{
    const uint64_t inputs = 1u << files->input | (files->valid ? 1u << files->valid : 0);
    return oro_is_current(node, name, inputs,
                          (oro_box){grid->origin_x, grid->origin_y,
                                    oro_grid_x(grid, grid->width - 1),
                                    oro_grid_y(grid, grid->height - 1)});
}

static void write_sheet(oro_node *node, void *context, int64_t index)
{
    job *j = context;
    sheet s = sheet_at(j, index);
    const char *name = j->files->names[index];
    const oro_grid *whole = &j->port->grid;
    oro_dataset data = {
        .size = sizeof data,
        .type = j->files->type,
        .grid = {s.tile.width, s.tile.height, whole->spacing, oro_grid_x(whole, s.tile.x),
                 oro_grid_y(whole, s.tile.y), 0},
        .georef = j->port->georef,
        .low = j->low,
        .high = j->files->in_65536ths ? j->high - (j->high - j->low) / 65536 : j->high,
        .read = read_sheet,
        .context = &s,
        .has_voids = j->files->valid != 0,
        .header = j->files->has_headers ? header_name(node, j->files, name) : NULL,
        .is_south_first = j->files->south_first,
    };
    describe_channels(&data, &s);
    if (data.header && is_current(node, j->files, data.header, &data.grid))
        data.header = NULL;
    if (!is_current(node, j->files, name, &data.grid) || data.header)
        oro_write_file(node, name, &data);
    const char *projection = j->files->projection ? with_extension(node, name, "prj") : NULL;
    if (projection && !is_current(node, j->files, projection, &data.grid))
        write_text_file(node, projection, j->files->projection);
}

static void choose_range(job *j)
{
    const raster_files *files = j->files;
    j->clips = files->encoding || (files->has_range && files->stores_range);
    if (files->encoding) {
        encoding_range(files->encoding, &j->low, &j->high);
    } else if (files->has_range) {
        j->low = files->low;
        j->high = files->high;
    } else if (has_own_range(j->port->kind)) {
        j->low = j->port->kind == ORO_KIND_NORMAL ? -1 : 0;
        j->high = 1;
    } else if (j->port->needs_range) {
        j->low = j->port->low;
        j->high = j->port->high;
    }
}

void write_rasters(oro_node *node, const raster_files *files)
{
    job j = {.files = files, .port = node->in[files->input]};
    choose_range(&j);
    const int64_t count = files->columns * files->rows * files->groups;
    if (files->tile && files->tile < LARGE_TILE && files->columns * files->rows > 1)
        oro_parallel(node, count, write_sheet, &j);
    else
        for (int64_t i = 0; i < count; i++)
            write_sheet(node, &j, i);

    const int64_t clipped = atomic_load(&j.clipped);
    if (clipped > 0 && files->encoding)
        oro_fail(node,
                 "%" PRId64 " samples of \"%s\" lie outside the %g to %g m that its \"encoding\" "
                 "holds; choose another, or clamp the heights",
                 clipped, files->pattern, j.low, j.high);
    if (clipped > 0)
        oro_warn(node,
                 "%" PRId64 " samples of \"%s\" lie outside %g to %g and were clipped; widen "
                 "\"range\"",
                 clipped, files->pattern, j.low, j.high);
}
