#include "compute/pool.h"

#include "compute/activity.h"
#include "compute/progress.h"

enum { STACK_SIZE = 8 << 20, YIELDS_BEFORE_SLEEP = 200, NAP_NANOSECONDS = 50000 };

/* Of a budget that is given. More threads would each have too little for a block. */
enum { BYTES_A_THREAD = 16 << 20 };

#define IDLE INT64_MAX

/* It lives on the stack of the calling thread, which therefore waits for every worker even after
 * a failure. */
typedef struct job {
    oro_node *node;
    int64_t count;
    oro_task *task;
    void *context;
    const frame *callers_frame;
    _Atomic int64_t next;
} job;

void pool_start(pool *threads, const orograph_options *options, void *user)
{
    const int64_t affordable =
        options->memory ? (int64_t)(options->memory / BYTES_A_THREAD) : MOST_THREADS;
    const int64_t count =
        oro_clampi(options->threads ? options->threads : os_processor_count(), 1, affordable);
    *threads = (pool){.taken = PTHREAD_MUTEX_INITIALIZER,
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .work_came = PTHREAD_COND_INITIALIZER,
                      .work_done = PTHREAD_COND_INITIALIZER,
                      .wanted = (int32_t)oro_clampi(count, 1, MOST_THREADS) - 1,
                      .may_start_thread = options->may_start_thread,
                      .thread_started = options->thread_started,
                      .user = user};
}

static void announce(pool *threads, job *work)
{
    pthread_mutex_lock(&threads->lock);
    threads->open = work;
    threads->is_closing = !work;
    threads->generation++;
    pthread_cond_broadcast(&threads->work_came);
    pthread_mutex_unlock(&threads->lock);
}

void pool_end(pool *threads)
{
    announce(threads, NULL);
    for (int32_t i = 1; i <= threads->started; i++)
        pthread_join(threads->slots[i].thread, NULL);
    os_free(threads->slots);
}

static void run_task(const job *work, int64_t index, bool is_outermost)
{
    if (is_outermost)
        progress_guess((double)index / (double)work->count);
    else
        progress_poll();
    const uint64_t mark = scratch_mark();
    work->task(work->node, work->context, index);
    scratch_rewind(mark);
}

static void take_tasks(void *data)
{
    job *work = data;
    task_slot *slot = (task_slot *)this_worker()->slot;
    for (int64_t index; (index = work->next++) < work->count;) {
        slot->working_on = index;
        run_task(work, index, true);
    }
}

static void take_part(job *work, task_slot *slot)
{
    worker *self = this_worker();
    step *before = switch_step(step_of(work->node));
    self->stays_serial = true;
    self->slot = slot;
    slot->working_on = -1;
    catch_work(work->callers_frame, take_tasks, work);
    slot->working_on = IDLE;
    scratch_trim();
    self->slot = NULL;
    self->stays_serial = false;
    switch_step(before);
}

/* NULL when the pool closes. */
static job *await_job(pool *threads, uint64_t *seen)
{
    for (;;) {
        /* Erosion hands out thousands of short jobs, and waking from sleep takes as long as one. */
        for (int32_t i = 0; i < YIELDS_BEFORE_SLEEP && threads->generation == *seen; i++)
            os_yield();
        pthread_mutex_lock(&threads->lock);
        while (threads->generation == *seen)
            pthread_cond_wait(&threads->work_came, &threads->lock);
        *seen = threads->generation;
        job *work = threads->open;
        const bool is_closing = threads->is_closing;
        threads->busy += work != NULL;
        pthread_mutex_unlock(&threads->lock);
        if (work || is_closing)
            return work;
    }
}

