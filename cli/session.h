/* The program's one context and graph, and what must go however the process ends. Functions here
 * die after a failure, which the library has by then printed. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "base/staging.h"
#include "cli/options.h"

/* Runs `work` so that it can allocate and die, and gives the exit status. Its memory is then freed.
 */
orograph_status attempt_command(void (*work)(void *data), void *data);

/* Dies unless the library succeeded. */
void require(orograph_status status);

/* What the flags ask of a context. It keeps no results between calls, unless that is changed. */
orograph_options context_options(const options *given);

orograph_context *open_context(const orograph_options *chosen);

/* Takes over one that was opened otherwise. */
void adopt_context(orograph_context *opened, orograph_status status);

/* The graph that is the first word, with the flags' settings. It is not loaded yet. */
orograph_graph *open_graph(orograph_context *context, const options *given);

/* Just as the flags ask. */
orograph_context *open_plain_context(const options *given);
orograph_graph *open_session(const options *given);

/* For the files that the program itself writes. */
staging *own_files(void);

/* Has a crash on the calling thread name its node, and end with status 1. */
void catch_crashes(void);

/* Has Ctrl-C and kill leave no temporary files. Call it before any thread starts. */
void catch_interruptions(void);

void close_session(void);

/* The program's own file. */
const char *program_path(void);

#endif
