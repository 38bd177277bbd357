/* For a target that calls the core from within. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include "compute/evaluation.h"
#include "input.h"

/* A target defines this. It runs as a call of the library does, with an arena of its own. */
void try_input(const uint8_t *data, size_t size);

/* It has the modules that lie beside the program. */
extern runtime fuzz_runtime;

#endif
