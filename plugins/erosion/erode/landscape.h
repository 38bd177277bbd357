/* A tile with its pad, while it is being solved. Planes have a value for each cell, row after row,
 * and lie in scratch memory. */
#ifndef ERODE_LANDSCAPE_H
#define ERODE_LANDSCAPE_H

#include "erosion/erode/ladder.h"
#include "erosion/erode/planes.h"

/* What a cell is. Only land is worn, and water ends in all from HELD on. */
enum {
    LAND,
    NEW_LAKE, /* found on this level, and still looking for its outflow */
    HELD,     /* a river of the level above */
    RIM,
    FLOODED /* by the sea, or a lake of the level above */
};

/* The noises of a level. */
enum { BEND_EAST, BEND_SOUTH, PATCHES, COAST, LAKES };

typedef struct {
    oro_node *node;
    const setting *setting;
    patch frame;
    int32_t width, height, cells, level, pad;
    float spacing;  /* meters */
    float share;    /* as in lattice */
    float strength; /* on this level */
    float pace;     /* the strength, up to 1: it scales all that is not the rivers' cutting */
    bool has_deep_soil;
    uint64_t seed; /* of this level */
    uint8_t *role;
    float *ground; /* the input */
    float *rock;   /* but under water, the water's level */
    float *floor;  /* the top of the sediment, which may lie under the rock; or NULL */
    float *start;  /* the rock as the level began, whose large shapes it keeps */
    float *base;   /* the level of the water on a cell or beside it, and elsewhere the sea's */
    float *drowned_rock, *drowned_floor; /* under the lakes; NULL until there is one */
    float *ceiling;     /* the highest of the design around each cell, on routed levels */
    float *rain;        /* 0 only where the ground is dead flat, which is then left alone */
    float *erodibility; /* 1 for average rock, 0 for the hardest */
    float *freedom;     /* the share of any lift that a cell takes */
    float *leeway;      /* how far each cell may leave the input; NULL without `keep` */
    float *nearness;    /* to the rivers that were handed down */
    float *water;       /* cells drained, each counted by its rain */
    float *spare;       /* for any step's own use */
    drainage drainage;
    network rivers;
} landscape;

static inline bool is_wet(uint8_t role)
{
    return role == NEW_LAKE || role == FLOODED;
}

static inline patch as_patch(const landscape *land, float *plane)
{
    return with_samples(land->frame, plane);
}

static inline float *new_plane(const landscape *land)
{
    return oro_scratch(land->node, land->cells, sizeof(float));
}

static inline float *plane_of_value(const landscape *land, float value)
{
    return patch_filled(land->node, land->frame, value).view.data;
}

static inline float *copy_of_plane(const landscape *land, const float *plane)
{
    return memcpy(new_plane(land), plane, (size_t)land->cells * sizeof(float));
}

static inline void swap_planes(float **a, float **b)
{
    float *const first = *a;
    *a = *b;
    *b = first;
}

/* The top of whatever lies on a cell. */
static inline float surface_at(const landscape *land, int32_t cell)
{
    return land->floor ? oro_maxf(land->rock[cell], land->floor[cell]) : land->rock[cell];
}

/* The least drop from a cell to the next. It grows with the height, so that floats can tell the two
 * apart on far finer levels too. */
ORO_INLINE float least_fall(float spacing, float z)
{
    return spacing * 5e-5f * oro_clampf(fabsf(z) / 256, 1, 200);
}

static inline float just_above(const landscape *land, float z)
{
    return z + oro_maxf(least_fall(land->spacing, z), fabsf(z) * 0x1p-23f);
}

/* From 0 on levels that are coarser than a hillslope to 1 on those far finer, where soil hides what
 * varies in the rock. */
static inline float soil_cover(const landscape *land)
{
    return oro_smoothstepf(1, 6, land->setting->hillslope / land->spacing);
}

/* Streams that drain less than a few hillslopes are no rivers. */
static inline bool finds_rivers(const landscape *land)
{
    const float hillslope = land->setting->hillslope / land->spacing;
    return !is_washed(land->level) || RIVER_CELLS >= 2 * hillslope * hillslope;
}

/* refine.c */

/* How far the level above is displaced under each cell, in cells; NULL where it is not at all. */
typedef struct {
    float *east, *south;
} bending;

/* Makes `rock`, `floor` and `water` from the level above. */
bending refine_ground(landscape *land, const layer *above);

/* handing_down.c */

/* Makes `rivers` from those of the level above. */
void hand_down_rivers(landscape *land, const layer *above, bending bend);

/* beds.c */

/* Leads on the rivers that have lost their way, and makes their cells HELD. */
void fit_rivers(landscape *land);

/* Brings the rivers to the surface, as far as they can while they still fall. With any `cutting`
 * they only go down, and at 1 as far as they may. */
