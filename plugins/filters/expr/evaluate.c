/* Runs a compiled formula down one strip of columns after another. */
#include "common/formula_value.h"
#include "program.h"

#include <float.h>

/* Every loop covers whole vectors, so none has a scalar tail. */
enum { STRIP = 128, VECTOR = 8 };

typedef double strip[STRIP];

#define LOOP(op)                                                                                   \
    case op:                                                                                       \
        for (int32_t i = 0; i < count; i++)                                                        \
            out[i] = formula_value(op, a[i], b[i], c[i]);                                          \
        break

static void sweep(formula_op op, int32_t vectors, double *restrict out, const double *a,
                  const double *b, const double *c)
{
    const int32_t count = vectors * VECTOR;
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

static void fill(double *out, double value)
{
    for (int32_t i = 0; i < STRIP; i++)
        out[i] = value;
}

/* Runs the instructions of one pace. */
static void execute(const program *p, int32_t pace, strip *strips, int32_t vectors)
{
    for (const instruction *next = p->code, *end = next + p->length; next < end; next++) {
        if (next->pace != pace)
            continue;
        double *out = strips[next->result];
        sweep(next->op, pace == BY_ROW ? 1 : vectors, out, strips[next->arguments[0]],
              strips[next->arguments[1]], strips[next->arguments[2]]);
        if (pace == BY_ROW || pace == CONSTANT)
            fill(out, pace == BY_ROW ? out[0] : next->number);
    }
}

static void load_row(const program *p, const oro_block *block, int32_t x, int32_t y, int32_t count,
                     strip *strips)
{
    for (int32_t name = NAME_A; name <= NAME_D; name++) {
        if (!(p->names & 1U << name))
            continue;
        const float *in = oro_view_row(&block->in[name], 0, y) + x;
        for (int32_t i = 0; i < count; i++)
            strips[name][i] = in[i];
    }
    if (p->names & 1U << NAME_Y) {
        fill(strips[NAME_Y], oro_grid_y(&block->node->grid, block->rect.y + y));
        execute(p, BY_ROW, strips, 1);
    }
}

/* Returns whether all the values are finite as floats. */
static bool store_row(const double *values, int32_t count, float *out)
{
    int32_t faults = 0;
    for (int32_t i = 0; i < count; i++) {
        out[i] = (float)values[i];
        faults += !(fabsf(out[i]) <= FLT_MAX);
    }
    return faults == 0;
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
    memset(strips, 0, NAME_COUNT * sizeof *strips);
    execute(p, CONSTANT, strips, 0);

    for (int32_t x = 0; x < rect.width; x += STRIP) {
        const int32_t count = rect.width - x < STRIP ? rect.width - x : STRIP;
        const int32_t vectors = (count + VECTOR - 1) / VECTOR;
        for (int32_t i = 0; i < count; i++)
            strips[NAME_X][i] = oro_grid_x(&block->node->grid, rect.x + x + i);
        execute(p, BY_COLUMN, strips, vectors);
        for (int32_t y = 0; y < rect.height; y++) {
            load_row(p, block, x, y, count, strips);
            execute(p, BY_SAMPLE, strips, vectors);
            if (!store_row(strips[p->result], count, oro_view_row(block->out, 0, y) + x))
                refuse_row(block, x, y);
        }
    }
}
