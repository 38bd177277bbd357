/* Lakes: found in the hollows of the ground, or dug or flooded where the graph says. */
#include "lakes.h"

#include "common/window.h"
#include <orograph/kit/drainage.h>

enum { CELLS_ACROSS_LEAST_LAKE = 4, PREVIEW_CELLS = 256 };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .doc = "The ground."),
    ORO_INPUT("at", ORO_POINTS, .flags = ORO_OPTIONAL,
              .doc = "Digs a lake at each point, scaled by its `size`, instead of finding pits. "
                     "That works block by block, while finding pits needs the whole map."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The ground, with the beds of the lakes."),
    ORO_OUTPUT("water", ORO_MESH, .doc = "A flat sheet over each lake; UVs repeat every 100 m."),
    ORO_OUTPUT("depth", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .unit = "m",
               .doc = "Depth of the water; 0 on dry land."),
    ORO_OUTPUT("wet", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK, .doc = "1 in a lake, and 0 elsewhere."),
    ORO_OUTPUT("surface", ORO_HEIGHTMAP,
               .doc = "The ground with the water on it: what a river that passes through runs on."),
    ORO_DOUBLE(lakes, min_area, "5000", .min = "0", .unit = "m²", .slider = "0 100000",
               .doc = "Smaller pits stay dry."),
    ORO_DOUBLE(lakes, min_depth, "1", .min = "0", .unit = "m", .slider = "0 20",
               .doc = "Shallower pits stay dry."),
    ORO_DOUBLE(lakes, sea_level, "0", .flags = ORO_SEA_LEVEL, .unit = "m", .slider = "-100 100",
               .doc = "Ground at or below this is sea, into which the land drains."),
    ORO_DOUBLE(lakes, radius, "200", .above = "0", .unit = "m", .slider = "20 1000",
               .doc = "Mean radius of a dug lake."),
    ORO_DOUBLE(lakes, depth, "12", .min = "0", .unit = "m", .slider = "1 50",
               .doc = "Depth of a dug lake at its center."),
    ORO_DOUBLE(lakes, roughness, "0.8", .min = "0", .max = "1", .slider = "0 1",
               .doc = "How far a dug lake's shore strays from a circle, in bays and headlands."),
    ORO_DOUBLE(lakes, level, NULL, .unit = "m", .slider = "0 1000",
               .doc = "Floods the valley at each point of `at` to this height, and digs nothing. "
                      "That needs the whole map."),
};

static bool digs(const lakes *l, const oro_node *node)
{
    return node->in[LAKES_AT]->type && !oro_given(l->level);
}

/* Fine enough for the least lake; or half as fine, if a preview then has it too. */
static void ask_for_lattice(const lakes *l, oro_node *node)
{
    const double pitch = sqrt(l->min_area) / CELLS_ACROSS_LEAST_LAKE;
    const double small = pitch_of_cells(&node->grid, PREVIEW_CELLS);
    const oro_grid lattice = deciding_lattice(node, oro_clamp(small, pitch, 2 * pitch), 0);
    /* A large lattice that is nearly as fine as the map would add much to the work. */
    const bool is_costly =
        lattice.width > PREVIEW_CELLS + 1 && lattice.spacing < 3 * node->grid.spacing;
    if (!is_costly && lattice.spacing > node->grid.spacing)
        node->in[LAKES_GROUND]->draft = lattice;
}

static void lakes_prepare(void *self, oro_node *node)
{
    lakes *l = self;
    if (oro_given(l->level) && !node->in[LAKES_AT]->type)
        oro_fail(node, "\"level\" needs points \"at\" which to flood");
    if (digs(l, node)) {
        oro_port *at = node->in[LAKES_AT];
        l->reach = at->reach =
            at->extent == ORO_EXTENT_AREA ? reach_of_basins(l, at->largest) : INFINITY;
        /* A lake is in the same place, and stands as high, on every level. */
        at->other_levels = node->in[LAKES_GROUND]->other_levels = 1;
        node->out[LAKES_WATER]->extent = ORO_EXTENT_AREA;
        return;
    }
    node->out[LAKES_WATER]->extent = node->in[LAKES_GROUND]->extent;
    node->in[LAKES_GROUND]->access = ORO_WHOLE;
    node->is_whole_map = 1;
    if (!oro_given(l->level) && !node->is_draft)
        ask_for_lattice(l, node);
    node->in[LAKES_AT]->reach = INFINITY;
    node->in[LAKES_AT]->other_levels = 1;
    node->memory = (uint64_t)(node->grid.width * node->grid.height) *
                   ((oro_given(l->level) ? sizeof(bool) : DRAINAGE_BYTES) + sizeof(float));
}

