/* The life of an evaluation: prepare the nodes, choose what to compute, then build the steps in
 * order while writers pull blocks. Each function needs the evaluation's arena to be the thread's.
 */
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include "compute/evaluation.h"

/* Has no steps yet. Free it however the call ends. */
evaluation *new_evaluation(runtime *shared, const graph *loaded, unfinished_files *unfinished);

/* Frees all that it holds, but no staged file. It needs no frame. NULL is ignored. */
void free_evaluation(evaluation *run);

/* The same, but what its steps prepared stays. It cannot run again. */
void release_results(evaluation *run);

/* Prepares every sound node and reports every error, without computing. Of the nodes without
 * outputs it takes only those that `writers` names, unless that is NULL. */
void prepare_graph(evaluation *run, const string_list *writers);

/* Prepares one node and those upstream, whose warnings have been given before. */
void prepare_upstream(evaluation *run, const graph_node *last);

/* Prepares a node that has no inputs, for its grid. NULL after an error. */
const step *prepare_alone(evaluation *run, const graph_node *node);

/* The result at the end of an edge, or NULL if that is broken. */
result *result_of(const evaluation *run, const edge *link);

/* Adds run->reader, through which the caller reads a result, on a level of its own grid or on
 * another. */
void add_reader(evaluation *run, result *source, const oro_grid *grid, int32_t level,
                bool needs_range);

/* Chooses the writers and their files by run->options, which sets each output's is_ours. */
void select_writers(evaluation *run, const string_list *writers);

/* Computes what the writers or the reader need. Their files then wait to be committed. What the
 * reader reads stays until the evaluation is freed. */
void run_steps(evaluation *run);

/* After the commit: tells later runs what is done. */
void finish_run(evaluation *run);

/* ---- Within this folder ---- */

/* Prepares a node whose inputs have their steps, in run->draft if that is set. NULL after an error.
 */
step *add_step(evaluation *run, const graph_node *node);

/* Fills in a fresh `self` for a step whose ports and grid are set, and has its node prepare it. */
void call_prepare(step *one);

/* Whether a list of writers names a node, or a <use> around it. */
bool names_writer(const string_list *writers, const char *id);

/* Leaves out writers that are up to date, and lets the first shard stand in for a shared stage that
 * did not run. */
void reselect_by_cache(evaluation *run);

/* Marks the steps that the selected writers need and the cache does not have. */
void plan_demand(evaluation *run);

/* Whether a step is built once, and not only in parts or not at all. */
bool is_built_itself(const step *one);

/* Refuses the run if the grids show that a step cannot fit in memory. */
void plan_check_memory(const evaluation *run);

/* Chooses which rasters to keep, whole or in tiles, and sets every last use. */
void plan_materialization(evaluation *run);

/* Frees what a step made. What it prepared stays. */
void release_step(step *one);

#endif
