/* Beds of rock, which wear back at different rates. The column is a series of formations, each a
 * soft bed under a hard one. A slope through one becomes a bench, a talus and a cliff, while the
 * top and bottom of the formation stay where they were, so that the land keeps its large shapes. */
#include "ground/patch.h"

typedef struct {
    double thickness;
    float strength, variation, dip, dip_direction;
    double folds, fold_wavelength;
    double cell; /* of the lattice on which the slope is taken */
} strata;

enum { HEIGHT, BEDS, HARDNESS, TALUS };
enum { SEED_COLUMN, SEED_LEDGES, SEED_FOLDS, SEED_ALCOVES, SEED_FACIES };
enum { WIDEST_CELL = 24 /* samples */, LEDGES_A_FORMATION = 5 };

#define CLIFF_SLOPE 4.0f /* 76 degrees */
#define TALUS_SLOPE 0.5f /* the mean of a concave apron that reaches 34 degrees at its top */
#define BENCH_RISE                                                                                 \
    0.12f /* the share of the ground's slope that a bench keeps, so that it drains                 \
           */

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .doc = "The ground."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The ground with cliffs, talus and benches."),
    ORO_OUTPUT("beds", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc =
                   "A shade from 0 to 1 for each bed, for `colorize`. Hard beds are the higher."),
    ORO_OUTPUT("hardness", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "A mask of the hard beds where they crop out."),
    ORO_OUTPUT("talus", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "A mask of the aprons below the cliffs."),
    ORO_DOUBLE(strata, thickness, "90", .min = "0.01", .max = "1e5", .unit = "m",
               .slider = "10 400",
               .doc = "The mean height from the top of one cliff to the top of the next."),
    ORO_FLOAT(strata, strength, "1", .min = "0", .max = "1", .slider = "0 1",
              .doc = "How far the beds shape the ground; at 0 they only color it."),
    ORO_FLOAT(strata, variation, "0.8", .min = "0", .max = "1", .slider = "0 1",
              .doc = "How much the beds differ in thickness and hardness."),
    ORO_FLOAT(strata, dip, "2", .min = "0", .max = "80", .unit = "degrees", .slider = "0 60",
              .doc = "The tilt of the beds. Level ones make mesas, and tilted ones hogbacks."),
    ORO_FLOAT(strata, dip_direction, "120", .min = "-360", .max = "360", .unit = "degrees",
              .slider = "0 360", .handle = ORO_HANDLE_DIRECTION,
              .doc = "The way that they sink, clockwise from north."),
    ORO_DOUBLE(strata, folds, "40", .min = "0", .max = "1e5", .unit = "m", .slider = "0 600",
               .doc = "About how far folds raise and lower the beds."),
    ORO_DOUBLE(strata, fold_wavelength, "3000", .min = "0.01", .max = "1e9", .unit = "m",
               .slider = "500 10000", .doc = "The size of the folds."),
};

static void prepare(void *self, oro_node *node)
{
    strata *s = self;
    const double spacing = node->grid.spacing;
    require_lattice(node);
    s->cell = (float)oro_clamp(s->thickness / 3, spacing, WIDEST_CELL * spacing);
    node->in[0]->halo = (int32_t)(5 * s->cell / spacing) + 3;
}

/* The formation at a level of the column. Levels count formations of the mean thickness. */
typedef struct {
    float thickness, place; /* `place` runs from 0 at its bottom to 1 at its top */
    float cap;              /* the share of it that is hard */
    float shade;
} formation;

ORO_INLINE float contact_of(uint32_t key, uint32_t index, float variation)
{
    return 0.9f * variation * (oro_unitf(oro_hash32(key, index, 0)) - 0.5f);
}

