#include "base/text.h"

#include "base/shortest.h"
#include <orograph/kit/decimal.h>

#include <orograph/kit/spelling.h>

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static char *room_for(text *to, size_t length)
{
    to->bytes = arena_make_room(to->bytes, to->length + length + 1, &to->room, 1);
    char *end = to->bytes + to->length;
    to->length += length;
    return end;
}

void text_add_bytes(text *to, const char *bytes, size_t length)
{
    memcpy(room_for(to, length), bytes, length);
}

static void add_formatted(text *to, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    vsnprintf(room_for(to, length), length + 1, format, again);
    va_end(again);
}

void text_add(text *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(to, format, arguments);
    va_end(arguments);
}

const char *text_string(const text *built)
{
    return built->bytes ? built->bytes : "";
}

char *format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text result = {0};
    add_formatted(&result, format, arguments);
    va_end(arguments);
    return result.bytes;
}

char *copy_bytes(const char *bytes, size_t length)
{
    return memcpy(arena_alloc(length + 1, 1), bytes, length);
}

char *copy_string(const char *string)
{
    return string ? copy_bytes(string, strlen(string)) : NULL;
}

char *trimmed(const char *string)
{
    static const char blanks[] = " \t\r\n";
    string += strspn(string, blanks);
    size_t length = strlen(string);
    while (length && strchr(blanks, string[length - 1]))
        length--;
    return copy_bytes(string, length);
}

string_list split(const char *string, const char *separators)
{
    string_list parts = {0};
    while (*(string += strspn(string, separators))) {
        const size_t length = strcspn(string, separators);
        APPEND(parts, copy_bytes(string, length));
        string += length;
    }
    return parts;
}

string_list copy_strings(const char *const *strings)
{
    string_list copies = {0};
    for (; strings && *strings; strings++)
        APPEND(copies, format("%s", *strings));
    return copies;
}

int32_t word_index(const char *words, const char *word)
{
    const size_t wanted = strlen(word);
    for (int32_t index = 0; *(words += strspn(words, " ")); index++) {
        const size_t length = strcspn(words, " ");
        if (length == wanted && memcmp(words, word, length) == 0)
            return index;
        words += length;
    }
    return -1;
}

const char *joined(const string_list *words, const char *last)
{
    text result = {0};
    for (size_t i = 0; i < words->count; i++) {
        if (i > 0 && i + 1 == words->count)
            text_add(&result, " %s ", last);
        else if (i > 0)
            text_add(&result, ", ");
        text_add(&result, "%s", words->items[i]);
    }
    return text_string(&result);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void sort_strings(string_list *strings)
{
    if (strings->count)
        qsort(strings->items, strings->count, sizeof *strings->items, compare_strings);
}

bool same_but_for_case(const char *a, const char *b)
{
    for (; *a && tolower((unsigned char)*a) == tolower((unsigned char)*b); a++)
        b++;
    return !*a && !*b;
}

bool starts_with(const char *string, const char *start)
{
    return strncmp(string, start, strlen(start)) == 0;
}

bool ends_with(const char *string, const char *end)
{
    const size_t length = strlen(string), end_length = strlen(end);
    return length >= end_length && same(string + length - end_length, end);
}

bool has_control_character(const char *string)
{
    for (; *string; string++)
        if ((unsigned char)*string < ' ' || *string == 0x7f)
            return true;
    return false;
}

static size_t print_size(char *into, double size, bool as_float)
{
    enum { MOST_LEADING_ZEROS = 3, MOST_WHOLE_DIGITS = 21 };
    if (size < 0x1p63 && size == (double)(int64_t)size)
        return decimal_print(into, (uint64_t)(int64_t)size, 0);
    if (!isfinite(size)) {
        memcpy(into, isnan(size) ? "nan" : "inf", sizeof "nan");
        return strlen(into);
    }
    const shortest number = as_float ? shortest_of_float((float)size) : shortest_of_double(size);
    const int32_t count = decimal_digits(number.digits), wholes = count + number.exponent;
    if (wholes >= -MOST_LEADING_ZEROS && wholes <= MOST_WHOLE_DIGITS)
        return decimal_print(into, number.digits, -number.exponent);
    const size_t length = decimal_print(into, number.digits, count - 1);
    return length + decimal_print_exponent(into + length, wholes - 1);
}

int32_t format_number(char *into, double value, int32_t as_float)
{
    if (as_float)
        value = (float)value;
    into[0] = '-';
    size_t length = value < 0;
    length += print_size(into + length, fabs(value), as_float);
    into[length] = 0;
    return (int32_t)length;
}

const char *number_text(double value)
{
    char *result = arena_alloc(ORO_NUMBER_SIZE, 1);
    format_number(result, value, 0);
    return result;
}

const char *size_text(double bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < ORO_COUNT(units); unit++)
        bytes /= 1024;
    return format("%.*f %s", bytes < 100 && bytes != floor(bytes), bytes, units[unit]);
}

void suggest(suggestion *search, const char *candidate)
{
    if (!spelling_is_close(search->typed, candidate))
        return;
    if (!search->best || spelling_distance(search->typed, candidate) <
                             spelling_distance(search->typed, search->best))
        search->best = candidate;
}

const char *did_you_mean(const suggestion *search, const char *otherwise)
{
    return search->best ? format("; did you mean \"%s\"?", search->best) : otherwise;
}
