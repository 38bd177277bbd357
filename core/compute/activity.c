#include "compute/activity.h"

/* Of the 8 MiB that a thread usually has. */
enum { MOST_STACK_BYTES = 6 << 20, SURE_STACK_BYTES = 64 << 10, SPARE_STACK_BYTES = 256 << 10 };

/* Spare entries fill the budget to so many eighths, with the nodes' own memory counted in. Nodes
 * can take that back. */
enum { SPARE_EIGHTHS = 7 };

static _Thread_local worker own;

worker *this_worker(void)
{
    return &own;
}

worker begin_work(runtime *shared, scratch_stack *scratch)
{
    const worker before = own;
    own =
        (worker){.runtime = shared, .scratch = scratch, .stack_start = __builtin_frame_address(0)};
    return before;
}

step *switch_step(step *next)
{
    step *before = own.current;
    const int64_t now = os_clock();
    if (before)
        before->nanoseconds += now - own.since;
    own.since = now;
    own.current = next;
    return before;
}

bool catch_work(const frame *like, void (*work)(void *data), void *data)
{
    const worker before = own;
    const uint64_t mark = scratch_mark();
    if (catch_in(like, work, data))
        return true;
    switch_step(before.current);
    own.stays_serial = before.stays_serial;
    own.slot = before.slot;
    scratch_rewind(mark);
    return false;
}

bool attempt(step *one, void (*work)(void *one))
{
    const uint64_t mark = scratch_mark();
    step *before = switch_step(one);
    catch_work(current_frame(), work, one);
    switch_step(before);
    scratch_rewind(mark);
    orograph_status invalid = OROGRAPH_INVALID;
    const bool is_sound =
        !atomic_compare_exchange_strong(&current_frame()->call->status, &invalid, OROGRAPH_OK);
    checkpoint();
    return is_sound;
}

/* A message that starts with an attribute's name in quotes is about that attribute. */
static subject subject_of_message(const step *one, const char *message)
{
    const subject *about = &one->origin->about;
    for (size_t i = 0; about->written && *message == '"' && i < about->written->attributes.count;
         i++) {
        const char *name = about->written->attributes.items[i].name;
        if (starts_with(message + 1, name) && message[1 + strlen(name)] == '"')
            return at_attribute(about, name);
    }
    return *about;
}

void mark_step_failed(step *one, int32_t setting, const char *format, va_list arguments)
{
    if (!claim_failure(one && one->phase == PREPARING ? OROGRAPH_INVALID : OROGRAPH_FAILED))
        return;
    subject about = one ? subject_of_message(one, format) : (subject){0};
    about.setting = setting;
    report(OROGRAPH_ERROR, &about, format, arguments);
}

void fail_step(step *one, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mark_step_failed(one, OROGRAPH_NO_SETTING, format, arguments);
    va_end(arguments);
    unwind();
}

void fail_step_for(step *one, int32_t setting, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mark_step_failed(one, setting, format, arguments);
    va_end(arguments);
    unwind();
}

/* The thread of a program that embeds us may have a smaller stack than our own have. */
void check_stack(step *one)
{
    const char *here = __builtin_frame_address(0);
    const int64_t used = own.stack_start - here;
    if (used > MOST_STACK_BYTES ||
        (used > SURE_STACK_BYTES && (uintptr_t)here - os_stack_end() < SPARE_STACK_BYTES))
        fail_step(one, "too many nodes after it each read around the one before; join some");
}

input *raster_on_level(step *reader, int32_t port, int32_t level)
{
    if (port < 0 || port >= reader->node.in_count || !is_raster(reader->node.in[port]))
        fail_step(reader, "the plugin read input %d, which is no connected raster", port);
    if (level == ORO_OWN_GRID)
        return &reader->inputs[port];
    const step *wired = original_of(reader);
    for (size_t i = wired->links.count; i-- > 0;) {
        input *in = wired->links.items[i];
        if (in->number == port && (in->is_draft ? ORO_DRAFT : in->level.number) == level)
            return in;
    }
    fail_step(reader, "the plugin read level %d of input %d, but did not ask for it in prepare",
              level, port);
}

lru_entry *new_spare_entry(evaluation *run, digest key, uint64_t bytes)
{
    lru *cache = &run->runtime->cache;
    lru_entry *entry = lru_new_entry(cache, key);
    if (entry &&
        budget_make_room(cache->budget, (double)bytes, cache->budget->limit / 8 * SPARE_EIGHTHS))
        entry->value = memory_take_raw(&entry->memory, bytes);
    if (!entry || !entry->value) {
        lru_unpin(cache, entry);
        return NULL;
    }
    entry->bytes = bytes + sizeof *entry;
    entry->group = run->runtime->remembers ? NULL : run;
    run->has_spare_entries = true;
    return entry;
}

const char *memory_advice(const step *one)
{
    if (one && one->node.memory_advice)
        return format("%s, or ", one->node.memory_advice);
    return one && (one->node.is_whole_map || one->is_kept)
               ? "give it a coarser grid and resample the result, or "
               : "";
}

void fail_for_memory(double bytes)
{
    const budget *all = &own.runtime->memory;
    const double in_use = (double)all->in_use, limit = (double)all->limit;
    if (in_use + bytes <= limit)
        fail_step(own.current, "out of memory: the system would not give %s more; %sfree some",
                  size_text(bytes), memory_advice(own.current));
    fail_step_for(own.current, OROGRAPH_SETTING_MEMORY,
                  "out of memory: it needs %s, with %s of %s in use; %sraise the budget",
                  size_text(bytes), size_text(in_use), size_text(limit),
                  memory_advice(own.current));
}
