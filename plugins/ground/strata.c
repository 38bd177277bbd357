/* Beds of rock, which wear back at different rates. The column is a series of formations, each a
 * soft bed under a hard one. A slope through one becomes a bench, a talus and a cliff, while the
 * top and bottom of the formation stay where they were, so that the land keeps its large shapes.
 * A cliff retreats as one front, across spurs and gullies, and a hill that has lost its cap soon
 * loses the soft bed too, which leaves a mesa. */
#include "common/patch.h"
#include "common/ramps.h"
#include "ground/untouched.h"

typedef struct {
    double thickness;
    float variation, dip, dip_direction;
    double folds, fold_wavelength;
    double cell, wide_cell; /* of the lattices on which the slope is taken, and then averaged */
} strata;

enum { GROUND, STRENGTH };
enum { HEIGHT, BEDS, HARDNESS, TALUS, OUTPUTS };
enum { SEED_COLUMN, SEED_LEDGES, SEED_FOLDS, SEED_ALCOVES, SEED_FACIES, SEED_BUTTRESSES };
enum {
    WIDEST_CELL = 24 /* samples */,
    CELLS_A_WIDE_CELL = 3,
    LEDGES_A_FORMATION = 5,
    SUMMIT_CELLS = 3
};

#define CLIFF_SLOPE 4.0f       /* 76 degrees */
#define TALUS_SLOPE 0.5f       /* the mean of a concave apron that reaches 34 degrees */
#define PLAIN_SLOPE 0.3f       /* the mean slope from which even steep beds show in full */
#define BENCH_RISE 0.12f       /* the share of the slope that a bench keeps, so that it drains */
#define LEAST_CLIFF_ROOM 0.06f /* of the hard bed's outcrop, and */
#define LEAST_TALUS_ROOM 0.35f /* of the formation's: on gentle ground both are gentler */
#define CLIFF_SAMPLES 2.0f     /* the least width of a cliff; a narrower one would be jagged */
#define ALCOVE_DEPTH 0.3f      /* in thicknesses: how unevenly a whole slope retreats */
#define FILLING                                                                                    \
    0.12f /* in thicknesses: the most that a gully is filled, so that valleys stay open */
#define TALUS_REACH 1.15    /* in thicknesses: from how far a cliff keeps the soft bed in place */
#define LEDGE_STRENGTH 0.6f /* of a thin bed, against that of a formation */

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .doc = "The ground."),
    ORO_INPUT("strength", ORO_HEIGHTMAP, .preset = "1", .min = "0", .max = "1",
              .kind = ORO_KIND_MASK, .slider = "0 1",
              .doc = "How far the beds shape the ground; at 0 they only color it."),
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
    s->cell =
        (float)oro_max(oro_min(s->thickness / 3, WIDEST_CELL * node->finest.spacing), spacing);
    s->wide_cell = CELLS_A_WIDE_CELL * s->cell;
    /* A filter reaches two cells of the coarser lattice, and the slope one. */
    node->in[GROUND]->halo = (int32_t)((4 * s->wide_cell + 3 * s->cell) / spacing) + 2;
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

/* The lesser of two positive numbers, without a crease where they are equal. */
ORO_INLINE float soft_min(float a, float b)
{
    return a * b / sqrtf(sqrtf(a * a * a * a + b * b * b * b));
}

/* The cliff and the talus take the room that their angles need on this slope, and the bench takes
 * what is left. `sample` is the share of the formation that one sample crosses, and `buttress`,
 * from 0 to 1, moves the cliff out over its talus. A coarse grid widens the cliff about its middle,
 * so that it stands in one place on all. `summit` is the highest place in the formation nearby. */
ORO_INLINE profile wear_back(formation f, float slope, float sample, float buttress, float summit)
{
    const float cap = (1 - BENCH_RISE) * f.cap, soft = (1 - BENCH_RISE) - cap;
    const float cliff_room = cap * held_to(slope / CLIFF_SLOPE, LEAST_CLIFF_ROOM, 1);
    const float widened = oro_clampf(CLIFF_SAMPLES * sample, cliff_room, cap);
    const float talus_room =
        soft_min(at_least(soft * slope / TALUS_SLOPE, LEAST_TALUS_ROOM), 1 - cliff_room);
    /* Half of the bench lies below the talus, and half on top of the cliff. */
    const float foot = (1 - cliff_room - talus_room) / 2,
                wall = foot + talus_room * (1 - 0.3f * buttress);
    const float up_talus = held_to((f.place - foot) / (wall - foot), 0, 1);
    const float start = oro_clampf(wall - (widened - cliff_room) / 2, 0, 1 - widened);
    const float up_cliff = (f.place - start) / widened;
    const float up_apron = held_to((f.place - foot) / talus_room, 0, 1);
    const float capped = ramp(0, 1, 1 + (summit - start) * 3.5f);
    const float apron = capped * up_apron * (0.25f + up_apron * (1.05f - 0.3f * up_apron));
    const float climbed = held_to(up_cliff, 0, 1);
    return (profile){BENCH_RISE * f.place + soft * (apron + (1 - apron) * climbed) + cap * climbed,
                     ramp(0, 0.2f, up_cliff) * ramp(1.3f, 1, up_cliff),
                     capped * ramp(0.2f, 0.8f, up_talus) * ramp(0.2f, 0, up_cliff)};
}

