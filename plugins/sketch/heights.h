/* The height to which a line pulls the ground some way off.
 *
 * The z of the nearest point would jump where two parts of a line are equally near, and pinch at
 * the center of a bend. This is the mean z of all the line in reach, weighted by the inverse cube
 * of the distance (Shepard's method, as an integral), which is smooth everywhere off the line. */
#ifndef SKETCH_HEIGHTS_H
#define SKETCH_HEIGHTS_H

#include "pull.h"

/* As a share of the falloff: how near a line it shows that chords cut its corners. */
#define CHORD_SHOWS (1.0 / 24)

/* A segment, or a run of short ones that counts as one. */
typedef struct {
    oro_point from, to;
    double radius, reach;
    double clear; /* at an end of the line: how far around it no other part needs its exact z */
    bool is_run;
} chord;

typedef ARRAY(chord) chord_list;

/* Appends a line's chords. Returns the distance from its edge within which the nearest point's z
 * is to be preferred: for a level top, and where chords cut corners. */
double add_chords(oro_node *node, const linework *work, const polyline *line, double falloff,
                  chord_list *chords);

/* Turns a closed line so that its chords are those that a piece of it would have. */
void start_ring_at_chord(oro_node *node, const linework *work, const polyline *line,
                         double falloff);

/* Adds a chord's weight to the map's `pull`, and its weighted z to `moment`, within `rows`. `lifts`
 * is NULL, or has the square of a height from which each sample sees the line, which blurs its z.
 */
void add_height(oro_node *node, const chord *piece, const column_range *rows, const double *lifts,
                const pull_map *onto);

/* Near an end of an open line the mean sees one way only, which would dimple the ground there. This
 * takes that out, once all chords are in. */
void correct_ends(const chord *first, const chord *last, const pull_map *onto);

#endif
