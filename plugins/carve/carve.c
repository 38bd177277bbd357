/* Cuts river beds, or grades roads, along paths. */
#include "carve.h"

#include "carve/rivers/rivers.h"
#include "carve/roads/roads.h"
#include "common/discharge.h"
#include <orograph/kit/field.h>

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
    ORO_INPUT("rain", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MEASURE,
              .doc = "Rainfall, as a multiple of the usual. Under about 0.4, a floodplain is a "
                     "braid of washes."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The carved ground."),
    ORO_OUTPUT("water", ORO_MESH,
               .doc = "A strip for each river. u goes from 0 on the left bank to 1 on the right, "
                      "and v grows downstream by 1 for each of the river's greatest width."),
    ORO_OUTPUT("wet", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "1 on the water or the roadway, and 0 elsewhere."),
    ORO_OUTPUT("paths", ORO_PATHS,
               .doc =
                   "The lines as carved. z is the road, with its `bridge`, `tunnel`, `layer` and "
                   "`banking`; or the bed, with the water at `level`."),
    ORO_OUTPUT("bridges", ORO_MESH, .doc = "A plain deck with parapets for each bridge."),
    ORO_OUTPUT("roadway", ORO_MESH,
               .doc = "The surface of the roads, with closed junctions. u goes from 0 on the left "
                      "to 1 on the right, and v grows by 1 for each of a road's width along it."),
    ORO_CHOICE(carve, mode, "cut", "cut grade",
               .doc =
                   "`cut` makes beds. `grade` makes roads, which follow the ground or keep their "
                   "own heights, and have one height wherever they meet."),
    ORO_DOUBLE(carve, width, NULL, .min = "0", .unit = "m", .slider = "1 200",
               .doc = "Full width of the water or the roadway. By default the path's own."),
    ORO_DOUBLE(carve, depth, NULL, .min = "0", .unit = "m", .slider = "0 50",
               .doc = "How far the bed lies below the path. It lies deeper where a bank would "
                      "otherwise be lower than the water. By default 5, but rivers that have a "
                      "`discharge` size their own beds."),
    ORO_DOUBLE(carve, bank, NULL, .min = "0", .unit = "m", .slider = "0 300",
               .doc = "Width of the slope on each side. Nothing changes beyond it. Without it, "
                      "banks are as wide as their `angle` needs."),
    ORO_DOUBLE(carve, angle, NULL, .min = "1", .max = "89", .unit = "degrees", .slider = "10 70",
               .doc = "Makes the banks straight slopes that end where they meet the ground. "
                      "Without `bank` it is 34 by default, at which loose earth rests."),
    ORO_DOUBLE(carve, fill, NULL, .min = "0", .max = "1", .slider = "0 1",
               .doc = "Depth of the water, as a share of `depth`. By default 0.75, or 0.4 in beds "
                      "that size themselves."),
    ORO_DOUBLE(carve, roughness, "0.5", .min = "0", .max = "1", .slider = "0 1",
               .doc = "How worn a river's banks are. At 0 they are ruled, as a canal's."),
    ORO_DOUBLE(carve, floodplain, NULL, .min = "0", .max = "50", .slider = "0 12",
               .doc = "How many of its widths from a river low ground has terraces and old "
                      "channels. By default 0, or 8 for beds that size themselves without a "
                      "`bank`."),
    ORO_DOUBLE(carve, sea_level, NULL, .flags = ORO_SEA_LEVEL, .unit = "m", .slider = "-100 100",
               .doc = "Rivers end in this sea, and their water is never lower. By default there "
                      "is none."),
    ORO_DOUBLE(carve, max_grade, NULL, .min = "0", .max = "100", .slider = "0.02 0.3",
               .doc = "The steepest that a road may be, as rise over run: 0.1 is 10%. Without it, "
                      "a road is as steep as its ground."),
    ORO_CHOICE(carve, ends, "ground", "free ground",
               .doc = "`ground` makes a road meet the ground where it ends alone. `free` ends may "
                      "be in a cut or on a fill."),
    ORO_DOUBLE(carve, banking, NULL, .min = "0", .max = "60", .unit = "degrees", .slider = "0 30",
               .doc = "How far each road leans into its tightest bend; gentler bends lean less. "
                      "By default the path's own `banking`, if it has one."),
    ORO_DOUBLE(carve, smooth, "30", .min = "0", .unit = "m", .slider = "0 200",
               .doc = "The length over which a road's crests and dips, or small steps in a river's "
                      "bed, are rounded. A road that has its own heights keeps them."),
    ORO_DOUBLE(carve, headroom, "2", .min = "0", .unit = "m", .slider = "0 10",
               .doc = "How high a bridge is above `water`, where the grade allows."),
};

