/* How much of the sun and of the sky each sample sees. Both take time in proportion to the area. */
#include "preview.h"

/* Half the sun's apparent size, in degrees: far more than the real one's, for soft shadows. */
#define SUN_RADIUS 4.0

/* Lines of the sweep that are copied at once, since a column alone has one sample a cache line. */
enum { LINES_AT_ONCE = 16 };

/* Sunlight crosses the scene a line at a time, along whichever axis is nearer its direction. */
typedef struct {
    int32_t lines, length;
    int64_t first, line_step, sample_step; /* offsets into a plane */
    float drift;                           /* sideways, toward the sun, from one line to the last */
    double travel;                         /* cells along the light, from one line to the next */
} sweep;

static sweep plan_sweep(const scene *s)
{
    const double east = oro_sin_turns(s->look->sun / 360.0);
    const double south = -oro_cos_turns(s->look->sun / 360.0);
    const int by_rows = fabs(south) >= fabs(east);
    const double along = by_rows ? south : east, across = by_rows ? east : south;
    sweep plan = by_rows ? (sweep){s->height, s->width, 0, s->width, 1, 0, 0}
                         : (sweep){s->width, s->height, 0, 1, s->width, 0, 0};
    if (along > 0) {
        plan.first = (plan.lines - 1) * plan.line_step;
        plan.line_step = -plan.line_step;
    }
    plan.travel = 1 / fabs(along);
    plan.drift = (float)(across * plan.travel);
    return plan;
}

/* The height below which one edge of the sun is hidden, along the present line. */
typedef struct {
    float *ceiling; /* with a spare sample at each end */
    float *spare;
    float drop; /* from one line to the next */
} shadow;

static shadow new_shadow(const scene *s, const sweep *plan, double degrees)
{
    const double turns = oro_clamp(degrees, 0.2, 89.8) / 360;
    float *lines = oro_scratch(s->node, 2 * (plan->length + 2), sizeof(float));
    memset(lines, 0, 2 * (size_t)(plan->length + 2) * sizeof *lines);
    return (shadow){lines + 1, lines + plan->length + 3,
                    (float)(plan->travel * oro_sin_turns(turns) / oro_cos_turns(turns))};
}

static void repeat_ends(float *line, int32_t length)
{
    line[-1] = line[0];
    line[length] = line[length - 1];
}

/* Carries a shadow over the `last` line of ground to the next. A little blur keeps its edge
 * smooth when the light runs along the grid. */
static void advance(shadow *cast, const sweep *plan, const float *last)
{
    const int32_t length = plan->length;
    const int32_t side = plan->drift < 0 ? -1 : 1;
    const float blur = 0.05f, drift = fabsf(plan->drift), drop = cast->drop;
    float *restrict ceiling = cast->ceiling, *restrict blurred = cast->spare;
    for (int32_t i = 0; i < length; i++)
        ceiling[i] = oro_maxf(ceiling[i], last[i]);
    repeat_ends(ceiling, length);
    for (int32_t i = 0; i < length; i++)
        blurred[i] = ceiling[i] + (ceiling[i - 1] + ceiling[i + 1] - 2 * ceiling[i]) * blur;
    repeat_ends(blurred, length);
    for (int32_t i = 0; i < length; i++)
        ceiling[i] = blurred[i] + (blurred[i + side] - blurred[i]) * drift - drop;
}

/* Turns a line's heights into its light, and carries both shadows over it. */
static void light_line(const sweep *plan, shadow *partial, shadow *full, float darkness,
                       float *line, float *restrict heights)
{
    memcpy(heights, line, (size_t)plan->length * sizeof *line);
    for (int32_t i = 0; i < plan->length; i++) {
        const float penumbra = fabsf(partial->ceiling[i] - full->ceiling[i]) + 0.3f;
        const float t = oro_clampf((partial->ceiling[i] - heights[i]) / penumbra, 0, 1);
        line[i] = 1 - darkness * t * t * (3 - 2 * t);
    }
    advance(partial, plan, heights);
    advance(full, plan, heights);
}

