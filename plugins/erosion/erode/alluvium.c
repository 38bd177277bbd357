/* Valley floors, fans and deltas. Sediment is one smooth surface that runs on under the mountains;
 * where it lies above the rock it buries it, and the two meet in a sharp break of slope. */
#include "erosion/erode/landscape.h"

#include <orograph/math.h>

/* Lengths are shares of the feature size, and slopes of the ruggedness. Depths are shares of the
 * local relief, which is the two multiplied. Sizes of streams are as stream_size gives them. */

/* Ruggedness */
#define RUGGED_PARTS 5   /* it is the mean slope over one such part of the feature size */
#define MOST_RUGGED 1.15 /* times the map's relief over the feature size, on average */

/* Streams */
#define BROOK 0.3f           /* smaller streams lay no floor and build no fan */
#define STEEPEST_STREAM 0.5f /* smaller ones have no steeper grade */
#define DELTA_STREAM 0.6f    /* the smallest that builds a delta */
#define DEEPENING_RANGE 1.1f /* the sizes above a brook's over which floors get deeper */
#define LARGEST_STREAM 3

/* Floors */
#define GRADE 0.14f        /* of a river's floor */
#define LEAST_GRADE 0.15f  /* of that, so that no floor is level */
#define FLOOR_DEPTH 0.115f /* of a river's sediment */
#define FLOOR_SHARE 0.75f  /* of a valley's depth: the most that its river fills */
#define VALLEY_PARTS 4     /* a valley lies below one such part of the feature size around it */
#define DEEPEST_FILL 0.2f  /* so that no river floods a plain upstream */
#define DEEPEST_LAG 0.04f  /* of a floor under its full depth, where the rock climbs fast */
#define BAY_DEPTH 0.65f    /* of the lowstand: what the coast loses to the sea */
#define FLOOR_BLUR 0.04    /* joins the floors of neighboring streams */
#define WIDE_FLOOR 0.12f   /* the reach over which floors are leveled */
#define NARROW_COVER 0.25f /* the share of that reach under sediment at which leveling starts */
#define WIDE_COVER 0.7f    /* and at which it is whole */

/* Fans and deltas */
#define CONE_HOLLOW 0.3f      /* the share of a cone's side that is a parabola, and not straight */
#define FAN_LENGTH 0.6f       /* from the mouth of a river's valley */
#define FAN_RISE 0.5f         /* the most, from toe to apex */
#define FAN_HEAD 0.8f         /* of its length: the furthest that a fan reaches up its valley */
#define TRUNK_RATIO 10        /* a river with so many times its water carries a fan's toe away */
#define OPEN_COUNTRY 0.6f     /* of the ruggedness upstream */
#define DELTA_RADIUS 0.3f     /* at a river's mouth */
#define DELTA_GRADE 0.04f     /* from the sea to its apex */
#define DELTA_THICKNESS 0.22f /* the most, as a slope over its radius */

typedef struct {
    const landscape *land;
    float feature;    /* the feature size, in cells */
    field ruggedness; /* the mean slope over a wide neighborhood, in meters a cell */
    field floor;      /* the top of the sediment */
} alluvium;

/* About 0.3 for a brook and 1 for a river that drains a square of the feature size. */
static float stream_size(const alluvium *a, float water)
{
    return oro_minf(sqrtf(sqrtf(water) / a->feature), LARGEST_STREAM);
}

static float step_length(const drainage *d, uint32_t cell)
{
    return d->direction[cell] < DRAINAGE_DIAGONAL ? 1 : (float)ORO_SQRT2;
}

/* The rise from its receiver to a cell on which the stream can just carry its load. */
static float grade(const alluvium *a, uint32_t cell)
{
    const float size = oro_maxf(stream_size(a, a->land->water.at[cell]), STEEPEST_STREAM);
    return GRADE * a->ruggedness.at[cell] * step_length(&a->land->drainage, cell) /
           (size * oro_maxf(size, 1));
}

/* Rough but low country has steep slopes and yet little to wear away, and would drown in sediment
 * laid to the measure of those slopes. */
static void temper_ruggedness(const alluvium *a)
{
    const setting *s = a->land->setting;
    double sum = 0, land_cells = 0;
    for (int64_t i = 0; i < field_cells(a->ruggedness); i++)
        if (a->land->rock.at[i] > s->sea_level) {
            sum += a->ruggedness.at[i];
            land_cells++;
        }
    const double most = MOST_RUGGED * s->relief / a->feature * land_cells;
    const float scale = sum > most ? (float)(most / sum) : 1;
    for (int64_t i = 0; i < field_cells(a->ruggedness); i++)
        a->ruggedness.at[i] *= scale * scale;
}

