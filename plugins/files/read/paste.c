/* Loads a mosaic: pastes its parts together, and fills the voids that remain. */
#include <math.h>

#include "common/counts.h"
#include "files/read/holes.h"
#include "files/read/mosaic.h"
#include "files/read/voids.h"

enum { ROWS_PER_TASK = 32 };

static const scale METERS = {0, 1, 1};

typedef struct {
    const part *part;
    oro_view into; /* from the corner of `rect` */
    oro_rect rect; /* of the mosaic */
    int64_t x, y;  /* where the part's window lies on the mosaic, if it is aligned */
    warp warp;     /* otherwise: from `rect` to the window */
    feather feather;
    uint8_t *was_void; /* in a feathered part, whose voids are filled first; or NULL */
    bool may_overshoot;
} pasting;

static float pasted_over(const pasting *job, int64_t x, int64_t y, float under)
{
    const part *p = job->part;
    const int64_t width = p->window.width, height = p->window.height;
    const oro_point place = job->warp.knots ? warped(&job->warp, x, y)
                                            : (oro_point){(double)(job->rect.x + x - job->x),
                                                          (double)(job->rect.y + y - job->y), 0};
    if (!is_within(place, width, height))
        return under;
    const float value = value_between(p->samples, width, height, place, job->may_overshoot);
    if (isnan(under))
        return job->was_void && job->was_void[nearest_sample(place, width, height)] ? NAN : value;
    if (isnan(value))
        return under;
    const float weight = p->feather > 0 ? feather_at(&job->feather, place) : 1;
    return weight < 1 ? oro_mixf(under, value, weight) : value;
}

static void paste_rows(oro_node *node, void *context, int64_t task)
{
    (void)node;
    const pasting *job = context;
    const part *p = job->part;
    for (int64_t y = task * ROWS_PER_TASK; y < capped((task + 1) * ROWS_PER_TASK, job->rect.height);
         y++) {
        float *row = oro_view_row(&job->into, 0, y);
        if (job->warp.knots || p->feather > 0) {
            for (int64_t x = 0; x < job->rect.width; x++)
                row[x] = pasted_over(job, x, y, row[x]);
            continue;
        }
        const float *own =
            p->samples + (job->rect.y + y - job->y) * p->window.width + job->rect.x - job->x;
        for (int64_t x = 0; x < job->rect.width; x++)
            row[x] = isnan(own[x]) ? row[x] : own[x];
    }
}

static bool has_ground(const uint8_t *is_void, int64_t count)
{
    return memchr(is_void, 0, (size_t)count);
}

static void ready_feather(oro_node *node, pasting *job)
{
    const part *p = job->part;
    const int64_t width = p->window.width, height = p->window.height;
    job->feather =
        (feather){p->feather, {p->source.spacing_x, p->source.spacing_y}, width, height, NULL};
    job->was_void = find_voids(node, p->samples, width * height);
    measure_outline(node, &job->feather, job->was_void);
    if (job->was_void && has_ground(job->was_void, width * height))
        fill_voids(node, p->samples, job->was_void, width, height);
}

/* Where parts overlap the later wins, except in its voids. */
static void paste(oro_node *node, const read_options *o, part *p, mosaic *m)
{
    const lattice *all = &m->lattice, window = lattice_within(&p->lattice, p->window);
    pasting job = {.part = p, .may_overshoot = o->overshoot};
    const bool is_copy = is_aligned(node, &window, all, &job.x, &job.y);
    const double margin = is_copy ? 0
                                  : 1 + oro_max(p->source.spacing_x / m->whole.spacing_x,
                                                p->source.spacing_y / m->whole.spacing_y) /
                                            2;
    job.rect = samples_in(footprint(node, &window, all), margin, all);
    if (job.rect.width == 0)
        return;
    load_part(node, o, m->is_mask, p);
    hold_part(node, p);
    apply_scale(p->scale, p->samples, (int64_t)p->window.width * p->window.height);
    const lattice covered = lattice_within(all, job.rect);
    if (!is_copy)
        job.warp = make_warp(node, &covered, &window);
    if (p->feather > 0)
        ready_feather(node, &job);
    job.into = oro_view_at((oro_view){m->joined.samples, all->width, 0}, job.rect.x, job.rect.y);
    if (m->seams.is_guessed)
        compare_seams(&m->seams, p, job.into, job.x, job.y);
    oro_parallel(node, parts_of(job.rect.height, ROWS_PER_TASK), paste_rows, &job);
    oro_release(node, job.feather.from_voids);
    oro_release(node, job.was_void);
    oro_release(node, job.warp.knots);
    oro_release(node, p->samples);
}

static void paste_parts(oro_node *node, const read_options *o, mosaic *m)
{
    const oro_rect all = {0, 0, (int32_t)m->whole.width, (int32_t)m->whole.height};
    m->joined = (part){.scale = METERS,
                       .window = all,
                       .has_voids = true,
                       .samples = oro_alloc(node, m->whole.width * m->whole.height, sizeof(float))};
    oro_view_fill((oro_view){m->joined.samples, all.width, 0}, all, NAN);
    for (part *p = m->parts; p < m->parts + m->count; p++)
        if (p->window.width > 0)
            paste(node, o, p, m);
    if (m->seams.is_guessed)
        check_seams(node, o, &m->seams);
}

static void mend(oro_node *node, const read_options *o, double void_value, mosaic *m)
{
    const int64_t width = m->whole.width, height = m->whole.height, count = width * height;
    float *samples = m->joined.samples;
    m->is_void = find_voids(node, samples, count);
    if (!m->is_void)
        return;
    apply_scale(m->joined.scale, samples, count);
    m->joined.scale = METERS;
    if (oro_given(void_value)) {
        for (int64_t i = 0; i < count; i++)
            samples[i] = m->is_void[i] ? (float)void_value : samples[i];
        return;
    }
    if (!has_ground(m->is_void, count))
        oro_fail(node, "\"%s\" holds no heights here: every sample is a void; give \"void-height\"",
                 m->whole.path);
    const bool has_sea = o->as == AS_HEIGHT && !m->is_mask &&
                         flood_sea(node, samples, m->is_void, width, height, o->sea_level);
    const uint8_t *holes = has_sea ? find_voids(node, samples, count) : m->is_void;
    if (holes)
        fill_voids(node, samples, holes, width, height);
    if (has_sea)
        oro_release(node, holes);
}

void load_mosaic(oro_node *node, const read_options *o, double void_value, mosaic *m)
{
    if (m->is_pasted) {
        paste_parts(node, o, m);
    } else {
        m->joined = m->parts[0];
        load_part(node, o, m->is_mask, &m->joined);
    }
    if (m->joined.has_voids)
        mend(node, o, void_value, m);
}
