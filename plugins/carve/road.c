/* Works out how high each road lies, and where it leaves the ground for a bridge. */
#include "carve.h"

#include "common/course.h"
#include "common/places.h"
#include "common/profile.h"
#include <orograph/kit/field.h>
#include <orograph/kit/paths.h>

#define USUAL_GRADE 0.1
/* A fill needs more room than its angle says: its toe is rounded, and the shore may be oblique. */
#define TOE_MARGIN 1.75

typedef struct {
    carve *carve;
    oro_node *node;
    const oro_paths *paths; /* as given */
    oro_point *stations;
    oro_point *grounds;  /* by station */
    bool *is_bridge;     /* by station; at first only over the water itself */
    place_table ends;    /* of all roads */
    double *end_heights; /* by end: of the first road through it, or NaN */
} grader;

static const oro_field *bridge_field(const oro_paths *paths)
{
    for (const oro_field *f = paths->fields; f && f < paths->fields + paths->field_count; f++)
        if (!strcmp(f->name, BRIDGE_FIELD) && f->type != ORO_FIELD_TEXT && f->components == 1)
            return f;
    return NULL;
}

/* A graded road brings its bridges along. Its points are the corners among its stations. */
static void note_own_bridges(const grader *g, int64_t path, const oro_field *bridges)
{
    const carve *c = g->carve;
    int64_t point = g->paths->starts[c->sources[path]];
    for (int64_t i = c->stations->starts[path]; i < c->stations->starts[path + 1]; i++) {
        while (c->is_corner.items[i] && point + 1 < g->paths->starts[c->sources[path] + 1] &&
               !same_place(g->paths->points[point], g->stations[i]))
            point++;
        g->is_bridge[i] |= field_number(bridges, point) >= 0.5 ||
                           (!c->is_corner.items[i] && field_number(bridges, point + 1) >= 0.5);
    }
}

static void probe_roads(grader *g)
{
    const oro_paths *stations = g->carve->stations;
    const int64_t count = point_count(stations);
    g->is_bridge = oro_alloc(g->node, count, sizeof *g->is_bridge);
    g->grounds = oro_alloc(g->node, count, sizeof *g->grounds);
    memcpy(g->grounds, g->stations, (size_t)count * sizeof *g->grounds);
    if (g->node->in[CARVE_CROSSED]->type) {
        oro_drape(g->node, CARVE_CROSSED, g->grounds, count);
        for (int64_t i = 0; i < count; i++)
            g->is_bridge[i] = g->grounds[i].z >= 0.5;
    }
    oro_drape(g->node, CARVE_GROUND, g->grounds, count);
    const oro_field *bridges = bridge_field(g->paths);
    for (int64_t p = 0; p < stations->count; p++)
        if (bridges && stations->flags[p] & ORO_PATH_GRADED)
            note_own_bridges(g, p, bridges);
}

static void list_ends(grader *g)
{
    const oro_paths *stations = g->carve->stations;
    g->ends = place_table_create(g->node, 2 * stations->count);
    g->end_heights = oro_scratch(g->node, 2 * stations->count + 1, sizeof *g->end_heights);
    for (int64_t k = 0; k < 2 * stations->count; k++) {
        const oro_point end = g->stations[stations->starts[(k + 1) / 2] - k % 2];
        g->end_heights[place_number(g->node, &g->ends, end.x, end.y)] = NAN;
    }
}

/* Roads that share an end, or of which one ends on another, have the earlier one's height there. */
static void pin_ends(const grader *g, int64_t first, profile_point *road, int64_t count)
{
    pin_height(&road[0], road[0].ground);
    pin_height(&road[count - 1], road[count - 1].ground);
    for (int64_t i = 0; i < count; i++) {
        const int32_t end =
            place_find(&g->ends, g->stations[first + i].x, g->stations[first + i].y);
        if (end >= 0 && oro_given(g->end_heights[end]))
            pin_height(&road[i], g->end_heights[end]);
    }
}

static void note_end_heights(const grader *g, int64_t first, int64_t count)
{
    for (const oro_point *at = g->stations + first; at < g->stations + first + count; at++) {
        const int32_t end = place_find(&g->ends, at->x, at->y);
        if (end >= 0 && !oro_given(g->end_heights[end]))
            g->end_heights[end] = at->z;
    }
}

