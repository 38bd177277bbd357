/* Checks of a terrain's size that the engines share. */
#ifndef FILES_SIZES_H
#define FILES_SIZES_H

#include "files/export/engine.h"

/* Fails, naming the sizes on either side of `samples` in a rising list that ends with 0. */
void refuse_size(oro_node *node, const terrain *t, const char *rule, int64_t samples,
                 const int32_t *sizes) ORO_NORETURN;

/* Fails if the last tile of a row or column would be smaller than the others. */
void require_full_tiles(oro_node *node, const terrain *t);

#endif
