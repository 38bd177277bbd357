#include "cli/console.h"

#include "cli/describe.h"
#include "os/program.h"

#include <errno.h>
#include <stdio.h>

enum { BAR_WIDTH = 24, REDRAW_NANOSECONDS = 80000000 };

static _Atomic verbosity chosen = NORMAL;
static _Atomic int32_t warning_count;
static atomic_bool is_bar_shown;
static pthread_mutex_t printing = PTHREAD_MUTEX_INITIALIZER;

void set_verbosity(verbosity level)
{
    chosen = level;
}

void erase_progress(void)
{
    static const char erase_line[] = "\r\033[K";
    if (atomic_exchange(&is_bar_shown, false))
        os_write(OS_STANDARD_ERROR, erase_line, sizeof erase_line - 1);
}

static int32_t draw_progress(const orograph_progress *progress)
{
    static int64_t drawn_at;
    if (os_clock() - drawn_at < REDRAW_NANOSECONDS || !progress->total)
        return 0;
    drawn_at = os_clock();
    char cells[BAR_WIDTH + 1] = {0};
    for (int32_t i = 0; i < BAR_WIDTH; i++)
        cells[i] = i < (int32_t)(progress->fraction * BAR_WIDTH) ? '#' : '-';
    pthread_mutex_lock(&printing);
    fprintf(stderr, "\r[%s] %3.0f%%  %lld/%lld  %.36s\033[K", cells, 100 * progress->fraction,
            (long long)progress->number, (long long)progress->total, progress->title);
    fflush(stderr);
    is_bar_shown = true;
    pthread_mutex_unlock(&printing);
    return 0;
}

static const char *flag_of(int32_t setting)
{
    static const char *const names[] = {
        [OROGRAPH_SETTING_MEMORY] = "--memory",
        [OROGRAPH_SETTING_ISA] = "--isa",
        [OROGRAPH_SETTING_PLUGIN_FOLDERS] = "--plugin-path",
        [OROGRAPH_SETTING_INCLUDE_FOLDERS] = "-I",
        [OROGRAPH_SETTING_PARAM] = "-D",
        [OROGRAPH_SETTING_SEED] = "--seed",
        [OROGRAPH_SETTING_SAMPLES] = "--samples",
        [OROGRAPH_SETTING_WRITERS] = "--only",
        [OROGRAPH_SETTING_FOLDER] = "-o",
        [OROGRAPH_SETTING_SHARED_STAGE] = "--stage shared",
    };
    return setting > 0 && (size_t)setting < ORO_COUNT(names) ? names[setting] : NULL;
}

static void print_place(orograph_place at, bool has_column)
{
    fputs(at.file ? at.file : "orograph", stderr);
    if (at.line > 0)
        fprintf(stderr, ":%d", at.line);
    if (at.line > 0 && at.column > 0 && has_column)
        fprintf(stderr, ":%d", at.column);
    fputs(": ", stderr);
}

static void print_fault(const orograph_diagnostic *fault)
{
    const char *flag = flag_of(fault->setting);
    const bool is_flags_fault = flag && !fault->place.file && fault->severity == OROGRAPH_ERROR;
    print_place(fault->place, fault->attribute != NULL);
    fprintf(stderr, "%s: ", severity_name(fault));
    if (is_flags_fault)
        fprintf(stderr, "%s: ", flag);
    if (fault->title)
        fprintf(stderr, "%s: ", fault->title);
    fputs(fault->message, stderr);
    if (!is_flags_fault && fault->setting == OROGRAPH_SETTING_PARAM && fault->node)
        fprintf(stderr, " (-D %s=VALUE)", fault->node);
    else if (!is_flags_fault && flag)
        fprintf(stderr, " (%s)", flag);
    fputc('\n', stderr);
    for (int32_t i = 0; i < fault->use_count; i++) {
        print_place(fault->uses[i], false);
        fputs("note: in the graph used here\n", stderr);
    }
}

void count_warning(const orograph_diagnostic *told)
{
    warning_count += told->severity == OROGRAPH_WARNING;
}

int32_t take_warning_count(void)
{
    return atomic_exchange(&warning_count, 0);
}

static void print_diagnostic(void *user, const orograph_diagnostic *told)
{
    (void)user;
    static const verbosity needed[] = {[OROGRAPH_ERROR] = QUIET,
                                       [OROGRAPH_WARNING] = WARNINGS,
                                       [OROGRAPH_NOTE] = NORMAL,
                                       [OROGRAPH_DETAIL] = VERBOSE};
    count_warning(told);
    if (chosen < needed[told->severity])
        return;
    pthread_mutex_lock(&printing);
    erase_progress();
    if (told->severity == OROGRAPH_ERROR || told->severity == OROGRAPH_WARNING || told->attribute)
        print_fault(told);
    else
        fprintf(stderr, "%s\n", told->message);
    fflush(stderr);
    pthread_mutex_unlock(&printing);
}

orograph_observer console_observer(void)
{
    const bool shows_bar = chosen >= NORMAL && os_is_terminal(OS_STANDARD_ERROR);
    return (orograph_observer){.size = sizeof(orograph_observer),
                               .wants_details = chosen == VERBOSE,
                               .diagnostic = print_diagnostic,
                               .progress = shows_bar ? draw_progress : NULL};
}

void observe_on_console(orograph_graph *graph)
{
    const orograph_observer observer = console_observer();
    orograph_observe(graph, &observer);
}

void print_text(const char *string)
{
    if (fputs(string, stdout) == EOF || fflush(stdout) == EOF)
        die(OROGRAPH_FAILED, "cannot write to standard output: %s", strerror(errno));
}
