/* Reads one channel of an EXR file with OpenEXRCore. */
#include <OpenEXRConfig.h>
#include <openexr.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "common/counts.h"
#include "common/pixels.h"
#include "common/source.h"
#include "files/exr/codec.h"

enum { CHUNKS_PER_TASK = 8 };

/* The first part of a file, at its finest level. Runs of scan lines and tiles are both chunks. */
typedef struct {
    oro_node *node;
    oro_source *source;
    int64_t size;
    exr_context_t context;
    oro_cleanup closing;
    exr_storage_t storage;
    exr_attr_box2i_t window;
    int64_t width, height;
    int32_t chunk_width, chunk_height;
    int32_t channel; /* the index of the one to read, or -1 */
    char names[200]; /* of its channels, for a message */
    bool would_be_scrambled;
    atomic_int status;
} image;

static int64_t read_bytes(exr_const_context_t context, void *user, void *into, uint64_t count,
                          uint64_t offset, exr_stream_error_func_ptr_t on_error)
{
    (void)context;
    (void)on_error;
    const image *im = user;
    if (offset > (uint64_t)im->size)
        return 0;
    return oro_try_read_bytes(im->node, im->source->stream, (int64_t)offset, into, (int64_t)count);
}

static int64_t size_of(exr_const_context_t context, void *user)
{
    (void)context;
    const image *im = user;
    return im->size;
}

static void stay_quiet(exr_const_context_t context, exr_result_t code, const char *message)
{
    (void)context;
    (void)code;
    (void)message;
}

static int32_t channel_named(const exr_attr_chlist_t *channels, const char *name)
{
    for (int32_t c = 0; c < channels->num_channels; c++)
        if (strcasecmp(channels->entries[c].name.str, name) == 0)
            return c;
    return -1;
}

static int32_t choose_channel(const exr_attr_chlist_t *channels, const oro_source *source)
{
    static const char *const names[] = {"Y", "R", "G", "B", "A"};
    const int32_t asked = source->channel;
    int32_t c = channel_named(channels, source->channel_name ? source->channel_name : names[asked]);
    if (c < 0 && asked < 4 && !source->channel_name)
        c = channels->num_channels == 1 ? 0 : channel_named(channels, asked == 0 ? "R" : "Y");
    return c >= 0 && channels->entries[c].x_sampling == 1 && channels->entries[c].y_sampling == 1
               ? c
               : -1;
}

/* B44 packs halves only, and OpenEXRCore 3.1 puts the rows of other channels in wrong places. */
static bool is_scrambled(exr_compression_t compression, const exr_attr_chlist_t *channels)
{
    bool has_wide_channel = false;
    for (int32_t c = 0; c < channels->num_channels; c++)
        has_wide_channel |= channels->entries[c].pixel_type != EXR_PIXEL_HALF;
    return OPENEXR_VERSION_MAJOR == 3 && OPENEXR_VERSION_MINOR < 2 && has_wide_channel &&
           channels->num_channels > 1 &&
           (compression == EXR_COMPRESSION_B44 || compression == EXR_COMPRESSION_B44A);
}

static exr_result_t describe(image *im)
{
    exr_compression_t compression = EXR_COMPRESSION_NONE;
    const exr_attr_chlist_t *channels = NULL;
    exr_result_t status = exr_get_storage(im->context, 0, &im->storage);
    if (!status)
        status = exr_get_data_window(im->context, 0, &im->window);
    if (!status)
        status = exr_get_channels(im->context, 0, &channels);
    if (!status)
        status = exr_get_compression(im->context, 0, &compression);
    if (status)
        return status;
    im->would_be_scrambled = is_scrambled(compression, channels);
    im->width = (int64_t)im->window.max.x - im->window.min.x + 1;
    im->height = (int64_t)im->window.max.y - im->window.min.y + 1;
    im->channel = choose_channel(channels, im->source);
    im->source->has_alpha = channel_named(channels, "A") >= 0;
    for (int32_t c = 0; c < channels->num_channels; c++)
        snprintf(im->names + strlen(im->names), sizeof im->names - strlen(im->names), "%s%s",
                 c ? ", " : "", channels->entries[c].name.str);
    if (im->storage == EXR_STORAGE_TILED)
        return exr_get_tile_sizes(im->context, 0, 0, 0, &im->chunk_width, &im->chunk_height);
    im->chunk_width = capped(im->width, INT32_MAX);
    return im->storage == EXR_STORAGE_SCANLINE
               ? exr_get_scanlines_per_chunk(im->context, 0, &im->chunk_height)
               : EXR_ERR_FEATURE_NOT_IMPLEMENTED;
}

