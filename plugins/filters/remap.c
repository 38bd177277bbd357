/* Levels, a clamp and a curve. The curve is the monotone cubic of Fritsch and Butland, "A method
 * for constructing local monotone piecewise cubic interpolants" (1984). */
#include "raster.h"

typedef struct {
    double from, to;
} point;

/* The curve from one point on, as a polynomial in the fraction of the way to the next. */
typedef struct {
    double start, per_meter, terms[4];
} piece;

typedef struct {
    oro_numbers from, to;
    double exponent;
    int32_t clamp, interpolation;
    oro_children point;
    bool has_levels;
    piece *pieces; /* one before the first point, then one from each */
} remap;

enum { SMOOTH, LINEAR };
enum { CHUNK = 256 };

static const oro_attr point_attrs[] = {
    ORO_DOUBLE(point, from, NULL, .flags = ORO_REQUIRED, .unit = "m",
               .doc = "A height; above that of the point before."),
    ORO_DOUBLE(point, to, NULL, .flags = ORO_REQUIRED, .unit = "m", .doc = "What it becomes."),
};

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .doc = "The heights."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "New heights; a mask, if they stay within 0..1."),
    ORO_NUMBERS(
        remap, from, NULL, .min_count = 2, .max_count = 2, .unit = "m",
        .doc =
            "Two heights of the input. By default its lowest and highest, or 0 and 1 for a mask."),
    ORO_NUMBERS(
        remap, to, NULL, .min_count = 2, .max_count = 2, .unit = "m",
        .doc =
            "What they become, in either order. By default they stay, so from alone is a clamp."),
    ORO_DOUBLE(remap, exponent, "1", .min = "0.01", .max = "100",
               .doc = "Bends the heights between: above 1 widens valleys, below 1 widens summits."),
    ORO_BOOL(remap, clamp, "true",
             .doc = "Whether heights beyond the ends stop there, or go on in a straight line."),
    ORO_CHOICE(remap, interpolation, "smooth", "smooth linear",
               .doc = "How the curve joins its points. It never overshoots them."),
    ORO_CHILDREN(
        remap, point, point, point_attrs,
        .doc = "A point of a curve, which applies after from, to and exponent. Give two or more."),
};

static double chord(const point *p)
{
    return (p[1].to - p[0].to) / (p[1].from - p[0].from);
}

static double tangent(const point *points, int64_t count, int64_t k)
{
    if (k == 0 || k == count - 1)
        return chord(points + (k == 0 ? 0 : k - 1));
    const double before = chord(points + k - 1), after = chord(points + k);
    const double left = points[k].from - points[k - 1].from,
                 right = points[k + 1].from - points[k].from;
    if (before * after <= 0)
        return 0;
    return 3 * (left + right) / ((left + 2 * right) / before + (2 * left + right) / after);
}

static piece piece_after(const remap *r, int64_t k)
{
    const point *points = r->point.items, *p = points + k;
    const double run = p[1].from - p[0].from, rise = p[1].to - p[0].to;
    if (r->interpolation == LINEAR)
        return (piece){p->from, 1 / run, {p->to, rise}};
    const double leaving = tangent(points, r->point.count, k) * run;
    const double arriving = tangent(points, r->point.count, k + 1) * run;
    return (piece){
        p->from,
        1 / run,
        {p->to, leaving, 3 * rise - 2 * leaving - arriving, leaving + arriving - 2 * rise}};
}

static void fit_curve(remap *r, oro_node *node)
{
    const point *points = r->point.items;
    const int64_t last = r->point.count - 1;
    if (last == 0)
        oro_fail(node, "a curve needs two points or more");
    for (int64_t k = 0; k < last; k++)
        if (!(points[k + 1].from - points[k].from > 1e-100))
            oro_fail(node, "a point from %g follows one from %g; list them by rising \"from\"",
                     points[k + 1].from, points[k].from);

    r->pieces = oro_alloc(node, last + 2, sizeof *r->pieces);
    r->pieces[0] = (piece){points[0].from, 1, {points[0].to, r->clamp ? 0 : chord(points)}};
    for (int64_t k = 0; k < last; k++)
        r->pieces[k + 1] = piece_after(r, k);
    r->pieces[last + 1] =
        (piece){points[last].from, 1, {points[last].to, r->clamp ? 0 : chord(points + last - 1)}};
}

static uint32_t kind_of_result(const remap *r, const oro_port *in)
{
    const point *points = r->point.items;
    const oro_numbers from = r->from, ends = r->to.count ? r->to : from;
    const bool keeps_units = r->to.count == 0 && r->point.count == 0;
    bool fits = r->point.count > 0 ||
                (ends.count > 0 && is_fraction(ends.values[0]) && is_fraction(ends.values[1]));
    for (int64_t k = 0; k < r->point.count; k++)
        fits &= is_fraction(points[k].to);
    const bool spans_mask = in->kind == ORO_KIND_MASK && r->point.count == 0 &&
                            oro_min(from.values[0], from.values[1]) <= 0 &&
                            oro_max(from.values[0], from.values[1]) >= 1;
    if (fits && (r->clamp || spans_mask))
        return ORO_KIND_MASK;
    return keeps_units && in->kind == ORO_KIND_MEASURE ? ORO_KIND_MEASURE : ORO_KIND_HEIGHT;
}

