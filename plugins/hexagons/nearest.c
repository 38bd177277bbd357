/* Lists for each tile the few borders and ridges that can be nearest to some point on it, so that
 * exact distances cost the same in a lone tile as in a range that fills the map.
 *
 * The points that are nearer to an anchor than to a segment form a convex region. So if all corners
 * of an area are nearer to a point of one segment than to another segment, the other is never the
 * nearest within the area. */
#include "hexmap.h"
#include <orograph/kit/segment.h>

/* Keeps rounding from ruling out the anchor's own segment. */
#define TIE 1e-7

/* A ridge passes through each tile's center, so none beyond the second ring can be nearer. */
enum { RIDGE_RINGS = 2, MOST_NEAR = 19 * SIDES };

typedef struct {
    oro_point a, b;
} segment;

typedef struct {
    segment *items;
    int32_t count;
} segment_list;

/* A convex area, and a point within it. */
typedef struct {
    oro_point corners[SIDES], center;
    int32_t corner_count;
} area;

/* Columns left to right - 1 of rows top to bottom - 1. */
typedef struct {
    int32_t left, top, right, bottom;
} tile_range;

static oro_point nearest_point(segment_list list, oro_point p)
{
    const segment *best = list.items;
    double least = HUGE_VAL;
    for (const segment *s = list.items; s < list.items + list.count; s++) {
        const double distance = segment_distance_squared(s->a, s->b, p);
        best = distance < least ? s : best;
        least = oro_min(distance, least);
    }
    return segment_point(best->a, best->b, segment_nearest(best->a, best->b, p));
}

static bool may_be_nearer(const segment *s, oro_point anchor, const area *within)
{
    for (int32_t k = 0; k < within->corner_count; k++)
        if (segment_distance_squared(s->a, s->b, within->corners[k]) <=
            plan_distance_squared(anchor, within->corners[k]) + TIE)
            return true;
    return false;
}

/* Those of a list, which is not empty, that may be the nearest somewhere within an area. */
static segment_list narrow(oro_node *node, segment_list list, const area *within)
{
    segment *kept = oro_scratch(node, list.count, sizeof *kept);
    for (int32_t k = -1; k < within->corner_count && list.count > 1; k += 2) {
        const oro_point anchor = nearest_point(list, k < 0 ? within->center : within->corners[k]);
        int32_t count = 0;
        for (int32_t i = 0; i < list.count; i++)
            if (may_be_nearer(&list.items[i], anchor, within))
                kept[count++] = list.items[i];
        list = (segment_list){kept, count};
    }
    return list;
}

static area area_of_tile(hexagon h)
{
    area result = {.center = center_of(h), .corner_count = SIDES};
    for (int32_t k = 0; k < SIDES; k++)
        result.corners[k] = corner_of(h, k);
    return result;
}

static area area_of_range(tile_range range)
{
    const oro_point a = knot_point((knot){2 * range.left, 3 * range.top});
    const oro_point b = knot_point((knot){2 * range.right + 1, 3 * range.bottom + 1});
    return (area){{{b.x, a.y, 0}, b, {a.x, b.y, 0}, a}, segment_point(a, b, 0.5), 4};
}

static segment_range store(hexmap *m, oro_node *node, segment_list list, oro_point center)
{
    const segment_range range = {(int32_t)m->segments.count, list.count};
    for (const segment *s = list.items; s < list.items + list.count; s++)
        ARRAY_PUSH(node, &m->segments,
                   (local_segment){(float)(s->a.x - center.x), (float)(s->a.y - center.y),
                                   (float)(s->b.x - s->a.x), (float)(s->b.y - s->a.y),
                                   (float)(1 / plan_distance_squared(s->a, s->b))});
    return range;
}

static void add_borders(const hexmap *m, int32_t index, segment_list *list)
{
    const hexagon h = hexagon_at(m, index);
    for (int32_t side = 0; side < SIDES; side++)
        if (has_side(m->tiles[index].borders, side))
            list->items[list->count++] = (segment){corner_of(h, side), corner_of(h, side + 1)};
}

