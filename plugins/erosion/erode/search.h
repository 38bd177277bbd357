/* Searches outward from one cell of a tile, best first. */
#ifndef ERODE_SEARCH_H
#define ERODE_SEARCH_H

#include "erosion/erode/landscape.h"
#include <orograph/kit/heap.h>

/* Start from `search finder = {land}`; it serves any number of searches. */
typedef struct search {
    const landscape *land;
    heap queue;
    int32_t *seen;  /* by cell: the number of the last search that reached it */
    uint8_t *ways;  /* by cell: the direction in which it was reached */
    int32_t *cells; /* what the last search found */
    int32_t number, start, radius;
} search;

void search_begin(search *finder, int32_t start, int32_t radius);
void search_end(search *finder);

/* Reaches a neighbor for the first time. False if it was reached before, or lies too far. */
bool search_reaches(search *finder, int32_t from, int32_t direction, int32_t *neighbor);

/* Whether a cell that is not on the rim has no lower neighbor, and some higher one. */
bool is_pit(const landscape *land, int32_t cell);

/* The way from a cell that cuts least below `z`, to lower water, a lower river or the rim; or with
 * `ends_on_land` to any lower cell. Returns the count of `cells`, both ends included, or 0. */
int32_t find_way_out(search *finder, int32_t start, float z, int32_t radius, bool ends_on_land);

/* The height of the river or the water on a cell, or else of its surface. */
static inline float level_at(const landscape *land, int32_t cell)
{
    const station *river = station_at(&land->rivers, cell);
    return is_wet(land->role[cell]) ? land->base[cell] : river ? river->z : surface_at(land, cell);
}

#endif
