/* Replaces each segment of a path by a cubic Bézier span through the same two points. */
#include "curves.h"

#include "common/course.h"
#include "common/endless.h"
#include "common/rework.h"
#include <orograph/kit/paths.h>
#include <orograph/kit/segment.h>

#include <orograph/math.h>
#include <string.h>

typedef struct {
    double tension, step;
} smooth;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_PATHS, .doc = "The paths to smooth."),
    ORO_INPUT("ground", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL | ORO_IN_METERS,
              .access = ORO_IN_BUILD,
              .doc = "Gives z again along the curves, so that a cliff stays a cliff. Without it z "
                     "changes evenly between the original points, or smoothly on a road that has "
                     "heights of its own."),
    ORO_OUTPUT("paths", ORO_PATHS, .doc = "The curves, as points that include the original ones."),
    ORO_DOUBLE(smooth, tension, "0", .min = "0", .max = "1", .slider = "0 1",
               .doc = "0 gives round bends; towards 1 they tighten into the original corners."),
    ORO_DOUBLE(smooth, step, NULL, .above = "0", .unit = "m", .slider = "1 100",
               .doc = "The greatest distance between points; tight bends get more. By default the "
                      "spacing of the ground or else of the world, but at least 4."),
};

enum {
    ENDLESS_ROUNDS = 3, /* of halving; each lets a span's shape depend on one more neighbor */
    MOST_SPLITS = 9     /* of a step, in a tight bend */
};
#define MOST_TURN_COSINE 0.996 /* 5 degrees, between a part of the curve and its tangents */

static oro_point scaled(oro_point v, double by)
{
    return (oro_point){v.x * by, v.y * by, 0};
}

/* The direction at b of the parabola through three points (Bessel's tangent). It leans to the
 * shorter segment, and so leaves the turn to the one that has room for it. */
static oro_point tangent_at(oro_point a, oro_point b, oro_point c)
{
    const oro_point way = plan_heading(scaled(plan_heading(a, b), -plan_distance(b, c)),
                                       scaled(plan_heading(b, c), plan_distance(a, b)));
    const bool is_in_line = side_of(a, b, c) == 0;
    return is_in_line || (way.x == 0 && way.y == 0) ? plan_tangent(a, b, c) : way;
}

static void add_spans(curves *c, int64_t path, double slack)
{
    const oro_point *p = c->paths->points;
    for (int64_t i = c->paths->starts[path]; i + 1 < c->paths->starts[path + 1]; i++) {
        const oro_point a = p[i], b = p[i + 1];
        const oro_point before = neighbor(c, path, i, -1);
        const oro_point after = neighbor(c, path, i + 1, 1);
        const double length = plan_distance(a, b);
        const double handle =
            c->is_endless && length > LONGEST_ENDLESS_SPAN ? 0 : slack * length / 3;
        const span s = {.path = path,
                        .from = i,
                        .out = scaled(tangent_at(before, a, b), handle),
                        .in = scaled(tangent_at(a, b, after), handle)};
        ARRAY_PUSH(c->node, &c->spans, s);
    }
}

static void control_points(const curves *c, const span *s, oro_point p[4])
{
    p[0] = c->paths->points[s->from];
    p[3] = c->paths->points[s->from + 1];
    p[1] = (oro_point){p[0].x + s->out.x, p[0].y + s->out.y, 0};
    p[2] = (oro_point){p[3].x - s->in.x, p[3].y - s->in.y, 0};
}

/* A place on a span, with the direction of the curve there. */
typedef struct {
    sample sample;
    oro_point tangent;
} knot;

/* De Casteljau's construction. */
static knot knot_at(const oro_point p[4], double t)
{
    const oro_point middle = segment_point(p[1], p[2], t);
    const oro_point a = segment_point(segment_point(p[0], p[1], t), middle, t);
    const oro_point b = segment_point(middle, segment_point(p[2], p[3], t), t);
    oro_point at = t < 1 ? segment_point(a, b, t) : p[3];
    at.z = oro_mix(p[0].z, p[3].z, t);
    return (knot){{at, t}, plan_heading(a, b)};
}

static bool strays(oro_point chord, oro_point tangent)
{
    const double cosine = chord.x * tangent.x + chord.y * tangent.y;
    return cosine < MOST_TURN_COSINE && (tangent.x != 0 || tangent.y != 0);
}

