/* A node that looks far around at little cost: it reads a coarse level, and keeps what it finds. */
#include <math.h>
#include <orograph/plugin.h>

enum { COARSE_LEVEL = 4, SQUARE = 8 /* samples of that level, a side */ };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .doc = "The ground."),
    ORO_OUTPUT("mean", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE,
               .doc = "Its mean height in each square of 128 samples."),
};

static void regional_prepare(void *self, oro_node *node)
{
    (void)self;
    node->in[0]->access = ORO_ANYWHERE;
    node->in[0]->other_levels = 1u << COARSE_LEVEL;
}

static oro_bytes mean_of_square(oro_node *node, const void *context, oro_tile_id id)
{
    (void)context;
    const oro_grid coarse = oro_grid_on_shared_level(node->in[0]->finest, COARSE_LEVEL);
    const oro_rect square = {id.x * SQUARE - (int64_t)floor(coarse.origin_x / coarse.spacing),
                             id.y * SQUARE - (int64_t)floor(coarse.origin_y / coarse.spacing),
                             SQUARE, SQUARE};
    const oro_view ground = oro_read_level(node, 0, COARSE_LEVEL, square);
    float *mean = oro_scratch(node, 1, sizeof *mean);
    *mean = 0;
    for (int32_t y = 0; y < SQUARE; y++)
        for (int32_t x = 0; x < SQUARE; x++)
            *mean += oro_view_row(&ground, 0, y)[x] / (SQUARE * SQUARE);
    return (oro_bytes){mean, sizeof *mean};
}

static int64_t square_of(const oro_node *node, double position)
{
    return (int64_t)floor(position / node->finest.spacing / (SQUARE << COARSE_LEVEL));
}

static void regional_row(const void *self, const oro_row *row)
{
    (void)self;
    oro_node *node = row->node;
    for (int32_t i = 0; i < row->count;) {
        const oro_tile_id id = {.x = square_of(node, oro_grid_x(&node->grid, row->x + i)),
                                .y = square_of(node, oro_grid_y(&node->grid, row->y))};
        const float mean = *(const float *)oro_tile(node, id, mean_of_square, NULL).data;
        while (i < row->count && square_of(node, oro_grid_x(&node->grid, row->x + i)) == id.x)
            row->out[0][i++] = mean;
    }
}

static const oro_node_type regional_node =
    ORO_NODE(char, attrs, .name = "acme.regional", .flags = ORO_LOCAL | ORO_NO_MASK,
             .prepare = regional_prepare, .row = regional_row,
             .doc = "The mean height of the ground, in large squares.",
             .example = "<perlin id='n'/>\n<acme.regional id='r' in='n'/>\n"
                        "<stats in='r' file='s.json'/>");

ORO_PLUGIN(&regional_node)
