/* Where water goes on a whole map, over eight neighbors. For use in build:
 *
 *     drainage d = drainage_find(node, heights, width, height, sea_level, filled);
 *     uint32_t *drained = drainage_accumulate(node, &d);
 *     for (uint32_t cell = source; !drainage_is_outlet(&d, cell);)
 *         cell = drainage_receiver(&d, cell);
 *
 * A cell is numbered row * width + column. Outlets are the cells on the map's edge and those at or
 * below sea level, and every other cell reaches one. Water crosses a flat by a shortest way. In a
 * depression it runs down to the bottom and then up to the lowest pass, so the filled surface
 * never rises along its way, although the ground may. */
#ifndef OROGRAPH_KIT_DRAINAGE_H
#define OROGRAPH_KIT_DRAINAGE_H

#include <orograph/plugin.h>
#include <stdbool.h>

/* Directions 0 to 7 are east, west, south, north, south-east, north-west, south-west and
 * north-east. So `direction ^ 1` is the opposite one, and the diagonals start at 4. */
enum {
    DRAINAGE_DIAGONAL = 4,
    DRAINAGE_OUTLET = 8,
    DRAINAGE_STUCK = 9,  /* no neighbor is lower; drainage_connect leaves none of these */
    DRAINAGE_BAND = 128, /* rows that one task sorts and sweeps */
    DRAINAGE_BYTES = 16  /* a sample, for oro_node.memory: drainage_find's peak on natural ground */
};

typedef struct {
    int64_t width, height;
    int64_t step[DRAINAGE_STUCK + 1]; /* from a cell's number to its neighbor's, by direction */
    uint8_t *direction;               /* by cell: towards its receiver, or DRAINAGE_OUTLET */
    uint32_t *order;                  /* all cells, each before its receiver: upstream first */
    int64_t *band_starts; /* where each band's own cells start in `order`, and then the rest */
} drainage;

/* Routes water by steepest descent. A `sea_level` of NaN means no sea. Unless `filled` is NULL, it
 * gets the heights with each depression raised to its spill level. */
drainage drainage_find(oro_node *node, const float *heights, int64_t width, int64_t height,
                       float sea_level, float *filled);

/* By cell, how many cells drain through it, itself included. From oro_alloc. */
uint32_t *drainage_accumulate(oro_node *node, const drainage *d);

/* Works on order[first] up to order[end]. It may touch those cells and their receivers. */
typedef void drainage_sweeper(void *context, drainage d, int64_t first, int64_t end);

/* Sweeps all of `order` on all threads, for a sweeper that goes forward through its part. */
void drainage_downstream(oro_node *node, const drainage *d, drainage_sweeper *sweep, void *context);

/* The same for one that goes backward, and so meets each cell after its receiver. */
void drainage_upstream(oro_node *node, const drainage *d, drainage_sweeper *sweep, void *context);

void drainage_release(oro_node *node, drainage *d);

static inline bool drainage_is_outlet(const drainage *d, uint32_t cell)
{
    return d->direction[cell] == DRAINAGE_OUTLET;
}

/* The neighbor that a cell drains to. An outlet is its own receiver. */
static inline uint32_t drainage_receiver(const drainage *d, uint32_t cell)
{
    return (uint32_t)(cell + d->step[d->direction[cell]]);
}

/* The steps of drainage_find, for callers that choose directions by a rule of their own. */

/* Allocates `direction` and `order`, and fills neither. */
drainage drainage_create(oro_node *node, int64_t width, int64_t height);

/* Gives the stuck cells a direction, and turns round the way from each pit to its pass. Every other
 * direction must lead strictly down, and the map's edge must be outlets. Overwrites `order`. */
void drainage_connect(oro_node *node, drainage *d, const float *heights, float *filled);

/* Fills `order` from `direction`. */
void drainage_sort(oro_node *node, drainage *d);

#endif
