/* Valley floors and fans. Sediment is one smooth surface that runs on under the mountains;
 * where it lies above the rock it buries it, and the two meet in a sharp break of slope. */
#include "erosion/erode/landscape.h"

/* Lengths are shares of the feature size, and slopes of the ruggedness. Depths are shares of the
 * local relief, which is the two multiplied. Sizes of streams are as stream_size gives them. */

/* Ruggedness */
#define RUGGED_PARTS 6   /* it is the mean slope over one such part of the feature size */
#define UPPER_SHARE 0.4f /* of a level's sediment, what the one above the first has */

/* Streams */
#define BROOK 0.3f           /* smaller streams lay no floor and build no fan */
#define STEEPEST_STREAM 0.5f /* smaller ones have no steeper grade */
#define DEEPENING_RANGE 1.1f /* the sizes above a brook's over which floors get deeper */
#define LARGEST_STREAM 3

/* Floors */
#define GRADE 0.14f       /* of a river's floor */
#define LEAST_GRADE 0.15f /* of that, so that no floor is level */
#define FLOOR_DEPTH 0.1f  /* of a river's sediment */
#define FLOOR_SHARE 0.75f /* of a valley's depth: the most that its river fills */
#define VALLEY_PARTS 5    /* a valley lies below one such part of the feature size around it */
#define DEEPEST_FILL 0.2f /* so that no river floods a plain upstream */
#define DEEPEST_LAG 0.04f /* of a floor under its full depth, where the rock climbs fast */
#define FLOOR_BLUR 0.09f  /* the deviation over which floors are leveled */
#define HIDDEN_WEIGHT 0.02f

/* In falls over a cell, by how much the floor of the level above is lowered. It is left on plains
 * and fans, and in rugged country this level's takes its place. */
#define COARSE_ERROR 1.5f

/* Fans */
#define CONE_HOLLOW 0.3f  /* the share of a cone's side that is a parabola, and not straight */
#define FAN_LENGTH 0.6f   /* from the mouth of a river's valley */
#define FAN_RISE 0.5f     /* the most, from toe to apex */
#define FAN_HEAD 0.8f     /* of its length: the furthest that a fan reaches up its valley */
#define TRUNK_RATIO 10    /* a river with so many times its water carries a fan's toe away */
#define OPEN_COUNTRY 0.6f /* of the ruggedness upstream */

typedef struct {
    const landscape *land;
    float feature;           /* the feature size, in cells */
    float sediment;          /* on this level */
    const float *ruggedness; /* the mean slope over a wide neighborhood, in meters a cell */
    float *floor;            /* the top of this level's sediment */
} alluvium;

/* Above the first level, each has features of its own size. */
static alluvium alluvium_of(const landscape *land)
{
    const float sediment = land->pace * land->setting->sediment;
    return (alluvium){
        .land = land,
        .feature = oro_maxf((float)land->setting->feature_size / land->spacing, CELLS_A_FEATURE),
        .sediment =
            land->level < 0 ? sediment * (float)oro_powi(UPPER_SHARE, -land->level) : sediment,
    };
}

/* About 0.3 for a brook and 1 for a river that drains a square of the feature size. */
static float stream_size(const alluvium *a, float water)
{
    return oro_minf(sqrtf(sqrtf(water) / a->feature), LARGEST_STREAM);
}

static float depth_of(const alluvium *a, float size, float ruggedness)
{
    return a->sediment * FLOOR_DEPTH * a->feature * ruggedness *
           oro_clampf(size - BROOK, 0, DEEPENING_RANGE);
}

float sediment_depth(const landscape *land, float water, float ruggedness)
{
    const alluvium a = alluvium_of(land);
    return depth_of(&a, stream_size(&a, water), ruggedness);
}

static float step_length(const drainage *d, uint32_t cell)
{
    return d->direction[cell] < DRAINAGE_DIAGONAL ? 1 : (float)ORO_SQRT2;
}

/* From the rivers and the shores the floor climbs upstream at the grade on which a stream can just
 * carry its load, no deeper than it can fill. Where the rock climbs faster, the floor waits just
 * beneath it. */
