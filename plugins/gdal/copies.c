#include "gdal/copies.h"

#include <cpl_conv.h>
#include <orograph/kit/text.h>

/* From oro_alloc. */
static char *load_bytes(session *s, const char *name, int64_t *count)
{
    if (!STARTS_WITH(name, "/vsi")) {
        oro_stream *stream = oro_open(s->node, name);
        char *bytes = oro_alloc(s->node, oro_stream_size(s->node, stream), 1);
        *count = oro_read_bytes(s->node, stream, 0, bytes, oro_stream_size(s->node, stream));
        oro_close(s->node, stream);
        return bytes;
    }
    const int32_t mark = s->count;
    VSIStatBufL status;
    VSILFILE *file = own(s, OPEN_FILE, VSIFOpenL(name, "rb"));
    if (!file || VSIStatL(name, &status) != 0)
        fail_to_read(s, name);
    char *bytes = oro_alloc(s->node, *count = status.st_size, 1);
    s->error[0] = '\0';
    if (VSIFReadL(bytes, 1, (size_t)*count, file) != (size_t)*count || s->error[0])
        fail_to_read(s, name);
    free_since(s, mark);
    return bytes;
}

char *load_text_file(session *s, const char *name)
{
    int64_t count;
    char *bytes = load_bytes(s, name, &count),
         *text = oro_alloc(s->node, (int64_t)text_room((size_t)count), 1);
    const int64_t length = text_of_file(bytes, (size_t)count, text);
    oro_release(s->node, bytes);
    return length < 0 ? NULL : oro_resize(s->node, text, length + 1, 1);
}

bool is_marked_text(const char *name)
{
    VSILFILE *file = name ? VSIFOpenL(name, "rb") : NULL;
    if (!file)
        return false;
    char start[4];
    const size_t count = VSIFReadL(start, 1, sizeof start, file);
    VSIFCloseL(file);
    return text_mark_length(start, count) > 0 || strcmp(text_encoding(start, count), "UTF-8") != 0;
}

bool is_on_disk(oro_node *node, const char *path)
{
    oro_stream *stream = oro_open(node, path);
    const int64_t size = oro_stream_size(node, stream);
    oro_close(node, stream);
    VSIStatBufL status;
    return VSIStatL(path, &status) == 0 && status.st_size == size;
}

static void remove_folder(void *name)
{
    VSIRmdirRecursive(name);
}

const char *new_folder(oro_node *node)
{
    oro_cleanup *removal = oro_alloc(node, 1, sizeof *removal);
    char *name = oro_format(node, "/vsimem/orograph-%p", (void *)removal);
    *removal = (oro_cleanup){.undo = remove_folder, .data = name};
    oro_defer_to_end(node, removal);
    return name;
}

const char *put_file(oro_node *node, const char *folder, const char *name, void *bytes,
                     int64_t count)
{
    const char *path = oro_format(node, "%s/%s", folder, name);
    VSILFILE *file = VSIFileFromMemBuffer(path, bytes, (vsi_l_offset)count, FALSE);
    if (file)
        VSIFCloseL(file);
    return path;
}

const char *copy_file(session *s, const char *folder, const char *name, bool is_text)
{
    char *bytes = is_text ? load_text_file(s, name) : NULL;
    int64_t count = bytes ? (int64_t)strlen(bytes) : 0;
    if (!bytes)
        bytes = load_bytes(s, name, &count);
    return put_file(s->node, folder, CPLGetFilename(name), bytes, count);
}
