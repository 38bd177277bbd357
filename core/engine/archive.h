/* The contents of a cache entry: values and arrays one after another, then a hash of them all.
 * The same calls save and load, so the two cannot drift apart. */
#ifndef ENGINE_ARCHIVE_H
#define ENGINE_ARCHIVE_H

#include "base/digest.h"
#include "engine/memory.h"

#include <orograph/plugin.h>

typedef struct {
    bool is_loading;
    bool failed; /* later calls then do nothing, and loaded values are zero */
    uint64_t position;

    int descriptor; /* these two for saving */
    struct archive_buffer *buffer;

    const char *bytes; /* these three for loading */
    uint64_t size;
    owner *memory;
} archive;

/* Starts to save under a key, which goes into the hash. */
archive archive_to(int descriptor, digest key);

/* Ends that. False with errno. */
bool archive_finish(archive *file);

/* Starts to load from memory that is aligned to 64 bytes; failed if the hash is not the key's.
 * Loaded arrays point into those bytes. */
archive archive_from(const char *bytes, uint64_t size, digest key, owner *memory);

void archive_value(archive *file, void *value, size_t size);
void archive_string(archive *file, const char **string);

/* An array of plain values, which may be NULL. */
void archive_array(archive *file, const void **items, int64_t count, uint64_t size);

/* An array whose items hold pointers, and so are walked by the caller. Gives it, or NULL. */
void *archive_records(archive *file, const void **items, int64_t count, uint64_t size);

#define ARCHIVE_VALUE(file, value) archive_value((file), &(value), sizeof(value))
#define ARCHIVE_ARRAY(file, items, count, each)                                                    \
    archive_array((file), (const void **)&(items), (count), (each) * sizeof *(items))

#endif
