/* Writes an uncompressed float GeoTIFF. Where every strip will lie is known beforehand, so the
 * directory goes first and the rows stream after it. Past 4 GiB the file is a BigTIFF. */
#include <string.h>

#include "common/earth.h"
#include "files/codecs/strips.h"
#include "files/tiff/tags.h"
#include <orograph/kit/records.h>
#include <orograph/kit/text.h>

enum { MOST_ENTRIES = 20, STRIP_BYTES = 1 << 18 };

/* GDAL and ArcGIS take a citation that starts so for well-known text. */
#define WKT_LABEL "ESRI PE String = "

typedef struct {
    uint16_t tag;
    tiff_type type;
    int64_t start, size; /* of its values, within the directory's */
} entry;

typedef struct {
    int32_t word; /* bytes in an offset */
    entry entries[MOST_ENTRIES];
    int32_t count;
    byte_buffer values;
} directory;

/* Starts an entry, whose values are what is put in the buffer before the next. Tags must rise. */
static void begin(directory *d, uint16_t tag, tiff_type type)
{
    d->entries[d->count++] = (entry){tag, type, d->values.length, 0};
}

static void end(directory *d)
{
    entry *last = &d->entries[d->count - 1];
    last->size = d->values.length - last->start;
    put_little(&d->values, 0, (int32_t)(-d->values.length & 7));
}

static void add_repeated(directory *d, uint16_t tag, tiff_type type, int64_t value, int32_t count)
{
    begin(d, tag, type);
    for (int32_t i = 0; i < count; i++)
        put_little(&d->values, (uint64_t)value, type_size(type));
    end(d);
}

static void add_shorts(directory *d, uint16_t tag, const uint16_t *values, int64_t count)
{
    begin(d, tag, TYPE_SHORT);
    for (int64_t i = 0; i < count; i++)
        put_little(&d->values, values[i], 2);
    end(d);
}

static void add_doubles(directory *d, uint16_t tag, const double *values, int64_t count)
{
    begin(d, tag, TYPE_DOUBLE);
    for (int64_t i = 0; i < count; i++)
        put_float64(&d->values, values[i]);
    end(d);
}

static void end_text(directory *d)
{
    put_char(&d->values, '\0');
    end(d);
}

static void add_keys(directory *d, const uint16_t (*keys)[4], int32_t count)
{
    begin(d, TAG_KEYS, TYPE_SHORT);
    for (int32_t i = 0; i < 4 * count; i++)
        put_little(&d->values, keys[i / 4][i % 4], 2);
    end(d);
}

/* A world that is nowhere on Earth still has a unit, without which small cells pass for degrees. */
static void add_local_keys(directory *d)
{
    static const uint16_t keys[][4] = {{1, 1, 0, 3},
                                       {KEY_MODEL, 0, 1, USER_DEFINED},
                                       {KEY_RASTER_TYPE, 0, 1, PIXEL_IS_AREA},
                                       {KEY_PROJECTED_UNIT, 0, 1, UNIT_METER}};
    add_keys(d, keys, ORO_COUNT(keys));
}

static bool is_code(int32_t epsg)
{
    return epsg > 0 && epsg < USER_DEFINED;
}

static void add_coded_keys(directory *d, const oro_georef *georef)
{
    const uint16_t count = is_code(georef->height_epsg) ? 4 : 3;
    const uint16_t keys[][4] = {
        {1, 1, 0, count},
        {KEY_MODEL, 0, 1, georef->in_degrees ? MODEL_GEOGRAPHIC : MODEL_PROJECTED},
        {KEY_RASTER_TYPE, 0, 1, PIXEL_IS_AREA},
        {georef->in_degrees ? KEY_GEOGRAPHIC_SYSTEM : KEY_PROJECTED_SYSTEM, 0, 1,
         (uint16_t)georef->epsg},
        {KEY_VERTICAL_SYSTEM, 0, 1, (uint16_t)georef->height_epsg}};
    add_keys(d, keys, 1 + count);
}

