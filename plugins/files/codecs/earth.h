/* Turns a survey's map coordinates into meters between samples. */
#ifndef FILES_EARTH_H
#define FILES_EARTH_H

#include <orograph/plugin.h>
#include <stdbool.h>

enum { EPSG_WGS84 = 4326, EPSG_WEB_MERCATOR = 3857 };

/* Where a raster's samples lie, in the units of its coordinate system. */
typedef struct {
    double east, north;  /* of the north-west sample, and not of its cell's corner */
    double across, down; /* from one sample to the next */
} placement;

/* Whether the description of a coordinate system has one of Web Mercator's names. */
bool names_web_mercator(const char *text);

/* From probe: sets a source's spacing and georeferencing. `system` has all but its position and
 * steps set, and `unit` is the meters in a unit of a projected system. */
void place_source(oro_node *node, oro_source *source, oro_georef system, double unit, placement at);

/* Where a dataset lies. A world that is nowhere on Earth has east = x and north = -y. */
placement placement_of(const oro_dataset *data);

#endif
