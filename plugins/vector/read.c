/* read-points and read-paths: a codec loads the file, and the node supplies what it leaves out. */
#include "vector/vector.h"

#include <inttypes.h>
#include <orograph/math.h>

enum { MOST_POINTS = 100000000, BYTES_IN_MEMORY_PER_BYTE = 16 };

static const double FURTHEST = 1e12;

typedef struct {
    const char *file, *layer;
    int32_t drape, downhill, epsg;
    double width;
    const oro_codec *codec;
    oro_source source;
} reading;

#define SHARED_ATTRS                                                                               \
    ORO_INPUT(                                                                                     \
        "in", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .access = ORO_IN_BUILD,                        \
        .doc =                                                                                     \
            "The ground. It gives the heights that the file lacks, which are otherwise "           \
            "0, and the georeferencing by which the file is placed, unless <world like> does."),   \
        ORO_FILE(reading, file, NULL, .flags = ORO_REQUIRED,                                       \
                 .doc = "A CSV, GeoJSON, GPX, KML, Shapefile or GeoPackage file."),                \
        ORO_BOOL(reading, drape, "false",                                                          \
                 .doc = "Takes every height from \"in\", even where the file has one."),           \
        ORO_INT(reading, epsg, NULL, .min = "1", .max = "999999",                                  \
                .doc = "The EPSG code of the file's coordinates, if it names none or a wrong "     \
                       "one. A table's x and y are then east and north in that system."),          \
        ORO_TEXT(reading, layer, NULL,                                                             \
                 .doc = "The one layer to take from a GPX, KML or GeoPackage file.")

static const oro_attr point_attrs[] = {
    SHARED_ATTRS,
    ORO_OUTPUT("points", ORO_POINTS, .doc = "The points, with the file's other columns."),
};

static const oro_attr path_attrs[] = {
    SHARED_ATTRS,
    ORO_DOUBLE(reading, width, "20", .above = "0", .unit = "m", .slider = "1 100",
               .doc = "The full width where the file gives none."),
    ORO_BOOL(reading, downhill, NULL,
             .doc = "Whether the paths are rivers, whose heights are lowered so that they never "
                    "rise. By default the file's column of this name says so."),
    ORO_OUTPUT("paths", ORO_PATHS, .doc = "The paths, with the file's other columns."),
};

