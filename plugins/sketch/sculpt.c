/* Brings the ground to sketched points, lines and outlines. */
#include "crossings.h"
#include "figure.h"
#include "within.h"
#include <orograph/kit/reach.h>
#include <orograph/kit/stop.h>

#include <float.h>

enum { IN_GROUND, IN_PATHS };
enum { MODE_SET, MODE_RAISE, MODE_LOWER, MODE_FLATTEN };
enum { SIDE_BOTH, SIDE_LEFT, SIDE_RIGHT };
enum { ZONES_BETWEEN_STOPS = 256 };

/* Where raised ground runs into ground that is higher already, the two blend over a difference in
 * height of about this share of the falloff. */
#define TOE_ROUNDING 0.03

/* How widely the flanks of two raised figures blend, relative to their heights. */
#define JUNCTION_ROUNDING 3.0

typedef struct {
    int32_t mode, side;
    double falloff, sharpness;

    figure_list figures;
    zone_list zones;
    chord_list chords;
    crossing_list crossings;
    buckets index; /* of the figures, with their flanks */
} sculpt;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .preset = "0", .flags = ORO_IN_METERS, .doc = "The ground."),
    ORO_INPUT("paths", ORO_PATHS | ORO_POINTS,
              .doc = "Lines, outlines or points. The ground takes their z across their width, and "
                     "all over the inside of an outline."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The sculpted ground."),
    ORO_OUTPUT("weight", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "1 on the paths, falling to 0 at the end of the falloff."),
    ORO_CHOICE(sculpt, mode, "set", "set raise lower flatten",
               .doc =
                   "`raise` only adds ground and `lower` only takes it away. `flatten` ignores z, "
                   "and levels each path at the height where cut and fill balance within it."),
    ORO_DOUBLE(sculpt, falloff, "200", .min = "0", .unit = "m", .slider = "0 2000",
               .doc = "How far from a path's edge the ground changes."),
    ORO_DOUBLE(sculpt, sharpness, "0", .min = "0", .max = "1",
               .doc = "At 0 the flanks round off toward the path. At 1 they are steepest there, "
                      "which gives a sharp crest or a V."),
    ORO_CHOICE(sculpt, side, "both", "both left right",
               .doc = "The side that has a flank, as seen from a line's start. The other ends in a "
                      "cliff. With either, an outline has cliffs all around."),
};

static void sculpt_prepare(void *self, oro_node *node)
{
    sculpt *s = self;
    oro_port *in = node->in[IN_PATHS];
    s->falloff = oro_max(s->falloff, 1e-9);
    if (in->type == ORO_PATHS && comes_by_area(in) && in->source.margin > 0)
        oro_fail(node, "it needs whole lines, and those of \"paths\" go on through all the endless "
                       "world; shape the ground by their distance, with a \"limit\"");
    if (s->side != SIDE_BOTH && in->type == ORO_POINTS)
        oro_fail(node, "points have no \"side\"; draw a line or an outline for a cliff");
    set_reach(in, in->type == ORO_PATHS ? INFINITY : s->falloff + node->grid.spacing);
    in->other_levels = FINEST_LEVEL;
    if (s->mode == MODE_FLATTEN)
        node->in[IN_GROUND]->other_levels = FINEST_LEVEL;
}

/* Lists a figure's zones and its chords, and returns what it reaches. */
static box lay_out(sculpt *s, oro_node *node, figure *f)
{
    const linework *work = &s->figures.work;
    f->first_zone = s->zones.count;
    f->first_chord = s->chords.count;
    double near = 0;
    const double z = work->segments[work->lines[f->line].first].from.z;
    f->is_level = true;
    for (int32_t k = f->line; k >= 0; k = s->figures.next_line[k]) {
        add_zones(node, work, &work->lines[k], s->falloff, &s->zones);
        near = oro_max(near, add_chords(node, work, &work->lines[k], s->falloff, &s->chords));
        for (int64_t i = work->lines[k].first; i < work->lines[k].end; i++)
            f->is_level &= work->segments[i].from.z == z && work->segments[i].to.z == z;
    }
    f->z = f->is_level ? z : 0;
    f->zone_end = s->zones.count;
    f->chord_end = s->chords.count;
    /* A thousandth of the full pull, so that the line itself always has its own z. */
    f->near_pull = oro_min(pull_at(oro_min(near / s->falloff, 0.5), s->sharpness), FULL_PULL / 1e3);
    box reach = s->zones.items[f->first_zone].bounds;
    for (int64_t i = f->first_zone; i < f->zone_end; i++)
        reach = box_union(reach, s->zones.items[i].bounds);
    return reach;
}

