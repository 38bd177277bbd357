/* A winter's snow. What falls is moved by the wind from crests to lee slopes and hollows (after
 * Liston and Sturm, 1998), and slides off steep ground onto the slopes below. Melt then takes an
 * even depth, so that drifts and avalanche cones outlast the snow around them. */
#include "ground/snow/snow.h"
#include "common/speckle.h"
#include "ground/runoff.h"
#include "ground/untouched.h"

enum { GROUND, AMOUNT, SNOW_LINE };
enum { HEIGHT, DEPTH, COVER, OUTPUTS };

enum {
    WIDEST_HALO = 1200, /* samples: the lattices at a quarter of a meter */
    TILE = 384
};

/* The cells of three lattices, in meters: for the bumps that snow buries, for the slopes that it
 * slides down and drifts behind, and for the lie of the land around those. */
#define FINE_CELL 4.0
#define MIDDLE_CELL 16.0
#define BROAD_CELL 48.0
#define FINEST_CELL 0.7 /* samples */

#define HALF_HIDING 500   /* meters: a sample that hides a quarter as much relief as the widest */
#define GORGE_DEPTH 0.04f /* in samples: a dip in which the widest are all walls */
#define BARE_WALLS 0.7f   /* the share of those that has no snow */

#define MELT_BAND 300 /* meters above the snow line at which nothing melts */
#define HOLDING 14    /* degrees below `angle` at which snow starts to let go, and */
#define SHEDDING 10   /* above it at which none stays */
#define SHEER 27      /* degrees above it at which even a small step is bare */

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .doc = "The ground."),
    ORO_INPUT("amount", ORO_HEIGHTMAP, .preset = "2", .kind = ORO_KIND_MEASURE, .unit = "m",
              .slider = "0 10", .doc = "The depth on open, level ground where nothing melts."),
    ORO_INPUT("snow_line", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .unit = "m", .slider = "0 4000",
              .doc = "The height at which level ground is half bare. Drifts and gullies keep their "
                     "snow a few hundred meters lower. Without it nothing melts."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The ground with the snow on it."),
    ORO_OUTPUT("depth", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .unit = "m",
               .doc = "The depth of the snow."),
    ORO_OUTPUT("cover", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "The share of the ground that the snow hides, which falls as it thins."),
    ORO_FLOAT(snow, sun, "180", .min = "-360", .max = "360", .unit = "degrees", .slider = "0 360",
              .handle = ORO_HANDLE_DIRECTION,
              .doc = "Where the sun is at noon, clockwise from north."),
    ORO_FLOAT(snow, melt, "1", .min = "0", .max = "4", .slider = "0 2",
              .doc = "Scales how far the snow line rises on sunny slopes and sinks on shaded ones; "
                     "at 1 they are about 400 m apart."),
    ORO_FLOAT(snow, wind_from, "270", .min = "-360", .max = "360", .unit = "degrees",
              .slider = "0 360", .handle = ORO_HANDLE_DIRECTION,
              .doc = "Where the wind comes from, clockwise from north."),
    ORO_FLOAT(snow, wind, "1", .min = "0", .max = "3", .slider = "0 2",
              .doc = "How hard it scours crests, loads lee slopes and ripples the surface."),
    ORO_FLOAT(snow, angle, "45", .min = "15", .max = "75", .unit = "degrees", .slider = "30 65",
              .doc = "The slope that keeps half of its snow. One 10 degrees steeper is bare."),
};

static double cell_for(double cell, double spacing)
{
    while (cell < FINEST_CELL * spacing)
        cell *= 2;
    return cell;
}

static void choose_cells(snow *s, double scale, double spacing)
{
    s->fine = cell_for(scale * FINE_CELL, spacing);
    s->middle = cell_for(scale * MIDDLE_CELL, spacing);
    s->broad = s->middle * BROAD_CELL / MIDDLE_CELL;
}

/* In meters: each filter reaches two cells, and each gradient one. */
static double reach_of(const snow *s, double spacing)
{
    const double sliding = (AVALANCHE_RUN + RUNOFF_RIM + 2) * s->middle + 3 * s->fine;
    const double comparing = (COMPARED + 2) * s->middle;
    return 2 * oro_max(s->middle, spacing) + oro_max(sliding, comparing) + 4 * spacing;
}

