/* A formula, compiled to loops over strips of doubles that stay in the first-level cache. */
#ifndef FILTERS_PROGRAM_H
#define FILTERS_PROGRAM_H

#include <orograph/kit/formula.h>

#include <orograph/plugin.h>
#include <stdbool.h>

/* The names that a formula may use: the node's first four inputs, then the position. */
enum { NAME_A, NAME_B, NAME_C, NAME_D, NAME_X, NAME_Y, NAME_COUNT };

/* What a value changes with, as bits. It is worked out no more often than that needs. */
enum { CONSTANT, BY_COLUMN, BY_ROW, BY_SAMPLE };

typedef struct {
    formula_op op;                                /* FORMULA_NUMBER fills a strip with `number` */
    int32_t pace;                                 /* CONSTANT, BY_COLUMN, ... */
    int32_t result, arguments[FORMULA_MAX_ARITY]; /* strips; the first NAME_COUNT hold the names */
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
    int32_t strips;  /* how many the code uses */
    int32_t result;  /* the strip that ends up with the value */
    uint32_t names;  /* a bit for each name that is used */
    bool gives_mask; /* it uses masks alone, and its value cannot leave 0..1 */
} program;

/* From prepare. Fails the node if the formula is faulty. */
program program_compile(oro_node *node, const char *formula);

/* Whether sound steps use masks and nothing else that varies, and stay in 0..1. */
bool stays_mask(oro_node *node, const formula_step *steps, int32_t count);

/* Fills the block's first output. Fails the node where a value is not finite. */
void program_run(const program *p, const oro_block *block);

#endif
