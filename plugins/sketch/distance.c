/* The exact distance to paths or points.
 *
 * A block is halved again and again, and each part keeps only the segments that can be the nearest
 * somewhere in it. The few that remain are measured from every sample, in world coordinates, so
 * the result does not depend on the halving. */
#include "distance.h"

#include "common/window.h"
#include <orograph/kit/reach.h>
#include <orograph/kit/stop.h>

/* A part is halved until its samples fit one batch of lanes, or until it has so few samples and
 * segments that culling again would cost more than it saves. */
enum { LANES = 16, LARGEST_LEAF = 256, MOST_PAIRS_A_LEAF = 384, NARROWEST_LEAF = 4 };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_PATHS | ORO_POINTS, .doc = "What to measure from."),
    ORO_OUTPUT("distance", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE,
               .doc = "Meters to the nearest point, or to the middle line of the nearest path. "
                      "Negative inside a closed path."),
    ORO_OUTPUT("inside", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "1 on and inside closed paths, but not in their holes; 0 elsewhere."),
    ORO_OUTPUT("along", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE,
               .doc = "Meters along the nearest path, from its start to its nearest place."),
    ORO_OUTPUT("z", ORO_HEIGHTMAP, .doc = "The height of that place, or of the nearest point."),
    ORO_DOUBLE(distance, limit, NULL, .above = "0", .max = "1e9", .unit = "m", .slider = "10 5000",
               .doc = "The farthest to look. Beyond it the distance is this, and `along` and `z` "
                      "are 0. The scattered points or contours of an endless world need it."),
};

static void distance_prepare(void *self, oro_node *node)
{
    distance *d = self;
    oro_port *in = node->in[0];
    if (!oro_given(d->limit) && comes_by_area(in) && in->source.margin > 0)
        oro_fail(node, "\"in\" goes on through all the endless world, so the nearest of it could "
                       "lie at any distance; give a \"limit\"");
    d->limit = oro_given(d->limit) ? d->limit : INFINITY;
    linework_set_reach(in, d->limit + node->grid.spacing);
    if (linework_is_partial(in))
        node->out[OUT_INSIDE]->refusal = node->out[OUT_ALONG]->refusal =
            "\"inside\" and \"along\" need whole lines, and in a world this large those of \"in\" "
            "come in pieces; for a shore, compare the ground with its level";
    node->memory_advice = "give a smaller \"limit\"";
}

static int32_t nearest_of(const distance *d, bucket_hits among, double x, double y)
{
    int32_t nearest = among.items[0];
    double least = INFINITY;
    for (int64_t i = 0; i < among.count; i++) {
        const double squared = squared_distance_from(d->rulers[among.items[i]], x, y);
        nearest = squared < least ? among.items[i] : nearest;
        least = oro_min(least, squared);
    }
    return nearest;
}

/* No place in an area is farther from its nearest segment than the result, or it is the limit. */
static double farthest_in(const distance *d, oro_node *node, box area)
{
    const oro_point middle = {(area.west + area.east) / 2, (area.north + area.south) / 2, 0};
    const double radius = plan_distance(middle, (oro_point){area.west, area.north, 0});
    bucket_hits hits = {0};
    for (double reach = radius + node->grid.spacing; !hits.count; reach *= 2) {
        if (reach > d->limit)
            return d->limit;
        hits = buckets_find(node, &d->work.index, box_around(middle, middle, reach));
    }
    const ruler nearest = d->rulers[nearest_of(d, hits, middle.x, middle.y)];
    return oro_min(sqrt(squared_distance_from(nearest, middle.x, middle.y)) + radius, d->limit);
}

/* The distance to a segment is convex. So it lies above its tangent plane at the area's middle, and
 * a segment whose plane passes above the nearest one's distance at all four corners is farther
 * everywhere. */
static bucket_hits cull(const distance *d, bucket_hits among, box area, int32_t *into)
{
    const double x = (area.west + area.east) / 2, y = (area.north + area.south) / 2;
    const double half_width = area.east - x, half_height = area.south - y;
    const ruler best = d->rulers[nearest_of(d, among, x, y)];
    const double north_west = sqrt(squared_distance_from(best, area.west, area.north));
    const double north_east = sqrt(squared_distance_from(best, area.east, area.north));
    const double south_west = sqrt(squared_distance_from(best, area.west, area.south));
    const double south_east = sqrt(squared_distance_from(best, area.east, area.south));
    const double best_size = fabs(x) + fabs(y) + north_west + fabs(best.dx) + fabs(best.dy);
    bucket_hits kept = {into, 0};
    for (int64_t i = 0; i < among.count; i++) {
        const ruler r = d->rulers[among.items[i]];
        const oro_point offset = offset_from(r, x, y);
        const double squared = offset.x * offset.x + offset.y * offset.y, length = sqrt(squared);
        const double east = offset.x * half_width, south = offset.y * half_height;
        const double least = oro_min(
            oro_min(-east - south - north_west * length, east - south - north_east * length),
            oro_min(south - east - south_west * length, east + south - south_east * length));
        const double rounding =
            1e-12 * (best_size + fabs(r.dx) + fabs(r.dy)) * (length + half_width + half_height);
        kept.items[kept.count] = among.items[i];
        kept.count += squared + least <= rounding;
    }
    return kept;
}

