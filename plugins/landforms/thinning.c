/* Which of scatter's darts stay. */
#include "scatter.h"

void drape_points(oro_node *node, int32_t port, int32_t level, oro_point *points, int64_t count)
{
    if (!node->in[port]->is_number)
        oro_drape_level(node, port, level, points, count);
    for (int64_t i = 0; node->in[port]->is_number && i < count; i++)
        points[i].z = (float)node->in[port]->number;
}

oro_point *drape_darts(oro_node *node, int32_t port, int32_t level, const dart *darts,
                       int64_t count)
{
    oro_point *points = oro_alloc(node, count, sizeof *points);
    for (int64_t i = 0; i < count; i++)
        points[i] = (oro_point){darts[i].x, darts[i].y, 0};
    drape_points(node, port, level, points, count);
    return points;
}

/* Obstacle 0 is the input `avoid`, and the rest are children. */
static obstacle obstacle_at(const scatter *s, int64_t index)
{
    const obstacle *children = s->obstacle.items;
    const obstacle found = index ? children[index - 1] : (obstacle){PORT_AVOID, NAN};
    return (obstacle){found.in, oro_given(found.clearance) ? found.clearance : s->clearance};
}

static bool is_too_near(const barrier *lines, oro_point place, double clearance)
{
    const linework *work = &lines->work;
    bucket_walk near = buckets_walk(&work->index, box_around(place, place, clearance), INT64_MAX);
    for (int32_t k; (k = buckets_next(&near)) >= 0;)
        if (distance_from_edge(&work->segments[k], place) < clearance &&
            !is_marked(lines->tunnels, &work->segments[k]))
            return true;
    return linework_encloses(work, place);
}

static bool is_obstructed(const scatter *s, dart at)
{
    for (int64_t k = 0; k <= s->obstacle.count; k++)
        if (s->obstacles[k].work.segment_count &&
            is_too_near(&s->obstacles[k], (oro_point){at.x, at.y, 0}, obstacle_at(s, k).clearance))
            return true;
    return false;
}

void thin_out(const scatter *s, oro_node *node, dart_list *darts, int64_t first)
{
    const dart *thrown = darts->items + first;
    int64_t count = darts->count - first;
    const oro_point *density = drape_darts(node, PORT_DENSITY, 0, thrown, count);
    darts->count = first;
    for (int64_t i = 0; i < count; i++) {
        if (draw(thrown[i].hash, DRAW_KEEP) < density[i].z && !is_obstructed(s, thrown[i]))
            darts->items[darts->count++] = thrown[i];
        if (i % 4096 == 0)
            oro_progress(node, 0.5);
    }
    oro_release(node, density);
    if (!s->kind.count)
        return;

    count = darts->count - first;
    choose_kinds(s, node, darts->items + first, count);
    darts->count = first;
    for (int64_t i = 0; i < count; i++)
        if (thrown[i].kind >= 0)
            darts->items[darts->count++] = thrown[i];
}

void prepare_thinning(const scatter *s, oro_node *node)
{
    for (int32_t port = PORT_DENSITY; port < node->in_count; port++)
        node->in[port]->other_levels = FINEST_LEVEL;
    if (has_tree_line(s, node))
        node->in[PORT_GROUND]->other_levels = FINEST_LEVEL;
    for (int64_t k = 0; k <= s->obstacle.count; k++) {
        const obstacle item = obstacle_at(s, k);
        /* A sample more, so that the host cuts no path at the area's edge. */
        linework_set_reach(node->in[item.in],
                           item.clearance + s->tiers->margin + node->finest.spacing);
    }
}

void index_obstacles(scatter *s, oro_node *node)
{
    s->obstacles = oro_alloc(node, s->obstacle.count + 1, sizeof *s->obstacles);
    for (int64_t k = 0; k <= s->obstacle.count; k++) {
        const obstacle item = obstacle_at(s, k);
        if (node->in[item.in]->type)
            s->obstacles[k] = (barrier){linework_near(node, item.in, LINEWORK_SPARES_INFIELDS,
                                                      item.clearance + s->tiers->margin),
                                        marks_of(node->in[item.in], "tunnel")};
    }
}
