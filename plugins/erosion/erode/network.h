/* The rivers of a rectangle of a lattice: at most one station in each cell, anywhere within it,
 * which leads to a neighboring cell. All memory is scratch memory. */
#ifndef ERODE_NETWORK_H
#define ERODE_NETWORK_H

#include "common/patch.h"
#include <orograph/kit/drainage.h>

enum { RIVER_CELLS = 16 /* the least that a river drains on the level where it is found */ };

typedef struct {
    float east, south; /* from the middle of its cell, in cells */
    float z;           /* of the river, on top of its sediment */
    float bed;         /* of the rock beneath */
    float water;       /* square meters drained, each counted by its rain */
    uint16_t column, row;
    uint8_t direction; /* as in `drainage` */
    bool is_new;       /* found on this level, where the tile beside may see it otherwise */
} station;

typedef struct {
    patch frame;
    station *stations;
    int32_t count;
    int32_t *at; /* by cell: its station's number, or -1 */
} network;

/* In cells, from the lattice's origin. */
typedef struct {
    double x, y;
} spot;

static const int8_t steps_east[] = {1, -1, 0, 0, 1, -1, -1, 1, 0, 0};
static const int8_t steps_south[] = {0, 0, 1, -1, 1, -1, 1, -1, 0, 0};

/* DRAINAGE_OUTLET for no step at all. */
static inline int32_t direction_of(int32_t east, int32_t south)
{
    static const int8_t directions[3][3] = {{5, 3, 7}, {1, DRAINAGE_OUTLET, 0}, {6, 2, 4}};
    return directions[south + 1][east + 1];
}

static inline int32_t cell_of(const network *net, const station *one)
{
    return one->row * net->frame.rect.width + one->column;
}

/* The cell that a station leads to, or -1 if it leads nowhere or out of the rectangle. */
static inline int32_t cell_after(const network *net, const station *one)
{
    const int32_t x = one->column + steps_east[one->direction],
                  y = one->row + steps_south[one->direction], width = net->frame.rect.width;
    const bool is_inside = x >= 0 && y >= 0 && x < width && y < net->frame.rect.height;
    return is_inside && one->direction < DRAINAGE_OUTLET ? y * width + x : -1;
}

static inline station *station_at(const network *net, int32_t cell)
{
    return cell >= 0 && net->at[cell] >= 0 ? net->stations + net->at[cell] : NULL;
}

static inline station *station_after(const network *net, const station *one)
{
    return station_at(net, cell_after(net, one));
}

static inline spot spot_of(const network *net, const station *one)
{
    return (spot){(double)(net->frame.rect.x + one->column) + one->east,
                  (double)(net->frame.rect.y + one->row) + one->south};
}

/* Where a station leads: to the next one, or else to the middle of that cell. */
static inline spot spot_after(const network *net, const station *one)
{
    const station *next = station_after(net, one);
    return next ? spot_of(net, next)
                : (spot){(double)(net->frame.rect.x + one->column + steps_east[one->direction]),
                         (double)(net->frame.rect.y + one->row + steps_south[one->direction])};
}

/* With no stations, but room for so many. */
network network_create(oro_node *node, patch frame, int32_t room);

/* Puts a station in its cell, in place of any other. */
static inline station *network_add(network *net, station added)
{
    int32_t *number = &net->at[cell_of(net, &added)];
    if (*number < 0)
        *number = net->count++;
    /* The analyzer takes a station_at that gave NULL for a sign that there are no stations.
     * NOLINTNEXTLINE(clang-analyzer-core.NullDereference) */
    net->stations[*number] = added;
    return &net->stations[*number];
}

/* By station, the one that brings it the most water, or NULL. */
const station **find_main_donors(oro_node *node, const network *net);

/* A station's spot, moved sideways by a share of the way to the line from its donor onward. */
spot straightened(const network *net, const station *one, const station *donor, double share);

#endif