typedef struct {
    const distance *d;
    const oro_block *block;
    const double *x;    /* of the block's columns */
    bool needs_nearest; /* whether an output tells of the nearest place */
} measuring;

/* Of places that are equally near, the lowest counts, so that the segments' order does not. */
static void describe_nearest(const measuring *m, bucket_hits among, int32_t column, int32_t row)
{
    const oro_block *block = m->block;
    const double x = m->x[column], y = oro_grid_y(&block->node->grid, block->rect.y + row);
    double least = m->d->limit * m->d->limit, along = 0, t_nearest = 0;
    const line_segment *nearest = NULL;
    float z = 0;
    for (int64_t i = 0; i < among.count; i++) {
        const oro_point offset = offset_from(m->d->rulers[among.items[i]], x, y);
        const double squared = offset.x * offset.x + offset.y * offset.y;
        if (squared > least)
            continue;
        const line_segment *s = &m->d->work.segments[among.items[i]];
        const float own_z = (float)oro_mix(s->from.z, s->to.z, offset.z);
        if (squared < least || (nearest && own_z < z)) {
            nearest = s;
            least = squared;
            t_nearest = offset.z;
            z = own_z;
        }
    }
    if (nearest && !linework_is_partial(block->node->in[0]))
        along = nearest->along + t_nearest * plan_distance(nearest->from, nearest->to);
    oro_view_row(&block->out[OUT_ALONG], 0, row)[column] = (float)along;
    oro_view_row(&block->out[OUT_Z], 0, row)[column] = z;
}

static void lower_lanes(ruler r, const double *x, const double *y, double *restrict least)
{
#pragma GCC unroll 1
    for (int32_t i = 0; i < LANES; i++)
        least[i] = oro_min(least[i], squared_distance_from(r, x[i], y[i]));
}

/* `part` counts from the block's corner. Its rows are laid end to end, to fill whole vectors. */
static void measure_leaf(const measuring *m, bucket_hits among, oro_rect part)
{
    const oro_block *block = m->block;
    double x[LARGEST_LEAF], y[LARGEST_LEAF], least[LARGEST_LEAF];
    float meters[LARGEST_LEAF];
    const float limit = (float)m->d->limit;
    int32_t count = 0;
    for (int64_t row = part.y; row < part.y + part.height; row++, count += part.width) {
        const double south = oro_grid_y(&block->node->grid, block->rect.y + row);
        for (int32_t i = 0; i < part.width; i++) {
            x[count + i] = m->x[part.x + i];
            y[count + i] = south;
        }
    }
    for (; count % LANES; count++)
        x[count] = y[count] = 0;
    for (int32_t i = 0; i < count; i++)
        least[i] = INFINITY;
    for (int64_t k = 0; k < among.count; k++)
        for (int32_t i = 0; i < count; i += LANES)
            lower_lanes(m->d->rulers[among.items[k]], x + i, y + i, least + i);
    for (int32_t i = 0; i < count; i++)
        meters[i] = (float)least[i] > ON_THE_LINE * ON_THE_LINE ? sqrtf((float)least[i]) : 0;

    for (int32_t row = 0; row < part.height; row++) {
        float *out = oro_view_row(&block->out[OUT_DISTANCE], 0, part.y + row) + part.x;
        for (int32_t i = 0; i < part.width; i++)
            out[i] = oro_minf(meters[row * part.width + i], limit);
        for (int32_t i = 0; m->needs_nearest && i < part.width; i++)
            describe_nearest(m, among, (int32_t)part.x + i, (int32_t)part.y + row);
    }
}

/* About half of `length`, which is more than NARROWEST_LEAF, in whole multiples of that. */
static int32_t first_half(int32_t length)
{
    return (length + NARROWEST_LEAF - 1) / NARROWEST_LEAF / 2 * NARROWEST_LEAF;
}

