/* A temporary folder, for the commands that run a graph only to look at it. */
#ifndef CLI_WORKSPACE_H
#define CLI_WORKSPACE_H

/* A new hidden folder inside `parent`, which goes with the session. A process has one. */
const char *make_workspace(const char *parent);

/* It needs no frame. */
void remove_workspace(void);

#endif
