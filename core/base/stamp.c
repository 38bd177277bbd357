#include "base/stamp.h"

#include "base/inputs.h"

/* A time further ahead than the longest tick comes from another machine's clock. */
enum { LONGEST_TICK_NANOSECONDS = 20000000, NAP_NANOSECONDS = 500000 };

file_stamp stamp_file(const char *path, bool is_exact)
{
    os_status status = os_status_of(path);
    const int64_t changed_at = status.changed_at;
    if (is_exact && changed_at >= os_file_clock() &&
        changed_at < os_file_clock() + LONGEST_TICK_NANOSECONDS) {
        while (changed_at >= os_file_clock())
            os_sleep(NAP_NANOSECONDS);
        status = os_status_of(path);
    }
    file_stamp stamp = {.path = path, .exists = status.kind != OS_ABSENT};
    const int64_t facts[] = {status.changed_at, status.written_at, (int64_t)status.identity,
                             status.size};
    /* The times of a pipe or a folder say nothing of what was read. */
    if (status.kind == OS_REGULAR)
        DIGEST_ADD(&stamp.state, facts);
    return stamp;
}

static bool differs_now(const file_stamp *stamp, uint64_t era)
{
    if (era && stamp->era == era)
        return false;
    const file_stamp now = (stamp->is_input ? stamp_input_file : stamp_file)(stamp->path, false);
    return !digests_match(stamp->state, now.state);
}

bool has_changed(const file_stamp *stamp)
{
    return differs_now(stamp, poll_input_files());
}

const char *first_changed(const stamp_list *stamps)
{
    const uint64_t era = stamps->count ? poll_input_files() : 0;
    for (size_t i = 0; i < stamps->count; i++)
        if (differs_now(&stamps->items[i], era))
            return stamps->items[i].path;
    return NULL;
}
