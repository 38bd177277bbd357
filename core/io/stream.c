/* Open files. */
#include "base/inputs.h"
#include "base/path.h"
#include "compute/activity.h"
#include "io/files.h"

#include <errno.h>
#include <stdlib.h>

enum { BUFFER_SIZE = 128 << 10 };

struct oro_stream {
    const char *path;
    os_file file; /* none while suspended, and for another shard's file, whose bytes are dropped */
    const supplied_file *supplied; /* in place of that, or NULL */
    bool is_closed;
    int64_t size;        /* with what is buffered */
    output_file *output; /* NULL if it is being read */
    staged_file *staged;
    digester *contents; /* of a tile, or where files are measured */
    char *buffer;
    size_t buffered;
};

static ORO_NORETURN void fail_with_errno(oro_node *node, const oro_stream *stream)
{
    const int cause = errno;
    fail_step(step_of(node), "cannot %s %s: %s", stream->output ? "write" : "read", stream->path,
              strerror(cause));
}

static oro_stream *add_stream(step *user, oro_stream opened)
{
    oro_stream *stream = NEW(oro_stream);
    *stream = opened;
    oro_cleanup held;
    hold_lock(&user->run->lock, &held);
    /* A level may be read long after its finest has been freed. */
    step *keeper = user->phase == PREPARING ? user->finest : original_of(user);
    APPEND(keeper->streams, stream);
    undo(&held);
    return stream;
}

oro_stream *create_stream(oro_node *node, const char *name)
{
    step *writer = step_of(node);
    output_file *file = declared_output(writer, name);
    if (writer->phase != BUILDING || file->was_created)
        fail_step(writer, "the plugin created \"%s\" twice, or outside build", name);
    file->was_created = true;
    oro_stream *stream =
        add_stream(writer, (oro_stream){.path = path_join(writer->run->options.folder, file->name),
                                        .file = OS_NO_FILE,
                                        .output = file});
    if (file->is_ours && !(stream->staged = stage_file(&writer->run->unfinished->outputs,
                                                       file->path, &stream->file)))
        fail_with_errno(node, stream);
    if (file->is_ours && (file->is_tile || writer->run->options.measures_files) &&
        !(stream->contents = new_digester()))
        die_for_memory();
    return stream;
}

static void connect_to_file(oro_node *node, oro_stream *stream)
{
    stream->file = os_open(stream->path, OS_READ);
    const int cause = errno;
    stream->supplied = stream->file == OS_NO_FILE ? find_supplied(stream->path) : NULL;
    if (stream->supplied) {
        stream->size = (int64_t)stream->supplied->size;
        return;
    }
    errno = cause;
    if (stream->file == OS_NO_FILE)
        fail_with_errno(node, stream);
    const os_status status = os_status_of_open(stream->file);
    if (status.kind != OS_REGULAR)
        fail_step(step_of(node), "cannot read %s: it is %s", stream->path,
                  status.kind == OS_FOLDER ? "a folder" : "no regular file");
    stream->size = status.size;
}

oro_stream *open_stream(oro_node *node, const char *path, int32_t may_be_absent)
{
    step *reader = step_of(node);
    const file_stamp *stamp = reader->phase == PREPARING ? stamp_input(reader->run, path) : NULL;
    const bool is_absent =
        may_be_absent && ((stamp && !stamp->exists) || (!is_file(path) && !find_supplied(path)));
    if (is_absent && !stamp)
        return NULL;
    oro_stream *stream =
        add_stream(reader, (oro_stream){.path = stamp ? stamp->path : format("%s", path),
                                        .file = OS_NO_FILE,
                                        .is_closed = is_absent}); /* for files_sought_by */
    if (is_absent)
        return NULL;
    if (stamp)
        declare_file(node, path, ORO_READS);
    connect_to_file(node, stream);
    return stream;
}

string_list files_sought_by(const step *reader)
{
    string_list paths = {0};
    for (size_t i = 0; i < reader->streams.count; i++)
        APPEND(paths, reader->streams.items[i]->path);
    for (size_t i = 0; i < reader->files_read.count; i++)
        APPEND(paths, reader->files_read.items[i]);
    return paths;
}

int64_t stream_size(oro_node *node, oro_stream *stream)
{
    (void)node;
    return stream->size;
}

