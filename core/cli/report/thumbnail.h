/* A probe that draws whatever it reads, and measures it. */
#ifndef CLI_THUMBNAIL_H
#define CLI_THUMBNAIL_H

#include "base/text.h"

typedef struct {
    const char *file; /* the PNG to write */
    int32_t side;     /* pixels along its longer side */
    bool keeps_heights;

    const char *facts;    /* its range, or what it counts */
    oro_grid grid;        /* of the picture */
    float low, high;      /* of `heights` */
    const float *heights; /* one a pixel, if they are kept and it reads a heightmap */
} thumbnail;

extern const oro_node_type thumbnail_probe;

#endif
