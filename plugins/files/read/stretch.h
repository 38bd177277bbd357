/* Resamples a survey whose cells are not square, by adding samples along its coarser axis. */
#ifndef FILES_STRETCH_H
#define FILES_STRETCH_H

#include "files/read/survey.h"

/* The file's samples for each of the grid's. One is exactly 1, and the other is no more. */
typedef struct {
    double x, y;
} stretch;

/* The values on a rectangle of the grid, by Catmull-Rom interpolation. */
void stretched_values(oro_node *node, const survey *s, stretch by, oro_rect rect,
                      const oro_view *into);

/* 1 where the nearest sample of the file was no void, and 0 elsewhere. */
void stretched_validity(const survey *s, stretch by, oro_rect rect, const oro_view *into);

#endif
