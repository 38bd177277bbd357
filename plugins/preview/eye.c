/* Aims the view from eye level, finds what each sample of the picture sees, and develops it. */
#include "eye.h"

enum { SLICES_A_COLUMN = 2 };

/* A step along a slice, as a share of the distance: near the eye, and where it exceeds a cell. */
#define NEAR_STEP 0.012f
#define FAR_STEP 0.0012f

/* Samples of a pixel that are this close, as a share of their distance, are shaded once. */
#define SAME_SURFACE 0.004f

/* Koschmieder's law: at the range of visibility, 2% of a thing's contrast is left. */
#define OPTICAL_DEPTH_OF_VISIBILITY 3.912

/* The two surfaces at one place along a slice. */
typedef struct {
    float ahead, ground, water;
} station;

static station station_at(const viewer *v, double x, double y, float ahead)
{
    return (station){ahead, smooth_ground(v->s, x, y), bilinear(v->s, v->level, x, y)};
}

static float top_of(station at)
{
    return oro_maxf(at.ground, at.water);
}

static oro_point standing_at(const viewer *v, oro_numbers place)
{
    oro_point at = in_cells(v->s, (oro_point){place.values[0], place.values[1], 0});
    at.z = oro_max(top_of(station_at(v, at.x, at.y, 0)), floor_height(v->s, at.x, at.y));
    return at;
}

static double tangent_of(double degrees)
{
    return oro_sin_turns(degrees / 360) / oro_cos_turns(degrees / 360);
}

/* The rise of the ray through the middle of the picture. */
static double pitch_of(const viewer *v)
{
    const preview *look = v->s->look;
    if (oro_given(look->pitch) || !look->focus.count)
        return oro_given(look->pitch) ? tangent_of(look->pitch) : 0;
    const oro_point focus = standing_at(v, look->focus);
    const double ahead = (focus.x - v->eye.x) * v->ahead_x + (focus.y - v->eye.y) * v->ahead_y;
    return oro_clamp((focus.z - v->eye.z) / oro_max(ahead, 1e-9), -2, 2);
}

static viewer aim_viewer(const scene *s, const picture *into)
{
    const preview *look = s->look;
    const lighting light = choose_lighting(s);
    const bool has_air = look->palette != PALETTE_MOON;
    viewer v = {.s = s,
                .into = into,
                .level = find_water_level(s),
                .ahead_x = oro_sin_turns(look->heading / 360.0),
                .ahead_y = -oro_cos_turns(look->heading / 360.0),
                .focal = (float)(into->width / 2.0 / tangent_of(look->field_of_view / 2)),
                .light = light,
                .sun = {light.sun[0], light.sun[1], light.sun[2]},
                .sky = {light.sky[0], light.sky[1], light.sky[2]}};
    v.eye = standing_at(&v, look->eye);
    v.eye.z += oro_clamp(look->eye_height / s->grid.spacing, 1e-3, 1e6);
    v.horizon = (float)(into->height / 2.0 - v.focal * pitch_of(&v));
    if (has_air)
        v.extinction =
            (float)oro_min(OPTICAL_DEPTH_OF_VISIBILITY * s->grid.spacing / look->visibility, 1e6);
    const lens through = {.origin = v.eye,
                          .ahead_x = v.ahead_x,
                          .ahead_y = v.ahead_y,
                          .cos_tilt = 1,
                          .w_ahead = 1,
                          .scale = v.focal,
                          .middle = into->width / 2.0,
                          .horizon = v.horizon};
    v.solids = view_solids(s, through, into->width);
    return v;
}

/* How far ahead a slice that starts at `from` leaves 0..last along one axis. */
static double exit_ahead(double from, double step, double last)
{
    return fabs(step) < 1e-9 ? SKY_AHEAD : ((step > 0 ? last : 0) - from) / step;
}

/* How far along a step a ray sinks into a surface, from its clearance at both ends; or 2. */
static float crossing(float before, float after)
{
    const float above = oro_maxf(before, 1e-12f);
    return after <= 0 ? above / (above - after) : 2;
}

static fragment first_hit(float eye_z, float rise, station from, station to)
{
    const float start = eye_z + rise * from.ahead, end = eye_z + rise * to.ahead;
    const float ground = crossing(start - from.ground, end - to.ground);
    const float water = crossing(start - from.water, end - to.water);
    const float ahead = oro_mixf(from.ahead, to.ahead, oro_minf(ground, water));
    return (fragment){.ahead = oro_maxf(ahead, 1e-6f), .mirror = water < ground};
}

