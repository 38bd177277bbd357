/* Where a road cannot go at all. A search would try every heading in every cell to find that out,
 * and a flood over the plots takes a moment. It errs toward letting a road through. */
#include "route.h"

#include <orograph/kit/grid.h>

/* A corner may lie on any plot that is not a cliff, and its legs may pass over one that is. */
static bool is_within_cliff(const landscape *land, int64_t x, int64_t y)
{
    const oro_grid *grid = &land->map.grid;
    const int64_t leg = (int64_t)ceil(leg_length(land) / grid->spacing);
    if (x < leg || y < leg || x + leg >= grid->width || y + leg >= grid->height)
        return leg == 1 && is_cliff(land, land->map.plots[y * grid->width + x]);
    const plot *here = &land->map.plots[y * grid->width + x];
    return is_cliff(land, *here) && is_cliff(land, here[-leg]) && is_cliff(land, here[leg]) &&
           is_cliff(land, here[-leg * grid->width]) && is_cliff(land, here[leg * grid->width]);
}

static bool is_wall_between(const landscape *land, plot a, plot b)
{
    const double run = oro_max(2 * land->map.grid.spacing, leg_length(land));
    return !is_wet(a) && !is_wet(b) &&
           fabsf(a.ground - b.ground) >
               2 * land->options->max_cut + run * oro_max(CLIFF_SLOPE, land->options->max_grade);
}

const bool *find_reach(oro_node *node, const landscape *land, oro_point from)
{
    const oro_grid *grid = &land->map.grid;
    const double longest_half =
        land->options->max_bridge * (0.5 + CHAMFER_ERROR) + 2 * grid->spacing;
    const float *to_land = distances_to(node, &land->map, false);
    bool *is_reached = oro_alloc(node, grid->width * grid->height, sizeof *is_reached);
    ARRAY(int64_t) open = {0};
    ARRAY_PUSH(node, &open, grid_nearest(grid, from));
    is_reached[open.items[0]] = true;
    while (open.count) {
        const int64_t at = open.items[--open.count], column = at % grid->width,
                      row = at / grid->width;
        for (int64_t y = row - (row > 0); y <= row + (row + 1 < grid->height); y++)
            for (int64_t x = column - (column > 0); x <= column + (column + 1 < grid->width); x++) {
                const int64_t next = y * grid->width + x;
                if (is_reached[next] || to_land[next] > longest_half ||
                    is_within_cliff(land, x, y) ||
                    is_wall_between(land, land->map.plots[at], land->map.plots[next]))
                    continue;
                is_reached[next] = true;
                ARRAY_PUSH(node, &open, next);
            }
    }
    oro_release(node, open.items);
    oro_release(node, to_land);
    return is_reached;
}

bool is_in_reach(const landscape *land, const bool *reach, oro_point at)
{
    const bool *north = reach + grid_place_of(&land->map.grid, at).index;
    const bool *south = north + land->map.grid.width;
    return north[0] || north[1] || south[0] || south[1];
}
