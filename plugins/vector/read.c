/* read-points and read-paths: a codec loads the file, and the node supplies what it leaves out. */
#include "vector/vector.h"

#include "common/course.h"
#include "common/earth.h"
#include "common/rework.h"
#include "vector/streets.h"
#include <orograph/kit/field.h>
#include <orograph/kit/grid.h>

#include <inttypes.h>
#include <orograph/math.h>

enum { BYTES_IN_MEMORY_PER_BYTE = 16 };

static const double FURTHEST = 1e12;
/* Longitude and latitude, in meters as at the equator. */
static const oro_georef PLAIN_DEGREES = {.size = sizeof(oro_georef),
                                         .epsg = EPSG_WGS84,
                                         .in_degrees = 1,
                                         .east_step = 1.0 / 111120,
                                         .north_step = 1.0 / 111120};

typedef struct {
    line_choice choice; /* first, so that its members have the same offsets in both structs */
    const char *file, *layer;
    int32_t drape, downhill, epsg, height_unit, may_miss;
    double width;
    oro_numbers center;
    const oro_codec *codec;
    oro_source source;
} reading;

#define SHARED_ATTRS                                                                               \
    ORO_INPUT(                                                                                     \
        "in", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL | ORO_IN_METERS, .access = ORO_IN_BUILD,        \
        .doc =                                                                                     \
            "The ground. It gives the heights that the file lacks, which are otherwise "           \
            "0, and the georeferencing by which the file is placed, unless <world like> does."),   \
        ORO_FILE(reading, file, NULL, .flags = ORO_REQUIRED,                                       \
                 .doc = "A CSV, GeoJSON, GPX, KML, Shapefile or GeoPackage file."),                \
        ORO_BOOL(reading, drape, NULL,                                                             \
                 .doc = "Takes every height from \"in\", even where the file has one. By default " \
                        "heights that are all 0 count as none."),                                  \
        ORO_INT(reading, epsg, NULL, .min = "0", .max = "999999",                                  \
                .doc = "The EPSG code of the file's coordinates, if it names none or a wrong "     \
                       "one. A table's x and y are then east and north in that system. 0 stands "  \
                       "for world meters."),                                                       \
        ORO_NUMBERS(reading, center, NULL, .min_count = 2, .max_count = 2, .unit = "m",            \
                    .handle = ORO_HANDLE_PLACES,                                                   \
                    .doc = "Where the middle of a file that is on Earth is to lie, at its true "   \
                           "size, on a map that is elsewhere or nowhere."),                        \
        ORO_CHOICE(reading, height_unit, NULL, HEIGHT_UNITS,                                       \
                   .doc = "The unit of the file's z, whatever it says itself."),                   \
        ORO_BOOL(reading, may_miss, "false", .doc = "Allows all of the file to lie off the map."), \
        ORO_TEXT(reading, layer, NULL,                                                             \
                 .doc = "The one layer to take from a GPX, KML or GeoPackage file.")

static const oro_attr point_attrs[] = {
    SHARED_ATTRS,
    ORO_OUTPUT("points", ORO_POINTS, .doc = "The points, with the file's other columns."),
};

static const oro_attr class_attrs[] = {
    ORO_TEXT(line_class, name, NULL, .flags = ORO_REQUIRED,
             .doc = "Values of the attribute `by`, with commas between them."),
    ORO_DOUBLE(line_class, width, NULL, .flags = ORO_REQUIRED, .above = "0", .unit = "m",
               .slider = "1 30", .doc = "The full width of such lines, where the file gives none."),
};

static const oro_attr path_attrs[] = {
    SHARED_ATTRS,
    ORO_DOUBLE(reading, width, NULL, .above = "0", .unit = "m", .slider = "1 100",
               .doc = "The full width where neither the file nor a `class` gives one. By default "
                      "what is usual for its kind in OpenStreetMap, or else 20."),
    ORO_TEXT(line_choice, by, NULL,
             .doc = "The attribute that holds a line's class, such as `highway`. Lines without it "
                    "are left out."),
    ORO_TEXT(line_choice, only, NULL,
             .doc = "The classes to take, with commas between them. By default all."),
    ORO_TEXT(line_choice, except, NULL, .doc = "The classes to leave out, likewise."),
    ORO_CHILDREN(line_choice, class, line_class, class_attrs, .doc = "The width of some classes."),
    ORO_BOOL(reading, downhill, NULL,
             .doc = "Whether the paths are rivers, which are turned round if they were drawn "
                    "uphill, and lowered so that they never "
                    "rise. By default the file's column of this name says so."),
    ORO_OUTPUT("paths", ORO_PATHS, .doc = "The paths, with the file's other columns."),
};

