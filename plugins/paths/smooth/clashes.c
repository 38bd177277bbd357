/* Finds the spans that smoothing has made to touch. Two chords that do not cross are nearest at an
 * end of one of them, so each span need only look for the ends that lie beside its chord. Those
 * are few even in a track that stands still, where every span's box meets every other's. */
#include "curves.h"
#include <orograph/kit/buckets.h>
#include <orograph/kit/segment.h>

#include <orograph/math.h>

enum { LEAF_ENDS = 8, SEVERAL_PATHS = -1 };

/* A span with more ends beside it, and such an end beside more spans, are made straight untested.
 * That bounds the tests of a round by the number of spans. */
enum { MOST_RIVALS = 256 };

#define ROUNDING 1e-12 /* of a coordinate: more than any error in a distance */

typedef struct span_end {
    oro_point at;
    span *owner;
    bool is_start;
    int32_t rivals; /* met in this round */
} span_end;

/* Some ends, and the extremes of their spans. The halves of branch n are 2n + 1 and 2n + 2. */
typedef struct branch {
    int64_t first, count;
    oro_point center;
    double radius, bulge, narrowest, widest;
    int64_t path;
    bool has_unchecked, has_innocent;
} branch;

static double half_width(const curves *c, const span *s)
{
    const double width = oro_max(c->paths->widths[s->from], c->paths->widths[s->from + 1]);
    return (c->is_endless ? oro_min(width, LONGEST_ENDLESS_SPAN / 2) : width) / 2;
}

typedef struct {
    const sample *first;
    int64_t segments;
} run;

static box run_box(run r)
{
    box area = box_around(r.first->at, r.first->at, 0);
    for (int64_t i = 1; i <= r.segments; i++)
        area = box_union(area, box_around(r.first[i].at, r.first[i].at, 0));
    return area;
}

/* Whether two runs come within `gap`, other than at an end that they share. */
static bool runs_meet(run a, box a_box, run b, box b_box, double gap)
{
    if (!boxes_meet(box_grown(a_box, gap), b_box))
        return false;
    if (a.segments < b.segments)
        return runs_meet(b, b_box, a, a_box, gap);
    if (a.segments > 1) {
        const run head = {a.first, a.segments / 2};
        const run tail = {a.first + head.segments, a.segments - head.segments};
        return runs_meet(head, run_box(head), b, b_box, gap) ||
               runs_meet(tail, run_box(tail), b, b_box, gap);
    }
    const oro_point p = a.first[0].at, q = a.first[1].at, r = b.first[0].at, s = b.first[1].at;
    if (same_place(p, r) || same_place(p, s) || same_place(q, r) || same_place(q, s))
        return false;
    return segments_distance(p, q, r, s) <= gap;
}

/* Two spans clash if they cross, or if the waters of two paths touch, and it was not so before. */
static bool spans_clash(const curves *c, const span *a, const span *b)
{
    const oro_point *p = c->paths->points + a->from, *q = c->paths->points + b->from;
    if (segments_cross(p[0], p[1], q[0], q[1]))
        return false;
    const double widths = half_width(c, a) + half_width(c, b);
    const bool were_apart =
        a->path != b->path && segments_distance(p[0], p[1], q[0], q[1]) > widths;
    const run first = {c->samples.items + a->first, a->count - 1};
    const run second = {c->samples.items + b->first, b->count - 1};
    return runs_meet(first, run_box(first), second, run_box(second), were_apart ? widths : 0);
}

static double along_axis(const span_end *end, bool is_x)
{
    return is_x ? end->at.x : end->at.y;
}

/* Hoare's selection: leaves the lesser half of the ends first. */
static void split_at_median(span_end *ends, int64_t count, bool is_x)
{
    for (int64_t low = 0, high = count - 1; low < high;) {
        const int64_t pick =
            low + (int64_t)(oro_hash((uint64_t)low, high) % (uint64_t)(high - low));
        const double pivot = along_axis(&ends[pick], is_x);
        int64_t i = low, j = high;
        while (i <= j) {
            while (along_axis(&ends[i], is_x) < pivot)
                i++;
            while (along_axis(&ends[j], is_x) > pivot)
                j--;
            if (i <= j) {
                const span_end moved = ends[i];
                ends[i++] = ends[j];
                ends[j--] = moved;
            }
        }
        low = j < count / 2 ? i : low;
        high = count / 2 < i ? j : high;
    }
}

static void grow_branch(const curves *c, const end_tree *tree, int64_t n, int64_t first,
                        int64_t count)
{
    span_end *ends = tree->ends + first;
    branch b = {.first = first, .count = count, .narrowest = INFINITY, .path = ends->owner->path};
    box area = box_around(ends->at, ends->at, 0);
    for (int64_t i = 0; i < count; i++) {
        area = box_union(area, box_around(ends[i].at, ends[i].at, 0));
        b.narrowest = oro_min(b.narrowest, half_width(c, ends[i].owner));
        b.widest = oro_max(b.widest, half_width(c, ends[i].owner));
        b.path = ends[i].owner->path == b.path ? b.path : SEVERAL_PATHS;
    }
    b.center = (oro_point){(area.west + area.east) / 2, (area.north + area.south) / 2, 0};
    b.radius = plan_distance(b.center, (oro_point){area.west, area.north, 0});
    b.radius += ROUNDING * (fabs(b.center.x) + fabs(b.center.y) + b.radius);
    tree->branches[n] = b;
    if (count <= LEAF_ENDS)
        return;
    oro_progress(c->node, 0);
    split_at_median(ends, count, area.east - area.west > area.south - area.north);
    grow_branch(c, tree, 2 * n + 1, first, count / 2);
    grow_branch(c, tree, 2 * n + 2, first + count / 2, count - count / 2);
}

