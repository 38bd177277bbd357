/* Chooses a read's grid. */
#include "files/read/layout.h"

#include <math.h>
#include <orograph/math.h>

#include "common/source.h"

/* Samples of a file that are kept around the world, for cubics and for edges that bend. */
enum { SPARE_SAMPLES = 4 };

static cell_size own_cell(const read_options *o, const mosaic *m, const oro_grid *world)
{
    const double columns = m->wanted.right - m->wanted.left,
                 rows = m->wanted.bottom - m->wanted.top;
    if (has_own_spacing(o)) {
        const double spacing = oro_given(o->spacing) ? o->spacing : o->size / columns;
        return (cell_size){spacing, spacing};
    }
    const double across = (double)(world->width - 1) / columns * world->spacing;
    if (o->as != AS_HEIGHT)
        return (cell_size){across, (double)(world->height - 1) / rows * world->spacing};
    if (m->whole.spacing_x > 0 && m->whole.spacing_y > 0)
        return (cell_size){m->whole.spacing_x, m->whole.spacing_y};
    return (cell_size){across, across};
}

/* Stretches the longer side by under half a sample, so that square cells end on the file's last
 * sample, and the next cut meets this one. */
static cell_size ending_on_edge(cell_size cell, const oro_source *file)
{
    const double columns = (double)(file->width - 1), rows = (double)(file->height - 1);
    if (cell.x < cell.y)
        cell.y = cell.x * (oro_round(rows * cell.y / cell.x) / rows);
    else
        cell.x = cell.y * (oro_round(columns * cell.x / cell.y) / columns);
    return cell;
}

/* A picture must reach the world's edge, whereas heights must not be made up past the file's. */
static int64_t samples_over(oro_node *node, const oro_source *file, double cells, bool fills_world)
{
    const double count = 1 + (fills_world ? ceil(cells - 1e-6) : floor(cells + 1e-6));
    if (!(count <= MOST_SAMPLES_A_SIDE))
        oro_fail(node,
                 "the cells of \"%s\" are so far from square that it would have over 2^24 samples "
                 "a side; give \"spacing\"",
                 file->path);
    return (int64_t)count;
}

/* Cells that are not square gain samples along their longer side. */
static layout square_cells(oro_node *node, const oro_source *file, cell_size cell, bool fills_world,
                           oro_grid *grid)
{
    /* Resampling is not worth it to move the last row by a sliver of a cell. */
    const double drift = fabs(cell.y / cell.x - 1) * (double)file->height;
    if (drift < (fills_world ? 1e-6 : 0.1))
        cell.y = cell.x;
    grid->spacing = cell.x < cell.y ? cell.x : cell.y;
    if (!(grid->spacing > 0 && cell.x + cell.y <= 2e12))
        oro_fail(node, "the cells of \"%s\" would be %g by %g m; give \"spacing\"", file->path,
                 cell.x, cell.y);
    const layout l = {
        .step_x = grid->spacing / cell.x, .step_y = grid->spacing / cell.y, .cell = cell};
    grid->width = samples_over(node, file, (double)(file->width - 1) / l.step_x, fills_world);
    grid->height = samples_over(node, file, (double)(file->height - 1) / l.step_y, fills_world);
    return l;
}

/* The size of the largest rectangle that fits within another when it is turned. */
static oro_point largest_turned(oro_point size, double degrees)
{
    const double c = fabs(oro_cos_turns(degrees / 360)), s = fabs(oro_sin_turns(degrees / 360));
    const double shorter = oro_min(size.x, size.y), longer = oro_max(size.x, size.y);
    /* It touches all four sides, unless the other is too narrow for that. */
    if (shorter > 2 * s * c * longer * (1 + 1e-9))
        return (oro_point){(size.x * c - size.y * s) / (c * c - s * s),
                           (size.y * c - size.x * s) / (c * c - s * s), 0};
    return size.x >= size.y ? (oro_point){shorter / 2 / s, shorter / 2 / c, 0}
                            : (oro_point){shorter / 2 / c, shorter / 2 / s, 0};
}

/* Turns the grid about the middle of what is wanted. Returns its corner, in meters from the
 * mosaic's. */
