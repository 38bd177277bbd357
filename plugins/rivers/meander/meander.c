/* Bends rivers: places inflections along each, opens their angles until the river is long enough,
 * and closes them again wherever a bend has no room. */
#include "meander.h"

#include "common/course.h"
#include "common/places.h"
#include "common/rework.h"
#include <orograph/kit/noise.h>
#include <orograph/kit/paths.h>

/* Leopold and Wolman, "River Meanders" (1960). */
#define WIDTHS_A_WAVELENGTH 11
/* Tighter bends would be lost in their own water. */
#define FEWEST_WIDTHS_A_WAVELENGTH 4
/* In radians. A little wider, and a bend's neck closes. */
#define WIDEST_ANGLE 1.95
/* A bend without room keeps this share of its angles, until they are too small to matter. */
#define SHRINKAGE 0.75
#define LEAST_ANGLE 0.05
/* The most that the belt of bends strays from the given line, in bends' lengths. */
#define WANDER 3.5
enum { BENDS_A_TRAIN = 4, MOST_INFLECTIONS = 1 << 20 };
enum { TRAIT_LENGTH, TRAIT_ANGLE, TRAIT_WANDER, TRAIT_SIDE };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_PATHS, .doc = "The rivers. Their ends and junctions stay where they are."),
    ORO_INPUT("ground", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL | ORO_IN_METERS,
              .access = ORO_IN_BUILD,
              .doc = "Keeps the bends on the valley's floor, and gives z. Without it they have all "
                     "the room they want, and z is that of the given line."),
    ORO_OUTPUT("paths", ORO_PATHS, .doc = "The bent rivers."),
    ORO_DOUBLE(meander, sinuosity, "1.5", .min = "1", .max = "4", .slider = "1 2.5",
               .doc = "How many times as long a river becomes where it has room."),
    ORO_DOUBLE(meander, wavelength, NULL, .above = "0", .unit = "m", .slider = "50 2000",
               .doc = "The length of valley that two bends take. By default 11 times the river's "
                      "width there, and never less than 4 times."),
    ORO_DOUBLE(meander, irregularity, "0.6", .min = "0", .max = "1", .slider = "0 1",
               .doc =
                   "How much the bends differ in size and shape, and wander from the given line."),
    ORO_DOUBLE(meander, max_cut, NULL, .min = "0", .unit = "m", .slider = "0 30",
               .doc = "How much higher or lower than under the given line the ground under a bend "
                      "may be. By default a fifth of the river's width."),
};

/* A river's luck follows from its source, whatever other rivers there are. */
static uint64_t seed_of(const meandering *m, int64_t path, int64_t trait)
{
    const oro_point source = m->given->points[m->given->starts[path]];
    return oro_hash(place_hash(m->node->seed, source.x, source.y), trait);
}

/* Around 1, and alike for neighbors, so that small bends and wide loops come in trains. */
static double variation(const meandering *m, int64_t path, int64_t bend, int64_t trait)
{
    const uint64_t seed = seed_of(m, path, trait);
    const double own = 2 * oro_unit(oro_hash(seed, bend)) - 1;
    const double train = noise_at(seed, (double)bend / BENDS_A_TRAIN, 0);
    return oro_exp2(m->options->irregularity * (0.7 * own + 1.5 * train));
}

static double bend_length(const meandering *m, double width)
{
    const double wavelength = m->options->wavelength;
    return (oro_given(wavelength) ? oro_max(wavelength, FEWEST_WIDTHS_A_WAVELENGTH * width)
                                  : WIDTHS_A_WAVELENGTH * width) /
           2;
}

static void add_inflection(meandering *m, inflection f)
{
    if (m->inflections.count == MOST_INFLECTIONS)
        oro_fail(m->node, "the rivers would have over %d bends; give a longer \"wavelength\"",
                 MOST_INFLECTIONS);
    ARRAY_PUSH(m->node, &m->inflections, f);
}

/* The points that must stay: ends, and where a path ends on another. */
static const bool *find_fixed_points(const meandering *m)
{
    const oro_paths *paths = m->given;
    const confluences joins = find_confluences(m->node, paths);
    bool *is_fixed = oro_alloc(m->node, point_count(paths), sizeof *is_fixed);
    for (int64_t p = 0; p < paths->count; p++) {
        is_fixed[paths->starts[p]] = is_fixed[paths->starts[p + 1] - 1] = true;
        if (joins.ends[p].path >= 0)
            is_fixed[joins.ends[p].point] = true;
    }
    return is_fixed;
}

