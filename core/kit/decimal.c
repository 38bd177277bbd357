/* Short numbers take the exact path of Clinger, "How to read floating point numbers accurately"
 * (1990). The rest go to strtod without their decimal mark, which is all that a locale changes. */
#include <orograph/kit/decimal.h>

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* No halfway point between two doubles has more than 768 significant digits. */
enum { DECISIVE_DIGITS = 770, EXACT_DIGITS = 15, EXACT_POWER = 22, HUGE_EXPONENT = 1000000000 };

typedef struct {
    const char *at, *end;
} cursor;

/* digits x 10^exponent */
typedef struct {
    char digits[DECISIVE_DIGITS + 32];
    int32_t count;
    int64_t exponent;
} numeral;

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

/* Returns how many there were. Of those past the decisive ones it only matters if any is not 0. */
static int64_t take_digits(cursor *c, numeral *n)
{
    const char *first = c->at;
    for (; at_digit(c); c->at++) {
        if (n->count < DECISIVE_DIGITS) {
            n->digits[n->count] = *c->at;
            n->count += n->count > 0 || *c->at != '0';
        } else {
            n->exponent++;
            if (*c->at != '0')
                n->digits[DECISIVE_DIGITS - 1] = '1';
        }
    }
    return c->at - first;
}

static void take_exponent(cursor *c, numeral *n)
{
    cursor rest = *c;
    if (!takes(&rest, 'e', 'E'))
        return;
    const bool negative = takes_minus(&rest);
    int64_t size = 0;
    for (; at_digit(&rest); c->at = ++rest.at)
        size = size < HUGE_EXPONENT ? size * 10 + (*rest.at - '0') : size;
    n->exponent += negative ? -size : size;
}

static double value_of(numeral *n)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (n->count == 0)
        return 0;
    if (n->count > EXACT_DIGITS || llabs(n->exponent) > EXACT_POWER) {
        snprintf(n->digits + n->count, sizeof n->digits - DECISIVE_DIGITS, "e%lld",
                 (long long)n->exponent);
        return strtod(n->digits, NULL);
    }
    int64_t whole = 0;
    for (int32_t i = 0; i < n->count; i++)
        whole = whole * 10 + (n->digits[i] - '0');
    return n->exponent < 0 ? (double)whole / powers[-n->exponent]
                           : (double)whole * powers[n->exponent];
}

size_t decimal_scan(const char *text, size_t length, char mark, double *value)
{
    cursor c = {text, text + length};
    numeral n;
    n.count = 0;
    n.exponent = 0;
    const bool negative = takes_minus(&c);
    const int64_t wholes = take_digits(&c, &n);
    const int64_t decimals = takes(&c, '.', mark) ? take_digits(&c, &n) : 0;
    if (wholes + decimals == 0)
        return 0;
    n.exponent -= decimals;
    take_exponent(&c, &n);
    const double size = value_of(&n);
    *value = negative ? -size : size;
    return (size_t)(c.at - text);
}

bool decimal_parse(const char *text, size_t length, double *value)
{
    return length > 0 && decimal_scan(text, length, ',', value) == length && isfinite(*value);
}
