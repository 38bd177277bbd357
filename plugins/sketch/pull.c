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

/* In meters, or as a share of a large zone: what its corners may be off by. */
#define CORNER_SLACK 1e-3
#define CORNER_SHARE 1e-9

/* Cuts a convex polygon at a side that is moved out by `slack`, and returns how many corners are
 * left. */
static int32_t cut_polygon(const oro_point *corners, int32_t count, half_plane side, double slack,
                           oro_point *into)
{
    int32_t kept = 0;
    for (int32_t k = 0; k < count; k++) {
        const oro_point a = corners[k], b = corners[(k + 1) % count];
        const double a_in = (a.x - side.x) * side.east + (a.y - side.y) * side.south - side.least +
                            slack,
                     b_in = (b.x - side.x) * side.east + (b.y - side.y) * side.south - side.least +
                            slack;
        if (a_in >= 0)
            into[kept++] = a;
        if ((a_in >= 0) != (b_in >= 0))
            into[kept++] = segment_point(a, b, a_in / (a_in - b_in));
    }
    return kept;
}

/* Most zones are thin strips and wedges, and so fill little of the box that they start with. */
static void add_zone(const zoning *z, zone term)
{
    const box b = term.bounds;
    const double slack =
        CORNER_SLACK + CORNER_SHARE * (fabs(b.west) + fabs(b.east) + fabs(b.north) + fabs(b.south));
    oro_point corners[2][4 << ZONE_SIDES];
    for (int32_t k = 0; k < 4; k++)
        corners[0][k] = (oro_point){k % 3 ? b.east : b.west, k < 2 ? b.north : b.south, 0};
    int32_t count = 4;
    for (int32_t k = 0; k < ZONE_SIDES; k++)
        count = cut_polygon(corners[k % 2], count, term.sides[k], slack, corners[(k + 1) % 2]);
    box tight = box_around(term.origin, term.origin, 0);
    for (int32_t k = 0; k < count; k++)
        tight = box_union(
            tight, box_around(corners[ZONE_SIDES % 2][k], corners[ZONE_SIDES % 2][k], slack));
    term.bounds = box_overlap(b, tight);
    ARRAY_PUSH(z->node, z->zones, term);
}

static void add_segment(const zoning *z, const line_segment *s)
{
    const oro_point way = heading_of(s), right = plan_right(way);
    const double reach = oro_max(s->from_radius, s->to_radius) + z->falloff;
    add_zone(z,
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
        add_zone(z, maximum);
    }
    add_zone(z, minimum);
}

void add_zones(oro_node *node, const linework *work, const polyline *line, bool is_ring,
               double falloff, zone_list *zones)
{
    const zoning z = {node, zones, falloff, line->inner_side};
    const line_segment *first = &work->segments[line->first],
                       *last = &work->segments[line->end - 1];
    if (same_place(first->from, first->to)) {
        ARRAY_PUSH(node, zones, around(&z, first->from, first->from_radius));
        return;
    }
    for (const line_segment *s = first; s <= last; s++) {
        add_joint(&z, s > first ? s - 1 : is_ring ? last : NULL, s);
        add_segment(&z, s);
    }
    if (!is_ring)
        add_joint(&z, last, NULL);
}

ORO_INLINE bool holds(half_plane side, double x, double y)
{
    return (x - side.x) * side.east + (y - side.y) * side.south > side.least;
}

/* Rounding keeps `holds` monotonic along a row, so a step or two from a guess finds exactly where
 * it changes. The guess is a column. */
