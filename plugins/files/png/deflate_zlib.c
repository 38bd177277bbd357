/* Deflate by zlib, for systems without ISA-L. */
#include <zlib.h>

#include "files/png/deflate.h"

enum { LEVEL = 2, RAW_WINDOW_BITS = -15, MEMORY_LEVEL = 8 };

static voidpf allocate(voidpf node, uInt count, uInt size)
{
    return oro_scratch(node, count, size);
}

static void leave_to_host(voidpf node, voidpf memory)
{
    (void)node;
    (void)memory;
}

int64_t deflate_piece(oro_node *node, uint8_t *bytes, int64_t size, bool is_last, uint8_t *into)
{
    z_stream z = {.next_in = bytes,
                  .avail_in = (uInt)size,
                  .next_out = into,
                  .avail_out = (uInt)deflate_bound(size),
                  .zalloc = allocate,
                  .zfree = leave_to_host,
                  .opaque = node};
    int status =
        deflateInit2(&z, LEVEL, Z_DEFLATED, RAW_WINDOW_BITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    if (status == Z_OK)
        status = deflate(&z, is_last ? Z_FINISH : Z_SYNC_FLUSH);
    if (status != (is_last ? Z_STREAM_END : Z_OK))
        oro_fail(node, "zlib could not compress an image (error %d)", status);
    return z.next_out - into;
}

uint32_t adler_of(const uint8_t *bytes, int64_t size)
{
    return (uint32_t)adler32_z(1, bytes, (size_t)size);
}

uint32_t crc_of(const uint8_t *bytes, int64_t size)
{
    return (uint32_t)crc32_z(0, bytes, (size_t)size);
}