end_tree index_ends(const curves *c)
{
    const int64_t count = 2 * c->spans.count;
    const end_tree tree = {oro_scratch(c->node, count, sizeof(span_end)),
                           oro_scratch(c->node, 4 * (count / LEAF_ENDS + 1), sizeof(branch))};
    for (int64_t i = 0; i < count; i++) {
        span *owner = &c->spans.items[i / 2];
        tree.ends[i] = (span_end){c->paths->points[owner->from + i % 2], owner, i % 2 == 0, 0};
    }
    grow_branch(c, &tree, 0, 0, count);
    return tree;
}

/* Takes in the spans as they are at the start of a round. */
static const branch *refresh(const end_tree *tree, int64_t n)
{
    branch *b = &tree->branches[n];
    b->has_innocent = true;
    b->has_unchecked = false;
    b->bulge = 0;
    for (int64_t i = 0; i < b->count && b->count <= LEAF_ENDS; i++) {
        tree->ends[b->first + i].rivals = 0;
        b->has_unchecked |= tree->ends[b->first + i].owner->is_unchecked;
        b->bulge = oro_max(b->bulge, tree->ends[b->first + i].owner->bulge);
    }
    for (int64_t half = 1; half <= 2 && b->count > LEAF_ENDS; half++) {
        const branch *part = refresh(tree, 2 * n + half);
        b->has_unchecked |= part->has_unchecked;
        b->bulge = oro_max(b->bulge, part->bulge);
    }
    return b;
}

/* A span that is looking for clashes. */
typedef struct {
    curves *c;
    span *own;
    oro_point from, to;
    double half_width, rounding;
    int32_t rivals;
} search;

static bool may_clash(const search *s, const branch *b)
{
    if (!(s->own->is_unchecked || b->has_unchecked) || (s->own->offends && !b->has_innocent))
        return false;
    const double distance = segment_distance(s->from, s->to, b->center);
    const double nearest = distance - b->radius - s->own->bulge - b->bulge - s->rounding;
    const double farthest = distance + b->radius + s->rounding;
    return nearest <= 0 || (b->path != s->own->path && nearest <= s->half_width + b->widest &&
                            farthest >= s->half_width + b->narrowest);
}

/* A pair can be met at any of its four ends, and is tested at the nearest. A span without length
 * does not search, since it can only clash with one that does. */
static bool stands_for_pair(const search *s, const span_end *end)
{
    const oro_point *other = s->c->paths->points + end->owner->from;
    if (same_place(other[0], other[1]))
        return end->is_start;
    const double here = segment_distance_squared(s->from, s->to, end->at);
    const double back = oro_min(segment_distance_squared(other[0], other[1], s->from),
                                segment_distance_squared(other[0], other[1], s->to));
    return here <= segment_distance_squared(s->from, s->to, other[end->is_start]) &&
           (here < back || (here == back && s->own < end->owner));
}

static void straighten(span *s)
{
    s->offends = true;
    s->halvings = s->halvings > MOST_HALVINGS ? s->halvings : MOST_HALVINGS;
}

/* Returns whether the end's span is still innocent. */
static bool try_end(search *s, span_end *end)
{
    span *a = s->own, *b = end->owner;
    const double width = half_width(s->c, b);
    const branch alone = {.center = end->at,
                          .bulge = b->bulge,
                          .narrowest = width,
                          .widest = width,
                          .path = b->path,
                          .has_unchecked = b->is_unchecked,
                          .has_innocent = !b->offends};
    if (a == b || !may_clash(s, &alone))
        return !b->offends;
    s->rivals++;
    if (++end->rivals > MOST_RIVALS && s->rivals > MOST_RIVALS) {
        straighten(a);
        straighten(b);
        s->c->crowded = a->path == b->path ? s->c->crowded : b;
    } else if (stands_for_pair(s, end)) {
        /* Rounding could tell the two orders apart, so it is fixed. */
        const bool leads = a->is_unchecked && (!b->is_unchecked || a > b);
        if (spans_clash(s->c, leads ? a : b, leads ? b : a))
            a->offends = b->offends = true;
    }
    return !b->offends;
}

static bool search_branch(search *s, const end_tree *tree, int64_t n)
{
    branch *b = &tree->branches[n];
    if (!may_clash(s, b))
        return b->has_innocent;
    b->has_innocent = false;
    for (int64_t i = 0; i < b->count && b->count <= LEAF_ENDS; i++)
        b->has_innocent |= try_end(s, &tree->ends[b->first + i]);
    for (int64_t half = 1; half <= 2 && b->count > LEAF_ENDS; half++)
        b->has_innocent |= search_branch(s, tree, 2 * n + half);
    return b->has_innocent;
}

void find_offenders(curves *c, const end_tree *tree)
{
    const branch *all = refresh(tree, 0);
    const double rounding = ROUNDING * (fabs(all->center.x) + fabs(all->center.y) + all->radius);
    for (int64_t i = 0; i < c->spans.count; i++) {
        span *own = &c->spans.items[i];
        const oro_point *chord = c->paths->points + own->from;
        if (!same_place(chord[0], chord[1]))
            search_branch(&(search){c, own, chord[0], chord[1], half_width(c, own), rounding, 0},
                          tree, 0);
        oro_progress(c->node, (double)i / (double)c->spans.count);
    }
}
