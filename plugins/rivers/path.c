/* A line drawn by hand, for a road or a designed river. */
#include "course.h"
#include <orograph/kit/paths.h>
#include <orograph/kit/segment.h>

#include <orograph/math.h>

typedef struct {
    oro_numbers points;
    double width, end_width;
    int32_t downhill;
} path;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .preset = "0", .access = ORO_IN_BUILD,
              .doc = "The ground that gives z."),
    ORO_OUTPUT("paths", ORO_PATHS, .doc = "The one line."),
    ORO_NUMBERS(path, points, NULL, .flags = ORO_REQUIRED, .min_count = 4, .unit = "m",
                .doc = "x and y of each point in turn."),
    ORO_DOUBLE(path, width, "20", .min = "0", .unit = "m", .doc = "Full width."),
    ORO_DOUBLE(path, end_width, NULL, .min = "0", .unit = "m",
               .doc = "Width at the last point, reached evenly. By default the same as `width`."),
    ORO_BOOL(path, downhill, "false",
             .doc = "Makes it a river that flows from the first point: z is the lowest ground so "
                    "far, and `carve` gives it water."),
};

static oro_point point_of(const path *line, int64_t i)
{
    return (oro_point){line->points.values[2 * i], line->points.values[2 * i + 1], 0};
}

static double length_of(const path *line)
{
    double length = 0;
    for (int64_t i = 1; i < line->points.count / 2; i++)
        length += plan_distance(point_of(line, i - 1), point_of(line, i));
    return length;
}

static void path_prepare(void *self, oro_node *node)
{
    const path *line = self;
    if (line->points.count % 2)
        oro_fail(node, "\"points\" has %lld numbers, but each point needs an x and a y",
                 (long long)line->points.count);
    if (length_of(line) == 0)
        oro_fail(node, "all of \"points\" are at one place; a path needs two different points");
}

static void path_build(void *self, oro_node *node)
{
    const path *line = self;
    const double length = length_of(line);
    const double end_width = oro_given(line->end_width) ? line->end_width : line->width;
    paths_builder drawn = {.node = node};
    paths_add(&drawn, point_of(line, 0), line->width);
    double along = 0;
    for (int64_t i = 1; i < line->points.count / 2; i++) {
        const double step = plan_distance(point_of(line, i - 1), point_of(line, i));
        along += step;
        if (step > 0)
            paths_add(&drawn, point_of(line, i), oro_mix(line->width, end_width, along / length));
    }
    paths_end(&drawn, line->downhill ? ORO_PATH_DOWNHILL : 0);

    const oro_paths *paths = paths_finish(&drawn);
    drape_paths(node, 0, paths, drawn.points.items);
    node->out[0]->geometry = paths;
}

const oro_node_type path_node = ORO_NODE(
    path, attrs, .name = "path", .prepare = path_prepare, .build = path_build,
    .doc = "Draws a line by hand, for a road or a designed river.",
    .example = "<perlin id=\"hills\" wavelength=\"4000\" amplitude=\"300\" offset=\"400\"/>\n"
               "<path id=\"road\" in=\"hills\" points=\"500 7000 3000 5500 4500 2500 7500 1500\" "
               "width=\"80\"/>\n"
               "<preview in=\"hills\" paths=\"road\" file=\"example.png\"/>");
