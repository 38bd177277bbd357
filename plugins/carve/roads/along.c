/* Rounds and spreads values along the strokes. */
#include "network.h"

int64_t stop_beside(const earthworks *e, stroke s, int64_t k, int64_t way)
{
    for (int64_t next = k + way;; next += way) {
        if ((next < s.first || next == s.end) && !s.is_closed)
            return k;
        next = next < s.first ? s.end - 1 : next == s.end ? s.first : next;
        if (!same_place(place_of(e, next), place_of(e, k)))
            return next;
    }
}

/* A closed stroke is rounded with a lap before it and one after it. */
void round_along(const network *n, stroke s, double *values, bool sided, double length)
{
    const stop *stops = n->works->stops.items + s.first;
    const int64_t count = s.end - s.first, laps = s.is_closed ? 3 : 1;
    const double lap = stops[count - 1].along;
    profile_point *road = oro_alloc(n->node, laps * count, sizeof *road);
    for (int64_t turn = 0; turn < laps; turn++)
        for (int64_t k = 0; k < count; k++)
            road[turn * count + k] =
                (profile_point){.along = stops[k].along + (double)turn * lap,
                                .low = -INFINITY,
                                .high = INFINITY,
                                .z = values[stops[k].station] * (sided ? stops[k].way : 1)};
    round_profile(n->node, road, laps * count, oro_min(length, lap));
    for (int64_t k = 0; k < count; k++)
        values[stops[k].station] = road[laps / 2 * count + k].z * (sided ? stops[k].way : 1);
    oro_release(n->node, road);
}

/* A change fades out over at least so many meters, and over so many for each of its own. */
#define SHORTEST_FADE 30
#define FADE_PER_METER 50

typedef struct {
    double along, change;
} anchor;

static double faded(anchor from, double along, double gap)
{
    if (from.change == 0)
        return 0;
    const double length = oro_min(gap, SHORTEST_FADE + FADE_PER_METER * fabs(from.change));
    const double u = oro_min(fabs(along - from.along) / oro_max(length, 1e-300), 1);
    return from.change * (1 - u * u * (3 - 2 * u));
}

static int64_t next_changed(const stop *stops, const double *changes, int64_t k, int64_t end,
                            int64_t way)
{
    while (k != end && !oro_given(changes[stops[k].station]))
        k += way;
    return k;
}

static anchor anchor_at(stop at, const double *changes, bool sided, double shift)
{
    return (anchor){at.along + shift, changes[at.station] * (sided ? at.way : 1)};
}

static void spread_along(const stop *stops, stroke s, const double *changes, bool sided,
                         double *values)
{
    const int64_t first = next_changed(stops, changes, s.first, s.end, 1);
    if (first == s.end)
        return;
    const int64_t last = next_changed(stops, changes, s.end - 1, first, -1);
    const double lap = s.is_closed ? stops[s.end - 1].along : INFINITY;
    anchor behind = anchor_at(stops[last], changes, sided, -lap);
    for (int64_t k = s.first; k < s.end; k++) {
        const int64_t next = next_changed(stops, changes, k, s.end, 1);
        const anchor ahead =
            anchor_at(stops[next < s.end ? next : first], changes, sided, next < s.end ? 0 : lap);
        for (const double gap = ahead.along - behind.along; k < next; k++)
            values[stops[k].station] +=
                (faded(behind, stops[k].along, gap) + faded(ahead, stops[k].along, gap)) *
                (sided ? stops[k].way : 1);
        if (k < s.end)
            values[stops[k].station] += changes[stops[k].station];
        behind = ahead;
    }
}

void spread_changes(const network *n, const double *changes, bool sided, double *values)
{
    const earthworks *e = n->works;
    oro_progress(n->node, 0.5);
    for (int64_t k = 0; k < e->strokes.count; k++)
        spread_along(e->stops.items, e->strokes.items[k], changes, sided, values);
}