ORO_INLINE column_range clip_columns(column_range columns, half_plane side, const double *x,
                                     double y, double guess)
{
    const bool at_first = holds(side, x[columns.first], y);
    if (at_first == holds(side, x[columns.end - 1], y))
        return at_first ? columns : (column_range){0, 0};
    int32_t change = (int32_t)oro_clamp(guess + 1, columns.first + 1, columns.end - 1);
    while (holds(side, x[change], y) == at_first)
        change++;
    while (holds(side, x[change - 1], y) != at_first)
        change--;
    return at_first ? (column_range){columns.first, change} : (column_range){change, columns.end};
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

ORO_INLINE void add_run(const zone *term, bool is_round, flank profile, const double *x, double y,
                        int32_t count, double *restrict pull, double *restrict moment)
{
    const zone z = *term;
    const double south = y - z.origin.y, per_meter = 1 / profile.falloff;
    for (int32_t i = 0; i < count; i++) {
        const double east = x[i] - z.origin.x;
        const double u = east * z.east + south * z.south, aside = south * z.east - east * z.south;
        const double distance = is_round ? sqrt(aside * aside + u * u) : fabs(aside);
        const double from_edge = distance - z.radius - z.widening * u;
        const double own = pull_at(oro_clamp(from_edge * per_meter, 0, 1), profile.sharpness);
        pull[i] += z.sign * own;
        moment[i] += z.sign * own * (z.origin.z + z.grade * u);
    }
}

/* The samples that a zone may hold, and those of its sides that pass through them. */
typedef struct {
    oro_rect rect;
    int32_t side_count;
    half_plane sides[ZONE_SIDES];
    double column[ZONE_SIDES],
        per_meter[ZONE_SIDES]; /* at a side's own y, and its gain southward */
} zone_part;

static void find_part(const zone *term, const pull_map *map, zone_part *part)
{
    part->rect = rect_within(map->grid, map->rect, term->bounds);
    part->side_count = 0;
    const box area = box_of_rect(map->grid, part->rect);
    if (!part->rect.width || misses(term, area))
        part->rect.height = 0;
    for (int32_t k = 0; k < ZONE_SIDES && part->rect.height; k++) {
        const half_plane side = term->sides[k];
        if (holds(side, side.east > 0 ? area.west : area.east,
                  side.south > 0 ? area.north : area.south))
            continue;
        const double per_east = fabs(side.east) > 1e-100 ? 1 / side.east : 0;
        part->column[part->side_count] =
            (side.x + side.least * per_east - map->x[0]) / map->grid->spacing;
        part->per_meter[part->side_count] = -side.south * per_east / map->grid->spacing;
        part->sides[part->side_count++] = side;
    }
}

ORO_INLINE column_range columns_in(const zone_part *part, const pull_map *map, double y)
{
    const int32_t left = (int32_t)(part->rect.x - map->rect.x);
    column_range columns = {left, left + part->rect.width};
    for (int32_t k = 0; k < part->side_count && columns.first < columns.end; k++)
        columns = clip_columns(columns, part->sides[k], map->x, y,
                               part->column[k] + (y - part->sides[k].y) * part->per_meter[k]);
    return columns;
}

void add_pull(const zone *term, flank profile, const pull_map *onto)
{
    zone_part part;
    find_part(term, onto, &part);
    for (int64_t row = part.rect.y; row < part.rect.y + part.rect.height; row++) {
        const double y = oro_grid_y(onto->grid, row);
        const column_range columns = columns_in(&part, onto, y);
        const int64_t start = (row - onto->rect.y) * onto->rect.width + columns.first;
        const int32_t count = columns.end - columns.first;
        const double *x = onto->x + columns.first;
        if (term->roundness != 0)
            add_run(term, true, profile, x, y, count, onto->pull + start, onto->moment + start);
        else
            add_run(term, false, profile, x, y, count, onto->pull + start, onto->moment + start);
    }
}

static bool are_four_zero(const double *pull)
{
    return !(oro_bits(pull[0]) | oro_bits(pull[1]) | oro_bits(pull[2]) | oro_bits(pull[3]));
}

const column_range *finish_pulls(oro_node *node, const pull_map *map)
{
    column_range *rows = oro_scratch(node, map->rect.height, sizeof *rows);
    for (int64_t y = 0; y < map->rect.height; y++) {
        double *pull = map->pull + y * map->rect.width;
        int32_t first = 0, end = map->rect.width;
        while (end - first >= 4 && are_four_zero(pull + first))
            first += 4;
        while (end - first >= 4 && are_four_zero(pull + end - 4))
            end -= 4;
        for (int32_t x = first; x < end; x++)
            pull[x] = oro_max(pull[x], 0);
        rows[y] = (column_range){first, end};
    }
    return rows;
}

void measure_behind(const zone *term, double side, const pull_map *samples, double *nearest,
                    double *behind)
{
    const zone z = *term;
    zone_part part;
    find_part(term, samples, &part);
    for (int64_t row = part.rect.y; z.sign > 0 && row < part.rect.y + part.rect.height; row++) {
        const double y = oro_grid_y(samples->grid, row), south = y - z.origin.y;
        const column_range columns = columns_in(&part, samples, y);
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
