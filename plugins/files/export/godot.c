/* Godot's terrain add-ons, Terrain3D and HTerrain. */
#include "files/export/engine.h"

#include <orograph/math.h>

/* Terrain3D's world is a square of regions around zero, and its importer counts in samples. */
enum { REGIONS_FROM_ZERO = 16, USUAL_REGION = 256, LARGEST_REGION = 2048, FARTHEST_IMPORT = 8192 };
#define LEAST_VERTEX_SPACING 0.25
#define MOST_VERTEX_SPACING 100.0

enum { SMALLEST_HTERRAIN = 65, LARGEST_HTERRAIN = 4097 };

/* Where Terrain3D puts the map along one axis. */
typedef struct {
    double first;  /* sample */
    double shift;  /* meters from where it belongs */
    double extent; /* samples from zero to the farther end */
    bool fits;
} placement;

static placement place_along(double origin, double spacing, int64_t samples, int64_t file_samples)
{
    const double latest = oro_min(FARTHEST_IMPORT - (double)(samples - file_samples),
                                  REGIONS_FROM_ZERO * LARGEST_REGION - (double)samples);
    const double wanted = origin / spacing, nearest = floor(wanted + 0.5);
    const bool is_in_reach = nearest >= -FARTHEST_IMPORT && nearest <= latest;
    const double first = is_in_reach ? nearest : oro_min(0, latest);
    return (placement){first, fabs(first - wanted) < 1e-6 ? 0 : first * spacing - origin,
                       oro_max(-first, first + (double)samples), latest >= -FARTHEST_IMPORT};
}

static placement place_x(const terrain *t)
{
    return place_along(t->grid.origin_x, t->grid.spacing, t->grid.width, file_width(t));
}

static placement place_z(const terrain *t)
{
    return place_along(t->grid.origin_y, t->grid.spacing, t->grid.height, file_height(t));
}

static double vertex_spacing(const terrain *t)
{
    return oro_clamp(t->grid.spacing, LEAST_VERTEX_SPACING, MOST_VERTEX_SPACING);
}

static bool suits_terrain3d(const terrain *t)
{
    return place_x(t).fits && place_z(t).fits;
}

static bool suits_hterrain(const terrain *t)
{
    const int64_t side = file_width(t);
    return side == file_height(t) && ((side - 1) & (side - 2)) == 0 && side >= SMALLEST_HTERRAIN &&
           side <= LARGEST_HTERRAIN;
}

/* Nothing is refused, since a script of the user's can load any of these files. */
static void check(oro_node *node, const terrain *t)
{
    if (!suits_terrain3d(t) && !suits_hterrain(t))
        oro_warn(node,
                 "%d x %d samples are more than Terrain3D's importer can place; for HTerrain give "
                 "tile=\"%d\" and edges=\"shared\"",
                 (int)t->grid.width, (int)t->grid.height, LARGEST_HTERRAIN);
    else if (suits_terrain3d(t) && vertex_spacing(t) != t->grid.spacing)
        oro_warn(node,
                 "Terrain3D takes a spacing of %g to %g m, and \"in\" has %g; its settings make a "
                 "model at %g times the size",
                 LEAST_VERTEX_SPACING, MOST_VERTEX_SPACING, t->grid.spacing,
                 vertex_spacing(t) / t->grid.spacing);
}

static oro_point place(const terrain *t, oro_point at)
{
    (void)t;
    return (oro_point){at.x, at.z, at.y};
}

static void describe_terrain3d(settings *all, const terrain *t)
{
    const placement x = place_x(t), z = place_z(t);
    double region = USUAL_REGION;
    while (REGIONS_FROM_ZERO * region < oro_max(x.extent, z.extent))
        region *= 2;
    add_setting(all, (setting){"vertex_spacing", NULL, 1, {vertex_spacing(t)}});
    add_setting(all, (setting){"region_size", NULL, 1, {region}});
    add_setting(all, (setting){"import_position", NULL, 2, {x.first, z.first}});
    add_setting(all, (setting){"import_scale", NULL, 1, {vertex_spacing(t) / t->grid.spacing}});
    add_setting(all, (setting){"height_offset", NULL, 1, {0}});
    if (x.shift != 0 || z.shift != 0)
        add_setting(all, (setting){"geometry_offset", NULL, 3, {x.shift, 0, z.shift}});
}

static settings describe(const terrain *t)
{
    static const char *const add_ons[2][2] = {
        {"neither Terrain3D nor HTerrain", "HTerrain"},
        {"Terrain3D; HTerrain needs a square of 2^n + 1, from 65 to 4097",
         "Terrain3D or HTerrain"}};
    settings all = {{
        {"add_ons", .text = add_ons[suits_terrain3d(t)][suits_hterrain(t)]},
        {"position", NULL, 3, {t->grid.origin_x, 0, t->grid.origin_y}},
    }};
    if (suits_terrain3d(t))
        describe_terrain3d(&all, t);
    if (suits_hterrain(t))
        add_setting(&all, (setting){"map_scale", NULL, 3, {t->grid.spacing, 1, t->grid.spacing}});
    return all;
}

const engine godot_engine = {.name = "godot",
                             .axes = "X east, Y up, Z south, in meters",
                             .units_per_meter = 1,
                             .yaw_of_north = 0,
                             .yaw_sense = -1,
                             .tile_suffix = "_%x_%y",
                             .height_extension = "exr",
                             .heights = {.as_rgb = true},
                             .abuts = true,
                             .weight_name = "splat",
                             .mesh_extension = "glb",
                             .check = check,
                             .place = place,
                             .describe = describe};
