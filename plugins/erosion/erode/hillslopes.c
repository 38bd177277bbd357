/* The fine levels. Their rivers are known from the level before, so nothing
 * is routed or sorted: in each step water moves one cell, to all lower neighbors (Freeman, 1991),
 * as in Schott and others (2024). Its cutting is opposed by creep, and where the two balance sets
 * the length of a hillslope (Perron and others, 2009). All of it is stencils, on all threads. */
#include "erosion/erode/landscape.h"
#include "erosion/erode/stencils.h"
#include "erosion/loops.h"

#include <string.h>

enum { BAND = 32 /* rows to a task */ };

#define CUTTING_RATE 0.04f  /* the share of its drop that one cell's rain cuts in a step */
#define CHANNEL_HEAD 0.4f   /* of a square hillslope: the area that starts a channel */
#define SLOWEST_CREEP 0.08f /* the share of a crest that goes in a step, on coarse levels */
#define FASTEST_CREEP 0.8f  /* and on fine ones; 1.25 is the most that is stable */
#define CREEP_LENGTH 0.17f  /* of a hillslope: the spacing at which creep is fastest */
#define HOLLOW_SHARE 0.4f   /* of the soil that creeps into a hollow, what water leaves there */
#define SLIDING_SHARE 0.4f  /* of an excess slope, what falls in a step */
#define TRICKLE 1e-20f      /* a pull so weak that water stays where it is */

typedef struct {
    const landscape *land;
    field water;       /* after the step */
    float per_meter;   /* scales drops, so that their powers stay within a float */
    float rate;        /* as CUTTING_RATE */
    float head;        /* the water, in cells, that cuts nothing */
    float crest_creep; /* the share of a crest that goes in a step */
    float hollow_creep, slide;
} washing;

/* How strongly a drop draws water. The square gathers it into channels; a higher power would
 * favor the grid's directions. */
ORO_INLINE float pull(float drop, float per_meter)
{
    const float slope = oro_maxf(drop, 0) * per_meter;
    return slope * slope;
}

/* Each cell's water, over the pull of all its lower neighbors. None comes from the map's edge. */
static void share_water(washing job, int64_t y, float *restrict share)
{
    const int64_t width = job.water.width;
    if (y <= 0 || y >= job.water.height - 1) {
        memset(share, 0, (size_t)width * sizeof(float));
        return;
    }
    const int64_t step[8] = {1, -1, width, -width, width + 1, -width - 1, width - 1, 1 - width};
    const float *h = field_row(job.land->rock, y), *water = field_row(job.land->water, y);
    share[0] = share[width - 1] = 0;
    INDEPENDENT
    for (int64_t x = 1; x < width - 1; x++) {
        float straight = 0, diagonal = 0;
#pragma GCC unroll 4
        for (int32_t k = 0; k < DRAINAGE_DIAGONAL; k++) {
            straight += pull(h[x] - h[x + step[k]], job.per_meter);
            diagonal += pull(h[x] - h[x + step[DRAINAGE_DIAGONAL + k]], job.per_meter);
        }
        share[x] = water[x] / (straight + diagonal / 2 + TRICKLE);
    }
}

/* The shares of three rows. */
typedef struct {
    float *above, *own, *below;
} share_rows;

/* The edge keeps its water, so that the rivers' mouths stay known. */
static void gather_shares(washing job, int64_t y, share_rows shares, const float *rain)
{
    const int64_t width = job.water.width;
    const float *h = field_row(job.land->rock, y), *above = h - width, *below = h + width,
                k = job.per_meter;
    float *restrict water = field_row(job.water, y);
    water[0] = field_row(job.land->water, y)[0];
    water[width - 1] = field_row(job.land->water, y)[width - 1];
    INDEPENDENT
    for (int64_t x = 1; x < width - 1; x++) {
        const float straight = (shares.own[x - 1] * pull(h[x - 1] - h[x], k) +
                                shares.own[x + 1] * pull(h[x + 1] - h[x], k)) +
                               (shares.above[x] * pull(above[x] - h[x], k) +
                                shares.below[x] * pull(below[x] - h[x], k));
        const float diagonal = (shares.above[x - 1] * pull(above[x - 1] - h[x], k) +
                                shares.above[x + 1] * pull(above[x + 1] - h[x], k)) +
                               (shares.below[x - 1] * pull(below[x - 1] - h[x], k) +
                                shares.below[x + 1] * pull(below[x + 1] - h[x], k));
        water[x] = rain[x] + straight + diagonal / 2;
    }
}

