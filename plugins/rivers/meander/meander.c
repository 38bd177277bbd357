/* Bends rivers, one stretch between junctions after another. */
#include "meander.h"

#include "common/course.h"
#include "common/deciding.h"
#include "common/discharge.h"
#include "common/places.h"
#include "common/rework.h"
#include <orograph/kit/field.h>
#include <orograph/kit/paths.h>
#include <orograph/kit/reach.h>

/* Of endless rivers, in meters: the longest bend without a `wavelength`; and the spacing at which
 * the ground is judged, up to which all levels have the same bends. */
#define LONGEST_ENDLESS_BEND 400
#define ENDLESS_SPACING 16
/* In longest bends: how far such a river strays, and the least side of its lattice. */
#define FARTHEST_STRAY 0.75
#define LEAST_SIDE 4
/* In meters. A world whose two samples span less has all the bends of its natural rivers. */
#define FINE_ENOUGH 50
enum { MOST_BENDS = 1 << 20 };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_PATHS, .doc = "The rivers. Their ends and junctions stay where they are."),
    ORO_INPUT("ground", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL | ORO_IN_METERS,
              .access = ORO_IN_BUILD,
              .doc = "Keeps the bends on the valley's floor, and gives z to rivers that are not "
                     "endless. Without it they have all the room they want, and z is that of the "
                     "given line."),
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

static void prepare_endless(meander *m, oro_node *node)
{
    m->longest_bend = oro_given(m->wavelength) ? oro_max(m->wavelength, LONGEST_ENDLESS_BEND)
                                               : LONGEST_ENDLESS_BEND;
    m->farthest = FARTHEST_STRAY * m->longest_bend;
    for (m->side = 1; m->side < LEAST_SIDE * m->longest_bend;)
        m->side *= 2;
    m->lines_level = node->grid.spacing > ENDLESS_SPACING ? node->level : 0;
    const int32_t judged = level_within(&node->finest, ENDLESS_SPACING);
    m->ground_level = judged > m->lines_level ? judged : m->lines_level;
    if (node->level || m->ground_level)
        ask_for_level(node->in[MEANDER_GROUND], m->ground_level);
    node->in[MEANDER_PATHS]->other_levels = m->lines_level ? 0 : FINEST_LEVEL;
}

static void meander_prepare(void *self, oro_node *node)
{
    meander *m = self;
    m->longest_bend = m->farthest = m->side = INFINITY;
    if (is_endless(node, MEANDER_PATHS))
        prepare_endless(m, node);
    else
        prepare_draping(node, MEANDER_GROUND);
    /* A stretch strays into the area from a square beside it. On the far side of that it strays as
     * much, and heeds the lines within as much again and a neck. */
    follow_lines(node, m->side + 4 * m->farthest);
}

static void check_bends(const meander *m, oro_node *node, const valleys *given)
{
    const oro_paths *paths = given->paths;
    double count = 0;
    for (int64_t i = 1; i < point_count(paths); i++) {
        const double length = plan_distance(paths->points[i - 1], paths->points[i]);
        const double bend = bend_length(m, oro_max(paths->widths[i - 1], paths->widths[i]));
        if (given->is_start[i] || length == 0)
            continue;
        if (!(bend > 0))
            oro_fail(node,
                     "a path has no width at %g %g to size its bends by; give it one, "
                     "or give \"wavelength\"",
                     paths->points[i].x, paths->points[i].y);
        count += bend >= given->least_bend ? length / bend : 0;
    }
    if (count > MOST_BENDS)
        oro_fail(node, "the rivers would have over %d bends; give a longer \"wavelength\"",
                 MOST_BENDS);
}

/* A continent has millions of bends that would be lost between its samples. */
static double least_bend(const meander *m, const oro_node *node, bool is_natural)
{
    const double spacing = node->world->spacing;
    if (m->side < INFINITY && node->level)
        return node->grid.spacing;
    return is_natural ? oro_max(2 * spacing - FINE_ENOUGH, 0) : 0;
}

static valleys survey_valleys(const meander *m, oro_node *node)
{
    const oro_paths *paths = lines_to_follow(node, "nothing meanders");
    if (m->side < INFINITY)
        paths = anchor_paths(node, paths, m->side);
    bool *is_start = oro_alloc(node, point_count(paths), sizeof *is_start);
    for (int64_t p = 0; p < paths->count; p++)
        is_start[paths->starts[p]] = true;
    const bool is_natural = number_field(paths->fields, paths->field_count, DISCHARGE_FIELD);
    return (valleys){paths, is_start, index_segments(node, m, paths),
                     least_bend(m, node, is_natural), is_natural};
}

/* The points that must stay: last ones, anchors, and where a path ends on another. */
static const bool *find_fixed_points(const meander *m, oro_node *node, const oro_paths *paths)
{
    const confluences joins = find_confluences(node, paths);
    bool *is_fixed = oro_scratch(node, point_count(paths) + 1, sizeof *is_fixed);
    for (int64_t i = 0; i < point_count(paths); i++)
        is_fixed[i] = m->side < INFINITY && is_anchor(paths->points[i], m->side);
    for (int64_t p = 0; p < paths->count; p++) {
        is_fixed[paths->starts[p + 1] - 1] = true;
        if (joins.ends[p].path >= 0)
            is_fixed[joins.ends[p].point] = true;
    }
    return is_fixed;
}

