/* Where Godot's add-on Terrain3D, in its releases 1.0.x, puts a map. */
#ifndef FILES_TERRAIN3D_H
#define FILES_TERRAIN3D_H

#include "files/export/engine.h"

/* What its importer needs and the terrain lacks, or NULL. */
const char *terrain3d_objection(const terrain *t);

void describe_terrain3d(settings *all, const terrain *t);

#endif
