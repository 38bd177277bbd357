/* Files that take their names only when all of them have been made.
 *
 * They wait beside their targets as .orograph-TOKEN-N.tmp. Their maker holds a lock on
 * .orograph-TOKEN.lock in each such folder, so that another can tell when they are abandoned. */
#ifndef BASE_STAGING_H
#define BASE_STAGING_H

#include "base/table.h"
#include "base/text.h"
#include "os/os.h"

typedef struct staged_file {
    const char *target, *temporary;
    bool is_unchanged;
    struct staged_file *next;
} staged_file;

typedef struct {
    pthread_mutex_t lock;
    arena names;
    const char *token;
    table folders;
    string_list locks;
    LIST(os_file) lock_files;
    staged_file *first, *last;
    uint64_t count;
} staging;

#define NOTHING_STAGED                                                                             \
    {                                                                                              \
        .lock = PTHREAD_MUTEX_INITIALIZER, .names = EMPTY_ARENA                                    \
    }

/* Starts a file and its folders, and opens it to read and write; or gives NULL with errno. It has
 * the permissions of the file that it is to replace. */
staged_file *stage_file(staging *all, const char *target, os_file *opened);

/* Closes it, and compares it with the file that it is to replace. False with errno. */
bool finish_staged_file(staged_file *file, os_file opened);

/* Stages a whole file, or dies. */
void stage_text(staging *all, const char *target, const char *contents);

/* Renames every file whose bytes differ from its target's, or dies. */
void commit_staged_files(staging *all);

/* Removes what has not been committed. Close the files first. */
void discard_staged_files(staging *all);

/* The same from another thread or after a crash. Nothing can be staged afterwards. */
void abandon_staged_files(staging *all);

/* All of that for one file, which is on the disk before it takes its name. It needs no frame. A
 * link is replaced, not followed. `permissions_like` is another file, or NULL. False with errno. */
bool replace_file(const char *path, const void *bytes, size_t count, const char *permissions_like);

/* A file in a folder that vanishes when it is closed; or dies. */
os_file open_nameless_file(const char *folder);

#endif
