/* Strokes as a graph writes them: their table, checks and defaults. */
#include "brush/spline.h"
#include "brush/stroke.h"

typedef struct {
    int32_t mode;
    oro_numbers points, strength;
    double radius, softness, height, z, wavelength;
} written;

typedef struct {
    int32_t as;
    oro_children stroke;
    int64_t point_count;
    painting painting;
} brush;

enum { AS_HEIGHT, AS_MASK };
enum { HEIGHT, TOUCHED };
enum { MOST_STROKES = 200000, MOST_POINTS = 4000000, MOST_KNOTS = 1000000000 };

enum { LONGEST_RUN = 8 /* segments */ };

#define FIRM_SOFTNESS 0.6    /* leaves a core in which the stroke is whole */
#define USUAL_HEIGHT 0.1     /* radii */
#define USUAL_WAVELENGTH 0.5 /* radii */

static const oro_attr stroke_attrs[] = {
    ORO_CHOICE(written, mode, NULL, "raise lower set flatten smooth roughen paint erase",
               .doc = "Ground takes raise, lower and roughen by `height`, set to `z`, flatten to "
                      "its mean under the stroke, and smooth. A mask takes paint, erase and "
                      "smooth. By default raise, or paint."),
    ORO_NUMBERS(written, points, NULL, .flags = ORO_REQUIRED, .min_count = 2, .unit = "m",
                .handle = ORO_HANDLE_LINE, .doc = "x and y of each point in turn. One is a dab."),
    ORO_DOUBLE(written, radius, "100", .min = "0.01", .max = "1e7", .unit = "m", .slider = "1 1000",
               .handle = ORO_HANDLE_RADIUS, .doc = "Nothing changes this far from the line."),
    ORO_DOUBLE(written, softness, NULL, .min = "0.02", .max = "1", .slider = "0.02 1",
               .doc = "The share of the radius over which the stroke fades. By default 1 for raise "
                      "and lower, and otherwise 0.6."),
    ORO_NUMBERS(written, strength, "1", .min_count = 1, .min = "0", .max = "1", .slider = "0 1",
                .doc = "How far it acts: one number, or one for each point, as a pen's pressure."),
    ORO_DOUBLE(written, height, NULL, .min = "0", .max = "1e7", .unit = "m", .slider = "0 500",
               .doc = "How far raise and lower move the line, and about the most that roughen "
                      "does. By default a tenth of the radius."),
    ORO_DOUBLE(written, z, NULL, .unit = "m", .slider = "0 2000",
               .doc = "The height that set gives."),
    ORO_DOUBLE(written, wavelength, NULL, .min = "0.001", .max = "1e7", .unit = "m",
               .slider = "1 500",
               .doc = "The largest bumps that roughen adds, or that smooth removes wholly. By "
                      "default half the radius."),
};

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .preset = "0", .doc = "The ground or mask to paint on."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .kind = ORO_KIND_SAME, .doc = "The same, painted."),
    ORO_OUTPUT("touched", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "A mask of where strokes have acted. Where it is 0, no bit has changed."),
    ORO_CHOICE(brush, as, NULL, "height mask",
               .doc = "What is painted: ground, or a mask that is held to 0..1. By default what "
                      "the input is."),
    ORO_CHILDREN(brush, stroke, written, stroke_attrs, .doc = "The strokes, applied in order."),
};

static double given_or(double value, double usual)
{
    return oro_given(value) ? value : usual;
}

static action action_of(const oro_node *node, const written *w)
{
    const int32_t mode = w->mode != ORO_ABSENT ? w->mode : paints_mask(node) ? PAINT : RAISE;
    const double height = given_or(w->height, USUAL_HEIGHT * w->radius);
    const double amounts[] = {[RAISE] = height,   [LOWER] = -height, [SET] = w->z,
                              [ROUGHEN] = height, [PAINT] = 1,       [ERASE] = 0};
    action act = {.radius = w->radius,
                  .softness =
                      given_or(w->softness, mode == RAISE || mode == LOWER ? 1 : FIRM_SOFTNESS),
                  .wavelength = given_or(w->wavelength, USUAL_WAVELENGTH * w->radius),
                  .amount = amounts[mode],
                  .mode = mode};
    act.level = reads_ground(&act) ? choose_level(node, &act) : 0;
    return act;
}

