/* A node that makes paths: a ring road, draped over the ground. */
#include <orograph/math.h>
#include <orograph/plugin.h>

typedef struct {
    double radius, width;
    int32_t corners;
} ring;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .access = ORO_IN_BUILD, .doc = "The ground."),
    ORO_OUTPUT("paths", ORO_PATHS, .doc = "One closed path around the map's center."),
    ORO_DOUBLE(ring, radius, "2000", .above = "0", .unit = "m", .doc = "Of the ring."),
    ORO_DOUBLE(ring, width, "12", .min = "0", .unit = "m", .doc = "Of the road."),
    ORO_INT(ring, corners, "64", .min = "3", .max = "100000", .doc = "Of the polygon."),
};

static void ring_build(void *self, oro_node *node)
{
    const ring *r = self;
    const oro_grid *grid = &node->grid;
    const double x = (grid->origin_x + oro_grid_x(grid, grid->width - 1)) / 2;
    const double y = (grid->origin_y + oro_grid_y(grid, grid->height - 1)) / 2;
    const int64_t count = r->corners + 1;
    oro_point *points = oro_alloc(node, count, sizeof *points);
    double *widths = oro_alloc(node, count, sizeof *widths);
    for (int32_t i = 0; i < count; i++) {
        const double turns = (double)(i % r->corners) / r->corners;
        points[i].x = x + r->radius * oro_cos_turns(turns);
        points[i].y = y + r->radius * oro_sin_turns(turns);
        widths[i] = r->width;
    }
    oro_drape(node, 0, points, count);

    int64_t *starts = oro_alloc(node, 2, sizeof *starts);
    starts[1] = count;
    oro_paths *paths = oro_alloc(node, 1, sizeof *paths);
    *paths = (oro_paths){.size = sizeof *paths,
                         .count = 1,
                         .starts = starts,
                         .points = points,
                         .widths = widths,
                         .flags = oro_alloc(node, 1, sizeof(uint32_t))};
    node->out[0]->geometry = paths;
}

static const oro_node_type ring_node = ORO_NODE(
    ring, attrs, .name = "acme.ring", .build = ring_build, .doc = "A ring road.",
    .example = "<perlin id='n'/>\n<acme.ring id='r' in='n'/>\n<write in='r' file='ring.csv'/>");

ORO_PLUGIN(&ring_node)
