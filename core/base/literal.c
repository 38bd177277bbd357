#include "base/literal.h"

#include "base/lookalike.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <orograph/kit/decimal.h>
#include <stdlib.h>

static const char digits[] = "0123456789";
static const double FARTHEST_METERS = 1e12;

static size_t number_length(const char *typed)
{
    double value;
    return decimal_scan(typed, strlen(typed), '.', &value);
}

/* Of a bound in a table. */
static double value_of(const char *number)
{
    double value = 0;
    decimal_scan(number, strlen(number), '.', &value);
    return value;
}

static const char *ambiguous_comma(const char *typed)
{
    for (const char *at = typed; *at && (at = strchr(at + 1, ','));)
        if (isdigit((unsigned char)at[-1]) && isdigit((unsigned char)at[1]))
            return format("the comma in \"%s\" is ambiguous; use a point for decimals, nothing for "
                          "thousands, and spaces in a list",
                          typed);
    return NULL;
}

static const char *why_no_number(const char *typed, const oro_attr *rules)
{
    const char *lookalike = name_lookalike(typed, strlen(typed)),
               *rest = typed + number_length(typed);
    if (lookalike)
        return format("\"%s\" has %s", typed, lookalike);
    if (!*typed)
        return "the value is empty; give a number";
    if (ambiguous_comma(typed))
        return ambiguous_comma(typed);
    const char *word = typed + strspn(typed, "+-");
    if (same_but_for_case(word, "nan") || same_but_for_case(word, "inf") ||
        same_but_for_case(word, "infinity"))
        return format("\"%s\" is not a finite number", typed);
    if (strpbrk(rest, "+-*/(") || (rest == typed && isalpha((unsigned char)*typed)))
        return format(
            "\"%s\" is not a number; a parameter or an expression goes in braces, as {%s}", typed,
            typed);
    if (rest != typed && !strpbrk(rest, digits))
        return format("\"%s\" is not a bare number; leave out the unit%s%s", typed,
                      rules->unit ? " and give it in " : "", rules->unit ? rules->unit : "");
    return format("\"%s\" is not a number", typed);
}

static const char *check_bounds(const char *typed, const oro_attr *rules, double value)
{
    const char *unit = rules->unit ? format(" %s", rules->unit) : "";
    if (rules->above && !(value > value_of(rules->above)))
        return format("%s is too small; it must be above %s%s", typed, rules->above, unit);
    if (rules->min && value < value_of(rules->min))
        return format("%s is too small; the least is %s%s", typed, rules->min, unit);
    if (rules->max && value > value_of(rules->max))
        return format("%s is too large; the most is %s%s", typed, rules->max, unit);
    if (same(unit, " m") && fabs(value) > FARTHEST_METERS)
        return format("%s is past the limit of 1e12 m either way", typed);
    return NULL;
}

const char *parse_number(const char *typed, const oro_attr *rules, double *value)
{
    if (!*typed || typed[number_length(typed)])
        return why_no_number(typed, rules);
    *value = value_of(typed) + 0.0;
    if (!isfinite(rules->role == ORO_ROLE_FLOAT ? (float)*value : *value))
        return format("%s is too large for a number", typed);
    /* A float must not round onto a bound that it has to stay above. */
    if (rules->role == ORO_ROLE_FLOAT && rules->above &&
        (float)*value == (float)value_of(rules->above))
        *value = value_of(rules->above);
    return check_bounds(typed, rules, *value);
}

static bool is_plain_integer(const char *typed)
{
    typed += *typed == '+' || *typed == '-';
    return *typed && !typed[strspn(typed, digits)];
}

const char *parse_integer(const char *typed, const oro_attr *rules, int64_t *value)
{
    double number;
    const char *fault = parse_number(typed, rules, &number);
    if (fault)
        return fault;
    if (number != floor(number))
        return format("%s is not a whole number", typed);
    const bool is_plain = is_plain_integer(typed), fits = fabs(number) < 0x1p63;
    errno = 0;
    *value = is_plain ? strtoll(typed, NULL, 10) : fits ? (int64_t)number : 0;
    return (is_plain ? errno != 0 : !fits) ? format("%s does not fit in 64 bits", typed) : NULL;
}

