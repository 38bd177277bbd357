/* Temporary folders and child processes, for the commands that run a graph more than once. */
#ifndef CLI_WORKSPACE_H
#define CLI_WORKSPACE_H

#include "base/text.h"

#include <sys/types.h>

/* A new hidden folder inside `parent`, which goes when this process fails or removes it. */
const char *make_workspace(const char *parent);
void remove_workspace(void);

typedef struct {
    pid_t id;
    int answers; /* what the child writes to its descriptor */
} child;

/* Runs `work` in a copy of this process, which must have no threads, and ends it with status 0. */
child start_child(void (*work)(void *context, int answers), void *context);

/* All that the child writes, until it closes its descriptor. */
const char *read_answers(child *running);

/* The status as waitpid gives it. */
int wait_for_child(const child *running);

void send_answer(int answers, const char *line);

#endif
