#include "cli/report/thumbnail.h"

#include "cli/commands.h"

#include <math.h>

oro_grid picture_grid(const oro_grid *from, int32_t side)
{
    const double scale =
        (side - 1) / (double)((from->width > from->height ? from->width : from->height) - 1);
    return (oro_grid){
        .width = llround(fmax(1, (double)(from->width - 1) * scale)) + 1,
        .height = llround(fmax(1, (double)(from->height - 1) * scale)) + 1,
        .spacing = from->spacing / scale,
        .origin_x = from->origin_x,
        .origin_y = from->origin_y,
    };
}

static oro_view new_view(const oro_grid *grid, int32_t channels)
{
    const int64_t plane = grid->width * grid->height;
    return (oro_view){NEW_ARRAY(float, plane *channels), grid->width, plane};
}

static const orograph_port *port_named(orograph_graph *graph, const char *name)
{
    const orograph_port *port;
    require(orograph_find_port(graph, name, &port));
    return port;
}

static void draw_raster(thumbnail *drawn, orograph_graph *graph, const char *name, int32_t channels)
{
    float low, high;
    require(orograph_read_range(graph, name, &low, &high));
    drawn->facts = format("%.5g to %.5g", (double)low, (double)high);

    const oro_view samples = new_view(&drawn->picture.grid, channels);
    require(orograph_read(graph, name, &drawn->picture.grid, NULL, &samples, channels));
    drawn->samples = samples.data;
    drawn->low = INFINITY;
    drawn->high = -INFINITY;
    for (int64_t i = 0; i < samples.plane * channels; i++) {
        drawn->low = fminf(drawn->low, samples.data[i]);
        drawn->high = fmaxf(drawn->high, samples.data[i]);
    }
    paint_raster(&drawn->picture, port_named(graph, name), samples, drawn->low, drawn->high);
}

thumbnail draw_thumbnail(orograph_graph *graph, const char *name, int32_t side)
{
    const orograph_port port = *port_named(graph, name);
    thumbnail drawn = {.picture.grid = picture_grid(&port.grid, side)};
    drawn.picture.pixels = new_view(&drawn.picture.grid, 3);
    if (port.type & ORO_RASTER) {
        draw_raster(&drawn, graph, name, port.channels);
        return drawn;
    }
    const void *geometry;
    require(orograph_read_geometry(graph, name, 0, 0, &geometry));
    drawn.facts = paint_geometry(&drawn.picture, port.type, geometry);
    return drawn;
}