static void place_inflections(meandering *m, int64_t path, const bool *is_fixed)
{
    const oro_point *points = m->given->points;
    const double *widths = m->given->widths;
    const int64_t first = m->given->starts[path], base = m->inflections.count;
    add_inflection(m, (inflection){points[first], widths[first], path, first + 1,
                                   .source = (double)first, .is_fixed = true});
    /* `done` is the share of a bend since the last inflection. */
    double along = 0, done = 0;
    for (int64_t i = first + 1; i < m->given->starts[path + 1]; i++) {
        const double length = plan_distance(points[i - 1], points[i]);
        /* A river that starts from nothing would otherwise start with endless tiny bends. */
        const double least_width = oro_max(widths[i - 1], widths[i]) / 8;
        for (double t = 0; t < 1 && length > 0;) {
            const double width = oro_max(oro_mix(widths[i - 1], widths[i], t), least_width);
            const double bend = bend_length(m, width) *
                                variation(m, path, m->inflections.count - base, TRAIT_LENGTH);
            if (!(bend > 0))
                oro_fail(m->node,
                         "a path has no width at %g %g to size its bends by; give it one, "
                         "or give \"wavelength\"",
                         points[i].x, points[i].y);
            const double end = t + (1 - done) * bend / length;
            done = end < 1 ? 0 : done + (1 - t) * length / bend;
            t = end;
            if (t < 1)
                add_inflection(m, (inflection){segment_point(points[i - 1], points[i], t),
                                               oro_mix(widths[i - 1], widths[i], t), path, i,
                                               .along = along + t * length,
                                               .source = (double)(i - 1) + t});
        }
        along += length;
        if (!is_fixed[i])
            continue;
        /* A sliver of a bend joins the one before it. */
        m->inflections.count -= done < 0.5 && !ARRAY_LAST(&m->inflections).is_fixed;
        add_inflection(m, (inflection){points[i], widths[i], path, i + 1, along,
                                       .source = (double)i, .is_fixed = true});
        done = 0;
    }
    ARRAY_LAST(&m->inflections).is_last = true;
}

/* Moves the inflections off the given line, in slow swings that die out toward fixed points. */
static void wander(const meandering *m, inflection *first, int64_t count)
{
    const uint64_t seed = seed_of(m, first->path, TRAIT_WANDER);
    const double strength =
        WANDER * m->options->irregularity * oro_min(m->options->sinuosity - 1, 1);
    for (int64_t k = 0; k < count; k++) {
        inflection *f = first + k;
        f->at = f->home;
        if (f->is_fixed)
            continue;
        const double bend = plan_distance(f[-1].home, f[1].home) / 2;
        const double share = f[-1].is_fixed || f[1].is_fixed ? 0.4 : 1;
        f->at = plan_step(f->home, plan_right(plan_heading(f[-1].home, f[1].home)),
                          share * strength * bend * noise_at(seed, (double)k / BENDS_A_TRAIN, 0));
    }
}

static void set_angles(const meandering *m, inflection *first, int64_t count, double gain)
{
    const double side = seed_of(m, first->path, TRAIT_SIDE) & 1 ? 1 : -1;
    for (int64_t k = 0; k < count; k++) {
        const double angle =
            oro_min(gain * sqrt(variation(m, first->path, k, TRAIT_ANGLE)), WIDEST_ANGLE);
        first[k].angle = first[k].is_fixed ? 0 : k % 2 ? side * angle : -side * angle;
    }
}

/* Bisects for the angles that give one river its sinuosity. */
static void open_angles(const meandering *m, inflection *first, int64_t count)
{
    double low = 0, high = 2 * WIDEST_ANGLE;
    for (int round = 0; round < 12; round++) {
        set_angles(m, first, count, (low + high) / 2);
        double length = 0;
        oro_point shape[BEND_STEPS + 1];
        for (const inflection *f = first; f + 1 < first + count; f++) {
            if ((f - first) % 4096 == 0)
                oro_progress(m->node, 0);
            length += plan_distance(f->at, f[1].at) * shape_bend(f->angle, f[1].angle, shape);
        }
        *(length < m->options->sinuosity * first[count - 1].along ? &low : &high) =
            (low + high) / 2;
    }
}

