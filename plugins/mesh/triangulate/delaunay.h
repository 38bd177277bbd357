/* An incremental Delaunay triangulation of lattice points in a rectangle, by edge flips. Its
 * tests are exact, in integers. Corners turn from +x toward +y. */
#ifndef MESH_DELAUNAY_H
#define MESH_DELAUNAY_H

#include <orograph/kit/array.h>

/* Keeps the circle test within 64 bits. */
enum { LONGEST_SIDE = 2048 };

typedef struct {
    int16_t x, y;
} spot;

typedef struct {
    spot corners[3];
    int32_t twins[3]; /* across the edge that leaves each corner: 4 * triangle + corner, or -1 */
    spot worst;       /* these two are the caller's */
    double error;
} triangle;

typedef struct {
    oro_node *node;
    ARRAY(triangle) triangles;
    ARRAY(int32_t) changed; /* by the last insertion: the triangles around its point */
} delaunay;

/* Two triangles from (0, 0) to `corner`. */
delaunay delaunay_start(oro_node *node, spot corner);

/* The triangle that holds a point, found by walking from the last insertion. */
int32_t delaunay_locate(const delaunay *mesh, spot point);

/* Adds a point that lies in triangle `host` or on its edge, and is not yet a vertex. */
void delaunay_insert(delaunay *mesh, int32_t host, spot point);

void delaunay_release(delaunay *mesh);

/* Twice the area of a triangle; negative if its corners turn the other way. */
static inline int32_t turn(spot a, spot b, spot c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

#endif
