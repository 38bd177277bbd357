/* A plugin as it was written for ABI 1. Neither it nor the headers beside it may ever change. */
#include <orograph/plugin.h>

typedef struct {
    double by;
} stair;

typedef struct {
    oro_children step;
    float total;
} lift;

static const oro_attr step_attrs[] = {ORO_DOUBLE(stair, by, "1", .unit = "m", .doc = "How far.")};

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .doc = "The ground."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The lifted ground."),
    ORO_OUTPUT("peak", ORO_POINTS, .doc = "The input's greatest height, at world zero."),
    ORO_CHILDREN(lift, step, stair, step_attrs, .doc = "A part of the lift."),
};

static void lift_prepare(void *self, oro_node *node)
{
    (void)self;
    node->in[0]->needs_range = 1;
}

static void lift_build(void *self, oro_node *node)
{
    lift *all = self;
    for (int64_t i = 0; i < all->step.count; i++)
        all->total += (float)((const stair *)all->step.items)[i].by;
    oro_point *peak = oro_alloc(node, 1, sizeof *peak);
    oro_points *points = oro_alloc(node, 1, sizeof *points);
    peak->z = node->in[0]->high;
    *points = (oro_points){.size = sizeof *points, .count = 1, .points = peak};
    node->out[1]->geometry = points;
}

static void lift_block(const void *self, const oro_block *block)
{
    for (int32_t y = 0; y < block->rect.height; y++)
        for (int32_t x = 0; x < block->rect.width; x++)
            oro_view_row(block->out, 0, y)[x] =
                oro_view_row(block->in, 0, y)[x] + ((const lift *)self)->total;
}

static const oro_node_type lift_node =
    ORO_NODE(lift, attrs, .name = "frozen.lift", .prepare = lift_prepare, .build = lift_build,
             .block = lift_block, .doc = "Lifts the ground.",
             .example = "<perlin id='n'/><frozen.lift in='n'><step/></frozen.lift>");

ORO_PLUGIN(&lift_node)
