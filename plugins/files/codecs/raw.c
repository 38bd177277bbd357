/* Headerless files of 8- or 16-bit integers or 32-bit floats. */
#include <math.h>
#include <stdlib.h>

#include "common/bytes.h"
#include "common/source.h"
#include "files/codecs/strips.h"

/* So many bytes from the middle of a file show how it is best read. */
enum { TRIAL_BYTES = 4096, FEWEST_TRIAL_BYTES = 256 };

/* A wrong reading makes ground at least this many times as rough as the right one. */
enum { TELLING_RATIO = 3 };

typedef struct {
    uint8_t bytes[TRIAL_BYTES];
    int64_t count; /* 0 if the file is too small to judge */
} trial;

static trial take_trial(oro_node *node, const oro_source *source)
{
    trial t;
    const int64_t start = oro_stream_size(node, source->stream) / 2 - TRIAL_BYTES / 2;
    t.count =
        oro_read_bytes(node, source->stream, start > 0 ? start / 4 * 4 : 0, t.bytes, TRIAL_BYTES);
    t.count = t.count < FEWEST_TRIAL_BYTES ? 0 : t.count;
    return t;
}

/* The sum of the steps between every `stride`th byte from `first`. */
static int64_t roughness(const trial *t, int64_t first, int64_t stride)
{
    int64_t sum = 0;
    for (int64_t i = first + stride; i < t->count; i += stride)
        sum += abs(t->bytes[i] - t->bytes[i - stride]);
    return sum * stride;
}

static void warn_of_byte_order(oro_node *node, const oro_source *source)
{
    oro_warn(
        node,
        "\"%s\" looks like noise, but is smooth with its bytes swapped; give byte-order=\"%s\"",
        source->path, source->big_endian ? "little" : "big");
}

static void find_size(oro_node *node, oro_source *source, int64_t sample_bytes)
{
    const int64_t found = oro_stream_size(node, source->stream);
    const bool is_stated = source->width > 0;
    const int64_t side = (int64_t)(sqrt((double)found / (double)sample_bytes) + 0.5);
    set_source_size(node, source, is_stated ? source->width : side,
                    is_stated ? source->height : side);
    const int64_t expected = source->width * source->height * sample_bytes;
    if (found != expected)
        oro_fail(node,
                 "\"%s\" has %" PRId64 " bytes, but %" PRId64 " x %" PRId64 " samples take %" PRId64
                 "; %s",
                 source->path, found, source->width, source->height, expected,
                 is_stated ? "check \"samples\", and that the file is whole"
                           : "if it is not square, give samples=\"WIDTH HEIGHT\"");
}

/* No square is twice another, so the length of a square file tells 8 bits from 16. But floats, or
 * 16 bits twice as wide as high, fill a square of bytes too: then its high bytes are smoother. */
static bool holds_bytes(oro_node *node, const oro_source *source)
{
    const int64_t found = oro_stream_size(node, source->stream);
    const int64_t side = (int64_t)(sqrt((double)found) + 0.5);
    const char *dot = strrchr(source->path, '.');
    if (!dot || strcasecmp(dot, ".r16") == 0 ||
        found != (source->width > 0 ? source->width * source->height : side * side))
        return false;
    const trial t = take_trial(node, source);
    const int64_t even = roughness(&t, 0, 4) + roughness(&t, 2, 4),
                  odd = roughness(&t, 1, 4) + roughness(&t, 3, 4);
    const int64_t smoothest = even < odd ? even : odd,
                  top = roughness(&t, source->big_endian ? 0 : 3, 4);
    return roughness(&t, 0, 1) <= TELLING_RATIO * (top < smoothest / 2 ? top : smoothest / 2);
}

static void r16_probe(oro_node *node, oro_source *source)
{
    const bool is_bytes = holds_bytes(node, source);
    find_size(node, source, is_bytes ? 1 : 2);
    source->has_no_voids = source->is_unitless = 1;
    source->full_scale = is_bytes ? UINT8_MAX : UINT16_MAX;
}

