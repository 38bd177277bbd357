/* All that the program says: results, diagnostics and the progress bar. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "base/text.h"

typedef enum { QUIET, WARNINGS, NORMAL, VERBOSE } verbosity;

void set_verbosity(verbosity level);

/* Prints what it is told to standard error, as the verbosity then allows. */
orograph_observer console_observer(void);
void observe_on_console(orograph_graph *graph);

/* Counts a diagnostic if it is a warning, as the observer does with all that it is told. */
void count_warning(const orograph_diagnostic *told);

/* How many have been counted since the last call. */
int32_t take_warning_count(void);

/* Takes the progress bar away. Safe in a signal handler. */
void erase_progress(void);

/* Writes to standard output, or dies. */
void print_text(const char *string);

#endif
