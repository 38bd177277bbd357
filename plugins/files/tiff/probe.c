/* Reads a TIFF file's directory, and checks that the file holds what that lists. */
#include <math.h>
#include <stdio.h>

#include "files/codecs/pixels.h"
#include "files/codecs/source.h"
#include "files/codecs/strips.h"
#include "files/tiff/codec.h"

enum { BEST_LZW_RATIO = 4096 };

/* Under a compression that has none, the tag is an unknown one, and is handed over otherwise. */
static bool has_predictor(TIFF *tiff)
{
    const TIFFField *field = TIFFFindField(tiff, TIFFTAG_PREDICTOR, TIFF_ANY);
    return field && !TIFFFieldPassCount(field);
}

static tiff_layout layout_of(TIFF *tiff)
{
    tiff_layout l = {.is_tiled = TIFFIsTiled(tiff)};
    uint16_t planar = 0, predictor = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &l.width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &l.height);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &l.channels);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &l.bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &l.format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &l.compression);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planar);
    l.is_planar = planar == PLANARCONFIG_SEPARATE;
    if (TIFFIsBigEndian(tiff) && l.format == SAMPLEFORMAT_IEEEFP && has_predictor(tiff))
        TIFFGetField(tiff, TIFFTAG_PREDICTOR, &predictor);
    l.may_be_backwards = predictor == PREDICTOR_FLOATINGPOINT;
    if (l.is_tiled) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &l.chunk_width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &l.chunk_height);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &l.chunk_height);
        l.chunk_height = l.chunk_height < l.height ? l.chunk_height : l.height;
        l.chunk_width = l.width;
    }
    return l;
}

/* The most that a compression can expand its input, or 0 if it has no such limit. */
static double best_ratio(uint16_t compression)
{
    const bool is_limited =
        compression == COMPRESSION_LZW || compression == COMPRESSION_ADOBE_DEFLATE ||
        compression == COMPRESSION_DEFLATE || compression == COMPRESSION_PACKBITS;
    return compression == COMPRESSION_NONE ? 1 : is_limited ? BEST_LZW_RATIO : 0;
}

/* A chunk of no bytes is allowed: GDAL leaves out those that are all void. */
static void check_chunks(tiff_file *file, const tiff_layout *l)
{
    const uint64_t size = (uint64_t)oro_stream_size(file->node, file->source->stream);
    const uint32_t count =
        l->is_tiled ? TIFFNumberOfTiles(file->tiff) : TIFFNumberOfStrips(file->tiff);
    const double ratio = best_ratio(l->compression);
    const int64_t chunk_rows = parts_of(l->height, l->chunk_height);
    for (uint32_t i = 0; i < count && !file->error[0]; i++) {
        const uint64_t offset = TIFFGetStrileOffset(file->tiff, i),
                       bytes = TIFFGetStrileByteCount(file->tiff, i);
        const int64_t rest = l->height - i % chunk_rows * l->chunk_height;
        const double rows = l->is_tiled || rest > l->chunk_height ? l->chunk_height : (double)rest;
        if (offset > size || bytes > size - offset || (bytes == 0 && offset > 0))
            snprintf(file->error, sizeof file->error,
                     "it is truncated: expected at least %.0f bytes, found %" PRIu64,
                     (double)offset + (double)(bytes ? bytes : 1), size);
        else if (bytes > 0 && ratio > 0 &&
                 (double)bytes * ratio < rows * (double)chunk_row_bytes(l))
            snprintf(file->error, sizeof file->error,
                     "it claims %" PRIu32 " x %" PRIu32 " samples, which its data cannot hold",
                     l->width, l->height);
    }
}

static void check_samples(oro_node *node, const oro_source *source, const tiff_layout *l)
{
    const bool is_integer = l->format == SAMPLEFORMAT_UINT || l->format == SAMPLEFORMAT_INT ||
                            l->format == SAMPLEFORMAT_VOID;
    const bool is_known = is_integer ? (l->bits >= 1 && l->bits <= 32) || l->bits == 64
                                     : l->format == SAMPLEFORMAT_IEEEFP &&
                                           (l->bits == 16 || l->bits == 32 || l->bits == 64);
    if (!is_known)
        oro_fail(node,
                 "\"%s\" has samples of format %d at %d bits, which are no heights; convert it "
                 "with gdal_translate -ot Float32",
                 source->path, l->format, l->bits);
    if (!TIFFIsCODECConfigured(l->compression))
        oro_fail(
            node,
            "\"%s\" has compression %d, which this libtiff lacks; convert it with gdal_translate",
            source->path, l->compression);
    if (l->chunk_width > MOST_SAMPLES_A_SIDE || l->chunk_height > MOST_SAMPLES_A_SIDE)
        oro_fail(node, "\"%s\" is damaged: its tiles have over 2^24 samples a side", source->path);
}

void probe_tiff(oro_node *node, oro_source *source)
{
    tiff_layout *layout = source->state = oro_alloc(node, 1, sizeof *layout);
    tiff_file file = {.node = node, .source = source};
    geo_tags tags = {0};
    open_tiff(&file, "rm");
    if (file.tiff) {
        *layout = layout_of(file.tiff);
        check_chunks(&file, layout);
        tags = copy_geo_tags(&file);
    }
    oro_undo(node, &file.closing);
    if (!file.tiff || file.error[0])
        oro_fail(node, "\"%s\" cannot be read as TIFF: %s", source->path, file.error);

    set_source_size(node, source, layout->width, layout->height);
    check_samples(node, source, layout);
    if (layout->format != SAMPLEFORMAT_IEEEFP)
        source->full_scale = ldexp(1, layout->bits - (layout->format == SAMPLEFORMAT_INT)) - 1;
    apply_geo_tags(node, source, layout, &tags);
    accept_channels(node, source, layout->channels);
    source->has_no_voids = 0;
}
