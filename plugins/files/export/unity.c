/* Unity's Terrain. */
#include <math.h>

#include "files/export/sizes.h"

/* In meters. The inspector clamps a terrain's size to these. */
enum { LONGEST_SIDE = 100000, MOST_RELIEF = 10000 };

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
    if (oro_grid_length(&t->grid, width) > LONGEST_SIDE)
        oro_fail(node,
                 "a terrain in Unity is at most %d m a side, and this would be %g m; give a %s"
                 "\"tile\" of at most %g samples, or resample the map more finely",
                 LONGEST_SIDE, oro_grid_length(&t->grid, width), t->tile ? "smaller " : "",
                 floor(LONGEST_SIDE / t->grid.spacing) + 1);
}

static bool abuts(int32_t tile)
{
    (void)tile;
    return false;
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

const engine unity_engine = {.name = "unity",
                             .axes = "X east, Y up, Z north, in meters",
                             .units_per_meter = 1,
                             .yaw_of_north = 0,
                             .yaw_sense = 1,
                             .roll_name = "roll",
                             .roll_per_degree = -1,
                             .most_relief = MOST_RELIEF,
                             .tile_suffix = "_%x_%y",
                             .height_extension = "raw",
                             /* Unity would take a .hdr for a picture. */
                             .heights = {.header_ending = "txt",
                                         .south_first = true,
                                         .tiles_from_south = true,
                                         .in_65536ths = true},
                             .abuts = abuts,
                             .weight_name = "splat",
                             .weights_are_texels = true,
                             .colors_are_cells = true,
                             .mesh_extension = "obj",
                             .mirrors_meshes = true,
                             .check = check,
                             .place = place,
                             .describe = describe};
