#include "suite.h"
#include <orograph/kit/formula.h>
#include <orograph/kit/spelling.h>

#include <math.h>
#include <orograph/math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { ROOM = 4096 };

static formula_step steps[ROOM];
static formula_error error;

/* Every name is 3. NaN if the steps are not a program that leaves one value. */
static double evaluate(const formula_step *program, int32_t count)
{
    static double stack[ROOM];
    int32_t depth = 0;
    for (const formula_step *step = program; step < program + count; step++) {
        const int32_t arity = formula_arity(step->op);
        depth -= arity;
        CU_ASSERT_FATAL(depth >= 0);
        stack[depth] = arity                      ? formula_apply(step->op, stack + depth)
                       : step->op == FORMULA_NAME ? 3
                                                  : step->number;
        depth++;
    }
    CU_ASSERT(count == 0 || depth == 1);
    return depth == 1 ? stack[0] : (double)NAN;
}

static double value(const char *text)
{
    return evaluate(steps, formula_parse(text, strlen(text), steps, &error));
}

static bool refused(const char *text, int32_t column, const char *words)
{
    return formula_parse(text, strlen(text), steps, &error) == 0 && error.column == column &&
           strstr(error.message, words);
}

static void operators_bind_as_in_mathematics(void)
{
    CU_ASSERT(value("1 + 2 * 3 - 4 / 8") == 6.5);
    CU_ASSERT(value("10 - 3 - 2") == 5);
    CU_ASSERT(value("-2 ^ 2") == -4);
    CU_ASSERT(value("2 ^ 3 ^ 2") == 512);
    CU_ASSERT(value("2 ^ -1 * 6") == 3);
    CU_ASSERT(value("n - -n * +(1 + 1)") == 9);
    CU_ASSERT(value("-7 % 5") == 3);
    CU_ASSERT(value("1 or 0 and 0") == 1);
    CU_ASSERT(value("not 1 > 2 and n + 1 == 4") == 1);
    CU_ASSERT(value("not (0) and (0)") == 0);
}

static void numbers_read_as_in_c(void)
{
    CU_ASSERT(value(".5") == 0.5 && value("5.") == 5 && value("0.1") == 0.1);
    CU_ASSERT(value("1e3") == 1000 && value("12.5E-1") == 1.25 && value("1e+2") == 100);
    CU_ASSERT(value("1e-99999999999") == 0);
    CU_ASSERT(value("pi") == M_PI && value("true") == 1 && value("false") == 0);
}

static void round_results_are_exact(void)
{
    CU_ASSERT(value("10 ^ 15") == 1e15 && value("pow(-2, 3)") == -8 && value("0 ^ 0") == 1);
    CU_ASSERT(value("sin(180)") == 0 && value("cos(180)") == -1 && value("sin(90)") == 1);
    CU_ASSERT(value("round(2.5)") == 3 && value("round(-2.5)") == -3);
    CU_ASSERT(value("round(0.49999999999999994)") == 0);
    CU_ASSERT(value("floor(-1.5)") == -2 && value("ceil(-1.5)") == -1);
    CU_ASSERT(value("min(4, 2, 3)") == 2 && value("max(1, 2, 9, 3)") == 9);
    CU_ASSERT(value("if(lt(1, 2), 5, 6) + ge(2, 2) + ne(1, 1) + and(1, 2, 0)") == 6);
    CU_ASSERT(value("clamp(7, 0, 5) + mix(10, 20, 0.25) + hypot(3, 4)") == 22.5);
    CU_ASSERT(value("smoothstep(0, 4, 1)") == 0.15625 && value("smoothstep(1, 1, 1)") == 1);
}

