/* Short numbers take the exact path of Clinger, "How to read floating point numbers accurately"
 * (1990), and those of up to 19 digits a division with Dekker's exact product (1971). The rest go
 * to strtod without their decimal mark, which is all that a locale changes. */
#include <orograph/kit/decimal.h>

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* No halfway point between two doubles has more than 768 significant digits. */
enum { DECISIVE_DIGITS = 771, QUICK_DIGITS = 19, EXACT_POWER = 22, HUGE_EXPONENT = 1000000000 };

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

/* Appends them to `whole`, which may wrap around, and returns how many there were. */
static int64_t take_digits(cursor *c, uint64_t *whole)
{
    const char *first = c->at;
    for (; at_digit(c); c->at++)
        *whole = *whole * 10 + (uint64_t)(*c->at - '0');
    return c->at - first;
}

static int64_t take_exponent(cursor *c)
{
    cursor rest = *c;
    if (!takes(&rest, 'e', 'E'))
        return 0;
    const bool negative = takes_minus(&rest);
    int64_t size = 0;
    for (; at_digit(&rest); c->at = ++rest.at)
        size = size < HUGE_EXPONENT ? size * 10 + (*rest.at - '0') : size;
    return negative ? -size : size;
}

/* Its first 26 bits. */
static double upper_half(double value)
{
    const double spread = value * (0x1p27 + 1);
    return spread - (spread - value);
}

/* Rounded once; or NaN if it lies too near halfway between two doubles to tell. */
static double long_quotient(uint64_t whole, double power)
{
    const uint64_t low = whole % 2048; /* the other bits fit a double */
    const double high = (double)(whole - low), quotient = high / power, product = quotient * power;
    const double q = upper_half(quotient), q_rest = quotient - q;
    const double p = upper_half(power), p_rest = power - p;
    const double lost = q * p - product + q * p_rest + q_rest * p + q_rest * p_rest;
    const double rest = (high - product - lost + (double)low) / power;
    const double value = quotient + rest * (1 - 0x1p-50);
    return value == quotient + rest * (1 + 0x1p-50) ? value : NAN;
}

/* whole x 10^exponent, or NaN if that takes more than doubles. */
static double quick_value(uint64_t whole, int64_t exponent)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const bool fits_double = whole <= (uint64_t)1 << 53;
    if (llabs(exponent) > EXACT_POWER)
        return NAN;
    if (exponent > 0)
        return fits_double ? (double)whole * powers[exponent] : NAN;
    return fits_double ? (double)whole / powers[-exponent]
                       : long_quotient(whole, powers[-exponent]);
}

/* The same for any digits, among which may be a mark. Of those past the decisive ones it only
 * matters if any is not 0. */
static double slow_value(cursor c, int64_t exponent)
{
    char digits[DECISIVE_DIGITS + 32] = "0";
    size_t count = 1;
    for (; c.at < c.end; c.at++) {
        if (!at_digit(&c))
            continue;
        if (count < DECISIVE_DIGITS) {
            digits[count] = *c.at;
            count += count > 1 || *c.at != '0';
        } else {
            exponent++;
            if (*c.at != '0')
                digits[DECISIVE_DIGITS - 1] = '1';
        }
    }
    digits[count + decimal_print_exponent(digits + count, exponent)] = 0;
    return strtod(digits, NULL);
}

size_t decimal_scan(const char *text, size_t length, char mark, double *value)
{
    cursor c = {text, text + length};
    const bool negative = takes_minus(&c);
    const char *const first = c.at;
    uint64_t whole = 0;
    const int64_t wholes = take_digits(&c, &whole);
    const int64_t decimals = takes(&c, '.', mark) ? take_digits(&c, &whole) : 0;
    if (wholes + decimals == 0)
        return 0;
    const cursor digits = {first, c.at};
    const int64_t exponent = take_exponent(&c) - decimals;
    double size = wholes + decimals <= QUICK_DIGITS ? quick_value(whole, exponent) : NAN;
    if (isnan(size))
        size = slow_value(digits, exponent);
    *value = negative ? -size : size;
    return (size_t)(c.at - text);
}

bool decimal_parse(const char *text, size_t length, double *value)
{
    return length > 0 && decimal_scan(text, length, ',', value) == length && isfinite(*value);
}

enum { MOST_DIGITS = 20, WORD_DIGITS = 8 };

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

/* A number below 10^8 as a word with a digit in each byte, the first in the lowest. It is split
 * into halves, pairs and digits side by side, dividing by multiplying and shifting. */
static inline uint64_t word_of(uint32_t whole)
{
    const uint64_t halves = whole / 10000 | (uint64_t)(whole % 10000) << 32;
    const uint64_t hundreds = halves * 10486 >> 20 & 0x0000007f0000007fu;
    const uint64_t pairs = hundreds | (halves - 100 * hundreds) << 16;
    const uint64_t tens = pairs * 103 >> 10 & 0x000f000f000f000fu;
    return tens | (pairs - 10 * tens) << 8;
}

/* Writes a word's last `count` digits, one or more, and fills 8 bytes. */
static inline void print_word(char *into, uint64_t word, int32_t count)
{
    uint64_t bytes = (word | 0x3030303030303030u) >> 8 * (WORD_DIGITS - count);
    bytes = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(bytes) : bytes;
    memcpy(into, &bytes, sizeof bytes);
}

static inline void print_few_digits(char *into, uint32_t whole, int32_t count)
{
    print_word(into, word_of(whole), count);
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

/* Apart, so that the usual case saves no registers. */
static __attribute__((noinline)) size_t print_long(char *into, uint64_t units, int32_t decimals)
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

size_t decimal_print(char *into, uint64_t units, int32_t decimals)
{
    if (units >= TENS[WORD_DIGITS] || decimals < 0 || decimals >= WORD_DIGITS)
        return print_long(into, units, decimals);
    /* The length is not taken from the word, so the next number need not wait for that. */
    const int32_t digits = decimal_digits(units);
    const int32_t wholes = digits > decimals ? digits - decimals : 1;
    const uint64_t word = word_of((uint32_t)units);
    print_word(into, word, wholes + decimals);
    if (decimals == 0)
        return (size_t)wholes;
    into[wholes] = '.';
    print_word(into + wholes + 1, word, decimals);
    return (size_t)wholes + 1 + (size_t)decimals;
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
