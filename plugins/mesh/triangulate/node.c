/* Turns a heightmap into a mesh. */
#include "mesh/triangulate/triangulate.h"

#include <orograph/kit/reach.h>

#include <inttypes.h>

enum { MOST_LEVELS = 16, MOST_PARTS = 1000000 };

typedef struct {
    int32_t diagonal, tile, levels;
    double max_error, coarsening;
} triangulate;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .access = ORO_IN_BUILD, .halo = 1,
              .doc = "The ground."),
    ORO_INPUT("colors", ORO_LAYERS, .flags = ORO_OPTIONAL, .access = ORO_IN_BUILD,
              .doc = "Vertex colors: red, green, blue and perhaps alpha; or weights, which mix the "
                     "colors of their layers."),
    ORO_INPUT("weights", ORO_LAYERS, .flags = ORO_OPTIONAL, .access = ORO_IN_BUILD,
              .doc = "Layers that each vertex carries as named attributes."),
    ORO_INPUT("texture", ORO_LAYERS, .flags = ORO_OPTIONAL, .access = ORO_IN_BUILD,
              .doc = "Colors or weights, which a GLB holds as a picture with a pixel for each of "
                     "their samples."),
    ORO_INPUT("normal_map", ORO_LAYERS, .flags = ORO_OPTIONAL, .access = ORO_IN_BUILD,
              .doc = "The output of `normals`, which a GLB holds likewise. It gives a coarse mesh "
                     "the shading of the full ground."),
    ORO_INPUT("occlusion", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .access = ORO_IN_BUILD,
              .doc = "The output of `occlusion`, which a GLB holds likewise."),
    ORO_INPUT("roughness", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .access = ORO_IN_BUILD,
              .doc = "From 0, a mirror, to 1, matte, as `colorize` gives it. A GLB holds it in one "
                     "picture with the occlusion."),
    ORO_OUTPUT("mesh", ORO_MESH,
               .doc = "Triangles with normals, and UVs that span the map or the window."),
    ORO_CHOICE(triangulate, diagonal, "highest-sum",
               "highest-sum highest-vertex fixed flipped alternate",
               .doc = "How each cell of a full mesh is split: along the ends with the larger sum "
                      "of heights, which keeps ridges whole; through the highest corner; from "
                      "north-west to south-east; the other way; or both ways, as a checkerboard."),
    ORO_DOUBLE(triangulate, max_error, NULL, .min = "0", .unit = "m", .slider = "0.05 20",
               .doc = "Makes an adaptive mesh, which is no further than this above or below any "
                      "sample. Without it every sample is a vertex."),
    ORO_INT(triangulate, tile, NULL, .min = "2", .max = "16777216", .unit = "samples",
            .slider = "33 1025",
            .doc = "Cuts the mesh into square tiles of this side, which share their edges."),
    ORO_INT(triangulate, levels, "1", .min = "1", .max = "16",
            .doc = "Levels of detail of an adaptive mesh. Any two meet without cracks."),
    ORO_DOUBLE(triangulate, coarsening, "2", .above = "1", .max = "100", .slider = "1.5 4",
               .doc = "How many times larger the error of each further level is."),
};

static void check_colors(oro_node *node, int32_t input)
{
    const oro_port *colors = node->in[input];
    if (!colors->type || (colors->kind == ORO_KIND_WEIGHTS && colors->colors))
        return;
    if (colors->channels != 3 && colors->channels != 4)
        oro_fail(node,
                 "\"%s\" needs 3 or 4 channels, but has %" PRId32
                 "; make them with colorize, or connect these layers to \"weights\"",
                 attrs[input].name, colors->channels);
}

static uint64_t memory_needed(const triangulate *t, const oro_node *node)
{
    const oro_port *weights = node->in[IN_WEIGHTS];
    uint64_t per_sample = sizeof(float) + 2;
    if (!oro_given(t->max_error)) {
        per_sample += 8 * sizeof(float) + 6 * sizeof(uint32_t);
        per_sample += node->in[IN_COLORS]->type ? sizeof(oro_color) : 0;
        per_sample += weights->type ? (uint64_t)weights->channels * sizeof(float) : 0;
    }
    return per_sample * (uint64_t)(node->grid.width * node->grid.height);
}

