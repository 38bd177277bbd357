/* Where the lattices lie, and how they are cut into tiles. */
#include "erosion/erode/ladder.h"

#include "erosion/erode/continents.h"
#include <orograph/kit/buckets.h>

/* In cells. A difference at the rim has faded to millimeters within the pad. */
enum { ROUTED_CORE = 128, WASHED_CORE = 256, PAD = 32, PAD_UNDER_SOIL = 20 };

/* A lattice that is no finer than an endless world's top only shows it. Its tiles are small, so
 * that one sample does not need many of the top's. */
enum { OVERVIEW_CORE = 32, OVERVIEW_PAD = 12 };

/* A finite map goes on for so many cells, so that its edge is worn like its middle. The top of its
 * ladder is one tile, with up to so many cells across. */
enum { SURROUND = 4, WIDEST_TOP = 192 };

#define ENDLESS_TOP 4096 /* meters: the least cell of an endless world's top */
#define SLACK (1 + 1e-9) /* lengths that differ by less than this factor are the same */

/* Of a tile, the part that lies before the world's origin. Around there each level then needs one
 * tile of the level above. */
#define BEFORE_ORIGIN 0.4

/* The coarsest level whose cells are at most so wide. */
static int32_t level_within(const setting *s, double cell)
{
    return (int32_t)-oro_floor(oro_log2(cell * SLACK / cell_of_level(s, 0)));
}

/* The finest level whose cells are at least so wide. */
static int32_t level_from(const setting *s, double cell)
{
    return (int32_t)oro_floor(oro_log2(cell_of_level(s, 0) * SLACK / cell));
}

void plan_ladder(setting *s, oro_node *node)
{
    const oro_grid *grid = &node->finest;
    s->is_endless = grid->margin >= ORO_ENDLESS;
    s->map =
        box_grown(box_of_rect(grid, oro_grid_rect(grid)), (double)grid->margin * grid->spacing);
    const double side = oro_max(s->map.east - s->map.west, s->map.south - s->map.north);
    const double least = s->is_endless ? oro_max(ENDLESS_TOP, 4 * grid->spacing)
                                       : oro_max(side / WIDEST_TOP, grid->spacing * SLACK * SLACK);
    s->top = (int32_t)oro_min(level_from(s, least), 0);
    if (cell_of_level(s, s->top) > ldexp(grid->spacing, ORO_COARSEST_LEVEL))
        oro_fail(node, "samples %g m apart are too fine for valleys %g m apart", grid->spacing,
                 CELLS_A_FEATURE * cell_of_level(s, s->top));
}

static int32_t even_part(int32_t length, int32_t ideal)
{
    const int32_t parts = (int32_t)oro_clampi((length + ideal / 2) / ideal, 1, length);
    return (length + parts - 1) / parts;
}

static oro_rect cells_of_map(const setting *s, patch frame)
{
    const double west = oro_floor((s->map.west - frame.shift_x) / frame.cell),
                 north = oro_floor((s->map.north - frame.shift_y) / frame.cell);
    const double east = -oro_floor((frame.shift_x - s->map.east) / frame.cell),
                 south = -oro_floor((frame.shift_y - s->map.south) / frame.cell);
    const oro_rect map = {(int64_t)west, (int64_t)north, (int32_t)(east - west + 1),
                          (int32_t)(south - north + 1)};
    return oro_rect_grown(map, SURROUND, SURROUND);
}

static lattice cut_into_tiles(const setting *s, lattice on)
{
    const bool is_top = on.is_rung && on.level == s->top;
    on.width = on.height = is_top                ? CONTINENT_CORE
                           : is_washed(on.level) ? WASHED_CORE
                                                 : ROUTED_CORE;
    on.pad = is_top                                           ? CONTINENT_PAD
             : is_under_deep_soil(s, on.level, on.frame.cell) ? PAD_UNDER_SOIL
                                                              : PAD;
    if (s->is_endless && on.share == 0) {
        on.width = on.height = OVERVIEW_CORE;
        on.pad = OVERVIEW_PAD;
    }
    if (s->is_endless)
        return on;
    on.frame.rect = cells_of_map(s, on.frame);
    on.width = even_part(on.frame.rect.width, on.width);
    on.height = even_part(on.frame.rect.height, on.height);
    return on;
}

lattice rung_at(const setting *s, int32_t level)
{
    return cut_into_tiles(
        s, (lattice){
               .frame.cell = cell_of_level(s, level), .level = level, .share = 1, .is_rung = true});
}

lattice rung_above(const setting *s, double cell)
{
    return rung_at(s, (int32_t)oro_max(level_from(s, cell), s->top));
}

lattice lattice_of_node(const setting *s, const oro_node *node)
{
    const patch frame = patch_on_grid(&node->grid, (oro_rect){0, 0, 1, 1}, (oro_view){0});
    const int32_t level = level_within(s, frame.cell);
    const double above = cell_of_level(s, level - 1) / frame.cell;
    if (above * SLACK >= 2 && frame.shift_x == 0 && frame.shift_y == 0 && level >= s->top &&
        !is_oversampled(s, level))
        return rung_at(s, level);
    return cut_into_tiles(s, (lattice){.frame = frame,
                                       .level = level,
                                       .share = level > s->top ? (float)oro_log2(above) : 0});
}

lattice parent_of(const setting *s, const lattice *on)
{
    return rung_at(s, on->level > s->top ? on->level - 1 : s->top);
}

bool shows_nothing(const setting *s, const lattice *on)
{
    return on->frame.cell > 2 * SLACK * cell_of_level(s, s->top);
}

/* The first cell of tile (0, 0). */
static oro_rect first_core(const setting *s, const lattice *on)
{
    const int64_t before = -(int64_t)(BEFORE_ORIGIN * on->width);
    return s->is_endless ? (oro_rect){before, before, on->width, on->height}
                         : (oro_rect){on->frame.rect.x, on->frame.rect.y, on->width, on->height};
}

/* The nearest rectangle that a finite lattice has. */
static oro_rect within_lattice(const setting *s, const lattice *on, oro_rect cells)
{
    if (s->is_endless)
        return cells;
    const oro_rect all = on->frame.rect;
    const int64_t right = all.x + all.width - 1, bottom = all.y + all.height - 1;
    const int64_t west = oro_clampi(cells.x, all.x, right),
                  north = oro_clampi(cells.y, all.y, bottom);
    return (oro_rect){west, north,
                      (int32_t)(oro_clampi(cells.x + cells.width - 1, west, right) - west + 1),
                      (int32_t)(oro_clampi(cells.y + cells.height - 1, north, bottom) - north + 1)};
}

static int64_t floor_divide(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

oro_rect tiles_under(const setting *s, const lattice *on, oro_rect cells)
{
    const oro_rect first = first_core(s, on), inner = within_lattice(s, on, cells);
    const int64_t x = inner.x - first.x, y = inner.y - first.y;
    const int64_t column = floor_divide(x, on->width), row = floor_divide(y, on->height);
    return (oro_rect){column, row,
                      (int32_t)(floor_divide(x + inner.width - 1, on->width) - column + 1),
                      (int32_t)(floor_divide(y + inner.height - 1, on->height) - row + 1)};
}

oro_rect core_of(const setting *s, const lattice *on, int64_t column, int64_t row)
{
    oro_rect core = first_core(s, on);
    core.x += column * on->width;
    core.y += row * on->height;
    return within_lattice(s, on, core);
}

oro_rect padded(const setting *s, const lattice *on, oro_rect core)
{
    return within_lattice(s, on, oro_rect_grown(core, on->pad, on->pad));
}
