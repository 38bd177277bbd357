#include "course.h"

#include "places.h"
#include <orograph/kit/reach.h>
#include <orograph/kit/segment.h>

#include <orograph/math.h>

/* On ground that is endless or has more samples than this, lines that would need over MOST_PROBES
 * are draped on a coarser level, so that they cost little wherever one looks. */
#define MOST_FINE_SAMPLES 134217728.0
enum { MOST_PROBES = 4096, COARSEST_DRAPING = 8 };

static void find_junctions(oro_node *node, const oro_paths *paths, junction *ends)
{
    /* Nearly every search fails, and in a sparse table it does so at its first slot. */
    place_table mouths =
        place_table_create(node, paths->count + oro_clampi(15 * paths->count, 0, 1 << 16));
    junction *at_mouth = oro_scratch(node, paths->count + 1, sizeof *at_mouth);
    for (int64_t p = 0; p < paths->count; p++) {
        const oro_point last = paths->points[paths->starts[p + 1] - 1];
        at_mouth[place_number(node, &mouths, last.x, last.y)] = (junction){-1, -1};
    }
    for (int64_t p = paths->count - 1; p >= 0; p--) {
        const oro_point last = paths->points[paths->starts[p + 1] - 1];
        for (int64_t i = paths->starts[p]; i < paths->starts[p + 1]; i++) {
            const int32_t mouth = place_find(&mouths, paths->points[i].x, paths->points[i].y);
            if (mouth >= 0 && !same_place(paths->points[i], last))
                at_mouth[mouth] = (junction){p, i};
        }
    }
    for (int64_t p = 0; p < paths->count; p++) {
        const oro_point last = paths->points[paths->starts[p + 1] - 1];
        ends[p] = at_mouth[place_find(&mouths, last.x, last.y)];
    }
    place_table_release(node, &mouths);
}

confluences find_confluences(oro_node *node, const oro_paths *paths)
{
    const confluences found = {oro_scratch(node, paths->count + 1, sizeof(junction)),
                               oro_scratch(node, paths->count + 1, sizeof(int64_t))};
    find_junctions(node, paths, found.ends);

    int64_t *waiting = oro_alloc(node, paths->count, sizeof *waiting), count = 0;
    for (int64_t p = 0; p < paths->count; p++)
        if (found.ends[p].path >= 0)
            waiting[found.ends[p].path]++;
    for (int64_t p = 0; p < paths->count; p++)
        if (!waiting[p])
            found.order[count++] = p;
    for (int64_t i = 0; i < count; i++) {
        const int64_t next = found.ends[found.order[i]].path;
        if (next >= 0 && !--waiting[next])
            found.order[count++] = next;
    }
    /* What is left flows round in a ring, which has no order. Such paths count as not joined. */
    for (int64_t p = 0; p < paths->count; p++)
        if (waiting[p]) {
            found.order[count++] = p;
            found.ends[p] = (junction){-1, -1};
        }
    oro_release(node, waiting);
    return found;
}

void run_downhill(oro_node *node, const oro_paths *paths, oro_point *points)
{
    const confluences joins = find_confluences(node, paths);
    for (int64_t k = 0; k < paths->count; k++) {
        const int64_t p = joins.order[k], last = paths->starts[p + 1] - 1;
        const junction end = joins.ends[p];
        if (!is_river(paths, p))
            continue;
        for (int64_t i = paths->starts[p]; i < last; i++)
            points[i + 1].z = oro_min(points[i + 1].z, points[i].z);
        if (end.path >= 0 && is_river(paths, end.path))
            points[end.point].z = oro_min(points[end.point].z, points[last].z);
    }
    for (int64_t p = 0; p < paths->count; p++)
        if (joins.ends[p].path >= 0 && is_river(paths, p) && is_river(paths, joins.ends[p].path))
            points[paths->starts[p + 1] - 1].z = points[joins.ends[p].point].z;
}

int64_t parts_of(double length, double step)
{
    return (int64_t)oro_clamp(ceil(length / step), 1, MOST_POINTS);
}

static double path_length(const oro_paths *paths, int64_t path)
{
    double length = 0;
    for (int64_t i = paths->starts[path] + 1; i < paths->starts[path + 1]; i++)
        length += plan_distance(paths->points[i - 1], paths->points[i]);
    return length;
}

