/* The height to which a line pulls the ground some way off.
 *
 * The z of the nearest point would jump where two parts of a line are equally near, and pinch at
 * the center of a bend. This is the mean z of all the line in reach, weighted by the inverse cube
 * of the distance (Shepard's method, as an integral), which is smooth everywhere off the line. */
#ifndef SKETCH_HEIGHTS_H
#define SKETCH_HEIGHTS_H

#include "pull.h"

/* A segment, or a run of short ones that counts as one. */
typedef struct {
    oro_point from, to;
    double reach;
    double clear; /* at an end of the line: how far around it no other part needs its exact z */
    bool is_run;
} chord;

typedef ARRAY(chord) chord_list;

/* Appends a line's chords. Returns the distance from its edge within which the nearest point's z
 * is to be preferred: for a level top, and where chords cut corners. */
double add_chords(oro_node *node, const linework *work, const polyline *line, double falloff,
                  chord_list *chords);

/* Adds a chord's weight to the map's `pull`, and its weighted z to `moment`. */
void add_height(const chord *piece, const pull_map *onto);

/* Near an end of an open line the mean sees one way only, which would dimple the ground there. This
 * takes that out, once all chords are in. */
void correct_ends(const chord *first, const chord *last, const pull_map *onto);

#endif