static void add_ridges(const hexmap *m, int32_t index, segment_list *list)
{
    const uint8_t links = m->tiles[index].links;
    if (!links)
        list->items[list->count++] =
            (segment){lone_ridge_end(m, index, 0), lone_ridge_end(m, index, 1)};
    for (int32_t side = 0; side < SIDES; side++)
        if (has_side(links, side))
            list->items[list->count++] =
                (segment){center_of(hexagon_at(m, index)), ridge_joint(m, index, side)};
}

/* Calls `add` for a tile and for those of its group within so many rings of it. */
static segment_list gather(const hexmap *m, oro_node *node, int32_t index, int32_t rings,
                           void (*add)(const hexmap *, int32_t, segment_list *))
{
    segment_list list = {oro_scratch(node, MOST_NEAR, sizeof(segment)), 0};
    const cube center = cube_of(hexagon_at(m, index));
    for (int32_t r = -rings; r <= rings; r++)
        for (int32_t q = r < 0 ? -rings - r : -rings; q <= (r > 0 ? rings - r : rings); q++) {
            const int32_t other = tile_at(m, hexagon_of((cube){center.q + q, center.r + r}));
            if (other != NO_TILE && m->tiles[other].group == m->tiles[index].group)
                add(m, other, &list);
        }
    return list;
}

/* A hill or a raised plain feels every border within an apothem, and not only the nearest. */
static segment_list borders_in_reach(const hexmap *m, oro_node *node, int32_t index)
{
    const segment_list all = gather(m, node, index, 1, add_borders);
    const oro_point center = center_of(hexagon_at(m, index));
    segment_list near = {all.items, 0};
    for (const segment *s = all.items; s < all.items + all.count; s++)
        if (segment_distance(s->a, s->b, center) < 1 + APOTHEM)
            near.items[near.count++] = *s;
    return near;
}

static void list_for_tile(hexmap *m, oro_node *node, hexagon h, segment_list borders)
{
    const int32_t index = tile_at(m, h);
    tile *t = &m->tiles[index];
    const area within = area_of_tile(h);
    if (has_ridges(m, index)) {
        const segment_list ridges = gather(m, node, index, RIDGE_RINGS, add_ridges);
        t->near_borders = store(m, node, narrow(node, borders, &within), within.center);
        t->near_ridges = store(m, node, narrow(node, ridges, &within), within.center);
    } else if (type_of(m, index)->profile == PROFILE_HILL || type_of(m, index)->level != 0) {
        t->near_borders = store(m, node, borders_in_reach(m, node, index), within.center);
    }
}

/* Halves the range down to single tiles. Other groups' borders do no harm: they lie beyond a tile's
 * own. */
static void descend(hexmap *m, oro_node *node, tile_range range, segment_list borders)
{
    const uint64_t mark = oro_scratch_mark(node);
    const int32_t columns = range.right - range.left, rows = range.bottom - range.top;
    if (columns * rows == 1) {
        list_for_tile(m, node, (hexagon){range.left, range.top}, borders);
    } else {
        tile_range first = range, second = range;
        if (columns > rows)
            first.right = second.left = range.left + columns / 2;
        else
            first.bottom = second.top = range.top + rows / 2;
        const area within = area_of_range(range);
        borders = borders.count ? narrow(node, borders, &within) : borders;
        descend(m, node, first, borders);
        descend(m, node, second, borders);
    }
    oro_scratch_rewind(node, mark);
}

void find_near_segments(hexmap *m, oro_node *node)
{
    ARRAY(segment) all = {0};
    for (int32_t i = 0; i < tile_count(m); i++) {
        ARRAY_RESERVE(node, &all, all.count + SIDES);
        segment_list added = {all.items + all.count, 0};
        if (has_ridges(m, i))
            add_borders(m, i, &added);
        all.count += added.count;
    }
    ARRAY_RESERVE(node, &m->segments, 1);
    descend(m, node, (tile_range){0, 0, m->columns, m->rows},
            (segment_list){all.items, (int32_t)all.count});
    oro_release(node, all.items);
}
