/* Headerless files of 8- or 16-bit integers or 32-bit floats. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "common/bytes.h"
#include "common/pixels.h"
#include "common/source.h"
#include "files/codecs/header.h"
#include "files/codecs/strips.h"

/* So many bytes from the middle of a file show how it is best read. */
enum { TRIAL_BYTES = 4096, FEWEST_TRIAL_BYTES = 256 };

/* A wrong reading makes ground at least this many times as rough as the right one. */
enum { TELLING_RATIO = 3 };

typedef struct {
    uint8_t bytes[TRIAL_BYTES];
    int64_t count; /* 0 if the file is too small to judge */
} trial;

static trial take_trial(oro_node *node, const oro_source *source)
{
    trial t;
    const int64_t start = oro_stream_size(node, source->stream) / 2 - TRIAL_BYTES / 2;
    t.count =
        oro_read_bytes(node, source->stream, start > 0 ? start / 4 * 4 : 0, t.bytes, TRIAL_BYTES);
    t.count = t.count < FEWEST_TRIAL_BYTES ? 0 : t.count;
    return t;
}

/* The sum of the steps between every `stride`th byte from `first`. */
static int64_t roughness(const trial *t, int64_t first, int64_t stride)
{
    int64_t sum = 0;
    for (int64_t i = first + stride; i < t->count; i += stride)
        sum += abs(t->bytes[i] - t->bytes[i - stride]);
    return sum * stride;
}

static void refuse_byte_order(oro_node *node, const oro_source *source)
{
    oro_fail(
        node,
        "\"%s\" looks like noise, but is smooth with its bytes swapped; give byte-order=\"big\", "
        "or \"little\" to take it as it is",
        source->path);
}

static void find_size(oro_node *node, oro_source *source, int64_t sample_bytes)
{
    const int64_t found = oro_stream_size(node, source->stream);
    const bool is_stated = source->width > 0;
    const int64_t side = (int64_t)(sqrt((double)found / (double)sample_bytes) + 0.5);
    set_source_size(node, source, is_stated ? source->width : side,
                    is_stated ? source->height : side);
    const int64_t expected = source->width * source->height * sample_bytes;
    if (found != expected)
        oro_fail(node,
                 "\"%s\" has %" PRId64 " bytes, but %" PRId64 " x %" PRId64 " samples take %" PRId64
                 "; %s",
                 source->path, found, source->width, source->height, expected,
                 is_stated ? "check \"samples\", and that the file is whole"
                           : "if it is not square, give samples=\"WIDTH HEIGHT\"");
}

/* Whether the file is as long as the stated size, or else a square, of such samples. */
static bool fits(oro_node *node, const oro_source *source, int64_t sample_bytes)
{
    const int64_t found = oro_stream_size(node, source->stream);
    const int64_t side = (int64_t)(sqrt((double)found / (double)sample_bytes) + 0.5);
    return found ==
           sample_bytes * (source->width > 0 ? source->width * source->height : side * side);
}

/* In 16-bit samples every other byte is a high one, and so like the last. */
static bool is_in_pairs(const trial *t, bool big_endian)
{
    int64_t apart = 0;
    for (int64_t i = !big_endian; i + 2 < t->count; i += 4)
        apart += abs(t->bytes[i] - t->bytes[i + 2]);
    return apart * 4 <= TELLING_RATIO * roughness(t, big_endian ? 0 : 3, 4);
}

/* No square is twice another, so the length of a square .raw tells 8 bits from 16. But floats, or
 * 16 bits twice as wide as high, fill a square of bytes too: then its high bytes are smoother. */
static int32_t guess_sample_bytes(oro_node *node, const oro_source *source)
{
    const char *dot = strrchr(source->path, '.');
    if (!dot || strcasecmp(dot, ".r16") == 0)
        return 2;
    if (source->width > 0)
        return fits(node, source, 1) ? 1 : fits(node, source, 4) ? 4 : 2;
    if (!fits(node, source, 1))
        return 2;
    const trial t = take_trial(node, source);
    const int64_t even = roughness(&t, 0, 4) + roughness(&t, 2, 4),
                  odd = roughness(&t, 1, 4) + roughness(&t, 3, 4);
    const int64_t smoothest = even < odd ? even : odd,
                  top = roughness(&t, source->big_endian ? 0 : 3, 4);
    if (roughness(&t, 0, 1) <= TELLING_RATIO * (top < smoothest / 2 ? top : smoothest / 2))
        return 1;
    return fits(node, source, 4) && !is_in_pairs(&t, source->big_endian) ? 4 : 2;
}

static void r32_region(oro_node *node, const oro_source *source, oro_rect rect,
                       const oro_view *into)
{
    for (int32_t y = 0; y < rect.height; y++) {
        float *row = oro_view_row(into, 0, y);
        get_raw_row(node, source, rect, y, 4, (uint8_t *)row);
        if (source->big_endian != CPU_IS_BIG_ENDIAN)
            for (int32_t x = 0; x < rect.width; x++)
                row[x] = get_float((const uint8_t *)&row[x], source->big_endian);
    }
}

/* Integers, and floats in the wrong byte order, come out vast or else denormal. */
static bool are_floats(const float *values, int64_t count)
{
    int64_t vast = 0, denormal = 0, plain = 0;
    for (int64_t i = 0; i < count; i++) {
        vast += fabsf(values[i]) > 1e15f && fabsf(values[i]) < ABSURD_VALUE;
        denormal += values[i] != 0 && fabsf(values[i]) < FLT_MIN;
        plain += fabsf(values[i]) > 1e-12f && fabsf(values[i]) < 1e9f;
    }
    return vast <= count / 16 && (denormal <= count / 16 || denormal < plain);
}

