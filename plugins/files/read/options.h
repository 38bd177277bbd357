/* What a graph says in a <read>. */
#ifndef FILES_READ_OPTIONS_H
#define FILES_READ_OPTIONS_H

#include <orograph/plugin.h>
#include <stdbool.h>
#include <string.h>

enum { AS_HEIGHT, AS_MASK, AS_COLOR };
enum { EDGES_SHARED, EDGES_ABUTTING };
enum { ORDER_LITTLE, ORDER_BIG };

typedef struct {
    const char *file;
    double feather;
} part_options;

typedef struct {
    const char *file, *channel;
    oro_children part;
    oro_numbers range, samples, bounds, origin, tiles;
    double spacing, size, angle, feather, void_value, void_height, sea_level;
    int32_t byte_order, encoding, as, height_unit, epsg, edges, overshoot;
} read_options;

/* `file` may be NULL. */
static inline bool is_tile_pattern(const char *file)
{
    return file && strstr(file, "%x");
}

static inline bool has_own_spacing(const read_options *o)
{
    return oro_given(o->spacing) || oro_given(o->size);
}

/* A graph that gives a read a scale or a place of its own is taken at its word. */
static inline bool is_moved(const read_options *o)
{
    return has_own_spacing(o) || o->origin.count > 0;
}

/* Whether it is up to the file to say what its values stand for. */
static inline bool leaves_scale_open(const read_options *o)
{
    return o->as == AS_HEIGHT && o->range.count == 0 && !o->encoding &&
           o->height_unit == ORO_ABSENT;
}

#endif
