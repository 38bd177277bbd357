/* The output `mesh`. All hexagons are cut along one triangular lattice, whose points are knots
 * divided by `divisions`. A vertex is found by its place on it, so the mesh is welded as it is
 * made.
 *
 * Lattice edges run north to south, so clipping east and west only drops triangles. Clipping north
 * and south also halves some, by moving a corner onto the line. */
#include "hexmap.h"

enum { VERTEX_CHUNK = 1 << 14 };

typedef struct {
    const hexmap *map;
    knot low, high; /* the rectangle that is kept, on the fine lattice */
    int64_t row_length;
    uint32_t *numbers; /* by lattice point: one more than its vertex, or 0 */

    int64_t vertex_count, triangle_count;
    knot *knots;    /* by vertex */
    int32_t *tiles; /* by vertex: a tile that it lies on */
    uint32_t *indices;
    float *positions, *normals, *uvs;
} mesher;

/* Only every second point of a row is on the lattice. There is a spare rim for neighbors. */
static uint32_t *number_at(const mesher *w, knot k)
{
    return &w->numbers[(k.j + 2) * w->row_length + (k.i + 2) / 2];
}

static uint32_t vertex_at(mesher *w, knot k, int32_t index)
{
    uint32_t *number = number_at(w, k);
    if (!*number) {
        w->knots[w->vertex_count] = k;
        w->tiles[w->vertex_count] = index;
        *number = (uint32_t)++w->vertex_count;
    }
    return *number - 1;
}

/* The triangle with a north-south side about `middle`, and a tip one step west (-1) or east (1). */
static void add_triangle(mesher *w, knot middle, int32_t toward, int32_t index)
{
    const knot tip = {middle.i + toward, middle.j};
    const int32_t west = toward < 0 ? tip.i : middle.i;
    if (west < w->low.i || west >= w->high.i || middle.j < w->low.j || middle.j > w->high.j)
        return;
    uint32_t *corners = w->indices + 3 * w->triangle_count++;
    corners[0] = vertex_at(w, (knot){middle.i, middle.j - toward}, index);
    corners[1] = vertex_at(w, (knot){middle.i, middle.j + toward}, index);
    corners[2] = vertex_at(w, tip, index);
}

/* A hexagon is 2 n strips from north to south, each of triangles that point inward and outward. */
static void add_tile(mesher *w, int32_t index)
{
    const int32_t n = w->map->divisions;
    const knot center = center_knot(hexagon_at(w->map, index));
    for (int32_t outward = -1; outward <= 1; outward += 2)
        for (int32_t strip = 0; strip < n; strip++) {
            const int32_t inner = center.i * n + outward * strip, reach = 2 * n - strip - 1;
            for (int32_t j = center.j * n - reach, k = 0; k <= 2 * reach; j++, k++)
                if (k % 2 == 0)
                    add_triangle(w, (knot){inner, j}, outward, index);
                else
                    add_triangle(w, (knot){inner + outward, j}, -outward, index);
        }
}

static void add_parts(mesher *w, oro_node *node, oro_mesh *mesh)
{
    const hexmap *m = w->map;
    oro_material *materials = oro_alloc(node, m->type_count, sizeof *materials);
    oro_part *parts = oro_alloc(node, m->type_count, sizeof *parts);
    for (int32_t type = 0; type < m->type_count; type++) {
        const int64_t first = w->triangle_count;
        for (int32_t i = 0; i < tile_count(m); i++) {
            if (i % m->columns == 0)
                oro_progress(node, (type + (double)i / tile_count(m)) / m->type_count);
            if (m->tiles[i].type == type)
                add_tile(w, i);
        }
        const float roughness = m->types[type].profile == PROFILE_WATER ? 0.5f : 1;
        materials[type] = (oro_material){m->types[type].name, m->types[type].color, roughness, 0};
        if (w->triangle_count > first)
            parts[mesh->part_count++] = (oro_part){first, w->triangle_count - first, type, 0, 0, 0};
    }
    mesh->material_count = m->type_count;
    mesh->materials = materials;
    mesh->parts = parts;
}

static int64_t chunk_end(const mesher *w, int64_t chunk)
{
    const int64_t end = (chunk + 1) * VERTEX_CHUNK;
    return end < w->vertex_count ? end : w->vertex_count;
}