double total_length(const oro_paths *paths)
{
    double length = 0;
    for (int64_t p = 0; p < paths->count; p++)
        length += path_length(paths, p);
    return length;
}

void check_point_limit(oro_node *node, const oro_paths *paths, double step, const char *remedy)
{
    const double length = total_length(paths);
    if (!(length / step <= MOST_POINTS))
        oro_fail(node, "%g m of paths in steps of %g m make more than %.0f points; %s", length,
                 step, MOST_POINTS, remedy);
}

void take_all_of(oro_node *node, int32_t input)
{
    node->in[input]->reach = INFINITY;
}

void stay_with(oro_node *node, int32_t input)
{
    const bool moves = node->world->margin && node->in[input]->extent == ORO_EXTENT_GRID;
    node->out[0]->extent = moves ? ORO_EXTENT_GRID : ORO_EXTENT_FIXED;
}

void prepare_draping(oro_node *node, int32_t input)
{
    oro_port *ground = node->in[input];
    const oro_grid *grid = &ground->finest;
    if (!ground->type)
        return;
    ground->other_levels |= node->level ? FINEST_LEVEL : 0;
    if (ground->is_number ||
        (!grid->margin && (double)grid->width * (double)grid->height <= MOST_FINE_SAMPLES))
        return;
    for (int32_t level = 2; level <= COARSEST_DRAPING; level += 2)
        ground->other_levels |= 1u << level;
}

int32_t draping_level(const oro_node *node, int32_t input, double probes, double length)
{
    const oro_port *ground = node->in[input];
    int32_t level = 0;
    while (probes > MOST_PROBES && length / ground->finest.spacing > MOST_PROBES << level &&
           ground->other_levels >> (level + 2) & 1)
        level += 2;
    return level;
}

/* How many places are looked at on the way to point i of a path, that point included. */
static int64_t probes_up_to(const oro_paths *paths, int64_t path, int64_t i, double spacing)
{
    if (i == paths->starts[path] || !is_river(paths, path))
        return 1;
    return parts_of(plan_distance(paths->points[i - 1], paths->points[i]), spacing);
}

void drape_paths(oro_node *node, int32_t input, const oro_paths *paths, oro_point *points)
{
    double wanted = (double)point_count(paths);
    for (int64_t p = 0; p < paths->count; p++)
        wanted += is_river(paths, p) ? path_length(paths, p) / node->in[input]->finest.spacing : 0;
    const int32_t level = draping_level(node, input, wanted, total_length(paths));
    const double spacing = node->in[input]->finest.spacing * (1 << level);
    check_point_limit(node, paths, spacing, "shorten them, or use coarser ground");
    ARRAY(oro_point) probes = {0};
    for (int64_t p = 0; p < paths->count; p++)
        for (int64_t i = paths->starts[p]; i < paths->starts[p + 1]; i++) {
            const int64_t parts = probes_up_to(paths, p, i, spacing);
            for (int64_t k = 1; k < parts; k++)
                ARRAY_PUSH(node, &probes,
                           segment_point(points[i - 1], points[i], (double)k / (double)parts));
            ARRAY_PUSH(node, &probes, points[i]);
        }
    if (!probes.count)
        return;
    oro_drape_level(node, input, level, probes.items, probes.count);

    const oro_point *probe = probes.items;
    for (int64_t p = 0; p < paths->count; p++)
        for (int64_t i = paths->starts[p]; i < paths->starts[p + 1]; i++) {
            points[i].z = INFINITY;
            for (int64_t k = probes_up_to(paths, p, i, spacing); k > 0; k--)
                points[i].z = oro_min(points[i].z, (probe++)->z);
        }
    oro_release(node, probes.items);
    run_downhill(node, paths, points);
}

void warn_if_wider_than_map(oro_node *node, const oro_grid *map, double width)
{
    const double across = (oro_min((double)map->width, (double)map->height) - 1) * map->spacing;
    if (width > across && !map->margin)
        oro_warn(node, "a width of %g m is wider than the map, which is %g m across", width,
                 across);
}

const oro_paths *input_paths(oro_node *node, int32_t input, const char *consequence)
{
    const oro_paths *paths = node->in[input]->geometry;
    if (!paths->count)
        oro_warn(node, "there are no paths, so %s", consequence);
    return paths;
}
