/* What the parts of `glacier` share. Heights and lengths are in meters. */
#ifndef EROSION_ICE_H
#define EROSION_ICE_H

#include "erosion/lattice.h"

typedef struct {
    float strength, width, deepening, moraines;
    float mean_height;   /* which stands in for a snow line that is not given */
    float shown;         /* 1, or down to 0 on a grid that is too coarse for troughs */
    int32_t level;       /* on which troughs and margins are found */
    int32_t trunk_level; /* on which ice is followed from afar; it may be the same */
} glacier;

enum { GLACIER_GROUND, GLACIER_SNOW_LINE };
enum { TRUNK_TILES, SECTION_TILES, TRACE_TILES };

#define BALANCE_HEIGHT 250.0f /* above the snow line, from which snow gathers at its full rate */

/* A cross section at one cell of a center line. Of a stream only the place counts. */
typedef struct {
    int32_t column, row; /* in its tile */
    uint32_t step;       /* its column or its row, whichever changes along the line */
    float floor;         /* the trough's */
    float radius;        /* of the trough's curvature at its floor */
    float half_width;    /* of the ice */
    float vigor;         /* 1 for most of the way, and then down to 0 at the snout */
} section;

/* Glaciers at their greatest and at the last halt of their retreat, and today's streams. */
typedef enum { GREATEST, LAST_HALT, STREAMS, KINDS_OF_LINE } line_kind;

/* The sections of one tile. Those of a kind go from its start to the next one's. */
typedef struct {
    int32_t starts[KINDS_OF_LINE + 1];
    section items[];
} sections;

/* The cells of a level along one of the trunk level. Tiles are measured in those, so that a coarse
 * level asks for no more of the land than a fine one. */
static inline int32_t cells_a_trunk_cell(const glacier *g, const lattice *on)
{
    return 1 << (g->trunk_level - on->level);
}

/* flow.c */

int32_t section_tile_side(const glacier *g, const lattice *on);
patch read_snow_line(oro_node *node, const glacier *g, const lattice *on, oro_rect rect);
const sections *sections_of_tile(oro_node *node, const glacier *g, oro_tile_id id);

/* That of the largest glacier's trough. */
float largest_radius(const glacier *g);

/* troughs.c */

enum {
    TRACE_CUT,         /* how far the troughs lie below the ground */
    TRACE_MARGIN,      /* about how far within the ice's margin; down to -FAR_OUTSIDE outside */
    TRACE_LAST_MARGIN, /* the same at the last halt */
    TRACE_RUBBLE,      /* the share of a moraine's height that would lie here */
    TRACE_LAST_RUBBLE,
    TRACE_PLANES
};
#define FAR_OUTSIDE 200.0f

/* Sets the TRACE_PLANES `traces` to a rectangle of the level of troughs. */
void gather_traces(oro_node *node, const glacier *g, const lattice *on, oro_rect rect,
                   patch *traces);

#endif
