/* Writes a mesh, paths, points or cells: one file, or one for each tile and level of a mesh. */
#ifndef FILES_GEOMETRY_H
#define FILES_GEOMETRY_H

#include <orograph/plugin.h>
#include <stdbool.h>

typedef struct {
    int32_t input;
    int32_t columns, rows, levels;  /* each at least 1 */
    bool is_verbatim;               /* the files hold the input as it is, and nothing of another */
    const char **names;             /* by level, then row, then column */
    double print_width, print_base; /* as in oro_dataset; the caller sets them */
} geometry_files;

/* From prepare: chooses the codec, and declares the files. */
geometry_files plan_geometry(oro_node *node, int32_t input, const char *pattern);

/* From build: writes those of the files that are this run's. `geometry` is of the input's type. */
void write_geometry(oro_node *node, const geometry_files *files, const void *geometry);

#endif
