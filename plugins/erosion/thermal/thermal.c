/* Scree: the surface nearest the input, in least squares, that is nowhere steeper than an angle.
 *
 * The unknown is how much rock crosses each side of each cell, so none is made or lost. It is found
 * by the primal-dual method of Chambolle and Pock (2011). Rock moves about a cell an iteration, so
 * each grid starts from the answer on one half as fine, and a tall cliff costs no more than
 * a step. */
#include "erosion/loops.h"
#include "erosion/thermal/chutes.h"

#include <orograph/math.h>

typedef struct {
    float angle;
    double chutes;
} thermal;

enum { GROUND, HARDNESS };
enum { HEIGHT, DEBRIS };
enum { ITERATIONS = 64, BYTES_A_SAMPLE = 36 };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .access = ORO_WHOLE,
              .doc = "The ground."),
    ORO_INPUT("hardness", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .access = ORO_WHOLE,
              .doc = "From 0, where slopes give way at `angle`, to 1, where cliffs stand. Without "
                     "it all is 0."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The settled ground, of the same volume."),
    ORO_OUTPUT("debris", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .unit = "m",
               .doc = "The depth of the fallen rock."),
    ORO_FLOAT(thermal, angle, "35", .min = "0", .max = "89", .unit = "degrees", .slider = "20 60",
              .doc = "The angle of repose: steeper slopes slide until they have it."),
    ORO_DOUBLE(thermal, chutes, "120", .min = "0", .unit = "m", .slider = "0 500",
               .doc = "The distance between the largest chutes and cones, whose sides are somewhat "
                      "steeper than `angle`. At 0 the scree is smooth."),
};

/* The rock that crosses cells' sides, in meters of a cell's height. Each field is one longer than
 * the grid in its own direction, and its first and last sides, on the map's edge, stay 0. */
typedef struct {
    field east, south;
} flux;

typedef struct {
    flux coarse; /* the coarser grid's answer; kept apart, as it would swamp `fine` in a float */
    flux fine;
    field ground; /* with `coarse` already moved */
    field limit;  /* the greatest fall over a cell */
    field height;
    field ahead; /* where `height` is heading */
    float pace;  /* the share of its way that `height` goes in an iteration */
} slide;

static flux create_flux(oro_node *node, field like)
{
    return (flux){field_create(node, like.width + 1, like.height),
                  field_create(node, like.width, like.height + 1)};
}

static void release_flux(oro_node *node, flux *f)
{
    field_release(node, &f->east);
    field_release(node, &f->south);
}

/* The same movement of rock on a finer grid. */
static flux refine_flux(oro_node *node, flux coarse, field like)
{
    const flux fine = {
        field_resample_cells(node, coarse.east, like.width + 1, like.height, CELLS_DOWN),
        field_resample_cells(node, coarse.south, like.width, like.height + 1, CELLS_ACROSS)};
    const float across = (float)like.width / (float)coarse.south.width;
    const float down = (float)like.height / (float)coarse.east.height;
    for (int64_t y = 0; y < like.height; y++) {
        float *east = field_row(fine.east, y);
        for (int64_t x = 0; x < like.width; x++)
            east[x] *= across;
        east[0] = east[like.width] = 0;
    }
    for (int64_t y = 0; y <= like.height; y++)
        for (int64_t x = 0; x < like.width; x++)
            field_row(fine.south, y)[x] *= y == 0 || y == like.height ? 0 : down;
    return fine;
}

/* The coarser grid saw the ground blurred, once on the way down and once on the way up. Wherever
 * rock moves, this adds the flux of that blur, or a tall cliff would leave a ripple in
 * its scree. */
static void add_blur(flux f, field ground)
{
    const float spread = 4.0f / 3; /* half the blur's variance, in cells */
    for (int64_t y = 0; y < ground.height; y++) {
        const float *h = field_row(ground, y), *above = field_row(ground, y - (y > 0));
        float *east = field_row(f.east, y), *south = field_row(f.south, y);
        for (int64_t x = 0; x < ground.width; x++) {
            east[x] += east[x] != 0 ? spread * (h[x - 1] - h[x]) : 0;
            south[x] += south[x] != 0 ? spread * (above[x] - h[x]) : 0;
        }
    }
}

/* What a cell loses. */
ORO_INLINE float outflow(flux f, int64_t x, int64_t y)
{
    return (field_row(f.east, y)[x + 1] - field_row(f.east, y)[x]) +
           (field_row(f.south, y + 1)[x] - field_row(f.south, y)[x]);
}

/* Pushes rock down the slope, and holds back as much of it as friction can. */
ORO_INLINE void push(float coarse_east, float coarse_south, float fall_east, float fall_south,
                     float limit, float gain, float *restrict east, float *restrict south)
{
    const float pushed_east = *east + gain * fall_east, pushed_south = *south + gain * fall_south;
    const float all_east = coarse_east + pushed_east, all_south = coarse_south + pushed_south;
    const float all = sqrtf(all_east * all_east + all_south * all_south), friction = gain * limit;
    const float held = friction / oro_maxf(all, 1e-20f);
    *east = all > friction ? pushed_east - held * all_east : -coarse_east;
    *south = all > friction ? pushed_south - held * all_south : -coarse_south;
}

