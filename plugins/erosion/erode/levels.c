/* From one level of detail to the next. Only what erosion changed is carried over, so the author's
 * own detail stays in place, if fainter. The change is bent by noise on the way, so no valley
 * follows the grid. */
#include "erosion/erode/landscape.h"
#include <orograph/kit/noise.h>
#include <orograph/kit/spline.h>

enum { WARP_X, WARP_Y, ERODIBILITY, COAST }; /* the noises of a level */

/* One octave along a row, with a wavelength in cells. It is scratch memory. */
static float *noise_row(oro_node *node, const landscape *land, int32_t which, double wavelength,
                        int64_t y)
{
    const int32_t width = (int32_t)land->rock.width;
    const uint64_t seed = oro_hash(land->seed, which);
    const double along = 0.92 / wavelength, across = 0.39 / wavelength, row = (double)y;
    float *restrict values = oro_scratch(node, width, sizeof(float));
    for (int32_t x = 0; x < width; x++)
        values[x] = noise_at(seed, x * along + row * across, row * along - x * across);
    return values;
}

/* Interpolates down the four columns that start at (left, top). Inside, they are one vector. */
ORO_INLINE void cubic_down(field f, int64_t left, int64_t top, float t, float *restrict down)
{
    const bool is_inside = left >= 0 && top >= 0 && left + 4 <= f.width && top + 4 <= f.height;
    float edge[16];
    const float *corner = is_inside ? field_row(f, top) + left : edge;
    const int64_t stride = is_inside ? f.width : 4;
    if (!is_inside)
        for (int32_t j = 0; j < 4; j++)
            for (int32_t i = 0; i < 4; i++)
                edge[4 * j + i] = field_row(
                    f, oro_clampi(top + j, 0, f.height - 1))[oro_clampi(left + i, 0, f.width - 1)];

    for (int32_t i = 0; i < 4; i++)
        down[i] = catmull_rom(corner[i], corner[stride + i], corner[2 * stride + i],
                              corner[3 * stride + i], t);
}

typedef struct {
    const landscape *land;
    field change; /* rock minus ground, on the level before */
    field smooth; /* the ground of the level before, on this one */
    float bend;
} refinement;

/* The change of the level before, under each sample of a row, as noise displaces it. */
static const float *bent_change(oro_node *node, refinement job, int64_t y)
{
    const field rock = job.land->rock, change = job.change;
    const int32_t count = (int32_t)rock.width;
    const double right = (double)(change.width - 1), bottom = (double)(change.height - 1);
    const double scale_x = right / (count - 1), scale_y = bottom / (double)(rock.height - 1);
    const double cells = 2.5 * job.bend;
    float *restrict east = noise_row(node, job.land, WARP_X, 9, y);
    float *restrict south = noise_row(node, job.land, WARP_Y, 9, y);
    int32_t *restrict column = oro_scratch(node, count, sizeof *column);
    int32_t *restrict row = oro_scratch(node, count, sizeof *row);
    for (int32_t x = 0; x < count; x++) {
        const double u = oro_clamp((x + cells * east[x]) * scale_x, 0, right);
        const double v = oro_clamp(((double)y + cells * south[x]) * scale_y, 0, bottom);
        column[x] = (int32_t)u;
        row[x] = (int32_t)v;
        east[x] = (float)(u - column[x]);
        south[x] = (float)(v - row[x]);
    }
    float(*restrict down)[4] = oro_scratch(node, count, sizeof *down);
    for (int32_t x = 0; x < count; x++)
        cubic_down(change, column[x] - 1, row[x] - 1, south[x], down[x]);
    for (int32_t x = 0; x < count; x++)
        east[x] = catmull_rom(down[x][0], down[x][1], down[x][2], down[x][3], east[x]);
    return east;
}

static void refine_row(oro_node *node, const void *context, int64_t y)
{
    const refinement job = *(const refinement *)context;
    const float base = job.land->base_level, *change = bent_change(node, job, y);
    const float *smooth = field_row(job.smooth, y);
    const float *erodibility = field_row(job.land->erodibility, y);
    const float worn = 0.55f * job.bend * job.land->setting->pace; /* of the ground's new detail */
    float *restrict h = field_row(job.land->rock, y);
    for (int64_t x = 0; x < job.smooth.width; x++) {
        const float loss = worn * oro_minf(2 * erodibility[x], 1) * (h[x] - smooth[x]);
        const float refined = oro_maxf(h[x] + (change[x] - loss), oro_mixf(base, h[x], 0.05f));
        h[x] = h[x] > base ? refined : h[x];
    }
}