static void prepare(void *self, oro_node *node)
{
    reading *r = self;
    if (r->drape == 1 && !node->in[0]->type)
        oro_fail(node, "\"drape\" needs a heightmap on \"in\"");
    if (!r->choice.by && (r->choice.only || r->choice.except || r->choice.class.count))
        oro_fail(node, "give \"by\", the attribute that holds a line's class, such as highway");
    r->codec = oro_find_reader(node, r->file, node->out[0]->type);
    r->source = (oro_source){.size = sizeof r->source,
                             .type = node->out[0]->type,
                             .path = r->file,
                             .stream = oro_open(node, r->file),
                             .georef = r->center.count ? &PLAIN_DEGREES : node->out[0]->georef,
                             .epsg = r->epsg == ORO_ABSENT ? 0
                                     : r->epsg             ? r->epsg
                                                           : EPSG_NOWHERE,
                             .height_unit = r->height_unit != ORO_ABSENT
                                                ? meters_in_height_unit(r->height_unit)
                                                : r->drape == 1,
                             .channel_name = r->layer};
    if (r->codec->probe)
        r->codec->probe(node, &r->source);
    if (r->layer && !r->source.honors_name)
        oro_fail(node, "%s has no layers; remove \"layer\"", r->file);
    if (node->out[0]->type == ORO_PATHS)
        prepare_draping(node, 0);
    node->out[0]->extent = ORO_EXTENT_FIXED;
    node->memory = BYTES_IN_MEMORY_PER_BYTE * (uint64_t)oro_stream_size(node, r->source.stream);
    node->memory_advice = "give a smaller file";
    oro_close(node, r->source.stream);
}

static const void *load(reading *r, oro_node *node)
{
    r->source.stream = oro_open(node, r->file);
    r->codec->load(node, &r->source);
    oro_close(node, r->source.stream);
    return r->source.geometry;
}

static void move_to_center(const reading *r, oro_node *node, oro_point *places, int64_t count)
{
    if (!r->center.count || !count)
        return;
    const double step = PLAIN_DEGREES.east_step;
    oro_point least = places[0], most = places[0];
    for (int64_t i = 0; i < count; i++) {
        oro_point *p = &places[i];
        if (fabs(p->y) * step > 90)
            oro_fail(node,
                     "%s does not say where on Earth it lies; give \"epsg\", or remove \"center\"",
                     r->file);
        p->x += turns_toward(p->x * step, places[0].x * step) / step;
        least = (oro_point){oro_min(least.x, p->x), oro_min(least.y, p->y), 0};
        most = (oro_point){oro_max(most.x, p->x), oro_max(most.y, p->y), 0};
    }
    const oro_point middle = {(least.x + most.x) / 2, (least.y + most.y) / 2, 0};
    const double narrowing = oro_cos_turns(middle.y * step / 360);
    for (int64_t i = 0; i < count; i++) {
        places[i].x = r->center.values[0] + (places[i].x - middle.x) * narrowing;
        places[i].y = r->center.values[1] + (places[i].y - middle.y);
    }
}

/* A line may cross the map between two points that lie off it. */
static bool meets_map(const oro_grid *grid, const oro_point *places, int64_t count, bool are_joined)
{
    for (int64_t i = 0; i < count; i++) {
        const oro_point a = places[i], b = places[are_joined && i > 0 ? i - 1 : i];
        const oro_point nearest = {oro_clamp(grid->origin_x, oro_min(a.x, b.x), oro_max(a.x, b.x)),
                                   oro_clamp(grid->origin_y, oro_min(a.y, b.y), oro_max(a.y, b.y)),
                                   0};
        if (grid_holds(grid, nearest))
            return true;
    }
    return false;
}

