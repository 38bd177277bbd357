/* What a graph says in a <read>. */
#ifndef FILES_READ_OPTIONS_H
#define FILES_READ_OPTIONS_H

#include <orograph/plugin.h>
#include <stdbool.h>

enum { AS_HEIGHT, AS_MASK, AS_COLOR };
enum { PLACING_ORIGIN, PLACING_EARTH };

typedef struct {
    const char *file;
} part_options;

typedef struct {
    const char *file, *channel;
    oro_children part;
    oro_numbers range, samples, bounds;
    double spacing, size, void_value, void_height;
    int32_t byte_order, encoding, as, height_unit, epsg, placing, overshoot;
} read_options;

static inline bool has_own_spacing(const read_options *o)
{
    return oro_given(o->spacing) || oro_given(o->size);
}

#endif
