/* What the readers of rasters share. */
#ifndef COMMON_SOURCE_H
#define COMMON_SOURCE_H

#include <inttypes.h>
#include <orograph/plugin.h>

enum { MOST_SAMPLES_A_SIDE = 1 << 24 };

/* Values this large are some program's mark for a void, whether the file says so or not. */
static const float ABSURD_VALUE = 1e36f;

/* Sets the size that a header states, unless no grid can have it. */
static inline void set_source_size(oro_node *node, oro_source *source, int64_t width,
                                   int64_t height)
{
    if (width < 2 || height < 2 || width > MOST_SAMPLES_A_SIDE || height > MOST_SAMPLES_A_SIDE ||
        width * height > INT64_C(1) << 44)
        oro_fail(node,
                 "\"%s\" has %" PRId64 " x %" PRId64
                 " samples, but a grid has 2 to 2^24 a side and at most 2^44 in all",
                 source->path, width, height);
    source->width = width;
    source->height = height;
}

/* Sets the meters that we recorded with a file. NaN says that they no longer fit it. */
static inline void record_range(oro_node *node, oro_source *source, double low, double high)
{
    if (source->height_unit > 0)
        oro_fail(
            node,
            "\"%s\" records its range in meters; remove \"height-unit\", or give \"range\" instead",
            source->path);
    source->low = low;
    source->high = high;
    source->records_range = 1;
}

/* Reads bytes that must be there. */
static inline void get_exactly(oro_node *node, const oro_source *source, int64_t offset, void *into,
                               int64_t count)
{
    if (oro_read_bytes(node, source->stream, offset, into, count) != count)
        oro_fail(node, "\"%s\" is truncated: expected at least %" PRId64 " bytes, found %" PRId64,
                 source->path, offset + count, oro_stream_size(node, source->stream));
}

/* Reads row `y` of a rectangle from a file that holds samples and nothing else. */
static inline void get_raw_row(oro_node *node, const oro_source *source, oro_rect rect, int32_t y,
                               int64_t sample_bytes, uint8_t *into)
{
    const int64_t first = (rect.y + y) * source->width + rect.x;
    get_exactly(node, source, first * sample_bytes, into, rect.width * sample_bytes);
}

#endif
