/* A formula, compiled to loops over strips of doubles that stay in the first-level cache. */
#ifndef FILTERS_PROGRAM_H
#define FILTERS_PROGRAM_H

#include <orograph/kit/formula.h>

#include <orograph/plugin.h>
#include <stdbool.h>

/* The first strips hold the position, and then each input that is used. */
enum { STRIP_X, STRIP_Y, FIRST_INPUT_STRIP };

/* What a value changes with, as bits. It is worked out no more often than that needs. */
enum { CONSTANT, BY_COLUMN, BY_ROW, BY_SAMPLE };

typedef struct {
    formula_op op;                                /* FORMULA_NUMBER fills a strip with `number` */
    int32_t pace;                                 /* CONSTANT, BY_COLUMN, ... */
    int32_t result, arguments[FORMULA_MAX_ARITY]; /* strips */
    bool varies[FORMULA_MAX_ARITY];               /* whether each argument changes along a row */
    bool is_pair; /* `then` follows `op`, on its value and the third argument */
    formula_op then;
    double number;
} instruction;

/* Steps so cheap that storing the value costs more than finding it. Two of them share a loop. */
#define CHEAP_STEPS(X)                                                                             \
    X(FORMULA_ADD)                                                                                 \
    X(FORMULA_SUBTRACT) X(FORMULA_MULTIPLY) X(FORMULA_MIN) X(FORMULA_MAX) X(FORMULA_ABS)

typedef struct {
    instruction *code;
    int32_t length;
    int32_t strips;               /* how many the code uses */
    int32_t result;               /* the strip that ends up with the value */
    int32_t *inputs, input_count; /* the ports that it uses */
    bool uses_y;
    bool gives_mask; /* it uses masks alone, and its value cannot leave 0..1 */
} program;

/* A port as the formula knows it. `names` below has one for each, in strcmp's order. */
typedef struct {
    const char *name;
    int32_t port;
} port_name;

/* From prepare. Fails the node if the formula is faulty. */
program program_compile(oro_node *node, const char *formula, const port_name *names);

/* The port that a step names, or -1. */
int32_t port_named(const oro_node *node, const port_name *names, const formula_step *step);

/* Whether sound steps use masks and nothing else that varies, and stay in 0..1. */
bool stays_mask(oro_node *node, const port_name *names, const formula_step *steps, int32_t count);

/* Fills the block's first output. Fails the node where a value is not finite. */
void program_run(const program *p, const oro_block *block);

#endif