/* Adds the points after `a` up to `b`. */
static void subdivide(curves *c, const oro_point p[4], knot a, knot b, int32_t splits)
{
    const oro_point chord = plan_heading(a.sample.at, b.sample.at);
    const bool is_long = plan_distance(a.sample.at, b.sample.at) > c->step * (1 + 1e-9);
    if (splits < MOST_SPLITS && !same_place(a.sample.at, b.sample.at) &&
        (is_long || strays(chord, a.tangent) || strays(chord, b.tangent))) {
        const knot middle = knot_at(p, (a.sample.t + b.sample.t) / 2);
        subdivide(c, p, a, middle, splits + 1);
        subdivide(c, p, middle, b, splits + 1);
    } else {
        ARRAY_PUSH(c->node, &c->samples, b.sample);
    }
}

static void sample_span(curves *c, span *s)
{
    oro_point p[4];
    control_points(c, s, p);
    /* Nowhere is the curve faster than this, so even steps of t are short enough. */
    const double middle = plan_distance(p[1], p[2]);
    const double ends = oro_max(plan_distance(p[0], p[1]), plan_distance(p[2], p[3]));
    const int64_t parts = parts_of(3 * oro_max(ends, (ends + middle) / 2), c->step);

    knot before = knot_at(p, 0);
    s->first = c->samples.count;
    ARRAY_PUSH(c->node, &c->samples, before.sample);
    for (int64_t k = 1; k <= parts; k++) {
        const knot next = knot_at(p, (double)k / (double)parts);
        subdivide(c, p, before, next, 0);
        before = next;
    }
    s->count = c->samples.count - s->first;
    s->is_unchecked = true;
    s->bulge = 0;
    for (int64_t k = s->first; k < c->samples.count; k++)
        s->bulge = oro_max(s->bulge, segment_distance(p[0], p[3], c->samples.items[k].at));
}

/* Handles keep their directions, and so the tangents stay. Returns whether the span changed. */
static bool shorten(span *s, bool is_last_round)
{
    const bool changes = s->offends && s->halvings <= MOST_HALVINGS;
    if (changes) {
        const double share = s->halvings++ < MOST_HALVINGS && !is_last_round ? 0.5 : 0;
        s->out = scaled(s->out, share);
        s->in = scaled(s->in, share);
    }
    /* A straight one has nothing to lose, and so needs no more tests for its own sake. */
    s->offends = s->halvings > MOST_HALVINGS;
    return changes;
}

/* Moves the samples that are still in use together, once they are the smaller part. */
static void drop_old_samples(curves *c)
{
    int64_t count = 0;
    for (int64_t i = 0; i < c->spans.count; i++)
        count += c->spans.items[i].count;
    if (2 * count > c->samples.count)
        return;
    sample *kept = oro_alloc(c->node, count, sizeof *kept);
    for (int64_t i = 0, first = 0; i < c->spans.count; first += c->spans.items[i++].count) {
        span *s = &c->spans.items[i];
        memcpy(kept + first, c->samples.items + s->first, (size_t)s->count * sizeof *kept);
        s->first = first;
    }
    oro_release(c->node, c->samples.items);
    c->samples.items = kept;
    c->samples.count = c->samples.capacity = count;
}

static void untangle(curves *c)
{
    const end_tree tree = index_ends(c);
    int64_t rounds_left = c->is_endless ? ENDLESS_ROUNDS : INT64_MAX;
    for (bool changed = true; changed && rounds_left--; drop_old_samples(c)) {
        find_offenders(c, &tree);
        changed = false;
        for (int64_t i = 0; i < c->spans.count; i++) {
            span *s = &c->spans.items[i];
            s->is_unchecked = shorten(s, !rounds_left);
            if (s->is_unchecked)
                sample_span(c, s);
            changed |= s->is_unchecked;
        }
    }
    if (c->crowded)
        oro_warn(c->node, "hundreds of paths crowd at %g %g, so they stay straight there",
                 c->paths->points[c->crowded->from].x, c->paths->points[c->crowded->from].y);
}

/* The grade of a road at b, which never makes it overshoot (Fritsch and Butland's harmonic mean).
 */
