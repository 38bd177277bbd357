/* The .prj file that tells an ESRI grid's coordinate system. */
#ifndef FILES_PROJECTION_H
#define FILES_PROJECTION_H

#include <orograph/plugin.h>
#include <stdbool.h>

/* Reads the .prj beside `path`, if there is one, into a system and the meters in its unit. */
bool read_projection(oro_node *node, const char *path, oro_georef *system, double *unit);

#endif
