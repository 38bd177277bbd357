/* The text of a .prj file. */
#ifndef GDAL_PRJ_H
#define GDAL_PRJ_H

#include "common/gis.h"

/* From prepare: as UTF-8, with no space around it. */
char *read_prj(oro_node *node, const char *path);

/* For a text that GDAL refuses, such as one with no datum: finds whether it is in degrees, or else
 * its unit, which is all that a spacing needs. Returns false if it tells neither. */
bool skim_prj(oro_node *node, const char *text, map_system *system);

#endif
