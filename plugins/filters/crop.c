/* Cuts a window out of a raster. */
#include "raster.h"

typedef struct {
    double x, y, width, height;
} crop;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_RASTER, .doc = "The heightmap or layers."),
    ORO_OUTPUT("height", ORO_RASTER, .kind = ORO_KIND_SAME,
               .doc = "The window, in its place in the world."),
    ORO_DOUBLE(crop, x, NULL, .unit = "m",
               .doc = "Its west edge. By default the window is centered."),
    ORO_DOUBLE(crop, y, NULL, .unit = "m",
               .doc = "Its north edge. By default the window is centered."),
    ORO_DOUBLE(crop, width, NULL, .above = "0", .unit = "m",
               .doc = "Its size from west to east. By default half the input's."),
    ORO_DOUBLE(crop, height, NULL, .above = "0", .unit = "m",
               .doc = "Its size from north to south. By default it has the input's shape."),
};

/* Narrows one axis of a grid to the nearest samples, and to at least two. */
static void narrow(oro_node *node, const char *axis, double start, double length, double *origin,
                   int64_t *samples)
{
    const double spacing = node->grid.spacing, cells = (double)(*samples - 1);
    const double wanted = oro_max(oro_round(length / spacing), 1);
    const double first =
        oro_given(start) ? oro_round((start - *origin) / spacing) : oro_floor((cells - wanted) / 2);
    const double low = oro_max(first, 0), high = oro_min(first + wanted, cells);
    if (!(low < high))
        oro_fail(node,
                 "the window misses the input, whose %s runs from %.10g to %.10g m; move it there",
                 axis, *origin, *origin + cells * spacing);
    *origin += low * spacing;
    *samples = (int64_t)(high - low) + 1;
}

static void crop_prepare(void *self, oro_node *node)
{
    const crop *c = self;
    oro_grid *grid = &node->grid;
    if (node->level > 0)
        return;
    const double shape = oro_grid_length(grid, grid->height) / oro_grid_length(grid, grid->width);
    const double width = oro_given(c->width) ? c->width : oro_grid_length(grid, grid->width) / 2;
    narrow(node, "x", c->x, width, &grid->origin_x, &grid->width);
    narrow(node, "y", c->y, oro_given(c->height) ? c->height : width * shape, &grid->origin_y,
           &grid->height);
}

const oro_node_type crop_node = ORO_NODE(
    crop, attrs, .name = "crop", .flags = ORO_NO_MASK | ORO_LOCAL, .prepare = crop_prepare,
    .block = copy_block,
    .doc = "Cuts a window out of a raster. Its edges move to the nearest samples and stop at the "
           "input's, so the "
           "samples are exact copies.",
    .example =
        "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"600\"/>\n"
        "<crop id=\"part\" in=\"hills\" x=\"1024\" y=\"2048\" width=\"4096\" height=\"3072\"/>\n"
        "<preview in=\"part\" file=\"example.png\"/>");
