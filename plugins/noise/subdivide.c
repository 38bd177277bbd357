/* Diamond-square, after Fournier, Fussell and Carpenter (1982).
 *
 * The classic method never moves a point once it is placed, which leaves spikes and creases along
 * the coarse lattice. So after each step the old points are relaxed toward the new ones, as in
 * Velho and Zorin's 4-8 subdivision, and displaced too, as in Voss's successive random additions.
 * Displacements are hashed from a level and a place, so each panel refines only its own window. */
#include "common/cubic.h"
#include "panel.h"

enum { MAX_LEVELS = 48, RIM = 2 /* coarse points that a level needs past each side of the next */ };

typedef struct {
    octave_series series;
    float smoothing;
    int32_t finest;               /* the last level; level 0 has a point every wavelength */
    double frequency;             /* points per meter at that level */
    float amplitudes[MAX_LEVELS]; /* as fractions of the first */
} subdivide;

static const oro_attr attrs[] = {
    SERIES_ATTRS("1024", "10", "The first octave's peak."),
    ORO_FLOAT(subdivide, smoothing, "1", .min = "0", .max = "1",
              .doc = "How far old points follow the new ones; 0 is the classic method, with its "
                     "spikes and creases."),
};

/* A rectangle of one level's points. */
typedef struct {
    int64_t x, y;
    int32_t width, height;
} window;

/* One kind of point of a level, made from four neighbors. */
typedef struct {
    float *points;
    const float *around[4]; /* each lined up with `points` */
    float keep;             /* the share of a point's old height that stays */
    float amplitude;        /* of its displacement */
} step;

static int64_t half_down(int64_t n)
{
    return (n - (n & 1)) / 2;
}

static window coarser(window fine)
{
    const int64_t x = half_down(fine.x) - RIM, y = half_down(fine.y) - RIM;
    return (window){x, y, (int32_t)(half_down(fine.x + fine.width - 1) + RIM + 1 - x),
                    (int32_t)(half_down(fine.y + fine.height - 1) + RIM + 1 - y)};
}

/* Heights for a window, all 0, with a spare row before and after so that every point
 * has neighbors. */
static float *new_heights(oro_node *node, window w)
{
    const int64_t count = (int64_t)w.width * (w.height + 2) + 2;
    float *heights = oro_scratch(node, count, sizeof(float));
    memset(heights, 0, (size_t)count * sizeof(float));
    return heights + w.width + 1;
}

/* Points near the window's edge come out wrong, and are the rim that the next level drops. */
static void take_step(step s, window w, uint64_t seed)
{
    const float share = (1 - s.keep) / 4;
    const uint32_t key = (uint32_t)seed, west = (uint32_t)w.x;
    for (int32_t y = 0; y < w.height; y++) {
        const int64_t at = (int64_t)y * w.width;
        const float *a = s.around[0] + at, *b = s.around[1] + at, *c = s.around[2] + at,
                    *d = s.around[3] + at;
        float *restrict row = s.points + at;
        for (int32_t x = 0; x < w.width; x++)
            row[x] = s.keep * row[x] + share * ((a[x] + b[x]) + (c[x] + d[x])) +
                     s.amplitude * lattice_height(key, west + (uint32_t)x, (uint32_t)(w.y + y));
    }
}

static float *interleave(oro_node *node, window fine, float *const kinds[2][2])
{
    const window coarse = coarser(fine);
    const int64_t odd = fine.x & 1;
    float *heights = new_heights(node, fine);
    for (int32_t y = 0; y < fine.height; y++) {
        const int64_t at = (half_down(fine.y + y) - coarse.y) * coarse.width + RIM;
        float *const *pair = kinds[(fine.y + y) & 1];
        const float *first = pair[odd] + at, *second = pair[1 - odd] + at + odd;
        float *restrict row = heights + (int64_t)y * fine.width;
        for (int64_t x = 0; x < (fine.width + 1) / 2; x++) {
            row[2 * x] = first[x];
            row[2 * x + 1] = second[x];
        }
    }
    return heights;
}

/* The heights of a window, from those of the coarser one around it. */
static float *refine(const subdivide *noise, oro_node *node, int32_t level, window fine,
                     float *corner)
{
    const window w = coarser(fine);
    float *center = new_heights(node, w), *east = new_heights(node, w),
          *south = new_heights(node, w);
    const int32_t row = w.width;
    const float keep = 1 - noise->smoothing / 2, square = noise->amplitudes[level];
    const float diamond = sqrtf(square * noise->amplitudes[level - 1]);
    const step steps[] = {
        {center, {corner, corner + 1, corner + row, corner + row + 1}, 0, diamond},
        {corner,
         {center, center - 1, center - row, center - row - 1},
         keep,
         diamond * noise->smoothing},
        {east, {corner, corner + 1, center, center - row}, 0, square},
        {south, {corner, corner + row, center, center - 1}, 0, square},
        {corner, {east, east - 1, south, south - row}, keep, square * noise->smoothing},
        {center, {east, east + row, south, south + 1}, keep, square * noise->smoothing},
    };
    for (int32_t i = 0; i < 6; i++)
        take_step(steps[i], w, oro_hash2(node->seed, i, level));
    return interleave(node, fine, (float *const[2][2]){{corner, east}, {south, center}});
}

