#include "gdal/tidy.h"

#include <cpl_string.h>
#include <gdal.h>
#include <orograph/kit/text.h>

/* On Windows, GDAL puts a backslash between the view's root and a sidecar's name. */
static const char *past_separator(const char *name)
{
    return *name ? name + 1 : name;
}

const char *outside_view(const char *name)
{
    return STARTS_WITH(name, TIDY_ROOT) ? past_separator(name + strlen(TIDY_ROOT)) : name;
}

bool is_xyz(const char *name)
{
    return EQUAL(CPLGetExtension(name), "xyz") || strstr(name, ".xyz.gz");
}

bool opens_as_tiff(const char *name)
{
    static const char *const tiff[] = {"GTiff", NULL};
    CPLPushErrorHandler(CPLQuietErrorHandler);
    GDALDatasetH dataset = GDALOpenEx(name, GDAL_OF_RASTER | GDAL_OF_INTERNAL, tiff, NULL, NULL);
    if (dataset)
        GDALClose(dataset);
    CPLPopErrorHandler();
    return dataset;
}

static bool is_hidden(const char *name)
{
    const char *extension = CPLGetExtension(name);
    return (EQUAL(extension, "msk") || EQUAL(extension, "ovr")) && !opens_as_tiff(name);
}

static bool is_text(const char *name)
{
    const char *extension = CPLGetExtension(name);
    const size_t length = strlen(extension);
    const bool is_world_file =
        EQUAL(extension, "wld") ||
        (length >= 3 && EQUAL(extension + length - 1, "w") && !EQUAL(extension, "raw"));
    return is_world_file || EQUAL(extension, "hdr") || is_xyz(name);
}

/* Quotes around a comma stay, since it may mark decimals or thousands. Returns the new length. */
static size_t drop_quotes(char *text)
{
    char *end = text;
    for (const char *at = text; *at;) {
        const size_t inside = *at == '"' ? strcspn(at + 1, "\",\n") : 0;
        if (inside > 0 && at[inside + 1] == '"') {
            memmove(end, at + 1, inside);
            end += inside;
            at += inside + 2;
        } else {
            *end++ = *at++;
        }
    }
    return (size_t)(end - text);
}

static VSILFILE *open_tidy_copy(const char *name)
{
    VSILFILE *file = VSIFOpenL(name, "rb");
    if (!file)
        return NULL;
    GByte *bytes = NULL;
    vsi_l_offset count = 0;
    char *text =
        VSIIngestFile(file, name, &bytes, &count, -1) ? VSIMalloc(text_room((size_t)count)) : NULL;
    VSIFCloseL(file);
    VSILFILE *copy = NULL;
    if (text) {
        const char *encoding = text_encoding(bytes, (size_t)count);
        const size_t length =
            text_tidy(text, text_decode_all(encoding, bytes, (size_t)count, text));
        /* With no name left, the copy lasts until it is closed. */
        const char *label = CPLSPrintf("/vsimem/orograph-%p", (void *)text);
        copy = VSIFileFromMemBuffer(label, (GByte *)text, is_xyz(name) ? drop_quotes(text) : length,
                                    TRUE);
        VSIUnlink(label);
    }
    VSIFree(bytes);
    return copy;
}

static void *view_open(void *unused, const char *name, const char *access)
{
    (void)unused;
    name = past_separator(name);
    if (strpbrk(access, "wa+") || is_hidden(name))
        return NULL;
    return is_text(name) ? open_tidy_copy(name) : VSIFOpenL(name, "rb");
}

static int view_stat(void *unused, const char *name, VSIStatBufL *status, int flags)
{
    (void)unused;
    name = past_separator(name);
    return is_hidden(name) ? -1 : VSIStatExL(name, status, flags);
}

static vsi_l_offset view_tell(void *file)
{
    return VSIFTellL(file);
}

static int view_seek(void *file, vsi_l_offset offset, int whence)
{
    return VSIFSeekL(file, offset, whence);
}

static size_t view_read(void *file, void *into, size_t size, size_t count)
{
    return VSIFReadL(into, size, count, file);
}

static int view_eof(void *file)
{
    return VSIFEofL(file);
}

static int view_close(void *file)
{
    return VSIFCloseL(file);
}

void install_tidy_view(void)
{
    VSIFilesystemPluginCallbacksStruct *view = VSIAllocFilesystemPluginCallbacksStruct();
    view->open = view_open;
    view->stat = view_stat;
    view->tell = view_tell;
    view->seek = view_seek;
    view->read = view_read;
    view->eof = view_eof;
    view->close = view_close;
    VSIInstallPluginHandler(TIDY_ROOT, view);
    VSIFreeFilesystemPluginCallbacksStruct(view);
}
