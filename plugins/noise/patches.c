/* Octaves of surface patches over a lattice of random heights, also called value noise. */
#include "common/cubic.h"
#include "panel.h"

enum { BILINEAR, BICUBIC };

typedef struct {
    octave_series series;
    int32_t interpolation;
    lattice lattices[MAX_OCTAVES];
} patches;

static const oro_attr attrs[] = {
    SERIES_ATTRS("1024", "7", "The first octave's peak."),
    ORO_CHOICE(patches, interpolation, "bicubic", "bilinear bicubic",
               .doc = "Facets that meet in creases, or smooth B-spline patches."),
    WRAP_ATTR,
};

ORO_INLINE spline_weights weights_at(int32_t interpolation, float t)
{
    return interpolation == BICUBIC ? b_spline_at(t) : (spline_weights){0, 1 - t, t, 0};
}

/* One line of the lattice, interpolated at each column of a strip. */
ORO_INLINE void blend_line(int32_t interpolation, lattice octave, const uint32_t *cells,
                           const float *fractions, uint32_t line, float *heights)
{
    FOR_LANES (i, STRIP) {
        const uint32_t a = cells[i], b = lattice_next(&octave.x, a);
        const uint32_t c = lattice_next(&octave.x, b), d = lattice_next(&octave.x, c);
        heights[i] = octave.amplitude * spline_sum(weights_at(interpolation, fractions[i]),
                                                   lattice_height(octave.key, a, line),
                                                   lattice_height(octave.key, b, line),
                                                   lattice_height(octave.key, c, line),
                                                   lattice_height(octave.key, d, line));
    }
}

static void add_patches(const void *self, const lattice *octave, const panel_cells *cells,
                        int32_t x, strip *sum)
{
    const int32_t interpolation = ((const patches *)self)->interpolation;
    const panel_rows *rows = &cells->rows;
    float weights[4][PANEL_HEIGHT];
    for (int32_t y = 0; y < rows->start[rows->bands]; y++) {
        const spline_weights w = weights_at(interpolation, rows->fraction[y]);
        weights[0][y] = w.a;
        weights[1][y] = w.b;
        weights[2][y] = w.c;
        weights[3][y] = w.d;
    }

    /* Line k of a band is in ring[(band + k) % 4], so the next band keeps three of them. */
    _Alignas(64) float ring[4][STRIP];
    uint32_t lines[4] = {0};
    for (int32_t band = 0; band < rows->bands; band++) {
        uint32_t line = rows->cell[rows->start[band]];
        for (int32_t k = 0; k < 4; k++, line = lattice_next(&octave->y, line)) {
            const int32_t slot = (band + k) % 4;
            if (band == 0 || lines[slot] != line)
                blend_line(interpolation, *octave, cells->columns.cell + x,
                           cells->columns.fraction + x, line, ring[slot]);
            lines[slot] = line;
        }
        const float *a = ring[band % 4], *b = ring[(band + 1) % 4];
        const float *c = ring[(band + 2) % 4], *d = ring[(band + 3) % 4];
        for (int32_t y = rows->start[band]; y < rows->start[band + 1]; y++) {
            const spline_weights w = {weights[0][y], weights[1][y], weights[2][y], weights[3][y]};
            FOR_LANES (i, STRIP)
                sum->at[y][i] += spline_sum(w, a[i], b[i], c[i], d[i]);
        }
    }
}

static void paint_patches(const void *self, const panel *p)
{
    paint_octaves(self, p, ((const patches *)self)->lattices, 1, add_patches);
}

static void patches_prepare(void *self, oro_node *node)
{
    patches *noise = self;
    plan_lattices(&noise->series, node, 1, noise->lattices);
    thin_octaves(&noise->series, node, 2, 0, noise->lattices);
}

static void patches_block(const void *self, const oro_block *block)
{
    paint_panels(self, block, paint_patches);
}

const oro_node_type patches_node = ORO_NODE(
    patches, attrs, .name = "patches", .flags = ORO_SEEDED | ORO_GENERATOR | ORO_LOCAL,
    .prepare = patches_prepare, .block = patches_block,
    .doc = "Gentle hills from octaves of patches over a lattice of random heights. The wavelength "
           "is the side of a patch.",
    .example = "<patches id=\"downs\" wavelength=\"1024\" amplitude=\"300\" offset=\"100\"/>\n"
               "<preview in=\"downs\" file=\"example.png\"/>");
