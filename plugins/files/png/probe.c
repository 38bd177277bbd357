/* Walks the chunks of a PNG file without decoding it. */
#include <zlib.h>

#include "common/bytes.h"
#include "common/pixels.h"
#include "common/sidecars.h"
#include "common/source.h"
#include "files/codecs/numbers.h"
#include "files/png/codec.h"

enum { MOST_TEXT_BYTES = 200, BEST_DEFLATE_RATIO = 1032 };

typedef struct {
    int32_t depth, color_type;
    bool has_transparency;
    int64_t image_bytes;
} summary;

/* Reads a chunk of at most MOST_TEXT_BYTES, and checks its sum. */
static void get_chunk(oro_node *node, const oro_source *source, int64_t at, uint32_t length,
                      void *into)
{
    uint8_t chunk[CHUNK_HEAD_BYTES + MOST_TEXT_BYTES + CHUNK_TAIL_BYTES];
    get_exactly(node, source, at, chunk, CHUNK_HEAD_BYTES + length + CHUNK_TAIL_BYTES);
    if (crc32(0, chunk + 4, 4 + length) != get32(chunk + CHUNK_HEAD_BYTES + length, true))
        oro_fail(node, "\"%s\" is damaged: its %.4s chunk has a wrong checksum", source->path,
                 (const char *)chunk + 4);
    memcpy(into, chunk + CHUNK_HEAD_BYTES, length);
}

/* Reads `label` and the number after it, and moves past them. */
static bool takes_number(const char **text, const char *label, double *value)
{
    if (strncmp(*text, label, strlen(label)) != 0)
        return false;
    const char *number = *text + strlen(label);
    *text = number + strcspn(number, " ");
    return decimal_parse(number, (size_t)(*text - number), value);
}

static void read_scale(oro_node *node, oro_source *source, int64_t at, uint32_t length)
{
    char chunk[MOST_TEXT_BYTES + 1] = {0};
    get_exactly(node, source, at + CHUNK_HEAD_BYTES, chunk, sizeof SCALE_KEYWORD);
    if (memcmp(chunk, SCALE_KEYWORD, sizeof SCALE_KEYWORD) != 0)
        return;
    get_chunk(node, source, at, length, chunk);
    const char *text = chunk + sizeof SCALE_KEYWORD;
    const bool is_mask = strncmp(text, "mask", strlen("mask")) == 0;
    double low = 0, high = 1;
    text += is_mask ? strlen("mask") : 0;
    if (!(is_mask || (takes_number(&text, "range ", &low) && takes_number(&text, " ", &high))) ||
        !takes_number(&text, " spacing ", &source->spacing_x) || low > high ||
        source->spacing_x <= 0)
        oro_fail(node,
                 "\"%s\" has a text chunk \"" SCALE_KEYWORD
                 "\" that is not \"range LOW HIGH spacing METERS\"; correct or remove it",
                 source->path);
    source->spacing_y = source->spacing_x;
    if (!is_mask)
        record_range(node, source, low, high);
}

static summary read_header(oro_node *node, oro_source *source)
{
    uint8_t start[SIGNATURE_BYTES + CHUNK_HEAD_BYTES], header[IHDR_BYTES];
    get_exactly(node, source, 0, start, sizeof start);
    if (memcmp(start, png_signature, SIGNATURE_BYTES) != 0 ||
        memcmp(start + SIGNATURE_BYTES, "\0\0\0\15IHDR", CHUNK_HEAD_BYTES) != 0)
        oro_fail(node, "\"%s\" is not a PNG file; give it the extension of its format",
                 source->path);
    get_chunk(node, source, SIGNATURE_BYTES, IHDR_BYTES, header);
    set_source_size(node, source, get32(header, true), get32(header + 4, true));
    return (summary){.depth = header[8], .color_type = header[9]};
}

static void walk_chunks(oro_node *node, oro_source *source, summary *png)
{
    for (int64_t at = SIGNATURE_BYTES;;) {
        uint8_t head[CHUNK_HEAD_BYTES + CHUNK_TAIL_BYTES];
        get_exactly(node, source, at, head, sizeof head);
        const uint32_t length = get32(head, true);
        const uint8_t *type = head + 4;
        if (memcmp(type, "IEND", 4) == 0)
            return;
        if (get32(type, true) == 0)
            oro_fail(node, "\"%s\" is damaged at byte %" PRId64, source->path, at);
        if (memcmp(type, "IDAT", 4) == 0)
            png->image_bytes += length;
        if (memcmp(type, "tRNS", 4) == 0)
            png->has_transparency = true;
        if (memcmp(type, "tEXt", 4) == 0 && length >= sizeof SCALE_KEYWORD &&
            length <= MOST_TEXT_BYTES)
            read_scale(node, source, at, length);
        at += (int64_t)sizeof head + length;
    }
}

/* Values in a stored pixel, or 0 for a color type and depth that do not exist. */
static int32_t stored_channels(const summary *png)
{
    const bool is_whole_bytes = png->depth == 8 || png->depth == 16;
    const bool is_packed = png->depth == 1 || png->depth == 2 || png->depth == 4;
    switch (png->color_type) {
    case TYPE_GRAY:
        return is_whole_bytes || is_packed;
    case TYPE_PALETTE:
        return png->depth == 8 || is_packed;
    case TYPE_GRAY_ALPHA:
        return is_whole_bytes ? 2 : 0;
    case TYPE_RGB:
        return is_whole_bytes ? 3 : 0;
    case TYPE_RGBA:
        return is_whole_bytes ? 4 : 0;
    default:
        return 0;
    }
}

void probe_png(oro_node *node, oro_source *source)
{
    summary png = read_header(node, source);
    const int32_t stored = stored_channels(&png);
    if (stored == 0)
        oro_fail(node, "\"%s\" is damaged: no PNG has color type %d at %d bits", source->path,
                 png.color_type, png.depth);
    walk_chunks(node, source, &png);
    if (source->width * source->height * stored * png.depth / 8 / BEST_DEFLATE_RATIO >=
        png.image_bytes)
        oro_fail(node,
                 "\"%s\" claims %" PRId64 " x %" PRId64 " samples, which its %" PRId64
                 " bytes of image data cannot hold",
                 source->path, source->width, source->height, png.image_bytes);

    /* Loading widens small depths to 8 bits, and turns palettes and transparency into channels. */
    const int32_t channels = png.color_type == TYPE_PALETTE ? 3 : stored;
    source->has_no_voids = source->is_unitless = 1;
    source->full_scale = png.depth == 16 ? UINT16_MAX : UINT8_MAX;
    accept_channels(node, source, channels + (channels % 2 == 1 && png.has_transparency));
    read_gis_sidecars(node, source);
}