static void check_places(const reading *r, oro_node *node, const oro_point *places, int64_t count)
{
    if ((double)count > MOST_POINTS)
        oro_fail(node, "%s has %" PRId64 " points, over the limit of %.0f", r->file, count,
                 MOST_POINTS);
    oro_point least = {FURTHEST, FURTHEST, 0}, most = {-FURTHEST, -FURTHEST, 0};
    for (int64_t i = 0; i < count; i++) {
        const oro_point p = places[i];
        if (!(fabs(p.x) <= FURTHEST && fabs(p.y) <= FURTHEST) || fabs(p.z) > FURTHEST)
            oro_fail(node, "%s: point %" PRId64 " lies past the limit of 1e12 m from zero", r->file,
                     i + 1);
        least = (oro_point){oro_min(least.x, p.x), oro_min(least.y, p.y), 0};
        most = (oro_point){oro_max(most.x, p.x), oro_max(most.y, p.y), 0};
    }
    const oro_grid *grid = &node->grid;
    if (count > 0 && grid->margin == 0 && !r->may_miss &&
        !meets_map(grid, places, count, node->out[0]->type == ORO_PATHS))
        oro_fail(node,
                 "all of %s lies off the map, at x %g to %g and y %g to %g; y runs south, and "
                 "GeoJSON's second coordinate north; if the file is in a coordinate system that it "
                 "does not name, give \"epsg\", or else may-miss=\"true\"",
                 r->file, least.x, most.x, least.y, most.y);
}

/* Many programs write 0 for no height, and heights from elsewhere fit no ground here. */
static bool lacks_heights(const reading *r, const oro_point *places, int64_t count)
{
    for (int64_t i = 0; i < count && r->drape == ORO_ABSENT && !r->center.count; i++)
        if (oro_given(places[i].z) && places[i].z != 0)
            return false;
    return r->drape != 0;
}

/* Leaves NaN where the ground is to give the height. Returns whether all keep their own. */
static bool take_own_heights(const reading *r, oro_point *places, int64_t count, bool drops_them)
{
    bool has_all = true;
    for (int64_t i = 0; i < count; i++) {
        places[i].z *= r->source.height_unit != 0 ? r->source.height_unit : 1;
        places[i].z = drops_them ? NAN : places[i].z;
        has_all &= oro_given(places[i].z);
    }
    return has_all;
}

static void fill_heights(const reading *r, oro_node *node, oro_point *places, int64_t count,
                         const oro_field *lifts, int32_t level)
{
    oro_point *lacking = oro_alloc(node, count, sizeof *lacking);
    int64_t lacks = 0;
    for (int64_t i = 0; i < count; i++)
        if (!oro_given(places[i].z))
            lacking[lacks++] = (oro_point){places[i].x, places[i].y, 0};
    if (lacks > 0 && node->in[0]->type)
        oro_drape_level(node, 0, level, lacking, lacks);
    else if (lacks > 0 && lacks < count)
        oro_fail(node,
                 "%s gives no z for %" PRId64 " of its %" PRId64
                 " points; connect the ground to \"in\", or give in=\"0\"",
                 r->file, lacks, count);
    for (int64_t i = 0, k = 0; i < count; i++)
        if (!oro_given(places[i].z))
            places[i].z = lacking[k++].z + (r->drape == 1 ? 0 : field_or(lifts, i, 0));
    oro_release(node, lacking);
}

static void build_points(void *self, oro_node *node)
{
    oro_points *points = oro_alloc(node, 1, sizeof *points);
    *points = *(const oro_points *)load(self, node);
    oro_point *places = oro_alloc(node, points->count, sizeof *places);
    for (int64_t i = 0; i < points->count; i++)
        places[i] = points->points[i];
    move_to_center(self, node, places, points->count);
    check_places(self, node, places, points->count);
    take_own_heights(self, places, points->count, lacks_heights(self, places, points->count));
    fill_heights(self, node, places, points->count,
                 number_field(points->fields, points->field_count, ABOVE_GROUND_FIELD), 0);
    points->points = places;
    node->out[0]->geometry = points;
}

