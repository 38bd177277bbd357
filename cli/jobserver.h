/* A client of GNU make's jobserver: one token for each thread beyond the first. */
#ifndef CLI_JOBSERVER_H
#define CLI_JOBSERVER_H

#include <stdbool.h>

/* Looks at MAKEFLAGS. Call it before opening any file, which could take the number of a
 * descriptor that make advertised but closed. */
void jobserver_connect(void);

/* Whether make said that it shares out the processors, even if it then gave no access. */
bool jobserver_is_advertised(void);

/* Takes a token if one is free now. */
bool jobserver_acquire(void);

void jobserver_release_all(void);

#endif
