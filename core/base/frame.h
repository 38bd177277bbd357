/* How a failure unwinds. Each entry into the library, and each worker's part in a job, pushes a
 * frame on its own thread. The frame says which call the thread works for and which arena it
 * allocates from, so that neither has to be handed to every function. */
#ifndef BASE_FRAME_H
#define BASE_FRAME_H

#include <fenv.h>
#include <orograph/orograph.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdbool.h>

/* What all threads share that work for one entry into the library. */
typedef struct {
    struct diagnostic_log *log;
    struct input_files *inputs;     /* of the graph that it is on, or NULL */
    _Atomic orograph_status status; /* of the first failure */
    atomic_bool should_stop;
} call;

/* What a thread's arithmetic and its numbers as text depend on. */
typedef struct {
    fenv_t floats;
    struct os_locale *locale;
} thread_modes;

typedef struct frame {
    struct frame *outer;
    call *call;
    struct arena *arena;
    bool hides_warnings;
    bool hides_faults; /* errors that make a node unsound, but do not end the call */
    const thread_modes *callers_modes; /* NULL on a thread of the library's */
    oro_cleanup *cleanups;             /* the latest first */
    jmp_buf *landing;
} frame;

/* NULL outside the library. */
frame *current_frame(void);

/* Runs `work` as a new call, in plain modes, and gives how it ended. */
orograph_status enter(call *started, struct arena *memory, void (*work)(void *data), void *data);

/* Runs `work` for the call and arena of a frame, which may be another thread's. False if it was
 * unwound; the call has then failed, and the caller goes on to unwind. */
bool catch_in(const frame *like, void (*work)(void *data), void *data);

/* Marks the call as failed. True for its first failure, the only one that is reported. */
bool claim_failure(orograph_status status);

/* Carries out the frame's cleanups and leaves it. */
ORO_NORETURN void unwind(void);

/* Unwinds if the call has failed on any thread, or is to stop. */
void checkpoint(void);

/* These have the contracts of oro_defer and oro_undo. */
void defer(oro_cleanup *cleanup);
void undo(oro_cleanup *cleanup);

/* Takes a lock until undo(held) or a failure. */
void hold_lock(pthread_mutex_t *lock, oro_cleanup *held);

/* Rounds to nearest, keeps denormals and writes numbers as C does. Returns the modes before. */
thread_modes use_plain_modes(void);

/* Lets a callback of the caller's run in the modes that the caller had. */
void before_callback(void);
void after_callback(void);

#endif