static void check_floats(oro_node *node, const oro_source *source, float *values, int64_t count)
{
    if (source->states_byte_order || are_floats(values, count))
        return;
    for (int64_t i = 0; i < count; i++)
        values[i] = get_float((const uint8_t *)&values[i], !CPU_IS_BIG_ENDIAN);
    if (are_floats(values, count) && count_absurd(values, count) <= count / 16)
        refuse_byte_order(node, source);
    oro_fail(node,
             "\"%s\" seems to hold integers, and no floats; save it as floats or with 16 bits, or "
             "give byte-order=\"little\" to take it as it is",
             source->path);
}

static void r32_probe(oro_node *node, oro_source *source)
{
    find_size(node, source, 4);
    const int32_t width = capped(source->width, TRIAL_BYTES);
    const int64_t count = (int64_t)ROWS_TO_JUDGE * width;
    float *values = oro_scratch(node, count, sizeof *values);
    for (int32_t i = 0; i < ROWS_TO_JUDGE; i++)
        r32_region(
            node, source,
            (oro_rect){(source->width - width) / 2, row_to_judge(source->height, i), width, 1},
            &(oro_view){values + (int64_t)i * width, width, 0});
    float_range seen = NO_FLOATS;
    widen_range(values, count, &seen);
    /* The format holds meters, and a graph that gives it a scale is taken to know that. */
    source->is_unitless = !source->overrides_spacing && holds_fractions(seen);
    check_floats(node, source, values, count);
}

static void r16_probe(oro_node *node, oro_source *source)
{
    const bool has_header = read_raw_header(node, source);
    const int32_t sample_bytes = has_header ? 2 : guess_sample_bytes(node, source);
    if (sample_bytes == 4) {
        r32_probe(node, source);
        return;
    }
    find_size(node, source, sample_bytes);
    source->has_no_voids = source->is_unitless = 1;
    source->full_scale = sample_bytes == 1 ? UINT8_MAX : UINT16_MAX;
    if (sample_bytes == 1 || has_header || source->states_byte_order)
        return;
    const trial t = take_trial(node, source);
    /* Levels below 256 leave the high byte 0, and 8 bits shifted up leave the low one so. */
    const int64_t high = roughness(&t, 1, 2), low = roughness(&t, 0, 2);
    if (low > 0 && high > TELLING_RATIO * low)
        refuse_byte_order(node, source);
}

static void r16_region(oro_node *node, const oro_source *source, oro_rect rect,
                       const oro_view *into)
{
    if (source->full_scale == 0) {
        r32_region(node, source, rect, into);
        return;
    }
    uint8_t *bytes = oro_scratch(node, rect.width, 2);
    const bool big_endian = source->big_endian, is_bytes = source->full_scale == UINT8_MAX;
    for (int32_t y = 0; y < rect.height; y++) {
        const int64_t from_north = rect.y + y;
        const oro_rect line = {
            rect.x, is_south_first(source) ? source->height - 1 - from_north : from_north,
            rect.width, 1};
        get_raw_row(node, source, line, 0, is_bytes ? 1 : 2, bytes);
        float *row = oro_view_row(into, 0, y);
        if (is_bytes)
            for (int64_t x = 0; x < rect.width; x++)
                row[x] = bytes[x];
        else
            for (int64_t x = 0; x < rect.width; x++)
                row[x] = get16(bytes + 2 * x, big_endian);
    }
}

static void pack_r16(const strip_writer *writer, span from, uint8_t *row)
{
    const quantizer q = quantizer_of(writer->data->low, writer->data->high, UINT16_MAX);
    for (int64_t x = 0; x < from.count; x++)
        put_little16(row + 2 * (from.x + x), (uint16_t)quantize(q, from.samples[x]));
    add_to_check(writer->context, writer->data->grid.height, from.y, row + 2 * from.x, from.count);
}

static void r16_write(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    raw_check check = {0};
    write_strips(node, &(strip_writer){data, stream, 2 * data->grid.width, .pack = pack_r16,
                                       .context = &check});
    if (data->header)
        write_raw_header(node, data, &check);
}

static void r32_write(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    write_strips(node, &(strip_writer){data, stream, 4 * data->grid.width, .pack = pack_floats});
}

const oro_codec r16_codec =
    ORO_CODEC(.name = "R16", .extensions = "r16 raw", .reads = ORO_HEIGHTMAP,
              .writes = ORO_HEIGHTMAP, .flags = ORO_CODEC_NEEDS_RANGE | ORO_CODEC_NEEDS_HDR,
              .probe = r16_probe, .region = r16_region, .write = r16_write,
              .doc = "Unsigned 16-bit integers over a range, little-endian, with an ENVI header "
                     "beside them. "
                     "A .raw of bytes or floats is read too.");

const oro_codec r32_codec =
    ORO_CODEC(.name = "R32", .extensions = "r32", .reads = ORO_HEIGHTMAP, .writes = ORO_HEIGHTMAP,
              .flags = ORO_CODEC_MARKS_VOIDS, .probe = r32_probe, .region = r32_region,
              .write = r32_write,
              .doc = "Meters as 32-bit floats, little-endian, with no header. NaN is a void.");
