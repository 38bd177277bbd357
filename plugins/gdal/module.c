/* GDAL, in a module of its own since it is slow to load. */
#include <cpl_string.h>

#include "common/formats.h"
#include "gdal/prj.h"
#include "gdal/raster.h"
#include "gdal/systems.h"

static const gis_services services = {read_system, read_sidecars, describe,
                                      are_same,    transform,     correct_units};

static const char *library_version(void)
{
    int major, minor, patch;
    OSRGetPROJVersion(&major, &minor, &patch);
    return CPLSPrintf("GDAL %s, PROJ %d.%d.%d", GDALVersionInfo("RELEASE_NAME"), major, minor,
                      patch);
}

static const oro_codec raster_codec = ORO_CODEC(
        .name = "GDAL", .extensions = GDAL_EXTENSIONS, .signatures = GDAL_SIGNATURES,
        .reads = ORO_HEIGHTMAP, .probe = probe_raster, .load = load_raster, .region = read_region,
        .doc =
            "GeoTIFF and other formats of surveys and pictures, with their place, units and voids.",
        .services = &services, .library_version = library_version);

extern const oro_codec features_codec;

ORO_CODECS(&raster_codec, &features_codec)
