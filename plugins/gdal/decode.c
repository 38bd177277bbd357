/* Decodes rectangles of a raster. */
#include <math.h>
#include <orograph/math.h>

#include "common/bytes.h"
#include "common/counts.h"
#include "common/pixels.h"
#include "gdal/raster.h"

enum { SAMPLES_PER_BAND = 1 << 19, COLUMNS_TO_JUDGE = 4096 };

static GDALDatasetH reopen(session *s, const oro_source *source)
{
    const raster *r = source->state;
    if (r->is_geotiff)
        stop_listing_folders();
    GDALDatasetH dataset = open_dataset(s, r->name, GDAL_OF_RASTER);
    if (!dataset)
        fail_to_read(s, source->path);
    if (GDALGetRasterXSize(dataset) != source->width ||
        GDALGetRasterYSize(dataset) != source->height ||
        GDALGetRasterCount(dataset) < r->first_band + r->bands - 1 ||
        GDALGetRasterCount(dataset) < r->alpha_band)
        oro_fail(s->node, "\"%s\" changed while it was being read; run again", source->path);
    return dataset;
}

/* A VRT reports a source that it cannot read, and yet goes on. */
static void read_band(session *s, const oro_source *source, GDALRasterBandH band, oro_rect rect,
                      GDALDataType type, void *into, int32_t step)
{
    s->error[0] = '\0';
    if (GDALRasterIO(band, GF_Read, (int)rect.x, (int)rect.y, rect.width, rect.height, into,
                     rect.width, rect.height, type, step, 0) != CE_None ||
        s->error[0])
        fail_to_read(s, source->path);
}

static void read_backwards(session *s, const oro_source *source, GDALRasterBandH band,
                           oro_rect rect, float *into, int32_t step)
{
    const GDALDataType type = GDALGetRasterDataType(band);
    const int32_t size = GDALGetDataTypeSizeBytes(type), count = rect.width * rect.height;
    void *words = oro_scratch(s->node, count, (uint64_t)size);
    read_band(s, source, band, rect, type, words, size);
    GDALSwapWords(words, size, count, size);
    GDALCopyWords(words, type, size, into, GDT_Float32, step, count);
}

static void mend_values(const raster *r, const oro_source *source, int32_t channel, float *pixels,
                        int64_t count)
{
    const float nodata = r->nodata[channel], full_scale = (float)source->full_scale;
    const int64_t step = r->channels;
    for (int64_t i = 0; r->is_signed_byte && i < count; i++)
        pixels[i * step] -= pixels[i * step] > INT8_MAX ? 256 : 0;
    for (int64_t i = 0; !isnan(nodata) && i < count; i++)
        pixels[i * step] = pixels[i * step] == nodata ? NAN : pixels[i * step];
    for (int64_t i = 0; r->is_inverted && channel == 0 && i < count; i++)
        pixels[i * step] = full_scale - pixels[i * step];
}

static void look_up_colors(const raster *r, float *pixels, int64_t count)
{
    for (float *pixel = pixels; pixel < pixels + count * r->channels; pixel += r->channels) {
        const float index = *pixel;
        for (int32_t c = 0; c < r->channels; c++)
            pixel[c] = index >= 0 && index < PALETTE_SIZE ? r->palette[(int32_t)index][c] : NAN;
    }
}

static void apply_mask(session *s, const oro_source *source, GDALRasterBandH band, oro_rect rect,
                       float *pixels)
{
    const int64_t count = (int64_t)rect.width * rect.height,
                  channels = ((const raster *)source->state)->channels;
    float *mask = oro_scratch(s->node, count, sizeof *mask);
    read_band(s, source, band, rect, GDT_Float32, mask, sizeof *mask);
    for (int64_t i = 0; i < count * channels; i++)
        pixels[i] = mask[i / channels] > 0 ? pixels[i] : NAN;
}

/* The channels of each pixel lie together. */
static float *read_pixels(session *s, const oro_source *source, GDALDatasetH dataset, oro_rect rect)
{
    const raster *r = source->state;
    const int64_t count = (int64_t)rect.width * rect.height;
    const int32_t step = r->channels * (int32_t)sizeof(float);
    float *pixels = oro_scratch(s->node, count, (uint64_t)step);
    for (int32_t c = 0; c < r->bands; c++) {
        GDALRasterBandH band = GDALGetRasterBand(dataset, r->first_band + c);
        if (r->is_backwards)
            read_backwards(s, source, band, rect, pixels + c, step);
        else
            read_band(s, source, band, rect, GDT_Float32, pixels + c, step);
        mend_values(r, source, c, pixels + c, count);
    }
    if (r->palette)
        look_up_colors(r, pixels, count);
    if (r->has_mask)
        apply_mask(s, source, GDALGetMaskBand(GDALGetRasterBand(dataset, r->first_band)), rect,
                   pixels);
    if (r->alpha_band)
        apply_mask(s, source, GDALGetRasterBand(dataset, r->alpha_band), rect, pixels);
    return pixels;
}

