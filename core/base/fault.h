/* Messages to the user, which go to the log of the thread's call, and failure. */
#ifndef BASE_FAULT_H
#define BASE_FAULT_H

#include "base/frame.h"

#include <stdarg.h>

/* A point in a graph file, and the chain of <use>s that led there. */
typedef struct place {
    const char *file;
    int32_t line, column; /* 0 where unknown */
    const struct place *used_from;
} place;

/* Who a message is about. Any member may be zero; they are those of orograph_diagnostic. */
typedef struct {
    place at;
    const char *title, *node, *attribute;
    int32_t setting;
    const struct element *written; /* for the graph's layer, which finds attributes in it */
} subject;

#define IN_FILE(its_file, its_line) (&(subject){.at = {.file = (its_file), .line = (its_line)}})
#define OF_SETTING(which) (&(subject){.setting = (which)})

/* The same subject, naming the setting that would help. */
subject helped_by(const subject *about, int32_t setting);

/* These go on. `about` may be NULL. */
void complain(const subject *about, const char *format, ...) ORO_PRINTF(2, 3);
void warn(const subject *about, const char *format, ...) ORO_PRINTF(2, 3);
void note(const char *format, ...) ORO_PRINTF(1, 2);
void detail(const char *format, ...) ORO_PRINTF(1, 2);
void report(int32_t severity, const subject *about, const char *format, va_list arguments);

/* Rises with each error in the log. */
int64_t error_count(void);

/* Fail the call with an error, unless it has failed already, and unwind. */
ORO_NORETURN void die(orograph_status status, const char *format, ...) ORO_PRINTF(2, 3);
ORO_NORETURN void die_of(orograph_status status, const subject *about, const char *format, ...)
    ORO_PRINTF(3, 4);
ORO_NORETURN void die_for_memory(void);

/* The same after the errors have been given. */
ORO_NORETURN void give_up(orograph_status status);

#endif
