/* Writes a folder that a game engine imports, with the numbers to type into its dialog. */
#include "files/export/axes.h"
#include "files/export/exporter.h"
#include "files/write/names.h"

enum { EDGES_SHARED, EDGES_ABUTTING };

static const engine *const engines[] = {&unreal_engine, &unity_engine, &godot_engine};

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .access = ORO_IN_BUILD,
              .doc = "The ground."),
    ORO_INPUT("weights", ORO_LAYERS, .flags = ORO_OPTIONAL, .access = ORO_IN_BUILD,
              .doc = "Layers to paint it with."),
    ORO_INPUT("points", ORO_POINTS, .flags = ORO_OPTIONAL,
              .doc = "Places for props, written to points.csv."),
    ORO_INPUT("paths", ORO_PATHS, .flags = ORO_OPTIONAL,
              .doc = "Rivers or roads, written to paths.csv."),
    ORO_INPUT("water", ORO_MESH, .flags = ORO_OPTIONAL, .doc = "The surface of rivers or lakes."),
    ORO_INPUT("bridges", ORO_MESH, .flags = ORO_OPTIONAL, .doc = "The decks that carve made."),
    ORO_INPUT("roadway", ORO_MESH, .flags = ORO_OPTIONAL, .doc = "The surface of roads."),
    ORO_INPUT("colors", ORO_LAYERS, .flags = ORO_OPTIONAL, .kind = ORO_KIND_COLOR,
              .access = ORO_IN_BUILD, .doc = "A color map, written to color.png."),
    ORO_CHOICE(exporter, engine, NULL, "unreal unity godot", .flags = ORO_REQUIRED,
               .doc = "Whose rules the files follow."),
    ORO_TEXT(exporter, dir, NULL, .doc = "The folder to write. Without it, the engine's name."),
    ORO_NUMBERS(exporter, range, NULL, .min_count = 2, .max_count = 2, .min = "-1e30",
                .max = "1e30", .unit = "m",
                .doc = "The lowest and highest that the terrain can be in Unreal or Unity. Without "
                       "it, the map's own least and greatest."),
    ORO_INT(exporter, tile, NULL, .min = "2", .max = "16777216", .unit = "samples",
            .slider = "33 4097", .doc = "Cuts the terrain into tiles of this size a side."),
    ORO_CHOICE(exporter, edges, NULL, "shared abutting",
               .doc = "Whether tiles share their edges. Without it, they do for Unity and for "
                      "Godot's tiles of 2^n + 1, and others abut; World Composition in Unreal 4 "
                      "needs them shared."),
};

/* The name of an input's files, as a pattern in the folder. */
static const char *name_files(exporter *x, oro_node *node, int32_t input, const char *stem,
                              const char *suffix, const char *extension)
{
    x->names[input] = oro_format(node, "%s%s.%s", stem, suffix, extension);
    return oro_format(node, "%s%s", as_pattern(node, x->folder), x->names[input]);
}

static void plan_heights(exporter *x, oro_node *node, const engine *e)
{
    const terrain *t = &x->terrain;
    x->heights = e->heights;
    x->heights.pattern =
        name_files(x, node, IN, "height", t->tile ? e->tile_suffix : "", e->height_extension);
    x->heights.tile = t->tile;
    x->heights.abutting = t->abutting;
    take_range(node, &x->heights, x->range);
    plan_rasters(node, &x->heights);
}

/* Each file has one texel fewer a side than samples, and its outer texels lie on its edges. */
static oro_grid texel_grid(const terrain *t)
{
    const int64_t cells = file_width(t) - 1;
    oro_grid grid = t->grid;
    grid.width -= (grid.width - 1) / cells;
    grid.height -= (grid.height - 1) / cells;
    grid.spacing *= (double)cells / (double)(cells - 1);
    return grid;
}

/* The middles of the cells, which is where a stretched texture has its pixels. */
static oro_grid cell_grid(oro_grid grid)
{
    grid.width--;
    grid.height--;
    grid.origin_x += grid.spacing / 2;
    grid.origin_y += grid.spacing / 2;
    return grid;
}

/* PNG files in the same tiles as the heights. */
static raster_files pictures(exporter *x, oro_node *node, const engine *e, int32_t input,
                             const char *stem)
{
    const terrain *t = &x->terrain;
    return (raster_files){
        .input = input,
        .pattern = name_files(x, node, input, stem, t->tile ? e->tile_suffix : "", "png"),
        .tile = t->tile,
        .abutting = t->abutting,
        .bits = 8,
        .tiles_from_south = e->heights.tiles_from_south};
}

static void plan_weights(exporter *x, oro_node *node, const engine *e)
{
    oro_port *port = node->in[WEIGHTS];
    x->weights = pictures(x, node, e, WEIGHTS, e->weight_name);
    if (e->weights_are_texels) {
        port->grid = texel_grid(&x->terrain);
        x->weights.tile -= x->terrain.tile > 0;
    }
    if (e->layer_file) {
        const char **names = oro_alloc(node, port->channels, sizeof *names);
        for (int32_t c = 0; c < port->channels; c++)
            names[c] = e->layer_file(node, port->names[c]);
        x->weights.layer_names = names;
    }
    plan_rasters(node, &x->weights);
}

