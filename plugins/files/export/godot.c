/* Godot's terrain add-ons, Terrain3D and HTerrain. */
#include "files/export/terrain3d.h"

enum { SMALLEST_HTERRAIN = 65, LARGEST_HTERRAIN = 4097 };
enum { LAYERS_A_SPLAT_MAP = 4, MOST_HTERRAIN_LAYERS = 16 };

/* Terrain3D takes a half for no change of roughness, and HTerrain anything less for a hole. */
enum { NEUTRAL_ALPHA = 128 };

#define RADIANS_PER_DEGREE 0.017453292519943295
#define SCRIPT_NAME "hterrain_splats.gd"

static const char splat_script[] =
    "@tool\n"
    "extends EditorScript\n"
    "# HTerrain's importer takes only the first splat map, and this adds the others.\n"
    "# After importing, select the terrain, open this file, and choose File > Run.\n"
    "\n"
    "# The first one's name without \".png\". For a tile, such as \"splat_0_0\".\n"
    "const FIRST = \"splat\"\n"
    "const SPLAT = 2  # HTerrainData.CHANNEL_SPLAT\n"
    "\n"
    "\n"
    "func _run():\n"
    "\tvar data = get_editor_interface().get_selection().get_selected_nodes()[0].get_data()\n"
    "\tvar folder = get_script().resource_path.get_base_dir()\n"
    "\tvar layers = load(folder + \"/import.json\").data[\"layers\"]\n"
    "\tfor index in range(1, (len(layers) + 3) >> 2):\n"
    "\t\tvar image = Image.new()\n"
    "\t\tvar path = \"%s/%s_%d.png\" % [folder, FIRST, index]\n"
    "\t\tif image.load(ProjectSettings.globalize_path(path)) != OK:\n"
    "\t\t\tpush_error(\"Cannot load \" + path + \"; for a tile, change FIRST.\")\n"
    "\t\t\treturn\n"
    "\t\tif data.get_map_count(SPLAT) <= index:\n"
    "\t\t\tdata._edit_add_map(SPLAT)\n"
    "\t\tdata.get_image(SPLAT, index).copy_from(image)\n"
    "\t\tdata.notify_region_change(Rect2i(Vector2i(), image.get_size()), SPLAT, index)";

static bool is_hterrain_side(int64_t samples)
{
    return ((samples - 1) & (samples - 2)) == 0 && samples >= SMALLEST_HTERRAIN &&
           samples <= LARGEST_HTERRAIN;
}

/* What HTerrain needs and the terrain lacks, or NULL. Each tile is a node of its own. */
static const char *hterrain_objection(const terrain *t)
{
    if (!is_hterrain_side(file_width(t)) || file_width(t) != file_height(t))
        return "a square or \"tile\" of 2^n + 1 samples, from 65 to 4097";
    if (t->tile && (t->abutting || (t->grid.width - 1) % tile_pitch(t) != 0 ||
                    (t->grid.height - 1) % tile_pitch(t) != 0))
        return "whole tiles with edges=\"shared\"";
    return t->layers > MOST_HTERRAIN_LAYERS ? "at most 16 layers in \"weights\"" : NULL;
}

static bool abuts(int32_t tile)
{
    return !is_hterrain_side(tile);
}

static bool has_more_splat_maps(const terrain *t)
{
    return t->layers > LAYERS_A_SPLAT_MAP && !hterrain_objection(t);
}

static const char *script(const terrain *t)
{
    return has_more_splat_maps(t) ? splat_script : NULL;
}

static void check(oro_node *node, const terrain *t)
{
    if (!terrain3d_objection(t) || !hterrain_objection(t))
        return;
    const char *objections = oro_format(node, "Terrain3D needs %s; HTerrain needs %s",
                                        terrain3d_objection(t), hterrain_objection(t));
    /* A game loads the chunks of an endless world with a script of its own. */
    if (t->grid.margin > 0)
        oro_warn(node, "import.json has no settings for an add-on. %s", objections);
    else
        oro_fail(node, "neither add-on could import this map. %s", objections);
}

static oro_point place(const terrain *t, oro_point at)
{
    (void)t;
    return (oro_point){at.x, at.z, at.y};
}

static settings describe(const terrain *t)
{
    static const char *const add_ons[2][2] = {{"neither Terrain3D nor HTerrain", "HTerrain"},
                                              {"Terrain3D", "Terrain3D or HTerrain"}};
    settings all = {{
        {"add_ons", .text = add_ons[!terrain3d_objection(t)][!hterrain_objection(t)]},
        {"position", NULL, 3, {t->grid.origin_x, 0, t->grid.origin_y}},
    }};
    if (!terrain3d_objection(t))
        describe_terrain3d(&all, t);
    if (!hterrain_objection(t))
        add_setting(&all, (setting){"map_scale", NULL, 3, {t->grid.spacing, 1, t->grid.spacing}});
    if (has_more_splat_maps(t)) {
        add_setting(&all, (setting){"shader_type", .text = "MultiSplat16"});
        add_setting(&all, (setting){"then_run", .text = SCRIPT_NAME});
    }
    return all;
}

const engine godot_engine = {.name = "godot",
                             .axes = "X east, Y up, Z south, in meters",
                             .units_per_meter = 1,
                             .yaw_of_north = 0,
                             .yaw_sense = -1,
                             .roll_name = "tilt",
                             .roll_per_degree = RADIANS_PER_DEGREE,
                             .tile_suffix = "_%x_%y",
                             .height_extension = "exr",
                             .heights = {.as_red = true},
                             .abuts = abuts,
                             .weight_name = "splat",
                             .color_alpha = NEUTRAL_ALPHA,
                             .mesh_extension = "glb",
                             .script = script,
                             .script_name = SCRIPT_NAME,
                             .check = check,
                             .place = place,
                             .describe = describe};
