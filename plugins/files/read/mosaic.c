#include "files/read/mosaic.h"

#include <math.h>

#include "common/counts.h"
#include "common/source.h"
#include "files/read/voids.h"

/* A cubic reaches this many samples from a place. */
enum { CUBIC_REACH = 2, ROWS_PER_TASK = 32 };

static const scale METERS = {0, 1, 1};

/* Mercator and the plate carree. Web Mercator's scale is known without GDAL. */
static bool is_cylindrical(const oro_georef *g)
{
    return g && g->wkt && g->epsg != EPSG_WEB_MERCATOR &&
           (strstr(g->wkt, "[\"Mercator") || strstr(g->wkt, "[\"Equirect") ||
            strstr(g->wkt, "[\"Equidistant_Cyl") || strstr(g->wkt, "[\"Plate_Carree"));
}

/* A mosaic is true to scale at its own middle, which need not be that of a file. */
static void settle(oro_node *node, mosaic *m, const lattice *on)
{
    const oro_source *first = &m->parts[0].source;
    const oro_georef *g = first->georef;
    const double unit = first->map_unit > 0 ? first->map_unit : 1 / g->north_step;
    map_system system = {*g, {unit, unit}, 0};
    set_source_size(node, &m->whole, on->width, on->height);
    if (is_cylindrical(g)) {
        const oro_point middle = {on->at.east + on->at.across * (double)(on->width - 1) / 2,
                                  on->at.north - on->at.down * (double)(on->height - 1) / 2, 0};
        need_gis(node, first->path)->correct_units(node, g, middle, &system.units);
    }
    place_source(node, &m->whole, &system, on->at);
}

void cut_mosaic(oro_node *node, mosaic *m, oro_rect rect)
{
    const lattice before = lattice_of_source(&m->whole), after = lattice_within(&before, rect);
    settle(node, m, &after);
    if (m->count == 1) {
        const oro_rect old = m->parts->window;
        m->parts->window = (oro_rect){old.x + rect.x, old.y + rect.y, rect.width, rect.height};
        return;
    }
    for (part *p = m->parts; p < m->parts + m->count; p++) {
        const lattice own = lattice_of_source(&p->source);
        int64_t x, y;
        p->window = samples_in(footprint(node, &after, &own),
                               is_aligned(node, &own, &after, &x, &y) ? 0 : CUBIC_REACH, &own);
    }
}

static box extent_of_parts(oro_node *node, const mosaic *m, const lattice *on)
{
    box all = {0, 0, (double)on->width - 1, (double)on->height - 1};
    for (const part *p = m->parts + 1; p < m->parts + m->count; p++) {
        const lattice own = lattice_of_source(&p->source);
        const box area = footprint(node, &own, on);
        all = (box){oro_min(all.left, area.left), oro_min(all.top, area.top),
                    oro_max(all.right, area.right), oro_max(all.bottom, area.bottom)};
    }
    return (box){oro_round(all.left), oro_round(all.top), oro_round(all.right),
                 oro_round(all.bottom)};
}

static void join(oro_node *node, mosaic *m)
{
    const lattice first = lattice_of_source(&m->parts[0].source);
    const box all = extent_of_parts(node, m, &first);
    if (!(all.right - all.left < MOST_SAMPLES_A_SIDE && all.bottom - all.top < MOST_SAMPLES_A_SIDE))
        oro_fail(node, "the parts lie over 2^24 samples apart; check that they are of one place");
    const lattice joined = lattice_within(&first, (oro_rect){(int64_t)all.left, (int64_t)all.top,
                                                             (int32_t)(all.right - all.left + 1),
                                                             (int32_t)(all.bottom - all.top + 1)});
    settle(node, m, &joined);
}

static void cut_to_bounds(oro_node *node, mosaic *m, const double *bounds)
{
    if (!names_system(m->whole.georef))
        oro_fail(node,
                 "\"%s\" does not say where on Earth it lies, so \"bounds\" cannot cut it; give "
                 "\"epsg\"",
                 m->whole.path);
    const lattice all = lattice_of_source(&m->whole);
    const box area = footprint_of_bounds(node, bounds, &all);
    const oro_rect rect = samples_in(area, 0, &all);
    if (rect.width < 2 || rect.height < 2)
        oro_fail(node,
                 "\"bounds\" takes in %s of \"%s\"; give west, south, east and north in degrees, "
                 "longitude first",
                 rect.width ? "under 2 x 2 samples" : "nothing", m->whole.path);
    const double spare = oro_max(oro_max(-area.left, area.right - (double)(all.width - 1)),
                                 oro_max(-area.top, area.bottom - (double)(all.height - 1)));
    if (spare > CUBIC_REACH && m->whole.channel <= 1)
        oro_warn(node,
                 "\"bounds\" reaches %.0f m past the edge of \"%s\", where the result ends; add "
                 "the next tile as a <part>",
                 spare * m->whole.spacing_y, m->whole.path);
    cut_mosaic(node, m, rect);
}

