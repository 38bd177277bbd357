/* Covers each stroke with quadrilaterals. They share a mitered edge where that cannot fold, and
 * elsewhere end square, with a fan in the gap. */
#include "patches.h"

#include <stdlib.h>

/* The cosine of the sharpest turn that is mitered, and the share of a patch that a miter may take.
 */
#define MITER_COSINE 0.9
#define MITER_SHARE 0.45

/* Above any half width. */
#define THROUGH_RANK 1e13
/* Side by side, where a whole patch would let the ground through. */
enum { UNEVEN_LANES = 4 };

/* From one stop to a later one of the same path. */
typedef struct {
    int64_t from, to;
    oro_point way;
    double length, grade;
} reach;

typedef struct {
    const earthworks *works;
    oro_node *node;
    box area;
    patch_list patches;
    ARRAY(reach) reaches; /* of one stroke */
    double v_per_meter;
} paver;

static double half_width_at(const earthworks *e, int64_t k)
{
    return e->stations.widths[e->stops.items[k].station] / 2;
}

static const road_station *road_at(const earthworks *e, int64_t k)
{
    return &e->roads[e->stops.items[k].station];
}

/* Patches are short in a junction, whose surface is not quite a plane. */
static int64_t end_of_reach(const earthworks *e, int64_t from)
{
    const stop *stops = e->stops.items;
    const int64_t needed =
        from + llabs(next_needed(e, stops[from].station, stops[from].way) - stops[from].station);
    int64_t to = from + 1;
    for (; to < needed && to < from + LONGEST_PATCH; to++)
        if (road_at(e, to)->is_tied != road_at(e, from)->is_tied ||
            (road_at(e, to)->is_tied &&
             stops[to].along - stops[from].along >=
                 half_width_at(e, to) / (1 + road_at(e, to)->is_oblique)))
            break;
    return to;
}

static void find_reaches(paver *p, stroke s)
{
    const earthworks *e = p->works;
    double widest = 1e-3;
    p->reaches.count = 0;
    for (int64_t from = s.first, to; from + 1 < s.end; from = to) {
        const bool is_joint = same_place(place_of(e, from), place_of(e, from + 1));
        to = is_joint ? from + 1 : end_of_reach(e, from);
        const oro_point a = place_of(e, from), b = place_of(e, to);
        const double length = plan_distance(a, b);
        if (length > 0)
            ARRAY_PUSH(p->node, &p->reaches,
                       (reach){from, to, plan_heading(a, b), length, (b.z - a.z) / length});
        widest = oro_max(widest, 2 * oro_max(half_width_at(e, from), half_width_at(e, to)));
    }
    /* A texture fits a lap a whole number of times. */
    const double lap = e->stops.items[s.end - 1].along;
    p->v_per_meter = s.is_closed ? oro_max(oro_floor(lap / widest + 0.5), 1) / lap : 1 / widest;
}

/* The corner at `offset`, in half widths, from a stop of a reach. */
static patch_corner corner_at(const paver *p, const reach *r, int64_t k, oro_point offset)
{
    const earthworks *e = p->works;
    const stop at = e->stops.items[k];
    const oro_point right = plan_right(r->way);
    const double side = offset.x * right.x + offset.y * right.y, half = half_width_at(e, k);
    const double tilt = (double)at.way * e->tilts[at.station];
    patch_corner corner = {plan_step(place_of(e, k), offset, half),
                           plan_step(plan_step((oro_point){0}, r->way, r->grade), right, -tilt),
                           oro_clamp((1 + side) / 2, 0, 1), at.along * p->v_per_meter};
    corner.at.z -= tilt * side * half;
    return corner;
}

static void add_patch(paver *p, const reach *r, patch made)
{
    const road_station from = *road_at(p->works, r->from), to = *road_at(p->works, r->to);
    made.storey = storey_of(leaves_ground(&from) ? from : to);
    made.is_on_ground = !leaves_ground(&from) && !leaves_ground(&to);
    if (area_of_corners(made.corners, made.count) > 0 &&
        boxes_meet(box_of_corners(made.corners, made.count), p->area))
        ARRAY_PUSH(p->node, &p->patches, made);
}

static oro_point opposite(oro_point way)
{
    return (oro_point){-way.x, -way.y, 0};
}

static oro_point halfway(oro_point from, oro_point to)
{
    return plan_heading(opposite(from), to);
}