static double grade_at(oro_point a, oro_point b, oro_point c)
{
    const double in = plan_distance(a, b), out = plan_distance(b, c);
    const double before = in > 0 ? (b.z - a.z) / in : 0, after = out > 0 ? (c.z - b.z) / out : 0;
    if (in == 0 || out == 0)
        return before + after;
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

/* What a cubic with those grades at its ends adds to the even slope of a span. */
static double crest_of(const curves *c, const span *s, double t)
{
    const oro_point a = c->paths->points[s->from], b = c->paths->points[s->from + 1];
    const double length = plan_distance(a, b), rise = b.z - a.z;
    const double leaving = grade_at(neighbor(c, s->path, s->from, -1), a, b) * length;
    const double reaching = grade_at(a, b, neighbor(c, s->path, s->from + 1, 1)) * length;
    return t * (1 - t) * ((leaving - rise) * (1 - t) - (reaching - rise) * t);
}

/* Only the flags in `kept` stay. */
static const oro_paths *draw(const curves *c, paths_builder *lines, uint32_t kept)
{
    double *sources = oro_alloc(c->node, c->samples.count, sizeof *sources);
    for (int64_t i = 0; i < c->spans.count; i++) {
        const span *s = &c->spans.items[i];
        const double *widths = c->paths->widths + s->from;
        const uint32_t flags = c->paths->flags[s->path] & kept;
        for (int64_t k = s->from > c->paths->starts[s->path]; k < s->count; k++) {
            sample point = c->samples.items[s->first + k];
            if (flags & ORO_PATH_GRADED)
                point.at.z = point.t < 1 ? point.at.z + crest_of(c, s, point.t)
                                         : c->paths->points[s->from + 1].z;
            sources[lines->points.count] = (double)s->from + summable(point.t);
            paths_add(lines, point.at, oro_mix(widths[0], widths[1], point.t));
        }
        if (s->from + 2 == c->paths->starts[s->path + 1])
            paths_end(lines, flags);
    }
    oro_paths *paths = paths_finish(lines);
    carry_fields(c->node, c->paths, sources, paths);
    oro_release(c->node, sources);
    return paths;
}

static void smooth_prepare(void *self, oro_node *node)
{
    (void)self;
    follow_lines(node, 2 * (ENDLESS_ROUNDS + 1) * LONGEST_ENDLESS_SPAN);
    if (!is_endless(node, 0))
        prepare_draping(node, 1);
}

static double usual_step(const oro_node *node, bool is_endless)
{
    const oro_port *ground = node->in[1];
    const double finest = ground->type ? ground->finest.spacing : node->world->spacing;
    return oro_max(is_endless ? ldexp(finest, node->level) : finest, 4);
}

/* An endless river keeps its z, since the lowest ground upstream is unknown. */
static void set_heights(const curves *c, const oro_paths *paths, oro_point *points)
{
    const bool has_ground = c->node->in[1]->type;
    if (!c->is_endless && has_ground)
        drape_paths(c->node, 1, paths, points);
    else if (!c->is_endless)
        run_downhill(c->node, paths, points);
    for (int64_t p = 0; c->is_endless && has_ground && p < paths->count; p++)
        if (!is_river(paths, p))
            oro_drape(c->node, 1, points + paths->starts[p],
                      paths->starts[p + 1] - paths->starts[p]);
}

static void smooth_build(void *self, oro_node *node)
{
    const smooth *s = self;
    const oro_port *ground = node->in[1];
    curves c = {.node = node,
                .paths = lines_to_follow(node, "there is nothing to smooth"),
                .is_endless = is_endless(node, 0)};
    c.step = oro_given(s->step) ? s->step : usual_step(node, c.is_endless);
    c.beyond = link_ends(&c);
    node->memory_advice = "raise \"step\"";
    check_point_limit(node, c.paths, c.step, "raise \"step\"");
    for (int64_t p = 0; p < c.paths->count; p++)
        add_spans(&c, p, 1 - s->tension);
    for (int64_t i = 0; i < c.spans.count; i++)
        sample_span(&c, &c.spans.items[i]);
    if (c.spans.count > 0)
        untangle(&c);

    paths_builder lines = {.node = node};
    const oro_paths *paths = draw(&c, &lines, ground->type ? ~(uint32_t)ORO_PATH_GRADED : ~0u);
    oro_release(node, c.spans.items);
    oro_release(node, c.samples.items);
    set_heights(&c, paths, lines.points.items);
    node->out[0]->geometry = paths;
}

const oro_node_type smooth_node = ORO_NODE(
    smooth, attrs, .name = "bezier-smooth", .flags = ORO_LOCAL, .prepare = smooth_prepare,
    .build = smooth_build,
    .doc = "Turns paths into curves through their points. Ends and junctions stay, no crossing "
           "appears, and a river still never rises.",
    .example = "<perlin id=\"hills\" wavelength=\"4000\" amplitude=\"300\" offset=\"400\"/>\n"
               "<path id=\"line\" points=\"500 7000 3500 6500 2500 3000 6000 4000 7500 800\"/>\n"
               "<bezier-smooth id=\"curve\" in=\"line\" ground=\"hills\"/>\n"
               "<preview in=\"hills\" file=\"example.png\">\n"
               "  <overlay in=\"line\" color=\"#fff\" width=\"5\"/>\n"
               "  <overlay in=\"curve\" color=\"#c0302c\" width=\"9\"/>\n"
               "</preview>");
