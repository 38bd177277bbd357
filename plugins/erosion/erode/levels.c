/* From one level of detail to the next. Only what erosion changed is carried over, so the author's
 * own detail stays in place, if fainter. The change is bent by noise on the way, so no valley
 * follows the grid. */
#include "erosion/erode/landscape.h"
#include <orograph/kit/noise.h>
#include <orograph/kit/spline.h>

enum { STRAIGHT_RIM = 5 /* cells from the edge over which bending sets in */ };

#define BEND_CELLS 2.5       /* how far noise of 1 displaces the level before */
#define BEND_WAVELENGTH 9    /* in cells */
#define WORN_DETAIL 0.55f    /* of the ground's own detail on a level */
#define WORN_UNDER_SOIL 0.2f /* and how much more of it under soil */
#define SHORE_KEPT 0.05f     /* of a cell's height above the sea, so that refining drowns nothing */

/* The noise is turned by 23 degrees, so that its lattice is not the grid's. */
#define TURN_COSINE 0.92
#define TURN_SINE 0.39

#define PLAIN_WAVELENGTH 3  /* of the stretches of coast that have a plain, in feature sizes */
#define PLAIN_HEIGHT 0.39f  /* of the relief: no higher ground is pressed down */
#define PLAIN_PRESSING 0.9f /* of the lowest ground's height */

float *noise_row(oro_node *node, const landscape *land, int32_t which, double wavelength, int64_t y)
{
    const int32_t width = (int32_t)land->rock.width;
    const uint64_t seed = oro_hash(land->seed, which);
    const double along = TURN_COSINE / wavelength, across = TURN_SINE / wavelength, row = (double)y;
    float *restrict values = oro_scratch(node, width, sizeof(float));
    for (int32_t x = 0; x < width; x++)
        values[x] = noise_at(seed, x * along + row * across, row * along - x * across);
    return values;
}

/* Of four by four samples from (left, top), extrapolates those that lie just outside the field. */
static void continue_slopes(float *patch, field f, int64_t left, int64_t top)
{
    for (float *row = patch; row < patch + 16; row += 4) {
        if (left < 0)
            row[0] = 2 * row[1] - row[2];
        if (left + 3 == f.width)
            row[3] = 2 * row[2] - row[1];
    }
    for (float *column = patch; column < patch + 4; column++) {
        if (top < 0)
            column[0] = 2 * column[4] - column[8];
        if (top + 3 == f.height)
            column[12] = 2 * column[8] - column[4];
    }
}

