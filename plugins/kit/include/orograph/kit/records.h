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
} page;

/* Puts record number `index` on a page. */
typedef void record_writer(page *out, const void *context, int64_t index);

void write_records(oro_node *node, oro_stream *stream, int64_t count, record_writer *writer,
                   const void *context);

/* Appends a page to a file and empties it. */
void page_flush(page *out, oro_stream *stream);

void page_grow(page *out, int64_t count);

/* Where the next `count` bytes go. The caller adds those that it fills to the length. */
static inline char *page_room(page *out, int64_t count)
{
    if (out->length + count >= out->capacity)
        page_grow(out, count);
    return out->bytes + out->length;
}

static inline void put_bytes(page *out, const void *bytes, int64_t count)
{
    memcpy(page_room(out, count), bytes, (size_t)count);
    out->length += count;
}

static inline void put_char(page *out, char c)
{
    put_bytes(out, &c, 1);
}

static inline void put_text(page *out, const char *text)
{
    put_bytes(out, text, (int64_t)strlen(text));
}

/* The low `count` bytes of a value, little-endian. */
static inline void put_little(page *out, uint64_t value, int32_t count)
{
    unsigned char bytes[8];
    for (int32_t i = 0; i < 8; i++)
        bytes[i] = (unsigned char)(value >> 8 * i);
    put_bytes(out, bytes, count);
}

static inline void put_float32(page *out, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_little(out, bits, 4);
}

static inline void put_float64(page *out, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_little(out, bits, 8);
}

void put_format(page *out, const char *format, ...) ORO_PRINTF(2, 3);
void put_integer(page *out, int64_t value);

/* The shortest text that reads back as the same double. */
void put_number(page *out, double value);

/* The same for origin + offset, to the precision of the float. */
void put_offset(page *out, double origin, float offset);

/* Rounded to at most 9 decimals, without trailing zeros. */
void put_rounded(page *out, double value, int32_t decimals);

/* A JSON string, with its quotes. */
void put_json(page *out, const char *text);

/* Text between XML tags. */
void put_xml(page *out, const char *text);

/* Value number `index` of a field that is not text. */
void put_field_number(page *out, const oro_field *field, int64_t index);

#endif
