/* The commands, and what they share. Each dies unless it succeeds. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/console.h"
#include "cli/session.h"

void run_command(options *given);
void edit_command(options *given);
void check_command(options *given);
void pin_command(options *given);
void inputs_command(options *given);
void outputs_command(options *given);
void nodes_command(options *given);
void schema_command(options *given);
void manual_command(options *given);
void report_command(options *given);
void plan_command(options *given);
void cache_info_command(options *given);
void cache_prune_command(options *given);
void new_plugin_command(options *given);
void check_plugin_command(options *given);
void index_command(options *given);

/* Runs a graph to the end: its outputs, the files that flags name, and the stamp. */
void run_graph(const options *given, orograph_graph *graph);

/* Runs again after every change, until a signal ends the process. */
void watch_and_run(const options *given);

/* Under --strict, dies with that status if there have been warnings since the last call. */
void heed_warnings(const options *given, orograph_status status);

/* Plans the run that the flags ask for. */
const orograph_run *plan_run(const options *given, orograph_graph *graph);

/* Of a graph that must be valid. */
const orograph_outline *outline_of(orograph_graph *graph);

/* A file's name as the user would type it. */
const char *output_path(const options *given, const orograph_file *file);

/* Dies if the file that a flag names for writing is one that the graph reads. */
void check_not_an_input(const orograph_outline *outline, const char *flag_name, const char *path);

#endif