/* Water takes less than half of a cell's drop, so it digs no pit. */
static void wash_row(washing job, int64_t y)
{
    const landscape *land = job.land;
    const int64_t width = land->rock.width;
    const float *h = field_row(land->rock, y), *water = field_row(job.water, y);
    const float *erodibility = field_row(land->erodibility, y), base = land->base_level;
    const float limit = land->setting->talus * land->spacing;
    float *restrict out = field_row(land->spare, y);
    out[0] = h[0];
    out[width - 1] = h[width - 1];
    INDEPENDENT
    for (int64_t x = 1; x < width - 1; x++) {
        const float weakness = sqrtf(sqrtf(erodibility[x])), drop = steepness(h + x, width);
        const float power = job.rate * erodibility[x] * sqrtf(oro_maxf(water[x] - job.head, 0));
        const float cut = drop * power / (1 + 2 * power);
        const float slid = job.slide * (drop - limit / oro_maxf(weakness, 1e-6f));
        const float hollow = sag(h + x, width);
        const float creep = hollow * (hollow > 0 ? job.hollow_creep : job.crest_creep);
        const float moved = h[x] + creep * oro_minf(2 * weakness, 1) - oro_maxf(cut, slid);
        out[x] = h[x] > base ? oro_maxf(moved, oro_mixf(base, h[x], 0.5f)) : h[x];
    }
}

/* The shares are never whole in memory, which would cost more than working out two rows twice. */
static void wash_band(oro_node *node, void *context, int64_t band)
{
    const washing job = *(const washing *)context;
    const int64_t width = job.water.width, top = band * BAND;
    float *rain = oro_scratch(node, width, sizeof(float));
    share_rows shares = {oro_scratch(node, width, sizeof(float)),
                         oro_scratch(node, width, sizeof(float)),
                         oro_scratch(node, width, sizeof(float))};
    share_water(job, top - 1, shares.own);
    share_water(job, top, shares.below);
    for (int64_t y = top; y < top + BAND && y < job.water.height; y++) {
        shares = (share_rows){shares.own, shares.below, shares.above};
        share_water(job, y + 1, shares.below);
        find_rain(job.land, y, rain);
        if (y > 0 && y < job.water.height - 1) {
            gather_shares(job, y, shares, rain);
            wash_row(job, y);
        } else {
            memcpy(field_row(job.water, y), field_row(job.land->water, y),
                   (size_t)width * sizeof(float));
            memcpy(field_row(job.land->spare, y), field_row(job.land->rock, y),
                   (size_t)width * sizeof(float));
        }
    }
}

void wash_slopes(landscape *land, float strength, int32_t steps)
{
    const setting *s = land->setting;
    const float hillslope = s->hillslope / land->spacing, reach = CREEP_LENGTH * hillslope;
    const float creep = FASTEST_CREEP * oro_minf(reach * reach, 1);
    washing job = {
        .land = land,
        .water = field_create(land->node, land->rock.width, land->rock.height),
        .per_meter = (float)(land->rock.width + land->rock.height) /
                     oro_maxf(s->high - s->low, 1e-6f * (1 + fabsf(s->high))),
        .rate = CUTTING_RATE * strength,
        .head = CHANNEL_HEAD * hillslope * hillslope,
        .crest_creep = s->pace * oro_maxf(creep, SLOWEST_CREEP),
        .hollow_creep = s->pace * HOLLOW_SHARE * creep,
        .slide = s->pace * SLIDING_SHARE,
    };
    for (int32_t step = 0; step < steps; step++) {
        oro_parallel(land->node, (land->rock.height + BAND - 1) / BAND, wash_band, &job);
        const field spent = land->water;
        land->water = job.water;
        job.water = spent;
        accept_spare(land);
    }
    field_release(land->node, &job.water);
}
