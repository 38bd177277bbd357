#include "deciding.h"

#include <orograph/kit/grid.h>

#include <orograph/math.h>

enum { FEWEST_CELLS = 128, COARSEST_LEVEL = 12, POINTS_A_BATCH = 1 << 18 };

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

oro_grid deciding_lattice(const oro_grid *map, double pitch)
{
    const double across = (double)(map->width - 1) * map->spacing;
    const double down = (double)(map->height - 1) * map->spacing;
    const double most = deciding_pitch(map, pitch) * SLACK;
    oro_grid lattice = *map;
    lattice.spacing = oro_max(across, down);
    while (lattice.spacing > oro_max(most, map->spacing))
        lattice.spacing /= 2;
    if (lattice.spacing <= map->spacing * SLACK)
        return *map;
    lattice.width = (int64_t)ceil(across / lattice.spacing / SLACK) + 1;
    lattice.height = (int64_t)ceil(down / lattice.spacing / SLACK) + 1;
    return lattice;
}

float *read_lattice(oro_node *node, int32_t input, const oro_grid *lattice)
{
    const int32_t level = level_within(&node->in[input]->grid, lattice->spacing);
    const int64_t count = lattice->width * lattice->height;
    float *values = oro_alloc(node, count, sizeof *values);
    oro_point *points = oro_alloc(node, oro_clampi(count, 1, POINTS_A_BATCH), sizeof *points);
    for (int64_t first = 0; first < count; first += POINTS_A_BATCH) {
        const int64_t batch = oro_clampi(count - first, 1, POINTS_A_BATCH);
        for (int64_t i = 0; i < batch; i++)
            points[i] = grid_point(lattice, first + i);
        oro_drape_level(node, input, level, points, batch);
        for (int64_t i = 0; i < batch; i++)
            values[first + i] = (float)points[i].z;
    }
    oro_release(node, points);
    return values;
}
