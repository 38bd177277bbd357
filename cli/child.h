/* The one child process that does a command's work, so that the command outlives a crash. */
#ifndef CLI_CHILD_H
#define CLI_CHILD_H

#include <stdint.h>

/* Has Ctrl-C and kill end the child first. Call it before any thread starts. */
void end_child_when_interrupted(void);

/* Runs a program to its end with one more variable, NAME=VALUE, and gives its exit status. `hear`
 * gets each line of its standard output that is not empty, which lasts for the call. */
int32_t run_child(const char *program, const char *const *arguments, const char *variable,
                  void (*hear)(void *context, const char *line), void *context);

#endif
