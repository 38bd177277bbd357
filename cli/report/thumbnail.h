/* A small picture of a port, and what it measures. */
#ifndef CLI_THUMBNAIL_H
#define CLI_THUMBNAIL_H

#include "cli/report/canvas.h"

typedef struct {
    canvas picture;
    const char *facts;    /* its range, or what it counts */
    float low, high;      /* of `samples` */
    const float *samples; /* one a pixel and channel, of a raster */
} thumbnail;

/* `side` is the count of pixels along the longer side. */
thumbnail draw_thumbnail(orograph_graph *graph, const char *port, int32_t side);

/* The same area, with `side` samples along its longer side. */
oro_grid picture_grid(const oro_grid *from, int32_t side);

#endif
