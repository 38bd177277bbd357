/* Turns a formula's postfix steps into instructions on strips. */
#include "program.h"
#include <orograph/kit/formula_value.h>
#include <stdlib.h>

/* Work and scratch memory in each block grow with the formula. */
enum { MAX_FORMULA_BYTES = 65536, NO_STRIP = -1 };

typedef struct {
    int32_t pace;
    int32_t strip; /* NO_STRIP for a constant, until an instruction needs it */
    double number; /* of a constant */
    bool is_spare; /* nothing else reads its strip, which may be used again */
} operand;

typedef struct {
    oro_node *node;
    const port_name *names;
    program made;
    int32_t room;
    int32_t *spares, spare_count;
    int32_t *input_strips;  /* by port, or 0 until it is used */
    int32_t last_by_sample; /* the latest instruction of that pace */
} compiler;

/* Only strips that are rewritten for every row of samples can hold one value after another. */
static operand append(compiler *c, instruction next)
{
    program *p = &c->made;
    if (p->length == c->room) {
        c->room = 2 * c->room + 16;
        p->code = oro_resize(c->node, p->code, c->room, sizeof *p->code);
    }
    const bool is_brief = next.pace == BY_SAMPLE;
    next.result = is_brief && c->spare_count > 0 ? c->spares[--c->spare_count] : p->strips++;
    c->last_by_sample = is_brief ? p->length : c->last_by_sample;
    p->code[p->length++] = next;
    return (operand){.pace = next.pace, .strip = next.result, .is_spare = is_brief};
}

static operand constant(double number)
{
    return (operand){.pace = CONSTANT, .strip = NO_STRIP, .number = number};
}

static int32_t strip_of(compiler *c, operand value)
{
    if (value.strip != NO_STRIP)
        return value.strip;
    return append(c, (instruction){.op = FORMULA_NUMBER, .number = value.number}).strip;
}

static void release(compiler *c, operand value)
{
    if (value.is_spare)
        c->spares[c->spare_count++] = value.strip;
}

static bool is_cheap(formula_op op)
{
#define MATCHES(step) op == (step) ||
    return CHEAP_STEPS(MATCHES) false;
}

/* Makes `op` the second half of the latest instruction, if that one's only use is as `first`. */
static bool join_last(compiler *c, formula_op op, operand first, operand second)
{
    if (!c->made.code || !first.is_spare || !is_cheap(op) || first.strip == second.strip)
        return false;
    const instruction before = c->made.code[c->last_by_sample];
    if (before.result != first.strip || before.is_pair || !is_cheap(before.op))
        return false;
    const int32_t strip = strip_of(c, second);
    instruction *last = &c->made.code[c->last_by_sample];
    last->is_pair = true;
    last->then = op;
    last->arguments[2] = strip;
    last->varies[2] = second.pace & BY_COLUMN;
    release(c, second);
    return true;
}

static operand apply(compiler *c, formula_op op, const operand *arguments, int32_t arity)
{
    instruction next = {.op = op};
    double numbers[FORMULA_MAX_ARITY] = {0};
    for (int32_t k = 0; k < arity; k++) {
        next.pace |= arguments[k].pace;
        next.varies[k] = arguments[k].pace & BY_COLUMN;
        numbers[k] = arguments[k].number;
    }
    if (next.pace == CONSTANT)
        return constant(formula_apply(op, numbers));
    if (join_last(c, op, arguments[0], arity > 1 ? arguments[1] : constant(0)))
        return arguments[0];
    if ((op == FORMULA_ADD || op == FORMULA_MULTIPLY) &&
        join_last(c, op, arguments[1], arguments[0]))
        return arguments[1];

    for (int32_t k = 0; k < FORMULA_MAX_ARITY; k++)
        next.arguments[k] = k < arity ? strip_of(c, arguments[k]) : next.arguments[0];
    const operand result = append(c, next);
    for (int32_t k = 0; k < arity; k++)
        release(c, arguments[k]);
    return result;
}

static operand multiply(compiler *c, operand a, operand b)
{
    return apply(c, FORMULA_MULTIPLY, (operand[]){a, b}, 2);
}

static operand borrowed(operand value)
{
    value.is_spare = false;
    return value;
}

/* By repeated squaring, for an exponent of 2 or more. It leaves the base's strip alone. */
static operand whole_power(compiler *c, operand base, int32_t exponent)
{
    const operand root = exponent < 4 ? borrowed(base) : whole_power(c, base, exponent / 2);
    const operand square = multiply(c, root, borrowed(root));
    return exponent % 2 ? multiply(c, square, borrowed(base)) : square;
}

