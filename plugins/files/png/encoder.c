#include "files/png/encoder.h"

#include <zlib.h>

#include "common/bytes.h"
#include "files/png/codec.h"
#include "files/png/deflate.h"

enum { FILTER_SUB = 1, FILTER_UP = 2 };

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

void add_png_chunk(oro_node *node, png_encoder *png, const char *type, const void *data,
                   int64_t size)
{
    uint8_t *chunk = oro_scratch(node, CHUNK_HEAD_BYTES + size + CHUNK_TAIL_BYTES, 1);
    memcpy(chunk + CHUNK_HEAD_BYTES, data, (size_t)size);
    png->append(node, png->sink, chunk, seal_chunk(chunk, type, size));
}

void begin_png(oro_node *node, png_encoder *png)
{
    uint8_t header[IHDR_BYTES] = {0};
    put_big32(header, (uint32_t)png->width);
    put_big32(header + 4, (uint32_t)png->height);
    header[8] = png->pixel_bytes == PIXEL_GRAY16 ? 16 : 8;
    header[9] = png->pixel_bytes == PIXEL_RGBA  ? TYPE_RGBA
                : png->pixel_bytes == PIXEL_RGB ? TYPE_RGB
                                                : TYPE_GRAY;
    png->append(node, png->sink, png_signature, SIGNATURE_BYTES);
    add_png_chunk(node, png, "IHDR", header, IHDR_BYTES);
}

void begin_png_pixels(oro_node *node, png_encoder *png)
{
    static const uint8_t zlib_header[] = {0x78, 0x01};
    png->adler = 1;
    add_png_chunk(node, png, "IDAT", zlib_header, sizeof zlib_header);
}

void add_png_strip(oro_node *node, png_encoder *png, strip pixels)
{
    filter_strip(pixels, png_row_bytes(png), png->pixel_bytes);
    const uint32_t adler = adler_of(pixels.bytes, pixels.size);
    uint8_t *chunk =
        oro_scratch(node, CHUNK_HEAD_BYTES + deflate_bound(pixels.size) + CHUNK_TAIL_BYTES, 1);
    const int64_t deflated =
        deflate_piece(node, pixels.bytes, pixels.size, pixels.is_last, chunk + CHUNK_HEAD_BYTES);
    const int64_t size = seal_chunk(chunk, "IDAT", deflated);

    oro_take_turn(node);
    png->adler = (uint32_t)adler32_combine(png->adler, adler, (z_off_t)pixels.size);
    png->append(node, png->sink, chunk, size);
}

void end_png(oro_node *node, png_encoder *png)
{
    uint8_t adler[4];
    put_big32(adler, png->adler);
    add_png_chunk(node, png, "IDAT", adler, sizeof adler);
    add_png_chunk(node, png, "IEND", "", 0);
}
