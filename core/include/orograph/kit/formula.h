/* The one expression language: that of a graph's {...} and of the expr node.
 *
 * A formula is parsed into steps in postfix order. To evaluate it, push each number, string and
 * name; any other step replaces the top formula_arity values with formula_apply of them.
 * What names and strings mean is the caller's business. */
#ifndef OROGRAPH_KIT_FORMULA_H
#define OROGRAPH_KIT_FORMULA_H

#include <stddef.h>
#include <stdint.h>

enum { FORMULA_MAX_NESTING = 256, FORMULA_MAX_ARITY = 3 };

/* In order of arity. Angles are in degrees. A test gives 0 or 1, and takes all but 0 as true. */
typedef enum formula_op {
    FORMULA_NUMBER, /* also pi, true and false */
    FORMULA_STRING,
    FORMULA_NAME,

    FORMULA_NEGATE,
    FORMULA_NOT,
    FORMULA_ABS,
    FORMULA_SQRT,
    FORMULA_EXP,
    FORMULA_LOG,
    FORMULA_FLOOR,
    FORMULA_CEIL,
    FORMULA_ROUND, /* halves go away from zero */
    FORMULA_SIN,
    FORMULA_COS,
    FORMULA_TAN,
    FORMULA_ASIN,
    FORMULA_ACOS,
    FORMULA_ATAN,

    FORMULA_ADD,
    FORMULA_SUBTRACT,
    FORMULA_MULTIPLY,
    FORMULA_DIVIDE,
    FORMULA_MODULO, /* has the sign of the divisor, so that x % 100 repeats across zero */
    FORMULA_POWER,
    FORMULA_EQUAL,
    FORMULA_NOT_EQUAL,
    FORMULA_LESS,
    FORMULA_LESS_EQUAL,
    FORMULA_GREATER,
    FORMULA_GREATER_EQUAL,
    FORMULA_AND,
    FORMULA_OR,
    FORMULA_MIN, /* longer lists become several steps */
    FORMULA_MAX,
    FORMULA_ATAN2, /* y, x */
    FORMULA_HYPOT,

    FORMULA_IF,        /* test, then, else */
    FORMULA_CLAMP,     /* value, low, high */
    FORMULA_MIX,       /* from, to, amount */
    FORMULA_SMOOTHSTEP /* from, to, value */
} formula_op;

typedef struct formula_step {
    formula_op op;
    int32_t column;   /* of its token, in characters from 1 */
    double number;    /* of a FORMULA_NUMBER; finite */
    const char *text; /* its token within the formula, not terminated; a string without quotes */
    size_t length;    /* bytes of text */
} formula_step;

typedef struct formula_error {
    int32_t column;    /* in characters from 1 */
    char message[200]; /* lower case, with no full stop */
} formula_error;

/* Fills `steps`, which has room for length + 1, and returns how many there are: a well-formed
 * program that leaves one value. On an error it fills `error` and returns 0. */
int32_t formula_parse(const char *text, size_t length, formula_step *steps, formula_error *error);

/* The values that a step takes from the stack: 0 to FORMULA_MAX_ARITY. */
int32_t formula_arity(formula_op op);

/* The result of an operator or function, which is NaN or infinite where it has none. */
double formula_apply(formula_op op, const double *arguments);

#endif
