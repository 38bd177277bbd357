/* A few bytes under a key, in memory and in the folder, with the warnings that came with them. */
#ifndef CACHE_FACTS_H
#define CACHE_FACTS_H

#include "cache/folder.h"
#include "compute/evaluation.h"

enum { IN_MEMORY = 1, IN_FOLDER = 2 };

typedef struct {
    digest key;
    uint32_t places; /* IN_MEMORY, IN_FOLDER or both, of which the context may have neither */
    void *bytes;
    size_t count;
} fact;

/* Fills in its bytes, and tells its warnings again. */
bool load_fact(evaluation *run, fact wanted);

/* Replaces any with that key. */
void save_fact(evaluation *run, fact known, oro_bytes warnings);

/* Does nothing without a folder, and warns once of one that cannot be written. */
void save_to_folder(evaluation *run, digest key, entry_walker *walk, void *context);

/* Saves or loads a count of bytes, and then those. */
void archive_bytes(archive *file, oro_bytes *bytes);

#endif
