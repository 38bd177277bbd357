/* Strings in the arena. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/arena.h"
#include "base/fault.h"

#include <string.h>

/* A string being built. Zeroed, it is empty. */
typedef struct {
    char *bytes;
    size_t length, room;
} text;

void text_add_bytes(text *to, const char *bytes, size_t length);
void text_add(text *to, const char *format, ...) ORO_PRINTF(2, 3);
const char *text_string(const text *built);

char *format(const char *format, ...) ORO_PRINTF(1, 2);
char *copy_bytes(const char *bytes, size_t length);
/* NULL gives NULL. */
char *copy_string(const char *string);
char *trimmed(const char *string);

/* The parts of a string between any of the separators, without empty ones. */
string_list split(const char *string, const char *separators);

/* A copy of strings that end with NULL, or of none. */
string_list copy_strings(const char *const *strings);

/* The place of a word in a list that spaces separate, from 0; or -1. */
int32_t word_index(const char *words, const char *word);

/* "a, b or c", with `last` as the final conjunction. */
const char *joined(const string_list *words, const char *last);

/* Orders a list by its bytes. */
void sort_strings(string_list *strings);

static inline bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

/* For ASCII letters. */
bool same_but_for_case(const char *a, const char *b);

bool starts_with(const char *string, const char *start);
bool ends_with(const char *string, const char *end);
bool has_control_character(const char *string);

/* Fills ORO_NUMBER_SIZE bytes with the shortest text that reads back the same, an integer without
 * an exponent where that fits. Returns the length. */
int32_t format_number(char *into, double value, int32_t as_float);
const char *number_text(double value);

/* Such as "1.5 GiB". */
const char *size_text(double bytes);

/* Collects candidates for a mistyped word. */
typedef struct {
    const char *typed, *best;
} suggestion;

void suggest(suggestion *search, const char *candidate);

/* `; did you mean "x"?`, or `otherwise` if no candidate was close. */
const char *did_you_mean(const suggestion *search, const char *otherwise);

#endif
