/* How alike two names are, for "did you mean". */
#ifndef OROGRAPH_KIT_SPELLING_H
#define OROGRAPH_KIT_SPELLING_H

#include <stdbool.h>
#include <stdint.h>

/* The letters to insert, delete, change or swap with a neighbor to make `a` into `b`. Case does
 * not count, nor does '-' against '_'. Only the first 64 bytes are compared; the rest
 * all differ. */
int32_t spelling_distance(const char *a, const char *b);

/* Whether one is near enough to the other to be a slip of it. */
bool spelling_is_close(const char *a, const char *b);

#endif
