/* Rivers cut the rock by the stream power law, solved from the outlets up, after Braun and Willett
 * (2013). That is stable at any rate. */
#include "erosion/erode/landscape.h"
#include "erosion/erode/stencils.h"

/* The exponent of drained area in the stream power law. It is the concavity of a river's profile,
 * which surveys mostly put between 0.4 and 0.5. */
#define AREA_EXPONENT 0.45f

/* Each way out of a cell has a lasting random weight, from 1 to 2.5. Plain steepest descent digs
 * trenches along the grid, and weights that changed from step to step would average out to that. */
static void choose_in_row(const landscape *land, int32_t y)
{
    const drainage d = land->drainage;
    const int32_t width = land->width, first = y * width;
    const float *h = land->rock + first;
    const uint8_t *role = land->role + first;
    const uint32_t key = (uint32_t)land->seed, west = (uint32_t)land->frame.rect.x,
                   line = (uint32_t)(land->frame.rect.y + y);
    uint8_t *restrict direction = d.direction + first;
    for (int32_t x = 1; x < width - 1; x++) {
        const uint32_t bits = oro_hash32(key, west + (uint32_t)x, line);
        float steepest = 0;
        int32_t best = DRAINAGE_STUCK;
#pragma GCC unroll 8
        for (int32_t k = 0; k < 8; k++) {
            const float weight = (float)(int32_t)(10 + (bits >> 4 * k & 15));
            const float slope = (h[x] - h[x + d.step[k]]) * weight * nearness(k);
            best = slope > steepest ? k : best;
            steepest = slope > steepest ? slope : steepest;
        }
        direction[x] = (uint8_t)(role[x] >= HELD ? DRAINAGE_OUTLET : best);
    }
}

static void choose_receivers(const landscape *land)
{
    uint8_t *direction = land->drainage.direction;
    memset(direction, DRAINAGE_OUTLET, (size_t)land->cells);
    for (int32_t y = 1; y < land->height - 1; y++)
        choose_in_row(land, y);
    /* A kept crater or level pad takes its water, since no way out may be cut for it. */
    for (int32_t i = 0; land->leeway && i < land->cells; i++)
        if (direction[i] == DRAINAGE_STUCK && land->leeway[i] == 0)
            direction[i] = DRAINAGE_OUTLET;
}

void route_water(landscape *land)
{
    choose_receivers(land);
    drainage_sort(land->node, &land->drainage);
}

void pass_downstream(const landscape *land, float *amounts)
{
    const drainage d = land->drainage;
    for (int32_t i = 0; i < land->cells; i++) {
        const uint32_t cell = d.order[i], next = drainage_receiver(&d, cell);
        amounts[next] += next == cell ? 0 : amounts[cell];
    }
}

void gather_water(const landscape *land)
{
    pass_downstream(land, memcpy(land->water, land->rain, (size_t)land->cells * sizeof(float)));
}

/* No shore is cut below its water. */
static void lower_ways_out(const landscape *land)
{
    const drainage d = land->drainage;
    float *h = land->rock;
    for (int32_t i = 0; i < land->cells; i++) {
        const uint32_t cell = d.order[i], next = drainage_receiver(&d, cell);
        const float fall = 2 * least_fall(land->spacing, h[cell]);
        if (h[next] > h[cell] - fall && land->role[next] == LAND && next != cell &&
            land->water[cell] > 0)
            h[next] = oro_minf(h[next], oro_maxf(h[cell] - fall, land->base[next] + fall));
    }
}

static void raise_pits(const landscape *land)
{
    const drainage d = land->drainage;
    float *h = land->rock;
    for (int32_t i = land->cells; i-- > 0;) {
        const uint32_t cell = d.order[i], next = drainage_receiver(&d, cell);
        const float least = h[next] + least_fall(land->spacing, h[next]);
        if (h[cell] < least && next != cell && land->water[cell] > 0)
            h[cell] = least;
    }
}

void fill_pits(landscape *land, float *filled)
{
    choose_receivers(land);
    drainage_connect(land->node, &land->drainage, land->rock, filled);
}

void breach_pits(landscape *land)
{
    fill_pits(land, NULL);
    drainage_sort(land->node, &land->drainage);
    gather_water(land);
    lower_ways_out(land);
    raise_pits(land);
}

void cut_streams(const landscape *land, float rate)
{
    const drainage d = land->drainage;
    const float *water = land->water, *erodibility = land->erodibility;
    float *restrict share = land->spare;
    for (int32_t i = 0; i < land->cells; i++) {
        const float discharge = oro_exp2f(AREA_EXPONENT * oro_log2f(oro_maxf(water[i], 1e-20f)));
        const float power = rate * erodibility[i] * nearness(d.direction[i]) * discharge;
        share[i] = power / (1 + power);
    }
    float *h = land->rock;
    for (int32_t i = land->cells; i-- > 0;) {
        const uint32_t cell = d.order[i];
        h[cell] -= share[cell] * oro_maxf(h[cell] - h[drainage_receiver(&d, cell)], 0);
    }
}
