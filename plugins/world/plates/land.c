/* Each border of the plates adds its cross-section to the crust:
 * a range, a trench and an arc, or a rift, by how the plates move and how thick the crust is.
 * The plates of an earlier age leave worn ranges. */
#include "common/ramps.h"
#include "world/plates/plates.h"

#define SMOOTH_CELL (1.0 / 32)
#define MASSIF_CELL (1.0 / 16)
#define BLUR 1.2f    /* cells of the lattice by which cross-sections are widened */
#define REACH 0.48f  /* of the widest cross-section, to either side */
#define WIDEST 1.5f  /* the most by which vigor stretches that */
#define RAGGED 0.03f /* the most by which massifs shift it */
#define TAPER 0.16f  /* how far past its ends a border's forms reach */
#define FOLDS 15     /* ridges to a plate's cell, across a range */

/* Samples of a row that are tried against a border together. */
enum { RUN = VECTOR };

typedef struct {
    double x[RUN], y[RUN]; /* among the plates */
    float crust[RUN], massifs[RUN];
    float vigor[RUN]; /* about 1: scales the width and height of ranges */

    /* What the borders add. */
    float thickening[RUN], lift[RUN], young[RUN], old[RUN], folds[RUN];
    float radius; /* about the middle sample */
} run;

typedef struct {
    run *runs;
    int32_t columns, rows; /* of runs */
    double west, north, cell;
    bool is_old;
} sheet;

/* A shape across a border. On a coarse lattice it is wider and lower, so that it is not missed. */
typedef struct {
    float middle, per_width, height;
} band;

static band band_of(const sheet *s, float middle, float width, float height)
{
    const float blur = BLUR * (float)s->cell, shown = sqrtf(width * width + blur * blur);
    return (band){middle, 1 / shown, height * width / shown};
}

ORO_INLINE float hump(float x)
{
    const float rest = oro_maxf(1 - x * x, 0);
    return rest * rest;
}

ORO_INLINE float band_at(band b, float across)
{
    return b.height * hump((across - b.middle) * b.per_width);
}

/* Plains that rise inland; and a shelf, a slope and the abyss. */
ORO_INLINE float height_of_crust(float crust)
{
    const float plains = oro_minf(crust, 1.5f) * (0.13f + 0.1f * oro_clampf(crust, 0, 1));
    return plains + 0.014f * ramp(-0.01f, 0.06f, crust) - 0.8f * ramp(-0.035f, -0.26f, crust);
}

/* The cross-sections of one border. */
typedef struct {
    border side;
    band crest, flank, plateau, trench, arc, rider, sinker; /* where plates meet */
    band graben, swell, thinning;                           /* where they part */
    float folding;
} section;

static section section_of(const sheet *s, const border *side)
{
    const float push = ramp(0, 0.75f, side->closing), pull = ramp(-0.3f, -1.1f, side->closing);
    const float wide = side->breadth;
    return (section){*side,
                     .crest = band_of(s, 0.05f * wide, 0.06f * wide, 0.42f * push),
                     .flank = band_of(s, 0.09f * wide, 0.12f * wide, 0.28f * push),
                     .plateau = band_of(s, 0.14f * wide, 0.18f * wide, 0.2f * push),
                     .trench = band_of(s, -0.06f, 0.06f, push),
                     .arc = band_of(s, 0.06f * wide, 0.085f, ramp(0, 0.5f, push)),
                     .rider = band_of(s, 0.14f, 0.22f, 0.16f * push),
                     .sinker = band_of(s, -0.14f, 0.18f, 0.12f * push),
                     .graben = band_of(s, 0, 0.05f * wide, pull),
                     .swell = band_of(s, 0, 0.17f * wide, pull),
                     .thinning = band_of(s, 0, 0.12f, 0.2f * pull),
                     .folding = ramp(0.5f, 0.2f, (float)s->cell * FOLDS)};
}

/* Where the samples of a run lie, as a border sees them. */
typedef struct {
    float along[RUN], across[RUN], share[RUN];
} bearings;

static void take_bearings(const border *side, const run *r, bearings *restrict b)
{
    for (int32_t i = 0; i < RUN; i++) {
        const float x = (float)(r->x[i] - side->x), y = (float)(r->y[i] - side->y);
        const float along = x * side->east + y * side->south;
        const float across = y * side->east - x * side->south + bow_at(side, along);
        b->across[i] = (across + RAGGED * oro_clampf(r->massifs[i], -1, 1)) / r->vigor[i];
        b->along[i] = along;
        b->share[i] = ramp(-TAPER, TAPER, along) - ramp(-TAPER, TAPER, along - side->length);
    }
}

/* A wave from -1 to 1, which the massifs' noise bends and forks: the ridges across a range, or the
 * volcanoes along an arc. */
