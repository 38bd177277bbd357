/* Moves, turns, scales and mirrors a raster. */
#include "sampler.h"

typedef struct {
    oro_numbers move, scale;
    double angle, x, y;
    int32_t flip;
    float outside;
    double inverse[2][2]; /* from a place about the moved pivot to where it came from */
} transform;

enum { FLIP_X = 1, FLIP_Y = 2 };
enum { MOST_ENDLESS_SHRINKING = 32 };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_RASTER, .access = ORO_ANYWHERE, .doc = "The heightmap or layers."),
    ORO_OUTPUT("height", ORO_RASTER, .kind = ORO_KIND_SAME,
               .doc = "The same values, in new places."),
    ORO_NUMBERS(transform, move, "0 0", .min_count = 2, .max_count = 2, .unit = "m",
                .doc = "How far it goes to the east and south."),
    ORO_DOUBLE(transform, angle, "0", .min = "-360", .max = "360", .unit = "degrees",
               .doc = "Turns it clockwise."),
    ORO_NUMBERS(transform, scale, "1", .min_count = 1, .max_count = 2, .min = "0.001",
                .max = "1000",
                .doc = "Makes it wider, or by \"X Y\" each way. Heights do not change."),
    ORO_CHOICE(transform, flip, "none", "none x y both",
               .doc = "Mirrors it: x swaps east and west, y north and south."),
    ORO_DOUBLE(transform, x, NULL, .unit = "m",
               .doc = "The pivot. By default the middle of the input."),
    ORO_DOUBLE(transform, y, NULL, .unit = "m",
               .doc = "The pivot. By default the middle of the input."),
    ORO_FLOAT(
        transform, outside, NULL, .unit = "m",
        .doc = "For a heightmap: the value beyond the input's edge. By default the edge repeats."),
};

/* Has the host average the input, where each new sample stands for several of its own. */
static oro_grid grid_to_read(oro_node *node, oro_grid source, double spacing)
{
    const double factor = oro_floor(oro_min(spacing / source.spacing + 1e-6, 1 << 24));
    if (factor < 2)
        return source;
    if (source.margin > 0 && factor > MOST_ENDLESS_SHRINKING)
        oro_fail(node,
                 "each sample would average %.0f x %.0f of an endless input, and the limit is %d a "
                 "side; raise \"scale\"",
                 factor, factor, MOST_ENDLESS_SHRINKING);
    oro_grid coarse = source;
    coarse.spacing *= factor;
    coarse.margin = margin_at(&source, coarse.spacing);
    coarse.width = (int64_t)ceil((double)(source.width - 1) / factor) + 1;
    coarse.height = (int64_t)ceil((double)(source.height - 1) / factor) + 1;
    if (source.margin > 0) { /* all chunks of an endless world must average the same samples */
        coarse.origin_x = oro_floor(source.origin_x / coarse.spacing) * coarse.spacing;
        coarse.origin_y = oro_floor(source.origin_y / coarse.spacing) * coarse.spacing;
    }
    return coarse;
}

/* What is enlarged needs a finer level than the node's own. */
static oro_grid level_to_read(oro_grid finest, double spacing, int32_t level)
{
    while (level > 0 && oro_grid_on_level(finest, level).spacing > spacing * (1 + 1e-6))
        level--;
    return oro_grid_on_level(finest, level);
}

static void transform_prepare(void *self, oro_node *node)
{
    transform *t = self;
    node->memory_advice = "give a \"scale\" nearer to 1";
    oro_port *in = node->in[0];
    const oro_grid source = node->level > 0 ? in->finest : in->source;
    const double wider = t->scale.values[0], taller = t->scale.values[t->scale.count - 1];
    if (oro_given(t->outside) && in->type != ORO_HEIGHTMAP)
        oro_fail(node, "\"outside\" is for a heightmap, and \"in\" gives layers; leave it out");
    if (t->angle == 0 && wider == 1 && taller == 1 && !t->flip)
        t->x = t->y = 0; /* a plain move needs no pivot */
    else if (in->kind == ORO_KIND_NORMAL)
        oro_fail(node, "normals would no longer point the way that the ground faces; transform the "
                       "ground, and give that to <normals>");
    default_to_middle(node, &source, &t->x, &t->y);

    const double cosine = oro_cos_turns(t->angle / 360), sine = oro_sin_turns(t->angle / 360);
    const double across = t->flip & FLIP_X ? -wider : wider,
                 down = t->flip & FLIP_Y ? -taller : taller;
    t->inverse[0][0] = cosine / across;
    t->inverse[0][1] = sine / across;
    t->inverse[1][0] = -sine / down;
    t->inverse[1][1] = cosine / down;
    const double step = node->grid.spacing / oro_max(wider, taller);
    in->grid = node->level > 0 ? level_to_read(source, step, node->level)
                               : grid_to_read(node, source, step);
    const double move = oro_max(fabs(t->move.values[0]), fabs(t->move.values[1]));
    in->halo = (int32_t)oro_min(move / in->grid.spacing + SAMPLER_RIM, 1 << 20);
    if (in->kind == ORO_KIND_MASK && oro_given(t->outside))
        node->out[0]->kind = kind_between(t->outside, 0);
}

static void transform_locate(const void *self, const oro_block *block, oro_rect part,
                             double *columns, double *rows)
{
    const transform t = *(const transform *)self;
    const oro_grid *grid = &block->node->grid, *from = &block->node->in[0]->grid;
    const double per_meter = 1 / from->spacing;
    const double west = sampler_snap(from->origin_x * per_meter),
                 north = sampler_snap(from->origin_y * per_meter);
    double dx[SAMPLER_TILE];
    for (int32_t i = 0; i < part.width; i++)
        dx[i] = oro_grid_x(grid, block->rect.x + part.x + i) - t.move.values[0] - t.x;
    for (int64_t y = part.y; y < part.y + part.height;
         y++, columns += part.width, rows += part.width) {
        const double dy = oro_grid_y(grid, block->rect.y + y) - t.move.values[1] - t.y;
        for (int32_t i = 0; i < part.width; i++) {
            columns[i] =
                sampler_snap((t.x + (dx[i] * t.inverse[0][0] + dy * t.inverse[0][1])) * per_meter) -
                west;
            rows[i] =
                sampler_snap((t.y + (dx[i] * t.inverse[1][0] + dy * t.inverse[1][1])) * per_meter) -
                north;
        }
    }
}

static void transform_block(const void *self, const oro_block *block)
{
    sampler_block(self, block, transform_locate, ((const transform *)self)->outside);
}

const oro_node_type transform_node = ORO_NODE(
    transform, attrs, .name = "transform", .flags = ORO_LOCAL, .prepare = transform_prepare,
    .block = transform_block,
    .doc = "Mirrors, scales, turns and moves a raster, in that order. With like=\"world\" it "
           "places a small map in a "
           "large one.",
    .example = "<perlin id=\"hills\" wavelength=\"1500\" amplitude=\"300\"/>\n"
               "<transform id=\"folds\" in=\"hills\" scale=\"4 1.5\" angle=\"-35\"/>\n"
               "<preview in=\"folds\" file=\"example.png\"/>");
