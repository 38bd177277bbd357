/* For long loops on one thread that cannot say how much of the node's work is done. */
#ifndef OROGRAPH_KIT_STOP_H
#define OROGRAPH_KIT_STOP_H

#include <orograph/plugin.h>

static inline void stop_idle_task(oro_node *node, void *context, int64_t index)
{
    (void)node;
    (void)context;
    (void)index;
}

/* Does not return if the run has been cancelled. It costs about as much as reading the clock. */
static inline void heed_stop(oro_node *node)
{
    oro_parallel(node, 1, stop_idle_task, NULL);
}

/* The same on one in every STOP_PERIOD turns of a loop whose turns are short. */
enum { STOP_PERIOD = 1 << 14 };
static inline void heed_stop_at(oro_node *node, int64_t turn)
{
    if (turn % STOP_PERIOD == STOP_PERIOD - 1)
        heed_stop(node);
}

#endif
