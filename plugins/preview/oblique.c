/* The scene in perspective: a block cut from the ground, or an island in an open sea.
 *
 * Walking a column's track from front to back paints the column from the bottom up, with the exact
 * cover of each pixel and no search for intersections. */
#include "camera.h"
#include "solids.h"
#include <orograph/kit/fbm.h>

enum { COLUMNS_A_TASK = 16, RAYS_A_COLUMN = 3, STEPS = 64 };

static inline spot spot_at(const scene *s, const track *t, double ahead)
{
    return spot_near(s, t->x + t->dx * ahead, t->y + t->dy * ahead);
}

static inline texel texel_at(const camera *c, spot at)
{
    const texel *above = c->texels + at.index, *below = above + at.stride;
    texel mixed;
#pragma GCC unroll 1
    for (int32_t k = 0; k < TEXEL_PARTS; k++) {
        const float north = above[0].part[k] + (above[1].part[k] - above[0].part[k]) * at.east;
        const float south = below[0].part[k] + (below[1].part[k] - below[0].part[k]) * at.east;
        mixed.part[k] = north + (south - north) * at.south;
    }
    return mixed;
}

static inline rgb color_of(texel t)
{
    return (rgb){t.part[0], t.part[1], t.part[2]};
}

/* One column of the picture, from the bottom up. Each ray adds its colors, its cover, and how much
 * of that is sea. */
typedef struct {
    int32_t height;
    rgb *sum;
    float *cover, *sea;
    float painted; /* the row up to which this ray has painted */
} column;

static inline void add(column *onto, int32_t row, rgb color, float part, int is_sea)
{
    onto->sum[row].r += color.r * part;
    onto->sum[row].g += color.g * part;
    onto->sum[row].b += color.b * part;
    onto->cover[row] += part;
    onto->sea[row] += is_sea ? part : 0;
}

/* Paints what is still open of the rows from `low` to `high`. */
static inline void paint(column *onto, float low, rgb low_color, float high, rgb high_color,
                         int is_sea)
{
    const float end = oro_minf(high, (float)onto->height);
    const float per_row = 1 / oro_maxf(high - low, 1e-6f);
    float from = oro_maxf(low, onto->painted);
    while (from < end) {
        const int32_t row = (int32_t)from;
        const float to = oro_minf((float)(row + 1), end), part = to - from;
        const rgb color = mix_rgb(low_color, high_color, ((from + to) / 2 - low) * per_row);
        add(onto, row, color, part, is_sea);
        from = to;
    }
    onto->painted = from;
}

/* The cut face where the track enters: rock, and any water above it. */
static void paint_wall(const camera *c, const track *t, column *onto)
{
    static const rgb rock = {0.43f, 0.37f, 0.32f}, dust = {0.36f, 0.36f, 0.37f};
    static const rgb deep = {0.06f, 0.19f, 0.32f}, clear = {0.17f, 0.45f, 0.58f};
    const scene *s = c->s;
    const float sun = s->look->sun / 360;
    const float toward_sun = t->through_x ? oro_sin_turnsf(sun) * (t->dx > 0 ? -1.0f : 1.0f)
                                          : oro_cos_turnsf(sun) * (t->dy > 0 ? 1.0f : -1.0f);
    const float light = 0.68f + 0.32f * oro_maxf(toward_sun, 0);
    const int is_gray = s->look->palette == PALETTE_MOON || s->look->palette == PALETTE_GRAY;
    const rgb face = scale_rgb(is_gray ? dust : rock, light);
    const spot at = spot_at(s, t, t->enter);
    const float ground = row_at(c, t->enter, sample(s->ground, at));
    paint(onto, row_at(c, t->enter, c->base), scale_rgb(face, 0.62f), ground, face, 0);
    paint(onto, ground, scale_rgb(deep, light), row_at(c, t->enter, sample(s->surface, at)),
          scale_rgb(clear, light), 0);
}

static inline rgb through_air(const camera *c, rgb color, double ahead)
{
    static const rgb air = {0.68f, 0.78f, 0.88f};
    const float haze = c->haze * oro_maxf((float)(ahead * c->per_distance) + 0.1f, 0);
    return mix_rgb(color, air, haze / (1 + haze));
}

/* Evenly spaced places along a track, which are worked out side by side. */
typedef struct {
    float z[STEPS], row[STEPS];
    float r[STEPS], g[STEPS], b[STEPS];
} track_samples;