static void finish(void *context)
{
    exr_finish(context);
}

static exr_result_t open_image(image *im)
{
    im->size = oro_stream_size(im->node, im->source->stream);
    im->closing = (oro_cleanup){.undo = finish, .data = &im->context};
    oro_defer(im->node, &im->closing);
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = stay_quiet;
    settings.user_data = im;
    settings.read_fn = read_bytes;
    settings.size_fn = size_of;
    const exr_result_t status = exr_start_read(&im->context, im->source->path, &settings);
    return status ? status : describe(im);
}

static void close_image(image *im, exr_result_t status)
{
    oro_undo(im->node, &im->closing);
    if (im->would_be_scrambled)
        oro_fail(im->node,
                 "\"%s\" has several channels, not all of them half floats, under B44 compression, "
                 "which OpenEXR 3.1 scrambles; save it with ZIP",
                 im->source->path);
    if (status == EXR_ERR_FEATURE_NOT_IMPLEMENTED)
        oro_fail(
            im->node,
            "\"%s\" is deep, or has a compression that this OpenEXR lacks; save it flat, with ZIP",
            im->source->path);
    if (status)
        oro_fail(im->node, "\"%s\" is truncated, damaged or not EXR: %s", im->source->path,
                 exr_get_default_error_message(status));
}

static int64_t chunk_columns(const image *im)
{
    return parts_of(im->width, im->chunk_width);
}

static int64_t chunk_count(const image *im)
{
    return chunk_columns(im) * parts_of(im->height, im->chunk_height);
}

static int64_t chunk_left(const image *im, int64_t index)
{
    return index % chunk_columns(im) * im->chunk_width;
}

static int64_t chunk_top(const image *im, int64_t index)
{
    return index / chunk_columns(im) * im->chunk_height;
}

static exr_result_t find_chunk(const image *im, int64_t index, exr_chunk_info_t *chunk)
{
    const int64_t row = index / chunk_columns(im);
    const exr_result_t status =
        im->storage == EXR_STORAGE_TILED
            ? exr_read_tile_chunk_info(im->context, 0, (int)(index % chunk_columns(im)), (int)row,
                                       0, 0, chunk)
            : exr_read_scanline_chunk_info(im->context, 0,
                                           (int)(im->window.min.y + row * im->chunk_height), chunk);
    if (status)
        return status;
    const bool is_short =
        chunk->compression == EXR_COMPRESSION_NONE && chunk->packed_size < chunk->unpacked_size;
    return is_short || chunk->packed_size == 0 ||
                   chunk->data_offset + chunk->packed_size > (uint64_t)im->size
               ? EXR_ERR_BAD_CHUNK_LEADER
               : EXR_ERR_SUCCESS;
}

/* OpenEXR 3.1 cannot skip a channel of an RGB image, so the others land in `unwanted`. */
static void aim_channels(const image *im, exr_decode_pipeline_t *decoder, oro_view wanted,
                         float *unwanted)
{
    for (int32_t c = 0; c < decoder->channel_count; c++) {
        exr_coding_channel_info_t *channel = &decoder->channels[c];
        channel->decode_to_ptr = (uint8_t *)(c == im->channel ? wanted.data : unwanted);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof(float);
        channel->user_line_stride =
            (int32_t)sizeof(float) *
            (c == im->channel ? (int32_t)wanted.stride : decoder->chunk.width);
    }
}