/* The attributes, in the form that each sample needs them. */
typedef struct {
    uint32_t formations, ledges; /* the keys of the two columns */
    double east, south;          /* how far the beds sink in a meter */
    double folds, per_thickness;
    float bedding; /* the beds' usual slope */
    float sample;  /* the grid's spacing, in formations */
    float thickness, variation;
} column;

static column column_of(const strata *s, const oro_node *node)
{
    const double tilt = oro_tan(s->dip * (ORO_PI / 180));
    return (column){.formations = (uint32_t)oro_hash(node->seed, SEED_COLUMN),
                    .ledges = (uint32_t)oro_hash(node->seed, SEED_LEDGES),
                    .east = tilt * oro_sin_turns(s->dip_direction / 360.0),
                    .south = -tilt * oro_cos_turns(s->dip_direction / 360.0),
                    .folds = s->folds,
                    .per_thickness = 1 / s->thickness,
                    .bedding = (float)oro_min(tilt + s->folds / s->fold_wavelength, 1e3),
                    .sample = (float)oro_min(node->grid.spacing / s->thickness, 1e6),
                    .thickness = (float)s->thickness,
                    .variation = s->variation};
}

/* What shapes the beds over a block. The last four are noise. */
typedef struct {
    patch ground, strength, smooth, summit, slope, ruggedness, folds, alcoves, buttresses, facies;
} outcrop;

static void shape_row(column c, outcrop o, int32_t y, float *const *out)
{
    float *height = out[HEIGHT], *beds = out[BEDS], *hardness = out[HARDNESS], *talus = out[TALUS];
    const double west = (double)o.ground.rect.x, down = patch_y(&o.ground, y) * c.south;
    const float per_thickness = (float)c.per_thickness,
                per_plain = 1 / oro_clampf(2 * c.bedding, 1e-20f, PLAIN_SLOPE);
    INDEPENDENT
    for (int32_t x = 0; x < o.ground.rect.width; x++) {
        const float ground = patch_row(&o.ground, y)[x], slope = patch_row(&o.slope, y)[x],
                    facies = patch_row(&o.facies, y)[x],
                    strength = held_to(patch_row(&o.strength, y)[x], 0, 1);
        const double across = (o.ground.shift_x + (west + x) * o.ground.cell) * c.east;
        const float crossing = sqrtf(slope * slope + c.bedding * c.bedding),
                    crossed = c.sample * crossing;

        /* Plains are sediment, in which tilted beds would raise dams. Beds too thin for the grid
         * fade. */
        const float shown = strength * ramp(0, 1, (0.6f - crossed) * (1 / 0.35f)) *
                            ramp(0, 1, patch_row(&o.ruggedness, y)[x] * per_plain);
        const float excess =
            oro_clampf((patch_row(&o.smooth, y)[x] - ground) * per_thickness, -1e6f, 1e6f);
        const float evened = excess / (1 + fabsf(excess) * (excess > 0 ? 1 / FILLING : 2));
        const double level =
            (ground + across + down + c.folds * patch_row(&o.folds, y)[x]) * c.per_thickness;
        const float retreat =
            0.9f * evened + ALCOVE_DEPTH * at_most(slope, 0.7f) * patch_row(&o.alcoves, y)[x];
        const float buttress = held_to(0.4f + patch_row(&o.buttresses, y)[x], 0, 1);
        formation f = formation_at(c.formations, level + strength * retreat, c.variation);
        f.cap = held_to(f.cap * (1 + c.variation * facies), 0.02f, 0.85f);
        const float above =
            at_least((patch_row(&o.summit, y)[x] - patch_row(&o.smooth, y)[x]) * per_thickness, 0);
        const profile major =
            wear_back(f, crossing, crossed / f.thickness, buttress * at_most(2 * slope, 1),
                      f.place + above / f.thickness);
        /* Gullies go on in the talus. */
        const float step = shown * ((major.height - f.place) * f.thickness + strength * retreat -
                                    0.5f * evened * major.talus);

        /* The same again on the result, for the thin beds, of which only some stand out. */
        const formation ledge =
            formation_at(c.ledges, (level + step) * LEDGES_A_FORMATION, c.variation);
        const profile minor =
            wear_back(ledge, crossing, LEDGES_A_FORMATION * crossed / ledge.thickness, buttress, 1);
        const float ledged = LEDGE_STRENGTH * shown * oro_maxf(major.talus, major.cliff) *
                             ramp(0.5f, 0.2f, LEDGES_A_FORMATION * crossed) *
                             ramp(0.2f, 0.8f, ledge.shade - facies);
        const float lesser_step =
            ledged * (minor.height - ledge.place) * ledge.thickness / LEDGES_A_FORMATION;

        height[x] = ground + (c.thickness * (step + lesser_step) + 0);
        beds[x] = 0.35f * f.shade + 0.35f * ledge.shade + 0.3f * major.cliff;
        hardness[x] = oro_maxf(major.cliff, ledged * minor.cliff);
        talus[x] = shown * major.talus;
    }
}

