/* The numbers of TIFF 6.0, BigTIFF and OGC GeoTIFF 1.1, and of GDAL's own tags. */
#ifndef FILES_TIFF_TAGS_H
#define FILES_TIFF_TAGS_H

#include <stdint.h>

enum { VERSION_CLASSIC = 42, VERSION_BIG = 43 };

typedef enum {
    TYPE_ASCII = 2,
    TYPE_SHORT = 3,
    TYPE_LONG = 4,
    TYPE_DOUBLE = 12,
    TYPE_LONG8 = 16
} tiff_type;

static inline int32_t type_size(tiff_type type)
{
    return type == TYPE_SHORT ? 2 : type == TYPE_LONG ? 4 : type >= TYPE_DOUBLE ? 8 : 1;
}

enum {
    TAG_WIDTH = 256,
    TAG_HEIGHT = 257,
    TAG_BITS = 258,
    TAG_COMPRESSION = 259,
    TAG_PHOTOMETRIC = 262,
    TAG_STRIP_OFFSETS = 273,
    TAG_CHANNELS = 277,
    TAG_ROWS_PER_STRIP = 278,
    TAG_STRIP_SIZES = 279,
    TAG_PLANES = 284,
    TAG_EXTRA_CHANNELS = 338,
    TAG_SAMPLE_FORMAT = 339,
    TAG_PIXEL_SCALE = 33550,
    TAG_TIE_POINTS = 33922,
    TAG_TRANSFORMATION = 34264,
    TAG_KEYS = 34735,
    TAG_KEY_NUMBERS = 34736,
    TAG_KEY_TEXT = 34737,
    TAG_GDAL_METADATA = 42112,
    TAG_GDAL_NODATA = 42113
};

enum { COMPRESSION_NONE = 1 };
enum { PHOTOMETRIC_GRAY = 1, PHOTOMETRIC_RGB = 2 };
enum { PLANES_TOGETHER = 1, FORMAT_FLOAT = 3 };
enum { EXTRA_UNSPECIFIED = 0, EXTRA_ALPHA = 2 };

/* A key directory is rows of four: a header, then id, tag or 0, count, and value or offset. */
enum {
    KEY_MODEL = 1024,
    KEY_RASTER_TYPE = 1025,
    KEY_GEOGRAPHIC_SYSTEM = 2048,
    KEY_PROJECTED_SYSTEM = 3072,
    KEY_PROJECTED_CITATION = 3073,
    KEY_PROJECTED_UNIT = 3076,
    KEY_VERTICAL_SYSTEM = 4096,
    KEY_VERTICAL_UNIT = 4099
};
enum { MODEL_PROJECTED = 1, MODEL_GEOGRAPHIC = 2, USER_DEFINED = 32767 };
enum { PIXEL_IS_AREA = 1 };
enum { UNIT_METER = 9001, UNIT_FOOT = 9002, UNIT_US_FOOT = 9003 };

#endif