static void functions_agree_with_libm(void)
{
    CU_ASSERT_DOUBLE_EQUAL(value("exp(1.5) + log(7) + sqrt(2)"), exp(1.5) + log(7) + sqrt(2),
                           1e-12);
    CU_ASSERT_DOUBLE_EQUAL(value("2.5 ^ 1.7"), pow(2.5, 1.7), 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(value("(-1.01) ^ 101"), pow(-1.01, 101), 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(value("tan(20)"), tan(M_PI / 9), 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(value("asin(0.5) + acos(-0.5)"), 150, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(value("atan(1) - atan2(-1, -1)"), 180, 1e-12);
}

static void what_has_no_value_is_not_finite(void)
{
    const char *const texts[] = {"1 / 0",     "1 % 0",    "sqrt(-1)",  "log(0)",
                                 "log(-1)",   "asin(2)",  "acos(2)",   "tan(90)",
                                 "exp(1000)", "0 ^ -0.5", "(-8) ^ 0.5"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        CU_ASSERT(!isfinite(value(texts[i])));
}

static void names_and_strings_point_into_the_text(void)
{
    const char *text = "'d\xc3\xa9' == world.size";
    CU_ASSERT_FATAL(formula_parse(text, strlen(text), steps, &error) == 3);
    CU_ASSERT(steps[0].op == FORMULA_STRING && steps[0].text == text + 1 && steps[0].length == 3);
    CU_ASSERT(steps[1].op == FORMULA_NAME && steps[1].length == 10 && steps[1].column == 9);
    CU_ASSERT(steps[2].op == FORMULA_EQUAL);
}

static void errors_say_where_and_what(void)
{
    CU_ASSERT(refused(" ", 2, "empty"));
    CU_ASSERT(refused("1 +", 4, "expected a value"));
    CU_ASSERT(refused("(1 2", 4, "\")\""));
    CU_ASSERT(refused("1 + sqr(2)", 5, "did you mean \"sqrt\""));
    CU_ASSERT(refused("min(1)", 1, "2 or more"));
    CU_ASSERT(refused("abs(1, 2)", 1, "1 argument, not 2"));
    CU_ASSERT(refused("1 < 2 < 3", 7, "chain"));
    CU_ASSERT(refused("0,5", 2, "ambiguous"));
    CU_ASSERT(refused("3km", 1, "bare number"));
    CU_ASSERT(refused("1e999", 1, "too large"));
    CU_ASSERT(refused("'open", 1, "closing"));
    CU_ASSERT(refused("a && b", 3, "\"and\""));
    CU_ASSERT(refused("a = b", 3, "=="));
    CU_ASSERT(refused("2 \xe2\x88\x92 1", 3, "Unicode minus"));
    CU_ASSERT(refused("\xe2\x80\x98x", 1, "curly quote"));
    CU_ASSERT(refused("2\xc2\xa0+ 1", 2, "no-break space"));
}

static void nesting_has_a_limit(void)
{
    char text[2 * FORMULA_MAX_NESTING + 4] = {0};
    memset(text, '(', FORMULA_MAX_NESTING + 1);
    text[FORMULA_MAX_NESTING + 1] = '7';
    memset(text + FORMULA_MAX_NESTING + 2, ')', FORMULA_MAX_NESTING);
    CU_ASSERT(value(text + 1) == 7);
    CU_ASSERT(refused(text, FORMULA_MAX_NESTING + 2, "256"));
}

/* The buffers fit exactly, so that a sanitizer sees any overrun. */
static void any_text_gives_a_program_or_a_message(void)
{
    const char *const pieces[] = {"1", "n", "-", "+", "(",   ")",    ",", "^",    "<",
                                  "=", "'", ".", "e", "if(", "min(", " ", "not ", "\xe2"};
    int32_t parsed = 0;
    for (uint64_t trial = 0; trial < 50000; trial++) {
        char joined[64];
        char *end = joined;
        for (int64_t i = 0; i <= (int64_t)trial % 9; i++)
            end = stpcpy(end, pieces[oro_hash(trial, i) % (sizeof pieces / sizeof *pieces)]);
        const size_t length = (size_t)(end - joined);
        char *text = memcpy(malloc(length), joined, length);
        formula_step *program = malloc((length + 1) * sizeof *program);
        error.message[0] = '\0';
        const int32_t count = formula_parse(text, length, program, &error);
        CU_ASSERT((count == 0) == (error.message[0] != '\0'));
        evaluate(program, count);
        parsed += count > 1;
        free(program);
        free(text);
    }
    CU_ASSERT(parsed > 100);
}

static void slips_are_close_and_other_words_are_not(void)
{
    CU_ASSERT(spelling_distance("kitten", "sitting") == 3 && spelling_distance("", "abc") == 3);
    CU_ASSERT(spelling_distance("Sea_Level", "sea-level") == 0);
    CU_ASSERT(spelling_distance("widht", "width") == 1);
    CU_ASSERT(spelling_is_close("octave", "octaves") && spelling_is_close("tal", "tall"));
    CU_ASSERT(!spelling_is_close("x", "y") && !spelling_is_close("depth", "radius"));
}

SUITE(TEST(operators_bind_as_in_mathematics), TEST(numbers_read_as_in_c),
      TEST(round_results_are_exact), TEST(functions_agree_with_libm),
      TEST(what_has_no_value_is_not_finite), TEST(names_and_strings_point_into_the_text),
      TEST(errors_say_where_and_what), TEST(nesting_has_a_limit),
      TEST(any_text_gives_a_program_or_a_message), TEST(slips_are_close_and_other_words_are_not))