/* Returns whether any bend changed. One that is as small as can be gives way to the given line. */
static bool shrink_cramped_bends(meandering *m)
{
    bool *is_cramped = oro_alloc(m->node, m->inflections.count, sizeof *is_cramped);
    if (m->node->in[MEANDER_GROUND]->type)
        find_bends_outside_valley(m, is_cramped);
    find_colliding_bends(m, is_cramped);
    bool has_changed = false, was_shrunk = false;
    for (int64_t k = 0; k < m->inflections.count; k++) {
        inflection *f = &m->inflections.items[k];
        const bool shrinks = is_cramped[k] && !f->is_plain;
        if (shrinks)
            f->is_plain = oro_max(fabs(f->angle), fabs(f[1].angle)) < LEAST_ANGLE;
        if (shrinks || was_shrunk) {
            f->angle *= SHRINKAGE;
            const bool is_by_plain = f->is_plain || (was_shrunk && f[-1].is_plain);
            f->at = is_by_plain ? f->home : segment_point(f->home, f->at, SHRINKAGE);
        }
        has_changed |= was_shrunk = shrinks;
    }
    oro_release(m->node, is_cramped);
    return has_changed;
}

static void warn_if_cramped(const meandering *m)
{
    double given = 0, bent = 0;
    for (int64_t k = 0; k < m->inflections.count; k++)
        given += m->inflections.items[k].is_last ? m->inflections.items[k].along : 0;
    for (int64_t i = 1; i < m->course.count; i++)
        bent += oro_max(m->course.items[i].along - m->course.items[i - 1].along, 0);
    if (m->options->sinuosity > 1.05 && bent - given < (m->options->sinuosity - 1) * given / 4)
        oro_warn(m->node,
                 "there is room for a sinuosity of only %.2f; raise \"max-cut\", or shorten "
                 "\"wavelength\"",
                 bent / given);
}

static const oro_paths *finish_paths(const meandering *m)
{
    paths_builder lines = {.node = m->node};
    double *sources = oro_alloc(m->node, m->course.count, sizeof *sources);
    for (int64_t i = 0, path = 0; i < m->course.count; i++) {
        sources[i] = m->course.items[i].source;
        paths_add(&lines, m->course.items[i].at, m->course.items[i].width);
        if (i + 1 == m->course.count || m->course.items[i + 1].bend < 0)
            paths_end(&lines, m->given->flags[path++] & ~(uint32_t)ORO_PATH_GRADED);
    }
    oro_paths *paths = paths_finish(&lines);
    carry_fields(m->node, m->given, sources, paths);
    oro_release(m->node, sources);
    if (m->node->in[MEANDER_GROUND]->type)
        drape_paths(m->node, MEANDER_GROUND, paths, lines.points.items);
    else
        run_downhill(m->node, paths, lines.points.items);
    return paths;
}

static void meander_prepare(void *self, oro_node *node)
{
    (void)self;
    take_all_of(node, MEANDER_PATHS);
    stay_with(node, MEANDER_PATHS);
    prepare_draping(node, MEANDER_GROUND);
}

static void meander_build(void *self, oro_node *node)
{
    meandering m = {self, node, .given = input_paths(node, MEANDER_PATHS, "nothing meanders")};
    const bool *is_fixed = find_fixed_points(&m);
    for (int64_t p = 0; p < m.given->count; p++) {
        const int64_t first = m.inflections.count;
        place_inflections(&m, p, is_fixed);
        wander(&m, m.inflections.items + first, m.inflections.count - first);
        open_angles(&m, m.inflections.items + first, m.inflections.count - first);
    }
    for (int64_t k = 0; k < m.inflections.count; k++) {
        inflection *f = &m.inflections.items[k];
        f->is_plain = m.options->sinuosity == 1 || f->is_last || same_place(f->at, f[1].at);
    }
    do
        draw_course(&m);
    while (m.course.count && shrink_cramped_bends(&m));
    warn_if_cramped(&m);
    node->out[0]->geometry = finish_paths(&m);
    oro_release(node, is_fixed);
    oro_release(node, m.inflections.items);
    oro_release(node, m.course.items);
}

const oro_node_type meander_node = ORO_NODE(
    meander, attrs, .name = "meander", .flags = ORO_SEEDED, .prepare = meander_prepare,
    .build = meander_build,
    .doc = "Bends rivers to a sinuosity, in loops that suit their width and fit their valley. They "
           "never cross themselves or each other, and never climb.",
    .example =
        "<expr id=\"valley\" formula=\"100 - y / 200 + 300 * smoothstep(y / 6, y / 6 + 2000, "
        "abs(x - 4096))\"/>\n"
        "<path id=\"line\" points=\"4096 0 4096 8192\" width=\"50\" end-width=\"110\" "
        "downhill=\"true\"/>\n"
        "<meander id=\"river\" in=\"line\" ground=\"valley\" sinuosity=\"2\"/>\n"
        "<preview in=\"valley\" paths=\"river\" file=\"example.png\"/>");
