#include "files/codecs/strips.h"

#include "common/bytes.h"

enum { MOST_STRIP_BYTES = 8 << 20 };

static int32_t rows_per_strip(const strip_writer *writer)
{
    return capped(parts_of(MOST_STRIP_BYTES, writer->row_bytes), PIECE_ROWS);
}

static void pack_piece(oro_node *node, const strip_writer *writer, oro_rect rect, uint8_t *bytes)
{
    const uint64_t mark = oro_scratch_mark(node);
    const oro_view view = writer->data->read(writer->data, node, rect);
    for (int32_t y = 0; y < rect.height; y++) {
        const span from = {oro_view_row(&view, 0, y), view.plane, rect.x, rect.y + y, rect.width};
        writer->pack(writer, from, bytes + y * writer->row_bytes);
    }
    oro_scratch_rewind(node, mark);
}

static void write_strip(oro_node *node, void *context, int64_t index)
{
    const strip_writer *writer = context;
    const oro_grid *grid = &writer->data->grid;
    const int64_t top = index * rows_per_strip(writer);
    strip packed = {.rows = capped(grid->height - top, rows_per_strip(writer))};
    packed.is_last = top + packed.rows == grid->height;
    packed.size = packed.rows * writer->row_bytes;
    packed.bytes = oro_scratch(node, packed.size, 1);

    for (int64_t left = 0; left < grid->width;) {
        /* Sides of 2^n + 1 are common, and a piece of one column would be all halo. */
        const int64_t rest = grid->width - left;
        const int32_t width =
            rest == PIECE_COLUMNS + 1 ? (int32_t)rest : capped(rest, PIECE_COLUMNS);
        pack_piece(node, writer, (oro_rect){left, top, width, packed.rows}, packed.bytes);
        left += width;
    }
    if (writer->emit) {
        writer->emit(node, writer, packed);
    } else {
        oro_take_turn(node);
        oro_append(node, writer->stream, packed.bytes, packed.size);
    }
}

void write_strips(oro_node *node, strip_writer *writer)
{
    const int64_t count = parts_of(writer->data->grid.height, rows_per_strip(writer));
    oro_parallel(node, count, write_strip, writer);
}

void pack_floats(const strip_writer *writer, span from, uint8_t *row)
{
    const int64_t channels = writer->data->channels;
    uint8_t *into = row + 4 * channels * from.x;
    if (channels == 1 && !CPU_IS_BIG_ENDIAN) {
        memcpy(into, from.samples, 4 * (size_t)from.count);
        return;
    }
    for (int64_t c = 0; c < channels; c++)
        for (int64_t x = 0; x < from.count; x++)
            put_little_float(into + 4 * (x * channels + c), from.samples[c * from.plane + x]);
}