static void check_widths(const reading *r, oro_node *node, const oro_paths *paths)
{
    for (int64_t i = 0; i < point_count(paths); i++)
        if (paths->widths[i] < 0 || paths->widths[i] > FURTHEST)
            oro_fail(node, "%s: point %" PRId64 " has a width of %g; give one from 0 to 1e12 m",
                     r->file, i + 1, paths->widths[i]);
}

/* A line with heights of its own, of which its file says nothing more, is a road's surface.
 * Returns whether there are rivers. */
static bool settle_kinds(const reading *r, oro_node *node, oro_paths *paths)
{
    uint32_t *flags = (uint32_t *)paths->flags, any = 0;
    for (int64_t p = 0; p < paths->count; p++) {
        const bool is_stated = !(flags[p] & PATH_UNSTATED);
        oro_point *places = (oro_point *)paths->points + paths->starts[p];
        const int64_t count = paths->starts[p + 1] - paths->starts[p];
        const bool is_bare =
            lacks_heights(r, places, count) && (r->drape == 1 || !(flags[p] & ORO_PATH_GRADED));
        const bool has_own =
            take_own_heights(r, places, count, is_bare && node->in[0]->type) && !is_bare;
        flags[p] &= ~(uint32_t)PATH_UNSTATED;
        if (r->downhill != ORO_ABSENT)
            flags[p] = r->downhill ? ORO_PATH_DOWNHILL : flags[p] & ~(uint32_t)ORO_PATH_DOWNHILL;
        if (!has_own)
            flags[p] &= ~(uint32_t)ORO_PATH_GRADED;
        else if (!is_stated && !flags[p])
            flags[p] |= ORO_PATH_GRADED;
        any |= flags[p];
    }
    return any & ORO_PATH_DOWNHILL;
}

static void build_paths(void *self, oro_node *node)
{
    const reading *r = self;
    const oro_paths *all = load(self, node);
    check_widths(r, node, all);
    oro_paths *paths = choose_lines(node, r->file, &r->choice, all);
    move_to_center(r, node, (oro_point *)paths->points, point_count(paths));
    check_places(r, node, paths->points, point_count(paths));
    fill_widths(node, &r->choice, r->width, paths);
    read_tags(node, paths);
    const bool has_rivers = settle_kinds(r, node, paths);
    fill_heights(r, node, (oro_point *)paths->points, point_count(paths),
                 number_field(paths->fields, paths->field_count, ABOVE_GROUND_FIELD),
                 draping_level(node, 0, (double)point_count(paths), total_length(paths)));
    if (has_rivers)
        paths = turn_uphill_rivers(node, paths);
    oro_point *places = (oro_point *)paths->points;
    for (int64_t p = 0; p < paths->count; p++)
        for (int64_t i = paths->starts[p] + 1; is_river(paths, p) && i < paths->starts[p + 1]; i++)
            places[i].z = oro_min(places[i - 1].z, places[i].z);
    node->out[0]->geometry = paths;
}

const oro_node_type read_points_node =
    ORO_NODE(reading, point_attrs, .name = "read-points", .prepare = prepare, .build = build_points,
             .doc = "Reads points from a table or a GIS file. A table needs the columns x and y, "
                    "longitude and latitude, or easting and northing, and may have z, "
                    "size and any others.",
             .example = "<read-points id=\"impacts\" file=\"points.csv\"/>\n"
                        "<crater id=\"field\" at=\"impacts\" radius=\"600\"/>\n"
                        "<preview in=\"field\" palette=\"moon\" file=\"example.png\"/>");

const oro_node_type read_paths_node = ORO_NODE(
    reading, path_attrs, .name = "read-paths", .prepare = prepare, .build = build_paths,
    .doc = "Reads paths from a table or a GIS file. A table needs a pair of coordinates as for "
           "read-points, and may have path, "
           "z, width, downhill, outline, graded and any others.",
    .example = "<perlin id=\"hills\" wavelength=\"4000\" amplitude=\"300\" offset=\"400\"/>\n"
               "<read-paths id=\"roads\" in=\"hills\" file=\"paths.csv\"/>\n"
               "<preview in=\"hills\" paths=\"roads\" file=\"example.png\"/>");
