/* Cuts river beds, or grades roads, along paths. */
#include "carve.h"

#include "rivers/course.h"

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .doc = "The ground."),
    ORO_INPUT("paths", ORO_PATHS,
              .doc = "The lines to carve, which may come from a far coarser map. A path that is no "
                     "river becomes a dry ditch."),
    ORO_INPUT("lakes", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .access = ORO_IN_BUILD,
              .doc = "`depth` of `lakes`. Rivers then pass through those lakes at their level, "
                     "instead of draining them."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The carved ground."),
    ORO_OUTPUT("water", ORO_MESH,
               .doc = "A strip for each river. u goes from 0 on the left bank to 1 on the right, "
                      "and v grows downstream by 1 for each of the river's greatest width."),
    ORO_OUTPUT("wet", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "1 on the water or the roadway, and 0 elsewhere."),
    ORO_CHOICE(carve, mode, "cut", "cut grade",
               .doc = "`cut` makes a bed and never raises the ground. `grade` makes a road, which "
                      "follows the ground and cuts and fills where that is too steep."),
    ORO_DOUBLE(carve, width, NULL, .min = "0", .unit = "m",
               .doc = "Full width of the water or the roadway. By default the path's own."),
    ORO_DOUBLE(carve, depth, "5", .min = "0", .unit = "m",
               .doc = "How far the bed lies below the path. It lies deeper where a bank would "
                      "otherwise be lower than the water."),
    ORO_DOUBLE(carve, bank, "30", .min = "0", .unit = "m",
               .doc = "Width of the slope on each side. Nothing changes beyond it."),
    ORO_DOUBLE(carve, fill, "0.75", .min = "0", .max = "1",
               .doc = "Depth of the water, as a share of `depth`."),
    ORO_DOUBLE(carve, max_grade, "0.1", .min = "0", .max = "100",
               .doc = "The steepest that a road may be, as rise over run: 0.1 is 10%."),
};

static void check_fit(const carve *c, oro_node *node)
{
    double widest = 0;
    for (int64_t i = 0; i < point_count(c->stations); i++)
        widest = oro_max(widest, c->stations->widths[i]);
    warn_if_wider_than_map(node, &node->grid, widest);
    const box map = box_of_rect(&node->grid, oro_grid_rect(&node->grid));
    if (c->pieces.count && !node->grid.margin && !buckets_find(node, &c->piece_index, map).count)
        oro_warn(node, "no path comes near the map, so nothing is carved");
}

static void carve_build(void *self, oro_node *node)
{
    carve *c = self;
    node->memory_advice = "give it fewer or shorter paths";
    lay_bed(c, node, input_paths(node, CARVE_PATHS, "nothing is carved"));
    check_fit(c, node);
    if (node->out[CARVE_HEIGHT]->wanted)
        lay_chain(c, node);
    if (node->out[CARVE_WATER]->wanted)
        node->out[CARVE_WATER]->geometry = water_strips(c, node);
}

const oro_node_type carve_node = ORO_NODE(
    carve, attrs, .name = "carve", .build = carve_build, .block = carve_block,
    .doc = "Cuts a bed along each river and fills it with water, or grades a road. However narrow "
           "a river is, the samples nearest to it never rise on its way.",
    .example = "<perlin id=\"hills\" wavelength=\"6000\" amplitude=\"400\" offset=\"400\" "
               "octaves=\"4\"/>\n"
               "<path id=\"line\" points=\"300 1500 3000 2000 3500 5500 6000 4500 7900 7000\" "
               "downhill=\"true\"/>\n"
               "<bezier-smooth id=\"course\" in=\"line\" ground=\"hills\"/>\n"
               "<carve id=\"bed\" in=\"hills\" paths=\"course\" width=\"160\" depth=\"30\" "
               "bank=\"400\"/>\n"
               "<preview in=\"bed\" water=\"bed.wet\" file=\"example.png\"/>");