static void sample_track(const camera *c, const track *t, double start, double step,
                         track_samples *restrict out)
{
    const scene *s = c->s;
    int32_t index[STEPS];
    float east[STEPS], south[STEPS];
    for (int32_t k = 0; k < STEPS; k++) {
        const spot at = spot_at(s, t, start + step * k);
        index[k] = at.index;
        east[k] = at.east;
        south[k] = at.south;
    }
    texel seen_at[STEPS];
    for (int32_t k = 0; k < STEPS; k++)
        seen_at[k] = texel_at(c, (spot){index[k], s->width, east[k], south[k]});
    for (int32_t k = 0; k < STEPS; k++) {
        out->z[k] = seen_at[k].part[TEXEL_Z];
        const rgb seen = through_air(c, color_of(seen_at[k]), start + step * k);
        out->row[k] = row_at(c, start + step * k, out->z[k]);
        out->r[k] = seen.r;
        out->g[k] = seen.g;
        out->b[k] = seen.b;
    }
}

/* A cliff would stretch one sample into an upright line, so it gets beds a few pixels thick. */
static float shade_of_beds(const camera *c, float z)
{
    const double pixels = z * c->scale;
    return 0.5f * noise_at(1, 0.5, pixels / 3) + 0.55f * noise_at(2, 0.5, pixels / 8);
}

/* Paints the step up to sample k, which is `run` cells long. */
static inline void paint_step(const camera *c, const track_samples *part, int32_t k, float run,
                              column *onto)
{
    const rgb near = {part->r[k - 1], part->g[k - 1], part->b[k - 1]},
              far = {part->r[k], part->g[k], part->b[k]};
    const float low = part->row[k - 1], high = part->row[k], rise = part->z[k] - part->z[k - 1];
    const float sheer =
        oro_minf(rise / (run * c->s->look->exaggeration) - 1.2f, 1) * c->s->look->bedding;
    if (!(sheer > 0)) {
        paint(onto, low, near, high, far, part->z[k] <= c->s->sea);
        return;
    }
    for (float from = oro_maxf(low, onto->painted); from < oro_minf(high, (float)onto->height);) {
        const float to = oro_minf(oro_floorf(from) + 1, high),
                    t = ((from + to) / 2 - low) / (high - low);
        const rgb color = scale_rgb(
            mix_rgb(near, far, t), 1 + 0.45f * sheer * shade_of_beds(c, part->z[k - 1] + t * rise));
        paint(onto, from, color, to, color, 0);
        from = to;
    }
}

static void paint_ground(const camera *c, const track *t, column *onto)
{
    const double length = t->leave - t->enter;
    const int32_t batches = (int32_t)(length * oro_clamp(c->scale, 1, 1.5) / (STEPS - 1)) + 1;
    const float highest = oro_maxf(c->s->top, c->s->sea);
    track_samples part;
    for (int32_t n = 0; n < batches && onto->painted < (float)onto->height; n++) {
        const double start = t->enter + length * n / batches, end = start + length / batches;
        if (oro_maxf(row_at(c, start, highest), row_at(c, end, highest)) < onto->painted)
            continue;
        sample_track(c, t, start, (end - start) / (STEPS - 1), &part);
        for (int32_t k = 1; k < STEPS; k++)
            if (part.row[k] > onto->painted)
                paint_step(c, &part, k, (float)(end - start) / (STEPS - 1), onto);
    }
}

/* How far a place lies outside the map, in cells. */
static double beyond_map(const camera *c, const track *t, double ahead)
{
    const double x = oro_max(fabs(t->x + t->dx * ahead - c->center_x) - c->center_x, 0);
    const double y = oro_max(fabs(t->y + t->dy * ahead - c->center_y) - c->center_y, 0);
    return sqrt(x * x + y * y);
}

/* A floor that darkens toward the block's foot. */
static rgb floor_color(const camera *c, const track *t, double ahead)
{
    const oro_color given = c->s->look->background;
    const oro_color plain = oro_given(given.r) ? given : hex_color(0x20262e);
    const double away = 1 + beyond_map(c, t, ahead) / (0.03 * c->distance);
    return scale_rgb((rgb){plain.r, plain.g, plain.b}, (float)(1 - 0.55 / (away * away * away)));
}

/* The sea past the map starts in the color of its edge, and soon has that of a corner. */
static rgb open_sea_color(const camera *c, const track *t, double ahead)
{
    const float away = (float)oro_min(beyond_map(c, t, ahead) / (0.03 * c->distance), 1);
    const rgb corner = color_of(c->texels[0]);
    const rgb edge = away < 1 ? color_of(texel_at(c, spot_at(c->s, t, ahead))) : corner;
    return through_air(c, mix_rgb(edge, corner, away), ahead);
}

/* Fills what the rays left open, and notes where each row sees the level of the floor. */
static void paint_backdrop(const camera *c, const track *t, column *rows, double *x, double *y)
{
    for (int32_t row = 0; row < rows->height; row++) {
        const double ahead = floor_ahead(c, row + 0.5);
        const float open = RAYS_A_COLUMN - rows->cover[row];
        x[row] = t->x + t->dx * ahead;
        y[row] = t->y + t->dy * ahead;
        if (open > 1e-3f)
            add(rows, row, c->is_at_sea ? open_sea_color(c, t, ahead) : floor_color(c, t, ahead),
                open, c->is_at_sea);
    }
}

