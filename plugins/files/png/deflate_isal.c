/* Deflate by ISA-L, which is several times as fast as zlib. */
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <string.h>

#include "files/png/deflate.h"

/* With no history, ISA-L 2.30 hashes its state's address in place of the third byte, and so its
 * output differs from run to run. The first byte is therefore stored, and serves as history. */
int64_t deflate_piece(oro_node *node, uint8_t *bytes, int64_t size, bool is_last, uint8_t *into)
{
    const uint8_t stored_block[] = {0, 1, 0, 0xfe, 0xff, bytes[0]};
    memcpy(into, stored_block, sizeof stored_block);

    struct isal_zstream *z = memset(oro_scratch(node, 1, sizeof *z), 0, sizeof *z);
    isal_deflate_init(z);
    z->level = 2;
    z->level_buf_size = ISAL_DEF_LVL2_DEFAULT;
    z->level_buf = oro_scratch(node, z->level_buf_size, 1);
    z->flush = is_last ? NO_FLUSH : FULL_FLUSH;
    z->end_of_stream = is_last;
    z->next_in = bytes + 1;
    z->avail_in = (uint32_t)size - 1;
    z->next_out = into + sizeof stored_block;
    z->avail_out = (uint32_t)deflate_bound(size) - (uint32_t)sizeof stored_block;
    if (isal_deflate_set_dict(z, bytes, 1) != COMP_OK || isal_deflate(z) != COMP_OK ||
        z->avail_in > 0 || z->avail_out == 0)
        oro_fail(node, "ISA-L could not compress an image");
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
