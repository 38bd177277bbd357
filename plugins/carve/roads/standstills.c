/* A GPS that stands still draws a tangle, whose crossings grow with the square of its points. */
#include "network.h"

/* No road turns back so often within so many widths of a place. */
enum { TANGLE_TURNS = 32, TANGLE_WIDTHS = 3 };

/* Points that stay near the first of them, and the first and last at which they turn back. */
typedef struct {
    int64_t end, turns, first_turn, last_turn;
} stay;

static stay stay_from(const oro_paths *paths, int64_t first, int64_t end_of_path)
{
    const oro_point *p = paths->points;
    const double reach = TANGLE_WIDTHS * paths->widths[first];
    stay s = {.end = first + 1};
    oro_point way = {0, 0, 0};
    for (; s.end < end_of_path && plan_distance(p[first], p[s.end]) <= reach; s.end++) {
        const oro_point step = {p[s.end].x - p[s.end - 1].x, p[s.end].y - p[s.end - 1].y, 0};
        if (step.x * way.x + step.y * way.y < 0) {
            s.last_turn = s.end - 1;
            s.first_turn = s.turns++ ? s.first_turn : s.last_turn;
        }
        way = same_place(p[s.end - 1], p[s.end]) ? way : step;
    }
    return s;
}

oro_paths without_standstills(oro_node *node, const oro_paths *paths, const int32_t *numbers,
                              double **sources)
{
    const oro_paths *all = node->in[CARVE_PATHS]->geometry;
    paths_builder lines = {.node = node};
    *sources = oro_alloc(node, point_count(paths), sizeof **sources);
    for (int64_t p = 0; p < paths->count; p++) {
        const int64_t shift = all->starts[numbers ? numbers[p] : p] - paths->starts[p];
        for (int64_t i = paths->starts[p]; i < paths->starts[p + 1];)
            for (const stay s = stay_from(paths, i, paths->starts[p + 1]); i < s.end; i++)
                if (s.turns < TANGLE_TURNS || i <= s.first_turn || i >= s.last_turn) {
                    (*sources)[lines.points.count] = (double)(i + shift);
                    paths_add(&lines, paths->points[i], paths->widths[i]);
                }
        paths_end(&lines, paths->flags[p]);
    }
    return finished_paths(&lines);
}