/* A system that has no code travels as text. */
static void add_cited_keys(directory *d, const oro_georef *georef)
{
    const uint16_t keys[][4] = {{1, 1, 0, 3},
                                {KEY_MODEL, 0, 1, USER_DEFINED},
                                {KEY_RASTER_TYPE, 0, 1, PIXEL_IS_AREA},
                                {KEY_PROJECTED_CITATION, TAG_KEY_TEXT,
                                 (uint16_t)(sizeof WKT_LABEL + strlen(georef->wkt)), 0}};
    add_keys(d, keys, ORO_COUNT(keys));
    begin(d, TAG_KEY_TEXT, TYPE_ASCII);
    put_format(&d->values, WKT_LABEL "%s|", georef->wkt);
    end_text(d);
}

/* Ties the outer corner of the first pixel to its place. */
static void add_transform(directory *d, placement at)
{
    const double east = at.east - (at.across + at.row_east) / 2;
    const double north = at.north + (at.down - at.column_north) / 2;
    if (at.row_east == 0 && at.column_north == 0) {
        add_doubles(d, TAG_PIXEL_SCALE, (const double[]){at.across, at.down, 0}, 3);
        add_doubles(d, TAG_TIE_POINTS, (const double[]){0, 0, 0, east, north, 0}, 6);
    } else {
        const double matrix[16] = {at.across, at.row_east, 0,     east,    at.column_north,
                                   -at.down,  0,           north, [15] = 1};
        add_doubles(d, TAG_TRANSFORMATION, matrix, ORO_COUNT(matrix));
    }
}

/* A reader may pass on the keys of its file. */
static void add_given_keys(directory *d, const oro_georef *georef)
{
    add_shorts(d, TAG_KEYS, georef->keys, georef->key_count);
    if (georef->key_numbers)
        add_doubles(d, TAG_KEY_NUMBERS, georef->key_numbers, georef->key_number_count);
    if (georef->key_text) {
        begin(d, TAG_KEY_TEXT, TYPE_ASCII);
        put_text(&d->values, georef->key_text);
        end_text(d);
    }
}

static void add_place(directory *d, const oro_dataset *data)
{
    const oro_georef *georef = data->georef;
    add_transform(d, placement_of(data));
    if (georef && georef->keys)
        add_given_keys(d, georef);
    else if (georef && is_code(georef->epsg))
        add_coded_keys(d, georef);
    else if (georef && georef->wkt)
        add_cited_keys(d, georef);
    else
        add_local_keys(d);
}

/* GDAL escapes the text of an item twice. */
static void add_layer_names(directory *d, const oro_dataset *data)
{
    begin(d, TAG_GDAL_METADATA, TYPE_ASCII);
    put_text(&d->values, "<GDALMetadata>");
    for (int32_t c = 0; c < data->channels; c++) {
        put_format(&d->values, "<Item name=\"DESCRIPTION\" sample=\"%d\" role=\"description\">", c);
        char *once = oro_scratch(d->values.node, (int64_t)xml_room(strlen(data->names[c])), 1);
        put_xml(&d->values, xml_escape(once, data->names[c], XML_BY_NUMBER));
        put_text(&d->values, "</Item>");
    }
    put_text(&d->values, "</GDALMetadata>");
    end_text(d);
}

/* Heights are meters, also on a map in feet. */
static void add_height_unit(directory *d)
{
    begin(d, TAG_GDAL_METADATA, TYPE_ASCII);
    put_text(&d->values, "<GDALMetadata><Item name=\"UNITTYPE\" sample=\"0\" role=\"unittype\">m"
                         "</Item></GDALMetadata>");
    end_text(d);
}

static int64_t row_bytes(const oro_dataset *data)
{
    return 4 * data->grid.width * data->channels;
}

/* Lists the offsets of the strips, or else their sizes. */
static void add_strips(directory *d, uint16_t tag, const oro_dataset *data, int64_t start)
{
    const int64_t step = parts_of(STRIP_BYTES, row_bytes(data));
    begin(d, tag, d->word == 8 ? TYPE_LONG8 : TYPE_LONG);
    for (int64_t y = 0; y < data->grid.height; y += step) {
        const int64_t size = capped(data->grid.height - y, (int32_t)step) * row_bytes(data);
        put_little(&d->values,
                   (uint64_t)(tag == TAG_STRIP_OFFSETS ? start + y * row_bytes(data) : size),
                   d->word);
    }
    end(d);
}

