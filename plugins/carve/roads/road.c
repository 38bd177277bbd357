/* Grades all the roads together. */
#include "network.h"

enum { STATIONS_AT_ONCE = 1 << 14 };

static void lay_road_stations(network *n, const oro_paths *paths, const int32_t *numbers)
{
    earthworks *e = n->works;
    double *sources;
    const oro_paths moving = without_standstills(n->node, paths, numbers, &sources);
    const oro_paths lines = cut_at_crossings(n, &moving, &sources);
    release_paths(n->node, &moving);
    n->at = lay_stations(e, n->node, &lines, sources);
    n->count = point_count(&e->stations);
    release_paths(n->node, &lines);
    oro_release(n->node, sources);
    for (int64_t p = 0; p < e->stations.count; p++)
        for (int64_t i = e->stations.starts[p]; i < e->stations.starts[p + 1]; i++) {
            e->roads[i] = station_from(&n->fields, e->roads[i].source);
            e->roads[i].is_own = e->stations.flags[p] & ORO_PATH_GRADED;
        }
}

/* A station's probes go together, so that the ground along a road is computed once. */
static void probe_stations(const network *n, int64_t first, int64_t count, const int64_t *path,
                           oro_point *probes)
{
    const earthworks *e = n->works;
    for (int64_t k = 0, i = first; k < count; k++, i++) {
        while (path[1] <= i)
            path++;
        const oro_point *at = n->at + i;
        const oro_point right =
            plan_right(plan_tangent(at[-(i > path[0])], *at, at[i + 1 < path[1]]));
        const double reach = e->stations.widths[i] / 2 + n->carve->shoulder;
        probes[PROBES * k + ON_LINE] = *at;
        probes[PROBES * k + ON_LEFT] = plan_step(*at, right, -reach);
        probes[PROBES * k + ON_RIGHT] = plan_step(*at, right, reach);
    }
    oro_drape_level(n->node, CARVE_GROUND, e->level, probes, PROBES * count);
    for (int64_t k = 0, i = first; k < count; k++, i++) {
        n->grounds[i] = (float)probes[PROBES * k + ON_LINE].z;
        n->edge_grounds[2 * i] = (float)probes[PROBES * k + ON_LEFT].z;
        n->edge_grounds[2 * i + 1] = (float)probes[PROBES * k + ON_RIGHT].z;
    }
    if (!n->node->in[CARVE_CROSSED]->type)
        return;
    memcpy(probes, n->at + first, (size_t)count * sizeof *probes);
    oro_drape_level(n->node, CARVE_CROSSED, e->level, probes, count);
    for (int64_t k = 0; k < count; k++)
        n->is_wet[first + k] = probes[k].z >= 0.5 && !e->roads[first + k].is_tunnel;
}

/* A lone end meets the very ground that is written. */
static void probe_pins(const network *n)
{
    oro_point *probes = oro_alloc(n->node, n->pins.count, sizeof *probes);
    for (int64_t k = 0; k < n->pins.count; k++)
        probes[k] = n->at[n->pins.items[k]];
    oro_drape_level(n->node, CARVE_GROUND, 0, probes, n->pins.count);
    for (int64_t k = 0; k < n->pins.count; k++)
        n->grounds[n->pins.items[k]] = (float)probes[k].z;
    oro_release(n->node, probes);
}

/* From here until the end of grading, a station's z is its own height or else the ground. */
static void probe_roads(network *n)
{
    n->grounds = oro_alloc(n->node, n->count, sizeof *n->grounds);
    n->edge_grounds = oro_alloc(n->node, 2 * n->count, sizeof *n->edge_grounds);
    n->is_wet = oro_alloc(n->node, n->count, sizeof *n->is_wet);
    oro_point *probes =
        oro_alloc(n->node, PROBES * oro_clampi(n->count, 0, STATIONS_AT_ONCE), sizeof *probes);
    const int64_t *path = n->works->stations.starts;
    for (int64_t first = 0; first < n->count; first += STATIONS_AT_ONCE) {
        while (path[1] <= first)
            path++;
        probe_stations(n, first, oro_clampi(n->count - first, 0, STATIONS_AT_ONCE), path, probes);
    }
    oro_release(n->node, probes);
    if (n->works->level)
        probe_pins(n);
    for (int64_t i = 0; i < n->count; i++)
        n->at[i].z = n->works->roads[i].is_own ? n->at[i].z : n->grounds[i];
}

