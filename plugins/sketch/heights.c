#include "heights.h"
#include "within.h"
#include <orograph/kit/segment.h>

/* As shares of the falloff: the length below which segments join into a chord, so that a finely
 * drawn curve costs no more than a sketch; and how near the line that would show. */
#define CHORD_LENGTH (1.0 / 6)
#define CHORD_SHOWS (1.0 / 24)

/* In such lengths: the side of the squares within which they do. Unlike a count from the line's
 * start, those stay where they are when another part of the line is moved. */
#define CHORD_SQUARE 1.3

/* In meters; keeps the weights finite on the line itself. */
#define TINY 1e-9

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
            if (end > first && (!is_run || plan_distance(s->from, s->to) >= shortest ||
                                leaves_square(s - 1, CHORD_SQUARE * shortest)))
                break;
            length += plan_distance(s->from, s->to);
            radius = oro_max(radius, oro_max(s->from_radius, s->to_radius));
        }
        ARRAY_PUSH(node, chords,
                   (chord){work->segments[first].from, work->segments[end - 1].to,
                           radius + falloff + (is_run ? oro_max(shortest, length / 2) : shortest),
                           0, is_run});
        near = oro_max(near, is_run ? oro_max(radius, CHORD_SHOWS * falloff) : radius);
        whole += length;
    }
    chord *first = &chords->items[start], *last = &ARRAY_LAST(chords);
    first->clear = clearance_of(first->from, first, first, last, oro_min(falloff, whole));
    last->clear = clearance_of(last->to, last, first, last, oro_min(falloff, whole));
    return near;
}

static void add_run(chord c, const double *x, double y, int32_t count, double *restrict weights,
                    double *restrict moments)
{
    const double length = plan_distance(c.from, c.to) + TINY, per_reach = 1 / (c.reach * c.reach);
    for (int32_t i = 0; i < count; i++) {
        const double ax = c.from.x - x[i], ay = c.from.y - y, bx = c.to.x - x[i], by = c.to.y - y;
        const double to_a = sqrt(ax * ax + ay * ay) + TINY, to_b = sqrt(bx * bx + by * by) + TINY;
        const double both = to_a * to_b, dot = ax * bx + ay * by;
        const double fade = oro_max(
            1 - segment_distance_squared(c.from, c.to, (oro_point){x[i], y, 0}) * per_reach, 0);
        const double weight = fade * fade * length / (both * oro_max(both + dot, TINY * TINY));
        weights[i] += weight * (to_a + to_b);
        moments[i] += weight * (to_b * c.from.z + to_a * c.to.z);
    }
}

void add_height(const chord *piece, const pull_map *onto)
{
    const box bounds = box_around(piece->from, piece->to, piece->reach);
    const oro_rect part = rect_within(onto->grid, onto->rect, bounds);
    const int64_t left = part.x - onto->rect.x;
    for (int64_t row = part.y; row < part.y + part.height; row++) {
        const int64_t start = (row - onto->rect.y) * onto->rect.width + left;
        add_run(*piece, onto->x + left, oro_grid_y(onto->grid, row), part.width, onto->pull + start,
                onto->moment + start);
    }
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
