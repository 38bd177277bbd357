#include "files/read/survey.h"

#include <float.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "files/codecs/strips.h"
#include "files/read/voids.h"

enum { BAND_SAMPLES = 1 << 17 };

/* A pass over the file in bands of whole rows. */
typedef struct {
    survey *survey;
    float *into;
    atomic_int_least64_t voids;
} pass;

static int32_t band_rows(const oro_source *source)
{
    return (int32_t)parts_of(BAND_SAMPLES, source->width);
}

static oro_rect band_at(const oro_source *source, int64_t index)
{
    const int64_t top = index * band_rows(source);
    return (oro_rect){0, top, (int32_t)source->width,
                      at_most(source->height - top, band_rows(source))};
}

static void for_each_band(oro_node *node, pass *p, oro_task *task)
{
    const oro_source *source = &p->survey->source;
    oro_parallel(node, parts_of(source->height, band_rows(source)), task, p);
}

/* Infinities are no heights either. */
static inline bool is_void(float value)
{
    return !(fabsf(value) <= FLT_MAX);
}

static void count_voids(oro_node *node, void *context, int64_t index)
{
    pass *p = context;
    const oro_rect band = band_at(&p->survey->source, index);
    const int32_t count = band.width * band.height;
    const oro_view view = {oro_scratch(node, count, sizeof(float)), band.width, 0};
    survey_values(node, p->survey, band, &view);
    int32_t voids = 0;
    for (int32_t i = 0; i < count; i++)
        voids += is_void(view.data[i]);
    atomic_fetch_add(&p->voids, voids);
}

static void copy_band(oro_node *node, void *context, int64_t index)
{
    const pass *p = context;
    const oro_rect band = band_at(&p->survey->source, index);
    survey_values(node, p->survey, band, &(oro_view){p->into + band.y * band.width, band.width, 0});
}

static void mend(oro_node *node, survey *s)
{
    oro_source *source = &s->source;
    const int64_t count = source->width * source->height;
    if (!source->samples) {
        pass p = {.survey = s, .into = oro_alloc(node, count, sizeof(float))};
        for_each_band(node, &p, copy_band);
        source->samples = p.into;
    }
    const float *samples = source->samples;
    uint8_t *marks = s->is_void = oro_alloc(node, count, 1);
    for (int64_t i = 0; i < count; i++)
        marks[i] = is_void(samples[i]);
    if (!memchr(marks, 0, (size_t)count))
        oro_fail(node, "\"%s\" holds no heights: every sample is a void", source->path);
    fill_voids(node, source->samples, s->is_void, source->width, source->height);
}

void load_survey(oro_node *node, survey *s)
{
    s->source.stream = oro_open(node, s->source.path);
    if (s->codec->load)
        s->codec->load(node, &s->source);
    pass p = {.survey = s};
    if (!s->source.has_no_voids)
        for_each_band(node, &p, count_voids);
    if (atomic_load(&p.voids) > 0)
        mend(node, s);
    if (s->source.samples)
        oro_close(node, s->source.stream);
}

void survey_values(oro_node *node, const survey *s, oro_rect rect, const oro_view *into)
{
    const oro_source *source = &s->source;
    if (!source->samples) {
        s->codec->region(node, source, rect, into);
        return;
    }
    const oro_view all = {source->samples, source->width, 0};
    oro_view_copy(*into, oro_view_at(all, rect.x, rect.y), 1, rect);
}
