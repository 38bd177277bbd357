/* Puts copies of a heightmap on the ground, each moved, turned and scaled. */
#include "common/placing.h"
#include "pyramid.h"
#include "within.h"
#include <orograph/kit/spline.h>
#include <orograph/kit/stop.h>

enum { IN_GROUND, IN_SHAPE, IN_AT };
enum { OP_ADD, OP_SUBTRACT, OP_MAX, OP_MIN, OP_REPLACE };

typedef struct {
    oro_point at;
    double east, south; /* the shape's columns that a meter east, and a meter south, passes */
    float size;
    int32_t mip;
} copy;

typedef struct {
    double x, y, scale, angle;
    float height_scale, fade;
    int32_t op;

    double half_width, half_height; /* of the shape, in its cells */
    mip mips[MOST_MIPS];
    copy *copies;
    buckets index;
} stamp;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .preset = "0", .flags = ORO_IN_METERS, .doc = "The ground."),
    ORO_INPUT("shape", ORO_HEIGHTMAP, .access = ORO_IN_BUILD,
              .doc = "Any heightmap, at its own size in meters. Its middle goes to each place."),
    ORO_INPUT("at", ORO_POINTS, .flags = ORO_OPTIONAL,
              .doc = "Places a copy at each point, in order, scaled all ways by the point's "
                     "\"size\" and turned clockwise by its \"direction\"."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The ground with the copies on it."),
    ORO_DOUBLE(stamp, x, NULL, .unit = "m", .handle = ORO_HANDLE_X,
               .doc = "The place of a lone copy. Default: the middle of the map."),
    ORO_DOUBLE(stamp, y, NULL, .unit = "m", .handle = ORO_HANDLE_Y,
               .doc = "The place of a lone copy. Default: the middle of the map."),
    ORO_CHOICE(stamp, op, "add", "add subtract max min replace",
               .doc = "How a copy joins the ground. For the last three its heights count from the "
                      "point's z."),
    ORO_DOUBLE(stamp, scale, "1", .min = "1e-6", .max = "1e6", .slider = "0.1 10",
               .doc = "Scales every copy, in width and in height."),
    ORO_FLOAT(stamp, height_scale, "1", .min = "-1e6", .max = "1e6", .slider = "0 4",
              .doc = "Scales their heights further."),
    ORO_DOUBLE(stamp, angle, "0", .min = "-360", .max = "360", .unit = "degrees",
               .handle = ORO_HANDLE_DIRECTION, .doc = "Turns every copy clockwise."),
    ORO_FLOAT(stamp, fade, "0", .min = "0", .max = "1",
              .doc = "Above 0, only the oval that fits the shape is used, and this share of its "
                     "radius blends into the ground. For a shape whose edges are not at 0."),
};

static bool counts_from_z(const stamp *s)
{
    return s->op >= OP_MAX;
}

/* From the middle of a copy of size 1 to its corners. */
static double radius_of(const stamp *s, const oro_node *node)
{
    return s->scale * node->in[IN_SHAPE]->finest.spacing *
           sqrt(s->half_width * s->half_width + s->half_height * s->half_height);
}

static bool same_grid(const oro_grid *a, const oro_grid *b)
{
    return a->width == b->width && a->height == b->height && a->spacing == b->spacing &&
           a->origin_x == b->origin_x && a->origin_y == b->origin_y;
}

/* The shape keeps its own grid. With no ground it has given the node that too. */
static void choose_grids(oro_node *node)
{
    oro_port *shape = node->in[IN_SHAPE];
    if (shape->is_number)
        oro_fail(node, "\"shape\" is a number, which has no size; give it a heightmap");
    if (shape->source.margin > 0 && shape->extent != ORO_EXTENT_FIXED)
        oro_fail(node, "\"shape\" follows the chunk of the endless world, so chunks would not "
                       "meet; give it a \"size\" and an \"origin\" of its own");
    if (node->in[IN_GROUND]->is_number && same_grid(&node->grid, &shape->source))
        node->finest = node->grid = *node->world;
    shape->finest = shape->grid = shape->source;
}

static void stamp_prepare(void *self, oro_node *node)
{
    stamp *s = self;
    oro_port *shape = node->in[IN_SHAPE], *at = node->in[IN_AT];
    if (node->level == 0)
        choose_grids(node);
    settle_lone_place(node, at, &s->x, &s->y);
    const int64_t width = shape->finest.width, height = shape->finest.height;
    s->half_width = (double)(width - 1) / 2;
    s->half_height = (double)(height - 1) / 2;
    ask_for_places(node, at, radius_of(s, node), 1.01 * radius_of(s, node));
    shape->other_levels = FINEST_LEVEL;
    at->other_levels = counts_from_z(s) ? FINEST_LEVEL : 0;
    node->memory = (uint64_t)((width + 2 * MIP_RIM) * (height + 2 * MIP_RIM)) * 2 * sizeof(float);
    node->memory_advice = "give \"shape\" fewer samples";
}

