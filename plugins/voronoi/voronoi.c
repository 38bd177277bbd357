/* Flat plateaus with cliffs between them: one Voronoi cell for each square of a lattice. */
#include "voronoi.h"

#include <orograph/kit/reach.h>

#define MOST_CELLS 1e8
#define MOST_CELLS_PER_SAMPLE 16 /* each way */
#define MOST_OUTLINES (1 << 18)  /* about 40 MB */

/* In squares: the mean distance from a place to its site, and to its cell's edge. */
#define MEAN_DISTANCE 0.42
#define MEAN_BORDER 0.17

typedef struct {
    double cell, jitter, blend;
    oro_numbers levels, range;

    lattice sites;
    int32_t ground_level; /* on which `in` is read */
    double low, high;     /* of random heights and of evenly spaced levels */
    plateaus map;         /* all that the map needs, unless blocks make their own */
} voronoi;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .access = ORO_IN_BUILD,
              .doc = "Each cell takes this height at its site. Without it the heights are random."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "A flat area for each cell, with cliffs between."),
    ORO_OUTPUT("cells", ORO_CELLS, .doc = "The diagram. A site's z is the height of its cell."),
    ORO_OUTPUT("distance", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .unit = "m",
               .doc = "Distance to the cell's site."),
    ORO_OUTPUT("border", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .unit = "m",
               .doc = "Distance to the cell's edge."),
    ORO_DOUBLE(voronoi, cell, "512", .above = "0", .unit = "m", .slider = "50 2000",
               .doc = "Side of the squares, each of which holds one site."),
    ORO_DOUBLE(voronoi, jitter, "0.8", .min = "0", .max = "1", .slider = "0 1",
               .doc = "How far a site strays from the middle of its square: 0 gives square cells, "
                      "and 1 lets it lie anywhere in the square."),
    ORO_DOUBLE(voronoi, blend, NULL, .min = "0", .unit = "m", .slider = "0 200",
               .doc = "Width of the cliffs, which is at most `cell`. By default a tenth of it."),
    ORO_NUMBERS(voronoi, levels, NULL, .max_count = 1000, .min = "-1e12", .max = "1e12",
                .doc =
                    "Snaps each cell to the nearest of some heights. One number is how many, "
                    "evenly spaced over `range`; several are the heights themselves, in meters."),
    ORO_NUMBERS(voronoi, range, NULL, .min_count = 2, .max_count = 2, .unit = "m",
                .doc = "Lowest and highest of the random heights and of the levels. By default "
                       "that of the sites on `in`, or without it 0 to 300."),
};

static box map_of(const oro_node *node)
{
    return box_of_rect(&node->finest, oro_grid_rect(&node->finest));
}

static bool has_automatic_range(const voronoi *v, const oro_node *node)
{
    return v->levels.count == 1 && !v->range.count && node->in[0]->type;
}

/* Whether each block finds its own sites, so that a window costs nothing for the rest. */
static bool goes_by_block(const oro_node *node)
{
    return node->level > 0 || grid_is_vast(&node->finest);
}

/* On a coarse level such cells show only as their mean. */
static bool is_too_fine(const voronoi *v, const oro_node *node)
{
    return node->level > 0 && v->cell < node->grid.spacing;
}

static void check_count(const voronoi *v, oro_node *node)
{
    const box map = map_of(node);
    const double cells = ((map.east - map.west) / v->cell) * ((map.south - map.north) / v->cell);
    if (cells > MOST_CELLS)
        oro_fail(node, "the map would have %.3g cells, and the limit is %.0f; raise \"cell\"",
                 cells, MOST_CELLS);
}

static void check_cell(const voronoi *v, oro_node *node)
{
    const box map = map_of(node);
    const double far = oro_max(oro_max(-map.west, map.east), oro_max(-map.north, map.south));
    if (v->cell * MOST_CELLS_PER_SAMPLE < node->finest.spacing)
        oro_fail(node,
                 "cells of %g m are far smaller than the %g m between samples; raise \"cell\"",
                 v->cell, node->finest.spacing);
    if (!goes_by_block(node) || has_automatic_range(v, node))
        check_count(v, node);
    if (far > v->cell * 1e12)
        oro_fail(node, "cells of %g m are too small to place %g m from zero; raise \"cell\"",
                 v->cell, far);
}

static void voronoi_prepare(void *self, oro_node *node)
{
    voronoi *v = self;
    check_cell(v, node);
    node->memory_advice = "give a larger \"cell\"";
    if (v->levels.count == 1 &&
        (v->levels.values[0] < 2 || v->levels.values[0] != floor(v->levels.values[0])))
        oro_fail(node, "\"levels\" is %g; give a whole number of 2 or more, or a list of heights",
                 v->levels.values[0]);
    if (node->grid.margin && has_automatic_range(v, node))
        oro_fail(node, "an endless world has no lowest or highest site; give \"range\"");

    v->sites = (lattice){node->seed, v->cell, v->jitter};
    v->blend = oro_given(v->blend) ? oro_min(v->blend, v->cell) : v->cell / 10;
    v->low = v->range.count ? v->range.values[0] : 0;
    v->high = v->range.count ? v->range.values[1] : 300;
    if (v->low > v->high)
        oro_fail(node, "\"range\" goes from %g down to %g; put the lower first", v->low, v->high);
    if (goes_by_block(node))
        node->in[0]->access = ORO_ANYWHERE;
    v->ground_level = measuring_level(&node->finest, v->cell / 8);
    node->in[0]->other_levels = 1u << v->ground_level;
}

