/* Steep ground crumbles: slide.c settles it into scree, and chutes.c gives that its grain. */
#include "erosion/thermal/scree.h"

enum { HEIGHT, DEBRIS };

/* On the top level scree falls at least this many meters over a cell. A cliff of some kilometers
 * is then a step, which one level can settle. */
#define TOP_FALL 200
#define WIDEST_TOP_CELL 2000 /* meters, for scree that is nearly level */
#define FEWEST_TOP_CELLS 6   /* along a finite map */
#define CELLS_A_CHUTE 10     /* at most, on the level that steers them */

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .doc = "The ground."),
    ORO_INPUT("hardness", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,

              .doc = "From 0, where slopes give way at `angle`, to 1, where cliffs stand. Without "
                     "it all is 0."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The settled ground, of the same volume."),
    ORO_OUTPUT("debris", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .unit = "m",
               .doc = "The depth of the fallen rock."),
    ORO_FLOAT(thermal, angle, "35", .min = "0", .max = "89", .unit = "degrees", .slider = "20 60",
              .doc = "The angle of repose: steeper slopes slide until they have it."),
    ORO_DOUBLE(thermal, chutes, "120", .min = "0", .unit = "m", .slider = "0 500",
               .doc = "The distance between the largest chutes and cones, whose sides are somewhat "
                      "steeper than `angle`. At 0 the scree is smooth."),
};

static int32_t choose_top_level(const thermal *t, const oro_node *node)
{
    const double side = longer_side(node);
    const double slope = oro_max(fall_at(t->angle, 1), 1e-6);
    return level_with_cells(
        node, oro_min(oro_min(TOP_FALL / slope, WIDEST_TOP_CELL), side / (2 * FEWEST_TOP_CELLS)));
}

static void prepare(void *self, oro_node *node)
{
    thermal *t = self;
    require_lattice(node);
    node->in[THERMAL_GROUND]->halo = node->in[THERMAL_HARDNESS]->halo = slide_reach(0);
    t->top_level = choose_top_level(t, node);
    const int32_t above = node->level + 1, last = t->top_level > above ? t->top_level : above;
    if (t->chutes > 2 * node->grid.spacing && above <= ORO_COARSEST_LEVEL)
        t->chute_level =
            (int32_t)oro_clampi(level_with_cells(node, t->chutes / CELLS_A_CHUTE), above, last);
    const uint32_t levels = levels_between(above, t->chute_level ? last : t->top_level);
    node->in[THERMAL_HARDNESS]->other_levels = levels;
    node->in[THERMAL_GROUND]->other_levels = levels | levels >> 1;
}

static void block(const void *self, const oro_block *block)
{
    const thermal *t = self;
    const lattice own = lattice_of(block->node, ORO_OWN_GRID);
    const patch height = own_patch(block, block->out[HEIGHT]),
                ground = own_patch(block, block->in[THERMAL_GROUND]),
                hardness = own_patch(block, block->in[THERMAL_HARDNESS]);
    const oro_rect rect = height.rect,
                   area = on_map(&own, oro_rect_grown(rect, slide_reach(0), slide_reach(0)));
    patch scree[SCREE_PLANES];
    settle_scree(block->node, t, &own, patch_part(ground, area),
                 hardness.view.data ? patch_part(hardness, area) : hardness, rect, scree);
    oro_view_copy(height.view, scree[SCREE_HEIGHT].view, 1, rect);
    if (t->chute_level)
        add_chutes(t, block, scree[SCREE_GAIN], height);
    for (int32_t y = 0; y < rect.height; y++) {
        const float *before = oro_view_row(&block->in[THERMAL_GROUND], 0, y);
        float *restrict debris = oro_view_row(&block->out[DEBRIS], 0, y);
        for (int32_t x = 0; x < rect.width; x++)
            debris[x] = oro_maxf(patch_row(&height, y)[x] - before[x], 0);
    }
}

const oro_node_type thermal_node = ORO_NODE(
    thermal, attrs, .name = "thermal", .flags = ORO_SEEDED | ORO_LOCAL | ORO_COSTLY,
    .prepare = prepare, .block = block,
    .doc =
        "Lets steep slopes crumble into scree. Rock slides down until no slope exceeds the angle "
        "of repose, and the volume stays the same. It may leave chutes, with cones below them.",
    .example = "<perlin id=\"crags\" wavelength=\"4000\" amplitude=\"900\" mode=\"ridged\"/>\n"
               "<thermal id=\"scree\" in=\"crags\" chutes=\"200\"/>\n"
               "<preview in=\"scree\" sea=\"false\" file=\"example.png\"/>\n");