static copy place_copy(const stamp *s, const oro_node *node, oro_point at, double size,
                       double direction, box *bounds)
{
    const double scale = size * s->scale, cell = node->in[IN_SHAPE]->finest.spacing * scale;
    const double turns = oro_clamp((direction + s->angle) / 360, -1e9, 1e9);
    const double cosine = oro_cos_turns(turns), sine = oro_sin_turns(turns);
    const double wide = s->half_width * cell, tall = s->half_height * cell;
    const double east = fabs(cosine) * wide + fabs(sine) * tall;
    const double south = fabs(sine) * wide + fabs(cosine) * tall;
    *bounds = box_grown((box){at.x - east, at.y - south, at.x + east, at.y + south}, cell / 256);
    int32_t halvings = 0;
    while (halvings + 1 < MOST_MIPS && cell * (2 << halvings) <= node->grid.spacing)
        halvings++;
    at.z = counts_from_z(s) ? at.z : 0;
    return (copy){at, cosine / cell, sine / cell, (float)scale, halvings};
}

static void stamp_build(void *self, oro_node *node)
{
    stamp *s = self;
    const oro_point lone = {s->x, s->y, 0};
    const oro_points *at = node->in[IN_AT]->type ? node->in[IN_AT]->geometry
                                                 : &(oro_points){.count = 1, .points = &lone};
    const oro_field *sizes = place_field(node, at, "size");
    const oro_field *directions = place_field(node, at, "direction");
    const double radius = radius_of(s, node);
    box *boxes = oro_alloc(node, at->count, sizeof *boxes);
    s->copies = oro_alloc(node, at->count, sizeof *s->copies);
    int64_t count = 0;
    uint32_t mips = 0;
    for (int64_t i = 0; i < at->count; i++) {
        const double size = place_size(node, sizes, i);
        if (size == 0 || !shape_shows(node, size * radius))
            continue;
        s->copies[count] =
            place_copy(s, node, at->points[i], size, field_or(directions, i, 0), &boxes[count]);
        mips |= 1u << s->copies[count++].mip;
    }
    s->index = buckets_build(node, boxes, count);
    read_pyramid(node, IN_SHAPE, mips, s->mips);
}

/* One row of a copy: where its samples lie in the shape, and then what is there. */
typedef struct {
    int32_t *column, *line; /* of the sample to the north-west */
    float *east, *south;
    float *cover; /* 0 outside the shape */
    float *height;
    float (*taps)[4]; /* four columns of the shape, each interpolated down to the sample */
} stamp_row;

static void locate_row(const stamp *s, const copy *c, const double *x, double y, int32_t count,
                       const stamp_row *row)
{
    /* A sample this close to the shape's edge, in cells, is on it. */
    const float slack = 1e-6f;
    const double half_width = s->half_width;
    const double half_height = s->half_height;
    const double shrink = 1.0 / (1 << c->mip), south = y - c->at.y;
    const float per_fade = 1 / oro_maxf(s->fade, 1e-20f);
    const float least_cover = s->fade > 0 ? 0.0f : 1.0f;
    const copy from = *c;
    int32_t *restrict columns = row->column, *restrict lines = row->line;
    float *restrict across = row->east, *restrict down = row->south, *restrict cover = row->cover;
    for (int32_t i = 0; i < count; i++) {
        const double east = x[i] - from.at.x;
        const double u = east * from.east + south * from.south;
        const double v = south * from.east - east * from.south;
        const double column = (oro_clamp(u, -half_width, half_width) + half_width) * shrink;
        const double line = (oro_clamp(v, -half_height, half_height) + half_height) * shrink;
        const float a = (float)(u / half_width), b = (float)(v / half_height);
        const float t = oro_clampf((1 - sqrtf(a * a + b * b)) * per_fade, 0, 1);
        const float outside = (float)oro_max(fabs(u) - half_width, fabs(v) - half_height);
        columns[i] = (int32_t)column;
        lines[i] = (int32_t)line;
        across[i] = (float)(column - (int32_t)column);
        down[i] = (float)(line - (int32_t)line);
        cover[i] = outside <= slack ? oro_maxf(t * t * (3 - 2 * t), least_cover) : 0;
    }
}

