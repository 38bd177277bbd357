/* What sculpt brings the ground to, one at a time: a point, a line, or an outline with its holes.
 */
#ifndef SKETCH_FIGURE_H
#define SKETCH_FIGURE_H

#include "heights.h"

typedef struct {
    int32_t line; /* its first; next_line gives the holes */
    int64_t first_zone, zone_end, first_chord, chord_end;
    double near_pull; /* above this pull, the nearest point's z outweighs the smooth one */
    double low, high; /* the range of its z */
} figure;

typedef struct {
    linework work;
    int32_t *next_line; /* of the same figure, or -1 */
    figure *items;
    int64_t count;
} figure_list;

figure_list group_figures(oro_node *node, linework work);

/* Sets all z of each figure that reaches into `area` to the mean of the ground under it. */
void level_figures(oro_node *node, int32_t ground, const figure_list *figures, box area);

/* Gives the samples inside an outline the full pull, to a smooth surface that spans it. */
void fill_outline(oro_node *node, const figure_list *figures, const figure *f,
                  const pull_map *onto);

/* An outline that crosses itself has no one inner side. */
void warn_of_crossings(oro_node *node, const linework *work);

#endif