/* A sector of at most half a turn, counter-clockwise from one direction by way of another. */
static void add_fan(paver *p, const reach *r, int64_t k, oro_point from, oro_point middle,
                    oro_point to)
{
    const oro_point offsets[] = {{0, 0, 0},           from, halfway(from, middle), middle,
                                 halfway(middle, to), to};
    patch fan = {.count = ORO_COUNT(offsets), .rank = -1};
    for (int32_t i = 0; i < fan.count; i++) {
        fan.corners[i] = corner_at(p, r, k, offsets[i]);
        fan.corners[i].v += (offsets[i].x * r->way.x + offsets[i].y * r->way.y) *
                            half_width_at(p->works, k) * p->v_per_meter;
    }
    add_patch(p, r, fan);
}

/* The offset of the right-hand corner that two reaches share, or zero if they cannot. */
static oro_point miter_of(const paver *p, const reach *in, const reach *out)
{
    const double cosine = in->way.x * out->way.x + in->way.y * out->way.y;
    const double sine = fabs(in->way.x * out->way.y - in->way.y * out->way.x);
    const double half =
        oro_max(half_width_at(p->works, in->to), half_width_at(p->works, out->from));
    if (cosine < MITER_COSINE ||
        half * sine / (1 + cosine) > MITER_SHARE * oro_min(in->length, out->length))
        return (oro_point){0};
    return plan_right((oro_point){(in->way.x + out->way.x) / (1 + cosine),
                                  (in->way.y + out->way.y) / (1 + cosine), 0});
}

static bool is_zero(oro_point offset)
{
    return offset.x == 0 && offset.y == 0;
}

static void fill_bend(paver *p, const reach *in, const reach *out)
{
    const oro_point a = plan_right(in->way), b = plan_right(out->way);
    const oro_point outward = plan_heading(out->way, in->way);
    if (in->way.x * out->way.y - in->way.y * out->way.x < 0)
        add_fan(p, in, in->to, a, outward, b);
    else
        add_fan(p, in, in->to, opposite(b), outward, opposite(a));
}

/* `before` and `after` are NULL at the ends of an open stroke. */
static void pave_reach(paver *p, const reach *before, const reach *r, const reach *after)
{
    const earthworks *e = p->works;
    const oro_point right = plan_right(r->way), none = {0, 0, 0};
    oro_point back = before ? miter_of(p, before, r) : none,
              front = after ? miter_of(p, r, after) : none;
    if (after && is_zero(front))
        fill_bend(p, r, after);
    if (!before && road_at(e, r->from)->is_hub)
        add_fan(p, r, r->from, opposite(right), opposite(r->way), right);
    if (!after && road_at(e, r->to)->is_hub)
        add_fan(p, r, r->to, right, r->way, opposite(right));

    back = is_zero(back) ? right : back;
    front = is_zero(front) ? right : front;
    const int32_t lanes =
        road_at(e, r->from)->is_oblique || road_at(e, r->to)->is_oblique ? UNEVEN_LANES : 1;
    for (int32_t lane = 0; lane < lanes; lane++) {
        patch quad = {.count = 4,
                      .rank = half_width_at(e, r->from) +
                              THROUGH_RANK * road_at(e, r->from)->is_through};
        for (int32_t k = 0; k < quad.count; k++) {
            const double u = (double)(lane + (k == 1 || k == 2)) / lanes;
            quad.corners[k] = corner_at(p, r, k < 2 ? r->from : r->to,
                                        plan_step(none, k < 2 ? back : front, 2 * u - 1));
            quad.corners[k].u = u;
        }
        add_patch(p, r, quad);
    }
}

patch_list lay_patches(const earthworks *e, oro_node *node, box area)
{
    paver p = {.works = e, .node = node, .area = area};
    for (int64_t number = 0; number < e->strokes.count; number++) {
        const stroke s = e->strokes.items[number];
        find_reaches(&p, s);
        for (int64_t k = 0, count = p.reaches.count; k < count; k++) {
            const reach *all = p.reaches.items;
            pave_reach(&p, k || s.is_closed ? &all[(k + count - 1) % count] : NULL, &all[k],
                       k + 1 < count || s.is_closed ? &all[(k + 1) % count] : NULL);
        }
    }
    oro_release(node, p.reaches.items);
    return p.patches;
}
