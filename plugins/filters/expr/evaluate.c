/* Runs a compiled formula down one strip of columns after another. */
#include "program.h"
#include <orograph/kit/formula_value.h>

/* Every loop covers whole runs of samples, so none has a scalar tail. */
enum { STRIP = 256, RUN = 32 };

/* The padding keeps strips from falling into the same sets of the cache. */
typedef double strip[STRIP + RUN];

/* An argument that is the same along a row is one run long, and does not advance. */
typedef struct {
    const double *a, *b, *c;
    int64_t step_a, step_b, step_c;
} operands;

ORO_INLINE void loop(formula_op op, bool is_pair, formula_op then, operands in, int32_t count,
                     double *restrict out)
{
    for (int64_t run = 0; run < count; run += RUN) {
        for (int64_t i = 0; i < RUN; i++) {
            const double value = formula_value(op, in.a[i], in.b[i], in.c[i]);
            out[run + i] = is_pair ? formula_value(then, value, in.c[i], 0) : value;
        }
        in.a += in.step_a;
        in.b += in.step_b;
        in.c += in.step_c;
    }
}

ORO_INLINE void loop_of_pair(formula_op op, formula_op then, operands in, int32_t count,
                             double *restrict out)
{
#define SECOND(step)                                                                               \
    if (then == (step))                                                                            \
        loop(op, true, step, in, count, out);
    CHEAP_STEPS(SECOND)
}

static void sweep_pair(formula_op op, formula_op then, operands in, int32_t count,
                       double *restrict out)
{
#define FIRST(step)                                                                                \
    if (op == (step))                                                                              \
        loop_of_pair(step, then, in, count, out);
    CHEAP_STEPS(FIRST)
}

#define LOOP(op)                                                                                   \
    case op:                                                                                       \
        loop(op, false, op, in, count, out);                                                       \
        break

static void sweep(formula_op op, operands in, int32_t count, double *restrict out)
{
    switch (op) {
        LOOP(FORMULA_NEGATE);
        LOOP(FORMULA_NOT);
        LOOP(FORMULA_ABS);
        LOOP(FORMULA_SQRT);
        LOOP(FORMULA_EXP);
        LOOP(FORMULA_LOG);
        LOOP(FORMULA_FLOOR);
        LOOP(FORMULA_CEIL);
        LOOP(FORMULA_ROUND);
        LOOP(FORMULA_SIN);
        LOOP(FORMULA_COS);
        LOOP(FORMULA_TAN);
        LOOP(FORMULA_ASIN);
        LOOP(FORMULA_ACOS);
        LOOP(FORMULA_ATAN);
        LOOP(FORMULA_ADD);
        LOOP(FORMULA_SUBTRACT);
        LOOP(FORMULA_MULTIPLY);
        LOOP(FORMULA_DIVIDE);
        LOOP(FORMULA_MODULO);
        LOOP(FORMULA_POWER);
        LOOP(FORMULA_EQUAL);
        LOOP(FORMULA_NOT_EQUAL);
        LOOP(FORMULA_LESS);
        LOOP(FORMULA_LESS_EQUAL);
        LOOP(FORMULA_GREATER);
        LOOP(FORMULA_GREATER_EQUAL);
        LOOP(FORMULA_AND);
        LOOP(FORMULA_OR);
        LOOP(FORMULA_MIN);
        LOOP(FORMULA_MAX);
        LOOP(FORMULA_ATAN2);
        LOOP(FORMULA_HYPOT);
        LOOP(FORMULA_IF);
        LOOP(FORMULA_CLAMP);
        LOOP(FORMULA_MIX);
        LOOP(FORMULA_SMOOTHSTEP);
    case FORMULA_NUMBER:
    case FORMULA_STRING:
    case FORMULA_NAME:
        break;
    }
}

/* Only the result is read past its first run. */
static void fill(const program *p, strip *strips, int32_t which, double value)
{
    for (int32_t run = 0; run < (which == p->result ? STRIP : RUN); run += RUN)
        for (int32_t i = 0; i < RUN; i++)
            strips[which][run + i] = value;
}

/* Runs the instructions of one pace. */
static void execute(const program *p, int32_t pace, strip *strips, int32_t count)
{
    for (int32_t i = 0; i < p->length; i++) {
        const instruction *next = &p->code[i];
        if (next->pace != pace)
            continue;
        const double *a = strips[next->arguments[0]], *b = strips[next->arguments[1]],
                     *c = strips[next->arguments[2]];
        const operands in = {
            a, b, c, next->varies[0] * RUN, next->varies[1] * RUN, next->varies[2] * RUN};
        if (pace == CONSTANT)
            fill(p, strips, next->result, next->number);
        else if (pace == BY_ROW)
            fill(p, strips, next->result, formula_apply(next->op, (double[]){*a, *b, *c}));
        else if (next->is_pair)
            sweep_pair(next->op, next->then, in, count, strips[next->result]);
        else
            sweep(next->op, in, count, strips[next->result]);
    }
}

static void load_row(const program *p, const oro_block *block, int32_t x, int32_t y, int32_t count,
                     strip *strips)
{
    for (int32_t used = 0; used < p->input_count; used++) {
        const float *in = oro_view_row(&block->in[p->inputs[used]], 0, y) + x;
        for (int32_t i = 0; i < count; i++)
            strips[FIRST_INPUT_STRIP + used][i] = in[i];
    }
    if (p->uses_y) {
        fill(p, strips, STRIP_Y, oro_grid_y(&block->node->grid, block->rect.y + y));
        execute(p, BY_ROW, strips, count);
    }
}

/* Returns whether all the values are finite as floats. */
static bool store_row(const double *values, int32_t count, float *restrict out)
{
    uint32_t largest = 0;
    for (int32_t i = 0; i < count; i++) {
        out[i] = (float)values[i];
        const uint32_t size = oro_bitsf(out[i]) << 1;
        largest = size > largest ? size : largest;
    }
    return largest < oro_bitsf(HUGE_VALF) << 1;
}

static void refuse_row(const oro_block *block, int32_t x, int32_t y)
{
    const oro_grid *grid = &block->node->grid;
    const float *row = oro_view_row(block->out, 0, y);
    while (isfinite(row[x]))
        x++;
    oro_fail(block->node,
             "the formula gives %s at x = %.10g, y = %.10g; guard its divisions, roots, logarithms "
             "and powers with max() or if()",
             isnan(row[x]) ? "NaN" : "infinity", oro_grid_x(grid, block->rect.x + x),
             oro_grid_y(grid, block->rect.y + y));
}

void program_run(const program *p, const oro_block *block)
{
    const oro_rect rect = block->rect;
    strip *strips = oro_scratch(block->node, p->strips, sizeof *strips);
    memset(strips, 0, (size_t)(FIRST_INPUT_STRIP + p->input_count) * sizeof *strips);
    execute(p, CONSTANT, strips, 0);

    for (int32_t x = 0; x < rect.width; x += STRIP) {
        const int32_t count = rect.width - x < STRIP ? rect.width - x : STRIP;
        for (int32_t i = 0; i < count; i++)
            strips[STRIP_X][i] = oro_grid_x(&block->node->grid, rect.x + x + i);
        execute(p, BY_COLUMN, strips, count);
        for (int32_t y = 0; y < rect.height; y++) {
            load_row(p, block, x, y, count, strips);
            execute(p, BY_SAMPLE, strips, count);
            if (!store_row(strips[p->result], count, oro_view_row(block->out, 0, y) + x))
                refuse_row(block, x, y);
        }
    }
}
