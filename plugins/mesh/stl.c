/* Binary STL: the surface, walls down from its open edges, and a flat base. Z is up and Y north. */
#include "common/bytes.h"
#include "mesh/mesh.h"
#include <orograph/kit/array.h>
#include <orograph/kit/records.h>

#include <inttypes.h>
#include <orograph/math.h>

enum { HEADER_BYTES = 80, FACET_BYTES = 50 };

/* How far the base lies below the lowest ground, as a fraction of the longer side. */
static const double BASE_THICKNESS = 0.02;

typedef struct {
    float x, y, z;
} corner;

typedef struct {
    uint32_t from, to;
} edge;

typedef ARRAY(edge) edge_list;

typedef struct {
    const oro_mesh *mesh;
    edge_list rim;
    corner hub; /* the middle of the base */
    bool base_is_fan;
    double scale; /* the file's units in a meter */
    float floor;  /* the height that is 0 in the file */
} solid;

/* About the mesh's origin, since floats far from zero would fuse vertices. */
static corner top_of(const solid *s, uint32_t vertex)
{
    const float *p = s->mesh->positions + 3 * (int64_t)vertex;
    return (corner){p[0] + 0.0f, 0.0f - p[2], p[1] + 0.0f};
}

static corner foot_of(const solid *s, uint32_t vertex)
{
    const corner top = top_of(s, vertex);
    return (corner){top.x, top.y, s->hub.z};
}

static int64_t lower_end(edge e)
{
    return e.from < e.to ? e.from : e.to;
}

/* Around an inner vertex the edges that leave end where those that arrive start, so the hashes of
 * their far ends cancel. That leaves few edges, with neither end inner, that may be open. */
static edge_list list_outer_edges(oro_node *node, const oro_mesh *mesh)
{
    uint64_t *balance = oro_alloc(node, mesh->vertex_count, sizeof *balance);
    const uint32_t *const end = mesh->indices + 3 * mesh->triangle_count;
    for (const uint32_t *v = mesh->indices; v < end; v += 3) {
        const uint64_t a = oro_scramble(v[0]), b = oro_scramble(v[1]), c = oro_scramble(v[2]);
        balance[v[0]] += b - c;
        balance[v[1]] += c - a;
        balance[v[2]] += a - b;
    }
    edge_list outer = {0};
    for (const uint32_t *v = mesh->indices; v < end; v += 3)
        for (int32_t k = 0; k < 3; k++)
            if (balance[v[k]] && balance[v[(k + 1) % 3]])
                ARRAY_PUSH(node, &outer, ((edge){v[k], v[(k + 1) % 3]}));
    oro_release(node, balance);
    return outer;
}

/* An edge is open if no triangle has it the other way round. Edges are sorted by their lower end,
 * where a tally for each higher end then finds the unmatched ones. */
static void find_rim(oro_node *node, solid *s)
{
    const oro_mesh *mesh = s->mesh;
    const edge_list outer = list_outer_edges(node, mesh);
    int64_t *ends = oro_alloc(node, mesh->vertex_count + 1, sizeof *ends);
    edge *edges = oro_alloc(node, outer.count, sizeof *edges);
    int32_t *tally = oro_alloc(node, mesh->vertex_count, sizeof *tally);
    for (int64_t i = 0; i < outer.count; i++)
        ends[lower_end(outer.items[i]) + 1]++;
    for (int64_t v = 0; v < mesh->vertex_count; v++)
        ends[v + 1] += ends[v];
    for (int64_t i = 0; i < outer.count; i++)
        edges[ends[lower_end(outer.items[i])]++] = outer.items[i];
    oro_release(node, outer.items);
    for (int64_t v = 0, first = 0; v < mesh->vertex_count; first = ends[v++]) {
        for (const edge *e = edges + first; e < edges + ends[v]; e++) {
            tally[e->to]++;
            tally[e->from]--;
        }
        for (const edge *e = edges + first; e < edges + ends[v]; e++) {
            if (e->from < e->to ? tally[e->to] > 0 : tally[e->from] < 0) {
                ARRAY_PUSH(node, &s->rim, *e);
                tally[e->to]--;
                tally[e->from]++;
            }
        }
    }
    oro_release(node, ends);
    oro_release(node, edges);
    oro_release(node, tally);
}

/* A fan covers the base if the hub sees every wall from inside, as it does for any rectangle. */
static bool hub_sees_all_walls(const solid *s)
{
    for (int64_t i = 0; i < s->rim.count; i++) {
        const corner a = top_of(s, s->rim.items[i].from), b = top_of(s, s->rim.items[i].to);
        if (((double)a.x - s->hub.x) * ((double)b.y - s->hub.y) <=
            ((double)a.y - s->hub.y) * ((double)b.x - s->hub.x))
            return false;
    }
    return true;
}

