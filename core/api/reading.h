/* Evaluations for a caller that reads. One that has run its steps waits in the cache, so that the
 * next window of the same port costs only its own samples. */
#ifndef API_READING_H
#define API_READING_H

#include "api/graph.h"

typedef enum {
    READS_ALL,
    READS_WINDOW,       /* that is large enough to be worth keeping for an edit */
    READS_SMALL_WINDOW, /* as a server of chunks does */
    READS_RANGE
} reading_mode;

typedef struct {
    edge port;
    const oro_grid *grid; /* NULL for the port's own */
    int32_t level;        /* of that */
    int64_t east, south;  /* whole sizes of an endless world */
    reading_mode mode;
    int32_t channels; /* that the caller has room for, if it pulls samples */
    bool keeps_turn;  /* since more readings of the same revision follow */
} reading;

/* An endless world's grid, moved by whole sizes of it. */
oro_grid chunk_at(oro_grid world, int64_t east, int64_t south);

/* Has built all that run->reader needs. It lasts until the next reading or call. */
evaluation *begin_reading(orograph_graph *handle, const reading *asked);

/* Call it after pulling samples. */
void end_reading(orograph_graph *handle, evaluation *run);

#endif