static void prepare(void *self, oro_node *node)
{
    snow *s = self;
    const double spacing = node->grid.spacing;
    require_lattice(node);
    /* On a very fine grid the forms shrink, or each block would read the whole map. */
    double scale = 2;
    do
        choose_cells(s, scale /= 2, node->finest.spacing);
    while (reach_of(s, node->finest.spacing) > WIDEST_HALO * node->finest.spacing);
    choose_cells(s, scale, spacing);
    node->in[GROUND]->halo = (int32_t)(reach_of(s, spacing) / spacing) + 1;
    s->sunward = gradient_toward(s->sun);
    s->downwind = gradient_toward(s->wind_from + 180);
    s->holding = oro_tanf((s->angle - HOLDING) * (float)(ORO_PI / 180));
    s->shedding = oro_tanf((s->angle + SHEDDING) * (float)(ORO_PI / 180));
    s->sheer = oro_tanf(at_most(s->angle + SHEER, 88) * (float)(ORO_PI / 180));
    s->hidden = (float)oro_powi(spacing / (spacing + HALF_HIDING), 2);
    s->lowest = 2.5f * MELT_BAND + 0.7f * SUN_LIFT * s->melt + s->hidden * HIDDEN_PEAK;
}

/* All that one tile of the grid is made from. */
typedef struct {
    patch ground, fall, line, smooth, gain, wall, lowering, drifts, ripples;
    uint32_t runnels; /* their key */
} layers;

/* Noise that is drawn out along the wind, without the octaves that the lattice cannot show. */
static patch blown_noise(const snow *s, oro_node *node, fbm noise, patch model)
{
    while (noise.octaves > 0 && noise.wavelength < model.cell * oro_powi(2, noise.octaves))
        noise.octaves--;
    const patch p = patch_filled(node, model, 0);
    double *u = oro_scratch(node, p.rect.width, sizeof *u),
           *v = oro_scratch(node, p.rect.width, sizeof *v);
    for (int32_t y = 0; y < p.rect.height && noise.octaves > 0; y++) {
        for (int32_t x = 0; x < p.rect.width; x++) {
            u[x] = 0.5 * (patch_x(&p, x) * s->downwind.east + patch_y(&p, y) * s->downwind.south);
            v[x] = patch_y(&p, y) * s->downwind.east - patch_x(&p, x) * s->downwind.south;
        }
        fbm_points(&noise, u, v, p.rect.width, patch_row(&p, y));
    }
    return p;
}

static layers gather_layers(const snow *s, oro_node *node, const setting *land, patch ground,
                            patch fall)
{
    const patch tile = patch_part(ground, fall.rect),
                rimmed = patch_part(ground, oro_rect_grown(tile.rect, 1, 1));
    const fbm drifts = {oro_hash(node->seed, SEED_DRIFTS), 36, 3, 0.7f},
              ripples = {oro_hash(node->seed, SEED_RIPPLES), 3.9, 3, 0.5f};
    return (layers){
        .ground = tile,
        .fall = fall,
        .smooth = patch_part(patch_filter(node, land->fine, rimmed), tile.rect),
        .gain = patch_filter(node, land->gain, tile),
        .wall = patch_filter(node, land->wall, tile),
        .lowering = patch_filter(node, land->lowering, tile),
        .drifts =
            s->fine > tile.cell
                ? patch_filter(node, blown_noise(s, node, drifts, patch_around(tile, s->fine, 0)),
                               tile)
                : blown_noise(s, node, drifts, tile),
        .ripples = blown_noise(s, node, ripples, tile),
        .runnels = (uint32_t)oro_hash(node->seed, SEED_RUNNELS)};
}

