/* A formula for every sample. */
#include "filters/raster.h"
#include "program.h"

typedef struct {
    const char *formula;
    int32_t as;
    program compiled;
} expr;

static const oro_attr attrs[] = {
    ORO_INPUT("a", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL,
              .doc = "The formula's a, and what remains where mask is 0."),
    ORO_INPUT("b", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .doc = "The formula's b."),
    ORO_INPUT("c", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .doc = "The formula's c."),
    ORO_INPUT("d", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .doc = "The formula's d."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The formula's value."),
    ORO_TEXT(expr, formula, "a",
             .doc = "In terms of a, b, c, d and the position x, y in meters. It has + - * / % ^, "
                    "comparisons, and, or, not, "
                    "if, min, max, clamp, mix, smoothstep, abs, floor, ceil, round, sqrt, hypot, "
                    "pow, exp, log, pi, and sin, "
                    "cos, tan, asin, acos, atan, atan2 in degrees."),
    ORO_CHOICE(expr, as, NULL, "height mask measure",
               .doc = "What the result is: ground, a mask that is held to 0..1, or another "
                      "quantity. By default ground, unless it is made of masks alone and cannot "
                      "leave 0..1."),
};

static void expr_prepare(void *self, oro_node *node)
{
    static const uint32_t kinds[] = {ORO_KIND_HEIGHT, ORO_KIND_MASK, ORO_KIND_MEASURE};
    expr *e = self;
    e->compiled = program_compile(node, e->formula);
    node->out[0]->kind = e->as != ORO_ABSENT      ? kinds[e->as]
                         : e->compiled.gives_mask ? ORO_KIND_MASK
                                                  : ORO_KIND_HEIGHT;
}

static void expr_block(const void *self, const oro_block *block)
{
    program_run(&((const expr *)self)->compiled, block);
    restore_kind(block);
}

const oro_node_type expr_node = ORO_NODE(
    expr, attrs, .name = "expr", .flags = ORO_LOCAL, .prepare = expr_prepare, .block = expr_block,
    .doc = "Works out a formula of up to four inputs and the position, in double precision.",
    .example =
        "<perlin id=\"hills\" wavelength=\"2000\" amplitude=\"300\"/>\n"
        "<expr id=\"atoll\" a=\"hills\"\n"
        "      formula=\"a + 600 * exp(-((hypot(x - 4096, y - 4096) - 2400) / 800) ^ 2) - 300\"/>\n"
        "<preview in=\"atoll\" file=\"example.png\"/>");