static void push_row(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const slide s = *(const slide *)context;
    const float gain = 0.125f / s.pace; /* the most that is stable */
    const int64_t last = s.ahead.width - 1;
    const float *h = field_row(s.ahead, y),
                *below = field_row(s.ahead, y + (y + 1 < s.ahead.height));
    const float *coarse_east = field_row(s.coarse.east, y) + 1, *limit = field_row(s.limit, y);
    const float *coarse_south = field_row(s.coarse.south, y + 1);
    float *east = field_row(s.fine.east, y) + 1, *south = field_row(s.fine.south, y + 1);
    INDEPENDENT
    for (int64_t x = 0; x < last; x++)
        push(coarse_east[x], coarse_south[x], h[x] - h[x + 1], h[x] - below[x], limit[x], gain,
             east + x, south + x);
    push(0, coarse_south[last], 0, h[last] - below[last], limit[last], gain, east + last,
         south + last);
}

static void settle_row(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const slide s = *(const slide *)context;
    const float *ground = field_row(s.ground, y);
    float *restrict height = field_row(s.height, y), *restrict ahead = field_row(s.ahead, y);
    INDEPENDENT
    for (int64_t x = 0; x < s.ground.width; x++) {
        const float step = s.pace * ((ground[x] - height[x]) - outflow(s.fine, x, y));
        height[x] += step;
        ahead[x] = height[x] + step;
    }
}

static field find_limits(const thermal *t, oro_node *node, int64_t width, int64_t height)
{
    const field hardness = field_of_input(node, HARDNESS);
    const field limit = hardness.at ? field_resample(node, hardness, width, height)
                                    : field_create(node, width, height);
    const float spacing = (float)(node->grid.spacing * (double)(hardness.width + hardness.height) /
                                  (double)(width + height));
    const float softest = t->angle;
    for (int64_t i = 0; i < field_cells(limit); i++) {
        const float angle = softest + (89.99f - softest) * oro_clampf(limit.at[i], 0, 1);
        limit.at[i] = spacing * oro_tanf(angle * (float)(ORO_PI / 180));
    }
    return limit;
}

/* Solves on one grid. It replaces `moved`, the answer on the grid before, with its own. */
static field settle(const thermal *t, oro_node *node, int64_t width, int64_t height, flux *moved)
{
    slide s = {.ground = field_resample_cells(node, field_of_input(node, GROUND), width, height,
                                              CELLS_ACROSS | CELLS_DOWN)};
    s.coarse = moved->east.at ? refine_flux(node, *moved, s.ground) : create_flux(node, s.ground);
    release_flux(node, moved);
    add_blur(s.coarse, s.ground);
    for (int64_t y = 0; y < height; y++)
        for (int64_t x = 0; x < width; x++)
            field_row(s.ground, y)[x] -= outflow(s.coarse, x, y);
    s.fine = create_flux(node, s.ground);
    s.limit = find_limits(t, node, width, height);
    s.height = field_resample(node, s.ground, width, height);
    s.ahead = field_resample(node, s.ground, width, height);

    for (int32_t i = 0; i < ITERATIONS; i++) {
        s.pace = 4 / (float)(i + 12); /* a quick pace damps short waves, and a slow one long ones */
        visit_rows(node, height, push_row, &s);
        visit_rows(node, height, settle_row, &s);
    }

    for (int64_t i = 0; i < field_cells(s.fine.east); i++)
        s.fine.east.at[i] += s.coarse.east.at[i];
    for (int64_t i = 0; i < field_cells(s.fine.south); i++)
        s.fine.south.at[i] += s.coarse.south.at[i];
    *moved = s.fine;
    release_flux(node, &s.coarse);
    field_release(node, &s.ground);
    field_release(node, &s.limit);
    field_release(node, &s.ahead);
    return s.height;
}

static void prepare(void *self, oro_node *node)
{
    (void)self;
    node->memory = (uint64_t)((node->grid.width + 1) * (node->grid.height + 1)) * BYTES_A_SAMPLE;
}

static void build(void *self, oro_node *node)
{
    const thermal *t = self;
    const field ground = field_of_input(node, GROUND);
    float low, high;
    field_range(node, ground, &low, &high);
    int32_t halvings = 0;
    while ((ground.width + ground.height) >> halvings > 32)
        halvings++;

    flux moved = {0};
    field height = {0};
    for (; halvings >= 0; halvings--) {
        field_release(node, &height);
        height = settle(t, node, ((ground.width - 2) >> halvings) + 2,
                        ((ground.height - 2) >> halvings) + 2, &moved);
    }
    release_flux(node, &moved);

    const field debris = field_create(node, ground.width, ground.height);
    const float trace =
        1e-3f * (float)node->grid.spacing; /* what the iteration leaves on firm ground */
    for (int64_t i = 0; i < field_cells(ground); i++)
        height.at[i] = fabsf(height.at[i] - ground.at[i]) < trace ? ground.at[i] : height.at[i];
    if (t->chutes > 0)
        add_chutes(node, ground, height, t->chutes);
    for (int64_t i = 0; i < field_cells(ground); i++)
        debris.at[i] = oro_maxf(height.at[i] - ground.at[i], 0);
    node->out[HEIGHT]->samples = height.at;
    node->out[DEBRIS]->samples = debris.at;
}

const oro_node_type thermal_node = ORO_NODE(
    thermal, attrs, .name = "thermal", .flags = ORO_SEEDED, .prepare = prepare, .build = build,
    .doc =
        "Lets steep slopes crumble into scree. Rock slides down until no slope exceeds the angle "
        "of repose, and the volume stays the same. It may leave chutes, with cones below them.",
    .example = "<perlin id=\"crags\" wavelength=\"4000\" amplitude=\"900\" mode=\"ridged\"/>\n"
               "<thermal id=\"scree\" in=\"crags\" chutes=\"200\"/>\n"
               "<preview in=\"scree\" sea=\"false\" file=\"example.png\"/>\n");
