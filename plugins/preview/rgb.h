/* A color, or an amount of light, as one value. */
#ifndef PREVIEW_RGB_H
#define PREVIEW_RGB_H

typedef struct {
    float r, g, b;
} rgb;

static inline rgb mix_rgb(rgb a, rgb b, float t)
{
    return (rgb){a.r + (b.r - a.r) * t, a.g + (b.g - a.g) * t, a.b + (b.b - a.b) * t};
}

static inline rgb scale_rgb(rgb a, float by)
{
    return (rgb){a.r * by, a.g * by, a.b * by};
}

static inline rgb add_rgb(rgb a, rgb b)
{
    return (rgb){a.r + b.r, a.g + b.g, a.b + b.b};
}

static inline rgb multiply_rgb(rgb a, rgb b)
{
    return (rgb){a.r * b.r, a.g * b.g, a.b * b.b};
}

#endif