/* Turns `floor` from the author's ground into the rivers' graded beds. From the author's coast the
 * floor climbs upstream at grade, no deeper than the river can fill. Where the rock climbs faster,
 * the floor waits just beneath it. */
static void grade_rivers(const alluvium *a)
{
    const landscape *land = a->land;
    const drainage *d = &land->drainage;
    const float *h = land->rock.at, sea = land->setting->sea_level;
    float *floor = a->floor.at;
    field surroundings = field_resample(land->node, land->rock, d->width, d->height);
    field_blur(land->node, surroundings, a->feature / VALLEY_PARTS);
    for (int64_t i = field_cells(land->rock); i-- > 0;) {
        const uint32_t cell = d->order[i], next = drainage_receiver(d, cell);
        heed_stop_at(land->node, i);
        const float relief = a->feature * a->ruggedness.at[cell];
        const float size = stream_size(a, land->water.at[cell]);
        const float valley = oro_maxf(surroundings.at[cell] - h[cell], 0);
        const float depth =
            land->setting->sediment *
            oro_minf(FLOOR_DEPTH * relief * oro_clampf(size - BROOK, 0, DEEPENING_RANGE),
                     FLOOR_SHARE * valley);
        const float seabed = oro_maxf(floor[cell] - BAY_DEPTH * land->setting->lowstand, h[cell]);
        if (seabed <= sea) {
            floor[cell] = seabed;
        } else if (next == cell) {
            floor[cell] = h[cell] + depth;
        } else {
            const float below = oro_maxf(floor[next], sea), rise = grade(a, cell);
            floor[cell] = oro_clampf(h[cell] + depth, below + LEAST_GRADE * rise, below + rise);
            floor[cell] = oro_minf(floor[cell], oro_maxf(h[cell], sea) + DEEPEST_FILL * relief);
            if (depth > 0)
                floor[cell] = oro_maxf(floor[cell], h[cell] + depth - DEEPEST_LAG * relief);
        }
    }
    field_release(land->node, &surroundings);
}

/* Each stream graded its own strip of a wide floor. Rivers wander, and even those out. */
static void level_wide_floors(const alluvium *a)
{
    oro_node *node = a->land->node;
    const field floor = a->floor;
    field smooth = field_resample(node, floor, floor.width, floor.height);
    field cover = field_create(node, floor.width, floor.height);
    for (int64_t i = 0; i < field_cells(floor); i++)
        cover.at[i] =
            floor.at[i] > a->land->rock.at[i] && floor.at[i] > a->land->setting->sea_level ? 1 : 0;
    field_blur(node, cover, WIDE_FLOOR * a->feature);
    field_blur(node, smooth, WIDE_FLOOR * a->feature);
    for (int64_t i = 0; i < field_cells(floor); i++)
        floor.at[i] +=
            oro_smoothstepf(NARROW_COVER, WIDE_COVER, cover.at[i]) * (smooth.at[i] - floor.at[i]);
    field_release(node, &smooth);
    field_release(node, &cover);
}

/* A hollow-sided cone of sediment. */
typedef struct {
    uint32_t apex;
    float radius;    /* cells */
    float top, foot; /* its heights at the apex and at the radius */
    float thickest;  /* at the apex; so that it does not bury lower country behind a ridge */
} cone;

/* Cones overlap without adding up: each is laid on the floor as it was `before` any of them. */
static void raise_cone(field floor, field before, cone c)
{
    const int64_t reach = (int64_t)c.radius;
    const int64_t column = c.apex % floor.width, row = c.apex / floor.width;
    const int64_t west = column > reach ? column - reach : 0;
    const int64_t east = column + reach < floor.width ? column + reach : floor.width - 1;
    for (int64_t y = row > reach ? row - reach : 0; y <= row + reach && y < floor.height; y++) {
        const float *under = field_row(before, y);
        float *surface = field_row(floor, y);
        for (int64_t x = west; x <= east; x++) {
            const float dx = (float)(x - column), dy = (float)(y - row);
            const float inward = 1 - sqrtf(dx * dx + dy * dy) / c.radius;
            const float height =
                c.foot + (c.top - c.foot) * inward * (1 - CONE_HOLLOW + CONE_HOLLOW * inward);
            surface[x] = oro_maxf(surface[x], oro_minf(height, under[x] + c.thickest * inward));
        }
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
            (donor == cell || land->water.at[other] > land->water.at[donor]))
            donor = other;
    }
    return donor;
}

