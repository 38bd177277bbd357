#include "network.h"

#include <orograph/kit/segment.h>

#include <orograph/math.h>

static bool contains(box area, oro_point p)
{
    return boxes_meet(area, box_around(p, p, 0));
}

/* Where both the diagram and the ground are known. */
static box common_bounds(const oro_node *node, const oro_cells *cells)
{
    const oro_grid *grid = &node->in[RIVER_GROUND]->grid;
    const box map = box_of_rect(grid, oro_grid_rect(grid));
    box diagram = map;
    for (int32_t i = 0; i < cells->corner_count; i++) {
        const box corner = box_around(cells->corners[i], cells->corners[i], 0);
        diagram = i ? box_union(diagram, corner) : corner;
    }
    return box_overlap(map, diagram);
}

static int32_t add_stop(oro_node *node, network *net, oro_point at, bool is_outlet)
{
    ARRAY_PUSH(node, &net->stops, at);
    ARRAY_PUSH(node, &net->is_outlet, is_outlet);
    return (int32_t)net->stops.count - 1;
}

/* Where a line from inside leaves the bounds, or its end. */
static oro_point last_inside(box bounds, oro_point from, oro_point to)
{
    const double x = oro_clamp(to.x, bounds.west, bounds.east);
    const double y = oro_clamp(to.y, bounds.north, bounds.south);
    const double along_x = x == to.x ? 1 : (x - from.x) / (to.x - from.x);
    const double along_y = y == to.y ? 1 : (y - from.y) / (to.y - from.y);
    oro_point exit = segment_point(from, to, oro_min(along_x, along_y));
    exit.x = along_x <= along_y ? x : exit.x;
    exit.y = along_y <= along_x ? y : exit.y;
    return exit;
}

/* A step from a stop to the map's edge, on the way to a place on or beyond it. */
static void add_exit(oro_node *node, network *net, int32_t from, oro_point towards)
{
    if (!contains(net->bounds, net->stops.items[from]))
        return;
    const oro_point exit = last_inside(net->bounds, net->stops.items[from], towards);
    if (same_place(exit, net->stops.items[from])) {
        net->is_outlet.items[from] = true;
        return;
    }
    const int32_t to = add_stop(node, net, exit, true);
    ARRAY_PUSH(node, &net->steps, (step){{from, to}});
}

static void add_step(oro_node *node, network *net, int32_t a, int32_t b)
{
    if (!contains(net->bounds, net->stops.items[a]))
        add_exit(node, net, b, net->stops.items[a]);
    else if (!contains(net->bounds, net->stops.items[b]))
        add_exit(node, net, a, net->stops.items[b]);
    else
        ARRAY_PUSH(node, &net->steps, (step){{a, b}});
}

/* Two sites are linked only if the line between them goes through the side that their cells share
 * (the Gabriel graph). So a step never cuts across a third plateau, and no two can form an X. */
static void link_sites(oro_node *node, network *net, const oro_cells *cells)
{
    for (int32_t i = 0; i < cells->site_count; i++)
        add_stop(node, net, cells->sites[i], false);
    for (const oro_edge *e = cells->edges; e < cells->edges + cells->edge_count; e++) {
        const oro_point a = cells->corners[e->corners[0]], b = cells->corners[e->corners[1]];
        if (e->sites[1] < 0)
            add_exit(node, net, e->sites[0], segment_point(a, b, 0.5));
        else if (segments_cross(cells->sites[e->sites[0]], cells->sites[e->sites[1]], a, b))
            add_step(node, net, e->sites[0], e->sites[1]);
    }
}

static void link_corners(oro_node *node, network *net, const oro_cells *cells)
{
    for (int32_t i = 0; i < cells->corner_count; i++)
        add_stop(node, net, cells->corners[i], false);
    for (const oro_edge *e = cells->edges; e < cells->edges + cells->edge_count; e++)
        if (e->sites[1] < 0)
            net->is_outlet.items[e->corners[0]] = net->is_outlet.items[e->corners[1]] = true;
        else
            add_step(node, net, e->corners[0], e->corners[1]);
}

static void list_steps_by_stop(oro_node *node, network *net)
{
    net->starts = oro_alloc(node, net->stops.count + 1, sizeof *net->starts);
    net->steps_at = oro_alloc(node, 2 * net->steps.count, sizeof *net->steps_at);
    for (int64_t i = 0; i < 2 * net->steps.count; i++)
        net->starts[net->steps.items[i / 2].stops[i % 2]]++;
    for (int64_t s = 0; s < net->stops.count; s++)
        net->starts[s + 1] += net->starts[s];
    for (int64_t i = 0; i < 2 * net->steps.count; i++)
        net->steps_at[--net->starts[net->steps.items[i / 2].stops[i % 2]]] = (int32_t)(i / 2);
}

static void find_water(const river *r, oro_node *node, network *net)
{
    oro_point *stops = net->stops.items;
    if (node->in[RIVER_LAKES]->type) {
        oro_drape(node, RIVER_LAKES, stops, net->stops.count);
        for (int64_t s = 0; s < net->stops.count; s++)
            net->is_outlet.items[s] |= is_lake(stops[s].z);
    }
    oro_drape(node, RIVER_GROUND, stops, net->stops.count);
    for (int64_t s = 0; s < net->stops.count; s++)
        net->is_outlet.items[s] |= stops[s].z <= r->sea_level;
}

network network_of_cells(const river *r, oro_node *node)
{
    const oro_cells *cells = node->in[RIVER_CELLS]->geometry;
    network net = {.bounds = common_bounds(node, cells)};
    ARRAY_RESERVE(node, &net.stops, 1);
    ARRAY_RESERVE(node, &net.is_outlet, 1);
    ARRAY_RESERVE(node, &net.steps, cells->edge_count);
    if (r->route == ROUTE_CENTERS)
        link_sites(node, &net, cells);
    else
        link_corners(node, &net, cells);
    list_steps_by_stop(node, &net);
    find_water(r, node, &net);
    return net;
}

void network_release(oro_node *node, const network *net)
{
    oro_release(node, net->stops.items);
    oro_release(node, net->is_outlet.items);
    oro_release(node, net->steps.items);
    oro_release(node, net->starts);
    oro_release(node, net->steps_at);
}
