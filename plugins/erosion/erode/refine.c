/* From one level to the next. Only what erosion changed is carried over, so the author's own detail
 * stays in place, if fainter. The change is bent by noise on the way, so no valley follows the
 * grid. */
#include "erosion/erode/landscape.h"

#define BEND_CELLS 2.2f      /* how far noise of 1 displaces the level above */
#define BEND_WAVELENGTH 9    /* in cells */
#define WORN_DETAIL 0.55f    /* of the ground's own detail on a level */
#define WORN_UNDER_SOIL 0.2f /* and how much more of it under soil */

static float *enlarged(const landscape *land, patch coarse)
{
    return patch_filter(land->node, sharpened(land->node, coarse), land->frame).view.data;
}

static bending choose_bending(const landscape *land)
{
    const float share = land->share * land->pace * (1 - soil_cover(land));
    if (share == 0 || land->has_deep_soil)
        return (bending){0};
    float *east =
        cell_noise(land->node, land->frame, oro_hash(land->seed, BEND_EAST), BEND_WAVELENGTH);
    float *south =
        cell_noise(land->node, land->frame, oro_hash(land->seed, BEND_SOUTH), BEND_WAVELENGTH);
    for (int32_t i = 0; i < land->cells; i++) {
        east[i] *= BEND_CELLS * share;
        south[i] *= BEND_CELLS * share;
    }
    return (bending){east, south};
}

/* The place within a cell is worked out apart from the cell, so that all tiles round it alike. */
static void bend_plane(landscape *land, bending bend, float **plane)
{
    if (!bend.east)
        return;
    const int32_t width = land->width, cells = land->cells;
    const float *from = *plane;
    float *restrict into = land->spare;
    for (int32_t i = 0; i < cells; i++) {
        const float columns = oro_floorf(bend.east[i]), rows = oro_floorf(bend.south[i]);
        const float across = bend.east[i] - columns, down = bend.south[i] - rows;
        const int32_t k = i + (int32_t)rows * width + (int32_t)columns;
        const float above = from[k] + (from[k + 1] - from[k]) * across,
                    below = from[k + width] + (from[k + width + 1] - from[k + width]) * across;
        into[i] = above + (below - above) * down;
    }
    swap_planes(plane, &land->spare);
}

/* Nothing is bent in from beyond the rim, and each place has a cell after it. */
static void straighten_rim(const landscape *land, bending bend)
{
    float *east = bend.east, *south = bend.south;
    const float short_of_rim = 1 / 64.0f;
    for (int32_t y = 0; y < land->height; y++)
        for (int32_t x = 0; x < land->width; x++) {
            const int32_t i = y * land->width + x;
            east[i] = oro_clampf(east[i], (float)-x, (float)(land->width - 1 - x) - short_of_rim);
            south[i] =
                oro_clampf(south[i], (float)-y, (float)(land->height - 1 - y) - short_of_rim);
        }
}

static patch plane_above(const layer *above, int32_t plane)
{
    return with_samples(above->frame, above->planes[plane].data);
}

/* A coarse cell's water is shared among the fine cells across it, and each of those is smaller. */
static void inherit_water(landscape *land, const layer *above, bending bend)
{
    const patch coarse = plane_above(above, WATER_PLANE);
    const float ratio = (float)(coarse.cell / land->frame.cell);
    for (int32_t i = 0; i < cells_in(coarse); i++)
        coarse.view.data[i] *= ratio;
    land->water = patch_filter(land->node, coarse, land->frame).view.data;
    bend_plane(land, bend, &land->water);
}

bending refine_ground(landscape *land, const layer *above)
{
    const bending bend = choose_bending(land);
    if (bend.east)
        straighten_rim(land, bend);
    const patch ground = plane_above(above, GROUND_PLANE), rock = plane_above(above, ROCK_PLANE);
    const patch change = patch_like(land->node, rock);
    for (int32_t i = 0; i < cells_in(rock); i++)
        change.view.data[i] = rock.view.data[i] - ground.view.data[i];
    land->rock = enlarged(land, change);
    bend_plane(land, bend, &land->rock);

    const float worn = land->level > 0 ? (WORN_DETAIL + WORN_UNDER_SOIL * soil_cover(land)) *
                                             land->share * land->pace
                                       : 0;
    const float *own = land->ground, *smooth = worn > 0 ? enlarged(land, ground) : own;
    const float *erodibility = land->erodibility;
    float *restrict h = land->rock;
    for (int32_t i = 0; i < land->cells; i++)
        h[i] = own[i] + (h[i] - worn * oro_minf(2 * erodibility[i], 1) * (own[i] - smooth[i]));

    if (above->planes[FLOOR_PLANE].data[0] > ABSENT)
        land->floor =
            patch_filter(land->node, plane_above(above, FLOOR_PLANE), land->frame).view.data;
    if (land->floor && !is_washed(land->level))
        bend_plane(land, bend, &land->floor);
    if (is_washed(land->level))
        inherit_water(land, above, bend);
    else if (land->level > 0)
        land->ceiling =
            patch_filter(land->node, plane_above(above, CEILING_PLANE), land->frame).view.data;
    return bend;
}
