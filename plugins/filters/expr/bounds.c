/* Interval arithmetic on a formula, so that a mask which is only inverted or bent is still known
 * for one, and cannot pass for ground. */
#include "program.h"

#include <orograph/math.h>

typedef struct {
    double low, high;
} bounds;

static const bounds unknown = {-HUGE_VAL, HUGE_VAL}, fraction = {0, 1};

/* For a step that only rises or only falls along each argument. */
static bounds at_corners(formula_op op, const bounds *arguments)
{
    const int32_t arity = formula_arity(op);
    bounds found = {HUGE_VAL, -HUGE_VAL};
    for (int32_t corner = 0; corner < 1 << arity; corner++) {
        double numbers[FORMULA_MAX_ARITY] = {0};
        for (int32_t k = 0; k < arity; k++)
            numbers[k] = corner >> k & 1 ? arguments[k].high : arguments[k].low;
        const double value = formula_apply(op, numbers);
        if (isnan(value))
            return unknown;
        found = (bounds){oro_min(found.low, value), oro_max(found.high, value)};
    }
    return found;
}

static bounds bounds_of(formula_op op, const bounds *in)
{
    switch (op) {
    case FORMULA_ABS:
        return (bounds){0, oro_max(-in->low, in->high)};
    case FORMULA_IF:
        return (bounds){oro_min(in[1].low, in[2].low), oro_max(in[1].high, in[2].high)};
    case FORMULA_DIVIDE:
        return in[1].low > 0 || in[1].high < 0 ? at_corners(op, in) : unknown;
    case FORMULA_POWER:
        return in->low >= 0 ? at_corners(op, in) : unknown;
    case FORMULA_SIN:
    case FORMULA_COS:
    case FORMULA_TAN:
    case FORMULA_ATAN2:
    case FORMULA_MODULO:
    case FORMULA_HYPOT:
        return unknown;
    default: {
        const bool is_test = op == FORMULA_NOT || (op >= FORMULA_EQUAL && op <= FORMULA_OR);
        return is_test || op == FORMULA_SMOOTHSTEP ? fraction : at_corners(op, in);
    }
    }
}

bool stays_mask(oro_node *node, const port_name *names, const formula_step *steps, int32_t count)
{
    bounds *stack = oro_scratch(node, count, sizeof *stack), *top = stack;
    for (const formula_step *step = steps; step < steps + count; step++, top++) {
        top -= formula_arity(step->op);
        if (step->op == FORMULA_NUMBER) {
            *top = (bounds){step->number, step->number};
        } else if (step->op == FORMULA_NAME) {
            const int32_t port = port_named(node, names, step);
            const oro_port *in = port >= 0 ? node->in[port] : NULL;
            if (!in || !(in->is_number || in->kind == ORO_KIND_MASK))
                return false;
            *top = in->is_number ? (bounds){in->number, in->number} : fraction;
        } else {
            *top = bounds_of(step->op, top);
        }
    }
    return stack->low >= 0 && stack->high <= 1;
}
