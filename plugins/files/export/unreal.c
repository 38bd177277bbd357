/* Unreal Engine's Landscape. */
#include <string.h>

#include "files/export/sizes.h"

enum { CENTIMETERS = 100, STEPS_PER_UNIT = 128, MIDDLE_STEP = 32768 };

/* Components a side: as many as any version takes, and as many as Unreal 5 does. */
enum { USUAL_COMPONENTS = 32, MOST_COMPONENTS = 256 };
enum { SMALLEST_SECTION = 7, LARGEST_SECTION = 255 };

/* A landscape is a grid of components, each of 1 x 1 or 2 x 2 sections of 2^n - 1 quads a side. */
typedef struct {
    int32_t section_quads, sections;
    int64_t columns, rows;
    int64_t extra_width, extra_height; /* samples past the image's, which the importer fills */
} landscape;

static landscape cover_with(int32_t section_quads, int32_t sections, int64_t width, int64_t height)
{
    const int64_t quads = section_quads * sections;
    const int64_t columns = (width - 2) / quads + 1, rows = (height - 2) / quads + 1;
    return (landscape){section_quads,
                       sections,
                       columns,
                       rows,
                       columns * quads + 1 - width,
                       rows * quads + 1 - height};
}

static bool has_at_most(landscape l, int64_t components)
{
    return l.columns <= components && l.rows <= components;
}

static int64_t padding(landscape l)
{
    return l.extra_width + l.extra_height;
}

/* The closest fit around an image. Of equals it has the largest components, since each costs draw
 * calls. */
static landscape landscape_around(int64_t width, int64_t height)
{
    landscape best = cover_with(LARGEST_SECTION, 2, width, height);
    for (int32_t quads = LARGEST_SECTION; quads >= SMALLEST_SECTION; quads /= 2)
        for (int32_t sections = 2; sections > 0; sections--) {
            const landscape other = cover_with(quads, sections, width, height);
            if (has_at_most(other, USUAL_COMPONENTS) && padding(other) < padding(best))
                best = other;
        }
    return best;
}

static bool is_usual_size(int64_t width, int64_t height)
{
    const landscape l = landscape_around(width, height);
    return padding(l) == 0 && has_at_most(l, USUAL_COMPONENTS);
}

/* Unreal 5 joins abutting tiles into one image. World Composition makes a landscape of each. */
static bool is_joined(const terrain *t)
{
    return t->tile && t->abutting;
}

static landscape landscape_of(const terrain *t)
{
    return is_joined(t) ? landscape_around(t->grid.width, t->grid.height)
                        : landscape_around(file_width(t), file_height(t));
}

static void check(oro_node *node, const terrain *t)
{
    static const int32_t recommended[] = {127, 253, 505, 1009, 2017, 4033, 8129, 0};
    const int64_t width = file_width(t), height = file_height(t);
    const landscape l = landscape_of(t);
    if (!is_usual_size(width, height) && !(is_joined(t) && padding(l) == 0))
        refuse_size(node, t, "Unreal takes only sizes that are whole landscape components",
                    is_usual_size(width, width) ? height : width, recommended);
    require_full_tiles(node, t);
    if (!has_at_most(l, MOST_COMPONENTS))
        oro_fail(node,
                 "Unreal 5 would join the tiles into %d x %d components, and takes at most %d a "
                 "side; export the map in parts, or give edges=\"shared\" for a landscape a tile",
                 (int)l.columns, (int)l.rows, MOST_COMPONENTS);
}

static bool abuts(int32_t tile)
{
    (void)tile;
    return true;
}

/* Unreal 5 takes "u3", "v2", "x7" or "y1009" anywhere in a file's name for a tile's index. */
static const char *layer_file(oro_node *node, const char *layer)
{
    char *name = oro_alloc(node, 2, strlen(layer) + 1);
    for (char *end = name; *layer; layer++) {
        *end++ = *layer;
        if (strchr("uvxyUVXY", *layer) && layer[1] >= '0' && layer[1] <= '9')
            *end++ = '_';
    }
    return name;
}

static oro_point place(const terrain *t, oro_point at)
{
    (void)t;
    return (oro_point){at.x * CENTIMETERS, at.y * CENTIMETERS, at.z * CENTIMETERS};
}

static settings describe(const terrain *t)
{
    const landscape l = landscape_of(t);
    const double step = (t->high - t->low) / UINT16_MAX, across = t->grid.spacing * CENTIMETERS;
    const double quads = l.section_quads * l.sections;
    /* The importer centers the image in the landscape. */
    const oro_point at = place(t, (oro_point){oro_grid_x(&t->grid, -l.extra_width / 2),
                                              oro_grid_y(&t->grid, -l.extra_height / 2),
                                              t->low + step * MIDDLE_STEP});
    return (settings){{
        {"location", NULL, 3, {at.x, at.y, at.z}},
        {"scale", NULL, 3, {across, across, step * CENTIMETERS * STEPS_PER_UNIT}},
        {"section_size", NULL, 1, {l.section_quads}},
        {"sections_per_component", NULL, 2, {l.sections, l.sections}},
        {"number_of_components", NULL, 2, {(double)l.columns, (double)l.rows}},
        {"overall_resolution",
         NULL,
         2,
         {quads * (double)l.columns + 1, quads * (double)l.rows + 1}},
    }};
}

const engine unreal_engine = {.name = "unreal",
                              .axes = "X east, Y south, Z up, in centimeters",
                              .units_per_meter = CENTIMETERS,
                              .yaw_of_north = -90,
                              .yaw_sense = 1,
                              .roll_name = "roll",
                              .roll_per_degree = 1,
                              .tile_suffix = "_x%x_y%y",
                              .height_extension = "png",
                              .abuts = abuts,
                              .weight_name = "weight_%n",
                              .mesh_extension = "glb",
                              .layer_file = layer_file,
                              .check = check,
                              .place = place,
                              .describe = describe};
