/* Decodes a PNG file with libpng. Its memory is the host's, so that an error can simply fail. */
#include <math.h>
#include <png.h>

#include "common/bytes.h"
#include "common/pixels.h"
#include "common/source.h"
#include "files/png/codec.h"

typedef struct {
    oro_node *node;
    oro_source *source;
    int64_t offset;
} decoder;

static void on_error(png_structp png, png_const_charp message)
{
    const decoder *d = png_get_error_ptr(png);
    oro_fail(d->node, "\"%s\" is damaged: %s", d->source->path, message);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    return oro_alloc(png_get_mem_ptr(png), 1, size);
}

static void release(png_structp png, png_voidp memory)
{
    oro_release(png_get_mem_ptr(png), memory);
}

static void read_bytes(png_structp png, png_bytep into, size_t count)
{
    decoder *d = png_get_io_ptr(png);
    get_exactly(d->node, d->source, d->offset, into, (int64_t)count);
    d->offset += (int64_t)count;
}

static void widen(const uint8_t *restrict bytes, int32_t depth, int64_t count,
                  float *restrict values)
{
    if (depth == 16)
        for (int64_t i = 0; i < count; i++)
            values[i] = get16(bytes + 2 * i, true);
    else
        for (int64_t i = 0; i < count; i++)
            values[i] = bytes[i];
}

static void read_rows(const decoder *d, png_structp png, png_infop info, int32_t passes)
{
    oro_source *source = d->source;
    const int64_t width = source->width, height = source->height;
    const int32_t channels = png_get_channels(png, info);
    const int64_t row_bytes = (int64_t)png_get_rowbytes(png, info);
    /* In a painted picture the heights go on under clear pixels. */
    const bool marks_voids =
        source->georef && source->wants_heights && !source->channel && channels % 2 == 0;
    /* Each pass of an interlaced image adds to the rows of the last. */
    const int64_t kept_rows = passes > 1 ? height : 1;
    uint8_t *rows = oro_alloc(d->node, kept_rows, (uint64_t)row_bytes);
    float *pixels = oro_scratch(d->node, width * channels, sizeof *pixels);
    source->samples = oro_alloc(d->node, width * height, sizeof *source->samples);

    int64_t strays = 0;
    for (int32_t pass = 1; pass <= passes; pass++)
        for (int64_t y = 0; y < height; y++) {
            uint8_t *row = rows + y % kept_rows * row_bytes;
            png_read_row(png, row, NULL);
            oro_progress(d->node, (pass - 1 + (double)y / (double)height) / passes);
            if (pass < passes)
                continue;
            widen(row, png_get_bit_depth(png, info), width * channels, pixels);
            pick_values(d->node, source, pixels, channels, width, source->samples + y * width,
                        &strays);
            for (int64_t x = 0; marks_voids && x < width; x++)
                if (pixels[(x + 1) * channels - 1] == 0)
                    source->samples[y * width + x] = NAN;
        }
    source->has_no_voids &= strays == 0;
    oro_release(d->node, rows);
}

void load_png(oro_node *node, oro_source *source)
{
    decoder d = {node, source, 0};
    png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &d, on_error, on_warning,
                                               node, allocate, release);
    if (!png)
        oro_fail(node, "libpng is not the version that orograph was built with; build it again");
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &d, read_bytes);
    png_set_user_limits(png, MOST_SAMPLES_A_SIDE, MOST_SAMPLES_A_SIDE);
    /* Skips gamma, profiles and text: the stored values are the heights. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    if (png_get_image_width(png, info) != source->width ||
        png_get_image_height(png, info) != source->height)
        oro_fail(node, "\"%s\" changed while it was being read; run again", source->path);
    png_set_expand(png);
    const int32_t passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (source->encoding != ORO_ENCODING_NONE
            ? png_get_channels(png, info) < 3
            : source->channel == 4 && png_get_channels(png, info) % 2 == 1)
        oro_fail(node, "\"%s\" is damaged: it lacks a channel that its header promises",
                 source->path);
    read_rows(&d, png, info, passes);
    png_read_end(png, NULL);
    png_destroy_read_struct(&png, &info, NULL);
}
