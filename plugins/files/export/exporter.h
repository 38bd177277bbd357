/* The state of the export node. */
#ifndef FILES_EXPORTER_H
#define FILES_EXPORTER_H

#include "files/export/engine.h"
#include "files/write/geometry.h"

enum { IN, WEIGHTS, POINTS, PATHS, WATER, BRIDGES, ROADWAY, COLORS, INPUTS };

typedef struct {
    int32_t engine, tile, edges;
    const char *dir;
    oro_numbers range;

    terrain terrain;
    const char *folder;        /* empty, or with its slash */
    const char *names[INPUTS]; /* within the folder, with placeholders; NULL where unconnected */
    const char *settings_file;
    const char *script_file; /* or NULL */
    raster_files heights, weights, colors;
    geometry_files geometry[INPUTS];
} exporter;

/* Writes import.json, and tells the numbers to enter. `inputs` are the rows of the node's table. */
void write_settings(const exporter *x, oro_node *node, const engine *e, const oro_attr *inputs);

#endif
