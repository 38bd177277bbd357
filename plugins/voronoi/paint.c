/* Paints each cell over its own bounding box, so a sample meets only the cells that are near it.
 * Lengths are floats, in squares of the lattice and from the site of the cell being painted.
 *
 * Rows of a cell are short, so they are padded to whole vectors. The padding lies infinitely far
 * from the site, and therefore changes nothing. */
#include "voronoi.h"

#include "common/window.h"

enum { LANES = 8 };
#define FAR_AWAY 1e15f

/* A cell that reaches into the block. */
typedef struct {
    oro_point site;
    const outline *shape;
} near_cell;

typedef struct {
    const oro_block *block;
    double per_cell;
    const double *columns;
    float *dx, *dy; /* from the current site to the columns and rows of the current window */
    float *work;    /* by column of the current window */
    oro_view nearest, height, border;
} canvas;

/* A view with room for padding after each row. */
static oro_view padded_view(const oro_block *block, float value)
{
    oro_rect rect = block->rect;
    rect.width += LANES;
    const oro_view view = oro_scratch_view(block->node, 1, rect);
    oro_view_fill(view, rect, value);
    return view;
}

static int32_t padded_width(window w)
{
    return (w.right - w.left + LANES - 1) & -LANES;
}

static float *window_row(const oro_view *view, window w, int32_t y)
{
    return oro_view_row(view, 0, w.top + y) + w.left;
}

/* Finds the samples in a box, and sets `dx` and `dy` for them. */
static window measure(const canvas *c, oro_point site, box area)
{
    const oro_grid *grid = &c->block->node->grid;
    const window w = window_of(grid, c->block->rect, area);
    for (int32_t x = 0; x < w.right - w.left; x++)
        c->dx[x] = (float)((c->columns[w.left + x] - site.x) * c->per_cell);
    for (int32_t x = 0; x < LANES; x++)
        c->dx[w.right - w.left + x] = FAR_AWAY;
    for (int32_t y = 0; y < w.bottom - w.top; y++)
        c->dy[y] = (float)((oro_grid_y(grid, c->block->rect.y + w.top + y) - site.y) * c->per_cell);
    return w;
}

static void claim_border(const outline *shape, int32_t count, const float *restrict dx, float dy,
                         const float *restrict nearest, float *restrict least,
                         float *restrict border)
{
    for (int32_t x = 0; x < count; x++)
        least[x] = INFINITY;
    for (const side_line *side = shape->sides; side < shape->sides + shape->side_count; side++) {
        const float east = side->east, rest = side->offset - dy * side->south;
        for (int32_t x = 0; x < count; x++)
            least[x] = oro_minf(least[x], rest - dx[x] * east);
    }
    for (int32_t x = 0; x < count; x++)
        border[x] = pick(dx[x] * dx[x] + dy * dy < nearest[x], least[x], border[x]);
}

static void claim_row(float level, int32_t count, const float *restrict dx, float dy,
                      float *restrict nearest, float *restrict height)
{
    for (int32_t x = 0; x < count; x++) {
        const float squared = dx[x] * dx[x] + dy * dy, before = nearest[x];
        height[x] = pick(squared < before, level, height[x]);
        nearest[x] = oro_minf(before, squared);
    }
}

/* Takes the samples that are nearer to this site than to any before it. */
static void claim(const canvas *c, const near_cell *p)
{
    const window w = measure(c, p->site, p->shape->inside);
    for (int32_t y = 0; y < w.bottom - w.top; y++) {
        float *nearest = window_row(&c->nearest, w, y);
        if (c->border.data)
            claim_border(p->shape, padded_width(w), c->dx, c->dy[y], nearest, c->work,
                         window_row(&c->border, w, y));
        claim_row((float)p->site.z, padded_width(w), c->dx, c->dy[y], nearest,
                  window_row(&c->height, w, y));
    }
}

/* 0 at the foot of the cliff along a side, outside the cell, and 1 at its top. */
ORO_INLINE float up_the_cliff(side_line cliff, float dx, float dy)
{
    return unit_clamp(cliff.offset - dy * cliff.south - dx * cliff.east);
}

/* The cliffs of a cell that reach into a window, as lines for up_the_cliff. */
static int32_t find_cliffs(const canvas *c, const outline *shape, window w, float steepness,
                           side_line *cliffs)
{
    int32_t count = 0;
    for (const side_line *side = shape->sides; side < shape->sides + shape->side_count; side++) {
        cliffs[count] = (side_line){side->east * steepness, side->south * steepness,
                                    side->offset * steepness + 0.5f};
        const float outermost_x = c->dx[side->east > 0 ? w.right - w.left - 1 : 0];
        const float outermost_y = c->dy[side->south > 0 ? w.bottom - w.top - 1 : 0];
        count += up_the_cliff(cliffs[count], outermost_x, outermost_y) < 1;
    }
    return count;
}