/* What is wrong with a stroke, or NULL. */
static const char *fault_of(const oro_node *node, const written *w, int32_t mode)
{
    const bool is_for_masks = mode == PAINT || mode == ERASE;
    if (w->points.count % 2)
        return "\"points\" has an odd count of numbers, but each point needs an x and a y";
    if (w->strength.count != 1 && w->strength.count != w->points.count / 2)
        return "\"strength\" needs one number for each point, or one for all";
    if (is_for_masks && !paints_mask(node))
        return "paint and erase are for masks; give the brush as=\"mask\"";
    if (!is_for_masks && mode != SMOOTH && paints_mask(node))
        return "a mask takes only paint, erase and smooth; for ground, give the brush "
               "as=\"height\"";
    if ((mode == SET) != oro_given(w->z))
        return mode == SET ? "set needs a \"z\"" : "\"z\" is only for mode=\"set\"";
    if (oro_given(w->height) && mode != RAISE && mode != LOWER && mode != ROUGHEN)
        return "\"height\" is only for raise, lower and roughen";
    if (oro_given(w->wavelength) && mode != SMOOTH && mode != ROUGHEN)
        return "\"wavelength\" is only for smooth and roughen";
    return NULL;
}

/* With its strength as z. */
static oro_point point_of(const written *w, int64_t i)
{
    return (oro_point){w->points.values[2 * i], w->points.values[2 * i + 1],
                       w->strength.values[w->strength.count > 1 ? i : 0]};
}

/* About how many samples of its level a stroke covers. */
static double knots_under(const oro_node *node, const written *w, const action *act)
{
    const double cell = lattice_of(node, act->level).spacing;
    const double width = 2 * (act->radius / cell + SPLINE_REACH);
    double length = 0;
    for (int64_t i = 1; i < w->points.count / 2; i++)
        length += plan_distance(point_of(w, i - 1), point_of(w, i));
    return width * (width + length / cell);
}

static void prepare(void *self, oro_node *node)
{
    brush *b = self;
    const written *strokes = b->stroke.items;
    if (b->as != ORO_ABSENT)
        node->out[HEIGHT]->kind = b->as == AS_MASK ? ORO_KIND_MASK : ORO_KIND_HEIGHT;
    else
        node->out[HEIGHT]->kind = node->in[0]->is_number ? ORO_KIND_HEIGHT : node->in[0]->kind;
    if (b->stroke.count > MOST_STROKES)
        oro_fail(node, "it has %lld strokes, and the most is %d; put the rest in a second brush",
                 (long long)b->stroke.count, MOST_STROKES);
    double knots = 0;
    for (int64_t i = 0; i < b->stroke.count; i++) {
        const written *w = &strokes[i];
        const action act = action_of(node, w);
        const char *fault = fault_of(node, w, act.mode);
        if (!fault && reads_ground(&act)) {
            node->in[0]->other_levels |= 1u << act.level;
            knots += knots_under(node, w, &act);
            if (knots > MOST_KNOTS)
                fault = "smooth and flatten cover over a billion samples by here; give this stroke "
                        "a larger \"radius\" or \"wavelength\", or shorten it";
        }
        if (fault)
            oro_fail(node, "stroke %lld, from %.10g %.10g: %s", (long long)i + 1,
                     w->points.values[0], w->points.values[1], fault);
        b->point_count += w->points.count / 2;
    }
    if (b->point_count > MOST_POINTS)
        oro_fail(node, "it has %lld points, and the most is %d; put the rest in a second brush",
                 (long long)b->point_count, MOST_POINTS);
}

/* Leaves out repeats. A stroke that stays at one place has its greatest strength. */
static int32_t copy_points(const written *w, oro_point *into)
{
    int32_t count = 0;
    for (int64_t i = 0; i < w->points.count / 2; i++) {
        const oro_point next = point_of(w, i);
        if (count && same_place(into[count - 1], next))
            into[count - 1].z = oro_max(into[count - 1].z, next.z);
        else
            into[count++] = next;
    }
    if (count > 1)
        return count;
    into[1] = into[0];
    return 2;
}

