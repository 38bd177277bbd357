/* Antialiased lines, drawn on a stencil and then inked onto a picture. */
#ifndef PREVIEW_STROKE_H
#define PREVIEW_STROKE_H

#include <orograph/plugin.h>

/* sRGB, a plane for each part. */
typedef struct {
    int32_t width, height;
    float *rgb[3];
} picture;

/* How much of each pixel is covered, in 0..1. */
typedef struct {
    int32_t width, height;
    float *cover;
} stencil;

picture new_picture(oro_node *node, int32_t width, int32_t height);

/* Adds a line with round ends, in pixels. z is its radius at each end. */
void stroke(stencil onto, oro_point from, oro_point to);

/* Paints through a stencil whose corner is at (x, y), and wipes it. It must fit the picture. */
void ink(const picture *onto, stencil through, int32_t x, int32_t y, oro_color color);

#endif
