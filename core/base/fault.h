/* Messages to the user, and the one way out of a failed run. */
#ifndef BASE_FAULT_H
#define BASE_FAULT_H

#include <orograph/plugin.h>
#include <stdarg.h>
#include <stdbool.h>

typedef enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_INVALID } exit_status;

/* A line of a graph file, and the chain of <use>s that led there. */
typedef struct place {
    const char *file;
    int32_t line; /* 0 for the file as a whole */
    const struct place *used_from;
} place;

/* Who a message is about: where it stands, and a name such as `perlin "hills"`, or NULL. */
typedef struct {
    place at;
    const char *title;
} subject;

typedef enum { QUIET = -1, NORMAL, VERBOSE } verbosity;

void set_verbosity(verbosity level);
verbosity current_verbosity(void);

/* Prints "FILE:LINE: error: TITLE: text". With no subject the program's name stands first. */
void complain(const subject *about, const char *format, ...) ORO_PRINTF(2, 3);
void warn(const subject *about, const char *format, ...) ORO_PRINTF(2, 3);
void vcomplain(const subject *about, const char *format, va_list arguments);
void vwarn(const subject *about, const char *format, va_list arguments);

/* Prints a plain line on standard error if the verbosity is at least `level`. */
void tell(verbosity level, const char *format, ...) ORO_PRINTF(2, 3);

/* How often complain has been called. */
int64_t error_count(void);

/* Shows a line on the terminal until the next message or status replaces it. */
void show_status(const char *line);

/* Adds something to undo if the process ends early. It may be called from a signal handler. */
void on_abort(void (*undo)(void));

/* Lets one thread go on to end the process. Any later caller sleeps until that has happened. */
void claim_abort(void);

/* Undoes what on_abort was given. */
void clean_up(void);

ORO_NORETURN void quit(exit_status status);
ORO_NORETURN void die(exit_status status, const char *format, ...) ORO_PRINTF(2, 3);

#endif
