/* Lines of which a node sees only a piece, which may begin and end anywhere.
 *
 * Nothing may be counted from such a line's start. So it is anchored wherever it crosses a lattice
 * that is fixed in the world, and what must go point by point starts afresh at each anchor. */
#ifndef COMMON_ENDLESS_H
#define COMMON_ENDLESS_H

#include <orograph/kit/buckets.h>
#include <orograph/math.h>

/* From prepare: whether these paths come by area, from a map too large to be seen whole. */
bool is_endless(const oro_node *node, int32_t input);

/* From prepare, for a local node whose first output is made of its first input. Endless lines come
 * from within `reach`. Any others come whole and from level 0, so every level has the same. */
void follow_lines(oro_node *node, double reach);

/* The first input's paths, with a warning that names the consequence if there are none at all. */
const oro_paths *lines_to_follow(oro_node *node, const char *consequence);

/* A copy with a point wherever a line crosses the lattice. `side` is a power of two. Its z may be
 * written to. */
oro_paths *anchor_paths(oro_node *node, const oro_paths *given, double side);

static inline bool is_anchor(oro_point at, double side)
{
    return oro_floor(at.x / side) * side == at.x || oro_floor(at.y / side) * side == at.y;
}

/* Rounds a length or a share so that sums of such are exact, wherever they start. */
static inline double summable(double value)
{
    return oro_round(value * 0x1p20) * 0x1p-20;
}

/* The box around points `first` to `last`. */
box box_of_points(const oro_paths *paths, int64_t first, int64_t last);

#endif
