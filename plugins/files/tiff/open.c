/* Lets libtiff read from a stream of the host's. */
#include <stdio.h>
#include <string.h>

#include "files/tiff/codec.h"

static tmsize_t read_bytes(thandle_t handle, void *into, tmsize_t count)
{
    tiff_file *file = handle;
    if (file->offset > file->size)
        return 0;
    const int64_t found =
        oro_try_read_bytes(file->node, file->source->stream, (int64_t)file->offset, into, count);
    file->offset += found > 0 ? (uint64_t)found : 0;
    return (tmsize_t)found;
}

static toff_t size_of(thandle_t handle)
{
    const tiff_file *file = handle;
    return file->size;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    tiff_file *file = handle;
    file->offset = offset + (whence == SEEK_CUR   ? file->offset
                             : whence == SEEK_END ? size_of(handle)
                                                  : 0);
    return file->offset;
}

static int leave_open(thandle_t handle)
{
    (void)handle;
    return 0;
}

static int ORO_PRINTF(4, 0)
    on_error(TIFF *tiff, void *handle, const char *module, const char *format, va_list values)
{
    (void)tiff;
    (void)module;
    tiff_file *file = handle;
    if (!file->error[0])
        vsnprintf(file->error, sizeof file->error, format, values);
    return 1;
}

/* libtiff pads a list of chunks that is too short for the image, and only warns. */
static int ORO_PRINTF(4, 0)
    on_warning(TIFF *tiff, void *handle, const char *module, const char *format, va_list values)
{
    if (module && strcmp(module, "TIFFFetchStripThing") == 0)
        on_error(tiff, handle, module, format, values);
    return 1;
}

static void close_tiff(void *data)
{
    const tiff_file *file = data;
    if (file->tiff)
        TIFFClose(file->tiff);
}

void open_tiff(tiff_file *file, const char *mode)
{
    file->size = (uint64_t)oro_stream_size(file->node, file->source->stream);
    file->closing = (oro_cleanup){.undo = close_tiff, .data = file};
    oro_defer(file->node, &file->closing);
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        oro_fail(file->node, "out of memory while opening \"%s\"", file->source->path);
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, file);
    /* It is opened to read, so libtiff never calls the function for writing. */
    file->tiff = TIFFClientOpenExt(file->source->path, mode, file, read_bytes, read_bytes, seek,
                                   leave_open, size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);

    uint16_t compression = 0;
    if (file->tiff && TIFFGetField(file->tiff, TIFFTAG_COMPRESSION, &compression) &&
        compression == COMPRESSION_JPEG && TIFFIsCODECConfigured(compression))
        TIFFSetField(file->tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
}
