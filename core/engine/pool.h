/* The threads. They start when there is first work for them. */
#ifndef ENGINE_POOL_H
#define ENGINE_POOL_H

#include "engine/step.h"

enum { MOST_THREADS = 1024 };

/* 0 takes as many as make's jobserver grants, or else one for each processor that we may use. */
void pool_set_threads(int32_t threads);

/* The threads that have worked so far, the calling one included. */
int32_t pool_threads(void);

/* These have the contracts of oro_parallel and oro_take_turn. */
void pool_run(oro_node *node, int64_t count, oro_task *task, void *context);
void pool_take_turn(oro_node *node);

/* While `is_serial`, pool_run stays on this thread. Returns the setting before. */
bool pool_stay_serial(bool is_serial);

#endif