static directory describe(oro_node *node, const oro_dataset *data, int32_t word, int64_t start)
{
    directory d = {.word = word, .values = {.node = node}};
    const int32_t colors = data->kind == ORO_KIND_COLOR && data->channels >= 3 ? 3 : 1;
    add_repeated(&d, TAG_WIDTH, TYPE_LONG, data->grid.width, 1);
    add_repeated(&d, TAG_HEIGHT, TYPE_LONG, data->grid.height, 1);
    add_repeated(&d, TAG_BITS, TYPE_SHORT, 32, data->channels);
    add_repeated(&d, TAG_COMPRESSION, TYPE_SHORT, COMPRESSION_NONE, 1);
    add_repeated(&d, TAG_PHOTOMETRIC, TYPE_SHORT, colors == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_GRAY,
                 1);
    add_strips(&d, TAG_STRIP_OFFSETS, data, start);
    add_repeated(&d, TAG_CHANNELS, TYPE_SHORT, data->channels, 1);
    add_repeated(&d, TAG_ROWS_PER_STRIP, TYPE_LONG, parts_of(STRIP_BYTES, row_bytes(data)), 1);
    add_strips(&d, TAG_STRIP_SIZES, data, start);
    add_repeated(&d, TAG_PLANES, TYPE_SHORT, PLANES_TOGETHER, 1);
    if (data->channels > colors)
        add_repeated(&d, TAG_EXTRA_CHANNELS, TYPE_SHORT,
                     colors == 3 ? EXTRA_ALPHA : EXTRA_UNSPECIFIED, data->channels - colors);
    add_repeated(&d, TAG_SAMPLE_FORMAT, TYPE_SHORT, FORMAT_FLOAT, data->channels);
    add_place(&d, data);
    if (data->type == ORO_LAYERS && data->names)
        add_layer_names(&d, data);
    else if (data->type == ORO_HEIGHTMAP && data->kind == ORO_KIND_HEIGHT)
        add_height_unit(&d);
    if (data->has_voids) {
        begin(&d, TAG_GDAL_NODATA, TYPE_ASCII);
        put_text(&d.values, "nan");
        end_text(&d);
    }
    return d;
}

/* All that comes before the samples: a header, the entries' values, then the entries. */
static byte_buffer front_matter(oro_node *node, const oro_dataset *data, int32_t word,
                                int64_t start)
{
    const directory d = describe(node, data, word, start);
    byte_buffer out = {.node = node};
    put_text(&out, "II");
    put_little(&out, word == 8 ? VERSION_BIG : VERSION_CLASSIC, 2);
    if (word == 8)
        put_little(&out, 8, 4);
    const int64_t values_at = out.length + word;
    put_little(&out, (uint64_t)(values_at + d.values.length), word);
    put_bytes(&out, d.values.bytes, d.values.length);

    put_little(&out, (uint64_t)d.count, word == 8 ? 8 : 2);
    for (const entry *e = d.entries; e < d.entries + d.count; e++) {
        put_little(&out, e->tag, 2);
        put_little(&out, e->type, 2);
        put_little(&out, (uint64_t)(e->size / type_size(e->type)), word);
        if (e->size <= word)
            put_bytes(&out, d.values.bytes + e->start, word);
        else
            put_little(&out, (uint64_t)(values_at + e->start), word);
    }
    put_little(&out, 0, word);
    put_little(&out, 0, (int32_t)(-out.length & 7));
    return out;
}

static void write_tiff(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    const int64_t classic_start = front_matter(node, data, 4, 0).length;
    const bool is_big = classic_start + row_bytes(data) * data->grid.height > UINT32_MAX;
    byte_buffer front = is_big ? front_matter(node, data, 8, front_matter(node, data, 8, 0).length)
                               : front_matter(node, data, 4, classic_start);
    buffer_flush(&front, stream);
    write_strips(node, &(strip_writer){data, stream, row_bytes(data), .pack = pack_floats});
}

const oro_codec tiff_codec =
    ORO_CODEC(.name = "GeoTIFF", .extensions = "tif tiff", .writes = ORO_RASTER,
              .flags = ORO_CODEC_MARKS_VOIDS, .write = write_tiff,
              .doc = "Meters or layers as 32-bit floats, with their place on Earth.");
