#include "base/log.h"

#include "base/sized.h"

#include <stdio.h>
#include <stdlib.h>

static const orograph_diagnostic out_of_memory = {
    .size = sizeof out_of_memory, .severity = OROGRAPH_ERROR, .message = "out of memory"};

void log_start(diagnostic_log *log, const orograph_observer *observer)
{
    *log = (diagnostic_log){.lock = PTHREAD_MUTEX_INITIALIZER};
    copy_sized(&log->observer, sizeof log->observer, observer);
}

void log_end(diagnostic_log *log)
{
    log_truncate(log, 0);
    free(log->items);
    pthread_mutex_destroy(&log->lock);
}

void log_truncate(diagnostic_log *log, size_t count)
{
    while (log->count > count) {
        if (--log->count >= log->borrowed)
            free(log->items[log->count]);
        log->items[log->count] = NULL;
    }
    log->borrowed = log->borrowed < count ? log->borrowed : count;
    log->has_lost_error = false;
}

const orograph_diagnostic *const *log_items(const diagnostic_log *log)
{
    static const orograph_diagnostic *const lost[] = {&out_of_memory, NULL};
    if (log->has_lost_error)
        return lost;
    return log->items ? (const orograph_diagnostic *const *)log->items : lost + 1;
}

static size_t size_of(const char *string)
{
    return string ? strlen(string) + 1 : 0;
}

static const char *put(char **end, const char *string)
{
    char *start = *end;
    *end += size_of(string);
    return string ? memcpy(start, string, size_of(string)) : NULL;
}

static orograph_place put_place(char **end, const place *at)
{
    return (orograph_place){put(end, at->file), at->line, at->column};
}

/* In one allocation, since it outlives the graph that it is about. NULL for want of memory. */
static orograph_diagnostic *compose(int32_t severity, const subject *about, const char *format,
                                    va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    int32_t use_count = 0;
    size_t size = sizeof(orograph_diagnostic) + (size_t)length + 1 + size_of(about->at.file) +
                  size_of(about->title) + size_of(about->node) + size_of(about->attribute);
    for (const place *use = about->at.used_from; use; use = use->used_from, use_count++)
        size += sizeof(orograph_place) + size_of(use->file);
    orograph_diagnostic *made = length < 0 ? NULL : malloc(size);
    if (!made)
        return NULL;

    orograph_place *uses = (orograph_place *)(made + 1);
    char *message = (char *)(uses + use_count), *end = message + length + 1;
    vsnprintf(message, (size_t)length + 1, format, arguments);
    *made = (orograph_diagnostic){.size = sizeof *made,
                                  .severity = severity,
                                  .message = message,
                                  .uses = uses,
                                  .use_count = use_count,
                                  .setting = about->setting};
    made->place = put_place(&end, &about->at);
    made->title = put(&end, about->title);
    made->node = put(&end, about->node);
    made->attribute = put(&end, about->attribute);
    for (const place *use = about->at.used_from; use; use = use->used_from)
        *uses++ = put_place(&end, use);
    return made;
}

static bool keep(diagnostic_log *log, orograph_diagnostic *made)
{
    if (log->count + 1 >= log->room) {
        orograph_diagnostic **longer = realloc(log->items, (2 * log->room + 8) * sizeof *longer);
        if (!longer)
            return false;
        log->items = longer;
        log->room = 2 * log->room + 8;
    }
    log->items[log->count++] = made;
    log->items[log->count] = NULL;
    return true;
}

void log_borrow(diagnostic_log *log, orograph_diagnostic *const *items, size_t count)
{
    log_truncate(log, 0);
    for (size_t i = 0; i < count; i++)
        log->has_lost_error |= !keep(log, items[i]);
    log->borrowed = log->count;
}

void log_add(diagnostic_log *log, int32_t severity, const subject *about, const char *format,
             va_list arguments)
{
    const bool is_error = severity == OROGRAPH_ERROR;
    orograph_diagnostic *made = compose(severity, about, format, arguments);
    pthread_mutex_lock(&log->lock);
    const bool is_kept = made && severity != OROGRAPH_DETAIL && keep(log, made);
    log->errors += is_error;
    log->has_lost_error |= is_error && !is_kept;
    if (log->observer.diagnostic && (made || is_error)) {
        if (log->observers_turn)
            pthread_mutex_lock(log->observers_turn);
        before_callback();
        log->observer.diagnostic(log->observer.user, made ? made : &out_of_memory);
        after_callback();
        if (log->observers_turn)
            pthread_mutex_unlock(log->observers_turn);
    }
    pthread_mutex_unlock(&log->lock);
    if (!is_kept)
        free(made);
}