static operand power(compiler *c, const operand *arguments)
{
    const operand base = arguments[0];
    const double exponent = arguments[1].number;
    if (base.pace == CONSTANT || arguments[1].pace != CONSTANT || exponent < 2 ||
        !formula_is_small_whole(exponent))
        return apply(c, FORMULA_POWER, arguments, 2);
    const operand result = whole_power(c, base, (int32_t)exponent);
    release(c, base);
    return result;
}

static int compare_spelling(const formula_step *step, const char *name)
{
    const int order = strncmp(step->text, name, (size_t)step->length);
    return order ? order : -(name[step->length] != 0);
}

static bool spells(const formula_step *step, const char *name)
{
    return compare_spelling(step, name) == 0;
}

static int compare_with_port(const void *step, const void *port)
{
    return compare_spelling(step, ((const port_name *)port)->name);
}

int32_t port_named(const oro_node *node, const port_name *names, const formula_step *step)
{
    const port_name *found =
        bsearch(step, names, (size_t)node->in_count, sizeof *names, compare_with_port);
    return found ? found->port : -1;
}

static int32_t strip_of_input(compiler *c, int32_t port)
{
    if (!c->input_strips[port]) {
        c->input_strips[port] = FIRST_INPUT_STRIP + c->made.input_count;
        c->made.inputs[c->made.input_count++] = port;
    }
    return c->input_strips[port];
}

static operand look_up(compiler *c, const formula_step *step)
{
    const int shown = step->length < 40 ? (int)step->length : 40;
    if (step->op == FORMULA_STRING)
        oro_fail(c->node,
                 "\"formula\", column %d: a string is not a height; put a comparison of "
                 "parameters in braces",
                 step->column);
    if (spells(step, "x"))
        return (operand){.pace = BY_COLUMN, .strip = STRIP_X};
    if (spells(step, "y")) {
        c->made.uses_y = true;
        return (operand){.pace = BY_ROW, .strip = STRIP_Y};
    }
    const int32_t port = port_named(c->node, c->names, step);
    if (port < 0)
        oro_fail(
            c->node,
            "\"formula\", column %d: \"%.*s\" is none of a, b, c, d, x and y, and no <with> has "
            "that name; a parameter is written {%.*s}",
            step->column, shown, step->text, shown, step->text);
    const oro_port *in = c->node->in[port];
    if (!in->type)
        oro_fail(c->node, "\"formula\", column %d: nothing is connected to %.*s; add %.*s=\"ID\"",
                 step->column, shown, step->text, shown, step->text);
    return in->is_number ? constant(in->number)
                         : (operand){.pace = BY_SAMPLE, .strip = strip_of_input(c, port)};
}

static operand translate(compiler *c, const formula_step *step, const operand *arguments)
{
    if (step->op == FORMULA_NUMBER)
        return constant(step->number);
    if (step->op == FORMULA_NAME || step->op == FORMULA_STRING)
        return look_up(c, step);
    if (step->op == FORMULA_POWER)
        return power(c, arguments);
    return apply(c, step->op, arguments, formula_arity(step->op));
}

program program_compile(oro_node *node, const char *formula, const port_name *names)
{
    const size_t length = strlen(formula);
    if (length > MAX_FORMULA_BYTES)
        oro_fail(node,
                 "\"formula\" is longer than the limit of %d bytes; split it among several nodes",
                 MAX_FORMULA_BYTES);
    formula_step *steps = oro_scratch(node, (int64_t)length + 1, sizeof *steps);
    formula_error error;
    const int32_t count = formula_parse(formula, length, steps, &error);
    if (count == 0)
        oro_fail(node, "\"formula\", column %d: %s", error.column, error.message);

    /* A power holds up to two strips more than the stack does. */
    compiler c = {.node = node,
                  .names = names,
                  .made.strips = FIRST_INPUT_STRIP + node->in_count,
                  .made.inputs = oro_alloc(node, node->in_count, sizeof(int32_t)),
                  .input_strips = oro_alloc(node, node->in_count, sizeof(int32_t)),
                  .spares = oro_scratch(node, count + 2, sizeof(int32_t))};
    operand *stack = oro_scratch(node, count, sizeof *stack);
    for (int32_t i = 0, depth = 0; i < count; i++, depth++) {
        depth -= formula_arity(steps[i].op);
        stack[depth] = translate(&c, &steps[i], stack + depth);
    }
    c.made.result = strip_of(&c, stack[0]);
    c.made.gives_mask = c.made.input_count && stays_mask(node, names, steps, count);
    oro_release(node, c.input_strips);
    return c.made;
}
