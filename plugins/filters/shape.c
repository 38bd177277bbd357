/* Plain forms to build on or to mask with. */
#include "raster.h"

typedef struct {
    int32_t type;
    double x, y, radius, aspect, angle;
    float falloff, height, base;
} shape;

enum { ISLAND, CONE, DOME, RAMP, RECTANGLE };

static const oro_attr attrs[] = {
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "From base to height; a mask, if both are in 0..1."),
    ORO_CHOICE(shape, type, "island", "island cone dome ramp rectangle",
               .doc = "An island and a rectangle have a flat top and a smooth edge. A dome is a "
                      "paraboloid. A ramp "
                      "rises eastward, over twice the radius."),
    ORO_DOUBLE(shape, x, NULL, .unit = "m", .handle = ORO_HANDLE_X,
               .doc = "Its center. By default the map's."),
    ORO_DOUBLE(shape, y, NULL, .unit = "m", .handle = ORO_HANDLE_Y,
               .doc = "Its center. By default the map's."),
    ORO_DOUBLE(shape, radius, NULL, .above = "0", .unit = "m", .handle = ORO_HANDLE_RADIUS,
               .doc =
                   "From the center to its east and west ends. By default it just fits the map."),
    ORO_DOUBLE(shape, aspect, "1", .min = "1e-6", .max = "1e6",
               .doc = "Its size from north to south, over that from east to west."),
    ORO_DOUBLE(shape, angle, "0", .min = "-360", .max = "360", .unit = "degrees",
               .doc = "Turns it clockwise."),
    ORO_FLOAT(shape, falloff, "0.8", .min = "0", .max = "1",
              .doc =
                  "The share of an island's or a rectangle's radius that slopes. 0 makes a cliff."),
    ORO_FLOAT(shape, height, "1", .unit = "m", .doc = "The value at its top."),
    ORO_FLOAT(shape, base, "0", .unit = "m", .doc = "The value around it."),
};

static void shape_prepare(void *self, oro_node *node)
{
    shape *s = self;
    const oro_grid *grid = &node->finest;
    default_to_middle(node, grid, &s->x, &s->y);
    if (!oro_given(s->radius)) {
        const double width = oro_grid_length(grid, grid->width),
                     height = oro_grid_length(grid, grid->height);
        const double ramp = width * fabs(oro_cos_turns(s->angle / 360)) +
                            height * fabs(oro_sin_turns(s->angle / 360));
        s->radius = (s->type == RAMP ? ramp : oro_min(width, height / s->aspect)) / 2;
    }
    s->radius = oro_max(s->radius, 1e-30);
    node->out[0]->kind = kind_between(s->base, s->height);
}

/* 1 inside, and 0 from a distance of 1 on. */
ORO_INLINE float plateau(float distance, float falloff)
{
    const float t = oro_clampf((1 - distance) / oro_maxf(falloff, 1e-20F), 0, 1);
    return t * t * (3 - 2 * t);
}

/* u and v are in radii, along the shape's own axes. */
ORO_INLINE float profile(int32_t type, float u, float v, float falloff)
{
    switch (type) {
    case ISLAND:
        return plateau(sqrtf(u * u + v * v), falloff);
    case CONE:
        return oro_maxf(1 - sqrtf(u * u + v * v), 0);
    case DOME:
        return oro_maxf(1 - (u * u + v * v), 0);
    case RAMP:
        return (u + 1) / 2;
    default:
        return plateau(fabsf(u), falloff) * plateau(fabsf(v), falloff);
    }
}

/* With a constant type, the loop holds that profile alone. */
ORO_INLINE void draw(int32_t type, shape s, const oro_row *row)
{
    const oro_grid grid = row->node->grid;
    const double cosine = oro_cos_turns(s.angle / 360) / s.radius,
                 sine = oro_sin_turns(s.angle / 360) / s.radius;
    const double first = (double)row->x, dy = oro_grid_y(&grid, row->y) - s.y,
                 squeeze = 1 / s.aspect;
    float *restrict out = row->out[0];
    for (int32_t i = 0, count = row->count; i < count; i++) {
        const double dx = grid.origin_x + (first + i) * grid.spacing - s.x;
        const float u = (float)oro_clamp(dx * cosine + dy * sine, -1, 1);
        const float v = (float)oro_clamp((dy * cosine - dx * sine) * squeeze, -1, 1);
        out[i] = oro_mixf(s.base, s.height, profile(type, u, v, s.falloff));
    }
}

static void shape_row(const void *self, const oro_row *row)
{
    const shape s = *(const shape *)self;
    if (s.type == ISLAND)
        draw(ISLAND, s, row);
    else if (s.type == CONE)
        draw(CONE, s, row);
    else if (s.type == DOME)
        draw(DOME, s, row);
    else if (s.type == RAMP)
        draw(RAMP, s, row);
    else
        draw(RECTANGLE, s, row);
}

const oro_node_type shape_node = ORO_NODE(
    shape, attrs, .name = "shape", .flags = ORO_GENERATOR | ORO_LOCAL, .prepare = shape_prepare,
    .row = shape_row, .doc = "An island's falloff, a cone, a dome, a ramp or a rectangle.",
    .example = "<shape id=\"bank\" height=\"400\" base=\"-350\" aspect=\"0.7\" angle=\"-30\"/>\n"
               "<perlin id=\"hills\" wavelength=\"1800\" amplitude=\"300\"/>\n"
               "<combine id=\"island\" a=\"bank\" b=\"hills\"/>\n"
               "<preview in=\"island\" file=\"example.png\"/>");