/* Its course points. */
static oro_bytes course_of(oro_node *node, const void *context, oro_tile_id id)
{
    (void)id;
    stretch s = *(const stretch *)context;
    bend_stretch(&s);
    const size_t size = (size_t)s.course.count * sizeof(course_point);
    const oro_bytes course = {memcpy(oro_scratch(node, 1, size), s.course.items, size), size};
    oro_release(node, s.inflections.items);
    oro_release(node, s.course.items);
    return course;
}

/* Neighboring areas share most of their stretches. */
static oro_bytes kept_course_of(const stretch *s)
{
    const oro_paths *paths = s->given->paths;
    uint64_t line = 0, widths = 0;
    for (int64_t i = s->first; i <= s->last; i++) {
        line = place_hash(line, paths->points[i].x, paths->points[i].y);
        widths = place_hash(widths, paths->points[i].z, paths->widths[i]);
    }
    const oro_tile_id id = {0, s->options->lines_level, (int64_t)line, (int64_t)widths};
    return oro_tile(s->node, id, course_of, s);
}

/* Of an endless river, only what can come into the area is bent. */
static bool is_worth_bending(const stretch *s)
{
    const meander *m = s->options;
    const oro_paths *paths = s->given->paths;
    const double width = oro_max(paths->widths[s->first], paths->widths[s->last]);
    if (m->sinuosity == 1 || bend_length(m, width) < s->given->least_bend)
        return false;
    return m->side == INFINITY ||
           boxes_meet(box_grown(box_of_points(paths, s->first, s->last), m->farthest),
                      s->node->area);
}

typedef struct {
    paths_builder lines;
    ARRAY(double) sources;
} bent_rivers;

static void add_point(bent_rivers *all, oro_point at, double width, double source)
{
    paths_add(&all->lines, at, width);
    ARRAY_PUSH(all->lines.node, &all->sources, source);
}

/* All but its first point. */
static void add_stretch(bent_rivers *all, const stretch *s)
{
    const oro_paths *given = s->given->paths;
    if (!is_worth_bending(s)) {
        for (int64_t i = s->first + 1; i <= s->last; i++)
            add_point(all, given->points[i], given->widths[i], (double)i);
        return;
    }
    const uint64_t mark = oro_scratch_mark(s->node);
    const oro_bytes course =
        s->options->side < INFINITY ? kept_course_of(s) : course_of(s->node, s, (oro_tile_id){0});
    const course_point *points = course.data;
    for (size_t i = 1; i < course.size / sizeof *points; i++)
        add_point(all, points[i].at, points[i].width, (double)s->first + points[i].source);
    oro_scratch_rewind(s->node, mark);
}

static void warn_if_cramped(const meander *m, oro_node *node, double given, double bent)
{
    if (m->sinuosity > 1.05 && bent - given < (m->sinuosity - 1) * given / 4)
        oro_warn(node,
                 "there is room for a sinuosity of only %.2f; raise \"max-cut\", or shorten "
                 "\"wavelength\"",
                 bent / given);
}

static void meander_build(void *self, oro_node *node)
{
    const meander *m = self;
    const valleys given = survey_valleys(m, node);
    const oro_paths *paths = given.paths;
    check_bends(m, node, &given);
    const bool *is_fixed = find_fixed_points(m, node, paths);
    bent_rivers all = {.lines = {.node = node}};
    for (int64_t p = 0; p < paths->count; p++) {
        int64_t first = paths->starts[p];
        add_point(&all, paths->points[first], paths->widths[first], (double)first);
        for (int64_t i = first + 1; i < paths->starts[p + 1]; i++)
            if (is_fixed[i]) {
                add_stretch(&all, &(stretch){m, node, &given, p, first, .last = i});
                first = i;
            }
        paths_end(&all.lines, paths->flags[p] & ~(uint32_t)ORO_PATH_GRADED);
    }
    oro_paths *bent = paths_finish(&all.lines);
    carry_fields(node, paths, all.sources.items, bent);
    oro_release(node, all.sources.items);
    oro_release(node, given.is_start);
    buckets_release(node, &given.segments);
    node->out[0]->geometry = bent;
    /* An endless river keeps its z, since the lowest ground upstream is unknown. */
    if (m->side < INFINITY)
        return;
    if (!given.is_natural)
        warn_if_cramped(m, node, total_length(paths), total_length(bent));
    if (node->in[MEANDER_GROUND]->type)
        drape_paths(node, MEANDER_GROUND, bent, all.lines.points.items);
    else
        run_downhill(node, bent, all.lines.points.items);
}

const oro_node_type meander_node = ORO_NODE(
    meander, attrs, .name = "meander", .flags = ORO_SEEDED | ORO_LOCAL, .prepare = meander_prepare,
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
