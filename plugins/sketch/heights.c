#include "heights.h"
#include "within.h"
#include <orograph/kit/segment.h>

/* As a share of the falloff: the length below which segments join into a chord, so that a finely
 * drawn curve costs no more than a sketch. */
#define CHORD_LENGTH (1.0 / 6)

/* In such lengths: the side of the squares within which they do. Unlike a count from the line's
 * start, those stay where they are when another part of the line is moved. */
#define CHORD_SQUARE 1.3

/* In meters; keeps the weights finite on the line itself. */
#define TINY 1e-9

/* In a chord's unit, which is its length and its reach together. */
#define OUT_OF_REACH 2.0

enum { LANES = 8 };

/* Of the others, those that stand for runs have the nearest point's z to keep them exact. */
static double clearance_of(oro_point end, const chord *own, const chord *first, const chord *last,
                           double most)
{
    for (const chord *other = first; other <= last; other++)
        if (other != own && !other->is_run)
            most = oro_min(most, segment_distance(other->from, other->to, end));
    return most;
}

static bool leaves_square(const line_segment *s, double side)
{
    return oro_floor(s->from.x / side) != oro_floor(s->to.x / side) ||
           oro_floor(s->from.y / side) != oro_floor(s->to.y / side);
}

/* Whether a segment goes on the chord of the one before it. */
static bool joins(const line_segment *before, const line_segment *s, double shortest)
{
    return plan_distance(before->from, before->to) < shortest &&
           plan_distance(s->from, s->to) < shortest &&
           !leaves_square(before, CHORD_SQUARE * shortest);
}

void start_ring_at_chord(oro_node *node, const linework *work, const polyline *line, double falloff)
{
    line_segment *all = work->segments + line->first;
    const int64_t count = line->end - line->first;
    int64_t start = 0;
    while (start < count &&
           joins(&all[(start + count - 1) % count], &all[start], CHORD_LENGTH * falloff))
        start++;
    const uint64_t mark = oro_scratch_mark(node);
    const line_segment *copy =
        memcpy(oro_scratch(node, count, sizeof *all), all, (size_t)count * sizeof *all);
    for (int64_t i = 0; i < count; i++)
        all[i] = copy[(start + i) % count];
    oro_scratch_rewind(node, mark);
}

double add_chords(oro_node *node, const linework *work, const polyline *line, double falloff,
                  chord_list *chords)
{
    const double shortest = CHORD_LENGTH * falloff;
    const int64_t start = chords->count;
    double near = 0, whole = 0;
    for (int64_t first = line->first, end; first < line->end; first = end) {
        const line_segment *s = &work->segments[first];
        const bool is_run = plan_distance(s->from, s->to) < shortest;
        double length = 0, radius = 0;
        for (end = first; end < line->end; end++, s++) {
            if (end > first && !joins(s - 1, s, shortest))
                break;
            length += plan_distance(s->from, s->to);
            radius = oro_max(radius, oro_max(s->from_radius, s->to_radius));
        }
        ARRAY_PUSH(node, chords,
                   (chord){work->segments[first].from, work->segments[end - 1].to, radius,
                           radius + falloff +
                               (is_run ? oro_clamp(length / 2, shortest, falloff / 2) : shortest),
                           0, is_run});
        near = oro_max(near, is_run ? oro_max(radius, CHORD_SHOWS * falloff) : radius);
        whole += length;
    }
    chord *first = &chords->items[start], *last = &ARRAY_LAST(chords);
    first->clear = clearance_of(first->from, first, first, last, oro_min(falloff, whole));
    last->clear = clearance_of(last->to, last, first, last, oro_min(falloff, whole));
    return near;
}

/* A chord in a unit that keeps floats in range. u is along it from its start, and v is across. */
typedef struct {
    double unit, z, rise;
    float east, south, length, per_reach;
} chord_frame;

/* Roots and quotients take most of the time, and floats are ample for a weight. `x` and `y` count
 * from the chord's start, in its unit. */
ORO_INLINE void add_run(chord_frame c, const float *x, float y, const double *lifts, int32_t count,
                        double *restrict weights, double *restrict moments)
{
    const float tiny = 1e-9f, length = c.length + tiny;
    const double weighting = c.unit * c.unit, rise = weighting * c.rise;
    for (int32_t i = 0; i < count; i++) {
        const float u = x[i] * c.east + y * c.south, past = u - c.length,
                    v = y * c.east - x[i] * c.south;
        const float off = v * v + (lifts ? (float)(lifts[i] * weighting) : 0);
        const float beyond = u - oro_minf(u, c.length) + oro_minf(u, 0);
        const float fade = 1 - unit_clamp((beyond * beyond + v * v) * c.per_reach);
        const float to_a = sqrtf(u * u + off) + tiny, to_b = sqrtf(past * past + off) + tiny;
        const float both = to_a * to_b, dot = u * past + off, apart = both + fabsf(dot);
        /* 1 / (both + dot), in the form that does not cancel. */
        const float above = dot < 0 ? apart : 1, below = dot < 0 ? length * length * off : apart;
        const float weight = fade * fade * length * above / (both * (below + tiny * tiny));
        const double own = (double)(weight * (to_a + to_b)) * weighting;
        weights[i] += own;
        moments[i] += own * c.z + (double)(weight * to_a) * rise;
    }
}