/* Turns a row of hardness into one of erodibility, with harder and softer patches of its own. */
static void vary_erodibility(oro_node *node, const void *context, int64_t y)
{
    const landscape *land = context;
    const int64_t width = land->rock.width;
    const float *noise = noise_row(node, land, ERODIBILITY, 4.3, y);
    float *restrict values = field_row(land->erodibility, y);
    for (int64_t x = 0; x < width; x++) {
        const float softness = 1 - oro_clampf(values[x], 0, 1);
        values[x] = softness * softness * oro_expf(1.2f * noise[x]);
    }
}

typedef struct {
    const landscape *land;
    field ground;
} planing;

static void plane_row(oro_node *node, const void *context, int64_t y)
{
    const planing job = *(const planing *)context;
    const setting s = *job.land->setting;
    const float *noise =
        noise_row(node, job.land, COAST, 3 * s.feature_size / job.land->spacing, y);
    const float *ground = field_row(job.ground, y), base = job.land->base_level;
    const float highest = 0.39f * s.plains * s.relief;
    float *restrict h = field_row(job.land->rock, y);
    for (int64_t x = 0; x < job.ground.width; x++) {
        const float top = highest * oro_smoothstepf(-0.15f, 0.4f, noise[x]),
                    above = ground[x] - base;
        if (above < top)
            h[x] -= 0.9f * oro_maxf(h[x] - base, 0) * (1 - oro_smoothstepf(0.4f * top, top, above));
    }
}

void plane_coast(const landscape *land)
{
    planing job = {land, field_resample(land->node, land->setting->ground, land->rock.width,
                                        land->rock.height)};
    visit_rows(land->node, land->rock.height, plane_row, &job);
    field_release(land->node, &job.ground);
}

void release_level(landscape *land)
{
    field *owned[] = {&land->rock,        &land->start, &land->rain,
                      &land->erodibility, &land->water, &land->spare};
    for (size_t i = 0; i < ORO_COUNT(owned); i++)
        field_release(land->node, owned[i]);
    drainage_release(land->node, &land->drainage);
}

/* Gives `rock`, which is still the bare ground, the valleys of `coarse`, which it overwrites. */
static void carry_over(const landscape *land, field coarse, float bend)
{
    oro_node *node = land->node;
    field ground = field_resample(node, land->setting->ground, coarse.width, coarse.height);
    for (int64_t i = 0; i < field_cells(coarse); i++)
        coarse.at[i] -= ground.at[i];
    field smooth = field_resample(node, ground, land->rock.width, land->rock.height);
    visit_rows(node, land->rock.height, refine_row, &(refinement){land, coarse, smooth, bend});
    field_release(node, &smooth);
    field_release(node, &ground);
}

void enter_level(landscape *land, int64_t width, int64_t height, float bend)
{
    oro_node *node = land->node;
    const setting *s = land->setting;
    const double span = node->grid.spacing * (double)(node->grid.width + node->grid.height - 2);
    field coarse = land->rock;
    land->rock.at = NULL;
    release_level(land);
    land->level += coarse.at != NULL;
    land->seed = oro_hash(node->seed, land->level);
    land->spacing = (float)(span / (double)(width + height - 2));

    land->erodibility = s->hardness.at ? field_resample(node, s->hardness, width, height)
                                       : field_create(node, width, height);
    land->rock = field_resample(node, s->ground, width, height);
    visit_rows(node, height, vary_erodibility, land);
    if (coarse.at)
        carry_over(land, coarse, bend);
    field_release(node, &coarse);

    land->start = field_resample(node, land->rock, width, height);
    if (s->rain.at)
        land->rain = field_resample(node, s->rain, width, height);
    land->water = field_create(node, width, height);
    land->spare = field_create(node, width, height);
    land->drainage = drainage_create(node, width, height);
}
