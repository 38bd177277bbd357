/* Loads a file's samples, and looks them over for voids and for likely misreadings. */
#include "files/read/part.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "common/counts.h"

/* A band fits in cache, unless a thinner one would decode a file's tiles many times over. */
enum { BAND_SAMPLES = 1 << 17, USUAL_TILE_ROWS = 256, MOST_BAND_SAMPLES = 1 << 23 };

/* Up to here a window is decoded once and kept, which costs less than decoding it by region. */
enum { MOST_HELD_SAMPLES = 1 << 26 };

/* No ground on Earth lies outside these. */
enum { LOWEST_USUAL = -9000, HIGHEST_USUAL = 9000 };

/* What programs put in voids without saying so. */
static const float usual_marks[] = {-32768, -32767, -9999, -99999, -999999};

typedef struct {
    int64_t voids, absurd, marks[ORO_COUNT(usual_marks)];
    int64_t high;      /* above any mountain */
    int64_t fractions; /* between 0 and 1 */
    int64_t beyond;    /* well outside 0 to 1 */
} tally;

/* A pass over the window in bands of whole rows. */
typedef struct {
    part *part;
    float marks[2]; /* of voids, by the graph and by a sidecar; or NaN */
    float *into;
    tally *tallies;
} pass;

static int32_t band_rows(const part *p)
{
    const int64_t rows = parts_of(BAND_SAMPLES, p->window.width);
    const bool is_decoded = !p->samples && p->source.loads_window;
    return is_decoded && rows < USUAL_TILE_ROWS
               ? at_most(parts_of(MOST_BAND_SAMPLES, p->window.width), USUAL_TILE_ROWS)
               : (int32_t)rows;
}

static int64_t band_count(const part *p)
{
    return parts_of(p->window.height, band_rows(p));
}

static oro_rect band_at(const part *p, int64_t index)
{
    const int64_t top = index * band_rows(p);
    return (oro_rect){0, top, p->window.width, at_most(p->window.height - top, band_rows(p))};
}

static inline bool is_void(float value, const float *marks)
{
    return !(fabsf(value) < ABSURD_VALUE) | (value == marks[0]) | (value == marks[1]);
}

static void count_oddities(const float *values, int32_t count, const float *marks, tally *t)
{
    for (int32_t i = 0; i < count; i++) {
        const float value = values[i];
        if (is_void(value, marks))
            t->absurd += isfinite(value) && value != marks[0] && value != marks[1];
        else if (value > HIGHEST_USUAL)
            t->high++;
        else if (value < LOWEST_USUAL)
            for (size_t m = 0; m < ORO_COUNT(usual_marks); m++)
                t->marks[m] += value == usual_marks[m];
    }
}

static void tally_band(oro_node *node, void *context, int64_t index)
{
    const pass *job = context;
    const oro_rect band = band_at(job->part, index);
    const int32_t count = band.width * band.height;
    float *values = job->part->samples ? job->part->samples + band.y * band.width
                                       : oro_scratch(node, count, sizeof *values);
    if (!job->part->samples)
        part_values(node, job->part, band, &(oro_view){values, band.width, 0});
    const float marks[] = {job->marks[0], job->marks[1]};
    int32_t voids = 0, unusual = 0, beyond = 0;
    for (int32_t i = 0; i < count; i++) {
        voids += is_void(values[i], marks);
        unusual += fabsf(values[i]) > HIGHEST_USUAL;
        beyond += fabsf(values[i] - 0.5f) > 0.6f;
    }
    tally *t = &job->tallies[index];
    *t = (tally){.voids = voids, .beyond = beyond};
    if (unusual > 0)
        count_oddities(values, count, marks, t);
    for (int32_t i = 0; beyond == 0 && !t->fractions && i < count; i++)
        t->fractions += values[i] > 0 && values[i] < 1 && values[i] != values[0];
}

static tally look_over(oro_node *node, pass *job)
{
    const int64_t count = band_count(job->part);
    job->tallies = oro_alloc(node, count, sizeof *job->tallies);
    oro_parallel(node, count, tally_band, job);
    tally all = {0};
    for (const tally *t = job->tallies; t < job->tallies + count; t++) {
        all.voids += t->voids;
        all.absurd += t->absurd;
        all.high += t->high;
        all.fractions += t->fractions;
        all.beyond += t->beyond;
        for (size_t m = 0; m < ORO_COUNT(usual_marks); m++)
            all.marks[m] += t->marks[m];
    }
    oro_release(node, job->tallies);
    return all;
}