/* Sets the scale, and returns the hub. */
static corner size_solid(solid *s, const oro_dataset *data)
{
    float least[3], most[3];
    find_bounds(s->mesh->positions, s->mesh->vertex_count, least, most);
    const double width = (double)most[0] - least[0];
    const double side = oro_max(width, (double)most[2] - least[2]);
    if (data->print_width > 0 && width > 0)
        s->scale = data->print_width / width;
    const double wanted =
        data->print_base > 0 ? data->print_base / s->scale : BASE_THICKNESS * side;
    const double thickness =
        oro_max(wanted, (data->print_base > 0 ? 1e-6 : 1e-4) * fabsf(least[1]));
    s->floor = data->print_width > 0 ? to_float(least[1] - thickness) : 0;
    return (corner){to_float(((double)least[0] + most[0]) / 2),
                    to_float(-((double)least[2] + most[2]) / 2), to_float(least[1] - thickness)};
}

static corner printed(const solid *s, corner c)
{
    return (corner){to_float(c.x * s->scale), to_float(c.y * s->scale),
                    to_float(((double)c.z - s->floor) * s->scale)};
}

ORO_INLINE void store_corner(uint8_t *into, corner c)
{
    put_little_float(into, c.x);
    put_little_float(into + sizeof c.x, c.y);
    put_little_float(into + 2 * sizeof c.x, c.z);
}

ORO_INLINE void put_facet(byte_buffer *out, const solid *s, corner a, corner b, corner c)
{
    if (s->scale != 1 || s->floor != 0) {
        a = printed(s, a);
        b = printed(s, b);
        c = printed(s, c);
    }
    const double u[3] = {(double)b.x - a.x, (double)b.y - a.y, (double)b.z - a.z};
    const double v[3] = {(double)c.x - a.x, (double)c.y - a.y, (double)c.z - a.z};
    float normal[3];
    set_normal(normal, u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2],
               u[0] * v[1] - u[1] * v[0]);
    uint8_t *room = (uint8_t *)buffer_room(out, FACET_BYTES);
    store_corner(room, (corner){normal[0], normal[1], normal[2]});
    store_corner(room + sizeof a, a);
    store_corner(room + 2 * sizeof a, b);
    store_corner(room + 3 * sizeof a, c);
    room[FACET_BYTES - 2] = room[FACET_BYTES - 1] = 0;
    out->length += FACET_BYTES;
}

/* Without a fan, the base repeats the surface's own triangles, which fit any outline. */
static void put_surface(byte_buffer *out, const void *context, int64_t triangle)
{
    const solid *s = context;
    const uint32_t *v = s->mesh->indices + 3 * triangle;
    put_facet(out, s, top_of(s, v[0]), top_of(s, v[1]), top_of(s, v[2]));
    if (!s->base_is_fan)
        put_facet(out, s, foot_of(s, v[2]), foot_of(s, v[1]), foot_of(s, v[0]));
}

static void put_wall(byte_buffer *out, const void *context, int64_t index)
{
    const solid *s = context;
    const edge e = s->rim.items[index];
    put_facet(out, s, top_of(s, e.to), top_of(s, e.from), foot_of(s, e.from));
    put_facet(out, s, top_of(s, e.to), foot_of(s, e.from), foot_of(s, e.to));
    if (s->base_is_fan)
        put_facet(out, s, foot_of(s, e.to), foot_of(s, e.from), s->hub);
}

static void write_stl(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    solid s = {.mesh = data->geometry, .scale = 1};
    if (s.mesh->triangle_count > 0) {
        s.hub = size_solid(&s, data);
        find_rim(node, &s);
    }
    s.base_is_fan = hub_sees_all_walls(&s);
    const int64_t facets = s.base_is_fan ? s.mesh->triangle_count + 3 * s.rim.count
                                         : 2 * (s.mesh->triangle_count + s.rim.count);
    if (facets > UINT32_MAX)
        oro_fail(node,
                 "%" PRId64 " facets are over STL's limit of 2^32 - 1; give triangulate a "
                 "\"max-error\"",
                 facets);

    byte_buffer header = {.node = node};
    /* Ends in zeros, since some readers print it as a C string. */
    static const char titles[][HEADER_BYTES] = {
        "orograph: meters; x is east, y is north, z is up",
        "orograph: millimeters; x is east, y is north, z is up"};
    put_bytes(&header, titles[data->print_width > 0], HEADER_BYTES);
    put_little(&header, (uint64_t)facets, 4);
    buffer_flush(&header, stream);
    write_records(node, stream, s.mesh->triangle_count, put_surface, &s);
    write_records(node, stream, s.rim.count, put_wall, &s);
    oro_release(node, s.rim.items);
}

const oro_codec stl_codec =
    ORO_CODEC(.name = "STL", .extensions = "stl", .writes = ORO_MESH, .write = write_stl,
              .doc = "A closed solid for printing, with walls and a flat base. Binary, Z up.");
