/* Works out how high the beds of rivers and ditches lie, at stations about a sample apart. */
#include "rivers.h"

#include "common/course.h"
#include <orograph/kit/segment.h>

enum { PROBES_AT_ONCE = 1 << 15 };

/* As a share of `depth`. From a half on, a lake would no longer hold its outlet's water. */
#define MOST_EASING 0.45
/* See size_banks. */
#define BANK_TAPER 0.5

typedef struct {
    earthworks *works;
    oro_point *stations;
    oro_point *probes[PROBES]; /* by station; one after another in memory */
} bed_probes;

/* A source has its first probe behind it, where the water must be held as well. */
static void place_probes(const bed_probes *s)
{
    const oro_paths *paths = &s->works->stations;
    for (int64_t p = 0; p < paths->count; p++)
        for (int64_t i = paths->starts[p]; i < paths->starts[p + 1]; i++) {
            const bool is_first = i == paths->starts[p], is_last = i + 1 == paths->starts[p + 1];
            const oro_point at = s->stations[i];
            const oro_point way =
                plan_tangent(s->stations[i - !is_first], at, s->stations[i + !is_last]);
            const double reach = water_reach(s->works, i);
            s->probes[ON_LINE][i] = plan_step(at, way, is_first ? -reach : 0);
            s->probes[ON_LEFT][i] = plan_step(at, plan_right(way), -reach);
            s->probes[ON_RIGHT][i] = plan_step(at, plan_right(way), reach);
        }
}

static void note_lakes(const bed_probes *s, oro_node *node, const bool *is_in_lake)
{
    earthworks *e = s->works;
    const int64_t count = point_count(&e->stations);
    e->lake_levels = oro_alloc(node, count, sizeof *e->lake_levels);
    e->is_in_lake = oro_alloc(node, count, sizeof *e->is_in_lake);
    for (int64_t i = 0; i < count; i++) {
        const bool *wet = is_in_lake + PROBES * i;
        e->is_in_lake[i] = wet[ON_LINE] && wet[ON_LEFT] && wet[ON_RIGHT];
        e->lake_levels[i] = wet[ON_LINE] ? s->probes[ON_LINE][i].z : NAN;
    }
}

/* A station's probes go together, so that the ground along a river is computed once. */
static void probe_stations(const bed_probes *s, oro_node *node)
{
    const int64_t count = PROBES * point_count(&s->works->stations);
    bool *is_in_lake = oro_scratch(node, count + 1, sizeof *is_in_lake);
    oro_point *together = oro_scratch(node, PROBES_AT_ONCE, sizeof *together);
    for (int64_t first = 0; first < count; first += PROBES_AT_ONCE) {
        const int64_t end = oro_clampi(first + PROBES_AT_ONCE, 0, count);
        for (int64_t i = first; i < end; i++)
            together[i - first] = s->probes[i % PROBES][i / PROBES];
        probe_ground(s->works, node, together, end - first, is_in_lake + first);
        for (int64_t i = first; i < end; i++)
            s->probes[i % PROBES][i / PROBES].z = together[i - first].z;
    }
    if (node->in[CARVE_LAKES]->type)
        note_lakes(s, node, is_in_lake);
}

/* Sinks each river until its water stands no higher than its banks. Meanwhile z is the water's. */
static void sink_below_banks(const bed_probes *s, oro_node *node)
{
    earthworks *e = s->works;
    for (int64_t p = 0; p < e->stations.count; p++)
        for (int64_t i = e->stations.starts[p];
             is_river(&e->stations, p) && i < e->stations.starts[p + 1]; i++) {
            const double water = water_depth(e, i);
            const double over_floor =
                s->probes[ON_LINE][i].z + (i == e->stations.starts[p] ? 0 : water);
            const double banks = oro_min(s->probes[ON_LEFT][i].z, s->probes[ON_RIGHT][i].z);
            s->stations[i].z = oro_min(s->stations[i].z + water, oro_min(over_floor, banks));
        }
    run_downhill(node, &e->stations, s->stations);
    /* No river's water is lower than the sea. Without a sea this compares with NaN. */
    for (int64_t p = 0; p < e->stations.count; p++)
        for (int64_t i = e->stations.starts[p];
             is_river(&e->stations, p) && i < e->stations.starts[p + 1]; i++)
            s->stations[i].z = oro_max(s->stations[i].z, e->carve->sea_level) - water_depth(e, i);
    pack_beds(e, node);
}

