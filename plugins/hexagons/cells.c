/* The `cells` output: the hexagons as a diagram of sites, corners and sides, for rivers. */
#include "hexmap.h"

typedef struct {
    const hexmap *map;
    oro_node *node;
    int32_t *numbers; /* by knot: one more than its corner's number, or 0 */
    ARRAY(oro_point) corners;
    ARRAY(int32_t) corner_tiles;
} corner_table;

static int64_t knots_a_row(const hexmap *m)
{
    return 2 * (int64_t)m->columns + 2;
}

static int32_t corner_number(corner_table *t, int32_t index, int32_t corner)
{
    const knot k = corner_knot(hexagon_at(t->map, index), corner);
    int32_t *number = &t->numbers[k.j * knots_a_row(t->map) + k.i];
    if (!*number) {
        ARRAY_PUSH(t->node, &t->corners, in_meters(t->map, knot_point(k)));
        ARRAY_PUSH(t->node, &t->corner_tiles, index);
        *number = (int32_t)t->corners.count;
    }
    return *number - 1;
}

const oro_cells *make_cells(const hexmap *m, oro_node *node)
{
    const int32_t count = tile_count(m);
    corner_table table = {.map = m,
                          .node = node,
                          .numbers =
                              oro_alloc(node, knots_a_row(m) * (3 * m->rows + 2), sizeof(int32_t))};
    ARRAY(oro_edge) edges = {0};
    int32_t *starts = oro_alloc(node, count + 1, sizeof *starts);
    int32_t *cell_edges = oro_alloc(node, (int64_t)SIDES * count, sizeof *cell_edges);
    for (int32_t i = 0; i < count; i++) {
        starts[i + 1] = SIDES * (i + 1);
        for (int32_t side = 0; side < SIDES; side++) {
            const int32_t other = tile_beside(m, i, side);
            if (other != NO_TILE && other < i) {
                cell_edges[SIDES * i + side] = cell_edges[SIDES * other + opposite_side(side)];
                continue;
            }
            const int32_t from = corner_number(&table, i, side);
            const int32_t to = corner_number(&table, i, side + 1);
            cell_edges[SIDES * i + side] = (int32_t)edges.count;
            ARRAY_PUSH(node, &edges, (oro_edge){{i, other}, {from, to}});
        }
    }
    drape_on_ground(m, node, table.corners.items, table.corner_tiles.items, table.corners.count);
    oro_release(node, table.numbers);
    oro_release(node, table.corner_tiles.items);

    oro_cells *cells = oro_alloc(node, 1, sizeof *cells);
    *cells = (oro_cells){.size = sizeof *cells,
                         .site_count = count,
                         .corner_count = (int32_t)table.corners.count,
                         .edge_count = (int32_t)edges.count,
                         .sites = tile_centers(m, node),
                         .corners = table.corners.items,
                         .edges = edges.items,
                         .starts = starts,
                         .cell_edges = cell_edges};
    return cells;
}
