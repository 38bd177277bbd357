/* The roads that a new one must keep away from, and may join. */
#include "route.h"

#include "common/course.h"
#include "common/profile.h"
#include <orograph/kit/field.h>
#include <orograph/kit/grid.h>

/* The sine of 55 degrees, the sharpest angle at a junction. */
#define FAIR_SINE 0.82

road_map road_map_create(oro_node *node, const landscape *land)
{
    road_map roads = {.land = land, .field = cost_field_create(node, land)};
    const oro_grid *cells = &roads.field.grid;
    roads.first_links = oro_alloc(node, cells->width * cells->height, sizeof *roads.first_links);
    ARRAY_PUSH(node, &roads.links, (stretch_link){0, 0});
    return roads;
}

void road_map_release(oro_node *node, road_map *roads)
{
    cost_field_release(node, &roads->field);
    oro_release(node, roads->stretches.items);
    oro_release(node, roads->links.items);
    oro_release(node, roads->first_links);
}

static void add_stretch(oro_node *node, road_map *roads, stretch s)
{
    const landscape *land = roads->land;
    const oro_grid *cells = &roads->field.grid;
    const int32_t number = (int32_t)roads->stretches.count;
    const box reach = box_around(s.from, s.to, self_clearance(land) + s.margin);
    if (!boxes_meet(land->bounds, reach))
        return;
    ARRAY_PUSH(node, &roads->stretches, s);
    roads->widest_margin = oro_max(roads->widest_margin, s.margin);
    const int64_t first = grid_place_of(cells, (oro_point){reach.west, reach.north, 0}).index;
    const int64_t last = grid_place_of(cells, (oro_point){reach.east, reach.south, 0}).index;
    for (int64_t row = first / cells->width; row <= last / cells->width; row++)
        for (int64_t column = first % cells->width; column <= last % cells->width; column++) {
            int32_t *head = &roads->first_links[row * cells->width + column];
            if (roads->links.count == INT32_MAX)
                oro_fail(node, "the roads are too long or too wide to search among; give fewer");
            ARRAY_PUSH(node, &roads->links, (stretch_link){number, *head});
            *head = (int32_t)roads->links.count - 1;
        }
    if (!s.is_bridge && boxes_meet(land->bounds, box_around(s.from, s.from, 0)))
        add_goal(node, &roads->field, s.from,
                 debt_of(land, s.from.z - plot_at(&land->map, s.from).ground), number);
}

void add_road(oro_node *node, road_map *roads, const oro_paths *paths, int64_t path, int32_t road)
{
    const landscape *land = roads->land;
    const oro_field *bridges = number_field(paths->fields, paths->field_count, BRIDGE_FIELD);
    const oro_field *tunnels = number_field(paths->fields, paths->field_count, "tunnel");
    const int64_t first = paths->starts[path], last = paths->starts[path + 1] - 1;
    const bool is_open = !same_place(paths->points[first], paths->points[last]);
    for (int64_t i = first; i <= last; i++) {
        const int64_t next = i + (i < last);
        const oro_point a = paths->points[i], b = paths->points[next];
        const double margin = oro_max(paths->widths[i] - land->options->width, 0) / 2;
        if (field_or(tunnels, i, 0) != 0 || field_or(tunnels, next, 0) != 0 ||
            !boxes_meet(land->bounds, box_around(a, b, self_clearance(land) + margin)))
            continue;
        const int64_t parts = parts_of(plan_distance(a, b), 2 * leg_length(land));
        for (int64_t k = 0; k < parts; k++) {
            const double share = (double)k / (double)parts;
            stretch s = {segment_point(a, b, share),
                         segment_point(a, b, (double)(k + 1) / (double)parts),
                         (double)i + share,
                         (double)(next - i) / (double)parts,
                         margin,
                         road,
                         .is_end = is_open && k == 0 && (i == first || i == last),
                         .is_bridge =
                             field_or(bridges, i, 0) != 0 || field_or(bridges, next, 0) != 0};
            /* A road with no heights of its own will be built on the ground. */
            if (!(paths->flags[path] & ORO_PATH_GRADED)) {
                s.from.z = plot_at(&land->map, s.from).ground;
                s.to.z = plot_at(&land->map, s.to).ground;
            }
            add_stretch(node, roads, s);
        }
    }
}

static int32_t first_link(const road_map *roads, oro_point at)
{
    return roads->first_links[grid_place_of(&roads->field.grid, at).index];
}

bool keeps_clear(const road_map *roads, oro_point at, const oro_point *end)
{
    const double fair = end ? FAIR_SINE * plan_distance(at, *end) : INFINITY;
    const stretch_link *links = roads->links.items;
    for (int32_t k = first_link(roads, at); k; k = links[k].next) {
        const stretch *s = &roads->stretches.items[links[k].stretch];
        const double room = oro_min(self_clearance(roads->land) + s->margin, fair);
        if (segment_distance_squared(s->from, s->to, at) < room * room)
            return false;
    }
    return true;
}

int32_t junction_for(const road_map *roads, oro_point at)
{
    const int64_t cell = grid_nearest(&roads->field.grid, at);
    if (roads->field.costs[cell] == INFINITY)
        return -1;
    int32_t chosen = roads->field.goals[cell];
    const oro_point cheapest = roads->stretches.items[chosen].from;
    double nearest = self_clearance(roads->land);
    const stretch_link *links = roads->links.items;
    for (int32_t k = first_link(roads, cheapest); k; k = links[k].next) {
        const stretch *s = &roads->stretches.items[links[k].stretch];
        const double distance =
            s->is_end || s->is_bridge ? plan_distance(s->from, cheapest) : INFINITY;
        if (s->is_bridge && distance < self_clearance(roads->land))
            return -1;
        if (distance < nearest) {
            nearest = distance;
            chosen = links[k].stretch;
        }
    }
    return chosen;
}

int32_t stretch_beside(const road_map *roads, oro_point at)
{
    int32_t chosen = -1;
    double nearest = INFINITY;
    if (keeps_clear(roads, at, NULL))
        return -1;
    const stretch_link *links = roads->links.items;
    for (int32_t k = first_link(roads, at); k; k = links[k].next) {
        const stretch *s = &roads->stretches.items[links[k].stretch];
        const double distance = segment_distance(s->from, s->to, at);
        /* A stretch's far end belongs to the next. */
        if (!s->is_bridge && distance < nearest && segment_nearest(s->from, s->to, at) < 1) {
            nearest = distance;
            chosen = links[k].stretch;
        }
    }
    return chosen;
}
