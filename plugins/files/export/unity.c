/* Unity's Terrain. */
#include "files/export/sizes.h"

static const int32_t sizes[] = {33, 65, 129, 257, 513, 1025, 2049, 4097, 0};

static bool is_valid(int64_t samples)
{
    const int32_t *size = sizes;
    while (*size && *size != samples)
        size++;
    return *size;
}

static void check(oro_node *node, const terrain *t)
{
    const int64_t width = file_width(t), height = file_height(t);
    if (t->abutting)
        oro_fail(node, "Unity's tiles share their edges; remove \"edges\"");
    if (!is_valid(width) || !is_valid(height))
        refuse_size(node, t, "Unity takes squares of 2^n + 1 samples, from 33 to 4097",
                    is_valid(width) ? height : width, sizes);
    if (width != height)
        oro_fail(node, "Unity takes squares, and \"in\" is %d x %d; give tile=\"%d\"", (int)width,
                 (int)height, (int)(width < height ? width : height));
    require_full_tiles(node, t);
}

/* Z runs north, from the south edge of a map at the world's zero. */
static oro_point place(const terrain *t, oro_point at)
{
    return (oro_point){at.x, at.z, oro_grid_length(&t->grid, t->grid.height) - at.y};
}

static settings describe(const terrain *t)
{
    const double samples = (double)file_width(t), side = (samples - 1) * t->grid.spacing;
    return (settings){{
        {"depth", .text = "Bit 16"},
        {"resolution", NULL, 1, {samples}},
        {"byte_order", .text = "Windows"},
        {"flip_vertically", .text = "off"},
        {"terrain_size", NULL, 3, {side, t->high - t->low, side}},
        {"position", NULL, 3, {t->grid.origin_x, t->low, -t->grid.origin_y}},
        {"control_texture_resolution", NULL, 1, {samples - 1}},
    }};
}

const engine unity_engine = {
    .name = "unity",
    .axes = "X east, Y up, Z north, in meters",
    .units_per_meter = 1,
    .yaw_of_north = 0,
    .yaw_sense = 1,
    .tile_suffix = "_%x_%y",
    .height_extension = "raw",
    .heights = {.south_first = true, .tiles_from_south = true, .in_65536ths = true},
    .weight_name = "splat",
    .weights_are_texels = true,
    .mesh_extension = "obj",
    .mirrors_meshes = true,
    .check = check,
    .place = place,
    .describe = describe};
