/* What a pin's file holds, and where. docs/pins.md has the format. */
#ifndef PINS_INDEX_H
#define PINS_INDEX_H

#include "pins/record.h"

/* Samples along the side of a raster's pieces. It is part of the format. */
enum { TILE = 128 };

/* The host fills these of both nodes. */
typedef struct {
    const char *file, *id, *type;
    const char *outputs; /* their names, with spaces between */
} pin_names;

typedef struct {
    const char *name;
    oro_port port; /* its type is 0 if the node could not make it */
    oro_grid grid;
    uint8_t is_frame; /* its georeferencing was the world's */
    piece contents;   /* of a raster, only where its first tile starts */
} pinned_output;

typedef struct {
    const char *id, *type;
    oro_grid world;
    int32_t count;
    pinned_output *outputs;
} pin_index;

void append_signature(const pin_file *file);
void append_index(const pin_file *file, pin_index index);
pin_index read_index(const pin_file *file);

/* The next of the names, which it moves past. */
const char *next_name(oro_node *node, const char **names);

/* The first level of a grid on which no two samples lie within it. It is the last that is stored.
 */
int32_t last_level(const oro_grid *grid);

/* The samples of the tile that starts at one. */
oro_rect tile_at(const oro_grid *grid, int64_t x, int64_t y);

/* Where a raster's tile lies. */
piece piece_of_tile(const pinned_output *raster, int32_t level, oro_rect tile);

#endif
