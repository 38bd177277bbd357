/* Rows of darts along paths, as houses, lamps or an avenue's trees stand. */
#include "scatter.h"

#include "common/places.h"
#include <orograph/kit/stop.h>

/* Of the room that a dart has from its own path's edge, the share that it needs from every other.
 * It is below 1 for the sake of its own path's bends. */
#define LEAST_VERGE 0.8

/* Of the distance between neighbors on a straight street, the share that any two darts keep. */
#define LEAST_ROOM 0.7

/* Darts that are nearer than this share of that room count as one, so a heap of paths is cheap. */
#define SAME_SPOT (1.0 / 32)

enum { MOST_PIECES = 64 /* of a segment */ };

typedef struct {
    const scatter *s;
    oro_node *node;
    linework roads;
    const oro_field *bridges, *tunnels;
    box area; /* with the darts that could crowd one of the scatter's own */
    dart_list darts;
} lining;

static double room_between(const scatter *s)
{
    const bool has_two_rows = s->offset > 0 && s->side == SIDE_BOTH;
    return LEAST_ROOM * (has_two_rows ? oro_min(s->spacing, 2 * s->offset) : s->spacing);
}

/* The roads above ground, in pieces of about a spacing. The boxes of long slanting segments would
 * hold far too many darts. */
typedef struct {
    ARRAY(box) boxes;
    ARRAY(int32_t) segments;
    buckets index;
} road_pieces;

static road_pieces cut_roads(const lining *l)
{
    road_pieces pieces = {0};
    const bucket_hits hits =
        buckets_find(l->node, &l->roads.index, box_grown(l->area, l->s->offset));
    /* In a random order a search among dense roads soon meets one that is in the way. */
    for (int64_t i = 1; i < hits.count; i++) {
        const uint64_t other = oro_hash(0, i) % (uint64_t)(i + 1);
        const int32_t own = hits.items[i];
        hits.items[i] = hits.items[other];
        hits.items[other] = own;
    }
    for (int64_t i = 0; i < hits.count; i++) {
        const line_segment *road = &l->roads.segments[hits.items[i]];
        const double count =
            ceil(oro_clamp(plan_distance(road->from, road->to) / l->s->spacing, 1, MOST_PIECES));
        for (int32_t k = 0; k < count && !is_marked(l->tunnels, road); k++) {
            ARRAY_PUSH(l->node, &pieces.boxes,
                       box_around(segment_point(road->from, road->to, k / count),
                                  segment_point(road->from, road->to, (k + 1) / count),
                                  oro_max(road->from_radius, road->to_radius)));
            ARRAY_PUSH(l->node, &pieces.segments, hits.items[i]);
        }
    }
    pieces.index = buckets_build(l->node, pieces.boxes.items, pieces.boxes.count);
    return pieces;
}

static bool is_in_the_way(const lining *l, const road_pieces *pieces, const dart *d)
{
    const oro_point place = {d->x, d->y, 0};
    const line_segment *own = &l->roads.segments[d->segment];
    const double verge = l->s->offset - oro_mix(own->from_radius, own->to_radius,
                                                segment_nearest(own->from, own->to, place));
    const double needed = LEAST_VERGE * oro_max(verge, 0);
    bucket_walk near = buckets_walk(&pieces->index, box_around(place, place, needed), INT64_MAX);
    for (int32_t k; (k = buckets_next(&near)) >= 0;) {
        const line_segment *road = &l->roads.segments[pieces->segments.items[k]];
        if ((verge > 0 || road->line != own->line) && distance_from_edge(road, place) < needed)
            return true;
    }
    return false;
}

/* Clockwise from north, from 0 up to 360. */
static float degrees_of(oro_point way)
{
    const float degrees = (float)(oro_atan2(-way.x, way.y) * (180 / ORO_PI) + 180);
    return degrees < 360 ? degrees : 0;
}

/* `right` is 1 for the right side, -1 for the left and 0 for the line itself. */
static void add_dart(lining *l, const line_segment *road, double t, double right)
{
    const oro_point way = plan_heading(road->from, road->to), out = plan_right(way);
    const oro_point place =
        plan_step(segment_point(road->from, road->to, t), out, right * l->s->offset);
    if (!area_holds(l->area, place.x, place.y))
        return;
    const uint64_t hash = place_hash(l->node->seed, place.x, place.y);
    const oro_point facing = right != 0 ? (oro_point){-right * out.x, -right * out.y, 0} : way;
    ARRAY_PUSH(l->node, &l->darts,
               (dart){place.x, place.y, hash, .direction = degrees_of(facing),
                      .segment = (int32_t)(road - l->roads.segments)});
}

/* Meters along a line to its first station, and from each to the next. */
typedef struct {
    double start, step, count;
} stations;

/* They leave as much room at both ends, and go evenly around a lap. */
static stations stations_of(const lining *l, const polyline *line)
{
    const line_segment *first = &l->roads.segments[line->first];
    const line_segment *last = &l->roads.segments[line->end - 1];
    const double length = last->along + plan_distance(last->from, last->to);
    const double count = oro_round(length / l->s->spacing);
    const double step =
        count > 0 && same_place(first->from, last->to) ? length / count : l->s->spacing;
    return (stations){(length - (count - 1) * step) / 2, step, count};
}

