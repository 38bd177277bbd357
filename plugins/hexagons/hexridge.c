/* Ridge-based hexagon terrain: touching tiles of one type form a single range or basin. */
#include "hexmap.h"

static const oro_attr type_attrs[] = {
    ORO_TEXT(tile_type, name, NULL, .flags = ORO_REQUIRED,
             .doc =
                 "Names its material, its layer and its tiles. A built-in name changes that type."),
    ORO_TEXT(tile_type, letter, NULL, .doc = "The character that stands for it in \"map\"."),
    ORO_CHOICE(tile_type, profile, NULL, "water plain hill mountain",
               .doc = "The built-in type whose shape it takes. Default for a new type: plain."),
    ORO_FLOAT(
        tile_type, level, NULL, .min = "-1e7", .max = "1e7", .unit = "m", .slider = "-100 200",
        .doc = "Its top or bottom; for a plain, how far it is raised. Default: its profile's."),
    ORO_DOUBLE(tile_type, share, NULL, .min = "0", .max = "1", .slider = "0 1",
               .doc = "The fraction of a generated map that it covers. Built-in types without one "
                      "divide the rest. Default for a new type: 0."),
    ORO_COLOR(tile_type, color, NULL, .doc = "Of its material and layer. Default: its profile's."),
};

#define NOISE_INPUT(name, ...) ORO_INPUT(name, ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, __VA_ARGS__)
#define LEVEL(field, ...)                                                                          \
    ORO_FLOAT(hexmap, field, NULL, .min = "-1e7", .max = "1e7", .unit = "m", .slider = "-100 200", \
              __VA_ARGS__)
#define WAVELENGTH(field, ...)                                                                     \
    ORO_DOUBLE(hexmap, field, NULL, .min = "1e-3", .unit = "m", .slider = "50 3000", __VA_ARGS__)