static void sculpt_build(void *self, oro_node *node)
{
    sculpt *s = self;
    const bool is_one_way = s->mode == MODE_RAISE || s->mode == MODE_LOWER;
    s->figures = group_figures(node, linework_build(node, IN_PATHS, is_one_way));
    check_crossings(node, &s->figures.work);
    if (s->mode == MODE_FLATTEN)
        level_figures(node, IN_GROUND, &s->figures, s->falloff);
    if (!is_one_way)
        s->crossings = find_crossings(node, &s->figures.work, s->falloff);
    box *reaches = oro_alloc(node, s->figures.count, sizeof *reaches);
    for (int64_t k = 0; k < s->figures.count; k++) {
        reaches[k] = lay_out(s, node, &s->figures.items[k]);
        oro_progress(node, (double)k / (double)s->figures.count);
    }
    s->index = buckets_build(node, reaches, s->figures.count);
}

static pull_map new_pull_map(oro_node *node, oro_rect rect, const double *x)
{
    const int64_t area = (int64_t)rect.width * rect.height;
    double *sums = oro_scratch(node, 2 * area, sizeof *sums);
    memset(sums, 0, 2 * (size_t)area * sizeof *sums);
    return (pull_map){&node->grid, rect, x, sums, sums + area};
}

/* Turns a figure's moments into heights: the nearest point's on the line, and smooth ones off it.
 */
static void settle(const sculpt *s, oro_node *node, const figure *f, const pull_map *own)
{
    const int64_t area = (int64_t)own->rect.width * own->rect.height;
    const double level = f->z, per_near_pull = 1 / f->near_pull;
    double *restrict pull = own->pull, *restrict z = own->moment;
    for (int64_t i = 0; i < area; i++)
        pull[i] = oro_max(pull[i], 0);
    if (f->is_level) {
        for (int64_t i = 0; i < area; i++)
            z[i] = level;
        return;
    }
    const pull_map smooth = new_pull_map(node, own->rect, own->x);
    for (int64_t k = f->first_chord; k < f->chord_end; k++)
        add_height(&s->chords.items[k], &smooth);
    if (!s->figures.work.lines[f->line].inner_side)
        correct_ends(&s->chords.items[f->first_chord], &s->chords.items[f->chord_end - 1], &smooth);
    for (int64_t i = 0; i < area; i++) {
        const double nearness = pull[i] * per_near_pull;
        const double mean = smooth.moment[i] / oro_max(smooth.pull[i], DBL_MIN);
        z[i] = (mean + nearness * z[i] * per_near_pull) / (1 + nearness * nearness);
    }
}

/* Under `set` and `flatten` all figures pull at once, each toward its own height. */
static void join_pulls(int32_t count, const double *own_pull, const double *own_z,
                       double *restrict pull, double *restrict moment)
{
    for (int32_t i = 0; i < count; i++) {
        pull[i] += own_pull[i];
        moment[i] += own_pull[i] * own_z[i];
    }
}

/* Near a crossing no pull counts in the mean height for more than the inverse of `give`. */
static void join_giving_pulls(int32_t count, const double *own_pull, const double *own_z,
                              const double *give, double *restrict pull, double *restrict moment,
                              double *restrict weight)
{
    for (int32_t i = 0; i < count; i++) {
        const double own = own_pull[i] / (1 + give[i] * own_pull[i]);
        pull[i] += own_pull[i];
        moment[i] += own * own_z[i];
        weight[i] += own;
    }
}

/* Under `raise` and `lower` the figure that moves the ground most wins, so that a low spur cuts no
 * notch in a high ridge. Each rounding vanishes on the lines, which thus keep their heights. */