static void remap_prepare(void *self, oro_node *node)
{
    static const double of_mask[] = {0, 1};
    remap *r = self;
    r->has_levels = r->from.count > 0 || r->to.count > 0 || r->exponent != 1;
    if (r->from.count == 0 && node->in[0]->kind == ORO_KIND_MASK)
        r->from = (oro_numbers){of_mask, 2};
    if (r->has_levels && r->from.count == 0 && node->grid.margin > 0)
        oro_fail(node, "an endless world has no lowest or highest sample; give \"from\"");
    node->in[0]->needs_range = r->has_levels && r->from.count == 0;
    if (r->point.count > 0)
        fit_curve(r, node);
    node->out[0]->kind = kind_of_result(r, node->in[0]);
}

/* Raises the values in 0..1 to a power, and leaves the rest. */
static void bend(double *values, int32_t count, float exponent)
{
    float powers[CHUNK];
    for (int32_t i = 0; i < count; i++)
        powers[i] = oro_exp2f(exponent * oro_log2f((float)values[i]));
    for (int32_t i = 0; i < count; i++) {
        const double power = powers[i];
        values[i] = values[i] > 0 && values[i] < 1 ? power : values[i];
    }
}

static void apply_levels(const remap *r, const oro_port *in, double *values, int32_t count)
{
    const double low = r->from.count ? r->from.values[0] : in->low;
    const double high = r->from.count ? r->from.values[1] : in->high;
    const double first = r->to.count ? r->to.values[0] : low,
                 last = r->to.count ? r->to.values[1] : high;
    const double width = high != low ? high - low : HUGE_VAL, exponent = r->exponent;
    const double least = r->clamp ? 0 : -HUGE_VAL, most = r->clamp ? 1 : HUGE_VAL;
    if (first == low && last == high && exponent == 1) { /* a plain clamp, which must be exact */
        for (int32_t i = 0; r->clamp && i < count; i++)
            values[i] = oro_clamp(values[i], oro_min(low, high), oro_max(low, high));
        return;
    }
    for (int32_t i = 0; i < count; i++)
        values[i] = oro_clamp((values[i] - low) / width, least, most);
    if (exponent != 1)
        bend(values, count, (float)exponent);
    for (int32_t i = 0; i < count; i++)
        values[i] = oro_mix(first, last, values[i]);
}

/* Neighbors have like heights, so the search starts from the piece of the sample before. */
static void apply_curve(const remap *r, double *values, int32_t count)
{
    const piece *const first = r->pieces, *const last = first + r->point.count;
    const piece *p = first;
    for (int32_t i = 0; i < count;) {
        while (p < last && values[i] >= p[1].start)
            p++;
        while (p > first && values[i] < p->start)
            p--;
        const double low = p > first ? p->start : -HUGE_VAL,
                     high = p < last ? p[1].start : HUGE_VAL;
        int32_t end = i + 1;
        while (end < count && values[end] >= low && values[end] < high)
            end++;
        for (const piece here = *p; i < end; i++)
            values[i] = oro_polynomial((values[i] - here.start) * here.per_meter, here.terms, 4);
    }
}

static void remap_row(const void *self, const oro_row *row)
{
    const remap *r = self;
    const bool as_mask = row->node->out[0]->kind == ORO_KIND_MASK;
    double values[CHUNK];
    for (int32_t done = 0; done < row->count; done += CHUNK) {
        const int32_t count = row->count - done < CHUNK ? row->count - done : CHUNK;
        const float *in = row->in[0] + done;
        float *out = row->out[0] + done;
        for (int32_t i = 0; i < count; i++)
            values[i] = in[i];
        if (r->has_levels)
            apply_levels(r, row->node->in[0], values, count);
        if (r->pieces)
            apply_curve(r, values, count);
        for (int32_t i = 0; i < count; i++)
            out[i] = as_mask ? oro_clampf((float)values[i], 0, 1) : (float)values[i];
    }
}

const oro_node_type remap_node =
    ORO_NODE(remap, attrs, .name = "remap", .flags = ORO_LOCAL, .prepare = remap_prepare,
             .row = remap_row, .doc = "Changes heights by levels, a clamp or a curve.",
             .example = "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"600\"/>\n"
                        "<remap id=\"land\" in=\"hills\" clamp=\"false\">\n"
                        "  <point from=\"-300\" to=\"-80\"/>\n"
                        "  <point from=\"-120\" to=\"0\"/>\n"
                        "  <point from=\"60\" to=\"25\"/>\n"
                        "  <point from=\"400\" to=\"700\"/>\n"
                        "</remap>\n"
                        "<preview in=\"land\" file=\"example.png\"/>");
