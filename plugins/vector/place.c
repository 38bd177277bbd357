/* Takes coordinates on Earth into the world. */
#include "vector/vector.h"

#include <inttypes.h>
#include <math.h>

void probe_vector(oro_node *node, oro_source *source)
{
    if (oro_stream_size(node, source->stream) == 0)
        oro_fail(node, "%s is empty; save it again", source->path);
    /* Only loading shows whether GDAL is needed, but cache keys are made before. */
    if (names_system(source->georef) && (source->georef->epsg != EPSG_WGS84 || source->epsg))
        oro_find_codec(node, "GDAL");
}

void place_points(oro_node *node, const oro_source *source, const oro_georef *system,
                  oro_point *points, int64_t count)
{
    const oro_georef given = {.epsg = source->epsg}, map = georef_or_local(source->georef);
    system = source->epsg ? &given : system;
    if (names_system(system) && !names_system(&map) && count > 0)
        oro_fail(node,
                 "%s holds places on Earth, but the map is nowhere; name a georeferenced read in "
                 "<world like>, or connect one to \"in\"",
                 source->path);
    for (int64_t i = 0; system && system->epsg == EPSG_WGS84 && i < count; i++)
        if (fabs(points[i].x) > 360 || fabs(points[i].y) > 90)
            oro_fail(node,
                     "%s: point %" PRId64 " has longitude %g and latitude %g; are they swapped, or "
                     "no degrees? If so, give \"epsg\"",
                     source->path, i + 1, points[i].x, points[i].y);
    if (!is_same_system(node, source->path, system, &map))
        need_gis(node, source->path)->transform(node, system, &map, points, count);
    for (int64_t i = 0; i < count; i++) {
        oro_point *place = &points[i];
        if (isnan(place->x))
            oro_fail(node,
                     "%s: point %" PRId64 " has no place in the map's coordinate system; cut the "
                     "file to the map, or correct its system with \"epsg\"",
                     source->path, i + 1);
        if (map.in_degrees && fabs(place->x) <= 360)
            place->x += turns_toward(
                place->x, map.east + oro_grid_x(&node->grid, node->grid.width / 2) * map.east_step);
        place->x = (place->x - map.east) / map.east_step;
        place->y = (map.north - place->y) / map.north_step;
    }
}
