/* Decodes the strips or tiles of a TIFF file on all threads, each with a handle of its own. */
#include <float.h>
#include <math.h>
#include <orograph/math.h>
#include <stdatomic.h>
#include <string.h>

#include "files/codecs/pixels.h"
#include "files/codecs/strips.h"
#include "files/tiff/codec.h"

enum { SAMPLES_PER_TASK = 1 << 19, MOST_CHANNELS = 4 };

typedef struct {
    oro_source *source;
    tiff_layout layout;
    int32_t channels;        /* those that are decoded */
    int64_t columns, chunks; /* chunks in a row of them, and in one plane */
    int64_t chunks_per_task;
    atomic_bool has_failed;
    char error[MESSAGE_SIZE]; /* of the first task that failed; empty if it met a color */
} loader;

typedef struct {
    tiff_file file;
    uint8_t *planes[MOST_CHANNELS];
    float *pixels;
} workspace;

static double half_to_double(uint16_t half)
{
    const uint32_t sign = (uint32_t)(half & 0x8000) << 16, rest = half & 0x7fffU;
    return rest >= 0x7c00 ? NAN : oro_from_bitsf(sign | rest << 13) * 0x1p112;
}

/* Samples of odd widths are packed from the highest bit down. */
static uint64_t packed_bits(const uint8_t *row, int64_t index, int32_t bits)
{
    uint64_t value = 0;
    for (int64_t bit = index * bits; bit < (index + 1) * bits; bit++)
        value = value << 1 | ((uint32_t)row[bit / 8] >> (7 - bit % 8) & 1U);
    return value;
}

/* libtiff has put whole words into the CPU's byte order. */
static inline uint64_t stored_bits(const uint8_t *row, int64_t index, int32_t bits)
{
    switch (bits) {
    case 8:
        return row[index];
    case 16:
        return ((const uint16_t *)(const void *)row)[index];
    case 32:
        return ((const uint32_t *)(const void *)row)[index];
    case 64:
        return ((const uint64_t *)(const void *)row)[index];
    default:
        return packed_bits(row, index, bits);
    }
}

static inline double stored_value(const tiff_layout *l, const uint8_t *row, int64_t index)
{
    const uint64_t bits = stored_bits(row, index, l->bits);
    if (l->format == SAMPLEFORMAT_IEEEFP)
        return l->bits == 32   ? oro_from_bitsf((uint32_t)bits)
               : l->bits == 64 ? oro_from_bits(bits)
                               : half_to_double((uint16_t)bits);
    if (l->format == SAMPLEFORMAT_INT)
        return (double)((int64_t)(bits << (64 - l->bits)) >> (64 - l->bits));
    return (double)bits;
}

static void widen_row(const loader *job, const workspace *w, int64_t y, int32_t count)
{
    const tiff_layout l = job->layout;
    const bool is_single = l.format == SAMPLEFORMAT_IEEEFP && l.bits <= 32;
    const double nodata = !l.has_nodata ? NAN
                          : is_single   ? (float)oro_clamp(l.nodata, -FLT_MAX, FLT_MAX)
                                        : l.nodata;
    for (int32_t c = 0; c < job->channels; c++) {
        const uint8_t *row = w->planes[l.is_planar ? c : 0] + y * chunk_row_bytes(&l);
        for (int64_t x = 0; x < count; x++) {
            const double value = stored_value(&l, row, l.is_planar ? x : x * l.channels + c);
            w->pixels[x * job->channels + c] =
                value == nodata || fabs(value) > FLT_MAX ? NAN : (float)value;
        }
    }
}

static void reverse_words(uint8_t *bytes, int64_t size, int32_t word)
{
    for (uint8_t *at = bytes; at < bytes + size; at += word)
        for (int32_t i = 0; i < word / 2; i++) {
            const uint8_t first = at[i];
            at[i] = at[word - 1 - i];
            at[word - 1 - i] = first;
        }
}

static int64_t count_absurd(const tiff_layout *l, const uint8_t *bytes, int64_t count)
{
    int64_t absurd = 0;
    for (int64_t i = 0; i < count; i++) {
        const double value = stored_value(l, bytes, i), size = fabs(value);
        absurd += value != l->nodata && size > 0 && (size < 1e-12 || size > 1e9);
    }
    return absurd;
}