/* Sets each sample's distance, and whether it sees water, walking away from the eye. Returns how
 * many do not see the sky. */
static int32_t march(const viewer *v, const slice *cut)
{
    const scene *s = v->s;
    const float end = (float)oro_min(exit_ahead(v->eye.x, cut->dx, s->width - 1),
                                     exit_ahead(v->eye.y, cut->dy, s->height - 1));
    const float highest = oro_maxf(s->top, s->sea), eye_z = (float)v->eye.z;
    station at = station_at(v, v->eye.x, v->eye.y, 0);
    const float first_step = oro_clampf((eye_z - top_of(at)) / 16, 1e-4f, 0.5f);
    int32_t seen = 0;
    float rise = rise_of_row(v, row_of_sample(cut, 0));
    while (at.ahead < end && seen < cut->count && (rise < 0 || eye_z + rise * at.ahead < highest)) {
        const station last = at;
        const float step = oro_clampf(at.ahead * NEAR_STEP, first_step, 0.8f);
        const float ahead = oro_minf(at.ahead + oro_maxf(step, at.ahead * FAR_STEP), end);
        at = station_at(v, v->eye.x + cut->dx * ahead, v->eye.y + cut->dy * ahead, ahead);
        for (; seen < cut->count && eye_z + rise * ahead <= top_of(at);
             rise = rise_of_row(v, row_of_sample(cut, ++seen)))
            cut->fragments[seen] = first_hit(eye_z, rise, last, at);
    }
    /* The sea goes on past the map. */
    for (; s->sea > 0 && seen < cut->count && rise < 0;
         rise = rise_of_row(v, row_of_sample(cut, ++seen)))
        cut->fragments[seen] = (fragment){
            .ahead = oro_clampf((s->sea - eye_z) / rise, 1e-6f, SKY_AHEAD / 2), .mirror = 1};
    return seen;
}

/* `before` is the column's previous slice, or NULL. */
static void shade_slice(const viewer *v, const slice *cut, const slice *before)
{
    const int32_t seen = march(v, cut);
    for (int32_t k = 0; k < cut->count; k++) {
        fragment *here = &cut->fragments[k];
        const float ahead = k < seen ? here->ahead : SKY_AHEAD;
        const float rise = rise_of_row(v, row_of_sample(cut, k));
        const fragment *twin = k % SAMPLES_A_ROW ? here - 1 : before ? &before->fragments[k] : NULL;
        if (twin && fabsf(twin->ahead - ahead) < SAME_SURFACE * ahead)
            *here = *twin;
        else if (k < seen)
            *here = shade_ground(v, cut, ahead, rise, here->mirror > 0);
        else
            *here = (fragment){.color = sky_color(v, cut, rise)};
        here->ahead = ahead;
    }
}

static float height_seen(const viewer *v, const slice *cut, int32_t sample, float ahead)
{
    return (float)v->eye.z + rise_of_row(v, row_of_sample(cut, sample)) * ahead;
}

static void draw_solids(const viewer *v, slice *cut)
{
    cut->solids = cut_solids(&v->solids, cut->column);
    if (!cut->solids.count)
        return;
    plane_point *land = oro_scratch(v->s->node, cut->count, sizeof *land);
    for (int32_t k = 0; k < cut->count; k++)
        land[k] = (plane_point){cut->land[k].ahead, height_seen(v, cut, k, cut->land[k].ahead)};
    const solid_hit *hits = hit_solids(
        &v->solids, &cut->solids, (sample_column){cut->first, SAMPLES_A_ROW, cut->count, land});
    for (int32_t k = 0; k < cut->count; k++)
        if (hits[k].is_hit)
            cut->fragments[k] =
                shade_solid(v, cut, &hits[k], rise_of_row(v, row_of_sample(cut, k)));
    drop_floors(&cut->solids);
}

/* What a sample shows beyond some water. A prop in front of it cannot be mirrored there, and a
 * solid, which may have a gap under it, is sought by a ray of its own. */
static const fragment *beyond(const slice *cut, int32_t sample, const fragment *water)
{
    const fragment *seen = &cut->fragments[sample];
    return seen->ahead < water->ahead || seen->is_solid ? &cut->land[sample] : seen;
}

