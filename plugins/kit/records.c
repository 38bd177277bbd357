#include <orograph/kit/decimal.h>
#include <orograph/kit/records.h>
#include <orograph/kit/text.h>

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    RECORDS_PER_TASK = 4096,
    USUAL_RECORD_BYTES = 32,
    LEAST_CAPACITY = 65536,
    MOST_DECIMALS = 12
};

static const double POWERS_OF_TEN[MOST_DECIMALS + 1] = {1,   1e1, 1e2, 1e3,  1e4,  1e5, 1e6,
                                                        1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
static const double EXACT_INTEGERS = 1e15;

typedef struct {
    oro_stream *stream;
    int64_t calls, calls_per_task;
    record_writer *writer;
    const void *context;
} record_run;

static void write_share(oro_node *node, void *context, int64_t index)
{
    const record_run *run = context;
    const int64_t first = index * run->calls_per_task;
    byte_buffer out = {.node = node};
    buffer_grow(&out, (int64_t)RECORDS_PER_TASK * USUAL_RECORD_BYTES);
    for (int64_t i = first; i < first + run->calls_per_task && i < run->calls; i++)
        run->writer(&out, run->context, i);
    oro_take_turn(node);
    buffer_flush(&out, run->stream);
}

void write_batches(oro_node *node, oro_stream *stream, int64_t count, int32_t batch,
                   record_writer *writer, const void *context)
{
    const int64_t calls = (count + batch - 1) / batch;
    const int64_t per_task = (RECORDS_PER_TASK + batch - 1) / batch;
    oro_parallel(node, (calls + per_task - 1) / per_task, write_share,
                 &(record_run){stream, calls, per_task, writer, context});
}

void write_records(oro_node *node, oro_stream *stream, int64_t count, record_writer *writer,
                   const void *context)
{
    write_batches(node, stream, count, 1, writer, context);
}

void buffer_flush(byte_buffer *out, oro_stream *stream)
{
    if (out->length > 0)
        oro_append(out->node, stream, out->bytes, out->length);
    out->length = 0;
}

void buffer_grow(byte_buffer *out, int64_t count)
{
    out->capacity = 2 * (out->length + count) + LEAST_CAPACITY;
    char *larger = oro_scratch(out->node, out->capacity, 1);
    if (out->length > 0)
        memcpy(larger, out->bytes, (size_t)out->length);
    out->bytes = larger;
}

void put_format(byte_buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *room = buffer_room(out, length + 1);
    va_start(arguments, format);
    out->length += vsnprintf(room, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

/* Writes units / 10^decimals without trailing zeros. */
static void put_decimal(byte_buffer *out, int64_t units, int32_t decimals)
{
    uint64_t size = units < 0 ? 0 - (uint64_t)units : (uint64_t)units;
    for (; decimals > 0 && size % 10 == 0; decimals--)
        size /= 10;
    char *room = buffer_room(out, ORO_NUMBER_SIZE);
    const int32_t sign = units < 0;
    room[0] = '-';
    out->length += sign + (int64_t)decimal_print(room + sign, size, decimals);
}

static int64_t nearest_integer(double value)
{
    return (int64_t)(value + copysign(0.5, value));
}

void put_integer(byte_buffer *out, int64_t value)
{
    put_decimal(out, value, 0);
}

static void put_shortest(byte_buffer *out, double value, int32_t as_float)
{
    if (!isfinite(value))
        oro_fail(out->node, "a number to be written is not finite");
    char *room = buffer_room(out, ORO_NUMBER_SIZE);
    out->length += oro_format_number(out->node, room, value, as_float);
}

void put_number(byte_buffer *out, double value)
{
    put_shortest(out, value, 0);
}

void put_offset(byte_buffer *out, double origin, float offset)
{
    if (origin == 0) {
        put_shortest(out, offset, 1);
        return;
    }
    const double value = origin + offset;
    for (int32_t decimals = 0; decimals <= MOST_DECIMALS; decimals++) {
        const double scale = POWERS_OF_TEN[decimals];
        if (!(fabs(value * scale) < EXACT_INTEGERS))
            break;
        const int64_t units = nearest_integer(value * scale);
        if ((float)((double)units / scale - origin) == offset) {
            put_decimal(out, units, decimals);
            return;
        }
    }
    put_number(out, value);
}

void put_rounded(byte_buffer *out, double value, int32_t decimals)
{
    const double units = value * POWERS_OF_TEN[decimals];
    if (fabs(units) < EXACT_INTEGERS)
        put_decimal(out, nearest_integer(units), decimals);
    else
        put_number(out, value);
}

void put_json(byte_buffer *out, const char *text)
{
    put_char(out, '"');
    while (*text) {
        int64_t plain = 0;
        while ((unsigned char)text[plain] >= ' ' && text[plain] != '"' && text[plain] != '\\')
            plain++;
        put_bytes(out, text, plain);
        text += plain;
        if (*text) {
            put_format(out, (unsigned char)*text < ' ' ? "\\u%04x" : "\\%c", *text);
            text++;
        }
    }
    put_char(out, '"');
}

void put_xml(byte_buffer *out, const char *text)
{
    char *room = buffer_room(out, (int64_t)xml_room(strlen(text)));
    out->length += (int64_t)strlen(xml_escape(room, text, 0));
}

void put_field_number(byte_buffer *out, const oro_field *field, int64_t index)
{
    if (field->type == ORO_FIELD_FLOAT)
        put_offset(out, 0, ((const float *)field->values)[index]);
    else
        put_number(out, ((const double *)field->values)[index]);
}
