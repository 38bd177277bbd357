/* Reads the points or the lines of any GeoJSON object, with their features' properties. */
#include "vector/geojson/geojson.h"
#include <orograph/kit/paths.h>

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_PROPERTIES = 4096 };

/* The points that came from one feature. */
typedef struct {
    json_t *properties;
    int64_t first, end;
} feature;

typedef struct {
    const char *key; /* as the file first spells it */
    bool has_text, has_number;
} column;

typedef struct {
    oro_node *node;
    const oro_source *source;
    json_t *root;
    paths_builder lines; /* also holds loose points */
    ARRAY(feature) features;
    int64_t number;  /* of the feature being read, from 1 */
    int64_t skipped; /* geometries of the other sort */
    uint32_t flags;  /* of its paths */
} reader;

ORO_NORETURN static void reject(const reader *r, const char *why)
{
    if (r->number > 0)
        oro_fail(r->node, "%s: feature %" PRId64 ": %s", r->source->path, r->number, why);
    oro_fail(r->node, "%s: %s", r->source->path, why);
}

static json_t *member(json_t *object, const char *name)
{
    json_t *value = json_object_get(object, name);
    for (void *at = json_object_iter(object); at && !value; at = json_object_iter_next(object, at))
        if (strcasecmp(json_object_iter_key(at), name) == 0)
            value = json_object_iter_value(at);
    return value;
}

static bool is_type(json_t *object, const char *type)
{
    const char *own = json_string_value(member(object, "type"));
    return own && strcasecmp(own, type) == 0;
}

static json_t *array_in(const reader *r, json_t *object, const char *name)
{
    json_t *array = member(object, name);
    if (!json_is_array(array))
        reject(r, oro_format(r->node, "\"%s\" must be an array", name));
    return array;
}

/* Keeps the file's own coordinates for now. */
static void read_position(reader *r, const json_t *position)
{
    const json_t *east = json_array_get(position, 0), *north = json_array_get(position, 1);
    const json_t *up = json_array_get(position, 2);
    if (!json_is_number(east) || !json_is_number(north) ||
        (up && !json_is_number(up) && !json_is_null(up)))
        reject(r, "a position must be two or three numbers, such as [120.5, -80]");
    const oro_point place = {json_number_value(east), json_number_value(north),
                             json_is_number(up) ? json_number_value(up) : NAN};
    paths_add(&r->lines, place, NAN);
}

/* `depth` is how many arrays lie around each position. */
static void read_coordinates(reader *r, const json_t *array, int32_t depth)
{
    if (depth == 0) {
        read_position(r, array);
        return;
    }
    if (!json_is_array(array))
        reject(r, "its coordinates are not nested as its type requires");
    for (size_t i = 0; i < json_array_size(array); i++)
        read_coordinates(r, json_array_get(array, i), depth - 1);
    if (depth == 1 && r->source->type == ORO_PATHS) {
        if (json_array_size(array) == 1)
            reject(r, "a line has one position; give it two or more");
        paths_end(&r->lines, r->flags);
    }
}

static void read_geometry(reader *r, json_t *geometry)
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
        const json_t *parts = array_in(r, geometry, "geometries");
        for (size_t i = 0; i < json_array_size(parts); i++)
            read_geometry(r, json_array_get(parts, i));
        return;
    }
    for (size_t i = 0; i < ORO_COUNT(sorts); i++) {
        if (!is_type(geometry, sorts[i].name))
            continue;
        const json_t *coordinates = array_in(r, geometry, "coordinates");
        if (sorts[i].type != r->source->type)
            r->skipped++;
        else if (json_array_size(coordinates) > 0)
            read_coordinates(r, coordinates, sorts[i].depth);
        return;
    }
    reject(r, "expected a GeoJSON object with a \"type\" such as Feature, Point or LineString");
}

/* A property's value at one of a feature's points. An array gives one for each. */
static const json_t *value_at(const feature *f, const json_t *value, int64_t point)
{
    if (json_is_array(value) && (int64_t)json_array_size(value) == f->end - f->first)
        value = json_array_get(value, (size_t)(point - f->first));
    return json_is_array(value) || json_is_object(value) || json_is_null(value) ? NULL : value;
}

static double number_of(const json_t *value)
{
    return json_is_true(value) ? 1 : json_number_value(value);
}

static const json_t *expect_number(const reader *r, const json_t *value, const char *name)
{
    if (json_is_string(value))
        reject(r, oro_format(r->node, "\"%s\" is text; write it without quotes", name));
    return value;
}

