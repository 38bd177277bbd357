/* Unreal Engine's Landscape. */
#include "files/export/sizes.h"

enum { CENTIMETERS = 100, MOST_COMPONENTS = 32, STEPS_PER_UNIT = 128, MIDDLE_STEP = 32768 };

/* A landscape is a grid of components, each of 1 x 1 or 2 x 2 sections of 2^n - 1 quads a side. */
typedef struct {
    int32_t section_quads, sections;
} component;

static bool divides(component c, int64_t samples)
{
    const int32_t quads = c.section_quads * c.sections;
    return (samples - 1) % quads == 0 && (samples - 1) / quads <= MOST_COMPONENTS;
}

/* The largest that fits, since each costs draw calls; or zeros. */
static component component_for(const terrain *t)
{
    for (int32_t quads = 255; quads >= 7; quads /= 2)
        for (component c = {quads, 2}; c.sections > 0; c.sections--)
            if (divides(c, file_width(t)) && divides(c, file_height(t)))
                return c;
    return (component){0, 0};
}

static void check(oro_node *node, const terrain *t)
{
    static const int32_t recommended[] = {127, 253, 505, 1009, 2017, 4033, 8129, 0};
    if (component_for(t).sections == 0) {
        const terrain square = {.grid = {.width = file_width(t), .height = file_width(t)}};
        refuse_size(node, t, "Unreal takes only sizes that are whole landscape components",
                    component_for(&square).sections ? file_height(t) : file_width(t), recommended);
    }
    require_full_tiles(node, t);
}

static oro_point place(const terrain *t, oro_point at)
{
    (void)t;
    return (oro_point){at.x * CENTIMETERS, at.y * CENTIMETERS, at.z * CENTIMETERS};
}

static settings describe(const terrain *t)
{
    const component c = component_for(t);
    const int64_t quads = c.section_quads * c.sections;
    const int64_t columns = (file_width(t) - 1) / quads, rows = (file_height(t) - 1) / quads;
    const double step = (t->high - t->low) / UINT16_MAX, across = t->grid.spacing * CENTIMETERS;
    const oro_point at =
        place(t, (oro_point){t->grid.origin_x, t->grid.origin_y, t->low + step * MIDDLE_STEP});
    return (settings){{
        {"location", NULL, 3, {at.x, at.y, at.z}},
        {"scale", NULL, 3, {across, across, step * CENTIMETERS * STEPS_PER_UNIT}},
        {"section_size", NULL, 1, {c.section_quads}},
        {"sections_per_component", NULL, 2, {c.sections, c.sections}},
        {"number_of_components", NULL, 2, {(double)columns, (double)rows}},
    }};
}

const engine unreal_engine = {.name = "unreal",
                              .axes = "X east, Y south, Z up, in centimeters",
                              .units_per_meter = CENTIMETERS,
                              .tile_suffix = "_x%x_y%y",
                              .height_extension = "png",
                              .abuts = true,
                              .weight_name = "weight_%n",
                              .mesh_extension = "glb",
                              .check = check,
                              .place = place,
                              .describe = describe};
