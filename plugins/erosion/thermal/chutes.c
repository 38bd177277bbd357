/* Rock does not fall evenly: it leaves a slope by branching chutes, and lands in a cone below each.
 * Both are the same stripes down the slope, cut where rock was lost and heaped where it was
 * gained. */
#include "erosion/thermal/chutes.h"
#include "erosion/stripes.h"

#include <orograph/kit/fbm.h>
#include <stdbool.h>

enum { BAND = 32 /* rows to a task */ };

static const stripes chutes = {.octaves = 4, .strength = 0.38f, .gain = 0.42f, .branching = 0.7f};

#define HALF_DEPTH 1.5f  /* times a chute's depth: the rock that must have moved for half of it */
#define PATCH_SIZE 3.5   /* in chutes: the wavelength over which their depth varies */
#define CONE_HEIGHT 1.6f /* from a cone's sides to its middle, in depths of a chute */
#define CONE_GRAIN 0.3f  /* the share of the lesser chutes that runs on over the cones */

typedef struct {
    double change, size; /* the sums of the changes, and of their sizes */
} volume;

typedef struct {
    stripes pattern;
    field ground, settled;
    field smooth; /* the settled ground without what is too small to steer a chute */
    /* Over the neighborhood: the rock gained, that gained or lost, and the share that moved at all.
     */
    field gained, moved, loose;
    field change;
    volume *bands;
    float excess; /* the whole change, as a share of its size */
} ribbing;

static void measure_moves(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const ribbing job = *(const ribbing *)context;
    for (int64_t x = 0; x < job.ground.width; x++) {
        const float gain = field_row(job.settled, y)[x] - field_row(job.ground, y)[x];
        field_row(job.gained, y)[x] = gain;
        field_row(job.moved, y)[x] = fabsf(gain);
        field_row(job.loose, y)[x] = gain != 0 ? 1 : 0;
    }
}

static void measure_slopes(const ribbing *job, double spacing, int64_t y, hillside side)
{
    const int64_t last = side.count - 1, north = y - (y > 0),
                  south = y + (y + 1 < job->smooth.height);
    const float *h = field_row(job->smooth, y), *above = field_row(job->smooth, north),
                *below = field_row(job->smooth, south);
    const float per_meter = (float)oro_min(1 / spacing, 1e20);
    for (int64_t x = 0; x <= last; x++) {
        const int64_t west = x - (x > 0), east = x + (x < last);
        side.east[x] =
            oro_clampf(per_meter * (h[east] - h[west]) / (float)(east - west), -1e6f, 1e6f);
        side.south[x] =
            oro_clampf(per_meter * (below[x] - above[x]) / (float)(south - north), -1e6f, 1e6f);
        side.scale[x] =
            oro_minf(sqrtf(side.east[x] * side.east[x] + side.south[x] * side.south[x]), 1);
        side.height[x] = side.channels[x] = 0;
    }
}

/* Deepens some chutes and all but closes others, or a wide slope would look combed. */
static void vary_depth(oro_node *node, const ribbing *job, int64_t y, hillside side, float *noise)
{
    const fbm patches = {oro_hash(node->seed, -1), PATCH_SIZE * job->pattern.wavelength, 2, 0.6f};
    fbm_row(&patches, &node->grid, 0, y, side.count, noise);
    for (int32_t x = 0; x < side.count; x++)
        side.scale[x] *= oro_clampf(0.8f + 1.3f * noise[x], 0.15f, 1.2f);
}

/* `largest` is the first octave alone, and side.height all of them. A cone is round under the bed
 * of its chute, and meets the next in a crease. */