/* A fan starts on the stream's bed, a way up the valley from its `mouth`, and so is never a mound.
 * It ends short of the sea or a far larger river. */
static cone plan_fan(const alluvium *a, field floor, uint32_t mouth, float size)
{
    const landscape *land = a->land;
    const drainage *d = &land->drainage;
    const float *h = land->rock.at, *water = land->water.at;
    const float length = FAN_LENGTH * a->feature * size;
    const float rise = FAN_RISE * sqrtf(land->setting->sediment) * a->ruggedness.at[mouth] * length;
    cone fan = {.apex = mouth, .radius = 1};
    uint32_t toe = mouth;
    while (fan.radius < length && !drainage_is_outlet(d, toe) &&
           water[toe] <= TRUNK_RATIO * water[mouth] && floor.at[toe] > land->setting->sea_level) {
        fan.radius += step_length(d, toe);
        toe = drainage_receiver(d, toe);
    }
    fan.foot = floor.at[toe];
    fan.top = oro_maxf(h[mouth], floor.at[mouth]);
    for (int32_t steps = 0; (float)steps < FAN_HEAD * length && fan.top < fan.foot + rise;
         steps++) {
        const uint32_t donor = main_donor(land, fan.apex);
        if (donor == fan.apex)
            break;
        fan.apex = donor;
        fan.radius += 1;
        fan.top = oro_maxf(h[donor], floor.at[donor]);
    }
    fan.thickest = oro_clampf(fan.top - fan.foot, 0, 2 * rise);
    return fan;
}

/* By cell, the area whose waste is dropped there. A stream gathers waste in rugged country, and
 * drops it all where the country opens. */
static field drop_waste(const alluvium *a)
{
    const drainage *d = &a->land->drainage;
    const float *ruggedness = a->ruggedness.at;
    const field area = field_create(a->land->node, d->width, d->height);
    field waste = field_create(a->land->node, d->width, d->height); /* area times ruggedness */
    for (int64_t i = 0; i < field_cells(area); i++) {
        const uint32_t cell = d->order[i], next = drainage_receiver(d, cell);
        heed_stop_at(a->land->node, i);
        if (ruggedness[cell] * area.at[cell] >= OPEN_COUNTRY * waste.at[cell]) {
            area.at[next] += area.at[cell] + 1;
            waste.at[next] += waste.at[cell] + ruggedness[cell];
            area.at[cell] = 0;
        }
    }
    field_release(a->land->node, &waste);
    return area;
}

static void spread_fans_and_deltas(const alluvium *a)
{
    const landscape *land = a->land;
    const float sea = land->setting->sea_level;
    field dropped = drop_waste(a);
    field before = field_resample(land->node, a->floor, a->floor.width, a->floor.height);
    for (uint32_t cell = 0; cell < field_cells(before); cell++) {
        heed_stop_at(land->node, cell);
        if (before.at[cell] <= sea)
            continue;
        const float load = stream_size(a, oro_minf(dropped.at[cell], land->water.at[cell]));
        if (load > BROOK)
            raise_cone(a->floor, before, plan_fan(a, before, cell, load));
        if (before.at[drainage_receiver(&land->drainage, cell)] > sea)
            continue;
        const float size = stream_size(a, land->water.at[cell]);
        const float radius = 1 + DELTA_RADIUS * a->feature * size;
        const float relief = sqrtf(land->setting->sediment) * radius * a->ruggedness.at[cell];
        if (size > DELTA_STREAM)
            raise_cone(
                a->floor, before,
                (cone){cell, radius, sea + DELTA_GRADE * relief, sea, DELTA_THICKNESS * relief});
    }
    field_release(land->node, &before);
    field_release(land->node, &dropped);
}

field lay_alluvium(const landscape *land)
{
    const alluvium a = {
        .land = land,
        .feature = (float)(land->setting->feature_size / land->spacing),
        .ruggedness = land->spare,
        .floor =
            field_resample(land->node, land->setting->ground, land->rock.width, land->rock.height),
    };
    measure_ruggedness(land, a.ruggedness, a.feature / RUGGED_PARTS);
    temper_ruggedness(&a);
    grade_rivers(&a);
    field_blur(land->node, a.floor, FLOOR_BLUR * a.feature);
    level_wide_floors(&a);
    spread_fans_and_deltas(&a);
    return a.floor;
}
