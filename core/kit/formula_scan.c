#include "formula_scan.h"

#include <math.h>
#include <orograph/kit/decimal.h>
#include <stdarg.h>
#include <stdio.h>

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

void parser_fail(parser *p, const token *at, const char *format, ...)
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

int token_shown(const token *t)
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

bool token_spells(const token *t, const char *text)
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

static void scan_number(parser *p)
{
    p->next.length =
        decimal_scan(p->next.text, (size_t)(p->end - p->next.text), '.', &p->next.number);
    const size_t bare = p->next.length;
    scan_word(p);
    if (p->next.length > bare)
        parser_fail(p, &p->next, "\"%.*s\" is not a number; write a bare number, and * to multiply",
                    token_shown(&p->next), p->next.text);
    else if (isinf(p->next.number))
        parser_fail(p, &p->next, "%.*s is too large a number", token_shown(&p->next), p->next.text);
}

static void scan_string(parser *p)
{
    const char *open = p->next.text;
    const char *close = memchr(open + 1, *open, (size_t)(p->end - open - 1));
    if (close)
        p->next.length = (size_t)(close - open) + 1;
    else
        parser_fail(p, &p->next, "a string has no closing %c", *open);
}

static void refuse_character(parser *p)
{
    const char *at = p->next.text;
    for (size_t i = 0; i < ORO_COUNT(strays); i++) {
        const size_t length = strlen(strays[i].text);
        if (length <= (size_t)(p->end - at) && memcmp(at, strays[i].text, length) == 0) {
            parser_fail(p, &p->next, "found %s", strays[i].advice);
            return;
        }
    }
    if (*at > ' ' && *at <= '~')
        parser_fail(p, &p->next, "\"%c\" has no meaning in a formula", *at);
    else
        parser_fail(p, &p->next, "found a character that is not plain ASCII text (byte 0x%02X)",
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

token parser_take(parser *p)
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

bool parser_take_if(parser *p, const char *text)
{
    const bool found = token_spells(&p->next, text);
    if (found)
        parser_take(p);
    return found;
}

void parser_fail_expecting(parser *p, const char *what)
{
    const token found = p->next;
    if (found.kind == TOKEN_END)
        parser_fail(p, &found, "expected %s, but the formula ends", what);
    else
        parser_fail(p, &found, "expected %s, but found \"%.*s\"%s", what, token_shown(&found),
                    found.text,
                    token_spells(&found, ",") && is_digit(peek(p, 0))
                        ? "; the comma is ambiguous: write 0.5 for a half, and 1025 without one"
                        : "");
}
