/* Everything that a vertex carries, gathered a band of rows at a time. */
#include "mesh/triangulate/triangulate.h"

#include "common/counts.h"
#include <orograph/math.h>

enum { BAND_ROWS = 64 };

typedef struct {
    const terrain *map;
    const network *net;
    float *positions, *normals, *uvs;
    oro_color *colors;
    float *weights; /* layer after layer */
} vertex_arrays;

static int64_t row_start(const vertex_arrays *arrays, int64_t y)
{
    return arrays->net->samples ? arrays->net->row_starts[y] : y * arrays->map->grid.width;
}

static int64_t column_of(const vertex_arrays *arrays, int64_t vertex, int64_t y)
{
    const uint32_t *samples = arrays->net->samples;
    return (samples ? samples[vertex] : vertex) - y * arrays->map->grid.width;
}

/* Central differences; one-sided where the world ends and its last sample repeats. */
static void set_sample_normal(const terrain *map, int64_t x, int64_t y, float *normal)
{
    const float *here = oro_view_row(&map->heights, 0, y) + x;
    const bool ends_across = (x == 0 && !map->rims[WEST].is_open) ||
                             (x == map->grid.width - 1 && !map->rims[EAST].is_open);
    const bool ends_down = (y == 0 && !map->rims[NORTH].is_open) ||
                           (y == map->grid.height - 1 && !map->rims[SOUTH].is_open);
    const double across = ends_across ? 1 : 0.5, down = ends_down ? 1 : 0.5;
    set_normal(normal, ((double)here[-1] - here[1]) * across, map->grid.spacing,
               ((double)here[-map->heights.stride] - here[map->heights.stride]) * down);
}

static void place_row(const vertex_arrays *arrays, int64_t y)
{
    const terrain *map = arrays->map;
    const float *heights = oro_view_row(&map->heights, 0, y);
    const float south = (float)((double)y * map->grid.spacing);
    const float v = (float)y / (float)(map->grid.height - 1);
    for (int64_t i = row_start(arrays, y), end = row_start(arrays, y + 1); i < end; i++) {
        const int64_t x = column_of(arrays, i, y);
        arrays->positions[3 * i] = (float)((double)x * map->grid.spacing);
        arrays->positions[3 * i + 1] = heights[x];
        arrays->positions[3 * i + 2] = south;
        arrays->uvs[2 * i] = (float)x / (float)(map->grid.width - 1);
        arrays->uvs[2 * i + 1] = v;
        set_sample_normal(map, x, y, arrays->normals + 3 * i);
    }
}

/* Weights come with a color for each layer; other layers are red, green, blue and alpha. */
static oro_color color_of(const oro_port *port, const float *sample, int64_t plane)
{
    oro_color color = {0, 0, 0, 1};
    if (port->kind == ORO_KIND_WEIGHTS && port->colors) {
        for (int32_t c = 0; c < port->channels; c++) {
            color.r += sample[c * plane] * port->colors[c].r;
            color.g += sample[c * plane] * port->colors[c].g;
            color.b += sample[c * plane] * port->colors[c].b;
        }
    } else {
        color = (oro_color){sample[0], sample[plane], sample[2 * plane],
                            port->channels > 3 ? sample[3 * plane] : 1};
    }
    return (oro_color){oro_clampf(color.r, 0, 1), oro_clampf(color.g, 0, 1),
                       oro_clampf(color.b, 0, 1), oro_clampf(color.a, 0, 1)};
}

static oro_view read_band(oro_node *node, const terrain *map, int32_t input, oro_rect band)
{
    return oro_read(node, input,
                    (oro_rect){map->window.x, map->window.y + band.y, band.width, band.height});
}

static void color_band(oro_node *node, const vertex_arrays *arrays, oro_rect band)
{
    const oro_view view = read_band(node, arrays->map, IN_COLORS, band);
    for (int64_t y = band.y; y < band.y + band.height; y++) {
        const float *row = oro_view_row(&view, 0, y - band.y);
        for (int64_t i = row_start(arrays, y), end = row_start(arrays, y + 1); i < end; i++)
            arrays->colors[i] =
                color_of(node->in[IN_COLORS], row + column_of(arrays, i, y), view.plane);
    }
}

