/* Makes steps, and puts the engine's own between those of the graph. */
#ifndef ENGINE_WIRING_H
#define ENGINE_WIRING_H

#include "engine/engine.h"

/* A step with its ports as the table declares them. It is not yet among the engine's. */
step *new_step(engine *run, const graph_node *origin, const node_type *type, size_t input_count);

/* Gives an input port the description of an output. */
void describe_input(input *in, result *source);

/* Brings each raster input onto its port's grid, and appends the step to the order. */
void wire_step(step *one);

/* Replaces a wired step's first output with its blend, under a mask, with the first input. */
void wire_mask(step *one, result *mask, double number);

#endif
