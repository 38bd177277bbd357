/* A glacial trough is near a parabola in section (Svensson, 1959). So the ground is cut to the
 * lower envelope of paraboloids along the center lines. The first of each line leaves a cirque with
 * its headwall, a small glacier's trough hangs above a large one's, and neighbors meet in an arete.
 */
#include "erosion/glacier/ice.h"

#include <orograph/math.h>

enum { BAND = 16 /* rows to a task */ };

/* In radii from the center line. Between the two the cut fades out, which leaves a shoulder. */
#define WALL_TOP 1.1f
#define SHOULDER 2.0f

#define MARGIN_BLUR 90 /* meters: ice is too stiff to follow a stream's bends */

/* Draws a section on columns `west` to `east` of one row. */
typedef void section_painter(const massif *m, section s, int64_t y, int32_t west, int32_t east,
                             float *restrict row);

typedef struct {
    const massif *m;
    sections glaciers;
    field canvas;
    float blank;
    float (*reach)(section s); /* in meters */
    section_painter *paint;
    float longest_reach;
} painting;

/* The first section on or after a row. */
static int64_t first_from(sections glaciers, double row)
{
    int64_t low = 0, high = glaciers.count;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (glaciers.items[middle].row < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void paint_disk(const painting *job, section s, int64_t top, int64_t bottom)
{
    const field canvas = job->canvas;
    const float reach =
        oro_minf(job->reach(s) / job->m->spacing, (float)(canvas.width + canvas.height));
    const int64_t north = oro_clampi(s.row - (int64_t)reach, top, bottom);
    const int64_t south = oro_clampi(s.row + (int64_t)reach + 1, top, bottom);
    for (int64_t y = north; y < south; y++) {
        const float down = (float)(y - s.row);
        const int64_t across = (int64_t)sqrtf(oro_maxf(reach * reach - down * down, 0));
        job->paint(job->m, s, y, (int32_t)oro_clampi(s.column - across, 0, s.column),
                   (int32_t)oro_clampi(s.column + across, 0, canvas.width - 1),
                   field_row(canvas, y));
    }
}

static void paint_band(oro_node *node, void *context, int64_t band)
{
    (void)node;
    const painting *job = context;
    const int64_t top = band * BAND, bottom = oro_clampi(top + BAND, 0, job->canvas.height);
    for (int64_t i = top * job->canvas.width; i < bottom * job->canvas.width; i++)
        job->canvas.at[i] = job->blank;
    const double rows = job->longest_reach / job->m->spacing;
    const int64_t end = first_from(job->glaciers, (double)bottom + rows);
    for (int64_t i = first_from(job->glaciers, (double)top - rows); i < end; i++)
        paint_disk(job, job->glaciers.items[i], top, bottom);
}

static field paint_sections(painting job)
{
    job.canvas = field_create(job.m->node, job.m->ground.width, job.m->ground.height);
    for (int64_t i = 0; i < job.glaciers.count; i++)
        job.longest_reach = oro_maxf(job.longest_reach, job.reach(job.glaciers.items[i]));
    oro_parallel(job.m->node, (job.canvas.height + BAND - 1) / BAND, paint_band, &job);
    return job.canvas;
}

/* In square meters. */
ORO_INLINE float squared_distance(section s, int32_t x, int64_t y, float spacing)
{
    const float east = (float)(x - s.column) * spacing, south = (float)(y - s.row) * spacing;
    return east * east + south * south;
}

static float trough_reach(section s)
{
    return SHOULDER * s.radius;
}

static void paint_trough(const massif *m, section s, int64_t y, int32_t west, int32_t east,
                         float *restrict cut)
{
    const float *ground = field_row(m->ground, y), spacing = m->spacing,
                curvature = 0.5f / s.radius;
    const float outer = trough_reach(s) * trough_reach(s);
    const float per_fade = 1 / (outer - WALL_TOP * WALL_TOP * s.radius * s.radius);
    for (int32_t x = west; x <= east; x++) {
        const float square = squared_distance(s, x, y, spacing);
        const float fade = oro_clampf((outer - square) * per_fade, 0, 1);
        cut[x] = oro_maxf(cut[x], fade * fade * (ground[x] - s.floor - curvature * square));
    }
}

field cut_troughs(const massif *m, sections glaciers)
{
    return paint_sections((painting){m, glaciers, .reach = trough_reach, .paint = paint_trough});
}

static float margin_reach(section s)
{
    return sqrtf(s.half_width * (s.half_width + 2 * FAR_OUTSIDE));
}

/* The difference of squares is the distance near the margin, and needs no root. */
static void paint_margin(const massif *m, section s, int64_t y, int32_t west, int32_t east,
                         float *restrict inside)
{
    const float spacing = m->spacing, per_width = 0.5f / s.half_width;
    for (int32_t x = west; x <= east; x++)
        inside[x] =
            oro_maxf(inside[x], (s.half_width * s.half_width - squared_distance(s, x, y, spacing)) *
                                    per_width);
}

field measure_margin(const massif *m, sections glaciers)
{
    const field inside = paint_sections((painting){m, glaciers, .blank = -FAR_OUTSIDE,
                                                   .reach = margin_reach, .paint = paint_margin});
    field_blur(m->node, inside, MARGIN_BLUR / m->spacing);
    return inside;
}

static float snout_reach(section s)
{
    return s.vigor < 1 ? 2 * s.half_width : 0;
}

static void paint_snout(const massif *m, section s, int64_t y, int32_t west, int32_t east,
                        float *restrict nearness)
{
    const float spacing = m->spacing, per_square = 0.25f / (s.half_width * s.half_width);
    for (int32_t x = west; x <= east; x++)
        nearness[x] = oro_maxf(
            nearness[x], (1 - s.vigor) * (1 - squared_distance(s, x, y, spacing) * per_square));
}

field find_snouts(const massif *m, sections glaciers)
{
    return paint_sections((painting){m, glaciers, .reach = snout_reach, .paint = paint_snout});
}
