/* A design rule, which fails the build when it is broken. */
#include "summary.h"

#include <orograph/kit/buckets.h>
#include <orograph/kit/formula.h>
#include <orograph/kit/segment.h>
#include <stdbool.h>

enum { IN, AT, WHERE };
enum { MIN, MAX, MEAN, COUNT, AREA, LENGTH, MEASURES };
static const char *const names[MEASURES] = {"min", "max", "mean", "count", "area", "length"};

enum { PROBES_AT_ONCE = 4096 };

typedef struct {
    const char *test, *message;
    formula_step *steps;
    int32_t step_count;
    bool uses[MEASURES];
} rule;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP | ORO_POINTS | ORO_PATHS, .flags = ORO_OPTIONAL,
              .access = ORO_IN_BUILD,
              .doc = "The map to test; or points or paths, to test their z."),
    ORO_INPUT("at", ORO_POINTS | ORO_PATHS, .flags = ORO_OPTIONAL,
              .doc = "Tests the map only at these points, or all along these paths."),
    ORO_INPUT("where", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .access = ORO_IN_BUILD, .doc = "A mask: only places where it is at least 0.5 count."),
    ORO_TEXT(rule, test, NULL, .flags = ORO_REQUIRED,
             .doc = "A formula that must be true, over `min`, `max` and `mean` of the values; "
                    "`count` of samples, points or paths; `area` of the samples in m²; and "
                    "`length` of the paths in m."),
    ORO_TEXT(rule, message, "A rule is broken", .doc = "What to say if it is not."),
};

static int32_t measure_named(const formula_step *step)
{
    for (int32_t i = 0; i < MEASURES; i++)
        if (step->op == FORMULA_NAME && strlen(names[i]) == step->length &&
            memcmp(names[i], step->text, step->length) == 0)
            return i;
    return -1;
}

static void parse_test(rule *own, oro_node *node)
{
    const size_t length = strlen(own->test);
    formula_error error;
    own->steps = oro_alloc(node, (int64_t)length + 1, sizeof *own->steps);
    own->step_count = formula_parse(own->test, length, own->steps, &error);
    if (!own->step_count)
        oro_fail(node, "\"test\": %s (column %d)", error.message, error.column);
    for (const formula_step *step = own->steps; step < own->steps + own->step_count; step++) {
        if (measure_named(step) >= 0)
            own->uses[measure_named(step)] = true;
        else if (step->op == FORMULA_NAME || step->op == FORMULA_STRING)
            oro_fail(node,
                     "\"test\": \"%.*s\" is none of min, max, mean, count, area and length; a "
                     "parameter goes in braces",
                     (int)step->length, step->text);
    }
}

/* The points or paths, or NULL if the whole map is tested. */
static const oro_port *places_of(const oro_node *node)
{
    return node->in[AT]->type                  ? node->in[AT]
           : node->in[IN]->type & ORO_GEOMETRY ? node->in[IN]
                                               : NULL;
}

static void assert_prepare(void *self, oro_node *node)
{
    rule *own = self;
    parse_test(own, node);
    const oro_port *places = places_of(node);
    if (!node->in[IN]->type && !places)
        oro_fail(node, "it has nothing to test; give \"in\" or \"at\"");
    if (node->in[IN]->type & ORO_GEOMETRY && node->in[AT]->type)
        oro_fail(node, "\"at\" needs a map as \"in\"");
    if (own->uses[AREA] && places)
        oro_fail(node, "\"test\": only a map has an area");
    if (own->uses[LENGTH] && (!places || places->type != ORO_PATHS))
        oro_fail(node, "\"test\": only paths have a length");
    /* In an endless world each chunk is judged by what lies in it. */
    node->in[IN]->reach = node->in[AT]->reach = 0;
}

/* Places wait here, since the maps are read for many at once. */
typedef struct {
    oro_node *node;
    oro_point *waiting, *masks;
    int32_t count;
    summary all;
} prober;

static void flush(prober *probes)
{
    oro_node *node = probes->node;
    memcpy(probes->masks, probes->waiting, (size_t)probes->count * sizeof(oro_point));
    if (node->in[IN]->type == ORO_HEIGHTMAP)
        oro_drape(node, IN, probes->waiting, probes->count);
    if (node->in[WHERE]->type)
        oro_drape(node, WHERE, probes->masks, probes->count);
    for (int32_t i = 0; i < probes->count; i++)
        if (!node->in[WHERE]->type || probes->masks[i].z >= 0.5)
            summary_add(&probes->all, probes->waiting[i]);
    probes->count = 0;
    oro_progress(node, 0);
}

/* Past a finite map's edge there is nothing to test. */
static bool is_off_map(const oro_node *node, oro_point at)
{
    const oro_grid *map = &node->in[IN]->grid;
    return node->in[IN]->type == ORO_HEIGHTMAP && !node->in[IN]->is_number && !map->margin &&
           !boxes_meet(box_of_rect(map, oro_grid_rect(map)), box_around(at, at, map->spacing));
}

static void probe(prober *probes, oro_point at)
{
    if (is_off_map(probes->node, at))
        return;
    probes->waiting[probes->count++] = at;
    if (probes->count == PROBES_AT_ONCE)
        flush(probes);
}

