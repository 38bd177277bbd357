/* A port's contents. A heightmap is sent as floats, and layers as the RGBA bytes of their color. */
#include "server.h"

#include <math.h>
#include <orograph/kit/palette.h>
#include <orograph/scalar.h>
#include <stdlib.h>

enum { LARGEST_SIDE = 2049, MOST_FLOATS_AT_ONCE = 1 << 20 };

/* Of a sample, so that rounding adds none to a window. */
static const double SLACK = 1e-3;
static const double FARTHEST_SAMPLE = (double)ORO_ENDLESS;

/* What is needed of a port, which itself lasts only until the next call. */
typedef struct {
    uint32_t kind;
    int32_t channels;
    oro_color *colors; /* if the layers are mixed by weight */
} layer_look;

/* Samples of a level of a port's grid, or else all of some other grid. */
typedef struct {
    bool is_on_level;
    int32_t level;
    oro_rect window;
    oro_grid grid; /* of the window alone */
} extent;

/* The port's own grid, with at most `side` samples a side. */
static extent whole_port(double side, oro_grid own)
{
    const double cells = oro_clamp(side, 2, LARGEST_SIDE) - 1;
    const double across = (double)(own.width - 1), down = (double)(own.height - 1);
    const double step = oro_max(oro_max(across, down) / cells, 1);
    const oro_grid grid = {.width = llround(oro_max(across / step, 1)) + 1,
                           .height = llround(oro_max(down / step, 1)) + 1,
                           .spacing = own.spacing * step,
                           .origin_x = own.origin_x,
                           .origin_y = own.origin_y};
    return (extent){.window = oro_grid_rect(&grid), .grid = grid};
}

typedef struct {
    int64_t first;
    int32_t count;
} stretch;

/* The samples around a stretch of one axis, whose ends are in samples too. */
static stretch samples_covering(double from, double length)
{
    from = oro_clamp(from, -FARTHEST_SAMPLE, FARTHEST_SAMPLE);
    const double first = floor(from + SLACK),
                 last = ceil(from + fmin(length, LARGEST_SIDE) - SLACK);
    return (stretch){(int64_t)first, (int32_t)oro_clamp(last - first + 1, 2, LARGEST_SIDE)};
}

/* What covers a wanted grid, on the last of the port's levels that is as fine. */
static extent window_for(const json_t *wanted, oro_grid own)
{
    const double spacing = number_field(wanted, "spacing");
    int32_t level = 0;
    for (; level < ORO_COARSEST_LEVEL && 2 * own.spacing <= spacing * (1 + SLACK); level++)
        own.spacing *= 2;
    const double scale = spacing / own.spacing;
    const stretch across =
                      samples_covering((number_field(wanted, "x") - own.origin_x) / own.spacing,
                                       (number_field(wanted, "width") - 1) * scale),
                  down = samples_covering((number_field(wanted, "y") - own.origin_y) / own.spacing,
                                          (number_field(wanted, "height") - 1) * scale);
    return (extent){true,
                    level,
                    {across.first, down.first, across.count, down.count},
                    {.width = across.count,
                     .height = down.count,
                     .spacing = own.spacing,
                     .origin_x = oro_grid_x(&own, across.first),
                     .origin_y = oro_grid_y(&own, down.first)}};
}

static orograph_status read_rows(const lane *held, const char *name, const extent *part,
                                 stretch rows, const oro_view *into, int32_t channels)
{
    const oro_rect window = {part->window.x, part->window.y + rows.first, part->window.width,
                             rows.count};
    return part->is_on_level
               ? orograph_read_level(graph_of(held), name, part->level, &window, into, channels)
               : orograph_read(graph_of(held), name, &part->grid, &window, into, channels);
}

static oro_color color_at(const layer_look *look, const float *sample, int64_t plane)
{
    if (!look->colors) {
        const float offset = look->kind == ORO_KIND_NORMAL ? 0.5f : 0;
        return (oro_color){sample[0] * (1 - offset) + offset, sample[plane] * (1 - offset) + offset,
                           sample[2 * plane] * (1 - offset) + offset,
                           look->channels > 3 ? sample[3 * plane] : 1};
    }
    oro_color sum = {0, 0, 0, 0};
    for (int32_t k = 0; k < look->channels; k++) {
        const float weight = oro_clampf(sample[k * plane], 0, 1);
        sum.r += weight * look->colors[k].r;
        sum.g += weight * look->colors[k].g;
        sum.b += weight * look->colors[k].b;
        sum.a += weight;
    }
    const float share = 1 / oro_maxf(sum.a, 1e-20f);
    return (oro_color){sum.r * share, sum.g * share, sum.b * share, sum.a};
}

