/* The part of some geometry that lies in an area. */
#ifndef COMPUTE_CUT_H
#define COMPUTE_CUT_H

#include <orograph/plugin.h>

/* An area has its west and north sides, but not the others, so neighbors share nothing. Paths are
 * cut at its sides, with the same point in both; a triangle goes where its center is. The result is
 * in the node's memory, and may point into `geometry`. Not for cells. */
const void *cut_geometry(oro_node *node, uint32_t type, const void *geometry, oro_box area);

#endif