static void grade_streams(const alluvium *a)
{
    const landscape *land = a->land;
    const drainage *d = &land->drainage;
    const float *h = land->rock;
    float *floor = a->floor, *surroundings = copy_of_plane(land, h);
    blur_plane(land->node, as_patch(land, surroundings), a->feature / VALLEY_PARTS);
    for (int32_t i = land->cells; i-- > 0;) {
        const uint32_t cell = d->order[i], next = drainage_receiver(d, cell);
        const float relief = a->feature * a->ruggedness[cell],
                    size = stream_size(a, land->water[cell]);
        const float depth =
            oro_minf(depth_of(a, size, a->ruggedness[cell]),
                     a->sediment * FLOOR_SHARE * oro_maxf(surroundings[cell] - h[cell], 0));
        if (land->role[cell] == HELD) {
            floor[cell] = station_at(&land->rivers, (int32_t)cell)->z;
        } else if (is_wet(land->role[cell]) || next == cell) {
            floor[cell] = h[cell] + (is_wet(land->role[cell]) ? 0 : depth);
        } else {
            const float easing = oro_maxf(size, STEEPEST_STREAM) * oro_maxf(size, 1);
            const float rise = GRADE * a->ruggedness[cell] * step_length(d, cell) / easing;
            floor[cell] =
                oro_clampf(h[cell] + depth, floor[next] + LEAST_GRADE * rise, floor[next] + rise);
            floor[cell] = oro_minf(floor[cell], h[cell] + DEEPEST_FILL * relief);
            if (depth > 0)
                floor[cell] = oro_maxf(floor[cell], h[cell] + depth - DEEPEST_LAG * relief);
        }
    }
}

/* Each stream graded its own strip of a wide floor. Rivers wander, and even those out. What lies
 * under the valley's walls hardly counts, or it would dish the floor. */
static void level_floors(const alluvium *a)
{
    const landscape *land = a->land;
    float *sums = new_plane(land), *weights = new_plane(land);
    for (int32_t i = 0; i < land->cells; i++) {
        weights[i] = a->floor[i] > land->rock[i] || is_wet(land->role[i]) ? 1 : HIDDEN_WEIGHT;
        sums[i] = weights[i] * a->floor[i];
    }
    blur_plane(land->node, as_patch(land, sums), FLOOR_BLUR * a->feature);
    blur_plane(land->node, as_patch(land, weights), FLOOR_BLUR * a->feature);
    for (int32_t i = 0; i < land->cells; i++)
        a->floor[i] = a->ruggedness[i] > 0 ? sums[i] / weights[i] : a->floor[i];
}

/* A hollow-sided cone of sediment. */
typedef struct {
    uint32_t apex;
    float radius;    /* cells */
    float top, foot; /* its heights at the apex and at the radius */
    float thickest;  /* at the apex; so that it does not bury lower country behind a ridge */
} cone;

/* Cones overlap without adding up: each is laid on the floor as it was `before` any of them. */
static void raise_cone(const alluvium *a, const float *before, cone c)
{
    const int64_t width = a->land->width, reach = (int64_t)c.radius;
    const int64_t column = c.apex % width, row = c.apex / width;
    const int64_t east = oro_clampi(column + reach, 0, width - 1),
                  south = oro_clampi(row + reach, 0, a->land->height - 1);
    for (int64_t y = oro_clampi(row - reach, 0, row); y <= south; y++)
        for (int64_t x = oro_clampi(column - reach, 0, column), i = y * width + x; x <= east;
             x++, i++) {
            const float dx = (float)(x - column), dy = (float)(y - row);
            const float inward = 1 - sqrtf(dx * dx + dy * dy) / c.radius;
            const float height =
                c.foot + (c.top - c.foot) * inward * (1 - CONE_HOLLOW + CONE_HOLLOW * inward);
            a->floor[i] = oro_maxf(a->floor[i], oro_minf(height, before[i] + c.thickest * inward));
        }
}

