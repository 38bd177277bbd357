/* Cuts the cells to the map and joins them into one diagram. */
#include "voronoi.h"

#include "common/places.h"
#include <orograph/kit/array.h>
#include <orograph/kit/segment.h>

typedef struct {
    oro_node *node;
    ARRAY(oro_point) sites;
    ARRAY(oro_point) corners;
    ARRAY(oro_edge) edges;
    ARRAY(int32_t) starts;
    ARRAY(int32_t) cell_edges;
    place_table corner_numbers;
    int64_t columns;
    int32_t *site_of_square; /* one more than its number, or 0 */
} diagram;

/* One side of the map. */
typedef struct {
    bool is_upright; /* a line of constant x */
    double position, inward;
} border;

static double inside_by(border line, oro_point p)
{
    return ((line.is_upright ? p.x : p.y) - line.position) * line.inward;
}

/* Taking the inner end first gives the same bits in the cells on both sides of an edge. */
static oro_point cut_at(border line, oro_point inner, oro_point outer)
{
    const double depth = inside_by(line, inner);
    oro_point cut = segment_point(inner, outer, depth / (depth - inside_by(line, outer)));
    *(line.is_upright ? &cut.x : &cut.y) = line.position;
    return cut;
}

/* Sutherland and Hodgman's clipping. A corner on the line counts as outside, so that a side along
 * it becomes the rim and a cell that only touches the map vanishes. */
static void clip(polygon *cell, border line)
{
    bool is_inside = true;
    for (int32_t k = 0; k < cell->count; k++)
        is_inside &= inside_by(line, cell->sides[k].corner) > 0;
    if (is_inside)
        return;

    const polygon whole = *cell;
    cell->count = 0;
    for (int32_t k = 0; k < whole.count && cell->count + 2 <= POLYGON_SIDES; k++) {
        const polygon_side side = whole.sides[k];
        const oro_point end = whole.sides[(k + 1) % whole.count].corner;
        const double from = inside_by(line, side.corner), to = inside_by(line, end);
        if (from > 0)
            cell->sides[cell->count++] = side;
        if (from > 0 && to <= 0)
            cell->sides[cell->count++] =
                (polygon_side){to == 0 ? end : cut_at(line, side.corner, end), {0, 0}};
        if (from <= 0 && to > 0)
            cell->sides[cell->count++] = (polygon_side){
                from == 0 ? side.corner : cut_at(line, end, side.corner), side.square};
    }
}

static void drop_empty_sides(polygon *cell)
{
    const int32_t count = cell->count;
    const oro_point first = cell->sides[0].corner;
    cell->count = 0;
    for (int32_t k = 0; k < count; k++)
        if (!same_place(cell->sides[k].corner, k + 1 < count ? cell->sides[k + 1].corner : first))
            cell->sides[cell->count++] = cell->sides[k];
}

static int32_t corner_number(diagram *d, oro_point corner)
{
    const int32_t number = place_number(d->node, &d->corner_numbers, corner.x, corner.y);
    if (number == d->corners.count)
        ARRAY_PUSH(d->node, &d->corners, corner);
    return number;
}

/* The edge from corner a to b: the one that the cell across has made already, or a new one. */
static int32_t edge_number(diagram *d, int32_t site, int32_t across, int32_t a, int32_t b)
{
    if (across >= 0)
        for (int32_t i = d->starts.items[across]; i < d->starts.items[across + 1]; i++) {
            oro_edge *edge = &d->edges.items[d->cell_edges.items[i]];
            if (edge->corners[0] == b && edge->corners[1] == a) {
                edge->sites[1] = site;
                return d->cell_edges.items[i];
            }
        }
    ARRAY_PUSH(d->node, &d->edges, (oro_edge){{site, -1}, {a, b}});
    return (int32_t)d->edges.count - 1;
}

static void add_cell(diagram *d, const polygon *cell, oro_point site, int64_t column, int64_t row)
{
    const int32_t number = (int32_t)d->sites.count;
    const int32_t first = corner_number(d, cell->sides[0].corner);
    for (int32_t k = 0, from = first; k < cell->count; k++) {
        const int32_t to =
            k + 1 < cell->count ? corner_number(d, cell->sides[k + 1].corner) : first;
        const int64_t x = column + cell->sides[k].square.x, y = row + cell->sides[k].square.y;
        const bool is_earlier = x >= 0 && x < d->columns && y >= 0 && y <= row;
        const int32_t across = is_earlier ? d->site_of_square[y * d->columns + x] - 1 : -1;
        ARRAY_PUSH(d->node, &d->cell_edges, edge_number(d, number, across, from, to));
        from = to;
    }
    ARRAY_PUSH(d->node, &d->sites, site);
    ARRAY_PUSH(d->node, &d->starts, (int32_t)d->cell_edges.count);
    d->site_of_square[row * d->columns + column] = number + 1;
}

/* A corner is as high as the mean of the cells that meet there. */
static void raise_corners(diagram *d)
{
    int32_t *meeting = oro_alloc(d->node, d->corners.count, sizeof *meeting);
    for (int64_t e = 0; e < d->edges.count; e++)
        for (int end = 0; end < 2 && d->edges.items[e].sites[end] >= 0; end++) {
            const oro_edge edge = d->edges.items[e];
            oro_point *corner = &d->corners.items[edge.corners[end]];
            corner->z +=
                (d->sites.items[edge.sites[end]].z - corner->z) / ++meeting[edge.corners[end]];
        }
    oro_release(d->node, meeting);
}

const oro_cells *voronoi_diagram(oro_node *node, const plateaus *land, box bounds)
{
    const border borders[] = {{true, bounds.west, 1},
                              {true, bounds.east, -1},
                              {false, bounds.north, 1},
                              {false, bounds.south, -1}};
    const square_range range = land->window.range;
    const int64_t squares = range.columns * range.rows;
    diagram d = {.node = node, .columns = range.columns};
    d.site_of_square = oro_alloc(node, squares, sizeof *d.site_of_square);
    d.corner_numbers = place_table_create(node, 2 * squares);
    ARRAY_RESERVE(node, &d.sites, squares);
    ARRAY_RESERVE(node, &d.corners, 2 * squares);
    ARRAY_RESERVE(node, &d.edges, 3 * squares);
    ARRAY_RESERVE(node, &d.cell_edges, 6 * squares);
    ARRAY_PUSH(node, &d.starts, 0);

    for (int64_t row = 0; row < range.rows; row++) {
        oro_progress(node, (double)row / (double)range.rows);
        for (int64_t column = 0; column < range.columns; column++) {
            polygon cell;
            window_cell(&land->window, column, row, &cell);
            for (size_t b = 0; b < ORO_COUNT(borders); b++)
                clip(&cell, borders[b]);
            drop_empty_sides(&cell);
            oro_point site = window_site(&land->window, column, row);
            site.z = plateau_height(land, column, row);
            if (cell.count >= 3)
                add_cell(&d, &cell, site, column, row);
        }
    }
    raise_corners(&d);
    oro_release(node, d.site_of_square);
    place_table_release(node, &d.corner_numbers);

    oro_cells *cells = oro_alloc(node, 1, sizeof *cells);
    *cells = (oro_cells){.size = sizeof *cells,
                         .site_count = (int32_t)d.sites.count,
                         .corner_count = (int32_t)d.corners.count,
                         .edge_count = (int32_t)d.edges.count,
                         .sites = d.sites.items,
                         .corners = d.corners.items,
                         .edges = d.edges.items,
                         .starts = d.starts.items,
                         .cell_edges = d.cell_edges.items};
    return cells;
}
