/* What each thread is working for: whom to blame for a fault, and whom to charge the time. */
#ifndef COMPUTE_ACTIVITY_H
#define COMPUTE_ACTIVITY_H

#include "compute/evaluation.h"
#include "compute/scratch.h"

typedef struct {
    runtime *runtime;
    scratch_stack *scratch;
    const char *stack_start;
    step *current;
    int64_t since;
    bool stays_serial;
    const struct task_slot *slot; /* NULL unless its task runs beside others */
    struct progress *progress;    /* only the calling thread has any */
} worker;

/* Zeroed outside the library. */
worker *this_worker(void);

/* Lets the calling thread compute until it gets its state back, which this returns. */
worker begin_work(runtime *shared, scratch_stack *scratch);

/* Makes `next` (or nobody) this thread's step, and returns the one before. */
step *switch_step(step *next);

/* As catch_in, and after a failure the thread is again as it was. */
bool catch_work(const frame *like, void (*work)(void *data), void *data);

/* Calls `work` for a step that is being prepared. False if that ended in fail_step. */
bool attempt(step *one, void (*work)(void *one));

/* Fail the call in a step's name; or, while the step is being prepared, only the attempt. */
ORO_NORETURN void fail_step(step *one, const char *format, ...) ORO_PRINTF(2, 3);
ORO_NORETURN void fail_step_for(step *one, int32_t setting, const char *format, ...)
    ORO_PRINTF(3, 4);

/* The same without unwinding. */
void mark_step_failed(step *one, int32_t setting, const char *format, va_list arguments);

/* Fails a step that is nested too deeply for the thread's stack. */
void check_stack(step *one);

/* The link through which a step reads a raster input on a level. Fails the step if it has none. */
input *raster_on_level(step *reader, int32_t port, int32_t level);

/* A pinned entry with so many bytes, which is not listed yet; or NULL if they cannot be spared. */
lru_entry *new_spare_entry(evaluation *run, digest key, uint64_t bytes);

/* How a step could need less, as "..., or "; or nothing. */
const char *memory_advice(const step *one);

/* Fails the current step, which asked for this many bytes in vain. */
ORO_NORETURN void fail_for_memory(double bytes);

static inline isa current_isa(void)
{
    return this_worker()->runtime->plugins.host.set;
}

#endif
