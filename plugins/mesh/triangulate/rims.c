/* How the meshes of neighboring windows meet.
 *
 * Each level has other heights, so the finer levels all take their rims from level 0, and meet
 * vertex for vertex. That costs twice as much with each level, so the coarser ones keep their own
 * rims, and skirts close the gaps between them. */
#include "mesh/triangulate/greedy.h"
#include "mesh/triangulate/triangulate.h"

#include <orograph/math.h>

/* In cells. Neighboring levels differ by less, unless the ground is all but sheer. */
enum { SKIRT_DEPTH = 8 };

enum { NO_SIDE = -1 };

static rim read_rim(oro_node *node, const terrain *map, int32_t side, double max_error)
{
    const int32_t level = node->level <= LAST_EXACT_LEVEL ? 0 : node->level;
    const int32_t step = 1 << (node->level - level);
    const oro_rect w = map->window;
    const int32_t cells = ((side < WEST ? w.width : w.height) - 1) * step;
    const oro_rect line = {(w.x + (side == EAST ? w.width - 1 : 0)) * step,
                           (w.y + (side == SOUTH ? w.height - 1 : 0)) * step,
                           side < WEST ? cells + 1 : 1, side < WEST ? 1 : cells + 1};
    const oro_view view = step > 1 ? oro_read_level(node, IN_HEIGHTS, 0, line)
                                   : oro_view_at(map->heights, line.x - w.x, line.y - w.y);
    float *heights = oro_scratch(node, cells + 1, sizeof *heights);
    uint8_t *kept = oro_scratch(node, cells + 1, sizeof *kept);
    const int64_t first = side < WEST ? line.x : line.y, tile = (int64_t)map->tile_cells * step;
    for (int32_t i = 0; i <= cells; i++) {
        heights[i] = view.data[side < WEST ? i : i * view.stride];
        kept[i] =
            !oro_given(max_error) || (first + i) % RIM_ANCHORS == 0 || i % tile == 0 || i == cells;
    }
    if (oro_given(max_error))
        refine_profile((profile){heights, 1, cells}, max_error, kept);
    return (rim){true, step, heights, kept};
}

void find_rims(oro_node *node, terrain *map, double max_error)
{
    const oro_rect w = map->window;
    const bool is_inner[SIDES] = {[NORTH] = w.y > 0,
                                  [SOUTH] = node->grid.height > w.y + w.height,
                                  [WEST] = w.x > 0,
                                  [EAST] = node->grid.width > w.x + w.width};
    for (int32_t side = 0; side < SIDES; side++)
        if (is_inner[side] || node->grid.margin > 0)
            map->rims[side] = read_rim(node, map, side, max_error);
}

/* A vertex that the hem adds. It looks as the mesh does `share` of the way between two others. */
typedef struct {
    uint32_t from, to;
    float share;
    float position[3];
} new_vertex;

typedef struct {
    oro_node *node;
    const terrain *map;
    const network *net;
    float *positions;
    double skirt_depth; /* or 0 */
    /* By side, then by sample of its rim: its new vertex, and the one under that; 0 until made. */
    uint32_t *tops[SIDES], *feet[SIDES];
    ARRAY(new_vertex) vertices;
    ARRAY(uint32_t) indices;
} hem;

static uint32_t sample_of(const hem *h, uint32_t vertex)
{
    return h->net->samples ? h->net->samples[vertex] : vertex;
}

static uint32_t sides_of(const hem *h, uint32_t vertex)
{
    const uint32_t sample = sample_of(h, vertex), width = (uint32_t)h->map->grid.width;
    return rims_at(h->map, sample % width, sample / width);
}

/* In samples of the rim that the vertex is on. */
static int64_t place_of(const hem *h, int32_t side, uint32_t vertex)
{
    const int64_t sample = sample_of(h, vertex), width = h->map->grid.width;
    return (side < WEST ? sample % width : sample / width) * h->map->rims[side].step;
}

/* An edge of the network that lies on a rim. */
typedef struct {
    int32_t side;
    uint32_t from, to;
    int64_t start, end;
} rim_edge;

/* The vertex at a sample of an edge, or with a `depth` that far under it. */
static uint32_t vertex_at(hem *h, rim_edge edge, int64_t place, double depth)
{
    const rim *line = &h->map->rims[edge.side];
    if (depth == 0 && (place == edge.start || place == edge.end)) {
        const uint32_t own = place == edge.start ? edge.from : edge.to;
        h->positions[3 * (int64_t)own + 1] = line->heights[place];
        return own;
    }
    uint32_t *made = (depth > 0 ? h->feet : h->tops)[edge.side] + place;
    if (*made)
        return *made;
    const float *from = h->positions + 3 * (int64_t)edge.from;
    const float along = (float)((double)place * h->map->grid.spacing / line->step);
    ARRAY_PUSH(
        h->node, &h->vertices,
        (new_vertex){edge.from,
                     edge.to,
                     (float)(place - edge.start) / (float)(edge.end - edge.start),
                     {edge.side < WEST ? along : from[0], to_float(line->heights[place] - depth),
                      edge.side < WEST ? from[2] : along}});
    return *made = (uint32_t)(h->net->vertex_count + h->vertices.count - 1);
}

static void push_triangle(hem *h, uint32_t a, uint32_t b, uint32_t c)
{
    ARRAY_PUSH(h->node, &h->indices, a);
    ARRAY_PUSH(h->node, &h->indices, b);
    ARRAY_PUSH(h->node, &h->indices, c);
}

