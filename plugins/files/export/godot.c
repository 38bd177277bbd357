/* Godot's terrain add-ons, Terrain3D and HTerrain. */
#include "files/export/engine.h"

/* Terrain3D takes any size. */
static void check(oro_node *node, const terrain *t)
{
    (void)node;
    (void)t;
}

static oro_point place(const terrain *t, oro_point at)
{
    (void)t;
    return (oro_point){at.x, at.z, at.y};
}

static settings describe(const terrain *t)
{
    const int64_t cells = file_width(t) - 1;
    const bool suits_hterrain = file_width(t) == file_height(t) && (cells & (cells - 1)) == 0;
    return (settings){{
        {"add_ons", .text = suits_hterrain ? "Terrain3D or HTerrain"
                                           : "Terrain3D; HTerrain needs a square of 2^n + 1"},
        {"position", NULL, 3, {t->grid.origin_x, 0, t->grid.origin_y}},
        {"vertex_spacing", NULL, 1, {t->grid.spacing}},
        {"import_scale", NULL, 1, {1}},
        {"height_offset", NULL, 1, {0}},
        {"map_scale", NULL, 3, {t->grid.spacing, 1, t->grid.spacing}},
    }};
}

const engine godot_engine = {.name = "godot",
                             .axes = "X east, Y up, Z south, in meters",
                             .units_per_meter = 1,
                             .tile_suffix = "_%x_%y",
                             .height_extension = "exr",
                             .heights = {.as_rgb = true},
                             .abuts = true,
                             .weight_name = "splat",
                             .mesh_extension = "glb",
                             .check = check,
                             .place = place,
                             .describe = describe};