static oro_point turn_grid(oro_node *node, const read_options *o, const mosaic *m, layout *l,
                           oro_grid *grid)
{
    const box wanted = m->wanted;
    oro_point size = {(wanted.right - wanted.left) * l->cell.x,
                      (wanted.bottom - wanted.top) * l->cell.y, 0};
    if (o->bounds.count == 0)
        size = largest_turned(size, o->angle);
    grid->width = samples_over(node, &m->whole, size.x / grid->spacing, false);
    grid->height = samples_over(node, &m->whole, size.y / grid->spacing, false);
    const oro_point half =
        turned_by(o->angle, (oro_point){oro_grid_length(grid, grid->width) / 2,
                                        oro_grid_length(grid, grid->height) / 2, 0});
    const oro_point corner = {(wanted.left + wanted.right) / 2 * l->cell.x - half.x,
                              (wanted.top + wanted.bottom) / 2 * l->cell.y - half.y, 0};
    const oro_georef turned = {
        .east = corner.x, .north = -corner.y, .east_step = 1, .north_step = 1, .turn = o->angle};
    l->is_reprojected = true;
    l->grid =
        (lattice){&NOWHERE, placement_in(&turned, (oro_point){0}, grid->spacing, grid->spacing),
                  grid->width, grid->height, m->whole.path};
    l->files = (lattice){&NOWHERE,
                         {.across = l->cell.x, .down = l->cell.y},
                         m->whole.width,
                         m->whole.height,
                         m->whole.path};
    return corner;
}

/* A file's georeferencing has its first sample at world zero, and its own meters. */
static oro_georef *georef_on_grid(oro_node *node, const read_options *o, const oro_source *file,
                                  cell_size cell, oro_point corner, const oro_grid *grid)
{
    oro_georef *g = oro_alloc(node, 1, sizeof *g);
    *g = file->georef ? *file->georef : NOWHERE;
    if (file->georef) {
        g->east_step *= file->spacing_x / cell.x;
        g->north_step *= g->turn == 0 ? file->spacing_y / cell.y : file->spacing_x / cell.x;
    } else {
        g->east = grid->origin_x;
        g->north = -grid->origin_y;
    }
    const oro_point origin = turned_by(o->angle, (oro_point){grid->origin_x, grid->origin_y, 0}),
                    zero = georef_from_world(
                        g, (oro_point){corner.x - origin.x, corner.y - origin.y, 0});
    g->east = zero.x;
    g->north = zero.y;
    g->turn += o->angle;
    g->is_moved = is_moved(o);
    if (!isfinite(g->east + g->north + g->east_step + g->north_step))
        oro_fail(node, "\"%s\" cannot be placed on Earth at this spacing", file->path);
    return g;
}

/* Sets `grid`, but for its origin, and gives the georef that it then has, or NULL. */
static const oro_georef *lay_at_origin(oro_node *node, const read_options *o, const mosaic *m,
                                       oro_grid *grid, layout *l)
{
    const oro_source *file = &m->whole;
    cell_size cell = own_cell(o, m, grid);
    if (o->as == AS_HEIGHT && o->angle == 0 && !(file->georef && file->georef->turn != 0))
        cell = ending_on_edge(cell, file);
    *l = square_cells(node, file, cell, o->as != AS_HEIGHT, grid);
    const oro_point corner = o->angle != 0 ? turn_grid(node, o, m, l, grid) : (oro_point){0};
    const bool has_place = o->as == AS_HEIGHT && (file->georef || (o->angle != 0 && !node->frame));
    return has_place ? georef_on_grid(node, o, file, l->cell, corner, grid) : NULL;
}

/* A file in the frame's own system keeps its samples, and only moves. */
static layout lay_in_frame(oro_node *node, const mosaic *m)
{
    const oro_georef *frame = node->frame;
    const placement at = m->lattice.at;
    const double shift =
        frame->in_degrees ? turns_toward(middle_of(&m->lattice).x, frame->east) : 0;
    layout l = square_cells(node, &m->whole,
                            (cell_size){at.across / frame->east_step, at.down / frame->north_step},
                            false, &node->grid);
    /* Rounding must not keep a neighbor of the world's own file off the world's lattice. */
    const oro_grid *world = node->world;
    if (fabs(node->grid.spacing / world->spacing - 1) < 1e-9)
        node->grid.spacing = world->spacing;
    const oro_point corner = georef_to_world(frame, (oro_point){at.east + shift, at.north, 0});
    node->grid.origin_x = corner.x;
    node->grid.origin_y = corner.y;
    return l;
}

/* Any other is resampled where it meets the world, on the world's lattice or one that divides it.
 */
