/* The commands, and what they share. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options.h"

exit_status run_command(options *given);
exit_status check_command(options *given);
exit_status inputs_command(options *given);
exit_status outputs_command(options *given);
exit_status nodes_command(options *given);
exit_status schema_command(options *given);
exit_status manual_command(options *given);
exit_status report_command(options *given);
exit_status plan_command(options *given);
exit_status cache_info_command(options *given);
exit_status cache_prune_command(options *given);
exit_status new_plugin_command(options *given);
exit_status check_plugin_command(options *given);
exit_status index_command(options *given);

/* Finds the plugins, then loads the graph that is the first word. Errors are counted, not fatal. */
graph *open_graph(options *given);

/* That, and prepares it; or ends with exit status 3. */
engine *open_engine(options *given);

/* Runs a prepared graph to the end: its outputs, the files that flags name, and the stamp. */
void run_engine(const options *given, engine *run);

/* Runs again after every change, until a signal ends the process. */
ORO_NORETURN void watch_and_run(options *given);

/* Dies if the file that a flag names for writing is one that the graph reads. */
void check_not_an_input(const engine *run, const char *flag_name, const char *path);

/* Writes to standard output, or dies. */
void print_text(const char *string);

#endif
