/* Writes uncompressed float scan lines ("OpenEXR File Layout"). Their offsets are known beforehand,
 * so the rows stream after the header. */
#include "common/bytes.h"
#include "files/codecs/strips.h"
#include "files/exr/codec.h"
#include <orograph/kit/records.h>

enum {
    MAGIC = 20000630,
    FORMAT_VERSION = 2,
    LONG_NAMES = 0x400,
    SHORT_NAME = 31,
    LONGEST_NAME = 255
};
enum { PIXEL_FLOAT = 2, CHANNEL_FIELD_BYTES = 16, LINE_HEAD_BYTES = 8 };

typedef struct {
    const char *name;
    int32_t index; /* in the dataset */
} channel;

static const char *channel_name(const oro_dataset *data, int32_t c)
{
    static const char *const colors[] = {"R", "G", "B", "A"};
    const bool is_picture = data->kind == ORO_KIND_COLOR || data->kind == ORO_KIND_NORMAL;
    return data->type == ORO_HEIGHTMAP ? "Y" : is_picture && c < 4 ? colors[c] : data->names[c];
}

/* A file holds its channels in the order of their names. */
static channel *sorted_channels(oro_node *node, const oro_dataset *data)
{
    channel *sorted = oro_scratch(node, data->channels, sizeof *sorted);
    for (int32_t c = 0; c < data->channels; c++) {
        const channel next = {channel_name(data, c), c};
        if (!next.name[0] || strlen(next.name) > LONGEST_NAME)
            oro_fail(node, "EXR takes layer names of 1 to 255 bytes; rename \"%s\"", next.name);
        int32_t at = c;
        for (; at > 0 && strcmp(sorted[at - 1].name, next.name) > 0; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = next;
    }
    return sorted;
}

static void put_name(byte_buffer *out, const char *name)
{
    put_bytes(out, name, (int64_t)strlen(name) + 1);
}

static void begin_attribute(byte_buffer *out, const char *name, const char *type, size_t size)
{
    put_name(out, name);
    put_name(out, type);
    put_little(out, size, 4);
}

static void put_version_and_channels(byte_buffer *out, const channel *channels, int32_t count)
{
    size_t size = 1;
    bool has_long_name = false;
    for (int32_t c = 0; c < count; c++) {
        size += strlen(channels[c].name) + 1 + CHANNEL_FIELD_BYTES;
        has_long_name |= strlen(channels[c].name) > SHORT_NAME;
    }
    put_little(out, FORMAT_VERSION | (has_long_name ? LONG_NAMES : 0), 4);
    begin_attribute(out, "channels", "chlist", size);
    for (int32_t c = 0; c < count; c++) {
        put_name(out, channels[c].name);
        put_little(out, PIXEL_FLOAT, 8);
        put_little(out, 1, 4);
        put_little(out, 1, 4);
    }
    put_char(out, '\0');
}

static void put_window(byte_buffer *out, const char *name, const oro_grid *grid)
{
    begin_attribute(out, name, "box2i", 16);
    put_little(out, 0, 8);
    put_little(out, (uint64_t)grid->width - 1, 4);
    put_little(out, (uint64_t)grid->height - 1, 4);
}

static void put_header(byte_buffer *out, const oro_dataset *data, const channel *channels)
{
    put_little(out, MAGIC, 4);
    put_version_and_channels(out, channels, data->channels);
    begin_attribute(out, "compression", "compression", 1);
    put_char(out, 0);
    put_window(out, "dataWindow", &data->grid);
    put_window(out, "displayWindow", &data->grid);
    begin_attribute(out, "lineOrder", "lineOrder", 1);
    put_char(out, 0);
    begin_attribute(out, "pixelAspectRatio", "float", 4);
    put_float32(out, 1);
    begin_attribute(out, "screenWindowCenter", "v2f", 8);
    put_little(out, 0, 8);
    begin_attribute(out, "screenWindowWidth", "float", 4);
    put_float32(out, 1);
    put_char(out, '\0');
}

static void pack_line(const strip_writer *writer, span from, uint8_t *line)
{
    const channel *channels = writer->context;
    put_little32(line, (uint32_t)from.y);
    put_little32(line + 4, (uint32_t)(writer->row_bytes - LINE_HEAD_BYTES));
    for (int32_t c = 0; c < writer->data->channels; c++) {
        const float *samples = from.samples + channels[c].index * from.plane;
        uint8_t *into = line + LINE_HEAD_BYTES + 4 * (c * writer->data->grid.width + from.x);
        for (int64_t x = 0; x < from.count; x++)
            put_little_float(into + 4 * x, samples[x]);
    }
}

void write_exr(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    channel *channels = sorted_channels(node, data);
    const int64_t line_bytes = LINE_HEAD_BYTES + 4 * data->grid.width * data->channels;
    if (line_bytes > INT32_MAX)
        oro_fail(node, "a row of an EXR file ends at 2 GiB; give \"tile\"");
    byte_buffer out = {.node = node};
    put_header(&out, data, channels);
    const int64_t first_line = out.length + 8 * data->grid.height;
    for (int64_t y = 0; y < data->grid.height; y++)
        put_little(&out, (uint64_t)(first_line + y * line_bytes), 8);
    buffer_flush(&out, stream);
    write_strips(node,
                 &(strip_writer){data, stream, line_bytes, .pack = pack_line, .context = channels});
}
