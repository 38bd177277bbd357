/* Tells the observer how far a call is. Each of these is also a checkpoint. */
#ifndef COMPUTE_PROGRESS_H
#define COMPUTE_PROGRESS_H

#include "compute/step.h"

typedef struct progress {
    int32_t (*observer)(const orograph_progress *progress);
    orograph_progress state;
    bool node_reports;
    int64_t told_at;
} progress;

/* Gives the calling thread's worker `own` to fill, if the observer wants to be told. */
void follow_progress(progress *own, const orograph_observer *observer);

/* Starts one piece of work out of `total`. */
void progress_begin(const step *one, size_t number, size_t total);

/* The node's own word, which silences the guesses from then on. */
void progress_report(double fraction);
void progress_guess(double fraction);

/* Repeats the last, so that the observer can stop the call. */
void progress_poll(void);

#endif