/* What water mirrors: the lowest sample above it that the reflected ray does not clear. */
static rgb reflection(const viewer *v, const slice *cut, int32_t sample)
{
    const fragment *water = &cut->fragments[sample];
    const float level = height_seen(v, cut, sample, water->ahead);
    const float rise = oro_maxf(water->ripple - rise_of_row(v, row_of_sample(cut, sample)), 1e-3f);
    int32_t low = sample, high = cut->count;
    while (high - low > 1) {
        const int32_t middle = (low + high) / 2;
        const float ahead = beyond(cut, middle, water)->ahead;
        if (ahead == SKY_AHEAD ||
            height_seen(v, cut, middle, ahead) >= level + rise * (ahead - water->ahead))
            high = middle;
        else
            low = middle;
    }
    const fragment *bank = high < cut->count ? beyond(cut, high, water) : NULL;
    const solid_hit deck = cast_on_solids(&cut->solids, (plane_point){water->ahead, level}, rise);
    if (deck.is_hit && (!bank || deck.ahead < bank->ahead))
        return through_haze(v, cut, deck.light, (float)deck.ahead - water->ahead);
    if (!bank || bank->ahead == SKY_AHEAD)
        return sky_color(v, cut, rise);
    return through_haze(v, cut, bank->color, oro_maxf(bank->ahead - water->ahead, 0));
}

static void add_slice(const viewer *v, const slice *cut, float *const sums[3])
{
    const float share = 1.0f / (SLICES_A_COLUMN * SAMPLES_A_ROW);
    for (int32_t k = 0; k < cut->count; k++) {
        const fragment *here = &cut->fragments[k];
        rgb color = here->color;
        if (here->mirror > 0)
            color = mix_rgb(color, reflection(v, cut, k), here->mirror);
        if (here->ahead < SKY_AHEAD)
            color = through_haze(v, cut, color, here->ahead);
        sums[0][k / SAMPLES_A_ROW] += color.r * share;
        sums[1][k / SAMPLES_A_ROW] += color.g * share;
        sums[2][k / SAMPLES_A_ROW] += color.b * share;
    }
}

/* The slices of a column are staggered, so that a level skyline gets four shades. */
static slice new_slice(const viewer *v, int32_t column, int32_t number)
{
    const double middle = (number + 0.5) / SLICES_A_COLUMN;
    const double right = (column + middle - v->into->width / 2.0) / v->focal;
    const int32_t count = v->into->height * SAMPLES_A_ROW;
    return (slice){.column = column + middle,
                   .dx = v->ahead_x - v->ahead_y * right,
                   .dy = v->ahead_y + v->ahead_x * right,
                   .stretch = (float)sqrt(1 + right * right),
                   .first = (float)middle / SAMPLES_A_ROW,
                   .count = count,
                   .fragments = oro_scratch(v->s->node, count, sizeof(fragment))};
}

static void draw_column(const viewer *v, int32_t column)
{
    const int32_t height = v->into->height;
    float *planes = oro_scratch(v->s->node, 3 * height, sizeof(float));
    float *const sums[] = {planes, planes + height, planes + 2 * height};
    memset(planes, 0, 3 * (size_t)height * sizeof *planes);
    slice cuts[SLICES_A_COLUMN];
    for (int32_t k = 0; k < SLICES_A_COLUMN; k++) {
        cuts[k] = new_slice(v, column, k);
        const slice *before = k ? &cuts[k - 1] : NULL;
        look_at_sky(v, &cuts[k], before);
        shade_slice(v, &cuts[k], before);
    }
    for (int32_t k = 0; k < SLICES_A_COLUMN; k++) {
        const size_t size = (size_t)cuts[k].count * sizeof(fragment);
        cuts[k].land = memcpy(oro_scratch(v->s->node, 1, size), cuts[k].fragments, size);
        draw_solids(v, &cuts[k]);
        draw_props(v, &cuts[k]);
        add_slice(v, &cuts[k], sums);
    }
    develop(height, sums[0], sums[1], sums[2]);
    for (int32_t k = 0; k < 3; k++)
        for (int32_t row = 0; row < height; row++)
            v->into->rgb[k][(int64_t)(height - 1 - row) * v->into->width + column] = sums[k][row];
}

static void draw_strip(oro_node *node, void *context, int64_t strip)
{
    const viewer *v = context;
    const int32_t first = (int32_t)strip * STRIP_COLUMNS;
    const uint64_t mark = oro_scratch_mark(node);
    for (int32_t column = first; column < first + STRIP_COLUMNS && column < v->into->width;
         column++) {
        draw_column(v, column);
        oro_scratch_rewind(node, mark);
    }
}

void draw_from_eye(const scene *s, const picture *into)
{
    viewer v = aim_viewer(s, into);
    plant_props(&v);
    oro_parallel(s->node, (into->width + STRIP_COLUMNS - 1) / STRIP_COLUMNS, draw_strip, &v);
}
