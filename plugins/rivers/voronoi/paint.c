/* Paints each cell over its own bounding box, so a sample meets only the cells that are near it.
 * Lengths are floats, in squares of the lattice and from the site of the cell being painted. */
#include "voronoi.h"

#include "common/segment.h"
#include "rivers/window.h"

/* A side of a cell: a place (x, y) lies offset - x * east - y * south inside it. */
typedef struct {
    float east, south, offset;
} side_line;

typedef struct {
    oro_point site;
    window inside, reach; /* the samples of the cell, and of it with its cliffs */
    int32_t side_count;
    side_line *sides;
} patch;

typedef struct {
    const oro_block *block;
    double per_cell;
    const double *columns;
    float *dx;   /* by column, from the current site */
    float *work; /* by column */
    oro_view nearest, height, border;
} canvas;

/* Where two sides meet when both are moved outward. */
static oro_point miter(oro_point corner, side_line a, side_line b, double by)
{
    const double scale = by / oro_max(1 + a.east * b.east + a.south * b.south, 1e-3);
    return (oro_point){corner.x + (a.east + b.east) * scale, corner.y + (a.south + b.south) * scale,
                       0};
}

static patch cell_patch(const canvas *c, const plateaus *land, int64_t column, int64_t row,
                        double blend)
{
    oro_node *node = c->block->node;
    polygon cell;
    window_cell(&land->window, column, row, &cell);
    patch p = {.site = window_site(&land->window, column, row), .side_count = cell.count};
    p.site.z = plateau_height(land, column, row);

    box inside = box_around(p.site, p.site, 0);
    for (int32_t k = 0; k < cell.count; k++)
        inside = box_union(inside, box_around(cell.sides[k].corner, p.site, 0));
    /* The slack covers places that rounding gives to this cell although they lie just outside. */
    inside = box_grown(inside, land->window.lattice.cell / 1024);
    p.inside = window_of(&node->grid, c->block->rect, inside);
    p.reach = window_of(&node->grid, c->block->rect, box_grown(inside, blend));
    if (window_is_empty(p.reach))
        return p;

    p.sides = oro_scratch(node, cell.count, sizeof *p.sides);
    for (int32_t k = 0; k < cell.count; k++) {
        const lattice_step step = cell.sides[k].square;
        const oro_point across = window_site(&land->window, column + step.x, row + step.y);
        const double gap = oro_max(plan_distance(p.site, across), 1e-150);
        p.sides[k] =
            (side_line){(float)((across.x - p.site.x) / gap), (float)((across.y - p.site.y) / gap),
                        (float)(gap / 2 * c->per_cell)};
    }
    box cliffs = inside;
    for (int32_t k = 0, before = cell.count - 1; k < cell.count; before = k++) {
        const oro_point tip = miter(cell.sides[k].corner, p.sides[before], p.sides[k], blend / 2);
        cliffs = box_union(cliffs, box_around(tip, tip, 0));
    }
    const box most = box_around(p.site, p.site, ORO_SQRT2 * land->window.lattice.cell + blend);
    p.reach = window_of(&node->grid, c->block->rect,
                        box_overlap(box_overlap(cliffs, box_grown(inside, blend)), most));
    return p;
}

static void measure_columns(const canvas *c, const patch *p, window w)
{
    for (int32_t x = w.left; x < w.right; x++)
        c->dx[x] = (float)((c->columns[x] - p->site.x) * c->per_cell);
}

static float measure_row(const canvas *c, const patch *p, int32_t y)
{
    const double north = oro_grid_y(&c->block->node->grid, c->block->rect.y + y);
    return (float)((north - p->site.y) * c->per_cell);
}

static void claim_border(const canvas *c, const patch *p, int32_t y, float dy)
{
    const float *restrict dx = c->dx, *restrict nearest = oro_view_row(&c->nearest, 0, y);
    float *restrict least = c->work, *restrict border = oro_view_row(&c->border, 0, y);
    const window w = p->inside;
    for (int32_t x = w.left; x < w.right; x++)
        least[x] = INFINITY;
    for (int32_t k = 0; k < p->side_count; k++) {
        const float east = p->sides[k].east, rest = p->sides[k].offset - dy * p->sides[k].south;
        for (int32_t x = w.left; x < w.right; x++)
            least[x] = oro_minf(least[x], rest - dx[x] * east);
    }
    for (int32_t x = w.left; x < w.right; x++)
        border[x] = pick(dx[x] * dx[x] + dy * dy < nearest[x], least[x], border[x]);
}

/* Takes the samples that are nearer to this site than to any before it. */
static void claim(const canvas *c, const patch *p)
{
    const window w = p->inside;
    const float *restrict dx = c->dx, level = (float)p->site.z;
    measure_columns(c, p, w);
    for (int32_t y = w.top; y < w.bottom; y++) {
        const float dy = measure_row(c, p, y);
        if (c->border.data)
            claim_border(c, p, y, dy);
        float *restrict nearest = oro_view_row(&c->nearest, 0, y);
        float *restrict height = oro_view_row(&c->height, 0, y);
        for (int32_t x = w.left; x < w.right; x++) {
            const float squared = dx[x] * dx[x] + dy * dy, before = nearest[x];
            height[x] = pick(squared < before, level, height[x]);
            nearest[x] = oro_minf(before, squared);
        }
    }
}

