/* Cuts a formula into tokens, for formula.c. */
#ifndef OROGRAPH_KIT_FORMULA_SCAN_H
#define OROGRAPH_KIT_FORMULA_SCAN_H

#include <orograph/kit/formula.h>

#include <orograph/plugin.h>
#include <stdbool.h>

enum { MAX_QUOTED = 40 /* bytes of a token that a message shows */ };

typedef enum { TOKEN_END, TOKEN_NUMBER, TOKEN_STRING, TOKEN_WORD, TOKEN_SYMBOL } token_kind;

typedef struct {
    token_kind kind;
    const char *text;
    size_t length;
    int32_t column;
    double number;
} token;

typedef struct {
    token next;
    const char *end;
    formula_step *steps;
    int32_t count, nesting;
    formula_error *error;
    bool failed;
} parser;

/* Returns the next token, and scans the one after it. */
token parser_take(parser *p);
bool parser_take_if(parser *p, const char *text);

/* Keeps the first error. The text then seems to end, so that every loop and call winds down. */
void parser_fail(parser *p, const token *at, const char *format, ...) ORO_PRINTF(3, 4);
void parser_fail_expecting(parser *p, const char *what);

bool token_spells(const token *t, const char *text);

/* How much of a token a message shows. */
int token_shown(const token *t);

#endif
