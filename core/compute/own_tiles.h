/* Intermediate results that a node keeps in the host's cache. */
#ifndef COMPUTE_OWN_TILES_H
#define COMPUTE_OWN_TILES_H

#include <orograph/plugin.h>

/* These have the contracts of oro_tile and oro_try_tile. */
oro_bytes own_tile(oro_node *node, oro_tile_id id, oro_tile_maker *make, const void *context);
oro_bytes try_own_tile(oro_node *node, oro_tile_id id, oro_tile_maker *make, const void *context);

#endif
