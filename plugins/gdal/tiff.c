#include "gdal/tiff.h"

#include <math.h>
#include <orograph/math.h>

#include "common/earth.h"
#include "common/source.h"
#include "files/tiff/tags.h"

enum { BEST_LZW_RATIO = 4096, MOST_ENTRIES = 4096 };

/* The values of one tag, in scratch memory. An absent tag has none. */
typedef struct {
    const uint8_t *bytes;
    int64_t count;
    int32_t size;
    bool is_big_endian;
} values;

static uint64_t value_at(values v, int64_t index)
{
    uint64_t value = 0;
    for (int32_t i = 0; i < v.size; i++)
        value = value << 8 | v.bytes[index * v.size + (v.is_big_endian ? i : v.size - 1 - i)];
    return value;
}

static values read_values(const tiff_directory *d, uint64_t offset, uint64_t count, int32_t size)
{
    const uint64_t length = (uint64_t)oro_stream_size(d->node, d->source->stream);
    if (offset > length || count > (length - offset) / (uint64_t)size)
        oro_fail(d->node, "\"%s\" is truncated: its directory reaches past its %" PRIu64 " bytes",
                 d->source->path, length);
    uint8_t *bytes = oro_scratch(d->node, (int64_t)count, (uint64_t)size);
    get_exactly(d->node, d->source, (int64_t)offset, bytes, (int64_t)count * size);
    return (values){bytes, (int64_t)count, size, d->is_big_endian};
}

static uint64_t read_number(const tiff_directory *d, uint64_t offset, int32_t size)
{
    return value_at(read_values(d, offset, 1, size), 0);
}

/* An entry is a tag, a type, a count, and the values or, if they do not fit, their offset. */
static values read_tag(const tiff_directory *d, uint16_t tag)
{
    const uint64_t word = (uint64_t)d->word;
    for (uint64_t at = (uint64_t)d->first, i = 0; i < (uint64_t)d->count; i++, at += 4 + 2 * word) {
        if (read_number(d, at, 2) != tag)
            continue;
        const int32_t size = type_size((tiff_type)read_number(d, at + 2, 2));
        const uint64_t count = read_number(d, at + 4, d->word), here = at + 4 + word;
        return read_values(d, count <= word / (uint64_t)size ? here : read_number(d, here, d->word),
                           count, size);
    }
    return (values){0};
}

static double number_or(const tiff_directory *d, uint16_t tag, double absent)
{
    const values v = read_tag(d, tag);
    return v.count > 0 ? (double)value_at(v, 0) : absent;
}

/* The most that a compression can expand its input. */
static double best_ratio(double compression)
{
    const bool is_limited = compression == COMPRESSION_LZW || compression == COMPRESSION_DEFLATE ||
                            compression == COMPRESSION_PACKBITS;
    return compression == COMPRESSION_NONE ? 1 : is_limited ? BEST_LZW_RATIO : INFINITY;
}

/* A strip or tile of no bytes is allowed: GDAL leaves out those that are all void. */
static void check_chunks(const tiff_directory *d)
{
    const bool is_tiled = number_or(d, TAG_TILE_WIDTH, 0) > 0;
    const values offsets = read_tag(d, is_tiled ? TAG_TILE_OFFSETS : TAG_STRIP_OFFSETS);
    const values sizes = read_tag(d, is_tiled ? TAG_TILE_SIZES : TAG_STRIP_SIZES);
    const double length = (double)oro_stream_size(d->node, d->source->stream);
    double total = 0;
    for (int64_t i = 0; i < offsets.count && i < sizes.count; i++) {
        const double size = (double)value_at(sizes, i), end = (double)value_at(offsets, i) + size;
        if (end > length || (size == 0 && end > 0))
            oro_fail(d->node, "\"%s\" is truncated: expected at least %.0f bytes, found %.0f",
                     d->source->path, oro_max(end, length + 1), length);
        total += size > 0 ? size : INFINITY;
    }
    const double width = number_or(d, TAG_WIDTH, 0), height = number_or(d, TAG_HEIGHT, 0);
    const double chunks =
        ceil(width / number_or(d, TAG_TILE_WIDTH, width)) *
        ceil(height / number_or(d, is_tiled ? TAG_TILE_HEIGHT : TAG_ROWS_PER_STRIP, height));
    const double least_bytes = width * height * number_or(d, TAG_BITS, 1) / 8 /
                               best_ratio(number_or(d, TAG_COMPRESSION, COMPRESSION_NONE));
    if (sizes.count > 0 && ((double)offsets.count < chunks || total < least_bytes))
        oro_fail(d->node, "\"%s\" claims %.0f x %.0f samples, which its data cannot hold",
                 d->source->path, width, height);
}

