/* All that the program says: results, diagnostics and the progress bar. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "base/text.h"

typedef enum { QUIET, NORMAL, VERBOSE } verbosity;

void set_verbosity(verbosity level);

/* Prints what it is told to standard error, as the verbosity then allows. */
orograph_observer console_observer(void);

/* Takes the progress bar away. Safe in a signal handler. */
void erase_progress(void);

/* Writes to standard output, or dies. */
void print_text(const char *string);

#endif