ORO_INLINE float fold_at(const section *cut, float place, float massifs)
{
    const float turns = place * FOLDS / cut->side.breadth + 0.5f * massifs;
    return cut->folding * (2 * ramp(0, 0.5f, fabsf(turns - oro_roundf(turns))) - 1);
}

static void collide(const section *cut, const bearings *b, run *restrict r)
{
    for (int32_t i = 0; i < RUN; i++) {
        const float across = b->across[i], share = b->share[i];
        const float ashore = ramp(-0.2f, -0.02f, r->crust[i]), inland = ramp(0, 0.2f, r->crust[i]);
        const float range = share * ashore *
                            (band_at(cut->crest, across) + band_at(cut->flank, across) +
                             band_at(cut->plateau, across));
        const float volcanoes =
            0.12f * fold_at(cut, 0.7f * b->along[i], r->massifs[i]) + 0.5f * r->massifs[i];
        const float islands =
            band_at(cut->arc, across) * (0.04f - height_of_crust(r->crust[i]) + volcanoes);
        r->young[i] += range;
        r->folds[i] += range * fold_at(cut, across, r->massifs[i]);
        r->lift[i] += share * ((1 - ashore) * islands -
                               0.6f * ramp(0, -0.25f, r->crust[i]) * band_at(cut->trench, across));
        r->thickening[i] += share * (ashore * band_at(cut->rider, across) -
                                     (1 - 0.5f * inland) * band_at(cut->sinker, across));
    }
}

static void part(const section *cut, const bearings *b, run *restrict r)
{
    for (int32_t i = 0; i < RUN; i++) {
        const float across = b->across[i], share = b->share[i];
        const float inland = ramp(0, 0.25f, r->crust[i]), deep = ramp(-0.15f, -0.4f, r->crust[i]);
        const float rim = 1 - ramp(0, 0.6f, band_at(cut->graben, across));
        const float swell = share * band_at(cut->swell, across);
        r->young[i] += 0.22f * inland * swell * rim;
        r->lift[i] += deep * swell * (0.25f + 0.12f * rim);
        r->thickening[i] -= share * (1 - deep) * band_at(cut->thinning, across);
    }
}

static void wear(const section *cut, const bearings *b, run *restrict r)
{
    for (int32_t i = 0; i < RUN; i++) {
        const float range =
            b->share[i] * ramp(0, 0.2f, r->crust[i]) * 5 * band_at(cut->plateau, b->across[i]);
        r->old[i] += range;
        r->folds[i] += 0.35f * range * fold_at(cut, b->across[i], r->massifs[i]);
    }
}

static bool is_near(const border *side, const run *r, float reach)
{
    const float x = (float)(r->x[RUN / 2] - side->x), y = (float)(r->y[RUN / 2] - side->y);
    const float along = x * side->east + y * side->south;
    return fabsf(y * side->east - x * side->south) < reach + r->radius &&
           fabsf(along - side->length / 2) < side->length / 2 + TAPER + r->radius;
}

static float reach_on(const sheet *s)
{
    return WIDEST * (REACH + BLUR * (float)s->cell) + RAGGED + DEEPEST_BOW;
}

/* Every form is exactly 0 out of reach, so it does not matter which runs are passed over. */
static void add_border(void *context, const border *side)
{
    const sheet *s = context;
    if (side->closing <= 0 && (s->is_old || side->closing > -0.3f))
        return;
    const section cut = section_of(s, side);
    const float reach = reach_on(s);
    const box near =
        box_around((oro_point){side->x, side->y, 0}, (oro_point){side->end_x, side->end_y, 0},
                   reach + TAPER + FARTHEST_WARP);
    const double west = oro_max((near.west - s->west) / (RUN * s->cell), 0),
                 east = oro_min((near.east - s->west) / (RUN * s->cell), s->columns - 1),
                 north = oro_max((near.north - s->north) / s->cell, 0),
                 south = oro_min((near.south - s->north) / s->cell, s->rows - 1);
    for (int64_t y = (int64_t)north; (double)y <= south; y++)
        for (int64_t x = (int64_t)west; (double)x <= east; x++) {
            run *r = &s->runs[y * s->columns + x];
            if (!is_near(side, r, reach))
                continue;
            bearings b;
            take_bearings(side, r, &b);
            (s->is_old ? wear : side->closing > 0 ? collide : part)(&cut, &b, r);
        }
}

static patch smooth_noise(oro_node *node, double cell, fbm noise, patch lattice)
{
    const patch coarse = patch_around(lattice, oro_max(SMOOTH_CELL * cell, lattice.cell), 0);
    return patch_filter(node, patch_noise(node, noise, coarse), lattice);
}