static void read_feature(reader *r, json_t *object)
{
    r->number++;
    const bool is_bare = !is_type(object, "Feature");
    feature f = {is_bare ? NULL : member(object, "properties"), r->lines.points.count, 0};
    const bool is_river =
        r->source->type == ORO_PATHS &&
        number_of(expect_number(r, member(f.properties, "downhill"), "downhill")) != 0;
    r->flags = is_river ? ORO_PATH_DOWNHILL : 0;
    read_geometry(r, is_bare ? object : member(object, "geometry"));
    f.end = r->lines.points.count;
    if (f.end > f.first)
        ARRAY_PUSH(r->node, &r->features, f);

    const json_t *widths = member(f.properties, "widths"), *width = member(f.properties, "width");
    for (int64_t i = f.first; r->source->type == ORO_PATHS && i < f.end; i++) {
        const json_t *value = value_at(&f, value_at(&f, widths, i) ? widths : width, i);
        if (expect_number(r, value, "width"))
            r->lines.widths.items[i] = number_of(value);
    }
}

static void read_features(reader *r)
{
    if (is_type(r->root, "FeatureCollection")) {
        const json_t *features = array_in(r, r->root, "features");
        for (size_t i = 0; i < json_array_size(features); i++)
            read_feature(r, json_array_get(features, i));
    } else {
        read_feature(r, r->root);
    }
    r->number = 0;
    const bool wants_paths = r->source->type == ORO_PATHS;
    if (r->skipped > 0 && r->lines.points.count == 0)
        reject(r, wants_paths ? "it holds only points; use read-points"
                              : "it holds only lines or polygons; use read-paths");
    if (r->skipped > 0)
        oro_warn(r->node, "%s: skipped %" PRId64 " %s", r->source->path, r->skipped,
                 wants_paths ? "points" : "lines or polygons");
}

/* The code of the file's coordinate system; 0 for one without a code, -1 if it names none. */
static int32_t declared_system(const reader *r)
{
    const char *name =
        json_string_value(member(member(member(r->root, "crs"), "properties"), "name"));
    if (!name)
        return -1;
    if (strstr(name, "CRS84"))
        return EPSG_WGS84;
    const long code = strstr(name, "EPSG:") ? strtol(strrchr(name, ':') + 1, NULL, 10) : 0;
    return code > 0 && code < INT32_MAX ? (int32_t)code : 0;
}

static void check_system(const reader *r)
{
    const oro_georef *ground = r->source->georef;
    const int32_t declared = declared_system(r);
    bool looks_like_degrees = declared < 0 && r->lines.points.count > 0;
    for (int64_t i = 0; i < r->lines.points.count; i++)
        looks_like_degrees &=
            fabs(r->lines.points.items[i].x) <= 180 && fabs(r->lines.points.items[i].y) <= 90;
    if (!ground && (declared > 0 || looks_like_degrees))
        oro_warn(r->node,
                 "%s seems to hold places on Earth, but is read as world meters; connect a "
                 "georeferenced map to \"in\"",
                 r->source->path);
    if (ground && ground->epsg &&
        (declared > 0 ? declared != ground->epsg : looks_like_degrees && !ground->in_degrees))
        reject(r, oro_format(r->node,
                             "it is in EPSG:%" PRId32 ", but the map is in EPSG:%" PRId32
                             "; convert it with ogr2ogr -t_srs EPSG:%" PRId32,
                             declared > 0 ? declared : EPSG_WGS84, ground->epsg, ground->epsg));
}

static void move_into_world(const reader *r)
{
    const oro_georef georef = georef_or_local(r->source->georef);
    for (int64_t i = 0; i < r->lines.points.count; i++) {
        oro_point *place = &r->lines.points.items[i];
        place->x = (place->x - georef.east) / georef.east_step;
        place->y = (georef.north - place->y) / georef.north_step;
    }
}

/* Whether a property would clash with what paths or points have anyway. */
static bool is_built_in(const reader *r, const char *key)
{
    static const char *const names[] = {"", "x", "y", "z", "path", "width", "widths", "downhill"};
    for (size_t i = 0; i < (r->source->type == ORO_PATHS ? ORO_COUNT(names) : 4); i++)
        if (strcasecmp(key, names[i]) == 0)
            return true;
    return false;
}

