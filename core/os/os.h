/* Every call that is not ISO C or pthreads. Nothing here allocates for its caller or reports: a
 * failure gives false, -1 or NULL, with the cause in errno. */
#ifndef OS_OS_H
#define OS_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OS_PATH_SIZE = 4096 };

#ifdef _WIN32
#define OS_MODULE_ENDING ".dll"
#define OS_PROGRAM_ENDING ".exe"
#define OS_PATH_LIST_SEPARATOR ";"
#define OS_SEPARATORS "/\\"
#else
#ifdef __EMSCRIPTEN__
#define OS_MODULE_ENDING ".wasm"
#else
#define OS_MODULE_ENDING ".so"
#endif
#define OS_PROGRAM_ENDING ""
#define OS_PATH_LIST_SEPARATOR ":"
#define OS_SEPARATORS "/"
#endif

/* ---- Names ----
 *
 * They are UTF-8. Those that come out of here have "/" between their parts, and those that go in
 * may have any of OS_SEPARATORS. */

/* Of the start that makes a path absolute, such as "/", "C:/" or "//server/share/"; or 0. */
size_t os_root_length(const char *path);

static inline bool os_is_absolute(const char *path)
{
    return os_root_length(path) > 0;
}

/* Turns the system's other separators into "/". */
void os_use_slashes(char *path);

/* One spelling for all that the system takes for the same name. It is `path` or `into`. */
const char *os_folded_path(const char *path, char into[OS_PATH_SIZE]);

/* Why a file cannot be given this name, which is not empty and has no folder in it; or NULL. */
const char *os_check_name(const char *name);

/* ---- Files ---- */

/* An open file. No child process inherits it. */
typedef int32_t os_file;
enum { OS_NO_FILE = -1 };

typedef enum {
    OS_READ,      /* never waits, even for a pipe */
    OS_READ_ANY,  /* also a pipe or a terminal, through os_read */
    OS_UPDATE,    /* reads and writes one that exists */
    OS_CREATE_NEW /* the same, but fails with EEXIST if it exists */
} os_open_mode;

os_file os_open(const char *path, os_open_mode mode);
bool os_close(os_file file);

/* Reading gives the count of bytes, which is 0 at the end. Threads may share a file through the
 * calls with an offset, which go on after a partial transfer. */
int64_t os_read(os_file file, void *into, size_t count);
int64_t os_read_at(os_file file, void *into, size_t count, int64_t offset);
bool os_write(os_file file, const void *bytes, size_t count);
bool os_write_at(os_file file, const void *bytes, size_t count, int64_t offset);

typedef enum { OS_ABSENT, OS_REGULAR, OS_FOLDER, OS_SPECIAL } os_file_kind;

/* All zero for a file that is absent. Times are nanoseconds on os_file_clock. */
typedef struct {
    os_file_kind kind;
    int64_t size;
    int64_t written_at;
    int64_t changed_at; /* which no program can set back */
    uint64_t identity;  /* differs after a file has been replaced */
} os_status;

/* Follows links. */
os_status os_status_of(const char *path);
os_status os_status_of_open(os_file file);

/* Sets the time of writing to now. */
bool os_touch(os_file file);

/* Lets whoever may read a folder read a file in it. */
void os_share_like(os_file file, const char *folder);

/* Gives a new file the permissions of another, and its owner and group as far as that is allowed.
 * Does nothing if there is no such file. */
void os_permit_like(os_file file, const char *other);

/* Waits until its bytes are on the disk. */
bool os_sync(os_file file);

/* A few bytes of ours that stay with a file but are no part of it. Not all file systems keep them.
 * Reading gives false unless there are just so many. */
#define OS_TAG_ATTRIBUTE "user.orograph" /* where extended attributes hold them */
bool os_write_tag(const char *path, const void *bytes, size_t count);
bool os_read_tag(const char *path, void *into, size_t count);

/* Takes a lock that ends when the file is closed or the process dies. */
bool os_lock(os_file file, bool waits);

/* False, with EBUSY if another program has it open, where os_rename onto it is sure to fail. */
bool os_is_replaceable(const char *path);

/* Atomically replaces the target. */
bool os_rename(const char *from, const char *to);

/* A second name for a file. */
bool os_link(const char *from, const char *to);

/* Removes a file, a link or an empty folder. Safe in a signal handler. */
bool os_remove(const char *path);

bool os_make_folder(const char *path);

/* Calls `each` with every name but "." and "..", until that gives false. */
bool os_list_folder(const char *path, bool (*each)(void *context, const char *name), void *context);

/* The absolute name, without links, of a file that exists. */
bool os_real_path(const char *path, char into[OS_PATH_SIZE]);

/* What a link holds; false for anything else. */
bool os_read_link(const char *path, char into[OS_PATH_SIZE]);

const char *os_temporary_folder(void);

/* Hears of changes to files, where the system is sure to tell of each at once. */
typedef struct {
    os_file events;
    int32_t process; /* a forked child must leave its parent's events alone */
} os_watch;

/* Close `events` to end it. */
bool os_start_watch(os_watch *watch);

/* From now on: writes to a file, or changes to what a folder holds. False on a network's disk. */
bool os_watch_path(const os_watch *watch, const char *path);

/* Whether anything may have changed since this was last asked. */
bool os_has_news(const os_watch *watch);

/* ---- Memory ---- */

/* Uninitialized, and aligned to 64 bytes. */
void *os_allocate(size_t bytes);
void os_free(void *memory);

/* Hands the heap's free pages back, where the allocator would not by itself. */
void os_trim_heap(void);

/* Zeroed pages, large ones if there are any. */
void *os_map(size_t bytes);
void os_unmap(void *memory, size_t bytes);

/* Lengthens pages without a copy, though they may move; or gives NULL and changes nothing. */
void *os_remap(void *memory, size_t bytes, size_t new_bytes);

/* What the machine has, or less if this process is limited. */
uint64_t os_available_memory(void);

/* ---- Code ---- */

/* It stays loaded. After a failure *why is a message that lasts until the thread's next try. */
void *os_load_module(const char *path, const char **why);
void *os_find_symbol(void *module, const char *name);

/* The running program; and the file that this code is in, which is that or the library. */
bool os_program_path(char into[OS_PATH_SIZE]);
bool os_own_path(char into[OS_PATH_SIZE]);

/* ---- Time and threads ---- */

/* Nanoseconds that only ever rise. */
int64_t os_clock(void);

/* The clock that the times of files come from, which ticks as coarsely as they do. */
int64_t os_file_clock(void);

void os_sleep(int64_t nanoseconds);
void os_yield(void);

/* Those that this process may use. */
int32_t os_processor_count(void);

/* The lowest address of this thread's stack, or 0 if that is unknown. */
uintptr_t os_stack_end(void);

/* Differs between processes and calls. Not for terrain, nor for secrets. */
uint64_t os_unique_number(void);

/* Leaves the signals that others send to the program's own threads. */
void os_block_signals(void);

/* A way of reading and writing numbers, which a thread can use by itself. */
typedef struct os_locale os_locale;
os_locale *os_new_c_locale(void);

/* Returns the one that this thread used before. */
os_locale *os_use_locale(os_locale *locale);

#endif
