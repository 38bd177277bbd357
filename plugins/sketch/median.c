/* The median of a square around each sample. */
#include "common/window.h"
#include "ranks.h"

enum { LARGEST_RADIUS = 16 /* samples */ };

typedef struct {
    double radius;
    float threshold;
} median;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .doc = "The map."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .kind = ORO_KIND_SAME, .doc = "The map without spikes."),
    ORO_DOUBLE(median, radius, NULL, .min = "0", .unit = "m", .slider = "0 100",
               .doc =
                   "From the square's middle to its side, rounded to 1 to 16 samples. By default "
                   "one sample, for a square of 3 by 3. 0 changes nothing."),
    ORO_FLOAT(median, threshold, "0", .min = "0", .unit = "m", .slider = "0 100",
              .doc = "A sample that is no farther than this from the median stays as it is."),
};

static void median_prepare(void *self, oro_node *node)
{
    const median *m = self;
    const double spacing = node->finest.spacing;
    const double samples = oro_given(m->radius) ? m->radius / spacing : 1;
    if (samples >= LARGEST_RADIUS + 0.5)
        oro_fail(node, "a \"radius\" of %g m is %.0f samples, and the most is %d, or %g m",
                 m->radius, samples, LARGEST_RADIUS, LARGEST_RADIUS * spacing);
    const int32_t halo = samples > 0 ? (int32_t)oro_max(samples + 0.5, 1) : 0;
    /* A square that is narrower than a sample of this level is too fine for it. */
    node->in[0]->halo = (halo + (1 << node->level) / 2) >> node->level;
}

ORO_INLINE float least_of(float a, float b, float c)
{
    return oro_minf(oro_minf(a, b), c);
}

ORO_INLINE float greatest_of(float a, float b, float c)
{
    return oro_maxf(oro_maxf(a, b), c);
}

ORO_INLINE float middle_of(float a, float b, float c)
{
    return oro_maxf(oro_minf(a, b), oro_minf(oro_maxf(a, b), c));
}

/* Once each column of a square is sorted, its median is among three of the samples. */
static void find_medians_of_nine(const oro_block *block)
{
    const int32_t width = block->rect.width;
    float *restrict low = oro_scratch(block->node, width + 2, sizeof *low);
    float *restrict middle = oro_scratch(block->node, width + 2, sizeof *middle);
    float *restrict high = oro_scratch(block->node, width + 2, sizeof *high);
    for (int32_t y = 0; y < block->rect.height; y++) {
        const float *level = oro_view_row(&block->in[0], 0, y) - 1;
        const float *above = level - block->in[0].stride, *below = level + block->in[0].stride;
        for (int32_t x = 0; x < width + 2; x++) {
            const float a = above[x], b = level[x], c = below[x];
            low[x] = least_of(a, b, c);
            middle[x] = middle_of(a, b, c);
            high[x] = greatest_of(a, b, c);
        }
        float *restrict out = oro_view_row(&block->out[0], 0, y);
        for (int32_t x = 0; x < width; x++)
            out[x] = middle_of(greatest_of(low[x], low[x + 1], low[x + 2]),
                               middle_of(middle[x], middle[x + 1], middle[x + 2]),
                               least_of(high[x], high[x + 1], high[x + 2]));
    }
}

static void median_block(const void *self, const oro_block *block)
{
    const median *m = self;
    const int32_t halo = block->node->in[0]->halo;
    if (halo > 1)
        find_medians_by_rank(block);
    else if (halo == 1)
        find_medians_of_nine(block);
    else
        oro_view_copy(block->out[0], block->in[0], 1, block->rect);
    const float threshold = m->threshold;
    for (int32_t y = 0; y < block->rect.height; y++) {
        const float *in = oro_view_row(&block->in[0], 0, y);
        float *restrict out = oro_view_row(&block->out[0], 0, y);
        for (int32_t x = 0; x < block->rect.width; x++)
            out[x] = pick(fabsf(in[x] - out[x]) > threshold, out[x], in[x]);
    }
}

const oro_node_type median_node = ORO_NODE(
    median, attrs, .name = "median", .flags = ORO_LOCAL, .prepare = median_prepare,
    .block = median_block,
    .doc = "Removes spikes and pits, and keeps cliffs sharp, by taking the median of a square.",
    .example = "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"400\" offset=\"400\"/>\n"
               "<scatter id=\"faults\" count=\"600\"/>\n"
               "<volcano id=\"spiky\" in=\"hills\" at=\"faults\" radius=\"30\" height=\"200\"/>\n"
               "<expr id=\"west\" formula=\"x &lt; 4096\"/>\n"
               "<median id=\"clean\" in=\"spiky\" radius=\"40\" threshold=\"2\" mask=\"west\"/>\n"
               "<preview in=\"clean\" file=\"example.png\"/>");
