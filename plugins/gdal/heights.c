#include "gdal/heights.h"

#include <math.h>

#include "common/earth.h"
#include "gdal/systems.h"
#include "gdal/tiff.h"

/* Of a VRT's files, so many are asked for their unit. */
enum { MOST_SOURCES_ASKED = 16 };

static double meters_named(const char *unit, size_t length)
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
            if (EQUALN(bar + 1, unit, length) && bar + 1 + length == strchr(bar + 1, '|'))
                return units[i].meters;
    return 0;
}

double meters_in(const char *unit)
{
    const double meters = meters_named(unit, strlen(unit));
    /* As in "meters above sea level". */
    return meters > 0 ? meters : meters_named(unit, strcspn(unit, " ,("));
}

static const char *item_of(GDALMajorObjectH object, const char *key)
{
    const char *value = GDALGetMetadataItem(object, key, NULL);
    return value ? value : "";
}

/* By the CF conventions, whose attributes GDAL keeps through a conversion. */
static bool holds_depths(GDALRasterBandH band)
{
    const char *positive = item_of(band, "positive"), *name = item_of(band, "standard_name");
    return *positive ? EQUAL(positive, "down")
                     : EQUAL(name, "depth") || STARTS_WITH_CI(name, "sea_floor_depth");
}

static bool vrt_says(GDALDatasetH dataset, const char *words)
{
    CSLConstList text = has_driver(dataset, "VRT") ? GDALGetMetadata(dataset, "xml:VRT") : NULL;
    return text && *text && strstr(*text, words);
}

static double unit_of_file(session *s, const oro_source *source, const char *name)
{
    const int32_t mark = s->count;
    GDALDatasetH dataset = open_dataset(s, name, GDAL_OF_RASTER);
    double unit = 0;
    if (dataset && GDALGetRasterCount(dataset) > 0) {
        OGRSpatialReferenceH system = GDALGetSpatialRef(dataset);
        unit = height_unit_of(
            s, source, GDALGetRasterBand(dataset, 1),
            system && OSRIsVertical(system) ? describe_system(s, system).height_unit : 0);
    }
    free_since(s, mark);
    s->error[0] = '\0';
    return unit;
}

/* gdalbuildvrt drops the unit of the files that it joins. */
static double unit_of_sources(session *s, const oro_source *source, GDALDatasetH vrt)
{
    const int32_t mark = s->count;
    char **files = own(s, STRING_LIST, GDALGetFileList(vrt));
    const int32_t count = CSLCount(files);
    double unit = 0;
    for (int32_t i = count - 1; i > 0; i -= 1 + count / MOST_SOURCES_ASKED) {
        const double found = unit_of_file(s, source, files[i]);
        if (found != 0 && unit != 0 && fabs(found / unit - 1) > 1e-4)
            oro_fail(s->node,
                     "\"%s\" joins files with different units of height; give them as <part>s",
                     source->path);
        unit = found != 0 ? found : unit;
    }
    free_since(s, mark);
    if (unit == 0 || unit == 1 || !(vrt_says(vrt, "<ScaleRatio>") || vrt_says(vrt, "<LUT>")))
        return unit;
    if (source->wants_heights && source->height_unit == 0)
        oro_fail(s->node, "\"%s\" scales heights that are not in meters; give \"height-unit\"",
                 source->path);
    return 0;
}

static double unit_of_band(const session *s, const oro_source *source, GDALRasterBandH band,
                           double of_system)
{
    static const char *const nothing[] = {"", "unknown", "unspecified", "none", "1", NULL};
    const char *name = GDALGetRasterUnitType(band);
    if (!name || is_among(name, nothing))
        return of_system;
    const double unit = meters_in(name);
    if (unit == 0 && of_system == 0 && source->wants_heights && source->height_unit == 0)
        oro_fail(s->node,
                 "\"%s\" is in \"%.40s\", which is no unit of height; give \"height-unit\"",
                 source->path, name);
    /* A band says "ft" for either foot. */
    return unit == 0 || fabs(of_system / unit - 1) < 1e-4 ? of_system : unit;
}

double height_unit_of(session *s, const oro_source *source, GDALRasterBandH band, double of_system)
{
    GDALDatasetH dataset = GDALGetBandDataset(band);
    /* gdalwarp converts the heights, and yet leaves the band its old unit. */
    if (vrt_says(dataset, "\"APPLY_VERTICAL_SHIFT\">YES"))
        return of_system != 0 ? of_system : 1;
    double unit =
        has_driver(dataset, "GTiff") ? facts_of_tiff(GDALGetDescription(dataset)).height_unit : 0;
    if (unit == 0)
        unit = unit_of_band(s, source, band, fabs(of_system));
    if (unit == 0 && has_driver(dataset, "VRT"))
        unit = unit_of_sources(s, source, dataset);
    return of_system < 0 || holds_depths(band) ? -(unit != 0 ? fabs(unit) : 1) : unit;
}