tiff_directory read_tiff_directory(oro_node *node, const oro_source *source)
{
    tiff_directory d = {.node = node, .source = source};
    d.is_big_endian = read_number(&d, 0, 1) == 'M';
    d.word = read_number(&d, 2, 2) == VERSION_BIG ? 8 : 4;
    const uint64_t start = read_number(&d, (uint64_t)d.word, d.word);
    const int32_t count_size = d.word == 8 ? 8 : 2;
    const uint64_t count = read_number(&d, start, count_size);
    d.count = count < MOST_ENTRIES ? (int64_t)count : MOST_ENTRIES;
    d.first = (int64_t)start + count_size;
    check_chunks(&d);
    return d;
}

bool may_be_backwards(const tiff_directory *d)
{
    return d->is_big_endian && number_or(d, TAG_PREDICTOR, 0) == PREDICTOR_FLOAT &&
           number_or(d, TAG_BITS, 0) >= 32;
}

bool has_own_place(const tiff_directory *d)
{
    return read_tag(d, TAG_PIXEL_SCALE).count > 0 || read_tag(d, TAG_TRANSFORMATION).count > 0;
}

/* The index of a key's value, or 0. */
static int64_t find_key(values keys, uint16_t id)
{
    for (int64_t i = 4; i + 4 <= keys.count; i += 4)
        if (value_at(keys, i) == id && value_at(keys, i + 1) == 0)
            return i + 3;
    return 0;
}

double keyed_height_unit(const tiff_directory *d)
{
    const values keys = read_tag(d, TAG_KEYS);
    const int64_t at = find_key(keys, KEY_VERTICAL_UNIT);
    const uint64_t unit = at ? value_at(keys, at) : 0;
    return unit == UNIT_FOOT ? FOOT : unit == UNIT_US_FOOT ? US_SURVEY_FOOT : 0;
}

void pass_keys_on(const tiff_directory *d, bool were_meters, oro_georef *georef)
{
    const values stored = read_tag(d, TAG_KEYS), numbers = read_tag(d, TAG_KEY_NUMBERS),
                 text = read_tag(d, TAG_KEY_TEXT);
    if (stored.count < 4 || stored.count > UINT16_MAX)
        return;
    uint16_t *keys = oro_alloc(d->node, stored.count, sizeof *keys);
    for (int64_t i = 0; i < stored.count; i++)
        keys[i] = (uint16_t)value_at(stored, i);
    if (find_key(stored, KEY_RASTER_TYPE))
        keys[find_key(stored, KEY_RASTER_TYPE)] = PIXEL_IS_AREA;
    int32_t count = (int32_t)stored.count;
    /* The vertical keys come last. */
    for (; !were_meters && count >= 8 && keys[count - 4] >= KEY_VERTICAL_SYSTEM; count -= 4)
        keys[3]--;
    georef->keys = keys;
    georef->key_count = count;

    double *doubles = numbers.count ? oro_alloc(d->node, numbers.count, sizeof *doubles) : NULL;
    for (int64_t i = 0; i < numbers.count; i++)
        doubles[i] = oro_from_bits(value_at(numbers, i));
    georef->key_numbers = doubles;
    georef->key_number_count = numbers.count;
    if (text.count > 0 && text.count <= UINT16_MAX && text.bytes[0])
        georef->key_text = oro_format(d->node, "%.*s", (int)text.count, (const char *)text.bytes);
}