/* Without the octaves that would only make a cliff's edge jagged. */
static patch noise_over(oro_node *node, patch ground, int32_t stream, double wavelength,
                        int32_t octaves, float gain)
{
    while (octaves > 0 && wavelength < CLIFF_SAMPLES * ground.cell * (1 << octaves))
        octaves--;
    const fbm noise = {oro_hash(node->seed, stream), wavelength, octaves, gain};
    const double sparse = wavelength / (4 << octaves);
    if (sparse < 2 * ground.cell)
        return patch_noise(node, noise, ground);
    return patch_filter(node, patch_noise(node, noise, patch_around(ground, sparse, 0)), ground);
}

/* The highest ground within `reach` cells, where `model` lies. */
static patch find_summits(oro_node *node, patch ground, double reach, patch model)
{
    const patch summits = patch_filled(node, model, -INFINITY),
                middle = patch_part(ground, model.rect);
    for (int32_t dy = -SUMMIT_CELLS; dy <= SUMMIT_CELLS; dy++)
        for (int32_t dx = -SUMMIT_CELLS; dx <= SUMMIT_CELLS; dx++)
            for (int32_t y = 0;
                 y < model.rect.height && dx * dx + dy * dy <= oro_max(reach * reach, 2); y++) {
                const float *near = patch_row(&middle, y + dy) + dx;
                float *restrict row = patch_row(&summits, y);
                for (int32_t x = 0; x < model.rect.width; x++)
                    row[x] = oro_maxf(row[x], near[x]);
            }
    return summits;
}

static void block(const void *self, const oro_block *b)
{
    const strata *s = self;
    oro_node *node = b->node;
    const patch ground = patch_of_block(b, b->in[GROUND]),
                strength = patch_of_block(b, b->in[STRENGTH]);
    if (!node->out[BEDS]->wanted && !node->out[HARDNESS]->wanted && !patch_differs(strength, 0)) {
        leave_ground(b, OUTPUTS);
        return;
    }
    const patch lattice = patch_around(ground, s->cell, 0),
                wide = patch_around(ground, s->wide_cell, 0);
    const patch smooth =
        patch_filter(node, patch_of_ground(b, GROUND), patch_around(wide, s->cell, 1));
    const patch slopes = patch_slope(node, smooth);
    const double reach = oro_min(TALUS_REACH * s->thickness / s->cell, SUMMIT_CELLS + 0.5);
    const outcrop o = {
        .ground = ground,
        .strength = strength,
        .smooth = patch_filter(node, smooth, ground),
        .summit = patch_filter(node, find_summits(node, smooth, reach, lattice), ground),
        .slope = patch_filter(node, slopes, ground),
        .ruggedness = patch_filter(node, patch_filter(node, slopes, wide), ground),
        .folds = noise_over(node, ground, SEED_FOLDS, s->fold_wavelength, 2, 0.3f),
        .alcoves = noise_over(node, ground, SEED_ALCOVES, 1.5 * s->thickness, 3, 0.4f),
        .buttresses = noise_over(node, ground, SEED_BUTTRESSES, 0.6 * s->thickness, 2, 0.45f),
        .facies = noise_over(node, ground, SEED_FACIES, 9 * s->thickness, 2, 0.6f)};
    const column c = column_of(s, node);
    for (int32_t y = 0; y < b->rect.height; y++) {
        float *out[OUTPUTS];
        for (int32_t port = 0; port < OUTPUTS; port++)
            out[port] = oro_view_row(&b->out[port], 0, y);
        shape_row(c, o, y, out);
    }
}

const oro_node_type strata_node = ORO_NODE(
    strata, attrs, .name = "strata", .flags = ORO_SEEDED | ORO_LOCAL, .prepare = prepare,
    .block = block,
    .doc = "Wears the ground back along dipping, folded beds of uneven hardness, into cliffs over "
           "talus, benches and mesas. It streams, and works in endless worlds.",
    .example = "<perlin id=\"hills\" wavelength=\"4000\" amplitude=\"700\" octaves=\"5\"/>\n"
               "<strata id=\"mesas\" in=\"hills\" thickness=\"200\"/>\n"
               "<colorize id=\"rock\" in=\"mesas.beds\">\n"
               "  <stop at=\"0\" color=\"#96583f\"/>\n"
               "  <stop at=\"1\" color=\"#e6c9a0\"/>\n"
               "</colorize>\n"
               "<preview in=\"mesas\" colors=\"rock\" palette=\"desert\" file=\"example.png\"/>\n");
