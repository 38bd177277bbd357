/* Reads and writes decimal numbers, correctly rounded and whatever the locale. */
#ifndef OROGRAPH_KIT_DECIMAL_H
#define OROGRAPH_KIT_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Reads the number at the start of `text`, such as -1.5e3, with a point or `mark` before its
 * decimals. Returns its length, which is 0 if there is none. One too large gives an infinity. */
size_t decimal_scan(const char *text, size_t length, char mark, double *value);

/* Reads all of `text` as a finite number, whose decimal mark may be a point or a comma. */
bool decimal_parse(const char *text, size_t length, double *value);

/* How many digits a whole number has. 0 has one. */
int32_t decimal_digits(uint64_t whole);

/* Writes units / 10^decimals, for at most 24 decimals, with no exponent and no terminator. Returns
 * its length, past which it may fill 7 bytes more. */
size_t decimal_print(char *into, uint64_t units, int32_t decimals);

/* The same for an exponent as printf writes it, such as e-07. */
size_t decimal_print_exponent(char *into, int64_t exponent);

#endif
