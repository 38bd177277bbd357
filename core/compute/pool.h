/* A context's threads. They start when there is first work for them, and serve one job at a time:
 * while they are taken, another call's jobs run on its own thread. */
#ifndef COMPUTE_POOL_H
#define COMPUTE_POOL_H

#include "base/frame.h"

enum { MOST_THREADS = 1024 };

/* A thread's place in the pool, on a cache line of its own. */
typedef struct task_slot {
    _Alignas(64) _Atomic int64_t working_on; /* every task below this that it took has returned */
    struct runtime *runtime;
    pthread_t thread;
} task_slot;

typedef struct {
    pthread_mutex_t taken, lock;
    pthread_cond_t work_came, work_done;
    struct job *open;
    bool is_closing;
    _Atomic uint64_t generation;
    _Atomic int32_t busy;
    _Atomic int32_t started, wanted; /* threads beside the calling one */
    task_slot *slots;                /* the first is the caller's */
    int32_t (*may_start_thread)(void *user);
    void (*thread_started)(void *user);
    void *user;
} pool;

void pool_start(pool *threads, const orograph_options *options, void *user);
void pool_end(pool *threads);

/* These have the contracts of oro_parallel and oro_take_turn. */
void pool_run(oro_node *node, int64_t count, oro_task *task, void *context);
void pool_take_turn(oro_node *node);

/* For a loop that waits for another thread: `waits` counts its turns. It is a checkpoint. */
void wait_briefly(int32_t waits);

#endif