static terrain cut_into_tiles(const triangulate *t, oro_node *node, oro_rect window)
{
    const int32_t cells = t->tile == ORO_ABSENT ? 1 << 24 : t->tile - 1;
    const int64_t columns = (window.width - 2) / cells + 1, rows = (window.height - 2) / cells + 1;
    if (columns * rows * t->levels > MOST_PARTS)
        oro_fail(node, "%" PRId64 " tiles and levels are over the limit of %d; raise \"tile\"",
                 columns * rows * t->levels, MOST_PARTS);
    const oro_grid *grid = &node->grid;
    return (terrain){.window = window,
                     .grid = {window.width, window.height, grid->spacing,
                              oro_grid_x(grid, window.x), oro_grid_y(grid, window.y), 0},
                     .tile_cells = cells,
                     .columns = (int32_t)columns,
                     .rows = (int32_t)rows,
                     .levels = t->levels};
}

static void prepare(void *self, oro_node *node)
{
    const triangulate *t = self;
    check_colors(node, IN_COLORS);
    check_colors(node, IN_TEXTURE);
    if (t->levels > 1 && !oro_given(t->max_error))
        oro_fail(node, "\"levels\" needs \"max-error\", the error of the finest level in meters");
    if (node->level > 0 && node->level <= LAST_EXACT_LEVEL)
        node->in[IN_HEIGHTS]->other_levels = FINEST_LEVEL;

    const terrain whole = cut_into_tiles(t, node, oro_grid_rect(&node->grid));
    node->out[0]->extent = ORO_EXTENT_AREA;
    node->out[0]->tile_columns = t->tile == ORO_ABSENT ? 0 : whole.columns;
    node->out[0]->tile_rows = t->tile == ORO_ABSENT ? 0 : whole.rows;
    node->out[0]->levels = t->levels > 1 ? t->levels : 0;
    node->memory = memory_needed(t, node) + plan_textures(node);
}

static network choose_triangles(const triangulate *t, oro_node *node, const terrain *map)
{
    if (!oro_given(t->max_error))
        return regular_network(node, map, t->diagonal);
    double max_errors[MOST_LEVELS] = {t->max_error};
    for (int32_t level = 1; level < t->levels; level++)
        max_errors[level] = max_errors[level - 1] * t->coarsening;
    return adaptive_network(node, map, max_errors);
}

static void build(void *self, oro_node *node)
{
    const triangulate *t = self;
    const oro_rect window = area_samples(node);
    if (window.width < 2 || window.height < 2) {
        oro_mesh *empty = oro_alloc(node, 1, sizeof *empty);
        empty->size = sizeof *empty;
        node->out[0]->geometry = empty;
        return;
    }
    if ((int64_t)window.width * window.height > UINT32_MAX)
        oro_fail(node,
                 "%" PRId32 " by %" PRId32 " samples are over the limit of 2^32 - 1 for a mesh; "
                 "crop or resample the map first, or ask for a window",
                 window.width, window.height);
    terrain map = cut_into_tiles(t, node, window);
    map.heights = oro_view_at(oro_read(node, IN_HEIGHTS, oro_rect_grown(window, 1, 1)), 1, 1);
    find_rims(node, &map, t->max_error);

    const network net = choose_triangles(t, node, &map);
    oro_mesh *mesh = dress_network(node, &map, &net);
    if (node->level > 0 && has_rims(&map))
        hem_mesh(node, &map, &net, t->max_error, mesh);
    add_textures(node, window, &net, mesh);
    node->out[0]->geometry = mesh;
    oro_release(node, net.samples);
    oro_release(node, net.row_starts);
}

const oro_node_type triangulate_node = ORO_NODE(
    triangulate, attrs, .name = "triangulate", .flags = ORO_LOCAL, .prepare = prepare,
    .build = build,
    .doc = "Turns a heightmap into a mesh. The mesh is full or adaptive, and may come in tiles and "
           "levels of detail.",
    .example = "<perlin id=\"hills\"/>\n"
               "<triangulate id=\"mesh\" in=\"hills\" max-error=\"4\"/>\n"
               "<write in=\"mesh\" file=\"example.glb\"/>\n"
               "<preview in=\"hills\" file=\"example.png\"/>");