/* Wind on the open sea: brighter and darker patches, which fade out with distance. */
static void ruffle_sea(const camera *c, column *rows, const double *x, const double *y)
{
    const fbm wind = {1, c->distance / 45, 5, 0.95f};
    float *patches = oro_scratch(c->s->node, rows->height, sizeof(float));
    fbm_points(&wind, x, y, rows->height, patches);
    for (int32_t row = 0; row < rows->height; row++) {
        const float far = (float)oro_max(floor_ahead(c, row + 0.5) / c->distance, 0);
        const float glint = 0.014f * patches[row] * rows->sea[row] / (1 + 2 * far * far);
        rows->sum[row].r += glint;
        rows->sum[row].g += 1.3f * glint;
        rows->sum[row].b += 1.4f * glint;
    }
}

static void *zeroed_rows(const camera *c, size_t size)
{
    return memset(oro_scratch(c->s->node, c->into->height, size), 0,
                  (size_t)c->into->height * size);
}

static void draw_column(const camera *c, int32_t x)
{
    column rows = {c->into->height, zeroed_rows(c, sizeof(rgb)), zeroed_rows(c, sizeof(float)),
                   zeroed_rows(c, sizeof(float)), 0};
    double *floor_x = zeroed_rows(c, sizeof(double)), *floor_y = zeroed_rows(c, sizeof(double));
    for (int ray = 0; ray < RAYS_A_COLUMN; ray++) {
        const track t = track_at(c, x + (ray + 0.5) / RAYS_A_COLUMN);
        rows.painted = 0;
        if (t.enter < t.leave && !c->is_at_sea)
            paint_wall(c, &t, &rows);
        if (t.enter < t.leave)
            paint_ground(c, &t, &rows);
    }
    const track middle = track_at(c, x + 0.5);
    paint_backdrop(c, &middle, &rows, floor_x, floor_y);
    if (c->is_at_sea)
        ruffle_sea(c, &rows, floor_x, floor_y);
    for (int32_t row = 0; row < rows.height; row++) {
        const int64_t pixel = (int64_t)(rows.height - 1 - row) * c->into->width + x;
        c->into->rgb[0][pixel] = rows.sum[row].r / RAYS_A_COLUMN;
        c->into->rgb[1][pixel] = rows.sum[row].g / RAYS_A_COLUMN;
        c->into->rgb[2][pixel] = rows.sum[row].b / RAYS_A_COLUMN;
    }
}

static void draw_columns(oro_node *node, void *context, int64_t task)
{
    const camera *c = context;
    const int32_t first = (int32_t)task * COLUMNS_A_TASK;
    const uint64_t mark = oro_scratch_mark(node);
    for (int32_t x = first; x < first + COLUMNS_A_TASK && x < c->into->width; x++) {
        draw_column(c, x);
        oro_scratch_rewind(node, mark);
    }
}

static void gather_texels(const scene *s, void *context, int32_t y)
{
    const float *r = row_of(s, s->color.rgb[0], y), *g = row_of(s, s->color.rgb[1], y);
    const float *b = row_of(s, s->color.rgb[2], y), *z = row_of(s, s->surface, y);
    texel *restrict row = (texel *)context + (int64_t)y * s->width;
    for (int32_t x = 0; x < s->width; x++)
        row[x] = (texel){{r[x], g[x], b[x], z[x]}};
}

static void draw_solids(const camera *c)
{
    const scene *s = c->s;
    for (int64_t i = 0; i < s->face_count; i++)
        for (int32_t k = 0; k < 3; k++) {
            const oro_point at = s->faces[i].corners[k];
            const double ahead =
                (at.x - c->center_x) * c->ahead_x + (at.y - c->center_y) * c->ahead_y;
            s->faces[i].light[k] = through_air(c, s->faces[i].light[k], ahead);
        }
    const lens through = {.origin = {c->center_x, c->center_y, 0},
                          .ahead_x = c->ahead_x,
                          .ahead_y = c->ahead_y,
                          .sin_tilt = c->sin_tilt,
                          .cos_tilt = c->cos_tilt,
                          .near_w = 1,
                          .w_ahead = c->per_distance,
                          .scale = c->scale,
                          .middle = -c->left * c->scale,
                          .horizon = -c->bottom * c->scale};
    draw_solids_over(s, through, c->into);
}

double draw_oblique(const scene *s, const picture *into)
{
    camera c = aim_camera(s, into);
    c.texels = oro_alloc(s->node, (int64_t)s->width * s->height, sizeof(texel));
    for_each_row(s, gather_texels, c.texels);
    oro_parallel(s->node, (into->width + COLUMNS_A_TASK - 1) / COLUMNS_A_TASK, draw_columns, &c);
    draw_solids(&c);
    return 1 / c.scale;
}
