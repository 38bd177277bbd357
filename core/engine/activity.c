#include "engine/activity.h"

#include "engine/scratch.h"

#include <setjmp.h>
#include <time.h>

static bool is_measuring;
static _Thread_local step *current;
static _Thread_local int64_t since;
static _Thread_local jmp_buf *way_out;

int64_t clock_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void measure_steps(void)
{
    is_measuring = true;
}

step *switch_step(step *next)
{
    step *before = current;
    if (is_measuring) {
        const int64_t now = clock_nanoseconds();
        if (before)
            before->nanoseconds += now - since;
        since = now;
    }
    current = next;
    return before;
}

step *current_step(void)
{
    return current;
}

static bool survives(step *one, void (*work)(step *one), jmp_buf *here)
{
    if (setjmp(*here))
        return false;
    work(one);
    return true;
}

bool attempt(step *one, void (*work)(step *one))
{
    jmp_buf here, *outer = way_out;
    const uint64_t mark = scratch_mark();
    step *before = switch_step(one);
    way_out = &here;
    const bool succeeded = survives(one, work, &here);
    way_out = outer;
    switch_step(before);
    scratch_rewind(mark);
    return succeeded;
}

void vfail_step(step *one, const char *format, va_list arguments)
{
    if (!way_out)
        claim_abort();
    vcomplain(one ? &one->origin->about : NULL, format, arguments);
    if (way_out)
        longjmp(*way_out, 1);
    quit(EXIT_FAILED);
}

void fail_step(step *one, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfail_step(one, format, arguments);
}

void fail_for_memory(double bytes)
{
    const double in_use = (double)memory_in_use(), budget = (double)memory_budget();
    if (in_use + bytes <= budget)
        fail_step(current, "out of memory: the system would not give %s more; use fewer samples",
                  size_text(bytes));
    fail_step(
        current,
        "out of memory: it needs %s, with %s of %s in use; use fewer samples, or raise --memory",
        size_text(bytes), size_text(in_use), size_text(budget));
}
