/* A winter's snow. What falls is moved by the wind from crests to lee slopes and hollows (after
 * Liston and Sturm, 1998), and slides off steep ground onto the slopes below. Melt then takes an
 * even depth, so that drifts and avalanche cones outlast the snow around them. */
#include "ground/runoff.h"

enum { GROUND, AMOUNT };
enum { HEIGHT, DEPTH, COVER };
enum { SEED_GUSTS, SEED_RIPPLES };

enum {
    AVALANCHE_RUN = 9,  /* cells of the middle lattice */
    WIDEST_HALO = 1200, /* samples: the lattices at a quarter of a meter */
    TILE = 384
};

/* The cells of three lattices, in meters: for the bumps that snow buries, for the slopes that it
 * slides down and drifts behind, and for the lie of the land around those. */
#define FINE_CELL 4.0
#define MIDDLE_CELL 16.0
#define BROAD_CELL 48.0
#define FINEST_CELL 0.7 /* samples */

#define MELT_BAND 300   /* meters above the snow line at which nothing melts */
#define SUN_LIFT 550    /* meters that the line rises for a cosine of 1 more sunlight */
#define SUN_HEIGHT 0.7f /* the sine of the sun's height at noon, in spring */
#define SLIDING 10      /* degrees on either side of `angle` over which snow lets go */
#define THIN 0.15f      /* meters of snow through which the ground shows */

typedef struct {
    float snow_line, sun, melt, wind_from, wind, angle;

    /* From prepare. */
    double fine, middle, broad; /* the lattices' cells on this grid */
    gradient sunward, downwind;
    float holding, shedding; /* the slopes at which snow starts to slide, and at which none stays */
} snow;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .doc = "The ground."),
    ORO_INPUT("amount", ORO_HEIGHTMAP, .preset = "2", .kind = ORO_KIND_MEASURE, .unit = "m",
              .slider = "0 10", .doc = "The depth on open, level ground where nothing melts."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The ground with the snow on it."),
    ORO_OUTPUT("depth", ORO_HEIGHTMAP, .kind = ORO_KIND_MEASURE, .unit = "m",
               .doc = "The depth of the snow."),
    ORO_OUTPUT("cover", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK, .doc = "A mask of the snow."),
    ORO_FLOAT(snow, snow_line, NULL, .unit = "m", .slider = "0 4000",
              .doc = "The height at which level ground is half bare. Drifts and gullies keep their "
                     "snow a few hundred meters lower. Without it nothing melts."),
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
    const double comparing = 2 * s->middle + 4 * s->broad;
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
    s->holding = oro_tanf((s->angle - SLIDING) * (float)(ORO_PI / 180));
    s->shedding = oro_tanf((s->angle + SLIDING) * (float)(ORO_PI / 180));
}

ORO_INLINE float along(gradient g, gradient way)
{
    return g.east * way.east + g.south * way.south;
}

/* From -1 to 1, and x itself near 0. */
ORO_INLINE float saturated(float x)
{
    x = oro_clampf(x, -1e9f, 1e9f);
    return x / sqrtf(1 + x * x);
}

/* What the land around does to the snow, on the middle lattice. */
typedef struct {
    patch drift;    /* the factor by which the wind changes its depth */
    patch slid;     /* what avalanches bring, against the fall */
    patch lowering; /* meters by which shade and chance lower the snow line */
} setting;

static patch slide_snow(const snow *s, oro_node *node, patch ground, patch middle, patch lattice)
{
    const int32_t rim = AVALANCHE_RUN + RUNOFF_RIM - 1;
    const patch sources = patch_part(middle, oro_rect_grown(lattice.rect, rim, rim));
    const patch shed =
        patch_slope(node, patch_filter(node, ground, patch_around(sources, s->fine, 1)));
    for (int32_t y = 0; y < shed.rect.height; y++) {
        float *row = patch_row(&shed, y);
        for (int32_t x = 0; x < shed.rect.width; x++)
            row[x] = oro_smoothstepf(s->holding, s->shedding, row[x]);
    }
    const patch slid = patch_like(node, lattice);
    run_off(node, middle, patch_filter(node, shed, sources), AVALANCHE_RUN, slid);
    return slid;
}

