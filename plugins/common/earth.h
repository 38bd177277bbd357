/* Turns a survey's map coordinates into meters between samples. */
#ifndef COMMON_EARTH_H
#define COMMON_EARTH_H

#include "common/gis.h"

static const double METERS_PER_DEGREE = 111120, EARTH_RADIUS = 6378137;
static const double FOOT = 0.3048, US_SURVEY_FOOT = 1200.0 / 3937;

/* The choices of "height-unit". */
#define HEIGHT_UNITS "m dm cm mm km ft us-ft"

/* Of one of them, or 0 if none is chosen. */
static inline double meters_in_height_unit(int32_t choice)
{
    const double meters[] = {1, 0.1, 0.01, 0.001, 1000, FOOT, US_SURVEY_FOOT};
    return choice == ORO_ABSENT ? 0 : meters[choice];
}

/* Where a raster's samples lie, in the units of its coordinate system. */
typedef struct {
    double east, north;  /* of the north-west sample, and not of its cell's corner */
    double across, down; /* from one sample to the next */
    /* Both 0 unless it is turned: how far east the next row starts, and how far north the next
     * column does. With `across` and `-down` they are the terms of GDAL's geotransform. */
    double row_east, column_north;
} placement;

/* A world that is nowhere on Earth has east = x and north = -y. */
static const oro_georef NOWHERE = {.size = sizeof(oro_georef), .east_step = 1, .north_step = 1};

static inline map_system wgs84_system(void)
{
    return (map_system){.georef = {.epsg = EPSG_WGS84, .in_degrees = 1},
                        .units = {METERS_PER_DEGREE, METERS_PER_DEGREE}};
}

static inline oro_point sample_place(placement at, double column, double row)
{
    return (oro_point){at.east + column * at.across + row * at.row_east,
                       at.north + column * at.column_north - row * at.down, 0};
}

/* The area of a cell, which is negative if the map is mirrored. */
static inline double cell_area(placement at)
{
    return at.across * at.down + at.row_east * at.column_north;
}

/* Of samples whose first is at `corner` in the world, with so many meters between them. */
placement placement_in(const oro_georef *georef, oro_point corner, double across, double down);

/* Where a dataset lies. */
placement placement_of(const oro_dataset *data);

/* For a format that cannot hold a turn, in which a turned map is written as if it were nowhere. */
placement upright_placement_of(const oro_dataset *data);

/* From probe: why a source cannot lie there, as words that follow its name; or NULL. */
const char *fault_of_place(oro_node *node, const oro_source *source, const map_system *system,
                           placement at);

/* From probe: sets a source's spacing and georeferencing. */
void place_source(oro_node *node, oro_source *source, const map_system *system, placement at);

/* For a file that names no system: fails if its cells seem to be in degrees. */
void check_bare_degrees(oro_node *node, const oro_source *source, placement at);

/* From probe: a stored value v is offset + scale * v of `unit`, which is as in map_system. The
 * graph's own unit goes before that, but depths stay depths. */
void scale_source(oro_source *source, double unit, double scale, double offset);

#endif