ORO_INLINE formation formation_at(uint32_t key, double level, float variation)
{
    const double nearest = oro_round(level);
    const uint32_t index = oro_low_bits(nearest);
    const float above = (float)(level - nearest), contact = contact_of(key, index, variation);
    const bool is_over = above >= contact;
    const float other =
        contact_of(key, is_over ? index + 1 : index - 1, variation) + (is_over ? 1.0f : -1.0f);
    const uint32_t bits = oro_hash32(key, is_over ? index : index - 1, 1);
    const float thickness = fabsf(other - contact);
    return (formation){thickness, (above - oro_minf(contact, other)) / thickness,
                       0.38f + 0.7f * variation * (oro_unitf(bits) - 0.5f), oro_unitf(bits << 16)};
}

/* A place on the profile of a formation. All are shares, from 0 to 1. */
typedef struct {
    float height, cliff, talus;
} profile;

/* The cliff and the talus take the room that their angles need on this slope, and the bench takes
 * what is left. `sample` is the share of the formation that one sample crosses. */
ORO_INLINE profile wear_back(formation f, float slope, float sample)
{
    const float cap = (1 - BENCH_RISE) * f.cap, soft = (1 - BENCH_RISE) - cap;
    const float cliff_room =
        oro_minf(oro_maxf(cap * oro_maxf(slope / CLIFF_SLOPE, 0.06f), 1.5f * sample), cap + 1e-3f);
    const float need = oro_maxf(soft * slope / TALUS_SLOPE, 0.35f), left = 1 - cliff_room;
    const float talus_room =
        need * left / sqrtf(sqrtf(need * need * need * need + left * left * left * left));
    /* The bench is shared: half lies below the talus, and half on top of the cliff. */
    const float foot = (left - talus_room) / 2, wall = foot + talus_room;
    const float up_talus = oro_clampf((f.place - foot) / talus_room, 0, 1);
    const float up_cliff = oro_clampf((f.place - wall) / cliff_room, 0, 1);
    const float apron = up_talus * (0.25f + up_talus * (1.05f - 0.3f * up_talus));
    return (profile){BENCH_RISE * f.place + soft * apron + cap * up_cliff,
                     oro_smoothstepf(0, 0.2f, up_cliff) *
                         oro_smoothstepf(1, 0.8f, (f.place - wall) / (1.3f * cliff_room)),
                     oro_smoothstepf(0.2f, 0.8f, up_talus) * oro_smoothstepf(0.2f, 0, up_cliff)};
}

/* One row of what shapes the beds. */
typedef struct {
    int32_t count;
    const double *x;
    double y;
    const float *ground, *slope, *folds, *alcoves, *facies;
} bed_row;

static void shape_row(strata s, oro_node *node, bed_row r, float *const *out)
{
    const uint32_t column = (uint32_t)oro_hash(node->seed, SEED_COLUMN),
                   ledges = (uint32_t)oro_hash(node->seed, SEED_LEDGES);
    const double tilt = oro_tan(s.dip * (ORO_PI / 180)), per_thickness = 1 / s.thickness;
    const double east = tilt * oro_sin_turns(s.dip_direction / 360.0),
                 south = -tilt * oro_cos_turns(s.dip_direction / 360.0);
    const float bedding = (float)oro_min(tilt + s.folds / s.fold_wavelength, 1e3);
    const float sample = (float)oro_min(node->grid.spacing * per_thickness, 1e6),
                thickness = (float)s.thickness;
    float *height = out[HEIGHT], *beds = out[BEDS], *hardness = out[HARDNESS], *talus = out[TALUS];
    INDEPENDENT
    for (int32_t i = 0; i < r.count; i++) {
        const float slope = r.slope[i], crossing = sqrtf(slope * slope + bedding * bedding);
        const double rise = r.x[i] * east + r.y * south + s.folds * r.folds[i];
        const double level = (r.ground[i] + rise) * per_thickness;
        /* Cliffs retreat unevenly, into alcoves and buttresses. */
        const float retreat = 0.3f * oro_minf(slope, 0.7f) * r.alcoves[i];
        formation f = formation_at(column, level + retreat, s.variation);
        f.cap = oro_clampf(f.cap * (1 + s.variation * r.facies[i]), 0.02f, 0.85f);
        const profile major = wear_back(f, crossing, sample * crossing / f.thickness);
        /* Plains are sediment, in which tilted beds would raise dams. */
        const float shown = s.strength *
                            oro_smoothstepf(0.3f * bedding, 1.2f * bedding + 1e-6f,
                                            oro_maxf(slope, slope * bedding * 3)) *
                            oro_smoothstepf(0.6f, 0.25f, sample * crossing);
        const float step = shown * ((major.height - f.place) * f.thickness + retreat);

        const formation ledge =
            formation_at(ledges, (level + step) * LEDGES_A_FORMATION, s.variation);
        const float crossed = LEDGES_A_FORMATION * sample * crossing;
        const profile minor = wear_back(ledge, crossing, crossed / ledge.thickness);
        const float ledged = shown * oro_smoothstepf(0.5f, 0.2f, crossed) *
                             oro_smoothstepf(-0.3f, 0.3f, ledge.shade - 0.5f - r.facies[i]) * 0.6f;
        height[i] = r.ground[i] + thickness * (step + ledged * (minor.height - ledge.place) *
                                                          ledge.thickness / LEDGES_A_FORMATION);
        beds[i] = 0.35f * f.shade + 0.35f * ledge.shade + 0.3f * major.cliff;
        hardness[i] = oro_maxf(major.cliff, ledged * minor.cliff);
        talus[i] = shown * major.talus;
    }
}

