/* `erode` works on a ladder of lattices that are anchored to the world, each twice as fine as the
 * last. Each is cut into tiles, which are solved apart with a pad around them. A tile starts from
 * the level above, and the rivers of that level are its outlets, so no water has to be followed
 * past the pad. */
#ifndef ERODE_LADDER_H
#define ERODE_LADDER_H

#include "erosion/erode/network.h"

/* Level 0 is the first whose valleys are cut in full. Coarser ones count down from it. */
enum { CELLS_A_FEATURE = 8, FIRST_WASHED_LEVEL = 3 };

/* Inputs. */
enum { GROUND, HARDNESS, RAIN, KEEP };

/* Stands for a sea, a lake or a floor where there is none. It lies under all ground. */
#define ABSENT (-1e30f)

/* What is the same on all levels. Heights and lengths are in meters. */
typedef struct {
    float strength, sea_level, sediment, plains, drain, lakes;
    float talus;     /* the steepest slope of average rock, as a tangent */
    float hillslope; /* no ridges are made closer than this */
    double feature_size;
    double keep_above; /* or INFINITY */
    bool is_endless;
    oro_box map; /* unless it is endless */
    int32_t top; /* the coarsest level */
} setting;

typedef struct {
    patch frame; /* without samples. On a finite map its rectangle is all that there is. */
    int32_t level;
    float share;  /* of a level's work; less than 1 for a smaller step from the level above */
    bool is_rung; /* of the ladder; otherwise it is a node's own grid, between two */
    bool is_bare; /* its tiles hold nothing but the finished heights, as ROCK_PLANE */
    int32_t width, height, pad; /* of a tile */
} lattice;

/* Whether a level is worn by wash_slopes, and so takes over the water of the one above. */
static inline bool is_washed(int32_t level)
{
    return level >= FIRST_WASHED_LEVEL;
}

/* Such a level only smooths and sharpens what it was given. */
static inline bool is_under_deep_soil(const setting *s, int32_t level, double cell)
{
    return is_washed(level) && s->hillslope > 3.5 * cell;
}

static inline double cell_of_level(const setting *s, int32_t level)
{
    return ldexp(s->feature_size / CELLS_A_FEATURE, -level);
}

/* A side is 0 if they do not meet. */
static inline oro_rect overlap_of(oro_rect a, oro_rect b)
{
    const int64_t west = oro_clampi(a.x, b.x, b.x + b.width),
                  north = oro_clampi(a.y, b.y, b.y + b.height);
    return (oro_rect){west, north, (int32_t)(oro_clampi(a.x + a.width, west, b.x + b.width) - west),
                      (int32_t)(oro_clampi(a.y + a.height, north, b.y + b.height) - north)};
}

/* lattices.c */

/* From prepare: fills in the setting's last three members. */
void plan_ladder(setting *s, oro_node *node);

lattice rung_at(const setting *s, int32_t level);

/* The finest rung whose cells are at least `cell` meters, or else the top. */
lattice rung_above(const setting *s, double cell);

/* The rung on which the node's samples lie, or else a lattice of their own. */
lattice lattice_of_node(const setting *s, const oro_node *node);

/* The rung that a lattice starts from. */
lattice parent_of(const setting *s, const lattice *on);

/* Whether even the top is too fine for a lattice to show. */
bool shows_nothing(const setting *s, const lattice *on);

/* Tiles `x` to `x + width - 1`, and so on, hold what there is of a rectangle of cells. */
oro_rect tiles_under(const setting *s, const lattice *on, oro_rect cells);

/* The cells that a tile keeps, and those that it solves. */
oro_rect core_of(const setting *s, const lattice *on, int64_t column, int64_t row);
oro_rect padded(const setting *s, const lattice *on, oro_rect core);

/* inputs.c */

/* Whether a rung's inputs are smoothed from finer samples, so that any preview agrees on them. */
static inline bool is_oversampled(const setting *s, int32_t level)
{
    return !s->is_endless && level <= 1;
}

/* From prepare: asks for the levels of the inputs that the node's lattices need. */
void ask_for_inputs(const setting *s, oro_node *node);

/* An input where `frame` lies, in scratch memory that may be changed; NULL if there is none. */
float *read_input(oro_node *node, const setting *s, const lattice *on, int32_t input, patch frame);

/* tiles.c */

enum { GROUND_PLANE, ROCK_PLANE, FLOOR_PLANE, WATER_PLANE, LAKE_PLANE, CEILING_PLANE, PLANES };

/* A rectangle of a solved lattice. At sea the ground is the rock; elsewhere it is the higher
 * of the rock and the floor, which is the top of the sediment. */
typedef struct {
    patch frame;
    /* The input; the rock; the floor; the cells drained, each counted by its rain; the level
     * of the lake on each cell; and how high ridges may rise. One whose data is NULL is left out.
     */
    oro_view planes[PLANES];
    bool has_lakes;
    network rivers;
} layer;

ORO_INLINE float finished_height(float ground, float rock, float floor, float sea)
{
    return ground <= sea ? rock : oro_maxf(rock, floor);
}

/* Fills the planes that `into` has. Past a finite lattice's edge the nearest cell repeats. */
void gather_planes(oro_node *node, const setting *s, const lattice *on, layer *into);

/* All of the planes, in scratch memory, and the rivers. */
layer gather_layer(oro_node *node, const setting *s, const lattice *on, oro_rect cells);

network gather_rivers(oro_node *node, const setting *s, const lattice *on, oro_rect cells);

/* The level of the sea or the lake on a cell of a whole layer, or ABSENT where it is dry. */
static inline float water_level(const setting *s, const layer *of, int64_t cell)
{
    return of->planes[GROUND_PLANE].data[cell] <= s->sea_level ? s->sea_level
                                                               : of->planes[LAKE_PLANE].data[cell];
}

/* wear.c */

/* Solves the cells of a padded tile. */
layer solve_tile(oro_node *node, const setting *s, const lattice *on, oro_rect cells);

/* The outputs that are drawn from the rivers, and from the lakes. */

/* From a block. `width` is that of a stream that drains a square kilometer. */
void draw_streams(oro_node *node, const setting *s, const lattice *on, patch mask, double width);

enum { WIDEST_RIVER = 1000 /* meters */ };

/* From build, for the node's area. `catchment` is in square meters. */
const oro_paths *trace_rivers(oro_node *node, const setting *s, double catchment);
const oro_mesh *cover_lakes(oro_node *node, const setting *s);

#endif
