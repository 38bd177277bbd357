/* Numbers and units in a small font of strokes. */
#ifndef PREVIEW_LETTERING_H
#define PREVIEW_LETTERING_H

#include "stroke.h"

/* Digits are this many steps of the font's grid high. */
enum { LETTER_HEIGHT = 8 };

/* Where the text goes: the next glyph's corner, with the pen's radius as z. */
typedef struct {
    stencil onto;
    oro_point at;
    double unit; /* pixels in a step of the font's grid */
} pen;

/* Knows digits, "-", ".", "k" and "m". */
void draw_text(pen p, const char *text);

/* In steps of the font's grid. */
double text_width(const char *text);

/* The longest of 1, 2, 5, 10, 20, ... that is at most `limit`, which is 1 or more. */
int64_t round_length(double limit);

#endif
