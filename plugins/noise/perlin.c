/* Octaves of gradient noise; damping follows Musgrave's ridged multifractal.
 *
 * On a grid, all that depends on x is worked out once for each row of the lattice, and all that
 * depends on y once for each row of samples. That leaves three multiplications a sample. A warped
 * or turned noise does the same arithmetic sample by sample. */
#include "panel.h"

enum { WARP_X, WARP_Y };
enum { FBM, RIDGED, BILLOW };

typedef struct {
    octave_series series;
    int32_t mode;
    float damping;
    double stretch, direction;
    lattice lattices[MAX_OCTAVES];
} perlin;

static const oro_attr attrs[] = {
    ORO_INPUT("warp-x", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .unit = "m",
              .doc = "How far east of each sample the noise is taken."),
    ORO_INPUT("warp-y", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .unit = "m",
              .doc = "How far south of each sample the noise is taken."),
    SERIES_ATTRS("2048", "8", "The first octave's peak."),
    ORO_CHOICE(
        perlin, mode, "fbm", "fbm ridged billow",
        .doc = "Rolling hills, sharp crests between wide valleys, or round hills between creases."),
    ORO_FLOAT(perlin, damping, "0", .min = "0", .max = "1",
              .doc =
                  "How far low ground loses its finer octaves: smooth valleys under rough peaks."),
    ORO_DOUBLE(perlin, stretch, "1", .min = "0.001", .max = "1000",
               .doc = "How many times as long features are along the direction as across it."),
    ORO_DOUBLE(perlin, direction, "0", .min = "-360", .max = "360", .unit = "degrees",
               .doc = "Turns the noise about world zero, from east toward south."),
    WRAP_ATTR,
};

/* Whether octaves are changed before they are added. If not, they are made at their full height. */
static int32_t is_shaped(const perlin *noise)
{
    return noise->mode != FBM || noise->damping > 0;
}

/* Adds a row of one octave in -1..1, and updates the weights that the next octave will have. */
ORO_INLINE void add_shaped(const perlin *noise, float amplitude, const float *values, int32_t count,
                           float *restrict sum, float *restrict weights)
{
    const float sign = noise->mode == BILLOW ? -1.0f : 1.0f, damping = 2 * noise->damping;
    const int32_t is_folded = noise->mode != FBM;
    for (int32_t i = 0; i < count; i++) {
        /* The cube keeps the range, and brings the mean back to 0. */
        const float crest = 1 - fabsf(values[i]);
        const float value = is_folded ? sign * (2 * crest * crest * crest - 1) : values[i];
        sum[i] += amplitude * weights[i] * value;
        weights[i] = oro_clampf(weights[i] * (1 + damping * value), 0, 1);
    }
}

/* ---- On the grid ---- */

/* One row of the lattice, cut at each of a panel's columns. */
typedef struct {
    _Alignas(64) float height[PANEL_WIDTH + LANES], south[PANEL_WIDTH + LANES];
} lattice_row;

/* One octave over one panel. */
typedef struct {
    panel_axis columns, rows;
    _Alignas(64) float fade[PANEL_WIDTH + LANES];
    _Alignas(64) uint32_t run_cell[PANEL_WIDTH + LANES];
    _Alignas(64) float row_fade[PANEL_HEIGHT], row_upper[PANEL_HEIGHT], row_lower[PANEL_HEIGHT];
    lattice octave;
    float peak;
} sweep;

ORO_INLINE noise_side side_of(const sweep *s, uint32_t cell, uint32_t line)
{
    const uint32_t key = s->octave.key, next = lattice_next(&s->octave.x, cell);
    return noise_side_of(oro_hash32(key, cell, line), oro_hash32(key, next, line), s->peak);
}

ORO_INLINE void cut_column(const sweep *s, noise_side side, int32_t x, lattice_row *row)
{
    const noise_cut cut = noise_cut_at(side, s->columns.fraction[x], s->fade[x]);
    row->height[x] = cut.height;
    row->south[x] = cut.south;
}

