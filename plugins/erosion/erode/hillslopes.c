/* The fine levels of the natural method. Their rivers are known from the level before, so nothing
 * is routed or sorted: in each step water moves one cell, to all lower neighbors (Freeman, 1991),
 * as in Schott and others (2024). Its cutting is opposed by creep, and where the two balance sets
 * the length of a hillslope (Perron and others, 2009). All of it is stencils, on all threads. */
#include "erosion/erode/landscape.h"
#include "erosion/erode/stencils.h"
#include "erosion/loops.h"

#include <string.h>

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
    field share;       /* a cell's water, over the pull of all its lower neighbors */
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

static void share_row(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const washing job = *(const washing *)context;
    const int64_t width = job.share.width;
    if (y == 0 || y == job.share.height - 1)
        return;
    const int64_t step[8] = {1, -1, width, -width, width + 1, -width - 1, width - 1, 1 - width};
    const float *h = field_row(job.land->rock, y), *water = field_row(job.land->water, y);
    float *restrict share = field_row(job.share, y);
    INDEPENDENT
    for (int64_t x = 1; x < width - 1; x++) {
        float total = TRICKLE;
#pragma GCC unroll 8
        for (int32_t k = 0; k < 8; k++)
            total += pull(h[x] - h[x + step[k]], job.per_meter * nearness(k));
        share[x] = water[x] / total;
    }
}

static void gather_row(washing job, int64_t y)
{
    const int64_t width = job.share.width;
    const int64_t step[8] = {1, -1, width, -width, width + 1, -width - 1, width - 1, 1 - width};
    const float *h = field_row(job.land->rock, y), *share = field_row(job.share, y);
    float *restrict water = field_row(job.land->water, y);
    const float west = water[0], east = water[width - 1]; /* so that rivers' mouths stay known */
    rain_on_row(NULL, job.land, y);
    water[0] = west;
    water[width - 1] = east;
    INDEPENDENT
    for (int64_t x = 1; x < width - 1; x++) {
        float total = water[x];
#pragma GCC unroll 8
        for (int32_t k = 0; k < 8; k++)
            total += share[x + step[k]] * pull(h[x + step[k]] - h[x], job.per_meter * nearness(k));
        water[x] = total;
    }
}

/* Water takes less than half of a cell's drop, so it digs no pit. */
static void wash_row(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const washing job = *(const washing *)context;
    const landscape *land = job.land;
    const int64_t width = land->rock.width;
    const float *h = field_row(land->rock, y), *water = field_row(land->water, y);
    const float *erodibility = field_row(land->erodibility, y), base = land->base_level;
    const float limit = land->setting->talus * land->spacing;
    float *restrict out = field_row(land->spare, y);
    if (y == 0 || y == land->rock.height - 1) {
        memcpy(out, h, (size_t)width * sizeof(float));
        return;
    }
    gather_row(job, y);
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

void wash_slopes(landscape *land, float strength, int32_t steps)
{
    const setting *s = land->setting;
    const float hillslope = s->hillslope / land->spacing, reach = CREEP_LENGTH * hillslope;
    const float creep = FASTEST_CREEP * oro_minf(reach * reach, 1);
    washing job = {
        .land = land,
        .share = field_create(land->node, land->rock.width, land->rock.height),
        .per_meter = (float)(land->rock.width + land->rock.height) /
                     oro_maxf(s->high - s->low, 1e-6f * (1 + fabsf(s->high))),
        .rate = CUTTING_RATE * strength,
        .head = CHANNEL_HEAD * hillslope * hillslope,
        .crest_creep = s->pace * oro_maxf(creep, SLOWEST_CREEP),
        .hollow_creep = s->pace * HOLLOW_SHARE * creep,
        .slide = s->pace * SLIDING_SHARE,
    };
    for (int32_t step = 0; step < steps; step++) {
        visit_rows(land->node, land->rock.height, share_row, &job);
        visit_rows(land->node, land->rock.height, wash_row, &job);
        accept_spare(land);
    }
    field_release(land->node, &job.share);
}
