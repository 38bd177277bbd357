#include "engine/pool.h"

#include "engine/activity.h"
#include "engine/jobserver.h"
#include "engine/progress.h"
#include "engine/scratch.h"
#include "engine/signals.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

enum { STACK_SIZE = 8 << 20, YIELDS_BEFORE_SLEEP = 200, NAP_MICROSECONDS = 50 };
#define IDLE INT64_MAX

typedef struct {
    oro_node *node;
    int64_t count;
    oro_task *task;
    void *context;
    _Atomic int64_t next;
} job;

/* A cache line for each thread. Every task below `working_on` that it took has returned. */
typedef struct {
    _Alignas(64) _Atomic int64_t working_on;
} seat;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t work_came, work_done;
    job *open;
    _Atomic uint64_t generation;
    _Atomic int32_t busy;
    _Atomic int32_t started; /* threads beside the coordinating one */
    int32_t wanted;
    bool asks_make;
    seat seats[MOST_THREADS];
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .work_came = PTHREAD_COND_INITIALIZER,
          .work_done = PTHREAD_COND_INITIALIZER};

static _Thread_local bool stays_serial;
static _Thread_local const seat *own_seat; /* NULL unless this thread's task runs beside others */

void pool_set_threads(int32_t threads)
{
    cpu_set_t allowed;
    pool.asks_make = !threads && jobserver_is_advertised();
    if (!threads)
        threads = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    pool.wanted = (threads < MOST_THREADS ? threads : MOST_THREADS) - 1;
}

int32_t pool_threads(void)
{
    return pool.started + 1;
}

bool pool_stay_serial(bool is_serial)
{
    const bool before = stays_serial;
    stays_serial = is_serial;
    return before;
}

static void run_task(const job *work, int64_t index, bool is_outermost)
{
    if (is_outermost)
        progress_guess((double)index / (double)work->count);
    const uint64_t mark = scratch_mark();
    work->task(work->node, work->context, index);
    scratch_rewind(mark);
}

static void take_part(job *work, seat *place_at_table)
{
    step *before = switch_step(step_of(work->node));
    stays_serial = true;
    own_seat = place_at_table;
    place_at_table->working_on = -1;
    for (int64_t index; (index = work->next++) < work->count;) {
        place_at_table->working_on = index;
        run_task(work, index, true);
    }
    place_at_table->working_on = IDLE;
    own_seat = NULL;
    stays_serial = false;
    switch_step(before);
}

static void *serve(void *its_seat)
{
    reset_thread_modes();
    catch_crashes();
    for (uint64_t seen = 0;;) {
        /* Erosion hands out thousands of short jobs, and waking from sleep takes as long as one. */
        for (int32_t i = 0; i < YIELDS_BEFORE_SLEEP && pool.generation == seen; i++)
            sched_yield();
        pthread_mutex_lock(&pool.lock);
        while (pool.generation == seen)
            pthread_cond_wait(&pool.work_came, &pool.lock);
        seen = pool.generation;
        job *work = pool.open;
        pool.busy += work != NULL;
        pthread_mutex_unlock(&pool.lock);
        if (!work)
            continue;
        take_part(work, its_seat);
        pthread_mutex_lock(&pool.lock);
        if (--pool.busy == 0)
            pthread_cond_signal(&pool.work_done);
        pthread_mutex_unlock(&pool.lock);
    }
    return NULL;
}

static void start_threads(int64_t useful)
{
    while (pool.started < pool.wanted && pool.started < useful - 1 &&
           (!pool.asks_make || jobserver_acquire())) {
        seat *its_seat = &pool.seats[pool.started + 1];
        its_seat->working_on = IDLE;
        pool.started++;
        pthread_t thread;
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, STACK_SIZE);
        pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
        /* Results do not depend on the count, so a thread that the system refuses is no error. */
        if (pthread_create(&thread, &attributes, serve, its_seat) != 0)
            pool.wanted = --pool.started;
        pthread_attr_destroy(&attributes);
    }
}

static void run_on_all_threads(job *work)
{
    pthread_mutex_lock(&pool.lock);
    pool.seats[0].working_on = IDLE;
    pool.open = work;
    pool.generation++;
    pthread_cond_broadcast(&pool.work_came);
    pthread_mutex_unlock(&pool.lock);

    take_part(work, &pool.seats[0]);

    step *before = switch_step(NULL);
    for (int32_t i = 0; i < YIELDS_BEFORE_SLEEP && pool.busy > 0; i++)
        sched_yield();
    pthread_mutex_lock(&pool.lock);
    pool.open = NULL;
    while (pool.busy > 0)
        pthread_cond_wait(&pool.work_done, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
    switch_step(before);
}

void pool_run(oro_node *node, int64_t count, oro_task *task, void *context)
{
    job work = {node, count, task, context, 0};
    const bool was_serial = stays_serial,
               may_spread = !was_serial && count > 1 && step_of(node)->phase != PREPARING;
    if (may_spread)
        start_threads(count);
    if (may_spread && pool.started > 0) {
        run_on_all_threads(&work);
        return;
    }
    /* A lone task leaves the threads free for the loops inside it. */
    const seat *outer_seat = own_seat;
    own_seat = NULL;
    stays_serial = was_serial || may_spread;
    for (int64_t index = 0; index < count; index++)
        run_task(&work, index, may_spread);
    stays_serial = was_serial;
    own_seat = outer_seat;
}

void pool_take_turn(oro_node *node)
{
    (void)node;
    if (!own_seat)
        return;
    step *before = switch_step(NULL);
    for (int32_t i = 0, waits = 0; i <= pool.started; i++)
        while (pool.seats[i].working_on < own_seat->working_on) {
            if (waits++ < 10 * YIELDS_BEFORE_SLEEP)
                sched_yield();
            else
                usleep(NAP_MICROSECONDS);
        }
    switch_step(before);
}