void grade_rivers(const landscape *land, float cutting);

/* About 1 on a river, and 0 a few cells away. */
float *measure_nearness(const landscape *land);

/* Moves the rock to the rivers' beds, or whatever lies on top to the rivers. */
void pin_rock(const landscape *land);
void pin_surface(const landscape *land);

/* lakes.c */

/* Floods the sea and the lakes of the level above, which may be NULL. */
void flood_ground(landscape *land, const layer *above, bending bend);

typedef struct {
    int32_t fewest, most, radius; /* cells */
} lake_size;

/* Makes a lake of the basin around a pit. */
struct search;
void flood_basin(landscape *land, struct search *finder, int32_t pit, lake_size size);

/* The depth of the setting's share of the basins, before they are worn away. */
float *choose_basins(const landscape *land);

/* Sinks the worn land by those depths again, and floods it. So a lake's arms follow the valleys. */
void restore_basins(landscape *land, float *depths);

/* Gives a lake a sill wherever it touches a lower water, or a lower river that is not its outflow.
 */
void part_waters(const landscape *land);

/* Lowers `erodibility` and `freedom` around the lakes. */
void shield_shores(const landscape *land);

/* For a river that finds no way on from a cell. */
void dig_pond(landscape *land, int32_t cell, float level);

/* Raises the land beside water to above its level. */
void raise_shores(const landscape *land, float *heights);

/* Gives back what lay under the water. Returns the level of the lake on each cell, or NULL for
 * none. */
float *drain_off(landscape *land);

/* resistance.c */

/* Makes `erodibility` and `freedom`, and `leeway` if there is any. */
void find_resistance(landscape *land, const lattice *on);

/* Makes `rain`, from the rock as it is. */
void find_rain(landscape *land, const lattice *on);

/* streams.c */

/* Chooses each cell's receiver, and sorts the cells. Water ends in the pits that it meets. */
void route_water(landscape *land);

/* The same, but leads it over each pit's lowest pass, and leaves the cells unsorted. Unless it is
 * NULL, `filled` gets the rock with the pits full. */
void fill_pits(landscape *land, float *filled);

/* Routes and gathers water, cuts a way out of each pit, and fills what no cut can drain. */
void breach_pits(landscape *land);

/* Adds each cell's amount to all those below it, along the last routes. */
void pass_downstream(const landscape *land, float *amounts);

/* Fills `water`, along the last routes. */
void gather_water(const landscape *land);

/* A stream that drains n cells loses p / (1 + p) of each drop, where p = rate * n^0.45. */
void cut_streams(const landscape *land, float rate);

/* silt.c */

/* Raises each pit until it drains. */
void silt_up(const landscape *land);

/* slopes.c */

/* Lets steep rock slide and hollows fill. */
void weather_slopes(landscape *land);

/* Gives back a share of what each neighborhood has lost in this level, which raises the ridges. */
void lift_rock(const landscape *land, float share);

/* The mean slope around each cell, in meters a cell. */
float *measure_ruggedness(const landscape *land, float deviation);

/* summits.c */

typedef struct {
    int32_t *cells, count;
    const float *heights; /* as they were drawn */
} summits;

/* Also makes `ceiling`, or raises the one that was inherited. */
summits find_summits(landscape *land);

/* Brings them back to their heights, and lowers what has risen past them. */
void restore_summits(const landscape *land, summits found);

/* hillslopes.c */

/* Moves `water` on by a cell in each step, as it cuts and as the slopes slide and creep. */
void wash_slopes(landscape *land, int32_t steps);

/* basins.c */

/* Raises closed basins, and on a finite map's top lowers the mouths of rivers. */
void drain_basins(landscape *land);

/* Along stretches of the coast, presses the lowest land down into a plain. */
void plane_coast(const landscape *land);

/* keep.c */

/* Turns `leeway` from the most of `keep` in each cell into what it is named. */
void find_leeway(const landscape *land);

/* Brings the rock and the floor back within their leeway. */
void hold_kept(const landscape *land);

/* Takes out what has changed in the forms that are larger than `keep_above`. */
void hold_large_forms(const landscape *land);

/* alluvium.c */

/* Raises `floor` to the sediment of this level's streams, from `water`. */
void lay_alluvium(landscape *land);

/* How deep a river's sediment is, where the country is so rugged. `water` is in cells. */
float sediment_depth(const landscape *land, float water, float ruggedness);

/* settle.c */

/* Adds the cells that drain enough to `rivers`. `drained` counts cells, whatever their rain. */
void find_new_rivers(landscape *land, const float *surface, const float *drained);

/* Makes all of the surface drain, and finds the level's own rivers. */
void settle(landscape *land);

#endif