static exr_result_t decode_chunk(const image *im, int64_t index, oro_view into, float *unwanted)
{
    exr_chunk_info_t chunk;
    exr_result_t status = find_chunk(im, index, &chunk);
    if (status)
        return status;
    if (chunk_left(im, index) + chunk.width > im->width ||
        chunk_top(im, index) + chunk.height > im->height || chunk.width > im->chunk_width ||
        chunk.height > im->chunk_height)
        return EXR_ERR_BAD_CHUNK_LEADER;
/* In newer releases of OpenEXR, its own initializer draws this warning. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
#pragma GCC diagnostic pop
    status = exr_decoding_initialize(im->context, 0, &chunk, &decoder);
    if (!status) {
        aim_channels(im, &decoder, into, unwanted);
        status = exr_decoding_choose_default_routines(im->context, 0, &decoder);
    }
    if (!status)
        status = exr_decoding_run(im->context, 0, &decoder);
    exr_decoding_destroy(im->context, &decoder);
    return status;
}

/* Whether chunks from all over the image hold only values from 0 to 1. */
static bool is_normalized(const image *im)
{
    const int64_t size = (int64_t)im->chunk_width * im->chunk_height;
    float *values = oro_scratch(im->node, 2 * size, sizeof *values);
    float_range seen = NO_FLOATS;
    for (int32_t i = 0; i < ROWS_TO_JUDGE && is_within_one(seen); i++) {
        oro_view_fill((oro_view){values, im->chunk_width, 0},
                      (oro_rect){0, 0, im->chunk_width, im->chunk_height}, NAN);
        if (decode_chunk(im, row_to_judge(chunk_count(im), i),
                         (oro_view){values, im->chunk_width, 0}, values + size))
            return false;
        widen_range(values, size, &seen);
    }
    return holds_fractions(seen);
}

void probe_exr(oro_node *node, oro_source *source)
{
    image im = {.node = node, .source = source};
    exr_result_t status = open_image(&im);
    exr_chunk_info_t chunk;
    if (!status)
        status = find_chunk(&im, 0, &chunk);
    if (!status)
        status = find_chunk(&im, chunk_count(&im) - 1, &chunk);
    if (!status && im.channel >= 0 && source->wants_heights && source->height_unit == 0)
        source->is_unitless = is_normalized(&im);
    close_image(&im, status);
    if (im.channel < 0)
        oro_fail(
            node,
            "\"%s\" has no channel %s at full resolution; give one of these as \"channel\": %s",
            source->path, source->channel || source->channel_name ? "of that name" : "Y or R",
            im.names);
    set_source_size(node, source, im.width, im.height);
    source->honors_name = 1;
    source->honors_channel = source->encoding == ORO_ENCODING_NONE;
}

static void decode_chunks(oro_node *node, void *context, int64_t task)
{
    image *im = context;
    float *unwanted = oro_scratch(node, (int64_t)im->chunk_width * im->chunk_height, sizeof(float));
    const oro_view all = {im->source->samples, im->width, 0};
    const int64_t first = task * CHUNKS_PER_TASK;
    for (int64_t i = first;
         i < first + CHUNKS_PER_TASK && i < chunk_count(im) && !atomic_load(&im->status); i++) {
        const exr_result_t status =
            decode_chunk(im, i, oro_view_at(all, chunk_left(im, i), chunk_top(im, i)), unwanted);
        if (status)
            atomic_store(&im->status, status);
    }
}

void load_exr(oro_node *node, oro_source *source)
{
    source->samples = oro_alloc(node, source->width * source->height, sizeof *source->samples);
    image im = {.node = node, .source = source};
    exr_result_t status = open_image(&im);
    if (!status && (im.width != source->width || im.height != source->height || im.channel < 0))
        status = EXR_ERR_FILE_BAD_HEADER;
    /* The first look at a chunk loads the table of them all, which the threads then share. */
    exr_chunk_info_t chunk;
    if (!status)
        status = find_chunk(&im, 0, &chunk);
    if (!status)
        oro_parallel(node, parts_of(chunk_count(&im), CHUNKS_PER_TASK), decode_chunks, &im);
    close_image(&im, status ? status : atomic_load(&im.status));
}