static void write_through(oro_node *node, const oro_stream *stream, int64_t offset,
                          const void *bytes, size_t count)
{
    if (stream->contents)
        digester_add(stream->contents, bytes, count);
    if (stream->staged && !os_write_at(stream->file, bytes, count, offset))
        fail_with_errno(node, stream);
}

static void flush(oro_node *node, oro_stream *stream)
{
    if (!stream->buffered)
        return;
    write_through(node, stream, stream->size - (int64_t)stream->buffered, stream->buffer,
                  stream->buffered);
    stream->buffered = 0;
}

static void mark_failed(oro_node *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mark_step_failed(step_of(node), OROGRAPH_NO_SETTING, format, arguments);
    va_end(arguments);
}

int64_t stream_try_read(oro_node *node, oro_stream *stream, int64_t offset, void *into,
                        int64_t count)
{
    if (offset < 0 || offset >= stream->size || count <= 0 || stream->output)
        return 0;
    if (stream->supplied) {
        count = oro_clampi(count, 0, stream->size - offset);
        memcpy(into, stream->supplied->bytes + offset, (size_t)count);
        return count;
    }
    const int64_t got = os_read_at(stream->file, into, (size_t)count, offset);
    if (got < 0)
        mark_failed(node, "cannot read %s: %s", stream->path, strerror(errno));
    return got;
}

int64_t stream_read(oro_node *node, oro_stream *stream, int64_t offset, void *into, int64_t count)
{
    const int64_t got = stream_try_read(node, stream, offset, into, count);
    if (got < 0)
        unwind();
    return got;
}

static void add_to_buffer(oro_node *node, oro_stream *stream, const void *bytes, size_t count)
{
    if (!stream->buffer && !(stream->buffer = malloc(BUFFER_SIZE)))
        fail_with_errno(node, stream);
    memcpy(stream->buffer + stream->buffered, bytes, count);
    stream->buffered += count;
}

/* Only whole buffers' worth is written, which the system can then cache in large pieces. */
void stream_append(oro_node *node, oro_stream *stream, const void *bytes, int64_t count)
{
    if (!stream->output || stream->is_closed)
        fail_step(step_of(node), "the plugin wrote to %s, which is not open for that",
                  stream->path);
    for (const char *from = bytes; count > 0;) {
        const bool is_direct = !stream->buffered && count >= BUFFER_SIZE;
        const int64_t part = is_direct
                                 ? count - count % BUFFER_SIZE
                                 : oro_clampi(count, 0, BUFFER_SIZE - (int64_t)stream->buffered);
        if (is_direct)
            write_through(node, stream, stream->size, from, (size_t)part);
        else
            add_to_buffer(node, stream, from, (size_t)part);
        stream->size += part;
        from += part;
        count -= part;
        if (stream->buffered == BUFFER_SIZE)
            flush(node, stream);
    }
}

static void suspend(oro_stream *stream)
{
    if (stream->file != OS_NO_FILE)
        os_close(stream->file);
    stream->file = OS_NO_FILE;
}

static void drop(oro_stream *stream)
{
    suspend(stream);
    free(stream->buffer);
    stream->buffer = NULL;
    if (stream->contents)
        stream->output->contents = end_digester(stream->contents);
    stream->contents = NULL;
    stream->is_closed = true;
}

void close_stream(oro_node *node, oro_stream *stream)
{
    if (!stream || stream->is_closed)
        return;
    flush(node, stream);
    const os_file written = stream->staged ? stream->file : OS_NO_FILE;
    if (stream->staged)
        stream->file = OS_NO_FILE;
    drop(stream);
    if (stream->staged && !finish_staged_file(stream->staged, written))
        fail_with_errno(node, stream);
}

void suspend_streams(step *reader)
{
    for (size_t i = 0; i < reader->streams.count; i++)
        suspend(reader->streams.items[i]);
}

void resume_streams(step *reader)
{
    for (size_t i = 0; i < reader->streams.count; i++)
        if (!reader->streams.items[i]->is_closed)
            connect_to_file(&reader->node, reader->streams.items[i]);
}

void close_created_streams(step *writer)
{
    for (size_t i = 0; i < writer->streams.count; i++)
        if (writer->streams.items[i]->output)
            close_stream(&writer->node, writer->streams.items[i]);
}

void drop_streams(step *user)
{
    for (size_t i = 0; i < user->streams.count; i++)
        drop(user->streams.items[i]);
}