/* Where a river crosses a hollow, its bed drops at once, like a weir. Each station is lowered to
 * the mean of the bed ahead, but by less than half the depth, so that true falls stay. */
static void ease_steps(const bed_probes *s, oro_node *node)
{
    const earthworks *e = s->works;
    for (int64_t p = 0; p < e->stations.count; p++) {
        const int64_t count = e->stations.starts[p + 1] - e->stations.starts[p];
        oro_point *at = s->stations + e->stations.starts[p];
        if (!is_river(&e->stations, p))
            continue;
        double *alongs = oro_alloc(node, 2 * count + 1, sizeof *alongs), *sums = alongs + count;
        for (int64_t i = 0; i < count; i++) {
            alongs[i] = i ? alongs[i - 1] + plan_distance(at[i - 1], at[i]) : 0;
            sums[i + 1] = sums[i] + at[i].z;
        }
        for (int64_t i = 0, end = 1; i < count; i++) {
            while (end < count && alongs[end] - alongs[i] <= e->carve->smooth)
                end++;
            end += end == i;
            const double mean = (sums[end] - sums[i]) / (double)(end - i);
            const double depth = depth_of(e->carve, e->stations.widths[e->stations.starts[p] + i]);
            at[i].z = oro_clamp(mean, at[i].z - MOST_EASING * depth, at[i].z);
        }
        oro_release(node, alongs);
    }
}

/* The last station of a river that is on land, or the one before its first. */
static int64_t last_on_land(const bed_probes *s, int64_t path)
{
    const oro_paths *paths = &s->works->stations;
    int64_t i = paths->starts[path + 1] - 1;
    while (i >= paths->starts[path] && s->probes[ON_LINE][i].z <= s->works->carve->sea_level)
        i--;
    return i;
}

/* Past the shore the bed rises to the sea's floor, as the bar of a real mouth does. */
static void raise_bars(const bed_probes *s, oro_node *node)
{
    earthworks *e = s->works;
    e->shores = oro_alloc(node, e->stations.count, sizeof *e->shores);
    for (int64_t p = 0; p < e->stations.count; p++) {
        const int64_t last = e->stations.starts[p + 1] - 1;
        const int64_t shore = oro_clampi(last_on_land(s, p) + 1, 0, last);
        e->shores[p] = is_river(&e->stations, p) ? shore : last;
        for (int64_t i = e->shores[p] + 1; i <= last; i++) {
            const double share = oro_smoothstep((double)shore, (double)last, (double)i);
            const double floor = oro_max(s->probes[ON_LINE][i].z, s->stations[i].z);
            s->stations[i].z = oro_mix(s->stations[i].z, floor, share);
        }
    }
    pack_beds(e, node);
}

/* How far the ground beside each station lies above the edge of its bed. */
static void size_river_banks(const bed_probes *s, oro_node *node)
{
    earthworks *e = s->works;
    e->banks = oro_alloc(node, point_count(&e->stations), sizeof *e->banks);
    for (int64_t i = 0; i < point_count(&e->stations); i++)
        e->banks[i] =
            (float)(oro_max(s->probes[ON_LEFT][i].z, s->probes[ON_RIGHT][i].z) - s->stations[i].z);
    size_banks(e, BANK_TAPER);
}

/* At a junction or a hairpin, one stretch cuts into the banks of another. */
static void cut_banks(const bed_probes *s, oro_node *node)
{
    const int64_t count = point_count(&s->works->stations);
    float *levels = oro_alloc(node, count, sizeof *levels);
    for (int64_t i = 0; i < count; i++)
        levels[i] = (float)(s->stations[i].z + water_depth(s->works, i));
    cut_probes(s->works, node, s->probes[ON_LEFT], levels, count);
    cut_probes(s->works, node, s->probes[ON_RIGHT], levels, count);
    oro_release(node, levels);
}

