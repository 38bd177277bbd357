/* One tile, from the level above to its own rivers. */
#include "erosion/erode/continents.h"

/* Steps from one draining of the pits to the next, and from one restoring of the summits. */
enum { PITS_PERIOD = 8, SUMMITS_PERIOD = 4 };

#define LIFTED_SHARE 0.8f   /* of what was lost, in every other step */
#define TRUNK_CUTTING 0.65f /* as in grade_rivers, on a routed level */

/* About the distance between the valleys that a level cuts. */
enum { CELLS_A_VALLEY = 3 };

/* Cells of the level above that the rim needs, besides those that are interpolated. */
enum { REACH_ABOVE = 3 };

/* A number that is `first` on the first level of its kind, and `ratio` times that on each next. */
typedef struct {
    double first, ratio;
} series;

static const series routed_steps = {32, 0.66}, washed_steps = {20, 0.6};

enum { FEWEST_STEPS = 6, SOIL_STEPS = 5 };

/* The main valleys are cut deeper than the lesser ones, as surveys have it. */
static const series cutting_rate = {0.085, 0.8};

/* Above the first level, the land is only marked. */
enum { UPPER_STEPS = 12 };
#define UPPER_RATE 0.045f
#define UPPER_TRUNK_CUTTING 0.2f
#define UPPER_RETURN 0.8f /* of the way from the level above back to the input */

static double term(series s, int32_t index)
{
    return s.first * oro_powi(s.ratio, index);
}

static void wear_routed_level(landscape *land)
{
    const bool is_upper = land->level < 0;
    const int32_t steps =
        (int32_t)(land->share * (is_upper ? UPPER_STEPS : term(routed_steps, land->level)));
    const float rate =
        land->strength * (is_upper ? UPPER_RATE : (float)term(cutting_rate, land->level));
    const summits designed = find_summits(land);
    for (int32_t step = 0; step < steps; step++) {
        /* Routing is most of the work, and one step changes few routes. */
        if (step % PITS_PERIOD == 0) {
            breach_pits(land);
        } else if (step % 2 == 0) {
            route_water(land);
            gather_water(land);
        }
        cut_streams(land, rate);
        weather_slopes(land);
        if (step % 2 == 1) {
            lift_rock(land, LIFTED_SHARE);
            if (step % SUMMITS_PERIOD == SUMMITS_PERIOD - 1 || step + 2 >= steps)
                restore_summits(land, designed);
            hold_kept(land);
        }
    }
}

/* A level far finer than a hillslope only has to sharpen the channels. */
static void wear_washed_level(landscape *land)
{
    const double steps =
        oro_max(term(washed_steps, land->level - FIRST_WASHED_LEVEL), FEWEST_STEPS);
    wash_slopes(land, (int32_t)(land->share * (land->has_deep_soil ? SOIL_STEPS : steps)));
    lift_rock(land, 1);
}

/* Rivers from coarser levels get the sediment that suits this one. */
static void deepen_beds(const landscape *land)
{
    const uint64_t mark = oro_scratch_mark(land->node);
    const float *ruggedness = measure_ruggedness(land, CELLS_A_FEATURE / 2.0f);
    for (station *one = land->rivers.stations; one < land->rivers.stations + land->rivers.count;
         one++) {
        const float depth = sediment_depth(land, one->water / land->spacing / land->spacing,
                                           ruggedness[cell_of(&land->rivers, one)]);
        one->bed = oro_minf(one->bed, one->z - depth);
    }
    oro_scratch_rewind(land->node, mark);
}

static void fix_cells(landscape *land, uint8_t from_role)
{
    for (int32_t i = 0; i < land->cells; i++) {
        const uint8_t role = land->role[i];
        const bool is_free = (role == LAND) | ((role == HELD) & (from_role > HELD));
        land->rock[i] = is_wet(role) ? land->base[i] : land->rock[i];
        land->erodibility[i] = is_free ? land->erodibility[i] : 0;
        land->freedom[i] = is_free ? land->freedom[i] : 0;
    }
}

/* Coarse levels cut troughs that are many kilometers wide. Each next one lifts their sides back
 * toward the design, so that the rivers stay deep and their valleys narrow. */
static void choose_large_shapes(landscape *land)
{
    land->start = copy_of_plane(land, land->rock);
    for (int32_t i = 0; land->level < 0 && i < land->cells; i++)
        if (!is_wet(land->role[i]))
            land->start[i] = oro_mixf(land->rock[i], land->ground[i], UPPER_RETURN * land->share);
}

/* The rivers go first, and the land is graded to them. */
static void solve_routed_level(landscape *land)
{
    const setting *s = land->setting;
    grade_rivers(land, (land->level > 0 ? TRUNK_CUTTING : UPPER_TRUNK_CUTTING) * land->pace *
                           land->share);
    float *basins = land->level <= 0 && s->lakes > 0 ? choose_basins(land) : NULL;
    if (land->level == 0 && land->floor)
        deepen_beds(land);
    choose_large_shapes(land);
    pin_rock(land);
    fix_cells(land, HELD);
    for (int32_t i = 0; i < land->cells; i++)
        land->freedom[i] *= oro_maxf(1 - land->nearness[i], 0);
    hold_kept(land);
    if (land->pace > 0) {
        if (land->level == 0 && s->drain > 0)
            drain_basins(land);
        wear_routed_level(land);
        if (land->level == 0 && s->plains > 0)
            plane_coast(land);
        hold_kept(land);
    }
    if (s->sediment > 0)
        lay_alluvium(land);
    if (basins)
        restore_basins(land, basins);
}