/* A cell's weight is a smooth step across each of its sides, all multiplied. */
static void weigh_row(const side_line *cliffs, int32_t cliff_count, int32_t count,
                      const float *restrict dx, float dy, float *restrict weight)
{
    for (int32_t x = 0; x < count; x++)
        weight[x] = dx[x] < FAR_AWAY ? 1 : 0;
    for (int32_t k = 0; k < cliff_count; k++) {
        const side_line cliff = cliffs[k];
        for (int32_t x = 0; x < count; x++) {
            const float t = up_the_cliff(cliff, dx[x], dy);
            weight[x] *= t * t * (3 - 2 * t);
        }
    }
}

/* Sums differences from a sample's own plateau, so that flat ground stays exactly flat. */
static void add_row(float level, int32_t count, const float *restrict weight,
                    const float *restrict own, float *restrict sum, float *restrict total)
{
    for (int32_t x = 0; x < count; x++) {
        sum[x] += weight[x] * (level - own[x]);
        total[x] += weight[x];
    }
}

static void slope_cliffs(const canvas *c, const near_cell *cells, int64_t count, float steepness)
{
    const oro_view sums = padded_view(c->block, 0), totals = padded_view(c->block, 1e-30f);
    for (const near_cell *p = cells; p < cells + count; p++) {
        const window w = measure(c, p->site, p->shape->reach);
        if (window_is_empty(w))
            continue;
        side_line cliffs[POLYGON_SIDES];
        const int32_t cliff_count = find_cliffs(c, p->shape, w, steepness, cliffs);
        for (int32_t y = 0; y < w.bottom - w.top; y++) {
            weigh_row(cliffs, cliff_count, padded_width(w), c->dx, c->dy[y], c->work);
            add_row((float)p->site.z, padded_width(w), c->work, window_row(&c->height, w, y),
                    window_row(&sums, w, y), window_row(&totals, w, y));
        }
    }
    for (int32_t y = 0; y < c->block->rect.height; y++) {
        const float *own = oro_view_row(&c->height, 0, y), *sum = oro_view_row(&sums, 0, y);
        const float *total = oro_view_row(&totals, 0, y);
        float *height = oro_view_row(&c->block->out[VORONOI_HEIGHT], 0, y);
        for (int32_t x = 0; x < c->block->rect.width; x++)
            height[x] = own[x] + sum[x] / total[x];
    }
}

static void write_distances(const canvas *c, float cell)
{
    const oro_rect rect = c->block->rect;
    const oro_view distances = wanted_output(c->block, VORONOI_DISTANCE);
    for (int32_t y = 0; distances.data && y < rect.height; y++) {
        const float *squared = oro_view_row(&c->nearest, 0, y);
        float *distance = oro_view_row(&distances, 0, y);
        for (int32_t x = 0; x < rect.width; x++)
            distance[x] = sqrtf(squared[x]) * cell;
    }
    for (int32_t y = 0; c->border.data && y < rect.height; y++) {
        const float *in_squares = oro_view_row(&c->border, 0, y);
        float *border = oro_view_row(&c->block->out[VORONOI_BORDER], 0, y);
        for (int32_t x = 0; x < rect.width; x++)
            border[x] = oro_maxf(0, in_squares[x]) * cell;
    }
}

static canvas blank_canvas(const oro_block *block, double cell)
{
    oro_node *node = block->node;
    const oro_rect rect = block->rect;
    canvas c = {.block = block, .per_cell = 1 / cell, .columns = column_positions(node, rect)};
    c.dx = oro_scratch(node, rect.width + LANES, sizeof *c.dx);
    c.dy = oro_scratch(node, rect.height, sizeof *c.dy);
    c.work = oro_scratch(node, rect.width + LANES, sizeof *c.work);
    c.nearest = padded_view(block, 4);
    c.height = padded_view(block, 0);
    if (wanted_output(block, VORONOI_BORDER).data)
        c.border = padded_view(block, 0);
    return c;
}

void voronoi_paint(const oro_block *block, const plateaus *land)
{
    oro_node *node = block->node;
    const double cell = land->window.lattice.cell;
    const canvas c = blank_canvas(block, cell);
    const square_range range = land->window.range;
    const box area = box_grown(box_of_rect(&node->grid, block->rect), node->grid.spacing / 16);
    near_cell *cells = oro_scratch(node, range.columns * range.rows, sizeof *cells);
    int64_t count = 0;
    for (int64_t row = 0; row < range.rows; row++)
        for (int64_t column = 0; column < range.columns; column++) {
            const outline *shape = outline_near(node, land, column, row, area);
            if (!shape)
                continue;
            cells[count] = (near_cell){window_site(&land->window, column, row), shape};
            cells[count].site.z = plateau_height(land, column, row);
            claim(&c, &cells[count++]);
        }

    /* A cliff narrower than the rounding of a float is a step. */
    const oro_view height = wanted_output(block, VORONOI_HEIGHT);
    if (height.data && land->blend > cell * 1e-5)
        slope_cliffs(&c, cells, count, (float)(cell / land->blend));
    else if (height.data)
        oro_view_copy(height, c.height, 1, block->rect);
    write_distances(&c, (float)cell);
}
