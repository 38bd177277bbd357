#include "files/write/channels.h"

#include <string.h>

#include "files/codecs/strips.h"

enum { WHITE = 0xffffff };

/* Rounding the running sum, and not each weight, is what keeps the total. */
static void add_weight(const float *restrict weight, float *restrict sum, float *restrict given,
                       float *restrict share, int32_t count)
{
    for (int32_t x = 0; x < count; x++) {
        sum[x] += weight[x] > 0 ? weight[x] : 0;
        const float due = (float)(int32_t)((sum[x] < 1 ? sum[x] : 1) * 255 + 0.5f);
        share[x] = (due - given[x]) / 255;
        given[x] = due;
    }
}

oro_view weights_in_255ths(oro_node *node, oro_view weights, int32_t channels, oro_rect rect)
{
    const oro_view shares = oro_scratch_view(node, channels, rect);
    float *sum = oro_scratch(node, rect.width, 2 * sizeof *sum), *given = sum + rect.width;
    for (int32_t y = 0; y < rect.height; y++) {
        memset(sum, 0, (size_t)rect.width * 2 * sizeof *sum);
        for (int32_t c = 0; c + 1 < channels; c++)
            add_weight(oro_view_row(&weights, c, y), sum, given, oro_view_row(&shares, c, y),
                       rect.width);
        float *last = oro_view_row(&shares, channels - 1, y);
        for (int32_t x = 0; x < rect.width; x++)
            last[x] = (255 - given[x]) / 255;
    }
    return shares;
}

void encoding_range(int32_t encoding, double *low, double *high)
{
    *low = encoding == ORO_ENCODING_TERRARIUM ? -32768 : -10000;
    *high = *low + WHITE * (encoding == ORO_ENCODING_TERRARIUM ? 1.0 / 256 : 0.1);
}

oro_view heights_as_colors(oro_node *node, oro_view heights, int32_t encoding, oro_rect rect)
{
    double low, high;
    encoding_range(encoding, &low, &high);
    const quantizer levels = quantizer_of(low, high, WHITE);
    const oro_view colors = oro_scratch_view(node, 3, rect);
    for (int32_t c = 0; c < 3; c++)
        for (int32_t y = 0; y < rect.height; y++) {
            const float *from = oro_view_row(&heights, 0, y);
            float *into = oro_view_row(&colors, c, y);
            for (int32_t x = 0; x < rect.width; x++)
                into[x] = (float)(quantize(levels, from[x]) >> (16 - 8 * c) & 255) / 255;
        }
    return colors;
}
