/* On a grid, each lattice point is hashed once. All that depends on x is then worked out once for
 * each line of the lattice, and all that depends on y once for each row of samples. That leaves
 * three multiplications a sample, on values that stay in registers down a strip. */
#include "gradient.h"

struct sweep {
    const panel_columns *columns;
    const panel_rows *rows;
    _Alignas(64) float fade[PANEL_WIDTH];
    float row_fade[PANEL_HEIGHT], row_upper[PANEL_HEIGHT], row_lower[PANEL_HEIGHT];
    uint32_t lane[PANEL_WIDTH]; /* a column's cell, counted from that of its vector's first */

    /* The planes of the lattice points around the panel, line by line. */
    float *east, *south, *height;
    int64_t pitch; /* floats a line; 0 if there is no such table */

    lattice octave;
    float peak;
};

/* A line of the lattice, cut at each column of a strip. */
typedef struct {
    _Alignas(64) float height[STRIP];
    float south[STRIP];
} strip_cuts;

static uint32_t band_line(const sweep *s, int32_t band)
{
    return s->rows->cell[s->rows->start[band]];
}

static int32_t follows_last_band(const sweep *s, int32_t band)
{
    return band > 0 && band_line(s, band) == lattice_next(&s->octave.y, band_line(s, band - 1));
}

static void find_blends(sweep *restrict s, const panel *p)
{
    for (int32_t x = 0; x < p->padded; x++)
        s->fade[x] = noise_fade(s->columns->fraction[x]);
    for (int32_t y = 0; y < p->height; y++) {
        const noise_blend blend = noise_blend_at(s->rows->fraction[y]);
        s->row_fade[y] = blend.fade;
        s->row_upper[y] = blend.upper;
        s->row_lower[y] = blend.lower;
    }
}

/* Sets the lanes, and returns how many cells the panel spans from west to east. Gives 0 if a table
 * would not do: where cells are smaller than samples, or the lattice wraps. */
static uint32_t count_cells(sweep *s, int32_t width)
{
    const uint32_t *cell = s->columns->cell;
    uint32_t lanes = 0, cells = 0;
    for (int64_t x = 0; x < width; x += LANES) {
        FOR_LANES (i, LANES)
            s->lane[x + i] = cell[x + i] - cell[x];
    }
    for (int32_t x = 0; x < width; x++) {
        lanes |= s->lane[x];
        cells = cell[x] - cell[0] > cells ? cell[x] - cell[0] : cells;
    }
    for (int32_t band = 1; band < s->rows->bands; band++)
        if (!follows_last_band(s, band))
            return 0;
    return lanes < LANES && cells < PANEL_WIDTH ? cells + 1 : 0;
}

static void tabulate_planes(sweep *s, oro_node *node, uint32_t cells)
{
    const lattice octave = s->octave;
    const uint32_t before = s->columns->cell[0] - 1;
    const float peak = s->peak;
    s->pitch = (cells + LANES) / LANES * LANES;
    /* The last line's vectors may reach past its end, into lanes that are not picked. */
    const int64_t size = s->pitch * (s->rows->bands + 1) + LANES;
    s->east = oro_scratch(node, 3 * size, sizeof(float));
    float *east = s->east, *south = s->south = east + size, *height = s->height = south + size;
    uint32_t line = band_line(s, 0);
    for (int64_t row = 0; row <= s->rows->bands; row++, line = lattice_next(&octave.y, line)) {
        for (int64_t first = 0; first < s->pitch; first += LANES) {
            const int64_t at = row * s->pitch + first;
            FOR_LANES (i, LANES) {
                const uint32_t cell =
                    lattice_next(&octave.x, before + (uint32_t)first + (uint32_t)i);
                const noise_plane plane = noise_plane_of(oro_hash32(octave.key, cell, line), peak);
                east[at + i] = plane.east;
                south[at + i] = plane.south;
                height[at + i] = plane.height;
            }
        }
    }
}