static void weigh_band(oro_node *node, const vertex_arrays *arrays, oro_rect band)
{
    const oro_view view = read_band(node, arrays->map, IN_WEIGHTS, band);
    for (int32_t c = 0; c < node->in[IN_WEIGHTS]->channels; c++) {
        float *layer = arrays->weights + c * arrays->net->vertex_count;
        for (int64_t y = band.y; y < band.y + band.height; y++) {
            const float *row = oro_view_row(&view, c, y - band.y);
            for (int64_t i = row_start(arrays, y), end = row_start(arrays, y + 1); i < end; i++)
                layer[i] = row[column_of(arrays, i, y)];
        }
    }
}

static void dress_band(oro_node *node, void *context, int64_t index)
{
    const vertex_arrays *arrays = context;
    const oro_grid *grid = &arrays->map->grid;
    const int64_t first = index * BAND_ROWS;
    const oro_rect band = {0, first, (int32_t)grid->width, capped(grid->height - first, BAND_ROWS)};
    for (int64_t y = first; y < first + band.height; y++)
        place_row(arrays, y);
    if (arrays->colors)
        color_band(node, arrays, band);
    if (arrays->weights)
        weigh_band(node, arrays, band);
}

/* The slope at one sample says little about a large triangle, so a sparse mesh takes normals from
 * its faces, the finest level last. Windows must still agree at their rims. */
static void shade_by_faces(const vertex_arrays *arrays)
{
    const terrain *map = arrays->map;
    const network *net = arrays->net;
    int64_t end = net->triangle_count;
    for (int32_t level = map->levels - 1; level >= 0; level--) {
        const int64_t first = net->parts[level * map->columns * map->rows].first;
        smooth_normals(arrays->positions, net->indices + 3 * first, end - first, arrays->normals);
        end = first;
    }
    for (int64_t i = 0; has_rims(map) && i < net->vertex_count; i++) {
        const int64_t x = net->samples[i] % map->grid.width, y = net->samples[i] / map->grid.width;
        if (rims_at(map, x, y))
            set_sample_normal(map, x, y, arrays->normals + 3 * i);
    }
}

oro_mesh *dress_network(oro_node *node, const terrain *map, const network *net)
{
    const int64_t count = net->vertex_count;
    const oro_port *weights = node->in[IN_WEIGHTS];
    const int32_t layers = weights->type ? weights->channels : 0;
    vertex_arrays arrays = {
        .map = map,
        .net = net,
        .positions = oro_alloc(node, 3 * count, sizeof(float)),
        .normals = oro_alloc(node, 3 * count, sizeof(float)),
        .uvs = oro_alloc(node, 2 * count, sizeof(float)),
        .colors = node->in[IN_COLORS]->type ? oro_alloc(node, count, sizeof(oro_color)) : NULL,
        .weights = layers ? oro_alloc(node, layers * count, sizeof(float)) : NULL,
    };
    oro_parallel(node, parts_of(map->grid.height, BAND_ROWS), dress_band, &arrays);
    if (net->samples)
        shade_by_faces(&arrays);

    oro_field *fields = oro_alloc(node, layers, sizeof *fields);
    for (int32_t c = 0; c < layers; c++)
        fields[c] = (oro_field){oro_format(node, "%s", weights->names[c]), ORO_FIELD_FLOAT, 1,
                                arrays.weights + c * count};
    oro_mesh *mesh = oro_alloc(node, 1, sizeof *mesh);
    *mesh = (oro_mesh){
        .size = sizeof *mesh,
        .origin = {map->grid.origin_x, map->grid.origin_y, 0},
        .vertex_count = count,
        .triangle_count = net->triangle_count,
        .positions = arrays.positions,
        .indices = net->indices,
        .normals = arrays.normals,
        .uvs = arrays.uvs,
        .colors = arrays.colors,
        .field_count = layers,
        .fields = fields,
        .part_count = map->columns * map->rows * map->levels,
        .parts = net->parts,
    };
    return mesh;
}
