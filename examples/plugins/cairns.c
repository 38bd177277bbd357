/* Nodes that work by window: points for any area, and mounds that are drawn on them. */
#include <math.h>
#include <orograph/math.h>
#include <orograph/plugin.h>

typedef struct {
    double spacing;
} posts;

static const oro_attr post_attrs[] = {
    ORO_OUTPUT("points", ORO_POINTS, .doc = "One on each corner of a square lattice."),
    ORO_DOUBLE(posts, spacing, "1000", .min = "1", .unit = "m", .doc = "Of the lattice."),
};

static void posts_prepare(void *self, oro_node *node)
{
    (void)self;
    node->out[0]->extent = ORO_EXTENT_AREA;
}

static void posts_build(void *self, oro_node *node)
{
    const double spacing = ((const posts *)self)->spacing;
    const oro_grid *map = &node->finest;
    oro_box area = node->area;
    if (!map->margin)
        area = (oro_box){oro_max(area.west, map->origin_x), oro_max(area.north, map->origin_y),
                         oro_min(area.east, oro_grid_x(map, map->width - 1)),
                         oro_min(area.south, oro_grid_y(map, map->height - 1))};
    const double west = ceil(area.west / spacing), north = ceil(area.north / spacing);
    const int64_t columns = (int64_t)oro_max(floor(area.east / spacing) - west + 1, 0),
                  rows = (int64_t)oro_max(floor(area.south / spacing) - north + 1, 0);
    oro_point *places = oro_alloc(node, rows, (uint64_t)columns * sizeof *places), *next = places;
    for (int64_t y = 0; y < rows; y++)
        for (int64_t x = 0; x < columns; x++)
            *next++ = (oro_point){(west + (double)x) * spacing, (north + (double)y) * spacing, 0};
    oro_points *points = oro_alloc(node, 1, sizeof *points);
    *points = (oro_points){.size = sizeof *points, .count = columns * rows, .points = places};
    node->out[0]->geometry = points;
}

static const oro_node_type posts_node =
    ORO_NODE(posts, post_attrs, .name = "acme.posts", .prepare = posts_prepare,
             .build = posts_build, .doc = "Points on a lattice.",
             .example = "<acme.posts id='p'/>\n<write in='p' file='posts.csv'/>");

typedef struct {
    double radius, height;
} cairns;

static const oro_attr cairn_attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .preset = "0", .flags = ORO_IN_METERS, .doc = "The ground."),
    ORO_INPUT("at", ORO_POINTS, .doc = "Where they stand."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The ground with the mounds."),
    ORO_DOUBLE(cairns, radius, "400", .above = "0", .unit = "m", .doc = "Of each mound."),
    ORO_DOUBLE(cairns, height, "50", .unit = "m", .doc = "Of each mound."),
};

static void cairns_prepare(void *self, oro_node *node)
{
    node->in[1]->reach = ((const cairns *)self)->radius;
}

static int32_t touches(const cairns *c, const oro_grid *grid, oro_rect rect, oro_point at)
{
    return at.x + c->radius > oro_grid_x(grid, rect.x) &&
           at.y + c->radius > oro_grid_y(grid, rect.y) &&
           at.x - c->radius < oro_grid_x(grid, rect.x + rect.width) &&
           at.y - c->radius < oro_grid_y(grid, rect.y + rect.height);
}

static void add_mound(const cairns *c, const oro_block *block, oro_point at)
{
    for (int32_t y = 0; y < block->rect.height; y++)
        for (int32_t x = 0; x < block->rect.width; x++) {
            const double east = oro_grid_x(&block->node->grid, block->rect.x + x) - at.x,
                         south = oro_grid_y(&block->node->grid, block->rect.y + y) - at.y;
            const double rise = 1 - (east * east + south * south) / (c->radius * c->radius);
            if (rise > 0)
                oro_view_row(&block->out[0], 0, y)[x] += (float)(c->height * rise * rise);
        }
}

static void cairns_block(const void *self, const oro_block *block)
{
    const oro_points *at = block->node->in[1]->geometry;
    oro_view_copy(block->out[0], block->in[0], 1, block->rect);
    for (int64_t i = 0; i < at->count; i++)
        if (touches(self, &block->node->grid, block->rect, at->points[i]))
            add_mound(self, block, at->points[i]);
}

static void cairns_describe(const void *self, oro_node *node, const oro_rect *rect, oro_key *key)
{
    const oro_points *at = node->in[1]->geometry;
    for (int64_t i = 0; i < at->count; i++)
        if (touches(self, &node->grid, *rect, at->points[i])) {
            oro_key_add(node, key, &at->points[i], 2 * sizeof(double));
            oro_key_add_attributes(node, key);
        }
}

static const oro_node_type cairns_node = ORO_NODE(
    cairns, cairn_attrs, .name = "acme.cairns", .flags = ORO_LOCAL, .prepare = cairns_prepare,
    .block = cairns_block, .describe = cairns_describe, .doc = "Heaps a mound on each point.",
    .example = "<acme.posts id='p' spacing='1500'/>\n<acme.cairns id='c' at='p'/>\n"
               "<stats in='c' file='s.json'/>");

ORO_PLUGIN(&posts_node, &cairns_node)
