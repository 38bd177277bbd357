#include "mesh/triangulate/delaunay.h"

#include <stdbool.h>

enum { NO_TWIN = -1 };

/* The edges of a triangle whose first corner is the point being inserted. */
enum { OUTWARD, FAR, INWARD };

/* An edge of the hole that a new point fills with a fan. */
typedef struct {
    spot from, to;
    int32_t twin;
} rim_edge;

static int32_t edge_id(int32_t index, int32_t corner)
{
    return 4 * index + corner;
}

static int32_t after(int32_t corner)
{
    return corner == 2 ? 0 : corner + 1;
}

static rim_edge edge_of(const triangle *t, int32_t corner)
{
    return (rim_edge){t->corners[corner], t->corners[after(corner)], t->twins[corner]};
}

static void join(delaunay *mesh, int32_t edge, int32_t twin)
{
    mesh->triangles.items[edge >> 2].twins[edge & 3] = twin;
    if (twin != NO_TWIN)
        mesh->triangles.items[twin >> 2].twins[twin & 3] = edge;
}

static void set_blade(delaunay *mesh, int32_t index, spot hub, rim_edge rim)
{
    mesh->triangles.items[index] =
        (triangle){.corners = {hub, rim.from, rim.to}, .twins = {NO_TWIN, NO_TWIN, NO_TWIN}};
    join(mesh, edge_id(index, FAR), rim.twin);
}

static bool circle_holds(const triangle *t, spot point)
{
    int64_t x[3], y[3], lift[3];
    for (int32_t k = 0; k < 3; k++) {
        x[k] = t->corners[k].x - point.x;
        y[k] = t->corners[k].y - point.y;
        lift[k] = x[k] * x[k] + y[k] * y[k];
    }
    return lift[0] * (x[1] * y[2] - x[2] * y[1]) + lift[1] * (x[2] * y[0] - x[0] * y[2]) +
               lift[2] * (x[0] * y[1] - x[1] * y[0]) >
           0;
}

/* Flips the far edge of a blade until it is a Delaunay edge. Each flip adds a blade to the fan. */
static void settle_blade(delaunay *mesh, int32_t index)
{
    for (;;) {
        const triangle *blade = &mesh->triangles.items[index];
        const int32_t twin = blade->twins[FAR];
        if (twin == NO_TWIN)
            return;
        const int32_t other = twin >> 2, corner = after(twin & 3);
        const rim_edge near = edge_of(&mesh->triangles.items[other], corner);
        if (!circle_holds(blade, near.to))
            return;

        const rim_edge far = edge_of(&mesh->triangles.items[other], after(corner));
        const int32_t previous = blade->twins[OUTWARD], next = blade->twins[INWARD];
        const spot hub = blade->corners[0];
        set_blade(mesh, index, hub, near);
        set_blade(mesh, other, hub, far);
        join(mesh, edge_id(index, OUTWARD), previous);
        join(mesh, edge_id(index, INWARD), edge_id(other, OUTWARD));
        join(mesh, edge_id(other, INWARD), next);
        ARRAY_PUSH(mesh->node, &mesh->changed, other);
    }
}

/* Fills a hole with blades: in the places listed in `changed`, then in new ones. */
static void make_fan(delaunay *mesh, spot hub, const rim_edge *rim, int32_t count)
{
    while (mesh->changed.count < count)
        ARRAY_PUSH(mesh->node, &mesh->changed, (int32_t)mesh->triangles.count++);
    const int32_t *blades = mesh->changed.items;
    for (int32_t i = 0; i < count; i++)
        set_blade(mesh, blades[i], hub, rim[i]);
    const bool is_closed = count > 2;
    for (int32_t i = is_closed ? 0 : 1, last = is_closed ? count - 1 : 0; i < count; last = i++)
        join(mesh, edge_id(blades[last], INWARD), edge_id(blades[i], OUTWARD));
}

void delaunay_insert(delaunay *mesh, int32_t host, spot point)
{
    ARRAY_RESERVE(mesh->node, &mesh->triangles, mesh->triangles.count + 2);
    const triangle *t = &mesh->triangles.items[host];
    int32_t split = 0;
    while (split < 3 && turn(t->corners[split], t->corners[after(split)], point) != 0)
        split++;

    rim_edge rim[4];
    int32_t count = 0;
    mesh->changed.count = 0;
    ARRAY_PUSH(mesh->node, &mesh->changed, host);
    if (split == 3) {
        for (; count < 3; count++)
            rim[count] = edge_of(t, count);
    } else {
        rim[count++] = edge_of(t, after(split));
        rim[count++] = edge_of(t, after(after(split)));
        const int32_t twin = t->twins[split];
        if (twin != NO_TWIN) {
            ARRAY_PUSH(mesh->node, &mesh->changed, twin >> 2);
            rim[count++] = edge_of(&mesh->triangles.items[twin >> 2], after(twin & 3));
            rim[count++] = edge_of(&mesh->triangles.items[twin >> 2], after(after(twin & 3)));
        }
    }
    make_fan(mesh, point, rim, count);
    for (int64_t i = 0; i < mesh->changed.count; i++)
        settle_blade(mesh, mesh->changed.items[i]);
}

int32_t delaunay_locate(const delaunay *mesh, spot point)
{
    int32_t index = mesh->changed.items[0];
    for (int32_t corner = 0; corner < 3;) {
        const rim_edge edge = edge_of(&mesh->triangles.items[index], corner++);
        if (turn(edge.from, edge.to, point) < 0) {
            index = edge.twin >> 2;
            corner = 0;
        }
    }
    return index;
}

delaunay delaunay_start(oro_node *node, spot corner)
{
    const spot nw = {0, 0}, ne = {corner.x, 0}, sw = {0, corner.y};
    delaunay mesh = {.node = node};
    ARRAY_RESERVE(node, &mesh.triangles, 2);
    mesh.triangles.count = 2;
    set_blade(&mesh, 0, ne, (rim_edge){corner, nw, NO_TWIN});
    set_blade(&mesh, 1, sw, (rim_edge){nw, corner, edge_id(0, FAR)});
    ARRAY_PUSH(node, &mesh.changed, 0);
    return mesh;
}

void delaunay_release(delaunay *mesh)
{
    oro_release(mesh->node, mesh->triangles.items);
    oro_release(mesh->node, mesh->changed.items);
}