static void cast_shadows(const scene *s)
{
    const sweep plan = plan_sweep(s);
    shadow partial = new_shadow(s, &plan, s->look->sun_height - SUN_RADIUS);
    shadow full = new_shadow(s, &plan, s->look->sun_height + SUN_RADIUS);
    const int64_t length = plan.length;
    float *heights = oro_scratch(s->node, length, sizeof(float));
    float *lines = oro_scratch(s->node, LINES_AT_ONCE * length, sizeof(float));

    for (int32_t line = 0; line < plan.lines; line += LINES_AT_ONCE) {
        const int64_t start = plan.first + line * plan.line_step,
                      count = oro_clampi(plan.lines - line, 1, LINES_AT_ONCE);
        for (int64_t i = 0; i < length; i++)
            for (int64_t k = 0; k < count; k++)
                lines[k * length + i] =
                    s->surface[start + k * plan.line_step + i * plan.sample_step];
        for (int64_t k = 0; k < count; k++)
            light_line(&plan, &partial, &full, s->look->shadows, lines + k * length, heights);
        for (int64_t i = 0; i < length; i++)
            for (int64_t k = 0; k < count; k++)
                s->sun[start + k * plan.line_step + i * plan.sample_step] = lines[k * length + i];
    }
}

/* One scale of the search for what hides the sky. The farther it looks, the more blurred the
 * ground that it looks at, so that eight directions leave no pattern. */
typedef struct {
    int32_t reach; /* in cells */
    float weight;
    float *ground, *blurred;
} ring;

/* Row y of a plane with `pad` more samples at each end, all taken from the nearest that exist. */
static const float *padded_row(const scene *s, float *plane, int32_t y, int32_t pad)
{
    const float *row = row_of(s, plane, y < 0 ? 0 : y < s->height ? y : s->height - 1);
    float *copy = oro_scratch(s->node, s->width + 2 * pad, sizeof(float));
    for (int32_t x = 0; x < pad; x++) {
        copy[x] = row[0];
        copy[pad + s->width + x] = row[s->width - 1];
    }
    return memcpy(copy + pad, row, (size_t)s->width * sizeof *row);
}

static void search_ring(const scene *s, void *context, int32_t y)
{
    const ring *scale = context;
    const int32_t r = scale->reach, width = s->width;
    const float *above = padded_row(s, scale->ground, y - r, r);
    const float *level = padded_row(s, scale->ground, y, r);
    const float *below = padded_row(s, scale->ground, y + r, r);
    const float *eye = row_of(s, s->surface, y);
    const float straight = 1 / (float)r, diagonal = 0.70710678f * straight, weight = scale->weight;
    float *restrict hidden = row_of(s, s->sky, y), *restrict blurred = row_of(s, scale->blurred, y);

    for (int32_t x = 0; x < width; x++) {
        const float sides = oro_maxf(level[x - r] - eye[x], 0) +
                            oro_maxf(level[x + r] - eye[x], 0) + oro_maxf(above[x] - eye[x], 0) +
                            oro_maxf(below[x] - eye[x], 0);
        const float corners =
            oro_maxf(above[x - r] - eye[x], 0) + oro_maxf(above[x + r] - eye[x], 0) +
            oro_maxf(below[x - r] - eye[x], 0) + oro_maxf(below[x + r] - eye[x], 0);
        const float rise = (sides * straight + corners * diagonal) / 8;
        hidden[x] += weight * rise / (rise + 0.5f);
    }
    for (int32_t x = 0; x < width; x++)
        blurred[x] = level[x] / 4 + (level[x - r] + level[x + r] + above[x] + below[x]) / 8 +
                     (above[x - r] + above[x + r] + below[x - r] + below[x + r]) / 16;
}

static void open_sky(const scene *s, void *context, int32_t y)
{
    float *sky = row_of(s, s->sky, y);
    (void)context;
    for (int32_t x = 0; x < s->width; x++)
        sky[x] = 1 / (1 + sky[x] + sky[x] * sky[x]);
}

static void occlude(const scene *s)
{
    int32_t rings = 1;
    while (12 << rings < s->width || 12 << rings < s->height)
        rings++;
    /* The plane of the sun is not yet in use. */
    float *planes[] = {s->sun, new_plane(s)};
    for (int32_t k = 0; k < rings && s->look->occlusion > 0; k++) {
        ring scale = {1 << k, 2.2f * s->look->occlusion / (float)rings,
                      k ? planes[(k - 1) % 2] : s->surface, planes[k % 2]};
        for_each_row(s, search_ring, &scale);
    }
    oro_release(s->node, planes[1]);
    for_each_row(s, open_sky, NULL);
}

void light(scene *s)
{
    s->sun = new_plane(s);
    s->sky = new_plane(s);
    occlude(s);
    cast_shadows(s);
}