static void lakes_build(void *self, oro_node *node)
{
    oro_port *water = node->out[LAKES_WATER];
    lakes *l = self;
    const oro_points *at = node->in[LAKES_AT]->geometry;
    if (node->in[LAKES_AT]->type && !at->count)
        oro_warn(node, "\"at\" has no points, so there are no lakes");
    lake_runs wet = {0};
    (digs(l, node)         ? plan_basins
     : oro_given(l->level) ? flood_valleys
                           : fill_pits)(l, node, water->wanted ? &wet : NULL);
    if (water->wanted)
        water->geometry = lake_sheets(node, &wet);
}

static void write_outputs(const oro_block *block, oro_view beds, oro_view levels)
{
    const oro_rect rect = block->rect;
    const oro_view depth = wanted_output(block, LAKES_DEPTH), wet = wanted_output(block, LAKES_WET);
    const oro_view surface = wanted_output(block, LAKES_SURFACE);
    if (block->node->out[LAKES_HEIGHT]->wanted)
        oro_view_copy(block->out[LAKES_HEIGHT], beds, 1, rect);
    for (int32_t y = 0; y < rect.height; y++) {
        const float *bed = oro_view_row(&beds, 0, y), *level = oro_view_row(&levels, 0, y);
        if (depth.data)
            for (int32_t x = 0; x < rect.width; x++)
                oro_view_row(&depth, 0, y)[x] = oro_maxf(0, level[x] - bed[x]);
        if (wet.data)
            for (int32_t x = 0; x < rect.width; x++)
                oro_view_row(&wet, 0, y)[x] = level[x] > bed[x] ? 1 : 0;
        if (surface.data)
            for (int32_t x = 0; x < rect.width; x++)
                oro_view_row(&surface, 0, y)[x] = oro_maxf(bed[x], level[x]);
    }
}

static void lakes_block(const void *self, const oro_block *block)
{
    const lakes *l = self;
    oro_node *node = block->node;
    const oro_rect rect = block->rect;
    const oro_view bed = oro_scratch_view(node, 1, rect);
    if (digs(l, node)) {
        const oro_view level = oro_scratch_view(node, 1, rect);
        oro_view_copy(bed, block->in[LAKES_GROUND], 1, rect);
        oro_view_fill(level, rect, -INFINITY);
        dig_basins(l, block, bed, level);
        write_outputs(block, bed, level);
        return;
    }
    const int64_t width = node->grid.width, corner = rect.y * width + rect.x;
    oro_view_copy(bed, (oro_view){(float *)node->in[LAKES_GROUND]->samples + corner, width, 0}, 1,
                  rect);
    write_outputs(block, bed, (oro_view){l->surface + corner, width, 0});
}

const oro_node_type lakes_node = ORO_NODE(
    lakes, attrs, .name = "lakes", .flags = ORO_SEEDED | ORO_LOCAL, .prepare = lakes_prepare,
    .build = lakes_build, .block = lakes_block,
    .doc = "Fills each pit of the ground to the level at which it spills, or digs or floods lakes "
           "at points.",
    .example =
        "<perlin id=\"hills\" wavelength=\"2500\" amplitude=\"200\" octaves=\"6\"/>\n"
        "<lakes id=\"lakes\" in=\"hills\" min-area=\"20000\" sea-level=\"-150\"/>\n"
        "<preview in=\"lakes\" water=\"lakes.water\" sea-level=\"-150\" file=\"example.png\"/>");