static layer_look look_of(const orograph_port *port)
{
    layer_look look = {port->kind, port->channels, NULL};
    if ((port->kind == ORO_KIND_COLOR || port->kind == ORO_KIND_NORMAL) && port->channels >= 3)
        return look;
    look.colors = calloc((size_t)port->channels, sizeof *look.colors);
    look.channels = look.colors ? look.channels : 0;
    for (int32_t k = 0; k < look.channels; k++)
        look.colors[k] = port->colors && oro_given(port->colors[k].r)
                             ? port->colors[k]
                             : swatch_for(port->names[k], k);
    return look;
}

static void append_layers(lane *held, const char *name, const orograph_port *port,
                          const extent *part, reply *answer)
{
    const oro_grid *grid = &part->grid;
    const layer_look look = look_of(port);
    const int64_t rows =
        oro_clampi(MOST_FLOATS_AT_ONCE / (grid->width * port->channels), 1, grid->height);
    const size_t bytes = (size_t)(rows * grid->width * port->channels) * sizeof(float);
    const oro_view strip = {os_map(bytes), grid->width, rows * grid->width};
    uint8_t *pixel = extend_reply(answer, (size_t)(4 * grid->width * grid->height));
    if (!strip.data)
        refuse(answer, "there is not enough memory");
    for (int64_t y = 0; strip.data && pixel && y < grid->height; y += rows) {
        const stretch some = {y, (int32_t)oro_clampi(grid->height - y, 1, rows)};
        if (!succeeded(held, read_rows(held, name, part, some, &strip, look.channels), answer))
            break;
        for (int64_t i = 0; i < grid->width * some.count; i++, pixel += 4)
            pack_color(color_at(&look, strip.data + i, strip.plane), pixel);
    }
    if (strip.data)
        os_unmap(strip.data, bytes);
    free(look.colors);
}

/* What cannot be cut to a window, such as cells, comes for the whole chunk in its middle. */
static orograph_status read_geometry(const lane *held, const char *name, const extent *part,
                                     const oro_grid *own, const void **geometry)
{
    orograph_graph *graph = graph_of(held);
    const orograph_status status =
        part->is_on_level
            ? orograph_read_geometry_in(graph, name, part->level, &part->window, geometry)
            : OROGRAPH_MISUSE;
    if (status != OROGRAPH_MISUSE)
        return status;
    const double east = oro_grid_x(&part->grid, part->grid.width / 2) - own->origin_x,
                 south = oro_grid_y(&part->grid, part->grid.height / 2) - own->origin_y;
    const bool has_chunks = own->margin >= ORO_ENDLESS;
    return orograph_read_geometry(
        graph, name, has_chunks ? (int64_t)floor(east / oro_grid_length(own, own->width)) : 0,
        has_chunks ? (int64_t)floor(south / oro_grid_length(own, own->height)) : 0, geometry);
}

static void append_port(lane *held, const request *asked, const orograph_port *port, reply *answer)
{
    const char *name = text_field(asked->fields, "port");
    const json_t *wanted = json_object_get(asked->fields, "grid");
    const oro_grid own = port->grid;
    const extent part =
        wanted ? window_for(wanted, own) : whole_port(number_field(asked->fields, "side"), own);
    const uint32_t type = port->type;
    json_object_update_new(answer->fields, json_pack("{si si so}", "type", type, "kind", port->kind,
                                                     "grid", json_of_grid(&part.grid)));
    if (type == ORO_LAYERS) {
        append_layers(held, name, port, &part, answer);
    } else if (type == ORO_HEIGHTMAP) {
        const int64_t area = part.grid.width * part.grid.height;
        const oro_view into = {extend_reply(answer, (size_t)area * sizeof(float)), part.grid.width,
                               area};
        const stretch all = {0, part.window.height};
        if (into.data)
            succeeded(held, read_rows(held, name, &part, all, &into, 1), answer);
    } else {
        const void *geometry;
        if (succeeded(held, read_geometry(held, name, &part, &own, &geometry), answer))
            append_geometry(answer, type, geometry, &part.grid);
    }
}

void read_port(const request *asked, reply *answer)
{
    lane *held = enter_lane(asked, answer);
    if (!held)
        return;
    const orograph_port *port;
    if (succeeded(held,
                  orograph_find_port(graph_of(held), text_field(asked->fields, "port"), &port),
                  answer))
        append_port(held, asked, port, answer);
    if (json_object_get(answer->fields, "error"))
        answer->length = 0;
    else if (json_is_true(json_object_get(asked->fields, "wantsTimes")))
        json_object_set_new(answer->fields, "times", json_of_times(graph_of(held)));
    leave_lane(held);
}