ORO_INLINE void cut_side(const sweep *s, noise_side side, int64_t x, int32_t i, strip_cuts *cuts)
{
    const noise_cut cut = noise_cut_at(side, s->columns->fraction[x + i], s->fade[x + i]);
    cuts->height[i] = cut.height;
    cuts->south[i] = cut.south;
}

ORO_INLINE void cut_from_table(const sweep *s, int64_t x, int32_t row, strip_cuts *cuts)
{
    _Alignas(64) float east[2][STRIP], south[2][STRIP], height[2][STRIP];
    for (int32_t i = 0; i < STRIP; i += LANES) {
        const int64_t at = row * s->pitch + (s->columns->cell[x + i] - s->columns->cell[0]);
        for (int32_t end = 0; end < 2; end++) {
            pick_lanes(east[end] + i, s->east + at + end, s->lane + x + i);
            pick_lanes(south[end] + i, s->south + at + end, s->lane + x + i);
            pick_lanes(height[end] + i, s->height + at + end, s->lane + x + i);
        }
    }
    FOR_LANES (i, STRIP)
        cut_side(s,
                 noise_side_between((noise_plane){east[0][i], south[0][i], height[0][i]},
                                    (noise_plane){east[1][i], south[1][i], height[1][i]}),
                 x, i, cuts);
}

static void cut_by_hashing(const sweep *restrict s, int64_t x, uint32_t line,
                           strip_cuts *restrict cuts)
{
    FOR_LANES (i, STRIP) {
        const uint32_t cell = s->columns->cell[x + i];
        cut_side(
            s, noise_side_at(s->octave.key, cell, lattice_next(&s->octave.x, cell), line, s->peak),
            x, i, cuts);
    }
}

/* The inner loop: adds a strip's rows between two lines of the lattice. */
ORO_INLINE void add_band(const sweep *s, int32_t band, const strip_cuts *upper,
                         const strip_cuts *lower, strip *restrict sum)
{
    const int64_t end = s->rows->start[band + 1];
    AROUND_LANES
    for (int64_t y = s->rows->start[band]; y < end; y++) {
        const noise_blend blend = {s->row_fade[y], s->row_upper[y], s->row_lower[y]};
        FOR_LANES (i, STRIP)
            sum->at[y][i] += noise_between((noise_cut){upper->height[i], upper->south[i]},
                                           (noise_cut){lower->height[i], lower->south[i]}, blend);
    }
}

static void add_strip_from_table(const sweep *s, int64_t x, strip *sum)
{
    strip_cuts upper, lower;
    cut_from_table(s, x, 0, &lower);
    for (int32_t band = 0; band < s->rows->bands; band++) {
        upper = lower;
        cut_from_table(s, x, band + 1, &lower);
        add_band(s, band, &upper, &lower, sum);
    }
}

static void add_strip_by_hashing(const sweep *s, int64_t x, strip *sum)
{
    strip_cuts upper, lower;
    for (int32_t band = 0; band < s->rows->bands; band++) {
        if (!follows_last_band(s, band))
            cut_by_hashing(s, x, band_line(s, band), &lower);
        upper = lower;
        cut_by_hashing(s, x, lattice_next(&s->octave.y, band_line(s, band)), &lower);
        add_band(s, band, &upper, &lower, sum);
    }
}

const sweep *start_sweep(const panel *p, const lattice *octave, const panel_cells *cells,
                         float peak)
{
    sweep *s = oro_scratch(p->block->node, 1, sizeof *s);
    s->columns = &cells->columns;
    s->rows = &cells->rows;
    s->octave = *octave;
    s->peak = peak;
    s->pitch = 0;
    find_blends(s, p);
    const uint32_t count = count_cells(s, p->padded);
    if (count > 0)
        tabulate_planes(s, p->block->node, count);
    return s;
}

void add_gradient_strip(const sweep *s, int32_t x, strip *sum)
{
    if (s->pitch > 0)
        add_strip_from_table(s, x, sum);
    else
        add_strip_by_hashing(s, x, sum);
}
