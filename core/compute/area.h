/* Geometry by area. A step whose geometry is not made all at once is built again for each area that
 * is asked of it, and so is one that draws such geometry. Each of those builds has a copy of the
 * step, which is called a part. */
#ifndef COMPUTE_AREA_H
#define COMPUTE_AREA_H

#include "compute/evaluation.h"

#include <math.h>

#define EVERYWHERE ((oro_box){-INFINITY, -INFINITY, INFINITY, INFINITY})

static inline bool is_everywhere(oro_box area)
{
    return isinf(area.west) && isinf(area.north) && isinf(area.east) && isinf(area.south);
}

/* From a rectangle's first samples to its last. */
oro_box box_of_samples(const oro_grid *grid, oro_rect rect);

/* The same, but in a finite world it takes in all that lies past an edge that it reaches. */
oro_box area_of_samples(const evaluation *run, const oro_grid *grid, oro_rect rect);

/* The samples of a grid that enclose a box, as far as the grid goes. */
oro_rect samples_around(const oro_grid *grid, oro_box area);

/* Gives a step its inputs for its area, calls its build and checks what that made. */
void build_step(step *one);

/* Builds a part of a step, with only the geometry `output` wanted, or with NULL only its rasters.
 * The part joins the list `*owner` first, so that it is freed after a failure too. */
step *build_part(step *original, oro_box area, const result *output, step **owner);

/* Frees a list of parts, and empties it. It needs no frame. */
void free_parts(step **first);

/* Carries out a step's cleanups, and frees its parts and what it allocated from build on. */
void free_built(step *one);

/* Calls `visit` for each piece of a rectangle, with the built step that serves it: the step itself,
 * unless it is split. */
typedef void piece_visitor(step *built, oro_rect piece, void *context);
void visit_pieces(step *one, oro_rect rect, piece_visitor *visit, void *context);

#endif
