/* Reads decimal numbers, correctly rounded and whatever the locale. */
#ifndef OROGRAPH_KIT_DECIMAL_H
#define OROGRAPH_KIT_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>

/* Reads the number at the start of `text`, such as -1.5e3, with a point or `mark` before its
 * decimals. Returns its length, which is 0 if there is none. One too large gives an infinity. */
size_t decimal_scan(const char *text, size_t length, char mark, double *value);

/* Reads all of `text` as a finite number, whose decimal mark may be a point or a comma. */
bool decimal_parse(const char *text, size_t length, double *value);

#endif
