/* Opens files with a fixed list of GDAL's drivers, and declares all that they read. */
#ifndef GDAL_DATASETS_H
#define GDAL_DATASETS_H

#include <cpl_string.h>
#include <gdal.h>

#include "gdal/session.h"

/* From prepare: checks and declares a file and those that it leads to, and gives GDAL's name for
 * it. `sort` is GDAL_OF_RASTER or GDAL_OF_VECTOR. */
const char *admit_file(session *s, const char *path, uint32_t sort);

/* The same for a raster that another leads to, from within `depth` others. */
void admit_source(session *s, const char *path, int32_t depth);

/* Whether an admitted name is a table of x, y and z, which GDAL is not to open. */
bool is_xyz(const char *name);

/* The file with another extension, given in lower case, in an archive or in GDAL's memory; or NULL.
 */
const char *sibling_of(oro_node *node, const char *name, const char *extension);

/* Opens an admitted name, or gives NULL. The session owns the dataset. */
GDALDatasetH open_dataset(session *s, const char *name, uint32_t sort);

/* From prepare: declares the files that a dataset has turned out to use. */
void declare_dataset(session *s, GDALDatasetH dataset);

static inline bool is_among(const char *word, const char *const *list)
{
    return CSLFindString((CSLConstList)list, word) >= 0;
}

static inline bool has_driver(GDALDatasetH dataset, const char *name)
{
    return strcmp(GDALGetDriverShortName(GDALGetDatasetDriver(dataset)), name) == 0;
}

#endif
