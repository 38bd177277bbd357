/* Diagnostics as data. */
#ifndef BASE_LOG_H
#define BASE_LOG_H

#include "base/fault.h"

typedef struct diagnostic_log {
    pthread_mutex_t lock;
    orograph_observer observer;
    orograph_diagnostic **items; /* with NULL after the last */
    size_t count, room;
    size_t borrowed;                 /* the first so many are another's to free */
    pthread_mutex_t *observers_turn; /* where several logs have one observer; or NULL */
    _Atomic int64_t errors;
    bool has_lost_error; /* for want of memory */
} diagnostic_log;

/* `observer` may be NULL. */
void log_start(diagnostic_log *log, const orograph_observer *observer);
void log_end(diagnostic_log *log);

/* Forgets all but the first `count`. */
void log_truncate(diagnostic_log *log, size_t count);

/* Makes it start anew with diagnostics that are another's to free. The observer is not told. */
void log_borrow(diagnostic_log *log, orograph_diagnostic *const *items, size_t count);

const orograph_diagnostic *const *log_items(const diagnostic_log *log);

/* Keeps a diagnostic and shows it to the observer. It never unwinds. */
void log_add(diagnostic_log *log, int32_t severity, const subject *about, const char *format,
             va_list arguments);

#endif
