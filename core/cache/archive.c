#include "cache/archive.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { BUFFER_SIZE = 64 << 10, ALIGNMENT = 64 };

typedef struct archive_buffer {
    XXH3_state_t *hash;
    size_t count;
    char bytes[BUFFER_SIZE];
} archive_buffer;

static uint64_t seed_of(digest key)
{
    return key.high ^ key.low;
}

archive archive_to(os_file opened, digest key)
{
    archive file = {.file = opened, .buffer = calloc(1, sizeof(archive_buffer))};
    if (file.buffer && (file.buffer->hash = XXH3_createState())) {
        XXH3_128bits_reset_withSeed(file.buffer->hash, seed_of(key));
        return file;
    }
    free(file.buffer);
    return (archive){.failed = true};
}

static void flush(archive *file)
{
    archive_buffer *buffer = file->buffer;
    file->failed = file->failed || !os_write_at(file->file, buffer->bytes, buffer->count,
                                                (int64_t)(file->position - buffer->count));
    buffer->count = 0;
}

static void save_to_file(archive *file, const void *bytes, size_t count)
{
    archive_buffer *buffer = file->buffer;
    XXH3_128bits_update(buffer->hash, bytes, count);
    if (buffer->count + count > BUFFER_SIZE)
        flush(file);
    if (count > BUFFER_SIZE) {
        file->failed =
            file->failed || !os_write_at(file->file, bytes, count, (int64_t)file->position);
    } else {
        memcpy(buffer->bytes + buffer->count, bytes, count);
        buffer->count += count;
    }
}

static void save(archive *file, const void *bytes, size_t count)
{
    if (file->buffer)
        save_to_file(file, bytes, count);
    else if (file->into)
        memcpy(file->into + file->position, bytes, count);
    file->position += count;
}

bool archive_finish(archive *file)
{
    if (!file->buffer)
        return false;
    const XXH128_hash_t hash = XXH3_128bits_digest(file->buffer->hash);
    save(file, &hash, sizeof hash);
    flush(file);
    XXH3_freeState(file->buffer->hash);
    free(file->buffer);
    return !file->failed;
}

archive archive_from(const char *bytes, uint64_t size, digest key, owner *memory)
{
    archive file = {.is_loading = true,
                    .failed = size < sizeof(XXH128_hash_t),
                    .bytes = bytes,
                    .memory = memory};
    if (file.failed)
        return file;
    file.size = size - sizeof(XXH128_hash_t);
    const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, file.size, seed_of(key));
    file.failed = memcmp(&hash, bytes + file.size, sizeof hash) != 0;
    return file;
}

/* The next bytes, or NULL if there are not that many. */
static const char *load(archive *file, int64_t count, uint64_t size)
{
    file->failed |= count < 0 || (size && (uint64_t)count > (file->size - file->position) / size);
    if (file->failed)
        return NULL;
    file->position += (uint64_t)count * size;
    return file->bytes + file->position - (uint64_t)count * size;
}

void archive_value(archive *file, void *value, size_t size)
{
    if (!file->is_loading) {
        save(file, value, size);
        return;
    }
    const char *bytes = load(file, 1, size);
    if (bytes)
        memcpy(value, bytes, size);
    else
        memset(value, 0, size);
}

void archive_string(archive *file, const char **string)
{
    int64_t size = file->is_loading || !*string ? 0 : (int64_t)strlen(*string) + 1;
    ARCHIVE_VALUE(file, size);
    if (size == 0)
        return;
    if (!file->is_loading) {
        save(file, *string, (size_t)size);
        return;
    }
    *string = load(file, size, 1);
    file->failed |= *string && (*string)[size - 1] != '\0';
}

void archive_array(archive *file, const void **items, int64_t count, uint64_t size)
{
    static const char padding[ALIGNMENT];
    uint8_t exists = *items != NULL;
    ARCHIVE_VALUE(file, exists);
    if (!exists)
        return;
    const size_t gap = -file->position % ALIGNMENT;
    if (file->is_loading) {
        load(file, (int64_t)gap, 1);
        *items = load(file, count, size);
    } else {
        save(file, padding, gap);
        save(file, *items, (uint64_t)count * size);
    }
}

void *archive_records(archive *file, const void **items, int64_t count, uint64_t size)
{
    if (!file->is_loading)
        return (void *)*items;
    /* Each record takes at least eight bytes, which bounds a count that is a lie. */
    file->failed |= count < 0 || (uint64_t)count > (file->size - file->position) / 8;
    void *records = file->failed ? NULL : memory_take(file->memory, (uint64_t)count * size);
    file->failed |= !records;
    *items = records;
    return records;
}