static layout reproject(oro_node *node, const mosaic *m, oro_rect kept)
{
    oro_grid *grid = &node->grid;
    const oro_source file = source_within(node, m, kept);
    /* Toward a pole, columns crowd together with no more detail in them. */
    const double finest = oro_clamp(file.spacing_x, file.spacing_y / 2, file.spacing_y);
    const double most =
        floor((MOST_SAMPLES_A_SIDE - 1) / oro_max((double)grid->width, (double)grid->height));
    const int64_t divisions =
        (int64_t)oro_max(oro_min(floor(grid->spacing / finest + 0.5), most), 1);
    grid->spacing /= (double)divisions;
    grid->width = (grid->width - 1) * divisions + 1;
    grid->height = (grid->height - 1) * divisions + 1;

    const lattice fine = lattice_of_grid(grid, node->frame, file.path),
                  needed = lattice_within(&m->lattice, kept);
    /* The far side of a globe has no place on a map, or a wild one. */
    const oro_rect covered = columns_around(&m->lattice)
                                 ? oro_grid_rect(grid)
                                 : samples_in(footprint(node, &needed, &fine), 1, &fine);
    if (covered.width >= 2 && covered.height >= 2)
        *grid = (oro_grid){covered.width,
                           covered.height,
                           grid->spacing,
                           oro_grid_x(grid, covered.x),
                           oro_grid_y(grid, covered.y),
                           0};
    return (layout){.cell = {file.spacing_x, file.spacing_y},
                    .is_reprojected = true,
                    .grid = lattice_of_grid(grid, node->frame, file.path),
                    .files = needed,
                    .kept = kept};
}

/* Returns false for a mask or a picture whose coordinates are of some other, unnamed map. */
static bool lay_on_earth(oro_node *node, const read_options *o, const mosaic *m, layout *l)
{
    const oro_source *file = &m->whole;
    if (o->angle != 0)
        oro_fail(
            node,
            "\"%s\" is turned with the world; give \"angle\" only to the read that <world like> "
            "names, or give this one an \"origin\"",
            file->path);
    const lattice *own = &m->lattice, world = lattice_of_grid(&node->grid, node->frame, file->path);
    const double margin = SPARE_SAMPLES + o->feather / oro_min(file->spacing_x, file->spacing_y);
    const box area = footprint(node, &world, own);
    const oro_rect kept = samples_around(area, margin, own);
    if (kept.width < 2 || kept.height < 2) {
        const bool are_named = names_system(own->system) && names_system(world.system);
        if (!are_named && o->as != AS_HEIGHT)
            return false;
        oro_fail(node, "\"%s\" lies off the world; %s, or give it an \"origin\"", file->path,
                 are_named ? "join it to the world's file as a <part>"
                           : "give \"epsg\" to the file that names no system");
    }
    const bool crosses_seam =
        columns_around(own) && (area.left < -0.5 || area.right > (double)own->width - 0.5);
    const bool only_moves = is_same_system(node, file->path, own->system, world.system) &&
                            own->system->turn == 0 && world.system->turn == 0 && !crosses_seam;
    *l = only_moves ? lay_in_frame(node, m) : reproject(node, m, kept);
    return true;
}

static bool is_frame(oro_node *node, const oro_georef *g, const char *path)
{
    const oro_georef *frame = node->frame;
    return g && frame && g->east == frame->east && g->north == frame->north &&
           g->turn == frame->turn && g->east_step == frame->east_step &&
           g->north_step == frame->north_step && is_same_system(node, path, g, frame);
}

layout lay_out(oro_node *node, const read_options *o, const mosaic *m)
{
    if (o->origin.count > 0) {
        node->grid.origin_x = o->origin.values[0];
        node->grid.origin_y = o->origin.values[1];
    }
    layout l;
    oro_grid at_origin = node->grid;
    const oro_georef *georef = lay_at_origin(node, o, m, &at_origin, &l);
    const bool belongs_in_frame = node->frame && m->whole.georef && !is_moved(o);
    /* The read that gave the world its place lies right where it is. */
    const bool lies_right = is_frame(node, georef, m->whole.path);
    const bool is_placed = belongs_in_frame && !lies_right && lay_on_earth(node, o, m, &l);
    if (!is_placed)
        node->grid = at_origin;
    if (is_placed || georef)
        node->out[0]->georef = node->out[1]->georef =
            is_placed || lies_right ? node->frame : georef;
    node->grid.margin = 0;
    l.is_in_frame = is_placed || (belongs_in_frame && lies_right);
    l.may_overshoot = o->overshoot;
    return l;
}

void finish_layout(oro_node *node, const read_options *o, const mosaic *m, layout *l)
{
    if (l->is_reprojected)
        l->warp = make_warp(node, &l->grid, &l->files);
    l->feather = (feather){o->feather, l->cell, m->whole.width, m->whole.height, NULL};
    if (o->feather > 0)
        measure_outline(node, &l->feather, m->is_void);
}
