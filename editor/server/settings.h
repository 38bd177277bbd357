/* What "orograph edit" tells its server, as JSON in this variable. */
#ifndef EDITOR_SETTINGS_H
#define EDITOR_SETTINGS_H

#define SETTINGS_VARIABLE "OROGRAPH_EDITOR"

/* The server answers on its standard output, a line each. Empty lines find out whether the command
 * still lives. */
#define SAYS_PORT "port "   /* and the port on which it now listens */
#define SAYS_CRASH "crash " /* and the node's id, its plugin and the cause, between tabs */

#endif
