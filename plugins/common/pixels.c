#include "common/pixels.h"

#include <math.h>
#include <orograph/math.h>

#include "common/source.h"

/* Editors that manage color, and JPEG, leave the channels of a gray picture this far apart. */
enum { ALPHA = 4, GRAY_LEVELS_APART = 2 };

/* A gray picture may have a few stray pixels, and one more in each of so many. */
enum { FEW_STRAYS = 4, PIXELS_PER_STRAY = 1 << 16 };

/* Japan's tiles hold centimeters in two's complement, whose least value is a void. */
enum { GSI_VOID = 1 << 23, GSI_BELOW_SEA = 0xff0000 };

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
    source->has_no_voids = channels == 3 && source->encoding != ORO_ENCODING_GSI;
}

static double height_of_color(int32_t encoding, double level)
{
    switch (encoding) {
    case ORO_ENCODING_TERRARIUM:
        return level / 256 - 32768;
    case ORO_ENCODING_GSI:
        return level == GSI_VOID ? NAN : (level < GSI_VOID ? level : level - 2 * GSI_VOID) / 100;
    default:
        return -10000 + 0.1 * level;
    }
}

static void decode_heights(oro_node *node, const oro_source *source, const float *pixels,
                           int32_t channels, int64_t count, float *heights)
{
    bool is_like_gsi = false;
    for (int64_t x = 0; x < count; x++, pixels += channels) {
        const double level = 65536.0 * pixels[0] + 256.0 * pixels[1] + pixels[2];
        const bool is_clear = channels > 3 && pixels[3] == 0;
        heights[x] = is_clear ? NAN : (float)height_of_color(source->encoding, level);
        is_like_gsi |= !is_clear && (level == GSI_VOID || level >= GSI_BELOW_SEA);
    }
    if (is_like_gsi && source->encoding == ORO_ENCODING_TERRAIN_RGB)
        oro_fail(node,
                 "\"%s\" would be over 800 km high as terrain-rgb; if it is one of Japan's "
                 "elevation tiles, give encoding=\"gsi\", or else try \"terrarium\"",
                 source->path);
}

/* Takes the middle one of three channels. Returns how many pixels have a color. */
static int64_t pick_grays(const float *pixels, int32_t channels, int64_t count, float tolerance,
                          float *values)
{
    int64_t colored = 0;
    for (int64_t x = 0; x < count; x++, pixels += channels) {
        const float low = oro_minf(pixels[0], pixels[1]), high = oro_maxf(pixels[0], pixels[1]);
        const bool has_color = oro_maxf(high, pixels[2]) - oro_minf(low, pixels[2]) > tolerance;
        colored += has_color;
        values[x] = has_color                                  ? NAN
                    : isnan(pixels[0] + pixels[1] + pixels[2]) ? pixels[0]
                                                               : oro_clampf(pixels[2], low, high);
    }
    return colored;
}

static void count_strays(oro_node *node, const oro_source *source, int64_t more, int64_t *strays)
{
    const int64_t pixels = source->width * source->height;
    *strays += more;
    if (*strays > FEW_STRAYS + pixels / PIXELS_PER_STRAY || *strays > pixels / 100)
        oro_fail(node,
                 "\"%s\" is a color image; give \"channel\" (r, g, b, a or a band's number), "
                 "as=\"color\" or, for a map tile, \"encoding\" (terrain-rgb, terrarium or gsi)",
                 source->path);
}

void pick_values(oro_node *node, const oro_source *source, const float *pixels, int32_t channels,
                 int64_t count, float *values, int64_t *strays)
{
    const int32_t of_color = source->channel > 0 ? source->channel - 1 : 0;
    const int32_t picked = channels >= 3 ? of_color : source->channel == ALPHA;
    const float tolerance = source->full_scale >= UINT8_MAX ? GRAY_LEVELS_APART : 0;
    if (source->encoding != ORO_ENCODING_NONE)
        decode_heights(node, source, pixels, channels, count, values);
    else if (channels >= 3 && source->channel == 0)
        count_strays(node, source, pick_grays(pixels, channels, count, tolerance, values), strays);
    else if (channels == 1)
        memcpy(values, pixels, (size_t)count * sizeof *values);
    else
        for (int64_t x = 0; x < count; x++)
            values[x] = pixels[x * channels + picked];
}

void widen_range(const float *values, int64_t count, float_range *seen)
{
    for (int64_t i = 0; i < count; i++)
        if (fabsf(values[i]) < ABSURD_VALUE) {
            seen->low = oro_minf(values[i], seen->low);
            seen->high = oro_maxf(values[i], seen->high);
        }
}