static void interpolate_down(const float *at, int64_t stride, float t, float *restrict taps)
{
#pragma GCC unroll 1
    for (int32_t k = 0; k < 4; k++)
        taps[k] = catmull_rom(at[k - stride], at[k], at[k + stride], at[k + 2 * stride], t);
}

static void interpolate_row(const mip *shape, int32_t count, stamp_row row)
{
    for (int32_t i = 0; i < count; i++)
        interpolate_down(oro_view_row(&shape->samples, 0, row.line[i]) + row.column[i] - 1,
                         shape->samples.stride, row.south[i], row.taps[i]);
    float *restrict height = row.height;
    for (int32_t i = 0; i < count; i++)
        height[i] = catmull_rom(row.taps[i][0], row.taps[i][1], row.taps[i][2], row.taps[i][3],
                                row.east[i]);
}

static void join_row(const stamp *s, const copy *c, int32_t count, const stamp_row *row,
                     float *restrict ground)
{
    const int32_t op = s->op;
    const float scale = c->size * s->height_scale * (op == OP_SUBTRACT ? -1.0f : 1.0f);
    const float base = (float)c->at.z;
    for (int32_t i = 0; i < count; i++) {
        const float own = row->height[i] * scale;
        const float joined = op == OP_MAX       ? oro_maxf(ground[i], base + own)
                             : op == OP_MIN     ? oro_minf(ground[i], base + own)
                             : op == OP_REPLACE ? base + own
                                                : ground[i] + own;
        ground[i] = row->cover[i] > 0 ? oro_mixf(ground[i], joined, row->cover[i]) : ground[i];
    }
}

static void stamp_block(const void *self, const oro_block *block)
{
    const stamp *s = self;
    oro_node *node = block->node;
    const oro_rect rect = block->rect;
    oro_view_copy(block->out[0], block->in[IN_GROUND], 1, rect);
    const bucket_hits hits = buckets_find(node, &s->index, box_of_rect(&node->grid, rect));
    const double *x = column_positions(node, rect);
    const int64_t width = rect.width;
    float *floats = oro_scratch(node, 4 * width, sizeof *floats);
    int32_t *indices = oro_scratch(node, 2 * width, sizeof *indices);
    const stamp_row row = {indices,
                           indices + width,
                           floats,
                           floats + width,
                           floats + 2 * width,
                           floats + 3 * width,
                           oro_scratch(node, width, sizeof *row.taps)};
    for (int64_t i = 0; i < hits.count; i++) {
        const copy *c = &s->copies[hits.items[i]];
        const oro_rect part = rect_within(&node->grid, rect, s->index.boxes[hits.items[i]]);
        const int64_t left = part.x - rect.x;
        heed_stop(node);
        for (int64_t y = part.y; y < part.y + part.height; y++) {
            locate_row(s, c, x + left, oro_grid_y(&node->grid, y), part.width, &row);
            interpolate_row(&s->mips[c->mip], part.width, row);
            join_row(s, c, part.width, &row, oro_view_row(&block->out[0], 0, y - rect.y) + left);
        }
    }
}

static void stamp_describe(const void *self, oro_node *node, const oro_rect *rect, oro_key *key)
{
    const stamp *s = self;
    const bucket_hits hits = buckets_find(node, &s->index, box_of_rect(&node->grid, *rect));
    if (!hits.count)
        return;
    oro_key_add_attributes(node, key);
    oro_key_add_input(node, key, IN_SHAPE, 0, NULL);
    for (int64_t i = 0; i < hits.count; i++)
        oro_key_add(node, key, &s->copies[hits.items[i]], sizeof(copy));
}

const oro_node_type stamp_node = ORO_NODE(
    stamp, attrs, .name = "stamp", .flags = ORO_LOCAL, .prepare = stamp_prepare,
    .build = stamp_build, .block = stamp_block, .describe = stamp_describe,
    .doc = "Puts any heightmap on the ground at each point, with the point's size and direction.",
    .example = "<shape id=\"drumlin\" aspect=\"0.4\" falloff=\"1\" height=\"90\" size=\"1200\" "
               "samples=\"129\"/>\n"
               "<perlin id=\"plain\" wavelength=\"3000\" amplitude=\"40\" offset=\"80\"/>\n"
               "<scatter id=\"places\" spacing=\"900\" sizes=\"0.6 1.8\"/>\n"
               "<stamp id=\"hills\" in=\"plain\" shape=\"drumlin\" at=\"places\"/>\n"
               "<preview in=\"hills\" file=\"example.png\"/>");