/* `rect` counts rows from the north, whichever way the file does. */
static void decode(session *s, const oro_source *source, GDALDatasetH dataset, oro_rect rect,
                   const oro_view *into)
{
    const raster *r = source->state;
    const uint64_t mark = oro_scratch_mark(s->node);
    if (r->is_south_up)
        rect.y = source->height - rect.y - rect.height;
    const float *pixels = read_pixels(s, source, dataset, rect);
    int64_t strays = 0;
    for (int32_t y = 0; y < rect.height; y++)
        pick_values(s->node, source, pixels + (int64_t)y * rect.width * r->channels, r->channels,
                    rect.width, oro_view_row(into, 0, r->is_south_up ? rect.height - 1 - y : y),
                    &strays);
    oro_scratch_rewind(s->node, mark);
}

void read_region(oro_node *node, const oro_source *source, oro_rect rect, const oro_view *into)
{
    session s;
    begin_session(&s, node);
    decode(&s, source, reopen(&s, source), rect, into);
    end_session(&s);
}

/* The window is cut into bands along the file's own blocks, so that each is decoded once. */
static int64_t band_rows(const oro_source *source)
{
    const int64_t rows = ((const raster *)source->state)->block_rows;
    return rows * parts_of(SAMPLES_PER_BAND, rows * source->window.width);
}

static int64_t top_in_file(const oro_source *source)
{
    const oro_rect window = source->window;
    return ((const raster *)source->state)->is_south_up ? source->height - window.y - window.height
                                                        : window.y;
}

static int64_t band_count(const oro_source *source)
{
    return parts_of(top_in_file(source) % band_rows(source) + source->window.height,
                    band_rows(source));
}

static void decode_band(session *s, const oro_source *source, GDALDatasetH dataset, int64_t index)
{
    const oro_rect window = source->window;
    const int64_t start = index * band_rows(source) - top_in_file(source) % band_rows(source);
    const int64_t first = oro_clampi(start, 0, window.height),
                  end = oro_clampi(start + band_rows(source), 0, window.height);
    const int64_t top = ((const raster *)source->state)->is_south_up ? window.height - end : first;
    decode(s, source, dataset,
           (oro_rect){window.x, window.y + top, window.width, (int32_t)(end - first)},
           &(oro_view){source->samples + top * window.width, window.width, 0});
}

static void decode_band_apart(oro_node *node, void *context, int64_t index)
{
    session s;
    begin_session(&s, node);
    decode_band(&s, context, reopen(&s, context), index);
    end_session(&s);
}

static void decode_in_order(oro_node *node, const oro_source *source)
{
    session s;
    begin_session(&s, node);
    GDALDatasetH dataset = reopen(&s, source);
    for (int64_t i = 0; i < band_count(source); i++) {
        decode_band(&s, source, dataset, i);
        oro_progress(node, (double)(i + 1) / (double)band_count(source));
    }
    end_session(&s);
}

/* The middle of one of the rows by which a file is judged. */
static const float *read_trial(session *s, const oro_source *source, GDALDatasetH dataset,
                               int32_t index, int64_t *count)
{
    const int32_t width = capped(source->width, COLUMNS_TO_JUDGE);
    *count = (int64_t)width * ((const raster *)source->state)->channels;
    return read_pixels(
        s, source, dataset,
        (oro_rect){(source->width - width) / 2, row_to_judge(source->height, index), width, 1});
}

static int64_t count_absurd_in_rows(session *s, const oro_source *source, GDALDatasetH dataset)
{
    int64_t absurd = 0, count;
    for (int32_t i = 0; i < ROWS_TO_JUDGE; i++) {
        const float *values = read_trial(s, source, dataset, i, &count);
        absurd += count_absurd(values, count);
    }
    return absurd;
}

/* libtiff 4.5, and so GDAL, writes the floats of a big-endian file backwards under the
 * floating-point predictor. No tag tells, but in the wrong order most samples are absurd. */
void judge_byte_order(session *s, const oro_source *source, GDALDatasetH dataset)
{
    raster *r = source->state;
    const int64_t forwards = count_absurd_in_rows(s, source, dataset);
    r->is_backwards = true;
    r->is_backwards = count_absurd_in_rows(s, source, dataset) < forwards;
}

bool is_normalized(session *s, const oro_source *source, GDALDatasetH dataset)
{
    float_range seen = NO_FLOATS;
    /* For most surveys one sample settles it. */
    const oro_rect middle = {
        source->width / 2, ((const raster *)source->state)->is_sequential ? 0 : source->height / 2,
        1, 1};
    widen_range(read_pixels(s, source, dataset, middle), 1, &seen);
    int64_t count;
    for (int32_t i = 0; i < ROWS_TO_JUDGE && is_within_one(seen); i++) {
        const float *values = read_trial(s, source, dataset, i, &count);
        widen_range(values, count, &seen);
    }
    return holds_fractions(seen);
}

void load_raster(oro_node *node, oro_source *source)
{
    const raster *r = source->state;
    if (source->window.width == 0 && !source->is_slow_by_region)
        return;
    if (source->window.width == 0)
        source->window = (oro_rect){0, 0, (int32_t)source->width, (int32_t)source->height};
    source->samples =
        oro_alloc(node, (int64_t)source->window.width * source->window.height, sizeof(float));
    if (r->is_sequential)
        decode_in_order(node, source);
    else
        oro_parallel(node, band_count(source), decode_band_apart, source);
}
