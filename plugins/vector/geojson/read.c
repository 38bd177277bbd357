/* Reads the points or the lines of any GeoJSON object, with their features' properties. */
#include "common/features.h"
#include "vector/geojson/collection.h"
#include "vector/geojson/geojson.h"

#include <math.h>
#include <orograph/kit/grid.h>
#include <stdlib.h>
#include <strings.h>

enum { EPSG_NAD27 = 4267, EPSG_NAD83 = 4269 };

static json_t *array_in(const feature_list *list, json_t *object, const char *name)
{
    json_t *array = member(object, name);
    if (!json_is_array(array))
        reject(list, oro_format(list->node, "\"%s\" must be an array", name));
    return array;
}

/* Keeps the file's own coordinates for now. */
static void read_position(feature_list *list, const json_t *position)
{
    const json_t *east = json_array_get(position, 0), *north = json_array_get(position, 1);
    const json_t *up = json_array_get(position, 2);
    if (!json_is_number(east) || !json_is_number(north) ||
        (up && !json_is_number(up) && !json_is_null(up)))
        reject(list, "a position must be two or three numbers, such as [120.5, -80]");
    const oro_point place = {json_number_value(east), json_number_value(north),
                             json_is_number(up) ? json_number_value(up) : NAN};
    paths_add(&list->lines, place, NAN);
}

/* `depth` is how many arrays lie around each position. */
static void read_coordinates(feature_list *list, const json_t *array, int32_t depth, bool is_ring)
{
    if (depth == 0) {
        read_position(list, array);
        return;
    }
    if (!json_is_array(array))
        reject(list, "its coordinates are not nested as its type requires");
    for (size_t i = 0; i < json_array_size(array); i++)
        read_coordinates(list, json_array_get(array, i), depth - 1, is_ring);
    if (depth == 1 && list->source->type == ORO_PATHS)
        end_line(list, is_ring);
}

static void read_geometry(feature_list *list, json_t *geometry)
{
    static const struct {
        const char *name;
        uint32_t type;
        int32_t depth;
    } sorts[] = {{"Point", ORO_POINTS, 0},     {"MultiPoint", ORO_POINTS, 1},
                 {"LineString", ORO_PATHS, 1}, {"MultiLineString", ORO_PATHS, 2},
                 {"Polygon", ORO_PATHS, 2},    {"MultiPolygon", ORO_PATHS, 3}};
    if (json_is_null(geometry))
        return;
    if (is_type(geometry, "GeometryCollection")) {
        const json_t *parts = array_in(list, geometry, "geometries");
        for (size_t i = 0; i < json_array_size(parts); i++)
            read_geometry(list, json_array_get(parts, i));
        return;
    }
    for (size_t i = 0; i < ORO_COUNT(sorts); i++) {
        if (!is_type(geometry, sorts[i].name))
            continue;
        const json_t *coordinates = array_in(list, geometry, "coordinates");
        if (sorts[i].type != list->source->type)
            list->skipped++;
        else if (json_array_size(coordinates) > 0)
            read_coordinates(list, coordinates, sorts[i].depth, strstr(sorts[i].name, "Polygon"));
        return;
    }
    reject(list, "expected a GeoJSON object with a \"type\" such as Feature, Point or LineString");
}

static void read_feature(feature_list *list, json_t *object)
{
    const bool is_bare = !is_type(object, "Feature");
    begin_feature(list, is_bare ? NULL : member(object, "properties"));
    read_geometry(list, is_bare ? object : member(object, "geometry"));
    end_feature(list);
}

/* What the "crs" member names. */
typedef struct {
    oro_georef flat, vertical;
    bool is_given;
} stated_system;

/* The number after the next "epsg", past any version: EPSG:4326, EPSG:6.6:4326 or EPSG/0/4326. The
 * second code of EPSG:2227+6360 has no word of its own. 0 if there is none. */
static int32_t take_code(const char **text)
{
    const char *at = **text == '+' ? *text : strstr(*text, "epsg"), *code = "";
    if (!at)
        return 0;
    for (at += strspn(at, "epsg+"); *at && strchr("0123456789.:/", *at); at++)
        if (*at >= '1' && *at <= '9' && strchr(":/+", at[-1]))
            code = at;
    *text = at;
    return strspn(code, "0123456789") < 10 ? (int32_t)strtol(code, NULL, 10) : 0;
}

