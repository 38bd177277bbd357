/* What a raster's numbers stand for: where they lie, and how many meters they are. */
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <float.h>
#include <math.h>
#include <orograph/math.h>

#include "common/earth.h"
#include "common/sidecars.h"
#include "gdal/raster.h"
#include "gdal/systems.h"

/* The members of GDAL's geotransform. */
enum { WEST, ACROSS, TURN_X, TOP, TURN_Y, UP, TRANSFORM_SIZE };

/* GDAL passes on a band's unit as the file spells it. Gives 0 for one that is no length. */
static double meters_in(const char *unit)
{
    static const struct {
        const char *names;
        double meters;
    } units[] = {
        {"|m|meter|meters|metre|metres|", 1},
        {"|ft|foot|feet|international foot|foot (international)|", FOOT},
        {"|us survey foot|us survey feet|us_survey_foot|us_survey_feet|us-ft|ftus|sft|foot_us|",
         US_SURVEY_FOOT},
        {"|dm|decimeter|decimeters|decimetre|decimetres|", 0.1},
        {"|cm|centimeter|centimeters|centimetre|centimetres|", 0.01},
        {"|mm|millimeter|millimeters|millimetre|millimetres|", 0.001},
        {"|km|kilometer|kilometers|kilometre|kilometres|", 1000},
    };
    for (size_t i = 0; i < ORO_COUNT(units); i++)
        for (const char *bar = units[i].names; bar[1]; bar = strchr(bar + 1, '|'))
            if (EQUALN(bar + 1, unit, strlen(unit)) &&
                bar + 1 + strlen(unit) == strchr(bar + 1, '|'))
                return units[i].meters;
    return 0;
}

static double height_unit_of(const session *s, const oro_source *source, GDALRasterBandH band,
                             double of_system)
{
    const char *name = GDALGetRasterUnitType(band);
    const double unit = name && *name ? meters_in(name) : 0;
    if (name && *name && unit == 0 && of_system == 0 && source->wants_heights &&
        source->height_unit == 0)
        oro_warn(s->node,
                 "\"%s\" is in \"%.40s\", which is no unit of height, and is read as meters; give "
                 "\"height-unit\"",
                 source->path, name);
    /* A band says "ft" for either foot. */
    return unit == 0 || fabs(of_system / unit - 1) < 1e-4 ? of_system : unit;
}

static void scale_heights(oro_source *source, GDALRasterBandH band, double unit)
{
    const double scale = GDALGetRasterScale(band, NULL), offset = GDALGetRasterOffset(band, NULL);
    if (source->height_unit == 0)
        source->height_unit = unit;
    if (source->encoding || (scale == 1 && offset == 0))
        return;
    const double meters = source->height_unit > 0 ? source->height_unit : 1;
    source->low = meters * offset;
    source->high = source->low + meters * scale * (source->full_scale > 0 ? source->full_scale : 1);
    source->records_range = 1;
}

/* The CF conventions of netCDF tell degrees by the unit of an axis alone. */
static bool has_axis_in_degrees(GDALDatasetH dataset)
{
    for (CSLConstList item = GDALGetMetadata(dataset, NULL); item && *item; item++)
        if (strstr(*item, "#units=degrees_east") || strstr(*item, "#units=degree_east"))
            return true;
    return false;
}

/* Whether an .aux.xml puts another system in place of the file's own. */
static bool has_system_beside(session *s, const char *path)
{
    const int32_t mark = s->count;
    CPLXMLNode *notes = own(s, XML_TREE, CPLParseXMLFile(oro_format(s->node, "%s.aux.xml", path)));
    const bool has_one = notes && CPLGetXMLNode(notes, "=PAMDataset.SRS");
    free_since(s, mark);
    s->error[0] = '\0';
    return has_one;
}

/* Such a file is whole by itself, so a sidecar of no use is no reason to refuse it. */
static bool stands_alone(GDALDatasetH dataset)
{
    return has_driver(dataset, "GTiff") || has_driver(dataset, "PNG");
}

static map_system system_of(session *s, const oro_source *source, GDALDatasetH dataset)
{
    map_system system = {.units = {1, 1}};
    OGRSpatialReferenceH stated = source->epsg ? NULL : GDALGetSpatialRef(dataset);
    if (stated)
        return describe_system(s, stated);
    if (!find_system(s->node, source, stands_alone(dataset), &system) &&
        has_axis_in_degrees(dataset))
        system = wgs84_system();
    return system;
}

