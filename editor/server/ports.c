/* A port's contents. A heightmap is sent as floats, and layers as the RGBA bytes of their color. */
#include "server.h"

#include <math.h>
#include <orograph/kit/palette.h>
#include <orograph/scalar.h>
#include <stdlib.h>

enum { LARGEST_SIDE = 2049, MOST_FLOATS_AT_ONCE = 9 << 20 };

/* What is needed of a port, which itself lasts only until the next call. */
typedef struct {
    uint32_t kind;
    int32_t channels;
    oro_color *colors; /* if the layers are mixed by weight */
} layer_look;

/* The grid that the request gives, or else the port's own with at most `side` samples a side. */
static oro_grid grid_to_read(const json_t *fields, oro_grid own)
{
    const json_t *given = json_object_get(fields, "grid");
    if (given)
        return (oro_grid){
            .width = (int64_t)oro_clamp(number_field(given, "width"), 2, LARGEST_SIDE),
            .height = (int64_t)oro_clamp(number_field(given, "height"), 2, LARGEST_SIDE),
            .spacing = number_field(given, "spacing"),
            .origin_x = number_field(given, "x"),
            .origin_y = number_field(given, "y")};
    const double cells = oro_clamp(number_field(fields, "side"), 2, LARGEST_SIDE) - 1;
    const double across = (double)(own.width - 1), down = (double)(own.height - 1);
    const double step = oro_max(oro_max(across, down) / cells, 1);
    return (oro_grid){.width = llround(oro_max(across / step, 1)) + 1,
                      .height = llround(oro_max(down / step, 1)) + 1,
                      .spacing = own.spacing * step,
                      .origin_x = own.origin_x,
                      .origin_y = own.origin_y};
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
                          const oro_grid *grid, reply *answer)
{
    const layer_look look = look_of(port);
    const int64_t rows =
        oro_clampi(MOST_FLOATS_AT_ONCE / (grid->width * port->channels), 1, grid->height);
    const size_t bytes = (size_t)(rows * grid->width * port->channels) * sizeof(float);
    const oro_view strip = {os_map(bytes), grid->width, rows * grid->width};
    uint8_t *pixel = extend_reply(answer, (size_t)(4 * grid->width * grid->height));
    if (!strip.data)
        refuse(answer, "there is not enough memory");
    for (int64_t y = 0; strip.data && pixel && y < grid->height; y += rows) {
        const oro_rect window = {0, y, (int32_t)grid->width,
                                 (int32_t)oro_clampi(grid->height - y, 1, rows)};
        if (!succeeded(held,
                       orograph_read(graph_of(held), name, grid, &window, &strip, look.channels),
                       answer))
            break;
        for (int64_t i = 0; i < grid->width * window.height; i++, pixel += 4)
            pack_color(color_at(&look, strip.data + i, strip.plane), pixel);
    }
    if (strip.data)
        os_unmap(strip.data, bytes);
    free(look.colors);
}

static void append_port(lane *held, const request *asked, const orograph_port *port, reply *answer)
{
    const char *name = text_field(asked->fields, "port");
    const oro_grid grid = grid_to_read(asked->fields, port->grid);
    const uint32_t type = port->type;
    json_object_update_new(answer->fields, json_pack("{si si so}", "type", type, "kind", port->kind,
                                                     "grid", json_of_grid(&grid)));
    if (type == ORO_LAYERS) {
        append_layers(held, name, port, &grid, answer);
    } else if (type == ORO_HEIGHTMAP) {
        const int64_t area = grid.width * grid.height;
        const oro_view into = {extend_reply(answer, (size_t)area * sizeof(float)), grid.width,
                               area};
        if (into.data)
            succeeded(held, orograph_read(graph_of(held), name, &grid, NULL, &into, 1), answer);
    } else {
        const void *geometry;
        if (succeeded(held, orograph_read_geometry(graph_of(held), name, 0, 0, &geometry), answer))
            append_geometry(answer, type, geometry, &grid);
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
