/* Medians of large squares. A tile's samples are sorted once, and a square that slides over it then
 * marks which ranks it holds. The median's rank moves little from one sample to the next. */
#ifndef SKETCH_RANKS_H
#define SKETCH_RANKS_H

#include <orograph/plugin.h>

/* Fills a block's output with the median of the square within its input's halo of up to 16. */
void find_medians_by_rank(const oro_block *block);

#endif
