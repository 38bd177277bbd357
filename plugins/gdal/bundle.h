/* What a package that brings its own GDAL keeps beside this module. */
#ifndef GDAL_BUNDLE_H
#define GDAL_BUNDLE_H

/* Before GDAL's drivers are registered: has GDAL and PROJ look there alone, and neither where they
 * were built nor where another program's variables point. Does nothing outside such a package. */
void use_bundled_data(void);

#endif
