/* Parses formulas, by precedence climbing over one token of lookahead. */
#include "common/formula.h"

#include "common/formula_value.h"
#include "common/spelling.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { MAX_DIGITS = 400, MAX_QUOTED = 40 };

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

/* What word processors and other languages put into formulas. */
static const struct stray {
    const char *text, *advice;
} strays[] = {
    {"\xe2\x88\x92", "a Unicode minus (U+2212); type a plain -"},
    {"\xe2\x80\x93", "an en dash (U+2013); type a plain -"},
    {"\xe2\x80\x94", "an em dash (U+2014); type a plain -"},
    {"\xe2\x80\x98", "a curly quote (U+2018); type a straight '"},
    {"\xe2\x80\x99", "a curly quote (U+2019); type a straight '"},
    {"\xe2\x80\x9c", "a curly quote (U+201C); type a straight '"},
    {"\xe2\x80\x9d", "a curly quote (U+201D); type a straight '"},
    {"\xc2\xa0", "a no-break space (U+00A0); type a plain space"},
    {"\xe2\x80\xaf", "a narrow no-break space (U+202F); type a plain space"},
    {"\xc3\x97", "a multiplication sign (U+00D7); type *"},
    {"\xc2\xb0", "a degree sign; angles are bare numbers of degrees"},
    {"**", "\"**\"; a power is written a ^ b"},
    {"&", "\"&\"; write \"and\""},
    {"|", "\"|\"; write \"or\""},
    {"!", "\"!\"; write \"not\""},
    {"=", "\"=\"; a comparison is written a == b"},
    {"?", "\"?\"; a choice is written if(test, then, else)"},
};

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

/* Keeps the first error. The text then seems to end, so that every loop and call winds down. */
__attribute__((format(printf, 3, 4))) static void fail(parser *p, const token *at,
                                                       const char *format, ...)
{
    if (!p->failed) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(p->error->message, sizeof p->error->message, format, arguments);
        va_end(arguments);
        p->error->column = at->column;
    }
    p->failed = true;
    p->next = (token){.kind = TOKEN_END, .text = p->end};
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* How much of a token a message shows. */
static int shown(const token *t)
{
    size_t length = t->length < MAX_QUOTED ? t->length : MAX_QUOTED;
    while (length > 0 && length < t->length && continues_character(t->text[length]))
        length--;
    return (int)length;
}

