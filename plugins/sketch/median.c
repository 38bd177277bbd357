/* The median of a square around each sample. A sorting network has no branches, so it finds the
 * medians of many small squares side by side. */
#include "common/window.h"
#include "ranks.h"
#include <orograph/kit/array.h>
#include <orograph/kit/stop.h>
#include <orograph/math.h>

#include <stdbool.h>

enum { LANES = 64, LARGEST_RADIUS = 16, LARGEST_BY_NETWORK = 1 /* samples */ };

/* Puts the lesser of two values at `low`, and the greater at `high`. */
typedef struct {
    int32_t low, high;
} exchange;

typedef struct {
    double radius;
    float threshold;

    ARRAY(exchange) network;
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

static int32_t window_size(const oro_node *node)
{
    return (2 * node->in[0]->halo + 1) * (2 * node->in[0]->halo + 1);
}

/* Batcher's odd-even merge sort (1968), less the exchanges that cannot move the middle value. */
static void median_build(void *self, oro_node *node)
{
    median *m = self;
    if (node->in[0]->halo > LARGEST_BY_NETWORK)
        return;
    const int32_t count = window_size(node);
    ARRAY(exchange) all = {0};
    for (int32_t run = 1; run < count; run *= 2)
        for (int32_t gap = run; gap > 0; gap /= 2)
            for (int32_t start = gap % run; start + gap < count; start += 2 * gap)
                for (int32_t i = start; i < start + gap && i + gap < count; i++)
                    if (i / (2 * run) == (i + gap) / (2 * run))
                        ARRAY_PUSH(node, &all, (exchange){i, i + gap});

    bool *matters = oro_alloc(node, count, sizeof *matters);
    matters[count / 2] = true;
    for (int64_t k = all.count - 1; k >= 0; k--) {
        const exchange e = all.items[k];
        if (matters[e.low] || matters[e.high]) {
            matters[e.low] = matters[e.high] = true;
            ARRAY_PUSH(node, &m->network, e);
        }
    }
    oro_release(node, all.items);
}

static void order_lanes(float *restrict low, float *restrict high)
{
    for (int32_t i = 0; i < LANES; i++) {
        const float a = low[i], b = high[i];
        low[i] = oro_minf(a, b);
        high[i] = oro_maxf(b, a);
    }
}

static void find_medians_by_network(const median *m, const oro_block *block)
{
    const int32_t halo = block->node->in[0]->halo, size = window_size(block->node);
    float(*square)[LANES] = oro_scratch(block->node, size, sizeof *square);
    memset(square, 0, (size_t)size * sizeof *square);
    for (int32_t y = 0; y < block->rect.height; y++)
        for (int32_t x = 0; x < block->rect.width; x += LANES) {
            const int32_t count = (int32_t)oro_clampi(block->rect.width - x, 1, LANES);
            heed_stop(block->node);
            for (int32_t dy = -halo, k = 0; dy <= halo; dy++)
                for (int32_t dx = -halo; dx <= halo; dx++)
                    memcpy(square[k++], oro_view_row(&block->in[0], 0, y + dy) + x + dx,
                           (size_t)count * sizeof(float));
            /* The network was listed from its end. */
            for (int64_t k = m->network.count - 1; k >= 0; k--)
                order_lanes(square[m->network.items[k].low], square[m->network.items[k].high]);
            memcpy(oro_view_row(&block->out[0], 0, y) + x, square[size / 2],
                   (size_t)count * sizeof(float));
        }
}

static void median_block(const void *self, const oro_block *block)
{
    const median *m = self;
    if (block->node->in[0]->halo > LARGEST_BY_NETWORK)
        find_medians_by_rank(block);
    else
        find_medians_by_network(m, block);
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
    .build = median_build, .block = median_block,
    .doc = "Removes spikes and pits, and keeps cliffs sharp, by taking the median of a square.",
    .example = "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"400\" offset=\"400\"/>\n"
               "<scatter id=\"faults\" count=\"600\"/>\n"
               "<volcano id=\"spiky\" in=\"hills\" at=\"faults\" radius=\"30\" height=\"200\"/>\n"
               "<expr id=\"west\" formula=\"x &lt; 4096\"/>\n"
               "<median id=\"clean\" in=\"spiky\" radius=\"40\" threshold=\"2\" mask=\"west\"/>\n"
               "<preview in=\"clean\" file=\"example.png\"/>");
