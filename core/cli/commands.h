/* The commands, and what they share. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options.h"

exit_status run_command(options *given);
exit_status check_command(options *given);
exit_status inputs_command(options *given);
exit_status outputs_command(options *given);
exit_status nodes_command(options *given);
exit_status index_command(options *given);

/* Finds the plugins, then loads the graph that is the first word. Errors are counted, not fatal. */
graph *open_graph(options *given);

/* That, and prepares it; or ends with exit status 3. */
engine *open_engine(options *given);

/* Runs a prepared graph to the end: its outputs, the files that flags name, and the stamp. */
void run_engine(const options *given, engine *run);

/* Writes to standard output, or dies. */
void print_text(const char *string);

#endif