const char *parse_seed(const char *typed, uint64_t *value)
{
    if (is_plain_integer(typed) && *typed != '-') {
        errno = 0;
        *value = strtoull(typed, NULL, 10);
        return errno ? format("%s does not fit in 64 bits", typed) : NULL;
    }
    int64_t integer = 0;
    const char *fault = parse_integer(typed, &(oro_attr){.role = ORO_ROLE_INT}, &integer);
    *value = (uint64_t)integer;
    return fault;
}

const char *parse_bool(const char *typed, int32_t *value)
{
    *value = same_but_for_case(typed, "true") || same(typed, "1");
    if (*value || same_but_for_case(typed, "false") || same(typed, "0"))
        return NULL;
    return format("\"%s\" is neither true nor false", typed);
}

const char *parse_choice(const char *typed, const char *choices, int32_t *value)
{
    if ((*value = word_index(choices, typed)) >= 0)
        return NULL;
    const string_list words = split(choices, " ");
    suggestion search = {typed, NULL};
    for (size_t i = 0; i < words.count; i++)
        suggest(&search, words.items[i]);
    return format("\"%s\" is not one of %s%s", typed, joined(&words, "or"),
                  did_you_mean(&search, ""));
}

static const char *check_count(const char *typed, const oro_attr *rules, int64_t count)
{
    enum { LONGEST_QUOTE = 80 };
    if (count >= rules->min_count && (!rules->max_count || count <= rules->max_count))
        return NULL;
    const char *has = format("%s has %lld number%s",
                             strlen(typed) > LONGEST_QUOTE ? "the list" : format("\"%s\"", typed),
                             (long long)count, count == 1 ? "" : "s");
    if (rules->min_count == rules->max_count)
        return format("%s; give %d, separated by spaces", has, rules->min_count);
    return count < rules->min_count ? format("%s; give at least %d", has, rules->min_count)
                                    : format("%s; give at most %d", has, rules->max_count);
}

/* Whether each x stands between two numbers, as in 3x4. */
static bool is_like_a_size(const char *typed)
{
    for (const char *at = typed; (at = strpbrk(at, "xX")); at++)
        if (!isdigit((unsigned char)at[1 + strspn(at + 1, " ")]))
            return false;
    return isdigit((unsigned char)*typed);
}

const char *parse_numbers(const char *typed, const oro_attr *rules, oro_numbers *list)
{
    if (ambiguous_comma(typed))
        return ambiguous_comma(typed);
    const bool is_whole = rules->flags & ORO_WHOLE_NUMBERS,
               is_size = is_whole && is_like_a_size(typed);
    const string_list words = split(typed, is_size ? " \t\n,xX" : " \t\n,");
    double *values = NEW_ARRAY(double, words.count);
    *list = (oro_numbers){values, (int64_t)words.count};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (i > 0 && rules->unit && same(word, rules->unit))
            word = format("%s %s", words.items[i - 1], word);
        const char *fault = parse_number(word, rules, &values[i]);
        if (fault)
            return fault;
        if (is_whole && values[i] != floor(values[i]))
            return format("%s is not a whole number", word);
    }
    /* An empty list counts as absent, so that a parameter can leave it out. */
    return words.count || rules->preset || rules->flags & ORO_REQUIRED
               ? check_count(typed, rules, list->count)
               : NULL;
}

const char *parse_color(const char *typed, oro_color *color)
{
    const size_t length = *typed == '#' ? strspn(typed + 1, "0123456789abcdefABCDEF") : 0;
    if ((length != 3 && length != 6 && length != 8) || typed[length + 1])
        return format("\"%s\" is not a color; write it like #2d5a27", typed);
    const size_t width = length == 3 ? 1 : 2;
    float parts[4] = {1, 1, 1, 1};
    for (size_t i = 0; i < length / width; i++)
        parts[i] = (float)strtol(copy_bytes(typed + 1 + i * width, width), NULL, 16) /
                   (width == 1 ? 15.0f : 255.0f);
    *color = (oro_color){parts[0], parts[1], parts[2], parts[3]};
    return NULL;
}

const char *check_file_name(const char *typed)
{
    if (!*typed)
        return "the file name is empty";
    if (has_control_character(typed))
        return "the file name has a control character";
    if (strchr(typed, '\\'))
        return format("\"%s\" has a backslash; separate folders with /", typed);
    return NULL;
}
