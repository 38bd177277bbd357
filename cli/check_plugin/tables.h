/* Checks what a plugin declares. */
#ifndef CLI_TABLES_H
#define CLI_TABLES_H

#include "plugin/module.h"

/* Complains of each fault, and gives the nodes that have an example to run, a line each. */
const char *check_tables(const module *tested);

#endif