/* Returns the part of the plates that the runs cover. */
static box lay_runs(oro_node *node, double cell, float land, patch lattice, const sheet *s)
{
    const patch east = smooth_noise(node, cell, warp_noise(node, SEED_EAST, cell), lattice),
                south = smooth_noise(node, cell, warp_noise(node, SEED_SOUTH, cell), lattice);
    const patch vigor = smooth_noise(
        node, cell, (fbm){oro_hash(node->seed, SEED_VIGOR), 0.45 * cell, 2, 0.6f}, lattice);
    const patch crust = find_crust(node, cell, land, lattice);
    const patch massifs =
        pyramid_noise(node, oro_hash(node->seed, SEED_MASSIFS), MASSIF_CELL * cell, 0.62f, lattice);
    box covered = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int32_t y = 0; y < s->rows; y++)
        for (int32_t x = 0; x < s->columns * RUN; x += RUN) {
            run *r = &s->runs[(int64_t)y * s->columns + x / RUN];
            const double first = (double)(lattice.rect.x + x), row = (double)(lattice.rect.y + y);
            *r = (run){0};
            for (int32_t i = 0; i < RUN; i++) {
                r->x[i] = (first + i) * s->cell + WARP * patch_row(&east, y)[x + i];
                r->y[i] = row * s->cell + WARP * patch_row(&south, y)[x + i];
                r->crust[i] = patch_row(&crust, y)[x + i];
                r->vigor[i] = oro_clampf(1 + 0.8f * patch_row(&vigor, y)[x + i], 0.55f, WIDEST);
                r->massifs[i] = patch_row(&massifs, y)[x + i];
            }
            const oro_point middle = {r->x[RUN / 2], r->y[RUN / 2], 0};
            double farthest = 0;
            for (int32_t i = 0; i < RUN; i++)
                farthest = oro_max(farthest, fabs(r->x[i] - middle.x) + fabs(r->y[i] - middle.y));
            r->radius = (float)farthest;
            covered =
                box_union(covered, box_around(middle, middle, farthest + reach_on(s) + TAPER));
        }
    return covered;
}

static void finish_run(const run *r, float *restrict height, float *restrict ruggedness,
                       float *restrict hardness)
{
    for (int32_t i = 0; i < RUN; i++) {
        const float massifs = r->massifs[i],
                    crust = r->crust[i] + r->thickening[i] + 0.025f * massifs;
        /* Where ranges cross they do not add up. */
        const float young = r->young[i] / sqrtf(1 + 0.5f * r->young[i] * r->young[i]),
                    old = oro_minf(r->old[i], 1);
        const float foothills = young / (young + 0.04f),
                    uplands = 0.035f * ramp(0.05f, 0.5f, crust);
        const float ranges = young * (0.45f + 0.5f * r->vigor[i]) + 0.15f * old + uplands,
                    lift = r->lift[i];
        height[i] = height_of_crust(crust) + lift + ranges * (1 + 0.6f * massifs) +
                    0.2f * r->folds[i] * (1 - 0.5f * young) + 0.05f * foothills * massifs;
        ruggedness[i] =
            0.003f + 0.04f * foothills + 0.22f * ranges / (1 + ranges) + 0.08f * oro_maxf(lift, 0);
        hardness[i] = oro_clampf(0.06f + 0.35f * young + 0.3f * old + 0.3f * r->folds[i] +
                                     0.15f * massifs + 3 * uplands,
                                 0, 0.7f);
    }
}

landmass raise_land(oro_node *node, double cell, float land, patch lattice)
{
    lattice.rect.width = whole_vectors(lattice.rect.width);
    const landmass made = {patch_like(node, lattice), patch_like(node, lattice),
                           patch_like(node, lattice)};
    const uint64_t mark = oro_scratch_mark(node);
    sheet s = {.columns = lattice.rect.width / RUN,
               .rows = lattice.rect.height,
               .west = patch_x(&lattice, 0) / cell,
               .north = patch_y(&lattice, 0) / cell,
               .cell = lattice.cell / cell};
    s.runs = oro_scratch(node, (int64_t)s.columns * s.rows, sizeof *s.runs);
    const box covered = lay_runs(node, cell, land, lattice, &s);
    if (s.cell <= COARSEST_BORDERS) {
        visit_borders(oro_hash(node->seed, SEED_YOUNG), covered, add_border, &s);
        s.is_old = true;
        visit_borders(oro_hash(node->seed, SEED_OLD), covered, add_border, &s);
    }
    for (int32_t y = 0; y < s.rows; y++)
        for (int32_t x = 0; x < lattice.rect.width; x += RUN)
            finish_run(&s.runs[(int64_t)y * s.columns + x / RUN], patch_row(&made.height, y) + x,
                       patch_row(&made.ruggedness, y) + x, patch_row(&made.hardness, y) + x);
    oro_scratch_rewind(node, mark);
    return made;
}
