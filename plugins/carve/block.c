/* Shapes one block: each piece nearby visits only the samples of its own strip of ground. */
#include "carve.h"

typedef struct {
    const carve *carve;
    const oro_block *block;
    const double *columns;
    oro_view height, wet;
    oro_view nearest;   /* for roads: how far each sample is outside the nearest roadway */
    oro_view cut, fill; /* for roads with banks at an angle: how much each sample needs */
} canvas;

/* The samples of one row that a piece may reach. */
typedef struct {
    const double *x;
    double y;
    int32_t count;
    const float *ground;
} span;

static void cut_span(piece p, section shape, span s, const float *restrict beds,
                     float *restrict height)
{
    for (int32_t i = 0; i < s.count; i++) {
        const bearing b = bearing_of(&p, beds, s.x[i], s.y);
        height[i] =
            oro_minf(height[i], bank_height(shape, b, trough_height(shape, b), s.ground[i]));
    }
}

static void angled_cut_span(piece p, section shape, span s, const float *restrict beds,
                            float *restrict height)
{
    for (int32_t i = 0; i < s.count; i++) {
        const bearing b = bearing_of(&p, beds, s.x[i], s.y);
        height[i] =
            oro_minf(height[i], angled_bank_height(shape, b, trough_height(shape, b), s.ground[i]));
    }
}

/* Lays the roadway alone, and notes how far each sample is from it. */
static void roadway_span(piece p, span s, const float *restrict beds, float *restrict height,
                         float *restrict nearest)
{
    for (int32_t i = 0; i < s.count; i++) {
        const bearing b = bearing_of(&p, beds, s.x[i], s.y);
        const float outside = b.distance - b.half_width;
        height[i] = pick((outside < nearest[i]) & (outside <= 0), b.bed, height[i]);
        nearest[i] = oro_minf(nearest[i], outside);
    }
}

/* Once all roadways are laid. A bank counts for less as it nears another roadway, and for nothing
 * at its edge. So the legs of a switchback share the slope between them,
 * without a step. */
static void earthwork_span(piece p, section shape, span s, const float *restrict beds,
                           const float *restrict nearest, float *restrict cut, float *restrict fill)
{
    for (int32_t i = 0; i < s.count; i++) {
        const bearing b = bearing_of(&p, beds, s.x[i], s.y);
        const float out = oro_maxf(b.distance - b.half_width, 1e-18f), above = s.ground[i] - b.bed;
        const float weight = unit_clamp(nearest[i] / out);
        const float amount = weight * excess_over_bank(shape, b, fabsf(above));
        cut[i] = oro_maxf(cut[i], pick(above > 0, amount, 0));
        fill[i] = oro_maxf(fill[i], pick(above > 0, 0, amount));
    }
}

/* The nearest piece wins, so that the slopes of one leg of a switchback spare the next leg. */
static void grade_span(piece p, section shape, span s, const float *restrict beds,
                       float *restrict height, float *restrict nearest)
{
    for (int32_t i = 0; i < s.count; i++) {
        const bearing b = bearing_of(&p, beds, s.x[i], s.y);
        const float u = up_the_bank(shape, b), before = nearest[i];
        const float outside = u < 1 ? b.distance - b.half_width : INFINITY;
        const float graded = b.bed + (s.ground[i] - b.bed) * (u * u * (3 - 2 * u));
        height[i] = pick(outside < before, graded, height[i]);
        nearest[i] = oro_minf(before, outside);
    }
}

/* Covers at least a sample's width, so that a narrow stream stays a line. */
static void wet_span(piece p, float per_sample, span s, const float *restrict beds,
                     float *restrict wet)
{
    for (int32_t i = 0; i < s.count; i++) {
        const bearing b = bearing_of(&p, beds, s.x[i], s.y);
        const float half_width = oro_maxf(b.half_width * per_sample, 0.5f);
        wet[i] = oro_maxf(wet[i], oro_minf(half_width - b.distance * per_sample + 0.5f, 1));
    }
}

static void shape_span(const canvas *c, const piece *p, int32_t row, int32_t left, int32_t right)
{
    const oro_grid *grid = &c->block->node->grid;
    const float *beds = c->carve->beds;
    const span s = {c->columns + left, oro_grid_y(grid, c->block->rect.y + row), right - left,
                    oro_view_row(&c->block->in[CARVE_GROUND], 0, row) + left};
    const section shape = section_of(c->carve, p);
    if (c->cut.data) {
        earthwork_span(*p, shape, s, beds, oro_view_row(&c->nearest, 0, row) + left,
                       oro_view_row(&c->cut, 0, row) + left, oro_view_row(&c->fill, 0, row) + left);
        return;
    }
    if (c->height.data) {
        float *height = oro_view_row(&c->height, 0, row) + left;
        if (c->carve->mode == MODE_CUT)
            (shape.banks ? angled_cut_span : cut_span)(*p, shape, s, beds, height);
        else if (shape.banks)
            roadway_span(*p, s, beds, height, oro_view_row(&c->nearest, 0, row) + left);
        else
            grade_span(*p, shape, s, beds, height, oro_view_row(&c->nearest, 0, row) + left);
    }
    if (c->wet.data)
        wet_span(*p, (float)oro_min(1 / grid->spacing, 1e18), s, beds,
                 oro_view_row(&c->wet, 0, row) + left);
}

/* The x at which a line through a place, in a direction, crosses each row. */
typedef struct {
    oro_point through;
    double per_y;
} slanted_line;

/* The two sides of a rectangle that start at opposite corners and run in one direction. Where they
 * lie along the rows they bound nothing. */