static setting find_setting(const snow *s, oro_node *node, patch ground, patch all)
{
    const patch lattice = patch_around(all, s->middle, 0);
    const patch wide =
        patch_filter(node, ground, patch_around(all, s->middle, AVALANCHE_RUN + RUNOFF_RIM));
    const patch middle = patch_part(wide, lattice.rect);
    const patch broad =
        patch_filter(node, patch_filter(node, wide, patch_around(lattice, s->broad, 0)), lattice);
    const patch gusts =
        patch_noise(node, (fbm){oro_hash(node->seed, SEED_GUSTS), 400, 4, 0.65f}, lattice);
    const setting land = {patch_like(node, lattice), slide_snow(s, node, ground, wide, lattice),
                          patch_like(node, lattice)};
    /* The depth of a hollow that gathers clearly more; deeper on a lattice that sees wider ones. */
    const float per_hollow = (float)(1 / (0.11 * s->broad)), per_cell = (float)(1 / s->middle);
    for (int32_t y = 0; y < lattice.rect.height; y++) {
        const float *z = patch_row(&middle, y), *around = patch_row(&broad, y),
                    *gust = patch_row(&gusts, y);
        float *drift = patch_row(&land.drift, y), *slid = patch_row(&land.slid, y),
              *lowering = patch_row(&land.lowering, y);
        INDEPENDENT
        for (int32_t x = 0; x < lattice.rect.width; x++) {
            const gradient g = gradient_at(z + x, middle.view.stride, per_cell);
            const float slope = gradient_length(g);
            const float hollow = saturated((around[x] - z[x]) * per_hollow);
            const float lee = saturated(-2.5f * along(g, s->downwind));
            const float sunlight =
                (SUN_HEIGHT - sqrtf(1 - SUN_HEIGHT * SUN_HEIGHT) * along(g, s->sunward)) /
                sqrtf(1 + slope * slope);
            drift[x] = oro_maxf(
                1 + 0.3f * hollow + s->wind * (0.3f * hollow + 0.3f * lee + 0.2f * gust[x]), 0);
            slid[x] =
                2.5f * saturated(slid[x]) * oro_smoothstepf(s->shedding, 0.6f * s->holding, slope);
            lowering[x] = SUN_LIFT * s->melt * (SUN_HEIGHT - sunlight) + 60 * gust[x];
        }
    }
    return land;
}

/* All that one tile of the grid is made from. */
typedef struct {
    patch ground, amount, smooth, drift, slid, lowering, ripples;
} layers;

/* Snow dunes and sastrugi, which are drawn out along the wind. */
static patch ripple(const snow *s, oro_node *node, patch tile)
{
    const patch ripples = patch_like(node, tile);
    fbm noise = {oro_hash(node->seed, SEED_RIPPLES), 14, 4, 0.5f};
    while (noise.octaves > 0 && noise.wavelength < tile.cell * oro_powi(2, noise.octaves))
        noise.octaves--;
    double *u = oro_scratch(node, tile.rect.width, sizeof *u),
           *v = oro_scratch(node, tile.rect.width, sizeof *v);
    for (int32_t y = 0; y < tile.rect.height; y++) {
        for (int32_t x = 0; x < tile.rect.width; x++) {
            u[x] = 0.4 *
                   (patch_x(&tile, x) * s->downwind.east + patch_y(&tile, y) * s->downwind.south);
            v[x] = patch_y(&tile, y) * s->downwind.east - patch_x(&tile, x) * s->downwind.south;
        }
        fbm_points(&noise, u, v, tile.rect.width, patch_row(&ripples, y));
    }
    return ripples;
}

