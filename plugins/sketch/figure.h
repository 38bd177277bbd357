/* What sculpt brings the ground to, one at a time: a point, a line, or an outline with its holes.
 */
#ifndef SKETCH_FIGURE_H
#define SKETCH_FIGURE_H

#include "heights.h"
#include "span.h"

typedef struct {
    int32_t line; /* its first; next_line gives the holes */
    const line_segment *start;
    int64_t first_zone, zone_end, first_chord, chord_end;
    double near_pull; /* above this pull, the nearest point's z outweighs the smooth one */
    bool is_level, crosses_itself;
    double z;         /* if it is level, and otherwise 0 */
    spanning surface; /* of an outline that is not level */
} figure;

typedef struct {
    linework work;
    int32_t *next_line; /* of the same figure, or -1 */
    figure *items;
    int64_t count;
} figure_list;

/* They are sorted by place, so that the order in which they came counts for nothing. */
figure_list group_figures(oro_node *node, linework work);

/* Makes one figure of all lines, for those that come in pieces. Which pieces are of one line would
 * depend on the area. */
figure_list join_figures(oro_node *node, linework work);

/* Sets all z of each figure to the mean of the ground under it, on level 0. Those that come within
 * `reach` of a chunk must lie within its margin. */
void level_figures(oro_node *node, int32_t ground, const figure_list *figures, double reach);

/* Gives the samples inside an outline the full pull, to a smooth surface that spans it. */
void fill_outline(oro_node *node, const figure_list *figures, const figure *f,
                  const pull_map *onto);

/* Ends the pull in a cliff where measure_behind finds it, with this `side`, for a figure's
 * zones. `ground` has the samples of `onto`. */
void cut_cliff(oro_node *node, const zone *first, const zone *end, double side, oro_view ground,
               const pull_map *onto);

/* Adds to a key what fill_outline depends on in a rectangle. Returns whether it may fill any. */
bool describe_outline(oro_node *node, const figure_list *figures, const figure *f, oro_rect rect,
                      oro_key *key);

#endif