/* The heights of a window's cells before they are snapped, in row order. */
static void find_heights(const voronoi *v, oro_node *node, const site_window *window, float *into)
{
    const square_range range = window->range;
    const uint64_t mark = oro_scratch_mark(node), seed = oro_hash(node->seed, -1);
    oro_point *sites = oro_scratch(node, range.columns * range.rows, sizeof *sites), *site = sites;
    for (int64_t y = 0; y < range.rows; y++)
        for (int64_t x = 0; x < range.columns; x++, site++) {
            *site = window_site(window, x, y);
            site->z =
                oro_mix(v->low, v->high, oro_unit(oro_hash2(seed, range.left + x, range.top + y)));
        }
    if (node->in[0]->type)
        oro_drape_level(node, 0, v->ground_level, sites, site - sites);
    for (int64_t i = 0; i < site - sites; i++)
        into[i] = (float)sites[i].z;
    oro_scratch_rewind(node, mark);
}

static double nearest_level(const voronoi *v, double height)
{
    if (v->levels.count == 1) {
        const double steps = v->levels.values[0] - 1, span = v->high - v->low;
        const double share = span > 0 ? oro_clamp((height - v->low) / span, 0, 1) : 0;
        return oro_mix(v->low, v->high, oro_round(share * steps) / steps);
    }
    double nearest = v->levels.values[0];
    for (int64_t i = 1; i < v->levels.count; i++)
        if (fabs(v->levels.values[i] - height) < fabs(nearest - height))
            nearest = v->levels.values[i];
    return nearest;
}

static void snap_heights(const voronoi *v, float *heights, int64_t count)
{
    for (int64_t i = 0; v->levels.count && i < count; i++)
        heights[i] = (float)nearest_level(v, heights[i]);
}

static void voronoi_build(void *self, oro_node *node)
{
    voronoi *v = self;
    const bool wants_cells = node->out[VORONOI_CELLS]->wanted;
    if (goes_by_block(node) && !wants_cells && !has_automatic_range(v, node))
        return;
    check_count(v, node);

    const square_range range = lattice_range(&v->sites, map_of(node), v->blend);
    const int64_t count = range.columns * range.rows;
    lattice_step *offsets = oro_alloc(node, lattice_window_size(range), sizeof *offsets);
    float *heights = oro_alloc(node, count, sizeof *heights);
    v->map = (plateaus){lattice_window(&v->sites, range, offsets), heights, NULL, range.columns,
                        v->blend};
    find_heights(v, node, &v->map.window, heights);
    for (int64_t i = 0; has_automatic_range(v, node) && i < count; i++) {
        v->low = i ? oro_min(v->low, heights[i]) : heights[i];
        v->high = i ? oro_max(v->high, heights[i]) : heights[i];
    }
    snap_heights(v, heights, count);
    if (!goes_by_block(node) && count <= MOST_OUTLINES)
        v->map.outlines = outline_all(node, &v->map);
    if (wants_cells)
        node->out[VORONOI_CELLS]->geometry = voronoi_diagram(node, &v->map, map_of(node));
}

static plateaus part_of_map(const plateaus *map, square_range range)
{
    const square_range all = map->window.range;
    const int64_t first = (range.top - all.top) * map->stride + range.left - all.left;
    return (plateaus){window_part(&map->window, range), map->heights + first,
                      map->outlines ? map->outlines + first : NULL, map->stride, map->blend};
}

/* In scratch memory. */
static plateaus plateaus_of_block(const voronoi *v, oro_node *node, square_range range)
{
    lattice_step *offsets = oro_scratch(node, lattice_window_size(range), sizeof *offsets);
    float *heights = oro_scratch(node, range.columns * range.rows, sizeof *heights);
    const site_window window = lattice_window(&v->sites, range, offsets);
    find_heights(v, node, &window, heights);
    snap_heights(v, heights, range.columns * range.rows);
    return (plateaus){window, heights, NULL, range.columns, v->blend};
}

static void paint_mean(const voronoi *v, const oro_block *block)
{
    const oro_view heights = block->out[VORONOI_HEIGHT];
    if (block->node->in[0]->type)
        oro_read_into(block->node, 0, block->rect, heights);
    else
        oro_view_fill(heights, block->rect, (float)((v->low + v->high) / 2));
    for (int32_t y = 0; block->node->in[0]->type && y < block->rect.height; y++)
        snap_heights(v, oro_view_row(&heights, 0, y), block->rect.width);
    oro_view_fill(block->out[VORONOI_DISTANCE], block->rect, (float)(MEAN_DISTANCE * v->cell));
    oro_view_fill(block->out[VORONOI_BORDER], block->rect, (float)(MEAN_BORDER * v->cell));
}

static void voronoi_block(const void *self, const oro_block *block)
{
    const voronoi *v = self;
    oro_node *node = block->node;
    if (is_too_fine(v, node)) {
        paint_mean(v, block);
        return;
    }
    const square_range range =
        lattice_range(&v->sites, box_of_rect(&node->grid, block->rect), v->blend);
    const plateaus land =
        goes_by_block(node) ? plateaus_of_block(v, node, range) : part_of_map(&v->map, range);
    voronoi_paint(block, &land);
}

const oro_node_type voronoi_node = ORO_NODE(
    voronoi, attrs, .name = "voronoi", .flags = ORO_SEEDED | ORO_LOCAL, .prepare = voronoi_prepare,
    .build = voronoi_build, .block = voronoi_block,
    .doc = "Divides the land into flat cells with cliffs between them. The cells are the exact "
           "Voronoi diagram of a jittered lattice that is anchored at world zero.",
    .example = "<perlin id=\"hills\" wavelength=\"5000\" amplitude=\"500\" offset=\"500\"/>\n"
               "<voronoi id=\"plateaus\" in=\"hills\" cell=\"600\" levels=\"8\"/>\n"
               "<preview in=\"plateaus\" file=\"example.png\"/>");
