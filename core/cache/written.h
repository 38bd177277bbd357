/* What the caches know of files that earlier runs wrote. Without a cache these do nothing. */
#ifndef CACHE_WRITTEN_H
#define CACHE_WRITTEN_H

#include "compute/evaluation.h"

/* With skips_up_to_date: whether a writer's files are still as the same writer left them. */
bool cache_has_files_of(step *writer);

/* Has the contract of oro_is_current. On any thread. */
bool cache_has_file(output_file *file, uint64_t inputs, oro_box area);

/* Whether some writer is likely to find that of most of its tiles. */
bool cache_may_have_tiles(const evaluation *run);

/* After the commit: notes both for later runs. */
void cache_save_files_of(step *writer);

/* The mark that the shared stage has written the selected writers' untiled files. */
bool cache_has_shared_stage(evaluation *run);
void cache_save_shared_stage(evaluation *run);

#endif
