/* Finds the steep stretches of rivers. */
#include "common/course.h"
#include "common/endless.h"
#include <orograph/kit/array.h>
#include <orograph/kit/segment.h>

#include <orograph/math.h>
#include <stdlib.h>

/* In meters. Of an endless river, a slope is followed no further from its top. */
#define LONGEST_SLOPE 1000

typedef struct {
    double min_drop, min_slope, rapids_drop, rapids_slope;
} waterfalls;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_PATHS,
              .doc = "Rivers, with points close enough to show the cliffs: give `bezier-smooth` "
                     "its `ground`."),
    ORO_OUTPUT("points", ORO_POINTS,
               .doc = "The top of each fall, with `kind` (waterfall or rapids), `drop`, `length` "
                      "and `width` in meters, `direction` in degrees clockwise from north, and "
                      "the number of its `river`, unless that is endless."),
    ORO_DOUBLE(waterfalls, min_drop, "10", .min = "0", .unit = "m", .slider = "1 50",
               .doc = "The least height of a waterfall."),
    ORO_DOUBLE(waterfalls, min_slope, "30", .above = "0", .max = "89", .unit = "degrees",
               .slider = "5 80", .doc = "The least steepness of a waterfall."),
    ORO_DOUBLE(waterfalls, rapids_drop, NULL, .min = "0", .unit = "m", .slider = "0 10",
               .doc = "The least height of rapids. By default a fifth of `min-drop`."),
    ORO_DOUBLE(waterfalls, rapids_slope, NULL, .above = "0", .max = "89", .unit = "degrees",
               .slider = "1 30",
               .doc = "The least steepness of rapids. By default a third of `min-slope`."),
};

/* Points `top` to `foot` of a river. */
typedef struct {
    int64_t river, top, foot;
    const char *kind;
    oro_point at; /* the top */
} stretch;

typedef struct {
    oro_node *node;
    const oro_paths *rivers;
    bool is_endless;
    ARRAY(stretch) found;
} survey;

static double gradient_of(double degrees)
{
    return oro_sin_turns(degrees / 360) / oro_cos_turns(degrees / 360);
}

static bool falls_after(const oro_point *p, double gradient)
{
    return p[0].z > p[1].z && p[0].z - p[1].z >= gradient * plan_distance(p[0], p[1]);
}

/* Moves `part` on to the next unbroken slope that ends by point `last`, if there is one. */
static bool next_slope(const oro_point *points, stretch *part, int64_t last, double gradient)
{
    for (part->top = part->foot; part->top < last && !falls_after(points + part->top, gradient);)
        part->top++;
    for (part->foot = part->top; part->foot < last && falls_after(points + part->foot, gradient);)
        part->foot++;
    return part->foot > part->top;
}

static double drop_of(const oro_point *points, stretch part)
{
    return points[part.top].z - points[part.foot].z;
}

/* As much of a slope as is known in any area that holds its top. */
static stretch seen_from_top(const survey *s, stretch part)
{
    const oro_point *points = s->rivers->points;
    double length = 0;
    part.at = points[part.top];
    for (int64_t i = part.top; s->is_endless && i < part.foot; i++) {
        length += plan_distance(points[i], points[i + 1]);
        part.foot = length < LONGEST_SLOPE ? part.foot : i + 1;
    }
    return part;
}

/* A slope holds waterfalls, or else it may be rapids as a whole. */
static void survey_river(survey *s, const waterfalls *w, int64_t river)
{
    const oro_point *points = s->rivers->points;
    const int64_t last = s->rivers->starts[river + 1] - 1;
    const double steep = gradient_of(w->min_slope), brisk = gradient_of(w->rapids_slope);
    stretch slope = {river, 0, s->rivers->starts[river], .kind = "rapids"};
    while (next_slope(points, &slope, last, oro_min(brisk, steep))) {
        const stretch rapids = seen_from_top(s, slope);
        bool has_fall = false;
        stretch cliff = {river, 0, slope.top, .kind = "waterfall"};
        while (next_slope(points, &cliff, slope.foot, steep)) {
            const stretch fall = seen_from_top(s, cliff);
            if (drop_of(points, fall) < w->min_drop)
                continue;
            ARRAY_PUSH(s->node, &s->found, fall);
            has_fall |= fall.top < rapids.foot;
        }
        if (!has_fall && drop_of(points, rapids) >= w->rapids_drop)
            ARRAY_PUSH(s->node, &s->found, rapids);
    }
}