static void place_vertices(oro_node *node, void *context, int64_t chunk)
{
    const mesher *w = context;
    const int64_t first = chunk * VERTEX_CHUNK, count = chunk_end(w, chunk) - first;
    const double step = w->map->radius / w->map->divisions;
    oro_point *points = oro_scratch(node, count, sizeof *points);
    for (int64_t i = 0; i < count; i++) {
        knot k = w->knots[first + i];
        k.j = k.j < w->low.j ? w->low.j : k.j > w->high.j ? w->high.j : k.j;
        points[i] = (oro_point){knot_point(k).x * step, knot_point(k).y * step, 0};
        w->uvs[2 * (first + i)] = (float)(k.i - w->low.i) / (float)(w->high.i - w->low.i);
        w->uvs[2 * (first + i) + 1] = (float)(k.j - w->low.j) / (float)(w->high.j - w->low.j);
    }
    drape_on_ground(w->map, node, points, w->tiles + first, count);
    for (int64_t i = 0; i < count; i++) {
        float *position = w->positions + 3 * (first + i);
        position[0] = (float)points[i].x;
        position[1] = (float)points[i].z;
        position[2] = (float)points[i].y;
    }
}

/* The mean of the triangles around a vertex, weighted by area. Its neighbors lie as a hexagon's
 * corners do. */
static void find_normal(const mesher *w, int64_t vertex)
{
    const knot k = w->knots[vertex];
    const float *own = w->positions + 3 * vertex, *around[SIDES + 1];
    for (int32_t corner = 0; corner < SIDES; corner++) {
        const knot step = corner_step(corner);
        const uint32_t number = *number_at(w, (knot){k.i + step.i, k.j + step.j});
        around[corner] = number ? w->positions + 3 * (int64_t)(number - 1) : own;
    }
    around[SIDES] = around[0];

    double x = 0, up = 0, y = 0;
    for (int32_t corner = 0; corner < SIDES; corner++) {
        const float *p = around[corner + 1], *q = around[corner];
        const double a[] = {p[0] - own[0], p[1] - own[1], p[2] - own[2]};
        const double b[] = {q[0] - own[0], q[1] - own[1], q[2] - own[2]};
        x += a[1] * b[2] - a[2] * b[1];
        up += a[2] * b[0] - a[0] * b[2];
        y += a[0] * b[1] - a[1] * b[0];
    }
    const double scale = 1 / sqrt(x * x + up * up + y * y);
    float *normal = w->normals + 3 * vertex;
    normal[0] = (float)(x * scale);
    normal[1] = (float)(up * scale);
    normal[2] = (float)(y * scale);
}

static void find_normals(oro_node *node, void *context, int64_t chunk)
{
    (void)node;
    for (int64_t vertex = chunk * VERTEX_CHUNK; vertex < chunk_end(context, chunk); vertex++)
        find_normal(context, vertex);
}

static int64_t triangles_unclipped(const hexmap *m)
{
    return (int64_t)tile_count(m) * SIDES * m->divisions * m->divisions;
}

void check_mesh_size(const hexmap *m, oro_node *node)
{
    if (triangles_unclipped(m) > INT32_MAX)
        oro_fail(node,
                 "the mesh would have %lld triangles, and the limit is %d; lower \"divisions\"",
                 (long long)triangles_unclipped(m), INT32_MAX);
}

static mesher start_mesher(const hexmap *m, oro_node *node)
{
    const int32_t n = m->divisions;
    mesher w = {.map = m,
                .low = {m->north_west.i * n, m->north_west.j * n},
                .high = {m->south_east.i * n, m->south_east.j * n}};
    w.row_length = w.high.i / 2 + 3;
    const int64_t lattice_points = w.row_length * (w.high.j + 6);
    w.indices = oro_alloc(node, 3 * triangles_unclipped(m), sizeof *w.indices);
    w.numbers = oro_alloc(node, lattice_points, sizeof *w.numbers);
    w.knots = oro_alloc(node, lattice_points, sizeof *w.knots);
    w.tiles = oro_alloc(node, lattice_points, sizeof *w.tiles);
    return w;
}

const oro_mesh *make_mesh(const hexmap *m, oro_node *node)
{
    mesher w = start_mesher(m, node);
    oro_mesh *mesh = oro_alloc(node, 1, sizeof *mesh);
    add_parts(&w, node, mesh);

    const int64_t chunks = (w.vertex_count + VERTEX_CHUNK - 1) / VERTEX_CHUNK;
    mesh->positions = w.positions = oro_alloc(node, 3 * w.vertex_count, sizeof(float));
    mesh->uvs = w.uvs = oro_alloc(node, 2 * w.vertex_count, sizeof(float));
    oro_parallel(node, chunks, place_vertices, &w);
    oro_release(node, w.tiles);
    mesh->normals = w.normals = oro_alloc(node, 3 * w.vertex_count, sizeof(float));
    oro_parallel(node, chunks, find_normals, &w);
    oro_release(node, w.knots);
    oro_release(node, w.numbers);

    mesh->size = sizeof *mesh;
    mesh->vertex_count = w.vertex_count;
    mesh->triangle_count = w.triangle_count;
    mesh->indices = w.indices;
    return mesh;
}