/* Those among some columns that lie from `west` to `east`, and a few more to fill vectors. */
ORO_INLINE column_range columns_between(double west, double east, column_range among, int32_t width)
{
    const int32_t first = (int32_t)oro_clamp(west, among.first, among.end),
                  end = (int32_t)oro_clamp(east + 1, first, among.end);
    const int32_t whole = (end - first + LANES - 1) & -LANES, count = whole < width ? whole : width;
    const int32_t start = first < width - count ? first : width - count;
    return (column_range){start, start + count};
}

void add_height(oro_node *node, const chord *piece, const column_range *rows, const double *lifts,
                const pull_map *onto)
{
    const box own = box_around(piece->from, piece->to, 0);
    const window part = window_of(onto->grid, onto->rect, box_grown(own, piece->reach));
    if (window_is_empty(part))
        return;
    const double length = plan_distance(piece->from, piece->to), unit = 1 / (length + piece->reach);
    const oro_point way = length > 0 ? plan_heading(piece->from, piece->to) : (oro_point){1, 0, 0};
    const chord_frame frame = {
        unit,
        piece->from.z,
        piece->to.z - piece->from.z,
        (float)way.x,
        (float)way.y,
        (float)(length * unit),
        (float)oro_min(1 / (piece->reach * unit * piece->reach * unit), 1e30)};
    const int32_t width = onto->rect.width;
    const uint64_t mark = oro_scratch_mark(node);
    float *x = oro_scratch(node, width, sizeof *x);
    for (int32_t i = 0; i < width; i++)
        x[i] = (float)oro_clamp((onto->x[i] - piece->from.x) * unit, -OUT_OF_REACH, OUT_OF_REACH);
    const double per_cell = 1 / onto->grid->spacing;
    for (int64_t row = part.top; row < part.bottom; row++) {
        const double y = oro_grid_y(onto->grid, onto->rect.y + row);
        const double off = y - oro_clamp(y, own.north, own.south);
        const double aside = sqrt(oro_max(1.001 * piece->reach * piece->reach - off * off, 0));
        const column_range columns =
            columns_between((own.west - aside - onto->x[0]) * per_cell,
                            (own.east + aside - onto->x[0]) * per_cell + 0.5, rows[row], width);
        const int32_t left = columns.first, count = columns.end - left;
        const int64_t start = row * width + left;
        const float south =
            (float)oro_clamp((y - piece->from.y) * unit, -OUT_OF_REACH, OUT_OF_REACH);
        if (lifts)
            add_run(frame, x + left, south, lifts + start, count, onto->pull + start,
                    onto->moment + start);
        else
            add_run(frame, x + left, south, NULL, count, onto->pull + start, onto->moment + start);
    }
    oro_scratch_rewind(node, mark);
}

/* Around the end of a straight line the mean is a cone: the z of the place that is as far back
 * along the line as the sample is from the end. */
static void correct_end(oro_point end, oro_point inner, double clear, const pull_map *onto)
{
    const oro_point out = plan_heading(inner, end);
    const double grade = (end.z - inner.z) / (plan_distance(inner, end) + TINY);
    const oro_rect part = rect_within(onto->grid, onto->rect, box_around(end, end, clear));
    const int64_t left = part.x - onto->rect.x;
    for (int64_t row = part.y; row < part.y + part.height; row++) {
        const int64_t start = (row - onto->rect.y) * onto->rect.width + left;
        const double *x = onto->x + left, *weights = onto->pull + start;
        const double south = oro_grid_y(onto->grid, row) - end.y;
        double *restrict moments = onto->moment + start;
        for (int32_t i = 0; i < part.width; i++) {
            const double east = x[i] - end.x, past = east * out.x + south * out.y;
            const double distance = sqrt(east * east + south * south) + TINY;
            const double fade = oro_max(1 - distance / (clear + TINY), 0);
            const double bias = distance + past * (distance - past) / (2 * distance);
            moments[i] += weights[i] * grade * bias * fade * fade;
        }
    }
}

void correct_ends(const chord *first, const chord *last, const pull_map *onto)
{
    correct_end(first->from, first->to, first->clear, onto);
    correct_end(last->to, last->from, last->clear, onto);
}
