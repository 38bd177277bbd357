/* What a result depends on, as a hash. */
#ifndef CACHE_KEYS_H
#define CACHE_KEYS_H

#include "compute/evaluation.h"

/* Works out the key of every step and result. Without a cache they only differ from all others. */
void make_keys(evaluation *run);

/* False, and from then on, if a file that went into the keys has been saved since. */
bool keys_still_hold(evaluation *run);

#endif