static void prepare(void *self, oro_node *node)
{
    reading *r = self;
    if (r->drape && !node->in[0]->type)
        oro_fail(node, "\"drape\" needs a heightmap on \"in\"");
    r->codec = oro_find_reader(node, r->file, node->out[0]->type);
    r->source = (oro_source){.size = sizeof r->source,
                             .type = node->out[0]->type,
                             .path = r->file,
                             .stream = oro_open(node, r->file),
                             .georef = node->out[0]->georef,
                             .epsg = r->epsg == ORO_ABSENT ? 0 : r->epsg,
                             .channel_name = r->layer};
    if (r->codec->probe)
        r->codec->probe(node, &r->source);
    if (r->layer && !r->source.honors_name)
        oro_fail(node, "%s has no layers; remove \"layer\"", r->file);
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

/* A line may cross the map between two points that lie off it. */
static bool meets_map(const oro_grid *grid, const oro_point *places, int64_t count, bool are_joined)
{
    for (int64_t i = 0; i < count; i++) {
        const oro_point a = places[i], b = places[are_joined && i > 0 ? i - 1 : i];
        const oro_point nearest = {oro_clamp(grid->origin_x, oro_min(a.x, b.x), oro_max(a.x, b.x)),
                                   oro_clamp(grid->origin_y, oro_min(a.y, b.y), oro_max(a.y, b.y)),
                                   0};
        if (is_on_map(grid, nearest))
            return true;
    }
    return false;
}

static void check_places(const reading *r, oro_node *node, const oro_point *places, int64_t count)
{
    if (count > MOST_POINTS)
        oro_fail(node, "%s has %" PRId64 " points, over the limit of %d", r->file, count,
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
    if (count > 0 && grid->margin == 0 &&
        !meets_map(grid, places, count, node->out[0]->type == ORO_PATHS))
        oro_warn(node,
                 "all of %s lies off the map, at x %g to %g and y %g to %g; y runs south, and "
                 "GeoJSON's second coordinate north; if the file is in a coordinate system that it "
                 "does not name, give \"epsg\"",
                 r->file, least.x, most.x, least.y, most.y);
}

/* A copy of the file's points in which each has a height. */
static oro_point *with_heights(const reading *r, oro_node *node, const oro_point *given,
                               int64_t count)
{
    check_places(r, node, given, count);
    oro_point *places = oro_alloc(node, count, sizeof *places);
    int64_t lacking = 0;
    bool is_flat = count > 0 && !r->drape;
    for (int64_t i = 0; i < count; i++) {
        places[i] = (oro_point){given[i].x, given[i].y, 0};
        is_flat &= given[i].z == 0;
        lacking += r->drape || !oro_given(given[i].z);
    }
    if (is_flat && (node->in[0]->type || node->out[0]->type == ORO_PATHS))
        oro_warn(node,
                 "every z in %s is 0, which many programs write for no height; to lay it on the "
                 "ground, %sgive drape=\"true\"",
                 r->file, node->in[0]->type ? "" : "connect \"in\" and ");
    if (lacking > 0 && node->in[0]->type)
        oro_drape(node, 0, places, count);
    else if (lacking > 0 && lacking < count)
        oro_warn(node,
                 "%s gives no z for %" PRId64 " of its %" PRId64
                 " points, which lie at 0; connect the ground to \"in\"",
                 r->file, lacking, count);
    for (int64_t i = 0; i < count; i++)
        if (!r->drape && oro_given(given[i].z))
            places[i].z = given[i].z;
    return places;
}

static void build_points(void *self, oro_node *node)
{
    oro_points *points = oro_alloc(node, 1, sizeof *points);
    *points = *(const oro_points *)load(self, node);
    points->points = with_heights(self, node, points->points, points->count);
    node->out[0]->geometry = points;
}

static double *with_widths(const reading *r, oro_node *node, const double *given, int64_t count)
{
    double *widths = oro_alloc(node, count, sizeof *widths);
    for (int64_t i = 0; i < count; i++) {
        widths[i] = oro_given(given[i]) ? given[i] : r->width;
        if (widths[i] < 0 || widths[i] > FURTHEST)
            oro_fail(node, "%s: point %" PRId64 " has a width of %g; give one from 0 to 1e12 m",
                     r->file, i + 1, widths[i]);
    }
    return widths;
}

static void build_paths(void *self, oro_node *node)
{
    const reading *r = self;
    oro_paths *paths = oro_alloc(node, 1, sizeof *paths);
    *paths = *(const oro_paths *)load(self, node);
    const int64_t count = paths->starts[paths->count];
    oro_point *places = with_heights(r, node, paths->points, count);
    uint32_t *flags = oro_alloc(node, paths->count, sizeof *flags);
    for (int64_t p = 0; p < paths->count; p++) {
        flags[p] = r->downhill == ORO_ABSENT ? paths->flags[p]
                   : r->downhill             ? ORO_PATH_DOWNHILL
                                             : 0;
        if (flags[p] & ORO_PATH_DOWNHILL)
            for (int64_t i = paths->starts[p] + 1; i < paths->starts[p + 1]; i++)
                places[i].z = places[i - 1].z < places[i].z ? places[i - 1].z : places[i].z;
    }
    paths->points = places;
    paths->widths = with_widths(r, node, paths->widths, count);
    paths->flags = flags;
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
           "z, width, downhill and any others.",
    .example = "<perlin id=\"hills\" wavelength=\"4000\" amplitude=\"300\" offset=\"400\"/>\n"
               "<read-paths id=\"roads\" in=\"hills\" file=\"paths.csv\"/>\n"
               "<preview in=\"hills\" paths=\"roads\" file=\"example.png\"/>");
