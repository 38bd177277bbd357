/* A pin's file is made of pieces, each followed by its checksum. A record is a piece in memory. The
 * same calls write one and read it, so that the two cannot disagree. */
#ifndef PINS_RECORD_H
#define PINS_RECORD_H

#include <orograph/plugin.h>

#include <stdbool.h>

enum { CHECKSUM_SIZE = 8 };

typedef struct {
    oro_node *node;
    const char *path;
    oro_stream *stream;
} pin_file;

/* Where a piece lies, without its checksum. */
typedef struct {
    int64_t offset, size;
} piece;

typedef struct {
    const pin_file *file;
    bool is_read;
    char *bytes;
    int64_t at, size;
} record;

void require_intact(const pin_file *file, bool holds);

/* Turns values of `width` bytes from this machine's order to the file's, or back. */
void order_bytes(void *values, int64_t count, int32_t width);

piece append_piece(const pin_file *file, const void *bytes, int64_t size);

/* `into` has room for the checksum too. */
void read_piece(const pin_file *file, piece where, void *into);

/* Its texts last as long as memory from oro_alloc. */
record read_record(const pin_file *file, piece where);

/* Writes it and frees it. */
piece append_record(record *written);

void pass_values(record *r, void *values, int64_t count, int32_t width);
#define PASS(r, value) pass_values(r, &(value), 1, sizeof(value))

/* Each of these gives what was read, or what it was given to write. That may be NULL. */
const char *pass_text(record *r, const char *text);
const void *pass_array(record *r, const void *items, int64_t count, int32_t values_each,
                       int32_t width);

/* A copy of a list of structs, whose members are to be passed next; or room for one. */
void *pass_list(record *r, const void *items, int64_t count, size_t size);

/* An oro_mesh, oro_paths, oro_points or oro_cells, by type. */
const void *pass_geometry(record *r, uint32_t type, const void *geometry);

#endif
