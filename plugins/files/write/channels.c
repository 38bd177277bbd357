#include "files/write/channels.h"

#include <string.h>

#include "files/codecs/strips.h"

enum { WHITE = 0xffffff };

static void add_weight(const float *restrict weight, float *restrict sum, int32_t count)
{
    for (int32_t x = 0; x < count; x++)
        sum[x] += weight[x] > 0 ? weight[x] : 0;
}

/* Rounding the running sum, and not each weight, is what keeps the total. */
static inline float due_for(float sum)
{
    return (float)(int32_t)((sum < 1 ? sum : 1) * 255 + 0.5f);
}

static void share_weight(const float *restrict weight, float *restrict sum, float *restrict share,
                         int32_t count)
{
    for (int32_t x = 0; x < count; x++) {
        const float given = due_for(sum[x]);
        sum[x] += weight[x] > 0 ? weight[x] : 0;
        share[x] = (due_for(sum[x]) - given) / 255;
    }
}

oro_view weights_in_255ths(oro_node *node, oro_view weights, int32_t channels, int32_t first,
                           int32_t count, oro_rect rect)
{
    const oro_view shares = oro_scratch_view(node, count, rect);
    float *sum = oro_scratch(node, rect.width, sizeof *sum);
    for (int32_t y = 0; y < rect.height; y++) {
        memset(sum, 0, (size_t)rect.width * sizeof *sum);
        for (int32_t c = 0; c < first; c++)
            add_weight(oro_view_row(&weights, c, y), sum, rect.width);
        for (int32_t c = first; c < first + count; c++) {
            float *share = oro_view_row(&shares, c - first, y);
            if (c + 1 < channels)
                share_weight(oro_view_row(&weights, c, y), sum, share, rect.width);
            else
                for (int32_t x = 0; x < rect.width; x++)
                    share[x] = (255 - due_for(sum[x])) / 255;
        }
    }
    return shares;
}

oro_view with_alpha(oro_node *node, oro_view colors, uint8_t alpha, oro_rect rect)
{
    const oro_view all = oro_scratch_view(node, 4, rect);
    for (int32_t c = 0; c < 3; c++)
        for (int32_t y = 0; y < rect.height; y++)
            memcpy(oro_view_row(&all, c, y), oro_view_row(&colors, c, y),
                   (size_t)rect.width * sizeof(float));
    for (int64_t i = 0; i < all.plane; i++)
        all.data[3 * all.plane + i] = (float)alpha / 255;
    return all;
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
