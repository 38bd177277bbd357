/* Rectangles on demand. */
#ifndef COMPUTE_PULL_H
#define COMPUTE_PULL_H

#include "compute/step.h"

/* Any rectangle of a raster, with the nearest sample repeated past its edge. If the view has no
 * data it is pointed at the stored samples, or at scratch memory. */
void pull(result *raster, oro_rect rect, oro_view *view);

/* A rectangle cut into blocks of the size that suits a step. */
typedef struct {
    oro_rect rect;
    int32_t width, height;
    int64_t columns, count;
} blocking;

blocking blocks_of(step *maker, oro_rect rect);
oro_rect block_at(const blocking *cut, int64_t index);

/* Computes one block within a step's grid, even if its results are stored. `into` has a view for
 * each output; those without data are not passed on. */
void compute_block(step *maker, oro_rect rect, const oro_view *into);

/* Calls a type's block callback, or its row callback for each row. */
void call_block(const oro_node_type *type, const void *self, const oro_block *block);

/* Fails a step that made a NaN or an infinity. */
void check_finite(result *raster, oro_view view, oro_rect rect);

/* Has the contract of oro_drape. */
void drape(result *heights, oro_node *reader, oro_point *points, int64_t count);

#endif
