#include "pull.h"
#include "within.h"
#include <orograph/kit/segment.h>

#include <float.h>

/* An outline's zones reach this far into it, in meters, so that they hold the line itself. */
#define OUTLINE_SLACK 1e-6

static const half_plane everywhere = {.least = -1};

static oro_point reversed(oro_point way)
{
    return (oro_point){-way.x, -way.y, 0};
}

static half_plane past(oro_point place, oro_point way, double least)
{
    return (half_plane){place.x, place.y, way.x, way.y, least};
}

/* What past(place, way, 0) leaves out, to the last bit. */
static half_plane not_past(oro_point place, oro_point way)
{
    return past(place, reversed(way), -DBL_MIN);
}

static oro_point heading_of(const line_segment *s)
{
    return plan_heading(s->from, s->to);
}

static double grade_of(const line_segment *s)
{
    return (s->to.z - s->from.z) / plan_distance(s->from, s->to);
}

/* The line whose zones are being listed. */
typedef struct {
    oro_node *node;
    zone_list *zones;
    double falloff;
    int32_t inner_side;
} zoning;

/* Away from an outline's area; nowhere for an open line. */
static oro_point outward(const zoning *z, oro_point way)
{
    return (oro_point){way.y * z->inner_side, -way.x * z->inner_side, 0};
}

static void add_segment(const zoning *z, const line_segment *s)
{
    const oro_point way = heading_of(s), right = plan_right(way);
    const double reach = oro_max(s->from_radius, s->to_radius) + z->falloff;
    ARRAY_PUSH(z->node, z->zones,
               (zone){.sides = {past(s->from, way, 0), past(s->to, reversed(way), 0),
                                past(s->from, right, z->inner_side < 0 ? -OUTLINE_SLACK : -reach),
                                past(s->from, reversed(right),
                                     z->inner_side > 0 ? -OUTLINE_SLACK : -reach)},
                      .bounds = box_around(s->from, s->to, reach),
                      .origin = s->from,
                      .east = way.x,
                      .south = way.y,
                      .sign = 1,
                      .grade = grade_of(s),
                      .radius = s->from_radius,
                      .widening = (s->to_radius - s->from_radius) / plan_distance(s->from, s->to)});
}

static zone around(const zoning *z, oro_point joint, double radius)
{
    return (zone){.sides = {everywhere, everywhere, everywhere, everywhere},
                  .bounds = box_around(joint, joint, radius + z->falloff),
                  .origin = joint,
                  .east = 1,
                  .roundness = 1,
                  .sign = 1,
                  .radius = radius};
}

/* Either segment is NULL at the end of an open line. */
static void add_joint(const zoning *z, const line_segment *before, const line_segment *after)
{
    zone joint = after ? around(z, after->from, after->from_radius)
                       : around(z, before->to, before->to_radius);
    const oro_point in = heading_of(before ? before : after);
    const oro_point out = heading_of(after ? after : before);
    const oro_point way = plan_heading((oro_point){0, 0, 0}, plan_step(in, out, 1));
    if (way.x != 0 || way.y != 0) {
        joint.east = way.x;
        joint.south = way.y;
    }
    joint.is_corner = before && after;
    zone minimum = joint, maximum = joint;
    if (before)
        minimum.sides[0] = not_past(joint.origin, reversed(in));
    if (after)
        minimum.sides[1] = not_past(joint.origin, out);
    if (before && after) {
        maximum.sides[0] = past(joint.origin, reversed(in), 0);
        maximum.sides[1] = past(joint.origin, out, 0);
        maximum.sides[2] = minimum.sides[2] =
            past(joint.origin, outward(z, plan_step(in, out, 1)), -DBL_MIN);
        maximum.sign = -1;
        ARRAY_PUSH(z->node, z->zones, maximum);
    }
    ARRAY_PUSH(z->node, z->zones, minimum);
}

void add_zones(oro_node *node, const linework *work, const polyline *line, double falloff,
               zone_list *zones)
{
    const zoning z = {node, zones, falloff, line->inner_side};
    const line_segment *first = &work->segments[line->first],
                       *last = &work->segments[line->end - 1];
    if (same_place(first->from, first->to)) {
        ARRAY_PUSH(node, zones, around(&z, first->from, first->from_radius));
        return;
    }
    for (const line_segment *s = first; s <= last; s++) {
        add_joint(&z, s > first ? s - 1 : line->inner_side ? last : NULL, s);
        add_segment(&z, s);
    }
    if (!line->inner_side)
        add_joint(&z, last, NULL);
}

