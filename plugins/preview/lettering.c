#include "lettering.h"
#include <orograph/kit/segment.h>

/* A glyph is strokes of quadratic curves: a start, then a handle and an end for each curve. A point
 * is two digits, x and then y, with the baseline at y = 8. */
static const struct {
    char letter;
    double advance;
    const char *strokes[3];
} glyphs[] = {{'0', 6.4, {"04 00 20 40 44 48 28 08 04"}},
              {'1', 4.8, {"02 11 20 24 28"}},
              {'2', 6.4, {"01 10 20 40 42 44 08 28 48"}},
              {'3', 6.4, {"01 10 20 40 42 44 24", "24 44 46 48 28 18 07"}},
              {'4', 6.4, {"38 34 30", "30 23 06 26 46"}},
              {'5', 6.4, {"40 20 00 02 03 43 45 48 28 18 07"}},
              {'6', 6.4, {"30 00 05 08 28 48 46 43 23 13 05"}},
              {'7', 6.4, {"00 20 40 24 18"}},
              {'8', 6.4, {"24 04 02 00 20 40 42 44 24", "24 04 06 08 28 48 46 44 24"}},
              {'9', 6.4, {"18 48 43 40 20 00 02 05 25 35 43"}},
              {'-', 5.4, {"05 15 35"}},
              {'.', 3.0, {"08 08 08"}},
              {'k', 6.0, {"00 04 08", "43 24 06", "25 36 48"}},
              {'m', 8.0, {"03 05 08", "05 03 23 33 35 36 38", "35 33 53 63 65 66 68"}},
              {' ', 3.0, {NULL}}};

static oro_point place(const pen *p, const char *digits)
{
    return (oro_point){p->at.x + (digits[0] - '0') * p->unit, p->at.y + (digits[1] - '0') * p->unit,
                       p->at.z};
}

static void draw_curves(const pen *p, const char *points)
{
    const int steps = 6;
    for (; points[2]; points += 6) {
        const oro_point start = place(p, points), handle = place(p, points + 3);
        const oro_point end = place(p, points + 6);
        oro_point from = start;
        for (int step = 1; step <= steps; step++) {
            const double t = (double)step / steps;
            const oro_point to =
                segment_point(segment_point(start, handle, t), segment_point(handle, end, t), t);
            stroke(p->onto, from, to);
            from = to;
        }
    }
}

/* An unknown letter is the last glyph, a space. */
static size_t glyph_of(char letter)
{
    size_t g = 0;
    while (g + 1 < ORO_COUNT(glyphs) && glyphs[g].letter != letter)
        g++;
    return g;
}

void draw_text(pen p, const char *text)
{
    for (; *text; text++) {
        const size_t g = glyph_of(*text);
        for (int k = 0; k < 3 && glyphs[g].strokes[k]; k++)
            draw_curves(&p, glyphs[g].strokes[k]);
        p.at.x += glyphs[g].advance * p.unit;
    }
}

double text_width(const char *text)
{
    double width = 0;
    for (; *text; text++)
        width += glyphs[glyph_of(*text)].advance;
    return width;
}

int64_t round_length(double limit)
{
    int64_t decade = 1;
    while ((double)decade * 10 <= limit)
        decade *= 10;
    return decade * ((double)decade * 5 <= limit ? 5 : (double)decade * 2 <= limit ? 2 : 1);
}