/* The rivers are worn with the land, and then brought back to fall. */
static void solve_washed_level(landscape *land)
{
    land->start = copy_of_plane(land, land->rock);
    fix_cells(land, RIM);
    if (land->pace > 0)
        wear_washed_level(land);
}

static void solve_level(landscape *land)
{
    if (land->drowned_rock)
        shield_shores(land);
    land->nearness = measure_nearness(land);
    (is_washed(land->level) ? solve_washed_level : solve_routed_level)(land);
    grade_rivers(land, 0);
    pin_surface(land);
    hold_large_forms(land);
    hold_kept(land);
    settle(land);
}

static landscape start_landscape(oro_node *node, const setting *s, const lattice *on,
                                 oro_rect cells)
{
    const float strength = CELLS_A_VALLEY * on->frame.cell < s->keep_above ? s->strength : 0;
    landscape land = {.node = node,
                      .setting = s,
                      .frame = on->frame,
                      .width = cells.width,
                      .height = cells.height,
                      .cells = cells.width * cells.height,
                      .level = on->level,
                      .pad = on->pad,
                      .spacing = (float)on->frame.cell,
                      .share = on->share,
                      .strength = strength,
                      .pace = oro_minf(strength, 1),
                      .has_deep_soil = is_under_deep_soil(s, on->level, on->frame.cell),
                      .seed = oro_hash(node->seed, on->level)};
    land.frame.rect = cells;
    land.ground = read_input(node, s, on, GROUND, land.frame);
    return land;
}

static layer gather_above(oro_node *node, const setting *s, const lattice *on, oro_rect cells)
{
    const lattice parent = parent_of(s, on);
    patch frame = on->frame;
    frame.rect = cells;
    return gather_layer(node, s, &parent, patch_around(frame, parent.frame.cell, REACH_ABOVE).rect);
}

static layer layer_of(const landscape *land, float *lakes)
{
    const bool hands_down_ceiling = land->level >= 0 && !is_washed(land->level + 1);
    float *const planes[PLANES] = {[GROUND_PLANE] = land->ground,
                                   [ROCK_PLANE] = land->rock,
                                   [FLOOR_PLANE] = land->floor,
                                   [WATER_PLANE] = is_washed(land->level + 1) ? land->water : NULL,
                                   [LAKE_PLANE] = lakes,
                                   [CEILING_PLANE] = hands_down_ceiling ? land->ceiling : NULL};
    layer solved = {.frame = land->frame, .rivers = land->rivers};
    for (int32_t k = 0; k < PLANES; k++)
        solved.planes[k] = as_patch(land, planes[k]).view;
    return solved;
}

static bool is_open_sea(const landscape *land)
{
    int32_t dry = 0;
    for (int32_t i = 0; i < land->cells; i++)
        dry += land->ground[i] > land->setting->sea_level;
    return !dry;
}

static layer open_sea(landscape *land, bool has_floor)
{
    land->rock = copy_of_plane(land, land->ground);
    land->ceiling = plane_of_value(land, land->setting->sea_level);
    land->floor = has_floor ? land->ceiling : NULL;
    land->water = plane_of_value(land, 0);
    return layer_of(land, NULL);
}

/* Leaves the ground as the level above has made it, with its water and its rivers. */
static void take_over(landscape *land, const lattice *on, const layer *above)
{
    bending bend = {0};
    if (above)
        bend = refine_ground(land, above);
    else
        land->rock = copy_of_plane(land, land->ground);
    land->water = land->water ? land->water : new_plane(land);
    find_rain(land, on);
    flood_ground(land, above, bend);
    if (above) {
        hand_down_rivers(land, above, bend);
        part_waters(land);
        fit_rivers(land);
    }
}

layer solve_tile(oro_node *node, const setting *s, const lattice *on, oro_rect cells)
{
    const bool is_top = on->is_rung && on->level == s->top, is_continent = is_top && s->is_endless;
    landscape land = start_landscape(node, s, on, cells);
    if (is_open_sea(&land))
        return open_sea(&land, s->sediment > 0 && !is_continent);
    const layer above = is_top ? (layer){0} : gather_above(node, s, on, cells);
    land.spare = new_plane(&land);
    land.role = oro_scratch(node, land.cells, 1);
    land.rivers = network_create(node, land.frame, land.cells);
    if (!is_continent)
        find_resistance(&land, on);
    take_over(&land, on, is_top ? NULL : &above);
    if (finds_rivers(&land))
        land.drainage = drainage_create(node, land.width, land.height);
    (is_continent ? drain_continents : solve_level)(&land);
    drainage_release(node, &land.drainage);
    return layer_of(&land, drain_off(&land));
}