/* Twice a sample, so that a straight line cannot cross a lake unseen. Returns its length. */
static double probe_segment(prober *probes, oro_point from, oro_point to)
{
    const oro_grid *grid = &probes->node->grid;
    const double length = plan_distance(from, to);
    const double most = 4 * (double)(grid->width + grid->height);
    const int64_t steps = (int64_t)fmin(2 * length / grid->spacing, most) + 1;
    for (int64_t i = 1; i < steps; i++) {
        const double along = (double)i / (double)steps;
        probe(probes,
              (oro_point){from.x + (to.x - from.x) * along, from.y + (to.y - from.y) * along,
                          from.z + (to.z - from.z) * along});
    }
    probe(probes, to);
    return length;
}

static summary summarize_places(oro_node *node, const oro_port *places, double *found)
{
    prober probes = {.node = node,
                     .waiting = oro_scratch(node, PROBES_AT_ONCE, sizeof(oro_point)),
                     .masks = oro_scratch(node, PROBES_AT_ONCE, sizeof(oro_point)),
                     .all = empty_summary()};
    const oro_points *points = places->type == ORO_POINTS ? places->geometry : NULL;
    const oro_paths *paths = points ? NULL : places->geometry;
    for (int64_t i = 0; points && i < points->count; i++) {
        const oro_point at = points->points[i];
        if (is_off_map(node, at) && !node->world->margin)
            oro_fail(node, "point %lld of \"at\" lies off the map, at x = %.9g, y = %.9g",
                     (long long)i + 1, at.x, at.y);
        probe(&probes, at);
    }
    for (int64_t p = 0; paths && p < paths->count; p++) {
        probe(&probes, paths->points[paths->starts[p]]);
        for (int64_t i = paths->starts[p] + 1; i < paths->starts[p + 1]; i++)
            found[LENGTH] += probe_segment(&probes, paths->points[i - 1], paths->points[i]);
    }
    flush(&probes);
    found[COUNT] = (double)(paths ? paths->count : probes.all.count);
    return probes.all;
}

static bool holds(const rule *own, oro_node *node, const double *found)
{
    double *stack = oro_alloc(node, own->step_count + FORMULA_MAX_ARITY, sizeof *stack),
           *top = stack;
    for (const formula_step *step = own->steps; step < own->steps + own->step_count;
         step++, top++) {
        top -= formula_arity(step->op);
        *top = step->op == FORMULA_NUMBER ? step->number
               : step->op == FORMULA_NAME ? found[measure_named(step)]
                                          : formula_apply(step->op, top);
    }
    return *stack != 0 && !isnan(*stack);
}

static const char *values_in_words(const rule *own, oro_node *node, const summary *all,
                                   const double *found)
{
    const char *words = "";
    for (int32_t i = 0; i < MEASURES; i++) {
        if (!own->uses[i])
            continue;
        if (i <= MEAN && !all->count)
            return "; there is nothing to measure";
        words = oro_format(node, "%s; %s is %.*g", words, names[i], i == COUNT ? 15 : 7, found[i]);
        const oro_point worst = i == MIN ? all->lowest : all->highest;
        if (i == MIN || i == MAX)
            words = oro_format(node, "%s, at x = %.9g, y = %.9g", words, worst.x, worst.y);
    }
    return words;
}

static void assert_build(void *self, oro_node *node)
{
    const rule *own = self;
    const oro_port *places = places_of(node);
    double found[MEASURES] = {0};
    const summary all = places ? summarize_places(node, places, found)
                               : summarize_map(node, (map_ports){IN, WHERE});
    const bool asks_how_many = own->uses[COUNT] || own->uses[AREA] || own->uses[LENGTH];
    const bool asks_values = own->uses[MIN] || own->uses[MAX] || own->uses[MEAN];
    if (!all.count && asks_values && !asks_how_many) {
        /* Most chunks of an endless world have none of a rule's places. */
        if (node->world->margin)
            return;
        oro_fail(node,
                 "%s (there are no places to test; to allow that, write \"count == 0 or (%s)\")",
                 own->message, own->test);
    }
    found[MIN] = all.count ? all.lowest.z : (double)NAN;
    found[MAX] = all.count ? all.highest.z : (double)NAN;
    found[MEAN] = all.count ? all.sum / (double)all.count : (double)NAN;
    found[COUNT] = places ? found[COUNT] : (double)all.count;
    found[AREA] = (double)all.count * node->grid.spacing * node->grid.spacing;
    if (!holds(own, node, found))
        oro_fail(node, "%s (\"%s\" is false%s)", own->message, own->test,
                 values_in_words(own, node, &all, found));
}

const oro_node_type assert_node = ORO_NODE(
    rule, attrs, .name = "assert", .prepare = assert_prepare, .build = assert_build,
    .doc = "Fails the build, and lets nothing be written, unless a rule holds. The message has the "
           "values and the worst place.",
    .example =
        "<perlin id=\"hills\" wavelength=\"4000\" amplitude=\"200\" offset=\"400\"/>\n"
        "<place id=\"spawns\" in=\"hills\" points=\"2000 2000 6000 5000\"/>\n"
        "<assert in=\"hills\" at=\"spawns\" test=\"min > 0\" message=\"A spawn is under water\"/>\n"
        "<preview in=\"hills\" points=\"spawns\" file=\"example.png\"/>");
