/* Compresses pieces of one deflate stream apart from each other, as pigz does. */
#ifndef FILES_PNG_DEFLATE_H
#define FILES_PNG_DEFLATE_H

#include <orograph/plugin.h>
#include <stdbool.h>

/* The room that deflate_piece needs. */
static inline int64_t deflate_bound(int64_t size)
{
    return size + size / 8 + 1024;
}

/* Compresses a piece so that it ends on a byte and refers to no other. Returns its new size. */
int64_t deflate_piece(oro_node *node, uint8_t *bytes, int64_t size, bool is_last, uint8_t *into);

/* The Adler-32 and the CRC-32 of some bytes. */
uint32_t adler_of(const uint8_t *bytes, int64_t size);
uint32_t crc_of(const uint8_t *bytes, int64_t size);

#endif
