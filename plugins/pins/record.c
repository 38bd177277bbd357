#include "pins/record.h"

#include <xxhash.h>

static ORO_NORETURN void fail_as_damaged(const pin_file *file)
{
    oro_fail(file->node,
             "\"pinned\": %s is damaged or cut short; restore it, or pin the node again",
             file->path);
}

void require_intact(const pin_file *file, bool holds)
{
    if (!holds)
        fail_as_damaged(file);
}

void order_bytes(void *values, int64_t count, int32_t width)
{
    const uint16_t one = 1;
    const bool is_little_endian = *(const char *)&one;
    for (int64_t i = 0; !is_little_endian && i < count; i++)
        for (char *low = (char *)values + i * width, *high = low + width - 1; low < high;) {
            const char byte = *low;
            *low++ = *high;
            *high-- = byte;
        }
}

/* It is seeded with the offset, so that a sound piece in the wrong place does not pass. */
static uint64_t checksum_of(const void *bytes, piece where)
{
    uint64_t sum = XXH3_64bits_withSeed(bytes, (size_t)where.size, (uint64_t)where.offset);
    order_bytes(&sum, 1, sizeof sum);
    return sum;
}

piece append_piece(const pin_file *file, const void *bytes, int64_t size)
{
    const piece where = {oro_stream_size(file->node, file->stream), size};
    const uint64_t sum = checksum_of(bytes, where);
    oro_append(file->node, file->stream, bytes, size);
    oro_append(file->node, file->stream, &sum, sizeof sum);
    return where;
}

void read_piece(const pin_file *file, piece where, void *into)
{
    const int64_t size = where.size + CHECKSUM_SIZE;
    require_intact(file,
                   oro_read_bytes(file->node, file->stream, where.offset, into, size) == size);
    const uint64_t sum = checksum_of(into, where);
    require_intact(file, memcmp((char *)into + where.size, &sum, sizeof sum) == 0);
}

record read_record(const pin_file *file, piece where)
{
    require_intact(file,
                   where.offset >= 0 && where.size >= 0 &&
                       where.size <= oro_stream_size(file->node, file->stream) - where.offset);
    char *bytes = oro_alloc(file->node, where.size + CHECKSUM_SIZE, 1);
    read_piece(file, where, bytes);
    return (record){.file = file, .is_read = true, .bytes = bytes, .size = where.size};
}

piece append_record(record *written)
{
    const piece where = append_piece(written->file, written->bytes, written->at);
    oro_release(written->file->node, written->bytes);
    return where;
}

static void require_room(const record *r, int64_t count, int64_t size)
{
    require_intact(r->file, !r->is_read || (count >= 0 && count <= (r->size - r->at) / size));
}

static char *next_bytes(record *r, int64_t count)
{
    require_room(r, count, 1);
    if (r->at + count > r->size) {
        r->size = r->at + count + r->at / 2;
        r->bytes = oro_resize(r->file->node, r->bytes, r->size, 1);
    }
    r->at += count;
    return r->bytes + r->at - count;
}

void pass_values(record *r, void *values, int64_t count, int32_t width)
{
    char *stored = next_bytes(r, count * width);
    void *into = r->is_read ? values : stored;
    order_bytes(memcpy(into, r->is_read ? stored : values, (size_t)(count * width)), count, width);
}

const char *pass_text(record *r, const char *text)
{
    uint32_t size = text ? (uint32_t)strlen(text) + 1 : 0;
    PASS(r, size);
    if (!size)
        return NULL;
    char *stored = next_bytes(r, size);
    if (!r->is_read && text)
        memcpy(stored, text, size);
    require_intact(r->file, !stored[size - 1]);
    return r->is_read ? stored : text;
}

const void *pass_array(record *r, const void *items, int64_t count, int32_t values_each,
                       int32_t width)
{
    uint8_t is_there = items != NULL;
    PASS(r, is_there);
    if (!is_there)
        return NULL;
    const int64_t size = (int64_t)values_each * width;
    require_room(r, count, size);
    void *values = r->is_read ? oro_alloc(r->file->node, count, (uint64_t)size) : (void *)items;
    pass_values(r, values, count * values_each, width);
    return values;
}

void *pass_list(record *r, const void *items, int64_t count, size_t size)
{
    require_room(r, count, 1);
    void *copy = oro_alloc(r->file->node, count, size);
    return r->is_read || !count ? copy : memcpy(copy, items, (size_t)count * size);
}