/* Adds a triangle, as a fan to each vertex of the rim along those of its edges that lie on one.
 * `sides` has that of the edge from each corner. */
static void add_fan(hem *h, const uint32_t corners[3], const int32_t sides[3])
{
    const int32_t k = sides[0] != NO_SIDE ? 0 : sides[1] != NO_SIDE ? 1 : 2;
    if (sides[k] == NO_SIDE) {
        push_triangle(h, corners[0], corners[1], corners[2]);
        return;
    }
    const uint32_t from = corners[k], to = corners[(k + 1) % 3];
    const rim_edge edge = {sides[k], from, to, place_of(h, sides[k], from),
                           place_of(h, sides[k], to)};
    const int32_t way = edge.end > edge.start ? 1 : -1;
    for (int64_t last = edge.start, next; last != edge.end; last = next) {
        next = last + way;
        while (!h->map->rims[edge.side].kept[next])
            next += way;
        const uint32_t a = vertex_at(h, edge, last, 0), b = vertex_at(h, edge, next, 0);
        add_fan(h, (uint32_t[]){a, b, corners[(k + 2) % 3]},
                (int32_t[]){NO_SIDE, b == to ? sides[(k + 1) % 3] : NO_SIDE,
                            a == from ? sides[(k + 2) % 3] : NO_SIDE});
        if (h->skirt_depth == 0)
            continue;
        const uint32_t under_a = vertex_at(h, edge, last, h->skirt_depth);
        push_triangle(h, b, a, under_a);
        push_triangle(h, b, under_a, vertex_at(h, edge, next, h->skirt_depth));
    }
}

static void hem_part(hem *h, oro_part *part)
{
    const int64_t first = h->indices.count / 3;
    for (int64_t t = part->first; t < part->first + part->count; t++) {
        const uint32_t *corners = h->net->indices + 3 * t;
        int32_t sides[3] = {NO_SIDE, NO_SIDE, NO_SIDE};
        const uint32_t on[3] = {sides_of(h, corners[0]), sides_of(h, corners[1]),
                                sides_of(h, corners[2])};
        for (int32_t k = 0; k < 3; k++)
            if (on[k] & on[(k + 1) % 3])
                sides[k] = __builtin_ctz(on[k] & on[(k + 1) % 3]);
        add_fan(h, corners, sides);
    }
    part->first = first;
    part->count = h->indices.count / 3 - first;
}

/* A value of each vertex, and after them those of the new ones. */
static float *extended(const hem *h, const float *values, int32_t components)
{
    if (!values)
        return NULL;
    const int64_t count = h->net->vertex_count * components;
    float *all = oro_alloc(h->node, count + h->vertices.count * components, sizeof *all);
    float *next = (float *)memcpy(all, values, (size_t)count * sizeof *all) + count;
    for (const new_vertex *v = h->vertices.items; v < h->vertices.items + h->vertices.count; v++)
        for (int32_t c = 0; c < components; c++)
            *next++ = oro_mixf(values[(int64_t)v->from * components + c],
                               values[(int64_t)v->to * components + c], v->share);
    return all;
}

static void add_vertices(const hem *h, oro_mesh *mesh)
{
    float *positions = extended(h, h->positions, 3), *normals = extended(h, mesh->normals, 3);
    for (int64_t i = 0; i < h->vertices.count; i++) {
        const int64_t at = 3 * (mesh->vertex_count + i);
        memcpy(positions + at, h->vertices.items[i].position, sizeof h->vertices.items[i].position);
        set_normal(normals + at, normals[at], normals[at + 1], normals[at + 2]);
    }
    oro_field *fields = oro_alloc(h->node, mesh->field_count, sizeof *fields);
    for (int32_t k = 0; k < mesh->field_count; k++) {
        fields[k] = mesh->fields[k];
        fields[k].values = extended(h, fields[k].values, 1);
    }
    mesh->positions = positions;
    mesh->normals = normals;
    mesh->fields = fields;
    mesh->uvs = extended(h, mesh->uvs, 2);
    mesh->colors = (const oro_color *)extended(h, (const float *)mesh->colors, 4);
    mesh->vertex_count += h->vertices.count;
}

void hem_mesh(oro_node *node, const terrain *map, const network *net, double max_error,
              oro_mesh *mesh)
{
    hem h = {.node = node, .map = map, .net = net, .positions = (float *)mesh->positions};
    if (node->level >= LAST_EXACT_LEVEL)
        h.skirt_depth =
            SKIRT_DEPTH * map->grid.spacing + (oro_given(max_error) ? 2 * max_error : 0);
    for (int32_t side = 0; side < SIDES; side++) {
        const int64_t samples =
            (side < WEST ? map->grid.width : map->grid.height) * map->rims[side].step;
        h.tops[side] = oro_alloc(node, samples, sizeof(uint32_t));
        h.feet[side] = oro_alloc(node, samples, sizeof(uint32_t));
    }
    ARRAY_RESERVE(node, &h.vertices, 1);
    ARRAY_RESERVE(node, &h.indices, 3 * net->triangle_count);
    for (int32_t i = 0; i < mesh->part_count; i++)
        hem_part(&h, &net->parts[i]);
    add_vertices(&h, mesh);
    oro_release(node, mesh->indices);
    mesh->indices = h.indices.items;
    mesh->triangle_count = h.indices.count / 3;
}
