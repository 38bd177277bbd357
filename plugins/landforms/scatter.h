/* The attributes of scatter, and its thinning of darts. */
#ifndef LANDFORMS_SCATTER_H
#define LANDFORMS_SCATTER_H

#include "poisson.h"

#include <orograph/kit/linework.h>
#include <orograph/math.h>

enum { PORT_GROUND, PORT_DENSITY, PORT_AVOID };

/* What each of a dart's further hashes decides. */
enum { DRAW_X, DRAW_Y, DRAW_KEEP, DRAW_SIZE, DRAW_DIRECTION, DRAW_KIND, DRAW_KEEP_KIND };

typedef struct {
    const char *name;
    double share;
    oro_numbers sizes;
    int32_t density;
} kind;

typedef struct {
    int32_t in;
    double clearance;
} obstacle;

typedef struct {
    double spacing, exponent, overhang, clearance;
    int32_t count;
    oro_numbers sizes;
    oro_children kind, obstacle;

    box area;
    linework *obstacles; /* that of `avoid`, then the children's */
} scatter;

static inline double draw(uint64_t hash, int32_t what)
{
    return oro_unit(oro_hash(hash, what));
}

/* The darts' places, with an input's values as z. From oro_alloc. */
oro_point *drape_darts(oro_node *node, int32_t port, const dart *darts, int64_t count);

/* From build, before thin_out. */
void index_obstacles(scatter *s, oro_node *node);

/* Drops those of the darts from `first` on that an obstacle or a density does not keep. */
void thin_out(const scatter *s, oro_node *node, dart_list *darts, int64_t first);

/* How far past the map's edges the points are those that every other chunk finds. */
double sure_overhang(const scatter *s, const oro_node *node);

#endif
