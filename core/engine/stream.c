/* Open files. */
#include "base/path.h"
#include "engine/activity.h"
#include "engine/files.h"
#include "engine/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_SIZE = 128 << 10 };

struct oro_stream {
    const char *path;
    int descriptor; /* -1 while suspended, and for another shard's file, whose bytes are dropped */
    bool is_closed;
    int64_t size;        /* with what is buffered */
    output_file *output; /* NULL if it is being read */
    staged_file *staged;
    char *buffer;
    size_t buffered;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static ORO_NORETURN void fail_with_errno(oro_node *node, const oro_stream *stream)
{
    fail_step(step_of(node), "cannot %s %s: %s", stream->output ? "write" : "read", stream->path,
              strerror(errno));
}

static oro_stream *add_stream(step *user, oro_stream opened)
{
    oro_stream *stream = NEW(oro_stream);
    *stream = opened;
    pthread_mutex_lock(&lock);
    APPEND(user->streams, stream);
    pthread_mutex_unlock(&lock);
    return stream;
}

oro_stream *create_stream(oro_node *node, const char *name)
{
    step *writer = step_of(node);
    output_file *file = declared_output(writer, name);
    if (writer->phase != BUILDING || file->was_created)
        fail_step(writer, "the plugin created \"%s\" twice, or outside build", name);
    file->was_created = true;
    oro_stream *stream = add_stream(
        writer, (oro_stream){.path = path_join(writer->engine->options.out_folder, file->name),
                             .descriptor = -1,
                             .output = file});
    if (file->is_ours && !(stream->staged = stage_file(file->path, &stream->descriptor)))
        fail_with_errno(node, stream);
    return stream;
}

static void connect_to_file(oro_node *node, oro_stream *stream)
{
    struct stat status;
    stream->descriptor = open(stream->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (stream->descriptor < 0 || fstat(stream->descriptor, &status) != 0)
        fail_with_errno(node, stream);
    if (!S_ISREG(status.st_mode))
        fail_step(step_of(node), "cannot read %s: it is %s", stream->path,
                  S_ISDIR(status.st_mode) ? "a folder" : "no regular file");
    stream->size = status.st_size;
}

oro_stream *open_stream(oro_node *node, const char *path, int32_t may_be_absent)
{
    if (may_be_absent && !is_file(path))
        return NULL;
    oro_stream *stream =
        add_stream(step_of(node), (oro_stream){.path = format("%s", path), .descriptor = -1});
    if (step_of(node)->phase == PREPARING)
        declare_file(node, path, ORO_READS);
    connect_to_file(node, stream);
    return stream;
}

int64_t stream_size(oro_node *node, oro_stream *stream)
{
    (void)node;
    return stream->size;
}

static void write_through(oro_node *node, const oro_stream *stream, int64_t offset,
                          const void *bytes, size_t count)
{
    if (stream->staged && !write_at(stream->descriptor, bytes, count, offset))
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

int64_t stream_read(oro_node *node, oro_stream *stream, int64_t offset, void *into, int64_t count)
{
    if (offset < 0 || offset >= stream->size || count <= 0 || stream->output)
        return 0;
    const int64_t got = read_at(stream->descriptor, into, (size_t)count, offset);
    if (got < 0)
        fail_with_errno(node, stream);
    return got;
}

void stream_append(oro_node *node, oro_stream *stream, const void *bytes, int64_t count)
{
    if (!stream->output || stream->is_closed)
        fail_step(step_of(node), "the plugin wrote to %s, which is not open for that",
                  stream->path);
    if (count <= 0)
        return;
    const bool is_large = count > BUFFER_SIZE / 2;
    if (is_large || stream->buffered + (size_t)count > BUFFER_SIZE)
        flush(node, stream);
    if (is_large) {
        write_through(node, stream, stream->size, bytes, (size_t)count);
    } else {
        if (!stream->buffer && !(stream->buffer = malloc(BUFFER_SIZE)))
            fail_for_memory(BUFFER_SIZE);
        memcpy(stream->buffer + stream->buffered, bytes, (size_t)count);
        stream->buffered += (size_t)count;
    }
    stream->size += count;
}

void close_stream(oro_node *node, oro_stream *stream)
{
    if (!stream || stream->is_closed)
        return;
    flush(node, stream);
    free(stream->buffer);
    stream->buffer = NULL;
    stream->is_closed = true;
    if (stream->staged) {
        const bool is_measured = step_of(node)->engine->options.measures_outputs;
        if (!finish_staged_file(stream->staged, stream->descriptor) ||
            (is_measured && !digest_file(stream->staged->temporary, &stream->output->contents)))
            fail_with_errno(node, stream);
    } else if (stream->descriptor >= 0) {
        close(stream->descriptor);
    }
    stream->descriptor = -1;
}

void suspend_streams(step *reader)
{
    for (size_t i = 0; i < reader->streams.count; i++) {
        oro_stream *stream = reader->streams.items[i];
        if (stream->descriptor >= 0)
            close(stream->descriptor);
        stream->descriptor = -1;
    }
}

void resume_streams(step *reader)
{
    for (size_t i = 0; i < reader->streams.count; i++)
        if (!reader->streams.items[i]->is_closed)
            connect_to_file(&reader->node, reader->streams.items[i]);
}

void close_streams(step *user, bool only_created)
{
    for (size_t i = 0; i < user->streams.count; i++)
        if (!only_created || user->streams.items[i]->output)
            close_stream(&user->node, user->streams.items[i]);
}
