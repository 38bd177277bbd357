/* Values as people type them. Each function gives NULL, or says what is wrong with the text. */
#ifndef BASE_LITERAL_H
#define BASE_LITERAL_H

#include "base/text.h"

/* `rules` gives the unit and the bounds. */
const char *parse_number(const char *typed, const oro_attr *rules, double *value);

/* Takes "8.0" and "1e3" as well, and keeps all 64 bits of plain digits. */
const char *parse_integer(const char *typed, const oro_attr *rules, int64_t *value);

/* Any 64-bit integer, signed or not. */
const char *parse_seed(const char *typed, uint64_t *value);

const char *parse_bool(const char *typed, int32_t *value);
const char *parse_choice(const char *typed, const char *choices, int32_t *value);
const char *parse_numbers(const char *typed, const oro_attr *rules, oro_numbers *list);
const char *parse_color(const char *typed, oro_color *color);

/* Checks the name of a file. */
const char *check_file_name(const char *typed);

#endif
