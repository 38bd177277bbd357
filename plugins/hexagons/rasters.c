/* The outputs `height` and `types`, block by block. */
#include "hexmap.h"

/* A sample on the map's outline belongs to the map, however it is rounded. */
#define OUTLINE_SLACK 1e-9

/* The nearest tile is in one of the two rows whose centers lie north and south of the spots. */
static void locate(const hexmap *m, double y, spots *at)
{
    const double north_row = oro_floor((y - 1) / 1.5), last_column = m->columns - 1;
    for (int32_t i = 0; i < at->count; i++)
        at->tiles[i] = NO_TILE;
    for (int32_t k = 0; k < 2; k++) {
        if (north_row + k < 0 || north_row + k >= m->rows)
            continue;
        const int32_t row = (int32_t)north_row + k, first = row * m->columns;
        const oro_point start = center_of((hexagon){0, row});
        const double half_width = APOTHEM * oro_min(1, 2 * (1 - fabs(y - start.y))) + OUTLINE_SLACK;
        for (int32_t i = 0; i < at->count; i++) {
            const double x = at->x[i] - start.x;
            const double column = oro_clamp(oro_round(x * (0.5 / APOTHEM)), 0, last_column);
            const int32_t index = first + (int32_t)column, known = at->tiles[i];
            at->tiles[i] = fabs(x - column * (2 * APOTHEM)) <= half_width ? index : known;
        }
    }
}

/* Lets the type across one side fade in over the `count` spots from `first` on. */
static void blend_side(const hexmap *m, const spots *at, int32_t first, int32_t count, int32_t side,
                       float *restrict weights, float *restrict totals)
{
    const oro_point center = center_of(hexagon_at(m, at->tiles[first]));
    const oro_point toward = neighbor_offset(side);
    const float per_blend = 1 / oro_maxf(m->blend, 1e-6f);
    for (int32_t i = 0; i < count; i++) {
        const double out =
            (at->x[first + i] - center.x) * toward.x + (at->y[first + i] - center.y) * toward.y;
        const float gap = (float)(APOTHEM - out * (0.5 / APOTHEM));
        const float near = oro_clampf(1 - gap * per_blend, 0, 1);
        weights[i] += near * near;
        totals[i] += near * near;
    }
}

/* `layers` starts at the first of the spots. Ground off the map counts as plain. */
static void weigh_run(const hexmap *m, const spots *at, int32_t first, int32_t count,
                      const oro_view *layers)
{
    const int32_t index = at->tiles[first];
    float *own = oro_view_row(layers, index == NO_TILE ? PROFILE_PLAIN : m->tiles[index].type, 0);
    float totals[SPOTS];
    for (int32_t i = 0; i < count; i++)
        own[first + i] = totals[i] = 1;
    if (index == NO_TILE || m->blend == 0 || !m->tiles[index].borders)
        return;

    for (int32_t side = 0; side < SIDES; side++) {
        const int32_t other = tile_beside(m, index, side);
        if (other != NO_TILE)
            blend_side(m, at, first, count, side,
                       oro_view_row(layers, m->tiles[other].type, 0) + first, totals);
    }
    for (int32_t type = 0; type < m->type_count; type++) {
        float *weights = oro_view_row(layers, type, 0) + first;
        for (int32_t i = 0; i < count; i++)
            weights[i] /= totals[i];
    }
}

static void weigh_types(const hexmap *m, const spots *at, const oro_view *layers)
{
    for (int32_t type = 0; type < m->type_count; type++)
        memset(oro_view_row(layers, type, 0), 0, (size_t)at->count * sizeof(float));
    for (int32_t first = 0, end; first < at->count; first = end) {
        end = run_end(at, first);
        weigh_run(m, at, first, end - first, layers);
    }
}

static float *sample_or_null(const oro_view *view, int32_t x, int32_t y)
{
    return view->data ? oro_view_row(view, 0, y) + x : NULL;
}

/* Up to SPOTS samples of row y of a block, from column x on. */
static void fill_piece(const hexmap *m, const oro_block *block, int32_t x, int32_t y)
{
    const oro_node *node = block->node;
    const double per_radius = 1 / m->radius;
    const double south = oro_grid_y(&node->grid, block->rect.y + y) * per_radius;
    spots at;
    at.count = block->rect.width - x < SPOTS ? block->rect.width - x : SPOTS;
    at.ridge_input = sample_or_null(&block->in[IN_RIDGE_NOISE], x, y);
    at.plain_input = sample_or_null(&block->in[IN_PLAIN_NOISE], x, y);
    for (int32_t i = 0; i < at.count; i++) {
        at.x[i] = oro_grid_x(&node->grid, block->rect.x + x + i) * per_radius;
        at.y[i] = south;
    }
    locate(m, south, &at);

    if (node->out[OUT_HEIGHT]->wanted)
        ground_heights(m, &at, sample_or_null(&block->out[OUT_HEIGHT], x, y));
    if (node->out[OUT_TYPES]->wanted) {
        oro_view layers = block->out[OUT_TYPES];
        layers.data = sample_or_null(&layers, x, y);
        weigh_types(m, &at, &layers);
    }
}

void fill_rasters(const void *self, const oro_block *block)
{
    for (int32_t y = 0; y < block->rect.height; y++)
        for (int32_t x = 0; x < block->rect.width; x += SPOTS)
            fill_piece(self, block, x, y);
}