static void join_shifts(const sculpt *s, int32_t count, const float *ground, const double *own_pull,
                        const double *own_z, double *restrict pull, double *restrict shift)
{
    const double sense = s->mode == MODE_RAISE ? 1 : -1, toe = TOE_ROUNDING * s->falloff;
    for (int32_t i = 0; i < count; i++) {
        const double slack = 1 / (1 + own_pull[i]), other_slack = 1 / (1 + pull[i]);
        const double gap = oro_max(sense * (own_z[i] - ground[i]), 0);
        const double own = own_pull[i] * slack * gap * gap / (gap + toe * slack + DBL_MIN);
        const double blend = JUNCTION_ROUNDING * own * shift[i] * slack * other_slack /
                             ((own + shift[i]) * (slack + other_slack) + DBL_MIN);
        const double apart = fabs(own - shift[i]);
        shift[i] = oro_max(own, shift[i]) + (sqrt(apart * apart + blend * blend) - apart) / 2;
        pull[i] += own_pull[i];
    }
}

/* The sums of a block, where crossings are near it. */
typedef struct {
    const double *give; /* or NULL */
    double *weight;     /* of the heights in the moment */
} giving;

static void add_figure(const sculpt *s, const oro_block *block, int32_t number, const pull_map *all,
                       giving near)
{
    oro_node *node = block->node;
    const figure *f = &s->figures.items[number];
    const oro_rect part = rect_within(&node->grid, block->rect, s->index.boxes[number]);
    if (!part.width || !part.height)
        return;
    const int64_t left = part.x - block->rect.x, top = part.y - block->rect.y;
    const uint64_t mark = oro_scratch_mark(node);
    const pull_map own = new_pull_map(node, part, all->x + left);
    const box area = box_of_rect(&node->grid, part);
    for (int64_t i = f->first_zone; i < f->zone_end; i++) {
        if (boxes_meet(s->zones.items[i].bounds, area))
            add_pull(&s->zones.items[i], (flank){s->falloff, s->sharpness}, &own);
        if ((i - f->first_zone) % ZONES_BETWEEN_STOPS == 0)
            heed_stop(node);
    }
    const bool is_outline = s->figures.work.lines[f->line].inner_side != 0;
    if (s->side != SIDE_BOTH)
        cut_cliff(node, s->zones.items + f->first_zone, s->zones.items + f->zone_end,
                  is_outline              ? 0
                  : s->side == SIDE_RIGHT ? 1
                                          : -1,
                  oro_view_at(block->in[IN_GROUND], left, top), &own);
    if (is_outline)
        fill_outline(node, &s->figures, f, &own);
    settle(s, node, f, &own);

    for (int64_t y = 0; y < part.height; y++) {
        const int64_t from = y * part.width, to = (top + y) * block->rect.width + left;
        if (s->mode == MODE_RAISE || s->mode == MODE_LOWER)
            join_shifts(s, part.width, oro_view_row(&block->in[IN_GROUND], 0, top + y) + left,
                        own.pull + from, own.moment + from, all->pull + to, all->moment + to);
        else if (near.give)
            join_giving_pulls(part.width, own.pull + from, own.moment + from, near.give + to,
                              all->pull + to, all->moment + to, near.weight + to);
        else
            join_pulls(part.width, own.pull + from, own.moment + from, all->pull + to,
                       all->moment + to);
    }
    oro_scratch_rewind(node, mark);
}

