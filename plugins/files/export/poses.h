/* How each prop stands, in an engine's terms. */
#ifndef FILES_POSES_H
#define FILES_POSES_H

#include "files/export/engine.h"

/* The points of `placed`, which are those of `world` in the engine's axes, with the fields yaw,
 * scale, normal_x, normal_y and normal_z added where they lack them. The ground is the node's first
 * input. In scratch memory. */
const oro_points *with_poses(oro_node *node, const engine *e, const terrain *t,
                             const oro_points *world, const oro_points *placed);

#endif
