/* Shapes one block, and says what it depends on. */
#include "carve.h"

#include "carve/rivers/rivers.h"
#include "carve/roads/roads.h"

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

static float hidden_share(const oro_node *node, const piece *p)
{
    const double breadth = 2 * p->half_width + p->widening + p->bank / 2;
    return node->level ? (float)oro_max(1 - breadth / node->grid.spacing, 0) : 0;
}

void paint_piece(const canvas *c, const earthworks *e, const piece *p, double bank, painter *paint,
                 const void *context)
{
    const oro_grid *grid = &c->node->grid;
    const oro_rect rect = c->rect;
    piece strip = *p;
    strip.bank = bank;
    strip.plain = 0;
    const window w = window_of(grid, rect, piece_box(&strip, grid->spacing));
    if (window_is_empty(w))
        return;
    oro_point corners[4];
    piece_corners(p, piece_reach(&strip, grid->spacing), corners);
    slanted_line sides[2], ends[2];
    bound_between(corners[0], corners[2], p->east, p->south, sides);
    bound_between(corners[0], corners[2], -p->south, p->east, ends);

    const double scale = 1 / grid->spacing, spare = 1.0 / 16;
    const float hidden = hidden_share(c->node, p);
    for (int32_t row = w.top; row < w.bottom; row++) {
        const double y = oro_grid_y(grid, rect.y + row);
        const double west = oro_max(crossing(sides[0], y), crossing(ends[0], y)) - grid->origin_x;
        const double east = oro_min(crossing(sides[1], y), crossing(ends[1], y)) - grid->origin_x;
        const int32_t left = samples_before(west * scale - spare, rect.x, rect.width);
        const int32_t right = samples_before(east * scale + spare, rect.x, rect.width);
        if (left < right)
            paint(context, e, p,
                  (sample_run){c->columns + left, y, right - left, left, row, hidden});
    }
}

void paint_pieces(const canvas *c, double widest_bank, painter *paint, const void *context)
{
    for (int64_t i = 0; i < c->near.count; i++) {
        const earthworks *e = &c->near.items[i];
        for (int64_t k = 0; k < c->pieces[i].count; k++) {
            const piece *p = &e->pieces.items[c->pieces[i].items[k]];
            paint_piece(c, e, p, oro_min(p->bank, widest_bank), paint, context);
        }
    }
}

window window_of_pieces(const canvas *c)
{
    box all = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int64_t i = 0; i < c->near.count; i++)
        for (int64_t k = 0; k < c->pieces[i].count; k++)
            all = box_union(all, c->near.items[i].piece_index.boxes[c->pieces[i].items[k]]);
    return window_of(&c->node->grid, c->rect, all);
}

enum { GROUP = 8 };

static bool has_any(const float *values, int32_t first, int32_t width)
{
    uint32_t bits = 0;
    for (int32_t i = 0; i < GROUP && first + GROUP <= width; i++)
        bits |= oro_bitsf(values[first + i]);
    return bits || first + GROUP > width;
}

bool next_run(const float *values, int32_t width, window *run)
{
    for (run->left = run->right; run->left < width && !has_any(values, run->left, width);)
        run->left += GROUP;
    for (run->right = run->left; run->right < width && has_any(values, run->right, width);)
        run->right += GROUP;
    run->right = run->right < width ? run->right : width;
    return run->left < width;
}

/* Covers at least a sample's width, so that a narrow stream stays a line. */
static void wet_run(piece p, float per_sample, sample_run s, const float *restrict beds,
                    float *restrict wet)
{
    for (int32_t i = 0; i < s.count; i++) {
        const bearing b = bearing_of(&p, beds, s.x[i], s.y);
        const float half_width = oro_maxf(b.half_width * per_sample, 0.5f);
        wet[i] = oro_maxf(wet[i], oro_minf(half_width - b.distance * per_sample + 0.5f, 1));
    }
}

static void paint_wet(const void *context, const earthworks *e, const piece *p, sample_run s)
{
    const oro_block *block = context;
    wet_run(*p, (float)oro_min(1 / block->node->grid.spacing, 1e18), s, e->beds,
            samples_of(&block->out[CARVE_WET], s));
}

/* Without the plans that have no piece there. */
static canvas canvas_for(const carve *c, oro_node *node, oro_rect rect)
{
    const box area = box_grown(box_of_rect(&node->grid, rect), c->spare);
    const earthworks_list near = earthworks_near(
        c, node,
        box_grown(area,
                  oro_max(c->widest_bank, c->floodplain > 0 ? WIDEST_PLAIN : 0) + 2 * c->spacing));
    earthworks *kept = oro_scratch(node, near.count + 1, sizeof *kept);
    bucket_hits *pieces = oro_scratch(node, near.count + 1, sizeof *pieces);
    int64_t count = 0;
    for (int64_t i = 0; i < near.count; i++) {
        kept[count] = near.items[i];
        pieces[count] = buckets_find(node, &near.items[i].piece_index, area);
        count += pieces[count].count > 0;
    }
    return (canvas){node, rect, count ? column_positions(node, rect) : NULL, {kept, count}, pieces};
}

