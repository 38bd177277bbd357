/* Deflate by ISA-L, which is several times as fast as zlib. */
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include "files/png/deflate.h"

int64_t deflate_piece(oro_node *node, uint8_t *bytes, int64_t size, bool is_last, uint8_t *into)
{
    struct isal_zstream *z = oro_scratch(node, 1, sizeof *z);
    isal_deflate_stateless_init(z);
    z->level = 2;
    z->level_buf_size = ISAL_DEF_LVL2_DEFAULT;
    z->level_buf = oro_scratch(node, z->level_buf_size, 1);
    z->flush = is_last ? NO_FLUSH : FULL_FLUSH;
    z->end_of_stream = is_last;
    z->next_in = bytes;
    z->avail_in = (uint32_t)size;
    z->next_out = into;
    z->avail_out = (uint32_t)deflate_bound(size);
    const int status = isal_deflate_stateless(z);
    if (status != COMP_OK)
        oro_fail(node, "ISA-L could not compress an image (error %d)", status);
    return z->next_out - into;
}

uint32_t adler_of(const uint8_t *bytes, int64_t size)
{
    return isal_adler32(1, bytes, (uint64_t)size);
}

uint32_t crc_of(const uint8_t *bytes, int64_t size)
{
    return crc32_gzip_refl(0, bytes, (uint64_t)size);
}
