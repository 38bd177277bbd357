/* Turns a survey's map coordinates into meters between samples. */
#ifndef FILES_EARTH_H
#define FILES_EARTH_H

#include "gdal/services.h"

static const double METERS_PER_DEGREE = 111120, EARTH_RADIUS = 6378137;
static const double FOOT = 0.3048, US_SURVEY_FOOT = 1200.0 / 3937;

/* Where a raster's samples lie, in the units of its coordinate system. */
typedef struct {
    double east, north;  /* of the north-west sample, and not of its cell's corner */
    double across, down; /* from one sample to the next */
} placement;

static inline map_system wgs84_system(void)
{
    return (map_system){
        {.epsg = EPSG_WGS84, .in_degrees = 1}, {METERS_PER_DEGREE, METERS_PER_DEGREE}, 0};
}

/* From probe: sets a source's spacing and georeferencing. */
void place_source(oro_node *node, oro_source *source, const map_system *system, placement at);

/* For a file that names no system: fails, or only warns, if its cells seem to be in degrees. */
void check_bare_degrees(oro_node *node, const oro_source *source, placement at, bool only_warns);

/* Where a dataset lies. A world that is nowhere on Earth has east = x and north = -y. */
placement placement_of(const oro_dataset *data);

#endif