/* The pieces of endless rivers come in any order. */
static int compare_places(const void *first, const void *second)
{
    const oro_point a = ((const stretch *)first)->at, b = ((const stretch *)second)->at;
    return a.y != b.y ? (a.y > b.y) - (a.y < b.y) : (a.x > b.x) - (a.x < b.x);
}

static double bearing(oro_point from, oro_point to)
{
    const double degrees = oro_atan2(to.x - from.x, from.y - to.y) * (180 / ORO_PI);
    return degrees < 0 ? degrees + 360 : degrees;
}

static const oro_points *list_falls(const survey *s)
{
    static const char *const names[] = {"drop", "direction", "width", "length", "river"};
    enum { NUMBERS = ORO_COUNT(names) };
    const int64_t count = s->found.count;
    const oro_point *line = s->rivers->points;
    oro_point *tops = oro_alloc(s->node, count, sizeof *tops);
    const char **kinds = oro_alloc(s->node, count, sizeof *kinds);
    double *numbers = oro_alloc(s->node, NUMBERS * count, sizeof *numbers);
    for (int64_t i = 0; i < count; i++) {
        const stretch fall = s->found.items[i];
        double length = 0;
        for (int64_t k = fall.top; k < fall.foot; k++)
            length += plan_distance(line[k], line[k + 1]);
        const double values[NUMBERS] = {drop_of(line, fall),
                                        bearing(line[fall.top], line[fall.top + 1]),
                                        s->rivers->widths[fall.top], length, (double)fall.river};
        for (int f = 0; f < NUMBERS; f++)
            numbers[f * count + i] = values[f];
        tops[i] = fall.at;
        kinds[i] = fall.kind;
    }

    oro_field *fields = oro_alloc(s->node, NUMBERS + 1, sizeof *fields);
    fields[0] = (oro_field){"kind", ORO_FIELD_TEXT, 1, kinds};
    for (int f = 0; f < NUMBERS; f++)
        fields[f + 1] = (oro_field){names[f], ORO_FIELD_DOUBLE, 1, numbers + f * count};
    oro_points *falls = oro_alloc(s->node, 1, sizeof *falls);
    *falls = (oro_points){.size = sizeof *falls,
                          .field_count = s->is_endless ? NUMBERS : NUMBERS + 1,
                          .count = count,
                          .points = tops,
                          .fields = fields};
    return falls;
}

static void waterfalls_prepare(void *self, oro_node *node)
{
    waterfalls *w = self;
    node->memory_advice = "give it paths with fewer points";
    w->rapids_drop = oro_given(w->rapids_drop) ? w->rapids_drop : w->min_drop / 5;
    w->rapids_slope = oro_given(w->rapids_slope) ? w->rapids_slope : w->min_slope / 3;
    follow_lines(node, 2 * LONGEST_SLOPE);
}

static void waterfalls_build(void *self, oro_node *node)
{
    const waterfalls *w = self;
    survey s = {.node = node,
                .rivers = lines_to_follow(node, "there are no waterfalls"),
                .is_endless = is_endless(node, 0)};
    for (int64_t river = 0; river < s.rivers->count; river++)
        survey_river(&s, w, river);
    if (s.is_endless && s.found.count)
        qsort(s.found.items, (size_t)s.found.count, sizeof(stretch), compare_places);
    node->out[0]->geometry = list_falls(&s);
    oro_release(node, s.found.items);
}

const oro_node_type waterfalls_node = ORO_NODE(
    waterfalls, attrs, .name = "waterfalls", .flags = ORO_LOCAL, .prepare = waterfalls_prepare,
    .build = waterfalls_build,
    .doc = "Marks where rivers go over cliffs, and the rapids on lesser bumps.",
    .example = "<shape id=\"dome\" type=\"island\" base=\"-150\" height=\"500\"/>\n"
               "<voronoi id=\"land\" in=\"dome\" cell=\"800\"/>\n"
               "<river id=\"routes\" in=\"land\" cells=\"land.cells\" count=\"5\" width=\"110\"/>\n"
               "<bezier-smooth id=\"rivers\" in=\"routes\" ground=\"land\"/>\n"
               "<waterfalls id=\"falls\" in=\"rivers\" min-drop=\"20\"/>\n"
               "<preview in=\"land\" paths=\"rivers\" file=\"example.png\">\n"
               "  <overlay in=\"falls\" color=\"#fff\" width=\"24\"/>\n"
               "</preview>");