ORO_NORETURN static void refuse_ends(const grader *g, int64_t first, const profile_point *road,
                                     int64_t count, double grade)
{
    const oro_point from = g->stations[first], to = g->stations[first + count - 1];
    oro_fail(g->node,
             "a \"max-grade\" of %g forbids the road from %g %g to %g %g to meet the ground, or "
             "another road, at its ends: they are %.4g m apart in height and %.4g m along it. "
             "Raise \"max-grade\", let `route` find a longer way, or set ends=\"free\"",
             grade, from.x, from.y, to.x, to.y, fabs(road[count - 1].ground - road[0].ground),
             road[count - 1].along);
}

/* The same heights as balance_profile gives, but from the distances between the stations
 * themselves, which is how roads without bounds have always been rounded. */
static void balance_freely(oro_node *node, oro_point *road, int64_t count, double grade)
{
    double *below = oro_alloc(node, 2 * count, sizeof *below), *above = below + count;
    for (int64_t i = 0; i < count; i++)
        below[i] = above[i] = road[i].z;
    for (int64_t step = 1, i = 0; step >= -1; step -= 2)
        for (; i + step >= 0 && i + step < count; i += step) {
            const double rise = grade * plan_distance(road[i], road[i + step]);
            below[i + step] = oro_min(below[i + step], below[i] + rise);
            above[i + step] = oro_max(above[i + step], above[i] - rise);
        }
    for (int64_t i = 0; i < count; i++)
        road[i].z = (below[i] + above[i]) / 2;
    oro_release(node, below);
}

/* The steepest that a line is between its stations. */
static double own_grade(const oro_point *at, int64_t count)
{
    double steepest = 0;
    for (int64_t i = 1; i < count; i++)
        steepest = oro_max(steepest, fabs(at[i].z - at[i - 1].z) / plan_distance(at[i - 1], at[i]));
    return steepest;
}

static void grade_road(const grader *g, int64_t path)
{
    const carve *c = g->carve;
    const int64_t first = c->stations->starts[path], count = c->stations->starts[path + 1] - first;
    oro_point *at = g->stations + first;
    const bool is_graded = c->stations->flags[path] & ORO_PATH_GRADED;
    const double grade = oro_given(c->max_grade) ? c->max_grade
                         : is_graded             ? oro_max(own_grade(at, count), USUAL_GRADE)
                                                 : USUAL_GRADE;
    for (int64_t i = 0; i < count && !is_graded; i++)
        at[i].z = g->grounds[first + i].z;
    if (c->ends == ENDS_FREE && c->smooth == 0 && !g->node->in[CARVE_CROSSED]->type) {
        balance_freely(g->node, at, count, grade);
        return;
    }

    profile_point *road = oro_alloc(g->node, count, sizeof *road);
    for (int64_t i = 0; i < count; i++)
        road[i] =
            (profile_point){.along = i ? road[i - 1].along + plan_distance(at[i - 1], at[i]) : 0,
                            .ground = g->grounds[first + i].z,
                            .low = -INFINITY,
                            .high = INFINITY,
                            .is_wet = g->is_bridge[first + i] && i > 0 && i + 1 < count};
    if (c->ends == ENDS_GROUND)
        pin_ends(g, first, road, count);
    if (spread_bounds(road, count, grade) > HEIGHT_TOLERANCE)
        refuse_ends(g, first, road, count, grade);
    const bool has_water = g->node->in[CARVE_CROSSED]->type;
    const int64_t drowned = has_water ? clear_water(road, count, grade, c->headroom) : -1;
    if (drowned >= 0)
        oro_fail(g->node,
                 "a \"max-grade\" of %g forbids the road to get above the water at %g %g; raise "
                 "it, or move the road's end",
                 grade, at[drowned].x, at[drowned].y);
    for (int64_t i = 0; i < count && is_graded; i++) {
        road[i].ground = at[i].z;
        road[i].is_wet = false;
    }
    balance_profile(road, count, grade);
    round_profile(g->node, road, count, is_graded ? 0 : c->smooth);
    for (int64_t i = 0; i < count; i++)
        at[i].z = road[i].z;
    note_end_heights(g, first, count);
    oro_release(g->node, road);
}

/* A bridge goes on over land, from the station `shore` by `step`, until the fill at its end keeps
 * out of the water. Returns the station after its new end. */
