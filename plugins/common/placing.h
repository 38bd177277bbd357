/* What the nodes that put a shape at each of some points share. */
#ifndef COMMON_PLACING_H
#define COMMON_PLACING_H

#include <orograph/kit/field.h>
#include <orograph/kit/reach.h>

/* Whether a shape of this radius shows on the node's level. */
static inline bool shape_shows(const oro_node *node, double radius)
{
    return node->level == 0 || radius >= node->grid.spacing / 4;
}

/* From prepare: asks for the points whose shapes may reach the node's area. `radius` and `reach`
 * are those of a shape of size 1. */
static inline void ask_for_places(oro_node *node, oro_port *at, double radius, double reach)
{
    if (comes_by_area(at) && isinf(at->largest) && at->source.margin > 0)
        oro_fail(node, "the points of \"at\" may be of any size, so those of all the endless world "
                       "could reach here; give the sample that sizes them a \"max\"");
    set_reach(at, shape_shows(node, radius * at->largest) ? reach * at->largest : -INFINITY);
}

/* From prepare: checks x and y against `at`, and makes absent ones the middle of the map. In an
 * endless world that is the chunk at world zero, so that all chunks agree. */
static inline void settle_lone_place(oro_node *node, const oro_port *at, double *x, double *y)
{
    const oro_grid *map = &node->finest;
    if (at->type && (oro_given(*x) || oro_given(*y)))
        oro_fail(node, "\"at\" gives the positions, so leave out \"x\" and \"y\"");
    if (!oro_given(*x))
        *x = (map->margin ? 0 : map->origin_x) + oro_grid_length(map, map->width) / 2;
    if (!oro_given(*y))
        *y = (map->margin ? 0 : map->origin_y) + oro_grid_length(map, map->height) / 2;
}

/* A numeric attribute of the points of `at`, or NULL if they have none of that name. */
static inline const oro_field *place_field(oro_node *node, const oro_points *at, const char *name)
{
    if (text_field(at->fields, at->field_count, name))
        oro_fail(node, "the \"%s\" of the points of \"at\" is text; it must be a number", name);
    return number_field(at->fields, at->field_count, name);
}

/* A point's size, or 0 if it is too small to have a shape. */
static inline double place_size(oro_node *node, const oro_field *sizes, int64_t point)
{
    const double smallest = 1e-6, largest = 1e9, size = field_or(sizes, point, 1);
    if (!(size >= 0 && size <= largest))
        oro_fail(node, "point %lld of \"at\" has the size %g; sizes lie between 0 and %g",
                 (long long)point, size, largest);
    return size < smallest ? 0 : size;
}

#endif
