#include "common/pixels.h"

#include <math.h>
#include <orograph/math.h>

/* Editors that manage color, and JPEG, leave the channels of a gray picture this far apart. */
enum { ALPHA = 4, GRAY_LEVELS_APART = 2 };

void accept_channels(oro_node *node, oro_source *source, int32_t channels)
{
    source->honors_channel = 1;
    source->has_alpha = channels == 2 || channels >= 4;
    if (source->channel == ALPHA && !source->has_alpha)
        oro_fail(node, "\"%s\" has no alpha channel; choose another \"channel\"", source->path);
    if (source->encoding == ORO_ENCODING_NONE)
        return;
    if (channels < 3 || source->full_scale != UINT8_MAX)
        oro_fail(node, "\"%s\" is not an 8-bit color image, so it has no \"encoding\"; remove that",
                 source->path);
    source->is_unitless = source->records_range = 0;
    source->has_no_voids = channels == 3;
}

static void decode_heights(int32_t encoding, const float *pixels, int32_t channels, int64_t count,
                           float *heights)
{
    const double step = encoding == ORO_ENCODING_TERRARIUM ? 1.0 / 256 : 0.1;
    const double base = encoding == ORO_ENCODING_TERRARIUM ? -32768 : -10000;
    for (int64_t x = 0; x < count; x++, pixels += channels) {
        const double level = 65536.0 * pixels[0] + 256.0 * pixels[1] + pixels[2];
        const bool is_clear = channels > 3 && pixels[3] == 0;
        heights[x] = is_clear ? NAN : (float)(base + step * level);
    }
}

/* Takes the middle one of three channels. */
static bool pick_grays(const float *pixels, int32_t channels, int64_t count, float tolerance,
                       float *values)
{
    for (int64_t x = 0; x < count; x++, pixels += channels) {
        const float low = oro_minf(pixels[0], pixels[1]), high = oro_maxf(pixels[0], pixels[1]);
        if (oro_maxf(high, pixels[2]) - oro_minf(low, pixels[2]) > tolerance)
            return false;
        values[x] =
            isnan(pixels[0] + pixels[1] + pixels[2]) ? pixels[0] : oro_clampf(pixels[2], low, high);
    }
    return true;
}

bool pick_values(const oro_source *source, const float *pixels, int32_t channels, int64_t count,
                 float *values)
{
    const int32_t of_color = source->channel > 0 ? source->channel - 1 : 0;
    const int32_t picked = channels >= 3 ? of_color : source->channel == ALPHA;
    if (source->encoding != ORO_ENCODING_NONE)
        decode_heights(source->encoding, pixels, channels, count, values);
    else if (channels >= 3 && source->channel == 0)
        return pick_grays(pixels, channels, count,
                          source->full_scale >= UINT8_MAX ? GRAY_LEVELS_APART : 0, values);
    else if (channels == 1)
        memcpy(values, pixels, (size_t)count * sizeof *values);
    else
        for (int64_t x = 0; x < count; x++)
            values[x] = pixels[x * channels + picked];
    return true;
}

void refuse_colors(oro_node *node, const oro_source *source)
{
    oro_fail(node,
             "\"%s\" is a color image; give \"channel\" (r, g, b, a or a band's number), "
             "as=\"color\" or, for a map tile, "
             "\"encoding\" (terrain-rgb or terrarium)",
             source->path);
}