static void cover_row(const snow *self, const layers *l, int32_t y, float *const *out)
{
    const snow s = *self;
    const float *ground = patch_row(&l->ground, y), *falls = patch_row(&l->fall, y),
                *line = patch_row(&l->line, y), *smooth = patch_row(&l->smooth, y),
                *gain = patch_row(&l->gain, y), *wall = patch_row(&l->wall, y),
                *lowering = patch_row(&l->lowering, y), *drifts = patch_row(&l->drifts, y),
                *ripples = patch_row(&l->ripples, y);
    float *height = out[HEIGHT], *depth = out[DEPTH], *cover = out[COVER];
    const float per_cell = (float)(1 / l->ground.cell),
                shown = (float)oro_min(FINE_CELL / s.fine, 1);
    /* A wide sample has sunny and shady slopes within it. */
    const float patchiness = 0.08f + 1.5f * sqrtf(s.hidden);
    const int64_t stride = l->smooth.view.stride;
    const int32_t count = l->ground.rect.width;
    const uint32_t first = speckle_row(&l->ground, y, l->runnels);
    INDEPENDENT
    for (int32_t x = 0; x < count; x++) {
        const gradient g = gradient_at(smooth + x, stride, per_cell);
        const float fall = falls[x], slope = gradient_length(g);
        const uint32_t place = first + (uint32_t)x * SPECKLE_EAST;
        const float runnel = 0.5f * streak_at(place, g) * at_most(slope, 0.6f);

        /* The whole slope decides, so that ledges draw no stripes. Steps break through in places.
         */
        const float own = oro_clampf(looseness(&s, slope), -1, 3);
        const float step = oro_maxf(held_to(0.2f - 0.25f * drifts[x] - 0.3f * runnel, 0, 0.7f),
                                    oro_smoothstepf(s.shedding, s.sheer, slope));
        const float held = ramp(1, 0, frayed(wall[x] + step * (own - wall[x]), -0.3f * runnel));
        const float blown = s.wind * (0.15f * saturated(-4 * along(g, s.downwind)) +
                                      0.3f * drifts[x] + 0.04f * ripples[x]);
        const float warmth = held_to(1 + (line[x] - lowering[x] - smooth[x]) * (1.0f / MELT_BAND) -
                                         patchiness * runnel,
                                     0, 10);
        const float pack = fall * (held * (gain[x] + blown) - 0.42f * warmth * (1 + warmth));

        /* Its surface lies over the smoothed ground, so bumps stand out of it. */
        const float dip = (smooth[x] - ground[x]) * shown * shown, room = at_least(pack, 0);
        const float filled = dip > 0 ? room * saturated(dip / (room + 1e-20f)) : dip;
        depth[x] = at_least(pack + filled, 0);
        height[x] = ground[x] + depth[x];

        /* Stones and tufts show through thin snow, and steep ground is rougher. */
        const float hiding =
            oro_clampf(0.55f + 1.5f * slope, 0, (0.3f + 0.3f * at_most(slope, 1)) * fall + 1e-6f);
        const float walls =
            BARE_WALLS * ramp(0, GORGE_DEPTH, s.hidden * per_cell * (smooth[x] - ground[x]));
        cover[x] = (1 - walls) * ramp(0, 1, frayed(depth[x] / hiding, 0.22f * speckle_at(~place)));
    }
}

/* The amount, which ends far below the snow line. */
static void find_fall(const snow *s, const oro_block *b, patch line, patch fall)
{
    const float lowest = s->lowest;
    for (int32_t y = 0; y < fall.rect.height; y++) {
        const float *ground = oro_view_row(&b->in[GROUND], 0, y),
                    *amount = oro_view_row(&b->in[AMOUNT], 0, y), *z = patch_row(&line, y);
        float *restrict row = patch_row(&fall, y);
        for (int32_t x = 0; x < fall.rect.width; x++)
            row[x] = held_to(amount[x], 0, 1e9f) *
                     held_to((ground[x] - z[x] + lowest) * (1.0f / MELT_BAND), 0, 1);
    }
}

static void block(const void *self, const oro_block *b)
{
    const snow *s = self;
    oro_node *node = b->node;
    const patch given = patch_of_block(b, b->in[SNOW_LINE]), fall = patch_like(node, given);
    const patch line = given.view.data ? given : patch_filled(node, given, -1e30f);
    find_fall(s, b, line, fall);
    if (!patch_differs(fall, 0)) {
        leave_ground(b, OUTPUTS);
        return;
    }
    const patch ground = patch_of_ground(b, GROUND);
    const setting land = survey_setting(s, node, ground, fall);
    for (int32_t i = 0; i < tile_count(fall.rect, TILE); i++) {
        const uint64_t mark = oro_scratch_mark(node);
        const oro_rect tile = tile_at(fall.rect, TILE, i);
        layers l = gather_layers(s, node, &land, ground, patch_part(fall, tile));
        l.line = patch_part(line, tile);
        for (int32_t y = 0; y < tile.height; y++) {
            float *out[OUTPUTS];
            for (int32_t port = 0; port < OUTPUTS; port++)
                out[port] = oro_view_row(&b->out[port], 0, tile.y - fall.rect.y + y) +
                            (tile.x - fall.rect.x);
            cover_row(s, &l, y, out);
        }
        oro_scratch_rewind(node, mark);
    }
}

const oro_node_type snow_node = ORO_NODE(
    snow, attrs, .name = "snow", .flags = ORO_SEEDED | ORO_LOCAL, .prepare = prepare,
    .block = block,
    .doc =
        "Lays snow that slides off cliffs, fills hollows, drifts behind crests and melts first in "
        "the sun. It streams, and works in endless worlds.",
    .example = "<perlin id=\"range\" wavelength=\"5000\" amplitude=\"1300\" offset=\"1500\"/>\n"
               "<erode id=\"peaks\" in=\"range\"/>\n"
               "<snow id=\"spring\" in=\"peaks\" snow-line=\"1500\"/>\n"
               "<weights id=\"cover\" in=\"spring\">\n"
               "  <layer name=\"tundra\"/>\n"
               "  <layer name=\"snow\" mask=\"spring.cover\"/>\n"
               "</weights>\n"
               "<preview in=\"spring\" weights=\"cover\" file=\"example.png\"/>\n");