static const oro_attr attrs[] = {
    NOISE_INPUT("type-noise", .access = ORO_IN_BUILD,
                .doc =
                    "Replaces the noise that picks the types: low for water, high for mountains."),
    NOISE_INPUT("ridge-noise", .doc = "Replaces the noise that shapes mountains and water."),
    NOISE_INPUT("plain-noise", .doc = "Replaces the noise that shapes hills and plains."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The ground, on a grid fitted to the map."),
    ORO_OUTPUT("mesh", ORO_MESH, .doc = "The same ground, welded, with a material for each type."),
    ORO_OUTPUT("ridges", ORO_PATHS, .doc = "The crests of mountains and the troughs of water."),
    ORO_OUTPUT("types", ORO_LAYERS, .kind = ORO_KIND_WEIGHTS,
               .doc = "A layer of weights for each type, with its color."),
    ORO_OUTPUT("tiles", ORO_POINTS,
               .doc = "Each hexagon's center, with column, row, the cube coordinates q, r and s, "
                      "type and group."),
    ORO_OUTPUT("grid", ORO_PATHS, .doc = "The hexagons' sides, each once, lying on the ground."),
    ORO_OUTPUT("cells", ORO_CELLS,
               .doc = "The hexagons as a diagram for `river`, in the order of `tiles`. Their sides "
                      "count clockwise from the east one."),

    ORO_INT(hexmap, columns, NULL, .min = "1", .max = "1024", .slider = "1 64",
            .doc = "Hexagons in a row. Default: 24, or as in \"map\"."),
    ORO_INT(hexmap, rows, NULL, .min = "1", .max = "1024", .slider = "1 64",
            .doc = "Rows of hexagons. Default: 18, or as in \"map\"."),
    ORO_DOUBLE(hexmap, radius, "100", .min = "1e-3", .max = "1e6", .unit = "m", .slider = "10 500",
               .doc = "From a hexagon's center to a corner."),
    ORO_TEXT(hexmap, map, NULL,
             .doc =
                 "Lays the tiles by hand: a word for each row and a letter for each tile, such as "
                 "\"PPM PHM WWP\" for plain, hill, mountain and water."),
    ORO_CHILDREN(hexmap, type, tile_type, type_attrs,
                 .doc = "Adds a type of tile, or changes one."),
    ORO_INT(hexmap, divisions, "8", .min = "1", .max = "64", .slider = "1 16",
            .doc = "Mesh edges along a hexagon's side. n gives 6 n^2 triangles a hexagon."),

    LEVEL(water_bottom, .doc = "The deepest that water gets. Default: -0.35 of the radius."),
    LEVEL(plain_level, .doc = "Plains lie between 0 and this. Default: 0.08 of the radius."),
    LEVEL(hill_level, .doc = "The height of a hill's center. Default: 0.32 of the radius."),
    LEVEL(mountain_top, .doc = "The highest that a crest gets. Default: 1.1 of the radius."),
    ORO_FLOAT(hexmap, curvature, "1", .min = "0.1", .max = "10", .slider = "0.5 3",
              .doc =
                  "The exponent of a mountain's flank: above 1 it is hollow, below 1 it bulges."),
    ORO_NUMBERS(hexmap, variation, "0.1 0.3", .min_count = 2, .max_count = 2, .min = "0",
                .doc = "The least and the most that a ridge's joints are pushed sideways, as "
                       "fractions of the radius below 0.5."),
    ORO_FLOAT(hexmap, roughness, "1", .min = "0", .max = "1", .slider = "0 1",
              .doc = "The strength of the ridge noise and the plain noise. 0 leaves plains at 0."),
    ORO_FLOAT(hexmap, blend, "0.12", .min = "0", .max = "0.5", .slider = "0 0.5",
              .doc =
                  "How far a type's layer fades into the next tile, as a fraction of the radius."),

    WAVELENGTH(type_wavelength, .doc = "Of the noise that picks the types. Default: 9 radii."),
    WAVELENGTH(ridge_wavelength, .doc = "Of the noise on mountains and water. Default: 2.5 radii."),
    WAVELENGTH(plain_wavelength, .doc = "Of the noise on hills and plains. Default: 2.5 radii."),
    ORO_INT(hexmap, type_seed, "0", .doc = "Changes only the noise that picks the types."),
    ORO_INT(hexmap, ridge_seed, "0", .doc = "Changes only the ridges and the noise on them."),
    ORO_INT(hexmap, plain_seed, "0", .doc = "Changes only the noise on hills and plains."),
    ORO_NUMBERS(hexmap, noise_range, "-1 1", .min_count = 2, .max_count = 2, .min = "-1e12",
                .max = "1e12",
                .doc = "The values that count as lowest and highest in a noise input."),

    ORO_BOOL(hexmap, clip, "false", .doc = "Trims the outer rows and columns to a rectangle."),
    ORO_BOOL(hexmap, clip_west, NULL, .doc = "Trims the first column. Default: as \"clip\"."),
    ORO_BOOL(hexmap, clip_north, NULL, .doc = "Trims the first row. Default: as \"clip\"."),
    ORO_BOOL(hexmap, clip_east, NULL, .doc = "Trims the last column. Default: as \"clip\"."),
    ORO_BOOL(hexmap, clip_south, NULL, .doc = "Trims the last row. Default: as \"clip\"."),
};

static void check_ranges(const hexmap *m, oro_node *node)
{
    const double *variation = m->variation.values;
    if (variation[0] > variation[1])
        oro_fail(node, "\"variation\" gives the least first; write \"%g %g\"", variation[1],
                 variation[0]);
    if (variation[1] >= 0.5)
        oro_fail(node, "a \"variation\" of %g would push a ridge onto a border; keep it below 0.5",
                 variation[1]);
    if (m->noise_range.values[1] - m->noise_range.values[0] < 1e-30)
        oro_fail(node, "\"noise-range\" must rise, as in \"-1 1\"");
}

static double or_radii(const hexmap *m, double value, double radii)
{
    return oro_given(value) ? value : radii * m->radius;
}

static void scale_defaults(hexmap *m)
{
    m->water_bottom = (float)or_radii(m, m->water_bottom, -0.35);
    m->plain_level = (float)or_radii(m, m->plain_level, 0.08);
    m->hill_level = (float)or_radii(m, m->hill_level, 0.32);
    m->mountain_top = (float)or_radii(m, m->mountain_top, 1.1);
    m->type_wavelength = or_radii(m, m->type_wavelength, 9);
    m->ridge_wavelength = or_radii(m, m->ridge_wavelength, 2.5);
    m->plain_wavelength = or_radii(m, m->plain_wavelength, 2.5);
}

static int32_t clips(const hexmap *m, int32_t side)
{
    return side == ORO_ABSENT ? m->clip : side;
}

static void frame_map(hexmap *m)
{
    const int32_t odd_rows_stick_out = m->rows > 1 && !clips(m, m->clip_east);
    m->north_west = (knot){clips(m, m->clip_west), clips(m, m->clip_north)};
    m->south_east =
        (knot){2 * m->columns + odd_rows_stick_out, 3 * m->rows + !clips(m, m->clip_south)};
}

/* Whether `size`, `origin` or `like` has asked for some other stretch of ground than
 * the world's. */
static bool has_own_window(const oro_node *node)
{
    const oro_grid *own = &node->grid, *world = node->world;
    const double own_size = own->spacing * (double)(own->width - 1);
    const double world_size = world->spacing * (double)(world->width - 1);
    return own->origin_x != world->origin_x || own->origin_y != world->origin_y ||
           fabs(own_size - world_size) > 1e-9 * world_size;
}

static void fit_grid(const hexmap *m, oro_grid *grid)
{
    const oro_point first = in_meters(m, knot_point(m->north_west));
    const oro_point last = in_meters(m, knot_point(m->south_east));
    grid->origin_x = first.x;
    grid->origin_y = first.y;
    grid->spacing = (last.x - first.x) / (double)(grid->width - 1);
    grid->height = (int64_t)ceil((last.y - first.y) / grid->spacing) + 1;
    grid->margin = 0;
}

/* Past its edge an input would repeat, in stripes. Only the outermost tiles may reach beyond it. */
static void require_cover(const hexmap *m, oro_node *node, int32_t port)
{
    const oro_port *in = node->in[port];
    const oro_grid *has = &in->source;
    const oro_point first = in_meters(m, knot_point(m->north_west));
    const oro_point last = in_meters(m, knot_point(m->south_east));
    const double slack = 2 * m->radius + (double)has->margin * has->spacing;
    if (in->type && !in->is_number &&
        oro_max(oro_max(has->origin_x - first.x, last.x - oro_grid_x(has, has->width - 1)),
                oro_max(has->origin_y - first.y, last.y - oro_grid_y(has, has->height - 1))) >
            slack)
        oro_fail(
            node,
            "\"%s\" does not cover the map, which runs from 0 0 to %.0f %.0f m; give that node "
            "such a \"size\" and \"origin\"",
            attrs[port].name, last.x, last.y);
}

static void name_layers(const hexmap *m, oro_node *node)
{
    const char **names = oro_alloc(node, m->type_count, sizeof *names);
    oro_color *colors = oro_alloc(node, m->type_count, sizeof *colors);
    for (int32_t i = 0; i < m->type_count; i++) {
        names[i] = m->types[i].name;
        colors[i] = m->types[i].color;
    }
    node->out[OUT_TYPES]->channels = m->type_count;
    node->out[OUT_TYPES]->names = names;
    node->out[OUT_TYPES]->colors = colors;
}

static void hexridge_prepare(void *self, oro_node *node)
{
    hexmap *m = self;
    m->seed = node->seed;
    node->memory_advice = "give fewer \"columns\", \"rows\" or \"divisions\"";
    check_ranges(m, node);
    scale_defaults(m);
    define_types(m, node);
    measure_layout(m, node);
    frame_map(m);
    if (node->level == 0 && !has_own_window(node))
        fit_grid(m, &node->grid);
    name_layers(m, node);

    /* The fitted grid follows the map's size, and a tile's type must not. */
    oro_port *type_noise = node->in[IN_TYPE_NOISE];
    if (node->level == 0 && type_noise->type && !type_noise->is_number)
        type_noise->grid = type_noise->source;
    type_noise->other_levels = type_noise->type ? 1 : 0;
    for (int32_t port = 0; node->level == 0 && port < node->in_count; port++)
        require_cover(m, node, port);
    for (int32_t port = OUT_MESH; port <= OUT_CELLS; port++)
        node->out[port]->extent = ORO_EXTENT_FIXED;
}

static void hexridge_build(void *self, oro_node *node)
{
    hexmap *m = self;
    if (node->out[OUT_MESH]->wanted)
        check_mesh_size(m, node);
    m->tiles = oro_alloc(node, tile_count(m), sizeof *m->tiles);
    assign_types(m, node);
    group_tiles(m, node);
    grow_ridges(m, node);
    find_near_segments(m, node);

    oro_port *const *out = node->out;
    if (out[OUT_MESH]->wanted)
        out[OUT_MESH]->geometry = make_mesh(m, node);
    if (out[OUT_RIDGES]->wanted)
        out[OUT_RIDGES]->geometry = trace_ridges(m, node);
    if (out[OUT_TILES]->wanted)
        out[OUT_TILES]->geometry = list_tiles(m, node);
    if (out[OUT_GRID]->wanted)
        out[OUT_GRID]->geometry = trace_grid(m, node);
    if (out[OUT_CELLS]->wanted)
        out[OUT_CELLS]->geometry = make_cells(m, node);
}

const oro_node_type hexridge_node = ORO_NODE(
    hexmap, attrs, .name = "hexridge",
    .flags = ORO_SEEDED | ORO_GENERATOR | ORO_NO_MASK | ORO_LOCAL, .prepare = hexridge_prepare,
    .build = hexridge_build, .block = fill_rasters,
    .doc =
        "Makes a strategy map of water, plain, hill and mountain hexagons. Touching mountains form "
        "one range, and touching water one basin.",
    .example =
        "<hexridge id=\"map\" columns=\"16\" rows=\"12\" clip=\"true\"/>\n"
        "<preview in=\"map\" weights=\"map.types\" paths=\"map.grid\" file=\"example.png\"/>");