static void sculpt_block(const void *self, const oro_block *block)
{
    const sculpt *s = self;
    oro_node *node = block->node;
    const oro_rect rect = block->rect;
    const bucket_hits hits = buckets_find(node, &s->index, box_of_rect(&node->grid, rect));
    if (!hits.count) {
        oro_view_copy(block->out[0], block->in[IN_GROUND], 1, rect);
        oro_view_fill(block->out[1], rect, 0);
        return;
    }
    const pull_map all = new_pull_map(node, rect, column_positions(node, rect));
    giving near = {give_way(node, &s->crossings, &all), NULL};
    if (near.give)
        near.weight = new_pull_map(node, rect, all.x).pull;
    for (int64_t i = 0; i < hits.count; i++)
        add_figure(s, block, hits.items[i], &all, near);
    for (int64_t i = 0; near.give && i < (int64_t)rect.width * rect.height; i++)
        all.moment[i] *= all.pull[i] / oro_max(near.weight[i], DBL_MIN);

    const double sense = s->mode == MODE_RAISE ? 1 : s->mode == MODE_LOWER ? -1 : 0;
    for (int64_t y = 0; y < rect.height; y++) {
        const float *ground = oro_view_row(&block->in[IN_GROUND], 0, y);
        const double *pull = all.pull + y * rect.width, *moment = all.moment + y * rect.width;
        float *restrict height = oro_view_row(&block->out[0], 0, y);
        float *restrict weight = oro_view_row(&block->out[1], 0, y);
        for (int32_t x = 0; x < rect.width; x++) {
            const double slack = 1 / (1 + pull[x]);
            const double moved =
                sense != 0 ? ground[x] + sense * moment[x] : (ground[x] + moment[x]) * slack;
            height[x] = pull[x] > 0 ? (float)moved : ground[x];
            weight[x] = (float)(pull[x] * slack);
        }
    }
}

/* Where one point of a long line moves, the zones and chords of the rest stay as they were. */
static void describe_figure(const sculpt *s, oro_node *node, const figure *f, oro_rect rect,
                            oro_key *key)
{
    const box area = box_grown(box_of_rect(&node->grid, rect), node->grid.spacing);
    const bool is_outline = s->figures.work.lines[f->line].inner_side != 0;
    bool is_touched = is_outline && describe_outline(node, &s->figures, f, rect, key);
    for (const zone *z = s->zones.items + f->first_zone; z < s->zones.items + f->zone_end; z++)
        if (boxes_meet(z->bounds, area)) {
            oro_key_add(node, key, z, sizeof *z);
            is_touched = true;
        }
    if (!is_touched)
        return;
    for (int64_t k = f->first_chord; !f->is_level && k < f->chord_end; k++) {
        const chord *c = &s->chords.items[k];
        const oro_point terms[] = {
            c->from,
            c->to,
            {c->reach, c->clear, (k == f->first_chord) + 2 * (k + 1 == f->chord_end)}};
        if (boxes_meet(box_around(c->from, c->to, c->reach), area))
            oro_key_add(node, key, terms, sizeof terms);
    }
    const double whole[] = {s->mode,     s->falloff, s->sharpness, f->near_pull,
                            f->is_level, f->z,       is_outline,   s->side};
    oro_key_add(node, key, whole, sizeof whole);
}

static void sculpt_describe(const void *self, oro_node *node, const oro_rect *rect, oro_key *key)
{
    const sculpt *s = self;
    const bucket_hits hits = buckets_find(node, &s->index, box_of_rect(&node->grid, *rect));
    for (int64_t i = 0; i < hits.count; i++)
        describe_figure(s, node, &s->figures.items[hits.items[i]], *rect, key);
    describe_crossings(node, &s->crossings, box_of_rect(&node->grid, *rect), key);
}

const oro_node_type sculpt_node = ORO_NODE(
    sculpt, attrs, .name = "sculpt", .flags = ORO_LOCAL, .prepare = sculpt_prepare,
    .build = sculpt_build, .block = sculpt_block, .describe = sculpt_describe,
    .doc = "Brings the ground to lines, outlines or points: ridges, valleys, cliffs, peaks and "
           "level pads.",
    .example = "<perlin id=\"hills\" wavelength=\"2000\" amplitude=\"120\" offset=\"200\"/>\n"
               "<path id=\"crest\" points=\"1500 2000 3800 2600 4400 5200 6800 6000\" "
               "z=\"700 1200 1000 600\" width=\"0\"/>\n"
               "<sculpt id=\"ridge\" in=\"hills\" paths=\"crest\" mode=\"raise\" falloff=\"1800\" "
               "sharpness=\"0.7\"/>\n"
               "<preview in=\"ridge\" file=\"example.png\"/>");