#define ANGLE_OF_REPOSE 34
/* In samples. Longer pieces are quicker to carve. */
#define RIVER_SLACK 0.125
#define ROAD_SLACK 0.0625
#define USUAL_DEPTH 5
#define USUAL_FILL 0.75
#define NATURAL_FILL 0.4
#define NATURAL_FLOODPLAIN 8

/* Of endless rivers, in meters: the widest bank at an angle, and the least side of their lattice.
 */
#define WIDEST_ENDLESS_BANK 320
#define LEAST_SIDE 256

/* A map of more samples is seldom wanted whole. */
#define LARGE_MAP 0x1p28
/* In such a map: the steps at which long lines are planned, and the deepest cut or highest fill
 * whose bank has its full room. All in meters. */
#define COARSE_RIVER_STEP 16
#define COARSE_ROAD_STEP 8
#define DEEPEST_EARTHWORK 300

static void prepare_banks(carve *c)
{
    if (!oro_given(c->bank)) {
        c->bank = INFINITY;
        c->angle = has_angle(c) ? c->angle : ANGLE_OF_REPOSE;
    }
    c->slope = has_angle(c) ? slope_of(c->angle) : 0;
    c->slack = oro_min(c->spacing, c->bank) * (c->mode == MODE_CUT ? RIVER_SLACK : ROAD_SLACK);
    c->shoulder = c->mode == MODE_GRADE ? sqrt(2) * c->spacing : 0;
    c->widest_bank = c->bank;
    if (c->bank == INFINITY)
        c->widest_bank = c->is_by_area
                             ? ROOM_TO_MEET_GROUND * DEEPEST_EARTHWORK / c->slope + 4 * c->spacing
                             : 1e12;
}

/* On a coarse level an endless river's pieces are as coarse. */
static void prepare_endless(carve *c, const oro_node *node)
{
    c->widest_bank = c->bank < INFINITY ? c->bank : WIDEST_ENDLESS_BANK;
    c->slack = oro_min(node->grid.spacing, c->widest_bank) * RIVER_SLACK;
    for (c->side = LEAST_SIDE; c->side < 16 * node->grid.spacing;)
        c->side *= 2;
}

static int32_t coarse_level_of(const carve *c, const oro_grid *grid)
{
    const double step = c->mode == MODE_CUT ? COARSE_RIVER_STEP : COARSE_ROAD_STEP;
    int32_t level = 0;
    while (level < ORO_COARSEST_LEVEL && ldexp(grid->spacing, level + 1) <= step)
        level++;
    return level;
}

static void prepare_ports(const carve *c, oro_node *node)
{
    static const int32_t planned_on[] = {CARVE_GROUND, CARVE_LAKES, CARVE_CROSSED};
    static const int32_t shapes[] = {CARVE_WATER, CARVE_LINES, CARVE_BRIDGES, CARVE_ROADWAY};
    oro_port *paths = node->in[CARVE_PATHS];
    for (int32_t k = CARVE_GROUND; c->is_by_area && k <= CARVE_RAIN; k++)
        if (k != CARVE_PATHS)
            node->in[k]->access = ORO_ANYWHERE;
    for (size_t k = 0; k < ORO_COUNT(planned_on) && !c->side; k++)
        node->in[planned_on[k]]->other_levels =
            (node->level ? 1u : 0) | (c->coarse_level ? 1u << c->coarse_level : 0);
    node->out[CARVE_LINES]->largest = oro_given(c->width) ? c->width : paths->largest;
    /* Any other bed depends on all that lies upstream, and a road on its whole network. */
    paths->reach = c->side ? endless_reach(c, node->out[CARVE_LINES]->largest) : INFINITY;
    paths->other_levels = !c->side;
    for (size_t k = 0; k < ORO_COUNT(shapes); k++)
        node->out[shapes[k]]->extent = c->is_by_area ? ORO_EXTENT_AREA : ORO_EXTENT_FIXED;
}

static void carve_prepare(void *self, oro_node *node)
{
    carve *c = self;
    const oro_grid *grid = &node->finest;
    if (c->mode == MODE_CUT && node->in[CARVE_CROSSED]->type)
        oro_fail(node, "\"water\" is for roads to bridge; add mode=\"grade\", or use \"lakes\" "
                       "for rivers");
    if (c->mode == MODE_CUT && oro_given(c->banking))
        oro_fail(node, "\"banking\" is for roads; add mode=\"grade\"");
    if (c->mode == MODE_GRADE && (c->floodplain > 0 || node->in[CARVE_RAIN]->type))
        oro_fail(node, "\"%s\" is for rivers; leave it out, or mode=\"grade\"",
                 c->floodplain > 0 ? "floodplain" : "rain");
    const bool by_pieces = c->mode == MODE_CUT && is_endless(node, CARVE_PATHS);
    c->spacing = grid->spacing;
    c->is_by_area =
        by_pieces || grid->margin || (double)grid->width * (double)grid->height > LARGE_MAP;
    c->coarse_level = c->is_by_area ? coarse_level_of(c, grid) : 0;
    prepare_banks(c);
    c->spare = (1 + (is_worn(c, node) ? 3 * wear_rim(node) : 0)) * node->grid.spacing;
    if (by_pieces)
        prepare_endless(c, node);
    prepare_ports(c, node);
}

