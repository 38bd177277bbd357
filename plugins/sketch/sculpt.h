/* What sculpt works out from its paths, before any sample. */
#ifndef SKETCH_SCULPT_H
#define SKETCH_SCULPT_H

#include "crossings.h"

enum { IN_GROUND, IN_PATHS };
enum { MODE_SET, MODE_RAISE, MODE_LOWER, MODE_FLATTEN };
enum { SIDE_BOTH, SIDE_LEFT, SIDE_RIGHT };

typedef struct {
    int32_t mode, side;
    double falloff, sharpness;

    bool is_in_pieces; /* the lines come by area, and make one figure */
    figure_list figures;
    zone_list zones;
    chord_list chords;
    crossing_list crossings;
    buckets index; /* of the figures, with their flanks */
} sculpt;

void sculpt_build(void *self, oro_node *node);
void sculpt_describe(const void *self, oro_node *node, const oro_rect *rect, oro_key *key);

#endif
