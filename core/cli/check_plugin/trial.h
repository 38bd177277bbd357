/* One run of a node's example, in a child process. */
#ifndef CLI_TRIAL_H
#define CLI_TRIAL_H

#include "cli/options.h"

typedef struct {
    const options *given;
    const char *workspace;
    const char *node;
    isa set;
    int32_t threads, block;
    enum { TRIAL_PLAIN, TRIAL_GUARDED, TRIAL_CANCELLED } kind;
} trial;

/* For start_child. It answers with a hash of all that the node made, or else with its errors. */
void run_trial(void *context, int answers);

/* Loads the file under test, ahead of all other plugins. */
const module *open_tested(const options *given);

#endif
