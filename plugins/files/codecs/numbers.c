/* Short numbers take the exact path of Clinger, "How to read floating point numbers accurately"
 * (1990). The rest go to strtod without their decimal mark, which is all that a locale changes. */
#include "files/codecs/numbers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_DIGITS = 400, EXACT_DIGITS = 15, EXACT_POWER = 22, HUGE_EXPONENT = 100000 };

typedef struct {
    const char *at, *end;
} cursor;

static bool takes(cursor *c, char either, char other)
{
    const bool found = c->at < c->end && (*c->at == either || *c->at == other);
    c->at += found;
    return found;
}

static bool takes_minus(cursor *c)
{
    return takes(c, '-', '+') && c->at[-1] == '-';
}

static bool at_digit(const cursor *c)
{
    return c->at < c->end && *c->at >= '0' && *c->at <= '9';
}

static bool read_exponent(cursor *c, int32_t *exponent)
{
    const bool negative = takes_minus(c);
    if (!at_digit(c))
        return false;
    int32_t size = 0;
    for (; at_digit(c); c->at++)
        size = size < HUGE_EXPONENT ? size * 10 + (*c->at - '0') : size;
    *exponent += negative ? -size : size;
    return true;
}

/* digits x 10^exponent. `digits` has room for the exponent's text. */
static double scaled(char *digits, int32_t count, int32_t exponent)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (count > EXACT_DIGITS || abs(exponent) > EXACT_POWER) {
        snprintf(digits + count, ORO_NUMBER_SIZE, "e%d", exponent);
        return strtod(digits, NULL);
    }
    int64_t whole = 0;
    for (int32_t i = 0; i < count; i++)
        whole = whole * 10 + (digits[i] - '0');
    return exponent < 0 ? (double)whole / powers[-exponent] : (double)whole * powers[exponent];
}

bool parse_number(const char *text, int64_t length, double *value)
{
    if (length > MOST_DIGITS)
        return false;
    cursor c = {text, text + length};
    const bool negative = takes_minus(&c);
    char digits[MOST_DIGITS + ORO_NUMBER_SIZE];
    int32_t count = 0, exponent = 0;
    while (at_digit(&c))
        digits[count++] = *c.at++;
    if (takes(&c, '.', ','))
        for (; at_digit(&c); exponent--)
            digits[count++] = *c.at++;
    if (count == 0 || (takes(&c, 'e', 'E') && !read_exponent(&c, &exponent)) || c.at != c.end)
        return false;
    const double size = scaled(digits, count, exponent);
    *value = negative ? -size : size;
    return isfinite(size);
}