/* Hashes once a cell, and fills whole vectors: each run mends what the last one overran. */
static void cut_wide_cells(const sweep *restrict s, uint32_t line, lattice_row *restrict row)
{
    _Alignas(64) float parts[6][PANEL_WIDTH];
    for (int32_t first = 0; first < s->columns.runs; first += LANES) {
        FOR_LANES (i, LANES) {
            const noise_side side = side_of(s, s->run_cell[first + i], line);
            parts[0][first + i] = side.west.east;
            parts[1][first + i] = side.west.south;
            parts[2][first + i] = side.west.height;
            parts[3][first + i] = side.change.east;
            parts[4][first + i] = side.change.south;
            parts[5][first + i] = side.change.height;
        }
    }
    for (int32_t run = 0; run < s->columns.runs; run++) {
        const noise_side side = {{parts[0][run], parts[1][run], parts[2][run]},
                                 {parts[3][run], parts[4][run], parts[5][run]}};
        for (int32_t x = s->columns.start[run]; x < s->columns.start[run + 1]; x += LANES)
            FOR_LANES (i, LANES)
                cut_column(s, side, x + i, row);
    }
}

static void cut_lattice_row(const sweep *restrict s, uint32_t line, lattice_row *restrict row)
{
    const int32_t width = s->columns.start[s->columns.runs];
    if (s->columns.runs * LANES <= 4 * width) {
        cut_wide_cells(s, line, row);
        return;
    }
    for (int32_t x = 0; x < width; x++)
        cut_column(s, side_of(s, s->columns.cell[x], line), x, row);
}

/* The inner loop: adds the rows of samples that lie between two rows of the lattice. */
static void add_band(const sweep *restrict s, int32_t band, const lattice_row *restrict upper,
                     const lattice_row *restrict lower, float (*restrict sum)[PANEL_WIDTH])
{
    const int32_t first = s->rows.start[band], end = s->rows.start[band + 1];
    for (int64_t x = 0; x < s->columns.start[s->columns.runs]; x += STRIP) {
        /* Copies, which the compiler knows that it may keep in registers. */
        float heights[2][STRIP], slopes[2][STRIP];
        FOR_LANES (i, STRIP) {
            heights[0][i] = upper->height[x + i];
            heights[1][i] = lower->height[x + i];
            slopes[0][i] = upper->south[x + i];
            slopes[1][i] = lower->south[x + i];
        }
        for (int32_t y = first; y < end; y++) {
            const noise_blend blend = {s->row_fade[y], s->row_upper[y], s->row_lower[y]};
            FOR_LANES (i, STRIP)
                sum[y][x + i] += noise_between((noise_cut){heights[0][i], slopes[0][i]},
                                               (noise_cut){heights[1][i], slopes[1][i]}, blend);
        }
    }
}

static void start_sweep(sweep *s, const panel *p)
{
    locate_columns(p, &s->octave, 0, &s->columns);
    locate_rows(p, &s->octave, 0, &s->rows);
    for (int32_t x = 0; x < p->padded + LANES; x++)
        s->fade[x] = noise_fade(s->columns.fraction[x]);
    for (int32_t run = 0; run < s->columns.runs; run++)
        s->run_cell[run] = s->columns.cell[s->columns.start[run]];
    memset(s->run_cell + s->columns.runs, 0, LANES * sizeof(uint32_t));
    for (int32_t y = 0; y < p->height; y++) {
        const noise_blend blend = noise_blend_at(s->rows.fraction[y]);
        s->row_fade[y] = blend.fade;
        s->row_upper[y] = blend.upper;
        s->row_lower[y] = blend.lower;
    }
}

static void add_octave(const panel *p, const lattice *octave, float peak, float (*sum)[PANEL_WIDTH])
{
    sweep s;
    s.octave = *octave;
    s.peak = peak;
    start_sweep(&s, p);

    lattice_row rows[2];
    uint32_t next = 0;
    for (int32_t band = 0; band < s.rows.runs; band++) {
        lattice_row *upper = &rows[band % 2], *lower = &rows[1 - band % 2];
        const uint32_t line = s.rows.cell[s.rows.start[band]];
        if (band == 0 || line != next)
            cut_lattice_row(&s, line, upper);
        next = lattice_next(&octave->y, line);
        cut_lattice_row(&s, next, lower);
        add_band(&s, band, upper, lower, sum);
    }
}

static void paint_plain(const void *self, panel *p)
{
    const perlin *noise = self;
    for (int32_t k = 0; k < noise->series.octaves; k++)
        add_octave(p, &noise->lattices[k], noise->lattices[k].amplitude, p->sum);
}

