/* Reads the points or the lines of any GeoJSON object, with their features' properties. */
#include "vector/features.h"
#include "vector/geojson/geojson.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

static bool is_type(json_t *object, const char *type)
{
    const char *own = json_string_value(member(object, "type"));
    return own && strcasecmp(own, type) == 0;
}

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

static void read_features(feature_list *list, json_t *root)
{
    if (is_type(root, "FeatureCollection")) {
        const json_t *features = array_in(list, root, "features");
        for (size_t i = 0; i < json_array_size(features); i++)
            read_feature(list, json_array_get(features, i));
    } else {
        read_feature(list, root);
    }
    check_features(list);
}

/* The system in the "crs" member, which names a code or, from our own writer, holds the text. */
static oro_georef system_named(const char *name)
{
    if (strstr(name, "CRS84"))
        return (oro_georef){.epsg = EPSG_WGS84};
    if (strchr(name, '['))
        return (oro_georef){.wkt = strstr(name, "LOCAL_CS[") ? NULL : name};
    const long code = strstr(name, "EPSG:") ? strtol(strrchr(name, ':') + 1, NULL, 10) : 0;
    return (oro_georef){.epsg = code > 0 && code < INT32_MAX ? (int32_t)code : 0};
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
        if (is_on_map(&list->node->grid,
                      (oro_point){(points[i].x - map.east) / map.east_step,
                                  (map.north - points[i].y) / map.north_step, 0}))
            return true;
    return false;
}

/* RFC 7946 has only degrees, but files that name no system are often in their map's own. */
static void move_into_world(feature_list *list, json_t *root)
{
    const char *name = json_string_value(member(member(member(root, "crs"), "properties"), "name"));
    oro_georef system = system_named(name ? name : "");
    oro_source source = *list->source;
    const bool is_degrees = !name && could_be_degrees(list);
    if (!source.georef && !source.epsg && (system.epsg || is_degrees))
        oro_warn(list->node,
                 "%s seems to hold places on Earth, but is read as world meters; name a "
                 "georeferenced read in <world like>, or connect one to \"in\"",
                 source.path);
    if (!names_system(source.georef))
        system = (oro_georef){0};
    else if (is_degrees && !source.georef->in_degrees)
        system.epsg = EPSG_WGS84;
    /* A file in world meters stays so when the world gets a place on Earth. */
    if (source.georef == list->node->frame && !names_system(&system) && !source.epsg &&
        !is_degrees && !has_point_on_map(list, source.georef) && has_point_on_map(list, NULL))
        source.georef = NULL;
    place_points(list->node, &source, &system, list->lines.points.items, list->lines.points.count);
}

static void drop_tree(void *root)
{
    json_decref(*(json_t **)root);
}

void load_geojson(oro_node *node, oro_source *source)
{
    json_t *root = NULL;
    oro_cleanup tree = {.undo = drop_tree, .data = &root};
    oro_defer(node, &tree);
    char *text = load_text(node, source);
    json_error_t error;
    root = json_loads(text, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &error);
    if (!root)
        oro_fail(node, "%s:%d: not valid JSON: %s, in column %d", source->path, error.line,
                 is_printable(error.text) ? error.text : "a control character", error.column);
    oro_release(node, text);

    feature_list list = {.node = node, .source = source, .lines.node = node};
    read_features(&list, root);
    move_into_world(&list, root);
    finish_features(&list);
    oro_undo(node, &tree);
}
