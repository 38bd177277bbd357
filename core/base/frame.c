#include "base/frame.h"

#include "base/fault.h"
#include "os/os.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

static _Thread_local frame *top;
static os_locale *c_locale;

frame *current_frame(void)
{
    return top;
}

static void make_c_locale(void)
{
    c_locale = os_new_c_locale();
}

thread_modes use_plain_modes(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_c_locale);
    thread_modes before = {.locale = os_use_locale(c_locale)};
    fegetenv(&before.floats);
    fesetenv(FE_DFL_ENV);
#ifdef __x86_64__
    _mm_setcsr(_MM_MASK_MASK); /* MinGW's default leaves the vector unit as it was */
#endif
    return before;
}

static void restore_modes(const thread_modes *modes)
{
    fesetenv(&modes->floats);
    os_use_locale(modes->locale);
}

void before_callback(void)
{
    if (top->callers_modes)
        restore_modes(top->callers_modes);
}

void after_callback(void)
{
    use_plain_modes();
}

/* Apart, so that no variable of the caller's is in doubt after the jump. */
static bool completes(void (*work)(void *data), void *data, jmp_buf *landing)
{
    if (setjmp(*landing))
        return false;
    work(data);
    return true;
}

static bool run_in(frame added, void (*work)(void *data), void *data)
{
    jmp_buf landing;
    added.outer = top;
    added.landing = &landing;
    top = &added;
    const bool has_completed = completes(work, data, &landing);
    top = added.outer;
    return has_completed;
}

orograph_status enter(call *started, struct arena *memory, void (*work)(void *data), void *data)
{
    const thread_modes callers = use_plain_modes();
    started->status = OROGRAPH_OK;
    started->should_stop = false;
    run_in((frame){.call = started, .arena = memory, .callers_modes = &callers}, work, data);
    restore_modes(&callers);
    return started->status;
}

bool catch_in(const frame *like, void (*work)(void *data), void *data)
{
    return run_in((frame){.call = like->call,
                          .arena = like->arena,
                          .hides_warnings = like->hides_warnings,
                          .hides_faults = like->hides_faults,
                          .callers_modes = top ? top->callers_modes : NULL},
                  work, data);
}

bool claim_failure(orograph_status status)
{
    orograph_status expected = OROGRAPH_OK;
    return atomic_compare_exchange_strong(&top->call->status, &expected, status);
}

void unwind(void)
{
    while (top->cleanups)
        undo(top->cleanups);
    longjmp(*top->landing, 1);
}

void checkpoint(void)
{
    if (top->call->should_stop)
        die(OROGRAPH_STOPPED, "stopped");
    if (top->call->status != OROGRAPH_OK)
        unwind();
}

void defer(oro_cleanup *cleanup)
{
    cleanup->next = top->cleanups;
    top->cleanups = cleanup;
}

void undo(oro_cleanup *cleanup)
{
    top->cleanups = cleanup->next;
    cleanup->undo(cleanup->data);
}

static void unlock(void *lock)
{
    pthread_mutex_unlock(lock);
}

void hold_lock(pthread_mutex_t *lock, oro_cleanup *held)
{
    pthread_mutex_lock(lock);
    *held = (oro_cleanup){unlock, lock, NULL};
    defer(held);
}
