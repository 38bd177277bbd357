/* Streams a raster into a file, in strips of rows that the grid alone decides. */
#ifndef FILES_STRIPS_H
#define FILES_STRIPS_H

#include <orograph/math.h>
#include <orograph/plugin.h>
#include <stdbool.h>

#include "common/counts.h"

/* Rasters are read in pieces that stay in cache, yet are large beside a halo. */
enum { PIECE_COLUMNS = 256, PIECE_ROWS = 128 };

/* Maps low..high to the whole numbers from 0 to full_scale. */
typedef struct {
    double low, high, scale;
} quantizer;

static inline quantizer quantizer_of(double low, double high, double full_scale)
{
    return (quantizer){low, high, high - low > 1e-300 ? full_scale / (high - low) : 0};
}

static inline int32_t quantize(quantizer q, float value)
{
    return (int32_t)((oro_clamp(value, q.low, q.high) - q.low) * q.scale + 0.5);
}

/* Part of one row of a raster. */
typedef struct {
    const float *samples; /* channel 0 */
    int64_t plane;        /* floats from one channel to the next */
    int64_t x, y;         /* of the first sample */
    int32_t count;
} span;

typedef struct {
    uint8_t *bytes; /* scratch memory */
    int64_t size;
    int32_t rows;
    bool is_last;
} strip;

typedef struct strip_writer {
    const oro_dataset *data;
    oro_stream *stream;
    int64_t row_bytes;
    /* Stores a span in its place within the bytes of its row. */
    void (*pack)(const struct strip_writer *self, span from, uint8_t *row);
    /* Writes a packed strip, after oro_take_turn. NULL appends it as it is. */
    void (*emit)(oro_node *node, const struct strip_writer *self, strip packed);
    void *context; /* belongs to `pack` and `emit` */
} strip_writer;

/* Packs and emits all rows, on all threads. */
void write_strips(oro_node *node, strip_writer *writer);

/* A `pack` for little-endian floats, with the channels of a sample together. */
void pack_floats(const strip_writer *writer, span from, uint8_t *row);

#endif
