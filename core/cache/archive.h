/* The contents of a cache entry: values and arrays one after another, then a hash of them all.
 * The same calls save and load, so the two cannot drift apart. */
#ifndef CACHE_ARCHIVE_H
#define CACHE_ARCHIVE_H

#include "base/digest.h"
#include "base/memory.h"
#include "os/os.h"

#include <orograph/plugin.h>

typedef struct {
    bool is_loading;
    bool failed; /* later calls then do nothing, and loaded values are zero */
    uint64_t position;

    os_file file; /* these two for saving to a file */
    struct archive_buffer *buffer;
    char *into; /* for saving to memory; with no buffer either, bytes are only counted */

    const char *bytes; /* these three for loading */
    uint64_t size;
    owner *memory;
    bool is_trusted; /* since this process saved it */
} archive;

/* Starts to save under a key, which goes into the hash. It never unwinds. */
archive archive_to(os_file opened, digest key);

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