ORO_INLINE bool holds(half_plane side, double x, double y)
{
    return (x - side.x) * side.east + (y - side.y) * side.south > side.least;
}

/* Columns `first` to `end` - 1. */
typedef struct {
    int32_t first, end;
} column_range;

/* Rounding keeps `holds` monotonic along a row, so a bisection finds exactly where it changes. */
ORO_INLINE column_range clip_columns(column_range columns, half_plane side, const double *x,
                                     double y)
{
    int32_t low = columns.first, high = columns.end - 1;
    const bool at_first = holds(side, x[low], y);
    if (at_first == holds(side, x[high], y))
        return at_first ? columns : (column_range){0, 0};
    while (high - low > 1) {
        const int32_t middle = (low + high) / 2;
        const bool is_same = holds(side, x[middle], y) == at_first;
        low = is_same ? middle : low;
        high = is_same ? high : middle;
    }
    return at_first ? (column_range){columns.first, high} : (column_range){high, columns.end};
}

static bool misses(const zone *term, box area)
{
    for (int32_t k = 0; k < ZONE_SIDES; k++) {
        const half_plane side = term->sides[k];
        if (!holds(side, side.east > 0 ? area.east : area.west,
                   side.south > 0 ? area.south : area.north))
            return true;
    }
    return false;
}

static void add_run(const zone *term, flank profile, const double *x, double y, int32_t count,
                    double *restrict pull, double *restrict moment)
{
    const zone z = *term;
    const double south = y - z.origin.y, per_meter = 1 / profile.falloff;
    for (int32_t i = 0; i < count; i++) {
        const double east = x[i] - z.origin.x;
        const double u = east * z.east + south * z.south, aside = south * z.east - east * z.south;
        const double distance = sqrt(aside * aside + z.roundness * u * u);
        const double from_edge = distance - z.radius - z.widening * u;
        const double own = pull_at(oro_clamp(from_edge * per_meter, 0, 1), profile.sharpness);
        pull[i] += z.sign * own;
        moment[i] += z.sign * own * (z.origin.z + z.grade * u);
    }
}

/* The samples that a zone may hold. */
static oro_rect part_in(const zone *term, const pull_map *map)
{
    const oro_rect part = rect_within(map->grid, map->rect, term->bounds);
    const bool is_empty = !part.width || !part.height || misses(term, box_of_rect(map->grid, part));
    return is_empty ? (oro_rect){0, 0, 0, 0} : part;
}

ORO_INLINE column_range columns_in(const zone *term, const pull_map *map, oro_rect part, double y)
{
    const int32_t left = (int32_t)(part.x - map->rect.x);
    column_range columns = {left, left + part.width};
    for (int32_t k = 0; k < ZONE_SIDES && columns.first < columns.end; k++)
        columns = clip_columns(columns, term->sides[k], map->x, y);
    return columns;
}

void add_pull(const zone *term, flank profile, const pull_map *onto)
{
    const oro_rect part = part_in(term, onto);
    for (int64_t row = part.y; row < part.y + part.height; row++) {
        const double y = oro_grid_y(onto->grid, row);
        const column_range columns = columns_in(term, onto, part, y);
        const int64_t start = (row - onto->rect.y) * onto->rect.width + columns.first;
        if (columns.first < columns.end)
            add_run(term, profile, onto->x + columns.first, y, columns.end - columns.first,
                    onto->pull + start, onto->moment + start);
    }
}

void measure_behind(const zone *term, double side, const pull_map *samples, double *nearest,
                    double *behind)
{
    const zone z = *term;
    const oro_rect part = part_in(term, samples);
    for (int64_t row = part.y; z.sign > 0 && row < part.y + part.height; row++) {
        const double y = oro_grid_y(samples->grid, row), south = y - z.origin.y;
        const column_range columns = columns_in(term, samples, part, y);
        const int64_t start = (row - samples->rect.y) * samples->rect.width;
        for (int32_t i = columns.first; i < columns.end; i++) {
            const double east = samples->x[i] - z.origin.x;
            const double u = east * z.east + south * z.south,
                         right = south * z.east - east * z.south;
            const double distance = sqrt(right * right + z.roundness * u * u);
            const double off = side * right > 0 ? 0 : z.is_corner != 0 ? distance : fabs(right);
            const bool is_nearest = distance < nearest[start + i];
            behind[start + i] = is_nearest ? off - z.radius - z.widening * u : behind[start + i];
            nearest[start + i] = is_nearest ? distance : nearest[start + i];
        }
    }
}
