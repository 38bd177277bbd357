/* Reads and writes decimal numbers, correctly rounded and whatever the locale. */
#ifndef OROGRAPH_KIT_DECIMAL_H
#define OROGRAPH_KIT_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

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

/* For inner loops: a number below DECIMAL_WORD_END as a word with a digit in each byte, the first
 * in the lowest. */
enum { DECIMAL_WORD_DIGITS = 8, DECIMAL_WORD_END = 100000000 };

/* It is split into halves, pairs and digits side by side, where multiplying and shifting divides
 * by 100 and by 10. */
static inline uint64_t decimal_word(uint32_t whole)
{
    const uint64_t halves = whole / 10000 | (uint64_t)(whole % 10000) << 32;
    const uint64_t hundreds = halves * 10486 >> 20 & 0x0000007f0000007fu;
    const uint64_t pairs = hundreds | (halves - 100 * hundreds) << 16;
    const uint64_t tens = pairs * 103 >> 10 & 0x000f000f000f000fu;
    return tens | (pairs - 10 * tens) << 8;
}

/* Writes a word's last `count` digits, one or more, and fills 8 bytes. */
static inline void decimal_print_word(char *into, uint64_t word, int32_t count)
{
    uint64_t bytes = (word | 0x3030303030303030u) >> 8 * (DECIMAL_WORD_DIGITS - count);
    bytes = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(bytes) : bytes;
    memcpy(into, &bytes, sizeof bytes);
}

/* How many digits a word has without leading zeros, and at least `least`. */
static inline int32_t decimal_word_digits(uint64_t word, int32_t least)
{
    const uint64_t last_kept = (uint64_t)1 << 8 * (DECIMAL_WORD_DIGITS - least);
    return DECIMAL_WORD_DIGITS - __builtin_ctzll(word | last_kept) / 8;
}

#endif