static bool place(session *s, oro_source *source, GDALDatasetH dataset, const map_system *system,
                  const double *t)
{
    if (t[TURN_X] != 0 || t[TURN_Y] != 0 || t[ACROSS] < 0) {
        if (!source->overrides_spacing)
            oro_fail(
                s->node,
                "\"%s\" is rotated on the map; make it north-up with gdalwarp, or give \"spacing\"",
                source->path);
        return false;
    }
    /* Terragen has a scale but no place, and its driver has turned the rows already. */
    if (has_driver(dataset, "Terragen")) {
        source->spacing_x = source->spacing_y = t[ACROSS];
        return false;
    }
    placement at = {t[WEST] + t[ACROSS] / 2, t[TOP] + t[UP] / 2, t[ACROSS], fabs(t[UP]), 0, 0};
    if (t[UP] > 0)
        at.north += at.down * (double)(source->height - 1);
    /* A picture of a table-top model may have such cells too. */
    if (!names_system(&system->georef))
        check_bare_degrees(s->node, source, at, stands_alone(dataset));
    place_source(s->node, source, system, at);
    return t[UP] > 0;
}

static bool is_past_pole(const oro_source *source, const map_system *system, const double *t)
{
    return system->georef.in_degrees && fabs(t[TOP] + t[UP] * (double)source->height / 2) >= 90;
}

/* Why the place that sidecars give a file is of no use, or NULL. */
static const char *fault_of_place(const oro_source *source, const map_system *system,
                                  const double *t, bool can_flip)
{
    if (t[TURN_X] != 0 || t[TURN_Y] != 0 || t[ACROSS] < 0)
        return "have it rotated on the map; make it north-up with gdalwarp";
    if (t[UP] > 0 && !can_flip)
        return "have its rows running north; convert it to GeoTIFF with gdal_translate";
    if (!isfinite(t[WEST] + t[ACROSS] + t[TOP] + t[UP]) || t[ACROSS] == 0 || t[UP] == 0)
        return "give no usable position or cell size; correct them";
    if (is_past_pole(source, system, t) && !source->epsg)
        return "put it past a pole; correct its coordinate system with \"epsg\"";
    return NULL;
}

bool read_meaning(session *s, oro_source *source, GDALRasterBandH band, const tiff_directory *tiff)
{
    GDALDatasetH dataset = GDALGetBandDataset(band);
    map_system system = system_of(s, source, dataset);
    const double keyed_unit = tiff ? keyed_height_unit(tiff) : 0;
    const double unit =
        keyed_unit > 0 ? keyed_unit : height_unit_of(s, source, band, system.height_unit);
    scale_heights(source, band, unit);
    if (tiff && !source->epsg && !has_system_beside(s, source->path))
        pass_keys_on(tiff, unit == 0 || unit == 1, &system.georef);

    double t[TRANSFORM_SIZE];
    const bool is_placed = GDALGetGeoTransform(dataset, t) == CE_None &&
                           !(t[WEST] == 0 && t[ACROSS] == 1 && t[TOP] == 0 && t[UP] == 1);
    if (!is_placed && GDALGetGCPCount(dataset) > 0 && !source->overrides_spacing)
        oro_warn(s->node,
                 "\"%s\" is placed only by control points, so it spans the world; warp it with "
                 "gdalwarp, or give \"spacing\"",
                 source->path);
    const char *world_file = is_placed ? NULL : find_world_file(s->node, source->path);
    if (world_file && !source->overrides_spacing)
        oro_warn(s->node,
                 "\"%s\" is ignored, since it is not six numbers, one to a line; correct it, or "
                 "give \"spacing\"",
                 world_file);
    if (is_placed && stands_alone(dataset) && !(tiff && has_own_place(tiff))) {
        const char *fault = fault_of_place(source, &system, t, tiff);
        if (fault && !source->overrides_spacing)
            oro_warn(s->node,
                     "the files beside \"%s\" are ignored, since they %s, or give \"spacing\"",
                     source->path, fault);
        if (fault)
            return false;
    } else if (is_placed && tiff && !source->epsg && !GDALGetSpatialRef(dataset) &&
               is_past_pole(source, &system, t)) {
        oro_warn(s->node,
                 "the .prj beside \"%s\" is ignored, since it puts it past a pole; correct it, or "
                 "give \"epsg\"",
                 source->path);
        system = (map_system){.units = {1, 1}};
    }
    return is_placed && !source->georef && place(s, source, dataset, &system, t);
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
        read_meaning(&s, source, band, NULL);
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