static void paint_shaped(const void *self, panel *p)
{
    const perlin *noise = self;
    float(*values)[PANEL_WIDTH] = oro_scratch(p->block->node, p->height, sizeof *values);
    float(*weights)[PANEL_WIDTH] = oro_scratch(p->block->node, p->height, sizeof *weights);
    for (int32_t y = 0; y < p->height; y++)
        for (int32_t x = 0; x < PANEL_WIDTH; x++)
            weights[y][x] = 1;
    for (int32_t k = 0; k < noise->series.octaves; k++) {
        memset(values, 0, (size_t)p->height * sizeof *values);
        add_octave(p, &noise->lattices[k], 1, values);
        for (int32_t y = 0; y < p->height; y++)
            add_shaped(noise, noise->lattices[k].amplitude, values[y], p->padded, p->sum[y],
                       weights[y]);
    }
}

/* ---- Sample by sample ---- */

static void add_warp(const panel *p, int32_t input, int32_t y, double *positions)
{
    if (!p->block->in[input].data)
        return;
    const float *warp = oro_view_row(&p->block->in[input], 0, p->top + y) + p->left;
    for (int32_t i = 0; i < p->width; i++)
        positions[i] += warp[i];
}

/* Where the noise is taken for one row of samples. */
static void displace_row(const perlin *noise, const panel *p, int32_t row, double *restrict x,
                         double *restrict y)
{
    const double cosine = oro_cos_turns(noise->direction / 360),
                 sine = oro_sin_turns(noise->direction / 360);
    for (int32_t i = 0; i < p->padded; i++) {
        x[i] = p->x[i];
        y[i] = p->y[row];
    }
    add_warp(p, WARP_X, row, x);
    add_warp(p, WARP_Y, row, y);
    for (int32_t i = 0; i < p->padded; i++) {
        const double along = x[i] * cosine + y[i] * sine;
        y[i] = y[i] * cosine - x[i] * sine;
        x[i] = along;
    }
}

static void add_points(lattice octave, float peak, const double *x, const double *y, int32_t count,
                       float *restrict sum)
{
    for (int32_t i = 0; i < count; i++)
        sum[i] += noise_in_cell(octave.key, lattice_place(&octave.x, x[i], 0),
                                lattice_place(&octave.y, y[i], 0), peak);
}

static void paint_displaced(const void *self, panel *p)
{
    const perlin *noise = self;
    _Alignas(64) double x[PANEL_WIDTH], y[PANEL_WIDTH];
    _Alignas(64) float weights[PANEL_WIDTH];
    for (int32_t row = 0; row < p->height; row++) {
        displace_row(noise, p, row, x, y);
        for (int32_t i = 0; i < PANEL_WIDTH; i++)
            weights[i] = 1;
        for (int32_t k = 0; k < noise->series.octaves; k++) {
            const lattice *octave = &noise->lattices[k];
            if (is_shaped(noise)) {
                _Alignas(64) float values[PANEL_WIDTH] = {0};
                add_points(*octave, 1, x, y, p->padded, values);
                add_shaped(noise, octave->amplitude, values, p->padded, p->sum[row], weights);
            } else {
                add_points(*octave, octave->amplitude, x, y, p->padded, p->sum[row]);
            }
        }
    }
}

static void perlin_prepare(void *self, oro_node *node)
{
    perlin *noise = self;
    if (noise->series.wrap && noise->direction != 0)
        oro_fail(node, "a turned noise cannot wrap; remove \"direction\" or \"wrap\"");
    plan_lattices(&noise->series, node, noise->stretch, noise->lattices);
}

static void perlin_block(const void *self, const oro_block *block)
{
    const perlin *noise = self;
    if (block->in[WARP_X].data || block->in[WARP_Y].data || noise->direction != 0)
        paint_panels(self, block, paint_displaced);
    else
        paint_panels(self, block, is_shaped(noise) ? paint_shaped : paint_plain);
}

const oro_node_type perlin_node = ORO_NODE(
    perlin, attrs, .name = "perlin", .flags = ORO_SEEDED | ORO_GENERATOR | ORO_NO_MASK,
    .prepare = perlin_prepare, .block = perlin_block,
    .doc = "Hills and mountains from octaves of gradient noise. Its mean is 0 in every mode, and "
           "it depends on world position only.",
    .example =
        "<perlin id=\"bend\" wavelength=\"3000\" amplitude=\"600\" octaves=\"3\" seed=\"1\"/>\n"
        "<perlin id=\"range\" mode=\"ridged\" wavelength=\"4096\" amplitude=\"400\" "
        "damping=\"0.6\"\n"
        "        offset=\"500\" warp-x=\"bend\"/>\n"
        "<preview in=\"range\" file=\"example.png\"/>");