static void bound_between(oro_point a, oro_point b, double east, double south, slanted_line pair[2])
{
    const bool is_level = fabs(south) < 1e-6;
    const double per_y = is_level ? 0 : east / south;
    const bool a_is_west = a.x + (b.y - a.y) * per_y < b.x;
    pair[0] = (slanted_line){a_is_west ? a : b, per_y};
    pair[1] = (slanted_line){a_is_west ? b : a, per_y};
    if (is_level) {
        pair[0].through.x = -INFINITY;
        pair[1].through.x = INFINITY;
    }
}

static double crossing(slanted_line line, double y)
{
    return line.through.x + (y - line.through.y) * line.per_y;
}

/* A road's earthworks overlap freely, so that they have no seams, and need to know the nearest
 * roadway as far as any of them reaches. */
static piece piece_for_pass(const canvas *c, int32_t number)
{
    piece p = c->carve->pieces.items[number];
    if (c->cut.data)
        return with_round_ends(p);
    p.bank = oro_max(p.bank, c->carve->road_reach);
    return p;
}

static void shape_piece(const canvas *c, int32_t number)
{
    const oro_grid *grid = &c->block->node->grid;
    const oro_rect rect = c->block->rect;
    const piece shaping = piece_for_pass(c, number), *p = &shaping;
    const window w = window_of(grid, rect, c->carve->piece_index.boxes[number]);
    oro_point corners[4];
    piece_corners(p, piece_reach(p, grid->spacing), corners);
    slanted_line sides[2], ends[2];
    bound_between(corners[0], corners[2], p->east, p->south, sides);
    bound_between(corners[0], corners[2], -p->south, p->east, ends);

    const double scale = 1 / grid->spacing, spare = 1.0 / 16;
    for (int32_t row = w.top; row < w.bottom; row++) {
        const double y = oro_grid_y(grid, rect.y + row);
        const double west = oro_max(crossing(sides[0], y), crossing(ends[0], y)) - grid->origin_x;
        const double east = oro_min(crossing(sides[1], y), crossing(ends[1], y)) - grid->origin_x;
        const int32_t left = samples_before(west * scale - spare, rect.x, rect.width);
        const int32_t right = samples_before(east * scale + spare, rect.x, rect.width);
        if (left < right)
            shape_span(c, p, row, left, right);
    }
}

static void set_chain(const canvas *c, chain_run run)
{
    const oro_rect rect = c->block->rect;
    for (int64_t i = run.first; i < run.end; i++) {
        const chain_link link = c->carve->chain.items[i];
        const int64_t x = link.column - rect.x, y = link.row - rect.y;
        if (x < 0 || y < 0 || x >= rect.width || y >= rect.height)
            continue;
        float *height = oro_view_row(&c->height, 0, y) + x;
        if (c->carve->mode == MODE_CUT)
            *height = oro_minf(*height, link.height);
        else if (oro_view_row(&c->nearest, 0, y)[x] > 0)
            *height = link.height;
    }
}

static void add_earthworks(canvas c, bucket_hits pieces)
{
    const oro_rect rect = c.block->rect;
    c.cut = oro_scratch_view(c.block->node, 1, rect);
    c.fill = oro_scratch_view(c.block->node, 1, rect);
    oro_view_fill(c.cut, rect, 0);
    oro_view_fill(c.fill, rect, 0);
    for (int64_t i = 0; i < pieces.count; i++)
        shape_piece(&c, pieces.items[i]);
    for (int32_t y = 0; y < rect.height; y++) {
        float *height = oro_view_row(&c.height, 0, y);
        const float *cut = oro_view_row(&c.cut, 0, y), *fill = oro_view_row(&c.fill, 0, y);
        for (int32_t x = 0; x < rect.width; x++)
            height[x] -= cut[x] - fill[x];
    }
}

/* A bank that would slide into the water ends at its edge. A roadway along the shore stays. */
static void spare_the_water(const canvas *c)
{
    const oro_block *block = c->block;
    for (int32_t y = 0; y < block->rect.height; y++) {
        float *height = oro_view_row(&c->height, 0, y);
        const float *ground = oro_view_row(&block->in[CARVE_GROUND], 0, y);
        const float *water = oro_view_row(&block->in[CARVE_CROSSED], 0, y);
        const float *nearest = oro_view_row(&c->nearest, 0, y);
        for (int32_t x = 0; x < block->rect.width; x++)
            height[x] = oro_mixf(height[x], ground[x], nearest[x] > 0 ? unit_clamp(water[x]) : 0);
    }
}

void carve_block(const void *self, const oro_block *block)
{
    oro_node *node = block->node;
    const box area = box_of_rect(&node->grid, block->rect);
    canvas c = {.carve = self,
                .block = block,

                .columns = column_positions(node, block->rect),
                .height = wanted_output(block, CARVE_HEIGHT),
                .wet = wanted_output(block, CARVE_WET)};
    if (c.height.data)
        oro_view_copy(c.height, block->in[CARVE_GROUND], 1, block->rect);
    if (c.wet.data)
        oro_view_fill(c.wet, block->rect, 0);
    if (c.carve->mode == MODE_GRADE) {
        c.nearest = oro_scratch_view(node, 1, block->rect);
        oro_view_fill(c.nearest, block->rect, INFINITY);
    }

    const bucket_hits pieces = buckets_find(node, &c.carve->piece_index, area);
    for (int64_t i = 0; i < pieces.count; i++)
        shape_piece(&c, pieces.items[i]);
    if (!c.height.data)
        return;
    if (c.nearest.data && c.carve->banks && pieces.count)
        add_earthworks(c, pieces);
    const bucket_hits runs = buckets_find(node, &c.carve->run_index, area);
    for (int64_t i = 0; i < runs.count; i++)
        set_chain(&c, c.carve->runs.items[runs.items[i]]);
    if (c.nearest.data && block->in[CARVE_CROSSED].data && pieces.count)
        spare_the_water(&c);
}
