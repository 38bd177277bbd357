#include "endless.h"

#include "course.h"
#include "rework.h"
#include <orograph/kit/paths.h>
#include <orograph/kit/reach.h>
#include <orograph/kit/segment.h>

bool is_endless(const oro_node *node, int32_t input)
{
    oro_grid finest = node->in[input]->source;
    /* A source that is coarser than the node is on its own level 0. */
    const int64_t scale = finest.spacing > node->grid.spacing ? 1 : (int64_t)1 << node->level;
    finest.width = (finest.width - 1) * scale + 1;
    finest.height = (finest.height - 1) * scale + 1;
    return comes_by_area(node->in[input]) &&
           (finest.margin || (grid_is_vast(node->world) && grid_is_vast(&finest)));
}

void follow_lines(oro_node *node, double reach)
{
    if (is_endless(node, 0)) {
        node->in[0]->reach = reach;
        node->out[0]->extent = ORO_EXTENT_AREA;
        node->out[0]->largest = node->out[0]->type == ORO_PATHS ? node->in[0]->largest : 0;
        return;
    }
    take_all_of(node, 0);
    stay_with(node, 0);
    node->in[0]->other_levels = FINEST_LEVEL;
}

const oro_paths *lines_to_follow(oro_node *node, const char *consequence)
{
    return is_endless(node, 0) ? node->in[0]->geometry : input_paths(node, 0, consequence);
}

/* The next line of the lattice after `from`, on the way to `to`; and the share of that way. */
typedef struct {
    double line, share;
} crossing;

static crossing next_crossing(double start, double from, double to, double side)
{
    const double line = (to > start ? floor(from / side) + 1 : ceil(from / side) - 1) * side;
    return (crossing){line, to != start ? (line - start) / (to - start) : INFINITY};
}

/* A point of the anchored line. */
typedef struct {
    oro_point at;
    double width, source;
} anchored_point;

typedef ARRAY(anchored_point) anchored_line;

static void add_anchors(oro_node *node, const oro_paths *given, int64_t to, double side,
                        anchored_line *line)
{
    const oro_point a = given->points[to - 1], b = given->points[to];
    crossing x = next_crossing(a.x, a.x, b.x, side), y = next_crossing(a.y, a.y, b.y, side);
    for (double t, last = 0; (t = oro_min(x.share, y.share)) < 1 && t > last; last = t) {
        oro_point at = segment_point(a, b, t);
        if (x.share == t) {
            at.x = x.line;
            x = next_crossing(a.x, at.x, b.x, side);
        }
        if (y.share == t) {
            at.y = y.line;
            y = next_crossing(a.y, at.y, b.y, side);
        }
        ARRAY_PUSH(node, line,
                   (anchored_point){at, oro_mix(given->widths[to - 1], given->widths[to], t),
                                    (double)(to - 1) + summable(t)});
    }
}

/* A ring may come with any start. It gets an anchor, or else its westernmost point. */
static int64_t start_of(const anchored_line *line, double side)
{
    int64_t start = 0;
    for (int64_t i = 0; i < line->count && same_place(line->items->at, ARRAY_LAST(line).at); i++) {
        const oro_point at = line->items[i].at, best = line->items[start].at;
        if (is_anchor(at, side))
            return i;
        start = at.x < best.x || (at.x == best.x && at.y < best.y) ? i : start;
    }
    return start;
}

oro_paths *anchor_paths(oro_node *node, const oro_paths *given, double side)
{
    check_point_limit(node, given, side, "shorten them");
    paths_builder lines = {.node = node};
    ARRAY(double) sources = {0};
    anchored_line line = {0};
    for (int64_t p = 0; p < given->count; p++) {
        line.count = 0;
        for (int64_t i = given->starts[p]; i < given->starts[p + 1]; i++) {
            if (line.count)
                add_anchors(node, given, i, side, &line);
            ARRAY_PUSH(node, &line,
                       (anchored_point){given->points[i], given->widths[i], (double)i});
        }
        for (int64_t start = start_of(&line, side), i = start; i < start + line.count; i++) {
            const anchored_point *point = &line.items[i < line.count ? i : i + 1 - line.count];
            paths_add(&lines, point->at, point->width);
            ARRAY_PUSH(node, &sources, point->source);
        }
        paths_end(&lines, given->flags[p]);
    }
    oro_paths *anchored = paths_finish(&lines);
    carry_fields(node, given, sources.items, anchored);
    oro_release(node, sources.items);
    oro_release(node, line.items);
    return anchored;
}

box box_of_points(const oro_paths *paths, int64_t first, int64_t last)
{
    box all = box_around(paths->points[first], paths->points[first], 0);
    for (int64_t i = first; i <= last; i++)
        all = box_union(all, box_around(paths->points[i], paths->points[i], 0));
    return all;
}