static void *serve(void *its_slot)
{
    task_slot *slot = its_slot;
    pool *threads = &slot->runtime->threads;
    os_block_signals();
    if (threads->thread_started)
        threads->thread_started(threads->user);
    use_plain_modes();
    scratch_stack scratch = {0};
    begin_work(slot->runtime, &scratch);
    uint64_t seen = 0;
    for (job *work; (work = await_job(threads, &seen));) {
        take_part(work, slot);
        pthread_mutex_lock(&threads->lock);
        if (--threads->busy == 0)
            pthread_cond_signal(&threads->work_done);
        pthread_mutex_unlock(&threads->lock);
    }
    scratch_free(&scratch);
    return NULL;
}

static bool may_start_thread(const pool *threads)
{
    if (!threads->may_start_thread)
        return true;
    before_callback();
    const bool may = threads->may_start_thread(threads->user);
    after_callback();
    return may;
}

/* Results do not depend on the count, so a thread that the system refuses is no error. */
static void start_threads(runtime *shared, int64_t useful)
{
    pool *threads = &shared->threads;
    if (!threads->slots)
        threads->slots = os_allocate(((size_t)threads->wanted + 1) * sizeof(task_slot));
    while (threads->slots && threads->started < threads->wanted && threads->started < useful - 1 &&
           may_start_thread(threads)) {
        task_slot *slot = &threads->slots[threads->started + 1];
        *slot = (task_slot){.working_on = IDLE, .runtime = shared};
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, STACK_SIZE);
        if (pthread_create(&slot->thread, &attributes, serve, slot) == 0)
            threads->started++;
        else
            threads->wanted = threads->started;
        pthread_attr_destroy(&attributes);
    }
}

static void run_on_all_threads(pool *threads, job *work)
{
    threads->slots[0].working_on = IDLE;
    announce(threads, work);
    take_part(work, &threads->slots[0]);

    step *before = switch_step(NULL);
    for (int32_t i = 0; i < YIELDS_BEFORE_SLEEP && threads->busy > 0; i++)
        os_yield();
    pthread_mutex_lock(&threads->lock);
    threads->open = NULL;
    while (threads->busy > 0)
        pthread_cond_wait(&threads->work_done, &threads->lock);
    pthread_mutex_unlock(&threads->lock);
    switch_step(before);
}

/* False if there are no threads to be had. */
static bool spread(runtime *shared, job *work)
{
    pool *threads = &shared->threads;
    if (!threads->wanted || pthread_mutex_trylock(&threads->taken) != 0)
        return false;
    start_threads(shared, work->count);
    const bool has_threads = threads->started > 0;
    if (has_threads)
        run_on_all_threads(threads, work);
    pthread_mutex_unlock(&threads->taken);
    checkpoint();
    return has_threads;
}

void pool_run(oro_node *node, int64_t count, oro_task *task, void *context)
{
    const step *one = step_of(node);
    worker *self = this_worker();
    job work = {node, count, task, context, current_frame(), 0};
    const bool was_serial = self->stays_serial,
               may_spread = !was_serial && count > 1 && one->phase != PREPARING;
    if (may_spread && spread(self->runtime, &work))
        return;
    /* A lone task leaves the threads free for the loops inside it. */
    const task_slot *outer_slot = self->slot;
    self->slot = NULL;
    self->stays_serial = was_serial || may_spread;
    for (int64_t index = 0; index < count; index++)
        run_task(&work, index, may_spread);
    self->stays_serial = was_serial;
    self->slot = outer_slot;
    checkpoint();
}

void wait_briefly(int32_t waits)
{
    if (waits < 10 * YIELDS_BEFORE_SLEEP)
        os_yield();
    else
        os_sleep(NAP_NANOSECONDS);
    progress_poll();
}

void pool_take_turn(oro_node *node)
{
    const pool *threads = &step_of(node)->run->runtime->threads;
    const task_slot *own = this_worker()->slot;
    if (!own)
        return;
    step *before = switch_step(NULL);
    for (int32_t i = 0, waits = 0; i <= threads->started; i++)
        while (threads->slots[i].working_on < own->working_on)
            wait_briefly(waits += waits < INT32_MAX);
    switch_step(before);
    /* An earlier task that failed has left a gap. */
    checkpoint();
}
