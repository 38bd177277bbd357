/* Writes a feature for each path, point or cell, one to a line. It does without Jansson, which
 * would allocate every number and print it to 17 digits, in the locale of the moment. */
#include "vector/geojson/geojson.h"
#include <orograph/kit/field.h>
#include <orograph/kit/records.h>

#include <inttypes.h>

typedef struct {
    const void *geometry;
    oro_points all;
    oro_georef georef;
    const char **keys; /* of each component of each field */
} collection;

static void put_position(byte_buffer *out, const collection *c, oro_point place)
{
    place = georef_from_world(&c->georef, place);
    put_char(out, '[');
    put_number(out, place.x);
    put_char(out, ',');
    put_number(out, place.y);
    put_char(out, ',');
    put_number(out, place.z);
    put_char(out, ']');
}

static void start_feature(byte_buffer *out, int64_t index, const char *type)
{
    put_text(out, index > 0 ? ",\n" : "\n");
    put_text(out, "{\"type\":\"Feature\",\"geometry\":{\"type\":\"");
    put_text(out, type);
    put_text(out, "\",\"coordinates\":");
}

/* One component of a field, at points first..end - 1. */
static void put_values(byte_buffer *out, const oro_field *field, int32_t component, int64_t first,
                       int64_t end)
{
    for (int64_t i = first; i < end; i++) {
        put_text(out, i > first ? "," : "");
        if (field->type == ORO_FIELD_TEXT)
            put_json(out, field_text(field, i));
        else
            put_field_number(out, field, i * field->components + component);
    }
}

/* Such as a road's name. */
static bool is_one_text(const oro_field *field, int64_t first, int64_t end)
{
    bool is_one = field->type == ORO_FIELD_TEXT;
    for (int64_t i = first + 1; is_one && i < end; i++)
        is_one = strcmp(field_text(field, i), field_text(field, first)) == 0;
    return is_one;
}

/* A path has an array of each, after the properties of its own. */
static void put_fields(byte_buffer *out, const collection *c, int64_t first, int64_t end,
                       bool of_path)
{
    const char **key = c->keys;
    for (int32_t f = 0; f < c->all.field_count; f++) {
        for (int32_t component = 0; component < c->all.fields[f].components; component++, key++) {
            put_text(out, of_path || key > c->keys ? "," : "");
            put_json(out, *key);
            const bool is_array = of_path && !is_one_text(&c->all.fields[f], first, end);
            put_text(out, is_array ? ":[" : ":");
            put_values(out, &c->all.fields[f], component, first, is_array ? end : first + 1);
            put_text(out, is_array ? "]" : "");
        }
    }
}

static void put_point(byte_buffer *out, const void *context, int64_t index)
{
    const collection *c = context;
    start_feature(out, index, "Point");
    put_position(out, c, c->all.points[index]);
    put_text(out, "},\"properties\":{");
    put_fields(out, c, index, index + 1, false);
    put_text(out, "}}");
}

static void put_flag(byte_buffer *out, const char *key, bool is_set)
{
    put_text(out, key);
    put_text(out, is_set ? "true" : "false");
}

static void put_path(byte_buffer *out, const void *context, int64_t path)
{
    const collection *c = context;
    const oro_paths *paths = c->geometry;
    const int64_t first = paths->starts[path], end = paths->starts[path + 1];
    double widest = 0;
    start_feature(out, path, "LineString");
    for (int64_t i = first; i < end; i++) {
        put_char(out, i > first ? ',' : '[');
        put_position(out, c, paths->points[i]);
        widest = paths->widths[i] > widest ? paths->widths[i] : widest;
    }
    put_text(out, "]},\"properties\":{\"path\":");
    put_integer(out, path);
    put_flag(out, ",\"downhill\":", paths->flags[path] & ORO_PATH_DOWNHILL);
    put_flag(out, ",\"outline\":", paths->flags[path] & ORO_PATH_OUTLINE);
    put_flag(out, ",\"graded\":", paths->flags[path] & ORO_PATH_GRADED);
    put_text(out, ",\"width\":");
    put_number(out, widest);
    put_text(out, ",\"widths\":[");
    put_values(out, &(oro_field){"widths", ORO_FIELD_DOUBLE, 1, paths->widths}, 0, first, end);
    put_char(out, ']');
    put_fields(out, c, first, end, true);
    put_text(out, "}}");
}

