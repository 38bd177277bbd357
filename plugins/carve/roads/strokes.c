/* Finds the junctions, and joins the paths that go straight on through them into strokes, as in
 * Thomson and Richardson's "good continuation" (1999). A map's street comes in many short ways. */
#include "network.h"

#include "common/places.h"

/* The cosine of the sharpest turn that a stroke takes at a junction. */
#define STRAIGHT_ON 0.5
/* A stroke is a side road for so many of its widths from each end. */
#define SIDE_ROAD_WIDTHS 3

static void join_rings(network *n, int32_t a, int32_t b)
{
    const int32_t after = n->rings[a];
    n->rings[a] = n->rings[b];
    n->rings[b] = after;
}

/* A path's end joins what it lies on, whatever the storey: that is how a bridge meets its road.
 * `ends` has, by station, one more than the number of the end that it is. */
static void find_rings(network *n, const int32_t *ends)
{
    const road_station *roads = n->works->roads;
    place_table table = place_table_create(n->node, 2 * n->works->stations.count);
    ARRAY(int32_t) firsts = {0};
    ARRAY_RESERVE(n->node, &firsts, 2 * n->works->stations.count);
    for (int32_t i = 0; i < n->count; i++) {
        n->rings[i] = i;
        if (!n->works->is_corner[i])
            continue;
        const int32_t number = place_number(n->node, &table, n->at[i].x, n->at[i].y);
        if (number == firsts.count) {
            ARRAY_PUSH(n->node, &firsts, i);
            continue;
        }
        const int32_t first = firsts.items[number];
        const int32_t above = storey_of(roads[i]) - storey_of(roads[first]);
        if (!above || ends[i] || ends[first])
            join_rings(n, first, i);
        else
            ARRAY_PUSH(n->node, &n->overpasses,
                       above > 0 ? (overpass){i, first} : (overpass){first, i});
    }
    for (int64_t k = 0; k < firsts.count; k++)
        if (n->rings[firsts.items[k]] != firsts.items[k])
            ARRAY_PUSH(n->node, &n->junctions, firsts.items[k]);
    oro_release(n->node, firsts.items);
    place_table_release(n->node, &table);
}

static oro_point heading_from(const network *n, int32_t end)
{
    const oro_point *at = n->at + point_at_end(&n->works->stations, end);
    return plan_heading(*at, at[end % 2 ? -1 : 1]);
}

static int32_t straightest_on(const network *n, const int32_t *ends, int32_t end)
{
    const road_station *roads = n->works->roads;
    const int32_t own = (int32_t)point_at_end(&n->works->stations, end);
    const oro_point way = heading_from(n, end);
    const bool is_lap = n->rings[n->rings[own]] == own && ends[n->rings[own]] - 1 == (end ^ 1);
    double best = is_lap ? -INFINITY : STRAIGHT_ON;
    int32_t found = -1;
    for (int32_t i = n->rings[own]; i != own; i = n->rings[i]) {
        if (!ends[i] || roads[i].is_own != roads[own].is_own)
            continue;
        const oro_point other = heading_from(n, ends[i] - 1);
        const double straightness = -(way.x * other.x + way.y * other.y);
        if (straightness > best) {
            best = straightness;
            found = ends[i] - 1;
        }
    }
    return found;
}

static void pair_ends(network *n, const int32_t *ends)
{
    const int64_t count = 2 * n->works->stations.count;
    n->partners = oro_alloc(n->node, count, sizeof *n->partners);
    for (int32_t end = 0; end < count; end++)
        n->partners[end] = straightest_on(n, ends, end);
    for (int32_t end = 0; end < count; end++)
        if (n->partners[end] >= 0 && n->partners[n->partners[end]] != end)
            n->partners[end] = -1;
}

static void add_stroke(network *n, int32_t start, bool *is_taken)
{
    earthworks *e = n->works;
    stroke s = {.first = e->stops.count, .is_closed = n->partners[start] >= 0};
    double along = 0;
    for (int32_t end = start; end >= 0 && !is_taken[end / 2]; end = n->partners[end ^ 1]) {
        const int32_t way = end % 2 ? -1 : 1, last = (int32_t)point_at_end(&e->stations, end ^ 1);
        is_taken[end / 2] = true;
        for (int32_t i = (int32_t)point_at_end(&e->stations, end); i != last + way; i += way) {
            e->stops.items[e->stops.count++] = (stop){along, i, way};
            along += i == last ? 0 : plan_distance(n->at[i], n->at[i + way]);
        }
    }
    s.end = e->stops.count;
    ARRAY_PUSH(n->node, &e->strokes, s);
    for (const stop *at = e->stops.items + s.first; at < e->stops.items + s.end; at++)
        e->roads[at->station].is_through =
            s.is_closed || oro_min(at->along, along - at->along) >
                               SIDE_ROAD_WIDTHS * e->stations.widths[at->station] + e->step;
}

static void lay_strokes(network *n)
{
    const int64_t count = n->works->stations.count;
    bool *is_taken = oro_alloc(n->node, count, sizeof *is_taken);
    ARRAY_RESERVE(n->node, &n->works->stops, n->count);
    /* What the open strokes leave is rings. */
    for (int closed = 0; closed <= 1; closed++)
        for (int32_t end = 0; end < 2 * count; end++)
            if (!is_taken[end / 2] && (closed || n->partners[end] < 0))
                add_stroke(n, end, is_taken);
    oro_release(n->node, is_taken);
}

static void sort_junctions(network *n, const int32_t *ends)
{
    int64_t kept = 0;
    for (int64_t k = 0; k < n->junctions.count; k++) {
        const int32_t first = n->junctions.items[k];
        int32_t members = 0, passing = 0, i = first;
        do {
            members++;
            passing += !ends[i] || n->partners[ends[i] - 1] >= 0;
        } while ((i = n->rings[i]) != first);
        n->works->roads[first].is_hub = !passing;
        for (i = n->rings[first]; i != first; i = n->rings[i])
            n->works->roads[i].is_hub = !passing;
        if (members == 2 && ends[first] && n->partners[ends[first] - 1] >= 0)
            ARRAY_PUSH(n->node, &n->joints, first);
        else
            n->junctions.items[kept++] = first;
    }
    n->junctions.count = kept;
}

void join_roads(network *n)
{
    const oro_paths *paths = &n->works->stations;
    int32_t *ends = oro_alloc(n->node, n->count, sizeof *ends);
    for (int32_t end = 0; end < 2 * paths->count; end++)
        ends[point_at_end(paths, end)] = end + 1;
    n->rings = oro_alloc(n->node, n->count, sizeof *n->rings);
    find_rings(n, ends);
    pair_ends(n, ends);
    lay_strokes(n);
    sort_junctions(n, ends);
    oro_release(n->node, ends);
}