/* `room` has space for the segments that this part and all its halves keep at one time. */
static void measure_part(const measuring *m, bucket_hits among, oro_rect part, int32_t *room)
{
    const oro_block *block = m->block;
    const oro_rect on_grid = {block->rect.x + part.x, block->rect.y + part.y, part.width,
                              part.height};
    if (among.count > 1) {
        among = cull(m->d, among, box_of_rect(&block->node->grid, on_grid), room);
        room += among.count;
    }
    const int64_t area = (int64_t)part.width * part.height;
    if (area <= LANES || (area <= LARGEST_LEAF && area * among.count <= MOST_PAIRS_A_LEAF)) {
        measure_leaf(m, among, part);
        return;
    }
    if (area > 16 * LARGEST_LEAF)
        heed_stop(block->node);
    oro_rect first = part, second = part;
    if (part.width > part.height) {
        first.width = first_half(part.width);
        second.x += first.width;
        second.width -= first.width;
    } else {
        first.height = first_half(part.height);
        second.y += first.height;
        second.height -= first.height;
    }
    measure_part(m, among, first, room);
    measure_part(m, among, second, room);
}

/* The most times that a part of this length can be halved. */
static int64_t halvings(int32_t length)
{
    int64_t count = 0;
    for (; length > 1; length = (length + 1) / 2)
        count++;
    return count;
}

static bucket_hits without_spares(const measuring *m, bucket_hits among)
{
    bucket_hits kept = {among.items, 0};
    for (int64_t i = 0; i < among.count; i++) {
        kept.items[kept.count] = among.items[i];
        kept.count += m->d->standings[among.items[i]] <= (m->needs_nearest ? NEEDED_FOR_Z : NEEDED);
    }
    return kept;
}

static void distance_block(const void *self, const oro_block *block)
{
    const distance *d = self;
    oro_node *node = block->node;
    const oro_rect rect = block->rect;
    const box area = box_of_rect(&node->grid, rect);
    const box in_reach = box_grown(area, 1.001 * farthest_in(d, node, area) + node->grid.spacing);
    const measuring m = {d, block, column_positions(node, rect),
                         node->out[OUT_ALONG]->wanted || node->out[OUT_Z]->wanted};
    const bucket_hits near = without_spares(&m, buckets_find(node, &d->work.index, in_reach));
    const int64_t depth = 1 + halvings(rect.width) + halvings(rect.height);
    if (near.count) {
        measure_part(&m, near, (oro_rect){0, 0, rect.width, rect.height},
                     oro_scratch(node, depth * near.count, sizeof(int32_t)));
    } else {
        oro_view_fill(block->out[OUT_DISTANCE], rect, (float)d->limit);
        oro_view_fill(block->out[OUT_ALONG], rect, 0);
        oro_view_fill(block->out[OUT_Z], rect, 0);
    }
    if (d->work.has_outlines)
        mark_inside(d, block);
    else if (node->out[OUT_INSIDE]->wanted)
        oro_view_fill(block->out[OUT_INSIDE], rect, 0);
}

static void distance_build(void *self, oro_node *node)
{
    distance *d = self;
    d->work = linework_build(node, 0, false);
    d->standings = find_spares(node, &d->work);
    if (!d->work.segment_count && isinf(d->limit))
        oro_fail(node, "\"in\" is empty, so there is nothing to measure from; give a \"limit\", "
                       "which is then the distance everywhere");
    d->rulers = oro_alloc(node, d->work.segment_count, sizeof *d->rulers);
    for (int64_t i = 0; i < d->work.segment_count; i++) {
        const oro_point from = d->work.segments[i].from, to = d->work.segments[i].to;
        const double squared = plan_distance_squared(from, to);
        d->rulers[i] = (ruler){from.x, from.y, to.x - from.x, to.y - from.y,
                               squared > 1e-300 ? 1 / squared : 0};
    }
}

const oro_node_type distance_node = ORO_NODE(
    distance, attrs, .name = "distance", .flags = ORO_GENERATOR | ORO_LOCAL,
    .prepare = distance_prepare, .build = distance_build, .block = distance_block,
    .doc = "Measures the exact distance to paths or points, which is negative inside an outline.",
    .example = "<path id=\"coast\" points=\"1500 2500 4200 1200 6900 2600 5200 4300 6400 6600 2300 "
               "6200\" closed=\"true\"/>\n"
               "<distance id=\"offshore\" in=\"coast\"/>\n"
               "<expr id=\"island\" a=\"offshore\" formula=\"-0.5 * a\"/>\n"
               "<preview in=\"island\" file=\"example.png\"/>");
