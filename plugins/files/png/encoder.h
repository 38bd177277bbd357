/* Makes a PNG file of strips of pixels, which are filtered and compressed on all threads. */
#ifndef FILES_PNG_ENCODER_H
#define FILES_PNG_ENCODER_H

#include "files/codecs/strips.h"

/* The bytes in each sort of pixel. */
enum { PIXEL_GRAY8 = 1, PIXEL_GRAY16, PIXEL_RGB, PIXEL_RGBA };

/* Each row of a strip starts with room for the name of its filter. */
enum { FILTER_BYTES = 1 };

typedef struct {
    int64_t width, height;
    int32_t pixel_bytes; /* PIXEL_... */
    /* Takes the file's next bytes. */
    void (*append)(oro_node *node, void *sink, const void *bytes, int64_t size);
    void *sink;
    uint32_t adler; /* the encoder's own: of the strips so far */
} png_encoder;

static inline int64_t png_row_bytes(const png_encoder *png)
{
    return FILTER_BYTES + png->width * png->pixel_bytes;
}

/* Call these in this order. Strips come from the tasks of one oro_parallel, and are overwritten. */
void begin_png(oro_node *node, png_encoder *png);
void add_png_chunk(oro_node *node, png_encoder *png, const char *type, const void *data,
                   int64_t size);
void begin_png_pixels(oro_node *node, png_encoder *png);
void add_png_strip(oro_node *node, png_encoder *png, strip pixels);
void end_png(oro_node *node, png_encoder *png);

#endif
