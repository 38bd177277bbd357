/* Reads the tags of OGC GeoTIFF 1.1, and GDAL's for no-data and for scaled values. */
#include <math.h>
#include <string.h>

#include "files/codecs/earth.h"
#include "files/codecs/numbers.h"
#include "files/tiff/codec.h"

enum { UNIT_FOOT = 9002, UNIT_US_FOOT = 9003, UNIT_KILOMETER = 9036 };

/* libtiff has no names for these tags, and how it hands them over depends on its version. */
static void *copy_tag(const tiff_file *file, uint32_t tag, TIFFDataType type, int64_t *count)
{
    const TIFFField *field = TIFFFindField(file->tiff, tag, type);
    const void *values = NULL;
    uint32_t long_count = 0;
    uint16_t short_count = 0;
    if (field && !TIFFFieldPassCount(field) && type == TIFF_ASCII)
        long_count = TIFFGetField(file->tiff, tag, &values) ? (uint32_t)strlen(values) : 0;
    else if (field && TIFFFieldPassCount(field) && TIFFFieldReadCount(field) == TIFF_VARIABLE2)
        TIFFGetField(file->tiff, tag, &long_count, &values);
    else if (field && TIFFFieldPassCount(field))
        TIFFGetField(file->tiff, tag, &short_count, &values);

    const size_t length = values ? long_count + short_count : 0, size = (size_t)TIFFDataWidth(type);
    void *copy = oro_alloc(file->node, (int64_t)length + 1, size);
    if (length > 0)
        memcpy(copy, values, length * size);
    if (count)
        *count = (int64_t)length;
    return copy;
}

geo_tags copy_geo_tags(const tiff_file *file)
{
    geo_tags t;
    t.scale = copy_tag(file, TAG_PIXEL_SCALE, TIFF_DOUBLE, &t.scale_count);
    t.ties = copy_tag(file, TAG_TIE_POINTS, TIFF_DOUBLE, &t.tie_count);
    t.matrix = copy_tag(file, TAG_TRANSFORMATION, TIFF_DOUBLE, &t.matrix_count);
    t.keys = copy_tag(file, TAG_KEYS, TIFF_SHORT, &t.key_count);
    t.key_numbers = copy_tag(file, TAG_KEY_NUMBERS, TIFF_DOUBLE, &t.key_number_count);
    t.key_text = copy_tag(file, TAG_KEY_TEXT, TIFF_ASCII, NULL);
    t.metadata = copy_tag(file, TAG_GDAL_METADATA, TIFF_ASCII, NULL);
    t.nodata = copy_tag(file, TAG_GDAL_NODATA, TIFF_ASCII, NULL);
    return t;
}

/* Where the value of a key is, or NULL. */
static uint16_t *find_key(const geo_tags *tags, uint16_t id)
{
    for (int64_t i = 4; i + 4 <= tags->key_count; i += 4)
        if (tags->keys[i] == id && tags->keys[i + 1] == 0)
            return &tags->keys[i + 3];
    return NULL;
}

static int32_t key_value(const geo_tags *tags, uint16_t id)
{
    const uint16_t *value = find_key(tags, id);
    return value ? *value : 0;
}

/* The meters in the unit that a key gives. Where a system's code implies its unit, GeoTIFF 1.1
 * leaves the key out, but the system's name still tells: "Zone 3 (ftUS) + NAVD88 height (ft)". */
static double meters_in(const geo_tags *tags, uint16_t key)
{
    const char *name = tags->key_text, *plus = strstr(name, " + ");
    if (key == KEY_VERTICAL_UNIT)
        name = plus ? plus : "";
    const char *feet = strstr(name, "(ft");
    int32_t unit = key_value(tags, key);
    if (unit == 0 && feet && (key == KEY_VERTICAL_UNIT || !plus || feet < plus))
        unit = feet[strlen("(ft")] == 'U' ? UNIT_US_FOOT : UNIT_FOOT;
    return unit == UNIT_FOOT        ? 0.3048
           : unit == UNIT_US_FOOT   ? 1200.0 / 3937
           : unit == UNIT_KILOMETER ? 1000
                                    : 1;
}

