/* The fine levels. Their rivers are known from the level before, so nothing
 * is routed or sorted: in each step water moves one cell, to all lower neighbors (Freeman, 1991),
 * as in Schott and others (2024). Its cutting is opposed by creep, and where the two balance sets
 * the length of a hillslope (Perron and others, 2009). */
#include "erosion/erode/landscape.h"
#include "erosion/erode/stencils.h"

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
    const float *limit;    /* by cell: the drop above which it slides */
    const float *mobility; /* by cell: the share of the creep that it takes */
    float *shares;         /* by cell: its water, over the pull of all its lower neighbors */
    float rate;            /* as CUTTING_RATE */
    float head;            /* the water, in cells, that cuts nothing */
    float crest_creep;     /* the share of a crest that goes in a step */
    float hollow_creep, slide;
} washing;

/* How strongly a drop draws water. The square gathers it into channels; a higher power would
 * favor the grid's directions. */
ORO_INLINE float pull(float drop)
{
    const float slope = oro_maxf(drop, 0);
    return slope * slope;
}

static void share_water(washing job, int32_t first, int32_t end)
{
    const int32_t width = job.land->width;
    const int32_t step[8] = {1, -1, width, -width, width + 1, -width - 1, width - 1, 1 - width};
    const float *h = job.land->rock, *water = job.land->water;
    float *restrict shares = job.shares;
    INDEPENDENT
    for (int64_t i = first; i < end; i++) {
        float straight = 0, diagonal = 0;
#pragma GCC unroll 4
        for (int32_t k = 0; k < DRAINAGE_DIAGONAL; k++) {
            straight += pull(h[i] - h[i + step[k]]);
            diagonal += pull(h[i] - h[i + step[DRAINAGE_DIAGONAL + k]]);
        }
        shares[i] = water[i] / (straight + diagonal / 2 + TRICKLE);
    }
}

static void gather_shares(washing job, int32_t first, int32_t end)
{
    const int64_t width = job.land->width;
    const float *h = job.land->rock, *rain = job.land->rain, *shares = job.shares;
    float *restrict water = job.land->water;
    INDEPENDENT
    for (int64_t i = first; i < end; i++) {
        const int64_t up = i - width, down = i + width;
        const float straight =
            (shares[i - 1] * pull(h[i - 1] - h[i]) + shares[i + 1] * pull(h[i + 1] - h[i])) +
            (shares[up] * pull(h[up] - h[i]) + shares[down] * pull(h[down] - h[i]));
        const float diagonal =
            (shares[up - 1] * pull(h[up - 1] - h[i]) + shares[up + 1] * pull(h[up + 1] - h[i])) +
            (shares[down - 1] * pull(h[down - 1] - h[i]) +
             shares[down + 1] * pull(h[down + 1] - h[i]));
        water[i] = rain[i] + straight + diagonal / 2;
    }
}

/* Water takes less than half of a cell's drop, so it digs no pit. */
static void wash_cells(washing job, int32_t first, int32_t end)
{
    const landscape *land = job.land;
    const int64_t width = land->width;
    const float *h = land->rock, *water = land->water, *erodibility = land->erodibility;
    float *restrict out = land->spare;
    INDEPENDENT
    for (int64_t i = first; i < end; i++) {
        const float drop = steepness(h + i, width), hollow = sag(h + i, width);
        const float power = job.rate * erodibility[i] * sqrtf(oro_maxf(water[i] - job.head, 0));
        const float cut = drop * power / (1 + 2 * power), slid = job.slide * (drop - job.limit[i]);
        const float creep = hollow * (hollow > 0 ? job.hollow_creep : job.crest_creep);
        out[i] = h[i] + creep * job.mobility[i] - oro_maxf(cut, slid);
    }
}

/* A row at a time, so that the three passes find it in the cache. None comes from the rim. */
static void wash_once(washing job)
{
    const int32_t width = job.land->width, last = job.land->cells - width;
    share_water(job, width + 1, 2 * width - 1);
    for (int32_t row = width; row < last; row += width) {
        if (row + width < last)
            share_water(job, row + width + 1, row + 2 * width - 1);
        gather_shares(job, row + 1, row + width - 1);
        wash_cells(job, row + 1, row + width - 1);
    }
}

void wash_slopes(landscape *land, int32_t steps)
{
    const uint64_t mark = oro_scratch_mark(land->node);
    float *restrict limit = new_plane(land), *restrict mobility = new_plane(land);
    const float talus = land->setting->talus * land->spacing, *erodibility = land->erodibility;
    for (int32_t i = 0; i < land->cells; i++) {
        const float weakness = sqrtf(sqrtf(erodibility[i]));
        limit[i] = weakness > 0 ? talus / oro_maxf(weakness, 1e-6f) : -ABSENT;
        mobility[i] = oro_minf(2 * weakness, 1);
    }
    const float hillslope = land->setting->hillslope / land->spacing,
                reach = CREEP_LENGTH * hillslope;
    const float creep = FASTEST_CREEP * oro_minf(reach * reach, 1);
    const washing job = {
        .land = land,
        .limit = limit,
        .mobility = mobility,
        .shares = plane_of_value(land, 0),
        .rate = CUTTING_RATE * land->strength,
        .head = CHANNEL_HEAD * hillslope * hillslope,
        .crest_creep = land->pace * oro_maxf(creep, SLOWEST_CREEP),
        .hollow_creep = land->pace * HOLLOW_SHARE * creep,
        .slide = land->pace * SLIDING_SHARE,
    };
    memcpy(land->spare, land->rock, (size_t)land->cells * sizeof(float));
    for (int32_t step = 0; step < steps; step++) {
        wash_once(job);
        swap_planes(&land->rock, &land->spare);
    }
    oro_scratch_rewind(land->node, mark);
}
