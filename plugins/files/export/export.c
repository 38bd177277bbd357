/* Writes a folder that a game engine imports, with the numbers to type into its dialog. */
#include <math.h>

#include "files/export/axes.h"
#include "files/export/poses.h"
#include "files/write/geometry.h"
#include "files/write/names.h"
#include <orograph/kit/records.h>

enum { IN, WEIGHTS, POINTS, PATHS, WATER, INPUTS };
enum { EDGES_SHARED, EDGES_ABUTTING };

typedef struct {
    int32_t engine, tile, edges, poses;
    const char *dir;
    oro_numbers range;

    terrain terrain;
    const char *folder;        /* empty, or with its slash */
    const char *names[INPUTS]; /* within the folder, with placeholders; NULL where unconnected */
    const char *settings_file;
    raster_files heights, weights;
    geometry_files geometry[INPUTS];
} exporter;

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
               .doc = "Whether tiles share their edges. Without it, they do for Unity, and abut "
                      "for Unreal 5 and Godot; World Composition in Unreal 4 needs them shared."),
    ORO_BOOL(exporter, poses, "true",
             .doc = "Adds to points.csv each prop's yaw, its scale and the ground's normal under "
                    "it, in the engine's terms."),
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

/* Unreal 5 takes "u3", "v2", "x7" or "y1009" anywhere in a file's name for a tile's index. */
static void warn_of_indices(oro_node *node, const oro_port *layers)
{
    for (int32_t c = 0; c < layers->channels; c++)
        for (const char *at = layers->names[c]; (at = strpbrk(at, "uvxyUVXY")); at++)
            if (at[1] >= '0' && at[1] <= '9')
                oro_warn(node,
                         "Unreal 5 will take the \"%.2s\" in layer \"%s\" for a tile's index; "
                         "rename the layer",
                         at, layers->names[c]);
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

static void plan_weights(exporter *x, oro_node *node, const engine *e)
{
    const terrain *t = &x->terrain;
    x->weights = (raster_files){.input = WEIGHTS,
                                .pattern = name_files(x, node, WEIGHTS, e->weight_name,
                                                      t->tile ? e->tile_suffix : "", "png"),
                                .tile = t->tile,
                                .abutting = t->abutting,
                                .bits = 8,
                                .tiles_from_south = e->heights.tiles_from_south};
    if (e->weights_are_texels) {
        node->in[WEIGHTS]->grid = texel_grid(t);
        x->weights.tile -= t->tile > 0;
    }
    if (e == &unreal_engine)
        warn_of_indices(node, node->in[WEIGHTS]);
    plan_rasters(node, &x->weights);
}

static void plan_shapes(exporter *x, oro_node *node, const engine *e, int32_t input)
{
    const oro_port *port = node->in[input];
    const char *suffix =
        oro_format(node, "%s%s", port->tile_columns > 1 || port->tile_rows > 1 ? "_%x_%y" : "",
                   port->levels > 1 ? "_lod%l" : "");
    const char *extension = input == WATER ? e->mesh_extension : "csv";
    x->geometry[input] = plan_geometry(
        node, input, name_files(x, node, input, attrs[input].name, suffix, extension));
}

static void export_prepare(void *self, oro_node *node)
{
    exporter *x = self;
    const engine *e = engines[x->engine];
    x->terrain =
        (terrain){.grid = node->grid,
                  .tile = x->tile == ORO_ABSENT ? 0 : x->tile,
                  .abutting = x->edges == ORO_ABSENT ? e->abuts : x->edges == EDGES_ABUTTING};
    e->check(node, &x->terrain);
    const char *dir = x->dir ? x->dir : e->name;
    x->folder = !*dir || dir[strlen(dir) - 1] == '/' ? dir : oro_format(node, "%s/", dir);
    plan_heights(x, node, e);
    if (node->in[WEIGHTS]->type)
        plan_weights(x, node, e);
    for (int32_t input = POINTS; input < INPUTS; input++)
        if (node->in[input]->type)
            plan_shapes(x, node, e, input);
    x->settings_file = oro_format(node, "%simport.json", x->folder);
    oro_declare_file(node, x->settings_file, ORO_WRITES);
}

static void put_numbers(page *out, const setting *s)
{
    for (int32_t i = 0; i < s->count; i++) {
        put_text(out, i > 0 ? ", " : "");
        put_number(out, s->values[i]);
    }
}

static void put_setting(page *out, const setting *s)
{
    put_format(out, ",\n  \"%s\": %s", s->key, s->count > 1 ? "[" : "");
    if (s->text)
        put_json(out, s->text);
    put_numbers(out, s);
    put_text(out, s->count > 1 ? "]" : "");
}

static void tell_setting(oro_node *node, const setting *s)
{
    page line = {.node = node};
    for (const char *at = s->key; *at; at++)
        put_bytes(&line, *at == '_' ? " " : at, 1);
    put_format(&line, ": %s", s->text ? s->text : "");
    put_numbers(&line, s);
    oro_note(node, "%.*s", (int)line.length, line.bytes);
}

static void put_contents(page *out, const exporter *x, const oro_node *node)
{
    const terrain *t = &x->terrain;
    put_setting(out,
                &(setting){"samples", NULL, 2, {(double)t->grid.width, (double)t->grid.height}});
    put_setting(out, &(setting){"spacing", NULL, 1, {t->grid.spacing}});
    if (x->heights.codec->flags & ORO_CODEC_NEEDS_RANGE)
        put_setting(out, &(setting){"range", NULL, 2, {t->low, t->high}});
    if (t->tile) {
        put_setting(
            out,
            &(setting){"tiles", NULL, 2, {(double)x->heights.columns, (double)x->heights.rows}});
        put_setting(out, &(setting){"tile", NULL, 1, {t->tile}});
        put_setting(out, &(setting){"edges", .text = t->abutting ? "abutting" : "shared"});
    }
    for (int32_t input = IN; input < INPUTS; input++)
        if (x->names[input])
            put_setting(out, &(setting){input == IN ? "heightmap" : attrs[input].name,
                                        .text = x->names[input]});
    if (!x->names[WEIGHTS])
        return;
    for (int32_t c = 0; c < node->in[WEIGHTS]->channels; c++) {
        put_text(out, c == 0 ? ",\n  \"layers\": [" : ", ");
        put_json(out, node->in[WEIGHTS]->names[c]);
    }
    put_char(out, ']');
}

static void write_settings(const exporter *x, oro_node *node, const engine *e)
{
    const settings all = e->describe(&x->terrain);
    page out = {.node = node};
    put_format(&out, "{\n  \"engine\": \"%s\",\n  \"axes\": \"%s\"", e->name, e->axes);
    put_contents(&out, x, node);
    oro_note(node, "import %s%s with these settings:", x->folder, x->names[IN]);
    for (int32_t i = 0; i < MOST_SETTINGS && all.items[i].key; i++) {
        put_setting(&out, &all.items[i]);
        tell_setting(node, &all.items[i]);
    }
    put_text(&out, "\n}\n");
    oro_stream *stream = oro_create(node, x->settings_file);
    page_flush(&out, stream);
    oro_close(node, stream);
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
    }
    x->terrain.low = x->heights.low;
    x->terrain.high = x->heights.high;
    write_rasters(node, &x->heights);
    if (x->names[WEIGHTS])
        write_rasters(node, &x->weights);
    for (int32_t input = POINTS; input < INPUTS; input++) {
        if (!x->names[input])
            continue;
        const void *geometry = in_engine_axes(node, e, &x->terrain, node->in[input]);
        if (input == POINTS && x->poses)
            geometry = with_poses(node, e, &x->terrain, node->in[input]->geometry, geometry);
        write_geometry(node, &x->geometry[input], geometry);
    }
    if (oro_should_write(node, x->settings_file))
        write_settings(x, node, e);
}

const oro_node_type export_node = ORO_NODE(
    exporter, attrs, .name = "export", .prepare = export_prepare, .build = export_build,
    .doc = "Writes a folder for Unreal, Unity or Godot, in the engine's sizes, axes and units. "
           "The numbers to type when importing go to import.json and the terminal.",
    .example = "<perlin id=\"hills\"/>\n"
               "<weights id=\"splat\" in=\"hills\"/>\n"
               "<export in=\"hills\" weights=\"splat\" engine=\"unity\"/>\n"
               "<preview in=\"hills\" weights=\"splat\" file=\"example.png\"/>");