static int64_t set_back_abutment(const grader *g, int64_t path, int64_t shore, int64_t step)
{
    const oro_paths *roads = g->carve->stations;
    const double slope = has_angle(g->carve) ? g->carve->slope : 1;
    int64_t i = shore;
    for (; i >= roads->starts[path] && i < roads->starts[path + 1] && !g->is_bridge[i]; i += step) {
        const double z = g->stations[i].z;
        const double toe = z > g->grounds[i].z ? TOE_MARGIN * (z - g->grounds[shore].z) / slope : 0;
        if (plan_distance(g->stations[shore], g->stations[i]) >
            roads->widths[i] / 2 + oro_max(toe, 0))
            break;
        g->is_bridge[i] = true;
    }
    return i;
}

static void set_back_abutments(const grader *g, int64_t path)
{
    const int64_t *starts = g->carve->stations->starts;
    for (int64_t i = starts[path]; i + 1 < starts[path + 1]; i++)
        if (g->is_bridge[i] && !g->is_bridge[i + 1])
            i = set_back_abutment(g, path, i + 1, 1) - 1;
        else if (!g->is_bridge[i] && g->is_bridge[i + 1])
            set_back_abutment(g, path, i, -1);
}

/* The stretches between the bridges, or NULL if there are no bridges. */
static const oro_paths *stretches_on_land(const grader *g)
{
    const oro_paths *stations = g->carve->stations;
    if (!memchr(g->is_bridge, true, (size_t)point_count(stations)))
        return NULL;
    paths_builder stretches = {.node = g->node};
    for (int64_t p = 0; p < stations->count; p++)
        for (int64_t i = stations->starts[p]; i < stations->starts[p + 1]; i++) {
            if (!g->is_bridge[i])
                paths_add(&stretches, stations->points[i], stations->widths[i]);
            if (g->is_bridge[i] || i + 1 == stations->starts[p + 1])
                paths_end(&stretches, stations->flags[p]);
        }
    return paths_finish(&stretches);
}

/* How far the ground at each station's edges lies from the road. */
static void size_road_banks(carve *c, oro_node *node)
{
    const oro_paths *paths = c->stations;
    const int64_t count = point_count(paths);
    oro_point *edges = oro_alloc(node, 2 * count, sizeof *edges);
    for (int64_t p = 0; p < paths->count; p++)
        for (int64_t i = paths->starts[p]; i < paths->starts[p + 1]; i++) {
            const oro_point *at = paths->points + i;
            const oro_point right = plan_right(
                plan_tangent(at[-(i > paths->starts[p])], *at, at[i + 1 < paths->starts[p + 1]]));
            edges[2 * i] = plan_step(*at, right, paths->widths[i] / 2);
            edges[2 * i + 1] = plan_step(*at, right, -paths->widths[i] / 2);
        }
    oro_drape(node, CARVE_GROUND, edges, 2 * count);
    c->banks = oro_alloc(node, count, sizeof *c->banks);
    for (int64_t i = 0; i < count; i++)
        c->banks[i] = (float)oro_max(fabs(edges[2 * i].z - paths->points[i].z),
                                     fabs(edges[2 * i + 1].z - paths->points[i].z));
    oro_release(node, edges);
    size_banks(c, node);
}

void lay_roads(carve *c, oro_node *node, const oro_paths *paths)
{
    grader g = {.carve = c, .node = node, .paths = paths, .stations = lay_stations(c, node, paths)};
    probe_roads(&g);
    list_ends(&g);
    for (int64_t p = 0; p < c->stations->count; p++) {
        oro_progress(node, (double)p / (double)c->stations->count);
        grade_road(&g, p);
        set_back_abutments(&g, p);
    }
    if (node->out[CARVE_LINES]->wanted)
        node->out[CARVE_LINES]->geometry = carved_lines(c, node, g.is_bridge);
    if (node->out[CARVE_BRIDGES]->wanted)
        node->out[CARVE_BRIDGES]->geometry = bridge_decks(c, node, g.is_bridge);

    const oro_paths *on_land = stretches_on_land(&g);
    if (on_land)
        lay_stations(c, node, on_land);
    pack_beds(c);
    if (has_angle(c))
        size_road_banks(c, node);
    index_pieces(c, node);
    place_table_release(node, &g.ends);
    oro_release(node, g.grounds);
    oro_release(node, g.is_bridge);
}
