/* From one level of detail to the next. Only what erosion changed is carried over, so the author's
 * own detail stays in place, if fainter. The change is bent by noise on the way, so no valley
 * follows the grid. */
#include "common/noise.h"
#include "erosion/erode/landscape.h"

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

static float catmull_rom(const float v[4], float t)
{
    const float before = v[0] - v[1], next = v[2] - v[1], after = v[3] - v[1];
    const float square = 2 * before + 4 * next - after, cube = after - before - 3 * next;
    return v[1] + 0.5f * t * (next - before + t * (square + t * cube));
}

static float sample_cubic(field f, double x, double y)
{
    x = oro_clamp(x, 0, (double)(f.width - 1));
    y = oro_clamp(y, 0, (double)(f.height - 1));
    const int64_t i = (int64_t)x, j = (int64_t)y;
    const int64_t east = i + (i + 1 < f.width), south = j + (j + 1 < f.height);
    const int64_t columns[4] = {i - (i > 0), i, east, east + (i + 2 < f.width)};
    const int64_t rows[4] = {j - (j > 0), j, south, south + (j + 2 < f.height)};
    float down[4];
    for (int32_t k = 0; k < 4; k++) {
        const float *column = f.at + columns[k];
        down[k] = catmull_rom((float[]){column[rows[0] * f.width], column[rows[1] * f.width],
                                        column[rows[2] * f.width], column[rows[3] * f.width]},
                              (float)(y - (double)j));
    }
    return catmull_rom(down, (float)(x - (double)i));
}

typedef struct {
    const landscape *land;
    field change; /* rock minus ground, on the level before */
    field smooth; /* the ground of the level before, on this one */
    float bend;
} refinement;

static void refine_row(oro_node *node, const void *context, int64_t y)
{
    const refinement job = *(const refinement *)context;
    const field rock = job.land->rock;
    const float *warp_x = noise_row(node, job.land, WARP_X, 9, y);
    const float *warp_y = noise_row(node, job.land, WARP_Y, 9, y);
    const double scale_x = (double)(job.change.width - 1) / (double)(rock.width - 1);
    const double scale_y = (double)(job.change.height - 1) / (double)(rock.height - 1);
    const double cells = 2.5 * job.bend;
    const float base = job.land->base_level;
    const float *smooth = field_row(job.smooth, y);
    const float *erodibility = field_row(job.land->erodibility, y);
    const float worn = 0.55f * job.bend * job.land->setting->pace; /* of the ground's new detail */
    float *h = field_row(rock, y);
    for (int64_t x = 0; x < rock.width; x++) {
        if (h[x] <= base)
            continue;
        const float change = sample_cubic(job.change, ((double)x + cells * warp_x[x]) * scale_x,
                                          ((double)y + cells * warp_y[x]) * scale_y);
        const float loss = worn * oro_minf(2 * erodibility[x], 1) * (h[x] - smooth[x]);
        h[x] = oro_maxf(h[x] + (change - loss), oro_mixf(base, h[x], 0.05f));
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
