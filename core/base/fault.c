#include "base/fault.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_UNDOS = 8 };

static verbosity chosen_verbosity;
static _Atomic int64_t errors;
static atomic_bool status_is_shown;
static void (*undos[MOST_UNDOS])(void);
static _Atomic int32_t undo_count;

void set_verbosity(verbosity level)
{
    chosen_verbosity = level;
}

verbosity current_verbosity(void)
{
    return chosen_verbosity;
}

static void erase_status(void)
{
    static const char erase_line[] = "\r\033[K";
    if (atomic_exchange(&status_is_shown, false))
        (void)!write(STDERR_FILENO, erase_line, sizeof erase_line - 1);
}

void show_status(const char *line)
{
    flockfile(stderr);
    if (*line) {
        fprintf(stderr, "\r%s\033[K", line);
        fflush(stderr);
        status_is_shown = true;
    } else {
        erase_status();
    }
    funlockfile(stderr);
}

static void print_place(const place *at)
{
    if (at->line > 0)
        fprintf(stderr, "%s:%d: ", at->file, at->line);
    else
        fprintf(stderr, "%s: ", at->file);
}

static void print_message(const subject *about, const char *severity, const char *format,
                          va_list arguments)
{
    static const subject program = {{"orograph", 0, NULL}, NULL};
    if (!about)
        about = &program;
    flockfile(stderr);
    erase_status();
    print_place(&about->at);
    fprintf(stderr, "%s: ", severity);
    if (about->title)
        fprintf(stderr, "%s: ", about->title);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    for (const place *use = about->at.used_from; use; use = use->used_from) {
        print_place(use);
        fputs("note: in the graph used here\n", stderr);
    }
    funlockfile(stderr);
}

void vcomplain(const subject *about, const char *format, va_list arguments)
{
    errors++;
    print_message(about, "error", format, arguments);
}

void vwarn(const subject *about, const char *format, va_list arguments)
{
    if (chosen_verbosity != QUIET)
        print_message(about, "warning", format, arguments);
}

void complain(const subject *about, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vcomplain(about, format, arguments);
    va_end(arguments);
}

void warn(const subject *about, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vwarn(about, format, arguments);
    va_end(arguments);
}

void tell(verbosity level, const char *format, ...)
{
    if (chosen_verbosity < level)
        return;
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    erase_status();
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(arguments);
}

int64_t error_count(void)
{
    return errors;
}

void on_abort(void (*undo)(void))
{
    for (int32_t i = 0; i < undo_count; i++)
        if (undos[i] == undo)
            return;
    undos[undo_count] = undo;
    undo_count++;
}

void claim_abort(void)
{
    static atomic_flag claimed = ATOMIC_FLAG_INIT;
    static _Thread_local bool is_mine;
    if (!is_mine && atomic_flag_test_and_set(&claimed))
        for (;;)
            pause();
    is_mine = true;
}

void clean_up(void)
{
    claim_abort();
    erase_status();
    for (int32_t i = undo_count; i-- > 0;)
        undos[i]();
}

void quit(exit_status status)
{
    clean_up();
    /* Other threads are still at work, so exit handlers must not run. */
    _exit((int)status);
}

void die(exit_status status, const char *format, ...)
{
    claim_abort();
    va_list arguments;
    va_start(arguments, format);
    vcomplain(NULL, format, arguments);
    va_end(arguments);
    quit(status);
}
