/* Draws the solids over a map or an oblique view, wherever the land does not hide them. */
#include "solids.h"

enum { RAYS_A_COLUMN = 3, SAMPLES_A_PIXEL_ROW = 3, COLUMNS_A_TASK = 16 };

/* In cells. */
#define LAND_STEP 0.5
#define NO_LAND ((plane_point){1e18, -1e18})

typedef struct {
    solid_view view;
    const picture *onto;
} painting;

static plane_point land_at(const scene *s, const section *cut, double ahead)
{
    const spot at = spot_near(s, cut->x + cut->dx * ahead, cut->y + cut->dy * ahead);
    return (plane_point){ahead, sample(s->surface, at)};
}

/* Walks only over the land that can hide the section's faces, or lie on them. */
static const plane_point *find_land(const solid_view *v, const section *cut, sample_column samples)
{
    const lens *l = &v->lens;
    double first = INFINITY, last = -INFINITY;
    for (int64_t i = 0; i < cut->count; i++) {
        first = oro_min(first, cut->faces[i].ends[0].ahead);
        last = oro_max(last, cut->faces[i].ends[1].ahead);
    }
    const double reach = 2 * oro_maxf(v->s->top, v->s->sea) * l->cos_tilt / l->sin_tilt + 1;
    const double end = oro_min(last + 1, cut->leave);
    plane_point *land = oro_scratch(v->s->node, samples.count, sizeof *land);
    plane_point near = land_at(v->s, cut, oro_max(first - reach, cut->enter));
    double near_row = row_through(l, near);
    int32_t k = 0;
    for (; k < samples.count && samples.first_row + k / samples.per_row < near_row; k++)
        land[k] = near;
    while (k < samples.count && near.ahead < end) {
        const plane_point far = land_at(v->s, cut, oro_min(near.ahead + LAND_STEP, end));
        const double far_row = row_through(l, far);
        for (; k < samples.count && samples.first_row + k / samples.per_row < far_row; k++) {
            const double t =
                (samples.first_row + k / samples.per_row - near_row) / (far_row - near_row);
            land[k] = (plane_point){oro_mix(near.ahead, far.ahead, t), oro_mix(near.z, far.z, t)};
        }
        near = far;
        near_row = far_row;
    }
    for (; k < samples.count; k++)
        land[k] = NO_LAND;
    return land;
}

/* What the solids change of each pixel of a column, from the bottom up. */
static void add_ray(const painting *work, int32_t x, int32_t ray, rgb *changes)
{
    const picture *onto = work->onto;
    const double middle = (ray + 0.5) / RAYS_A_COLUMN;
    const section cut = cut_solids(&work->view, x + middle);
    if (!cut.count)
        return;
    sample_column samples = {middle / SAMPLES_A_PIXEL_ROW, SAMPLES_A_PIXEL_ROW,
                             onto->height * SAMPLES_A_PIXEL_ROW, NULL};
    samples.land = find_land(&work->view, &cut, samples);
    const solid_hit *hits = hit_solids(&work->view, &cut, samples);
    for (int32_t k = 0; k < samples.count; k++) {
        if (!hits[k].is_hit)
            continue;
        const int32_t row = k / SAMPLES_A_PIXEL_ROW;
        const int64_t pixel = (int64_t)(onto->height - 1 - row) * onto->width + x;
        const rgb under = {onto->rgb[0][pixel], onto->rgb[1][pixel], onto->rgb[2][pixel]};
        changes[row] = add_rgb(changes[row], add_rgb(hits[k].light, scale_rgb(under, -1)));
    }
}

static void draw_columns(oro_node *node, void *context, int64_t task)
{
    const painting *work = context;
    const picture *onto = work->onto;
    const int32_t first = (int32_t)task * COLUMNS_A_TASK;
    rgb *changes = oro_scratch(node, onto->height, sizeof *changes);
    const uint64_t mark = oro_scratch_mark(node);
    for (int32_t x = first; x < first + COLUMNS_A_TASK && x < onto->width; x++) {
        memset(changes, 0, (size_t)onto->height * sizeof *changes);
        for (int32_t ray = 0; ray < RAYS_A_COLUMN; ray++) {
            add_ray(work, x, ray, changes);
            oro_scratch_rewind(node, mark);
        }
        for (int32_t row = 0; row < onto->height; row++) {
            const int64_t pixel = (int64_t)(onto->height - 1 - row) * onto->width + x;
            const rgb change =
                scale_rgb(changes[row], 1.0f / (RAYS_A_COLUMN * SAMPLES_A_PIXEL_ROW));
            onto->rgb[0][pixel] += change.r;
            onto->rgb[1][pixel] += change.g;
            onto->rgb[2][pixel] += change.b;
        }
    }
}

void develop_solids(const scene *s)
{
    for (int64_t i = 0; i < s->face_count; i++)
        for (int32_t k = 0; k < 3; k++) {
            rgb *light = &s->faces[i].light[k];
            develop(1, &light->r, &light->g, &light->b);
        }
}

void draw_solids_over(const scene *s, lens through, const picture *onto)
{
    if (!s->face_count)
        return;
    painting work = {view_solids(s, through, onto->width), onto};
    oro_parallel(s->node, (onto->width + COLUMNS_A_TASK - 1) / COLUMNS_A_TASK, draw_columns, &work);
}