/* The number of the first station that lies at least so many meters along. */
static int64_t station_from(stations all, double along)
{
    return (int64_t)oro_clamp(ceil((along - all.start) / all.step), 0, all.count);
}

/* Where, in meters from its start, a segment enters and leaves a box. It may miss it. */
static void stretch_within(const line_segment *road, box area, double *from, double *to)
{
    const oro_point way = plan_heading(road->from, road->to);
    const double starts[] = {road->from.x, road->from.y}, ways[] = {way.x, way.y};
    const double lows[] = {area.west, area.north}, highs[] = {area.east, area.south};
    *from = 0;
    *to = plan_distance(road->from, road->to);
    for (int32_t axis = 0; axis < 2; axis++) {
        if (ways[axis] == 0)
            continue;
        const double a = (lows[axis] - starts[axis]) / ways[axis];
        const double b = (highs[axis] - starts[axis]) / ways[axis];
        *from = oro_max(*from, oro_min(a, b));
        *to = oro_min(*to, oro_max(a, b));
    }
}

/* Goes through the stations whose darts may lie in the area, and returns their number. */
static double visit_stations(lining *l, bool adds_darts)
{
    const scatter *s = l->s;
    const box near = box_grown(l->area, s->offset + s->spacing);
    const bucket_hits hits = buckets_find(l->node, &l->roads.index, near);
    double count = 0;
    for (int64_t i = 0; i < hits.count; i++) {
        const line_segment *road = &l->roads.segments[hits.items[i]];
        if (is_marked(l->bridges, road) || is_marked(l->tunnels, road))
            continue;
        const stations all = stations_of(l, &l->roads.lines[road->line]);
        double from, to;
        stretch_within(road, near, &from, &to);
        const int64_t first = station_from(all, road->along + from);
        const int64_t end = station_from(all, road->along + to);
        count += oro_max((double)(end - first), 0);
        for (int64_t k = first; adds_darts && k < end; k++) {
            const double t = (all.start + (double)k * all.step - road->along) /
                             plan_distance(road->from, road->to);
            if (s->side != SIDE_RIGHT)
                add_dart(l, road, t, s->offset > 0 ? -1 : 0);
            if (s->side != SIDE_LEFT && s->offset > 0)
                add_dart(l, road, t, 1);
            heed_stop(l->node);
        }
    }
    return count;
}

/* Keeps the darts of an area that no earlier one crowds, as at a corner of two streets.
 * Whether that one stays itself does not count, so that all windows agree. */
static void drop_crowded(oro_node *node, box area, double room, dart_list *darts)
{
    const int64_t count = darts->count;
    box *places = oro_alloc(node, count, sizeof *places);
    for (int64_t i = 0; i < count; i++)
        places[i] =
            (box){darts->items[i].x, darts->items[i].y, darts->items[i].x, darts->items[i].y};
    const buckets index = buckets_build(node, places, count);
    darts->count = 0;
    for (int64_t i = 0; i < count; i++) {
        const oro_point own = {places[i].west, places[i].north, 0};
        bucket_walk near = buckets_walk(&index, box_around(own, own, room), i);
        bool stays = area_holds(area, own.x, own.y);
        for (int32_t k; stays && (k = buckets_next(&near)) >= 0;)
            stays = plan_distance(own, (oro_point){places[k].west, places[k].north, 0}) >= room;
        if (stays)
            darts->items[darts->count++] = darts->items[i];
        heed_stop(node);
    }
    buckets_release(node, &index);
    oro_release(node, places);
}

static void clear_the_way(const lining *l, dart_list *darts)
{
    const road_pieces pieces = cut_roads(l);
    const int64_t count = darts->count;
    darts->count = 0;
    for (int64_t i = 0; i < count; i++) {
        if (!is_in_the_way(l, &pieces, &darts->items[i]))
            darts->items[darts->count++] = darts->items[i];
        heed_stop(l->node);
    }
    buckets_release(l->node, &pieces.index);
    oro_release(l->node, pieces.boxes.items);
    oro_release(l->node, pieces.segments.items);
}

dart_list roadside_darts(const scatter *s, oro_node *node)
{
    const double room = room_between(s), margin = (1 + SAME_SPOT) * room;
    lining l = {s,
                node,
                linework_near(node, PORT_ALONG, LINEWORK_SPARES_INFIELDS, margin + 2 * s->offset),
                marks_of(node->in[PORT_ALONG], "bridge"),
                marks_of(node->in[PORT_ALONG], "tunnel"),
                .area = box_grown(s->area, margin)};
    check_point_count(s, node, 2 * visit_stations(&l, false));
    visit_stations(&l, true);
    dart_list darts = sort_by_hash(node, l.darts);
    drop_crowded(node, box_grown(s->area, room), SAME_SPOT * room, &darts);
    clear_the_way(&l, &darts);
    drop_crowded(node, s->area, room, &darts);
    return darts;
}
