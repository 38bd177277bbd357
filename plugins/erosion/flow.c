/* Drained area, filled depressions and drainage basins. */
#include <orograph/kit/drainage.h>
#include <orograph/kit/heap.h>

typedef struct {
    float sea_level;
} flow;

enum { AREA, FILLED, BASINS };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .access = ORO_WHOLE,
              .doc = "The ground."),
    ORO_OUTPUT("area", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .unit = "m²",
               .doc = "The area that drains through each sample, its own included."),
    ORO_OUTPUT("filled", ORO_HEIGHTMAP,
               .doc = "The ground, with each depression filled to its spill level."),
    ORO_OUTPUT("basins", ORO_HEIGHTMAP, .kind = ORO_KIND_LABEL,
               .doc = "A number for all that drains to one outlet: 1 for the largest basin, 2 for "
                      "the next, and 0 for the sea."),
    ORO_FLOAT(
        flow, sea_level, NULL, .flags = ORO_SEA_LEVEL, .unit = "m",
        .doc =
            "Water ends at this height, as well as at the map's edge. By default the world's sea, "
            "if it has one."),
};

static void prepare(void *self, oro_node *node)
{
    (void)self;
    node->memory =
        (uint64_t)(node->grid.width * node->grid.height) * (DRAINAGE_BYTES + sizeof(float));
}

static float *number_basins(oro_node *node, const drainage *d, const uint32_t *drained, float sea)
{
    const int64_t cells = d->width * d->height;
    const float *ground = node->in[0]->samples;
    float *labels = oro_alloc(node, cells, sizeof(float));
    heap outlets = {0};
    for (uint32_t cell = 0; cell < cells; cell++)
        if (drainage_is_outlet(d, cell) && !(ground[cell] <= sea && drained[cell] == 1))
            heap_push(node, &outlets, -(double)drained[cell], cell);
    for (int64_t rank = 1; outlets.count; rank++)
        labels[heap_pop(&outlets).item] = (float)rank;
    heap_release(node, &outlets);
    for (int64_t i = cells; i-- > 0;)
        labels[d->order[i]] = labels[drainage_receiver(d, d->order[i])];
    for (int64_t i = 0; i < cells; i++)
        labels[i] = ground[i] <= sea ? 0 : labels[i];
    return labels;
}

static float *measure_areas(oro_node *node, const uint32_t *drained)
{
    const int64_t cells = node->grid.width * node->grid.height;
    const double cell_area = node->grid.spacing * node->grid.spacing;
    float *areas = oro_alloc(node, cells, sizeof(float));
    for (int64_t i = 0; i < cells; i++)
        areas[i] = (float)(drained[i] * cell_area);
    return areas;
}

static void build(void *self, oro_node *node)
{
    const float sea = ((const flow *)self)->sea_level;
    const int64_t width = node->grid.width, height = node->grid.height;
    float *filled =
        node->out[FILLED]->wanted ? oro_alloc(node, width * height, sizeof(float)) : NULL;
    drainage d = drainage_find(node, node->in[0]->samples, width, height, sea, filled);
    const uint32_t *drained = drainage_accumulate(node, &d);
    node->out[FILLED]->samples = filled;
    if (node->out[BASINS]->wanted)
        node->out[BASINS]->samples = number_basins(node, &d, drained, sea);
    drainage_release(node, &d);
    if (node->out[AREA]->wanted)
        node->out[AREA]->samples = measure_areas(node, drained);
    oro_release(node, drained);
}

const oro_node_type flow_node = ORO_NODE(
    flow, attrs, .name = "flow", .flags = ORO_NO_MASK, .prepare = prepare, .build = build,
    .doc = "Finds where water goes. Each sample drains to the steepest of its eight neighbors, "
           "across flats and through depressions, until it reaches the map's edge or the sea.",
    .example =
        "<perlin id=\"hills\" wavelength=\"4000\" amplitude=\"700\"/>\n"
        "<erode id=\"ground\" in=\"hills\"/>\n"
        "<flow id=\"drainage\" in=\"ground\"/>\n"
        "<remap id=\"streams\" in=\"drainage.area\" from=\"2e4 3e5\" to=\"0 1\"/>\n"
        "<preview in=\"drainage.filled\" water=\"streams\" sea=\"false\" file=\"example.png\"/>");
