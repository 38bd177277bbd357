/* The files that lie beside a survey. Looking for one from prepare declares it, and has the host
 * watch for it if it is absent. */
#ifndef COMMON_SIDECARS_H
#define COMMON_SIDECARS_H

#include <orograph/plugin.h>
#include <stdbool.h>

bool is_present(oro_node *node, const char *path);

/* The name with one of `extensions` in place of its own, in lower or upper case, if there is such a
 * file; or NULL. All are looked for. */
const char *find_sidecar(oro_node *node, const char *path, const char *extensions);

/* Likewise, for the six numbers that place a picture. */
const char *find_world_file(oro_node *node, const char *path);

/* From probe: adds what a world file or GDAL's .aux.xml says, if there is one. */
void read_gis_sidecars(oro_node *node, oro_source *source);

#endif
