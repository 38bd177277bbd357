/* What a raster's numbers stand for: where they lie, and how many meters they are. */
#include <cpl_string.h>
#include <float.h>
#include <math.h>

#include "common/earth.h"
#include "common/sidecars.h"
#include "gdal/heights.h"
#include "gdal/prj.h"
#include "gdal/raster.h"
#include "gdal/systems.h"
#include "gdal/tiff.h"

/* The members of GDAL's geotransform. */
enum { WEST, ACROSS, ROW_EAST, TOP, COLUMN_NORTH, UP, TRANSFORM_SIZE };

enum { MOST_KEPT_WKT = 2048 };

/* The CF conventions of netCDF tell degrees, or another unit, by an attribute of an axis alone. */
static bool read_axis_unit(GDALDatasetH dataset, map_system *system)
{
    static const char *const degrees[] = {"degrees_east", "degree_east", "degrees_E", "degree_E",
                                          "degreesE",     "degreeE",     NULL};
    for (CSLConstList item = GDALGetMetadata(dataset, NULL); item && *item; item++) {
        const char *unit = strstr(*item, "#units=");
        if (unit && is_among(unit + strlen("#units="), degrees)) {
            *system = wgs84_system();
            return true;
        }
    }
    const char *unit = GDALGetMetadataItem(dataset, "x#units", NULL);
    const double meters = unit ? meters_in(unit) : 0;
    if (meters > 0)
        system->units = (map_units){meters, meters};
    return meters > 0;
}

/* The hash of a GeoTIFF's keys, if no other file has a say in its system; or else 0. */
static uint64_t sole_keys(session *s, GDALDatasetH dataset)
{
    if (!has_driver(dataset, "GTiff"))
        return 0;
    const int32_t mark = s->count;
    const bool is_alone = CSLCount(own(s, STRING_LIST, GDALGetFileList(dataset))) == 1;
    free_since(s, mark);
    return is_alone ? facts_of_tiff(GDALGetDescription(dataset)).keys : 0;
}

/* Returns whether the file states one. GDAL takes a millisecond to make a system of a GeoTIFF's
 * keys, which all tiles of a survey share, so the last is kept. */
static bool read_stated_system(session *s, GDALDatasetH dataset, map_system *system)
{
    static _Thread_local struct {
        uint64_t keys;
        map_system system;
        char wkt[MOST_KEPT_WKT];
    } last;
    const uint64_t keys = sole_keys(s, dataset);
    if (keys && keys == last.keys) {
        *system = last.system;
        system->georef.wkt = *last.wkt ? oro_format(s->node, "%s", last.wkt) : NULL;
        return true;
    }
    OGRSpatialReferenceH stated = GDALGetSpatialRef(dataset);
    if (!stated)
        return false;
    *system = last.system = describe_raster_system(s, stated);
    const char *wkt = system->georef.wkt ? system->georef.wkt : "";
    last.keys = CPLStrlcpy(last.wkt, wkt, sizeof last.wkt) < sizeof last.wkt ? keys : 0;
    return true;
}

/* Returns whether the unit of the grid is known. */
static bool read_map_system(session *s, const oro_source *source, GDALDatasetH dataset,
                            const char *prj, map_system *system)
{
    /* These drivers read the .prj too, but not all of it. */
    const bool leaves_it_to_us =
        source->epsg || (prj && (has_driver(dataset, "EHdr") || has_driver(dataset, "AAIGrid")));
    if (leaves_it_to_us || !read_stated_system(s, dataset, system))
        return find_system(s, source, prj, system) || read_axis_unit(dataset, system);
    /* Other drivers make up a local system in meters where they know none. */
    return names_system(&system->georef) || has_driver(dataset, "GTiff");
}

static void check_unplaced(const session *s, const oro_source *source, GDALDatasetH dataset)
{
    if (GDALGetGCPCount(dataset) > 0)
        oro_fail(
            s->node,
            "\"%s\" is placed only by control points; warp it with gdalwarp, or give \"spacing\"",
            source->path);
    const char *world_file = find_world_file(s->node, source->path);
    if (world_file)
        oro_fail(
            s->node,
            "\"%s\" is not six numbers, one to a line; correct or remove it, or give \"spacing\"",
            world_file);
}

/* Returns whether the rows have to be turned over. */
static bool place(session *s, oro_source *source, const map_system *system, bool knows_unit,
                  const double *t, bool can_flip)
{
    check_database(s);
    placement at = {t[WEST], t[TOP], t[ACROSS], -t[UP], t[ROW_EAST], t[COLUMN_NORTH]};
    const bool is_mirrored = cell_area(at) < 0;
    const oro_point first = sample_place(at, 0.5, is_mirrored ? (double)source->height - 0.5 : 0.5);
    at = (placement){first.x,
                     first.y,
                     at.across,
                     is_mirrored ? -at.down : at.down,
                     is_mirrored ? 0 - at.row_east : at.row_east,
                     at.column_north};
    const char *fault = is_mirrored && !can_flip
                            ? "has its rows running north; convert it to GeoTIFF with "
                              "gdal_translate, or give \"spacing\""
                            : fault_of_place(s->node, source, system, at);
    if (fault && source->overrides_spacing)
        return false;
    if (fault)
        oro_fail(s->node, "\"%s\" %s", source->path, fault);
    if (!knows_unit)
        check_bare_degrees(s->node, source, at);
    place_source(s->node, source, system, at);
    return is_mirrored;
}

bool read_meaning(session *s, oro_source *source, GDALRasterBandH band, const char *prj,
                  bool can_flip)
{
    GDALDatasetH dataset = GDALGetBandDataset(band);
    double t[TRANSFORM_SIZE];
    const bool is_placed = GDALGetGeoTransform(dataset, t) == CE_None &&
                           !(t[WEST] == 0 && t[ACROSS] == 1 && t[TOP] == 0 && t[UP] == 1);
    map_system system = {.units = {1, 1}};
    const bool knows_unit = read_map_system(s, source, dataset, is_placed ? prj : NULL, &system);
    scale_source(source, height_unit_of(s, source, band, system.height_unit),
                 GDALGetRasterScale(band, NULL), GDALGetRasterOffset(band, NULL));
    if (!is_placed && !source->overrides_spacing)
        check_unplaced(s, source, dataset);
    /* Terragen has a scale but no place, and its driver has turned the rows already. */
    if (has_driver(dataset, "Terragen")) {
        source->spacing_x = source->spacing_y = t[ACROSS];
        return false;
    }
    return is_placed && !source->georef && place(s, source, &system, knows_unit, t, can_flip);
}

float nodata_of(GDALRasterBandH band)
{
    int has_one = 0;
    const double value = GDALGetRasterNoDataValue(band, &has_one);
    return has_one && isfinite(value) ? (float)oro_clamp(value, -FLT_MAX, FLT_MAX) : NAN;
}

void read_sidecars(oro_node *node, oro_source *source)
{
    session s;
    begin_session(&s, node);
    GDALDatasetH dataset =
        open_dataset(&s, admit_file(&s, source->path, GDAL_OF_RASTER), GDAL_OF_RASTER);
    if (dataset && GDALGetRasterCount(dataset) > 0) {
        GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
        read_meaning(&s, source, band, find_sidecar(node, source->path, "prj"), false);
        if (source->georef && source->is_unitless) {
            source->void_value = nodata_of(band);
            source->has_void_value =
                !isnan(source->void_value) && !source->encoding && !GDALGetRasterColorTable(band);
            source->has_no_voids = 0;
        }
        declare_dataset(&s, dataset);
    }
    end_session(&s);
}
