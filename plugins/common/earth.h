/* Turns a survey's map coordinates into meters between samples. */
#ifndef COMMON_EARTH_H
#define COMMON_EARTH_H

#include "common/gis.h"

static const double METERS_PER_DEGREE = 111120, EARTH_RADIUS = 6378137;
static const double FOOT = 0.3048, US_SURVEY_FOOT = 1200.0 / 3937;

/* Where a raster's samples lie, in the units of its coordinate system. */
typedef struct {
    double east, north;  /* of the north-west sample, and not of its cell's corner */
    double across, down; /* from one sample to the next */
    /* Both 0 unless it is turned: how far east the next row starts, and how far north the next
     * column does. With `across` and `-down` they are the terms of GDAL's geotransform. */
    double row_east, column_north;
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
