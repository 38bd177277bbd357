/* A small picture of part of the world. */
#ifndef CLI_CANVAS_H
#define CLI_CANVAS_H

#include <orograph/orograph.h>

typedef struct {
    oro_grid grid;
    oro_view pixels; /* red, green and blue */
} canvas;

void paint_raster(const canvas *picture, const orograph_port *port, oro_view samples, float low,
                  float high);

/* Returns a few words on what it drew. */
const char *paint_geometry(const canvas *picture, uint32_t type, const void *geometry);

#endif
