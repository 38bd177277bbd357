/* Tiles of the Shuttle Radar Topography Mission: one degree a side, placed by their names. */
#include <math.h>

#include "common/bytes.h"
#include "common/earth.h"
#include "common/source.h"

enum { VOID = INT16_MIN, COARSEST_CELLS = 1200, NARROW_WIDTH = 1801, NARROW_HEIGHT = 3601 };

/* Finer surveys keep the format, with some whole number of samples to three seconds of arc. */
static void find_size(oro_node *node, oro_source *source)
{
    const int64_t found = oro_stream_size(node, source->stream);
    const int64_t side = (int64_t)(sqrt((double)found / 2) + 0.5);
    if (found == INT64_C(2) * NARROW_WIDTH * NARROW_HEIGHT)
        set_source_size(node, source, NARROW_WIDTH, NARROW_HEIGHT);
    else if (found == 2 * side * side && side > 1 && (side - 1) % COARSEST_CELLS == 0)
        set_source_size(node, source, side, side);
    else
        oro_fail(node,
                 "\"%s\" has %" PRId64
                 " bytes, but an SRTM tile has 2884802 (1201 x 1201), 25934402 "
                 "(3601 x 3601), 12970802 (1801 x 3601) or as many as a finer square; check that "
                 "the file is whole",
                 source->path, found);
}

/* Reads a letter for the sign and a fixed number of digits, as in N43 or w007. */
static bool read_degrees(const char *text, const char *plus_minus, int32_t digits, int32_t *degrees)
{
    const int32_t letter = *text & ~('a' ^ 'A');
    if (letter != plus_minus[0] && letter != plus_minus[1])
        return false;
    *degrees = 0;
    for (int32_t i = 1; i <= digits; i++) {
        if (text[i] < '0' || text[i] > '9')
            return false;
        *degrees = *degrees * 10 + (text[i] - '0');
    }
    *degrees = letter == plus_minus[0] ? *degrees : -*degrees;
    return true;
}

static bool find_corner(const char *path, int32_t *south, int32_t *west)
{
    const char *slash = strrchr(path, '/');
    for (const char *at = slash ? slash : path; *at; at++)
        if (read_degrees(at, "NS", 2, south) && read_degrees(at + 3, "EW", 3, west))
            return *south >= -90 && *south < 90 && *west >= -180 && *west <= 180;
    return false;
}

static void srtm_probe(oro_node *node, oro_source *source)
{
    find_size(node, source);
    source->full_scale = INT16_MAX;
    if (source->height_unit == 0)
        source->height_unit = 1;
    const map_system wgs84 = wgs84_system();
    int32_t south, west;
    if (find_corner(source->path, &south, &west))
        place_source(node, source, &wgs84,
                     (placement){west, south + 1, 1 / (double)(source->width - 1),
                                 1 / (double)(source->height - 1), 0, 0});
    else if (!source->overrides_spacing)
        oro_fail(node,
                 "\"%s\" is not named after its south-west corner, as N43E007.hgt is; rename it, "
                 "or give \"spacing\"",
                 source->path);
}

static void srtm_region(oro_node *node, const oro_source *source, oro_rect rect,
                        const oro_view *into)
{
    uint8_t *bytes = oro_scratch(node, rect.width, 2);
    for (int32_t y = 0; y < rect.height; y++) {
        get_raw_row(node, source, rect, y, 2, bytes);
        float *row = oro_view_row(into, 0, y);
        for (int64_t x = 0; x < rect.width; x++) {
            const int32_t meters = (int16_t)get16(bytes + 2 * x, true);
            row[x] = meters == VOID ? NAN : (float)meters;
        }
    }
}

const oro_codec srtm_codec =
    ORO_CODEC(.name = "SRTM", .extensions = "hgt", .reads = ORO_HEIGHTMAP, .probe = srtm_probe,
              .region = srtm_region,
              .doc = "A tile of one degree, named after its south-west corner.");
