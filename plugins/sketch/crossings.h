/* Where figures meet at different heights neither can keep its own, so both give way. */
#ifndef SKETCH_CROSSINGS_H
#define SKETCH_CROSSINGS_H

#include "figure.h"
#include "neighbors.h"

/* In meters. Places or heights that are nearer than this are the same. */
#define HAIR 1e-3

/* A segment with more crossings gives way all along, as does one in a heap of others. */
enum { MOST_CROSSINGS = 32 };

/* A place, or a straight part of a figure. */
typedef struct {
    oro_point from, to;
    double reach;
} crossing;

typedef struct {
    ARRAY(crossing) all;
    buckets index;
} crossing_list;

/* Fails for an outline that crosses itself, which has no one inner side. */
void check_outlines(oro_node *node, const linework *work);

/* Appends a straight part of a segment, or lengthens the last part if that leads to it. */
void add_part(oro_node *node, const line_segment *own, oro_point from, oro_point to, double falloff,
              crossing_list *list);

/* Appends the crossings of different open lines. */
void add_crossings(oro_node *node, const linework *work, const neighborhood *segments,
                   double falloff, crossing_list *list);

/* Appends those of an open line with itself, given its chords. Returns whether there are any. */
bool add_own_crossings(oro_node *node, const chord *chords, int64_t count, double falloff,
                       crossing_list *list);

/* Appends the parts of any figure that lie within another's outline. */
void add_overlaps(oro_node *node, const figure_list *figures, const neighborhood *segments,
                  double falloff, crossing_list *list);

/* Once all are in. */
void index_crossings(oro_node *node, crossing_list *list);

/* Whether c -> d crosses or touches a -> b, and if so how far along that. */
bool find_cut(oro_point a, oro_point b, oro_point c, oro_point d, double *share);

/* For each sample, how far the lines give way: from 1 at a crossing to 0 at the end of its reach.
 * In scratch memory; NULL if no crossing is near. */
const double *give_way(oro_node *node, const crossing_list *crossings, const pull_map *samples);

void describe_crossings(oro_node *node, const crossing_list *crossings, box area, oro_key *key);

#endif