static char byte_at(const parser *p, const char *at, size_t offset)
{
    return offset < (size_t)(p->end - at) ? at[offset] : '\0';
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool is_among(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

static bool spells(const token *t, const char *text)
{
    return t->kind != TOKEN_STRING && t->length == strlen(text) &&
           memcmp(t->text, text, t->length) == 0;
}

/* Takes the next byte into the token, and returns the one after it. */
static char extend(parser *p)
{
    return byte_at(p, p->next.text, ++p->next.length);
}

static char peek(const parser *p, size_t ahead)
{
    return byte_at(p, p->next.text, p->next.length + ahead);
}

static void scan_word(parser *p)
{
    for (char c = peek(p, 0); is_letter(c) || is_digit(c) || c == '.';)
        c = extend(p);
}

static int32_t scan_exponent(parser *p)
{
    const bool is_signed = is_among(peek(p, 1), "+-"), negative = peek(p, 1) == '-';
    if (!is_among(peek(p, 0), "eE") || !is_digit(peek(p, is_signed ? 2 : 1)))
        return 0;
    p->next.length += is_signed;
    int32_t exponent = 0;
    for (char c = extend(p); is_digit(c); c = extend(p))
        exponent = exponent < 100000 ? exponent * 10 + (c - '0') : exponent;
    return negative ? -exponent : exponent;
}

/* strtod gets only digits and an exponent, which every locale reads alike. */
static void scan_number(parser *p)
{
    char digits[MAX_DIGITS + 16];
    int32_t count = 0, decimals = 0;
    bool past_point = false;
    for (char c = peek(p, 0); is_digit(c) || (c == '.' && !past_point); c = extend(p)) {
        if (count == MAX_DIGITS) {
            fail(p, &p->next, "a number has more than %d digits", MAX_DIGITS);
            return;
        }
        decimals += past_point;
        past_point |= c == '.';
        if (c != '.')
            digits[count++] = c;
    }
    snprintf(digits + count, 16, "e%d", scan_exponent(p) - decimals);
    p->next.number = strtod(digits, NULL);

    const size_t bare = p->next.length;
    scan_word(p);
    if (p->next.length > bare)
        fail(p, &p->next, "\"%.*s\" is not a number; write a bare number, and * to multiply",
             shown(&p->next), p->next.text);
    else if (isinf(p->next.number))
        fail(p, &p->next, "%.*s is too large a number", shown(&p->next), p->next.text);
}

static void scan_string(parser *p)
{
    const char *open = p->next.text;
    const char *close = memchr(open + 1, *open, (size_t)(p->end - open - 1));
    if (close)
        p->next.length = (size_t)(close - open) + 1;
    else
        fail(p, &p->next, "a string has no closing %c", *open);
}

static void refuse_character(parser *p)
{
    const char *at = p->next.text;
    for (size_t i = 0; i < COUNT(strays); i++) {
        const size_t length = strlen(strays[i].text);
        if (length <= (size_t)(p->end - at) && memcmp(at, strays[i].text, length) == 0) {
            fail(p, &p->next, "found %s", strays[i].advice);
            return;
        }
    }
    if (*at > ' ' && *at <= '~')
        fail(p, &p->next, "\"%c\" has no meaning in a formula", *at);
    else
        fail(p, &p->next, "found a character that is not plain ASCII text (byte 0x%02X)",
             (unsigned char)*at);
}

static void scan_symbol(parser *p)
{
    const char first = peek(p, 0), second = peek(p, 1);
    if (is_among(first, "=!<>") && second == '=')
        p->next.length = 2;
    else if (is_among(first, "+-*/%^<>(),") && !(first == '*' && second == '*'))
        p->next.length = 1;
    else
        refuse_character(p);
}

/* Returns the next token, and scans the one after it. */
static token take(parser *p)
{
    const token taken = p->next;
    while (is_among(peek(p, 0), " \t\r\n"))
        extend(p);
    token *next = &p->next;
    for (; next->length > 0; next->length--)
        next->column += !continues_character(*next->text++);

    const char first = peek(p, 0);
    if (next->text == p->end) {
        next->kind = TOKEN_END;
    } else if (is_digit(first) || (first == '.' && is_digit(peek(p, 1)))) {
        next->kind = TOKEN_NUMBER;
        scan_number(p);
    } else if (is_letter(first)) {
        next->kind = TOKEN_WORD;
        scan_word(p);
    } else if (is_among(first, "'\"")) {
        next->kind = TOKEN_STRING;
        scan_string(p);
    } else {
        next->kind = TOKEN_SYMBOL;
        scan_symbol(p);
    }
    return taken;
}

static bool take_if(parser *p, const char *text)
{
    const bool found = spells(&p->next, text);
    if (found)
        take(p);
    return found;
}

static void fail_expecting(parser *p, const char *what)
{
    const token found = p->next;
    if (found.kind == TOKEN_END)
        fail(p, &found, "expected %s, but the formula ends", what);
    else
        fail(p, &found, "expected %s, but found \"%.*s\"%s", what, shown(&found), found.text,
             spells(&found, ",") && is_digit(peek(p, 0))
                 ? "; the comma is ambiguous: write 0.5 for a half, and 1025 without one"
                 : "");
}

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
        fail(p, &p->next, "nesting is deeper than the limit of %d", FORMULA_MAX_NESTING);
    else
        parse_from(p, level);
    p->nesting--;
}

static const struct function *find_function(parser *p, const token *name)
{
    char typed[MAX_QUOTED + 1];
    snprintf(typed, sizeof typed, "%.*s", shown(name), name->text);
    const char *nearest = functions[0].name;
    for (size_t i = 0; i < COUNT(functions); i++)
        if (spells(name, functions[i].name))
            return &functions[i];
    for (size_t i = 1; i < COUNT(functions); i++)
        if (spelling_distance(typed, functions[i].name) < spelling_distance(typed, nearest))
            nearest = functions[i].name;
    if (spelling_is_close(typed, nearest))
        fail(p, name, "there is no function \"%s\"; did you mean \"%s\"?", typed, nearest);
    else
        fail(p, name, "there is no function \"%s\"", typed);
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
    for (bool more = !spells(&p->next, ")"); more; more = take_if(p, ",")) {
        parse_nested(p, LEVEL_OR);
        if (++given >= 2 && folds)
            emit(p, op, name);
    }
    if (!take_if(p, ")"))
        fail_expecting(p, "\",\" or \")\"");

    const int32_t needed = formula_arity(op);
    if (given < needed || (given > needed && !folds))
        fail(p, name, "%s takes %d%s argument%s, not %d", function->name, needed,
             folds ? " or more" : "", needed == 1 ? "" : "s", given);
    if (!folds)
        emit(p, op, name);
}

static void parse_word(parser *p)
{
    token word = take(p);
    if (take_if(p, "(")) {
        parse_call(p, &word);
    } else if (spells(&word, "pi") || spells(&word, "true") || spells(&word, "false")) {
        word.number = spells(&word, "pi") ? ORO_PI : spells(&word, "true");
        emit(p, FORMULA_NUMBER, &word);
    } else if (spells(&word, "and") || spells(&word, "or")) {
        fail(p, &word, "expected a value, but found \"%.*s\"", shown(&word), word.text);
    } else {
        emit(p, FORMULA_NAME, &word);
    }
}

static void parse_operand(parser *p)
{
    const token first = p->next;
    if (first.kind == TOKEN_NUMBER || first.kind == TOKEN_STRING) {
        take(p);
        emit(p, first.kind == TOKEN_NUMBER ? FORMULA_NUMBER : FORMULA_STRING, &first);
    } else if (take_if(p, "(")) {
        parse_nested(p, LEVEL_OR);
        if (!take_if(p, ")"))
            fail_expecting(p, "an operator or \")\"");
    } else if (take_if(p, "not")) {
        parse_nested(p, LEVEL_NOT);
        emit(p, FORMULA_NOT, &first);
    } else if (take_if(p, "-")) {
        parse_nested(p, LEVEL_POWER);
        emit(p, FORMULA_NEGATE, &first);
    } else if (take_if(p, "+")) {
        parse_nested(p, LEVEL_POWER);
    } else if (first.kind == TOKEN_WORD) {
        parse_word(p);
    } else {
        fail_expecting(p, "a value");
    }
}

static const struct infix *next_infix(const parser *p)
{
    for (size_t i = 0; i < COUNT(infixes); i++)
        if (spells(&p->next, infixes[i].text))
            return &infixes[i];
    return NULL;
}

/* Parses an operand, and all operators that bind at least as tightly as `level`. */
static void parse_from(parser *p, int32_t level)
{
    parse_operand(p);
    bool compared = false;
    for (const struct infix *infix; (infix = next_infix(p)) && infix->level >= level;) {
        const token symbol = take(p);
        if (compared && infix->level == LEVEL_COMPARE)
            fail(p, &symbol, "comparisons do not chain; join them with \"and\"");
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
        fail(&p, &p.next, "the formula is too long");
    take(&p);
    if (p.next.kind == TOKEN_END)
        fail(&p, &p.next, "the formula is empty");
    parse_from(&p, LEVEL_OR);
    if (p.next.kind != TOKEN_END)
        fail_expecting(&p, "an operator");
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
