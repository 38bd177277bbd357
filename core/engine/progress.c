#include "engine/progress.h"

#include "engine/activity.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, REDRAW_NANOSECONDS = 80000000 };

static atomic_bool is_cancelled;

/* Only the coordinating thread has a title, so only it draws. */
static _Thread_local struct {
    const char *title;
    size_t number, total;
    bool node_reports;
    int64_t drawn_at;
} bar;

void progress_begin(const char *title, size_t number, size_t total)
{
    bar.title = current_verbosity() != QUIET && isatty(STDERR_FILENO) ? title : NULL;
    bar.number = number;
    bar.total = total;
    bar.node_reports = false;
    progress_guess(0);
}

void progress_end(void)
{
    bar.title = NULL;
    show_status("");
}

static void draw(double fraction)
{
    if (!bar.title || clock_nanoseconds() - bar.drawn_at < REDRAW_NANOSECONDS)
        return;
    bar.drawn_at = clock_nanoseconds();
    fraction = fraction > 0 ? (fraction < 1 ? fraction : 1) : 0;
    char cells[BAR_WIDTH + 1] = {0}, line[128];
    for (int i = 0; i < BAR_WIDTH; i++)
        cells[i] = i < (int)(fraction * BAR_WIDTH) ? '#' : '-';
    snprintf(line, sizeof line, "[%s] %3.0f%%  %zu/%zu  %.36s", cells, 100 * fraction, bar.number,
             bar.total, bar.title);
    show_status(line);
}

void progress_report(double fraction)
{
    checkpoint();
    bar.node_reports = true;
    draw(fraction);
}

void progress_guess(double fraction)
{
    checkpoint();
    if (!bar.node_reports)
        draw(fraction);
}

void cancel_run(void)
{
    is_cancelled = true;
}

void checkpoint(void)
{
    if (is_cancelled)
        die(EXIT_FAILED, "cancelled");
}
