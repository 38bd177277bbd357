/* What a run tells a build system about itself. */
#ifndef CLI_RECORDS_H
#define CLI_RECORDS_H

#include "engine/engine.h"

/* Every graph, input file and plugin that the run used. */
string_list prerequisites_of(const engine *run);

/* A Make rule for `target`, which Ninja reads too. */
text depfile_of(const engine *run, const char *target);

text manifest_of(const engine *run);
text profile_of(const engine *run);

#endif