/* Puts a cell's weight along a row in `work`: a smooth step across each side, multiplied.
 * Returns false if it is zero all along. */
static bool weigh_row(const canvas *c, const patch *p, float dy, float steepness)
{
    const float *restrict dx = c->dx;
    float *restrict weight = c->work;
    const window w = p->reach;
    for (int32_t x = w.left; x < w.right; x++)
        weight[x] = 1;
    for (int32_t k = 0; k < p->side_count; k++) {
        const side_line side = p->sides[k];
        const float slope = side.east * steepness;
        const float start = (side.offset - dy * side.south) * steepness + 0.5f;
        const float first = start - dx[w.left] * slope, last = start - dx[w.right - 1] * slope;
        if (first >= 1 && last >= 1)
            continue;
        if (first <= 0 && last <= 0)
            return false;
        for (int32_t x = w.left; x < w.right; x++) {
            const float t = oro_clampf(start - dx[x] * slope, 0, 1);
            weight[x] *= t * t * (3 - 2 * t);
        }
    }
    return true;
}

/* Averages differences from a sample's own plateau, so that flat ground stays exactly flat. */
static void slope_cliffs(const canvas *c, const patch *patches, int64_t count, float steepness)
{
    const oro_rect rect = c->block->rect;
    const oro_view sums = scratch_view(c->block->node, rect);
    const oro_view totals = scratch_view(c->block->node, rect);
    fill_view(sums, rect, 0);
    fill_view(totals, rect, 1e-30f);
    for (const patch *p = patches; p < patches + count; p++) {
        const window w = p->reach;
        const float *restrict weight = c->work, level = (float)p->site.z;
        measure_columns(c, p, w);
        for (int32_t y = w.top; y < w.bottom; y++) {
            if (!weigh_row(c, p, measure_row(c, p, y), steepness))
                continue;
            const float *restrict own = oro_view_row(&c->height, 0, y);
            float *restrict sum = oro_view_row(&sums, 0, y);
            float *restrict total = oro_view_row(&totals, 0, y);
            for (int32_t x = w.left; x < w.right; x++) {
                sum[x] += weight[x] * (level - own[x]);
                total[x] += weight[x];
            }
        }
    }
    for (int32_t y = 0; y < rect.height; y++) {
        float *restrict height = oro_view_row(&c->height, 0, y);
        const float *sum = oro_view_row(&sums, 0, y), *total = oro_view_row(&totals, 0, y);
        for (int32_t x = 0; x < rect.width; x++)
            height[x] += sum[x] / total[x];
    }
}

static void convert_to_meters(const canvas *c, float cell)
{
    const oro_rect rect = c->block->rect;
    const oro_view distances = wanted_output(c->block, VORONOI_DISTANCE);
    for (int32_t y = 0; distances.data && y < rect.height; y++) {
        const float *squared = oro_view_row(&c->nearest, 0, y);
        float *restrict distance = oro_view_row(&distances, 0, y);
        for (int32_t x = 0; x < rect.width; x++)
            distance[x] = sqrtf(squared[x]) * cell;
    }
    for (int32_t y = 0; c->border.data && y < rect.height; y++) {
        float *border = oro_view_row(&c->border, 0, y);
        for (int32_t x = 0; x < rect.width; x++)
            border[x] = oro_maxf(0, border[x]) * cell;
    }
}

void voronoi_paint(const oro_block *block, const plateaus *land, double blend)
{
    oro_node *node = block->node;
    const oro_rect rect = block->rect;
    const double cell = land->window.lattice.cell;
    const oro_view height = wanted_output(block, VORONOI_HEIGHT);
    const canvas c = {.block = block,
                      .per_cell = 1 / cell,
                      .columns = column_positions(node, rect),
                      .dx = oro_scratch(node, rect.width, sizeof(float)),
                      .work = oro_scratch(node, rect.width, sizeof(float)),
                      .nearest = scratch_view(node, rect),
                      .height = height.data ? height : scratch_view(node, rect),
                      .border = wanted_output(block, VORONOI_BORDER)};
    fill_view(c.nearest, rect, 4);
    fill_view(c.height, rect, 0);
    fill_view(c.border, rect, 0);

    const square_range range = land->window.range;
    patch *patches = oro_scratch(node, range.columns * range.rows, sizeof *patches);
    int64_t count = 0;
    for (int64_t row = 0; row < range.rows; row++)
        for (int64_t column = 0; column < range.columns; column++) {
            const oro_point site = window_site(&land->window, column, row);
            const box most = box_around(site, site, ORO_SQRT2 * cell + blend);
            if (window_is_empty(window_of(&node->grid, rect, most)))
                continue;
            patches[count] = cell_patch(&c, land, column, row, blend);
            if (!window_is_empty(patches[count].reach))
                claim(&c, &patches[count++]);
        }
    /* A cliff narrower than the rounding of a float is a step. */
    if (height.data && blend > cell * 1e-5)
        slope_cliffs(&c, patches, count, (float)(cell / blend));
    convert_to_meters(&c, (float)cell);
}
