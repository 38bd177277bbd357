/* What a run tells about itself in JSON. */
#ifndef CLI_RECORDS_H
#define CLI_RECORDS_H

#include "base/text.h"

const char *manifest_of(const orograph_outline *outline, const orograph_run *run);
const char *profile_of(const orograph_outline *outline);

#endif
