/* Makes new paths of given ones, and takes their named attributes along. */
#ifndef COMMON_REWORK_H
#define COMMON_REWORK_H

#include <orograph/plugin.h>

/* Gives `made` the fields of `given`. `sources` has, for each of its points, the number of a given
 * point, plus how far it lies toward the next. Numbers are mixed, and text is the nearer point's.
 * A `bridge`, `tunnel` or `layer` at either end of a segment holds for all of it. */
void carry_fields(oro_node *node, const oro_paths *given, const double *sources, oro_paths *made);

typedef enum { PATH_LEFT_OUT, PATH_AS_IT_IS, PATH_TURNED } path_fate;

/* A copy in which each path has met its fate. Its points, widths and flags may be written to. */
oro_paths *rearrange_paths(oro_node *node, const oro_paths *given, const path_fate *fates);

/* The same paths, with each river turned round that ends higher than it starts. Pieces that
 * continue each other are judged as one, since noise can tilt a short one. A river that ends in
 * the middle of another is a tributary, whatever its heights. */
oro_paths *turn_uphill_rivers(oro_node *node, const oro_paths *given);

#endif
