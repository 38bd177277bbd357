/* Rivers cut the rock by the stream power law, solved from the outlets up, after Braun and Willett
 * (2013). That is stable at any rate. */
#include "erosion/erode/landscape.h"
#include "erosion/erode/stencils.h"

#include <string.h>

/* The exponent of drained area in the stream power law. It is the concavity of a river's profile,
 * which surveys mostly put between 0.4 and 0.5. */
#define AREA_EXPONENT 0.45f

/* The land goes on past the map. The cells next to the edge get the rain of
 * so many more and a hillslope beyond them, or no channel would start near it. */
#define INFLOW_CELLS 6

/* Each way out of a cell has a lasting random weight, from 1 to 2.5. Plain steepest descent digs
 * trenches along the grid, and weights that changed from step to step would average out to that. */
static void choose_receivers(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const landscape *land = context;
    const drainage d = land->drainage;
    const float *h = field_row(land->rock, y), base = land->base_level;
    const uint32_t key = (uint32_t)land->seed;
    uint8_t *restrict direction = d.direction + y * d.width;
    memset(direction, DRAINAGE_OUTLET, (size_t)d.width);
    if (y == 0 || y == d.height - 1)
        return;
    for (int32_t x = 1; x < (int32_t)d.width - 1; x++) {
        const uint32_t bits = oro_hash32(key, (uint32_t)x, (uint32_t)y);
        float steepest = 0;
        int32_t best = DRAINAGE_STUCK;
#pragma GCC unroll 8
        for (int32_t k = 0; k < 8; k++) {
            const float weight = (float)(int32_t)(10 + (bits >> 4 * k & 15));
            const float slope = (h[x] - h[x + d.step[k]]) * weight * nearness(k);
            best = slope > steepest ? k : best;
            steepest = slope > steepest ? slope : steepest;
        }
        direction[x] = (uint8_t)(h[x] <= base ? DRAINAGE_OUTLET : best);
    }
    /* A kept crater or level pad takes its water, since no way out may be cut for it. */
    for (int64_t x = 1; land->leeway.at && x < d.width - 1; x++)
        if (direction[x] == DRAINAGE_STUCK && field_row(land->leeway, y)[x] == 0)
            direction[x] = DRAINAGE_OUTLET;
}

void route_water(landscape *land)
{
    visit_rows(land->node, land->rock.height, choose_receivers, land);
    drainage_sort(land->node, &land->drainage);
}

typedef struct {
    float *h;
    float base, fall; /* the level of the outlets, and the least drop to a receiver */
} breaching;

static void lower_ways_out(void *context, drainage d, int64_t first, int64_t end)
{
    const breaching job = *(const breaching *)context;
    for (int64_t i = first; i < end; i++) {
        const uint32_t cell = d.order[i], next = drainage_receiver(&d, cell);
        const float bed = oro_maxf(job.h[cell] - job.fall, job.base + job.fall);
        job.h[next] = oro_minf(job.h[next], next == cell ? job.h[next] : bed);
    }
}

static void raise_pits(void *context, drainage d, int64_t first, int64_t end)
{
    const breaching job = *(const breaching *)context;
    for (int64_t i = end; i-- > first;) {
        const uint32_t cell = d.order[i], next = drainage_receiver(&d, cell);
        job.h[cell] =
            oro_maxf(job.h[cell], next == cell ? job.h[cell] : job.h[next] + job.fall / 2);
    }
}

/* Lowers the way out of every pit, and then raises what the sea keeps from being lowered. */
static void breach(const landscape *land)
{
    const drainage *d = &land->drainage;
    const setting *s = land->setting;
    const float slight = (s->high - s->low) * 0.002f / (float)(d->width + d->height);
    /* No less than a float can tell apart at these heights, unless the map is flat. */
    const float grain = oro_maxf(fabsf(s->low), fabsf(s->high)) * 0x1p-21f;
    breaching job = {land->rock.at, land->base_level, oro_clampf(grain, slight, 50 * slight)};
    drainage_downstream(land->node, d, lower_ways_out, &job);
    drainage_upstream(land->node, d, raise_pits, &job);
}

void fill_pits(landscape *land, field filled)
{
    visit_rows(land->node, land->rock.height, choose_receivers, land);
    drainage_connect(land->node, &land->drainage, land->rock.at, filled.at);
}

void drain_pits(landscape *land, bool silts_up)
{
    fill_pits(land, silts_up ? land->spare : (field){0});
    if (silts_up)
        swap_in_spare(land);
    drainage_sort(land->node, &land->drainage);
    breach(land);
}

void find_rain(const landscape *land, int64_t y, float *restrict into)
{
    const float *rain = land->rain.at ? field_row(land->rain, y) : NULL;
    for (int64_t x = 0; x < land->rock.width; x++)
        into[x] = rain ? oro_clampf(rain[x], 0, 1000) : 1;
    if (land->rock.width < 4)
        return;
    const bool is_rim = y == 1 || y == land->rock.height - 2;
    const float inflow = INFLOW_CELLS + land->setting->hillslope / land->spacing;
    for (int64_t x = 1; x < land->rock.width - 1; x += is_rim ? 1 : land->rock.width - 3)
        into[x] *= inflow;
}

static void rain_on_row(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const landscape *land = context;
    find_rain(land, y, field_row(land->water, y));
}

static void pass_water_on(void *context, drainage d, int64_t first, int64_t end)
{
    float *water = context;
    for (int64_t i = first; i < end; i++) {
        const uint32_t cell = d.order[i], next = drainage_receiver(&d, cell);
        water[next] += next == cell ? 0 : water[cell];
    }
}

void gather_water(const landscape *land)
{
    visit_rows(land->node, land->water.height, rain_on_row, land);
    drainage_downstream(land->node, &land->drainage, pass_water_on, land->water.at);
}

typedef struct {
    const landscape *land;
    float rate;
} cutting;

/* Puts in `spare` the share of its drop to the receiver that each cell loses. */
static void find_stream_power(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const cutting job = *(const cutting *)context;
    const int64_t width = job.land->rock.width;
    const float *water = field_row(job.land->water, y);
    const float *erodibility = field_row(job.land->erodibility, y);
    const uint8_t *direction = job.land->drainage.direction + y * width;
    float *restrict share = field_row(job.land->spare, y);
    for (int64_t x = 0; x < width; x++) {
        const float discharge = oro_exp2f(AREA_EXPONENT * oro_log2f(oro_maxf(water[x], 1e-20f)));
        const float power = job.rate * erodibility[x] * nearness(direction[x]) * discharge;
        share[x] = power / (1 + power);
    }
}

static void lower_beds(void *context, drainage d, int64_t first, int64_t end)
{
    const landscape *land = ((const cutting *)context)->land;
    const float base = land->base_level, *share = land->spare.at;
    float *h = land->rock.at;
    for (int64_t i = end; i-- > first;) {
        const uint32_t cell = d.order[i];
        const float below = oro_maxf(h[drainage_receiver(&d, cell)], base);
        h[cell] -= share[cell] * oro_maxf(h[cell] - below, 0);
    }
}

void cut_streams(const landscape *land, float rate)
{
    cutting job = {land, rate};
    visit_rows(land->node, land->rock.height, find_stream_power, &job);
    drainage_upstream(land->node, &land->drainage, lower_beds, &job);
}
