/* The water of each river: a strip of triangles between ribs that lie across the line. Inside a
 * tight bend the ribs would cross, so that edge waits at one vertex while the other fans round. */
#include "rivers.h"

#include "common/course.h"
#include "common/mesh_builder.h"
#include <orograph/kit/segment.h>

enum { LEFT, RIGHT };
enum { MOST_RIBS_COMPARED = 96 /* each way */ };
#define RIB_COSINE 0.985 /* 10 degrees between one rib and the next */

typedef struct {
    oro_point center; /* z is the water's level */
    oro_point way;
    double reach, along;
    bool is_in_lake;
} rib;

typedef struct {
    const earthworks *works;
    mesh_builder *water;
    ARRAY(rib) ribs;
    double per_meter; /* of v */
    oro_point edges[2];
    int64_t vertices[2]; /* at the edges, or -1 until a triangle needs them */
    int64_t edge_ribs[2];
} stripper;

static double cosine(oro_point a, oro_point b)
{
    return a.x * b.x + a.y * b.y;
}

static double level_at(const earthworks *e, int64_t station)
{
    return (e->floors ? e->floors[station] : e->stations.points[station].z) +
           water_depth(e, station);
}

/* Ribs at one place that turn from the way of `from` to `to`. */
static void add_fan(stripper *s, rib from, oro_point to, int32_t depth)
{
    if (cosine(from.way, to) >= RIB_COSINE || depth > 5) {
        from.way = to;
        ARRAY_PUSH(s->water->node, &s->ribs, from);
        return;
    }
    const oro_point zero = {0, 0, 0};
    const oro_point middle = plan_tangent(plan_step(zero, from.way, -1), zero, to);
    add_fan(s, from, middle, depth + 1);
    from.way = middle;
    add_fan(s, from, to, depth + 1);
}

/* Short ribs behind the source fill the round end of the bed. */
static void add_round_start(stripper *s, rib source)
{
    static const double behind[] = {0.98, 0.85, 0.5}, across[] = {0.19, 0.52, 0.86};
    for (size_t k = 0; k < ORO_COUNT(behind); k++) {
        rib cap = source;
        cap.along = -behind[k] * source.reach;
        cap.center = plan_step(source.center, source.way, cap.along);
        cap.reach *= across[k];
        ARRAY_PUSH(s->water->node, &s->ribs, cap);
    }
}

/* Whether the strip would stray from the river if it went from `last` straight past `here`. */
static bool is_needed(const rib *last, const rib *here, double next_level, double depth)
{
    const double slack = depth / 8;
    return here->along - last->along >= here->reach || last->center.z - next_level > slack ||
           cosine(last->way, here->way) < RIB_COSINE || last->is_in_lake != here->is_in_lake;
}

/* An endless river is drawn from anchor to anchor. Over each part v grows by a whole number, so
 * that a texture goes on. */
static void place_ribs(stripper *s, int64_t path, int64_t first, int64_t count)
{
    const earthworks *e = s->works;
    const oro_point *line = e->stations.points + first;
    const bool is_source = first == e->stations.starts[path];
    const bool is_mouth = first + count == end_on_land(e, path);
    double along = 0, widest = 1e-3;
    s->ribs.count = 0;
    for (int64_t i = 0; i < count; i++) {
        const bool is_last = i + 1 == count;
        const oro_point before = line[i - (i || !is_source)];
        const oro_point after = line[i + !(is_last && is_mouth)];
        const oro_point in = plan_heading(before, line[i]), out = plan_heading(line[i], after);
        along += i ? plan_distance(before, line[i]) : 0;
        rib here = {{line[i].x, line[i].y, level_at(e, first + i)},
                    plan_tangent(before, line[i], after),
                    water_reach(e, first + i),
                    along,
                    e->is_in_lake && e->is_in_lake[first + i]};
        widest = oro_max(widest, e->stations.widths[first + i]);
        if (i == 0 && is_source)
            add_round_start(s, here);
        const bool is_end = (i == 0 && is_source) || (is_last && is_mouth);
        if (!is_end && cosine(in, out) < RIB_COSINE) {
            here.way = in;
            ARRAY_PUSH(s->water->node, &s->ribs, here);
            if (!is_last)
                add_fan(s, here, out, 0);
        } else if (i == 0 || is_last ||
                   is_needed(&ARRAY_LAST(&s->ribs), &here, level_at(e, first + i + 1),
                             water_depth(e, first + i))) {
            ARRAY_PUSH(s->water->node, &s->ribs, here);
        }
    }
    s->per_meter = e->carve->side > 0 && along > 0 ? oro_round(along / widest) / along : 1 / widest;
}

