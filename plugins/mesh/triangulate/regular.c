/* The full mesh: every sample is a vertex, and a rule picks the diagonal of each cell. */
#include "mesh/triangulate/triangulate.h"

#include <orograph/math.h>

typedef struct {
    const terrain *map;
    const network *net;
    int32_t diagonal;
} splitting;

/* Whether a cell is split from north-west to south-east, given its two pairs of heights. */
static bool runs_south_east(int32_t diagonal, const float *north, const float *south, bool is_even)
{
    switch (diagonal) {
    case HIGHEST_SUM:
        return (double)north[0] + south[1] >= (double)north[1] + south[0];
    case HIGHEST_VERTEX:
        return oro_maxf(north[0], south[1]) >= oro_maxf(north[1], south[0]);
    case ALTERNATE:
        return is_even;
    default:
        return diagonal == FIXED;
    }
}

static void split_row(oro_node *node, void *context, int64_t y)
{
    (void)node;
    const splitting *job = context;
    const terrain *map = job->map;
    const float *north = oro_view_row(&map->heights, 0, y);
    const float *south = oro_view_row(&map->heights, 0, y + 1);
    const int32_t row = (int32_t)(y / map->tile_cells);
    for (int32_t column = 0; column < map->columns; column++) {
        const region tile = tile_region(map, column, row);
        const int64_t first = job->net->parts[row * map->columns + column].first;
        uint32_t *out =
            job->net->indices + 3 * first + 6 * (y - tile.north) * (tile.east - tile.west);
        for (int64_t x = tile.west; x < tile.east; x++, out += 6) {
            const uint32_t nw = (uint32_t)(y * map->grid.width + x), ne = nw + 1;
            const uint32_t sw = nw + (uint32_t)map->grid.width, se = sw + 1;
            const bool falls = runs_south_east(job->diagonal, north + x, south + x,
                                               (map->window.x + x + map->window.y + y) % 2 == 0);
            /* A branch would be a guess at the ground. */
            const uint32_t drop = falls * (sw - nw);
            out[0] = nw;
            out[1] = sw;
            out[2] = ne + drop;
            out[3] = se;
            out[4] = ne;
            out[5] = sw - drop;
        }
    }
}

network regular_network(oro_node *node, const terrain *map, int32_t diagonal)
{
    network net = {.vertex_count = map->grid.width * map->grid.height,
                   .parts = oro_alloc(node, map->columns * map->rows, sizeof(oro_part))};
    for (int32_t i = 0; i < map->columns * map->rows; i++) {
        const int32_t column = i % map->columns, row = i / map->columns;
        const region tile = tile_region(map, column, row);
        const int64_t count = 2 * (int64_t)(tile.east - tile.west) * (tile.south - tile.north);
        net.parts[i] = (oro_part){net.triangle_count, count, -1, column, row, 0};
        net.triangle_count += count;
    }
    net.indices = oro_alloc(node, 3 * net.triangle_count, sizeof *net.indices);
    oro_parallel(node, map->grid.height - 1, split_row, &(splitting){map, &net, diagonal});
    return net;
}