static void plan_colors(exporter *x, oro_node *node, const engine *e)
{
    oro_port *port = node->in[COLORS];
    if (port->kind != ORO_KIND_COLOR || port->channels < 3 || port->channels > 4)
        oro_fail(node, "\"colors\" needs red, green and blue; make them with colorize");
    x->colors = pictures(x, node, e, COLORS, "color");
    x->colors.drops_alpha = true;
    x->colors.alpha = e->color_alpha;
    if (e->colors_are_cells) {
        port->grid = cell_grid(x->terrain.grid);
        x->colors.tile -= x->terrain.tile > 0;
        x->colors.abutting = true;
    }
    plan_rasters(node, &x->colors);
}

static void plan_shapes(exporter *x, oro_node *node, const engine *e, int32_t input)
{
    const oro_port *port = node->in[input];
    const char *suffix =
        oro_format(node, "%s%s", port->tile_columns > 1 || port->tile_rows > 1 ? "_%x_%y" : "",
                   port->levels > 1 ? "_lod%l" : "");
    const char *extension = port->type == ORO_MESH ? e->mesh_extension : "csv";
    x->geometry[input] = plan_geometry(
        node, input, name_files(x, node, input, attrs[input].name, suffix, extension));
}

static void check_relief(oro_node *node, const engine *e, const raster_files *heights)
{
    if (e->most_relief > 0 && heights->high - heights->low > e->most_relief)
        oro_fail(node,
                 "a terrain in %s is at most %g m from bottom to top, and this would go from %g to "
                 "%g m; give a narrower \"range\", or scale the heights",
                 e->name, e->most_relief, heights->low, heights->high);
}

static const char *declare_in_folder(const exporter *x, oro_node *node, const char *name)
{
    const char *path = oro_format(node, "%s%s", x->folder, name);
    oro_declare_file(node, path, ORO_WRITES);
    return path;
}

static void export_prepare(void *self, oro_node *node)
{
    exporter *x = self;
    const engine *e = engines[x->engine];
    const int32_t tile = x->tile == ORO_ABSENT ? 0 : x->tile;
    x->terrain =
        (terrain){.grid = node->grid,
                  .tile = tile,
                  .abutting = x->edges == ORO_ABSENT ? e->abuts(tile) : x->edges == EDGES_ABUTTING,
                  .layers = node->in[WEIGHTS]->type ? node->in[WEIGHTS]->channels : 0};
    e->check(node, &x->terrain);
    const char *dir = x->dir ? x->dir : e->name;
    x->folder = !*dir || dir[strlen(dir) - 1] == '/' ? dir : oro_format(node, "%s/", dir);
    plan_heights(x, node, e);
    check_relief(node, e, &x->heights);
    if (node->in[WEIGHTS]->type)
        plan_weights(x, node, e);
    if (node->in[COLORS]->type)
        plan_colors(x, node, e);
    for (int32_t input = IN; input < INPUTS; input++)
        if (node->in[input]->type & ORO_GEOMETRY)
            plan_shapes(x, node, e, input);
    x->settings_file = declare_in_folder(x, node, "import.json");
    if (e->script && e->script(&x->terrain))
        x->script_file = declare_in_folder(x, node, e->script_name);
}

static void export_build(void *self, oro_node *node)
{
    exporter *x = self;
    const engine *e = engines[x->engine];
    if (node->in[IN]->needs_range) {
        /* No engine takes a scale of zero, which a flat map would have. */
        const double low = node->in[IN]->low, high = node->in[IN]->high;
        x->heights.low = low;
        x->heights.high = high > low ? high : low + 1;
        x->heights.has_range = true;
        check_relief(node, e, &x->heights);
    }
    x->terrain.low = x->heights.low;
    x->terrain.high = x->heights.high;
    write_rasters(node, &x->heights);
    if (x->names[WEIGHTS])
        write_rasters(node, &x->weights);
    if (x->names[COLORS])
        write_rasters(node, &x->colors);
    for (int32_t input = IN; input < INPUTS; input++)
        if (node->in[input]->type & ORO_GEOMETRY)
            write_geometry(node, &x->geometry[input],
                           in_engine_axes(node, e, &x->terrain, node->in[input]));
    if (x->script_file)
        write_text_file(node, x->script_file, e->script(&x->terrain));
    if (oro_should_write(node, x->settings_file))
        write_settings(x, node, e, attrs);
}

static const oro_node_type export_node = ORO_NODE(
    exporter, attrs, .name = "export", .prepare = export_prepare, .build = export_build,
    .doc = "Writes a folder for Unreal, Unity or Godot, in the engine's sizes, axes and units. "
           "The numbers to type when importing go to import.json and the terminal.",
    .example = "<perlin id=\"hills\"/>\n"
               "<weights id=\"splat\" in=\"hills\"/>\n"
               "<export in=\"hills\" weights=\"splat\" engine=\"unity\"/>\n"
               "<preview in=\"hills\" weights=\"splat\" file=\"example.png\"/>");

ORO_PLUGIN(&export_node)