static void warn_of_values(oro_node *node, const read_options *o, const oro_source *source,
                           const tally *t)
{
    if (t->absurd > 0)
        oro_warn(node,
                 "\"%s\" has %" PRId64 " samples past 1e36, which no height can be, so they are "
                 "taken for voids; give their value as \"void\"",
                 source->path, t->absurd);
    if (o->as != AS_HEIGHT || o->encoding)
        return;
    for (size_t m = 0; m < ORO_COUNT(usual_marks) && !oro_given(o->void_value); m++)
        if (t->marks[m] > 0)
            oro_warn(node,
                     "\"%s\" has %" PRId64
                     " samples at %.0f; if they are voids, give void=\"%.0f\"",
                     source->path, t->marks[m], usual_marks[m], usual_marks[m]);
    if (o->range.count > 0 || source->records_range || source->height_unit > 0 ||
        source->is_unitless)
        return;
    if (source->full_scale == 0 && t->fractions > 0 && t->beyond == 0)
        oro_warn(node,
                 "\"%s\" runs from 0 to 1, and is read as meters; give range=\"LOW HIGH\", "
                 "as=\"mask\" or height-unit=\"m\"",
                 source->path);
    if (source->full_scale > 0 && source->georef && t->high > 0)
        oro_warn(node,
                 "\"%s\" has no scale, and %" PRId64
                 " samples above %d m; give \"range\", \"height-unit\" or \"void\"",
                 source->path, t->high, HIGHEST_USUAL);
}

static void copy_band(oro_node *node, void *context, int64_t index)
{
    const pass *job = context;
    const oro_rect band = band_at(job->part, index);
    part_values(node, job->part, band, &(oro_view){job->into + band.y * band.width, band.width, 0});
}

static void mark_band(oro_node *node, void *context, int64_t index)
{
    (void)node;
    const pass *job = context;
    const oro_rect band = band_at(job->part, index);
    float *values = job->part->samples + band.y * band.width;
    const float marks[] = {job->marks[0], job->marks[1]};
    for (int32_t i = 0; i < band.width * band.height; i++)
        values[i] = is_void(values[i], marks) ? NAN : values[i];
}

void hold_part(oro_node *node, part *p)
{
    if (p->samples)
        return;
    pass job = {.part = p,
                .into =
                    oro_alloc(node, (int64_t)p->window.width * p->window.height, sizeof(float))};
    oro_parallel(node, band_count(p), copy_band, &job);
    p->samples = job.into;
    oro_close(node, p->source.stream);
}

bool is_held(const part *p)
{
    const bool is_small = (int64_t)p->window.width * p->window.height <= MOST_HELD_SAMPLES;
    return !p->codec->region ||
           (p->source.loads_window && (is_small || p->source.is_slow_by_region));
}

/* Moves the window's rows to the start of a whole file's samples. */
static float *cut_window(oro_node *node, const oro_source *source, oro_rect window)
{
    if (source->loads_window || (window.width == source->width && window.height == source->height))
        return source->samples;
    for (int64_t y = 0; y < window.height; y++)
        memmove(source->samples + y * window.width,
                source->samples + (window.y + y) * source->width + window.x,
                (size_t)window.width * sizeof(float));
    return oro_resize(node, source->samples, (int64_t)window.width * window.height, sizeof(float));
}

void load_part(oro_node *node, const read_options *o, part *p)
{
    oro_source *source = &p->source;
    source->stream = oro_open(node, source->path);
    if (is_held(p))
        source->window = p->window;
    if (p->codec->load)
        p->codec->load(node, source);
    if (source->samples) {
        p->samples = cut_window(node, source, p->window);
        oro_close(node, source->stream);
    }
    if (source->has_no_voids && !oro_given(o->void_value))
        return;
    pass job = {.part = p,
                .marks = {oro_given(o->void_value)
                              ? (float)oro_clamp(o->void_value, -FLT_MAX, FLT_MAX)
                              : NAN,
                          source->has_void_value ? (float)source->void_value : NAN}};
    const tally found = look_over(node, &job);
    warn_of_values(node, o, source, &found);
    p->has_voids = found.voids > 0;
    if (p->has_voids) {
        hold_part(node, p);
        oro_parallel(node, band_count(p), mark_band, &job);
    }
}

void part_values(oro_node *node, const part *p, oro_rect rect, const oro_view *into)
{
    if (p->samples)
        oro_view_copy(*into,
                      oro_view_at((oro_view){p->samples, p->window.width, 0}, rect.x, rect.y), 1,
                      rect);
    else
        p->codec->region(
            node, &p->source,
            (oro_rect){p->window.x + rect.x, p->window.y + rect.y, rect.width, rect.height}, into);
}

void apply_scale(scale by, float *values, int64_t count)
{
    if (by.low != 0 || by.rise != by.full_scale)
        for (int64_t i = 0; i < count; i++)
            values[i] = (float)(by.low + by.rise * values[i] / by.full_scale);
}