/* libtiff 4.5, and so GDAL, writes the floats of a big-endian file backwards under the
 * floating-point predictor. No tag tells, but in the wrong order most samples are absurdly small or
 * large. */
static void mend_byte_order(const tiff_layout *l, uint8_t *bytes, int64_t size)
{
    const tmsize_t count = size * 8 / l->bits;
    const int64_t absurd = count_absurd(l, bytes, count);
    reverse_words(bytes, size, l->bits / 8);
    if (count_absurd(l, bytes, count) >= absurd)
        reverse_words(bytes, size, l->bits / 8);
}

static bool decode_planes(const loader *job, workspace *w, int64_t chunk, int32_t rows)
{
    const tiff_layout *l = &job->layout;
    const tmsize_t size = (l->is_tiled ? l->chunk_height : (int64_t)rows) * chunk_row_bytes(l);
    for (int32_t c = 0; c < (l->is_planar ? job->channels : 1); c++) {
        const uint32_t index = (uint32_t)(c * job->chunks + chunk);
        if (TIFFGetStrileByteCount(w->file.tiff, index) == 0)
            memset(w->planes[c], 0, (size_t)size);
        else if ((l->is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
                     w->file.tiff, index, w->planes[c], size) != size)
            return false;
        if (l->may_be_backwards)
            mend_byte_order(l, w->planes[c], size);
    }
    return true;
}

static bool decode_chunk(const loader *job, workspace *w, int64_t chunk)
{
    const tiff_layout *l = &job->layout;
    const int64_t left = chunk % job->columns * l->chunk_width,
                  top = chunk / job->columns * l->chunk_height;
    const int32_t width = at_most(l->width - left, (int32_t)l->chunk_width);
    const int32_t rows = at_most(l->height - top, (int32_t)l->chunk_height);
    if (!decode_planes(job, w, chunk, rows)) {
        if (!w->file.error[0])
            strcpy(w->file.error, "a strip or tile is too short");
        return false;
    }
    const bool is_void = l->has_voids && TIFFGetStrileByteCount(w->file.tiff, (uint32_t)chunk) == 0;
    for (int64_t y = 0; y < rows; y++) {
        float *into = job->source->samples +
                      (l->is_south_up ? l->height - 1 - top - y : top + y) * l->width + left;
        widen_row(job, w, y, width);
        if (!pick_values(job->source, w->pixels, job->channels, width, into))
            return false;
        for (int32_t x = 0; is_void && x < width; x++)
            into[x] = NAN;
    }
    return true;
}

static void decode_chunks(oro_node *node, void *context, int64_t task)
{
    loader *job = context;
    const tiff_layout *l = &job->layout;
    if (atomic_load(&job->has_failed))
        return;
    workspace w = {.file = {.node = node, .source = job->source}};
    for (int32_t c = 0; c < (l->is_planar ? job->channels : 1); c++)
        w.planes[c] = oro_scratch(node, l->chunk_height, (uint64_t)chunk_row_bytes(l));
    w.pixels = oro_scratch(node, (int64_t)l->chunk_width * job->channels, sizeof(float));

    open_tiff(&w.file, "rmO");
    bool is_good = w.file.tiff;
    const int64_t first = task * job->chunks_per_task;
    for (int64_t i = first; is_good && i < first + job->chunks_per_task && i < job->chunks; i++)
        is_good = decode_chunk(job, &w, i);
    oro_undo(node, &w.file.closing);
    if (!is_good && !atomic_exchange(&job->has_failed, true))
        memcpy(job->error, w.file.error, sizeof job->error);
}

void load_tiff(oro_node *node, oro_source *source)
{
    const tiff_layout *l = source->state;
    loader job = {source, *l, at_most(l->channels, MOST_CHANNELS),
                  .columns = parts_of(l->width, l->chunk_width)};
    job.chunks = job.columns * parts_of(l->height, l->chunk_height);
    job.chunks_per_task = parts_of(SAMPLES_PER_TASK, (int64_t)l->chunk_width * l->chunk_height);
    source->samples = oro_alloc(node, source->width * source->height, sizeof *source->samples);
    oro_parallel(node, parts_of(job.chunks, job.chunks_per_task), decode_chunks, &job);
    if (job.error[0])
        oro_fail(node, "\"%s\" is damaged: %s", source->path, job.error);
    if (atomic_load(&job.has_failed))
        refuse_colors(node, source);
}
