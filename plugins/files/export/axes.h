/* Puts geometry into an engine's axes and units. */
#ifndef FILES_AXES_H
#define FILES_AXES_H

#include "files/export/engine.h"

/* A port's points, paths or mesh as the engine's files must hold them, in scratch memory. */
const void *in_engine_axes(oro_node *node, const engine *e, const terrain *t, const oro_port *port);

#endif
