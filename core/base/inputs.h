/* The files that one graph reads: those that the caller supplies, and a watch on those on the disk.
 * Functions that are not given them take those of the thread's call, which may have none. */
#ifndef BASE_INPUTS_H
#define BASE_INPUTS_H

#include "base/stamp.h"
#include "base/table.h"
#include "os/os.h"

typedef struct {
    const char *bytes; /* NULL if the caller has no such file */
    size_t size;
    digest contents;
} supplied_file;

typedef struct {
    pthread_mutex_t lock;
    orograph_supplier supplier;
    const char *hidden_folder; /* is taken off the names that it is asked for; or NULL */
    arena memory;
    table files;
} file_supply;

typedef struct {
    pthread_mutex_t lock;
    bool may_start;
    os_watch system;
    uint64_t era; /* rises whenever the stamps are forgotten; 0 until the watch starts */
    arena memory;
    table stamps, folders;
} file_watch;

typedef struct input_files {
    file_supply supply;
    file_watch watch;
} input_files;

/* A watch pays only in a graph that is used again and again. */
#define NO_INPUT_FILES(may_watch)                                                                  \
    {                                                                                              \
        .supply = {.lock = PTHREAD_MUTEX_INITIALIZER, .memory = EMPTY_ARENA}, .watch = {           \
            .lock = PTHREAD_MUTEX_INITIALIZER,                                                     \
            .may_start = (may_watch),                                                              \
            .memory = EMPTY_ARENA                                                                  \
        }                                                                                          \
    }

/* Forgets what the last one gave. `supplier` may be NULL. Neither needs a frame. */
void change_supplier(input_files *inputs, const orograph_supplier *supplier);
void end_input_files(input_files *inputs);

/* What the caller has in place of a file that is not on the disk, or NULL. */
const supplied_file *find_supplied(const char *path);

/* Hears what has changed, and gives the era in which stamps still hold; 0 if there is none. */
uint64_t poll_input_files(void);

/* As stamp_file, as of the last poll. It also sees supplied files. */
file_stamp stamp_input_file(const char *path, bool is_exact);

#endif
