/* Wears the rock on ever finer levels. Their spacing is fixed in meters, so a preview has the final
 * build's valleys. */
#include "erosion/erode/landscape.h"

#include <orograph/math.h>

enum {
    PLAINS_LEVEL = 1,
    ALLUVIUM_LEVEL = 3, /* sediment has no finer detail than this level can hold */
    PITS_PERIOD = 8     /* steps from one draining of the pits to the next */
};

/* A number that is `first` on the first level of its kind, and `ratio` times that on each next. */
typedef struct {
    double first, ratio;
} series;

static const series routed_steps = {40, 0.72}, washed_steps = {22, 0.63};

/* The main valleys are cut deeper than the lesser ones, as surveys have it. */
static const series cutting_rate = {0.08, 0.65};

static double term(series s, int32_t index)
{
    return s.first * oro_powi(s.ratio, index);
}

/* `share` is less than 1 for a last level that is less than twice as fine as the one before. */
static void wear_routed_level(landscape *land, float strength, float share)
{
    const double steps = oro_max(term(routed_steps, land->level), 4);
    const float rate = strength * (float)term(cutting_rate, land->level);
    /* Routing is most of the work, and on fine levels one step changes few routes. */
    const int32_t routing_period = land->level == 0 ? 1 : 2;
    for (int32_t step = 0; step < (int32_t)(share * steps); step++) {
        if (step % PITS_PERIOD == 0)
            drain_pits(land, false);
        else if (step % routing_period == 0)
            route_water(land);
        if (step % routing_period == 0)
            gather_water(land);
        cut_streams(land, rate);
        weather_slopes(land);
        if (step % 2 == 1)
            lift_rock(land, 0.5f);
    }
}

/* A level far finer than a hillslope only has to sharpen the channels. */
static void wear_washed_level(landscape *land, float strength, float share)
{
    const double steps = oro_max(term(washed_steps, land->level - FIRST_WASHED_LEVEL), 6);
    wash_slopes(land, strength, (int32_t)(share * (soil_cover(land) < 1 ? steps : 4)));
    lift_rock(land, 1);
}

static void wear_level(landscape *land, float strength, float share)
{
    if (land->level == 0 && land->setting->drain > 0)
        drain_basins(land);
    if (is_washed(land->level))
        wear_washed_level(land, strength, share);
    else
        wear_routed_level(land, strength, share);
    field_release(land->node, &land->start);
}

field wear_all_levels(landscape *land, float strength)
{
    const setting *s = land->setting;
    const double across = (double)(s->ground.width - 1), down = (double)(s->ground.height - 1);
    const double first = s->feature_size / CELLS_A_FEATURE / land->node->grid.spacing;
    double columns = oro_max(oro_round(across / first), 1),
           rows = oro_max(oro_round(down / first), 1);
    field floor = {0};
    for (bool is_last = false; !is_last; columns *= 2, rows *= 2) {
        const double fraction = across > down ? columns / across : rows / down;
        const float share = land->rock.at ? (float)oro_min(1 - oro_log2(fraction), 1) : 1;
        is_last = fraction >= 1;
        oro_progress(land->node, oro_min(fraction * fraction, 1) / 3);
        enter_level(land, 1 + (int64_t)(is_last ? across : oro_min(columns, across)),
                    1 + (int64_t)(is_last ? down : oro_min(rows, down)), share);
        wear_level(land, strength, share);
        if (s->plains > 0 && (is_last ? land->level <= PLAINS_LEVEL : land->level == PLAINS_LEVEL))
            plane_coast(land);
        const bool lays_floor =
            s->sediment > 0 && !floor.at && (is_last || land->level == ALLUVIUM_LEVEL);
        /* A washed level takes over whole rivers, and widens the gorges that are cut for them. */
        if (lays_floor || (!is_last && is_washed(land->level + 1))) {
            drain_pits(land, false);
            gather_water(land);
        }
        if (lays_floor) {
            floor = lay_alluvium(land);
            clear_kept(land, floor);
        }
    }
    return floor;
}
