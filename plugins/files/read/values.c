#include "files/read/values.h"

#include <float.h>
#include <math.h>

#include "common/source.h"

/* No ground on Earth is higher, and little is deeper. */
enum { MOST_USUAL = 9000 };

/* What programs put in voids without saying so. */
static const float usual_marks[USUAL_MARKS] = {-32768, -32767, -9999, -99999, -999999,
                                               9999,   32767,  65535, 99999};

/* Such a value is ground if other ground comes within this share of it. */
static const float NEAR_SHARE = 0.9f;

void_marks declared_marks(const read_options *o, const oro_source *source)
{
    return (void_marks){
        {oro_given(o->void_value) ? (float)oro_clamp(o->void_value, -FLT_MAX, FLT_MAX) : NAN,
         source->has_void_value ? (float)source->void_value : NAN},
        DECLARED_MARKS};
}

static inline bool is_void(float value, float first, float second)
{
    return !(fabsf(value) < ABSURD_VALUE) | (value == first) | (value == second);
}

static void count_unusual(const float *values, int32_t count, const void_marks *marks, tally *t)
{
    for (int32_t i = 0; i < count; i++) {
        const float value = values[i];
        if (!(fabsf(value) > MOST_USUAL) || is_void(value, marks->values[0], marks->values[1]))
            continue;
        int32_t m = 0;
        while (m < USUAL_MARKS && value != usual_marks[m])
            m++;
        if (m < USUAL_MARKS) {
            t->marks[m]++;
        } else {
            t->lowest = oro_minf(value, t->lowest);
            t->highest = oro_maxf(value, t->highest);
        }
    }
}

tally tally_values(const float *values, int32_t count, const void_marks *marks)
{
    const float first = marks->values[0], second = marks->values[1];
    int32_t voids = 0, unusual = 0, beyond = 0;
    for (int32_t i = 0; i < count; i++) {
        const int32_t is_gone = is_void(values[i], first, second);
        voids += is_gone;
        unusual += (fabsf(values[i]) > MOST_USUAL) & (is_gone ^ 1);
        beyond += (fabsf(values[i] - 0.5f) > 0.6f) & (is_gone ^ 1);
    }
    tally t = {.voids = voids, .beyond = beyond};
    if (unusual > 0)
        count_unusual(values, count, marks, &t);
    for (int32_t i = 0; beyond == 0 && !t.fractions && i < count; i++)
        t.fractions += values[i] > 0 && values[i] < 1 && values[i] != values[0];
    return t;
}

void add_tally(tally *sum, const tally *more)
{
    sum->voids += more->voids;
    sum->beyond += more->beyond;
    sum->fractions += more->fractions;
    for (int32_t m = 0; m < USUAL_MARKS; m++)
        sum->marks[m] += more->marks[m];
    sum->lowest = oro_minf(sum->lowest, more->lowest);
    sum->highest = oro_maxf(sum->highest, more->highest);
}

/* Returns how many samples have them. A high one is a void only in a survey of plain heights. */
static int64_t add_usual_marks(const read_options *o, const oro_source *source, const tally *t,
                               void_marks *marks)
{
    const bool is_plain =
        source->georef && !source->is_unitless && !source->records_range && o->range.count == 0;
    int64_t found = 0;
    for (int32_t m = 0; m < USUAL_MARKS; m++) {
        const float near = NEAR_SHARE * usual_marks[m];
        if (t->marks[m] > 0 && (near < 0 ? t->lowest > near : is_plain && t->highest < near)) {
            marks->values[marks->count++] = usual_marks[m];
            found += t->marks[m];
        }
    }
    return found;
}

static void check_bare_values(oro_node *node, const read_options *o, const part *p, const tally *t)
{
    const oro_source *source = &p->source;
    if (source->full_scale > 0 && source->georef && t->highest > MOST_USUAL)
        oro_fail(
            node,
            "\"%s\" has no scale, and whole numbers up to %.0f; give \"range\", \"height-unit\" "
            "or \"void\"",
            source->path, t->highest);
    const bool is_all = o->part.count == 0 && !is_tile_pattern(o->file) &&
                        p->window.width == source->width && p->window.height == source->height;
    if (source->full_scale > 0 || !is_all || !t->fractions || t->beyond > 0)
        return;
    const char *doubt =
        oro_format(node,
                   "\"%s\" runs from 0 to 1; give range=\"LOW HIGH\", as=\"mask\" or "
                   "height-unit=\"m\"",
                   source->path);
    if (!has_own_spacing(o))
        oro_fail(node, "%s", doubt);
    oro_warn(node, "%s, as which it is read", doubt);
}

bool judge_values(oro_node *node, const read_options *o, bool is_mask, const part *p,
                  const tally *t, void_marks *marks)
{
    const oro_source *source = &p->source;
    const bool seeks_marks = !source->encoding && !oro_given(o->void_value);
    const int64_t marked = seeks_marks ? add_usual_marks(o, source, t, marks) : 0;
    if (is_mask && (!p->is_fraction || source->full_scale == 0) && t->beyond > marked)
        oro_fail(node,
                 "\"%s\" runs from 0 to 1 in part, and further elsewhere; give \"range\" or "
                 "height-unit=\"m\"",
                 source->path);
    if (!is_mask && leaves_scale_open(o) && !source->records_range && source->height_unit == 0)
        check_bare_values(node, o, p, t);
    return t->voids + marked > 0;
}

void mark_voids(float *values, int32_t count, const void_marks *marks)
{
    for (int32_t m = 1; m < marks->count; m++) {
        const float first = marks->values[0], other = marks->values[m];
        for (int32_t i = 0; i < count; i++)
            values[i] = is_void(values[i], first, other) ? NAN : values[i];
    }
}
