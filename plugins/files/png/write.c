/* Writes a PNG file whose strips are filtered and compressed on all threads. */
#include <zlib.h>

#include "common/bytes.h"
#include "files/codecs/numbers.h"
#include "files/codecs/strips.h"
#include "files/png/codec.h"
#include "files/png/deflate.h"

enum { FILTER_SUB = 1, FILTER_UP = 2 };

typedef struct {
    quantizer levels;
    int32_t pixel_bytes;
    uint8_t absent_alpha; /* for layers with fewer than four channels */
    uLong adler;          /* of the strips written so far */
} encoder;

/* Each row starts with a byte that names its filter. */
static uint8_t *pixels_at(const strip_writer *writer, uint8_t *row, int64_t x)
{
    return row + 1 + x * ((const encoder *)writer->context)->pixel_bytes;
}

static void pack_gray16(const strip_writer *writer, span from, uint8_t *row)
{
    const quantizer levels = ((const encoder *)writer->context)->levels;
    uint8_t *into = pixels_at(writer, row, from.x);
    for (int64_t x = 0; x < from.count; x++)
        put_big16(into + 2 * x, (uint16_t)quantize(levels, from.samples[x]));
}

static void pack_gray8(const strip_writer *writer, span from, uint8_t *row)
{
    const quantizer levels = ((const encoder *)writer->context)->levels;
    uint8_t *into = pixels_at(writer, row, from.x);
    for (int64_t x = 0; x < from.count; x++)
        into[x] = (uint8_t)quantize(levels, from.samples[x]);
}

static void pack_rgba(const strip_writer *writer, span from, uint8_t *row)
{
    const encoder e = *(const encoder *)writer->context;
    const int32_t channels = at_most(writer->data->channels, 4);
    uint8_t *into = pixels_at(writer, row, from.x);
    for (int64_t x = 0; x < from.count; x++)
        put_little32(into + 4 * x, channels < 4 ? (uint32_t)e.absent_alpha << 24 : 0);
    for (int32_t c = 0; c < channels; c++) {
        const float *samples = from.samples + c * from.plane;
        for (int64_t x = 0; x < from.count; x++) {
            const uint32_t level = (uint32_t)quantize(e.levels, samples[x]);
            put_little32(into + 4 * x, get32(into + 4 * x, false) | level << 8 * c);
        }
    }
}

static void subtract(uint8_t *restrict row, const uint8_t *restrict above, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        row[i] = (uint8_t)(row[i] - above[i]);
}

/* The first row is predicted from the left, so that a strip needs nothing from the one before. */
static void filter_strip(strip s, int64_t row_bytes, int32_t pixel_bytes)
{
    for (uint8_t *row = s.bytes + s.size - row_bytes; row > s.bytes; row -= row_bytes) {
        row[0] = FILTER_UP;
        subtract(row + 1, row + 1 - row_bytes, row_bytes - 1);
    }
    s.bytes[0] = FILTER_SUB;
    for (int64_t i = row_bytes - 1; i > pixel_bytes; i--)
        s.bytes[i] = (uint8_t)(s.bytes[i] - s.bytes[i - pixel_bytes]);
}

/* Puts a length, a type and a checksum around the data in `chunk`. Returns the whole size. */
static int64_t seal_chunk(uint8_t *chunk, const char *type, int64_t size)
{
    put_big32(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    put_big32(chunk + CHUNK_HEAD_BYTES + size, crc_of(chunk + 4, 4 + size));
    return CHUNK_HEAD_BYTES + size + CHUNK_TAIL_BYTES;
}

static void append_chunk(oro_node *node, oro_stream *stream, const char *type, const void *data,
                         int64_t size)
{
    uint8_t *chunk = oro_scratch(node, CHUNK_HEAD_BYTES + size + CHUNK_TAIL_BYTES, 1);
    memcpy(chunk + CHUNK_HEAD_BYTES, data, (size_t)size);
    oro_append(node, stream, chunk, seal_chunk(chunk, type, size));
}

static void emit_strip(oro_node *node, const strip_writer *writer, strip s)
{
    encoder *e = writer->context;
    filter_strip(s, writer->row_bytes, e->pixel_bytes);
    const uint32_t adler = adler_of(s.bytes, s.size);
    uint8_t *chunk =
        oro_scratch(node, CHUNK_HEAD_BYTES + deflate_bound(s.size) + CHUNK_TAIL_BYTES, 1);
    const int64_t deflated =
        deflate_piece(node, s.bytes, s.size, s.is_last, chunk + CHUNK_HEAD_BYTES);
    const int64_t size = seal_chunk(chunk, "IDAT", deflated);

    oro_take_turn(node);
    e->adler = adler32_combine(e->adler, adler, (z_off_t)s.size);
    oro_append(node, writer->stream, chunk, size);
}

static void append_header(oro_node *node, const strip_writer *writer, int32_t pixel_bytes)
{
    uint8_t header[IHDR_BYTES] = {0};
    put_big32(header, (uint32_t)writer->data->grid.width);
    put_big32(header + 4, (uint32_t)writer->data->grid.height);
    header[8] = pixel_bytes == 2 ? 16 : 8;
    header[9] = pixel_bytes == 4 ? TYPE_RGBA : TYPE_GRAY;
    oro_append(node, writer->stream, png_signature, SIGNATURE_BYTES);
    append_chunk(node, writer->stream, "IHDR", header, IHDR_BYTES);
}

static void append_scale(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    char *text =
        oro_format(node, SCALE_KEYWORD " range %s %s spacing %s", number_text(node, data->low),
                   number_text(node, data->high), number_text(node, data->grid.spacing));
    const int64_t size = (int64_t)strlen(text);
    text[strlen(SCALE_KEYWORD)] = '\0';
    append_chunk(node, stream, "tEXt", text, size);
    oro_release(node, text);
}

static encoder encoder_for(const oro_dataset *data)
{
    encoder e = {.pixel_bytes = data->type == ORO_LAYERS ? 4 : data->bits == 8 ? 1 : 2, .adler = 1};
    const bool is_color = data->type == ORO_LAYERS && data->kind == ORO_KIND_COLOR;
    e.levels =
        is_color ? quantizer_of(0, 1, UINT8_MAX)
                 : quantizer_of(data->low, data->high, e.pixel_bytes == 2 ? UINT16_MAX : UINT8_MAX);
    e.absent_alpha = data->kind == ORO_KIND_WEIGHTS ? 0 : UINT8_MAX;
    return e;
}

void write_png(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    static const uint8_t zlib_header[] = {0x78, 0x01};
    encoder e = encoder_for(data);
    strip_writer writer = {data, stream, 1 + data->grid.width * e.pixel_bytes, .emit = emit_strip,
                           .context = &e};
    writer.pack = e.pixel_bytes == 4 ? pack_rgba : e.pixel_bytes == 2 ? pack_gray16 : pack_gray8;

    append_header(node, &writer, e.pixel_bytes);
    if (data->type == ORO_HEIGHTMAP)
        append_scale(node, data, stream);
    append_chunk(node, stream, "IDAT", zlib_header, sizeof zlib_header);
    write_strips(node, &writer);
    uint8_t adler[4];
    put_big32(adler, (uint32_t)e.adler);
    append_chunk(node, stream, "IDAT", adler, sizeof adler);
    append_chunk(node, stream, "IEND", "", 0);
}
