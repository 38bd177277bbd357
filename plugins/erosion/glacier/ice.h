/* Where glaciers lay, on a grid whose spacing is fixed in meters. */
#ifndef EROSION_ICE_H
#define EROSION_ICE_H

#include "erosion/field.h"
#include <orograph/kit/drainage.h>

/* Heights and lengths are in meters. */
typedef struct {
    oro_node *node;
    field ground;
    field bed;    /* the ground with its pits filled, since each would be scooped into a bowl */
    field valley; /* how far that lies below its surroundings */
    drainage drainage;
    float spacing;
    float balance_height; /* above the snow line, from which snow gathers at its full rate */
    float width;          /* of troughs, as a multiple of the usual */
} massif;

/* A glacier's cross section at one cell of its center line. */
typedef struct {
    int32_t column, row;
    float floor;      /* the trough's */
    float radius;     /* of the trough's curvature at its floor */
    float half_width; /* of the ice */
    float vigor;      /* 1 for most of the way, and then down to 0 at the snout */
} section;

/* In the order of their cells, so row after row. */
typedef struct {
    section *items;
    int64_t count;
} sections;

/* flow.c */

/* Follows the ice from where it gathers to where it has melted. `items` is from oro_alloc. */
sections follow_ice(const massif *m, float snow_line);

/* troughs.c */

/* By cell, how far the troughs lie below the ground. */
field cut_troughs(const massif *m, sections glaciers);

/* By cell, about how far it lies within the ice's margin: negative outside, down to -FAR_OUTSIDE.
 */
field measure_margin(const massif *m, sections glaciers);
#define FAR_OUTSIDE 200.0f

/* By cell, from 1 around the glaciers' snouts to 0 far from any. */
field find_snouts(const massif *m, sections glaciers);

#endif
