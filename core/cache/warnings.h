/* Warnings outlive the cache: an entry holds those of its step and of all steps before that. */
#ifndef CACHE_WARNINGS_H
#define CACHE_WARNINGS_H

#include "compute/evaluation.h"

/* Gives a warning of a step that is at work, unless it has given that one already. */
void warn_once(step *about, const char *message);

/* Whether a step has given any. */
bool has_warned(const step *one);

/* Those of a step and of all that it reads, in the arena: for each, a key and a string. */
oro_bytes warnings_up_to(const step *last);

/* Gives such warnings again, each in the name of the step that has its key. */
void retell_warnings(evaluation *run, oro_bytes told);

#endif
