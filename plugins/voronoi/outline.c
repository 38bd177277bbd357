/* What painting needs to know of a cell: its sides as lines, and the boxes that hold it. */
#include "voronoi.h"

#include <orograph/kit/segment.h>

#include <orograph/math.h>

typedef struct {
    const plateaus *land;
    outline *outlines;
} outline_table;

/* Holds any cell of a site, with its cliffs. */
static box farthest_reach(const plateaus *land, oro_point site)
{
    return box_around(site, site, ORO_SQRT2 * land->window.lattice.cell + land->blend);
}

/* Where two sides meet when both are moved outward. */
static oro_point miter(oro_point corner, side_line a, side_line b, double by)
{
    const double scale = by / oro_max(1 + a.east * b.east + a.south * b.south, 1e-3);
    return plan_step(corner, (oro_point){a.east + b.east, a.south + b.south, 0}, scale);
}

/* The sides are in scratch memory. */
static outline outline_of(oro_node *node, const plateaus *land, int64_t column, int64_t row)
{
    const double size = land->window.lattice.cell;
    const oro_point site = window_site(&land->window, column, row);
    polygon cell;
    window_cell(&land->window, column, row, &cell);

    side_line *sides = oro_scratch(node, cell.count, sizeof *sides);
    for (int32_t k = 0; k < cell.count; k++) {
        const lattice_step step = cell.sides[k].square;
        const oro_point across = window_site(&land->window, column + step.x, row + step.y);
        const oro_point way = plan_heading(site, across);
        sides[k] = (side_line){(float)way.x, (float)way.y,
                               (float)(plan_distance(site, across) / (2 * size))};
    }
    box inside = box_around(site, site, 0), cliffs = inside;
    for (int32_t k = 0, before = cell.count - 1; k < cell.count; before = k++) {
        const oro_point corner = cell.sides[k].corner;
        const oro_point tip = miter(corner, sides[before], sides[k], land->blend / 2);
        inside = box_union(inside, box_around(corner, corner, 0));
        cliffs = box_union(cliffs, box_around(corner, tip, 0));
    }
    cliffs = box_overlap(box_overlap(cliffs, box_grown(inside, land->blend)),
                         farthest_reach(land, site));
    return (outline){inside, cliffs, cell.count, sides};
}

static void outline_row(oro_node *node, void *context, int64_t row)
{
    const outline_table *table = context;
    const int64_t columns = table->land->window.range.columns;
    outline *outlines = table->outlines + row * columns;
    int64_t side_count = 0;
    for (int64_t column = 0; column < columns; column++) {
        outlines[column] = outline_of(node, table->land, column, row);
        side_count += outlines[column].side_count;
    }
    side_line *kept = oro_alloc(node, side_count, sizeof *kept);
    for (outline *o = outlines; o < outlines + columns; kept += o++->side_count)
        o->sides = memcpy(kept, o->sides, (size_t)o->side_count * sizeof *kept);
}

const outline *outline_all(oro_node *node, const plateaus *land)
{
    const square_range range = land->window.range;
    outline_table table = {land, oro_alloc(node, range.columns * range.rows, sizeof(outline))};
    oro_parallel(node, range.rows, outline_row, &table);
    return table.outlines;
}

const outline *outline_near(oro_node *node, const plateaus *land, int64_t column, int64_t row,
                            box area)
{
    if (land->outlines) {
        const outline *known = &land->outlines[row * land->stride + column];
        return boxes_meet(known->reach, area) ? known : NULL;
    }
    if (!boxes_meet(farthest_reach(land, window_site(&land->window, column, row)), area))
        return NULL;
    outline *made = oro_scratch(node, 1, sizeof *made);
    *made = outline_of(node, land, column, row);
    return boxes_meet(made->reach, area) ? made : NULL;
}