static void r16_load(oro_node *node, oro_source *source)
{
    if (source->full_scale == UINT8_MAX)
        return;
    const trial t = take_trial(node, source);
    /* Levels below 256 leave the high byte 0, and 8 bits shifted up leave the low one so. */
    const int64_t high = roughness(&t, !source->big_endian, 2),
                  low = roughness(&t, source->big_endian, 2);
    if (low > 0 && high > TELLING_RATIO * low)
        warn_of_byte_order(node, source);
}

static void r16_region(oro_node *node, const oro_source *source, oro_rect rect,
                       const oro_view *into)
{
    uint8_t *bytes = oro_scratch(node, rect.width, 2);
    const bool big_endian = source->big_endian, is_bytes = source->full_scale == UINT8_MAX;
    for (int32_t y = 0; y < rect.height; y++) {
        get_raw_row(node, source, rect, y, is_bytes ? 1 : 2, bytes);
        float *row = oro_view_row(into, 0, y);
        if (is_bytes)
            for (int64_t x = 0; x < rect.width; x++)
                row[x] = bytes[x];
        else
            for (int64_t x = 0; x < rect.width; x++)
                row[x] = get16(bytes + 2 * x, big_endian);
    }
}

static void pack_r16(const strip_writer *writer, span from, uint8_t *row)
{
    const quantizer q = quantizer_of(writer->data->low, writer->data->high, UINT16_MAX);
    for (int64_t x = 0; x < from.count; x++)
        put_little16(row + 2 * (from.x + x), (uint16_t)quantize(q, from.samples[x]));
}

static void r16_write(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    write_strips(node, &(strip_writer){data, stream, 2 * data->grid.width, .pack = pack_r16});
}

static void r32_probe(oro_node *node, oro_source *source)
{
    find_size(node, source, 4);
}

static void r32_load(oro_node *node, oro_source *source)
{
    const trial t = take_trial(node, source);
    float as_given[TRIAL_BYTES / 4], swapped[TRIAL_BYTES / 4];
    for (int64_t i = 0; i < t.count / 4; i++) {
        as_given[i] = get_float(t.bytes + 4 * i, source->big_endian);
        swapped[i] = get_float(t.bytes + 4 * i, !source->big_endian);
    }
    if (count_absurd(as_given, t.count / 4) > t.count / 16 + count_absurd(swapped, t.count / 4))
        warn_of_byte_order(node, source);
}

static void r32_region(oro_node *node, const oro_source *source, oro_rect rect,
                       const oro_view *into)
{
    for (int32_t y = 0; y < rect.height; y++) {
        float *row = oro_view_row(into, 0, y);
        get_raw_row(node, source, rect, y, 4, (uint8_t *)row);
        if (source->big_endian != CPU_IS_BIG_ENDIAN)
            for (int32_t x = 0; x < rect.width; x++)
                row[x] = get_float((const uint8_t *)&row[x], source->big_endian);
    }
}

static void r32_write(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    write_strips(node, &(strip_writer){data, stream, 4 * data->grid.width, .pack = pack_floats});
}

const oro_codec r16_codec =
    ORO_CODEC(.name = "R16", .extensions = "r16 raw", .reads = ORO_HEIGHTMAP,
              .writes = ORO_HEIGHTMAP, .flags = ORO_CODEC_NEEDS_RANGE, .probe = r16_probe,
              .load = r16_load, .region = r16_region, .write = r16_write,
              .doc = "Unsigned 16-bit integers over a range, little-endian, with no header. A .raw "
                     "of bytes is read too.");

const oro_codec r32_codec =
    ORO_CODEC(.name = "R32", .extensions = "r32", .reads = ORO_HEIGHTMAP, .writes = ORO_HEIGHTMAP,
              .flags = ORO_CODEC_MARKS_VOIDS, .probe = r32_probe, .load = r32_load,
              .region = r32_region, .write = r32_write,
              .doc = "Meters as 32-bit floats, little-endian, with no header. NaN is a void.");