static void shape_row(const ribbing *job, int64_t y, hillside side, const float *largest,
                      float depth)
{
    const float *ground = field_row(job->ground, y), *settled = field_row(job->settled, y);
    const float *gained = field_row(job->gained, y), *moved = field_row(job->moved, y),
                *loose = field_row(job->loose, y);
    float *restrict change = field_row(job->change, y);
    for (int32_t x = 0; x < side.count; x++) {
        const float deepest = oro_maxf(depth * side.scale[x], 1e-20f);
        const float aside = oro_clampf(0.5f + 0.6f * largest[x] / deepest, 0, 1);
        const float cone = CONE_HEIGHT * deepest * (1.0f / 3 - aside * aside) +
                           CONE_GRAIN * (side.height[x] - largest[x]);
        const float share = moved[x] / (fabsf(moved[x]) + HALF_DEPTH * deepest) *
                            oro_smoothstepf(0.5f, 1, loose[x]);
        const float heaped = oro_smoothstepf(-0.9f, 0.9f, gained[x] / oro_maxf(moved[x], 1e-20f));
        /* Where loss turns into gain, a sample may be as it was by chance. */
        const bool is_scree = settled[x] != ground[x] || loose[x] > 0.9f;
        change[x] = is_scree ? share * oro_mixf(side.height[x], cone, heaped) : 0;
    }
}

static void shape_band(oro_node *node, void *context, int64_t band)
{
    const ribbing *job = context;
    const int32_t width = (int32_t)job->ground.width;
    stripe_octave octaves[MOST_OCTAVES];
    const int32_t count = plan_octaves(node, &job->pattern, 0, width, octaves);
    hillside side = scratch_hillside(node, width);
    side.height = oro_scratch(node, width, sizeof(float));
    side.channels = oro_scratch(node, width, sizeof(float));
    float *largest = oro_scratch(node, width, sizeof(float));
    for (int64_t y = band * BAND; count && y < (band + 1) * BAND && y < job->ground.height; y++) {
        measure_slopes(job, node->grid.spacing, y, side);
        vary_depth(node, job, y, side, largest);
        for (int32_t i = 0; i < count; i++) {
            cut_octave(&octaves[i], oro_grid_y(&node->grid, y), side, (column_range){0, width});
            if (i == 0)
                memcpy(largest, side.height, (size_t)width * sizeof(float));
        }
        shape_row(job, y, side, largest, octaves[0].depth);
        volume sum = job->bands[band];
        for (int32_t x = 0; x < width; x++) {
            sum.change += field_row(job->change, y)[x];
            sum.size += fabsf(field_row(job->change, y)[x]);
        }
        job->bands[band] = sum;
    }
}

static void apply_row(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const ribbing job = *(const ribbing *)context;
    const float *change = field_row(job.change, y);
    float *restrict h = field_row(job.settled, y);
    for (int64_t x = 0; x < job.settled.width; x++)
        h[x] += change[x] - job.excess * fabsf(change[x]);
}

void add_chutes(oro_node *node, field ground, field settled, double size)
{
    const int64_t bands = (ground.height + BAND - 1) / BAND;
    ribbing job = {
        .pattern = chutes,
        .ground = ground,
        .settled = settled,
        .smooth = field_resample(node, settled, ground.width, ground.height),
        .gained = field_create(node, ground.width, ground.height),
        .moved = field_create(node, ground.width, ground.height),
        .loose = field_create(node, ground.width, ground.height),
        .change = field_create(node, ground.width, ground.height),
        .bands = oro_alloc(node, bands, sizeof(volume)),
    };
    job.pattern.wavelength = size;
    const double cells = size / node->grid.spacing;
    visit_rows(node, ground.height, measure_moves, &job);
    field_blur(node, job.smooth, cells / 12);
    field_blur(node, job.loose, cells / 8);
    field_blur(node, job.gained, cells / 4);
    field_blur(node, job.moved, cells / 4);
    oro_parallel(node, bands, shape_band, &job);
    volume all = {0};
    for (int64_t band = 0; band < bands; band++) {
        all.change += job.bands[band].change;
        all.size += job.bands[band].size;
    }
    job.excess = all.size > 0 ? (float)(all.change / all.size) : 0;
    visit_rows(node, ground.height, apply_row, &job);
    const void *spent[] = {job.smooth.at, job.gained.at, job.moved.at,
                           job.loose.at,  job.change.at, job.bands};
    for (size_t i = 0; i < ORO_COUNT(spent); i++)
        oro_release(node, spent[i]);
}
