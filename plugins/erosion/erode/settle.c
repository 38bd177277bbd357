/* The last of `erode`: sediment buries the rock, the sea returns, and today's rivers find their
 * way. */
#include "erosion/erode/landscape.h"

#include <orograph/math.h>

#define BURIED_SHARE 0.94f /* of the sediment's depth; the trace that is left guides the river */

typedef struct {
    const landscape *land;
    field top;     /* of the sediment; `at` is NULL if there is none */
    field bedrock; /* the rock before any was buried */
} burial;

/* The deep sea is left alone. */
static void bury_row(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const burial job = *(const burial *)context;
    const float *ground = field_row(job.land->setting->ground, y), *top = field_row(job.top, y);
    const float base = job.land->base_level, abyss = base - job.land->setting->lowstand;
    float *restrict rock = field_row(job.land->rock, y);
    for (int64_t x = 0; x < job.top.width; x++) {
        const float reach = ground[x] <= abyss ? 0 : oro_smoothstepf(abyss, base, ground[x]);
        rock[x] += BURIED_SHARE * reach * oro_maxf(top[x] - rock[x], 0);
    }
}

static void run_rivers(landscape *land)
{
    const setting *s = land->setting;
    land->base_level = s->sea_level;
    hold_kept(land);
    if (s->pace == 0)
        route_water(land);
    else
        drain_pits(land, true); /* since a cut would be a slot one sample wide */
    gather_water(land);
    hold_kept(land);
}

/* Turns `bedrock` into the depth of sediment, and puts the wear in `spare`. */
static void measure_row(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const burial job = *(const burial *)context;
    const bool has_sediment = job.land->setting->sediment > 0;
    const float *ground = field_row(job.land->setting->ground, y),
                *h = field_row(job.land->rock, y);
    float *restrict deposit = field_row(job.bedrock, y), *restrict wear =
                                                             field_row(job.land->spare, y);
    for (int64_t x = 0; x < job.bedrock.width; x++) {
        const float bedrock = has_sediment ? oro_minf(deposit[x], h[x]) : h[x];
        deposit[x] = h[x] - bedrock;
        wear[x] = oro_maxf(ground[x] - bedrock, 0);
    }
}

field settle(landscape *land, field floor, double stream_width)
{
    const int64_t width = land->rock.width, height = land->rock.height;
    burial job = {.land = land, .bedrock = field_resample(land->node, land->rock, width, height)};
    if (floor.at) {
        job.top = field_resample(land->node, floor, width, height);
        visit_rows(land->node, height, bury_row, &job);
        field_release(land->node, &job.top);
    }
    run_rivers(land);
    trace_streams(land, stream_width);
    visit_rows(land->node, height, measure_row, &job);
    return job.bedrock;
}
