/* Parses formulas, by precedence climbing over one token of lookahead. */
#include <orograph/kit/formula.h>

#include "formula_scan.h"
#include <orograph/kit/formula_value.h>
#include <orograph/kit/spelling.h>

#include <stdio.h>
#include <string.h>

/* How tightly operators bind, loosest first. */
enum { LEVEL_OR, LEVEL_AND, LEVEL_NOT, LEVEL_COMPARE, LEVEL_SUM, LEVEL_PRODUCT, LEVEL_POWER };

static const struct infix {
    const char *text;
    formula_op op;
    int32_t level;
} infixes[] = {
    {"or", FORMULA_OR, LEVEL_OR},           {"and", FORMULA_AND, LEVEL_AND},
    {"==", FORMULA_EQUAL, LEVEL_COMPARE},   {"!=", FORMULA_NOT_EQUAL, LEVEL_COMPARE},
    {"<", FORMULA_LESS, LEVEL_COMPARE},     {"<=", FORMULA_LESS_EQUAL, LEVEL_COMPARE},
    {">", FORMULA_GREATER, LEVEL_COMPARE},  {">=", FORMULA_GREATER_EQUAL, LEVEL_COMPARE},
    {"+", FORMULA_ADD, LEVEL_SUM},          {"-", FORMULA_SUBTRACT, LEVEL_SUM},
    {"*", FORMULA_MULTIPLY, LEVEL_PRODUCT}, {"/", FORMULA_DIVIDE, LEVEL_PRODUCT},
    {"%", FORMULA_MODULO, LEVEL_PRODUCT},   {"^", FORMULA_POWER, LEVEL_POWER},
};

static const struct function {
    const char *name;
    formula_op op;
} functions[] = {
    {"abs", FORMULA_ABS},     {"sqrt", FORMULA_SQRT},
    {"pow", FORMULA_POWER},   {"exp", FORMULA_EXP},
    {"log", FORMULA_LOG},     {"floor", FORMULA_FLOOR},
    {"ceil", FORMULA_CEIL},   {"round", FORMULA_ROUND},
    {"min", FORMULA_MIN},     {"max", FORMULA_MAX},
    {"sin", FORMULA_SIN},     {"cos", FORMULA_COS},
    {"tan", FORMULA_TAN},     {"asin", FORMULA_ASIN},
    {"acos", FORMULA_ACOS},   {"atan", FORMULA_ATAN},
    {"atan2", FORMULA_ATAN2}, {"hypot", FORMULA_HYPOT},
    {"if", FORMULA_IF},       {"clamp", FORMULA_CLAMP},
    {"mix", FORMULA_MIX},     {"smoothstep", FORMULA_SMOOTHSTEP},
    {"eq", FORMULA_EQUAL},    {"ne", FORMULA_NOT_EQUAL},
    {"lt", FORMULA_LESS},     {"le", FORMULA_LESS_EQUAL},
    {"gt", FORMULA_GREATER},  {"ge", FORMULA_GREATER_EQUAL},
    {"and", FORMULA_AND},     {"or", FORMULA_OR},
};

/* Every step has a token of its own, so there are no more steps than bytes. */
static void emit(parser *p, formula_op op, const token *t)
{
    const size_t quote = t->kind == TOKEN_STRING;
    if (!p->failed)
        p->steps[p->count++] = (formula_step){op, t->column, op == FORMULA_NUMBER ? t->number : 0,
                                              t->text + quote, t->length - 2 * quote};
}

static void parse_from(parser *p, int32_t level);

static void parse_nested(parser *p, int32_t level)
{
    if (++p->nesting > FORMULA_MAX_NESTING)
        parser_fail(p, &p->next, "nesting is deeper than the limit of %d", FORMULA_MAX_NESTING);
    else
        parse_from(p, level);
    p->nesting--;
}

static const struct function *find_function(parser *p, const token *name)
{
    char typed[MAX_QUOTED + 1];
    snprintf(typed, sizeof typed, "%.*s", token_shown(name), name->text);
    const char *nearest = functions[0].name;
    for (size_t i = 0; i < ORO_COUNT(functions); i++)
        if (token_spells(name, functions[i].name))
            return &functions[i];
    for (size_t i = 1; i < ORO_COUNT(functions); i++)
        if (spelling_distance(typed, functions[i].name) < spelling_distance(typed, nearest))
            nearest = functions[i].name;
    if (spelling_is_close(typed, nearest))
        parser_fail(p, name, "there is no function \"%s\"; did you mean \"%s\"?", typed, nearest);
    else
        parser_fail(p, name, "there is no function \"%s\"", typed);
    return NULL;
}

