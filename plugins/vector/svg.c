/* A drawing of paths, points or cells. Its units are world meters, and it frames the map. */
#include "vector/vector.h"
#include <orograph/kit/field.h>
#include <orograph/kit/records.h>

#include <orograph/math.h>

enum { PIXELS = 1024 /* along the longer side */ };

typedef struct {
    const void *geometry;
    oro_points all;
    double pixel; /* in meters */
    int32_t decimals;
    double lowest, highest;
} drawing;

static void put_length(byte_buffer *out, const drawing *d, const char *name, double meters)
{
    put_format(out, " %s=\"", name);
    put_rounded(out, meters, d->decimals);
    put_char(out, '"');
}

static void put_pair(byte_buffer *out, const drawing *d, const char *before, double x, double y)
{
    put_text(out, before);
    put_rounded(out, x, d->decimals);
    put_char(out, ',');
    put_rounded(out, y, d->decimals);
}

static void put_path(byte_buffer *out, const void *context, int64_t path)
{
    const drawing *d = context;
    const oro_paths *paths = d->geometry;
    const int64_t first = paths->starts[path], end = paths->starts[path + 1];
    double width = 0;
    for (int64_t i = first; i < end; i++) {
        put_pair(out, d, i == first ? "<polyline points=\"" : " ", paths->points[i].x,
                 paths->points[i].y);
        width += paths->widths[i] / (double)(end - first);
    }
    put_text(out, paths->flags[path] & ORO_PATH_DOWNHILL  ? "\" stroke=\"#2f6fb0\""
                  : paths->flags[path] & ORO_PATH_OUTLINE ? "\" stroke=\"#333\""
                                                          : "\" stroke=\"#9a5b2e\"");
    put_length(out, d, "stroke-width", oro_max(width, 1.5 * d->pixel));
    put_text(out, "/>\n");
}

/* A viewer shows the title when the pointer rests on the point. */
static void put_point(byte_buffer *out, const void *context, int64_t index)
{
    const drawing *d = context;
    const oro_point place = d->all.points[index];
    put_text(out, "<circle");
    put_length(out, d, "cx", place.x);
    put_length(out, d, "cy", place.y);
    put_length(out, d, "r", 3 * d->pixel);
    put_text(out, "><title>z: ");
    put_rounded(out, place.z, d->decimals);
    for (int32_t f = 0; f < d->all.field_count; f++) {
        const oro_field *field = &d->all.fields[f];
        put_text(out, ", ");
        put_xml(out, field->name);
        put_char(out, ':');
        for (int32_t c = 0; c < field->components; c++) {
            put_char(out, ' ');
            if (field->type == ORO_FIELD_TEXT)
                put_xml(out, field_text(field, index));
            else
                put_field_number(out, field, index * field->components + c);
        }
    }
    put_text(out, "</title></circle>\n");
}

/* Tinted from green to cream by height. */
static void put_cell(byte_buffer *out, const void *context, int64_t index)
{
    const drawing *d = context;
    const oro_cells *cells = d->geometry;
    const int32_t site = (int32_t)index;
    put_text(out, "<polygon points=\"");
    for (int32_t side = 0; side < cell_sides(cells, site); side++) {
        const oro_point corner = cell_corner(cells, site, side);
        put_pair(out, d, side ? " " : "", corner.x, corner.y);
    }
    const double range = d->highest - d->lowest;
    const double t = range > 0 ? (cells->sites[site].z - d->lowest) / range : 0.5;
    put_format(out, "\" fill=\"#%02x%02x%02x\"/>\n", (unsigned)oro_mix(104, 246, t),
               (unsigned)oro_mix(150, 238, t), (unsigned)oro_mix(110, 214, t));
}

static drawing plan_drawing(const oro_dataset *data, double longer_side)
{
    drawing d = {data->geometry, points_of(data), longer_side / PIXELS, 2, INFINITY, -INFINITY};
    double finest = 0.01;
    for (; d.decimals < 9 && finest > d.pixel / 100; d.decimals++)
        finest /= 10;
    for (int64_t i = 0; i < d.all.count; i++) {
        d.lowest = oro_min(d.lowest, d.all.points[i].z);
        d.highest = oro_max(d.highest, d.all.points[i].z);
    }
    return d;
}

static void write_svg(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    const oro_grid *grid = &data->grid;
    const double width = oro_grid_length(grid, grid->width);
    const double height = oro_grid_length(grid, grid->height);
    const drawing d = plan_drawing(data, oro_max(width, height));

    byte_buffer head = {.node = node};
    put_text(&head, "<svg xmlns=\"http://www.w3.org/2000/svg\"");
    put_length(&head, &d, "width", width / d.pixel);
    put_length(&head, &d, "height", height / d.pixel);
    put_pair(&head, &d, " viewBox=\"", grid->origin_x, grid->origin_y);
    put_pair(&head, &d, " ", width, height);
    put_text(&head, "\" stroke-linecap=\"round\" stroke-linejoin=\"round\" stroke=\"#333\"");
    put_length(&head, &d, "stroke-width", d.pixel / 2);
    put_text(&head, data->type == ORO_POINTS ? " fill=\"#c8442c\">\n" : " fill=\"none\">\n");
    buffer_flush(&head, stream);

    if (data->type == ORO_PATHS)
        write_records(node, stream, ((const oro_paths *)data->geometry)->count, put_path, &d);
    else
        write_records(node, stream, d.all.count, data->type == ORO_CELLS ? put_cell : put_point,
                      &d);
    oro_print(node, stream, "</svg>\n");
}

const oro_codec svg_codec =
    ORO_CODEC(.name = "SVG", .extensions = "svg", .writes = VECTOR_TYPES, .write = write_svg,
              .doc = "A drawing that frames the map, north up, in world meters.");
