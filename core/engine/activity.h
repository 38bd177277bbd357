/* Which step each thread is working for: whom to blame for a fault, and whom to charge the time. */
#ifndef ENGINE_ACTIVITY_H
#define ENGINE_ACTIVITY_H

#include "engine/step.h"

/* Makes `next` (or nobody) this thread's step, and returns the one before. */
step *switch_step(step *next);
step *current_step(void);

/* From now on switch_step adds to each step's nanoseconds. */
void measure_steps(void);

int64_t clock_nanoseconds(void);

/* Calls `work` for a step that is being prepared. False if that ended in fail_step. */
bool attempt(step *one, void (*work)(step *one));

/* Reports an error in a step's name. It leaves the attempt, or else ends the run. */
ORO_NORETURN void fail_step(step *one, const char *format, ...) ORO_PRINTF(2, 3);
ORO_NORETURN void vfail_step(step *one, const char *format, va_list arguments);

/* Fails the current step, which asked for this many bytes in vain. */
ORO_NORETURN void fail_for_memory(double bytes);

#endif