static void check_fit(const carve *c, oro_node *node, const oro_paths *paths)
{
    const oro_grid *grid = &node->finest;
    double widest = 0;
    for (int64_t i = 0; i < point_count(paths); i++)
        widest = oro_max(widest, width_at(c, paths, i));
    warn_if_wider_than_map(node, grid, widest);
    if (!paths->count || grid->margin)
        return;
    const buckets *index = c->whole ? &c->whole->piece_index : &c->groups.index;
    if (c->whole && !c->whole->stations.count && oro_given(c->sea_level) && c->mode == MODE_CUT)
        oro_warn(node, "all rivers lie under the \"sea-level\" of %g m, so nothing is carved",
                 c->sea_level);
    else if ((!c->whole || c->whole->pieces.count) &&
             !buckets_find(node, index, box_of_rect(grid, oro_grid_rect(grid))).count)
        oro_warn(node, "no path comes near the map, so nothing is carved");
}

static void make_geometry(const carve *c, oro_node *node)
{
    static const struct {
        int32_t port, mode;
        const oro_material *material;
        void (*add)(const earthworks *e, mesh_builder *mesh);
    } meshes[] = {{CARVE_WATER, MODE_CUT, &water_material, add_water},
                  {CARVE_BRIDGES, MODE_GRADE, &bridge_material, add_bridges},
                  {CARVE_ROADWAY, MODE_GRADE, &roadway_material, add_roadway}};
    const box area = box_grown(node->area, c->spacing);
    if (node->out[CARVE_LINES]->wanted)
        node->out[CARVE_LINES]->geometry = carved_lines(c, node, earthworks_near(c, node, area));
    for (size_t k = 0; k < ORO_COUNT(meshes); k++) {
        if (!node->out[meshes[k].port]->wanted)
            continue;
        mesh_builder mesh = {.node = node, .material = meshes[k].material};
        const earthworks_list near = earthworks_near(c, node, area);
        for (int64_t i = 0; c->mode == meshes[k].mode && i < near.count; i++)
            meshes[k].add(&near.items[i], &mesh);
        if (c->is_by_area)
            mesh_keep_within(&mesh, node->area);
        node->out[meshes[k].port]->geometry = mesh_finish(&mesh);
    }
}

/* Rivers that have a discharge size their own beds, unless they are given a depth. */
static void choose_defaults(carve *c, const oro_paths *paths)
{
    const bool is_natural = c->mode == MODE_CUT && !oro_given(c->depth) &&
                            number_field(paths->fields, paths->field_count, DISCHARGE_FIELD);
    if (!oro_given(c->depth) && !is_natural)
        c->depth = USUAL_DEPTH;
    if (!oro_given(c->fill))
        c->fill = is_natural ? NATURAL_FILL : USUAL_FILL;
    if (!oro_given(c->floodplain))
        c->floodplain = is_natural && c->bank == INFINITY ? NATURAL_FLOODPLAIN : 0;
}

static void carve_build(void *self, oro_node *node)
{
    carve *c = self;
    node->memory_advice = "give it fewer or shorter paths";
    const oro_paths *paths = node->in[CARVE_PATHS]->geometry;
    choose_defaults(c, paths);
    if (c->side)
        c->whole = plan_endless_rivers(c, node, paths);
    else if (c->is_by_area)
        c->groups = group_lines(c, node, paths);
    else
        c->whole = plan_all_lines(c, node, paths);
    if (!c->side)
        check_fit(c, node, input_paths(node, CARVE_PATHS, "nothing is carved"));
    make_geometry(c, node);
}

const oro_node_type carve_node = ORO_NODE(
    carve, attrs, .name = "carve", .prepare = carve_prepare, .build = carve_build,
    .block = carve_block, .describe = carve_describe, .flags = ORO_LOCAL | ORO_SEEDED,
    .doc = "Cuts a bed along each river and fills it with water, or grades a network of roads. "
           "However narrow "
           "a river is, the samples nearest to it never rise on its way.",
    .example = "<perlin id=\"hills\" wavelength=\"6000\" amplitude=\"400\" offset=\"400\" "
               "octaves=\"4\"/>\n"
               "<path id=\"line\" points=\"300 1500 3000 2000 3500 5500 6000 4500 7900 7000\" "
               "downhill=\"true\"/>\n"
               "<bezier-smooth id=\"course\" in=\"line\" ground=\"hills\"/>\n"
               "<carve id=\"bed\" in=\"hills\" paths=\"course\" width=\"160\" depth=\"30\" "
               "bank=\"400\"/>\n"
               "<preview in=\"bed\" water=\"bed.wet\" file=\"example.png\"/>");
