/* Chooses a read's grid. */
#include "files/read/layout.h"

#include <math.h>
#include <orograph/math.h>

#include "common/source.h"

/* Samples of a file that are kept around the world, for cubics and for edges that bend. */
enum { SPARE_SAMPLES = 4 };

/* The meters between a file's columns and between its rows. */
typedef struct {
    double x, y;
} cell_size;

static cell_size own_cell(const read_options *o, const oro_source *file, const oro_grid *world)
{
    const double columns = (double)(file->width - 1), rows = (double)(file->height - 1);
    if (has_own_spacing(o)) {
        const double spacing = oro_given(o->spacing) ? o->spacing : o->size / columns;
        return (cell_size){spacing, spacing};
    }
    const double across = (double)(world->width - 1) / columns * world->spacing;
    if (o->as != AS_HEIGHT)
        return (cell_size){across, (double)(world->height - 1) / rows * world->spacing};
    if (file->spacing_x > 0 && file->spacing_y > 0)
        return (cell_size){file->spacing_x, file->spacing_y};
    return (cell_size){across, across};
}

/* A picture must reach the world's edge, whereas heights must not be made up past the file's. */
static int64_t stretched_count(oro_node *node, const oro_source *file, int64_t samples, double step,
                               bool fills_world)
{
    const double cells = (double)(samples - 1) / step;
    const double count = 1 + (fills_world ? ceil(cells - 1e-6) : floor(cells + 1e-6));
    if (!(count <= MOST_SAMPLES_A_SIDE))
        oro_fail(node,
                 "the cells of \"%s\" are so far from square that it would have over 2^24 samples "
                 "a side; give \"spacing\"",
                 file->path);
    return (int64_t)count;
}

/* Cells that are not square gain samples along their longer side. */
static layout square_cells(oro_node *node, const oro_source *file, cell_size *cell,
                           bool fills_world)
{
    /* Resampling is not worth it to move the last row by a sliver of a cell. */
    const double drift = fabs(cell->y / cell->x - 1) * (double)file->height;
    if (drift < (fills_world ? 1e-6 : 0.1))
        cell->y = cell->x;
    const double spacing = cell->x < cell->y ? cell->x : cell->y;
    if (!(spacing > 0 && cell->x + cell->y <= 2e12))
        oro_fail(node, "the cells of \"%s\" would be %g by %g m; give \"spacing\"", file->path,
                 cell->x, cell->y);
    const layout l = {.step_x = spacing / cell->x, .step_y = spacing / cell->y};
    node->grid.width = stretched_count(node, file, file->width, l.step_x, fills_world);
    node->grid.height = stretched_count(node, file, file->height, l.step_y, fills_world);
    node->grid.spacing = spacing;
    return l;
}

static oro_georef *give_georef(oro_node *node, const oro_georef *from)
{
    oro_georef *georef = oro_alloc(node, 1, sizeof *georef);
    *georef = *from;
    node->out[0]->georef = node->out[1]->georef = georef;
    return georef;
}

/* The file's georeferencing has its first sample at world zero, and its own meters. */
static layout lay_at_origin(oro_node *node, const read_options *o, const oro_source *file)
{
    cell_size cell = own_cell(o, file, &node->grid);
    const layout l = square_cells(node, file, &cell, o->as != AS_HEIGHT);
    if (!file->georef || o->as != AS_HEIGHT)
        return l;
    oro_georef *georef = give_georef(node, file->georef);
    georef->east_step *= file->spacing_x / cell.x;
    georef->north_step *= file->spacing_y / cell.y;
    georef->east -= node->grid.origin_x * georef->east_step;
    georef->north += node->grid.origin_y * georef->north_step;
    if (!isfinite(georef->east + georef->north + georef->east_step + georef->north_step))
        oro_fail(node, "\"%s\" cannot be placed on Earth at this spacing", file->path);
    return l;
}

/* A file in the frame's own system keeps its samples, and only moves. */
static layout lay_in_frame(oro_node *node, const oro_source *file, const lattice *own)
{
    const oro_georef *frame = node->frame;
    const double east =
        own->at.east +
        (frame->in_degrees
             ? turns_toward(own->at.east + own->at.across * (double)own->width / 2, frame->east)
             : 0);
    cell_size cell = {own->at.across / frame->east_step, own->at.down / frame->north_step};
    layout l = square_cells(node, file, &cell, false);
    /* Rounding must not keep a neighbor of the world's own file off the world's lattice. */
    const oro_grid *world = node->world;
    if (fabs(node->grid.spacing / world->spacing - 1) < 1e-9)
        node->grid.spacing = world->spacing;
    node->grid.origin_x = (east - frame->east) / frame->east_step;
    node->grid.origin_y = (frame->north - own->at.north) / frame->north_step;
    l.is_in_frame = true;
    return l;
}

