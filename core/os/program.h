/* What only a program may ask of the system, and the library never does: signals, child processes
 * and the terminal. Failures are as in os.h. */
#ifndef OS_PROGRAM_H
#define OS_PROGRAM_H

#include "os/os.h"

enum { OS_STANDARD_ERROR = 2 };

/* Has the standard streams carry UTF-8 and "\n" unchanged. Call it first. */
void os_start_program(void);

/* One that knows the escape codes of a VT100. */
bool os_is_terminal(os_file file);

/* Gives standard output as a file of the caller's own, and sends what others print there to
 * standard error. With `takes_errors` standard error goes to that file too. */
os_file os_take_output(bool takes_errors);

/* Ends the process at once, although other threads are at work. */
_Noreturn void os_exit(int32_t status);

/* Has a crash on the calling thread call `report` with its cause in words, on a stack of its own.
 * `report` must not return, and is cut short if it takes seconds. */
void os_catch_crashes(void (*report)(const char *cause));

/* After Ctrl-C or a request to end, calls `clean_up` on another thread, and then dies of that
 * cause. Writes to a full disk or a closed pipe then fail like any other. Call it before threads
 * start. */
bool os_catch_interruptions(void (*clean_up)(void));

/* Ends the process after so many seconds on the clock or, if that is not 0, of computing. */
void os_limit_time(int32_t seconds, int32_t computing_seconds);

typedef struct {
    int64_t id;
    os_file output; /* what it writes to standard output */
} os_child;

/* Starts a program with one more variable, NAME=VALUE. `arguments` has its name first and NULL
 * last. */
bool os_spawn(const char *program, const char *const *arguments, const char *variable,
              os_child *child);

/* Spells an argument for a system whose commands do not pass through a POSIX shell, and gives false
 * on the others. */
bool os_quote_argument(const char *argument, char *into);

static inline size_t os_quoted_room(size_t length)
{
    return 2 * length + 3;
}

/* Asks it to end, as Ctrl-C would. */
void os_interrupt(const os_child *child);

/* Gives its exit status, or one of these. */
enum { OS_KILLED = -1, OS_OUT_OF_TIME = -2 };
int32_t os_wait(const os_child *child);

/* Bytes that nobody can guess, at most 256 of them. */
bool os_random_bytes(void *into, size_t count);

/* Has the user's browser show an address, and does not wait for it. */
bool os_open_browser(const char *address);

/* Make's jobserver, at the address that MAKEFLAGS gives; or OS_NO_FILE. Open it before any file,
 * which could take the number of a descriptor that make named but closed. */
os_file os_open_jobserver(const char *address);

/* Does not wait for one. */
bool os_take_token(os_file jobserver, char *token);
void os_return_tokens(os_file jobserver, const char *tokens, int32_t count);

#endif