/* Whether the end of a rib lies in the water of another part of the same bend. */
static bool is_under_water(const stripper *s, const rib *own, oro_point end)
{
    for (int64_t step = -1; step <= 1; step += 2)
        for (int64_t k = 1, i = own - s->ribs.items + step;
             k <= MOST_RIBS_COMPARED && i >= 0 && i < s->ribs.count; k++, i += step) {
            const rib *other = &s->ribs.items[i];
            if (own->along <= 0 || fabs(other->along - own->along) > 4 * own->reach)
                break;
            const double reach = 0.98 * oro_min(other->reach, own->reach);
            if (plan_distance_squared(other->center, end) < reach * reach)
                return true;
        }
    return false;
}

static oro_point rib_end(const stripper *s, const rib *r, int side)
{
    const oro_grid *grid = &s->water->node->finest;
    oro_point end = plan_step(r->center, plan_right(r->way), side == RIGHT ? r->reach : -r->reach);
    if (!grid->margin) {
        end.x = oro_clamp(end.x, grid->origin_x, oro_grid_x(grid, grid->width - 1));
        end.y = oro_clamp(end.y, grid->origin_y, oro_grid_y(grid, grid->height - 1));
    }
    return mesh_rounded(s->water, end);
}

static uint32_t edge_vertex(stripper *s, int side)
{
    const rib *r = &s->ribs.items[s->edge_ribs[side]];
    if (s->vertices[side] < 0) {
        const rib *before = r - (r > s->ribs.items), *after = r + (r < &ARRAY_LAST(&s->ribs));
        const double drop = before->center.z - after->center.z, run = after->along - before->along;
        const double length = sqrt(drop * drop + run * run);
        const oro_point normal =
            length > 1e-100
                ? (oro_point){r->way.x * drop / length, r->way.y * drop / length, run / length}
                : (oro_point){0, 0, 1};
        s->vertices[side] =
            mesh_vertex(s->water, s->edges[side], normal, side, r->along * s->per_meter);
    }
    return (uint32_t)s->vertices[side];
}

static void move_edge(stripper *s, int side, const rib *r)
{
    s->edges[side] = rib_end(s, r, side);
    s->edge_ribs[side] = r - s->ribs.items;
    s->vertices[side] = -1;
}

/* Whether a triangle faces up by more than rounding in a file could undo. */
static bool faces_up(const stripper *s, oro_point a, oro_point b, oro_point c)
{
    const oro_grid *grid = &s->water->node->finest;
    const double far = fabs(c.x - grid->origin_x) + fabs(c.y - grid->origin_y);
    return -side_of(a, b, c) > 2.5e-7 * far * (plan_distance(a, c) + plan_distance(b, c));
}

/* Brings one edge up to a rib with a triangle, unless that would fold the strip. */
static bool advance(stripper *s, int side, const rib *r)
{
    const oro_point end = rib_end(s, r, side);
    if (!faces_up(s, s->edges[LEFT], s->edges[RIGHT], end) || is_under_water(s, r, end))
        return false;
    const uint32_t left = edge_vertex(s, LEFT), right = edge_vertex(s, RIGHT);
    move_edge(s, side, r);
    mesh_triangle(s->water, left, right, edge_vertex(s, side));
    return true;
}

