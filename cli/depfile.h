/* What a run tells Make and Ninja that it depends on. */
#ifndef CLI_DEPFILE_H
#define CLI_DEPFILE_H

#include "base/text.h"

/* A rule for `target` with every graph, input file and plugin. `is_stale` adds a file that never
 * exists, so that the next build runs again. */
const char *depfile_of(const orograph_outline *outline, const char *target, bool is_stale);

#endif