static void block(const void *self, const oro_block *b)
{
    const strata *s = self;
    oro_node *node = b->node;
    const patch ground = patch_of_block(b, b->in[0]), coarse = patch_around(ground, s->cell, 1);
    const patch slope = patch_filter(
        node, patch_slope(node, patch_filter(node, patch_of_ground(b, 0), coarse)), ground);
    const patch folds = patch_noise(
        node, (fbm){oro_hash(node->seed, SEED_FOLDS), s->fold_wavelength, 2, 0.3f}, ground);
    const patch alcoves = patch_noise(
        node, (fbm){oro_hash(node->seed, SEED_ALCOVES), 1.5 * s->thickness, 5, 0.55f}, ground);
    const patch facies = patch_noise(
        node, (fbm){oro_hash(node->seed, SEED_FACIES), 9 * s->thickness, 2, 0.6f}, ground);
    double *x = oro_scratch(node, b->rect.width, sizeof *x);
    for (int32_t i = 0; i < b->rect.width; i++)
        x[i] = patch_x(&ground, i);
    for (int32_t y = 0; y < b->rect.height; y++) {
        float *out[TALUS + 1];
        for (int32_t port = HEIGHT; port <= TALUS; port++)
            out[port] = oro_view_row(&b->out[port], 0, y);
        shape_row(*s, node,
                  (bed_row){b->rect.width, x, patch_y(&ground, y), patch_row(&ground, y),
                            patch_row(&slope, y), patch_row(&folds, y), patch_row(&alcoves, y),
                            patch_row(&facies, y)},
                  out);
    }
}

const oro_node_type strata_node = ORO_NODE(
    strata, attrs, .name = "strata", .flags = ORO_SEEDED, .prepare = prepare, .block = block,
    .doc = "Wears the ground back along dipping, folded beds of uneven hardness, into cliffs over "
           "talus, benches and mesas. It streams, and works in endless worlds.",
    .example = "<perlin id=\"hills\" wavelength=\"4000\" amplitude=\"700\" octaves=\"5\"/>\n"
               "<strata id=\"mesas\" in=\"hills\" thickness=\"200\"/>\n"
               "<colorize id=\"rock\" in=\"mesas.beds\">\n"
               "  <stop at=\"0\" color=\"#96583f\"/>\n"
               "  <stop at=\"1\" color=\"#e6c9a0\"/>\n"
               "</colorize>\n"
               "<preview in=\"mesas\" colors=\"rock\" palette=\"desert\" file=\"example.png\"/>\n");
