/* Headerless files of 16-bit integers or 32-bit floats. */
#include <math.h>

#include "files/codecs/bytes.h"
#include "files/codecs/source.h"
#include "files/codecs/strips.h"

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

static void r16_probe(oro_node *node, oro_source *source)
{
    find_size(node, source, 2);
    source->has_no_voids = source->is_unitless = 1;
    source->full_scale = UINT16_MAX;
}

static void r16_region(oro_node *node, const oro_source *source, oro_rect rect,
                       const oro_view *into)
{
    uint8_t *bytes = oro_scratch(node, rect.width, 2);
    const bool big_endian = source->big_endian;
    for (int32_t y = 0; y < rect.height; y++) {
        get_raw_row(node, source, rect, y, 2, bytes);
        float *row = oro_view_row(into, 0, y);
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
              .region = r16_region, .write = r16_write,
              .doc = "Unsigned 16-bit integers over a range, little-endian, with no header.");

const oro_codec r32_codec =
    ORO_CODEC(.name = "R32", .extensions = "r32", .reads = ORO_HEIGHTMAP, .writes = ORO_HEIGHTMAP,
              .probe = r32_probe, .region = r32_region, .write = r32_write,
              .doc = "Meters as 32-bit floats, little-endian, with no header. NaN is a void.");