/* An edge that waits sinks with the river, or it would stand above the inner bank. */
static void wait_at_bend(stripper *s, int side, const rib *r)
{
    s->edges[side].z = r->center.z;
    if (s->vertices[side] >= 0)
        s->water->positions.items[3 * s->vertices[side] + 1] = (float)r->center.z;
}

static void start_at(stripper *s, const rib *r)
{
    move_edge(s, LEFT, r);
    move_edge(s, RIGHT, r);
}

static void join_ribs(stripper *s)
{
    for (int64_t i = 0; i < s->ribs.count; i++) {
        const rib *r = &s->ribs.items[i];
        if (i == 0 || (r->is_in_lake && r[-1].is_in_lake)) {
            start_at(s, r);
            continue;
        }
        const bool right_moved = advance(s, RIGHT, r);
        if (!advance(s, LEFT, r))
            wait_at_bend(s, LEFT, r);
        if (!right_moved && !advance(s, RIGHT, r))
            wait_at_bend(s, RIGHT, r);
        /* No triangle yet: the strip is still off the map, or too narrow for one. */
        if (s->vertices[LEFT] < 0)
            start_at(s, r);
    }
}

/* Between samples the ground is not quite the bank that was planned, most of all at the lip of a
 * fall. Where it is lower than the water's edge, the edge goes down to it. */
static void rest_on_the_ground(const earthworks *e, mesh_builder *water, int64_t first)
{
    oro_node *node = water->node;
    const oro_grid *grid = &node->finest;
    const int64_t count = water->positions.count / 3 - first;
    float *positions = water->positions.items + 3 * first;
    oro_point *corners = oro_alloc(node, 4 * count, sizeof *corners);
    for (int64_t i = 0; i < 4 * count; i++) {
        const float *vertex = positions + i / 4 * 3;
        corners[i].x =
            grid->origin_x + (floor(vertex[0] / grid->spacing) + (double)(i & 1)) * grid->spacing;
        corners[i].y = grid->origin_y +
                       (floor(vertex[2] / grid->spacing) + (double)(i >> 1 & 1)) * grid->spacing;
    }
    probe_ground(e, node, corners, 4 * count, NULL);
    cut_probes(e, node, corners, NULL, 4 * count);
    for (int64_t i = 0; i < count; i++) {
        float *vertex = positions + 3 * i;
        const oro_point *around = corners + 4 * i;
        const double x = vertex[0] / grid->spacing, y = vertex[2] / grid->spacing;
        const double ground =
            oro_mix(oro_mix(around[0].z, around[1].z, x - floor(x)),
                    oro_mix(around[2].z, around[3].z, x - floor(x)), y - floor(y));
        vertex[1] = oro_maxf(oro_minf(vertex[1], (float)ground), (float)e->carve->sea_level);
    }
    oro_release(node, corners);
}

void add_water(const earthworks *e, mesh_builder *water)
{
    oro_node *node = water->node;
    const int64_t first_vertex = water->positions.count / 3;
    const oro_paths *paths = &e->stations;
    stripper s = {.works = e, .water = water};
    for (int64_t p = 0; p < paths->count; p++) {
        const int64_t end = is_river(paths, p) ? end_on_land(e, p) : 0;
        oro_progress(node, (double)p / (double)paths->count);
        for (int64_t first = paths->starts[p], last = first + 1; last < end; last++) {
            if (last + 1 < end && !is_anchored(e, last))
                continue;
            place_ribs(&s, p, first, last - first + 1);
            join_ribs(&s);
            first = last;
        }
    }
    if (!e->levees && water->positions.count > 3 * first_vertex)
        rest_on_the_ground(e, water, first_vertex);
    oro_release(node, s.ribs.items);
}
