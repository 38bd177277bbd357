/* Cuts river beds, or grades roads, along paths. */
#include "carve.h"

#include "common/course.h"

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .doc = "The ground."),
    ORO_INPUT("paths", ORO_PATHS,
              .doc = "The lines to carve, which may come from a far coarser map. A path that is no "
                     "river becomes a dry ditch."),
    ORO_INPUT("lakes", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MEASURE,
              .access = ORO_IN_BUILD,
              .doc = "`depth` of `lakes`. Rivers then pass through those lakes at their level, "
                     "instead of draining them."),
    ORO_INPUT("water", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .doc = "A mask of water, such as `wet` of another `carve`. Roads then cross it on "
                     "bridges, and neither dam it nor dive under it."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The carved ground."),
    ORO_OUTPUT("water", ORO_MESH,
               .doc = "A strip for each river. u goes from 0 on the left bank to 1 on the right, "
                      "and v grows downstream by 1 for each of the river's greatest width."),
    ORO_OUTPUT("wet", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "1 on the water or the roadway, and 0 elsewhere."),
    ORO_OUTPUT("paths", ORO_PATHS,
               .doc = "The lines as carved. z is the road, with `bridge` 1 where it leaves the "
                      "ground; or the bed, with the water at `level`."),
    ORO_OUTPUT("bridges", ORO_MESH, .doc = "A plain deck with parapets for each bridge."),
    ORO_CHOICE(carve, mode, "cut", "cut grade",
               .doc = "`cut` makes a bed and never raises the ground. `grade` makes a road, which "
                      "follows the ground and cuts and fills where that is too steep."),
    ORO_DOUBLE(carve, width, NULL, .min = "0", .unit = "m", .slider = "1 200",
               .doc = "Full width of the water or the roadway. By default the path's own."),
    ORO_DOUBLE(carve, depth, "5", .min = "0", .unit = "m", .slider = "0 50",
               .doc = "How far the bed lies below the path. It lies deeper where a bank would "
                      "otherwise be lower than the water."),
    ORO_DOUBLE(carve, bank, NULL, .min = "0", .unit = "m", .slider = "0 300",
               .doc = "Width of the slope on each side. Nothing changes beyond it. Without it, "
                      "banks are as wide as their `angle` needs."),
    ORO_DOUBLE(carve, angle, NULL, .min = "1", .max = "89", .unit = "degrees", .slider = "10 70",
               .doc = "Makes the banks straight slopes that end where they meet the ground. "
                      "Without `bank` it is 34 by default, at which loose earth rests."),
    ORO_DOUBLE(carve, fill, "0.75", .min = "0", .max = "1", .slider = "0 1",
               .doc = "Depth of the water, as a share of `depth`."),
    ORO_CHOICE(carve, channel, "rivers", "all rivers",
               .doc = "Which paths get a trough for water. The others get a flat floor."),
    ORO_DOUBLE(carve, sea_level, NULL, .flags = ORO_SEA_LEVEL, .unit = "m", .slider = "-100 100",
               .doc = "Rivers end in this sea, and their water is never lower. By default there "
                      "is none."),
    ORO_DOUBLE(carve, max_grade, NULL, .min = "0", .max = "100", .slider = "0.02 0.3",
               .doc = "The steepest that a road may be, as rise over run: 0.1 is 10%. Without it, "
                      "a road from `route` keeps its own grade, and any other gets 0.1."),
    ORO_CHOICE(carve, ends, "ground", "free ground",
               .doc = "`ground` makes a road meet the ground at both ends, or an earlier road that "
                      "it ends on. `free` ends may be in a cut or on a fill."),
    ORO_DOUBLE(carve, smooth, "30", .min = "0", .unit = "m", .slider = "0 200",
               .doc = "The length over which a road's crests and dips, or small steps in a river's "
                      "bed, are rounded. A road from `route` is smooth already."),
    ORO_DOUBLE(carve, headroom, "2", .min = "0", .unit = "m", .slider = "0 10",
               .doc = "How high a bridge is above `water`, where the grade allows."),
};

#define ANGLE_OF_REPOSE 34

static void carve_prepare(void *self, oro_node *node)
{
    carve *c = self;
    if (c->mode == MODE_CUT && node->in[CARVE_CROSSED]->type)
        oro_fail(node, "\"water\" is for roads to bridge; add mode=\"grade\", or use \"lakes\" "
                       "for rivers");
    if (!oro_given(c->bank)) {
        c->bank = INFINITY;
        c->angle = has_angle(c) ? c->angle : ANGLE_OF_REPOSE;
    }
    if (has_angle(c))
        c->slope = oro_sin_turns(c->angle / 360) / oro_cos_turns(c->angle / 360);
    c->slack = oro_min(node->grid.spacing, c->bank) / 16;
}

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
    (c->mode == MODE_CUT ? lay_beds
                         : lay_roads)(c, node, input_paths(node, CARVE_PATHS, "nothing is carved"));
    check_fit(c, node);
    if (node->out[CARVE_HEIGHT]->wanted)
        lay_chain(c, node);
    if (node->out[CARVE_WATER]->wanted)
        node->out[CARVE_WATER]->geometry = water_strips(c, node);
}

const oro_node_type carve_node = ORO_NODE(
    carve, attrs, .name = "carve", .prepare = carve_prepare, .build = carve_build,
    .block = carve_block,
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
