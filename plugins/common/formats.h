/* How the formats that need an optional library are known, in a build with it or without. */
#ifndef COMMON_FORMATS_H
#define COMMON_FORMATS_H

#define GDAL_EXTENSIONS                                                                            \
    "tif tiff vrt img nc gpkg xyz txt tsv csv bil bip bsq flt bt ter dem jpg jpeg bmp webp zip gz"
#define GDAL_SIGNATURES "49492a00 4d4d002a 49492b00 4d4d002b"
#define OGR_EXTENSIONS "gpx kml kmz shp gpkg zip"
#define EXR_SIGNATURES "762f3101"

#endif
