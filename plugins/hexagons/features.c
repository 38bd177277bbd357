/* The outputs that a game reads: `ridges`, `grid` and `tiles`. */
#include "hexmap.h"
#include <orograph/kit/paths.h>
#include <orograph/kit/segment.h>

/* Paths, with the tile that each point lies on. */
typedef struct {
    const hexmap *map;
    paths_builder lines;
    ARRAY(int32_t) tiles;
} tracing;

static void trace_point(tracing *t, oro_point p, int32_t index)
{
    paths_add(&t->lines, in_meters(t->map, p), 0);
    ARRAY_PUSH(t->lines.node, &t->tiles, index);
}

static oro_paths *finish_tracing(tracing *t)
{
    oro_paths *paths = paths_finish(&t->lines);
    drape_on_ground(t->map, t->lines.node, t->lines.points.items, t->tiles.items, t->tiles.count);
    return paths;
}

static bool is_kept(const hexmap *m, oro_point p)
{
    const oro_point low = knot_point(m->north_west), high = knot_point(m->south_east);
    return p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y;
}

/* Clipping may cut a tile through its center, and then takes one end away. */
static void trace_lone_ridge(tracing *t, int32_t index)
{
    const hexmap *m = t->map;
    const oro_point points[] = {lone_ridge_end(m, index, 0), center_of(hexagon_at(m, index)),
                                lone_ridge_end(m, index, 1)};
    for (size_t i = 0; i < ORO_COUNT(points); i++)
        if (is_kept(m, points[i]))
            trace_point(t, points[i], index);
    paths_end(&t->lines, ORO_PATH_OUTLINE);
}

/* The side by which a ridge leaves a tile that it entered by `from`, or -1 at an end or a fork. */
static int32_t way_on(uint8_t links, int32_t from)
{
    for (int32_t side = 0; side < SIDES; side++)
        if (side != from && links == (1 << from | 1 << side))
            return side;
    return -1;
}

/* Follows a ridge to the next end or fork. Gives that tile, and the side by which it got there. */
static int32_t trace_chain(tracing *t, int32_t index, int32_t *side)
{
    const hexmap *m = t->map;
    trace_point(t, center_of(hexagon_at(m, index)), index);
    for (int32_t next = *side; next >= 0; next = way_on(m->tiles[index].links, *side)) {
        trace_point(t, ridge_joint(m, index, next), index);
        index = tile_beside(m, index, next);
        *side = opposite_side(next);
        trace_point(t, center_of(hexagon_at(m, index)), index);
    }
    paths_end(&t->lines, ORO_PATH_OUTLINE);
    return index;
}

static const oro_field *group_field(const tracing *t, oro_node *node)
{
    double *groups = oro_alloc(node, t->tiles.count, sizeof *groups);
    for (int64_t i = 0; i < t->tiles.count; i++)
        groups[i] = t->map->tiles[t->tiles.items[i]].group;
    oro_field *field = oro_alloc(node, 1, sizeof *field);
    *field = (oro_field){"group", ORO_FIELD_DOUBLE, 1, groups};
    return field;
}

const oro_paths *trace_ridges(const hexmap *m, oro_node *node)
{
    tracing t = {.map = m, .lines.node = node};
    uint8_t *arrivals = oro_alloc(node, tile_count(m), sizeof *arrivals);
    for (int32_t i = 0; i < tile_count(m); i++) {
        const uint8_t links = m->tiles[i].links;
        if (has_ridges(m, i) && !links)
            trace_lone_ridge(&t, i);
        for (int32_t side = 0; side < SIDES; side++) {
            if (!has_side(links, side) || has_side(arrivals[i], side) || way_on(links, side) >= 0)
                continue;
            int32_t last_side = side;
            const int32_t last = trace_chain(&t, i, &last_side);
            arrivals[last] |= (uint8_t)(1 << last_side);
        }
    }
    oro_paths *paths = finish_tracing(&t);
    paths->field_count = 1;
    paths->fields = group_field(&t, node);
    oro_release(node, arrivals);
    oro_release(node, t.tiles.items);
    return paths;
}

/* It has a point at each of the mesh's vertices. Clipping goes through corners, and cuts
 * no side. */
static void trace_side(tracing *t, int32_t index, int32_t side)
{
    const hexmap *m = t->map;
    const hexagon h = hexagon_at(m, index);
    const oro_point from = corner_of(h, side), to = corner_of(h, side + 1);
    if (!is_kept(m, from) || !is_kept(m, to))
        return;
    for (int32_t k = 0; k < m->divisions; k++)
        trace_point(t, segment_point(from, to, (double)k / m->divisions), index);
    trace_point(t, to, index);
    paths_end(&t->lines, ORO_PATH_OUTLINE);
}

const oro_paths *trace_grid(const hexmap *m, oro_node *node)
{
    tracing t = {.map = m, .lines.node = node};
    for (int32_t i = 0; i < tile_count(m); i++)
        for (int32_t side = 0; side < SIDES; side++)
            if (side < OWN_SIDES || tile_beside(m, i, side) == NO_TILE)
                trace_side(&t, i, side);
    const oro_paths *paths = finish_tracing(&t);
    oro_release(node, t.tiles.items);
    return paths;
}

const oro_point *tile_centers(const hexmap *m, oro_node *node)
{
    oro_point *centers = oro_alloc(node, tile_count(m), sizeof *centers);
    int32_t *indices = oro_alloc(node, tile_count(m), sizeof *indices);
    for (int32_t i = 0; i < tile_count(m); i++) {
        centers[i] = in_meters(m, center_of(hexagon_at(m, i)));
        indices[i] = i;
    }
    drape_on_ground(m, node, centers, indices, tile_count(m));
    oro_release(node, indices);
    return centers;
}

const oro_points *list_tiles(const hexmap *m, oro_node *node)
{
    static const char *const names[] = {"column", "row", "q", "r", "s", "group"};
    enum { NUMBERS = ORO_COUNT(names) };
    const int64_t count = tile_count(m);
    double *numbers = oro_alloc(node, NUMBERS * count, sizeof *numbers);
    const char **types = oro_alloc(node, count, sizeof *types);
    for (int32_t i = 0; i < count; i++) {
        const hexagon h = hexagon_at(m, i);
        const cube c = cube_of(h);
        const int32_t values[NUMBERS] = {h.column, h.row, c.q, c.r, -c.q - c.r, m->tiles[i].group};
        for (int32_t k = 0; k < NUMBERS; k++)
            numbers[k * count + i] = values[k];
        types[i] = type_of(m, i)->name;
    }

    oro_field *fields = oro_alloc(node, NUMBERS + 1, sizeof *fields);
    for (int32_t k = 0; k < NUMBERS; k++)
        fields[k] = (oro_field){names[k], ORO_FIELD_DOUBLE, 1, numbers + k * count};
    fields[NUMBERS] = (oro_field){"type", ORO_FIELD_TEXT, 1, types};
    oro_points *points = oro_alloc(node, 1, sizeof *points);
    *points = (oro_points){.size = sizeof *points,
                           .field_count = NUMBERS + 1,
                           .count = count,
                           .points = tile_centers(m, node),
                           .fields = fields};
    return points;
}
