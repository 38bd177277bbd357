/* Numbers as spreadsheets write them. "1,025" may be about one or about a thousand, and counts
 * only if other numbers in its file show which. */
#include "vector/csv/csv.h"

#include <math.h>
#include <orograph/kit/decimal.h>

enum { MOST_DIGITS = 400, MOST_MARKS = 8, LARGEST_EXPONENT = 9999 };

/* Digits, and the marks among them: a point, a comma, or a space for any other. */
typedef struct {
    bool is_negative;
    char digits[MOST_DIGITS + 16];
    int32_t digit_count, mark_count, exponent;
    char marks[MOST_MARKS];
    int32_t places[MOST_MARKS]; /* how many digits precede each mark */
} numeral;

static bool skip(const char **text, const char *word)
{
    const bool found = **text == *word && strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool take_minus(const char **text)
{
    return !skip(text, "+") && (skip(text, "-") || skip(text, "\u2212"));
}

static char take_mark(const char **text)
{
    if (**text == '.' || **text == ',')
        return *(*text)++;
    const bool found = skip(text, " ") || skip(text, "'") || skip(text, "\u00A0") ||
                       skip(text, "\u202F") || skip(text, "\u2019");
    return found ? ' ' : 0;
}

static bool take_exponent(const char **text, int32_t *exponent)
{
    if (!skip(text, "e") && !skip(text, "E"))
        return true;
    const bool is_negative = take_minus(text), has_digits = is_digit(**text);
    for (; is_digit(**text); ++*text)
        *exponent = *exponent > LARGEST_EXPONENT ? *exponent : 10 * *exponent + (**text - '0');
    *exponent = is_negative ? -*exponent : *exponent;
    return has_digits;
}

static bool scan_numeral(const char *text, numeral *n)
{
    n->digit_count = n->mark_count = n->exponent = 0;
    n->is_negative = take_minus(&text);
    while (n->digit_count < MOST_DIGITS && n->mark_count < MOST_MARKS) {
        if (is_digit(*text)) {
            n->digits[n->digit_count++] = *text++;
            continue;
        }
        n->marks[n->mark_count] = take_mark(&text);
        if (!n->marks[n->mark_count])
            break;
        n->places[n->mark_count++] = n->digit_count;
    }
    return n->digit_count > 0 && take_exponent(&text, &n->exponent) && !*text;
}

/* Whether the first `count` marks can part thousands. */
static bool can_group(const numeral *n, int32_t count)
{
    if (count > 0 && (n->places[0] < 1 || n->places[0] > 3 || n->digits[0] == '0'))
        return false;
    for (int32_t i = 0; i < count; i++) {
        const int32_t end = i + 1 < n->mark_count ? n->places[i + 1] : n->digit_count;
        if (n->marks[i] != n->marks[0] || end - n->places[i] != 3)
            return false;
    }
    return true;
}

static bool can_be_whole(const numeral *n)
{
    return can_group(n, n->mark_count) && (n->mark_count == 0 || n->exponent == 0);
}

/* The last mark, if it can be the decimal one; otherwise 0. */
static char decimal_mark(const numeral *n)
{
    const int32_t last = n->mark_count - 1;
    if (last < 0 || n->marks[last] == ' ' || (last > 0 && n->marks[last] == n->marks[0]) ||
        !can_group(n, last))
        return 0;
    return n->marks[last];
}

void learn_style(number_style *style, const char *cell)
{
    numeral n;
    if (style->decimal_point && !strchr(cell, ','))
        return;
    if (!scan_numeral(cell, &n) || !decimal_mark(&n) || can_be_whole(&n))
        return;
    style->decimal_point |= decimal_mark(&n) == '.';
    style->decimal_comma |= decimal_mark(&n) == ',';
    style->groups |= n.mark_count > 1 && n.marks[0] != ' ';
}

number_verdict parse_number(const number_style *style, const char *cell, double *value)
{
    if (!style->decimal_comma && *cell && !cell[decimal_scan(cell, strlen(cell), '.', value)])
        return isfinite(*value) ? NUMBER : NOT_A_NUMBER;
    numeral n;
    if (!scan_numeral(cell, &n))
        return NOT_A_NUMBER;
    const char mark = decimal_mark(&n);
    bool has_fraction = mark != 0;
    if (!has_fraction && !can_be_whole(&n))
        return NOT_A_NUMBER;
    if (has_fraction && can_be_whole(&n)) {
        has_fraction =
            mark == '.' ? !style->decimal_comma : style->decimal_comma && !style->decimal_point;
        if (!has_fraction && (!style->groups || style->decimal_point == style->decimal_comma))
            return AMBIGUOUS;
    }
    const int32_t decimals = has_fraction ? n.digit_count - n.places[n.mark_count - 1] : 0;
    const size_t length = (size_t)n.digit_count +
                          decimal_print_exponent(n.digits + n.digit_count, n.exponent - decimals);
    decimal_scan(n.digits, length, '.', value);
    *value = n.is_negative ? -*value : *value;
    return isfinite(*value) ? NUMBER : NOT_A_NUMBER;
}