static layers gather_layers(const snow *s, oro_node *node, const setting *land, patch ground,
                            patch amount)
{
    const patch tile = patch_part(ground, amount.rect);
    const patch rimmed = patch_part(ground, oro_rect_grown(tile.rect, 1, 1));
    const patch fine = patch_filter(node, ground, patch_around(rimmed, s->fine, 0));
    return (layers){tile,
                    amount,
                    patch_part(patch_filter(node, fine, rimmed), tile.rect),
                    patch_filter(node, land->drift, tile),
                    patch_filter(node, land->slid, tile),
                    patch_filter(node, land->lowering, tile),
                    ripple(s, node, tile)};
}

static void cover_row(const snow *self, const layers *l, int32_t y, float *const *out)
{
    const snow s = *self;
    const float *ground = patch_row(&l->ground, y), *amount = patch_row(&l->amount, y),
                *smooth = patch_row(&l->smooth, y), *drift = patch_row(&l->drift, y),
                *slid = patch_row(&l->slid, y), *lowering = patch_row(&l->lowering, y),
                *ripples = patch_row(&l->ripples, y);
    float *height = out[HEIGHT], *depth = out[DEPTH], *cover = out[COVER];
    const float per_cell = (float)(1 / l->ground.cell),
                shown = (float)oro_min(FINE_CELL / s.fine, 1);
    const float line = oro_given(s.snow_line) ? s.snow_line : -1e30f;
    const int64_t ground_stride = l->ground.view.stride, smooth_stride = l->smooth.view.stride;
    const int32_t count = l->ground.rect.width;
    INDEPENDENT
    for (int32_t x = 0; x < count; x++) {
        const gradient g = gradient_at(smooth + x, smooth_stride, per_cell);
        const float fall = oro_clampf(amount[x], 0, 1e9f), slope = gradient_length(g);
        const float held = oro_smoothstepf(s.shedding, s.holding, slope);
        const float blown =
            s.wind * (0.15f * saturated(-4 * along(g, s.downwind)) + 0.13f * ripples[x]);
        const float warmth = oro_clampf(1 + (line - lowering[x] - smooth[x]) / MELT_BAND, 0, 10);
        const float pack =
            fall * (held * (drift[x] + slid[x] + blown) - 0.46f * warmth * (1 + warmth));

        /* Its surface lies over the smoothed ground, so bumps stand out and ledges keep some. */
        const float dip = (smooth[x] - ground[x]) * shown * shown;
        const float ledge =
            oro_smoothstepf(s.shedding, s.holding,
                            gradient_length(gradient_at(ground + x, ground_stride, per_cell)));
        const float room =
            oro_maxf(pack, 0) + 0.4f * ledge * fall * oro_maxf(1 - warmth, 0) + 1e-20f;
        const float filled = dip > 0 ? room * saturated(dip / room) : dip;
        depth[x] = oro_maxf(pack + filled, 0);
        height[x] = ground[x] + depth[x];
        cover[x] = oro_smoothstepf(
            0, oro_clampf(0.5f * fall, 1e-6f, THIN + 0.25f * fall * (1 - shown)), depth[x]);
    }
}

static void block(const void *self, const oro_block *b)
{
    oro_node *node = b->node;
    const patch ground = patch_of_ground(b, GROUND), all = patch_of_block(b, b->in[AMOUNT]);
    const setting land = find_setting(self, node, ground, all);
    for (int32_t i = 0; i < tile_count(all.rect, TILE); i++) {
        const uint64_t mark = oro_scratch_mark(node);
        const oro_rect tile = tile_at(all.rect, TILE, i);
        const layers l = gather_layers(self, node, &land, ground, patch_part(all, tile));
        for (int32_t y = 0; y < tile.height; y++) {
            float *out[COVER + 1];
            for (int32_t port = HEIGHT; port <= COVER; port++)
                out[port] =
                    oro_view_row(&b->out[port], 0, tile.y - all.rect.y + y) + (tile.x - all.rect.x);
            cover_row(self, &l, y, out);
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