static int32_t find_column(const reader *r, column *columns, int32_t *count, const char *key)
{
    for (int32_t c = 0; c < *count; c++)
        if (strcasecmp(columns[c].key, key) == 0)
            return c;
    if (!is_printable(key))
        reject(r, "the name of a property holds a control character; remove it");
    if (*count == MOST_PROPERTIES)
        reject(r, oro_format(r->node, "its properties are over the limit of %d", MOST_PROPERTIES));
    columns[*count] = (column){.key = key};
    return (*count)++;
}

static int32_t list_columns(const reader *r, column *columns)
{
    int32_t count = 0;
    for (int64_t n = 0; n < r->features.count; n++) {
        const feature *f = &r->features.items[n];
        json_t *all = f->properties;
        for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at)) {
            const char *key = json_object_iter_key(at);
            const json_t *property = json_object_iter_value(at);
            if (is_built_in(r, key))
                continue;
            column *c = &columns[find_column(r, columns, &count, key)];
            for (int64_t i = f->first; i < f->end; i++) {
                const json_t *value = value_at(f, property, i);
                c->has_text |= json_is_string(value);
                c->has_number |= value && !json_is_string(value);
            }
        }
    }
    return count;
}

static const char *text_of(oro_node *node, const json_t *value)
{
    char number[ORO_NUMBER_SIZE];
    if (!json_is_number(value) && !json_is_string(value))
        return !value ? "" : json_is_true(value) ? "true" : "false";
    if (json_is_string(value))
        return oro_format(node, "%s", json_string_value(value));
    const int32_t length = oro_format_number(node, number, json_number_value(value), 0);
    return oro_format(node, "%.*s", length, number);
}

static oro_field read_field(const reader *r, const column *c)
{
    const bool is_size = strcasecmp(c->key, "size") == 0;
    if (is_size && c->has_text)
        reject(r, "\"size\" is text; write it as a number, without quotes");
    const char **texts =
        c->has_text ? oro_alloc(r->node, r->lines.points.count, sizeof *texts) : NULL;
    double *numbers = texts ? NULL : oro_alloc(r->node, r->lines.points.count, sizeof *numbers);
    for (int64_t n = 0; n < r->features.count; n++) {
        const feature *f = &r->features.items[n];
        const json_t *property = member(f->properties, c->key);
        for (int64_t i = f->first; i < f->end; i++) {
            const json_t *value = value_at(f, property, i);
            if (!texts)
                numbers[i] = !value && is_size ? 1 : number_of(value);
            else
                texts[i] =
                    i > f->first && value == property ? texts[i - 1] : text_of(r->node, value);
        }
    }
    return (oro_field){field_name(r->node, c->key), texts ? ORO_FIELD_TEXT : ORO_FIELD_DOUBLE, 1,
                       texts ? (const void *)texts : numbers};
}

static const oro_field *read_fields(const reader *r, int32_t *count)
{
    column *columns = oro_scratch(r->node, MOST_PROPERTIES, sizeof *columns);
    const int32_t column_count = list_columns(r, columns);
    oro_field *fields = oro_alloc(r->node, column_count, sizeof *fields);
    for (int32_t c = 0; c < column_count; c++)
        if (columns[c].has_text || columns[c].has_number)
            fields[(*count)++] = read_field(r, &columns[c]);
    return fields;
}

static void drop_tree(void *data)
{
    json_decref(((reader *)data)->root);
}

static void parse(reader *r)
{
    oro_node *node = r->node;
    const oro_source *source = r->source;
    char *text = load_text(node, source);
    json_error_t error;
    r->root = json_loads(text, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &error);
    if (!r->root)
        oro_fail(node, "%s:%d: not valid JSON: %s, in column %d", source->path, error.line,
                 is_printable(error.text) ? error.text : "a control character", error.column);
    oro_release(node, text);
}

void load_geojson(oro_node *node, oro_source *source)
{
    reader r = {.node = node, .source = source, .lines.node = node};
    oro_cleanup tree = {.undo = drop_tree, .data = &r};
    oro_defer(node, &tree);
    parse(&r);
    read_features(&r);
    check_system(&r);
    move_into_world(&r);
    int32_t field_count = 0;
    const oro_field *fields = read_fields(&r, &field_count);
    oro_undo(node, &tree);

    oro_paths *paths = paths_finish(&r.lines);
    paths->field_count = field_count;
    paths->fields = fields;
    oro_points *points = oro_alloc(node, 1, sizeof *points);
    *points = (oro_points){.size = sizeof *points,
                           .field_count = field_count,
                           .count = r.lines.points.count,
                           .points = paths->points,
                           .fields = fields};
    source->geometry = source->type == ORO_PATHS ? (const void *)paths : points;
}
