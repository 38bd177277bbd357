/* The ENVI header that we put beside a 16-bit raw file. docs/formats.md has its keys, which every
 * later release must read. */
#ifndef FILES_HEADER_H
#define FILES_HEADER_H

#include <orograph/plugin.h>
#include <stdbool.h>

enum { CHECKED_ROWS = 16 };

/* Sums of the levels in some rows, which tell the header of a file from that of one it replaced. */
typedef struct {
    int64_t sums[CHECKED_ROWS];
} raw_check;

/* Adds little-endian levels of row `y`. Threads may add different rows at once. */
void add_to_check(raw_check *check, int64_t rows, int64_t y, const uint8_t *levels, int64_t count);

void write_raw_header(oro_node *node, const oro_dataset *data, const raw_check *check);

/* From probe: sets the size, the range, the spacing and the place. Returns false if there is no
 * header of ours, or a stale one, which leaves a range of NaN. */
bool read_raw_header(oro_node *node, oro_source *source);

static inline bool is_south_first(const oro_source *source)
{
    return source->state && *(const bool *)source->state;
}

#endif