/* A lake holds a river at its own level, back upstream and for two stations past its outlet. */
static void back_up_water(earthworks *e, oro_node *node)
{
    const oro_paths *paths = &e->stations;
    e->floors = oro_alloc(node, point_count(paths), sizeof *e->floors);
    for (int64_t p = 0; p < paths->count; p++) {
        double level = -INFINITY;
        for (int64_t i = paths->starts[p + 1] - 1; i >= paths->starts[p]; i--) {
            const double bed = paths->points[i].z, depth = depth_of(e->carve, paths->widths[i]);
            level = oro_max(i < end_on_land(e, p) - 1 ? level : -INFINITY, bed + water_depth(e, i));
            for (int64_t k = oro_clampi(i - 2, paths->starts[p], i); k <= i; k++)
                if (e->lake_levels[k] <= bed + 1.5 * depth)
                    level = oro_max(level, e->lake_levels[k]);
            e->floors[i] = (float)(level - water_depth(e, i));
        }
    }
}

void raise_levees(earthworks *e, oro_node *node)
{
    const float none = -1e9f;
    const carve *c = e->carve;
    e->levees = oro_alloc(node, point_count(&e->stations), sizeof *e->levees);
    for (int64_t p = 0; p < e->stations.count; p++)
        for (int64_t i = e->stations.starts[p]; i < e->stations.starts[p + 1]; i++) {
            const double level = e->stations.points[i].z + water_depth(e, i);
            const bool is_open_water = i >= end_on_land(e, p) || level <= c->sea_level ||
                                       (e->lake_levels && oro_given(e->lake_levels[i]));
            e->levees[i] = is_river(&e->stations, p) && !is_open_water ? (float)level : none;
        }
}

static oro_point *lay_river_stations(earthworks *e, oro_node *node, const oro_paths *paths)
{
    oro_paths lines = turned_downhill(e, node, paths);
    if (oro_given(e->carve->sea_level)) {
        const oro_paths whole = lines;
        lines = end_in_the_sea(e, node, &whole);
        release_paths(node, &whole);
    }
    if (e->carve->floodplain > 0)
        approach_stems(e->carve, node, &lines, (oro_point *)lines.points);
    oro_point *stations = lay_stations(e, node, &lines, NULL);
    release_paths(node, &lines);
    lay_pieces(e, node, false);
    return stations;
}

static void start_beds(const bed_probes *s)
{
    const oro_paths *paths = &s->works->stations;
    for (int64_t p = 0; p < paths->count; p++)
        for (int64_t i = paths->starts[p]; i < paths->starts[p + 1]; i++) {
            const bool is_turned = paths->flags[p] & PATH_TURNED_ROUND;
            s->stations[i].z = (is_turned ? s->probes[ON_LINE] : s->stations)[i].z -
                               depth_of(s->works->carve, paths->widths[i]);
        }
}

void lay_beds(earthworks *e, oro_node *node, const oro_paths *paths)
{
    bed_probes s = {.works = e, .stations = lay_river_stations(e, node, paths)};
    const int64_t count = point_count(&e->stations);
    oro_point *probes = oro_alloc(node, PROBES * count, sizeof *probes);
    for (int k = 0; k < PROBES; k++)
        s.probes[k] = probes + k * count;
    place_probes(&s);
    probe_stations(&s, node);
    start_beds(&s);
    sink_below_banks(&s, node);
    if (e->carve->smooth > 0) {
        ease_steps(&s, node);
        sink_below_banks(&s, node);
    }
    if (has_angle(e->carve))
        size_river_banks(&s, node);
    index_pieces(e, node);

    cut_banks(&s, node);
    sink_below_banks(&s, node);
    if (oro_given(e->carve->sea_level))
        raise_bars(&s, node);
    if (e->lake_levels)
        back_up_water(e, node);
    if (e->level)
        raise_levees(e, node);
    oro_release(node, probes);
}
