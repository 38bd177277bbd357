/* Octaves of surface patches over a lattice of random heights, also called value noise. */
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
    return interpolation == BICUBIC ? spline_at(t) : (spline_weights){0, 1 - t, t, 0};
}

/* One row of the lattice, interpolated at each of a panel's columns. */
static void blend_lattice_row(int32_t interpolation, lattice octave, const panel_axis *columns,
                              uint32_t line, float *restrict row)
{
    const int32_t width = columns->start[columns->runs];
    for (int32_t x = 0; x < width; x++) {
        const uint32_t a = columns->cell[x], b = lattice_next(&octave.x, a);
        const uint32_t c = lattice_next(&octave.x, b), d = lattice_next(&octave.x, c);
        row[x] = octave.amplitude * spline_sum(weights_at(interpolation, columns->fraction[x]),
                                               lattice_height(octave.key, a, line),
                                               lattice_height(octave.key, b, line),
                                               lattice_height(octave.key, c, line),
                                               lattice_height(octave.key, d, line));
    }
}

static void add_octave(int32_t interpolation, const lattice *octave, panel *p)
{
    panel_axis columns, rows;
    locate_columns(p, octave, 1, &columns);
    locate_rows(p, octave, 1, &rows);

    /* Lattice row k of a band is in ring[(band + k) % 4], so the next band keeps three of them. */
    _Alignas(64) float ring[4][PANEL_WIDTH];
    uint32_t lines[4] = {0};
    for (int32_t band = 0; band < rows.runs; band++) {
        uint32_t line = rows.cell[rows.start[band]];
        for (int32_t k = 0; k < 4; k++, line = lattice_next(&octave->y, line)) {
            const int32_t slot = (band + k) % 4;
            if (band == 0 || lines[slot] != line)
                blend_lattice_row(interpolation, *octave, &columns, line, ring[slot]);
            lines[slot] = line;
        }
        const float *a = ring[band % 4], *b = ring[(band + 1) % 4];
        const float *c = ring[(band + 2) % 4], *d = ring[(band + 3) % 4];
        for (int32_t y = rows.start[band]; y < rows.start[band + 1]; y++) {
            const spline_weights weights = weights_at(interpolation, rows.fraction[y]);
            for (int32_t x = 0; x < p->padded; x++)
                p->sum[y][x] += spline_sum(weights, a[x], b[x], c[x], d[x]);
        }
    }
}

static void paint_patches(const void *self, panel *p)
{
    const patches *noise = self;
    for (int32_t k = 0; k < noise->series.octaves; k++)
        add_octave(noise->interpolation, &noise->lattices[k], p);
}

static void patches_prepare(void *self, oro_node *node)
{
    patches *noise = self;
    plan_lattices(&noise->series, node, 1, noise->lattices);
}

static void patches_block(const void *self, const oro_block *block)
{
    paint_panels(self, block, paint_patches);
}

const oro_node_type patches_node = ORO_NODE(
    patches, attrs, .name = "patches", .flags = ORO_SEEDED | ORO_GENERATOR,
    .prepare = patches_prepare, .block = patches_block,
    .doc = "Gentle hills from octaves of patches over a lattice of random heights. The wavelength "
           "is the side of a patch.",
    .example = "<patches id=\"downs\" wavelength=\"1024\" amplitude=\"300\" offset=\"100\"/>\n"
               "<preview in=\"downs\" file=\"example.png\"/>");