static void parse_call(parser *p, const token *name)
{
    const struct function *function = find_function(p, name);
    if (!function)
        return;
    const formula_op op = function->op;
    const bool folds =
        op == FORMULA_MIN || op == FORMULA_MAX || op == FORMULA_AND || op == FORMULA_OR;
    int32_t given = 0;
    for (bool more = !token_spells(&p->next, ")"); more; more = parser_take_if(p, ",")) {
        parse_nested(p, LEVEL_OR);
        if (++given >= 2 && folds)
            emit(p, op, name);
    }
    if (!parser_take_if(p, ")"))
        parser_fail_expecting(p, "\",\" or \")\"");

    const int32_t needed = formula_arity(op);
    if (given < needed || (given > needed && !folds))
        parser_fail(p, name, "%s takes %d%s argument%s, not %d", function->name, needed,
                    folds ? " or more" : "", needed == 1 ? "" : "s", given);
    if (!folds)
        emit(p, op, name);
}

static void parse_word(parser *p)
{
    token word = parser_take(p);
    if (parser_take_if(p, "(")) {
        parse_call(p, &word);
    } else if (token_spells(&word, "pi") || token_spells(&word, "true") ||
               token_spells(&word, "false")) {
        word.number = token_spells(&word, "pi") ? ORO_PI : token_spells(&word, "true");
        emit(p, FORMULA_NUMBER, &word);
    } else if (token_spells(&word, "and") || token_spells(&word, "or")) {
        parser_fail(p, &word, "expected a value, but found \"%.*s\"", token_shown(&word),
                    word.text);
    } else {
        emit(p, FORMULA_NAME, &word);
    }
}

static void parse_operand(parser *p)
{
    const token first = p->next;
    if (first.kind == TOKEN_NUMBER || first.kind == TOKEN_STRING) {
        parser_take(p);
        emit(p, first.kind == TOKEN_NUMBER ? FORMULA_NUMBER : FORMULA_STRING, &first);
    } else if (parser_take_if(p, "(")) {
        parse_nested(p, LEVEL_OR);
        if (!parser_take_if(p, ")"))
            parser_fail_expecting(p, "an operator or \")\"");
    } else if (parser_take_if(p, "not")) {
        parse_nested(p, LEVEL_NOT);
        emit(p, FORMULA_NOT, &first);
    } else if (parser_take_if(p, "-")) {
        parse_nested(p, LEVEL_POWER);
        emit(p, FORMULA_NEGATE, &first);
    } else if (parser_take_if(p, "+")) {
        parse_nested(p, LEVEL_POWER);
    } else if (first.kind == TOKEN_WORD) {
        parse_word(p);
    } else {
        parser_fail_expecting(p, "a value");
    }
}

static const struct infix *next_infix(const parser *p)
{
    for (size_t i = 0; i < ORO_COUNT(infixes); i++)
        if (token_spells(&p->next, infixes[i].text))
            return &infixes[i];
    return NULL;
}

/* Parses an operand, and all operators that bind at least as tightly as `level`. */
static void parse_from(parser *p, int32_t level)
{
    parse_operand(p);
    bool compared = false;
    for (const struct infix *infix; (infix = next_infix(p)) && infix->level >= level;) {
        const token symbol = parser_take(p);
        if (compared && infix->level == LEVEL_COMPARE)
            parser_fail(p, &symbol, "comparisons do not chain; join them with \"and\"");
        compared = infix->level == LEVEL_COMPARE;
        if (infix->level == LEVEL_POWER)
            parse_nested(p, LEVEL_POWER);
        else
            parse_from(p, infix->level + 1);
        emit(p, infix->op, &symbol);
    }
}

int32_t formula_parse(const char *text, size_t length, formula_step *steps, formula_error *error)
{
    parser p = {
        .next = {.text = text, .column = 1}, .end = text + length, .steps = steps, .error = error};
    if (length >= INT32_MAX)
        parser_fail(&p, &p.next, "the formula is too long");
    parser_take(&p);
    if (p.next.kind == TOKEN_END)
        parser_fail(&p, &p.next, "the formula is empty");
    parse_from(&p, LEVEL_OR);
    if (p.next.kind != TOKEN_END)
        parser_fail_expecting(&p, "an operator");
    return p.failed ? 0 : p.count;
}

int32_t formula_arity(formula_op op)
{
    return (op >= FORMULA_NEGATE) + (op >= FORMULA_ADD) + (op >= FORMULA_IF);
}

double formula_apply(formula_op op, const double *arguments)
{
    double padded[FORMULA_MAX_ARITY] = {0};
    for (int32_t i = 0; i < formula_arity(op); i++)
        padded[i] = arguments[i];
    if (op == FORMULA_POWER && formula_is_small_whole(padded[1]))
        return oro_powi(padded[0], (int32_t)padded[1]);
    return formula_value(op, padded[0], padded[1], padded[2]);
}