/* Any other is resampled where it meets the world, on the world's lattice or one that divides it.
 */
static layout reproject(oro_node *node, const oro_source *file, const lattice *own, oro_rect kept)
{
    oro_grid *grid = &node->grid;
    const double finest = oro_min(file->spacing_x, file->spacing_y);
    const double most =
        floor((MOST_SAMPLES_A_SIDE - 1) / oro_max((double)grid->width, (double)grid->height));
    const int64_t divisions =
        (int64_t)oro_max(oro_min(floor(grid->spacing / finest + 0.5), most), 1);
    grid->spacing /= (double)divisions;
    grid->width = (grid->width - 1) * divisions + 1;
    grid->height = (grid->height - 1) * divisions + 1;

    const lattice fine = lattice_of_grid(grid, node->frame, file->path),
                  needed = lattice_within(own, kept);
    const oro_rect covered = samples_in(footprint(node, &needed, &fine), 1, &fine);
    if (covered.width >= 2 && covered.height >= 2)
        *grid = (oro_grid){covered.width,
                           covered.height,
                           grid->spacing,
                           oro_grid_x(grid, covered.x),
                           oro_grid_y(grid, covered.y),
                           0};
    return (layout){.is_in_frame = true, .is_reprojected = true, .kept = kept};
}

/* A graph that gives a read a scale or a place of its own is taken at its word. */
static bool belongs_in_frame(const oro_node *node, const read_options *o, const oro_source *file)
{
    return node->frame && file->georef && o->placing != PLACING_ORIGIN && !has_own_spacing(o) &&
           node->grid.origin_x == node->world->origin_x &&
           node->grid.origin_y == node->world->origin_y;
}

static bool lies_right_at_origin(oro_node *node, const read_options *o, const lattice *own,
                                 const lattice *world)
{
    if (!is_same_system(node, own->path, own->system, world->system))
        return false;
    const box area = footprint(node, own, world);
    const double overhang = o->as == AS_HEIGHT ? 0
                                               : fabs(area.right + 1 - (double)world->width) +
                                                     fabs(area.bottom + 1 - (double)world->height);
    return fabs(area.left) + fabs(area.top) + overhang < 1;
}

static layout choose_layout(oro_node *node, const read_options *o, const oro_source *file)
{
    if (!belongs_in_frame(node, o, file))
        return lay_at_origin(node, o, file);
    const lattice own = lattice_of_source(file),
                  world = lattice_of_grid(&node->grid, node->frame, file->path);
    if (o->placing != PLACING_EARTH) {
        if (names_system(own.system) && !lies_right_at_origin(node, o, &own, &world))
            oro_warn(node,
                     "\"%s\" belongs elsewhere in the world than where it is put; give "
                     "placing=\"earth\", or \"origin\" to leave it so",
                     file->path);
        return lay_at_origin(node, o, file);
    }
    const oro_rect kept = samples_in(footprint(node, &world, &own), SPARE_SAMPLES, &own);
    const bool meets_world = kept.width >= 2 && kept.height >= 2;
    if (!meets_world && !(names_system(own.system) && names_system(world.system))) {
        if (o->as == AS_HEIGHT)
            oro_warn(node,
                     "the coordinates of \"%s\" miss the world, so it is put at the origin; give "
                     "\"epsg\" to the file that names no system, or placing=\"origin\"",
                     file->path);
        return lay_at_origin(node, o, file);
    }
    give_georef(node, node->frame);
    if (is_same_system(node, file->path, own.system, world.system)) {
        if (!meets_world)
            oro_warn(node,
                     "\"%s\" lies off the world; join it to the world's file as a <part>, or give "
                     "placing=\"origin\"",
                     file->path);
        return lay_in_frame(node, file, &own);
    }
    if (!meets_world)
        oro_fail(node,
                 "\"%s\" lies off the world; join it to the world's file as a <part>, or give "
                 "placing=\"origin\"",
                 file->path);
    return reproject(node, file, &own, kept);
}

layout lay_out(oro_node *node, const read_options *o, const mosaic *m)
{
    layout l = choose_layout(node, o, &m->whole);
    node->grid.margin = 0;
    l.may_overshoot = o->overshoot;
    return l;
}
