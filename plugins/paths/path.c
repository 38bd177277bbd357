/* A line drawn by hand, for a road, a ridge, a designed river or an outline. */
#include "common/course.h"
#include "common/rework.h"
#include <orograph/kit/paths.h>
#include <orograph/kit/segment.h>

#include <orograph/math.h>

typedef struct {
    oro_numbers points, z;
    double width, end_width;
    int32_t downhill, closed;
    uint32_t flags;
} path;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .preset = "0", .flags = ORO_IN_METERS, .access = ORO_IN_BUILD,
              .doc = "The ground that gives z, unless `z` does."),
    ORO_OUTPUT("paths", ORO_PATHS, .doc = "The one line."),
    ORO_NUMBERS(path, points, NULL, .flags = ORO_REQUIRED, .min_count = 4, .unit = "m",
                .handle = ORO_HANDLE_LINE, .doc = "x and y of each point in turn."),
    ORO_DOUBLE(path, width, NULL, .min = "0", .unit = "m", .slider = "0 200",
               .doc = "Full width. By default 20."),
    ORO_DOUBLE(path, end_width, NULL, .min = "0", .unit = "m", .slider = "0 200",
               .doc = "Width at the last point, reached evenly. By default the same as `width`."),
    ORO_BOOL(path, downhill, "false",
             .doc = "Makes it a river that flows from its higher end: z is the lowest ground so "
                    "far, and `carve` gives it water."),
    ORO_NUMBERS(path, z, NULL, .unit = "m",
                .doc = "The height of each point, or one height for all. `carve` builds a road at "
                       "just these. By default the ground's."),
    ORO_BOOL(path, closed, "false",
             .doc = "Joins the last point to the first, which makes it a lap if it has a `width`, "
                    "and otherwise the outline of an area."),
};

/* A closed path has its first point again at the end. */
static int64_t corner_count(const path *line)
{
    return line->points.count / 2 + line->closed;
}

static oro_point point_of(const path *line, int64_t corner)
{
    const int64_t i = corner % (line->points.count / 2);
    const double z = line->z.count ? line->z.values[i % line->z.count] : 0;
    return (oro_point){line->points.values[2 * i], line->points.values[2 * i + 1], z};
}

static double length_of(const path *line)
{
    double length = 0;
    for (int64_t i = 1; i < corner_count(line); i++)
        length += plan_distance(point_of(line, i - 1), point_of(line, i));
    return length;
}

static void check_heights(const path *line, oro_node *node)
{
    const long long count = line->points.count / 2;
    if (line->z.count > 1 && line->z.count != count)
        oro_fail(node, "\"z\" has %lld numbers for %lld points; give one for each, or one for all",
                 (long long)line->z.count, count);
    for (int64_t i = 1; line->downhill && i < line->z.count; i++)
        if (line->z.values[i] > line->z.values[i - 1])
            oro_fail(node, "\"z\" rises from %g to %g, but the path is \"downhill\"",
                     line->z.values[i - 1], line->z.values[i]);
}

static bool has_three_places(const path *line)
{
    const oro_point first = point_of(line, 0);
    oro_point second = first;
    for (int64_t i = 1; i < corner_count(line); i++) {
        const oro_point at = point_of(line, i);
        if (same_place(second, first))
            second = at;
        else if (!same_place(at, first) && !same_place(at, second))
            return true;
    }
    return false;
}

static void check_outline(const path *line, oro_node *node)
{
    if (!has_three_places(line))
        oro_fail(node, "a \"closed\" path needs three different points");
    if (line->downhill || oro_given(line->end_width))
        oro_fail(node, "a \"closed\" path has no ends; leave out \"%s\"",
                 line->downhill ? "downhill" : "end-width");
}

static void path_prepare(void *self, oro_node *node)
{
    path *line = self;
    if (line->points.count % 2)
        oro_fail(node, "\"points\" has %lld numbers, but each point needs an x and a y",
                 (long long)line->points.count);
    if (length_of(line) == 0)
        oro_fail(node, "all of \"points\" are at one place; a path needs two different points");
    check_heights(line, node);
    if (line->closed)
        check_outline(line, node);
    line->flags = line->downhill ? ORO_PATH_DOWNHILL : line->z.count ? ORO_PATH_GRADED : 0;
    line->flags |= line->closed && !oro_given(line->width) ? ORO_PATH_OUTLINE : 0;
    line->width = oro_given(line->width) ? line->width : USUAL_WIDTH;
    if (line->downhill && !line->z.count)
        prepare_draping(node, 0);
    node->out[0]->extent = ORO_EXTENT_FIXED;
}

static void path_build(void *self, oro_node *node)
{
    const path *line = self;
    const double length = length_of(line);
    const double end_width = oro_given(line->end_width) ? line->end_width : line->width;
    paths_builder drawn = {.node = node};
    paths_add(&drawn, point_of(line, 0), line->width);
    double along = 0;
    for (int64_t i = 1; i < corner_count(line); i++) {
        const double step = plan_distance(point_of(line, i - 1), point_of(line, i));
        along += step;
        if (step > 0)
            paths_add(&drawn, point_of(line, i), oro_mix(line->width, end_width, along / length));
    }
    if (line->closed)
        ARRAY_LAST(&drawn.points) = point_of(line, 0);
    paths_end(&drawn, line->flags);

    const oro_paths *paths = paths_finish(&drawn);
    if (!line->z.count)
        oro_drape(node, 0, drawn.points.items, drawn.points.count);
    if (!line->z.count && line->downhill) {
        paths = turn_uphill_rivers(node, paths);
        drape_paths(node, 0, paths, (oro_point *)paths->points);
    }
    node->out[0]->geometry = paths;
}

const oro_node_type path_node = ORO_NODE(
    path, attrs, .name = "path", .prepare = path_prepare, .build = path_build,
    .doc = "Draws a line by hand, for a road, a ridge, a designed river or an outline.",
    .example = "<perlin id=\"hills\" wavelength=\"4000\" amplitude=\"300\" offset=\"400\"/>\n"
               "<path id=\"road\" in=\"hills\" points=\"500 7000 3000 5500 4500 2500 7500 1500\" "
               "width=\"80\"/>\n"
               "<preview in=\"hills\" paths=\"road\" file=\"example.png\"/>");