static oro_view input_of(const carve *c, const oro_block *block, int32_t port)
{
    const bool is_read = c->is_by_area && block->node->in[port]->type;
    return is_read ? oro_read(block->node, port, block->rect) : block->in[port];
}

void carve_block(const void *self, const oro_block *block)
{
    const carve *c = self;
    oro_node *node = block->node;
    const canvas on = canvas_for(c, node, block->rect);
    if (node->out[CARVE_WET]->wanted) {
        oro_view_fill(block->out[CARVE_WET], block->rect, 0);
        paint_pieces(&on, 0, paint_wet, block);
    }
    if (!node->out[CARVE_HEIGHT]->wanted)
        return;
    const oro_view height = block->out[CARVE_HEIGHT];
    if (!on.near.count && c->is_by_area) {
        oro_read_into(node, CARVE_GROUND, block->rect, height);
        return;
    }
    const oro_view ground = input_of(c, block, CARVE_GROUND);
    oro_view_copy(height, ground, 1, block->rect);
    if (on.near.count && c->mode == MODE_CUT)
        cut_beds(&on, ground, input_of(c, block, CARVE_RAIN), height);
    else if (on.near.count)
        grade_ground(&on, height, input_of(c, block, CARVE_CROSSED));
}

/* A long piece has many stations that have no bearing on the rectangle. */
static void describe_piece(const canvas *on, const earthworks *e, const piece *p, oro_key *key)
{
    const double shape[] = {p->x,
                            p->y,
                            p->end_x,
                            p->end_y,
                            p->next_east,
                            p->next_south,
                            p->behind,
                            p->half_width,
                            p->widening,
                            p->bank,
                            p->depth,
                            p->deepening,
                            p->fill,
                            p->plain,
                            p->start_grade,
                            p->end_grade,
                            p->parts,
                            e->step,
                            e->stations.flags[p->path],
                            (double)oro_clampi(end_on_land(e, p->path) - p->first, 0, p->parts + 1),
                            needs_chain(e, false, p->first)};
    oro_key_add(on->node, key, shape, sizeof shape);
    const oro_grid *grid = &on->node->grid;
    const box area = box_grown(box_of_rect(grid, on->rect), 2 * e->step + e->carve->spare);
    const double middle = ((area.west + area.east) / 2 - p->x) * p->east +
                          ((area.north + area.south) / 2 - p->y) * p->south;
    const double half = (area.east - area.west + area.south - area.north) / 2;
    const double per_meter = p->parts / p->length;
    /* A short piece is worn by its ends. */
    const double short_piece = is_worn(e->carve, on->node) ? MOST_EVEN_PARTS : 0;
    const int32_t first =
        (int32_t)oro_clamp((middle - half) * per_meter - short_piece, 0, p->parts - 1);
    const int32_t last =
        (int32_t)oro_clamp((middle + half) * per_meter + 1 + short_piece, 1, p->parts);
    const float *const columns[] = {e->beds, e->banks, e->floors, e->levees, e->tilts};
    for (size_t k = 0; k < ORO_COUNT(columns); k++)
        if (columns[k])
            oro_key_add(on->node, key, columns[k] + p->first + first,
                        (size_t)(last - first + 1) * sizeof(float));
    if (e->levees)
        oro_key_add(on->node, key, e->stations.points + p->first + first,
                    (size_t)(last - first + 1) * sizeof(oro_point));
}

static void describe_chain(const canvas *on, const earthworks *e, oro_key *key)
{
    const box area = box_of_rect(&on->node->grid, on->rect);
    const bucket_hits hits = buckets_find(on->node, &e->run_index, area);
    for (int64_t k = 0; k < hits.count; k++)
        for (int64_t i = e->runs.items[hits.items[k]].first; i < e->runs.items[hits.items[k]].end;
             i++) {
            const chain_link link = e->chain.items[i];
            const double values[] = {(double)link.column, (double)link.row, link.height};
            oro_key_add(on->node, key, values, sizeof values);
        }
}

void carve_describe(const void *self, oro_node *node, const oro_rect *rect, oro_key *key)
{
    const carve *c = self;
    const canvas on = canvas_for(c, node, *rect);
    if (c->is_by_area)
        oro_key_add_input(node, key, CARVE_GROUND, ORO_OWN_GRID, rect);
    if (!on.near.count)
        return;
    oro_key_add_attributes(node, key);
    for (int32_t input = CARVE_CROSSED; c->is_by_area && input <= CARVE_RAIN; input++)
        if (node->in[input]->type)
            oro_key_add_input(node, key, input, ORO_OWN_GRID, rect);
    for (int64_t i = 0; i < on.near.count; i++) {
        const earthworks *e = &on.near.items[i];
        for (int64_t k = 0; k < on.pieces[i].count; k++)
            describe_piece(&on, e, &e->pieces.items[on.pieces[i].items[k]], key);
        if (e->runs.count)
            describe_chain(&on, e, key);
    }
}
