/* Makes steps, and puts the host's own between those of the graph. */
#ifndef PLAN_WIRING_H
#define PLAN_WIRING_H

#include "compute/evaluation.h"

/* A step with its ports as the table declares them. It is not yet in the order. */
step *new_step(evaluation *run, const graph_node *origin, const node_type *type,
               size_t input_count);

/* One of the host's own, which works for another. */
step *new_own_step(const step *client, const oro_node_type *declared, const oro_grid *grid);

/* Gives an input port the description of an output. */
void describe_input(input *in, result *source);

/* Makes an input port that of a number. */
void describe_number(input *in, double number);

/* A raster on another grid, by a step that works for `client` unless there is one already. */
result *on_grid(const step *client, result *source, const oro_grid *grid);

/* Lists what a prepared step reads. */
void list_links(step *one);

/* Brings each link onto its level and grid, and appends the step to the order. */
void wire_step(step *one);

/* Replaces a wired step's first output with its blend, under a mask, with the first input. */
void wire_mask(step *one, result *mask, double number);

/* Replaces a pinned step's rasters with the same on its `world`, which its prepare has set to its
 * own grid unless they are to follow the graph's. */
void wire_to_world(step *one);

#endif
