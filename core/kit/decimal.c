/* Short numbers take the exact path of Clinger, "How to read floating point numbers accurately"
 * (1990). The rest go to strtod without their decimal mark, which is all that a locale changes. */
#include <orograph/kit/decimal.h>

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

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
        n->digits[(size_t)n->count + decimal_print_exponent(n->digits + n->count, n->exponent)] = 0;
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

enum { MOST_DIGITS = 20 };

static const uint64_t TENS[MOST_DIGITS] = {1u,
                                           10u,
                                           100u,
                                           1000u,
                                           10000u,
                                           100000u,
                                           1000000u,
                                           10000000u,
                                           100000000u,
                                           1000000000u,
                                           10000000000u,
                                           100000000000u,
                                           1000000000000u,
                                           10000000000000u,
                                           100000000000000u,
                                           1000000000000000u,
                                           10000000000000000u,
                                           100000000000000000u,
                                           1000000000000000000u,
                                           10000000000000000000u};

int32_t decimal_digits(uint64_t whole)
{
    /* 1233 / 4096 is just under log10(2). */
    const int32_t least = (64 - __builtin_clzll(whole | 1)) * 1233 >> 12;
    return least + ((whole | 1) >= TENS[least]);
}

/* Writes a number below 10^8 as `count` digits, and fills 8 bytes. It is split into halves, pairs
 * and digits side by side in one word, where multiplying and shifting divides by 100 and by 10. */
static inline void print_few_digits(char *into, uint32_t whole, int32_t count)
{
    const uint64_t halves = whole / 10000 | (uint64_t)(whole % 10000) << 32;
    const uint64_t hundreds = halves * 10486 >> 20 & 0x0000007f0000007fu;
    const uint64_t pairs = hundreds | (halves - 100 * hundreds) << 16;
    const uint64_t tens = pairs * 103 >> 10 & 0x000f000f000f000fu;
    const uint64_t text =
        (tens | (pairs - 10 * tens) << 8 | 0x3030303030303030u) >> 8 * (8 - count);
    for (int32_t i = 0; i < 8; i++)
        into[i] = (char)(text >> 8 * i);
}

static inline void print_digits(char *into, uint64_t whole, int32_t count)
{
    if (count > 16)
        print_few_digits(into, (uint32_t)(whole / TENS[16]), count - 16);
    if (count > 8)
        print_few_digits(into + (count > 16 ? count - 16 : 0),
                         (uint32_t)(whole / TENS[8] % TENS[8]), count > 16 ? 8 : count - 8);
    if (count > 8)
        print_few_digits(into + count - 8, (uint32_t)(whole % TENS[8]), 8);
    else
        print_few_digits(into, (uint32_t)whole, count);
}

size_t decimal_print(char *into, uint64_t units, int32_t decimals)
{
    const uint64_t whole = decimals <= 0            ? units
                           : decimals < MOST_DIGITS ? units / TENS[decimals]
                                                    : 0;
    const int32_t count = decimal_digits(whole);
    print_digits(into, whole, count);
    if (decimals < 0)
        memset(into + count, '0', (size_t)-decimals);
    if (decimals <= 0)
        return (size_t)(count - decimals);
    into[count] = '.';
    print_digits(into + count + 1, whole ? units - whole * TENS[decimals] : units, decimals);
    return (size_t)count + 1 + (size_t)decimals;
}

size_t decimal_print_exponent(char *into, int64_t exponent)
{
    const uint64_t size = (uint64_t)llabs(exponent);
    const size_t start = size < 10 ? 3 : 2;
    into[0] = 'e';
    into[1] = exponent < 0 ? '-' : '+';
    into[2] = '0';
    return start + decimal_print(into + start, size, 0);
}
