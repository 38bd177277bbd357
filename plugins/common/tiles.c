#include "common/tiles.h"

oro_rect nearest_within(sample_bounds b, oro_rect rect)
{
    const int64_t x = oro_clampi(rect.x, b.west, b.east), y = oro_clampi(rect.y, b.north, b.south);
    return (oro_rect){x, y, (int32_t)(oro_clampi(rect.x + rect.width - 1, b.west, b.east) - x + 1),
                      (int32_t)(oro_clampi(rect.y + rect.height - 1, b.north, b.south) - y + 1)};
}

static int64_t tile_of(tile_layout layout, int64_t sample)
{
    sample += layout.offset;
    return sample / layout.side - (sample % layout.side < 0);
}

oro_rect tiles_over(tile_layout layout, oro_rect rect)
{
    rect = nearest_within(layout.bounds, rect);
    const int64_t x = tile_of(layout, rect.x), y = tile_of(layout, rect.y);
    return (oro_rect){x, y, (int32_t)(tile_of(layout, rect.x + rect.width - 1) - x + 1),
                      (int32_t)(tile_of(layout, rect.y + rect.height - 1) - y + 1)};
}

oro_rect samples_of_tile(tile_layout layout, oro_tile_id id)
{
    const int32_t side = layout.side;
    return nearest_within(layout.bounds, (oro_rect){id.x * side - layout.offset,
                                                    id.y * side - layout.offset, side, side});
}

typedef struct {
    tiled_planes planes;
    patch lattice;
} request;

static oro_bytes make_tile(oro_node *node, const void *context, oro_tile_id id)
{
    const request *asked = context;
    const tiled_planes *planes = &asked->planes;
    patch tile = asked->lattice;
    tile.rect = samples_of_tile(planes->layout, id);
    tile.view = (oro_view){0};
    const oro_view all = oro_scratch_view(node, planes->count, tile.rect);
    patch *made = oro_scratch(node, planes->count, sizeof *made);
    planes->make(planes->self, node, id.level, tile, made);
    for (int32_t k = 0; k < planes->count; k++)
        oro_view_copy((oro_view){oro_view_row(&all, k, 0), all.stride, 0},
                      patch_part(made[k], tile.rect).view, 1, tile.rect);
    return (oro_bytes){all.data, (uint64_t)(all.plane * planes->count) * sizeof(float)};
}

/* Fills a part of `into` with the nearest of the samples `own`. */
static void copy_nearest(patch into, const float *samples, oro_rect own, oro_rect part)
{
    const int64_t west = oro_clampi(own.x - part.x, 0, part.width),
                  east = oro_clampi(own.x + own.width - part.x, 0, part.width);
    into = patch_part(into, part);
    for (int32_t y = 0; y < part.height; y++) {
        const float *from = samples + oro_clampi(part.y + y - own.y, 0, own.height - 1) * own.width;
        float *restrict row = patch_row(&into, y);
        for (int64_t x = 0; x < west; x++)
            row[x] = from[0];
        for (int64_t x = west; x < east; x++)
            row[x] = from[part.x - own.x + x];
        for (int64_t x = east; x < part.width; x++)
            row[x] = from[own.width - 1];
    }
}

/* The part of `rect` that one of its `tiles` fills. Those on the rim also have all beyond. */
static oro_rect share_of(oro_rect rect, oro_rect tiles, int32_t x, int32_t y, oro_rect own)
{
    const sample_bounds share = {x ? own.x : INT64_MIN, y ? own.y : INT64_MIN,
                                 x + 1 < tiles.width ? own.x + own.width - 1 : INT64_MAX,
                                 y + 1 < tiles.height ? own.y + own.height - 1 : INT64_MAX};
    return nearest_within(share, rect);
}

void read_tiled_planes(oro_node *node, tiled_planes from, patch model, patch *into)
{
    for (int32_t k = 0; k < from.count; k++)
        into[k] = patch_like(node, model);
    const oro_rect tiles = tiles_over(from.layout, model.rect);
    const uint64_t mark = oro_scratch_mark(node);
    for (int32_t y = 0; y < tiles.height; y++)
        for (int32_t x = 0; x < tiles.width; x++) {
            const oro_tile_id id = {from.purpose, from.level, tiles.x + x, tiles.y + y};
            const float *samples = oro_tile(node, id, make_tile, &(request){from, model}).data;
            const oro_rect own = samples_of_tile(from.layout, id);
            for (int32_t k = 0; k < from.count; k++)
                copy_nearest(into[k], samples + (int64_t)k * own.width * own.height, own,
                             share_of(model.rect, tiles, x, y, own));
            oro_scratch_rewind(node, mark);
        }
}
