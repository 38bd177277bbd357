/* A small picture of part of the world. */
#ifndef CLI_CANVAS_H
#define CLI_CANVAS_H

#include <orograph/plugin.h>

typedef struct {
    oro_grid grid;
    oro_view pixels; /* red, green and blue */
} canvas;

/* A hillshade, colored by height within low..high. NaN heights are left as background. */
void paint_relief(const canvas *picture, oro_view heights, float low, float high);

void paint_raster(const canvas *picture, const oro_port *port, oro_view samples, float low,
                  float high);

/* Returns a few words on what it drew. */
const char *paint_geometry(const canvas *picture, oro_node *node, const oro_port *port);

#endif
