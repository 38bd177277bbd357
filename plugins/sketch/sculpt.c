/* Brings the ground to sketched points, lines and outlines. */
#include "sculpt.h"
#include "within.h"
#include <orograph/kit/reach.h>
#include <orograph/kit/stop.h>

#include <float.h>

enum { ZONES_BETWEEN_STOPS = 256 };

/* Where raised ground runs into ground that is higher already, the two blend over a difference in
 * height of about this share of the falloff. */
#define TOE_ROUNDING 0.03

/* How widely the flanks of two raised figures blend, relative to their heights. */
#define JUNCTION_ROUNDING 3.0

/* In falloffs: no segment that lies farther from a sample has a part in a chord that reaches it. */
#define CHORDS_REACH 2.1

/* Where a line crosses itself: from how high it is seen, in falloffs, and how far the nearest
 * point's z falls behind the smooth one. */
#define CROSSING_LIFT 0.5
#define CROSSING_DISTRUST 30.0

/* Keeps a mean finite where no chord is in reach. */
#define LEAST_WEIGHT 1e-200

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
    if (in->type == ORO_PATHS && s->mode != MODE_FLATTEN)
        linework_set_reach(in, CHORDS_REACH * s->falloff + node->grid.spacing);
    else
        set_reach(in, in->type == ORO_PATHS ? INFINITY : s->falloff + node->grid.spacing);
    s->is_in_pieces = linework_is_partial(in);
    if (in->type == ORO_PATHS && comes_by_area(in) && in->source.margin > 0 && !s->is_in_pieces)
        oro_fail(node,
                 "it needs whole lines%s, and those of \"paths\" go on through all the endless "
                 "world; %s",
                 s->mode == MODE_FLATTEN ? " to flatten" : " where widths have no bound",
                 s->mode == MODE_FLATTEN ? "use another \"mode\""
                                         : "shape the ground by their distance");
    if (s->side != SIDE_BOTH && in->type == ORO_POINTS)
        oro_fail(node, "points have no \"side\"; draw a line or an outline for a cliff");
    in->other_levels = s->is_in_pieces ? 0 : FINEST_LEVEL;
    if (s->mode == MODE_FLATTEN)
        node->in[IN_GROUND]->other_levels = FINEST_LEVEL;
}

static pull_map new_pull_map(oro_node *node, oro_rect rect, const double *x)
{
    const int64_t area = (int64_t)rect.width * rect.height;
    double *sums = oro_scratch(node, 2 * area, sizeof *sums);
    memset(sums, 0, 2 * (size_t)area * sizeof *sums);
    return (pull_map){&node->grid, rect, x, sums, sums + area};
}

/* Mixes the nearest point's z, which `z` has as a moment, with the smooth one. */
ORO_INLINE void settle_row(const figure *f, column_range columns, int64_t start, const double *give,
                           const pull_map *smooth, const pull_map *own)
{
    const double near_pull = f->near_pull, *pull = own->pull;
    double *restrict z = own->moment;
    for (int64_t i = start + columns.first; i < start + columns.end; i++) {
        const double trust =
            give ? 1 / (near_pull + CROSSING_DISTRUST * give[i] * pull[i]) : 1 / near_pull;
        const double nearness = pull[i] * trust, weight = smooth->pull[i] + LEAST_WEIGHT;
        z[i] = (smooth->moment[i] + weight * nearness * z[i] * trust) /
               (weight * (1 + nearness * nearness));
    }
}

/* Turns a figure's moments into heights: the nearest point's on the line, and smooth ones off it.
 */
static void settle(const sculpt *s, oro_node *node, const figure *f, const column_range *rows,
                   const pull_map *own)
{
    const int64_t width = own->rect.width, area = width * own->rect.height;
    if (f->is_level) {
        for (int64_t i = 0; i < area; i++)
            own->moment[i] = f->z;
        return;
    }
    const pull_map smooth = new_pull_map(node, own->rect, own->x);
    const double *give = f->crosses_itself ? give_way(node, &s->crossings, own) : NULL;
    double *lifts = give ? oro_scratch(node, area, sizeof *lifts) : NULL;
    for (int64_t i = 0; give && i < area; i++)
        lifts[i] = give[i] * (CROSSING_LIFT * s->falloff) * (CROSSING_LIFT * s->falloff);
    for (int64_t k = f->first_chord; k < f->chord_end; k++)
        add_height(node, &s->chords.items[k], rows, lifts, &smooth);
    if (!s->is_in_pieces && !s->figures.work.lines[f->line].inner_side)
        correct_ends(&s->chords.items[f->first_chord], &s->chords.items[f->chord_end - 1], &smooth);
    for (int64_t y = 0; y < own->rect.height; y++)
        if (give)
            settle_row(f, rows[y], y * width, give, &smooth, own);
        else
            settle_row(f, rows[y], y * width, NULL, &smooth, own);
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
    const column_range *rows = finish_pulls(node, &own);
    settle(s, node, f, rows, &own);

    for (int64_t y = 0; y < part.height; y++) {
        const int32_t first = rows[y].first, count = rows[y].end - first;
        const int64_t from = y * part.width + first,
                      to = (top + y) * block->rect.width + left + first;
        if (s->mode == MODE_RAISE || s->mode == MODE_LOWER)
            join_shifts(s, count, oro_view_row(&block->in[IN_GROUND], 0, top + y) + left + first,
                        own.pull + from, own.moment + from, all->pull + to, all->moment + to);
        else if (near.give)
            join_giving_pulls(count, own.pull + from, own.moment + from, near.give + to,
                              all->pull + to, all->moment + to, near.weight + to);
        else
            join_pulls(count, own.pull + from, own.moment + from, all->pull + to, all->moment + to);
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
    const double sense = s->mode == MODE_RAISE ? 1 : s->mode == MODE_LOWER ? -1 : 0;
    giving near = {sense == 0 ? give_way(node, &s->crossings, &all) : NULL, NULL};
    if (near.give)
        near.weight = new_pull_map(node, rect, all.x).pull;
    for (int64_t i = 0; i < hits.count; i++)
        add_figure(s, block, hits.items[i], &all, near);
    for (int64_t i = 0; near.give && i < (int64_t)rect.width * rect.height; i++)
        all.moment[i] *= all.pull[i] / oro_max(near.weight[i], DBL_MIN);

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
