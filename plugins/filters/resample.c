/* Puts a raster on another grid. The host does the resampling. */
#include "raster.h"

typedef struct {
    oro_numbers samples;
    double spacing;
} resample;

enum { MAX_SIDE = 1 << 24 };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_RASTER, .doc = "The heightmap or layers."),
    ORO_OUTPUT("height", ORO_RASTER, .kind = ORO_KIND_SAME, .doc = "The same, on the new grid."),
    ORO_NUMBERS(resample, samples, NULL, .flags = ORO_WHOLE_NUMBERS, .min_count = 1, .max_count = 2,
                .min = "2", .max = "16777216",
                .doc =
                    "Samples across the input's width, or \"W H\". Cells stay square, so that is "
                    "the largest such shape in the input's north-west."),
    ORO_DOUBLE(resample, spacing, NULL, .above = "0", .unit = "m",
               .doc = "In place of samples: the distance between them. In an endless world they "
                      "lie on its multiples, so all chunks agree."),
};

/* How many samples come nearest to spanning a length. */
static int64_t samples_over(oro_node *node, double length, double spacing)
{
    const double count = oro_round(length / spacing) + 1;
    if (!(count <= MAX_SIDE))
        oro_fail(node,
                 "this makes %.0f samples a side, and the limit is %d; ask for a coarser grid",
                 count, MAX_SIDE);
    return (int64_t)oro_max(count, 2);
}

/* So that all chunks have the same samples. Returns the meters that it went back. */
static double start_on_lattice(double *origin, double spacing)
{
    const double given = *origin, rounding = 1e-6;
    *origin = oro_floor(given / spacing + rounding) * spacing;
    return given - *origin;
}

static void resample_prepare(void *self, oro_node *node)
{
    const resample *r = self;
    if (r->samples.count > 0 && oro_given(r->spacing))
        oro_fail(node, "give \"samples\" or \"spacing\", not both");
    if (node->level > 0 || (r->samples.count == 0 && !oro_given(r->spacing)))
        return;

    const oro_grid from = node->in[0]->source;
    double width = oro_grid_length(&from, from.width), height = oro_grid_length(&from, from.height);
    if (r->spacing > oro_max(width, height) && !from.margin)
        oro_fail(node, "\"spacing\" is more than the input's whole size of %g m; lower it",
                 oro_max(width, height));
    oro_grid *to = &node->grid;
    *to = from;
    to->spacing = r->samples.count > 0 ? width / (r->samples.values[0] - 1) : r->spacing;
    if (from.margin && oro_given(r->spacing)) {
        width += start_on_lattice(&to->origin_x, r->spacing);
        height += start_on_lattice(&to->origin_y, r->spacing);
    }
    to->width = samples_over(node, width, to->spacing);
    if (r->samples.count > 1 && !from.margin && r->samples.values[1] - 1.5 > height / to->spacing)
        to->spacing = height / (r->samples.values[1] - 1);
    to->height = r->samples.count > 1 ? (int64_t)r->samples.values[1]
                                      : samples_over(node, height, to->spacing);
    to->margin = margin_at(&from, to->spacing);
}

const oro_node_type resample_node = ORO_NODE(
    resample, attrs, .name = "resample", .flags = ORO_GENERATOR | ORO_NO_MASK | ORO_LOCAL,
    .prepare = resample_prepare, .block = copy_block,
    .doc = "Puts a raster on the world's grid, or on a finer or coarser one of its own. Enlarging "
           "is by "
           "Catmull-Rom splines and reducing by area.",
    .example = "<perlin id=\"coarse\" wavelength=\"3000\" amplitude=\"600\" samples=\"33\"/>\n"
               "<resample id=\"fine\" in=\"coarse\"/>\n"
               "<preview in=\"fine\" file=\"example.png\"/>");
