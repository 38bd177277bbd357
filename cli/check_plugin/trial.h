/* What a child process does for plugin check: one look at the plugin, or one run of a graph. */
#ifndef CLI_TRIAL_H
#define CLI_TRIAL_H

#include "cli/options.h"
#include "plugin/cpu.h"

enum { LONGEST_TRIAL_SECONDS = 120 };

typedef enum {
    TRIAL_TABLES,
    TRIAL_PLAIN,
    TRIAL_GUARDED,
    TRIAL_CANCELLED,
    TRIAL_WINDOWS,
    TRIAL_AUTHORS_GRAPH /* guarded too */
} trial_kind;

typedef struct {
    trial_kind kind;
    isa set;
    int32_t threads, block;
    bool is_askew;       /* on a grid that is oblong, and not at the origin */
    const char *subject; /* a node whose example to run, or the author's graph */
    const char *workspace;
} trial;

/* The variable that tells a child its trial, as NAME=VALUE. */
const char *variable_for(const trial *test);

/* False if this process is no such child. */
bool find_own_trial(trial *test);

/* Writes its answer to standard output: the nodes that have an example, or a hash of all that a
 * node made, or else the errors. */
void run_trial(const options *given, const trial *test);

#endif