static const float *subdivide_window(const subdivide *noise, oro_node *node, window finest)
{
    window windows[MAX_LEVELS];
    windows[noise->finest] = finest;
    for (int32_t level = noise->finest; level > 0; level--)
        windows[level - 1] = coarser(windows[level]);

    const window top = windows[0];
    const uint32_t key = (uint32_t)oro_hash2(node->seed, 0, 0);
    float *heights = new_heights(node, top);
    for (int32_t y = 0; y < top.height; y++)
        for (int32_t x = 0; x < top.width; x++)
            heights[y * top.width + x] =
                noise->amplitudes[0] *
                lattice_height(key, (uint32_t)(top.x + x), (uint32_t)(top.y + y));
    for (int32_t level = 1; level <= noise->finest; level++)
        heights = refine(noise, node, level, windows[level], heights);
    return heights;
}

/* Finds each position's first point of four, counted from the lattice line that is returned. */
static int64_t locate_samples(const double *positions, int32_t count, double frequency,
                              int32_t *points, float *fractions)
{
    const double first = oro_floor(positions[0] * frequency);
    for (int32_t i = 0; i < count; i++) {
        const double place = positions[i] * frequency, whole = oro_floor(place);
        points[i] = (int32_t)(whole - first);
        fractions[i] = (float)(place - whole);
    }
    return (int64_t)first - 1;
}

/* The grid need not lie on the lattice, so a B-spline carries the finest level to the samples. */
static void paint_subdivided(const void *self, const panel *p)
{
    const subdivide *noise = self;
    int32_t columns[PANEL_WIDTH] = {0}, rows[PANEL_HEIGHT] = {0};
    float across[PANEL_WIDTH], down[PANEL_HEIGHT];
    const int64_t west = locate_samples(p->x, p->width, noise->frequency, columns, across);
    const int64_t north = locate_samples(p->y, p->height, noise->frequency, rows, down);
    const window w = {west, north, columns[p->width - 1] + 4, rows[p->height - 1] + 4};
    const float *heights = subdivide_window(noise, p->block->node, w);

    float *restrict line = oro_scratch(p->block->node, w.width, sizeof(float));
    for (int32_t y = 0; y < p->height; y++) {
        const float *a = heights + rows[y] * w.width, *b = a + w.width, *c = b + w.width,
                    *d = c + w.width;
        const spline_weights weights = b_spline_at(down[y]);
        for (int32_t x = 0; x < w.width; x++)
            line[x] = spline_sum(weights, a[x], b[x], c[x], d[x]);
        float *out = panel_row(p, &p->block->out[0], y);
        float samples[PANEL_WIDTH];
        for (int32_t x = 0; x < p->width; x++)
            samples[x] = spline_sum(b_spline_at(across[x]), line[columns[x]], line[columns[x] + 1],
                                    line[columns[x] + 2], line[columns[x] + 3]);
        for (int32_t x = 0; x < p->width; x++)
            out[x] = p->offset + (float)noise->series.amplitude * samples[x];
    }
}

static void subdivide_prepare(void *self, oro_node *node)
{
    subdivide *noise = self;
    const oro_grid *grid = &node->grid;
    const power_law law = series_power_law(&noise->series);
    /* Levels stop where the grid, or a double this far from world zero, could not show them. */
    const double far = oro_max(fabs(grid->origin_x), fabs(grid->origin_y));
    const double smallest = oro_max(oro_max(grid->spacing, far * 0x1p-52), 1e-100);
    const double first_side = oro_max(noise->series.wavelength, node->finest.spacing);
    double side = oro_max(first_side, smallest);
    /* A level that is coarser than the first lattice has only the offset. */
    noise->series.amplitude *= node->level == 0 || side == first_side;
    while (noise->finest + 0.5 < law.halvings && noise->finest + 1 < MAX_LEVELS &&
           side > smallest) {
        side /= 2;
        noise->finest++;
    }
    noise->frequency = 1 / side;
    for (int32_t level = 0; level <= noise->finest; level++)
        noise->amplitudes[level] = (float)oro_min(oro_exp2(-law.hurst * level), 0x1p31);
}

static void subdivide_block(const void *self, const oro_block *block)
{
    paint_panels(self, block, paint_subdivided);
}

const oro_node_type subdivide_node = ORO_NODE(
    subdivide, attrs, .name = "subdivide", .flags = ORO_SEEDED | ORO_GENERATOR | ORO_LOCAL,
    .prepare = subdivide_prepare, .block = subdivide_block,
    .doc = "Rough ground by diamond-square subdivision. It starts from random heights a wavelength "
           "apart, and halves their spacing down to the last octave's wavelength or the grid's "
           "spacing.",
    .example = "<subdivide id=\"moor\" wavelength=\"2048\" amplitude=\"400\" offset=\"150\"/>\n"
               "<preview in=\"moor\" file=\"example.png\"/>");