static oro_georef system_of(const geo_tags *tags)
{
    const bool in_degrees =
        key_value(tags, KEY_MODEL) == MODEL_GEOGRAPHIC || strstr(tags->key_text, WKT_LABEL "GEOG");
    int32_t epsg = key_value(tags, in_degrees ? KEY_GEOGRAPHIC_SYSTEM : KEY_PROJECTED_SYSTEM);
    if (epsg == USER_DEFINED)
        epsg = 0;
    if (!in_degrees && (epsg == 3785 || (epsg == 0 && names_web_mercator(tags->key_text))))
        epsg = EPSG_WEB_MERCATOR;
    return (oro_georef){.epsg = epsg,
                        .in_degrees = in_degrees,
                        .key_count = (int32_t)tags->key_count,
                        .keys = tags->key_count > 0 ? tags->keys : NULL,
                        .key_numbers = tags->key_number_count > 0 ? tags->key_numbers : NULL,
                        .key_number_count = tags->key_number_count,
                        .key_text = tags->key_text[0] ? tags->key_text : NULL};
}

/* Where the raster's own (0, 0) lies, if the file says so and its rows run east. */
static bool find_corner(oro_node *node, const oro_source *source, const geo_tags *tags,
                        placement *at)
{
    const double *scale = tags->scale, *tie = tags->ties, *m = tags->matrix;
    if (tags->scale_count >= 2 && scale[0] != 0 && scale[1] != 0) {
        /* As in GDAL, a negative y scale is a common slip, and does not mean south-up. */
        *at = (placement){0, 0, scale[0], fabs(scale[1])};
        if (tags->tie_count >= 6) {
            at->east = tie[3] - tie[0] * at->across;
            at->north = tie[4] + tie[1] * at->down;
        }
        return true;
    }
    if (tags->matrix_count < 16)
        return false;
    *at = (placement){m[3], m[7], m[0], -m[5]};
    const bool is_turned = m[1] != 0 || m[4] != 0 || m[0] < 0;
    if (is_turned && !source->overrides_spacing)
        oro_fail(
            node,
            "\"%s\" is rotated on the map; make it north-up with gdalwarp, or give \"spacing\"",
            source->path);
    return !is_turned;
}

static void place(oro_node *node, oro_source *source, tiff_layout *layout, geo_tags *tags)
{
    placement at;
    if (!find_corner(node, source, tags, &at))
        return;
    uint16_t *raster_type = find_key(tags, KEY_RASTER_TYPE);
    if (raster_type && *raster_type == PIXEL_IS_POINT) {
        *raster_type = PIXEL_IS_AREA; /* as the keys will be when they are written again */
    } else {
        at.east += at.across / 2;
        at.north -= at.down / 2;
    }
    layout->is_south_up = at.down < 0;
    if (layout->is_south_up) {
        at.down = -at.down;
        at.north += at.down * (double)(source->height - 1);
    }
    place_source(node, source, system_of(tags), meters_in(tags, KEY_LINEAR_UNIT), at);
}

static double metadata_number(const geo_tags *tags, const char *before, double otherwise)
{
    const char *item = strstr(tags->metadata, before);
    const char *text = item ? item + strlen(before) : "";
    double value;
    return decimal_parse(text, strcspn(text, "<"), &value) ? value : otherwise;
}

/* Heights may be stored in feet, or as integers with a scale and an offset. */
static void find_meters(oro_source *source, geo_tags *tags)
{
    const double unit = meters_in(tags, KEY_VERTICAL_UNIT);
    const double scale = unit * metadata_number(tags, "sample=\"0\" role=\"scale\">", 1);
    source->low = unit * metadata_number(tags, "sample=\"0\" role=\"offset\">", 0);
    source->high = source->low + scale * (source->full_scale > 0 ? source->full_scale : 1);
    source->records_range = scale != 1 || source->low != 0;
    /* The vertical keys come last. They are not passed on once they would be untrue. */
    while (unit != 1 && tags->key_count >= 8 &&
           tags->keys[tags->key_count - 4] >= KEY_VERTICAL_SYSTEM) {
        tags->key_count -= 4;
        tags->keys[3]--;
    }
}

static void find_nodata(oro_node *node, const oro_source *source, tiff_layout *layout,
                        const char *text)
{
    text += strspn(text, " ");
    layout->has_nodata = decimal_parse(text, strcspn(text, " "), &layout->nodata);
    layout->has_voids = *text;
    /* Values that are not finite are voids in any case. */
    if (*text && !layout->has_nodata && !strcasestr(text, "nan") && !strcasestr(text, "inf"))
        oro_fail(
            node,
            "the no-data value of \"%s\" is not a number; set it with gdal_translate -a_nodata",
            source->path);
    if (source->encoding != ORO_ENCODING_NONE)
        layout->has_nodata = false;
}

void apply_geo_tags(oro_node *node, oro_source *source, tiff_layout *layout, geo_tags *tags)
{
    find_nodata(node, source, layout, tags->nodata);
    find_meters(source, tags);
    place(node, source, layout, tags);
}