/* Interpolates down the four columns that start at (left, top). Inside, they are one vector. */
ORO_INLINE void cubic_down(field f, int64_t left, int64_t top, float t, float *restrict down)
{
    const bool is_inside = left >= 0 && top >= 0 && left + 4 <= f.width && top + 4 <= f.height;
    float edge[16];
    const float *corner = is_inside ? field_row(f, top) + left : edge;
    const int64_t stride = is_inside ? f.width : 4;
    if (!is_inside) {
        for (int32_t j = 0; j < 4; j++)
            for (int32_t i = 0; i < 4; i++)
                edge[4 * j + i] = field_row(
                    f, oro_clampi(top + j, 0, f.height - 1))[oro_clampi(left + i, 0, f.width - 1)];
        continue_slopes(edge, f, left, top);
    }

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

/* What is bent in from beyond the map would be level. */
static void straighten_edges(field rock, int64_t y, float *restrict east, float *restrict south)
{
    for (int64_t x = 0; x < STRAIGHT_RIM && x < rock.width; x++) {
        east[x] *= (float)x / STRAIGHT_RIM;
        east[rock.width - 1 - x] *= (float)x / STRAIGHT_RIM;
    }
    const int64_t inset = y < rock.height - 1 - y ? y : rock.height - 1 - y;
    for (int64_t x = 0; inset < STRAIGHT_RIM && x < rock.width; x++)
        south[x] *= (float)inset / STRAIGHT_RIM;
}

/* The change of the level before, under each sample of a row, as noise displaces it. */
static const float *bent_change(oro_node *node, refinement job, int64_t y)
{
    const field rock = job.land->rock, change = job.change;
    const int32_t count = (int32_t)rock.width;
    const double right = (double)(change.width - 1), bottom = (double)(change.height - 1);
    const double scale_x = right / (count - 1), scale_y = bottom / (double)(rock.height - 1);
    const double cells = BEND_CELLS * job.bend * bareness(job.land);
    float *restrict east = noise_row(node, job.land, WARP_X, BEND_WAVELENGTH, y);
    float *restrict south = noise_row(node, job.land, WARP_Y, BEND_WAVELENGTH, y);
    straighten_edges(rock, y, east, south);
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
    const float worn =
        (WORN_DETAIL + WORN_UNDER_SOIL * soil_cover(job.land)) * job.bend * job.land->setting->pace;
    float *restrict h = field_row(job.land->rock, y);
    for (int64_t x = 0; x < job.smooth.width; x++) {
        const float loss = worn * oro_minf(2 * erodibility[x], 1) * (h[x] - smooth[x]);
        const float refined = oro_maxf(h[x] + (change[x] - loss), oro_mixf(base, h[x], SHORE_KEPT));
        h[x] = h[x] > base ? refined : h[x];
    }
}

static void plane_row(oro_node *node, const void *context, int64_t y)
{
    const landscape *land = context;
    const setting s = *land->setting;
    const float *noise =
        noise_row(node, land, COAST, PLAIN_WAVELENGTH * s.feature_size / land->spacing, y);
    const float *ground = field_row(land->ground, y), base = land->base_level;
    const float highest = PLAIN_HEIGHT * s.plains * s.relief;
    float *restrict h = field_row(land->rock, y);
    for (int64_t x = 0; x < land->rock.width; x++) {
        const float top = highest * oro_smoothstepf(-0.15f, 0.4f, noise[x]),
                    above = ground[x] - base;
        if (above < top)
            h[x] -= PLAIN_PRESSING * oro_maxf(h[x] - base, 0) *
                    (1 - oro_smoothstepf(0.4f * top, top, above));
    }
}

void plane_coast(const landscape *land)
{
    visit_rows(land->node, land->rock.height, plane_row, land);
    hold_kept(land);
}

void release_level(landscape *land)
{
    if (land->ground.at == land->setting->ground.at)
        land->ground.at = NULL;
    field *owned[] = {&land->ground, &land->rock,  &land->start,   &land->rain,  &land->erodibility,
                      &land->water,  &land->spare, &land->freedom, &land->leeway};
    for (size_t i = 0; i < ORO_COUNT(owned); i++)
        field_release(land->node, owned[i]);
    drainage_release(land->node, &land->drainage);
}

/* Plain resampling levels a slope at the edge, which shows as a strip. */
static field resample_ground(const landscape *land, field from, int64_t width, int64_t height)
{
    return field_resample_cells(land->node, from, width, height, SLOPING_EDGE);
}

/* What a level takes over from the one before. */
typedef struct {
    field ground, rock, water;
} inheritance;

static void subtract_ground(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const inheritance *coarse = context;
    const float *ground = field_row(coarse->ground, y);
    float *restrict rock = field_row(coarse->rock, y);
    for (int64_t x = 0; x < coarse->rock.width; x++)
        rock[x] -= ground[x];
}

/* Gives `rock`, which is still the bare ground, the valleys of `coarse`, which it overwrites. The
 * smooth ground's memory then serves as `spare`. */
static void carry_over(landscape *land, const inheritance *coarse, float bend)
{
    visit_rows(land->node, coarse->rock.height, subtract_ground, coarse);
    land->spare = resample_ground(land, coarse->ground, land->rock.width, land->rock.height);
    visit_rows(land->node, land->rock.height, refine_row,
               &(refinement){land, coarse->rock, land->spare, bend});
    hold_kept(land);
}

/* A coarse cell's water is shared among the fine cells across it, and each of those is smaller. */
static field inherit_water(const landscape *land, field coarse, int64_t width, int64_t height)
{
    field_scale(land->node, coarse,
                (float)(width + height - 2) / (float)(coarse.width + coarse.height - 2));
    return field_resample(land->node, coarse, width, height);
}

void enter_level(landscape *land, int64_t width, int64_t height, float bend)
{
    oro_node *node = land->node;
    const setting *s = land->setting;
    const double span = node->grid.spacing * (double)(node->grid.width + node->grid.height - 2);
    inheritance coarse = {land->ground, land->rock, land->water};
    land->ground.at = land->rock.at = land->water.at = NULL;
    release_level(land);
    land->level += coarse.rock.at != NULL;
    land->seed = oro_hash(node->seed, land->level);
    land->spacing = (float)(span / (double)(width + height - 2));

    const bool is_whole = width == s->ground.width && height == s->ground.height;
    land->ground = is_whole ? s->ground : resample_ground(land, s->ground, width, height);
    land->rock = field_resample(node, land->ground, width, height);
    land->water = is_washed(land->level) ? inherit_water(land, coarse.water, width, height)
                                         : field_create(node, width, height);
    find_resistance(land, width, height);
    if (coarse.rock.at)
        carry_over(land, &coarse, bend);
    else
        land->spare = field_create(node, width, height);
    field_release(node, &coarse.ground);
    field_release(node, &coarse.rock);
    field_release(node, &coarse.water);

    land->start = field_resample(node, land->rock, width, height);
    if (s->rain.at)
        land->rain = field_resample(node, s->rain, width, height);
    land->drainage = drainage_create(node, width, height);
}