static void round_strokes(const network *n, double length, double *z)
{
    const earthworks *e = n->works;
    for (int64_t k = 0; k < e->strokes.count && length > 0; k++)
        if (!e->roads[e->stops.items[e->strokes.items[k].first].station].is_own)
            round_along(n, e->strokes.items[k], z, false, length);
}

static bool bends_own_heights(const network *n, const double *z)
{
    for (int64_t i = 0; i < n->count; i++)
        if (n->works->roads[i].is_own && fabs(z[i] - n->at[i].z) > HEIGHT_TOLERANCE)
            return true;
    return false;
}

/* Rounding parts the roads at their junctions, and bringing them together leaves kinks, so the two
 * take turns, over ever shorter lengths. */
static void grade_network(network *n)
{
    static const double shares_of_smooth[] = {1, 1.0 / 3, 1.0 / 6};
    double *z = oro_alloc(n->node, n->count, sizeof *z);
    for (int64_t i = 0; i < n->count; i++)
        z[i] = n->at[i].z;
    const double *floors = lay_spans(n, z);
    if (oro_given(n->carve->max_grade))
        limit_grade(n, floors, z);
    for (size_t k = 0; k < ORO_COUNT(shares_of_smooth); k++) {
        clear_spans(n, floors, z);
        round_strokes(n, shares_of_smooth[k] * n->carve->smooth, z);
        if (reconcile(n, z) <= HEIGHT_TOLERANCE && !floors && !n->overpasses.count)
            break;
    }
    if (oro_given(n->carve->max_grade) || bends_own_heights(n, z))
        limit_grade(n, floors, z);
    lean_junctions(n, z);
    for (int64_t i = 0; i < n->count; i++)
        n->at[i].z = z[i];
    /* To the bit, since paths are joined where their points are equal. */
    for (int64_t i = 0; i < n->count; i++)
        for (int32_t other = n->rings[i]; other > i; other = n->rings[other])
            n->at[other].z = n->at[i].z;
    oro_release(n->node, z);
    oro_release(n->node, floors);
}

/* How far the ground at each station's edges lies from the road. */
static void size_road_banks(const network *n)
{
    earthworks *e = n->works;
    e->banks = oro_alloc(n->node, n->count, sizeof *e->banks);
    for (int64_t i = 0; i < n->count; i++) {
        const double fall = e->tilts[i] * (e->stations.widths[i] / 2 + n->carve->shoulder);
        if (!leaves_ground(&e->roads[i]))
            e->banks[i] = (float)oro_max(fabs(n->edge_grounds[2 * i] - n->at[i].z - fall),
                                         fabs(n->edge_grounds[2 * i + 1] - n->at[i].z + fall));
    }
    size_banks(e, ROAD_BANK_TAPER);
}

static float grade_at(const network *n, int64_t path, int64_t i)
{
    const int64_t *starts = n->works->stations.starts;
    const oro_point *at = n->at + i, before = at[-(i > starts[path])],
                    after = at[i + 1 < starts[path + 1]];
    const double run = plan_distance(before, *at) + plan_distance(*at, after);
    return (float)((after.z - before.z) / oro_max(run, n->carve->slack));
}

static void lay_road_pieces(const network *n)
{
    earthworks *e = n->works;
    lay_pieces(e, n->node, true);
    for (int64_t k = 0; k < e->pieces.count; k++) {
        piece *p = &e->pieces.items[k];
        p->start_grade = grade_at(n, p->path, p->first);
        p->end_grade = grade_at(n, p->path, p->first + p->parts);
    }
    pack_beds(e, n->node);
    if (has_angle(n->carve))
        size_road_banks(n);
    index_pieces(e, n->node);
}

void lay_roads(earthworks *e, oro_node *node, const oro_paths *paths, const int32_t *numbers)
{
    network n = {.works = e,
                 .carve = e->carve,
                 .node = node,
                 .fields = road_fields_of(node->in[CARVE_PATHS]->geometry)};
    lay_road_stations(&n, paths, numbers);
    join_roads(&n);
    lay_pieces(e, node, false);
    tie_roads(&n);
    probe_roads(&n);
    bank_bends(&n);
    grade_network(&n);
    set_back_abutments(&n);
    lay_road_pieces(&n);

    const void *const spent[] = {
        n.grounds,      n.edge_grounds, n.is_wet,           n.rings,
        n.partners,     n.ties.items,   n.overpasses.items, n.junctions.items,
        n.joints.items, n.pins.items,   n.tie_starts,       n.ties_by_station};
    for (size_t k = 0; k < ORO_COUNT(spent); k++)
        oro_release(node, spent[k]);
}
