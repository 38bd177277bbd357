/* Writes a long run of records, text or binary, on all threads and in order. */
#ifndef OROGRAPH_KIT_RECORDS_H
#define OROGRAPH_KIT_RECORDS_H

#include <orograph/plugin.h>
#include <string.h>

/* Bytes on their way to a file, in scratch memory. Start with only `node` set. */
typedef struct {
    oro_node *node;
    char *bytes;
    int64_t length, capacity;
} byte_buffer;

/* Puts record number `index` in a buffer. */
typedef void record_writer(byte_buffer *out, const void *context, int64_t index);

void write_records(oro_node *node, oro_stream *stream, int64_t count, record_writer *writer,
                   const void *context);

/* The same for a writer that puts `batch` records at a call, or the rest, and is given the batch's
 * number. */
void write_batches(oro_node *node, oro_stream *stream, int64_t count, int32_t batch,
                   record_writer *writer, const void *context);

/* Appends a buffer to a file and empties it. */
void buffer_flush(byte_buffer *out, oro_stream *stream);

void buffer_grow(byte_buffer *out, int64_t count);

/* Where the next `count` bytes go. The caller adds those that it fills to the length. */
static inline char *buffer_room(byte_buffer *out, int64_t count)
{
    if (out->length + count >= out->capacity)
        buffer_grow(out, count);
    return out->bytes + out->length;
}

static inline void put_bytes(byte_buffer *out, const void *bytes, int64_t count)
{
    memcpy(buffer_room(out, count), bytes, (size_t)count);
    out->length += count;
}

static inline void put_char(byte_buffer *out, char c)
{
    put_bytes(out, &c, 1);
}

static inline void put_text(byte_buffer *out, const char *text)
{
    put_bytes(out, text, (int64_t)strlen(text));
}

/* The low `count` bytes of a value, little-endian. */
static inline void put_little(byte_buffer *out, uint64_t value, int32_t count)
{
    unsigned char bytes[8];
    for (int32_t i = 0; i < 8; i++)
        bytes[i] = (unsigned char)(value >> 8 * i);
    put_bytes(out, bytes, count);
}

static inline void put_float32(byte_buffer *out, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_little(out, bits, 4);
}

static inline void put_float64(byte_buffer *out, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_little(out, bits, 8);
}

void put_format(byte_buffer *out, const char *format, ...) ORO_PRINTF(2, 3);
void put_integer(byte_buffer *out, int64_t value);

/* The shortest text that reads back as the same double. */
void put_number(byte_buffer *out, double value);

/* The same for origin + offset, to the precision of the float. */
void put_offset(byte_buffer *out, double origin, float offset);

/* Rounded to at most 9 decimals, without trailing zeros. */
void put_rounded(byte_buffer *out, double value, int32_t decimals);

/* A JSON string, with its quotes. */
void put_json(byte_buffer *out, const char *text);

/* Text between XML tags. */
void put_xml(byte_buffer *out, const char *text);

/* Value number `index` of a field that is not text. */
void put_field_number(byte_buffer *out, const oro_field *field, int64_t index);

/* Other names for the same. */
typedef byte_buffer page;
#define page_flush buffer_flush
#define page_grow buffer_grow
#define page_room buffer_room

#endif
