#include "deciding.h"

#include <orograph/math.h>

enum { FEWEST_CELLS = 128, COARSEST_LEVEL = 12, SQUARE = 256 /* cells read at once, each way */ };

/* Spacings that differ by less than this factor are the same, but for rounding. */
#define SLACK (1 + 1e-9)

int32_t level_within(const oro_grid *map, double spacing)
{
    int32_t level = 0;
    while (level < COARSEST_LEVEL && map->spacing * (2 << level) <= spacing * SLACK)
        level++;
    return level ? level : ORO_OWN_GRID;
}

void ask_for_level(oro_port *input, int32_t level)
{
    if (input->type && level != ORO_OWN_GRID)
        input->other_levels |= 1u << level;
}

double deciding_pitch(const oro_grid *map, double pitch)
{
    const double shorter = (oro_min((double)map->width, (double)map->height) - 1) * map->spacing;
    return oro_min(pitch, shorter / FEWEST_CELLS);
}

static double longer_side(const oro_grid *map)
{
    return oro_grid_length(map, oro_clampi(map->width, map->height, INT64_MAX));
}

double pitch_of_cells(const oro_grid *map, int32_t cells)
{
    return 2 * longer_side(map) / cells / (SLACK * SLACK);
}

/* The same at any count of samples, of which the product's last bit is not. */
static double width_of_map(const oro_grid *map)
{
    const double across = oro_grid_length(map, map->width), rounded = (float)across;
    return fabs(rounded / across - 1) < SLACK - 1 ? rounded : across;
}

oro_grid deciding_lattice(const oro_node *node, double pitch, int32_t preview_cells)
{
    if (node->is_draft)
        return node->in[0]->draft;
    const oro_grid *map = &node->in[0]->grid;
    const double across = width_of_map(map), down = oro_grid_length(map, map->height);
    const bool follows_world = map->spacing == node->world->spacing;
    const double widest = deciding_pitch(map, pitch) * SLACK;
    const double finest = follows_world && preview_cells
                              ? oro_min(map->spacing, longer_side(map) / preview_cells)
                              : map->spacing;
    oro_grid lattice = *map;
    lattice.spacing = across;
    while (lattice.spacing > widest && lattice.spacing / 2 * SLACK >= finest)
        lattice.spacing /= 2;
    if (lattice.spacing * SLACK >= map->spacing &&
        (lattice.spacing > widest || lattice.spacing <= map->spacing * SLACK))
        return *map;
    lattice.width = (int64_t)oro_round(across / lattice.spacing) + 1;
    lattice.height = (int64_t)ceil(down / lattice.spacing / SLACK) + 1;
    return lattice;
}

oro_grid thinned_lattice(oro_grid draft, double pitch)
{
    while (2 * draft.spacing <= pitch * SLACK) {
        draft.spacing *= 2;
        draft.width = draft.width / 2 + 1;
        draft.height = draft.height / 2 + 1;
    }
    return draft;
}

typedef struct {
    int32_t input, stride;
    const oro_grid *lattice;
    float *values;
} draft_reader;

static void read_square(oro_node *node, void *context, int64_t index)
{
    const draft_reader *r = context;
    const int64_t width = r->lattice->width, across = (width + SQUARE - 1) / SQUARE;
    const int64_t left = index % across * SQUARE, top = index / across * SQUARE;
    const int32_t columns = (int32_t)oro_clampi(width - left, 1, SQUARE);
    const int32_t rows = (int32_t)oro_clampi(r->lattice->height - top, 1, SQUARE);
    const oro_view draft =
        oro_read_level(node, r->input, ORO_DRAFT,
                       (oro_rect){left * r->stride, top * r->stride, (columns - 1) * r->stride + 1,
                                  (rows - 1) * r->stride + 1});
    for (int64_t y = 0; y < rows; y++)
        for (int64_t x = 0; x < columns; x++)
            r->values[(top + y) * width + left + x] =
                oro_view_row(&draft, 0, y * r->stride)[x * r->stride];
}

float *read_draft(oro_node *node, int32_t input, const oro_grid *lattice)
{
    if (!node->in[input]->type)
        return NULL;
    draft_reader reader = {input, (int32_t)(lattice->spacing / node->in[input]->draft.spacing),
                           lattice,
                           oro_alloc(node, lattice->width * lattice->height, sizeof(float))};
    oro_parallel(node,
                 (lattice->width + SQUARE - 1) / SQUARE * ((lattice->height + SQUARE - 1) / SQUARE),
                 read_square, &reader);
    return reader.values;
}
