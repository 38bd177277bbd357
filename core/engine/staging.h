/* Files that take their names only when the whole run has succeeded.
 *
 * They wait beside their targets as .orograph-TOKEN-N.tmp. The run holds a lock on
 * .orograph-TOKEN.lock in each such folder, so that another can tell when they are abandoned. */
#ifndef ENGINE_STAGING_H
#define ENGINE_STAGING_H

#include "base/text.h"

typedef struct staged_file {
    const char *target, *temporary;
    bool is_unchanged;
    struct staged_file *next;
} staged_file;

/* Starts a file and its folders, and gives a descriptor to read and write it; or NULL
 * with errno. */
staged_file *stage_file(const char *target, int *descriptor);

/* Closes it, and compares it with the file that it is to replace. False with errno. */
bool finish_staged_file(staged_file *file, int descriptor);

/* Stages a whole file, or dies. */
void stage_text(const char *target, const text *contents);

/* Renames every file whose bytes differ from its target's, or dies. */
void commit_staged_files(void);

/* A file in a folder that vanishes when it is closed; or dies. */
int open_nameless_file(const char *folder);

#endif