/* The neighbor that brings a cell the most water, or the cell itself if none does. */
static uint32_t main_donor(const landscape *land, uint32_t cell)
{
    const drainage *d = &land->drainage;
    uint32_t donor = cell;
    for (int32_t k = 0; k < 8 && !drainage_is_outlet(d, cell); k++) {
        const uint32_t other = (uint32_t)(cell + d->step[k]);
        if (d->direction[other] == (k ^ 1) &&
            (donor == cell || land->water[other] > land->water[donor]))
            donor = other;
    }
    return donor;
}

/* A fan starts on the stream's bed, a way up the valley from its `mouth`, and so is never a mound.
 * It ends short of the sea or a far larger river. */
static cone plan_fan(const alluvium *a, const float *floor, uint32_t mouth, float size)
{
    const landscape *land = a->land;
    const drainage *d = &land->drainage;
    const float *h = land->rock, *water = land->water;
    const float length = FAN_LENGTH * a->feature * size;
    const float rise = FAN_RISE * sqrtf(a->sediment) * a->ruggedness[mouth] * length;
    cone fan = {.apex = mouth, .radius = 1};
    uint32_t toe = mouth;
    while (fan.radius < length && !drainage_is_outlet(d, toe) &&
           water[toe] <= TRUNK_RATIO * water[mouth]) {
        fan.radius += step_length(d, toe);
        toe = drainage_receiver(d, toe);
    }
    fan.foot = floor[toe];
    fan.top = oro_maxf(h[mouth], floor[mouth]);
    for (int32_t steps = 0; (float)steps < FAN_HEAD * length && fan.top < fan.foot + rise;
         steps++) {
        const uint32_t donor = main_donor(land, fan.apex);
        if (donor == fan.apex)
            break;
        fan.apex = donor;
        fan.radius += 1;
        fan.top = oro_maxf(h[donor], floor[donor]);
    }
    fan.thickest = oro_clampf(fan.top - fan.foot, 0, 2 * rise);
    return fan;
}

/* By cell, the area whose waste is dropped there. A stream gathers waste in rugged country, and
 * drops it all where the country opens. */
static float *drop_waste(const alluvium *a)
{
    const drainage *d = &a->land->drainage;
    const float *ruggedness = a->ruggedness;
    float *area = plane_of_value(a->land, 0);
    float *waste = plane_of_value(a->land, 0); /* area times ruggedness */
    for (int32_t i = 0; i < a->land->cells; i++) {
        const uint32_t cell = d->order[i], next = drainage_receiver(d, cell);
        if (ruggedness[cell] * area[cell] >= OPEN_COUNTRY * waste[cell]) {
            area[next] += area[cell] + 1;
            waste[next] += waste[cell] + ruggedness[cell];
            area[cell] = 0;
        }
    }
    return area;
}

static void spread_fans(const alluvium *a)
{
    const landscape *land = a->land;
    const float *dropped = drop_waste(a), *before = copy_of_plane(land, a->floor);
    for (uint32_t cell = 0; cell < (uint32_t)land->cells; cell++) {
        const float water = oro_minf(dropped[cell], land->water[cell]);
        if (land->role[cell] == LAND && water >= RIVER_CELLS / 2.0f &&
            stream_size(a, water) > BROOK)
            raise_cone(a, before, plan_fan(a, before, cell, stream_size(a, water)));
    }
}

void lay_alluvium(landscape *land)
{
    if (!land->floor)
        land->floor = plane_of_value(land, ABSENT);
    breach_pits(land);
    const uint64_t mark = oro_scratch_mark(land->node);
    alluvium a = alluvium_of(land);
    a.ruggedness = measure_ruggedness(land, a.feature / RUGGED_PARTS);
    a.floor = land->spare;
    grade_streams(&a);
    for (int32_t i = 0; i < land->cells; i++)
        a.floor[i] = oro_maxf(land->floor[i] - COARSE_ERROR * a.ruggedness[i], a.floor[i]);
    level_floors(&a);
    spread_fans(&a);
    swap_planes(&land->floor, &land->spare);
    oro_scratch_rewind(land->node, mark);
}
