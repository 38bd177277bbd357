#include "compute/progress.h"

#include "compute/activity.h"

enum { INTERVAL_NANOSECONDS = 10000000 };

void follow_progress(progress *own, const orograph_observer *observer)
{
    *own = (progress){.observer = observer->progress,
                      .state = {.size = sizeof(orograph_progress),
                                .user = observer->user,
                                .node = "",
                                .title = ""},
                      .told_at = os_clock() - INTERVAL_NANOSECONDS};
    this_worker()->progress = observer->progress ? own : NULL;
}

void progress_poll(void)
{
    progress *own = this_worker()->progress;
    if (own && os_clock() - own->told_at >= INTERVAL_NANOSECONDS) {
        before_callback();
        if (own->observer(&own->state))
            current_frame()->call->should_stop = true;
        after_callback();
        own->told_at = os_clock();
    }
    checkpoint();
}

void progress_begin(const step *one, size_t number, size_t total)
{
    progress *own = this_worker()->progress;
    if (own) {
        own->state.node = one->origin->id;
        own->state.title = one->origin->about.title;
        own->state.number = (int64_t)number;
        own->state.total = (int64_t)total;
        own->node_reports = false;
    }
    progress_guess(0);
}

static void advance(double fraction, bool is_nodes_word)
{
    progress *own = this_worker()->progress;
    if (own && (is_nodes_word || !own->node_reports)) {
        own->node_reports = is_nodes_word;
        own->state.fraction = fraction > 0 ? (fraction < 1 ? fraction : 1) : 0;
    }
    progress_poll();
}

void progress_report(double fraction)
{
    advance(fraction, true);
}

void progress_guess(double fraction)
{
    advance(fraction, false);
}
