/* Joins two heightmaps sample by sample. */
#include "raster.h"

typedef struct {
    int32_t op;
    float smoothness;
} combine;

enum { IN_A, IN_B, IN_AMOUNT };
enum { ADD, SUBTRACT, MULTIPLY, MIN, MAX, SMOOTH_MIN, SMOOTH_MAX, MIX };

static const oro_attr attrs[] = {
    ORO_INPUT("a", ORO_HEIGHTMAP, .doc = "The first map, and what remains where mask is 0."),
    ORO_INPUT("b", ORO_HEIGHTMAP, .doc = "The second map."),
    ORO_INPUT("amount", ORO_HEIGHTMAP, .preset = "0.5", .kind = ORO_KIND_MASK,
              .doc = "For mix: a at 0 or less, b at 1 or more."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP,
               .doc = "The result; a mask, if masks are multiplied, mixed or chosen from."),
    ORO_CHOICE(combine, op, "add", "add subtract multiply min max smooth-min smooth-max mix",
               .doc = "What to do. The smooth ones round off the crease where a and b cross."),
    ORO_FLOAT(combine, smoothness, "100", .min = "0", .unit = "m",
              .doc = "For smooth-min and smooth-max: they blend where a and b differ by less."),
};

static bool is_ground(const oro_port *port)
{
    return !port->is_number && port->kind == ORO_KIND_HEIGHT;
}

static void combine_prepare(void *self, oro_node *node)
{
    const int32_t op = ((const combine *)self)->op;
    const oro_port *a = node->in[IN_A], *b = node->in[IN_B];
    if ((op == MULTIPLY || op == MIN || op == MAX || op == MIX) && is_mask(a) && is_mask(b))
        node->out[0]->kind = ORO_KIND_MASK;
    else if ((a->kind == ORO_KIND_MEASURE || b->kind == ORO_KIND_MEASURE) && !is_ground(a) &&
             !is_ground(b))
        node->out[0]->kind = ORO_KIND_MEASURE;
}

/* What rounds a crease off. A cubic leaves no jump in curvature, which shading would show. */
ORO_INLINE float fillet(float gap, float smoothness)
{
    const float nearness = oro_maxf(1 - fabsf(gap) / oro_maxf(smoothness, 1e-30F), 0);
    return nearness * nearness * nearness * (smoothness / 6);
}

#define FILL(value)                                                                                \
    for (int32_t i = 0, count = row->count; i < count; i++)                                        \
        out[i] = (value);                                                                          \
    return

static void combine_row(const void *self, const oro_row *row)
{
    const combine c = *(const combine *)self;
    const float *a = row->in[IN_A], *b = row->in[IN_B], *amount = row->in[IN_AMOUNT];
    float *restrict out = row->out[0];
    switch (c.op) {
    case ADD:
        FILL(a[i] + b[i]);
    case SUBTRACT:
        FILL(a[i] - b[i]);
    case MULTIPLY:
        FILL(a[i] * b[i]);
    case MIN:
        FILL(oro_minf(a[i], b[i]));
    case MAX:
        FILL(oro_maxf(a[i], b[i]));
    case SMOOTH_MIN:
        FILL(oro_minf(a[i], b[i]) - fillet(a[i] - b[i], c.smoothness));
    case SMOOTH_MAX:
        FILL(oro_maxf(a[i], b[i]) + fillet(a[i] - b[i], c.smoothness));
    default:
        FILL(oro_mixf(a[i], b[i], oro_clampf(amount[i], 0, 1)));
    }
}

const oro_node_type combine_node = ORO_NODE(
    combine, attrs, .name = "combine", .flags = ORO_LOCAL, .prepare = combine_prepare,
    .row = combine_row,
    .doc = "Adds, subtracts, multiplies or blends two heightmaps, or takes the lower or higher.",
    .example =
        "<perlin id=\"peaks\" wavelength=\"3000\" amplitude=\"800\"/>\n"
        "<perlin id=\"plain\" wavelength=\"1200\" amplitude=\"20\" seed=\"1\"/>\n"
        "<combine id=\"land\" a=\"peaks\" b=\"plain\" op=\"smooth-max\" smoothness=\"200\"/>\n"
        "<preview in=\"land\" file=\"example.png\"/>");