void probe_mosaic(oro_node *node, const read_options *o, int32_t color, mosaic *m)
{
    const part_options *children = o->part.items;
    const int64_t own = o->file != NULL;
    m->count = own + o->part.count;
    m->parts = oro_alloc(node, m->count, sizeof *m->parts);
    bool has_warned = false;
    for (int64_t i = 0; i < m->count; i++) {
        probe_part(node, o, i < own ? o->file : children[i - own].file, color, &m->parts[i]);
        has_warned = has_warned || warn_of_doubts(node, o, &m->parts[i]);
        if (m->count > 1 && !m->parts[i].source.georef)
            oro_fail(node,
                     "\"%s\" does not say where it lies, so it cannot be joined to other parts; "
                     "put its world file beside it",
                     m->parts[i].source.path);
    }
    m->whole = m->parts[0].source;
    if (m->count > 1 || is_cylindrical(m->whole.georef))
        join(node, m);
    if (o->bounds.count > 0)
        cut_to_bounds(node, m, o->bounds.values);
}

uint64_t mosaic_memory(const mosaic *m, bool must_be_held)
{
    double most = 0;
    for (const part *p = m->parts; p < m->parts + m->count; p++)
        if (!p->codec->region)
            most = oro_max(most, (double)(p->source.width * p->source.height));
        else if (is_held(p) || must_be_held || m->count > 1)
            most = oro_max(most, (double)p->window.width * p->window.height);
    return ((uint64_t)most + (uint64_t)(m->count > 1 ? m->whole.width * m->whole.height : 0)) *
           sizeof(float);
}

typedef struct {
    const part *part;
    oro_view into; /* from the corner of `rect` */
    oro_rect rect; /* of the mosaic */
    int64_t x, y;  /* where the part's window lies on the mosaic, if it is aligned */
    warp warp;     /* otherwise: from `rect` to the window */
    bool may_overshoot;
} pasting;

static float pasted_value(const pasting *job, int64_t x, int64_t y)
{
    const part *p = job->part;
    if (!job->warp.knots)
        return p->samples[(job->rect.y + y - job->y) * p->window.width + job->rect.x + x - job->x];
    const oro_point place = warped(&job->warp, x, y);
    return is_within(place, p->window.width, p->window.height)
               ? value_between(p->samples, p->window.width, p->window.height, place,
                               job->may_overshoot)
               : NAN;
}

static void paste_rows(oro_node *node, void *context, int64_t task)
{
    (void)node;
    const pasting *job = context;
    for (int64_t y = task * ROWS_PER_TASK;
         y < at_most((task + 1) * ROWS_PER_TASK, job->rect.height); y++) {
        float *row = oro_view_row(&job->into, 0, y);
        for (int64_t x = 0; x < job->rect.width; x++) {
            const float value = pasted_value(job, x, y);
            row[x] = isnan(value) ? row[x] : value;
        }
    }
}

/* Where parts overlap the later wins, except in its voids. */
static void paste(oro_node *node, const read_options *o, part *p, const mosaic *m)
{
    const lattice all = lattice_of_source(&m->whole), file = lattice_of_source(&p->source),
                  window = lattice_within(&file, p->window);
    pasting job = {.part = p, .may_overshoot = o->overshoot};
    const bool is_copy = is_aligned(node, &window, &all, &job.x, &job.y);
    const double half_cell = oro_max(p->source.spacing_x / m->whole.spacing_x,
                                     p->source.spacing_y / m->whole.spacing_y) /
                             2;
    job.rect = samples_in(footprint(node, &window, &all), is_copy ? 0 : half_cell + 1, &all);
    if (job.rect.width == 0)
        return;
    load_part(node, o, p);
    hold_part(node, p);
    apply_scale(p->scale, p->samples, (int64_t)p->window.width * p->window.height);
    const lattice covered = lattice_within(&all, job.rect);
    if (!is_copy)
        job.warp = make_warp(node, &covered, &window);
    job.into = oro_view_at((oro_view){m->joined.samples, all.width, 0}, job.rect.x, job.rect.y);
    oro_parallel(node, parts_of(job.rect.height, ROWS_PER_TASK), paste_rows, &job);
    oro_release(node, job.warp.knots);
    oro_release(node, p->samples);
}

static void load_parts(oro_node *node, const read_options *o, mosaic *m)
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
}

static void mend(oro_node *node, double void_value, mosaic *m)
{
    const int64_t count = m->whole.width * m->whole.height;
    float *samples = m->joined.samples;
    uint8_t *marks = oro_alloc(node, count, 1);
    for (int64_t i = 0; i < count; i++)
        marks[i] = (bool)isnan(samples[i]);
    if (!memchr(marks, 1, (size_t)count)) {
        oro_release(node, marks);
        return;
    }
    m->is_void = marks;
    if (oro_given(void_value)) {
        apply_scale(m->joined.scale, samples, count);
        m->joined.scale = METERS;
        for (int64_t i = 0; i < count; i++)
            samples[i] = marks[i] ? (float)void_value : samples[i];
    } else if (memchr(marks, 0, (size_t)count)) {
        fill_voids(node, samples, marks, m->whole.width, m->whole.height);
    } else {
        oro_fail(node, "\"%s\" holds no heights: every sample is a void", m->whole.path);
    }
}

void load_mosaic(oro_node *node, const read_options *o, double void_value, mosaic *m)
{
    if (m->count > 1) {
        load_parts(node, o, m);
    } else {
        m->joined = m->parts[0];
        load_part(node, o, &m->joined);
    }
    if (m->joined.has_voids)
        mend(node, void_value, m);
}
