/* Characters that word processors put in place of ASCII. */
#ifndef BASE_LOOKALIKE_H
#define BASE_LOOKALIKE_H

#include "base/text.h"

/* Names the first character that only looks like ASCII, with the remedy; or gives NULL. */
const char *name_lookalike(const char *bytes, size_t length);

#endif
