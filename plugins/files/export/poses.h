/* How each prop stands and each spline leans, in an engine's terms. */
#ifndef FILES_POSES_H
#define FILES_POSES_H

#include "files/export/engine.h"

/* Both add fields in scratch memory, except where there is one of that name. */

/* Gives `placed`, which is `world` in the engine's axes, the fields id, yaw, scale, normal_x,
 * normal_y and normal_z. The ground is the node's first input. */
void add_poses(oro_node *node, const engine *e, const terrain *t, const oro_points *world,
               oro_points *placed);

/* Gives paths the field `closed`, and the engine's roll if they have `banking`. */
void add_spline_fields(oro_node *node, const engine *e, oro_paths *paths);

#endif
