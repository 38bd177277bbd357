/* What other modules ask of GDAL, without being linked to it. A coordinate system is given as an
 * oro_georef, of which only `epsg` and `wkt` count. */
#ifndef COMMON_GIS_H
#define COMMON_GIS_H

#include <orograph/math.h>
#include <orograph/plugin.h>
#include <stdbool.h>

enum { EPSG_WGS84 = 4326, EPSG_WEB_MERCATOR = 3857 };

/* Meters on the ground in one unit of a map. For angles, both are as on the equator. */
typedef struct {
    double east, north;
} map_units;

typedef struct {
    oro_georef georef; /* with no position or steps */
    map_units units;
    double height_unit; /* in meters, negative for depths; 0 with no vertical part */
    double angle_unit;  /* in degrees, if a raster's own numbers are other angles; else 0 */
} map_system;

typedef struct {
    /* From prepare: the system that the source's `epsg` names, or else the .prj beside it, if any.
     */
    bool (*read_system)(oro_node *node, const oro_source *source, map_system *system);
    /* From prepare: adds what a world file or an .aux.xml says to a source of another codec. */
    void (*read_sidecars)(oro_node *node, oro_source *source);
    /* What a system says. It may be a vertical or a compound one. */
    map_system (*describe)(oro_node *node, const oro_georef *system);
    bool (*are_same)(oro_node *node, const oro_georef *a, const oro_georef *b);
    /* Takes x and y from one system to another, or to NaN if they have no place in it. NULL for
     * `from` is longitude and latitude on the body that `to` maps. */
    void (*transform)(oro_node *node, const oro_georef *from, const oro_georef *to,
                      oro_point *points, int64_t count);
    /* Cylindrical projections are far from true to scale: this gives their units at a place. */
    void (*correct_units)(oro_node *node, const oro_georef *system, oro_point place,
                          map_units *units);
} gis_services;

/* Loads GDAL, which takes as long as a small graph does. `path` is the file that needs it. */
static inline const gis_services *need_gis(oro_node *node, const char *path)
{
    const oro_codec *codec = oro_find_codec(node, "GDAL");
    if (!codec)
        oro_fail(
            node,
            "\"%s\" needs GDAL, which this orograph was built without; install it, and build again",
            path);
    return codec->services;
}

static inline bool names_system(const oro_georef *georef)
{
    return georef && (georef->epsg || georef->wkt);
}

/* Whether coordinates in one system hold in the other. One that is not named is any other. */
static inline bool is_same_system(oro_node *node, const char *path, const oro_georef *a,
                                  const oro_georef *b)
{
    if (!names_system(a) || !names_system(b) || (a->epsg && a->epsg == b->epsg) ||
        (a->wkt && b->wkt && strcmp(a->wkt, b->wkt) == 0))
        return true;
    return need_gis(node, path)->are_same(node, a, b);
}

/* Turns a place clockwise about zero, as seen on a map whose y runs south. */
static inline oro_point turned_by(double degrees, oro_point place)
{
    if (degrees == 0)
        return place;
    const double c = oro_cos_turns(degrees / 360), s = oro_sin_turns(degrees / 360);
    return (oro_point){place.x * c - place.y * s, place.x * s + place.y * c, place.z};
}

/* A place in the world, as east and north on the map. */
static inline oro_point georef_from_world(const oro_georef *g, oro_point place)
{
    place = turned_by(g->turn, place);
    return (oro_point){g->east + place.x * g->east_step, g->north - place.y * g->north_step,
                       place.z};
}

static inline oro_point georef_to_world(const oro_georef *g, oro_point place)
{
    return turned_by(-g->turn, (oro_point){(place.x - g->east) / g->east_step,
                                           (g->north - place.y) / g->north_step, place.z});
}

/* What to add to a longitude to bring it within half a turn of another. */
static inline double turns_toward(double longitude, double goal)
{
    const double gap = goal - longitude;
    return gap > 180 ? 360 : gap < -180 ? -360 : 0;
}

#endif
