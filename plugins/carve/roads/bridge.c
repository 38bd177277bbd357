/* A plain mesh for each bridge: a deck between parapets, carried into the fill at both ends. */
#include "roads.h"

const oro_material bridge_material = {"bridge", {0.55f, 0.53f, 0.49f, 1}, 0.9f, 0};

/* The cross-section, clockwise when seen along the road, in meters from the roadway's edges. */
static const struct {
    double side, out, up;
} outline[] = {{-1, 0.4, -1}, {-1, 0.4, 0.9}, {-1, 0, 0.9},  {-1, 0, 0.03},
               {1, 0, 0.03},  {1, 0, 0.9},    {1, 0.4, 0.9}, {1, 0.4, -1}};
enum { FACES = ORO_COUNT(outline) };

/* A place on the road, and the direction to its right. */
typedef struct {
    oro_point at, right;
    double width, tilt;
} deck_rib;

static oro_point outline_point(deck_rib r, int32_t k)
{
    const double across = outline[k].side * (r.width / 2 + outline[k].out);
    oro_point p = plan_step(r.at, r.right, across);
    p.z += outline[k].up - r.tilt * across;
    return p;
}

/* Corners counter-clockwise from outside. It is flat, so it has vertices of its own. */
static void add_quad(mesh_builder *mesh, const oro_point corners[4], oro_point normal)
{
    uint32_t v[4];
    for (int k = 0; k < 4; k++)
        v[k] = mesh_vertex(mesh, corners[k], normal, k == 1 || k == 2, k >= 2);
    mesh_triangle(mesh, v[0], v[1], v[2]);
    mesh_triangle(mesh, v[0], v[2], v[3]);
}

static void add_span(mesh_builder *mesh, deck_rib from, deck_rib to)
{
    for (int32_t k = 0; k < FACES; k++) {
        const int32_t next = (k + 1) % FACES;
        const double rise = outline[next].up - outline[k].up;
        const oro_point up = {0, 0, k + 1 < FACES ? 1 : -1};
        const oro_point corners[] = {outline_point(from, k), outline_point(from, next),
                                     outline_point(to, next), outline_point(to, k)};
        add_quad(mesh, corners,
                 rise == 0 ? up : plan_step((oro_point){0, 0, 0}, from.right, rise > 0 ? -1 : 1));
    }
}

/* Closes the parapets and the deck between them. `facing` is -1 at the start, else 1. */
static void add_ends(mesh_builder *mesh, deck_rib r, int32_t facing)
{
    static const int32_t quads[][4] = {{0, 1, 2, 3}, {0, 3, 4, 7}, {4, 5, 6, 7}};
    for (size_t q = 0; q < ORO_COUNT(quads); q++) {
        oro_point corners[4];
        for (int32_t k = 0; k < 4; k++)
            corners[facing > 0 ? k : 3 - k] = outline_point(r, quads[q][k]);
        add_quad(mesh, corners, (oro_point){facing * r.right.y, -facing * r.right.x, 0});
    }
}

static deck_rib rib_at(const earthworks *e, stroke s, int64_t k)
{
    const stop at = e->stops.items[k];
    return (deck_rib){e->stations.points[at.station], plan_right(stroke_tangent(e, s, k)),
                      e->stations.widths[at.station], (double)at.way * e->tilts[at.station]};
}

static bool has_deck(const earthworks *e, stroke s, int64_t k)
{
    return k >= s.first && k + 1 < s.end &&
           (e->roads[e->stops.items[k].station].is_bridge ||
            e->roads[e->stops.items[k + 1].station].is_bridge);
}

void add_bridges(const earthworks *e, mesh_builder *mesh)
{
    for (int64_t n = 0; n < e->strokes.count; n++) {
        const stroke s = e->strokes.items[n];
        for (int64_t k = s.first; k + 1 < s.end; k++) {
            if (!has_deck(e, s, k))
                continue;
            const deck_rib from = rib_at(e, s, k), to = rib_at(e, s, k + 1);
            if (!same_place(from.at, to.at))
                add_span(mesh, from, to);
            if (!has_deck(e, s, k - 1))
                add_ends(mesh, from, -1);
            if (!has_deck(e, s, k + 1))
                add_ends(mesh, to, 1);
        }
    }
}
