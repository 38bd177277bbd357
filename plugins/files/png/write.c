/* Rounds a raster to the pixels of a PNG file. */
#include "common/bytes.h"
#include "files/codecs/numbers.h"
#include "files/png/codec.h"
#include "files/png/encoder.h"
#include "files/write/kinds.h"

typedef struct {
    png_encoder png;
    quantizer levels;
    uint8_t absent_alpha; /* for layers with fewer than four channels */
} picture;

static uint8_t *pixels_at(const strip_writer *writer, uint8_t *row, int64_t x)
{
    return row + FILTER_BYTES + x * ((const picture *)writer->context)->png.pixel_bytes;
}

static void pack_gray16(const strip_writer *writer, span from, uint8_t *row)
{
    const quantizer levels = ((const picture *)writer->context)->levels;
    uint8_t *into = pixels_at(writer, row, from.x);
    for (int64_t x = 0; x < from.count; x++)
        put_big16(into + 2 * x, (uint16_t)quantize(levels, from.samples[x]));
}

static void pack_gray8(const strip_writer *writer, span from, uint8_t *row)
{
    const quantizer levels = ((const picture *)writer->context)->levels;
    uint8_t *into = pixels_at(writer, row, from.x);
    for (int64_t x = 0; x < from.count; x++)
        into[x] = (uint8_t)quantize(levels, from.samples[x]);
}

static void pack_rgb(const strip_writer *writer, span from, uint8_t *row)
{
    const quantizer levels = ((const picture *)writer->context)->levels;
    uint8_t *into = pixels_at(writer, row, from.x);
    for (int32_t c = 0; c < 3; c++)
        for (int64_t x = 0; x < from.count; x++)
            into[3 * x + c] = (uint8_t)quantize(levels, from.samples[c * from.plane + x]);
}

static void pack_rgba(const strip_writer *writer, span from, uint8_t *row)
{
    const picture p = *(const picture *)writer->context;
    const int32_t channels = capped(writer->data->channels, 4);
    uint8_t *into = pixels_at(writer, row, from.x);
    for (int64_t x = 0; x < from.count; x++)
        put_little32(into + 4 * x, channels < 4 ? (uint32_t)p.absent_alpha << 24 : 0);
    for (int32_t c = 0; c < channels; c++) {
        const float *samples = from.samples + c * from.plane;
        for (int64_t x = 0; x < from.count; x++) {
            const uint32_t level = (uint32_t)quantize(p.levels, samples[x]);
            put_little32(into + 4 * x, get32(into + 4 * x, false) | level << 8 * c);
        }
    }
}

static void emit_strip(oro_node *node, const strip_writer *writer, strip packed)
{
    add_png_strip(node, &((picture *)writer->context)->png, packed);
}

static void append_to_file(oro_node *node, void *stream, const void *bytes, int64_t size)
{
    oro_append(node, stream, bytes, size);
}

static void add_scale(oro_node *node, png_encoder *png, const oro_dataset *data)
{
    char *text =
        oro_format(node, SCALE_KEYWORD " range %s %s spacing %s", number_text(node, data->low),
                   number_text(node, data->high), number_text(node, data->grid.spacing));
    const int64_t size = (int64_t)strlen(text);
    text[strlen(SCALE_KEYWORD)] = '\0';
    add_png_chunk(node, png, "tEXt", text, size);
    oro_release(node, text);
}

static int32_t pixel_bytes_of(const oro_dataset *data)
{
    if (data->type == ORO_LAYERS)
        return data->bits == RGB_BITS && data->channels >= 3 ? PIXEL_RGB : PIXEL_RGBA;
    return data->bits == 8 ? PIXEL_GRAY8 : PIXEL_GRAY16;
}

void write_png(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    static void (*const packers[])(const strip_writer *, span,
                                   uint8_t *) = {[PIXEL_GRAY8] = pack_gray8,
                                                 [PIXEL_GRAY16] = pack_gray16,
                                                 [PIXEL_RGB] = pack_rgb,
                                                 [PIXEL_RGBA] = pack_rgba};
    const int32_t pixel_bytes = pixel_bytes_of(data);
    const bool is_color = data->type == ORO_LAYERS && data->kind == ORO_KIND_COLOR;
    picture p = {.png = {data->grid.width, data->grid.height, pixel_bytes, .append = append_to_file,
                         .sink = stream},
                 .levels = is_color
                               ? quantizer_of(0, 1, UINT8_MAX)
                               : quantizer_of(data->low, data->high,
                                              pixel_bytes == PIXEL_GRAY16 ? UINT16_MAX : UINT8_MAX),
                 .absent_alpha = data->kind == ORO_KIND_WEIGHTS ? 0 : UINT8_MAX};

    begin_png(node, &p.png);
    if (data->type == ORO_HEIGHTMAP || !has_own_range(data->kind))
        add_scale(node, &p.png, data);
    begin_png_pixels(node, &p.png);
    write_strips(node, &(strip_writer){data, stream, png_row_bytes(&p.png), packers[pixel_bytes],
                                       emit_strip, &p});
    end_png(node, &p.png);
}
