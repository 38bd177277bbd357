/* A formula for every sample. */
#include "filters/raster.h"
#include "program.h"

#include <stdlib.h>

enum { LETTERED_INPUTS = 4, MOST_NAMED_INPUTS = 4096 };

typedef struct {
    const char *name;
    int32_t from;
} named_input;

typedef struct {
    const char *formula;
    int32_t as;
    oro_children with;
    program compiled;
} expr;

static const oro_attr with_attrs[] = {
    ORO_TEXT(named_input, name, NULL, .flags = ORO_REQUIRED, .doc = "As the formula knows it."),
    ORO_CHILD_INPUT(named_input, from, ORO_HEIGHTMAP, .doc = "A heightmap or a number."),
};

static const oro_attr attrs[] = {
    ORO_INPUT("a", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL,
              .doc = "The formula's a, and what remains where mask is 0."),
    ORO_INPUT("b", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .doc = "The formula's b."),
    ORO_INPUT("c", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .doc = "The formula's c."),
    ORO_INPUT("d", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .doc = "The formula's d."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The formula's value."),
    ORO_TEXT(expr, formula, "a",
             .doc = "In terms of a, b, c, d, each <with> and the position x, y in meters. It has + "
                    "- * / % ^, "
                    "comparisons, and, or, not, "
                    "if, min, max, clamp, mix, smoothstep, abs, floor, ceil, round, sqrt, hypot, "
                    "pow, exp, log, pi, and sin, "
                    "cos, tan, asin, acos, atan, atan2 in degrees."),
    ORO_CHOICE(expr, as, NULL, "height mask measure",
               .doc = "What the result is: ground, a mask that is held to 0..1, or another "
                      "quantity. By default ground, unless it is made of masks alone and cannot "
                      "leave 0..1."),
    ORO_CHILDREN(expr, with, named_input, with_attrs, .doc = "A further input."),
};

static bool is_free_name(oro_node *node, const char *name)
{
    const size_t length = strlen(name);
    formula_step *steps = oro_scratch(node, (int64_t)length + 1, sizeof *steps);
    formula_error error;
    return formula_parse(name, length, steps, &error) == 1 && steps->op == FORMULA_NAME &&
           (size_t)steps->length == length && strcmp(name, "x") != 0 && strcmp(name, "y") != 0;
}

static int compare_names(const void *first, const void *second)
{
    return strcmp(((const port_name *)first)->name, ((const port_name *)second)->name);
}

static const port_name *names_of_ports(const expr *e, oro_node *node)
{
    static const char *const letters[LETTERED_INPUTS] = {"a", "b", "c", "d"};
    const named_input *more = e->with.items;
    if (e->with.count > MOST_NAMED_INPUTS)
        oro_fail(node, "it has more than the limit of %d <with>s", MOST_NAMED_INPUTS);
    port_name *names = oro_scratch(node, node->in_count, sizeof *names);
    for (int32_t port = 0; port < node->in_count; port++)
        names[port] = (port_name){
            port < LETTERED_INPUTS ? letters[port] : more[port - LETTERED_INPUTS].name, port};
    qsort(names, (size_t)node->in_count, sizeof *names, compare_names);
    for (int32_t k = 0; k < node->in_count; k++)
        if (!is_free_name(node, names[k].name) ||
            (k > 0 && compare_names(&names[k - 1], &names[k]) == 0))
            oro_fail(node,
                     "a <with> cannot be named \"%s\"; give it a word that the formula has no "
                     "other meaning for",
                     names[k].name);
    return names;
}

static void expr_prepare(void *self, oro_node *node)
{
    static const uint32_t kinds[] = {ORO_KIND_HEIGHT, ORO_KIND_MASK, ORO_KIND_MEASURE};
    expr *e = self;
    e->compiled = program_compile(node, e->formula, names_of_ports(e, node));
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
    .doc = "Works out a formula of any number of inputs and the position, in double precision.",
    .example =
        "<perlin id=\"hills\" wavelength=\"2000\" amplitude=\"300\"/>\n"
        "<expr id=\"atoll\" a=\"hills\"\n"
        "      formula=\"a + 600 * exp(-((hypot(x - 4096, y - 4096) - 2400) / 800) ^ 2) - 300\"/>\n"
        "<preview in=\"atoll\" file=\"example.png\"/>");
