/* PNG: our walk over its chunks, the text that records the scale, and what we do with the rows. */
#include "../common/trial.h"
#include "common/bytes.h"
#include "files/png/codec.h"

#include <stdlib.h>
#include <zlib.h>

/* Without this, hardly any change to a chunk would get past its checksum. */
static void mend_checksums(uint8_t *bytes, size_t size)
{
    enum { FRAME = CHUNK_HEAD_BYTES + CHUNK_TAIL_BYTES };
    for (size_t at = SIGNATURE_BYTES; at + FRAME <= size;) {
        const uint32_t length = get32(bytes + at, true);
        if (length > size - at - FRAME)
            return;
        put_big32(bytes + at + CHUNK_HEAD_BYTES + length,
                  (uint32_t)crc32(0, bytes + at + 4, 4 + length));
        at += FRAME + (size_t)length;
    }
}

void try_input(const uint8_t *data, size_t size)
{
    static usage ways[] = {
        {.element = "<read file='in.png'/>", .codec = "PNG"},
        {.element = "<read file='in.png' channel='a' as='mask'/>", .codec = "PNG"},
        {.element = "<read file='in.png' encoding='terrarium'/>", .codec = "PNG"},
    };
    uint8_t *bytes = (uint8_t *)string_of((slice){data, size});
    mend_checksums(bytes, size);
    for (size_t i = 0; i < ORO_COUNT(ways); i++)
        try_node(&ways[i], &(trial){.file.contents = {bytes, size}});
    free(bytes);
}
