/* A program computes one block of a step: every step upstream on the same grid that is not stored,
 * each once, in buffers that are reused as soon as their last reader is done. */
#ifndef COMPUTE_PROGRAM_H
#define COMPUTE_PROGRAM_H

#include "compute/step.h"

enum { NO_VALUE = -1 };

/* A result within a block. */
typedef struct {
    result *of;
    int32_t halo; /* samples around the block that are needed */
    int32_t buffer;
    int32_t reads_left; /* while compiling */
} block_value;

typedef struct {
    step *computes; /* NULL to fetch the stored result out[0] */
    int32_t halo;
    int32_t *in, *out; /* a value's number for each port, or NO_VALUE */
} instruction;

typedef struct {
    int32_t halo, channels; /* the most of any value that it holds */
} block_buffer;

typedef struct program {
    LIST(instruction) instructions; /* the step itself is last */
    LIST(block_value) values;
    LIST(block_buffer) buffers;
    int32_t widest_halo;
    int64_t channels; /* of all buffers */
} program;

/* Sets buffers_needed, once the step is wired. */
void count_buffers(step *one);

/* Compiled on first use, by any thread, once all steps upstream have been built. */
const program *program_of(step *root);

#endif