static run run_of(const stroke *of, const oro_point *points, int32_t segment_count)
{
    run made = {of, points, segment_count, box_around(*points, *points, of->action.radius), 0};
    for (const oro_point *at = points; at <= points + segment_count; at++) {
        made.bounds = box_union(made.bounds, box_around(*at, *at, of->action.radius));
        const double facts[] = {at->x, at->y, at->z};
        for (size_t i = 0; i < ORO_COUNT(facts); i++)
            made.hash = oro_hash(made.hash, (int64_t)oro_bits(facts[i]));
    }
    return made;
}

static void build(void *self, oro_node *node)
{
    brush *b = self;
    const written *strokes = b->stroke.items;
    painting *all = &b->painting;
    all->stroke_count = b->stroke.count;
    all->strokes = oro_alloc(node, all->stroke_count, sizeof *all->strokes);
    const int64_t most_runs = b->point_count / LONGEST_RUN + all->stroke_count;
    all->runs = oro_alloc(node, most_runs, sizeof *all->runs);
    box *boxes = oro_alloc(node, most_runs, sizeof *boxes);
    oro_point *points = oro_alloc(node, b->point_count + all->stroke_count, sizeof *points);
    int32_t runs = 0;
    for (int64_t i = 0; i < all->stroke_count; i++) {
        stroke *one = &all->strokes[i];
        *one = (stroke){.action = action_of(node, &strokes[i]), .is_even = true, .first_run = runs};
        const int32_t segments = copy_points(&strokes[i], points) - 1;
        for (int32_t k = 0; k < segments; k++)
            one->is_even &= points[k].z == points[k + 1].z;
        one->strength = one->is_even ? (float)points->z : 1;
        for (int32_t k = 0; k < segments; k += LONGEST_RUN, runs++) {
            all->runs[runs] =
                run_of(one, points + k, (int32_t)oro_clampi(segments - k, 1, LONGEST_RUN));
            boxes[runs] = box_grown(all->runs[runs].bounds, footprint_rim(&one->action));
        }
        one->run_count = runs - one->first_run;
        points += segments + 1;
    }
    all->index = buckets_build(node, boxes, runs);
    find_targets(node, all);
}

static void block(const void *self, const oro_block *b)
{
    const painting *all = &((const brush *)self)->painting;
    oro_node *node = b->node;
    const canvas onto = {&node->grid, b->rect, b->out[HEIGHT], b->out[TOUCHED]};
    oro_view_copy(onto.values, b->in[0], 1, b->rect);
    oro_view_fill(onto.touched, b->rect, 0);
    hold_if_mask(node, &onto);
    bucket_hits hits = buckets_find(node, &all->index, box_of_rect(&node->grid, b->rect));
    paint_until(node, all, &hits, all->strokes + all->stroke_count, &onto);
    hold_if_mask(node, &onto);
}

static void describe(const void *self, oro_node *node, const oro_rect *rect, oro_key *key)
{
    describe_painting(node, &((const brush *)self)->painting, *rect, key);
}

const oro_node_type brush_node = ORO_NODE(
    brush, attrs, .name = "brush", .flags = ORO_SEEDED | ORO_LOCAL, .prepare = prepare,
    .build = build, .block = block, .describe = describe,
    .doc = "Paints ground or a mask by hand, with strokes in meters. Nothing changes past a "
           "stroke's radius, and one more stroke recomputes only the places near it.",
    .example =
        "<perlin id=\"hills\" wavelength=\"2500\" amplitude=\"250\" offset=\"400\"/>\n"
        "<brush id=\"painted\" in=\"hills\">\n"
        "  <stroke radius=\"1300\" height=\"700\" strength=\"0.4 1 0.7\"\n"
        "          points=\"1500 3000 4000 1800 6800 2800\"/>\n"
        "  <stroke mode=\"lower\" radius=\"500\" height=\"300\" points=\"4800 900 4400 3400\"/>\n"
        "  <stroke mode=\"set\" radius=\"1100\" z=\"650\" points=\"2200 6000\"/>\n"
        "  <stroke mode=\"smooth\" radius=\"1000\" points=\"5000 6400 6800 5600\"/>\n"
        "</brush>\n"
        "<preview in=\"painted\" sea=\"false\" file=\"example.png\"/>");
