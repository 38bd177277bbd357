/* The progress bar, and cancellation. */
#ifndef ENGINE_PROGRESS_H
#define ENGINE_PROGRESS_H

#include <stddef.h>
#include <stdint.h>

/* Starts the bar of one piece of work out of `total`, if standard error is a terminal. */
void progress_begin(const char *title, size_t number, size_t total);
void progress_end(void);

/* The node's own word, which silences the guesses from then on. */
void progress_report(double fraction);
void progress_guess(double fraction);

/* Makes the next checkpoint on any thread end the run. */
void cancel_run(void);
void checkpoint(void);

#endif
