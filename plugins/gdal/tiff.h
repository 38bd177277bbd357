/* What GDAL does not tell of a TIFF file. */
#ifndef GDAL_TIFF_H
#define GDAL_TIFF_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool is_tiff, is_big_endian;
    /* The meters in the vertical unit that its GeoTIFF keys name, or 0. Lidar in feet often has
     * that beside the code of a system in meters, and GDAL then ignores it. */
    double height_unit;
    uint64_t keys; /* a hash of all its GeoTIFF keys, or 0 if it has none */
} tiff_facts;

/* `name` is as GDAL knows the file. */
tiff_facts facts_of_tiff(const char *name);

#endif