static bool runs_clockwise(const oro_cells *cells, int32_t site)
{
    const oro_point hub = cell_corner(cells, site, 0);
    double area = 0;
    for (int32_t side = 2; side < cell_sides(cells, site); side++) {
        const oro_point a = cell_corner(cells, site, side - 1), b = cell_corner(cells, site, side);
        area += (a.x - hub.x) * (b.y - hub.y) - (a.y - hub.y) * (b.x - hub.x);
    }
    return area > 0;
}

/* A flat polygon at the cell's height, closed and counter-clockwise. */
static void put_cell(byte_buffer *out, const void *context, int64_t index)
{
    const collection *c = context;
    const oro_cells *cells = c->geometry;
    const int32_t site = (int32_t)index, sides = cell_sides(cells, site);
    const bool reversed = sides > 0 && runs_clockwise(cells, site);
    start_feature(out, index, "Polygon");
    put_char(out, '[');
    for (int32_t i = 0; sides > 0 && i <= sides; i++) {
        const oro_point corner = cell_corner(cells, site, reversed ? sides - i : i);
        put_char(out, i > 0 ? ',' : '[');
        put_position(out, c, (oro_point){corner.x, corner.y, cells->sites[site].z});
        put_text(out, i == sides ? "]" : "");
    }
    put_format(out, "]},\"properties\":{\"cell\":%" PRId32 ",\"z\":", site);
    put_number(out, cells->sites[site].z);
    put_text(out, ",\"site\":");
    put_position(out, c, cells->sites[site]);
    put_text(out, "}}");
}

static const char **list_keys(oro_node *node, const oro_points *all)
{
    const char **keys = oro_scratch(node, 4 * (int64_t)all->field_count, sizeof *keys),
               **key = keys;
    for (int32_t f = 0; f < all->field_count; f++)
        for (int32_t component = 0; component < all->fields[f].components; component++)
            *key++ = component_name(node, &all->fields[f], component);
    return keys;
}

/* RFC 7946 knows only longitude and latitude. GDAL and QGIS still honor the older "crs". */
static void put_system(byte_buffer *out, const oro_georef *georef)
{
    if (georef->epsg == EPSG_WGS84 || (!georef->epsg && !georef->wkt && georef->in_degrees))
        return;
    put_text(out, "\"crs\":{\"type\":\"name\",\"properties\":{\"name\":");
    if (georef->epsg)
        put_format(out, "\"urn:ogc:def:crs:EPSG::%" PRId32 "\"", georef->epsg);
    else
        put_json(out, georef->wkt ? georef->wkt : "LOCAL_CS[\"orograph\",UNIT[\"metre\",1]]");
    put_text(out, "}},");
}

void write_geojson(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    collection c = {data->geometry, points_of(data), georef_or_local(data->georef), NULL};
    c.keys = list_keys(node, &c.all);
    byte_buffer head = {.node = node};
    put_text(&head, "{\"type\":\"FeatureCollection\",");
    put_system(&head, &c.georef);
    put_text(&head, "\"features\":[");
    buffer_flush(&head, stream);
    if (data->type == ORO_PATHS)
        write_records(node, stream, ((const oro_paths *)data->geometry)->count, put_path, &c);
    else
        write_records(node, stream, c.all.count, data->type == ORO_CELLS ? put_cell : put_point,
                      &c);
    oro_print(node, stream, "\n]}\n");
}
