/* Reading and printing numbers, against the C library. */
#include <inttypes.h>
#include <math.h>
#include <orograph/hash.h>
#include <orograph/kit/decimal.h>
#include <orograph/plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "suite.h"

static bool parses(const char *text, double *value)
{
    return decimal_parse(text, strlen(text), value);
}

static void numbers_are_rounded_as_strtod_does(void)
{
    int32_t wrong = 0;
    for (int64_t i = 0; i < 20000; i++) {
        char text[64];
        snprintf(text, sizeof text, "%.*fe%d", (int)(i % 20),
                 oro_unit(oro_hash(1, i)) * 2000 - 1000, (int)(i % 61) - 30);
        double value = 0;
        wrong += !parses(text, &value) || value != strtod(text, NULL);
    }
    CU_ASSERT_EQUAL(wrong, 0);
}

/* Halfway between two doubles, cut to 16 to 19 digits, is as near to a tie as those can come. */
static void near_ties_are_rounded_as_strtod_does(void)
{
    int32_t wrong = 0;
    for (int64_t i = 0; i < 100000; i++) {
        const double low = ldexp(1 + oro_unit(oro_hash(2, i)), (int)(i % 83) - 20);
        const long double tie = ((long double)low + nextafter(low, INFINITY)) / 2;
        char text[64];
        snprintf(text, sizeof text, "%.*Le", 15 + (int)(i % 4), tie);
        double value = 0;
        wrong += !parses(text, &value) || value != strtod(text, NULL);
    }
    CU_ASSERT_EQUAL(wrong, 0);
}

static void digits_are_printed_as_printf_does(void)
{
    int32_t wrong = 0;
    for (int64_t i = 0; i < 20000; i++) {
        const uint64_t units = oro_hash(3, i) >> i % 64;
        const int decimals = (int)(i % 23);
        char ours[64], theirs[64];
        ours[decimal_print(ours, units, decimals)] = 0;
        const int wholes =
            snprintf(theirs, sizeof theirs, "%0*" PRIu64, decimals + 1, units) - decimals;
        wrong += strncmp(ours, theirs, (size_t)wholes) != 0 ||
                 ours[wholes] != (decimals ? '.' : 0) ||
                 strcmp(ours + wholes + (decimals > 0), theirs + wholes) != 0;
    }
    CU_ASSERT_EQUAL(wrong, 0);
}

static void a_comma_is_a_decimal_mark(void)
{
    double value = 0;
    CU_ASSERT(parses("-,5E1", &value) && value == -5);
}

static void anything_else_is_refused(void)
{
    static const char *const texts[] = {
        "",    "-",  ".",  "e5",   "1e",  "1e+", "1.2.3", "1,2,3",
        "--1", " 1", "1 ", "0x10", "inf", "nan", "1e999", "1e99999999999999999999"};
    for (size_t i = 0; i < ORO_COUNT(texts); i++) {
        double value;
        CU_ASSERT_FALSE(parses(texts[i], &value));
    }
}

SUITE(TEST(numbers_are_rounded_as_strtod_does), TEST(near_ties_are_rounded_as_strtod_does),
      TEST(digits_are_printed_as_printf_does), TEST(a_comma_is_a_decimal_mark),
      TEST(anything_else_is_refused))
