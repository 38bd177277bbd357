/* The parts of the GeoTIFF codec. */
#ifndef FILES_TIFF_CODEC_H
#define FILES_TIFF_CODEC_H

#include <orograph/plugin.h>
#include <stdbool.h>
#include <tiffio.h>

enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIE_POINTS = 33922,
    TAG_TRANSFORMATION = 34264,
    TAG_KEYS = 34735,
    TAG_KEY_NUMBERS = 34736,
    TAG_KEY_TEXT = 34737,
    TAG_GDAL_METADATA = 42112,
    TAG_GDAL_NODATA = 42113
};

/* A key directory is rows of four: a header, then id, tag or 0, count, and value or offset. */
enum {
    KEY_MODEL = 1024,
    KEY_RASTER_TYPE = 1025,
    KEY_GEOGRAPHIC_SYSTEM = 2048,
    KEY_PROJECTED_SYSTEM = 3072,
    KEY_PROJECTED_CITATION = 3073,
    KEY_LINEAR_UNIT = 3076,
    KEY_VERTICAL_SYSTEM = 4096,
    KEY_VERTICAL_UNIT = 4099
};
enum { MODEL_PROJECTED = 1, MODEL_GEOGRAPHIC = 2, USER_DEFINED = 32767 };
enum { PIXEL_IS_AREA = 1, PIXEL_IS_POINT = 2 };

/* GDAL and ArcGIS take a citation that starts so for well-known text. */
#define WKT_LABEL "ESRI PE String = "

enum { MESSAGE_SIZE = 200 };

/* A source opened with libtiff, whose memory is not the host's. */
typedef struct {
    oro_node *node;
    const oro_source *source;
    TIFF *tiff; /* NULL if it could not be opened */
    uint64_t offset, size;
    oro_cleanup closing;
    char error[MESSAGE_SIZE]; /* libtiff's first complaint, or empty */
} tiff_file;

/* Opens `file`, whose node and source are set. `mode` is TIFFOpen's. oro_undo of its
 * `closing` must follow. */
void open_tiff(tiff_file *file, const char *mode);

/* The tags that GeoTIFF and GDAL add, copied out of a file. Absent ones are empty. */
typedef struct {
    double *scale, *ties, *matrix, *key_numbers;
    uint16_t *keys;
    char *key_text, *metadata, *nodata;
    int64_t scale_count, tie_count, matrix_count, key_number_count, key_count;
} geo_tags;

/* How a file stores its samples. Strips and tiles are both chunks. */
typedef struct {
    uint32_t width, height;
    uint32_t chunk_width, chunk_height;
    uint16_t channels, bits, format, compression;
    bool is_tiled, is_planar, is_south_up;
    bool may_be_backwards; /* big-endian floats under the floating-point predictor */
    bool has_voids;        /* the file names a no-data value, perhaps NaN */
    bool has_nodata;       /* that is a finite number */
    double nodata;
} tiff_layout;

geo_tags copy_geo_tags(const tiff_file *file);

/* Sets the source's scale and place, and the layout's no-data and row order. */
void apply_geo_tags(oro_node *node, oro_source *source, tiff_layout *layout, geo_tags *tags);

void probe_tiff(oro_node *node, oro_source *source);
void load_tiff(oro_node *node, oro_source *source);
void write_tiff(oro_node *node, const oro_dataset *data, oro_stream *stream);

/* Bytes in a row of a chunk. */
static inline int64_t chunk_row_bytes(const tiff_layout *l)
{
    return ((int64_t)l->chunk_width * (l->is_planar ? 1 : l->channels) * l->bits + 7) / 8;
}

#endif