static stated_system system_stated(const feature_list *list, json_t *crs)
{
    json_t *properties = member(crs, "properties");
    const json_t *code = member(properties, "code"), *given = member(properties, "name");
    const char *name = json_string_value(json_is_string(crs) ? crs
                                         : given             ? given
                                                             : member(properties, "href"));
    if (json_number_value(code) >= 1 && json_number_value(code) < INT32_MAX)
        return (stated_system){.flat.epsg = (int32_t)json_number_value(code), .is_given = true};
    stated_system system = {.is_given = name};
    if (!name || strchr(name, '[')) {
        system.flat.wkt = name && !strstr(name, "LOCAL_CS[") ? name : NULL;
        return system;
    }
    const char *rest = field_name(list->node, name);
    system.flat.epsg = strstr(rest, "crs84")   ? EPSG_WGS84
                       : strstr(rest, "crs83") ? EPSG_NAD83
                       : strstr(rest, "crs27") ? EPSG_NAD27
                                               : take_code(&rest);
    system.vertical.epsg = take_code(&rest);
    if (!system.flat.epsg && !list->source->epsg)
        reject(list, "its \"crs\" names no EPSG code; give \"epsg\"");
    return system;
}

/* GeoJSON's heights are meters, unless its system has a vertical part. */
static void take_heights_to_meters(const feature_list *list, const stated_system *system)
{
    const oro_source *source = list->source;
    const oro_georef given = {.epsg = source->epsg};
    const oro_georef *named = system->vertical.epsg ? &system->vertical
                              : source->epsg        ? &given
                                                    : &system->flat;
    oro_point *points = list->lines.points.items;
    const int64_t count = list->lines.points.count;
    if (!names_system(named) || named->epsg == EPSG_WGS84 ||
        !needs_height_unit(source, points, count))
        return;
    const double unit = need_gis(list->node, source->path)->describe(list->node, named).height_unit;
    scale_heights(list->node, source, NULL, unit != 0 ? unit : 1, points, count);
}

static bool could_be_degrees(const feature_list *list)
{
    const oro_point *points = list->lines.points.items;
    for (int64_t i = 0; i < list->lines.points.count; i++)
        if (fabs(points[i].x) > 180 || fabs(points[i].y) > 90)
            return false;
    return list->lines.points.count > 0;
}

static bool has_point_on_map(const feature_list *list, const oro_georef *georef)
{
    const oro_georef map = georef_or_local(georef);
    const oro_point *points = list->lines.points.items;
    for (int64_t i = 0; i < list->lines.points.count; i++)
        if (grid_holds(&list->node->grid, georef_to_world(&map, points[i])))
            return true;
    return false;
}

/* RFC 7946 has only degrees, but files that name no system are often in their map's own. */
static void move_into_world(feature_list *list, json_t *root)
{
    stated_system system = system_stated(list, member(root, "crs"));
    oro_source source = *list->source;
    system.flat.in_degrees = !system.is_given && could_be_degrees(list);
    /* A map with a place but no system, as a world file gives, is taken to be in the file's. */
    if (source.georef && !names_system(source.georef))
        system = (stated_system){0};
    /* A file in world meters stays so when the world gets a place on Earth. */
    if (source.georef == list->node->frame && !names_system(&system.flat) && !source.epsg &&
        !system.flat.in_degrees && !has_point_on_map(list, source.georef) &&
        has_point_on_map(list, NULL))
        source.georef = NULL;
    place_points(list->node, &source, &system.flat, list->lines.points.items,
                 list->lines.points.count);
    take_heights_to_meters(list, &system);
}

static void drop_parser(void *data)
{
    const collection_parser *parser = data;
    json_decref(parser->root);
    json_decref(parser->feature);
    json_decref(parser->properties);
}

void load_geojson(oro_node *node, oro_source *source)
{
    feature_list list = {.node = node, .source = source, .lines.node = node};
    char *text = load_text(node, source);
    collection_parser parser = {.list = &list, .text = text, .read_feature = read_feature};
    oro_cleanup trees = {.undo = drop_parser, .data = &parser};
    oro_defer(node, &trees);
    parse_collection(&parser);
    oro_release(node, text);

    if (is_type(parser.root, "FeatureCollection")) {
        const json_t *features = array_in(&list, parser.root, "features");
        for (size_t i = 0; i < json_array_size(features); i++)
            read_feature(&list, json_array_get(features, i));
    } else {
        read_feature(&list, parser.root);
    }
    check_features(&list);
    move_into_world(&list, parser.root);
    finish_features(&list);
    oro_undo(node, &trees);
}
