/* The input is fetched as the box around a tile's positions; scattered ones get several boxes. */
#include "sampler.h"

#include "common/cubic.h"

enum { MAX_FETCH = 1 << 21 /* samples */ };

typedef struct {
    const oro_block *block;
    oro_rect part;
    double *columns, *rows;
} tile;

/* The samples along one axis that splines through some positions touch. */
typedef struct {
    double first, count;
} reach;

static reach reach_of(const tile *t, const double *positions, oro_rect area)
{
    double low[SAMPLER_TILE], high[SAMPLER_TILE], least = HUGE_VAL, most = -HUGE_VAL;
    for (int32_t i = 0; i < SAMPLER_TILE; i++) {
        low[i] = least;
        high[i] = most;
    }
    for (int64_t y = area.y; y < area.y + area.height; y++)
        for (int32_t i = 0; i < area.width; i++) {
            low[i] = oro_min(low[i], positions[y * t->part.width + area.x + i]);
            high[i] = oro_max(high[i], positions[y * t->part.width + area.x + i]);
        }
    for (int32_t i = 0; i < SAMPLER_TILE; i++) {
        least = oro_min(least, low[i]);
        most = oro_max(most, high[i]);
    }
    return (reach){oro_floor(least) - 1, oro_floor(most) - oro_floor(least) + 4};
}

static double fetch_size(const tile *t, oro_rect area)
{
    return reach_of(t, t->columns, area).count * reach_of(t, t->rows, area).count;
}

/* Summing differences keeps flat ground flat. */
ORO_INLINE float interpolate(const float *at, int64_t stride, float east, float south)
{
    const quad down = catmull_rom_weights(south), level = quad_at(at - 1);
    const quad sum = (level - *at) + (quad_at(at - 1 - stride) - level) * down[0] +
                     ((quad_at(at - 1 + stride) - level) * down[2] +
                      (quad_at(at - 1 + 2 * stride) - level) * down[3]);
    return *at + quad_sum(sum * catmull_rom_weights(east));
}

/* Splits positions into whole samples from `first`, and the fractions that remain. */
static void split(const double *positions, int32_t count, double first, int32_t *restrict whole,
                  float *restrict fraction)
{
    for (int32_t i = 0; i < count; i++) {
        whole[i] = (int32_t)(positions[i] - first);
        fraction[i] = (float)(positions[i] - first - whole[i]);
    }
}

static void fill_area(const tile *t, oro_rect area, reach across, reach down)
{
    oro_node *node = t->block->node;
    const uint64_t mark = oro_scratch_mark(node);
    const oro_view in = oro_read(node, 0,
                                 (oro_rect){(int64_t)across.first, (int64_t)down.first,
                                            (int32_t)across.count, (int32_t)down.count});
    int32_t column[SAMPLER_TILE], row[SAMPLER_TILE];
    float east[SAMPLER_TILE], south[SAMPLER_TILE];
    for (int64_t y = area.y; y < area.y + area.height; y++) {
        split(t->columns + y * t->part.width + area.x, area.width, across.first, column, east);
        split(t->rows + y * t->part.width + area.x, area.width, down.first, row, south);
        for (int32_t channel = 0; channel < node->out[0]->channels; channel++) {
            const float *from = oro_view_row(&in, channel, 0);
            float *restrict out =
                oro_view_row(t->block->out, channel, t->part.y + y) + t->part.x + area.x;
            for (int32_t i = 0; i < area.width; i++)
                out[i] = interpolate(from + row[i] * in.stride + column[i], in.stride, east[i],
                                     south[i]);
        }
    }
    oro_scratch_rewind(node, mark);
}

/* Halves an area for as long as that saves much of the fetching, or its box is too large. */
static void sample_area(const tile *t, oro_rect area)
{
    const reach across = reach_of(t, t->columns, area), down = reach_of(t, t->rows, area);
    const double size = across.count * down.count;
    oro_rect one = area, other = area;
    if (area.width > area.height) {
        other.x += one.width /= 2;
        other.width -= one.width;
    } else {
        other.y += one.height /= 2;
        other.height -= one.height;
    }
    if (size > MAX_FETCH || (size > 4 * SAMPLER_TILE * SAMPLER_TILE &&
                             fetch_size(t, one) + fetch_size(t, other) < 0.75 * size)) {
        sample_area(t, one);
        sample_area(t, other);
    } else {
        fill_area(t, area, across, down);
    }
}

/* Moves positions onto the grid, or for labels onto a sample, and notes which were beyond it. The
 * grid ends where it does on level 0, which has so many `samples`. */
static void confine(const oro_port *port, int64_t samples, double *positions, int32_t count,
                    int32_t *restrict is_beyond)
{
    const double rim = oro_min((double)port->grid.margin, 0x1p50), low = -rim,
                 high = (double)(samples - 1) * (port->finest.spacing / port->grid.spacing) + rim;
    const bool is_label = port->kind == ORO_KIND_LABEL;
    for (int32_t i = 0; i < count; i++) {
        const double position = is_label ? oro_floor(positions[i] + 0.5) : positions[i];
        positions[i] = oro_min(high, oro_max(low, position));
        is_beyond[i] |= positions[i] != position;
    }
}

static void paint_outside(const tile *t, const int32_t *is_beyond, float outside)
{
    for (int32_t y = 0; y < t->part.height; y++, is_beyond += t->part.width) {
        float *out = oro_view_row(t->block->out, 0, t->part.y + y) + t->part.x;
        for (int32_t i = 0, count = t->part.width; i < count; i++)
            out[i] = is_beyond[i] ? outside : out[i];
    }
}

static int32_t tile_side(int32_t left)
{
    return left < SAMPLER_TILE ? left : SAMPLER_TILE;
}

void sampler_block(const void *self, const oro_block *block, sampler_locate *locate, float outside)
{
    const int32_t room = SAMPLER_TILE * SAMPLER_TILE;
    const oro_port *port = block->node->in[0];
    tile t = {.block = block,
              .columns = oro_scratch(block->node, room, sizeof(double)),
              .rows = oro_scratch(block->node, room, sizeof(double))};
    int32_t *is_beyond = oro_scratch(block->node, room, sizeof *is_beyond);
    for (int32_t y = 0; y < block->rect.height; y += SAMPLER_TILE)
        for (int32_t x = 0; x < block->rect.width; x += SAMPLER_TILE) {
            t.part = (oro_rect){x, y, tile_side(block->rect.width - x),
                                tile_side(block->rect.height - y)};
            const int32_t count = t.part.width * t.part.height;
            locate(self, block, t.part, t.columns, t.rows);
            memset(is_beyond, 0, (size_t)count * sizeof *is_beyond);
            confine(port, port->finest.width, t.columns, count, is_beyond);
            confine(port, port->finest.height, t.rows, count, is_beyond);
            sample_area(&t, (oro_rect){0, 0, t.part.width, t.part.height});
            if (oro_given(outside))
                paint_outside(&t, is_beyond, outside);
        }
    restore_kind(block);
}
